//! The arguments of steps that open and read subscriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Bind, ErrorKind, Status};
use crate::scenario::file::Many;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct NewSubscription {
    /// The subscription's name in later steps.
    #[serde(rename = "as")]
    pub(crate) name: String,
    pub(crate) session: String,
    pub(crate) last_event_id: Option<u64>,
    pub(crate) max_queued: Option<u32>,
    pub(crate) connect_timeout_ms: Option<u64>,
    /// False goes on at once, without waiting until events flow.
    #[serde(default = "yes")]
    pub(crate) live: bool,
    /// False leaves out the heartbeat that makes events flow on WebSocket.
    #[serde(default = "yes")]
    pub(crate) attach: bool,
}

fn yes() -> bool {
    true
}

/// Notes are numbered events that are recognised by their text, whatever shape a transport gives them.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub(crate) struct Notes {
    /// The notes' names.
    #[serde(default)]
    notes: Many<NoteName>,
    /// In place of `notes`: those named 1 to this number.
    pub(crate) count: Option<usize>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a note's name")]
enum NoteName {
    Word(String),
    Number(u64),
}

impl Notes {
    pub(crate) fn is_empty(&self) -> bool {
        self.notes.0.is_empty() && self.count.unwrap_or(0) == 0
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        let named = self.notes.0.iter().map(|name| match name {
            NoteName::Word(word) => word.clone(),
            NoteName::Number(number) => number.to_string(),
        });
        named.chain((1..=self.count.unwrap_or(0)).map(|number| number.to_string()))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Receive {
    pub(crate) from: String,
    #[serde(flatten)]
    pub(crate) notes: Notes,
    /// Endings that may cut the notes short.
    #[serde(default)]
    pub(crate) or: Many<Ending>,
    /// Also passes if an event tells of a loss: `client_evicted`, `state_resync_required` or `stream_error`.
    #[serde(default)]
    pub(crate) or_told: bool,
    /// No other event may come between the notes.
    #[serde(default)]
    pub(crate) only: bool,
    /// How often each note may come; once by default.
    pub(crate) up_to: Option<usize>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Next {
    pub(crate) from: String,
    /// Skips events until one has this text in any of its strings.
    pub(crate) containing: Option<String>,
    /// A pattern for the event.
    pub(crate) is: Option<Value>,
    /// Binds variables from the event.
    #[serde(default)]
    pub(crate) bind: Bind,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ends {
    pub(crate) from: String,
    pub(crate) with: Many<Ending>,
    /// The status that the error holds.
    pub(crate) status: Option<Status>,
    /// No event may come before the end.
    #[serde(default)]
    pub(crate) only: bool,
}

/// How a subscription ends: `clean`, with any `error`, or with an error of one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Clean,
    Error,
    Closed,
    Aborted,
    Timeout,
    Http,
    Other,
}

impl Ending {
    pub(crate) fn error(self) -> Option<ErrorKind> {
        match self {
            Self::Clean => None,
            Self::Error => Some(ErrorKind::Any),
            Self::Closed => Some(ErrorKind::Closed),
            Self::Aborted => Some(ErrorKind::Aborted),
            Self::Timeout => Some(ErrorKind::Timeout),
            Self::Http => Some(ErrorKind::Http),
            Self::Other => Some(ErrorKind::Other),
        }
    }
}
