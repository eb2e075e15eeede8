//! Whether two cases stopped in the same way, so that one entry of a report can stand for both.
//!
//! The tests are strict, since a wrong match hides a bug. Many bugs share a message such as "that didn't happen".

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::failure::FailureKind;
use crate::run::CaseResult;
use crate::scenario::PlannedStep;
use crate::step::{Actor, Step};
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

/// How a case stopped, and what led there.
pub(super) struct Symptom<'a> {
    result: &'a CaseResult,
    /// The values among the arguments of the step that failed.
    asked: BTreeSet<String>,
    /// What came in place of what that step expected.
    actual: String,
    /// The kinds of step that acted until then, and all that the fake and the harness's own clients were told.
    acts: BTreeSet<(&'a str, String)>,
}

impl<'a> Symptom<'a> {
    /// `None` if the case stopped outside its steps.
    pub(super) fn of(result: &'a CaseResult) -> Option<Self> {
        let played = result.case.steps.get(..result.step_number()?)?;
        let acts = played.iter().filter(|step| step.role.acts).flat_map(|step| {
            let is_the_subjects = Step::actor(step.name()) == Some(Actor::Subject);
            let told = if is_the_subjects { BTreeSet::new() } else { values(step) };
            told.into_iter().chain([String::new()]).map(|value| (step.name(), value))
        });
        let actual = steady(&result.failure.as_ref()?.actual.to_string());
        Some(Self { result, asked: values(played.last()?), actual, acts: acts.collect() })
    }

    /// Whether this case did all that the other did, and then failed a like check of the same clause in the same way.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let (case, other_case) = (&self.result.case, &other.result.case);
        let is_narrower = |a: &Self, b: &Self| !a.asked.is_empty() && a.asked.is_subset(&b.asked);
        self.stops_like(other)
            && (self.asked == other.asked || is_narrower(self, other) || is_narrower(other, self))
            && case.clause.id == other_case.clause.id
            && self.acts.is_superset(&other.acts)
            && (other_case.daemon == case.daemon || other_case.daemon == Default::default())
    }

    /// Whether this blocked case stopped at the very check that the other is about.
    pub(super) fn is_blocked_by(&self, other: &Self) -> bool {
        if self.result.failure_kind() == Some(FailureKind::Unauthorized) {
            return other.result.rule() == Some(TOKEN_RULE)
                && other.result.case.transport == self.result.case.transport;
        }
        self.stops_like(other) && self.asked == other.asked
    }

    fn stops_like(&self, other: &Self) -> bool {
        let way = |it: &'a CaseResult| (it.case.transport, it.failure_kind(), it.step_name());
        self.actual == other.actual && way(self.result) == way(other.result)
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
