//! The stages of a run, which the library and every command share: load and select, start, play, and judge.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use tokio_util::sync::CancellationToken;

use super::Suite;
use crate::baseline::{Baseline, Client};
use crate::error::Error;
use crate::run::{CaseResult, Outcome, RealDaemon, Runner, Setup};
use crate::scenario::{Case, LeftOut, Selection, Sources};

/// A suite whose files have been read, and whose cases are selected.
pub(crate) struct Plan {
    pub(crate) selection: Selection,
    /// The selected cases, in the contract's order.
    cases: Vec<Arc<Case>>,
    /// Every case of the sources, selected or not.
    loaded: Vec<Arc<Case>>,
    sources: Sources,
    setup: Setup,
    rounds: usize,
    baseline: Baseline,
    write_baseline: Option<PathBuf>,
}

/// What came of a plan.
pub(crate) struct FinishedRun {
    /// In the order of the plan's cases, and judged by the baseline.
    pub(crate) results: Vec<CaseResult>,
    /// How many cases were kept from finishing.
    pub(crate) unfinished: usize,
    /// Why there is no verdict, if there is none. The baseline is then not written.
    pub(crate) no_verdict: Option<String>,
    /// What is stale in the baseline, whichever cases ran.
    pub(crate) unmatched: Vec<String>,
    /// Why the baseline could not be written.
    pub(crate) write_error: Option<Error>,
}

impl FinishedRun {
    /// The results, if they give a verdict.
    pub(crate) fn into_results(self) -> Result<Vec<CaseResult>, Error> {
        self.no_verdict.map_or(Ok(self.results), |why| Err(Error::new(why)))
    }
}

impl Plan {
    pub(crate) fn new(suite: Suite) -> Result<Self, Error> {
        let Suite { allow_prompts, show_values, sources, write_baseline, rounds, .. } = suite;
        let real = suite.real.transpose()?;
        let real = real.map(|real| RealDaemon { allow_prompts, show_values, ..real });
        let loaded = sources.load(suite.selection.judged)?;
        let mut baseline =
            suite.baseline.as_deref().map_or(Ok(Baseline::empty()), Baseline::read)?;
        if let Some(path) = &write_baseline {
            baseline = baseline.or_stored_at(path)?;
        }
        let edition = suite.contract.transpose()?.unwrap_or(baseline.edition());
        let selection = Selection { edition, ..suite.selection };
        let cases = loaded.iter().filter(|case| selection.includes(case)).cloned().collect();
        let mut setup = Setup { real, ..suite.setup };
        if let Some(program) = &mut setup.program {
            program.asked.clone_from(&selection.transports);
        }
        Ok(Self { selection, cases, loaded, sources, setup, rounds, baseline, write_baseline })
    }

    pub(crate) fn cases(&self) -> &[Arc<Case>] {
        &self.cases
    }

    /// Narrows the selection.
    pub(crate) fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        self.cases.retain(|case| keep(case));
    }

    /// The loaded cases that the selection leaves out for this reason.
    pub(crate) fn left_out_as(&self, reason: LeftOut) -> impl Iterator<Item = &Arc<Case>> {
        self.loaded.iter().filter(move |case| self.selection.why_left_out(case) == Some(reason))
    }

    /// A line for each reason that some of the user's own cases are left out, or were skipped in `results`.
    pub(crate) fn left_out_notes(&self, results: &[CaseResult]) -> Vec<String> {
        let skipped = results.iter().filter(|result| result.outcome == Outcome::Skip);
        let skips: HashMap<_, _> =
            skipped.map(|result| (result.name(), result.message())).collect();
        self.sources.left_out(&self.loaded, |case| match self.selection.why_left_out(case) {
            // Filters leave out most of a suite, and the headline says so. Only added scenarios need a note.
            Some(LeftOut::Filtered) if self.sources.add_scenarios.is_empty() => None,
            Some(reason) => Some(reason.to_string()),
            None => skips.get(&*case.name).map(ToString::to_string),
        })
    }

    pub(crate) fn has_real_daemon(&self) -> bool {
        self.setup.real.is_some()
    }

    pub(crate) async fn start(&self) -> Result<Arc<Runner>, Error> {
        self.setup.clone().start().await
    }

    /// Yields results as they come. No case starts once `stopping` is cancelled, and a drop ends those that are running.
    pub(crate) fn play<'a>(
        &'a self,
        runner: &Arc<Runner>,
        stopping: &'a CancellationToken,
    ) -> impl Stream<Item = CaseResult> + use<'a> {
        let rounds = in_starting_order(self.cases.clone()).into_iter().cycle().take(self.planned());
        runner.run_all(rounds.take_while(|_| !stopping.is_cancelled())).map(|mut result| {
            // A baseline that is about to be rewritten needs the results as they are.
            if self.write_baseline.is_none() {
                self.judge(&mut result);
            }
            result
        })
    }

    /// Closes the runner, and sums up the results of [`play`](Self::play). Writes the baseline if that was asked for.
    pub(crate) fn finish(&mut self, runner: &Runner, mut results: Vec<CaseResult>) -> FinishedRun {
        runner.close();
        let places: HashMap<_, usize> =
            self.cases.iter().map(|case| &*case.name).zip(0..).collect();
        results.sort_by_cached_key(|result| places.get(result.name()).copied());
        let unfinished = self.planned() - results.len();
        let no_verdict = runner.no_verdict(&results, unfinished);
        let mut write_error = None;
        if let Some(path) = &self.write_baseline {
            if no_verdict.is_none() {
                let (client, selection) = (Client::of(runner, &self.selection), &self.selection);
                write_error =
                    self.baseline.rewrite(path, &results, &client, &self.loaded, selection).err();
            }
            results.iter_mut().for_each(|result| self.judge(result));
        }
        FinishedRun {
            results,
            unfinished,
            no_verdict,
            unmatched: self.unmatched(runner),
            write_error,
        }
    }

    /// Starts, plays and finishes, with nothing to interrupt it.
    pub(super) async fn complete(&mut self) -> Result<(Arc<Runner>, FinishedRun), Error> {
        let runner = self.start().await?;
        let results = self.play(&runner, &CancellationToken::new()).collect().await;
        let finished = self.finish(&runner, results);
        Ok((runner, finished))
    }

    pub(super) fn judge(&self, result: &mut CaseResult) {
        self.baseline.judge(result);
    }

    pub(super) fn unmatched(&self, runner: &Runner) -> Vec<String> {
        let client = Client::of(runner, &self.selection);
        self.baseline.unmatched(&client, &self.loaded, self.selection.judged)
    }

    fn planned(&self) -> usize {
        self.cases.len().saturating_mul(self.rounds)
    }
}

/// Long, waiting and slow cases start first, so that none is left to run alone at the end. For the same reason, a
/// program's cases in which nothing goes wrong start last: it is in the others that it may hang.
pub(super) fn in_starting_order(mut cases: Vec<Arc<Case>>) -> Vec<Arc<Case>> {
    cases.sort_by_key(|case| {
        (!case.long, Reverse(case.needs.waiting_ms), !case.slow, case.needs.program_success)
    });
    cases
}
