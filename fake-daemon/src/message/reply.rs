//! HTTP responses, and where an operation's outcome is sent.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::oneshot;

use super::refusal::{OpResult, Refusal};
use crate::net::{Outbox, Socket};
use crate::{Channel, Op, json};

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
        if status == 204 { Self::empty(status) } else { Self::json_text(status, json::write(body)) }
    }

    pub(crate) fn json_text(status: u16, text: String) -> Self {
        Self::text(status, "application/json", text)
    }

    pub(crate) fn text(status: u16, media_type: &str, text: String) -> Self {
        let reply = Self::new(status, Content::Whole(text));
        reply.header("content-type", &format!("{media_type}; charset=utf-8"))
    }

    pub(crate) fn event_stream(content: Content) -> Self {
        Self::new(200, content)
            .header("content-type", "text/event-stream")
            .header("cache-control", "no-cache, no-transform")
            .header("connection", "keep-alive")
            .header("x-accel-buffering", "no")
    }

    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Adds `Retry-After` if the refusal is retryable.
    pub(crate) fn retry_after(self, refusal: &Refusal) -> Self {
        if refusal.is_retryable() { self.header("retry-after", "5") } else { self }
    }
}

impl From<Refusal> for HttpReply {
    fn from(refusal: Refusal) -> Self {
        Self::json(refusal.status, &refusal.body).retry_after(&refusal)
    }
}

/// Where an operation's outcome goes.
pub(crate) enum ReplyTo {
    Rest {
        exchange: Exchange,
        success: u16,
    },
    Rpc {
        serial: u64,
        op: Op,
        method: String,
        id: Value,
        connection: String,
        session: Option<String>,
        /// The stream that it goes on over HTTP, unless the script says otherwise.
        usual: Channel,
    },
    /// A notification, or a response to the daemon's own request.
    Nobody,
}

impl ReplyTo {
    pub(crate) fn serial(&self) -> u64 {
        match self {
            Self::Rest { exchange, .. } => exchange.serial,
            Self::Rpc { serial, .. } => *serial,
            Self::Nobody => 0,
        }
    }

    /// Writes a JSON-RPC response.
    pub(crate) fn rpc_text(id: &Value, outcome: &OpResult) -> String {
        let (field, value) = match outcome {
            Ok(result) => ("result", result),
            Err(refusal) => ("error", &refusal.rpc),
        };
        let (id, value) = (json::write(id), json::write(value));
        format!(r#"{{"jsonrpc":"2.0","id":{id},"{field}":{value}}}"#)
    }
}
