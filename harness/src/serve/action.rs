//! The steps of a script: what a turn says, and a scenario's steps on the daemon.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

/// The prefix of the steps that a script shares with scenarios.
pub(crate) const DAEMON_STEP: &str = "daemon.";
const NAMES: &[&str] = &["say", "think", "ask", "update", "wait", "fail", "stop", "hang"];

/// One thing to do. In text, `$prompt` stands for the prompt.
#[derive(JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub(super) enum Action {
    /// Streams text as the answer.
    Say(String),
    /// Streams text as thoughts.
    Think(String),
    /// Asks for permission. A refusal ends the turn.
    Ask(Ask),
    /// Sends a `session_update` event with this `update`.
    Update(Map<String, Value>),
    /// Waits this many milliseconds.
    Wait(u32),
    /// Ends the turn with `turn_error` and this message.
    Fail(String),
    /// Ends the turn with this `stopReason`.
    Stop(String),
    /// Leaves the turn running until it is cancelled.
    Hang,
    /// A scenario's step, which is parsed once its variables are known.
    #[schemars(skip)]
    Daemon(Value),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ask {
    /// The tool call's title.
    pub(super) title: String,
    /// The tool call's kind, such as `edit` or `execute`.
    #[serde(default = "other_kind")]
    pub(super) kind: String,
    /// What is said after a refusal.
    #[serde(default)]
    pub(super) refused: String,
}

fn other_kind() -> String {
    "other".into()
}

// By hand, because a derived fallback would buffer the step, and `say: 1.10` would no longer be text.
impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ActionVisitor)
    }
}

struct ActionVisitor;

impl<'de> Visitor<'de> for ActionVisitor {
    type Value = Action;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a step")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Action, E> {
        match name {
            "hang" => Ok(Action::Hang),
            _ if name.starts_with(DAEMON_STEP) => Ok(Action::Daemon(name.into())),
            _ if NAMES.contains(&name) => Err(E::custom(format!("`{name}` needs a value"))),
            _ => Err(E::unknown_variant(name, NAMES)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Action, A::Error> {
        let name: String =
            map.next_key()?.ok_or_else(|| A::Error::custom("a step needs a name"))?;
        let action = match name.as_str() {
            "say" => Action::Say(map.next_value()?),
            "think" => Action::Think(map.next_value()?),
            "ask" => Action::Ask(map.next_value()?),
            "update" => Action::Update(map.next_value()?),
            "wait" => Action::Wait(map.next_value()?),
            "fail" => Action::Fail(map.next_value()?),
            "stop" => Action::Stop(map.next_value()?),
            "hang" => map.next_value().map(|()| Action::Hang)?,
            _ if name.starts_with(DAEMON_STEP) => {
                Action::Daemon(json!({&name: map.next_value::<Value>()?}))
            }
            _ => return Err(A::Error::unknown_variant(&name, NAMES)),
        };
        match map.next_key::<IgnoredAny>()? {
            Some(_) => Err(A::Error::custom(format!(
                "a step has one name, but there is more after `{name}`; is a `-` missing?"
            ))),
            None => Ok(action),
        }
    }
}
