//! What a scenario expects of the daemon's answer.

use daemon_bare_client::Answer;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::contract::acp_schema;
use crate::driver::protocol::operation;
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind, either, expect_match};
use crate::safety::text::cut;
use crate::scenario::many::Many;
use crate::scenario::pattern;
use crate::stage::{AGENT, Bind, Busy, World};
use crate::step::arguments::Status;
use crate::step::{Role, StepScope};

/// ACP lets an agent refuse its sessions with this code, until the client has authenticated.
const AUTHENTICATION_REQUIRED: i64 = -32000;

/// A call must succeed, unless `status` or `rpcError` says otherwise.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExpectedAnswer {
    /// Of an HTTP answer.
    #[serde(default)]
    status: Many<Status>,
    /// A pattern for the body as JSON, or for the JSON-RPC result.
    reply: Option<Value>,
    /// A pattern for an HTTP body as text.
    text: Option<Value>,
    /// A pattern for the headers, in any letter case.
    reply_headers: Option<Value>,
    /// A pattern for the JSON-RPC error.
    rpc_error: Option<Value>,
    /// The JSON-RPC result fits ACP's own schema.
    #[serde(default)]
    acp_schema: bool,
    /// Binds variables from the body, the result or the error.
    #[serde(default)]
    pub(super) bind: Bind,
    /// Binds variables to headers.
    #[serde(default)]
    bind_headers: Bind,
}

impl ExpectedAnswer {
    pub(super) fn binding(variable: &str, place: &str) -> Self {
        Self { bind: [(variable.into(), place.into())].into(), ..Self::default() }
    }

    pub(super) fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let patterns = [&self.reply, &self.text, &self.reply_headers, &self.rpc_error];
        patterns.into_iter().flatten().try_for_each(pattern::validate)?;
        scope.bind_all(&self.bind)?;
        scope.bind_all(&self.bind_headers)?;
        let asserts = patterns.iter().any(|it| it.is_some()) || !self.status.0.is_empty();
        Ok(Role { asserts: asserts || self.acp_schema, ..Role::default() })
    }

    /// For a step that gets an HTTP answer, or none.
    pub(super) fn check_http(&self, scope: &mut StepScope) -> Result<Role, String> {
        if self.rpc_error.is_some() || self.acp_schema {
            return Err("only `ask` and `answer` get a JSON-RPC reply".into());
        }
        self.check(scope)
    }

    pub(super) fn takes_error(&self) -> bool {
        self.rpc_error.is_some()
    }

    /// `usual` is the status that it must have if the scenario names none.
    pub(super) fn judge_http(&self, answer: &Answer, usual: Status, world: &mut World) -> Checked {
        let judged = self.match_http(answer, usual, world);
        let is_named = self.status.0.contains(&Status::Exactly(answer.status.into()));
        // A busy status that the step expects is judged as usual, unless it comes from a proxy or a rate limiter.
        let is_own = answer.json.as_ref().is_some_and(|it| it["code"] != "rate_limit_exceeded");
        world.check_busy(busy(answer).filter(|_| !(is_named && (is_own || judged.is_ok()))), judged)
    }

    pub(super) fn judge_reply(&self, frame: &Value, world: &mut World) -> Checked {
        let (judged, error) = (self.match_reply(frame, world), &frame["message"]["error"]);
        let is_named = self.rpc_error.as_ref().is_some_and(|it| it.get("data").is_some());
        let busy = Busy::of_rpc_error(error).filter(|_| !(is_named && judged.is_ok()));
        world.check_busy(busy, judged)
    }

    fn match_http(&self, answer: &Answer, usual: Status, world: &mut World) -> Checked {
        let statuses = if self.status.0.is_empty() { &[usual] } else { &self.status.0[..] };
        if !statuses.iter().any(|status| status.covers(answer.status.into())) {
            return Err(unexpected(&either(statuses.iter().map(Status::to_string)), answer));
        }
        let headers = json!(answer.headers);
        if let Some(pattern) = &self.reply_headers {
            expect_match("replyHeaders", &pattern::with_lower_case_keys(pattern), &headers)?;
        }
        if let Some(it) = &self.text {
            expect_match("text", it, &json!(answer.text))?;
        }
        let lower_case =
            self.bind_headers.iter().map(|(name, it)| (name.clone(), it.to_lowercase()));
        world.bind(&lower_case.collect(), &headers)?;
        if self.reply.is_none() && self.bind.is_empty() {
            return Ok(());
        }
        let not_json = || unexpected("a JSON body", answer).of_kind(FailureKind::Value);
        let body = answer.json.as_ref().ok_or_else(not_json)?;
        if let Some(pattern) = &self.reply {
            expect_match("reply", pattern, body)?;
        }
        world.bind(&self.bind, body)
    }

    fn match_reply(&self, frame: &Value, world: &mut World) -> Checked {
        let message = &frame["message"];
        if frame["to"] == "session/new" && wants_authentication(&message["error"], world) {
            return Err(Failure::inapplicable("the agent wants its client to authenticate"));
        }
        match (message.get("error"), &self.rpc_error) {
            (Some(error), Some(pattern)) => {
                expect_match("rpcError", pattern, error)?;
                world.bind(&self.bind, error)
            }
            (Some(error), None) => Err(Failure::new(
                FailureKind::Status,
                "a result",
                Actual::RpcError(Excerpt::of(error)),
            )),
            (None, Some(_)) => {
                let actual = Actual::Returned(Excerpt::of(&message["result"]));
                Err(Failure::new(FailureKind::Status, "a JSON-RPC error", actual))
            }
            (None, None) => {
                let result = &message["result"];
                if let Some(pattern) = &self.reply {
                    expect_match("reply", pattern, result)?;
                }
                if self.acp_schema {
                    fits_acp(frame).ok_or_else(no_schema)??;
                }
                world.bind(&self.bind, result)
            }
        }
    }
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

pub(super) fn unexpected(wanted: &str, answer: &Answer) -> Failure {
    let body = answer.json.as_ref().map_or_else(|| Excerpt::of(&answer.text), Excerpt::of);
    Failure::new(
        FailureKind::Status,
        wanted,
        Actual::Response { status: answer.status.into(), body },
    )
}

/// `None` if ACP's schema says nothing of this frame.
pub(super) fn fits_acp(frame: &Value) -> Option<Checked> {
    let message = &frame["message"];
    // REST's events carry ACP's params as their data.
    let (method, sent) = match frame["type"].as_str()? {
        "reply" => (frame["to"].as_str()?, message.get("result")?),
        "session_update" => (operation::UPDATE, &frame["data"]),
        "permission_request" => (operation::PERMISSION, &frame["data"]),
        method => (method, &frame["data"]),
    };
    Some(acp_schema::validate_agent(method, sent)?.map_err(|error| {
        let expected = format!("what is sent for `{method}` to fit ACP's schema");
        Failure::new(FailureKind::Value, expected, Actual::Message(cut(&error, 600)))
    }))
}

pub(super) fn no_schema() -> Failure {
    Failure::scenario("`acpSchema` needs a message that ACP defines")
}
