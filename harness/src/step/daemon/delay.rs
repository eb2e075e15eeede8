//! The step that makes bytes late.

use std::num::NonZeroUsize;
use std::time::Duration;

use fake_daemon::{Direction, Flow, Op};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::failure::Checked;
use crate::stage::World;
use crate::step::{Role, StepScope, WorldStep};

/// A longer delay would meet the daemon's keep-alive timer.
pub(crate) const MAX_DELAY_MS: u64 = 5000;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Delay {
    /// What the HTTP request asks for. A WebSocket's messages belong to its `upgrade`.
    op: Op,
    /// Which of the subject's HTTP requests for `op`, counted from the start of the case; 1 by default.
    nth: Option<NonZeroUsize>,
    direction: Direction,
    /// From 1 to 5000.
    ms: u64,
}

impl WorldStep for Delay {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if !(1..=MAX_DELAY_MS).contains(&self.ms) {
            return Err(format!("`ms` must be from 1 to {MAX_DELAY_MS}"));
        }
        scope.need_requests(Some(self.op));
        scope.script(Role::default())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let nth = self.nth.map_or(1, usize::from);
        let flow = Flow { op: self.op, nth, direction: self.direction };
        world.daemon.fake().map(|fake| fake.delay(flow, Duration::from_millis(self.ms)))
    }
}
