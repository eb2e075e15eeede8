//! ACP over one WebSocket.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::{self, BoxFuture};
use futures::stream::{SplitSink, SplitStream};
use futures::{FutureExt, SinkExt, StreamExt};
use http::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use http::{Method, StatusCode};
use parking_lot::Mutex;
use serde_json::Map;
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};

use super::audience::Audience;
use super::link::{self, Link, Wire};
use super::message::{INITIALIZE, Outgoing, SessionEvent, initialize_params};
use super::reply;
use super::table::{CLOSE, HEARTBEAT, LOAD, RESUME};
use crate::Error;
use crate::reference::http::{Http, network_error, refusal, send};
use crate::reference::limits::{GRACE, MAX_FRAME};
use crate::reference::queue::{Batch, Sink};
use crate::reference::sse::Cursor;

/// tungstenite zeroes its whole buffer before each read, which a small reply shouldn't pay for.
const READ_BUFFER: usize = 32 << 10;

type Socket = WebSocketStream<reqwest::Upgraded>;

pub(super) struct WsWire {
    link: Arc<Link>,
    outbox: mpsc::UnboundedSender<String>,
    unsent: Mutex<Option<mpsc::UnboundedReceiver<String>>>,
    sessions: Mutex<HashMap<String, Session>>,
}

#[derive(Default)]
struct Session {
    audience: Audience,
    /// The daemon sends a session's events only after a request has named it.
    attached: bool,
    /// Its latest permission request, whose `permission_resolved` will name no session.
    asked: Option<String>,
}

impl WsWire {
    pub(super) fn new(link: Arc<Link>) -> Self {
        let (outbox, unsent) = mpsc::unbounded_channel();
        Self { link, outbox, unsent: Mutex::new(Some(unsent)), sessions: Mutex::default() }
    }

    async fn run(self: Arc<Self>, socket: Socket, unsent: mpsc::UnboundedReceiver<String>) {
        let (mut writer, mut reader) = socket.split();
        let lost = tokio::select! {
            biased;
            () = self.link.closed.cancelled() => None,
            error = write(&mut writer, unsent) => Some(error),
            error = self.read(&mut reader) => Some(error),
        };
        if let Some(error) = lost {
            self.link.died(error);
        }
        self.sessions.lock().clear();
        let normal = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        let goodbye = async {
            _ = writer.send(Message::Close(Some(normal))).await;
            writer.close().await
        };
        _ = tokio::time::timeout(GRACE, goodbye).await;
    }

