//! What the daemon says about itself and its sessions, and the small side operations.

use serde_json::{Value, json};

use super::settings::{MODEL, rest_state};
use crate::event::now_ms;
use crate::message::{OpRequest, OpResult, Refusal, WORKSPACE, merged};
use crate::state::DaemonState;
use crate::{Config, Event};

pub(super) fn health(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    if !matches!(request.string("deep"), Some("" | "1" | "true")) {
        return Ok(json!({"status": "ok"}));
    }
    let sessions = state.sessions.ids(|_| true).len();
    let busy = state.sessions.ids(|session| !session.prompts.is_empty()).len();
    Ok(json!({
        "status": "ok", "workspaceCount": 1, "sessions": sessions, "activePrompts": busy,
        "pendingPermissions": state.permissions.pending(|_| true).len(), "activeWork": busy > 0,
        "activeWorkReporting": "full", "channelAlive": sessions > 0,
    }))
}

/// Always succeeds, because the bearer token has already been checked.
pub(super) fn authenticate(_: &mut DaemonState, _: &OpRequest) -> OpResult {
    Ok(json!({}))
}

pub(super) fn capabilities(state: &mut DaemonState, _: &OpRequest) -> OpResult {
    let config = &state.host.config;
    let mut capabilities = json!({
        "v": 1,
        "protocolVersions": {"current": "v1", "supported": ["v1"]},
        "qwenCodeVersion": crate::RELEASE,
        "mode": "http-bridge",
        "features": [
            "health", "capabilities", "session_create", "session_scope_override", "session_load",
            "session_resume", "session_list", "session_prompt", "session_cancel", "session_events",
            "session_set_model", "session_close", "session_metadata", "session_context",
            "session_context_usage", "session_recap", "session_btw", "session_shell_command",
            "client_identity", "client_heartbeat", "permission_vote", "session_permission_vote",
            "workspace_agents", "workspace_file_read", "workspace_file_bytes", "workspace_file_write",
            "session_approval_mode_control", "session_branch", "session_id_override",
            "session_status", "session_supported_commands", "session_tasks", "workspace_mcp",
            "workspace_providers", "workspace_env", "workspace_preflight", "slow_client_warning",
            "session_transcript", "session_export", "workspace_skills", "workspace_settings",
            "workspace_generation", crate::FEATURE,
        ],
        "modelServices": [],
        "workspaceCwd": WORKSPACE,
        "policy": {"permission": "first-responder"},
        "limits": {
            "maxPendingPromptsPerSession": config.max_pending_prompts,
            "maxSessionsPerWorkspace": config.max_sessions.filter(|most| *most > 0),
        },
    });
    if let Some(features) = capabilities["features"].as_array_mut() {
        let admits_pages = config.allowed_origins.as_ref().is_some_and(|all| !all.is_empty());
        features.extend((!config.blocking_prompts).then(|| Value::from("non_blocking_prompt")));
        features.extend(admits_pages.then(|| Value::from("allow_origin")));
    }
    if let Some(transports) = &config.transports {
        capabilities["transports"] = transports.clone().into();
    }
    Ok(capabilities)
}

pub(crate) fn initialize_result(config: &Config, connection: &str, methods: &[&str]) -> Value {
    let mut result = json!({
        "protocolVersion": 1,
        "agentCapabilities": {
            "loadSession": true,
            "promptCapabilities": {"image": true, "audio": true, "embeddedContext": true},
            "configOptions": true,
            "_meta": {"qwen": {"connectionId": connection, "workspaceCwd": WORKSPACE, "methods": methods}},
        },
    });
    if let Some(changes) = &config.initialize {
        patch(&mut result, changes);
    }
    result
}

/// Applies a JSON merge patch, in which null removes a field.
fn patch(value: &mut Value, changes: &Value) {
    let (Some(fields), Some(changes)) = (value.as_object_mut(), changes.as_object()) else {
        return *value = changes.clone();
    };
    for (name, change) in changes {
        match change {
            Value::Null => _ = fields.remove(name),
            change => patch(fields.entry(name).or_insert(json!({})), change),
        }
    }
}

