//! Naming, listing and deleting sessions.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::checks;
use super::sessions::{check_unlocked, check_workspace};
use crate::Event;
use crate::event::Origin;
use crate::message::{OpRequest, OpResult, Refusal, ReplyTo, WORKSPACE, as_text, merged};
use crate::state::{DaemonState, Session, SessionMetadata};

pub(super) fn update_metadata(state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
    let id = request.session_id();
    let mut new = None;
    let outcome = state.sessions.of(request).and_then(|session| {
        new = display_name(request)?.filter(|name| session.metadata.rename(name));
        let mut answer = if request.is_rest() { json!({"sessionId": id}) } else { json!({}) };
        if let Some(name) = session.metadata.display_name() {
            answer["displayName"] = name.into();
        }
        Ok(answer)
    });
    state.reply(reply, outcome);
    if let Some(name) = new {
        // The real daemon announces it twice: once itself, and once when its agent confirms.
        let data = json!({"sessionId": id, "displayName": name, "titleSource": "manual"});
        let event = Event::new("session_metadata_updated", data);
        let update = json!({"sessionUpdate": "session_info_update", "title": name});
        state.publish(id, event.clone(), &request.origin());
        state.publish_update(id, update, &Origin::default());
        state.publish(id, event, &Origin::default());
    }
}

/// REST cuts a long name short, where ACP refuses it.
fn display_name(request: &OpRequest) -> Result<Option<&str>, Refusal> {
    let refusal = |why: &str| {
        let data =
            json!({"httpStatus": 400, "errorKind": "invalid_metadata", "field": "displayName"});
        let refusal = Refusal::bad(format!("Invalid session metadata: displayName must {why}"));
        refusal.code("invalid_metadata").with(json!({"field": "displayName"})).rpc_data(data)
    };
    let too_long = || refusal("be a string of at most 256 characters");
    let not_text = || too_long().with(json!({"error": "`displayName` must be a string"}));
    let Some(given) = request.optional("displayName", as_text, not_text)? else { return Ok(None) };
    let name = &given[..given.char_indices().nth(256).map_or(given.len(), |(end, _)| end)];
    if name != given && !request.is_rest() {
        Err(too_long())
    } else if name.contains(|c: char| c.is_ascii_control()) {
        Err(refusal("not contain control characters"))
    } else if name.trim().is_empty() {
        Err(refusal("not be empty"))
    } else {
        Ok(Some(name))
    }
}

pub(super) fn list(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    check_workspace(request, "workspaceCwd")?;
    check_filters(request)?;
    let archived = match request.params.get("archiveState").map(as_text) {
        None | Some(Some("active")) => false,
        Some(Some("archived")) => true,
        Some(_) => {
            let refusal = Refusal::bad("`archiveState` must be \"active\" or \"archived\"");
            return Err(refusal.code("invalid_archive_state"));
        }
    };
    let before = request.text("cursor").map(|cursor| {
        let number =
            cursor.trim().parse::<f64>().ok().filter(|number| (0.0..9e15).contains(number));
        let message = format!("Invalid cursor: \"{cursor}\" is not a valid numeric cursor");
        number.ok_or_else(|| Refusal::bad(message).code("invalid_cursor"))
    });
    let before = before.transpose()?;
    let size = request
        .params
        .get("size")
        .and_then(Value::as_i64)
        .map_or(20, |size| size.clamp(1, 100) as usize);
    let mut listed = Vec::from_iter(state.sessions.catalog().filter(|_| !archived));
    listed.sort_by_key(|(_, metadata, _)| Reverse(metadata.creation_order()));
    // Only what is on disk is paged. The first page has all the others too.
    let on_disk = listed.iter().filter(|(_, metadata, _)| metadata.title().is_some());
    let orders = on_disk.map(|(_, metadata, _)| metadata.creation_order());
    let orders =
        Vec::from_iter(orders.filter(|&creation_order| {
            before.is_none_or(|before| (creation_order as f64) < before)
        }));
    let page = &orders[..size.min(orders.len())];
    listed.retain(|(_, metadata, _)| {
        page.contains(&metadata.creation_order())
            || (before.is_none() && metadata.title().is_none())
    });
    let entries = listed.into_iter().map(|(id, metadata, live)| entry(request, id, metadata, live));
    let mut answer = json!({"sessions": Vec::from_iter(entries)});
    if orders.len() > size {
        answer["nextCursor"] = orders[size - 1].to_string().into();
    }
    Ok(answer)
}

/// Validates the list's filters. The fake doesn't apply them.
fn check_filters(request: &OpRequest) -> Result<(), Refusal> {
    let view = request.params.get("view");
    let (message, code) = if view.is_some_and(|view| view != "organized") {
        ("`view` must be \"organized\"", "invalid_session_view")
    } else if view.is_none() && request.string("group").is_some() {
        ("`group` requires `view=organized`", "invalid_session_group_filter")
    } else if request.params.contains_key("parentSessionId")
        && request.text("parentSessionId").is_none()
    {
        ("`parentSessionId` must be a non-empty string", "invalid_parent_session_id")
    } else {
        return checks::source(request);
    };
    Err(Refusal::bad(message).code(code))
}

/// A session that was never on disk is closed, and reported as not found.
pub(super) fn delete(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let ids = request
        .params
        .get("sessionIds")
        .and_then(Value::as_array)
        .filter(|ids| (1..=100).contains(&ids.len()));
    let ids: Vec<&str> =
        ids.and_then(|ids| ids.iter().map(as_text).collect()).ok_or_else(|| {
            Refusal::bad("`sessionIds` must be a non-empty string array (max 100)")
                .code("invalid_request")
                .rpc_message("`sessionIds` must be non-empty string array (max 100)")
        })?;
    let (mut removed, mut not_found, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (_, &id) in ids.iter().enumerate().filter(|(at, id)| !ids[..*at].contains(id)) {
        if let Err(refusal) = check_unlocked(state, id, None) {
            errors.push(json!({"sessionId": id, "error": refusal.body["error"]}));
            continue;
        }
        state.close_session(id, &Origin::default(), None);
        if state.sessions.erase(id) { &mut removed } else { &mut not_found }.push(id);
    }
    Ok(json!({"removed": removed, "notFound": not_found, "errors": errors}))
}

fn entry(
    request: &OpRequest,
    id: &str,
    metadata: &SessionMetadata,
    live: Option<&Session>,
) -> Value {
    let mut entry = json!({
        "sessionId": id, "workspaceCwd": WORKSPACE, "createdAt": metadata.created_at(),
        "updatedAt": metadata.created_at(), "clientCount": live.map_or(0, Session::client_count),
        "hasActivePrompt": live.is_some_and(|session| !session.prompts.is_empty()), "isArchived": false,
    });
    if let Some(title) = metadata.title() {
        entry["displayName"] = title.into();
    }
    match metadata.display_name() {
        _ if !request.is_rest() => {
            merged(entry, json!({"cwd": WORKSPACE, "title": metadata.title()}))
        }
        Some(_) => merged(entry, json!({"titleSource": "manual"})),
        None => entry,
    }
}
