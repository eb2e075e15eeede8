//! Cases that did not pass, grouped by cause.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use daemon_transport::TransportType;
use indexmap::{IndexMap, IndexSet};

use super::grounds;
use super::symptom::{Symptom, steady};
use super::text::{counted, listed};
use crate::contract::basis::Basis;
use crate::contract::clause::Harm;
use crate::failure::{Failure, FailureKind};
use crate::run::{CaseResult, Outcome};
use crate::safety::secret::hide;

/// The cases that break one rule, those of the rules that rely on it, and those that it blocks.
pub(super) struct Fault<'a> {
    /// Never empty. The first is the example: of the rule's own cases, the quickest and shortest of those with most weight.
    pub(super) cases: Vec<&'a CaseResult>,
}

/// The faults' titles in their order, for the tests of the mutants.
pub fn fault_titles(results: &[CaseResult]) -> Vec<String> {
    broken_rules(results.iter()).iter().map(Fault::title).collect()
}

/// The broken rules among `results`, in the order in which to mend them.
pub(super) fn broken_rules<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Vec<Fault<'a>> {
    let (broken, others): (Vec<_>, Vec<_>) = results.partition(|it| it.observed().is_breach());
    // A rule without a `breach`, or a whole clause, may stand for several demands. The kind tells them apart.
    let demand = |result: &CaseResult| {
        (result.case.demand().0, result.failure_kind().filter(|_| breach(result).is_none()))
    };
    // Each transport has its own code, so a rule explains another only on the same one.
    let mut parts = grouped(broken.into_iter(), |result| (demand(result), result.case.transport));
    while let Some((effect, cause)) = next_consequence(&parts) {
        let cases = std::mem::take(&mut parts[effect].cases);
        parts[cause].cases.extend(cases);
        parts.remove(effect);
    }
    let mut by_cause = IndexMap::<_, Vec<_>>::new();
    for part in parts {
        by_cause.entry(demand(part.example())).or_default().extend(part.cases);
    }
    let faults = by_cause.into_iter().map(|(cause, cases)| {
        let mut fault = Fault::new(cases);
        fault.cases.sort_by_key(|result| demand(result) != cause);
        fault
    });
    let blocked = others.into_iter().filter(|result| result.outcome == Outcome::Blocked);
    ranked(with_blocked(faults.collect(), blocked))
}

/// Adds each blocked case to the fault that has its symptom. If several have, the run doesn't show which is the cause.
fn with_blocked<'a>(
    mut faults: Vec<Fault<'a>>,
    blocked: impl Iterator<Item = &'a CaseResult>,
) -> Vec<Fault<'a>> {
    let symptoms = faults.iter().map(|it| it.cases.iter().flat_map(|it| Symptom::caused_by(it)));
    let symptoms = Vec::from_iter(symptoms.map(HashSet::<_>::from_iter));
    for result in blocked {
        let Some(own) = Symptom::of(result) else { continue };
        let mut causes = (0..faults.len()).filter(|at| symptoms[*at].contains(&own));
        if let (Some(cause), None) = (causes.next(), causes.next()) {
            faults[cause].cases.push(result);
        }
    }
    faults
}

/// The position of a fault that may be no more than the effect of another, and that of the other.
fn next_consequence(faults: &[Fault]) -> Option<(usize, usize)> {
    faults.iter().enumerate().find_map(|(effect, fault)| {
        let relied_on = fault.example().case.rule?.relies_on.0.iter();
        let mut causes = relied_on
            .filter_map(|id| faults.iter().position(|it| it.explains(fault.example(), id)));
        Some((effect, causes.find(|cause| *cause != effect)?))
    })
}

/// Grouped by the baseline's reasons, and not by the kind of failure, which a race can change from run to run.
pub(super) fn by_known_reason<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Vec<Fault<'a>> {
    ranked(grouped(results.filter(|it| it.observed().is_breach()), |result| {
        (result.case.demand().0, result.case.basis, result.known.as_ref().map(|it| &it.reason))
    }))
}

/// Blocked and errored cases that are in none of the `faults`. They are grouped by kind of failure and step, since their
/// rules are not the cause.
pub(super) fn obstacles<'a>(
    results: impl Iterator<Item = &'a CaseResult>,
    faults: &[Fault],
) -> Vec<Fault<'a>> {
    let explained = faults.iter().flat_map(|fault| &fault.cases);
    let explained = BTreeSet::from_iter(explained.map(|it| (it.name(), it.outcome)));
    let stopped = results.filter(|it| {
        matches!(it.outcome, Outcome::Blocked | Outcome::Error)
            && !explained.contains(&(it.name(), it.outcome))
    });
    ranked(grouped(stopped, |result| (result.failure_kind(), result.step_name())))
}