pub(super) fn mcp_tools(_: &mut DaemonState, request: &OpRequest) -> OpResult {
    let name = request.text("serverName").ok_or_else(|| Refusal::bad("`serverName` required"))?;
    if request.is_rest() && name.encode_utf16().count() > 256 {
        let refusal = Refusal::bad("Server name exceeds 256-character limit");
        return Err(refusal.code("invalid_server_name"));
    }
    let error = format!("MCP server not configured: {name}");
    let answer = json!({
        "v": 1, "workspaceCwd": WORKSPACE, "serverName": name, "initialized": true,
        "acpChannelLive": true, "tools": [],
        "errors": [{"kind": "mcp_tools", "status": "error", "error": error}],
    });
    Ok(merged(answer, json!({"runtimeEpoch": 1})))
}

pub(super) fn recap(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    state.sessions.named(request.session_id())?;
    Ok(json!({"sessionId": request.session, "recap": null}))
}

pub(super) fn btw(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let prompted = state.sessions.named(request.session_id())?.metadata.was_prompted();
    if request
        .non_blank_text("question")
        .is_none_or(|question| question.encode_utf16().count() > 4096)
    {
        let message =
            "`question` is required, must be a non-empty string, and at most 4096 characters";
        return Err(
            Refusal::bad(message).rpc_message("`question` required, non-empty, max 4096 chars")
        );
    }
    Ok(json!({"sessionId": request.session, "answer": prompted.then_some("Hello, world.")}))
}

/// Runs nothing. `echo` prints its words, and any other command succeeds in silence.
pub(super) fn shell(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    state.sessions.of(request)?;
    if request.client.is_none() {
        let refusal = Refusal::new(403, "Direct session shell requires a session-bound client id");
        return Err(refusal
            .code("client_id_required")
            .with(json!({"errorKind": "client_id_required"})));
    }
    let command = request.non_blank_text("command").ok_or_else(|| {
        Refusal::bad("`command` is required and must be a non-empty string")
            .rpc_message("`command` required and must be non-empty")
    })?;
    let (id, origin) = (request.session_id(), request.origin());
    let started = json!({"sessionId": id, "command": command, "cwd": WORKSPACE});
    state.publish(id, Event::new("user_shell_command", started), &origin);
    let output = command.strip_prefix("echo ").map(|words| format!("{words}\n"));
    if let Some(output) = &output {
        let meta = json!({"serverTimestamp": now_ms(), "source": "user-shell"});
        let update = json!({"sessionUpdate": "shell_output", "output": output, "_meta": meta});
        state.publish_update(id, update, &origin);
    }
    let meta = json!({"serverTimestamp": now_ms()});
    let ended =
        json!({"sessionId": id, "exitCode": 0, "signal": null, "aborted": false, "_meta": meta});
    state.publish(id, Event::new("user_shell_result", ended), &origin);
    Ok(json!({"exitCode": 0, "output": output.unwrap_or_default(), "aborted": false}))
}

pub(super) fn session(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let id = request.session_id();
    let session = state.sessions.named(id)?;
    let mut answer = json!({
        "sessionId": id, "workspaceCwd": WORKSPACE, "createdAt": session.metadata.created_at(),
        "clientCount": session.client_count(), "hasActivePrompt": !session.prompts.is_empty(),
    });
    if let Some(name) = session.metadata.display_name() {
        answer["displayName"] = name.into();
    }
    Ok(answer)
}

pub(super) fn supported_commands(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let id = request.session_id();
    state.sessions.named(id)?;
    Ok(json!({"v": 1, "sessionId": id, "availableCommands": [], "availableSkills": []}))
}

pub(super) fn tasks(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let id = request.session_id();
    state.sessions.named(id)?;
    Ok(json!({"v": 1, "sessionId": id, "now": now_ms(), "tasks": []}))
}

pub(super) fn context(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let mode = state.sessions.named(request.session_id())?.mode();
    let recovery = json!({"kind": "clean", "canContinue": false});
    report(state, request, json!({"recovery": recovery, "state": rest_state(mode)}))
}

pub(super) fn context_usage(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let usage = json!({
        "modelName": MODEL, "totalTokens": 0, "contextWindowSize": 200_000, "breakdown": {},
        "builtinTools": [], "mcpTools": [], "memoryFiles": [], "skills": [], "isEstimated": true,
        "showDetails": request.params.get("detail") == Some(&Value::Bool(true)),
    });
    report(state, request, json!({"usage": usage, "formattedText": "No tokens were used."}))
}

fn report(state: &mut DaemonState, request: &OpRequest, fields: Value) -> OpResult {
    let id = request.session_id();
    state.sessions.named(id)?;
    Ok(merged(json!({"v": 1, "sessionId": id, "workspaceCwd": WORKSPACE}), fields))
}
