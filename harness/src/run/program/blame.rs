//! A program may go wrong in another way than its case is about. That counts under the rule that names the fault.

use std::sync::Arc;

use fake_daemon::FakeDaemon;

use crate::contract::built_in::PROGRAM_CLAUSES;
use crate::contract::clause::{Harm, Origin, Rule};
use crate::failure::{Failure, FailureKind};
use crate::scenario::{Case, PlannedStep};
use crate::step::prompted_sessions;

const PROMPT_IS_SENT_ONCE: &str = "program-prompt.1";
const ANSWER_IS_PRINTED_ONCE: &str = "program-answer.5";
const GOOD_TURN_SUCCEEDS: &str = "program-outcome.6";
const PROGRAM_ENDS: &str = "program-end.1";

/// The case under the rule that its failure breaks, if that is not its own. Adds the cause to the failure.
pub(in crate::run) fn case_to_blame(
    case: &Case,
    (position, failure): &mut (usize, Failure),
    fake: &FakeDaemon,
) -> Option<Arc<Case>> {
    let step = &case.steps[*position];
    // A team's own rule stands as it is written.
    let own = case.rule.filter(|rule| rule.from != Origin::Team)?;
    if !case.needs.program || step.setup || !failure.blames_the_rule() {
        return None;
    }
    let prompts = prompted_sessions(fake).len();
    let id = match failure.kind {
        _ if prompts > 1 && !case.steps.iter().any(refuses_a_prompt) => {
            if step.name() != "daemon.saw" {
                let cause = format!("the prompt reached the daemon {prompts} times");
                *failure = failure.clone().because(FailureKind::TooMany, cause);
            }
            PROMPT_IS_SENT_ONCE
        }
        _ if step.name() != "program.ends" => return None,
        FailureKind::Timeout if own.harm != Some(Harm::Hang) => PROGRAM_ENDS,
        FailureKind::Threw if own.harm.is_some() => GOOD_TURN_SUCCEEDS,
        FailureKind::TooMany => ANSWER_IS_PRINTED_ONCE,
        _ => return None,
    };
    let rule = built_in_rule(id).filter(|rule| rule.id != own.id)?;
    Some(Arc::new(Case { rule: Some(rule), level: rule.level, basis: rule.basis, ..case.clone() }))
}

/// A prompt that was refused has started no turn, and may be sent again.
fn refuses_a_prompt(step: &PlannedStep) -> bool {
    step.body["daemon.answer"]["op"] == "prompt"
}

fn built_in_rule(id: &str) -> Option<&'static Rule> {
    PROGRAM_CLAUSES.iter().flat_map(|clause| clause.rules.values()).find(|rule| rule.id == id)
}
