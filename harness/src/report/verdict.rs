//! A finished run, as every report sees it.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType;
use indexmap::IndexMap;

use super::faults::{self, Fault};
use super::scope::{Facts, Scope};
use super::text::counted;
use crate::contract::basis::Basis;
use crate::contract::clause::Clause;
use crate::run::{CaseResult, Outcome};
use crate::scenario::Judged;
use crate::stage::Identity;

pub(crate) struct Verdict<'a> {
    pub(crate) subject: &'a str,
    /// `None` if the cases ran on fakes.
    pub(crate) daemon: Option<Identity>,
    pub(crate) scope: Scope,
    /// In the contract's order. With `--repeat`, a case is there once for each round.
    pub(crate) results: &'a [CaseResult],
    /// The baseline's names and globs that match no case.
    pub(crate) unmatched: Vec<String>,
    /// How many cases an interruption kept from finishing.
    pub(crate) unfinished: usize,
    /// Why there is no verdict, if there is none.
    pub(crate) no_verdict: Option<String>,
    /// The command that runs a case again.
    pub(crate) rerun: &'a dyn Fn(&CaseResult) -> String,
}

pub(super) type Tally = BTreeMap<Outcome, usize>;

/// Clauses against transports.
pub(super) struct Matrix {
    pub(super) transports: BTreeSet<TransportType>,
    pub(super) rows: Vec<(&'static Clause, Vec<Tally>)>,
}

impl Verdict<'_> {
    pub(crate) fn conforms(&self) -> bool {
        self.unmatched.is_empty() && !self.results.iter().any(|result| self.fails(result))
    }

    pub(super) fn judges_daemon(&self) -> bool {
        self.scope.selection.judged == Judged::Daemon
    }

    pub(super) fn fails(&self, result: &CaseResult) -> bool {
        result.outcome.fails_the_run(self.scope.strict) || result.stale.is_some()
    }

    /// Whether every case of the edition had its turn. The long ones may be left out.
    pub(super) fn complete(&self) -> bool {
        self.scope.is_whole_edition() && self.unfinished == 0
    }

    /// The verdict in a few words, and the outcome whose colour they take.
    pub(super) fn headline(&self) -> (String, Outcome) {
        let has = |outcome| self.results.iter().any(|result| result.outcome == outcome);
        let is_skipped = |result: &&CaseResult| result.outcome == Outcome::Skip;
        // Skipping a case that is for another kind of client, or for a program on another wire, is no gap in coverage.
        let wires = self.wires();
        let mut gaps = self.results.iter().filter(is_skipped);
        let has_gaps = gaps.any(|CaseResult { case, .. }| {
            case.needs.wrong_kind.is_none()
                && (!case.needs.program || wires.contains(&case.transport))
        });
        let cases = self.results.len() / self.scope.rounds;
        let played = cases - self.results.iter().filter(is_skipped).count() / self.scope.rounds;
        let (words, tone) = match () {
            () if self.no_verdict.is_some() => return ("No verdict".into(), Outcome::Blocked),
            () if let Some(words) = self.failure_headline() => {
                return (words.into(), Outcome::Fail);
            }
            () if has(Outcome::Blocked) || has(Outcome::Error) => {
                return (
                    "Not shown to conform: some cases never reached their rules".into(),
                    Outcome::Blocked,
                );
            }
            () if !self.conforms() => return ("The baseline is stale".into(), Outcome::Fail),
            () if has(Outcome::Known) => ("Matches its baseline", Outcome::Known),
            () if has(Outcome::Warn) => ("Only warnings", Outcome::Warn),
            () => ("No failures", Outcome::Skip),
        };
        let conforms =
            if self.scope.selection.only_acp_rules { "Conforms to ACP" } else { "Conforms" };
        match () {
            () if !self.complete() => (
                format!("Partial run: {} in {}", words.to_lowercase(), counted(played, "case")),
                tone,
            ),
            () if has_gaps => (
                format!("Partly checked: {} in {played} of {cases} cases", words.to_lowercase()),
                tone,
            ),
            () if tone == Outcome::Skip => (conforms.into(), Outcome::Pass),
            () if tone == Outcome::Warn => (format!("{conforms}, with warnings"), tone),
            () => (words.into(), tone),
        }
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

    /// What the verdict covers, and what it doesn't.
    pub(super) fn coverage(&self) -> Facts {
        let mut facts = self.scope.facts(self.wires());
        facts.extend(self.no_verdict.clone().map(|why| ("cause", why)));
        let skips = skips(self.results).into_iter();
        facts.extend(skips.map(|(reason, count)| ("cases", format!("{count} skipped: {reason}"))));
        facts
    }

    /// The transports on which a case was played.
    pub(super) fn wires(&self) -> BTreeSet<TransportType> {
        let played = self.results.iter().filter(|result| result.outcome != Outcome::Skip);
        played.map(|result| result.case.transport).collect()
    }

    pub(super) fn provenance(&self) -> Facts {
        self.scope.provenance()
    }

    /// The faults that the baseline doesn't expect. Every `fail` and `warn` is in exactly one.
    pub(super) fn faults(&self) -> Vec<Fault<'_>> {
        faults::broken_rules(self.firsts().filter(|result| result.known.is_none()))
    }

