//! A finished run, as every report sees it.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType;
use indexmap::IndexMap;

use super::faults::{self, Fault};
use super::scope::{Facts, Scope};
use super::text::listed;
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
    /// The command that updates the baseline, if the run only read one.
    pub(crate) baseline_update: Option<String>,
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

    /// What the verdict covers, and what it doesn't.
    pub(super) fn coverage(&self) -> Facts {
        let skips = skips(self.results).into_iter();
        let skips = skips.map(|(reason, count)| ("cases", format!("{count} skipped: {reason}")));
        self.facts().into_iter().chain(skips).collect()
    }

    /// The coverage without the skips.
    pub(super) fn facts(&self) -> Facts {
        let flaky = self.flaky().into_iter().map(|(name, tally)| {
            let counts = listed(tally.iter().map(|(outcome, count)| format!("{count} {outcome}")));
            ("flaky", format!("{name}: {counts}"))
        });
        let mut facts = self.scope.facts(self.wires());
        facts.extend(flaky);
        facts.extend(self.no_verdict.clone().map(|why| ("cause", why)));
        let is_outdated = self.results.iter().any(|result| result.stale.is_some());
        let update = self.baseline_update.clone().filter(|_| is_outdated);
        facts.extend(update.map(|command| ("to update", command)));
        facts
    }

    /// The cases whose rounds had different outcomes.
    pub(super) fn flaky(&self) -> IndexMap<&str, Tally> {
        let cases = self.results.chunk_by(|a, b| a.name() == b.name());
        let tallies = cases.map(|rounds| (rounds[0].name(), tally(rounds.iter())));
        tallies.filter(|(_, tally)| tally.len() > 1).collect()
    }

    /// Says so if the daemon isn't the fake's release. That is of no matter to the rules for any ACP server.
    pub(super) fn caveat(&self) -> Option<String> {
        self.daemon.as_ref()?.caveat().filter(|_| !self.scope.selection.only_acp_rules)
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

    /// The `blocked` and `error` results that no fault explains, grouped by cause.
    pub(super) fn obstacles(&self) -> Vec<Fault<'_>> {
        faults::obstacles(self.firsts(), &self.faults())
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
