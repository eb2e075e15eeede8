//! Argument types that several steps share: statuses, kinds of error, endings and the names of notes.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::scope::MAX_NOTES;
use crate::driver::protocol::ThrownKind;
use crate::scenario::many::Many;
use crate::stage::End;
use crate::util::json;

/// A status, a class such as `4xx`, or `any`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) enum Status {
    Exactly(i64),
    Class(i64),
    Any,
}

impl Status {
    pub(crate) const SUCCESS: Self = Self::Class(2);

    pub(crate) fn may_be_success(self) -> bool {
        matches!(self, Self::Any | Self::Class(2) | Self::Exactly(200..300))
    }

    pub(crate) fn covers(self, status: i64) -> bool {
        match self {
            Self::Exactly(exact) => status == exact,
            Self::Class(class) => status / 100 == class,
            Self::Any => true,
        }
    }
}

impl TryFrom<Value> for Status {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
        match (text.parse(), text.strip_suffix("xx").map(str::parse)) {
            (Ok(status @ 100..=599), _) => Ok(Self::Exactly(status)),
            (_, Some(Ok(class @ 1..=5))) => Ok(Self::Class(class)),
            _ if text == "any" => Ok(Self::Any),
            _ => Err(format!("{value} is not a status such as 404, a class such as 4xx, or `any`")),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(status) => write!(f, "status {status}"),
            Self::Class(class) => write!(f, "status {class}xx"),
            Self::Any => f.write_str("any status"),
        }
    }
}

impl JsonSchema for Status {
    fn schema_name() -> Cow<'static, str> {
        "Status".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"anyOf": [
            {"type": "integer", "minimum": 100, "maximum": 599},
            {"enum": ["1xx", "2xx", "3xx", "4xx", "5xx", "any"]},
        ]})
    }
}

/// A kind of error, or `any`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ErrorKind {
    Any,
    Closed,
    Aborted,
    Timeout,
    Http,
    Other,
}

impl ErrorKind {
    pub(crate) fn covers(self, thrown: ThrownKind) -> bool {
        matches!(
            (self, thrown),
            (Self::Any, _)
                | (Self::Closed, ThrownKind::Closed)
                | (Self::Aborted, ThrownKind::Aborted)
                | (Self::Timeout, ThrownKind::Timeout)
                | (Self::Http, ThrownKind::Http)
                | (Self::Other, ThrownKind::Other)
        )
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("an error"),
            kind => write!(f, "an error of kind `{}`", json::name_of(kind)),
        }
    }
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
    pub(crate) fn covers(self, end: &End) -> bool {
        match (self.error(), end) {
            (Some(kind), Some(thrown)) => kind.covers(thrown.kind),
            (kind, end) => kind.is_none() && end.is_none(),
        }
    }

    fn error(self) -> Option<ErrorKind> {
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

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.error() {
            Some(kind) => kind.fmt(f),
            None => f.write_str("a clean end"),
        }
    }
}

/// Notes are numbered events that are recognised by their text, whatever shape a transport gives them.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub(crate) struct Notes {
    /// The notes' names.
    #[serde(default)]
    notes: Many<NoteName>,
    /// In place of `notes`: those named 1 to this number.
    count: Option<usize>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a note's name")]
enum NoteName {
    Word(String),
    Number(u64),
}

impl Notes {
    pub(crate) fn check(&self) -> Result<(), String> {
        match self.count {
            Some(count) if count > MAX_NOTES => Err(format!("`count` is limited to {MAX_NOTES}")),
            _ => Ok(()),
        }
    }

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
