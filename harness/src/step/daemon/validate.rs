//! The step that holds what the subject has sent to ACP's own schema.

use fake_daemon::{Op, Operation, Target, Wire};
use schemars::JsonSchema;
use serde::Deserialize;

use super::journal::received;
use crate::contract::acp_schema;
use crate::driver::protocol::operation::PERMISSION;
use crate::driver::subject::ACP_WIRES;
use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::safety::text::cut;
use crate::stage::World;
use crate::step::{Role, StepScope, WorldStep};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Validate {
    /// Only these messages; all by default.
    op: Option<Target>,
}

impl WorldStep for Validate {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.on_wires("messages that ACP defines", &ACP_WIRES)?;
        scope.script(Role::asserts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let sent = received(world.daemon.fake()?);
        let named = sent.filter(|sent| self.op.iter().all(|op| op.matches(sent)));
        let verdicts = Vec::from_iter(named.filter_map(|sent| {
            let method = method_of(&sent)?;
            Some(acp_schema::validate(method, &sent.body)?.map_err(|error| {
                let part = if sent.method.is_some() { "params of" } else { "answer to" };
                let expected = format!("the client's {part} `{method}` to fit ACP's schema");
                Failure::new(FailureKind::Value, expected, Actual::Message(cut(&error, 600)))
            }))
        }));
        if verdicts.is_empty() {
            let actual = Actual::Count { seen: 0, hint: None };
            return Err(Failure::new(FailureKind::TooFew, "a message that ACP defines", actual));
        }
        verdicts.into_iter().collect()
    }
}

/// An error in answer to a permission request has no schema but JSON-RPC's.
fn method_of(sent: &Operation) -> Option<&str> {
    let is_answer = sent.op == Op::Vote && sent.wire != Wire::Rest && sent.body["code"].is_null();
    sent.method.as_deref().or(is_answer.then_some(PERMISSION))
}
