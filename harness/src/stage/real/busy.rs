//! Recognises answers that mean that the daemon is busy, which is no fault of the subject.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;

use crate::failure::{Actual, Failure, FailureKind};

/// Statuses with which a daemon or a proxy reports throttling, overload or a lost upstream.
const BUSY_STATUSES: [i64; 4] = [429, 502, 503, 504];
/// On a WebSocket, qwen's daemon reports these limits only in the error's message.
const BUSY_MESSAGES: [&str; 2] = ["Rate limit exceeded", "Too many connections"];
const SESSION_LIMIT: &str = "session_limit_exceeded";

pub(crate) struct Busy {
    /// Completes "the daemon …".
    pub(super) why: String,
    pub(super) retry_after: Option<Duration>,
    /// A 4xx that invites another try. It is about the request and not the daemon, so a rule may forbid it.
    pub(crate) is_conflict: bool,
}

impl Busy {
    pub(crate) fn of_answer(
        status: i64,
        headers: &BTreeMap<String, String>,
        body: Option<&Value>,
    ) -> Option<Self> {
        let (body, header) = (body.unwrap_or_default(), headers.get("retry-after"));
        let invites_retry = status >= 400 && (header.is_some() || body["retryable"] == true);
        if !invites_retry && !BUSY_STATUSES.contains(&status) {
            return None;
        }
        let why = match status {
            _ if body["code"] == SESSION_LIMIT || body["errorKind"] == SESSION_LIMIT => {
                "is out of sessions".into()
            }
            429 => "is throttled (status 429)".into(),
            _ => format!("is unavailable (status {status})"),
        };
        let retry_after = header.and_then(|it| it.trim().parse().ok()).map(Duration::from_secs);
        Some(Self { why, retry_after, is_conflict: status < 500 && status != 429 })
    }

    pub(crate) fn of_status(status: i64) -> Option<Self> {
        Self::of_answer(status, &BTreeMap::new(), None)
    }

    pub(crate) fn of_rpc_error(error: &Value) -> Option<Self> {
        let (data, message) = (&error["data"], error["message"].as_str().unwrap_or_default());
        let is_limit = BUSY_MESSAGES.iter().any(|words| message.starts_with(words));
        let status = data["httpStatus"].as_i64().unwrap_or(500);
        let status = if is_limit || data["errorKind"] == SESSION_LIMIT { 503 } else { status };
        let mut busy = Self::of_answer(status, &BTreeMap::new(), Some(data))?;
        if data["errorKind"] != SESSION_LIMIT {
            busy.why = "asks its clients to try again later".into();
        }
        Some(busy)
    }

    pub(super) fn because(why: impl Into<String>) -> Self {
        Self { why: why.into(), retry_after: None, is_conflict: false }
    }
}

impl From<Busy> for Failure {
    fn from(Busy { why, retry_after, .. }: Busy) -> Self {
        let actual = Actual::Busy { why: format!("the daemon {why}"), retry_after };
        Self::from_actual(FailureKind::Unavailable, actual)
    }
}
