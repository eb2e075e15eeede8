//! What the daemon says about its workspace, which has no MCP server and one model.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::settings::{MODEL, MODEL_ID};
use crate::message::{Content, HttpReply, OpRequest, OpResult, Refusal, WORKSPACE, merged, uuid};
use crate::state::DaemonState;

/// The answers that never change, by operation.
static FIXED_ANSWERS: LazyLock<Value> =
    LazyLock::new(|| include_str!("workspace.json").parse().unwrap_or_default());

pub(super) fn fixed(_: &mut DaemonState, request: &OpRequest) -> OpResult {
    Ok(FIXED_ANSWERS[request.op.to_string()].clone())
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

/// Asks the model outside any session. The answer is a stream of events, which the fake sends whole.
pub(super) fn generate(_: &mut DaemonState, request: &OpRequest) -> Result<HttpReply, Refusal> {
    if request.non_blank_text("prompt").is_none_or(|prompt| prompt.len() > 32768) {
        let message = "`prompt` must be a non-empty string no larger than 32768 UTF-8 bytes";
        return Err(Refusal::bad(message).code("invalid_prompt"));
    }
    let (id, model) = (uuid(), format!(r#""model":"{MODEL}","modelSource":"main""#));
    let mut stream = String::from(": connected\n\n");
    for (kind, fields) in [
        ("started", &*model),
        ("delta", r#""seq":0,"text":"Hello, ""#),
        ("delta", r#""seq":1,"text":"world.""#),
        ("done", &*model),
    ] {
        let data = format!(r#"{{"v":1,"type":"{kind}","requestId":"{id}",{fields}}}"#);
        stream += &format!("event: {kind}\ndata: {data}\n\n");
    }
    Ok(HttpReply::event_stream(Content::Whole(stream)))
}

fn snapshot(fields: Value) -> OpResult {
    Ok(merged(json!({"v": 1, "workspaceCwd": WORKSPACE, "initialized": true}), fields))
}
