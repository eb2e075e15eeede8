//! What a scenario expects of a call, and how an outcome is judged by that.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{ErrorKind, Status};
use super::request::CallRequest;
use super::scope::{Role, StepScope};
use crate::driver::RequestError;
use crate::driver::protocol::{Response, RpcReply, ThrownKind};
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind, either, expect_match};
use crate::scenario::many::Many;
use crate::scenario::pattern;
use crate::stage::{Bind, Busy, CallResult, Footprint, MemoryShare, PermittedRequest, World};

const RETRY_INTERVAL: Duration = Duration::from_millis(50);

/// The outcome of a call. Without `status` and `error`, it must be a success. With both, either will do.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExpectedOutcome {
    #[serde(default)]
    status: Many<Status>,
    #[serde(default)]
    error: Many<ErrorKind>,
    ok: Option<bool>,
    /// A pattern for the body as JSON, or for what a typed client or the client's `prompt` returns.
    reply: Option<Value>,
    /// A pattern for the body as text.
    text: Option<Value>,
    /// A pattern for the headers, in any letter case.
    reply_headers: Option<Value>,
    /// A pattern for the results of `readHeaders`.
    read: Option<Value>,
    /// A pattern for `{status, reply}`, where the two depend on each other.
    is: Option<Value>,
    /// A pattern for the JSON-RPC error that a typed client must report.
    rpc_error: Option<Value>,
    /// A typed client has called back with this note by the time that the call returns.
    after_note: Option<String>,
    /// The call takes at least this long.
    not_before_ms: Option<u64>,
    /// Binds variables from the body.
    #[serde(default)]
    bind: Bind,
}

impl ExpectedOutcome {
    pub(super) fn binding(variable: &str, place: &str) -> Self {
        Self { bind: [(variable.into(), place.into())].into(), ..Self::default() }
    }

    pub(super) fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.patterns().try_for_each(pattern::validate)?;
        scope.bind_all(&self.bind)?;
        if let Some(pattern) = &self.rpc_error {
            pattern::validate(pattern)?;
        }
        if let Some(name) = &self.after_note {
            scope.note(name)?;
        }
        for (key, pattern) in
            [("replyHeaders", &self.reply_headers), ("read", &self.read), ("is", &self.is)]
        {
            if *pattern == Some(json!({})) {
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
    pub(super) fn check_subject(&self, scope: &mut StepScope) {
        if let Some(key) = self.only_for_typed() {
            scope.need_typed(key);
        }
        let of_http = [&self.text, &self.reply_headers, &self.read, &self.is];
        if self.ok.is_some() || of_http.iter().any(|pattern| pattern.is_some()) {
            scope.need_fetch("an HTTP response");
        }
        let has_meaning = |status: &Status| match status {
            Status::Any | Status::Class(2) => true,
            _ => !status.may_be_success() && self.takes_rpc_error(),
        };
        if let Some(status) = self.status.0.iter().find(|status| !has_meaning(status)) {
            scope.need_fetch(&status.to_string());
        }
    }

    pub(super) fn check_bystander(&self) -> Result<(), String> {
        let key = self.only_for_typed().or(self.read.as_ref().map(|_| "`read`"));
        key.map_or(Ok(()), |key| Err(format!("a bystander has no {key}")))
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

    pub(super) async fn judge(
        &self,
        permitted: &PermittedRequest,
        typed: bool,
        (outcome, took): (Result<CallResult, RequestError>, Duration),
        world: &mut World,
    ) -> Checked {
        let (body, succeeded) = match &outcome {
            Ok(CallResult::Response(response)) => {
                (world.daemon.parse(&response.body), Status::SUCCESS.covers(response.status))
            }
            Ok(CallResult::Turn(result)) => (Some(result.clone()), true),
            Ok(CallResult::Called(called, _)) => match &called.reply {
                RpcReply::Result(result) => (Some(result.clone()), true),
                RpcReply::Error(error) => (Some(error.clone()), false),
            },
            Err(_) => (None, false),
        };
        if let Some(body) = &body {
            world.daemon.note_reply(permitted, succeeded, body).await?;
        }
        let busy = match (&outcome, &body) {
            (Ok(CallResult::Response(it)), _)
                if !self.status.0.contains(&Status::Exactly(it.status)) =>
            {
                Busy::of_answer(it.status, &it.headers, body.as_ref())
            }
            (Ok(CallResult::Called(..)), Some(error)) if !succeeded => Busy::of_rpc_error(error),
            _ => None,
        };
        let judged = self.judge_outcome(typed, (outcome, took), (body, succeeded), world).await;
        world.check_busy(busy, judged)?;
        if succeeded {
            world.daemon.note_success(permitted);
        }
        Ok(())
    }

    async fn judge_outcome(
        &self,
        typed: bool,
        (outcome, took): (Result<CallResult, RequestError>, Duration),
        (body, succeeded): (Option<Value>, bool),
        world: &mut World,
    ) -> Checked {
        match &outcome {
            Err(RequestError::Thrown(thrown)) if self.takes_error(thrown.kind, typed) => {}
            Ok(CallResult::Called(called, callbacks))
                if if succeeded { self.takes_result() } else { self.takes_rpc_error() } =>
            {
                if let (Some(pattern), RpcReply::Error(error)) = (&self.rpc_error, &called.reply) {
                    expect_match("rpcError", pattern, error)?;
                }
                if let Some(note) = &self.after_note {
                    callbacks.expect_note(note, called.heard, &world.clock).await?;
                }
            }
            Ok(CallResult::Response(response))
                if self.statuses().iter().any(|status| status.covers(response.status)) =>
            {
                self.judge_response(response, body.as_ref())?;
            }
            Ok(CallResult::Turn(_)) if !self.statuses().is_empty() => {}
            _ => return Err(unexpected(&self.wanted(typed), &outcome)),
        }
        if let Some(least) = self.not_before_ms.filter(|ms| took < Duration::from_millis(*ms)) {
            let expected = format!("the call to take {least} ms or more");
            return Err(Failure::new(FailureKind::Early, expected, Actual::Took(took)));
        }
        if outcome.is_ok() && (self.reply.is_some() || !self.bind.is_empty()) {
            let body = body
                .ok_or_else(|| unexpected("a JSON body", &outcome).of_kind(FailureKind::Value))?;
            if let Some(pattern) = &self.reply {
                expect_match("reply", pattern, &body)?;
            }
            world.bind(&self.bind, &body)?;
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

pub(super) fn unexpected(wanted: &str, outcome: &Result<CallResult, RequestError>) -> Failure {
    let actual = match outcome {
        Ok(CallResult::Response(response)) => {
            let body = body_of(response)
                .map_or_else(|| Excerpt::of(&response.body), |it| Excerpt::of(&it));
            Actual::Response { status: response.status, body }
        }
        Ok(CallResult::Turn(result)) => Actual::Returned(Excerpt::of(result)),
        Ok(CallResult::Called(called, _)) => match &called.reply {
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

fn body_of(response: &Response) -> Option<Value> {
    MemoryShare::default().parse(&response.body)
}
