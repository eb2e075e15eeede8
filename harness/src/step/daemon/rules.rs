//! Steps that tell the fake how to treat requests to come.

use fake_daemon::{Answer, Channel, Order, Stage, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::failure::Checked;
use crate::stage::World;
use crate::step::{Role, StepScope, WorldStep};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hold {
    pub(super) op: Target,
    /// What is held; the reply by default.
    stage: Option<Stage>,
    /// How many requests; all until `daemon.release` by default.
    pub(super) times: Option<usize>,
    /// A conforming transport may never make this request, so it is no fault if none comes.
    #[serde(default)]
    pub(super) optional: bool,
}

impl WorldStep for Hold {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_requests(self.op.op());
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world
            .daemon
            .fake()
            .map(|fake| fake.hold(self.op.clone(), self.stage.unwrap_or_default(), self.times))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Release {
    op: Target,
    /// All, oldest first, by default.
    order: Option<Order>,
}

impl WorldStep for Release {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world
            .daemon
            .fake()
            .map(|fake| _ = fake.release(self.op.clone(), self.order.unwrap_or_default()))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScriptedAnswer {
    pub(super) op: Target,
    pub(super) with: Answer,
    /// How many requests; all by default.
    pub(super) times: Option<usize>,
    /// A conforming transport may never make this request, so it is no fault if none comes.
    #[serde(default)]
    pub(super) optional: bool,
}

impl WorldStep for ScriptedAnswer {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_requests(self.op.op());
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.fake().map(|fake| fake.answer(self.op.clone(), self.with.clone(), self.times))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reroute {
    pub(super) op: Target,
    to: Channel,
    /// A conforming transport may never make this request, so it is no fault if none comes.
    #[serde(default)]
    pub(super) optional: bool,
}

impl WorldStep for Reroute {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_event_stream();
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.fake().map(|fake| fake.reroute(self.op.clone(), self.to))
    }
}
