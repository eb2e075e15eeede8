//! The arguments of steps that make calls.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::Value;

use super::{Bind, ErrorKind};
use crate::error::suggestion;
use crate::scenario::file::Many;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Call {
    #[serde(flatten)]
    pub(crate) request: CallRequest,
    #[serde(flatten)]
    pub(crate) expected: Expected,
    /// Makes the call again until its outcome is as expected, for a daemon that says "not yet".
    #[serde(default)]
    pub(crate) eventually: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Start {
    /// The call's name in later steps.
    #[serde(rename = "as")]
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) request: CallRequest,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Await {
    pub(crate) call: String,
    #[serde(flatten)]
    pub(crate) expected: Expected,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClientPrompt {
    /// The call's name in later steps.
    #[serde(rename = "as")]
    pub(crate) name: String,
    pub(crate) session: String,
    pub(crate) text: String,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CallRequest {
    /// A verb and a path, such as `GET /health`.
    #[schemars(with = "String")]
    pub(crate) request: RequestLine,
    /// Sent as JSON.
    pub(crate) body: Option<Value>,
    /// Added to `Authorization` and `Content-Type`, which they replace in any letter case. Null removes one.
    #[serde(default)]
    pub(crate) headers: BTreeMap<String, Option<String>>,
    pub(crate) timeout_ms: Option<u64>,
    /// Aborts the call before it is made.
    #[serde(default)]
    pub(crate) aborted: bool,
    #[serde(default)]
    pub(crate) discard_body: bool,
    /// Names to look up with the response's own method. The results are matched by `read`.
    pub(crate) read_headers: Option<Vec<String>>,
}

/// The outcome of a call. Without `status` and `error`, it must be a success. With both, either will do.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Expected {
    #[serde(default)]
    pub(crate) status: Many<Status>,
    #[serde(default)]
    pub(crate) error: Many<ErrorKind>,
    pub(crate) ok: Option<bool>,
    /// A pattern for the body as JSON, or for the result of the client's `prompt`.
    pub(crate) reply: Option<Value>,
    /// A pattern for the body as text.
    pub(crate) text: Option<Value>,
    /// A pattern for the headers, whose names are in lower case.
    pub(crate) reply_headers: Option<Value>,
    /// A pattern for the results of `readHeaders`.
    pub(crate) read: Option<Value>,
    /// A pattern for `{status, reply}`, where the two depend on each other.
    pub(crate) is: Option<Value>,
    /// The call takes at least this long.
    pub(crate) not_before_ms: Option<u64>,
    /// Binds variables from the body.
    #[serde(default)]
    pub(crate) bind: Bind,
}

impl Expected {
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Value> {
        [&self.reply, &self.text, &self.reply_headers, &self.read, &self.is].into_iter().flatten()
    }

    pub(crate) fn describes_a_response(&self) -> bool {
        !self.status.0.is_empty() || self.ok.is_some() || self.patterns().next().is_some()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct RequestLine {
    pub(crate) verb: String,
    /// A path under the daemon's URL, or a URL under `$elsewhere`.
    pub(crate) target: String,
}

impl TryFrom<String> for RequestLine {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
        let [verb, target] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("`{line}` is not a verb and a path, such as `GET /health`"));
        };
        let verb = verb.to_uppercase();
        if !VERBS.contains(&verb.as_str()) {
            return Err(format!("unknown HTTP verb `{verb}`{}", suggestion(&verb, VERBS)));
        }
        Ok(Self { verb, target: target.to_owned() })
    }
}

/// A status, a class such as `4xx`, or `any`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) enum Status {
    Exactly(i64),
    Class(i64),
    Any,
}

impl Status {
    pub(crate) const SUCCESS: Self = Self::Class(2);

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
