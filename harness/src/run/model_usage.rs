//! What a run says about its use of a real daemon's model.

use std::sync::Arc;

use super::{CaseResult, Outcome, Runner};
use crate::report;
use crate::scenario::Case;
use crate::stage::{MODEL_FAILED, sends_a_prompt};

impl Runner {
    /// Prompts cost the user money, so their number is told before the first is sent.
    pub(crate) fn announce_prompts(&self, cases: impl Iterator<Item = Arc<Case>>) {
        if !self.workspace.as_ref().is_some_and(|workspace| workspace.daemon().allow_prompts) {
            return;
        }
        let prompts_of =
            |case: &Arc<Case>| case.steps.iter().filter(|it| sends_a_prompt(&it.body)).count();
        let prompts: usize = cases.map(|case| self.fit(&case).map_or(0, prompts_of)).sum();
        let noun = if prompts == 1 { "prompt" } else { "prompts" };
        if prompts > 0 {
            report::show_err(&format!("Sending up to {prompts} {noun} to the daemon's model.\n"));
        }
    }
}

/// A failed turn only skips its case. If no turn succeeds, the rules about turns have gone unchecked.
pub(super) fn every_turn_failed(results: &[CaseResult]) -> Option<String> {
    let failed = results.iter().any(|it| it.outcome == Outcome::Skip && it.message == MODEL_FAILED);
    let succeeded = results.iter().any(|result| result.completed_a_turn);
    (failed && !succeeded).then(|| {
        "no turn succeeded; repair the daemon's model, or leave out --allow-prompts".into()
    })
}
