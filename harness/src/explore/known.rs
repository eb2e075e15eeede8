//! Tells a repeat of a failure from a new one, without shrinking it.

use std::collections::BTreeSet;

use daemon_transport::TransportType;

use super::script::{GeneratedScript, StepBlame, Trait};
use super::trial::FailedTrial;

/// After this many failures with one blame have shrunk to nothing new, further ones are taken for repeats.
const DEAD_ENDS: usize = 2;

/// The features of a shrunk failure. A case that has all of them is taken to hit the same fault.
pub(super) struct Cause {
    transport: TransportType,
    kind_of_step: &'static str,
    traits: BTreeSet<Trait>,
    blame: StepBlame,
}

impl Cause {
    pub(super) fn of(failure: &FailedTrial) -> Self {
        Self {
            transport: failure.script.transport,
            kind_of_step: failure.step().kind(),
            traits: failure.script.traits_up_to(failure.failed_at).collect(),
            blame: failure.step().blame,
        }
    }
}

#[derive(Default)]
pub(super) struct KnownCauses {
    causes: Vec<Cause>,
    /// The blame that failures had before they were shrunk.
    dead_ends: Vec<(TransportType, StepBlame)>,
}

impl KnownCauses {
    /// Whether a failure of this step would be a repeat.
    pub(super) fn explains(&self, script: &GeneratedScript, position: usize) -> bool {
        let step = &script.steps[position];
        let dead_ends = self.dead_ends.iter().filter(|it| **it == (script.transport, step.blame));
        dead_ends.count() >= DEAD_ENDS
            || self.causes.iter().any(|cause| {
                cause.transport == script.transport
                    && cause.kind_of_step == step.kind()
                    && cause.traits.is_subset(&script.traits_up_to(position).collect())
            })
    }

    pub(super) fn has_reported(&self, cause: &Cause) -> bool {
        self.causes.iter().any(|it| (it.transport, it.blame) == (cause.transport, cause.blame))
    }

    pub(super) fn learn(&mut self, cause: Cause) {
        self.causes.push(cause);
    }

    pub(super) fn learn_dead_end(&mut self, cause: Cause, first_blame: StepBlame) {
        self.dead_ends.push((cause.transport, first_blame));
        self.learn(cause);
    }
}
