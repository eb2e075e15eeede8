//! One case with its disturbances.

use std::sync::Arc;
use std::time::Duration;

use super::disturbance::Disturbance;
use crate::scenario::{Case, PlannedStep};

#[derive(Clone)]
pub(super) struct Trial {
    /// In the form that the subject plays.
    pub(super) case: Arc<Case>,
    pub(super) disturbances: Vec<Disturbance>,
}

impl Trial {
    /// The case, with a step for each disturbance.
    pub(super) fn disturbed(&self, delay: Duration) -> Case {
        let mut case = Case::clone(&self.case);
        let mut last_first = self.disturbances.clone();
        last_first.sort_by_key(|it| std::cmp::Reverse(it.position()));
        for disturbance in last_first {
            let position = disturbance.position();
            let PlannedStep { line, setup, .. } = case.steps[position];
            case.steps.insert(position, PlannedStep::new(line, setup, disturbance.step(delay)));
        }
        case.title = format!("{}, when {}", case.title, self.describe());
        case
    }

    /// Completes "when …".
    pub(super) fn describe(&self) -> String {
        Vec::from_iter(self.disturbances.iter().map(|it| it.describe())).join(" and ")
    }

    /// The trials to which it may shrink, and then itself.
    pub(super) fn simplest_first(&self) -> Vec<Self> {
        let parts = self.disturbances.iter().filter(|_| self.disturbances.len() > 1);
        let alone = parts.map(|it| Self { case: self.case.clone(), disturbances: vec![*it] });
        alone.chain([self.clone()]).collect()
    }
}
