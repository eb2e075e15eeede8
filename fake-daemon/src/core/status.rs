//! What the daemon says about itself and its sessions, and the small side operations.

use serde_json::{Value, json};

use super::{Outcome, Refusal, Reply, Request, State, WORKSPACE, merged};
use crate::event::{Origin, now_ms};
use crate::{Config, Event};

const MODEL: &str = "scripted";
const MODEL_ID: &str = "$runtime|openai|scripted(openai)";
const MODES: [&str; 5] = ["plan", "default", "auto-edit", "auto", "yolo"];

pub(super) fn capabilities(config: &Config) -> Value {
    let mut capabilities = json!({
        "v": 1,
        "protocolVersions": {"current": "v1", "supported": ["v1"]},
        "qwenCodeVersion": "0.24.4",
        "mode": "http-bridge",
        "features": [
            "health", "capabilities", "session_create", "session_scope_override", "session_load",
            "session_resume", "session_list", "session_prompt", "session_cancel", "session_events",
            "session_set_model", "session_close", "session_metadata", "session_context",
            "session_context_usage", "session_recap", "session_btw", "session_shell_command",
            "client_identity", "client_heartbeat", "permission_vote", "session_permission_vote",
            "workspace_agents", "workspace_file_read", "workspace_file_bytes", "workspace_file_write",
        ],
        "modelServices": [],
        "workspaceCwd": WORKSPACE,
        "policy": {"permission": "first-responder"},
        "limits": {"maxPendingPromptsPerSession": 5},
    });
    if !config.blocking_prompts
        && let Some(features) = capabilities["features"].as_array_mut()
    {
        features.push("non_blocking_prompt".into());
    }
    if let Some(transports) = &config.transports {
        capabilities["transports"] = transports.clone().into();
    }
    capabilities
}

fn modes(id_field: &str) -> Vec<Value> {
    MODES.iter().map(|mode| json!({id_field: mode, "name": mode, "description": ""})).collect()
}

fn config_options() -> Value {
    let option = |id: &str, current: &str, options: Vec<Value>| {
        json!({
            "id": id, "name": id, "description": "", "category": id, "type": "select",
            "currentValue": current, "options": options,
        })
    };
    let models = vec![json!({"value": MODEL_ID, "name": MODEL, "description": ""})];
    json!([option("mode", "default", modes("value")), option("model", MODEL_ID, models)])
}

/// A session's models and modes, as REST tells them.
pub(super) fn session_state() -> Value {
    let model = json!({"modelId": MODEL_ID, "name": MODEL, "description": null, "_meta": {"contextLimit": 200_000}});
    json!({
        "configOptions": config_options(),
        "models": {"currentModelId": MODEL_ID, "availableModels": [model]},
        "modes": {"currentModeId": "default", "availableModes": modes("id")},
    })
}

/// The same, as ACP's `session/new` and `session/load` tell them.
pub(super) fn acp_session_state() -> Value {
    json!({
        "configOptions": config_options(),
        "models": {"currentModelId": MODEL_ID, "availableModels": [{"id": MODEL_ID}]},
        "modes": {"currentModeId": "default", "availableModes": MODES.map(|id| json!({"id": id}))},
    })
}

pub(super) fn mcp_tools(request: &Request) -> Outcome {
    let name = request.text("serverName").ok_or_else(|| Refusal::bad("`serverName` required"))?;
    let error = format!("MCP server not configured: {name}");
    let answer = json!({
        "v": 1, "workspaceCwd": WORKSPACE, "serverName": name, "initialized": true,
        "acpChannelLive": true, "tools": [],
        "errors": [{"kind": "mcp_tools", "status": "error", "error": error}],
    });
    Ok(merged(answer, json!({"runtimeEpoch": 1})))
}

impl State {
    pub(crate) fn initialize_result(connection: &str, methods: Vec<&str>) -> Value {
        json!({
            "protocolVersion": 1,
            "agentCapabilities": {
                "loadSession": true,
                "promptCapabilities": {"image": true, "audio": true, "embeddedContext": true},
                "configOptions": true,
                "_meta": {"qwen": {"connectionId": connection, "workspaceCwd": WORKSPACE, "methods": methods}},
            },
        })
    }

    pub(super) fn heartbeat(&mut self, request: &Request) -> Outcome {
        self.session_of(request)?;
        let mut answer = json!({"sessionId": request.session, "lastSeenAt": now_ms()});
        if let Some(client) = &request.client {
            answer["clientId"] = client.as_str().into();
        }
        Ok(answer)
    }

