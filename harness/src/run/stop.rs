//! Why a case stopped short of its last step.

use serde_json::Value;

use crate::driver::Fault;
use crate::scenario::pattern;

pub(super) type Checked<T = ()> = Result<T, Stop>;

#[derive(Debug, Clone)]
pub(super) enum Stop {
    /// The transport did not do what the step expects. May hold the expected and the actual value, for a diff.
    Unmet(String, Option<(String, String)>),
    /// The step failed, but another clause's fault was in its way.
    Obstructed(String),
    /// The driver crashed or broke the protocol.
    Broken(String),
    /// The driver stopped answering.
    Hung(String),
    /// The step can't be carried out as it is written.
    Unplayable(String),
}

const DIFF_BYTES: usize = 8 << 10;

impl Stop {
    pub(super) fn unmet(expected: impl std::fmt::Display, actual: impl std::fmt::Display) -> Self {
        Self::Unmet(format!("expected {expected}, but {actual}"), None)
    }

    /// For a request whose transport is not meant to throw.
    pub(super) fn from_fault(action: &str, fault: Fault) -> Self {
        match fault {
            Fault::Thrown(thrown) => Self::unmet(
                format_args!("`{action}` to succeed"),
                format_args!("it threw {thrown}"),
            ),
            Fault::Broken(how) => Self::broken(&how),
        }
    }

    pub(super) fn broken(how: &str) -> Self {
        Self::Broken(format!("the driver {how}"))
    }

    pub(super) fn map_text(self, change: impl Fn(&str) -> String) -> Self {
        match self {
            Self::Unmet(message, diff) => Self::Unmet(
                change(&message),
                diff.map(|(expected, actual)| (change(&expected), change(&actual))),
            ),
            Self::Obstructed(message) => Self::Obstructed(change(&message)),
            Self::Broken(message) => Self::Broken(change(&message)),
            Self::Hung(message) => Self::Hung(change(&message)),
            Self::Unplayable(message) => Self::Unplayable(change(&message)),
        }
    }
}

impl From<fake_daemon::ScriptError> for Stop {
    fn from(cause: fake_daemon::ScriptError) -> Self {
        // The transport's own doing can cost it a session, so this is no fault of the scenario.
        Self::unmet("the daemon to be able to take this step", cause)
    }
}

/// Matches `actual`, known as `place`, against a pattern.
pub(super) fn expect_match(place: &str, expected: &Value, actual: &Value) -> Checked {
    let pretty = |value: &Value| {
        let text = format!("{value:#}");
        text[..text.floor_char_boundary(DIFF_BYTES)].to_owned()
    };
    match pattern::mismatch(place, expected, Some(actual)) {
        None => Ok(()),
        Some(message) => {
            Err(Stop::Unmet(message, Some((pretty(&literal(expected)), pretty(actual)))))
        }
    }
}

/// A pattern without its `$exactly` wrappers, which would make every line of a diff differ.
fn literal(pattern: &Value) -> Value {
    match pattern {
        Value::Object(fields) => fields.get("$exactly").cloned().unwrap_or_else(|| {
            fields.iter().map(|(key, field)| (key.clone(), literal(field))).collect()
        }),
        other => other.clone(),
    }
}

/// "a, b or c".
pub(super) fn either(choices: impl IntoIterator<Item = String>) -> String {
    let mut choices: Vec<String> = choices.into_iter().collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}
