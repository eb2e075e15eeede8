//! The race between a case and its own `$timer`, which a slow machine can lose for a sound transport.

use std::time::{Duration, Instant};

use crate::failure::{Actual, Failure, FailureKind};
use crate::scenario::{PlannedStep, template};

pub(super) struct TimerRace {
    timer: Option<Duration>,
    /// When the transport's timer started, unless the step is known to have finished before it fired.
    armed: Option<Instant>,
}

impl TimerRace {
    pub(super) fn new(timer_ms: Option<u64>) -> Self {
        Self { timer: timer_ms.map(Duration::from_millis), armed: None }
    }

    /// Records a step that started at `began`.
    pub(super) fn note_step(&mut self, step: &PlannedStep, began: Instant, passed: bool) {
        let Some(timer) = self.timer else { return };
        let arms = step.role.acts && template::names(&step.body).any(|name| name == "timer");
        let beaten = passed && !step.role.leaves_running && began.elapsed() < timer;
        if arms && !beaten {
            self.armed.get_or_insert(began);
        }
    }

    /// Whether the timer may have fired, and would cause this kind of failure.
    pub(super) fn explains(&self, failure: &Failure) -> bool {
        let ran_out =
            self.armed.zip(self.timer).is_some_and(|(armed, timer)| armed.elapsed() >= timer);
        let gave_up = match failure.kind {
            // The transport threw, fell back to another wire, or gave up before the daemon saw it.
            FailureKind::Threw
            | FailureKind::State
            | FailureKind::TooFew
            | FailureKind::Unfired => true,
            _ => matches!(*failure.actual, Actual::End(Some(_)) | Actual::Thrown(_)),
        };
        ran_out && gave_up
    }
}
