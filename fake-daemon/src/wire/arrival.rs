//! What all wires do with a new request: journal it, and apply the script's rules.

use std::collections::BTreeMap;

use serde_json::Value;

use super::table;
use crate::core::{Content, Cursor, Exchange, HttpReply, Outcome, Refusal, Request, State};
use crate::{Answer, Op, Operation, Stage};

/// Who sent a request, as far as its HTTP head tells.
#[derive(Clone)]
pub(super) struct Caller {
    pub(super) headers: BTreeMap<String, String>,
    pub(super) authorized: bool,
    pub(super) sent_credentials: bool,
}

impl Caller {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Reads where a stream should resume, and notes it in the request. Junk counts as no cursor.
    pub(super) fn cursor(&self, request: &mut Request) -> Option<Cursor> {
        let last_id = table::decimal(self.header("last-event-id")?)?;
        request.params.insert("lastEventId".into(), last_id.into());
        Some(Cursor { last_id, epoch: self.header("x-qwen-event-epoch").map(Into::into) })
    }
}

/// What the script decided for an HTTP request that it didn't answer outright.
pub(super) struct Admitted {
    pub(super) exchange: Exchange,
    /// Stands in for performing the operation.
    pub(super) outcome: Option<Outcome>,
}

impl State {
    pub(super) fn record(
        &mut self,
        serial: u64,
        caller: &Caller,
        request: &Request,
        rpc_id: Option<Value>,
        bytes: usize,
    ) {
        let operation = Operation {
            op: request.op,
            wire: request.wire,
            session: request.session.clone(),
            params: table::well_typed(request.op, &request.params),
            headers: caller.headers.clone(),
            rpc_id,
            authorized: caller.authorized,
            sent_credentials: caller.sent_credentials,
            abandoned: false,
        };
        self.journal.record(serial, bytes, operation);
        self.changed();
    }

    /// Checks the token and applies the rules. Returns None if that has settled the request.
    pub(super) fn screen(
        &mut self,
        exchange: Exchange,
        caller: &Caller,
        request: &Request,
        stages: &[Stage],
    ) -> Option<Admitted> {
        if !caller.authorized {
            let refusal = match request.op {
                Op::Upgrade => HttpReply::empty(401),
                _ => Refusal::new(401, "Unauthorized").into(),
            };
            self.send_response(exchange, refusal);
            return None;
        }
        let serial = exchange.serial;
        self.rules.apply_holds(serial, request.op, stages);
        let stage = if self.rules.holds(serial, Stage::Ack) { Stage::Ack } else { Stage::Reply };
        match self.rules.take_answer(request.op) {
            Some(Answer::Http { status, headers, body, endless }) => {
                let content = if endless { Content::Endless(body) } else { Content::Whole(body) };
                let headers = headers.into_iter().collect();
                self.respond(
                    exchange,
                    stage,
                    HttpReply { headers, ..HttpReply::new(status, content) },
                );
                None
            }
            Some(Answer::Drop(how)) => {
                self.unless_held(serial, stage, move |state| {
                    state.drop_socket(exchange.socket, None, how)
                });
                None
            }
            answer => Some(Admitted { exchange, outcome: answer.and_then(outcome) }),
        }
    }

    /// Serves a request whose whole answer is its HTTP response.
    pub(super) fn plumbing(
        &mut self,
        exchange: Exchange,
        caller: &Caller,
        request: &Request,
        perform: impl FnOnce(&mut Self, &Exchange) -> Result<HttpReply, Refusal>,
    ) {
        self.record(exchange.serial, caller, request, None, 0);
        let Some(Admitted { exchange, outcome }) =
            self.screen(exchange, caller, request, HTTP_STAGES)
        else {
            return;
        };
        let reply = match outcome {
            Some(outcome) => outcome.map(|body| HttpReply::json(200, &body)),
            None => perform(self, &exchange),
        };
        self.respond(exchange, Stage::Reply, reply.unwrap_or_else(Into::into));
    }
}

pub(super) const HTTP_STAGES: &[Stage] = &[Stage::Reply, Stage::Body];

/// The outcome that a scripted answer stands for, if it stands for one.
pub(super) fn outcome(answer: Answer) -> Option<Outcome> {
    match answer {
        Answer::Result(result) => Some(Ok(result)),
        Answer::Error { status, body, rpc } => Some(Err(Refusal { status, body, rpc })),
        Answer::Http { .. } | Answer::Drop(_) => None,
    }
}
