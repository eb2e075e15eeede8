//! The lifecycle of one ACP connection, and calls on it, for both wires.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use reqwest::RequestBuilder;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::calls::{Calls, ExpectedReply, PendingCall, RpcReply};
use super::handshake::{self, AgentCapabilities};
use super::listener::Listener;
use super::message::{self, Incoming, Outgoing, SessionEvent};
use super::permissions::Permissions;
use super::table::{CANCEL, LOAD, PROMPT, RESUME};
use crate::reference::http::{Http, encode_path_segment};
use crate::reference::limits::{CLEANUP_TIMEOUT, LOST_REPLY_TIMEOUT};
use crate::reference::queue::Sink;
use crate::{Error, SubscribeOptions};

/// A reply this late may be waiting for a session stream that isn't open.
const OPEN_SESSION_STREAM_AFTER: Duration = Duration::from_secs(2);

/// How a connection's messages travel.
pub(super) trait AcpWire: Send + Sync {
    fn link(&self) -> &Arc<AcpLink>;

    /// Connects and initializes.
    fn open(self: Arc<Self>) -> BoxFuture<'static, Result<AgentCapabilities, Error>>;

    /// Sends in the background, once. A failure goes to the call that the message belongs to.
    fn send(&self, message: Outgoing<'_>);

    /// Waits until the daemon has the prompts and cancels that were sent for `session`.
    fn flush(self: Arc<Self>, session: &str) -> BoxFuture<'_, ()>;

    /// Adds a subscriber, and resolves to its epoch when connecting is over. A failure goes to `sink`.
    fn subscribe(
        self: Arc<Self>,
        session: &str,
        options: &SubscribeOptions,
        sink: Sink,
    ) -> BoxFuture<'static, Option<Arc<str>>>;

    /// Makes sure that a stream is open for `session`'s replies and events, even if the future is
    /// dropped.
    fn listen(self: Arc<Self>, session: &str) -> BoxFuture<'static, Result<(), Error>>;

    /// Notes that `method` succeeded for `session`.
    fn on_call_succeeded(self: Arc<Self>, method: &str, session: &str);
}

#[derive(Clone)]
pub(super) enum LinkPhase {
    Opening,
    Open,
    Closed(Error),
    /// The handshake stalled, and whoever waits for it should start another.
    Abandoned,
}

pub(super) struct AcpLink {
    pub(super) http: Http,
    pub(super) calls: Calls,
    pub(super) permissions: Permissions,
    listener: Option<Arc<Listener>>,
    /// Set before the link is open.
    pub(super) agent_capabilities: OnceLock<AgentCapabilities>,
    pub(super) closed: CancellationToken,
    /// Kept so that `Drop` and `dispose` work outside the runtime.
    runtime: Handle,
    phase: watch::Sender<LinkPhase>,
    disconnect_request: Mutex<Option<RequestBuilder>>,
}

impl AcpLink {
    pub(super) fn new(http: Http, listener: Option<Arc<Listener>>) -> Self {
        Self {
            http,
            calls: Calls::default(),
            permissions: Permissions::default(),
            listener,
            agent_capabilities: OnceLock::new(),
            closed: CancellationToken::new(),
            runtime: Handle::current(),
            phase: watch::Sender::new(LinkPhase::Opening),
            disconnect_request: Mutex::new(None),
        }
    }

    /// Starts a request to the daemon's ACP endpoint.
    pub(super) fn request(&self, method: http::Method) -> Result<RequestBuilder, Error> {
        match self.http.endpoint().workspace() {
            Some(cwd) => {
                self.http.request(method, &format!("/workspaces/{}/acp", encode_path_segment(cwd)?))
            }
            None => self.http.request(method, "/acp"),
        }
    }

    /// The params of `initialize`.
    pub(super) fn initialize_params(&self) -> String {
        self.listener
            .as_ref()
            .map_or_else(handshake::params, |listener| listener.initialize_params.clone())
    }

    /// Records the reply to `initialize`, and reads the capabilities from it.
    pub(super) fn accept_initialize_reply(
        &self,
        reply: RpcReply,
    ) -> Result<AgentCapabilities, Error> {
        if let Some(listener) = &self.listener {
            _ = listener.initialize_reply.set(reply.clone());
        }
        AgentCapabilities::accept(reply)
    }

