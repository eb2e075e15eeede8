//! Cases that did not pass, grouped by cause.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use daemon_transport::TransportType;
use indexmap::{IndexMap, IndexSet};

use super::grounds;
use crate::failure::{Failure, FailureKind};
use crate::run::{CaseResult, Outcome};

/// Cases that went wrong in the same way.
pub(super) struct Fault<'a> {
    /// Never empty. The quickest and shortest case is first.
    pub(super) cases: Vec<&'a CaseResult>,
}

/// The broken rules among `results`, in the order in which to mend them.
pub(super) fn broken_rules<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Vec<Fault<'a>> {
    ranked(results.filter(is_broken), |result| {
        (result.case.demand().0, result.case.basis, result.observed(), result.failure_kind())
    })
}

/// Grouped by the baseline's reasons, and not by the kind of failure, which a race can change from run to run.
pub(super) fn by_known_reason<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Vec<Fault<'a>> {
    ranked(results.filter(is_broken), |result| {
        (result.case.demand().0, result.case.basis, result.known.as_ref().map(|it| &it.reason))
    })
}

fn is_broken(result: &&CaseResult) -> bool {
    matches!(result.observed(), Outcome::Fail | Outcome::Warn)
}

/// Blocked and errored cases, grouped by kind of failure and step, since their rules are not the cause.
pub(super) fn obstacles<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Vec<Fault<'a>> {
    let stopped = results.filter(|it| matches!(it.outcome, Outcome::Blocked | Outcome::Error));
    ranked(stopped, |result| (result.failure_kind(), result.step_name()))
}

fn ranked<'a, Key: std::hash::Hash + Eq>(
    results: impl Iterator<Item = &'a CaseResult>,
    key: impl Fn(&'a CaseResult) -> Key,
) -> Vec<Fault<'a>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    results.for_each(|result| groups.entry(key(result)).or_default().push(result));
    let mut faults: Vec<_> = groups.into_values().map(Fault::new).collect();
    faults.sort_by_cached_key(|fault| {
        let example = fault.example();
        (example.observed(), example.case.basis, Reverse((fault.cases.len(), fault.wires().len())))
    });
    faults
}

impl<'a> Fault<'a> {
    fn new(mut cases: Vec<&'a CaseResult>) -> Self {
        cases.sort_by_key(|result| (result.case.long, result.case.slow, result.case.steps.len()));
        Self { cases }
    }

    pub(super) fn example(&self) -> &'a CaseResult {
        self.cases[0]
    }

    /// What the example expects, and how that goes wrong.
    pub(super) fn title(&self) -> String {
        let example = self.example();
        let symptom = example.failure_kind().map_or("", FailureKind::symptom);
        let in_set_up = example.observed() == Outcome::Blocked
            && example.failure.as_ref().is_some_and(Failure::blames_the_rule);
        let place = if in_set_up { "in its set-up: " } else { "" };
        crate::safety::secret::hide(&format!("{} ({place}{symptom})", example.case.title))
    }

    /// Whose demand is broken, and how strong it is. For an obstacle, `BLOCKED` or `ERROR`.
    pub(super) fn label(&self) -> String {
        let example = self.example();
        match example.observed() {
            Outcome::Fail | Outcome::Warn => grounds::label(example.case.basis, example.case.level),
            other => other.to_string().to_uppercase(),
        }
    }

    pub(super) fn wires(&self) -> BTreeSet<TransportType> {
        self.cases.iter().map(|result| result.case.transport).collect()
    }

    /// Such as "3 cases on rest, acp-ws".
    pub(super) fn reach(&self) -> String {
        let cases = super::text::counted(self.cases.len(), "case");
        format!("{cases} on {}", super::text::listed(self.wires()))
    }

    /// Why the baseline expects its cases, if it does.
    pub(super) fn reasons(&self) -> IndexSet<&'a str> {
        self.cases
            .iter()
            .filter_map(|result| Some(result.known.as_ref()?.reason.as_str()))
            .collect()
    }
}
