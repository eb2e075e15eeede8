//! Votes on permission requests.

use serde_json::{Value, json};

use crate::message::{OpRequest, Refusal, ReplyTo, merged};
use crate::state::DaemonState;

pub(super) fn vote(state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
    let id = request.text("requestId").unwrap_or_default();
    match check(state, request, id) {
        Ok((outcome, voter)) => {
            if let Some(connection) = &request.connection {
                state.connections.note_vote(connection, id);
            }
            state.reply(reply, Ok(json!({})));
            state.resolve_permission(id, outcome, voter);
        }
        Err(refusal) => state.reply(reply, Err(refusal)),
    }
}

/// Takes a JSON-RPC response as a vote. One that is malformed cancels the request.
pub(crate) fn vote_by_response(state: &mut DaemonState, request: &OpRequest) {
    let (Some(id), Some(connection)) = (request.text("requestId"), &request.connection) else {
        return;
    };
    let Ok(client) = state.connections.client_in(connection, request.session_id()) else { return };
    let checked = check(state, request, id);
    state.connections.note_vote(connection, id);
    match checked {
        Ok((outcome, voter)) => state.resolve_permission(id, outcome, voter),
        Err(_) => state.cancel_permission(id, Some(client)),
    }
}

/// Returns the outcome voted for, and the voter.
fn check(
    state: &mut DaemonState,
    request: &OpRequest,
    id: &str,
) -> Result<(Value, Option<String>), Refusal> {
    if id.is_empty() {
        return Err(refusal(id, 400, "`requestId` is required", json!({})));
    }
    let outcome = clean_outcome(request.params.get("outcome")).ok_or_else(|| {
        let message = "`outcome` must be `{ outcome: \"cancelled\" }` or `{ outcome: \"selected\", optionId: string }`";
        Refusal::bad(message).rpc_data(json!({"httpStatus": 400, "requestId": id}))
    })?;
    let voter = voter(state, request, id)?;
    let permission = state.permissions.get(id);
    let permission =
        permission.filter(|it| request.session.as_ref().is_none_or(|named| named == it.session()));
    let permission = permission.ok_or_else(|| none_pending(request, id))?;
    if permission.outcome().is_some() {
        let message = "Permission vote not accepted (request already resolved)";
        let late = refusal(id, 409, message, json!({"sessionId": permission.session()}));
        state.announce_late_vote(id);
        return Err(if request.is_rest() { none_pending(request, id) } else { late });
    }
    if let Some(option) = outcome.get("optionId").filter(|option| !permission.offers(option)) {
        let message = format!(
            "Permission {id}: optionId {option} is not in the set of options the agent offered."
        );
        return Err(refusal(
            id,
            400,
            &message,
            json!({"code": "invalid_option_id", "optionId": option}),
        ));
    }
    Ok((outcome, voter))
}

fn voter(
    state: &mut DaemonState,
    request: &OpRequest,
    id: &str,
) -> Result<Option<String>, Refusal> {
    let Some(connection) = &request.connection else {
        // The client's id is checked only once the permission request has been found.
        if request.session.is_some() && state.permissions.get(id).is_some() {
            state.sessions.of(request)?;
        } else if let Some(session) = &request.session {
            state.sessions.named(session)?;
        }
        return Ok(request.client.clone());
    };
    // ACP knows only the requests that it has sent to some connection.
    let session =
        state.connections.session_of_request(id).ok_or_else(|| none_pending(request, id))?;
    if let Some(named) = request.session.as_ref().filter(|named| *named != session) {
        let message = "requestId does not belong to the specified session";
        return Err(refusal(id, 409, message, json!({"sessionId": named})));
    }
    let foreign =
        |_| refusal(id, 403, "Session not owned by this connection", json!({"sessionId": session}));
    state.connections.client_in(connection, session).map(Some).map_err(foreign)
}

fn refusal(id: &str, status: u16, message: &str, fields: Value) -> Refusal {
    let fields = merged(json!({"requestId": id}), fields);
    let data = merged(json!({"httpStatus": status}), fields.clone());
    Refusal::new(status, message).with(fields).rpc_data(data)
}

fn none_pending(request: &OpRequest, id: &str) -> Refusal {
    match &request.session {
        Some(session) if request.is_rest() => refusal(
            id,
            404,
            "No pending permission request for session",
            json!({"sessionId": session}),
        ),
        _ => refusal(id, 404, "No pending permission request", json!({})),
    }
}

fn clean_outcome(outcome: Option<&Value>) -> Option<Value> {
    match (outcome?["outcome"].as_str()?, outcome?["optionId"].as_str()) {
        ("cancelled", _) => Some(json!({"outcome": "cancelled"})),
        ("selected", Some(option)) if !option.is_empty() => {
            Some(json!({"outcome": "selected", "optionId": option}))
        }
        _ => None,
    }
}
