//! A stream that gets a session's events: how they are encoded for its wire, and how far it may
//! fall behind.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Value, json};

use super::connections::Connections;
use super::streams::Stream;
use crate::event::Published;
use crate::message::merged;
use crate::net::{Outbox, OutgoingMessage};
use crate::{Config, Keep, json};

pub(crate) struct Subscriber {
    session: String,
    stream: u64,
    outbox: Arc<Outbox>,
    /// None on REST.
    connection: Option<String>,
    backlog: Backlog,
}

impl Subscriber {
    pub(crate) fn new(serial: u64, stream: &Stream, session: &str, config: &Config) -> Self {
        let (max_queued, max_bytes) = (config.max_queued, config.max_queued_bytes);
        Self {
            session: session.into(),
            stream: serial,
            outbox: stream.outbox().clone(),
            connection: stream.connection().map(Into::into),
            backlog: Backlog { max_queued, max_bytes, ..Backlog::default() },
        }
    }

    /// Applies the client's `maxQueued`, if the daemon limits queued events at all.
    pub(crate) fn set_max_queued(&mut self, length: usize) {
        self.backlog.max_queued = self.backlog.max_queued.and(Some(length));
    }

    pub(crate) fn stream(&self) -> u64 {
        self.stream
    }

    pub(crate) fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    pub(crate) fn connection(&self) -> Option<&str> {
        self.connection.as_deref()
    }

    /// Delivers a live event, or returns false if the stream is too far behind.
    pub(super) fn offer(
        &mut self,
        published: &Published,
        newest_id: u64,
        cut_short: Option<Keep>,
        connections: &mut Connections,
    ) -> bool {
        let Some(text) = self.encode(published, connections) else { return true };
        self.backlog.shrink_to(self.outbox.queued_bytes());
        if let Err(why) = self.backlog.add(text.len()) {
            // Only a WebSocket gets the notice: on SSE, the real daemon ends the stream before
            // writing it.
            if self.outbox.is_websocket() {
                let data = merged(why, json!({"droppedAfter": newest_id}));
                self.deliver(&Published::notice("client_evicted", data), connections);
            }
            return false;
        }
        self.send(published, &text, cut_short);
        if let Some(why) = self.backlog.warning() {
            let data = merged(why, json!({"lastEventId": newest_id}));
            self.deliver(&Published::notice("slow_client_warning", data), connections);
        }
        true
    }

    /// Delivers an event that doesn't count against the backlog.
    pub(crate) fn deliver(&self, published: &Published, connections: &mut Connections) {
        if let Some(text) = self.encode(published, connections) {
            self.send(published, &text, None);
        }
    }

    fn send(&self, published: &Published, json: &str, cut_short: Option<Keep>) {
        let name = self.connection.is_none().then(|| published.event.kind());
        self.outbox.send(OutgoingMessage { id: published.id, name, json, cut_short });
    }

    fn encode(&self, published: &Published, connections: &mut Connections) -> Option<String> {
        const UPDATE: &str = r#"{"jsonrpc":"2.0","method":"session/update","params":"#;
        const NOTIFY: &str = r#"{"jsonrpc":"2.0","method":"_qwen/notify","params":"#;
        let Some(connection) = &self.connection else { return Some(published.envelope()) };
        let event = &published.event;
        Some(match event.kind() {
            "session_update" => [UPDATE, event.data_json(), "}"].concat(),
            "stream_error" => {
                let fields =
                    merged(merged(json!({}), event.data()), json!({"kind": "stream_error"}));
                [NOTIFY, &json::write(&fields), "}"].concat()
            }
            "permission_request" => {
                let data = event.data();
                let request = data["requestId"].as_str().unwrap_or_default();
                permission_request(&connections.ask(connection, &self.session, request)?, &data)
            }
            _ => [NOTIFY, r#"{"kind":"#, event.kind_json(), r#","data":"#, event.data_json(), "}}"]
                .concat(),
        })
    }
}

fn permission_request(id: &str, data: &Value) -> String {
    let mut params = json!({"_meta": {"qwen": {"requestId": data["requestId"]}}});
    for field in ["sessionId", "toolCall", "options"] {
        if let Some(value) = data.get(field) {
            params[field] = value.clone();
        }
    }
    let params = json::write(&params);
    format!(
        r#"{{"jsonrpc":"2.0","id":"{id}","method":"session/request_permission","params":{params}}}"#
    )
}

/// The live events that a stream has been given, and that are not yet written.
#[derive(Default)]
struct Backlog {
    sizes: VecDeque<usize>,
    bytes: usize,
    max_queued: Option<usize>,
    max_bytes: usize,
    warned: bool,
}

impl Backlog {
    /// Forgets the events that can't be among the last `unwritten` bytes.
    fn shrink_to(&mut self, unwritten: usize) {
        while let Some(size) = self.sizes.pop_front_if(|size| self.bytes - *size >= unwritten) {
            self.bytes -= size;
        }
    }

    /// Counts an event, or says why there is no room for it.
    fn add(&mut self, size: usize) -> Result<(), Value> {
        if self.max_queued.is_some_and(|most| self.sizes.len() >= most) {
            return Err(self.describe(json!({"reason": "queue_overflow"})));
        }
        if !self.sizes.is_empty() && self.bytes + size > self.max_bytes {
            return Err(
                self.describe(json!({"reason": "queue_bytes_overflow", "eventBytes": size}))
            );
        }
        self.sizes.push_back(size);
        self.bytes += size;
        Ok(())
    }

    /// Warns once at three quarters of a limit, and again only after a fall to half of that.
    fn warning(&mut self) -> Option<Value> {
        let frames = self.max_queued.map_or(0.0, |most| self.sizes.len() as f64 / most as f64);
        let bytes = self.bytes as f64 / self.max_bytes as f64;
        self.warned &= frames.max(bytes) > 0.375;
        let threshold = match (frames >= 0.75, bytes >= 0.75) {
            (true, true) => "frames_and_bytes",
            (true, false) => "frames",
            (false, true) => "bytes",
            (false, false) => return None,
        };
        let is_first_warning = !std::mem::replace(&mut self.warned, true);
        is_first_warning.then(|| self.describe(json!({"threshold": threshold})))
    }

    fn describe(&self, more: Value) -> Value {
        let figures = json!({
            "queueSize": self.sizes.len(), "maxQueued": self.max_queued,
            "queuedBytes": self.bytes, "maxQueuedBytes": self.max_bytes,
        });
        merged(figures, more)
    }
}
