//! Whether a subject can play a case, and in which form. Each reason completes "skipped:".

use std::sync::Arc;

use super::drivers::Drivers;
use crate::driver::protocol::operation;
use crate::scenario::Case;
use crate::stage::RealDaemon;
use crate::util::json::name_of;

pub(super) fn fit<'a>(
    case: &'a Arc<Case>,
    subject: &Drivers,
    real: Option<&RealDaemon>,
) -> Result<&'a Arc<Case>, String> {
    let hello = subject.hello();
    if let Some(missing) = case.needs.transports.iter().find(|it| !hello.transports.contains(it)) {
        return Err(format!("the subject has no `{missing}` transport"));
    }
    let is_typed = hello.has(operation::INITIALIZE);
    let case = match &case.needs.wrong_kind {
        None if hello.has(operation::FETCH) => case,
        Some(reason) if !is_typed => return Err(reason.clone()),
        _ => case.typed.as_ref().map_err(String::clone)?,
    };
    subject_skip_reason(case, subject)
        .or_else(|| daemon_skip_reason(case, real?))
        .map_or(Ok(case), Err)
}

fn subject_skip_reason(case: &Case, subject: &Drivers) -> Option<String> {
    let (needs, hello) = (&case.needs, subject.hello());
    let replays = |kind| !needs.typed && subject.replays(kind);
    if let Some(missing) = needs.operations.iter().find(|it| !hello.has(it)) {
        return Some(format!("the subject lacks the operation `{missing}`"));
    }
    if let Some(missing) = needs.features.iter().find(|it| !hello.features.contains(it)) {
        return Some(format!("the subject doesn't declare `{}`", name_of(missing)));
    }
    if let Some(kind) = needs.replay.filter(|kind| !replays(*kind)) {
        return Some(format!("`supportsReplay` is false for `{kind}`"));
    }
    let replay = needs.asserts_if_replay.filter(|it| *it != replays(case.transport))?;
    Some(format!("it asserts nothing unless `supportsReplay` is {replay}"))
}

pub(super) fn daemon_skip_reason(case: &Case, real: &RealDaemon) -> Option<String> {
    match &case.needs.fake {
        Some(reason) if case.needs.audits => Some(reason.clone()),
        Some(reason) => Some(format!("it needs the fake daemon: {reason}")),
        None => (case.needs.model && !real.allow_prompts)
            .then(|| "it sends a prompt, which needs --allow-prompts".into()),
    }
}
