//! The one error type.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use http::header::RETRY_AFTER;
use http::{HeaderMap, StatusCode};
use serde_json::Value;

/// How much of a response's body an error's message quotes.
const MAX_QUOTED_CHARS: usize = 300;

/// Why a call or a subscription failed. Branch on [`kind`](Self::kind), never on the message.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: Arc<str>,
    response: Option<(StatusCode, Bytes)>,
    headers: Option<Arc<HeaderMap>>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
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
        Self { kind, message: message.into().into(), response: None, headers: None, source: None }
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
        let reason = match parse_json(&body) {
            Some(ref json) if let Some(reason) = json["error"].as_str() => reason.to_owned(),
            _ => String::from_utf8_lossy(&body).into_owned(),
        };
        // A proxy's page has many lines.
        let message =
            match &*Vec::from_iter(reason.split_whitespace().take(MAX_QUOTED_CHARS)).join(" ") {
                "" => format!("the daemon answered {status}"),
                reason => format!("the daemon answered {status}: {reason:.MAX_QUOTED_CHARS$}"),
            };
        Self { response: Some((status, body)), ..Self::new(ErrorKind::Http, message) }
    }

    /// Any other failure.
    pub fn other(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Other, message)
    }

    /// Sets the [headers](Self::headers).
    #[must_use]
    pub fn with_headers(self, headers: HeaderMap) -> Self {
        Self { headers: Some(headers.into()), ..self }
    }

    /// Sets the error that caused this one, which [`source`](std::error::Error::source) returns.
    #[must_use]
    pub fn with_source(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    /// Adds to the message what may have caused this.
    #[cfg(feature = "reference")]
    pub(crate) fn with_hint(self, hint: &str) -> Self {
        Self { message: format!("{} ({hint})", self.message).into(), ..self }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The status of an [`ErrorKind::Http`] error.
    pub fn status(&self) -> Option<StatusCode> {
        self.response.as_ref().map(|(status, _)| *status)
    }

    /// The headers of an [`ErrorKind::Http`] error, if the refusal had any.
    pub fn headers(&self) -> Option<&HeaderMap> {
        self.headers.as_deref()
    }

    /// How long the refusal's `Retry-After` asks to wait, whether it gave seconds or a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let asked = self.headers()?.get(RETRY_AFTER)?.to_str().ok()?;
        asked.parse().map(Duration::from_secs).ok().or_else(|| {
            let date = httpdate::parse_http_date(asked).ok()?;
            Some(date.duration_since(SystemTime::now()).unwrap_or_default())
        })
    }

    /// The body of an [`ErrorKind::Http`] error.
    pub fn body(&self) -> Option<&Bytes> {
        self.response.as_ref().map(|(_, body)| body)
    }

    /// The [body](Self::body), if it is JSON. The daemon's is `{error, code, ...}`.
    pub fn json(&self) -> Option<Value> {
        parse_json(self.body()?)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

// A source is only ever read, so a panic can't leave it half changed.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}

/// Leaves out the headers, whose cookies may be secret.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("kind", &self.kind)
            .field("message", &self.message)
            .field("response", &self.response)
            .finish()
    }
}

fn parse_json(body: &[u8]) -> Option<Value> {
    crate::json::parse(str::from_utf8(body).ok()?).ok()
}
