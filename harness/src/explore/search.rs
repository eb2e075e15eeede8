//! Runs generated cases in order, and follows up each failure that isn't a repeat.

use std::path::PathBuf;
use std::pin::pin;
use std::sync::{Arc, PoisonError, RwLock};

use daemon_transport::TransportType;
use futures::StreamExt;

use super::finding::Finding;
use super::known::{Cause, KnownCauses};
use super::model::{self, Setting};
use super::plan;
use super::shrink::shrink;
use super::trial::{DeadlineLength, FailedTrial, TrialRunner};
use crate::error::Error;
use crate::scenario::yaml::Source;

/// Cases are started this many times `jobs` ahead, so that a slow one leaves no job idle.
const LOOKAHEAD: usize = 4;

/// A progress report from a search.
pub(crate) enum SearchProgress<'a> {
    /// This many cases are done.
    Ran(usize),
    /// A case has failed.
    Shrinking(TransportType),
    Found(&'a Finding),
}

/// How the cases of a search ended.
#[derive(Debug, Default)]
pub(crate) struct SearchTally {
    pub(crate) cases: usize,
    /// Stopped by a failure that was already reported, or by a skipped clause.
    pub(crate) cut_short: usize,
    pub(crate) findings: Vec<Finding>,
}

pub(super) struct Search {
    pub(super) trials: TrialRunner,
    /// Cases take these in turn.
    pub(super) settings: Vec<Setting>,
    pub(super) seed: u64,
    pub(super) cases: usize,
    pub(super) max_findings: usize,
    pub(super) folder: PathBuf,
}

impl Search {
    /// Fills in `tally` as it goes, so that an interrupted search keeps what it has found.
    pub(super) async fn run(
        &self,
        tally: &mut SearchTally,
        mut report: impl FnMut(SearchProgress<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let known = Arc::new(RwLock::new(KnownCauses::default()));
        let attempts = futures::stream::iter(0..self.cases).map(|case| {
            let (setting, known) = (self.setting(case).clone(), known.clone());
            let script = model::script(&setting, &plan::actions(&plan::generate(self.seed, case)));
            self.trials.attempt(script, move |script, step| {
                let is_known = setting.skipped.contains(script.steps[step].blame.clause())
                    || known.read().unwrap_or_else(PoisonError::into_inner).explains(script, step);
                if is_known { DeadlineLength::Short } else { DeadlineLength::Full }
            })
        });
        let mut attempts = pin!(attempts.buffered(self.trials.jobs.saturating_mul(LOOKAHEAD)));
        while tally.findings.len() < self.max_findings
            && let Some(attempt) = attempts.next().await
        {
            if let Some(failure) = attempt?.filter(|failure| !failure.step().excused) {
                match self.follow_up(tally.cases, failure, &known, &mut report).await? {
                    Some(finding) => {
                        report(SearchProgress::Found(tally.findings.push_mut(finding)))?
                    }
                    None => tally.cut_short += 1,
                }
            }
            tally.cases += 1;
            report(SearchProgress::Ran(tally.cases))?;
        }
        Ok(())
    }

    fn setting(&self, case: usize) -> &Setting {
        &self.settings[case % self.settings.len()]
    }

    /// A user may have edited an earlier finding, so a file that holds anything else is left alone.
    fn free_path(&self, stem: &str, failure: &FailedTrial) -> Result<String, Error> {
        let case = failure.script.ending_at(failure.failed_at).into_case(format!("{stem}.yaml"))?;
        let names = (2..u32::MAX).map(|number| format!("{stem}-{number}"));
        let mut paths =
            [stem.into()].into_iter().chain(names).map(|it| self.folder.join(it + ".yaml"));
        let free = paths.find(|path| {
            path.symlink_metadata().is_err()
                || path.is_file() && Source::read(path).is_ok_and(|it| it.text == case.source.text)
        });
        Ok(free.unwrap_or_default().display().to_string())
    }

    async fn follow_up(
        &self,
        case: usize,
        failure: FailedTrial,
        known: &RwLock<KnownCauses>,
        report: &mut impl FnMut(SearchProgress<'_>) -> Result<(), Error>,
    ) -> Result<Option<Finding>, Error> {
        let known = || known.write().unwrap_or_else(PoisonError::into_inner);
        let (setting, blame) = (self.setting(case), failure.step().blame);
        if !setting.reports(failure.step()) || known().explains(&failure.script, failure.failed_at)
        {
            return Ok(None);
        }
        report(SearchProgress::Shrinking(setting.transport))?;
        let plan = plan::generate(self.seed, case);
        let shrunk = shrink(&self.trials, setting, plan, &failure).await?;
        // Only the first failure is sure to have had the full deadline, so it stands if the shrunk one doesn't.
        for (failure, is_sure) in shrunk.map(|it| (it, false)).into_iter().chain([(failure, true)])
        {
            let cause = Cause::of(&failure);
            if !setting.reports(failure.step()) || known().has_reported(&cause) {
                known().learn_dead_end(cause, blame);
                break;
            }
            let name = format!("{}-{}-{case}", failure.step().blame.clause(), self.seed);
            let path = self.free_path(&name, &failure)?;
            let finding = Finding::confirm(&self.trials, failure, path).await?;
            if is_sure || finding.confirmed > 0 {
                known().learn(cause);
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }
}
