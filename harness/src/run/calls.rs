//! Steps that make calls and judge their outcomes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::link::new_handle;
use super::play::{Play, WINDOW};
use super::stop::{Checked, Stop, either, expect_match};
use crate::driver::{Fault, decode};
use crate::json;
use crate::protocol::{Fetch, Request, Response};
use crate::scenario::step::{
    Call, CallRequest, ClientPrompt, ErrorKind, Expected, RequestLine, Start, Status,
};

const EXCERPT_BYTES: usize = 200;
const RETRY_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(super) enum Caller {
    Subject,
    Bystander,
}

#[derive(Clone)]
pub(super) struct PendingCall {
    pub(super) handle: String,
    makes_session: bool,
    /// The outcome, and how long it took.
    settled: Shared<BoxFuture<'static, (Result<Answer, Fault>, Duration)>>,
}

#[derive(Clone)]
enum Answer {
    Response(Response),
    /// What the client's `prompt` returned.
    Turn(Value),
}

impl Play<'_> {
    pub(super) async fn create_session(&mut self, name: String) -> Checked {
        let request = post("/session".into(), json!({"sessionScope": "thread"}));
        let expected =
            Expected { bind: [(name, "sessionId".into())].into(), ..Expected::default() };
        self.call(&Call { request, expected, eventually: false }, Caller::Subject).await
    }

    /// Names the session in a request, which is what starts its events on WebSocket. Any outcome will do.
    pub(super) async fn attach(&mut self, session: &str) -> Checked {
        let call = self.fetch(post(format!("/session/{session}/heartbeat"), json!({}))).await?;
        match self.within("a heartbeat to settle", call.settled).await?.0 {
            Err(Fault::Broken(how)) => Err(Stop::broken(&how)),
            _ => Ok(()),
        }
    }

    pub(super) async fn call(&mut self, call: &Call, caller: Caller) -> Checked {
        loop {
            let pending = match caller {
                Caller::Subject => self.fetch(call.request.clone()).await?,
                Caller::Bystander => self.fetch_as_bystander(call.request.clone()).await?,
            };
            // Gives up at half time, so that a failure shows an outcome and not a deadline.
            match self.settle(pending, &call.expected).await {
                Err(Stop::Unmet(..)) if call.eventually && !self.is_half_spent() => {
                    sleep(RETRY_INTERVAL).await
                }
                settled => return settled,
            }
        }
    }

    pub(super) async fn start(&mut self, start: Start) -> Checked {
        let pending = self.fetch(start.request).await?;
        self.subscriptions.remove(&start.name);
        self.calls.insert(start.name, pending);
        Ok(())
    }

    pub(super) async fn prompt(&mut self, prompt: ClientPrompt) -> Checked {
        let (transport, call) = (self.transport().await?.handle, new_handle("c"));
        let request = json!({"prompt": [{"type": "text", "text": prompt.text}]});
        let request =
            Request::Prompt { transport, call: call.clone(), session_id: prompt.session, request };
        let pending = self.send(call, request, |result| Ok(Answer::Turn(result)));
        self.subscriptions.remove(&prompt.name);
        self.calls.insert(prompt.name, pending);
        Ok(())
    }

    pub(super) async fn await_call(&mut self, name: &str, expected: &Expected) -> Checked {
        self.settle(self.named_call(name)?, expected).await
    }

    pub(super) async fn still_pending(&self, name: &str) -> Checked {
        match timeout(WINDOW, self.named_call(name)?.settled).await {
            Err(_) => Ok(()),
            Ok((outcome, _)) => Err(unmet(format!("`{name}` to be pending still"), &outcome)),
        }
    }

    async fn fetch_as_bystander(&mut self, request: CallRequest) -> Checked<PendingCall> {
        let (started, makes_session) = (Instant::now(), makes_session(&request.request));
        let fetch = self.describe(request, self.daemon.token().map(str::to_owned));
        let response = self
            .within("the daemon to answer the bystander", self.daemon.call_as_bystander(fetch))
            .await??;
        let settled = futures::future::ready((Ok(Answer::Response(response)), started.elapsed()))
            .boxed()
            .shared();
        Ok(PendingCall { handle: String::new(), makes_session, settled })
    }

    fn named_call(&self, name: &str) -> Checked<PendingCall> {
        self.calls
            .get(name)
            .cloned()
            .ok_or_else(|| Stop::Unplayable(format!("the call `{name}` was never started")))
    }

    async fn fetch(&mut self, request: CallRequest) -> Checked<PendingCall> {
        let (transport, makes_session) = (self.transport().await?, makes_session(&request.request));
        self.loaded.extend(loads_session(&request.request));
        let fetch = Fetch {
            transport: transport.handle,
            call: new_handle("c"),
            ..self.describe(request, transport.token)
        };
        let read = |result| decode("fetch", result).map(Answer::Response);
        Ok(PendingCall {
            makes_session,
            ..self.send(fetch.call.clone(), Request::Fetch(fetch), read)
        })
    }

    fn describe(&mut self, request: CallRequest, token: Option<String>) -> Fetch {
        let RequestLine { verb, target } = request.request;
        if let ("POST", "/workspace/agents", Some(body)) =
            (verb.as_str(), target.as_str(), &request.body)
        {
            self.daemon.claim_agent(&body["name"]);
        }
        let local = target.starts_with('/');
        let mut headers = BTreeMap::new();
        headers.extend(
            token
                .filter(|_| local)
                .map(|token| ("Authorization".to_owned(), format!("Bearer {token}"))),
        );
        headers.extend(
            request.body.as_ref().map(|_| ("Content-Type".into(), "application/json".into())),
        );
        for (name, value) in request.headers {
            headers.retain(|usual, _| !usual.eq_ignore_ascii_case(&name));
            headers.extend(value.map(|value| (name, value)));
        }
        Fetch {
            method: verb,
            url: if local { format!("{}{target}", self.daemon.url()) } else { target },
            headers,
            body: request.body.map(|body| body.to_string()),
            timeout_ms: request.timeout_ms,
            aborted: request.aborted,
            discard_body: request.discard_body,
            read_headers: request.read_headers,
            ..Fetch::default()
        }
    }

    /// A task takes the reply, so that it is timed and traced when it comes and not when a step asks for it.
    fn send(
        &self,
        handle: String,
        request: Request,
        read: fn(Value) -> Result<Answer, Fault>,
    ) -> PendingCall {
        let started = Instant::now();
        let reply =
            self.link.send(request).map(move |outcome| (outcome.and_then(read), started.elapsed()));
        let task = AbortOnDropHandle::new(tokio::spawn(reply));
        let lost = |cause| (Err(Fault::Broken(format!("was lost: {cause}"))), Duration::ZERO);
        PendingCall {
            handle,
            makes_session: false,
            settled: task.map(move |joined| joined.unwrap_or_else(lost)).boxed().shared(),
        }
    }

    async fn settle(&mut self, call: PendingCall, expected: &Expected) -> Checked {
        let (errors, statuses) = (&expected.error.0[..], accepted_statuses(expected));
        let wanted = either(
            statuses
                .iter()
                .map(Status::to_string)
                .chain(errors.iter().map(|kind| describe_error(*kind))),
        );
        let (outcome, took) =
            self.within(format!("the call to end with {wanted}"), call.settled).await?;
        let body = match &outcome {
            Ok(Answer::Response(response)) => serde_json::from_str(&response.body).ok(),
            Ok(Answer::Turn(result)) => Some(result.clone()),
            Err(_) => None,
        };
        if let Some(id) = body
            .as_ref()
            .filter(|_| call.makes_session)
            .and_then(|body| json::find(body, "sessionId"))
        {
            self.daemon.claim_session(id);
        }
        match &outcome {
            Err(Fault::Thrown(thrown)) if errors.iter().any(|kind| kind.covers(thrown.kind)) => {}
            Ok(Answer::Response(response))
                if statuses.iter().any(|status| status.covers(response.status)) =>
            {
                check_response(response, body.as_ref(), expected)?;
            }
            Ok(Answer::Turn(_)) if !statuses.is_empty() => {}
            _ => return Err(unmet(wanted, &outcome)),
        }
        if let Some(least) =
            expected.not_before_ms.filter(|least| took < Duration::from_millis(*least))
        {
            return Err(Stop::unmet(
                format!("the call to take {least} ms or more"),
                format!("it took {} ms", took.as_millis()),
            ));
        }
        if outcome.is_ok() && (expected.reply.is_some() || !expected.bind.is_empty()) {
            let body = body.ok_or_else(|| unmet("a JSON body".into(), &outcome))?;
            expected.reply.iter().try_for_each(|pattern| expect_match("reply", pattern, &body))?;
            self.bind(&expected.bind, &body)?;
        }
        Ok(())
    }
}

