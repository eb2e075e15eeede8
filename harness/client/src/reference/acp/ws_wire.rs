//! ACP over one WebSocket.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use futures::future::{self, BoxFuture};
use futures::stream::{SplitSink, SplitStream};
use futures::{FutureExt, SinkExt, StreamExt};
use http::{Method, StatusCode};
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};

use super::calls::QueuedMessage;
use super::handshake::{AgentCapabilities, INITIALIZE};
use super::link::{self, AcpLink, AcpWire};
use super::message::{Outgoing, SessionEvent};
use super::subscribers::Subscribers;
use super::table::{CLOSE, HEARTBEAT, LOAD, RESUME};
use super::{reply, ws_upgrade};
use crate::reference::limits::{
    MAX_BACKLOG_BYTES, MAX_FRAME_BYTES, MAX_SENT_MESSAGE_BYTES, STALL_TIMEOUT,
};
use crate::reference::queue::{Batch, Sink};
use crate::reference::silence::SilenceTimeout;
use crate::{Error, SubscribeOptions};

/// tungstenite zeroes its whole buffer before each read, which a small reply shouldn't pay for.
const READ_BUFFER_BYTES: usize = 32 << 10;
/// Large messages are fragmented so that pongs can be sent in between. The daemon closes the socket
/// if a pong is 15 s late.
const MAX_FRAGMENT_BYTES: usize = 64 << 10;

type WebSocket = WebSocketStream<SilenceTimeout<reqwest::Upgraded>>;

pub(super) struct WsWire {
    link: Arc<AcpLink>,
    outbox: mpsc::UnboundedSender<QueuedMessage>,
    unsent: Mutex<Option<mpsc::UnboundedReceiver<QueuedMessage>>>,
    outbox_bytes: AtomicUsize,
    sessions: Mutex<BTreeMap<String, WatchedSession>>,
}

#[derive(Default)]
struct WatchedSession {
    subscribers: Subscribers,
    /// The daemon sends a session's events only after a request has named it.
    attached: bool,
}

impl WsWire {
    pub(super) fn new(link: Arc<AcpLink>) -> Self {
        let (outbox, unsent) = mpsc::unbounded_channel();
        Self {
            link,
            outbox,
            unsent: Mutex::new(Some(unsent)),
            outbox_bytes: 0.into(),
            sessions: Mutex::default(),
        }
    }

    async fn run(
        self: Arc<Self>,
        socket: WebSocket,
        unsent: mpsc::UnboundedReceiver<QueuedMessage>,
    ) {
        let (mut writer, mut reader) = socket.split();
        let ping_after = self.link.http.endpoint().silence_limit() * 4 / 9;
        let lost = tokio::select! {
            biased;
            () = self.link.closed.cancelled() => None,
            error = write(&self, &mut writer, unsent, ping_after) => Some(error),
            error = self.read(&mut reader) => Some(error),
        };
        if let Some(error) = lost {
            self.link.fail(error);
        }
        self.sessions.lock().clear();
        let normal = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        let send_close = async {
            _ = writer.send(Message::Close(Some(normal))).await;
            writer.close().await
        };
        _ = tokio::time::timeout(STALL_TIMEOUT, send_close).await;
    }

    async fn read(self: &Arc<Self>, reader: &mut SplitStream<WebSocket>) -> Error {
        let mut batch = Batch::shared();
        loop {
            match batch.read(reader).await {
                Some(Ok(Message::Text(text))) => {
                    if let Some(event) = link::receive(&**self, &text) {
                        self.route(event, &mut batch);
                    }
                }
                Some(Ok(Message::Close(Some(CloseFrame { code, reason })))) => {
                    let why = format!("the daemon closed the WebSocket: {code} {reason}");
                    return Error::closed(why.trim_end());
                }
                Some(Ok(Message::Close(None))) | None => {
                    return Error::closed("the daemon closed the WebSocket");
                }
                Some(Ok(_)) => {}
                Some(Err(cause)) => return socket_lost_error(cause),
            }
        }
    }

