//! The JSON-RPC that both ACP wires speak.

use serde_json::{Value, json};

use super::arrival;
use super::incoming::Caller;
use crate::message::{OpRequest, OpResult, Refusal, ReplyTo};
use crate::ops::{self, ROWS};
use crate::state::DaemonState;
use crate::{Op, Operation, Wire, json};

/// A well-formed message from a client.
pub(super) struct ClientMessage {
    pub(super) request: OpRequest,
    pub(super) id: Option<Value>,
    /// None if it answers the daemon's own request.
    method: Option<String>,
}

impl ClientMessage {
    /// Parses a message, and returns it with its journal entry. `None` if it is not valid JSON-RPC.
    pub(super) fn read(
        state: &DaemonState,
        wire: Wire,
        caller: &Caller,
        sent: &Value,
    ) -> Option<(Self, Operation)> {
        let id = sent.get("jsonrpc").filter(|version| *version == "2.0").map(|_| sent.get("id"))?;
        let (request, body) = match (sent.get("method"), sent.get("result"), sent.get("error")) {
            (Some(_), ..) if id.is_some_and(|id| !id.is_number() && !id.is_string()) => {
                return None;
            }
            (Some(method), ..) => {
                (read_call(wire, method.as_str()?, &sent["params"]), &sent["params"])
            }
            (None, Some(result), None) => (read_response(state, wire, id?, result), result),
            (None, None, Some(error)) => (
                read_response(state, wire, id?, &json!({"outcome": {"outcome": "cancelled"}})),
                error,
            ),
            (None, ..) => return None,
        };
        let (id, method) = (id.map(as_double), sent["method"].as_str().map(String::from));
        let operation = arrival::operation(caller, &request, body.clone());
        let rpc_id = sent.get("id").cloned();
        let operation = Operation { method: method.clone(), rpc_id, ..operation };
        Some((Self { request, id, method }, operation))
    }

    pub(super) fn is_response(&self) -> bool {
        self.method.is_none()
    }

    /// The id that a reply would carry, if the message wants one.
    pub(super) fn reply_id(&self) -> Option<&Value> {
        self.id.as_ref().filter(|_| !self.is_response())
    }

    pub(super) fn is_initialize(&self) -> bool {
        self.request.op == Op::Initialize && self.id.is_some()
    }

    /// Refuses it on the connection's stream, whatever its method.
    pub(super) fn refuse(
        self,
        state: &mut DaemonState,
        serial: u64,
        connection: String,
        refusal: Refusal,
    ) {
        let unread = Self { request: OpRequest::new(Op::Unknown, self.request.wire), ..self };
        unread.serve(state, serial, connection, Some(Err(refusal)));
    }

    /// Performs it for an initialized connection, unless the script has an outcome for it.
    pub(super) fn serve(
        self,
        state: &mut DaemonState,
        serial: u64,
        connection: String,
        scripted: Option<OpResult>,
    ) {
        let Self { mut request, id, method } = self;
        request.connection = Some(connection.clone());
        let Some(method) = method else {
            if scripted.is_none() {
                ops::vote_by_response(state, &request);
            }
            return;
        };
        let (op, session, row) = (request.op, request.session.clone(), request.op.row());
        let client = state.connections.client_in(&connection, request.session_id());
        let gives_session =
            matches!(op, Op::NewSession | Op::LoadSession | Op::ResumeSession | Op::ForkSession);
        let reply = match id {
            Some(id) => ReplyTo::Rpc {
                serial,
                op,
                method,
                id,
                connection,
                session,
                usual: row.reply_stream,
            },
            // Ignore it as a notification: with no reply, the client couldn't learn that it owns
            // the session.
            None if gives_session => return,
            None => ReplyTo::Nobody,
        };
        match (scripted, client) {
            (Some(outcome), _) => state.reply(reply, outcome),
            (None, Err(refusal)) if row.needs_ownership() => state.reply(reply, Err(refusal)),
            (None, client) => {
                row.perform(state, &OpRequest { client: client.ok(), ..request }, reply)
            }
        }
    }
}

/// JavaScript holds a number as a double, so the reply's id may be a rounded one.
fn as_double(id: &Value) -> Value {
    let number = id.as_f64().or_else(|| json::wide_number(id)?.parse().ok());
    number.and_then(|number| json::parse(&number.to_string()).ok()).unwrap_or_else(|| id.clone())
}

fn read_params(op: Op, wire: Wire, params: &Value) -> OpRequest {
    let mut request = OpRequest::new(op, wire);
    request.session = params["sessionId"].as_str().map(arrival::session_id);
    arrival::read_fields(&mut request, |field| field.in_acp_params(params));
    request
}

pub(super) fn read_call(wire: Wire, method: &str, params: &Value) -> OpRequest {
    let known = ROWS.iter().find(|row| row.method == Some(method));
    let mut request = read_params(known.map_or(Op::Unknown, |row| row.op), wire, params);
    if known.is_none() {
        request.params.insert("method".into(), method.into());
    }
    request
}

/// A response is a vote, if the daemon has asked for one under its id.
fn read_response(state: &DaemonState, wire: Wire, id: &Value, result: &Value) -> OpRequest {
    let Some((session, permission)) = state.connections.request_by_rpc_id(id) else {
        let mut request = OpRequest::new(Op::Unknown, wire);
        request.params.insert("response".into(), result.clone());
        return request;
    };
    let mut request = read_params(Op::Vote, wire, result);
    request.session = Some(session.into());
    request.params.insert("requestId".into(), permission.into());
    request
}

/// Makes a connection, unless the script or a limit refuses it, and returns its id and the outcome.
pub(super) fn initialize(
    state: &mut DaemonState,
    websocket: Option<u64>,
    scripted: Option<OpResult>,
) -> (Option<String>, OpResult) {
    let connected = scripted.transpose().and_then(|result| Ok((state.connect(websocket)?, result)));
    let (id, result) = match connected {
        Ok(connected) => connected,
        Err(refusal) => return (None, Err(refusal)),
    };
    let methods = Vec::from_iter(
        ROWS.iter().filter_map(|row| row.method).filter(|name| name.starts_with("_qwen/")),
    );
    let result =
        result.unwrap_or_else(|| ops::initialize_result(&state.host.config, &id, &methods));
    (Some(id), Ok(result))
}

/// A JSON-RPC error response that says the message itself is at fault.
pub(super) fn invalid(id: Option<&Value>, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": Refusal::bad(message).rpc_code(-32600).rpc})
}
