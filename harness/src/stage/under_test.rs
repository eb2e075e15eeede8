//! The subject's side of a case: its transports, calls and subscriptions.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use daemon_transport::TransportType;
use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use super::clock::Clock;
use super::daemon::PermittedRequest;
use super::link::{DriverLink, new_handle};
use super::subscription::Subscription;
use super::typed::{CallbackLog, TypedHandle};
use super::world::World;
use crate::driver::protocol::{Called, Create, Request, Response, RpcReply, State};
use crate::driver::{DriverReply, RequestError, decode};
use crate::failure::{Checked, Failure, FailureKind};

pub(crate) struct UnderTest {
    link: DriverLink,
    clock: Clock,
    /// The template of the `create` request for a default transport.
    plain: Create,
    transports: Vec<Create>,
    /// One for each of `transports`, if they are typed.
    clients: Vec<TypedHandle>,
    named: HashMap<String, Named>,
    /// The sessions that the subject has loaded, and not subscribed to since.
    loaded: HashSet<String>,
    error_futures: Vec<ErrorFuture>,
}

/// The error that a call or a subscription ends with, if any.
pub(crate) type ErrorFuture = Shared<BoxFuture<'static, Option<RequestError>>>;

enum Named {
    Call(PendingCall),
    Subscription(Box<Subscription>),
}

#[derive(Clone)]
pub(crate) struct PendingCall {
    handle: String,
    pub(crate) permitted: PermittedRequest,
    pub(crate) typed: bool,
    /// The outcome, and how long it took.
    pub(crate) settled: Shared<BoxFuture<'static, (Result<CallResult, RequestError>, Duration)>>,
}

#[derive(Clone)]
pub(crate) enum CallResult {
    Response(Response),
    /// What the client's `prompt` returned, or the reply that one of the harness's own clients got.
    Reply(RpcReply),
    /// What a typed client returned, and what it has called back with.
    Called(Called, CallbackLog),
}

impl UnderTest {
    pub(crate) fn new(link: DriverLink, world: &World, kind: TransportType, typed: bool) -> Self {
        let (token, url) = (world.daemon.token().map(str::to_owned), world.daemon.url());
        let plain = Create { token, typed, ..Create::plain(String::new(), kind, url) };
        let (transports, clients, named, loaded, error_futures) = Default::default();
        Self {
            link,
            clock: world.clock.clone(),
            plain,
            transports,
            clients,
            named,
            loaded,
            error_futures,
        }
    }

    /// The case's own wire.
    pub(crate) fn wire(&self) -> TransportType {
        self.plain.kind
    }

    /// The resource shortage, if any, at the time that the transport threw.
    pub(crate) fn shortage(&self) -> Option<String> {
        self.link.shortage()
    }

    /// One for each call and subscription that has started since this was last asked.
    pub(crate) fn take_error_futures(&mut self) -> Vec<ErrorFuture> {
        std::mem::take(&mut self.error_futures)
    }

    /// Sends a request that must succeed.
    pub(crate) async fn ask(&self, action: &str, request: Request) -> Checked<Value> {
        let reply = self.link.send(request);
        let outcome = self.clock.within(format!("`{action}` to return"), reply).await?;
        outcome.map_err(|error| {
            Failure::from_request_error(format_args!("`{action}` to succeed"), error)
        })
    }

    /// Makes a transport for the steps that follow. `adjust` is given a plain one.
    pub(crate) async fn create(
        &mut self,
        adjust: impl FnOnce(Create) -> Create,
    ) -> Checked<Create> {
        let create = adjust(Create { transport: new_handle("t"), ..self.plain.clone() });
        self.transports.push(create.clone());
        self.ask("create", Request::Create(create.clone())).await?;
        if create.typed {
            self.clients.push(TypedHandle::new(self.link.clone(), create.transport.clone()));
        }
        Ok(create)
    }

    /// How the newest transport was made. If there is none, a plain one is made now.
    pub(crate) async fn transport(&mut self) -> Checked<Create> {
        match self.transports.last() {
            Some(newest) => Ok(newest.clone()),
            None => self.create(|plain| plain).await,
        }
    }

    pub(crate) async fn state(&mut self) -> Checked<State> {
        let transport = self.transport().await?.transport;
        let state = self.ask("state", Request::State { transport }).await?;
        decode("state", state).map_err(|error| Failure::from_request_error("its state", error))
    }

    /// Waits until each pending `next` has reached the transport. A driver takes its lines in order, so any answer shows it.
    pub(crate) async fn catch_up(&mut self) -> Checked {
        let subscribes = self.named.values().any(|named| matches!(named, Named::Subscription(_)));
        if subscribes && !self.plain.typed {
            self.state().await?;
        }
        Ok(())
    }

    pub(crate) fn start_call(
        &mut self,
        permitted: PermittedRequest,
        request: impl FnOnce(String) -> Request,
        read: impl FnOnce(Value) -> Result<CallResult, RequestError> + Send + 'static,
    ) -> PendingCall {
        let (handle, started) = (new_handle("c"), Instant::now());
        let reply = self.link.send(request(handle.clone()));
        self.follow(handle, permitted, (reply, started), read)
    }

