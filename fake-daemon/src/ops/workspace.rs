//! What the daemon says about its workspace, which has no MCP server and one model.

use serde_json::{Value, json};

use super::settings::{MODEL, MODEL_ID};
use crate::message::{OpRequest, OpResult, WORKSPACE, merged};
use crate::state::DaemonState;

pub(super) fn mcp(_: &mut DaemonState, _: &OpRequest) -> OpResult {
    snapshot(json!({
        "discoveryState": "completed", "servers": [], "clientCount": 0, "budgetMode": "off",
        "budgets": [], "runtimeEpoch": 1, "source": "live",
    }))
}

/// Includes the model's `baseUrl`, as the real daemon does although its documentation says
/// otherwise.
pub(super) fn providers(_: &mut DaemonState, _: &OpRequest) -> OpResult {
    let model = json!({
        "modelId": MODEL_ID, "baseModelId": MODEL, "name": MODEL, "contextLimit": 200_000,
        "isCurrent": true, "isRuntime": true,
    });
    let provider = json!({
        "kind": "model_provider", "status": "ok", "authType": "openai", "current": true,
        "models": [model],
    });
    snapshot(json!({
        "acpChannelLive": true, "approvalMode": "default", "providers": [provider],
        "current": {"authType": "openai", "modelId": MODEL_ID, "baseUrl": "http://127.0.0.1/v1"},
    }))
}

/// Includes the kind `memory`, which the real daemon sends but doesn't document.
pub(super) fn environment(state: &mut DaemonState, _: &OpRequest) -> OpResult {
    let present = state.host.config.token.is_some();
    let status = if present { "ok" } else { "disabled" };
    let cells = json!([
        {"kind": "runtime", "name": "unknown", "status": "ok"},
        {"kind": "memory", "name": "rss", "status": "ok", "value": "0.0 MB"},
        {"kind": "env_var", "name": "QWEN_SERVER_TOKEN", "status": status, "present": present},
    ]);
    snapshot(json!({"acpChannelLive": true, "cells": cells}))
}

pub(super) fn preflight(_: &mut DaemonState, _: &OpRequest) -> OpResult {
    let cell =
        |kind: &str, locality: &str| json!({"kind": kind, "status": "ok", "locality": locality});
    let own = ["node_version", "cli_entry", "workspace_dir", "ripgrep", "git", "npm"];
    let agents = ["auth", "mcp_discovery", "skills", "providers", "tool_registry", "egress"];
    let cells = [own.map(|kind| cell(kind, "daemon")), agents.map(|kind| cell(kind, "acp"))];
    snapshot(json!({"acpChannelLive": true, "cells": cells.concat()}))
}

pub(super) fn tools(_: &mut DaemonState, _: &OpRequest) -> OpResult {
    let tool = json!({"name": "write_file", "displayName": "WriteFile", "enabled": true});
    snapshot(json!({"acpChannelLive": true, "tools": [tool]}))
}

fn snapshot(fields: Value) -> OpResult {
    Ok(merged(json!({"v": 1, "workspaceCwd": WORKSPACE, "initialized": true}), fields))
}