    pub(super) fn set_model(&mut self, request: &Request, reply: Reply) {
        let model = self.session_of(request).and_then(|_| {
            request.text("modelId").ok_or_else(|| {
                Refusal::bad("`modelId` is required and must be a non-empty string")
                    .rpc_message("`modelId` is required")
            })
        });
        let model = match model {
            Ok(model) => model,
            Err(refusal) => return self.reply(reply, Err(refusal)),
        };
        let (id, origin) =
            (request.session_id(), Origin { prompt: None, client: request.client.clone() });
        if ![MODEL, MODEL_ID].contains(&model) {
            let why = format!("Model '{model}' not found for authType 'openai'");
            let fields = json!({"code": -32603, "data": {"details": why}});
            self.reply(reply, Err(Refusal::internal("Internal error").with(fields)));
            let data = json!({"sessionId": id, "requestedModelId": model, "error": why});
            return self.publish(id, Event::new("model_switch_failed", data), &origin);
        }
        let switch = json!({
            "authType": "openai", "modelId": MODEL, "baseUrl": "(default)", "apiKey": "***", "isRuntime": true,
        });
        let answer = if request.is_rest() {
            json!({"_meta": {"qwenModelSwitch": switch}})
        } else {
            json!({})
        };
        self.reply(reply, Ok(answer));
        self.publish(
            id,
            Event::new("model_switched", json!({"sessionId": id, "modelId": model})),
            &origin,
        );
        let setting = Event::new("settings_changed", json!({"key": "model.name", "value": MODEL}));
        self.publish_everywhere(&setting, origin.client);
    }

    pub(super) fn recap(&mut self, request: &Request) -> Outcome {
        self.session_of(request)?;
        Ok(json!({"sessionId": request.session, "recap": null}))
    }

    pub(super) fn btw(&mut self, request: &Request) -> Outcome {
        let prompted = self.session_of(request)?.about.first_prompt.is_some();
        if request.words("question").is_none_or(|question| question.encode_utf16().count() > 4096) {
            let message =
                "`question` is required, must be a non-empty string, and at most 4096 characters";
            return Err(
                Refusal::bad(message).rpc_message("`question` required, non-empty, max 4096 chars")
            );
        }
        Ok(json!({"sessionId": request.session, "answer": prompted.then_some("Hello, world.")}))
    }

    /// Runs nothing. `echo` prints its words, and any other command succeeds in silence.
    pub(super) fn shell(&mut self, request: &Request) -> Outcome {
        self.session_of(request)?;
        if request.client.is_none() {
            let refusal =
                Refusal::new(403, "Direct session shell requires a session-bound client id");
            return Err(refusal
                .code("client_id_required")
                .with(json!({"errorKind": "client_id_required"})));
        }
        let command = request.words("command").ok_or_else(|| {
            Refusal::bad("`command` is required and must be a non-empty string")
                .rpc_message("`command` required and must be non-empty")
        })?;
        let (id, origin) =
            (request.session_id(), Origin { prompt: None, client: request.client.clone() });
        let started = json!({"sessionId": id, "command": command, "cwd": WORKSPACE});
        self.publish(id, Event::new("user_shell_command", started), &origin);
        let output = command.strip_prefix("echo ").map(|words| format!("{words}\n"));
        if let Some(output) = &output {
            let meta = json!({"serverTimestamp": now_ms(), "source": "user-shell"});
            let update = json!({"sessionUpdate": "shell_output", "output": output, "_meta": meta});
            self.publish_update(id, update, &origin);
        }
        let meta = json!({"serverTimestamp": now_ms()});
        let ended = json!({"sessionId": id, "exitCode": 0, "signal": null, "aborted": false, "_meta": meta});
        self.publish(id, Event::new("user_shell_result", ended), &origin);
        Ok(json!({"exitCode": 0, "output": output.unwrap_or_default(), "aborted": false}))
    }

    pub(super) fn context(&self, request: &Request) -> Outcome {
        let recovery = json!({"kind": "clean", "canContinue": false});
        self.report(request, json!({"recovery": recovery, "state": session_state()}))
    }

    pub(super) fn context_usage(&self, request: &Request) -> Outcome {
        let usage = json!({
            "modelName": MODEL, "totalTokens": 0, "contextWindowSize": 200_000, "breakdown": {},
            "builtinTools": [], "mcpTools": [], "memoryFiles": [], "skills": [], "isEstimated": true,
            "showDetails": request.params.get("detail") == Some(&Value::Bool(true)),
        });
        self.report(request, json!({"usage": usage, "formattedText": "No tokens were used."}))
    }

    fn report(&self, request: &Request, fields: Value) -> Outcome {
        let id = request.session_id();
        self.sessions.get(id).ok_or_else(|| Refusal::no_session(id))?;
        Ok(merged(json!({"v": 1, "sessionId": id, "workspaceCwd": WORKSPACE}), fields))
    }
}
