//! The JSON-RPC that both ACP wires speak.

use serde_json::{Value, json};

use super::table::{self, Acp, METHODS};
use crate::core::{Outcome, Refusal, Reply, Request, State};
use crate::{Op, Wire};

/// A well-formed message from a client.
pub(super) struct Message {
    pub(super) request: Request,
    pub(super) id: Option<Value>,
    /// It answers the daemon's own request.
    pub(super) is_response: bool,
    needs_ownership: bool,
}

impl Message {
    pub(super) fn read(state: &State, wire: Wire, mut message: Value) -> Option<Self> {
        let fields = message
            .as_object_mut()
            .filter(|fields| fields.get("jsonrpc").is_some_and(|v| v == "2.0"))?;
        let id = fields.remove("id");
        let Some(method) = fields.remove("method") else {
            let vote = match (fields.remove("result"), fields.contains_key("error")) {
                (Some(result), false) => result,
                (None, true) => json!({"outcome": {"outcome": "cancelled"}}),
                _ => return None,
            };
            let mut request = Request::new(Op::Unknown, wire);
            if let Some((session, permission)) = state.asked_under(id.as_ref()?) {
                request = read_request(Op::Vote, wire, vote);
                request.session = Some(session);
                request.params.insert("requestId".into(), permission.into());
            } else {
                request.params.insert("response".into(), vote);
            }
            return Some(Self { request, id, is_response: true, needs_ownership: false });
        };
        if id.as_ref().is_some_and(|id| !id.is_number() && !id.is_string()) {
            return None;
        }
        let method = method.as_str()?;
        let known = METHODS.iter().find(|(name, ..)| *name == method);
        let &(_, op, needs_ownership) = known.unwrap_or(&("", Op::Unknown, false));
        let mut request = read_request(op, wire, fields.remove("params").unwrap_or_default());
        if op == Op::Unknown {
            request.params.insert("method".into(), method.into());
        }
        Some(Self { request, id, is_response: false, needs_ownership })
    }

    /// The id that a reply would carry, if the message wants one.
    pub(super) fn reply_id(&self) -> Option<&Value> {
        self.id.as_ref().filter(|_| !self.is_response)
    }

    pub(super) fn is_initialize(&self) -> bool {
        self.request.op == Op::Initialize && self.id.is_some()
    }

    /// Performs it for an initialized connection, unless the script has an outcome for it.
    pub(super) fn serve(
        self,
        state: &mut State,
        serial: u64,
        connection: String,
        scripted: Option<Outcome>,
    ) {
        let Self { mut request, id, is_response, needs_ownership } = self;
        request.connection = Some(connection.clone());
        if is_response {
            return scripted.map_or_else(|| state.vote_by_response(&request), drop);
        }
        let (op, session) = (request.op, request.session.clone());
        let client = state.client_in(&connection, request.session_id());
        let reply = match id {
            Some(id) => Reply::Rpc { serial, op, id, connection, session },
            // Nobody could learn that it owns such a session.
            None if matches!(op, Op::NewSession | Op::LoadSession | Op::ResumeSession) => return,
            None => Reply::Nobody,
        };
        match (scripted, client) {
            (Some(outcome), _) => state.reply(reply, outcome),
            (None, Err(refusal)) if needs_ownership => state.reply(reply, Err(refusal)),
            (None, client) => state.perform(&Request { client: client.ok(), ..request }, reply),
        }
    }
}

fn read_request(op: Op, wire: Wire, mut params: Value) -> Request {
    let mut request = Request::new(op, wire);
    request.session = params["sessionId"].as_str().map(Into::into);
    for &(name, _, place) in table::fields(op) {
        let holder = match place {
            Acp::Flat => Some(&mut params),
            Acp::Under(key) => params.get_mut(key),
            Acp::Nowhere => None,
        };
        let value = holder.and_then(|holder| holder.as_object_mut()?.remove(name));
        request.params.extend(value.map(|value| (name.to_owned(), value)));
    }
    request
}

/// Makes a connection, unless the script refuses it, and returns its id and the outcome.
pub(super) fn initialize(
    state: &mut State,
    websocket: Option<u64>,
    scripted: Option<Outcome>,
) -> (Option<String>, Outcome) {
    if let Some(Err(refusal)) = scripted {
        return (None, Err(refusal));
    }
    let id = state.connect(websocket);
    let methods = METHODS.iter().map(|(name, ..)| *name).filter(|name| name.starts_with("_qwen/"));
    let outcome = scripted.unwrap_or_else(|| Ok(State::initialize_result(&id, methods.collect())));
    (Some(id), outcome)
}

/// A JSON-RPC error response that says the message itself is at fault.
pub(super) fn invalid(id: Option<&Value>, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": Refusal::bad(message).rpc_code(-32600).rpc})
}
