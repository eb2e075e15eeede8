//! The verdict on one case, with its evidence.

use std::sync::Arc;
use std::time::Duration;

use fake_daemon::Flow;
use serde::Serialize;

use crate::contract::clause::Rule;
use crate::error::Error;
use crate::failure::diff::DiffLine;
use crate::failure::{Blame, Failure, FailureKind};
use crate::safety::secret;
use crate::scenario::template::Variables;
use crate::scenario::{Case, Level, PlannedStep};
use crate::stage::{MemoryShare, TakenMessage, TraceLine};

/// The verdict on one case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// The transport did all that the scenario expects.
    Pass,
    /// A MUST was broken, or advice that guards against lost or leaked data.
    Fail,
    /// A SHOULD was broken, or other advice.
    Warn,
    /// The set-up failed, or another fault was in the way, so the rule was not checked.
    Blocked,
    /// The driver, the scenario or the circumstances were at fault, so nothing is known of the subject.
    Error,
    /// The case doesn't apply, and was not run.
    Skip,
    /// A failure that the baseline expects.
    Known,
}

impl Outcome {
    /// The outcome's explanation, for a report's legend.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Pass => "The subject did all that the case expects.",
            Self::Fail => "The subject broke a MUST, or our advice where data is at risk.",
            Self::Warn => {
                "The subject broke a SHOULD, or other advice of ours. That fails the run only with `--strict`."
            }
            Self::Blocked => {
                "Something else went wrong first, so the case's rule was not checked. That fails the run."
            }
            Self::Error => {
                "The driver, the scenario or the circumstances were at fault, and not the subject."
            }
            Self::Skip => "The case doesn't apply, and was not played.",
            Self::Known => "The case did not pass, as the baseline expects.",
        }
    }

    /// Whether the case's own rule was broken.
    pub(crate) fn is_breach(self) -> bool {
        matches!(self, Self::Fail | Self::Warn)
    }

    pub(crate) fn fails_the_run(self, strict: bool) -> bool {
        matches!(self, Self::Fail | Self::Blocked | Self::Error) || (strict && self == Self::Warn)
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&crate::util::json::name_of(self))
    }
}

/// What came of one case.
#[derive(Debug)]
pub struct CaseResult {
    pub(crate) case: Arc<Case>,
    pub(crate) outcome: Outcome,
    pub(crate) failure: Option<Failure>,
    /// The failure in words, or the reason for a skip.
    pub(crate) message: String,
    pub(crate) attempts: usize,
    pub(crate) notices: Vec<String>,
    pub(crate) duration: Duration,
    pub(crate) evidence: Option<Evidence>,
    /// The variables that the steps bound.
    pub(crate) bound: Variables,
    /// What an audit's steps got from the daemon.
    pub(crate) taken: Vec<TakenMessage>,
    /// What passed between the subject and the fake, in the order of the steps.
    pub(crate) traffic: Vec<Traffic>,
    /// Keeps `bound` and `taken` counted against the run's memory limit.
    pub(crate) memory: Option<Arc<MemoryShare>>,
    /// Whether a taken message had the stop reason `end_turn`.
    pub(crate) completed_a_turn: bool,
    pub(crate) known: Option<Known>,
    /// How this result contradicts the baseline.
    pub(crate) stale: Option<String>,
}

/// Bytes that passed between one step that acts and the next.
#[derive(Debug)]
pub(crate) struct Traffic {
    /// The position of the earlier step.
    pub(crate) position: usize,
    pub(crate) flow: Flow,
    pub(crate) bytes: usize,
}

/// The real outcome of a `known` case, and the baseline's reason.
#[derive(Debug)]
pub(crate) struct Known {
    pub(crate) observed: Outcome,
    pub(crate) reason: String,
}

/// What shows why a case stopped.
#[derive(Debug)]
pub(crate) struct Evidence {
    /// Where the step stands among the case's steps.
    pub(crate) position: usize,
    /// The line of the scenario file.
    pub(crate) line: usize,
    pub(crate) trace: Vec<TraceLine>,
    pub(crate) stderr: String,
}

impl CaseResult {
    /// The case's name, such as `abort-prompt/cancels-the-turn/acp-ws`.
    pub fn name(&self) -> &str {
        &self.case.name
    }

