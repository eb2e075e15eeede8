//! Why a case stopped: what a step expected, and what actually happened. `wording` turns that into a sentence.

pub(crate) mod diff;
mod pattern_words;
mod wording;

use std::fmt::Display;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

pub(crate) use self::pattern_words::pattern_in_words;
pub(crate) use self::wording::either;
use crate::driver::RequestError;
use crate::driver::protocol::Thrown;
use crate::scenario::pattern;
use crate::util::json;

const EXCERPT_BYTES: usize = 300;

pub(crate) type Checked<T = ()> = Result<T, Failure>;

/// The way in which a case failed, whatever its clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FailureKind {
    /// Nothing came before the deadline.
    Timeout,
    /// A call was answered with another status, or was answered where it should have thrown.
    Status,
    /// The transport threw where it shouldn't, or threw another kind of error.
    Threw,
    /// A call settled too soon.
    Early,
    /// A reply, an event or a bound value doesn't match its pattern.
    Value,
    /// The transport's `type`, `supportsReplay` or `connected` is wrong.
    State,
    /// An event came out of turn, twice or damaged.
    Event,
    /// An event's id is wrong.
    Id,
    /// A subscription ended too soon, or in the wrong way.
    Ending,
    /// The daemon saw too few operations, or has too few sockets open.
    TooFew,
    /// The daemon saw too many operations, or has too many sockets open.
    TooMany,
    /// The transport made the daemon drop a session or a turn that the scenario needs.
    LostSession,
    /// A request lacked the token, which breaks `auth` and hides all else.
    Unauthorized,
    /// The next step would change a session on a real daemon, with no proof that the run made it.
    ForeignSession,
    /// A scripted mishap, such as a `daemon.answer`, never struck, so the transport never faced it.
    Unfired,
    /// The harness's own client couldn't connect, so it asked nothing.
    Unconnected,
    /// The case turned out not to apply. It is skipped, so no result has this kind.
    #[doc(hidden)]
    Inapplicable,
    /// The driver crashed, broke the protocol, or changes a kind of value that the case holds.
    DriverBroke,
    /// The driver stopped answering.
    DriverHung,
    /// The daemon gave one of the harness's own clients an answer that the scenario doesn't expect.
    Bystander,
    /// The step can't be carried out as it is written.
    Scenario,
    /// The harness or its machine failed, as when file descriptors run out.
    Harness,
    /// A real daemon was busy or gone, or sent more than a run can hold.
    Unavailable,
}

/// The party at fault. Outcomes and the run's verdict follow from this alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blame {
    /// The subject, under the case's rule.
    Rule,
    /// The subject, but not under this rule, which went unchecked.
    Obstacle,
    Driver,
    Scenario,
    /// The machine, or the state of a real daemon.
    Circumstances,
    Nobody,
}

