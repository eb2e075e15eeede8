//! A failure, written as a scenario and run again as one.

use std::sync::Arc;

use daemon_transport::TransportType;
use futures::future::try_join_all;

use super::trial::{FailedTrial, TrialRunner};
use crate::error::Error;
use crate::run::{CaseResult, Outcome};
use crate::scenario::Level;

/// How often the written scenario is run, with the full deadline.
pub(crate) const CONFIRMATIONS: usize = 4;

/// One distinct way in which the subject breaks the contract.
#[derive(Debug)]
pub struct Finding {
    /// How many of the [`CONFIRMATIONS`] failed in the same way.
    pub(crate) confirmed: usize,
    /// A run of the scenario that failed, or else the run in which it was found.
    pub(crate) result: CaseResult,
}

impl Finding {
    /// The id of the clause that takes the blame.
    pub fn clause(&self) -> &str {
        self.result.clause()
    }

    /// The transport that failed.
    pub fn transport(&self) -> TransportType {
        self.result.case.transport
    }

    /// `Fail`, `Warn` for a broken SHOULD, or `Error` if the driver crashed or hung.
    pub fn outcome(&self) -> Outcome {
        self.result.outcome
    }

    /// What was expected, and what happened.
    pub fn message(&self) -> &str {
        &self.result.message
    }

    /// The text of a scenario file that shows the failure.
    pub fn scenario(&self) -> &str {
        &self.result.case.source.text
    }

    /// How many steps that scenario has, with its set-up.
    pub fn steps(&self) -> usize {
        self.result.case.steps.len()
    }

    /// Where its scenario belongs.
    pub(crate) fn path(&self) -> &str {
        &self.result.case.source.path
    }

    pub(super) async fn confirm(
        trials: &TrialRunner,
        failure: FailedTrial,
        path: String,
    ) -> Result<Self, Error> {
        let blame = failure.step().blame;
        let outcome = match blame.level {
            _ if failure.broke_the_driver() => Outcome::Error,
            Level::Must => Outcome::Fail,
            Level::Should => Outcome::Warn,
        };
        let case = Arc::new(failure.script.ending_at(failure.failed_at).into_case(path)?);
        let mut results =
            try_join_all((0..CONFIRMATIONS).map(|_| trials.run(case.clone()))).await?;
        results.retain(|result| result.outcome == outcome);
        let confirmed = results.len();
        let result = results.pop().unwrap_or_else(|| {
            let mut found = failure.result;
            if let Some(it) = &mut found.evidence {
                it.line = case.steps[failure.failed_at].line;
            }
            CaseResult { case, outcome, ..found }
        });
        Ok(Self { confirmed, result })
    }
}
