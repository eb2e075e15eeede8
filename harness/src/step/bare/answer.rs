//! Holds what the harness's own clients get to a step's expectations, and to ACP's schema.

use std::time::Duration;

use daemon_bare_client::Answer;
use serde_json::Value;

use crate::contract::acp_schema;
use crate::driver::protocol::{Response, RpcReply, operation};
use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::safety::text::cut;
use crate::stage::{AGENT, Busy, CallResult, PermittedRequest, World};
use crate::step::arguments::Status;
use crate::step::outcome::{CallOutcome, ExpectedOutcome};
use crate::step::{Role, StepScope};

/// ACP lets an agent refuse its sessions with this code, until the client has authenticated.
const AUTHENTICATION_REQUIRED: i64 = -32000;

impl ExpectedOutcome {
    /// For a step that gets an HTTP answer or a JSON-RPC reply.
    pub(super) fn check_answer(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.check_bare(&["error", "notBeforeMs"], scope)
    }

    /// For a step that gets an HTTP answer, or none.
    pub(super) fn check_http(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.check_bare(&["error", "notBeforeMs", "rpcError", "acpSchema"], scope)
    }

    /// For the answer to a request that changes no session. `usual` is its status, unless the step names one.
    pub(super) async fn judge_http(
        &self,
        answer: Answer,
        usual: Status,
        world: &mut World,
    ) -> Checked {
        self.of_http(usual).judge(None, false, outcome(answer, Duration::ZERO), world).await
    }

    pub(super) async fn judge_reply(
        &self,
        permitted: &PermittedRequest,
        frame: &Value,
        world: &mut World,
    ) -> Checked {
        let message = &frame["message"];
        let reply = match message.get("error") {
            Some(error) => RpcReply::Error(error.clone()),
            None => RpcReply::Result(message["result"].clone()),
        };
        let outcome = CallOutcome::new(Ok(CallResult::Reply(reply)), Duration::ZERO, world);
        let judged = self.of_rpc().judge(Some(permitted), true, outcome, world).await;
        if frame["to"] == "session/new" && wants_authentication(&message["error"], world) {
            return Err(Failure::inapplicable("the agent wants its client to authenticate"));
        }
        judged?;
        if self.acp_schema && self.rpc_error.is_none() {
            fits_acp(frame).ok_or_else(no_schema)??;
        }
        Ok(())
    }
}

pub(super) fn outcome(answer: Answer, took: Duration) -> CallOutcome {
    let Answer { status, headers, text, json } = answer;
    let ok = Status::SUCCESS.covers(status.into());
    let response = Response { status: status.into(), ok, headers, body: text, read: None };
    CallOutcome { result: Ok(CallResult::Response(response)), body: json, took }
}

pub(super) fn busy(answer: &Answer) -> Option<Busy> {
    Busy::of_answer(answer.status.into(), &answer.headers, answer.json.as_ref())
}

/// Many servers use the code -32000 for any error, so this also needs an auth method or a mention of auth.
fn wants_authentication(error: &Value, world: &World) -> bool {
    let has_a_method = world.variables[AGENT]["authMethods"].get(0).is_some();
    let says_so = error.to_string().to_lowercase().contains("auth");
    error["code"] == AUTHENTICATION_REQUIRED && (has_a_method || says_so)
}

/// `None` if ACP's schema says nothing of this frame.
pub(super) fn fits_acp(frame: &Value) -> Option<Checked> {
    let message = &frame["message"];
    // REST's events carry ACP's params as their data.
    let (method, sent) = match frame["type"].as_str()? {
        // The schema wants an object, but ACP's own example shows null.
        "reply" if frame["to"] == "session/load" && message.get("result")?.is_null() => {
            return Some(Ok(()));
        }
        "reply" => (frame["to"].as_str()?, message.get("result")?),
        "session_update" => (operation::UPDATE, &frame["data"]),
        "permission_request" => (operation::PERMISSION, &frame["data"]),
        method => (method, &frame["data"]),
    };
    Some(acp_schema::validate_agent(method, sent)?.map_err(|error| {
        let part = if frame["type"] == "reply" { "reply to" } else { "params of" };
        let expected = format!("the daemon's {part} `{method}` to fit ACP's schema");
        Failure::new(FailureKind::Value, expected, Actual::Message(cut(&error, 600)))
    }))
}

pub(super) fn no_schema() -> Failure {
    Failure::scenario("`acpSchema` needs a message that ACP defines")
}
