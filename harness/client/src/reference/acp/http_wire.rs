//! ACP over HTTP: messages go out as POSTs, and come back on SSE streams.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use futures::StreamExt;
use futures::future::BoxFuture;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderValue, Method, StatusCode};
use parking_lot::Mutex;
use reqwest::RequestBuilder;
use tokio::sync::{mpsc, oneshot};

use super::calls::{QueuedMessage, RpcReply};
use super::handshake::{AgentCapabilities, INITIALIZE};
use super::link::{self, AcpLink, AcpWire};
use super::message::{self, Incoming, Outgoing};
use super::post_order::{PostKind, PostOrder};
use super::session_stream::{Command, PendingSubscriber, SessionStream};
use super::table::{CANCEL, CLOSE, LOAD, NEW, PROMPT};
use crate::reference::backoff::{Backoff, RetryLimits};
use crate::reference::http::{
    JSON, collect, error_from_response, header_value_is, require_uncompressed,
};
use crate::reference::limits::CONNECT_ATTEMPT_TIMEOUT;
use crate::reference::queue::Sink;
use crate::reference::silence::with_silence_timeout;
use crate::reference::sse::{Cursor, Frames};
use crate::{Error, ErrorKind, SubscribeOptions};

/// The daemon keeps its state for 10 s after a stream is lost. An unreachable daemon has probably
/// lost that state, so it is retried only briefly.
const REOPEN_RETRY_LIMITS: RetryLimits =
    RetryLimits { unreachable: Duration::from_millis(100), busy: Duration::from_secs(9) };
/// Extends a POST's timeout by its size. The daemon acknowledges a POST as soon as it has read it,
/// so only a slow upload can delay that.
const MIN_UPLOAD_BYTES_PER_SECOND: usize = 16 << 10;

const CONNECTION_ID: &str = "acp-connection-id";
const SESSION_ID: &str = "acp-session-id";

pub(super) struct HttpWire {
    link: Arc<AcpLink>,
    connection_id: OnceLock<HeaderValue>,
    streams: Mutex<HashMap<String, mpsc::UnboundedSender<Command>>>,
    pub(super) post_order: PostOrder,
}

impl HttpWire {
    pub(super) fn new(link: Arc<AcpLink>) -> Self {
        Self {
            link,
            connection_id: OnceLock::new(),
            streams: <_>::default(),
            post_order: <_>::default(),
        }
    }

    fn request(&self, method: Method) -> Result<RequestBuilder, Error> {
        let request = self.link.request(method)?;
        Ok(match self.connection_id.get() {
            Some(id) => request.header(CONNECTION_ID, id),
            None => request,
        })
    }

    fn post(&self, session: Option<&str>) -> Result<RequestBuilder, Error> {
        let mut request = self.request(Method::POST)?;
        // This daemon doesn't read the header here, so an id that can't be one is left to the body.
        if let Some(Ok(session)) = session.map(HeaderValue::from_str) {
            request = request.header(SESSION_ID, session);
        }
        let accept = "application/json, text/event-stream";
        Ok(request.header(CONTENT_TYPE, JSON).header(ACCEPT, accept))
    }

    async fn initialize(&self) -> Result<AgentCapabilities, Error> {
        let mut message = Outgoing::new(INITIALIZE, None);
        message.write_request(0, &self.link.initialize_params());
        let response = self.link.http.send(self.post(None)?.body(message.text)).await?;
        if !response.status().is_success() {
            return Err(error_from_response(response).await);
        }
        if let Some(id) = response.headers().get(CONNECTION_ID) {
            _ = self.connection_id.set(id.clone());
            self.link.set_disconnect_request(self.request(Method::DELETE)?);
        }
        let agent_capabilities =
            self.link.accept_initialize_reply(inline_reply(response).await?)?;
        let unnamed = || Error::other("initialize gave no Acp-Connection-Id");
        self.connection_id.get().map(|_| agent_capabilities).ok_or_else(unnamed)
    }

