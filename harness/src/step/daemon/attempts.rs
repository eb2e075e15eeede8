//! The step that counts a client's attempts during an outage, by which its back-off is judged.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::stage::World;
use crate::step::flow::MAX_OUTLAST_MS;
use crate::step::{Role, StepScope, WorldStep};

/// An attempt is a connection that was refused or stalled, or a request that the gateway answered.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Attempts {
    /// Waits for this many.
    #[serde(default)]
    at_least: usize,
    at_most: Option<usize>,
    /// Applies `atMost` to this many milliseconds from the first attempt, and waits until they are over.
    within_ms: Option<u64>,
}

impl WorldStep for Attempts {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        match (self.at_least, self.at_most, self.within_ms) {
            (_, None, Some(_)) => Err("`withinMs` needs `atMost`".into()),
            (0, None, _) => Err("`atLeast` or `atMost` is needed".into()),
            (least, Some(most), None) if most < least => Err("`atMost` is below `atLeast`".into()),
            (.., Some(ms)) if ms > MAX_OUTLAST_MS => {
                Err(format!("`withinMs` is limited to {MAX_OUTLAST_MS}"))
            }
            _ if !scope.mentions("daemon.reach") && !scope.mentions("daemon.shutdown") => {
                Err("no earlier step begins an outage, so there are no attempts to count".into())
            }
            (_, most, within) => {
                scope.script(Role { bounds: most.is_some() && within.is_none(), ..Role::asserts() })
            }
        }
    }

    async fn play(&self, world: &mut World) -> Checked {
        let (fake, least) = (world.daemon.fake()?, self.at_least);
        let failure = |kind, expected, seen| {
            Err(Failure::new(kind, expected, Actual::Count { seen, hint: None }))
        };
        if !world.clock.watch(fake.changes(), || least.saturating_sub(fake.attempts().len())).await
        {
            let expected = format!("at least {least} attempts to reach the daemon");
            return failure(FailureKind::TooFew, expected, fake.attempts().len());
        }
        let Some(most) = self.at_most else { return Ok(()) };
        let mut expected = format!("at most {most} attempts to reach the daemon");
        let seen = match self.within_ms.map(Duration::from_millis) {
            None => fake.attempts().len(),
            Some(window) => {
                expected += &format!(" within {} ms", window.as_millis());
                if fake.attempts().is_empty() {
                    world.clock.sleep(window).await;
                }
                let Some(&first) = fake.attempts().first() else { return Ok(()) };
                world.clock.sleep(window.saturating_sub(first.elapsed())).await;
                fake.attempts().partition_point(|&at| at - first < window)
            }
        };
        if seen > most { failure(FailureKind::TooMany, expected, seen) } else { Ok(()) }
    }
}
