//! ACP over WebSocket.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use daemon_transport::Error;
use daemon_transport::http::header::{AUTHORIZATION, LOCATION, SEC_WEBSOCKET_EXTENSIONS};
use futures::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{WebSocketStream, client_async};
use tokio_util::io::InspectReader;

use super::connection::{AcpConnection, Wire};
use super::handshake::{InitResult, initialize};
use crate::bugs::Bug::*;
use crate::context::{Context, hang};
use crate::message::{closed, json_of, other};

type Socket = WebSocketStream<InspectReader<TcpStream, Box<dyn FnMut(&[u8]) + Send + Sync>>>;

/// The header of a text frame that holds one byte, and is not its message's last.
const TINY_FRAGMENT: [u8; 2] = [0x01, 0x01];

/// The same for a frame of `PIECE_BYTES`.
const PIECE_FRAGMENT: [u8; 4] = [0x01, 126, 0x04, 0x00];
const PIECE_BYTES: usize = 1024;

/// tungstenite joins fragments, so `fragmented` is set by watching the raw bytes.
pub(super) struct Upgraded {
    socket: Socket,
    fragmented: Arc<AtomicBool>,
}

pub(super) async fn connect(
    cx: &Arc<Context>,
    early: Option<Upgraded>,
) -> Result<Arc<AcpConnection>, Error> {
    let Upgraded { mut socket, fragmented } = match early {
        Some(upgraded) => upgraded,
        None => upgrade(cx).await?,
    };
    socket.send(Message::text(initialize(cx).to_string())).await.map_err(closed)?;
    let reply = loop {
        match socket.next().await.ok_or_else(|| closed("closed in initialize"))?.map_err(closed)? {
            Message::Text(text) => {
                let message = json_of(text.as_bytes());
                if message.get("method").is_none() || cx.has(FirstMessageIsTheReply) {
                    break message;
                }
            }
            _ => continue,
        }
    };
    let init = InitResult::read(cx, &reply)?;
    let (sender, mut outgoing) = mpsc::unbounded_channel();
    let (conn, (mut sink, mut messages)) =
        (AcpConnection::new(cx, Wire::Socket(sender), init), socket.split());
    conn.spawn(async move {
        while let Some(text) = outgoing.recv().await {
            drop(sink.send(Message::text(text)).await);
        }
    });
    let reader = conn.clone();
    conn.spawn(async move {
        while let Ok(Some(Ok(message))) =
            reader.cx.idle_timeout(Instant::now(), messages.next()).await
        {
            if reader.cx.has(FragmentIsFatal) && fragmented.load(Relaxed) {
                break;
            }
            if fragmented.load(Relaxed) {
                reader.cx.rescan(message.len() / PIECE_BYTES * message.len() / 2).await;
            }
            if let Err(error) = reader.read(message).await {
                return reader.die(closed(error));
            }
        }
        reader.die(closed("the socket was lost"));
    });
    Ok(conn)
}

pub(super) async fn upgrade(cx: &Context) -> Result<Upgraded, Error> {
    let limit = Some(cx.frame_limit());
    let config = WebSocketConfig::default().read_buffer_size(16 << 10);
    let config = config.max_message_size(limit).max_frame_size(limit);
    let mut url = cx.url("/acp");
    loop {
        let mut request = url.replacen("http", "ws", 1).into_client_request().map_err(other)?;
        if let Some(token) = cx.endpoint.token().filter(|_| !cx.has(NoTokenOnUpgrade)) {
            request
                .headers_mut()
                .insert(AUTHORIZATION, format!("Bearer {token}").parse().map_err(other)?);
        }
        let address = request.uri().authority().ok_or_else(|| other("no host"))?.as_str();
        let mut stream = TcpStream::connect(address).await.map_err(closed)?;
        stream.set_nodelay(true).map_err(closed)?;
        let fragmented = Arc::new(AtomicBool::new(false));
        let seen = fragmented.clone();
        let header: &[u8] =
            if cx.has(RescansWithEachPiece) { &PIECE_FRAGMENT } else { &TINY_FRAGMENT };
        let watch = move |bytes: &[u8]| {
            seen.fetch_or(bytes.starts_with(header), Relaxed);
        };
        // The daemon says nothing before `initialize`, so no frame is lost with the handshake's buffer.
        let handshake = client_async(request, &mut stream).await.map(|(_, response)| response);
        let refusal = match handshake {
            Err(tungstenite::Error::Http(refusal)) => refusal,
            Ok(response)
                if response.headers().contains_key(SEC_WEBSOCKET_EXTENSIONS)
                    && !cx.has(TrustsAny101) =>
            {
                return Err(other("the daemon uses an extension that wasn't offered"));
            }
            Err(cause) if !cx.has(TrustsAny101) => return Err(closed(cause)),
            _ => {
                let stream = InspectReader::new(stream, Box::new(watch) as _);
                let socket = Socket::from_raw_socket(stream, Role::Client, Some(config)).await;
                return Ok(Upgraded { socket, fragmented });
            }
        };
        match (cx.bug(), refusal.headers().get(LOCATION)) {
            (Some(TokenFollowsRedirects), Some(to)) => url = to.to_str().map_err(other)?.into(),
            (Some(RefusedTokenHangs), _) if refusal.status() == 401 => return hang().await,
            _ => {
                let (head, body) = refusal.into_parts();
                return Err(
                    Error::http(head.status, body.unwrap_or_default()).with_headers(head.headers)
                );
            }
        }
    }
}

impl AcpConnection {
    async fn read(&self, message: Message) -> Result<(), Error> {
        let cx = &self.cx;
        match message {
            Message::Text(text) => {
                let parts = if cx.has(MessagesAreLines) {
                    text.lines().collect()
                } else {
                    vec![text.as_str()]
                };
                for part in parts {
                    if let Some(message) = cx.parse(part.as_bytes())? {
                        self.receive(message, None, None).await;
                    }
                }
                Ok(())
            }
            Message::Binary(bytes) if cx.has(ReadsBinaryFrames) => {
                self.receive(json_of(&bytes), None, None).await;
                Ok(())
            }
            Message::Close(Some(frame))
                if u16::from(frame.code) == 1000 && cx.has(NormalCloseIsIgnored) =>
            {
                hang().await
            }
            Message::Close(_) => Err(closed("the daemon closed the socket")),
            Message::Ping(_) if cx.has(PingIsFatal) => Err(other("a message isn't text")),
            _ => Ok(()),
        }
    }
}