    async fn read_connection_stream(self: Arc<Self>, mut frames: Frames) {
        let mut backoff = Backoff::default();
        let cause = loop {
            let lost = match frames.next().await {
                Some(Ok(frame)) => {
                    backoff.progressed();
                    // Drop any event: the connection's stream should carry none, and its session
                    // would be unknown.
                    _ = link::receive(&*self, &frame.data);
                    continue;
                }
                Some(Err(error)) => error,
                None => Error::closed("the daemon ended the connection"),
            };
            drop(frames);
            let last_call = self.link.calls.last_id();
            match self.reopen(None, None, lost, &mut backoff).await {
                Ok(reopened) => frames = reopened,
                Err(error) => break error,
            }
            self.link.expire_lost_replies(None, last_call);
        };
        self.link.fail(Error::closed(cause.to_string()).with_source(cause));
    }

    /// Opens `session`'s stream or else the connection's, which ends the one before it.
    pub(super) async fn open_stream(
        &self,
        session: Option<&str>,
        cursor: Option<Cursor>,
    ) -> Result<Frames, Error> {
        let mut request = self.request(Method::GET)?;
        if let Some(session) = session {
            let session = HeaderValue::try_from(session)
                .map_err(|_| Error::http(StatusCode::FORBIDDEN, "no session has such an id"))?;
            request = request.header(SESSION_ID, session);
        }
        let opened = Frames::open(&self.link.http, request, cursor).await;
        opened.map_err(|error| fail_link_on_404(&self.link, error))
    }

    /// Opens a stream again that was lost to `cause`, as when a proxy recycles it.
    pub(super) async fn reopen(
        &self,
        session: Option<&str>,
        cursor: Option<Cursor>,
        mut cause: Error,
        backoff: &mut Backoff,
    ) -> Result<Frames, Error> {
        let limit = CONNECT_ATTEMPT_TIMEOUT.min(self.link.http.endpoint().silence_limit());
        let lost = cause.clone();
        while backoff.wait(&cause, REOPEN_RETRY_LIMITS).await {
            match with_silence_timeout(limit, self.open_stream(session, cursor.clone())).await {
                Ok(frames) => {
                    backoff.connected();
                    return Ok(frames);
                }
                Err(error) => cause = error,
            }
        }
        Err(if cause.kind() == ErrorKind::Closed { lost } else { cause })
    }

    fn command(self: Arc<Self>, session: &str, command: Command) {
        let mut streams = self.streams.lock();
        let commands = streams.entry(session.to_owned()).or_insert_with(|| {
            let (sender, commands) = mpsc::unbounded_channel();
            self.link.spawn(SessionStream::new(self.clone(), session, commands).run());
            sender
        });
        // Sending fails only after the link has closed. The dropped command then wakes whoever
        // waits on it.
        _ = commands.send(command);
    }

    /// As [`command`](Self::command), but only if `session` has a stream.
    fn command_if_open(&self, session: &str, command: Command) {
        if let Some(commands) = self.streams.lock().get(session) {
            _ = commands.send(command);
        }
    }

    /// Unregisters `session`'s stream task, unless a command is waiting for it. Returns whether it
    /// did.
    pub(super) fn unregister_stream(
        &self,
        session: &str,
        commands: &mpsc::UnboundedReceiver<Command>,
    ) -> bool {
        let mut streams = self.streams.lock();
        commands.is_empty() && streams.remove(session).is_some()
    }
}

impl AcpWire for HttpWire {
    fn link(&self) -> &Arc<AcpLink> {
        &self.link
    }

