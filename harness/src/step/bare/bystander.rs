//! A call by another client of the daemon.

use schemars::JsonSchema;
use serde::Deserialize;

use super::By;
use super::exchange::BareCall;
use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::stage::{BYSTANDER_HEADER, Clients, World};
use crate::step::outcome::ExpectedOutcome;
use crate::step::request::CallRequest;
use crate::step::{BareStep, Role, StepScope};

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

impl BareStep for Bystander {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.request.bare()?;
        self.expected.check_bare(&["rpcError", "acpSchema"], scope)?;
        self.expected.check_with(&self.request, scope)
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let request = self.request.bare().map_err(Failure::scenario)?;
        let call = BareCall::Http(request.header(BYSTANDER_HEADER, Some("1")));
        let expected = (&self.expected, self.eventually);
        let played = call.play(&By::default(), expected, clients, world).await;
        played.map_err(|failure| self.blame(failure, world))
    }
}

impl Bystander {
    fn blame(&self, failure: Failure, world: &World) -> Failure {
        let gone = matches!(&*failure.actual, Actual::Response { status: 404, body } if body.mentions(NO_SESSION));
        if failure.kind == FailureKind::Threw {
            failure.of_kind(FailureKind::Bystander)
        } else if self.verifies || !failure.blames_the_rule() {
            failure
        } else if gone && world.daemon.names_a_loaded_session(&self.request.footprint()) {
            failure.of_kind(FailureKind::LostSession)
        } else {
            let whose = "the bystander's call went wrong, which without `verifies: true` says nothing of the transport";
            failure.because(FailureKind::Bystander, whose)
        }
    }
}