    /// The faults that the baseline expects.
    pub(super) fn known_faults(&self) -> Vec<Fault<'_>> {
        faults::broken_rules(self.firsts().filter(|result| result.known.is_some()))
    }

    /// The same cases, with one group for each rule and reason.
    pub(super) fn known_by_reason(&self) -> Vec<Fault<'_>> {
        faults::by_known_reason(self.firsts().filter(|result| result.known.is_some()))
    }

    /// The `blocked` and `error` results, grouped by cause.
    pub(super) fn obstacles(&self) -> Vec<Fault<'_>> {
        faults::obstacles(self.firsts())
    }

    fn firsts(&self) -> impl Iterator<Item = &CaseResult> {
        self.distinct().map(|(result, _)| result)
    }

    /// All that is wrong with the baseline.
    pub(crate) fn stale(&self) -> Vec<&str> {
        let contradicted = self.distinct().filter_map(|(result, _)| result.stale.as_ref());
        self.unmatched.iter().chain(contradicted).map(String::as_str).collect()
    }

    /// The first result for each case and outcome, and how many rounds gave it.
    pub(super) fn distinct(&self) -> impl Iterator<Item = (&CaseResult, usize)> {
        let mut distinct = IndexMap::new();
        for result in self.results {
            distinct.entry((result.name(), result.outcome)).or_insert((result, 0)).1 += 1;
        }
        distinct.into_values()
    }

    pub(super) fn totals(&self) -> Tally {
        tally(self.results.iter())
    }

    pub(super) fn totals_by_wire(&self) -> BTreeMap<TransportType, Tally> {
        let on = |wire| tally(self.results.iter().filter(|result| result.case.transport == wire));
        self.transports().into_iter().map(|wire| (wire, on(wire))).collect()
    }

    /// The transports that have a result, even if only a skip.
    fn transports(&self) -> BTreeSet<TransportType> {
        self.results.iter().map(|result| result.case.transport).collect()
    }

    pub(super) fn by_clause(&self) -> impl Iterator<Item = &[CaseResult]> {
        self.results.chunk_by(|a, b| a.clause() == b.clause())
    }

    pub(super) fn matrix(&self) -> Matrix {
        let transports = self.transports();
        let rows = self.by_clause().map(|own| {
            let on = |transport: &TransportType| {
                tally(own.iter().filter(|result| result.case.transport == *transport))
            };
            (own[0].case.clause, transports.iter().map(on).collect())
        });
        Matrix { rows: rows.collect(), transports }
    }
}

fn tally<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Tally {
    let mut counts = Tally::new();
    results.for_each(|result| *counts.entry(result.outcome).or_default() += 1);
    counts
}

/// How many results were skipped for each reason.
pub(super) fn skips(results: &[CaseResult]) -> IndexMap<&str, usize> {
    let mut reasons = IndexMap::new();
    for result in results.iter().filter(|result| result.outcome == Outcome::Skip) {
        *reasons.entry(result.message.as_str()).or_default() += 1;
    }
    reasons
}
