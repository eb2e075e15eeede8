//! What all wires do with a new request: journal it, and apply the script's rules.

use serde_json::{Value, json};

use super::acp_ws;
use super::incoming::{Caller, HttpRequest};
use crate::message::{Content, Exchange, HttpReply, OpRequest, OpResult, Refusal};
use crate::ops::Field;
use crate::state::DaemonState;
use crate::{Answer, Op, Operation, Stage};

pub(super) const HTTP_STAGES: &[Stage] = &[Stage::Reply, Stage::Body];

/// An HTTP request that the script didn't answer outright.
pub(super) struct Admitted {
    pub(super) exchange: Exchange,
    /// The scripted outcome, which replaces performing the operation.
    pub(super) outcome: Option<OpResult>,
}

/// The daemon looks a UUID up in lower case.
pub(super) fn session_id(given: &str) -> String {
    if uuid::Uuid::try_parse(given).is_ok() { given.to_ascii_lowercase() } else { given.into() }
}

/// Gives a request those of its operation's values that `find` finds.
pub(super) fn read_fields(request: &mut OpRequest, find: impl Fn(&Field) -> Option<Value>) {
    let found = request
        .op
        .row()
        .fields
        .iter()
        .filter_map(|field| Some((field.name().into(), find(field)?)));
    request.params.extend(found);
}

/// The journal's entry for a request, with its `body` as it was sent.
pub(super) fn operation(caller: &Caller, request: &OpRequest, body: Value) -> Operation {
    let fields = request.op.row().fields;
    let well_typed = request.params.iter().filter(|(name, value)| {
        fields.iter().all(|field| field.name() != *name || field.has_type_of(value))
    });
    Operation {
        op: request.op,
        wire: request.wire,
        route: None,
        method: None,
        session: request.session.clone(),
        params: well_typed.map(|(name, value)| (name, value.clone())).collect(),
        query: json!({}),
        body,
        headers: caller.headers.clone(),
        credentials: caller.credentials.clone(),
        rpc_id: None,
        authorized: caller.authorized,
        abandoned: false,
    }
}

/// The journal's entry for a request that is not a JSON-RPC message.
pub(super) fn plain_operation(incoming: &HttpRequest, request: &OpRequest) -> Operation {
    let body = match incoming.json() {
        Value::Null if !incoming.text.is_empty() => incoming.text.as_str().into(),
        json => json.clone(),
    };
    operation(&incoming.caller, request, body)
}

pub(super) fn record(state: &mut DaemonState, serial: u64, bytes: usize, mut operation: Operation) {
    let trace = &state.host.trace;
    operation.route = operation.route.map(|route| trace.redact(&route));
    [&mut operation.query, &mut operation.body]
        .into_iter()
        .for_each(|sent| trace.redact_within(sent));
    state.journal.record(serial, bytes, operation);
}

/// Journals an HTTP request, and refuses it or applies the script's rules. Returns `None` if that
/// has answered it.
pub(super) fn journal_and_apply_rules(
    state: &mut DaemonState,
    exchange: Exchange,
    incoming: &mut HttpRequest,
    operation: Operation,
    stages: &[Stage],
) -> Option<Admitted> {
    let operation =
        Operation { route: incoming.route.clone(), query: incoming.query.clone(), ..operation };
    let refusal = incoming.refusal.take().or_else(|| match (operation.authorized, operation.op) {
        (false, Op::Upgrade) => Some(HttpReply::empty(401).header("connection", "close")),
        (false, _) => Some(Refusal::new(401, "Unauthorized").into()),
        (true, _) => incoming.body.as_ref().err().cloned().map(Into::into),
    });
    let serial = exchange.serial;
    let answer = refusal.is_none().then(|| state.rules.apply(serial, &operation, stages)).flatten();
    record(state, serial, incoming.text.len(), operation);
    if let Some(refusal) = refusal {
        state.send_response(exchange, refusal);
        return None;
    }
    let stage = if state.rules.holds(serial, Stage::Ack) { Stage::Ack } else { Stage::Reply };
    match answer {
        Some(Answer::Http { status: 101, headers, .. }) if incoming.is_upgrade => {
            let reply = acp_ws::accept(state, &exchange, &incoming.caller, Vec::from_iter(headers));
            state.respond(exchange, stage, reply);
        }
        Some(Answer::Http { status, headers, body, endless }) => {
            let content = if endless { Content::Endless(body) } else { Content::Whole(body) };
            let headers = headers.into_iter().collect();
            state.respond(
                exchange,
                stage,
                HttpReply { headers, ..HttpReply::new(status, content) },
            );
        }
        Some(Answer::Drop(how)) => {
            state.unless_held(serial, stage, move |state| {
                state.drop_socket(exchange.socket, None, how)
            });
        }
        Some(Answer::Raw { text, then }) => {
            let text = incoming.with_cors_headers(text);
            state.unless_held(serial, stage, move |state| {
                state.answer_raw(exchange.socket, text, then)
            });
        }
        answer => return Some(Admitted { exchange, outcome: answer.and_then(outcome) }),
    }
    None
}

/// Serves a request whose whole answer is its HTTP response.
pub(super) fn serve_http(
    state: &mut DaemonState,
    exchange: Exchange,
    mut incoming: HttpRequest,
    request: &OpRequest,
    perform: impl FnOnce(&mut DaemonState, &Exchange, &Caller) -> Result<HttpReply, Refusal>,
) {
    let operation = plain_operation(&incoming, request);
    let Some(Admitted { exchange, outcome }) =
        journal_and_apply_rules(state, exchange, &mut incoming, operation, HTTP_STAGES)
    else {
        return;
    };
    let reply = match outcome {
        Some(outcome) => outcome.map(|body| HttpReply::json(200, &body)),
        None => perform(state, &exchange, &incoming.caller),
    };
    state.respond(exchange, Stage::Reply, reply.unwrap_or_else(Into::into));
}

/// The outcome that a scripted answer stands for, if it stands for one.
pub(super) fn outcome(answer: Answer) -> Option<OpResult> {
    match answer {
        Answer::Result(result) => Some(Ok(result)),
        Answer::Error { status, body, rpc } => Some(Err(Refusal { status, body, rpc })),
        Answer::Http { .. } | Answer::Drop(_) | Answer::Raw { .. } => None,
    }
}