    /// A session's events may have been lost. A plain client has no subscription to fail for that,
    /// so its connection ends.
    pub(super) fn on_events_lost(&self, cause: &Error) {
        if self.listener.is_some() {
            self.disconnect(
                Error::closed(format!("lost a session's stream: {cause}"))
                    .with_source(cause.clone()),
            );
        }
    }

    /// Call this when a lost stream is open again. Replies can't be replayed, so calls up to id
    /// `last` that expected theirs on it fail after [`LOST_REPLY_TIMEOUT`].
    pub(super) fn expire_lost_replies(self: &Arc<Self>, session: Option<String>, last: u64) {
        let link = Arc::clone(self);
        self.spawn(async move {
            tokio::time::sleep(LOST_REPLY_TIMEOUT).await;
            let may_be_lost = |id, expected: &ExpectedReply| {
                id <= last && expected.session == session && !expected.is_prompt
            };
            link.calls.complete_matching(may_be_lost, &Err(reply_lost()));
        });
    }

    /// Handles an error that names no call. The pending calls first get [`LOST_REPLY_TIMEOUT`] to
    /// show, by their own replies, that it isn't theirs.
    fn on_error_without_id(self: &Arc<Self>, error: String) {
        let (link, last) = (Arc::clone(self), self.calls.last_id());
        self.spawn(async move {
            tokio::time::sleep(LOST_REPLY_TIMEOUT).await;
            link.calls.fail_suspects(last, error);
        });
    }

    /// Runs `task` for as long as the connection lives.
    pub(super) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let closed = self.closed.clone();
        self.runtime.spawn(async move {
            tokio::select! {
                biased;
                () = closed.cancelled() => {}
                () = task => {}
            }
        });
    }

    pub(super) fn watch(&self) -> watch::Receiver<LinkPhase> {
        self.phase.subscribe()
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(*self.phase.borrow(), LinkPhase::Open)
    }

    pub(super) fn is_closed(&self) -> bool {
        matches!(*self.phase.borrow(), LinkPhase::Closed(_) | LinkPhase::Abandoned)
    }

    pub(super) fn is_orphaned(&self) -> bool {
        matches!(*self.phase.borrow(), LinkPhase::Opening) && self.phase.receiver_count() == 0
    }

    pub(super) fn close_reason(&self) -> Option<Error> {
        match &*self.phase.borrow() {
            LinkPhase::Closed(error) => Some(error.clone()),
            _ => None,
        }
    }

    /// Sets the request that tells the daemon that the client is disconnecting.
    pub(super) fn set_disconnect_request(&self, request: RequestBuilder) {
        let mut disconnect_request = self.disconnect_request.lock();
        if !self.is_closed() {
            *disconnect_request = Some(request);
        }
    }

    pub(super) fn opened(&self, agent_capabilities: AgentCapabilities) {
        _ = self.agent_capabilities.set(agent_capabilities);
        self.transition_to(LinkPhase::Open);
    }

    /// The connection is lost. Everything on it fails with `error`.
    pub(super) fn fail(&self, error: Error) {
        self.close(LinkPhase::Closed(error.clone()), error);
    }

    /// Ends a connection that the daemon may still think is alive.
    pub(super) fn disconnect(&self, error: Error) {
        self.send_disconnect(self.close(LinkPhase::Closed(error.clone()), error));
    }

    pub(super) fn abandon(&self) {
        self.send_disconnect(
            self.close(LinkPhase::Abandoned, Error::closed("the handshake stalled")),
        );
    }

    fn send_disconnect(&self, disconnect_request: Option<RequestBuilder>) {
        if let Some(request) = disconnect_request {
            self.runtime.spawn(async move { _ = request.timeout(CLEANUP_TIMEOUT).send().await });
        }
    }

    /// Closes the link, and returns the disconnect request without sending it.
    fn close(&self, phase: LinkPhase, error: Error) -> Option<RequestBuilder> {
        // Change the phase first, so that a caller who sees the error also finds `connected` false.
        if !self.transition_to(phase) {
            return None;
        }
        self.calls.close(error);
        self.closed.cancel();
        self.http.close();
        self.disconnect_request.lock().take()
    }

