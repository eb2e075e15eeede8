//! ACP over WebSocket. tungstenite reads; the outbox writes, so that frames can be cut and split.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message as Frame};

use super::MAX_MESSAGE;
use super::acp::{self, Message};
use super::arrival::{self, Caller};
use super::http::Watch;
use crate::core::{Content, Exchange, HttpReply, Refusal, Reply, Request, State};
use crate::net::Outbox;
use crate::{Answer, Cut, Op, Stage, Wire};

/// How long the peer gets to close its end after the closing handshake.
const LINGER: Duration = Duration::from_secs(30);

pub(super) fn upgrade(state: &mut State, exchange: Exchange, caller: &Caller) {
    state.plumbing(exchange, caller, &Request::new(Op::Upgrade, Wire::AcpWs), |state, exchange| {
        let key = caller.header("sec-websocket-key");
        let key = key.ok_or_else(|| Refusal::bad("Missing or invalid Sec-WebSocket-Key header"))?;
        let mut reply = HttpReply::new(101, Content::Stream(state.open_websocket(exchange)))
            .header("connection", "Upgrade")
            .header("upgrade", "websocket")
            .header("sec-websocket-accept", &derive_accept_key(key.as_bytes()));
        // The bearer subprotocol was taken out of this header, and is never echoed.
        let offered =
            caller.header("sec-websocket-protocol").and_then(|list| list.split(',').next());
        reply.headers.extend(offered.map(|name| ("sec-websocket-protocol".into(), name.into())));
        Ok(reply)
    });
}

pub(super) async fn run(upgrade: OnUpgrade, watch: Watch, outbox: Arc<Outbox>, caller: Caller) {
    let Ok(upgraded) = upgrade.await else { return };
    let (reader, writer) = io::split(TokioIo::new(upgraded));
    let socket = Socket { watch, outbox, caller };
    tokio::select! {
        () = socket.read(reader) => {}
        Err(_) = socket.write(writer) => {}
    }
}

struct Socket {
    watch: Watch,
    outbox: Arc<Outbox>,
    caller: Caller,
}

impl Socket {
    async fn write(&self, mut writer: impl AsyncWrite + Unpin) -> io::Result<()> {
        let mut writes = pin!(self.outbox.clone().writes());
        while let Some(bytes) = writes.next().await {
            writer.write_all(&bytes).await?;
            writer.flush().await?;
        }
        writer.flush().await?;
        writer.shutdown().await
    }

    async fn read(&self, reader: impl AsyncRead + Unpin) {
        let config = WebSocketConfig::default()
            .read_buffer_size(16 << 10)
            .max_message_size(Some(MAX_MESSAGE))
            .max_frame_size(Some(MAX_MESSAGE));
        let io = io::join(reader, io::sink());
        let mut frames = WebSocketStream::from_raw_socket(io, Role::Server, Some(config)).await;
        let (shared, stream) = (&self.watch.shared, self.watch.serial);
        let code = loop {
            match frames.next().await {
                Some(Ok(Frame::Text(text))) => self.receive(&text),
                Some(Ok(Frame::Binary(bytes))) => self.receive(&String::from_utf8_lossy(&bytes)),
                Some(Ok(Frame::Ping(payload))) => self.outbox.pong(&payload),
                Some(Ok(Frame::Pong(_) | Frame::Frame(_))) => shared.lock().note_pong(stream),
                Some(Ok(Frame::Close(frame))) => {
                    let code = frame.map_or(1005, |frame| frame.code.into());
                    let mut state = shared.lock();
                    state.trace.inbound(self.outbox.label(), &[&format!("close {code}")]);
                    if state.websocket_connection(stream).is_some() {
                        state.abandon(stream);
                    }
                    break code;
                }
                Some(Err(Error::Capacity(_))) => break 1009,
                Some(Err(Error::Utf8(_))) => break 1007,
                Some(Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => return,
                Some(Err(Error::Protocol(_))) => break 1002,
                Some(Err(_)) | None => return,
            }
        };
        shared.lock().close_stream(stream, Cut::Code(code));
        // Closing with input unread would reset the socket, and could lose the close frame.
        let _ = tokio::time::timeout(LINGER, io::copy(frames.get_mut(), &mut io::sink())).await;
    }

    fn receive(&self, text: &str) {
        let parsed = text.parse::<Value>();
        let mut state = self.watch.shared.lock();
        state.trace.inbound(self.outbox.label(), &[text]);
        let complaint = match parsed {
            Err(_) => {
                json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "Parse error"}})
            }
            Ok(Value::Array(_)) => json!({"error": "Batch JSON-RPC not supported"}),
            Ok(value) => match Message::read(&state, Wire::AcpWs, value) {
                Some(message) => return self.serve(&mut state, message, text.len()),
                None => acp::invalid(None, "Malformed JSON-RPC message"),
            },
        };
        self.outbox.send_json(&complaint.to_string());
    }

    fn serve(&self, state: &mut State, message: Message, bytes: usize) {
        let (stream, serial, op) = (self.watch.serial, state.next_serial(), message.request.op);
        state.record(serial, &self.caller, &message.request, message.id.clone(), bytes);
        let Some(connection) = state.websocket_connection(stream) else { return };
        if connection.is_none() && !message.is_initialize() {
            let complaint = acp::invalid(message.reply_id(), "First message must be initialize");
            self.outbox.send_json(&complaint.to_string());
            return state.close_stream(stream, Cut::Code(1002));
        }
        if message.reply_id().is_some() {
            state.rules.apply_holds(serial, op, &[Stage::Reply]);
        }
        let scripted = match state.rules.take_answer(op) {
            Some(Answer::Drop(how)) => {
                let socket = self.outbox.socket.clone();
                let cut = move |state: &mut State| state.drop_socket(socket, Some(stream), how);
                return state.unless_held(serial, Stage::Reply, cut);
            }
            answer => answer.and_then(arrival::outcome),
        };
        let Some(connection) = connection else {
            let (_, outcome) = acp::initialize(state, Some(stream), scripted);
            let text = Reply::rpc_text(&message.id.unwrap_or_default(), &outcome);
            let outbox = self.outbox.clone();
            return state.unless_held(serial, Stage::Reply, move |_| outbox.send_json(&text));
        };
        let named = message.reply_id().and(message.request.session.clone());
        // Attaching to a session that has gone ends ownership, but only after this request.
        let (now, after) = match named {
            Some(id) if state.is_loaded(&id) => (Some(id), None),
            gone => (None, gone.filter(|_| !matches!(op, Op::LoadSession | Op::ResumeSession))),
        };
        now.iter().for_each(|session| state.attach_to_websocket(stream, session));
        message.serve(state, serial, connection, scripted);
        after.iter().for_each(|session| state.attach_to_websocket(stream, session));
    }
}
