//! What a scenario expects of a call, and how an outcome is judged by that.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{ErrorKind, Status};
use super::request::CallRequest;
use super::scope::{Role, StepScope};
use crate::driver::RequestError;
use crate::driver::protocol::{Called, Response, RpcReply, ThrownKind};
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind, either, expect_match};
use crate::scenario::many::Many;
use crate::scenario::pattern;
use crate::stage::{Bind, Busy, CallResult, Footprint, MemoryShare, PermittedRequest, World};

const RETRY_INTERVAL: Duration = Duration::from_millis(50);

/// What came of a call, whoever made it.
pub(super) struct CallOutcome {
    pub(super) result: Result<CallResult, RequestError>,
    /// The response's body as JSON, or the JSON-RPC result or error.
    pub(super) body: Option<Value>,
    pub(super) took: Duration,
}

impl CallOutcome {
    pub(super) fn new(
        result: Result<CallResult, RequestError>,
        took: Duration,
        world: &World,
    ) -> Self {
        let body = match (&result, rpc_reply(&result)) {
            (Ok(CallResult::Response(response)), _) => world.daemon.parse(&response.body),
            (_, Some(RpcReply::Result(value) | RpcReply::Error(value))) => Some(value.clone()),
            _ => None,
        };
        Self { result, body, took }
    }

    fn succeeded(&self) -> bool {
        matches!(&self.result, Ok(CallResult::Response(it)) if Status::SUCCESS.covers(it.status))
            || matches!(rpc_reply(&self.result), Some(RpcReply::Result(_)))
    }
}

fn rpc_reply(result: &Result<CallResult, RequestError>) -> Option<&RpcReply> {
    match result {
        Ok(CallResult::Reply(reply) | CallResult::Called(Called { reply, .. }, _)) => Some(reply),
        _ => None,
    }
}

/// The outcome of a call. Without `status` and `error`, it must be a success. With both, either will do.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExpectedOutcome {
    #[serde(default)]
    status: Many<Status>,
    #[serde(default)]
    error: Many<ErrorKind>,
    ok: Option<bool>,
    /// A pattern for the body as JSON, for a JSON-RPC result, or for what the client's `prompt` returns.
    reply: Option<Value>,
    /// A pattern for the body as text.
    text: Option<Value>,
    /// A pattern for the headers, in any letter case.
    reply_headers: Option<Value>,
    /// A pattern for the results of `readHeaders`.
    read: Option<Value>,
    /// A pattern for `{status, reply}`, where the two depend on each other.
    is: Option<Value>,
    /// A pattern for the JSON-RPC error.
    pub(super) rpc_error: Option<Value>,
    /// The JSON-RPC result fits ACP's own schema.
    #[serde(default)]
    pub(super) acp_schema: bool,
    /// A typed client has called back with this note by the time that the call returns.
    after_note: Option<String>,
    /// The call takes at least this long.
    not_before_ms: Option<u64>,
    /// Binds variables from the body, the result or the error.
    #[serde(default)]
    pub(super) bind: Bind,
    /// Binds variables to headers.
    #[serde(default)]
    bind_headers: Bind,
}

impl ExpectedOutcome {
    pub(super) fn binding(variable: &str, place: &str) -> Self {
        Self { bind: [(variable.into(), place.into())].into(), ..Self::default() }
    }

