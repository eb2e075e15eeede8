//! The one error type.

use std::sync::Arc;

use bytes::Bytes;
use http::StatusCode;
use serde_json::Value;

/// How much of a response's body an error's message quotes.
const QUOTED_CHARS: usize = 300;

/// Why a call or a subscription failed. Branch on [`kind`](Self::kind), never on the message.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: Arc<str>,
    response: Option<(StatusCode, Bytes)>,
}

/// The kinds of [`Error`] that the contract tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// The connection died, can't be made, or was disposed. A request may still have arrived.
    Closed,
    /// The caller aborted.
    Aborted,
    /// The caller's time limit passed.
    Timeout,
    /// The daemon refused, with a [status](Error::status).
    Http,
    /// Anything else.
    Other,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into().into(), response: None }
    }

    /// The transport's closed error.
    pub fn closed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Closed, message)
    }

    /// The caller aborted.
    pub fn aborted() -> Self {
        Self::new(ErrorKind::Aborted, "aborted by the caller")
    }

    /// The caller's time limit passed.
    pub fn timeout() -> Self {
        Self::new(ErrorKind::Timeout, "timed out waiting for the daemon")
    }

    /// The daemon refused, with this status and body.
    pub fn http(status: StatusCode, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        let reason = match serde_json::from_slice::<Value>(&body) {
            Ok(ref json) if let Some(reason) = json["error"].as_str() => reason.to_owned(),
            _ => String::from_utf8_lossy(&body).into_owned(),
        };
        let message = match reason.trim() {
            "" => format!("the daemon answered {status}"),
            reason => format!("the daemon answered {status}: {reason:.QUOTED_CHARS$}"),
        };
        Self { response: Some((status, body)), ..Self::new(ErrorKind::Http, message) }
    }

    /// Any other failure.
    pub fn other(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Other, message)
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The status of an [`ErrorKind::Http`] error.
    pub fn status(&self) -> Option<StatusCode> {
        self.response.as_ref().map(|(status, _)| *status)
    }

    /// The body of an [`ErrorKind::Http`] error.
    pub fn body(&self) -> Option<&Bytes> {
        self.response.as_ref().map(|(_, body)| body)
    }

    /// The [body](Self::body), if it is JSON. The daemon's is `{error, code, ...}`.
    pub fn json(&self) -> Option<Value> {
        serde_json::from_slice(self.body()?).ok()
    }
}