    /// The id of the clause that the case checks.
    pub fn clause(&self) -> &str {
        &self.case.clause.id
    }

    /// The id of the rule that the case checks, such as `abort-prompt.2`, if its scenario names one.
    pub fn rule(&self) -> Option<&str> {
        self.case.rule_id()
    }

    /// The verdict.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Why the case did not pass. Empty if it did.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The way in which the case failed, unless it passed or was skipped.
    pub fn failure_kind(&self) -> Option<FailureKind> {
        self.failure.as_ref().map(|failure| failure.kind)
    }

    /// The number of the step that failed, from 1. The set-up counts, and so does each round of a `repeat`.
    pub fn step_number(&self) -> Option<usize> {
        self.evidence.as_ref().map(|evidence| evidence.position + 1)
    }

    /// The name of the step that failed, such as `receive` or `daemon.saw`.
    pub fn step_name(&self) -> Option<&str> {
        self.case.steps.get(self.evidence.as_ref()?.position).map(PlannedStep::name)
    }

    /// What is worth knowing, though it doesn't change the verdict: a repeated attempt, a flaw of the driver, or
    /// something left on a real daemon.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Empty unless a value broke its pattern.
    pub(crate) fn diff(&self) -> &[DiffLine] {
        self.failure.as_ref().and_then(Failure::comparison).map_or(&[], |it| &it.diff)
    }

    /// The outcome, had there been no baseline.
    pub(crate) fn observed(&self) -> Outcome {
        self.known.as_ref().map_or(self.outcome, |known| known.observed)
    }

    /// The case's rule, if that is what the subject broke.
    pub(crate) fn broken_rule(&self) -> Option<&'static Rule> {
        self.case.rule.filter(|_| self.observed().is_breach())
    }

    pub(super) fn drop_messages(&mut self) {
        (self.bound, self.taken, self.traffic, self.memory) = Default::default();
    }

    /// Frees all that is large, in a result that only repeats another.
    pub(crate) fn drop_details(&mut self) {
        self.drop_messages();
        self.evidence = self.evidence.take().map(|evidence| Evidence {
            trace: Vec::new(),
            stderr: String::new(),
            ..evidence
        });
    }

    pub(super) fn passed(case: &Arc<Case>) -> Self {
        Self {
            case: case.clone(),
            outcome: Outcome::Pass,
            failure: None,
            message: String::new(),
            attempts: 0,
            notices: Vec::new(),
            duration: Duration::ZERO,
            evidence: None,
            bound: Variables::new(),
            taken: Vec::new(),
            traffic: Vec::new(),
            memory: None,
            completed_a_turn: false,
            known: None,
            stale: None,
        }
    }

    pub(super) fn skipped(case: &Arc<Case>, reason: String) -> Self {
        Self { outcome: Outcome::Skip, message: reason, ..Self::passed(case) }
    }

    /// The result of a case whose task panicked or was cancelled.
    pub(super) fn lost(case: &Arc<Case>, cause: &Error) -> Self {
        Self::unplayed(case, Failure::harness(cause))
    }

    pub(super) fn unplayed(case: &Arc<Case>, failure: Failure) -> Self {
        let message = secret::hide(&failure.to_string());
        Self { outcome: Outcome::Error, failure: Some(failure), message, ..Self::passed(case) }
    }

    pub(super) fn stopped(
        case: &Arc<Case>,
        (position, failure): (usize, Failure),
        trace: Vec<TraceLine>,
        stderr: String,
    ) -> Self {
        let step = &case.steps[position];
        let outcome = match (failure.kind.blame(), case.level) {
            (Blame::Nobody, _) => return Self::skipped(case, secret::hide(&failure.to_string())),
            (Blame::Driver | Blame::Scenario | Blame::Circumstances, _) => Outcome::Error,
            (Blame::Obstacle, _) => Outcome::Blocked,
            (Blame::Rule, _) if step.setup => Outcome::Blocked,
            (Blame::Rule, Level::Should) => Outcome::Warn,
            (Blame::Rule, Level::Must) => Outcome::Fail,
        };
        let evidence = Some(Evidence { position, line: step.line, trace, stderr });
        Self { outcome, evidence, ..Self::unplayed(case, failure) }
    }
}