    pub(super) fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.patterns().try_for_each(pattern::validate)?;
        scope.bind_all(&self.bind)?;
        scope.bind_all(&self.bind_headers)?;
        if let Some(pattern) = &self.rpc_error {
            pattern::validate(pattern)?;
        }
        if let Some(name) = &self.after_note {
            scope.note(name)?;
        }
        for (key, pattern) in
            [("replyHeaders", &self.reply_headers), ("read", &self.read), ("is", &self.is)]
        {
            // Beside a status, it is how a table's row says that it expects nothing more.
            if *pattern == Some(json!({})) && self.status.0.is_empty() {
                return Err(format!("`{key}` is empty, so every response would do"));
            }
        }
        if let Some(key) = unknown_key(&self.is, &["status", "reply"]) {
            return Err(format!("`is` sees only `status` and `reply`, and no `{key}`"));
        }
        if let Some(key) = unknown_key(&self.text, &[]) {
            return Err(format!("`text` has no key `{key}`; use `reply` for JSON"));
        }
        let asserts = self.describes_a_response()
            || !self.error.0.is_empty()
            || self.not_before_ms.is_some()
            || self.acp_schema
            || self.only_for_typed().is_some();
        Ok(Role { asserts, ..Role::default() })
    }

    /// `asked` is the `readHeaders` of the call.
    pub(super) fn check_read(&self, asked: &[String]) -> Result<(), String> {
        match unknown_key(&self.read, &Vec::from_iter(asked.iter().map(String::as_str))) {
            Some(name) => Err(format!("`readHeaders` doesn't ask for `{name}`")),
            None => Ok(()),
        }
    }

    /// The kinds of error are qwen's, so any will do for a typed client.
    pub(super) fn takes_error(&self, kind: ThrownKind, typed: bool) -> bool {
        self.error.0.iter().any(|it| typed || it.covers(kind))
    }

    /// Notes which kind of subject can show this outcome.
    pub(super) fn check_subject(&self, scope: &mut StepScope) -> Result<(), String> {
        self.refuse_keys(&["acpSchema"])?;
        if let Some(key) = self.only_for_typed() {
            scope.need_typed(key);
        }
        let of_http = [&self.text, &self.reply_headers, &self.read, &self.is];
        if self.ok.is_some()
            || !self.bind_headers.is_empty()
            || of_http.iter().any(|pattern| pattern.is_some())
        {
            scope.need_fetch("an HTTP response");
        }
        let has_meaning = |status: &Status| match status {
            Status::Any | Status::Class(2) => true,
            _ => !status.may_be_success() && self.takes_rpc_error(),
        };
        if let Some(status) = self.status.0.iter().find(|status| !has_meaning(status)) {
            scope.need_fetch(&status.to_string());
        }
        Ok(())
    }

    /// For a step of the harness's own clients. `lacks` names further keys that the step can't check.
    pub(super) fn check_bare(&self, lacks: &[&str], scope: &mut StepScope) -> Result<Role, String> {
        self.refuse_keys(&[&["read", "afterNote"], lacks].concat())?;
        self.check(scope)
    }

    fn refuse_keys(&self, keys: &[&str]) -> Result<(), String> {
        let given = [
            ("read", self.read.is_some(), "the client under test"),
            ("afterNote", self.after_note.is_some(), "a typed client"),
            ("error", !self.error.0.is_empty(), "the client under test"),
            ("notBeforeMs", self.not_before_ms.is_some(), "`call`, `await` and `bystander`"),
            ("rpcError", self.rpc_error.is_some(), "`ask`, `answer` and a typed client"),
            ("acpSchema", self.acp_schema, "`ask` and `answer`"),
        ];
        match given.into_iter().find(|(key, is_given, _)| *is_given && keys.contains(key)) {
            Some((key, _, whom)) => Err(format!("this step has no `{key}`, which is for {whom}")),
            None => Ok(()),
        }
    }

    /// One `ask` may hold expectations for several wires. These apply to an HTTP answer, by default one of `usual`.
    pub(super) fn of_http(&self, usual: Status) -> Self {
        let status = if self.status.0.is_empty() { Many(vec![usual]) } else { self.status.clone() };
        Self { status, rpc_error: None, ..self.clone() }
    }

    /// And these apply to a JSON-RPC reply.
    pub(super) fn of_rpc(&self) -> Self {
        let (rpc_error, bind) = (self.rpc_error.clone(), self.bind.clone());
        let reply = self.reply.clone().filter(|_| rpc_error.is_none());
        Self { rpc_error, reply, bind, ..Self::default() }
    }

    fn only_for_typed(&self) -> Option<&'static str> {
        let rpc_error = self.rpc_error.as_ref().map(|_| "`rpcError`");
        rpc_error.or(self.after_note.as_ref().map(|_| "`afterNote`"))
    }

    /// Whether a JSON-RPC error is acceptable. It has no status, so all of 4xx and 5xx must be, or an error: some typed
    /// clients report their own failures this way.
    fn takes_rpc_error(&self) -> bool {
        let covers_all = |class| {
            self.status.0.iter().any(|it| matches!(it, Status::Any) || *it == Status::Class(class))
        };
        self.rpc_error.is_some() || !self.error.0.is_empty() || (covers_all(4) && covers_all(5))
    }

    fn takes_result(&self) -> bool {
        self.statuses().iter().any(|status| status.may_be_success())
    }

    /// For a step that both sends the request and judges its outcome.
    pub(super) fn check_with(
        &self,
        request: &CallRequest,
        scope: &mut StepScope,
    ) -> Result<Role, String> {
        request.check(scope)?;
        self.check_read(&request.read_headers())?;
        let role = self.check(scope)?;
        if request.footprint() == Footprint::NewSession {
            let ids = self.bind.iter().filter(|(_, at)| at.trim_start_matches('/') == "sessionId");
            ids.for_each(|(variable, _)| scope.own_session(variable));
        }
        Ok(Role { acts: true, ..role })
    }

    /// Completes "the call to end with …".
    pub(super) fn wanted(&self, typed: bool) -> String {
        if typed {
            let error = if self.error.0.is_empty() { "a JSON-RPC error" } else { "an error" };
            let ways = [(self.takes_result(), "a result"), (self.takes_rpc_error(), error)];
            return either(ways.into_iter().filter(|way| way.0).map(|way| way.1.into()));
        }
        let statuses = self.statuses().iter().map(Status::to_string);
        either(statuses.chain(self.error.0.iter().map(ErrorKind::to_string)))
    }

    /// Also records what the call did to the daemon's sessions, if it was one that needed a permit.
    pub(super) async fn judge(
        &self,
        permitted: Option<&PermittedRequest>,
        typed: bool,
        outcome: CallOutcome,
        world: &mut World,
    ) -> Checked {
        let succeeded = outcome.succeeded();
        if let Some((permitted, body)) = permitted.zip(outcome.body.as_ref()) {
            world.daemon.note_reply(permitted, succeeded, body).await?;
            // The time spent listing the daemon's sessions doesn't count against the step.
            if permitted.makes_a_session() {
                world.clock.progress();
            }
        }
        let judged = self.compare(typed, &outcome, world).await;
        world.check_busy(self.unexpected_busy(&outcome, judged.is_ok()), judged)?;
        if let Some(permitted) = permitted.filter(|_| succeeded) {
            world.daemon.note_success(permitted);
        }
        Ok(())
    }

    /// A busy answer that the step names is judged as usual, unless it comes from a proxy or a rate limiter.
    fn unexpected_busy(&self, outcome: &CallOutcome, matches: bool) -> Option<Busy> {
        let body = outcome.body.as_ref();
        if let Ok(CallResult::Response(response)) = &outcome.result {
            let is_named = self.status.0.contains(&Status::Exactly(response.status));
            let is_own = body.is_some_and(|it| it["code"] != "rate_limit_exceeded");
            let busy = Busy::of_answer(response.status, &response.headers, body);
            return busy.filter(|_| !(is_named && (is_own || matches)));
        }
        let is_named = self.rpc_error.as_ref().is_some_and(|it| it.get("data").is_some());
        let busy = Busy::of_rpc_error(body.filter(|_| !outcome.succeeded())?);
        busy.filter(|_| !(is_named && matches))
    }

    async fn compare(&self, typed: bool, outcome: &CallOutcome, world: &mut World) -> Checked {
        let CallOutcome { result, body, took } = outcome;
        match (result, rpc_reply(result)) {
            (Err(RequestError::Thrown(thrown)), _) if self.takes_error(thrown.kind, typed) => {}
            (Ok(CallResult::Response(response)), _)
                if self.statuses().iter().any(|status| status.covers(response.status)) =>
            {
                self.judge_response(response, body.as_ref())?;
                let headers =
                    self.bind_headers.iter().map(|(k, it)| (k.clone(), it.to_lowercase()));
                world.bind(&headers.collect(), &json!(response.headers))?;
            }
            (_, Some(RpcReply::Result(_))) if self.takes_result() => {}
            (_, Some(RpcReply::Error(error))) if self.takes_rpc_error() => {
                if let Some(pattern) = &self.rpc_error {
                    expect_match("rpcError", pattern, error)?;
                }
            }
            _ => return Err(unexpected(&self.wanted(typed), result)),
        }
        if let (Ok(CallResult::Called(called, callbacks)), Some(note)) = (result, &self.after_note)
        {
            callbacks.expect_note(note, called.heard, &world.clock).await?;
        }
        if let Some(least) = self.not_before_ms.filter(|ms| *took < Duration::from_millis(*ms)) {
            let expected = format!("the call to take {least} ms or more");
            return Err(Failure::new(FailureKind::Early, expected, Actual::Took(*took)));
        }
        if result.is_ok() && (self.reply.is_some() || !self.bind.is_empty()) {
            let not_json = || unexpected("a JSON body", result).of_kind(FailureKind::Value);
            let body = body.as_ref().ok_or_else(not_json)?;
            if let Some(pattern) = &self.reply {
                expect_match("reply", pattern, body)?;
            }
            world.bind(&self.bind, body)?;
        }
        Ok(())
    }

    fn judge_response(&self, response: &Response, body: Option<&Value>) -> Checked {
        let headers = self.reply_headers.as_ref().map(pattern::with_lower_case_keys);
        let ok = self.ok.map(Value::Bool);
        let parts: [(_, _, &dyn Fn() -> Value); 5] = [
            ("ok", &ok, &|| json!(response.ok)),
            ("text", &self.text, &|| json!(response.body)),
            ("replyHeaders", &headers, &|| json!(response.headers)),
            ("response", &self.is, &|| json!({"status": response.status, "reply": body})),
            ("read", &self.read, &|| json!(response.read)),
        ];
        parts.iter().try_for_each(|(name, pattern, actual)| {
            pattern.iter().try_for_each(|pattern| expect_match(name, pattern, &actual()))
        })
    }

    fn statuses(&self) -> &[Status] {
        let expects_error = !self.error.0.is_empty() || self.rpc_error.is_some();
        match (&self.status.0[..], !expects_error || self.describes_a_response()) {
            ([], true) => &[Status::SUCCESS],
            (listed, _) => listed,
        }
    }

    fn patterns(&self) -> impl Iterator<Item = &Value> {
        [&self.reply, &self.text, &self.reply_headers, &self.read, &self.is].into_iter().flatten()
    }

    fn describes_a_response(&self) -> bool {
        !self.status.0.is_empty() || self.ok.is_some() || self.patterns().next().is_some()
    }
}

