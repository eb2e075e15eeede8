//! The verdict in a few words.

use std::collections::HashSet;

use super::text::{counted, listed};
use super::verdict::Verdict;
use crate::contract::basis::Basis;
use crate::run::{CaseResult, Outcome};

impl Verdict<'_> {
    /// The words, and the outcome whose colour they take.
    pub(super) fn headline(&self) -> (String, Outcome) {
        let (words, tone) = match () {
            () if self.no_verdict.is_some() => return ("No verdict".into(), Outcome::Blocked),
            () if let Some(words) = self.failure_headline() => (words.into(), Outcome::Fail),
            () if self.has(Outcome::Blocked) || self.has(Outcome::Error) => (
                "Not shown to conform: some cases never reached their rules".into(),
                Outcome::Blocked,
            ),
            () if !self.conforms() => self.stale_headline(),
            () => self.success_headline(),
        };
        match self.flaky().len() {
            0 => (words, tone),
            count => (format!("{words} ({})", counted(count, "flaky case")), tone),
        }
    }

    fn has(&self, outcome: Outcome) -> bool {
        self.results.iter().any(|result| result.outcome == outcome)
    }

    /// Names the strongest demand that fails the run. Only a specification's MUST, or a user's own, denies conformance.
    fn failure_headline(&self) -> Option<&'static str> {
        let broken = self.results.iter().filter(|result| {
            result.outcome == Outcome::Fail || self.scope.strict && result.outcome == Outcome::Warn
        });
        let blames_the_fake = |it: &CaseResult| !it.case.needs.client && !self.judges_daemon();
        let strongest = broken.map(|it| (blames_the_fake(it), it.outcome, it.case.basis)).min()?;
        Some(match strongest {
            (true, ..) => "The daemon failed in cases that use no client",
            (_, Outcome::Warn, _) => "Fails --strict, with only warnings",
            (.., None | Some(Basis::Spec)) => "Does not conform",
            (.., Some(Basis::Draft)) => "Breaks a MUST of a draft",
            (.., Some(Basis::Advice)) => "Fails our advice: it can lose or leak data",
        })
    }

    /// For a run that fails only because it contradicts its baseline.
    fn stale_headline(&self) -> (String, Outcome) {
        let flaky = self.flaky();
        let is_fixed =
            |it: &CaseResult| it.outcome == Outcome::Pass && !flaky.contains_key(it.name());
        let stale = Vec::from_iter(self.distinct().filter(|(result, _)| result.stale.is_some()));
        if !self.unmatched.is_empty() || !stale.iter().all(|(result, _)| is_fixed(result)) {
            return ("The baseline is stale".into(), Outcome::Fail);
        }
        let new = self.distinct().filter(|(result, _)| result.outcome == Outcome::Warn).count();
        (format!("{} fixed, {new} new: update the baseline", stale.len()), Outcome::Known)
    }

    fn success_headline(&self) -> (String, Outcome) {
        let (words, tone) = match () {
            () if self.has(Outcome::Known) => ("matches its baseline", Outcome::Known),
            () if self.has(Outcome::Warn) => ("only warnings", Outcome::Warn),
            () => ("no failures", Outcome::Skip),
        };
        let (skipped, played): (Vec<_>, Vec<_>) =
            self.results.iter().partition(|result| result.outcome == Outcome::Skip);
        let [cases, count] = [self.results.len(), played.len()].map(|it| it / self.scope.rounds);
        if !self.complete() {
            return (format!("Partial run: {words} in {}", counted(count, "case")), tone);
        }
        let wires = match () {
            // A case for another kind of client is no gap in coverage.
            () if skipped.iter().all(|it| it.case.needs.wrong_kind.is_some()) => String::new(),
            () if !self.judges_daemon() && self.none_applies(&skipped, &played) => {
                format!(" on {}", listed(self.wires()))
            }
            () => return (format!("Partly checked: {words} in {count} of {cases} cases"), tone),
        };
        let conforms =
            if self.scope.selection.only_acp_rules { "Conforms to ACP" } else { "Conforms" };
        match tone {
            Outcome::Known => (format!("Matches its baseline{wires}"), tone),
            Outcome::Warn => (format!("{conforms}{wires}, with warnings"), tone),
            _ => (format!("{conforms}{wires}"), Outcome::Pass),
        }
    }

    /// Whether each skipped case needs a wire, an optional feature or a kind of client that no played case had.
    fn none_applies(&self, skipped: &[&CaseResult], played: &[&CaseResult]) -> bool {
        let had = || {
            let needs = played.iter().map(|result| &result.case.needs);
            needs.filter(|needs| needs.client || needs.program)
        };
        let features = Vec::from_iter(had().flat_map(|needs| &needs.features));
        let kinds = HashSet::<_>::from_iter(had().map(|needs| needs.typed));
        let wires = self.wires();
        !skipped.iter().flat_map(|result| result.case.forms()).any(|form| {
            kinds.contains(&form.needs.typed)
                && form
                    .needs
                    .transports
                    .iter()
                    .chain([&form.transport])
                    .all(|wire| wires.contains(wire))
                && form.needs.features.iter().all(|feature| features.contains(&feature))
        })
    }
}
