//! Checks a case's steps before anything runs, and works out what the case needs.

use super::{Case, PlannedStep};
use crate::step::{Needs, Step, StepScope};

pub(super) const NO_ASSERTION: &str =
    "the steps assert nothing; add an expectation such as `status`, `receive` or `daemon.saw`";

pub(super) struct Checker {
    scope: StepScope,
    /// Whether some assertion runs when `supportsReplay` is false, and when it is true.
    asserts: [bool; 2],
}

impl Checker {
    pub(super) fn new(case: &Case, needs_replay: bool, sets_daemon: bool) -> Self {
        let needs = Needs {
            typed: case.needs.typed,
            client: case.needs.client,
            program: case.needs.program,
            bare_clients: case.needs.bare_clients,
            audits: case.needs.audits,
            transports: [case.transport].into(),
            features: case.clause.feature.into_iter().collect(),
            replay: needs_replay.then_some(case.transport),
            fake: sets_daemon.then(|| "it changes the daemon's settings".into()),
            ..Needs::default()
        };
        Self { scope: StepScope::new(needs, case.timer_ms), asserts: [false; 2] }
    }

    pub(super) fn check(&mut self, planned: &mut PlannedStep) -> Result<(), String> {
        let step = Step::parse(self.scope.with_stand_ins(&planned.body)?)?;
        planned.role = step.check(&mut self.scope)?;
        planned.setup |= planned.role.prepares;
        for replay in [false, true] {
            self.asserts[usize::from(replay)] |=
                planned.role.asserts && !planned.setup && planned.runs_if(replay);
        }
        Ok(())
    }

    /// `None` if the steps assert nothing.
    pub(super) fn finish(self) -> Option<Needs> {
        let asserts_if_replay = match self.asserts {
            [true, true] => None,
            [false, false] => return None,
            [_, with_replay] => Some(with_replay),
        };
        Some(Needs { asserts_if_replay, ..self.scope.into_needs() })
    }
}