    fn route(self: &Arc<Self>, incoming: SessionEvent<'_>, batch: &mut Batch) {
        let (named, event) = (incoming.session(), incoming.event);
        let session_ended = event.ends_session();
        let stops =
            session_ended || matches!(event.event_type(), "client_evicted" | "stream_error");
        let mut sessions = self.sessions.lock();
        match &named {
            Some(id) if let Some(session) = sessions.get_mut(&**id) => {
                session.subscribers.deliver(event, batch)
            }
            Some(_) => {}
            None => {
                sessions.values_mut().for_each(|it| it.subscribers.deliver(event.clone(), batch))
            }
        }
        drop(sessions);
        match named {
            Some(id) if session_ended => self.end(&id),
            named if stops => self.end_stopped_sessions(named.as_deref()),
            _ => {}
        }
    }

    /// Ends the subscriptions whose sessions are gone. `client_evicted` and `stream_error` may name
    /// no session, so each candidate is checked with a heartbeat.
    fn end_stopped_sessions(self: &Arc<Self>, named: Option<&str>) {
        let mut followed = Vec::new();
        for (id, session) in self.sessions.lock().iter_mut() {
            if named.is_none_or(|named| named == id) {
                session.attached = false;
                followed.extend((!session.subscribers.is_empty()).then(|| id.clone()));
            }
        }
        for id in followed {
            let this = Arc::clone(self);
            Arc::clone(self).attach(id.clone(), move |refusal| match refusal.status() {
                Some(StatusCode::BAD_REQUEST) => this.end(&id),
                _ => tracing::debug!(%refusal, "can't tell whether a session goes on"),
            });
        }
    }

    /// Ends a session's subscriptions, after what is queued for them.
    fn end(&self, id: &str) {
        if let Some(mut session) = self.sessions.lock().remove(id) {
            session.subscribers.end(&Ok(()));
        }
    }

    /// Sends a heartbeat, which starts `session`'s events and fails if this connection doesn't own
    /// it.
    fn attach(self: Arc<Self>, session: String, refuse: impl FnOnce(Error) + Send + 'static) {
        let wire: Arc<dyn AcpWire> = self.clone();
        let link = Arc::clone(&self.link);
        let mut attach = Box::pin(async move {
            let params = json!({"sessionId": session});
            match link::call(&wire, HEARTBEAT, None, &params).await {
                Ok(Ok(_)) => wire.on_call_succeeded(HEARTBEAT, &session),
                Ok(Err(error)) => {
                    refuse(reply::error(&error));
                    let mut sessions = self.sessions.lock();
                    if sessions.get_mut(&session).is_some_and(|it| it.subscribers.is_empty()) {
                        sessions.remove(&session);
                    }
                }
                Err(error) => refuse(error),
            }
        });
        // Poll once now, so that the heartbeat is sent before the subscriber's next request.
        if (&mut attach).now_or_never().is_none() {
            link.spawn(attach);
        }
    }
}

impl AcpWire for WsWire {
    fn link(&self) -> &Arc<AcpLink> {
        &self.link
    }