    fn open(self: Arc<Self>) -> BoxFuture<'static, Result<AgentCapabilities, Error>> {
        Box::pin(async move {
            let agent_capabilities = self.initialize().await?;
            let frames = self.open_stream(None, None).await?;
            self.link.spawn(Arc::clone(&self).read_connection_stream(frames));
            Ok(agent_capabilities)
        })
    }

    fn send(&self, message: Outgoing<'_>) {
        if let (CLOSE, Some(session), Some(call)) = (message.method, message.session, message.call)
        {
            self.command_if_open(session, Command::Closing(call));
        }
        let (link, call) = (Arc::clone(&self.link), message.call);
        let queued = message.ordered_session().map(|session| {
            let kind = match (message.method, call) {
                (PROMPT, Some(call)) => PostKind::Prompt(link.calls.watch(call)),
                (CANCEL, _) => PostKind::Cancel,
                _ => PostKind::Answer,
            };
            self.post_order.enqueue(session, kind)
        });
        let (request, body) = (self.post(message.session), link.calls.queue(message));
        // A task, so that neither an abort nor an early reply cuts the POST and wastes its socket.
        self.link.spawn(async move {
            match queued {
                None => post_message(&link, request, body).await,
                Some(queued) => {
                    let copy = || {
                        Ok(request
                            .as_ref()
                            .map_err(Error::clone)?
                            .try_clone()
                            .expect("it has no body"))
                    };
                    queued.run(|| post_message(&link, copy(), body.clone())).await;
                }
            }
        });
    }

    fn flush(self: Arc<Self>, session: &str) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            self.link.closed.run_until_cancelled(self.post_order.settled(session)).await;
        })
    }

    fn subscribe(
        self: Arc<Self>,
        session: &str,
        options: &SubscribeOptions,
        sink: Sink,
    ) -> BoxFuture<'static, Option<Arc<str>>> {
        let (connecting, connected) = oneshot::channel();
        let (cursor, has_connect_timeout) =
            (Cursor::of(options), options.connect_timeout.is_some());
        self.command(
            session,
            Command::Join(PendingSubscriber { cursor, sink, has_connect_timeout, connecting }),
        );
        Box::pin(async { connected.await.ok() })
    }

    fn listen(self: Arc<Self>, session: &str) -> BoxFuture<'static, Result<(), Error>> {
        let (caller, listening) = oneshot::channel();
        self.command(session, Command::Listen(caller));
        // If the link has closed, the call that follows reports the error.
        Box::pin(async { listening.await.unwrap_or(Ok(())) })
    }

    fn on_call_succeeded(self: Arc<Self>, method: &str, session: &str) {
        match method {
            NEW => self.command(session, Command::Created),
            LOAD => self.command(session, Command::Loaded),
            CLOSE => self.command_if_open(session, Command::Closed),
            _ => {}
        }
    }
}

/// Posts a message. If the POST fails or brings a reply, that completes its call.
async fn post_message(
    link: &AcpLink,
    request: Result<RequestBuilder, Error>,
    message: QueuedMessage,
) {
    let call = message.call();
    let posted = link.http.with_request_permit(async {
        let Some(body) = link.calls.take(message) else { return Ok(None) };
        send_post(link, request, body).await
    });
    let outcome = link.http.while_reachable(posted).await;
    if let (Some(call), Some(outcome)) = (call, outcome.transpose()) {
        link.calls.complete(call, outcome);
    }
}

/// Returns the message's reply if that came in the POST's own response.
async fn send_post(
    link: &AcpLink,
    request: Result<RequestBuilder, Error>,
    body: Bytes,
) -> Result<Option<RpcReply>, Error> {
    let upload = Duration::from_secs((body.len() / MIN_UPLOAD_BYTES_PER_SECOND) as u64);
    let limit = link.http.endpoint().silence_limit() + upload;
    let response = with_silence_timeout(limit, link.http.send(request?.body(body))).await?;
    match response.status() {
        StatusCode::ACCEPTED | StatusCode::NO_CONTENT => Ok(None),
        status if status.is_success() => inline_reply(response).await.map(Some),
        _ => Err(fail_link_on_404(link, error_from_response(response).await)),
    }
}

async fn inline_reply(response: reqwest::Response) -> Result<RpcReply, Error> {
    let content_type = response.headers().get(CONTENT_TYPE);
    if !content_type.is_some_and(|given| header_value_is(given, "application/json")) {
        return Err(error_from_response(response).await);
    }
    require_uncompressed(&response)?;
    let (head, body) = collect(response).await?.into_parts();
    match message::parse(&String::from_utf8_lossy(&body)) {
        Ok(Incoming::Reply(_, reply)) => Ok(reply),
        Ok(Incoming::ErrorWithoutId(error)) => Ok(Err(error)),
        _ => Err(Error::http(head.status, body.clone())),
    }
}

/// A 404 from `/acp` means that the daemon no longer knows the connection.
fn fail_link_on_404(link: &AcpLink, error: Error) -> Error {
    if error.status() != Some(StatusCode::NOT_FOUND) {
        return error;
    }
    let forgotten = Error::closed("the daemon has forgotten the connection");
    link.fail(forgotten.clone());
    forgotten
}
