//! Creating, loading, leaving and closing sessions.

use serde_json::{Value, json};

use super::{checks, settings};
use crate::event::{Origin, Published, now_ms};
use crate::message::{
    OpRequest, OpResult, Refusal, WORKSPACE, as_text, merged, normalized_segments, uuid,
};
use crate::state::{DaemonState, Mode};
use crate::{Op, json};

pub(super) fn create(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    check_workspace(request, "cwd")?;
    let is_single = |scope| {
        as_text(scope).filter(|it| ["single", "thread"].contains(it)).map(|it| it == "single")
    };
    let single = request.optional("sessionScope", is_single, || {
        Refusal::bad("`sessionScope` must be \"single\" or \"thread\" when provided")
            .code("invalid_session_scope")
    })?;
    if request.text("sourceType") == Some("standalone") {
        let message =
            "The requested session source is reserved for daemon-owned standalone sessions.";
        let kind = "reserved_session_source";
        return Err(Refusal::bad(message).code(kind).rpc_data(json!({"errorKind": kind})));
    }
    checks::source(request)?;
    let (mode, chosen) = (approval_mode(request)?, chosen_id(state, request)?);
    let shared = single.unwrap_or(request.is_rest()) && chosen.is_none();
    let attached = state.sessions.shared().filter(|_| shared);
    let id = attached.clone().or(chosen).unwrap_or_else(uuid);
    if attached.is_none() {
        state.sessions.load(&id, &state.host.config)?;
        state.announce_commands(&id);
    }
    if shared {
        state.sessions.share(&id);
    }
    let (mut answer, origin) = join(state, &id, request, attached.is_some())?;
    if let Some(mode) = mode {
        settings::switch_mode(state, &id, mode, false, &origin)?;
    }
    if attached.is_some() {
        answer["hasActivePrompt"] = (!state.sessions.named(&id)?.prompts.is_empty()).into();
    }
    Ok(merged(answer, json!({"sessionId": id})))
}

/// Loads or resumes.
pub(super) fn restore(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let id = request.session_id();
    if id.is_empty() {
        return Err(Refusal::bad("`sessionId` is required"));
    }
    check_workspace(request, "cwd")?;
    if request.op == Op::LoadSession {
        let is_size = |size: &Value| size.as_u64().filter(|size| (1..=500).contains(size));
        request.optional("historyPageSize", is_size, || {
            let refusal = Refusal::bad("`historyPageSize` must be between 1 and 500");
            refusal.code("invalid_transcript_limit").with(json!({"maxLimit": 500}))
        })?;
    }
    checks::detail_mode(request, "liveReplayMode", "invalid_live_replay_mode")?;
    checks::detail_mode(request, "compactedReplayMode", "invalid_compacted_replay_mode")?;
    let (mode, attached) = (approval_mode(request)?, !state.sessions.is_saved(id));
    if !attached {
        state.sessions.load(id, &state.host.config)?;
    }
    let (mut answer, origin) = join(state, id, request, attached)?;
    if let Some(mode) = mode {
        settings::switch_mode(state, id, mode, false, &origin)?;
    }
    if request.is_rest() {
        answer = merged(answer, restored(state, id, attached, request.op == Op::LoadSession)?);
    } else if !attached {
        answer["_meta"] = json!({"hasRunningBackgroundTasks": false});
    }
    if !attached {
        state.announce_commands(id);
    }
    Ok(answer)
}

/// The fields of REST's response to a load or resume.
pub(super) fn restored(
    state: &mut DaemonState,
    id: &str,
    attached: bool,
    with_history: bool,
) -> OpResult {
    let session = state.sessions.named(id)?;
    let idle = json!({"_meta": {"hasRunningBackgroundTasks": false}});
    let mut answer = json!({
        "state": if attached { json!({}) } else { merged(settings::rest_state(Mode::default()), idle) },
        "hasRunningBackgroundTasks": false,
        "hasActivePrompt": !session.prompts.is_empty(),
        "lastEventId": session.event_log.last_id(),
        "eventEpoch": session.event_log.epoch(),
    });
    if with_history {
        let envelope = |event: &Published| json::parse(&event.envelope()).ok();
        for (name, events) in
            ["compactedReplay", "liveJournal"].into_iter().zip(session.event_log.snapshot())
        {
            answer[name] = events.iter().filter_map(|event| envelope(event)).collect();
        }
    }
    Ok(answer)
}