    fn transition_to(&self, next: LinkPhase) -> bool {
        self.phase.send_if_modified(|phase| {
            let allowed = matches!(
                (&*phase, &next),
                (LinkPhase::Opening, _) | (LinkPhase::Open, LinkPhase::Closed(_))
            );
            if allowed {
                *phase = next;
            }
            allowed
        })
    }
}

pub(super) fn reply_lost() -> Error {
    Error::closed("the stream on which the reply was due was lost")
}

/// Handles one message from the daemon. An event is returned, for the wire to route.
pub(super) fn receive<'a>(wire: &dyn AcpWire, text: &'a str) -> Option<SessionEvent<'a>> {
    let AcpLink { permissions, listener, .. } = &**wire.link();
    if let Some(listener) = listener {
        listener.forward_to_callback(wire, text);
    }
    match message::parse(text) {
        // The listener already has the event, but the wire needs it too, to track the session's
        // turns.
        Ok(Incoming::Event(incoming) | Incoming::Permission(_, incoming)) if listener.is_some() => {
            return Some(incoming);
        }
        Ok(Incoming::Event(mut incoming)) => {
            if incoming.event.event_type() == "permission_resolved" {
                incoming.session = permissions.resolved(&incoming.event).map(Into::into);
            }
            return Some(incoming);
        }
        Ok(Incoming::Permission(id, incoming)) => {
            if let Some(session) = incoming.session() {
                permissions.record_request(&session, &id, Some(&incoming.event));
            }
            return Some(incoming);
        }
        Ok(Incoming::Reply(id, reply)) => wire.link().calls.complete(id, Ok(reply)),
        Ok(Incoming::ErrorWithoutId(error)) => wire.link().on_error_without_id(error),
        Ok(Incoming::UnknownRequest(id, session)) => {
            wire.send(Outgoing::method_not_found(session.as_deref(), &id));
        }
        Ok(Incoming::Ignored) => {}
        Err(cause) => tracing::debug!(%cause, "skipped a frame that is not JSON-RPC"),
    }
    None
}

/// Sends `message`. After a cancel, ACP wants the turn's permission requests answered.
pub(super) fn send(wire: &dyn AcpWire, message: Outgoing<'_>) {
    let cancelled = message.session.filter(|_| message.method == CANCEL);
    let unanswered = cancelled.map(|it| (it, wire.link().permissions.take_unanswered(it)));
    wire.send(message);
    if let Some((session, ids)) = unanswered {
        ids.iter().for_each(|id| wire.send(Outgoing::permission_cancelled(session, id)));
    }
}

/// Makes one call. Dropping its future withdraws a request that is still queued, or else cancels a
/// prompt's turn.
pub(super) async fn call(
    wire: &Arc<dyn AcpWire>,
    method: &str,
    session: Option<&str>,
    params: &impl Display,
) -> Result<RpcReply, Error> {
    let turn = session.filter(|_| method == PROMPT);
    let mut message = Outgoing::new(method, session);
    if let Some(session) = message.replying_session() {
        let listening = Arc::clone(wire).listen(session);
        // A prompt must wait for the stream: the daemon buffers replies until it opens, but not
        // events.
        if turn.is_some() {
            listening.await?;
        }
    }
    let replying = message.replying_session().map(str::to_owned);
    let pending =
        wire.link().calls.start(ExpectedReply { session: replying, is_prompt: turn.is_some() })?;
    message.write_request(pending.id(), params);
    send(&**wire, message);

    let mut sent = SentCall { pending, wire: &**wire, turn };
    // The session's stream can't be opened until its load or resume has succeeded.
    let Some(session) = session.filter(|_| !matches!(method, LOAD | RESUME)) else {
        return (&mut sent.pending).await;
    };
    loop {
        match tokio::time::timeout(OPEN_SESSION_STREAM_AFTER, &mut sent.pending).await {
            Ok(reply) => return reply,
            Err(_) => drop(Arc::clone(wire).listen(session)),
        }
    }
}

struct SentCall<'a> {
    pending: PendingCall<'a>,
    wire: &'a dyn AcpWire,
    /// The session, if the call is a prompt.
    turn: Option<&'a str>,
}

impl Drop for SentCall<'_> {
    fn drop(&mut self) {
        if self.pending.remove()
            && let Some(session) = self.turn
        {
            send(self.wire, Outgoing::cancel(session));
        }
    }
}