fn accepted_statuses(expected: &Expected) -> &[Status] {
    match (&expected.status.0[..], expected.error.0.is_empty() || expected.describes_a_response()) {
        ([], true) => &[Status::SUCCESS],
        (listed, _) => listed,
    }
}

fn check_response(response: &Response, body: Option<&Value>, expected: &Expected) -> Checked {
    let parts = [
        ("ok", expected.ok.map(Value::Bool), json!(response.ok)),
        ("text", expected.text.clone(), json!(response.body)),
        ("replyHeaders", expected.reply_headers.clone(), json!(response.headers)),
        ("response", expected.is.clone(), json!({"status": response.status, "reply": body})),
        ("read", expected.read.clone(), json!(response.read)),
    ];
    parts.iter().try_for_each(|(place, pattern, actual)| {
        pattern.iter().try_for_each(|pattern| expect_match(place, pattern, actual))
    })
}

fn unmet(wanted: String, outcome: &Result<Answer, Fault>) -> Stop {
    let actual = match outcome {
        Ok(Answer::Response(Response { status, body, .. })) => {
            match serde_json::from_str::<Value>(body) {
                Ok(body) => {
                    format!("got status {status} with {}", json::brief(&body, EXCERPT_BYTES))
                }
                Err(_) => format!("got status {status} with {}", json::brief(body, EXCERPT_BYTES)),
            }
        }
        Ok(Answer::Turn(result)) => format!("it returned {}", json::brief(result, EXCERPT_BYTES)),
        Err(Fault::Thrown(thrown)) => format!("got {thrown}"),
        Err(Fault::Broken(how)) => return Stop::broken(how),
    };
    Stop::unmet(wanted, actual)
}

pub(super) fn describe_error(kind: ErrorKind) -> String {
    match kind {
        ErrorKind::Any => "an error".into(),
        kind => format!("an error of kind `{}`", json::name_of(&kind)),
    }
}

fn post(target: String, body: Value) -> CallRequest {
    CallRequest {
        request: RequestLine { verb: "POST".into(), target },
        body: Some(body),
        ..CallRequest::default()
    }
}

fn loads_session(request: &RequestLine) -> Option<String> {
    request.target.strip_prefix("/session/")?.strip_suffix("/load").map(str::to_owned)
}

fn makes_session(request: &RequestLine) -> bool {
    request.verb == "POST" && request.target == "/session"
}