/// Registers the caller as a client of the session. Returns the start of the answer, and that client.
pub(super) fn join(
    state: &mut DaemonState,
    id: &str,
    request: &OpRequest,
    attached: bool,
) -> Result<(Value, Origin), Refusal> {
    let session = state.sessions.named(id)?;
    let client = session.join(request.client.as_deref().filter(|_| request.is_rest()));
    let answer = match &request.connection {
        Some(connection) => {
            state.connections.bind(connection, id, client.clone(), request.op == Op::LoadSession);
            settings::acp_state(session.mode())
        }
        None => json!({
            "sessionId": id, "workspaceCwd": WORKSPACE, "attached": attached, "clientId": client,
            "createdAt": session.metadata.created_at(),
        }),
    };
    Ok((answer, Origin { prompt: None, client: Some(client) }))
}

pub(super) fn close(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let (id, connection) = (request.session_id(), request.connection.as_deref());
    check_unlocked(state, id, connection)?;
    state.sessions.of(request)?;
    state.close_session(id, &request.origin(), connection);
    Ok(json!({}))
}

/// Refuses while an ACP prompt locks the session, unless `connection` has a prompt there itself.
pub(super) fn check_unlocked(
    state: &DaemonState,
    id: &str,
    connection: Option<&str>,
) -> Result<(), Refusal> {
    let prompts = state
        .sessions
        .get(id)
        .map(|session| &session.prompts)
        .filter(|prompts| prompts.any_over_acp());
    if prompts.is_none_or(|prompts| connection.is_some_and(|own| !prompts.sent_by(own).is_empty()))
    {
        return Ok(());
    }
    let message = format!("Session \"{id}\" is being archived or unarchived; retry later.");
    Err(Refusal::of_kind(409, "session_archiving", message, json!({"sessionId": id})))
}

pub(super) fn detach(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    if request.is_rest() {
        state.sessions.named(request.session_id())?;
    }
    if let Some(client) = &request.client {
        state.leave(request.session_id(), client);
    }
    Ok(json!({"ok": true}))
}

pub(super) fn heartbeat(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    state.sessions.of(request)?.touch();
    let mut answer = json!({"sessionId": request.session, "lastSeenAt": now_ms()});
    if let Some(client) = &request.client {
        answer["clientId"] = client.as_str().into();
    }
    Ok(answer)
}

fn approval_mode(request: &OpRequest) -> Result<Option<Mode>, Refusal> {
    let refusal =
        || settings::unknown_mode("`approvalMode` must be a known approval mode when provided");
    request.optional("approvalMode", |name| Mode::named(name.as_str()?), refusal)
}

/// The id that the caller wants a new session to have.
fn chosen_id(state: &DaemonState, request: &OpRequest) -> Result<Option<String>, Refusal> {
    let Some(given) = request.params.get("sessionId").filter(|id| !id.is_null()) else {
        return Ok(None);
    };
    let parsed =
        given.as_str().filter(|id| id.len() == 36).and_then(|id| uuid::Uuid::try_parse(id).ok());
    let is_rfc = |id: &uuid::Uuid| {
        (1..=5).contains(&id.get_version_num()) && id.get_variant() == uuid::Variant::RFC4122
    };
    let Some(id) = parsed.filter(is_rfc).map(|id| id.to_string()) else {
        let message =
            "`sessionId` must be an RFC UUID v1-v5 (e.g. \"550e8400-e29b-41d4-a716-446655440000\")";
        return Err(Refusal::bad(message)
            .code("invalid_session_id")
            .rpc_message("`_meta[\"qwen-code/sessionId\"]` must be an RFC UUID v1-v5")
            .rpc_data(json!({"httpStatus": 400, "errorKind": "invalid_session_id"})));
    };
    let details = match state.sessions.get(&id) {
        Some(_) => json!({"sessionId": id, "conflict": "live", "liveWorkspaceCwd": WORKSPACE}),
        None if state.sessions.is_saved(&id) => json!({"sessionId": id, "conflict": "persisted"}),
        None => return Ok(Some(id)),
    };
    let message = format!("Session \"{id}\" already exists or is being created.");
    let mut refusal =
        Refusal::of_kind(409, "session_id_conflict", message, details).rpc_code(-32602);
    refusal.rpc["data"]["httpStatus"] = 409.into();
    Err(refusal)
}

/// Refuses a folder other than the workspace.
pub(super) fn check_workspace(request: &OpRequest, name: &str) -> Result<(), Refusal> {
    let not_text = || Refusal::bad("`cwd` must be a string absolute path when provided");
    let Some(cwd) = request.optional(name, as_text, not_text)? else { return Ok(()) };
    if !cwd.starts_with('/') {
        return Err(Refusal::bad("`cwd` must be an absolute path when provided"));
    }
    if normalized_segments(cwd) == normalized_segments(WORKSPACE) {
        return Ok(());
    }
    let message = format!(
        "Workspace mismatch: runtime is bound to \"{WORKSPACE}\" but request asked for \"{cwd}\"."
    );
    let fields = json!({"boundWorkspace": WORKSPACE, "requestedWorkspace": cwd});
    Err(Refusal::bad(message).code("workspace_mismatch").with(fields))
}
