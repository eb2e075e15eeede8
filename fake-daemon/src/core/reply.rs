//! The ways back to a caller.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::oneshot;

use super::{Outcome, Refusal, State};
use crate::net::{Outbox, Socket};
use crate::{Channel, Op, Stage};

/// An HTTP request that awaits its response.
pub(crate) struct Exchange {
    pub(crate) serial: u64,
    pub(crate) socket: Arc<Socket>,
    pub(crate) respond: oneshot::Sender<HttpReply>,
}

pub(crate) struct HttpReply {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) content: Content,
    /// Resolves when a held body may go.
    pub(crate) body_released: Option<oneshot::Receiver<()>>,
}

pub(crate) enum Content {
    Whole(String),
    Endless(String),
    Stream(Arc<Outbox>),
}

impl HttpReply {
    pub(crate) fn new(status: u16, content: Content) -> Self {
        Self { status, headers: Vec::new(), content, body_released: None }
    }

    pub(crate) fn empty(status: u16) -> Self {
        Self::new(status, Content::Whole(String::new()))
    }

    pub(crate) fn json(status: u16, body: &Value) -> Self {
        if status == 204 { Self::empty(status) } else { Self::json_text(status, body.to_string()) }
    }

    pub(crate) fn json_text(status: u16, text: String) -> Self {
        let reply = Self::new(status, Content::Whole(text));
        reply.header("content-type", "application/json; charset=utf-8")
    }

    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }
}

impl From<Refusal> for HttpReply {
    fn from(refusal: Refusal) -> Self {
        let reply = Self::json(refusal.status, &refusal.body);
        if matches!(refusal.status, 429 | 503) { reply.header("retry-after", "5") } else { reply }
    }
}

/// Where an operation's outcome goes.
pub(crate) enum Reply {
    Rest {
        exchange: Exchange,
        success: u16,
    },
    Rpc {
        serial: u64,
        op: Op,
        id: Value,
        connection: String,
        session: Option<String>,
    },
    /// A notification, or a response to the daemon's own request.
    Nobody,
}

impl Reply {
    pub(super) fn serial(&self) -> u64 {
        match self {
            Self::Rest { exchange, .. } => exchange.serial,
            Self::Rpc { serial, .. } => *serial,
            Self::Nobody => 0,
        }
    }

    /// Writes a JSON-RPC response.
    pub(crate) fn rpc_text(id: &Value, outcome: &Outcome) -> String {
        let (field, value) = match outcome {
            Ok(result) => ("result", result),
            Err(refusal) => ("error", &refusal.rpc),
        };
        format!(r#"{{"jsonrpc":"2.0","id":{id},"{field}":{value}}}"#)
    }
}

impl State {
    /// Sends an outcome, now or on release.
    pub(crate) fn reply(&mut self, reply: Reply, outcome: Outcome) {
        self.unless_held(reply.serial(), Stage::Reply, |state| state.send_reply(reply, outcome));
    }

    pub(super) fn send_reply(&mut self, reply: Reply, outcome: Outcome) {
        match reply {
            Reply::Rest { exchange, success } => {
                let reply = outcome.map_or_else(Into::into, |body| HttpReply::json(success, &body));
                self.send_response(exchange, reply);
            }
            Reply::Rpc { op, id, connection, session, .. } => {
                let usual = match op {
                    Op::Prompt | Op::Cancel | Op::SetModel => Channel::SessionStream,
                    _ => Channel::ConnectionStream,
                };
                let channel = self.rules.routes.get(&op).copied().unwrap_or(usual);
                let text = Reply::rpc_text(&id, &outcome);
                // A prompt's reply is made just before the event that ends its turn.
                let events_to_come = u64::from(op == Op::Prompt);
                self.send_rpc_reply(&connection, channel, session.as_deref(), events_to_come, text);
            }
            Reply::Nobody => {}
        }
    }

    /// Sends an HTTP response, now or when `stage` is released.
    pub(crate) fn respond(&mut self, exchange: Exchange, stage: Stage, reply: HttpReply) {
        self.unless_held(exchange.serial, stage, |state| state.send_response(exchange, reply));
    }

    pub(crate) fn send_response(&mut self, exchange: Exchange, mut reply: HttpReply) {
        if exchange.respond.is_closed() {
            return;
        }
        let mut body = match &reply.content {
            Content::Whole(text) | Content::Endless(text) => text.as_str(),
            Content::Stream(_) => "",
        };
        if self.rules.holds(exchange.serial, Stage::Body) {
            let (release, released) = oneshot::channel();
            reply.body_released = Some(released);
            self.unless_held(exchange.serial, Stage::Body, |_| _ = release.send(()));
            body = "(body held)";
        }
        let label = ("http", exchange.socket.number);
        self.trace.outbound(label, &[&reply.status.to_string(), " ", body]);
        exchange.socket.owe();
        let _ = exchange.respond.send(reply);
    }
}
