//! Steps that make the subject's calls, and judge their outcomes.

use futures::FutureExt;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::driver::protocol::{
    self, Called, Feature, Fetch, Request, RpcReply, ThrownKind, operation,
};
use crate::driver::{RequestError, decode_response};
use crate::failure::{Checked, Failure, FailureKind};
use crate::stage::{CallResult, Effect, Footprint, PendingCall, UnderTest, World};
use crate::step::outcome::{CallOutcome, ExpectedOutcome, should_retry, unexpected};
use crate::step::request::CallRequest;
use crate::step::scope::Handle;
use crate::step::{Role, StepScope, SubjectStep};

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct NewSession(String);

impl NewSession {
    fn request() -> CallRequest {
        CallRequest::post("/session".into(), json!({"sessionScope": "thread"}))
    }
}

impl SubjectStep for NewSession {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.bind(&self.0)?;
        scope.own_session(&self.0);
        Self::request().check_subject(scope);
        Ok(Role { prepares: true, ..Role::acts() })
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let call = send(&Self::request(), subject, world).await?;
        settle(call, &ExpectedOutcome::binding(&self.0, "sessionId"), world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Call {
    #[serde(flatten)]
    request: CallRequest,
    #[serde(flatten)]
    expected: ExpectedOutcome,
    /// Makes the call again until its outcome is as expected, for a daemon that says "not yet".
    #[serde(default)]
    eventually: bool,
    /// An error, a 4xx or a 5xx passes the case here. The later steps check a call that went through.
    #[serde(default, rename = "mayRefuse")]
    may_refuse: bool,
}

impl SubjectStep for Call {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.request.check_subject(scope);
        self.expected.check_subject(scope)?;
        self.expected.check_with(&self.request, scope)
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        loop {
            let call = send(&self.request, subject, world).await?;
            let settled = call.settled.clone();
            let judged = settle(call, &self.expected, world).await;
            if self.may_refuse && settled.peek().is_some_and(|(outcome, _)| is_refusal(outcome)) {
                world.excused = true;
                return Ok(());
            }
            if !(self.eventually && should_retry(&judged, world).await) {
                return judged;
            }
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Start {
    /// The call's name in later steps.
    #[serde(rename = "as")]
    name: String,
    #[serde(flatten)]
    request: CallRequest,
}

impl SubjectStep for Start {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.request.check(scope)?;
        self.request.check_subject(scope);
        scope.define(&self.name, Handle::Call);
        scope.read_headers.insert(self.name.clone(), self.request.read_headers());
        Ok(Role { leaves_running: true, ..Role::acts() })
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let call = send(&self.request, subject, world).await?;
        subject.name_call(&self.name, call);
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClientPrompt {
    /// The call's name in later steps.
    #[serde(rename = "as")]
    name: String,
    session: String,
    text: String,
}

impl SubjectStep for ClientPrompt {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_feature(Feature::Client);
        scope.touch_session(&self.session, Effect::CallsTheModel);
        scope.define(&self.name, Handle::Call);
        Ok(Role { leaves_running: true, ..Role::acts() })
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let (transport, session_id) = (subject.transport().await?.transport, self.session.clone());
        let footprint = Footprint::Session(session_id.clone(), Effect::CallsTheModel);
        let permitted = world.daemon.admit(footprint, &world.clock).await?;
        let request = json!({"prompt": [{"type": "text", "text": self.text}]});
        let request = |call| Request::Prompt { transport, call, session_id, request };
        let call = subject.start_call(permitted, request, |result| {
            Ok(CallResult::Reply(RpcReply::Result(result)))
        });
        subject.name_call(&self.name, call);
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Await {
    call: String,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

impl Await {
    pub(crate) fn takes_error(&self, kind: ThrownKind, typed: bool) -> bool {
        self.expected.takes_error(kind, typed)
    }
}

impl SubjectStep for Await {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.handle(&self.call, Some(Handle::Call))?;
        self.expected.check_read(scope.read_headers.get(&self.call).map_or(&[], Vec::as_slice))?;
        self.expected.check_subject(scope)?;
        self.expected.check(scope)
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        settle(subject.call(&self.call)?, &self.expected, world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Pending(String);

impl SubjectStep for Pending {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.handle(&self.0, Some(Handle::Call)).map(|()| Role::asserts())
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let call = subject.call(&self.0)?;
        world.clock.window().await;
        let Some((outcome, _)) = call.settled.now_or_never() else { return Ok(()) };
        let failure = unexpected(&format!("`{}` to be pending still", self.0), &outcome);
        Err(if failure.blames_the_rule() { failure.of_kind(FailureKind::Early) } else { failure })
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Abort(String);

impl SubjectStep for Abort {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_fetch("`abort`");
        scope.handle(&self.0, None).map(|()| Role::acts())
    }

    async fn play(&self, subject: &mut UnderTest, _: &mut World) -> Checked {
        subject.ask("abort", Request::Abort { target: subject.handle(&self.0)? }).await.map(drop)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Respond {
    /// The `requestId` of a `permission_request` event.
    to: String,
    /// What the handler returns. Without it, the handler throws.
    with: Option<Value>,
}

impl SubjectStep for Respond {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_typed("`respond`");
        scope.need_operation(operation::PERMISSION);
        Ok(Role::acts())
    }

    async fn play(&self, subject: &mut UnderTest, _: &mut World) -> Checked {
        let response = protocol::Respond { request: self.to.clone(), result: self.with.clone() };
        subject.ask("respond", Request::Respond(response)).await.map(drop)
    }
}

pub(super) async fn send(
    request: &CallRequest,
    subject: &mut UnderTest,
    world: &mut World,
) -> Checked<PendingCall> {
    let (made, footprint) = (subject.transport().await?, request.footprint());
    if let Footprint::Session(session, Effect::Loads) = &footprint {
        subject.note_loading(session);
    }
    let permitted = world.daemon.admit(footprint, &world.clock).await?;
    world.clock.off_the_clock(|| {
        if made.typed {
            let no_method = || Failure::scenario("ACP has no method for this request");
            let (method, params) =
                request.method(world.daemon.workspace()).ok_or_else(no_method)?;
            return subject.call_method(permitted, method, params);
        }
        let fetch = request.fetch(world.daemon.url(), made.token.as_deref())?;
        let asked = request.read_headers();
        let request = |call| Request::Fetch(Fetch { transport: made.transport, call, ..fetch });
        let read = move |result| decode_response(result, &asked).map(CallResult::Response);
        Ok(subject.start_call(permitted, request, read))
    })
}

fn is_refusal(outcome: &Result<CallResult, RequestError>) -> bool {
    matches!(outcome, Err(RequestError::Thrown(_)))
        || matches!(outcome, Ok(CallResult::Response(response)) if response.status >= 400)
        || matches!(outcome, Ok(CallResult::Called(Called { reply: RpcReply::Error(_), .. }, _)))
}

async fn settle(call: PendingCall, expected: &ExpectedOutcome, world: &mut World) -> Checked {
    let fact = format!("the call to end with {}", expected.wanted(call.typed));
    let (result, took) = world.clock.within(fact, call.settled).await?;
    let outcome = CallOutcome::new(result, took, world);
    expected.judge(Some(&call.permitted), call.typed, outcome, world).await
}
