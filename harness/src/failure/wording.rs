//! Failures as sentences.

use std::fmt::{Display, Formatter, Result};

use serde_json::Value;

use super::{Actual, Excerpt, Expected, Failure, FailureKind, Hint};

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.expected {
            Expected::Unstated => self.actual.fmt(f),
            expected => write!(f, "expected {expected}, but {}", self.actual),
        }
    }
}

impl Display for Expected {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Fact(fact) => f.write_str(fact),
            Self::Match(it) => write!(f, "`{}` to be {}", it.field, it.pattern),
            Self::Unstated => f.write_str("the case to be played"),
        }
    }
}

impl Display for Actual {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Nothing(waited) => {
                write!(f, "that didn't happen within {} ms", waited.as_millis())
            }
            Self::NoEnd(ceiling) => {
                write!(f, "the step was still going after {} ms, its ceiling", ceiling.as_millis())
            }
            Self::Response { status, body } => write!(f, "got status {status} with {body}"),
            Self::Returned(result) => write!(f, "it returned {result}"),
            Self::RpcError(error) => write!(f, "got the JSON-RPC error {error}"),
            Self::Thrown(thrown) => write!(f, "got {thrown}"),
            Self::Took(time) => write!(f, "it took {} ms", time.as_millis()),
            Self::Value(Some(value)) => write!(f, "it is {value}"),
            Self::Value(None) => f.write_str("it is absent"),
            Self::Event(event) => write!(f, "got {event}"),
            Self::Note(name) => write!(f, "got note `{name}`"),
            Self::Id { id, after: Some(earlier) } => write!(f, "{id} came after {earlier}"),
            Self::Id { id: Value::Null, .. } => f.write_str("got no id"),
            Self::Id { id, .. } => write!(f, "got id {id}"),
            Self::End(None) => f.write_str("it ended cleanly"),
            Self::End(Some(thrown)) => write!(f, "it ended with {thrown}"),
            Self::Count { seen, hint: None } => write!(f, "the daemon has {seen}"),
            Self::Count { seen, hint: Some(Hint::NearMiss(miss)) } => {
                write!(f, "it saw {seen}; in the last that came close, {miss}")
            }
            Self::Count { seen, hint: Some(Hint::Latest(names)) } => {
                write!(f, "it saw {seen}; its last operations were [{}]", names.join(", "))
            }
            Self::Message(words) | Self::Busy { why: words, retry_after: None } => {
                f.write_str(words)
            }
            Self::Busy { why, retry_after: Some(pause) } => {
                write!(f, "{why}, and asks for a pause of {} s", pause.as_secs())
            }
            Self::Cause(cause, consequence) => write!(f, "{cause}; then {consequence}"),
        }
    }
}

impl Display for Excerpt {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&self.0)
    }
}

impl Display for FailureKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.pad(&crate::util::json::name_of(self))
    }
}

impl FailureKind {
    /// The kind in a few words, for the title of a fault.
    pub(crate) fn symptom(self) -> &'static str {
        match self {
            Self::Timeout => "it never happens",
            Self::Status => "wrong status",
            Self::Threw => "wrong error",
            Self::Early => "too soon",
            Self::Value => "wrong value",
            Self::State => "wrong state",
            Self::Event => "wrong event",
            Self::Id => "wrong id",
            Self::Ending => "wrong ending",
            Self::TooFew => "the daemon sees too little",
            Self::TooMany => "the daemon sees too much",
            Self::LostSession => "the session is lost",
            Self::Unauthorized => "a request has no token",
            Self::ForeignSession => "the session may be another's",
            Self::Unfired => "the scripted trouble never struck",
            Self::Unconnected => "no connection",
            Self::Inapplicable => "it doesn't apply",
            Self::DriverBroke => "the driver broke",
            Self::DriverHung => "the driver hung",
            Self::Bystander => "the harness's own call failed",
            Self::Scenario => "a mistake in the scenario",
            Self::Harness => "the harness failed",
            Self::Unavailable => "the daemon was busy or gone",
        }
    }
}

/// "a, b or c".
pub(crate) fn either(choices: impl IntoIterator<Item = String>) -> String {
    let mut choices: Vec<String> = choices.into_iter().collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}
