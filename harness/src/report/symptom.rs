//! Whether two cases stopped in the same way, so that one entry of a report can stand for both.
//!
//! The test is strict, since a wrong match hides a bug. Many bugs share a message such as "that didn't happen".

use std::collections::BTreeSet;
use std::sync::LazyLock;

use daemon_transport::TransportType;
use regex::Regex;
use serde_json::Value;

use crate::failure::FailureKind;
use crate::run::CaseResult;
use crate::scenario::PlannedStep;
use crate::util::json;

/// The rule that a request without the token breaks.
const TOKEN_RULE: &str = "auth.1";
/// Arguments that name a handle or give a count, and don't say what a step is about.
const INCIDENTAL: [&str; 7] = ["as", "atLeast", "atMost", "bind", "call", "from", "times"];

static UNSTEADY: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    let expression =
        format!(r"{uuid}|127\.0\.0\.1:\d+|\d{{13}}|\d+ ms|its last operations were .*");
    Regex::new(&expression).expect("it is valid")
});

/// A message without the ids, ports, times and history that differ from case to case.
pub(super) fn steady(message: &str) -> String {
    UNSTEADY.replace_all(message, "…").into_owned()
}

/// How a case stopped.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Symptom<'a> {
    NoToken(TransportType),
    AtStep {
        transport: TransportType,
        kind: FailureKind,
        step: &'a str,
        /// The values among the step's arguments.
        asked: BTreeSet<String>,
        /// What came in place of what it expected.
        actual: String,
    },
}

impl<'a> Symptom<'a> {
    /// `None` if the case stopped outside its steps.
    pub(super) fn of(result: &'a CaseResult) -> Option<Self> {
        let (transport, kind) = (result.case.transport, result.failure_kind()?);
        if kind == FailureKind::Unauthorized {
            return Some(Self::NoToken(transport));
        }
        let step = result.case.steps.get(result.step_number()?.checked_sub(1)?)?;
        let actual = steady(&result.failure.as_ref()?.actual.to_string());
        Some(Self::AtStep { transport, kind, step: step.name(), asked: values(step), actual })
    }

    /// The ways in which the bug behind this failure would block other cases.
    pub(super) fn caused_by(failed: &'a CaseResult) -> impl Iterator<Item = Self> {
        let lacks_token = failed.rule() == Some(TOKEN_RULE);
        Self::of(failed)
            .into_iter()
            .chain(lacks_token.then_some(Self::NoToken(failed.case.transport)))
    }
}

/// The strings, numbers and flags in a step's arguments.
fn values(step: &PlannedStep) -> BTreeSet<String> {
    let arguments = match &step.body[step.name()] {
        Value::Object(fields) => {
            let essential = fields.iter().filter(|(key, _)| !INCIDENTAL.contains(&key.as_str()));
            essential.map(|(_, value)| value).collect()
        }
        shorthand => vec![shorthand],
    };
    let all = arguments.into_iter().flat_map(json::descendants);
    all.filter(|it| !it.is_object() && !it.is_array()).map(Value::to_string).collect()
}
