//! ACP over WebSocket: the upgrade, and each message after it.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::acp::{self, ClientMessage};
use super::arrival;
use super::incoming::{Caller, HttpRequest};
use crate::message::{Content, Exchange, HttpReply, OpRequest, OpResult, ReplyTo};
use crate::net::Outbox;
use crate::state::DaemonState;
use crate::{Answer, Cut, Op, Operation, Stage, Wire, json};

pub(super) fn upgrade(state: &mut DaemonState, exchange: Exchange, incoming: HttpRequest) {
    let request = OpRequest::new(Op::Upgrade, Wire::AcpWs);
    arrival::serve_http(state, exchange, incoming, &request, |state, exchange, caller| {
        let headers = [("connection", "Upgrade"), ("upgrade", "websocket")];
        let headers = headers.map(|(name, value)| (name.into(), value.into()));
        Ok(accept(state, exchange, caller, headers.into()))
    });
}

/// Opens the WebSocket, and makes its 101. That has `headers`, and the answers to the client's key
/// and subprotocols unless `headers` gives others.
pub(super) fn accept(
    state: &mut DaemonState,
    exchange: &Exchange,
    caller: &Caller,
    mut headers: Vec<(String, String)>,
) -> HttpReply {
    let key = caller.header("sec-websocket-key").map(|key| derive_accept_key(key.as_bytes()));
    // The bearer subprotocol was taken out of this header, and is never echoed.
    let offered = caller.header("sec-websocket-protocol").and_then(|list| list.split(',').next());
    for (name, value) in
        [("sec-websocket-accept", key.as_deref()), ("sec-websocket-protocol", offered)]
    {
        if !headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name)) {
            headers.extend(value.map(|value| (name.into(), value.into())));
        }
    }
    HttpReply { headers, ..HttpReply::new(101, Content::Stream(state.open_websocket(exchange))) }
}

/// An open WebSocket.
pub(crate) struct OpenWebSocket {
    pub(crate) stream: u64,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) caller: Caller,
}

impl OpenWebSocket {
    pub(crate) fn receive(&self, state: &mut DaemonState, text: &str) {
        state.host.trace.inbound(self.outbox.label(), &[text]);
        let error_reply = match json::parse(text) {
            Err(_) => {
                json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "Parse error"}})
            }
            Ok(Value::Array(_)) => json!({"error": "Batch JSON-RPC not supported"}),
            Ok(sent) => match ClientMessage::read(state, Wire::AcpWs, &self.caller, &sent) {
                Some((message, operation)) => {
                    return self.serve(state, message, operation, text.len());
                }
                None => acp::invalid(None, "Malformed JSON-RPC message"),
            },
        };
        self.outbox.send_json(&json::write(&error_reply));
    }

    fn serve(
        &self,
        state: &mut DaemonState,
        message: ClientMessage,
        operation: Operation,
        bytes: usize,
    ) {
        let (stream, serial) = (self.stream, state.journal.next_serial());
        let connection = state.streams.get(stream).map(|open| open.connection().map(String::from));
        let is_accepted =
            connection.as_ref().is_some_and(|id| id.is_some() || message.is_initialize());
        let stages: &[_] = if message.reply_id().is_some() { &[Stage::Reply] } else { &[] };
        let answer = is_accepted.then(|| state.rules.apply(serial, &operation, stages)).flatten();
        arrival::record(state, serial, bytes, operation);
        if !is_accepted {
            let error_reply = acp::invalid(message.reply_id(), "First message must be initialize");
            self.outbox.send_json(&json::write(&error_reply));
            return state.close_stream(stream, Cut::Code(1002));
        }
        let scripted = match answer {
            Some(Answer::Drop(how)) => {
                let socket = self.outbox.socket.clone();
                let cut =
                    move |state: &mut DaemonState| state.drop_socket(socket, Some(stream), how);
                return state.unless_held(serial, Stage::Reply, cut);
            }
            answer => answer.and_then(arrival::outcome),
        };
        let Some(connection) = connection.flatten() else {
            return self.initialize(state, serial, &message.id.unwrap_or_default(), scripted);
        };
        let is_load = matches!(message.request.op, Op::LoadSession | Op::ResumeSession);
        // Attaching to a session that has gone ends ownership, but only after this request.
        let (attach_before, attach_after) =
            match message.reply_id().and(message.request.session.clone()) {
                Some(id) if state.sessions.get(&id).is_some() => (Some(id), None),
                gone => (None, gone.filter(|_| !is_load)),
            };
        if let Some(session) = &attach_before {
            state.attach_to_websocket(stream, session);
        }
        message.serve(state, serial, connection, scripted);
        if let Some(session) = &attach_after {
            state.attach_to_websocket(stream, session);
        }
    }

    fn initialize(
        &self,
        state: &mut DaemonState,
        serial: u64,
        id: &Value,
        scripted: Option<OpResult>,
    ) {
        let (stream, outbox) = (self.stream, self.outbox.clone());
        let is_scripted_to_succeed = scripted.as_ref().is_none_or(Result::is_ok);
        let (connection, outcome) = acp::initialize(state, Some(stream), scripted);
        let text = ReplyTo::rpc_text(id, &outcome);
        state.unless_held(serial, Stage::Reply, move |state| {
            outbox.send_json(&text);
            if is_scripted_to_succeed && connection.is_none() {
                state.close_stream(stream, Cut::Code(1013));
            }
        });
    }
}
