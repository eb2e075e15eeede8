//! The race between a case and its own `$timer`, which a slow machine can lose for a sound transport.

use std::time::{Duration, Instant};

use crate::failure::{Actual, Failure, FailureKind};
use crate::scenario::PlannedStep;
use crate::template;

pub(super) struct TimerRace {
    timer: Option<Duration>,
    /// When a step gave the timer to the transport, unless it is known to have been beaten since.
    armed: Option<Instant>,
}

impl TimerRace {
    pub(super) fn new(timer_ms: Option<u64>) -> Self {
        Self { timer: timer_ms.map(Duration::from_millis), armed: None }
    }

    /// `began` is when the step did. `passed` is false if it failed.
    pub(super) fn note_step(&mut self, step: &PlannedStep, began: Instant, passed: bool) {
        let Some(timer) = self.timer else { return };
        let arms = step.role.acts && template::names(&step.body).any(|name| name == "timer");
        let beaten = passed && !step.role.leaves_running && began.elapsed() < timer;
        if arms && !beaten {
            self.armed.get_or_insert(began);
        }
    }

    /// Whether the timer may have run out before it was beaten, and the failure is one that this would bring.
    pub(super) fn explains(&self, failure: &Failure) -> bool {
        let ran_out =
            self.armed.zip(self.timer).is_some_and(|(armed, timer)| armed.elapsed() >= timer);
        let gave_up = match failure.kind {
            // It threw, moved on to another wire, or left before the daemon saw it.
            FailureKind::Threw
            | FailureKind::State
            | FailureKind::TooFew
            | FailureKind::Unfired => true,
            _ => matches!(*failure.actual, Actual::End(Some(_)) | Actual::Thrown(_)),
        };
        ran_out && gave_up
    }
}