/// Whether a call that may be repeated should be, after a pause. It gives up at half time, so that a failure shows an
/// outcome and not a deadline.
pub(super) async fn should_retry(judged: &Checked, world: &World) -> bool {
    let again =
        judged.as_ref().is_err_and(Failure::blames_the_rule) && !world.clock.is_half_spent();
    if again {
        tokio::time::sleep(RETRY_INTERVAL).await;
    }
    again
}

pub(super) fn unexpected(wanted: &str, result: &Result<CallResult, RequestError>) -> Failure {
    let actual = match result {
        Ok(CallResult::Response(response)) => {
            let body = MemoryShare::default().parse(&response.body);
            let body = Excerpt::of(&body.unwrap_or_else(|| response.body.as_str().into()));
            Actual::Response { status: response.status, body }
        }
        Ok(CallResult::Reply(reply) | CallResult::Called(Called { reply, .. }, _)) => match reply {
            RpcReply::Result(result) => Actual::Returned(Excerpt::of(result)),
            RpcReply::Error(error) => Actual::RpcError(Excerpt::of(error)),
        },
        Err(error) => return Failure::from_request_error(wanted, error.clone()),
    };
    Failure::new(FailureKind::Status, wanted, actual)
}

fn unknown_key<'a>(pattern: &'a Option<Value>, possible: &[&str]) -> Option<&'a str> {
    pattern::unknown_key(pattern.as_ref()?, possible)
}
