//! Copying a session's transcript into a new session.

use serde_json::json;

use super::sessions;
use crate::event::Origin;
use crate::message::{OpRequest, OpResult, Refusal, as_text, merged, uuid};
use crate::state::{DaemonState, SavedSession, SessionMetadata};

pub(super) fn fork(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let not_text = || Refusal::bad("`atRecordId` must be a string").code("branch_point_invalid");
    let point = request.optional("atRecordId", as_text, not_text)?;
    let (source, id) = (request.session_id(), uuid());
    let SavedSession { mut metadata, transcript } = copy(state, request, point)?;
    let origin =
        json!({"sessionId": source, "displayName": metadata.display_name().or(source.get(..8))});
    let name = free_name(state, request, &metadata);
    metadata.rename(&name);
    let names = json!({"sessionId": id, "displayName": name, "forkedFrom": origin});
    let transcript = transcript.copied_to(&id);
    // A fork from an earlier point is only saved. Any other is loaded, with its history as live events.
    if point.is_some() {
        state.sessions.save(&id, SavedSession { metadata, transcript });
        return Ok(names);
    }
    state.sessions.check_session_limit(&state.host.config)?;
    state.sessions.save(&id, SavedSession { metadata, ..SavedSession::default() });
    state.sessions.load(&id, &state.host.config)?;
    for event in transcript.into_events() {
        state.publish(&id, event, &Origin::default());
    }
    let (joined, _) = sessions::join(state, &id, request, false)?;
    let answer = match request.is_rest() {
        true => merged(sessions::restored(state, &id, false, true)?, names),
        false => json!({"sessionId": id}),
    };
    state.announce_commands(&id);
    Ok(merged(joined, answer))
}

fn copy(
    state: &mut DaemonState,
    request: &OpRequest,
    point: Option<&str>,
) -> Result<SavedSession, Refusal> {
    let (session, id) = (state.sessions.of(request)?, request.session_id());
    if !session.prompts.is_empty() {
        let refusal =
            Refusal::new(409, format!("Cannot branch session {id}: a prompt is currently active"));
        return Err(refusal
            .code("branch_while_prompt_active")
            .with(json!({"sessionId": id}))
            .hidden_on_acp());
    }
    let saved = session.saved();
    let saved = saved
        .ok_or_else(|| Refusal::of_agent(&format!("Source session not found or empty: {id}")))?;
    let Some(point) = point else { return Ok(saved) };
    let transcript = saved.transcript.up_to(point).ok_or_else(|| {
        let refusal = Refusal::new(409, format!("Invalid or inactive branch point: {point}"));
        refusal.code("branch_point_invalid").with(json!({"errorKind": "branch_point_invalid"}))
    })?;
    Ok(SavedSession { transcript, ..saved })
}

/// The name that was asked for, or else the source's, with the first number that is free.
fn free_name(state: &DaemonState, request: &OpRequest, source: &SessionMetadata) -> String {
    let stem = request.non_blank_text("name").or(source.title()).unwrap_or_default().trim();
    let is_free = |name: &String| {
        state.sessions.catalog().all(|(_, metadata, _)| metadata.display_name() != Some(name))
    };
    (1..).map(|number| format!("{stem}({number})")).find(is_free).unwrap_or_default()
}