fn grouped<'a, Key: Hash + Eq>(
    results: impl Iterator<Item = &'a CaseResult>,
    key: impl Fn(&'a CaseResult) -> Key,
) -> Vec<Fault<'a>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    results.for_each(|result| groups.entry(key(result)).or_default().push(result));
    groups.into_values().map(Fault::new).collect()
}

fn ranked(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by_cached_key(|fault| {
        let (harm, reach) = (fault.harm(), (fault.cases.len(), fault.wires().len()));
        (harm.is_none(), harm, weight(fault.example()), Reverse(reach))
    });
    faults
}

/// Failures sort before warnings, and a specification before a draft and our advice.
fn weight(result: &CaseResult) -> (Outcome, Option<Basis>) {
    (result.observed(), result.case.basis)
}

/// Whose demand is broken, and how strong it is. For a case that never reached its rule, `BLOCKED` or `ERROR`.
fn label(result: &CaseResult) -> String {
    match result.observed() {
        Outcome::Fail | Outcome::Warn => grounds::label(result.case.basis, result.case.level),
        other => other.to_string().to_uppercase(),
    }
}

fn breach(result: &CaseResult) -> Option<&'static str> {
    result.case.rule?.breach.as_deref()
}

impl<'a> Fault<'a> {
    fn new(mut cases: Vec<&'a CaseResult>) -> Self {
        cases.sort_by_key(|it| (weight(it), it.case.long, it.case.slow, it.case.steps.len()));
        Self { cases }
    }

    pub(super) fn example(&self) -> &'a CaseResult {
        self.cases[0]
    }

    /// What went wrong. No two faults of a list have the same.
    pub(super) fn title(&self) -> String {
        let example = self.example();
        let symptom = example.failure_kind().map_or("", FailureKind::symptom);
        if example.observed().is_breach() {
            let (id, case) = (example.case.demand().0, &example.case.title);
            let unnamed = || format!("Not met: {case} (`{id}`, {symptom})");
            return hide(&breach(example).map_or_else(unnamed, Into::into));
        }
        let in_set_up = example.failure.as_ref().is_some_and(Failure::blames_the_rule);
        match example.step_name() {
            Some(step) if in_set_up => format!("The set-up stops at `{step}`: {symptom}"),
            Some(step) => format!("The case stops at `{step}`: {symptom}"),
            None => format!("The case can't be played: {symptom}"),
        }
    }

    /// Whether it breaks the rule `id` on `effect`'s transport. It must weigh as much, or its label would understate `effect`.
    fn explains(&self, effect: &CaseResult, id: &str) -> bool {
        self.example().case.transport == effect.case.transport
            && weight(self.example()) <= weight(effect)
            && self.cases.iter().any(|result| result.rule() == Some(id))
    }

    /// How to mend it, if its rule says.
    pub(super) fn fix(&self) -> Option<&'static str> {
        self.example().broken_rule()?.fix.as_deref()
    }

    /// The worst that breaking its rules can cost.
    pub(super) fn harm(&self) -> Option<Harm> {
        self.cases.iter().filter_map(|result| result.broken_rule()?.harm).min()
    }

    /// Its cases, with one group for each message. The example's is first.
    pub(super) fn symptoms(&self) -> Vec<Vec<&'a CaseResult>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        self.cases.iter().for_each(|it| groups.entry(steady(&it.message)).or_default().push(*it));
        groups.into_values().collect()
    }

    /// The cases of each other rule that is broken here, perhaps as a result of the example's.
    pub(super) fn consequences(&self) -> Vec<Self> {
        let broken = self.cases.iter().copied().filter(|it| it.observed().is_breach());
        grouped(broken, |it| it.case.demand().0).into_iter().skip(1).collect()
    }

    pub(super) fn label(&self) -> String {
        label(self.example())
    }

    /// Counts the cases to which its label doesn't apply, as in " (2 OUR ADVICE, 1 BLOCKED)". Empty if there are none.
    pub(super) fn other_labels(&self) -> String {
        let mut counts = IndexMap::<_, usize>::new();
        self.cases.iter().for_each(|result| *counts.entry(label(result)).or_default() += 1);
        let others = counts.iter().skip(1).map(|(label, count)| format!("{count} {label}"));
        if counts.len() == 1 { String::new() } else { format!(" ({})", listed(others)) }
    }

    pub(super) fn wires(&self) -> BTreeSet<TransportType> {
        self.cases.iter().map(|result| result.case.transport).collect()
    }

    /// Such as "3 cases on rest, acp-ws".
    pub(super) fn reach(&self) -> String {
        let cases = counted(self.cases.len(), "case");
        format!("{cases} on {}", listed(self.wires()))
    }

    /// Why the baseline expects its cases, if it does.
    pub(super) fn reasons(&self) -> IndexSet<&'a str> {
        self.cases
            .iter()
            .filter_map(|result| Some(result.known.as_ref()?.reason.as_str()))
            .collect()
    }
}
