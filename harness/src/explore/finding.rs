//! A failure, written as a scenario and run again as one.

use std::path::Path;
use std::sync::Arc;

use daemon_transport::TransportType;
use futures::future::join_all;

use super::print::scenario_text;
use crate::error::Error;
use crate::failure::{Blame, FailureKind};
use crate::run::{CaseResult, Outcome, Runner};
use crate::scenario::yaml::Source;
use crate::scenario::{Case, expand};

/// How often a failure is played again, with its disturbances and without.
pub(crate) const CONFIRMATIONS: usize = 4;

/// One distinct way in which the subject breaks the contract.
#[derive(Debug)]
pub struct Finding {
    /// How many of the [`CONFIRMATIONS`] failed in the same way.
    pub(crate) confirmed: usize,
    /// A run of the scenario that failed.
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

    /// `Fail`, `Warn` for a broken SHOULD, `Blocked` if the subject failed in the set-up, or `Error` if the driver
    /// crashed or hung.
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

    /// Plays the case as `run` would from a file at `path`. `None` if it never shows the symptom.
    pub(super) async fn confirm(
        runner: &Arc<Runner>,
        disturbed: &Case,
        path: &Path,
        symptom: &Symptom,
    ) -> Result<Option<Self>, Error> {
        let source = Source { path: path.display().to_string(), text: scenario_text(disturbed)? };
        let Some(case) = expand(source, &[disturbed.clause])?.pop() else { return Ok(None) };
        let mut results = rerun(runner, &Arc::new(case)).await;
        results.retain(|result| Symptom::of(result).as_ref() == Some(symptom));
        let confirmed = results.len();
        Ok(results.pop().map(|result| Self { confirmed, result }))
    }
}

pub(super) async fn rerun(runner: &Arc<Runner>, case: &Arc<Case>) -> Vec<CaseResult> {
    join_all((0..CONFIRMATIONS).map(|_| runner.run(case))).await
}

/// Failures with the same symptom are taken for one fault.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Symptom {
    transport: TransportType,
    /// The rule or the clause, if the case got as far as checking it.
    demand: Option<&'static str>,
    step: String,
    kind: FailureKind,
}

impl Symptom {
    /// `None` unless the subject or its driver failed. A disturbance may also keep a scripted mishap from striking, or
    /// a step of the harness from working, which says nothing of either.
    pub(super) fn of(result: &CaseResult) -> Option<Self> {
        let kind = result.failure_kind()?;
        let is_checked = matches!(result.outcome, Outcome::Fail | Outcome::Warn);
        matches!(kind.blame(), Blame::Rule | Blame::Driver).then(|| Self {
            transport: result.case.transport,
            demand: is_checked.then(|| result.case.demand().0),
            step: result.step_name().unwrap_or_default().into(),
            kind,
        })
    }
}