    fn open(self: Arc<Self>) -> BoxFuture<'static, Result<AgentCapabilities, Error>> {
        Box::pin(async move {
            let socket = upgrade(&self.link).await?;
            if let Some(unsent) = self.unsent.lock().take() {
                tokio::spawn(Arc::clone(&self).run(socket, unsent));
            }
            let link = Arc::clone(&self.link);
            link.accept_initialize_reply(
                link::call(&(self as _), INITIALIZE, None, &link.initialize_params()).await?,
            )
        })
    }

    fn send(&self, message: Outgoing<'_>) {
        if let Some(call) = message.call.filter(|_| message.text.len() > MAX_SENT_MESSAGE_BYTES) {
            let why = format!("the request is larger than {MAX_SENT_MESSAGE_BYTES} bytes");
            let refusal =
                Error::http(StatusCode::PAYLOAD_TOO_LARGE, json!({"error": why}).to_string());
            return self.link.calls.complete(call, Err(refusal));
        }
        let message = self.link.calls.queue(message);
        if self.outbox_bytes.fetch_add(message.size(), Relaxed) > MAX_BACKLOG_BYTES {
            return self.link.fail(Error::closed("the daemon has stopped reading the WebSocket"));
        }
        // Sending fails only after the link has closed, which fails the call too.
        _ = self.outbox.send(message);
    }

    /// The daemon reads in order, so the reply to any later request shows that.
    fn flush(self: Arc<Self>, session: &str) -> BoxFuture<'_, ()> {
        let params = json!({"sessionId": session});
        Box::pin(async move { _ = link::call(&(self as _), HEARTBEAT, None, &params).await })
    }

    fn subscribe(
        self: Arc<Self>,
        id: &str,
        _: &SubscribeOptions,
        sink: Sink,
    ) -> BoxFuture<'static, Option<Arc<str>>> {
        let refuse = sink.error_callback();
        let mut sessions = self.sessions.lock();
        if !self.link.is_closed() {
            let session = sessions.entry(id.to_owned()).or_default();
            session.subscribers.add(sink);
            if !session.attached {
                drop(sessions);
                self.attach(id.to_owned(), refuse);
            }
        }
        Box::pin(future::ready(None))
    }

    fn listen(self: Arc<Self>, _: &str) -> BoxFuture<'static, Result<(), Error>> {
        Box::pin(future::ok(()))
    }

    fn on_call_succeeded(self: Arc<Self>, method: &str, id: &str) {
        if method == CLOSE {
            return self.end(id);
        }
        let mut sessions = self.sessions.lock();
        let session = sessions.entry(id.to_owned()).or_default();
        match method {
            LOAD if !session.attached && session.subscribers.is_empty() => {
                session.subscribers.buffer_for_first_subscriber();
            }
            LOAD | RESUME => {}
            _ => session.attached = true,
        }
    }
}

async fn upgrade(link: &AcpLink) -> Result<WebSocket, Error> {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(MAX_FRAME_BYTES))
        .max_message_size(Some(MAX_FRAME_BYTES));
    let stream = ws_upgrade::upgrade(&link.http, link.request(Method::GET)?).await?;
    let stream = SilenceTimeout::new(stream, link.http.endpoint().silence_limit());
    Ok(WebSocket::from_raw_socket(stream, Role::Client, Some(config)).await)
}

async fn write(
    wire: &WsWire,
    writer: &mut SplitSink<WebSocket, Message>,
    mut unsent: mpsc::UnboundedReceiver<QueuedMessage>,
    ping_after: Duration,
) -> Error {
    loop {
        let written = match tokio::time::timeout(ping_after, unsent.recv()).await {
            Ok(Some(message)) => {
                wire.outbox_bytes.fetch_sub(message.size(), Relaxed);
                let Some(text) = wire.link.calls.take(message) else { continue };
                write_in_fragments(writer, text).await
            }
            Ok(None) => break,
            // Send our own pings: a proxy may answer the daemon's, and then the socket would look
            // dead to us.
            Err(_) => writer.send(Message::Ping(Bytes::new())).await,
        };
        if written.is_err() {
            break;
        }
    }
    // Let the reader report the failure first, after the messages that arrived before it.
    tokio::time::sleep(STALL_TIMEOUT).await;
    Error::closed("can't write to the WebSocket")
}

async fn write_in_fragments(
    writer: &mut SplitSink<WebSocket, Message>,
    mut text: Bytes,
) -> tungstenite::Result<()> {
    let mut kind = Data::Text;
    while !text.is_empty() {
        let fragment = text.split_to(text.len().min(MAX_FRAGMENT_BYTES));
        let frame = Frame::message(fragment, OpCode::Data(kind), text.is_empty());
        writer.send(Message::Frame(frame)).await?;
        kind = Data::Continue;
    }
    Ok(())
}

fn socket_lost_error(cause: tungstenite::Error) -> Error {
    Error::closed(format!("lost the WebSocket: {cause}")).with_source(cause)
}
