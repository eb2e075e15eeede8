//! ACP over HTTP: messages in POSTs, replies and events on SSE streams.

use super::acp::{self, ClientMessage};
use super::arrival::{self, Admitted, HTTP_STAGES};
use super::incoming::{Caller, HttpRequest};
use crate::message::{Exchange, HttpReply, OpRequest, Refusal, ReplyTo};
use crate::state::DaemonState;
use crate::{Op, Operation, Stage, Wire};

pub(super) const ROUTES: [&str; 3] = ["GET /acp", "POST /acp", "DELETE /acp"];

pub(super) fn post(state: &mut DaemonState, exchange: Exchange, mut incoming: HttpRequest) {
    let (message, operation) = match read(state, &incoming) {
        Ok(read) => read,
        Err(refusal) => {
            let mut request = OpRequest::new(Op::Unknown, Wire::AcpHttp);
            request.params.insert("route".into(), "POST /acp".into());
            return arrival::serve_http(state, exchange, incoming, &request, |_, _, _| {
                Err(refusal)
            });
        }
    };
    let stages = match message.reply_id() {
        _ if message.is_initialize() => HTTP_STAGES,
        Some(_) => &[Stage::Ack, Stage::Reply, Stage::Body],
        None => &[Stage::Ack, Stage::Body],
    };
    let Some(Admitted { exchange, outcome }) =
        arrival::journal_and_apply_rules(state, exchange, &mut incoming, operation, stages)
    else {
        return;
    };
    if message.is_initialize() {
        let (connection, outcome) = acp::initialize(state, None, outcome);
        let text = ReplyTo::rpc_text(&message.id.unwrap_or_default(), &outcome);
        let mut reply = match outcome {
            Ok(_) => HttpReply::json_text(200, text),
            Err(refusal) => HttpReply::json_text(refusal.status, text).retry_after(&refusal),
        };
        reply.headers.extend(connection.map(|id| ("acp-connection-id".into(), id)));
        return state.respond(exchange, Stage::Reply, reply);
    }
    let (caller, serial) = (&incoming.caller, exchange.serial);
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
    let named = message
        .request
        .session
        .as_deref()
        .zip(caller.header("acp-session-id").map(arrival::session_id));
    if named.is_some_and(|(in_params, in_header)| in_params != in_header) && !message.is_response()
    {
        let refusal = Refusal::bad("Acp-Session-Id header does not match params.sessionId");
        return message.refuse(state, serial, connection, refusal);
    }
    message.serve(state, serial, connection, outcome);
}

fn read(
    state: &DaemonState,
    incoming: &HttpRequest,
) -> Result<(ClientMessage, Operation), Refusal> {
    // Unlike the body parser's check, this one is case-sensitive.
    if !incoming
        .caller
        .header("content-type")
        .is_some_and(|kind| kind.starts_with("application/json"))
    {
        return Err(Refusal::new(415, "Content-Type must be application/json"));
    }
    if incoming.json().is_array() {
        return Err(Refusal::new(501, "Batch JSON-RPC requests are not supported"));
    }
    ClientMessage::read(state, Wire::AcpHttp, &incoming.caller, incoming.json()).ok_or_else(|| {
        Refusal { body: acp::invalid(None, "Malformed JSON-RPC message"), ..Refusal::bad("") }
    })
}

pub(super) fn get(state: &mut DaemonState, exchange: Exchange, incoming: HttpRequest) {
    let header = |name: &str| incoming.caller.header(name);
    let session = header("acp-session-id").map(arrival::session_id);
    let op = if session.is_some() { Op::Events } else { Op::ConnectionStream };
    let connection_id = header("acp-connection-id").map(Into::into);
    let mut request =
        OpRequest { session, connection: connection_id, ..OpRequest::new(op, Wire::AcpHttp) };
    arrival::read_fields(&mut request, |field| field.in_headers(header));
    arrival::serve_http(state, exchange, incoming, &request, |state, exchange, caller| {
        if !caller.header("accept").is_some_and(|accept| accept.contains("text/event-stream")) {
            return Err(Refusal::new(406, "Accept header must include text/event-stream"));
        }
        let connection = connection(state, caller)?;
        match op {
            Op::Events => state.open_session_stream(exchange, &request),
            _ => Ok(state.open_connection_stream(exchange, connection)),
        }
    });
}

pub(super) fn delete(state: &mut DaemonState, exchange: Exchange, incoming: HttpRequest) {
    let request = OpRequest::new(Op::Disconnect, Wire::AcpHttp);
    arrival::serve_http(state, exchange, incoming, &request, |state, _, caller| {
        state.disconnect(connection_header(caller)?);
        Ok(HttpReply::empty(202))
    });
}

fn connection_header(caller: &Caller) -> Result<&str, Refusal> {
    caller.header("acp-connection-id").ok_or_else(|| Refusal::bad("Missing Acp-Connection-Id"))
}

fn connection<'a>(state: &mut DaemonState, caller: &'a Caller) -> Result<&'a str, Refusal> {
    let id = connection_header(caller)?;
    if state.connections.touch(id) {
        Ok(id)
    } else {
        Err(Refusal::new(404, "Unknown Acp-Connection-Id"))
    }
}