    /// Starts a call of the newest typed client.
    pub(crate) fn call_method(
        &mut self,
        permitted: PermittedRequest,
        method: String,
        params: Value,
    ) -> Checked<PendingCall> {
        let (handle, started, client) = (new_handle("c"), Instant::now(), self.client()?);
        let (reply, callbacks) = (client.call(handle.clone(), method, params), client.callbacks());
        let read =
            |result| decode("call", result).map(|called| CallResult::Called(called, callbacks));
        Ok(self.follow(handle, permitted, (reply, started), read))
    }

    fn client(&mut self) -> Checked<&mut TypedHandle> {
        self.clients.last_mut().ok_or_else(|| Failure::scenario("there is no typed client"))
    }

    /// A task takes the reply, so that it is timed and traced when it comes and not when a step asks for it.
    fn follow(
        &mut self,
        handle: String,
        permitted: PermittedRequest,
        (reply, started): (DriverReply, Instant),
        read: impl FnOnce(Value) -> Result<CallResult, RequestError> + Send + 'static,
    ) -> PendingCall {
        let (sender, error) = oneshot::channel();
        self.error_futures.push(error.map(Result::ok).boxed().shared());
        let reply = reply.map(move |outcome| {
            let outcome = outcome.and_then(read);
            if let Err(error) = &outcome {
                _ = sender.send(error.clone());
            }
            (outcome, started.elapsed())
        });
        let task = AbortOnDropHandle::new(tokio::spawn(reply));
        let lost =
            |cause| (Err(RequestError::Broken(format!("was lost: {cause}"))), Duration::ZERO);
        let settled = task.map(move |joined| joined.unwrap_or_else(lost)).boxed().shared();
        PendingCall { handle, permitted, typed: self.plain.typed, settled }
    }

    /// Stores a call under a name. Its end counts as progress for any step, since calls may settle in any order.
    pub(crate) fn name_call(&mut self, name: &str, mut call: PendingCall) {
        let clock = self.clock.clone();
        let task = AbortOnDropHandle::new(tokio::spawn(
            call.settled.clone().map(move |_| clock.progress()),
        ));
        call.settled = call.settled.inspect(|_| drop(task)).boxed().shared();
        self.named.insert(name.into(), Named::Call(call));
    }

    pub(crate) fn call(&self, name: &str) -> Checked<PendingCall> {
        match self.named.get(name) {
            Some(Named::Call(call)) => Ok(call.clone()),
            _ => Err(Failure::scenario(format_args!("the call `{name}` was never started"))),
        }
    }

    /// Starts to read a subscription that the driver has made.
    pub(crate) fn name_subscription(&mut self, name: &str, handle: String, session: &str) {
        let (link, subscription) = (self.link.clone(), handle.clone());
        let next = move || link.send(Request::Next { subscription: subscription.clone() });
        let reading = Subscription::new(next, self.clock.clone(), handle, session);
        self.error_futures.push(reading.error());
        self.named.insert(name.into(), Named::Subscription(reading.into()));
    }

    /// Starts to read what the newest typed client calls back with for one session.
    pub(crate) fn name_callbacks(&mut self, name: &str, session: &str) -> Checked {
        let next = self.client()?.callbacks().of_session(session.into());
        let reading = Subscription::new(next, self.clock.clone(), String::new(), session);
        self.error_futures.push(reading.error());
        self.named.insert(name.into(), Named::Subscription(reading.into()));
        Ok(())
    }

    pub(crate) fn subscription(&mut self, name: &str) -> Checked<&mut Subscription> {
        match self.named.get_mut(name) {
            Some(Named::Subscription(subscription)) => Ok(subscription),
            _ => Err(Failure::scenario(format_args!("the subscription `{name}` was never opened"))),
        }
    }

    /// The driver's name for a call or a subscription.
    pub(crate) fn handle(&self, name: &str) -> Checked<String> {
        match self.named.get(name) {
            Some(Named::Call(call)) => Ok(call.handle.clone()),
            Some(Named::Subscription(subscription)) => Ok(subscription.handle().into()),
            None => Err(Failure::scenario(format_args!("`{name}` was never started"))),
        }
    }

    pub(crate) fn forget(&mut self, name: &str) {
        self.named.remove(name);
    }

    pub(crate) fn note_loading(&mut self, session: &str) {
        self.loaded.insert(session.into());
    }

    /// Whether the session's history is still to come. Clears that flag.
    pub(crate) fn awaits_history(&mut self, session: &str) -> bool {
        self.loaded.remove(session)
    }

    /// Tells the driver that the case is over, which also shows whether it still answers.
    pub(crate) async fn release(&mut self) -> Checked {
        self.named.clear();
        self.clients.clear();
        for Create { transport, .. } in std::mem::take(&mut self.transports) {
            match self.clock.until_deadline(self.link.send(Request::Release { transport })).await {
                Some(Err(RequestError::Broken(how))) => return Err(Failure::broken(&how)),
                Some(_) => self.clock.progress(),
                None => {
                    let waited = self.clock.deadline().as_millis();
                    let what =
                        format!("the driver hangs: it didn't answer `release` within {waited} ms");
                    return Err(Failure::message(FailureKind::DriverHung, what));
                }
            }
        }
        Ok(())
    }
}
