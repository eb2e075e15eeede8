//! The order of a search: each case undisturbed, then each single disturbance, then pairs.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use super::disturbance::{Catalogue, Disturbance, can_disturb};
use super::finding::Finding;
use super::triage::{Judgement, Triage, check_circumstances};
use super::trial::Trial;
use crate::contract::built_in::CLIENT_CLAUSES;
use crate::error::{Error, suggestion};
use crate::run::{CaseResult, Outcome, Runner};
use crate::scenario::Case;
use crate::suite::Plan;

/// Passes a client's timers of up to a second.
pub(crate) const DEFAULT_DELAY: Duration = Duration::from_millis(1200);
/// How many pairs follow the single disturbances, unless the number of runs is given.
const DEFAULT_PAIRS: usize = 1000;

#[derive(Debug, Clone)]
pub(crate) struct Search {
    pub(crate) seed: u64,
    /// The most disturbed runs.
    pub(crate) runs: Option<usize>,
    pub(crate) delay: Duration,
    /// The ids of the clauses to leave out.
    pub(crate) skipped: Vec<String>,
    pub(crate) max_findings: usize,
    /// Where reports say that the scenarios of findings are.
    pub(crate) folder: PathBuf,
}

/// What a search has done so far. It outlives a search that is interrupted.
#[derive(Default)]
pub(crate) struct Tally {
    /// The cases that can't be disturbed.
    pub(crate) timed: usize,
    /// The cases that passed undisturbed, and those that didn't.
    pub(crate) passing: usize,
    pub(crate) failing: usize,
    /// The runs with one disturbance, and with two.
    pub(crate) singles: usize,
    pub(crate) pairs: usize,
    /// The runs that failed as an earlier finding does.
    pub(crate) repeats: usize,
    pub(crate) inconclusive: usize,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) enum Progress<'a> {
    Ran { stage: &'static str, done: usize, planned: usize },
    Inconclusive(&'a str),
    Found(&'a Finding),
}

type Report<'a> = dyn FnMut(Progress<'_>) -> Result<(), Error> + Send + 'a;

impl Default for Search {
    fn default() -> Self {
        let (seed, runs, skipped, folder) = Default::default();
        Self { seed, runs, delay: DEFAULT_DELAY, skipped, max_findings: usize::MAX, folder }
    }
}

impl Search {
    pub(crate) async fn run(
        &self,
        plan: &Plan,
        runner: &Arc<Runner>,
        tally: &mut Tally,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let cases = self.choose_cases(plan, runner, tally)?;
        let passed = self.play_undisturbed(&cases, runner, tally, report).await?;
        let mut catalogue = Catalogue::default();
        let mut singles = Vec::new();
        for result in passed {
            let trial = |it| Trial { case: result.case.clone(), disturbances: vec![it] };
            singles.extend(catalogue.disturbances(&result).into_iter().map(trial));
        }
        if singles.is_empty() {
            return Err(Error::new(
                "no case ran: none both passes undisturbed and reaches the daemon; see `run`",
            ));
        }
        let triage = Triage::new(runner.clone(), self.delay, self.folder.clone());
        let singles = self.sample(singles, self.runs.unwrap_or(usize::MAX));
        let harmless = self.play("single disturbances", singles, &triage, runner, tally, report);
        let harmless = harmless.await?;
        let left = self.runs.map_or(DEFAULT_PAIRS, |runs| runs - tally.singles);
        let pairs = self.sample(pairs_of(&harmless), left);
        self.play("pairs", pairs, &triage, runner, tally, report).await.map(drop)
    }

    /// The cases that the subject can play and that can be disturbed, in the seed's order.
    fn choose_cases(
        &self,
        plan: &Plan,
        runner: &Runner,
        tally: &mut Tally,
    ) -> Result<Vec<Arc<Case>>, Error> {
        let of_cases = plan.cases().iter().map(|case| case.clause);
        let known =
            BTreeSet::from_iter(of_cases.chain(CLIENT_CLAUSES.iter().copied()).map(|it| &it.id));
        if let Some(id) = self.skipped.iter().find(|id| !known.contains(id)) {
            let hint = suggestion(id, known);
            return Err(Error::new(format!("can't skip the unknown clause `{id}`{hint}")));
        }
        let mut cases = plan.cases().to_vec();
        cases.retain(|case| case.needs.client && !self.skipped.contains(&case.clause.id));
        let selected = cases.len();
        cases.retain(|case| runner.skip_reason(case).is_none());
        let playable = cases.len();
        cases.retain(|case| can_disturb(case));
        tally.timed = playable - cases.len();
        let complaint = match () {
            () if !runner.has_fetch() && runner.program().is_none() => {
                "exploring needs a subject with `fetch`"
            }
            () if self.runs == Some(0) => "the number of cases is 0",
            () if selected == 0 => "none is selected",
            () if playable == 0 => "the subject can play none of those that are selected",
            () if cases.is_empty() => "all that are selected race a timer or take seconds",
            () => {
                cases.sort_by_cached_key(|case| self.rank(&case.name));
                return Ok(cases);
            }
        };
        Err(Error::new(format!("no case ran: {complaint}")))
    }

    /// The results of those that pass, in the cases' order. A search of few runs needs no more cases than runs.
    async fn play_undisturbed(
        &self,
        cases: &[Arc<Case>],
        runner: &Arc<Runner>,
        tally: &mut Tally,
        report: &mut Report<'_>,
    ) -> Result<Vec<CaseResult>, Error> {
        let (wanted, mut passed) = (self.runs.unwrap_or(usize::MAX), Vec::new());
        let mut planned = 0;
        while passed.len() < wanted && planned < cases.len() {
            let batch =
                Vec::from_iter(cases[planned..].iter().take(wanted - passed.len()).cloned());
            planned += batch.len();
            let mut results = runner.run_all(batch).boxed();
            while let Some(result) = results.next().await {
                check_circumstances(&result)?;
                if result.outcome == Outcome::Pass {
                    tally.passing += 1;
                    passed.push(result);
                } else {
                    tally.failing += 1;
                }
                let done = tally.passing + tally.failing;
                report(Progress::Ran { stage: "undisturbed cases", done, planned })?;
            }
        }
        passed.sort_by_cached_key(|result| self.rank(&result.case.name));
        Ok(passed)
    }

    /// Returns the trials that passed.
    async fn play(
        &self,
        stage: &'static str,
        trials: Vec<Trial>,
        triage: &Triage,
        runner: &Runner,
        tally: &mut Tally,
        report: &mut Report<'_>,
    ) -> Result<Vec<Trial>, Error> {
        let (planned, mut done, mut passed) = (trials.len(), 0, Vec::new());
        let (mut waiting, mut running) = (trials.into_iter(), FuturesUnordered::new());
        while tally.findings.len() < self.max_findings {
            for trial in waiting.by_ref().take(runner.capacity() - running.len()) {
                running.push(async move { (triage.judge(&trial).await, trial) });
            }
            let Some((judgement, trial)) = running.next().await else { break };
            *if trial.disturbances.len() == 1 { &mut tally.singles } else { &mut tally.pairs } += 1;
            match judgement? {
                Judgement::Passed => passed.push(trial),
                Judgement::Repeat => tally.repeats += 1,
                Judgement::Found(it) => report(Progress::Found(tally.findings.push_mut(*it)))?,
                Judgement::Inconclusive(why) => {
                    tally.inconclusive += 1;
                    report(Progress::Inconclusive(&why))?;
                }
            }
            done += 1;
            report(Progress::Ran { stage, done, planned })?;
        }
        Ok(passed)
    }

    /// The first `count` in the seed's order.
    fn sample(&self, mut trials: Vec<Trial>, count: usize) -> Vec<Trial> {
        trials.sort_by_cached_key(|trial| self.rank((&trial.case.name, &trial.disturbances)));
        trials.truncate(count);
        trials
    }

    /// A hash and not a shuffle, so that a case whose traffic varies between runs moves no other.
    fn rank(&self, item: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.seed, item).hash(&mut hasher);
        hasher.finish()
    }
}

/// Every two of these single disturbances that belong to one case.
fn pairs_of(singles: &[Trial]) -> Vec<Trial> {
    let (mut earlier, mut pairs) = (HashMap::<_, Vec<Disturbance>>::new(), Vec::new());
    for Trial { case, disturbances } in singles {
        let others = earlier.entry(&case.name).or_default();
        for other in others.iter() {
            let mut disturbances = [&[*other], &disturbances[..]].concat();
            disturbances.sort();
            pairs.push(Trial { case: case.clone(), disturbances });
        }
        others.extend(disturbances);
    }
    pairs
}
