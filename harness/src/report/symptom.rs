//! Whether two cases stopped in the same way, so that one entry of a report can stand for both.
//!
//! The test is strict, since a wrong match hides a bug. Many bugs share a message such as "that didn't happen".

use std::collections::BTreeSet;
use std::sync::LazyLock;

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

/// Whether a blocked case stopped at the very check that `failed` is about, and got the same.
pub(super) fn is_blocked_by(blocked: &CaseResult, failed: &CaseResult) -> bool {
    blocked.case.transport == failed.case.transport
        && match blocked.failure_kind() {
            Some(FailureKind::Unauthorized) => failed.rule() == Some(TOKEN_RULE),
            _ => symptom(blocked).is_some_and(|own| Some(own) == symptom(failed)),
        }
}

/// The kind of failure, the step and what it asked for, and what came instead. `None` if the case stopped outside its steps.
fn symptom(result: &CaseResult) -> Option<impl PartialEq> {
    let step = result.case.steps.get(result.step_number()?.checked_sub(1)?)?;
    let actual = steady(&result.failure.as_ref()?.actual.to_string());
    Some((result.failure_kind(), step.name(), values(step), actual))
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