    async fn read(&self, reader: &mut SplitStream<Socket>) -> Error {
        let mut batch = Batch::shared();
        loop {
            match batch.read(reader).await {
                Some(Ok(Message::Text(text))) => {
                    if let Some(event) = link::receive(self, &text) {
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
                Some(Err(cause)) => return broken(&cause),
            }
        }
    }

    fn route(&self, incoming: SessionEvent<'_>, batch: &mut Batch) {
        let (named, event) = (incoming.session(), incoming.event);
        let mut sessions = self.sessions.lock();
        let request_id = || event.data()["requestId"].as_str().map(str::to_owned);
        let session = match (&named, event.event_type()) {
            (Some(named), _) => sessions.get_mut(&**named),
            (None, "permission_resolved") if let Some(id) = request_id() => {
                sessions.values_mut().find(|session| session.asked.as_ref() == Some(&id))
            }
            (None, _) => None,
        };
        let detaches = matches!(
            event.event_type(),
            "session_closed" | "session_died" | "client_evicted" | "stream_error"
        );
        if let Some(session) = session {
            if event.event_type() == "permission_request" {
                session.asked = request_id();
            }
            session.attached &= !detaches;
            session.audience.deliver(event, batch);
        } else if named.is_none() {
            for session in sessions.values_mut() {
                session.attached &= !detaches;
                session.audience.deliver(event.clone(), batch);
            }
        }
    }

    /// Starts `session`'s events with a heartbeat, which also tells whether we may have them.
    fn attach(self: Arc<Self>, session: String, refuse: impl FnOnce(Error) + Send + 'static) {
        let wire: Arc<dyn Wire> = self.clone();
        let link = Arc::clone(&self.link);
        let mut attach = Box::pin(async move {
            let params = Map::from_iter([("sessionId".into(), session.as_str().into())]);
            match link::call(&wire, HEARTBEAT, None, &params).await {
                Ok(Ok(_)) => wire.succeeded(HEARTBEAT, &session),
                Ok(Err(error)) => {
                    refuse(reply::error(&error));
                    let mut sessions = self.sessions.lock();
                    if sessions.get_mut(&session).is_some_and(|it| it.audience.is_empty()) {
                        sessions.remove(&session);
                    }
                }
                Err(error) => refuse(error),
            }
        });
        // The first poll sends it, ahead of whatever the subscriber does next.
        if (&mut attach).now_or_never().is_none() {
            link.spawn(attach);
        }
    }
}

impl Wire for WsWire {
    fn link(&self) -> &Arc<Link> {
        &self.link
    }

    fn open(self: Arc<Self>) -> BoxFuture<'static, Result<(), Error>> {
        Box::pin(async move {
            let socket = upgrade(&self.link.http).await?;
            if let Some(unsent) = self.unsent.lock().take() {
                tokio::spawn(Arc::clone(&self).run(socket, unsent));
            }
            let reply = link::call(&(self as _), INITIALIZE, None, &initialize_params()).await?;
            reply.map(drop).map_err(|error| reply::error(&error))
        })
    }

    fn send(&self, message: Outgoing<'_>) {
        // It fails only once the link has died, which fails the call too.
        _ = self.outbox.send(message.text);
    }

    fn subscribe(
        self: Arc<Self>,
        id: &str,
        _: Option<Cursor>,
        sink: Sink,
    ) -> BoxFuture<'static, ()> {
        let refuse = sink.ender();
        let mut sessions = self.sessions.lock();
        if !self.link.is_closed() {
            let session = sessions.entry(id.to_owned()).or_default();
            session.audience.admit(sink);
            if !session.attached {
                drop(sessions);
                self.attach(id.to_owned(), refuse);
            }
        }
        Box::pin(future::ready(()))
    }

    fn listen(self: Arc<Self>, _: &str) -> BoxFuture<'static, Result<(), Error>> {
        Box::pin(future::ok(()))
    }

    fn succeeded(self: Arc<Self>, method: &str, id: &str) {
        let mut sessions = self.sessions.lock();
        if method == CLOSE {
            if let Some(mut session) = sessions.remove(id) {
                session.audience.end(&Ok(()));
            }
            return;
        }
        let session = sessions.entry(id.to_owned()).or_default();
        match method {
            LOAD if !session.attached && session.audience.is_empty() => {
                session.audience.keep_for_first();
            }
            LOAD | RESUME => {}
            _ => session.attached = true,
        }
    }
}

/// Upgrades through the HTTP client, so that the token, TLS and proxies work as they do elsewhere.
async fn upgrade(http: &Http) -> Result<Socket, Error> {
    let key = generate_key();
    let request = http
        .request(Method::GET, "/acp")?
        .header(CONNECTION, "Upgrade")
        .header(UPGRADE, "websocket")
        .header(SEC_WEBSOCKET_VERSION, "13")
        .header(SEC_WEBSOCKET_KEY, &key);
    let response = send(request).await?;
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        return Err(refusal(response).await);
    }
    let accept = derive_accept_key(key.as_bytes());
    if response.headers().get(SEC_WEBSOCKET_ACCEPT).is_none_or(|given| given != &accept) {
        return Err(Error::other("the upgrade's Sec-WebSocket-Accept is missing or wrong"));
    }
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER)
        .max_frame_size(Some(MAX_FRAME))
        .max_message_size(Some(MAX_FRAME));
    let stream = response.upgrade().await.map_err(network_error)?;
    Ok(Socket::from_raw_socket(stream, Role::Client, Some(config)).await)
}

async fn write(
    writer: &mut SplitSink<Socket, Message>,
    mut unsent: mpsc::UnboundedReceiver<String>,
) -> Error {
    while let Some(text) = unsent.recv().await {
        if writer.send(Message::text(text)).await.is_err() {
            break;
        }
    }
    // The reader meets the same failure, after the messages that came before it.
    tokio::time::sleep(GRACE).await;
    Error::closed("can't write to the WebSocket")
}

fn broken(cause: &tungstenite::Error) -> Error {
    Error::closed(format!("lost the WebSocket: {cause}"))
}