impl FailureKind {
    pub(crate) fn blame(self) -> Blame {
        use FailureKind::*;
        match self {
            Timeout | Status | Threw | Early | Value | State | Event | Id | Ending | TooFew
            | TooMany | LostSession => Blame::Rule,
            Unauthorized | ForeignSession | Unfired | Unconnected => Blame::Obstacle,
            Inapplicable => Blame::Nobody,
            DriverBroke | DriverHung => Blame::Driver,
            Bystander | Scenario => Blame::Scenario,
            Harness | Unavailable => Blame::Circumstances,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Failure {
    pub(crate) kind: FailureKind,
    pub(crate) expected: Expected,
    pub(crate) actual: Box<Actual>,
}

#[derive(Debug, Clone)]
pub(crate) enum Expected {
    /// Completes "expected …".
    Fact(String),
    Match(Box<Comparison>),
    /// No particular expectation: the message is the actual outcome alone.
    Unstated,
}

/// A value that doesn't match its pattern.
#[derive(Debug, Clone)]
pub(crate) struct Comparison {
    /// The first place where they differ, such as `reply.agents[0].name`.
    pub(crate) field: String,
    pub(crate) pattern: Excerpt,
    /// Every place where they differ, with a little around it.
    pub(crate) diff: Vec<diff::DiffLine>,
}

#[derive(Debug, Clone)]
pub(crate) enum Actual {
    /// The step waited this long since the last sign of progress.
    Nothing(Duration),
    /// The step still made progress when it reached its ceiling.
    NoEnd(Duration),
    Response {
        status: i64,
        body: Excerpt,
    },
    Returned(Excerpt),
    RpcError(Excerpt),
    Thrown(Thrown),
    Took(Duration),
    /// `None` is a field that is absent.
    Value(Option<Excerpt>),
    Event(Excerpt),
    Note(String),
    /// An id, and the one before it where that matters.
    Id {
        id: Value,
        after: Option<i64>,
    },
    /// How a subscription ended. `None` is a clean end.
    End(Option<Thrown>),
    Count {
        seen: usize,
        hint: Option<Hint>,
    },
    /// A ready-made message from the daemon, the driver or the system.
    Message(String),
    /// A real daemon is busy, and may have asked for a pause.
    Busy {
        why: String,
        retry_after: Option<Duration>,
    },
    /// A root cause, and the failure that it led to.
    Cause(String, Failure),
}

/// What the daemon saw in place of the expected operations.
#[derive(Debug, Clone)]
pub(crate) enum Hint {
    NearMiss(Failure),
    Latest(Vec<String>),
}

/// The start of a value as JSON, or of a pattern in words. The whole may be megabytes.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt(pub(crate) String);

impl Excerpt {
    pub(crate) fn of(value: &Value) -> Self {
        Self(json::brief(value, EXCERPT_BYTES))
    }

    pub(crate) fn of_pattern(pattern: &Value) -> Self {
        Self(pattern_in_words(pattern, EXCERPT_BYTES))
    }

    pub(crate) fn mentions(&self, text: &str) -> bool {
        self.0.contains(text)
    }
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, expected: impl Display, actual: Actual) -> Self {
        Self { kind, expected: Expected::Fact(expected.to_string()), actual: actual.into() }
    }

    pub(crate) fn message(kind: FailureKind, what: impl Display) -> Self {
        Self::from_actual(kind, Actual::Message(what.to_string()))
    }

    pub(crate) fn from_actual(kind: FailureKind, actual: Actual) -> Self {
        Self { kind, expected: Expected::Unstated, actual: actual.into() }
    }

    pub(crate) fn scenario(mistake: impl Display) -> Self {
        Self::message(FailureKind::Scenario, mistake)
    }

    /// `reason` completes "skipped:".
    pub(crate) fn inapplicable(reason: &str) -> Self {
        Self::message(FailureKind::Inapplicable, reason)
    }

    pub(crate) fn harness(what: impl Display) -> Self {
        Self::message(FailureKind::Harness, what)
    }

    /// For a request to the driver that has no result.
    pub(crate) fn from_request_error(expected: impl Display, error: RequestError) -> Self {
        match error {
            RequestError::Thrown(thrown) => {
                Self::new(FailureKind::Threw, expected, Actual::Thrown(thrown))
            }
            RequestError::Misbehaved(how) => Self::new(
                FailureKind::Value,
                expected,
                Actual::Message(format!("the client {how}")),
            ),
            RequestError::Broken(how) => Self::broken(&how),
        }
    }

    /// `how` completes "the driver …".
    pub(crate) fn broken(how: &str) -> Self {
        Self::message(FailureKind::DriverBroke, format_args!("the driver {how}"))
    }

    /// Wraps this failure in its root cause, which takes the blame.
    pub(crate) fn because(self, kind: FailureKind, cause: impl Display) -> Self {
        Self::from_actual(kind, Actual::Cause(cause.to_string(), self))
    }

    pub(crate) fn of_kind(self, kind: FailureKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn blames_the_rule(&self) -> bool {
        self.kind.blame() == Blame::Rule
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        match &*self.actual {
            Actual::Busy { retry_after, .. } => *retry_after,
            Actual::Cause(_, consequence) => consequence.retry_after(),
            _ => None,
        }
    }

    /// The HTTP status in an error that the subject threw.
    pub(crate) fn thrown_status(&self) -> Option<i64> {
        let (Actual::Thrown(thrown) | Actual::End(Some(thrown))) = &*self.actual else {
            return None;
        };
        thrown.status
    }

    pub(crate) fn comparison(&self) -> Option<&Comparison> {
        match &self.expected {
            Expected::Match(comparison) => Some(comparison),
            Expected::Fact(_) | Expected::Unstated => None,
        }
    }
}

/// Matches `actual`, known as `name`, against a pattern.
pub(crate) fn expect_match(name: &str, expected: &Value, actual: &Value) -> Checked {
    let Some(mismatch) = pattern::mismatch(expected, Some(actual)) else { return Ok(()) };
    let comparison = Comparison {
        field: crate::safety::text::cut(&format!("{name}{}", mismatch.path()), EXCERPT_BYTES),
        pattern: Excerpt::of_pattern(mismatch.pattern),
        diff: diff::against_pattern(expected, actual),
    };
    Err(Failure {
        kind: FailureKind::Value,
        expected: Expected::Match(comparison.into()),
        actual: Actual::Value(mismatch.actual.map(Excerpt::of)).into(),
    })
}
