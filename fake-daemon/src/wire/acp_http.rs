//! ACP over HTTP: messages in POSTs, replies and events on SSE streams.

use serde_json::Value;

use super::acp::{self, Message};
use super::arrival::{Admitted, Caller, HTTP_STAGES};
use super::http::{Incoming, is_json};
use crate::core::{Exchange, HttpReply, Refusal, Reply, Request, State};
use crate::{Op, Stage, Wire};

pub(super) fn post(state: &mut State, exchange: Exchange, incoming: Incoming<'_>) {
    let (caller, serial) = (incoming.caller, exchange.serial);
    let message = match read(state, caller, incoming.body) {
        Ok(message) => message,
        Err(refusal) => {
            let mut request = Request::new(Op::Unknown, Wire::AcpHttp);
            request.params.insert("route".into(), "POST /acp".into());
            return state.plumbing(exchange, caller, &request, |_, _| Err(refusal));
        }
    };
    state.record(serial, caller, &message.request, message.id.clone(), incoming.bytes);
    let stages = match message.reply_id() {
        _ if message.is_initialize() => HTTP_STAGES,
        Some(_) => &[Stage::Ack, Stage::Reply, Stage::Body],
        None => &[Stage::Ack, Stage::Body],
    };
    let Some(Admitted { exchange, outcome }) =
        state.screen(exchange, caller, &message.request, stages)
    else {
        return;
    };
    if message.is_initialize() {
        let (connection, outcome) = acp::initialize(state, None, outcome);
        let status = outcome.as_ref().map_or_else(|refusal| refusal.status, |_| 200);
        let text = Reply::rpc_text(&message.id.unwrap_or_default(), &outcome);
        let mut reply = HttpReply::json_text(status, text);
        reply.headers.extend(connection.map(|id| ("acp-connection-id".into(), id)));
        return state.respond(exchange, Stage::Reply, reply);
    }
    let connection = match connection(state, caller) {
        Ok(connection) => connection.to_owned(),
        Err(Refusal { status, body, .. }) => {
            let body = acp::invalid(message.reply_id(), body["error"].as_str().unwrap_or_default());
            return state.respond(exchange, Stage::Ack, HttpReply::json(status, &body));
        }
    };
    let accepted = match message.reply_id() {
        Some(_) => state.acknowledgement(&exchange),
        None => HttpReply::empty(202),
    };
    state.respond(exchange, Stage::Ack, accepted);
    let named = message.request.session.as_deref().zip(caller.header("acp-session-id"));
    if named.is_some_and(|(in_params, in_header)| in_params != in_header) && !message.is_response {
        let refusal = Refusal::bad("Acp-Session-Id header does not match params.sessionId");
        let reply = |id| Reply::Rpc { serial, op: Op::Unknown, id, connection, session: None };
        return state.reply(message.id.map_or(Reply::Nobody, reply), Err(refusal));
    }
    message.serve(state, serial, connection, outcome);
}

fn read(state: &State, caller: &Caller, body: Result<Value, Refusal>) -> Result<Message, Refusal> {
    let body = body?;
    if !is_json(caller) {
        return Err(Refusal::new(415, "Content-Type must be application/json"));
    }
    if body.is_array() {
        return Err(Refusal::new(501, "Batch JSON-RPC requests are not supported"));
    }
    Message::read(state, Wire::AcpHttp, body).ok_or_else(|| Refusal {
        body: acp::invalid(None, "Malformed JSON-RPC message"),
        ..Refusal::bad("")
    })
}

pub(super) fn get(state: &mut State, exchange: Exchange, caller: &Caller) {
    let session = caller.header("acp-session-id");
    let mut request =
        Request::new(session.map_or(Op::ConnectionStream, |_| Op::Events), Wire::AcpHttp);
    request.session = session.map(Into::into);
    let cursor = caller.cursor(&mut request);
    state.plumbing(exchange, caller, &request, |state, exchange| {
        if !caller.header("accept").is_some_and(|accept| accept.contains("text/event-stream")) {
            return Err(Refusal::new(406, "Accept header must include text/event-stream"));
        }
        let connection = connection(state, caller)?;
        match session {
            Some(session) => state.open_session_stream(exchange, session, Some(connection), cursor),
            None => Ok(state.open_connection_stream(exchange, connection)),
        }
    });
}

pub(super) fn delete(state: &mut State, exchange: Exchange, caller: &Caller) {
    state.plumbing(exchange, caller, &Request::new(Op::Disconnect, Wire::AcpHttp), |state, _| {
        state.disconnect(connection_header(caller)?);
        Ok(HttpReply::empty(202))
    });
}

fn connection_header(caller: &Caller) -> Result<&str, Refusal> {
    caller.header("acp-connection-id").ok_or_else(|| Refusal::bad("Missing Acp-Connection-Id"))
}

fn connection<'a>(state: &State, caller: &'a Caller) -> Result<&'a str, Refusal> {
    let id = connection_header(caller)?;
    if state.knows_connection(id) {
        Ok(id)
    } else {
        Err(Refusal::new(404, "Unknown Acp-Connection-Id"))
    }
}
