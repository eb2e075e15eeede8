//! What the daemon saw and sent: operations, and the wire trace.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use memchr::memmem;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::sync::watch;

use crate::{Op, Wire, lock};

const MAX_OPERATIONS: usize = 10_000;
const MAX_OPERATION_BYTES: usize = 64 << 20;
const MAX_FRAMES: usize = 2_000;
const MAX_FRAME_BYTES: usize = 2_048;
const URI_COMPONENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// One request that reached the daemon.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Operation {
    /// What was asked.
    pub op: Op,
    /// The wire that it came on. `/health` and `/capabilities` are always REST.
    pub wire: Wire,
    /// Its HTTP verb and its path below the prefix, such as `GET /health`. None on a WebSocket.
    pub route: Option<String>,
    /// Its JSON-RPC method.
    pub method: Option<String>,
    /// The session that it named.
    pub session: Option<String>,
    /// Its other path, query and body values under REST's names, as the real daemon reads them on
    /// that wire. A value in the wrong place or of the wrong type is absent.
    pub params: Value,
    /// Its query as it was sent: an object of strings, with a list for a repeated key.
    pub query: Value,
    /// Its body as it was sent, as JSON if it was that and otherwise as text. Of a JSON-RPC message,
    /// its `params`, its `result` or its `error`.
    pub body: Value,
    /// Its HTTP headers, or those of its WebSocket's upgrade, in lower case and without credentials.
    pub headers: BTreeMap<String, String>,
    /// Its `Authorization` header and its bearer subprotocol, right or wrong, with `<token>` in place
    /// of the right token.
    pub credentials: BTreeMap<String, String>,
    /// Its JSON-RPC id.
    pub rpc_id: Option<Value>,
    /// False if it was refused with 401.
    pub authorized: bool,
    /// Whether the client closed the request or stream before it was over.
    pub abandoned: bool,
}

/// One line of the wire trace.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// When it was read, or queued for writing.
    pub at: Instant,
    /// True if it came from the client.
    pub inbound: bool,
    /// The protocol and the number of its TCP connection, such as `sse 2`.
    pub channel: String,
    /// A request, a status, a frame or a fault, cut at 2 KiB.
    pub text: String,
}

/// The newest operations, each under the serial number of its request.
pub(crate) struct Journal {
    entries: VecDeque<KeptOperation>,
    bytes: usize,
    serial: u64,
    changes: watch::Sender<()>,
}

struct KeptOperation {
    serial: u64,
    bytes: usize,
    operation: Arc<Operation>,
}

impl Journal {
    pub(crate) fn new(changes: watch::Sender<()>) -> Self {
        Self { entries: VecDeque::new(), bytes: 0, serial: 0, changes }
    }

    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Wakes the receivers of `FakeDaemon::changes`.
    pub(crate) fn notify_changed(&self) {
        self.changes.send_replace(());
    }

