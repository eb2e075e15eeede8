//! Runs a generated script, and tells which of its steps failed.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;

use super::script::{GeneratedScript, ScriptStep};
use crate::error::Error;
use crate::failure::FailureKind;
use crate::run::{CaseResult, Outcome, Runner};
use crate::scenario::Case;

/// The runner, shared by the search and by shrinking, which together use no more than `jobs` drivers.
#[derive(Clone)]
pub(super) struct TrialRunner {
    runner: Arc<Runner>,
    free_jobs: Arc<Semaphore>,
    pub(super) jobs: usize,
}

/// How long a step may wait. A miss of less than the full deadline is never reported by itself.
#[derive(Clone, Copy)]
pub(super) enum DeadlineLength {
    Full,
    /// For a step that is expected to pass, in a run that only guides shrinking.
    Medium,
    /// For a step that is expected to time out.
    Short,
}

pub(super) struct FailedTrial {
    pub(super) script: GeneratedScript,
    /// The position of the step that failed.
    pub(super) failed_at: usize,
    pub(super) kind: FailureKind,
    pub(super) result: CaseResult,
}

impl FailedTrial {
    pub(super) fn step(&self) -> &ScriptStep {
        &self.script.steps[self.failed_at]
    }

    pub(super) fn broke_the_driver(&self) -> bool {
        matches!(self.kind, FailureKind::DriverBroke | FailureKind::DriverHung)
    }

    /// Whether the step waited out its deadline: for an answer, a count or a state.
    pub(super) fn timed_out(&self) -> bool {
        match self.kind {
            FailureKind::Timeout | FailureKind::TooFew => true,
            FailureKind::TooMany => self.step().name == "daemon.open",
            FailureKind::State => self.step().arguments["eventually"] == true,
            _ => false,
        }
    }

    pub(super) fn has_symptom_of(&self, other: &Self) -> bool {
        (self.step().kind(), self.kind) == (other.step().kind(), other.kind)
    }
}

impl TrialRunner {
    pub(super) fn new(runner: Arc<Runner>, jobs: usize) -> Self {
        Self { runner, free_jobs: Arc::new(Semaphore::new(jobs)), jobs }
    }

    fn deadline(&self, length: DeadlineLength) -> Duration {
        let full = self.runner.deadline();
        let (part, least_ms) = match length {
            DeadlineLength::Full => return full,
            DeadlineLength::Medium => (4, 1000),
            DeadlineLength::Short => (16, 150),
        };
        (full / part).max(Duration::from_millis(least_ms)).min(full)
    }

    /// Runs the script as soon as a job is free. `length` chooses each step's deadline.
    pub(super) fn attempt<H>(
        &self,
        script: GeneratedScript,
        length: H,
    ) -> impl Future<Output = Result<Option<FailedTrial>, Error>> + use<H>
    where
        H: Fn(&GeneratedScript, usize) -> DeadlineLength + Send + 'static,
    {
        self.spawn(move |trials| async move {
            let mut case = script.whole().into_case("explored.yaml".into())?;
            for (position, step) in case.steps.iter_mut().enumerate() {
                step.deadline = Some(trials.deadline(length(&script, position)));
            }
            let result = trials.runner.run(&Arc::new(case)).await;
            if result.outcome == Outcome::Pass {
                return Ok(None);
            }
            match result.failure_kind().zip(result.step_number()) {
                // A failure of the harness says nothing about the subject, and must not be saved as a finding.
                None | Some((FailureKind::Harness | FailureKind::Scenario, _)) => {
                    Err(Error::new(result.message))
                }
                Some((kind, number)) => {
                    Ok(Some(FailedTrial { script, failed_at: number - 1, kind, result }))
                }
            }
        })
    }

    /// Runs a case as `run` would.
    pub(super) fn run(&self, case: Arc<Case>) -> impl Future<Output = Result<CaseResult, Error>> {
        self.spawn(|trials| async move { Ok(trials.runner.run(&case).await) })
    }

    fn spawn<T, F, W>(&self, work: W) -> impl Future<Output = Result<T, Error>> + use<T, F, W>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + Send,
        W: FnOnce(Self) -> F + Send + 'static,
    {
        let (trials, free_jobs) = (self.clone(), self.free_jobs.clone());
        let task = AbortOnDropHandle::new(tokio::spawn(async move {
            let _job = free_jobs.acquire().await;
            work(trials).await
        }));
        async { task.await.map_err(|cause| Error::new(format!("the harness failed: {cause}")))? }
    }
}
