//! A call by another client of the daemon.

use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::stage::{CallResult, PermittedRequest, World};
use crate::step::outcome::{ExpectedOutcome, should_retry};
use crate::step::request::CallRequest;
use crate::step::{Role, StepScope, WorldStep};

/// The `code` with which the daemon says that a session isn't loaded.
const NO_SESSION: &str = "session_not_found";

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bystander {
    #[serde(flatten)]
    request: CallRequest,
    #[serde(flatten)]
    expected: ExpectedOutcome,
    /// Makes the call again until its outcome is as expected, for a daemon that says "not yet".
    #[serde(default)]
    eventually: bool,
    /// The outcome shows what the subject did, so a wrong one is the subject's fault and not the scenario's.
    #[serde(default)]
    verifies: bool,
}

impl WorldStep for Bystander {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.request.check_bystander()?;
        self.expected.check_bystander()?;
        self.expected.check_with(&self.request, scope)
    }

    async fn play(&self, world: &mut World) -> Checked {
        loop {
            let permitted = world.daemon.admit(self.request.footprint(), &world.clock).await?;
            let judged = self.call(&permitted, world).await;
            if !(self.eventually && should_retry(&judged, world).await) {
                return judged.map_err(|failure| self.blame(failure, &permitted, world));
            }
        }
    }
}

impl Bystander {
    async fn call(&self, permitted: &PermittedRequest, world: &mut World) -> Checked {
        let (started, daemon) = (Instant::now(), &world.daemon);
        let calling = daemon.call_as_bystander(self.request.fetch(daemon.url(), daemon.token())?);
        let response = world.clock.within("the daemon to answer", calling).await??;
        self.expected
            .judge(permitted, false, (Ok(CallResult::Response(response)), started.elapsed()), world)
            .await
    }

    fn blame(&self, failure: Failure, permitted: &PermittedRequest, world: &World) -> Failure {
        let gone = matches!(&*failure.actual, Actual::Response { status: 404, body } if body.mentions(NO_SESSION));
        if self.verifies || !failure.blames_the_rule() {
            failure
        } else if gone && world.daemon.names_a_loaded_session(permitted) {
            failure.of_kind(FailureKind::LostSession)
        } else {
            let whose = "the bystander's call went wrong, which without `verifies: true` says nothing of the transport";
            failure.because(FailureKind::Bystander, whose)
        }
    }
}