    pub(crate) fn watch(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub(crate) fn record(&mut self, serial: u64, bytes: usize, operation: Operation) {
        self.entries.push_back(KeptOperation { serial, bytes, operation: Arc::new(operation) });
        self.bytes += bytes;
        while self.entries.len() > MAX_OPERATIONS || self.bytes > MAX_OPERATION_BYTES {
            self.bytes -= self.entries.pop_front().map_or(0, |oldest| oldest.bytes);
        }
        self.notify_changed();
    }

    /// Notes that the client closed a request or a stream before it was over.
    pub(crate) fn abandon(&mut self, serial: u64) {
        if let Ok(index) = self.entries.binary_search_by_key(&serial, |entry| entry.serial) {
            Arc::make_mut(&mut self.entries[index].operation).abandoned = true;
        }
        self.notify_changed();
    }

    pub(crate) fn operations(&self) -> Vec<Arc<Operation>> {
        self.entries.iter().map(|entry| entry.operation.clone()).collect()
    }
}

/// The newest frames. Writing is cheap; labels and redaction wait until someone reads.
pub(crate) struct Trace {
    lines: Mutex<VecDeque<Line>>,
    /// The token, in each encoding that a client might give it.
    secrets: Vec<String>,
}

/// A protocol, and the number of a TCP connection.
pub(crate) type Label = (&'static str, usize);

struct Line {
    at: Instant,
    inbound: bool,
    label: Label,
    text: String,
    truncated_bytes: usize,
}

impl Trace {
    pub(crate) fn new(token: Option<&str>) -> Self {
        let encodings = |token: &str| {
            let json = Value::from(token).to_string();
            [
                BASE64_URL_SAFE_NO_PAD.encode(token),
                BASE64_STANDARD_NO_PAD.encode(token),
                utf8_percent_encode(token, NON_ALPHANUMERIC).to_string(),
                utf8_percent_encode(token, URI_COMPONENT).to_string(),
                form_urlencoded::byte_serialize(token.as_bytes()).collect(),
                json[1..json.len() - 1].to_owned(),
                token.to_owned(),
            ]
        };
        let secrets = token.filter(|token| !token.is_empty()).into_iter().flat_map(encodings);
        Self { lines: Mutex::default(), secrets: secrets.collect() }
    }

    pub(crate) fn inbound(&self, label: Label, parts: &[&str]) {
        self.record(true, label, None, parts);
    }

    pub(crate) fn outbound(&self, label: Label, parts: &[&str]) {
        self.record(false, label, None, parts);
    }

    pub(crate) fn outbound_frame(&self, label: Label, id: Option<u64>, json: &str) {
        self.record(false, label, id, &[json]);
    }

    fn record(&self, inbound: bool, label: Label, id: Option<u64>, parts: &[&str]) {
        let mut lines = lock(&self.lines);
        let oldest = if lines.len() >= MAX_FRAMES { lines.pop_front() } else { None };
        let mut text = oldest.map(|line| line.text).unwrap_or_default();
        text.clear();
        if let Some(id) = id {
            let _ = write!(text, "id: {id} ");
        }
        let mut truncated_bytes = 0;
        for part in parts {
            let room = if truncated_bytes > 0 { 0 } else { MAX_FRAME_BYTES - text.len() };
            let kept = part.floor_char_boundary(room);
            text.push_str(&part[..kept]);
            truncated_bytes += part.len() - kept;
        }
        lines.push_back(Line { at: Instant::now(), inbound, label, text, truncated_bytes });
    }

    pub(crate) fn frames(&self) -> Vec<Frame> {
        self.render(&lock(&self.lines))
    }

    pub(crate) fn take_frames(&self) -> Vec<Frame> {
        let lines = std::mem::take(&mut *lock(&self.lines));
        self.render(&lines)
    }

    fn render(&self, lines: &VecDeque<Line>) -> Vec<Frame> {
        let frame = |line: &Line| {
            let mut text = self.redact(line.text.trim_end_matches(' '));
            if line.truncated_bytes > 0 {
                let half_token = self.trailing_secret(&text);
                text.truncate(text.len() - half_token);
                let _ = write!(text, "… ({} more bytes)", line.truncated_bytes + half_token);
            }
            let channel = format!("{} {}", line.label.0, line.label.1);
            Frame { at: line.at, inbound: line.inbound, channel, text }
        };
        lines.iter().map(frame).collect()
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        let hide = |text: String, secret: &String| {
            if text.contains(secret) { text.replace(secret, "<token>") } else { text }
        };
        self.secrets.iter().fold(text.to_owned(), hide)
    }

    /// Redacts every string and key of a value.
    pub(crate) fn redact_within(&self, value: &mut Value) {
        let contains_secret = |text: &str| {
            self.secrets
                .iter()
                .any(|secret| memmem::find(text.as_bytes(), secret.as_bytes()).is_some())
        };
        let mut unseen = vec![value];
        while let Some(value) = unseen.pop() {
            match value {
                Value::String(text) if contains_secret(text) => *text = self.redact(text),
                Value::Array(items) => unseen.extend(items),
                Value::Object(fields) => {
                    *fields = std::mem::take(fields)
                        .into_iter()
                        .map(|(key, field)| (self.redact(&key), field))
                        .collect();
                    unseen.extend(fields.values_mut());
                }
                _ => {}
            }
        }
    }

    /// The length of the partial token that truncation left at the end of `text`.
    fn trailing_secret(&self, text: &str) -> usize {
        let starts = self.secrets.iter().flat_map(|s| s.char_indices().map(|(end, _)| &s[..end]));
        starts.filter(|start| text.ends_with(start)).map(str::len).max().unwrap_or(0)
    }
}
