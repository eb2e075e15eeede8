//! The workspace's agents.

use serde_json::{Value, json};

use super::checks;
use crate::Event;
use crate::message::{OpRequest, OpResult, Refusal, ReplyTo, WORKSPACE, as_text};
use crate::state::{DaemonState, Mode};

const MAX_TEXT_BYTES: usize = 256 << 10;
const COLORS: [&str; 9] =
    ["auto", "red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"];
const RESERVED_NAMES: [&str; 8] =
    ["self", "system", "user", "model", "tool", "config", "default", "main"];
const PERMISSION_MODES: [&str; 6] =
    ["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "plan"];

pub(super) fn list(state: &mut DaemonState, _: &OpRequest) -> OpResult {
    let summary = |agent: &Value| {
        let fields = agent.as_object().into_iter().flatten();
        let shown = fields
            .filter(|(name, _)| !["systemPrompt", "mcpServers", "hooks"].contains(&name.as_str()));
        Value::from_iter(shown.map(|(name, value)| (name, value.clone())))
    };
    Ok(
        json!({"v": 1, "workspaceCwd": WORKSPACE, "agents": Vec::from_iter(state.agents.all().map(summary))}),
    )
}

pub(super) fn get(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let name = request.text("agentType").ok_or_else(|| Refusal::bad("`agentType` required"))?;
    if request.is_rest() && !is_name(name) {
        let message = "`agentType` must contain only letters, numbers, hyphens, or underscores (max 64 chars)";
        return Err(Refusal::bad(message)
            .code("invalid_agent_type")
            .with(json!({"agentType": name})));
    }
    let level = level(request);
    if level.is_none() && request.is_rest() && request.params.contains_key("scope") {
        return Err(
            Refusal::bad("`scope` query must be \"workspace\" or \"global\"").code("invalid_scope")
        );
    }
    state.agents.find(name, level).cloned().ok_or_else(|| {
        Refusal::new(404, format!("Subagent \"{name}\" not found"))
            .code("agent_not_found")
            .with(json!({"name": name}))
            .rpc_message(format!("Agent \"{name}\" not found"))
    })
}

pub(super) fn create(state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
    match build_agent(state, request) {
        Ok(agent) => {
            state.agents.add(agent.clone());
            state.reply(reply, Ok(json!({"ok": true, "agent": agent})));
            announce(state, request, "created", &agent);
        }
        Err(refusal) => state.reply(reply, Err(refusal)),
    }
}

pub(super) fn delete(state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
    match checks::workspace_client(state, request).and_then(|()| get(state, request)) {
        Ok(agent) if agent["isBuiltin"] == true => {
            let refusal =
                Refusal::new(403, format!("Cannot delete built-in subagent {}", agent["name"]));
            state.reply(
                reply,
                Err(refusal.code("agent_readonly").with(json!({"name": agent["name"]}))),
            );
        }
        Ok(agent) => {
            state.agents.remove(&agent);
            state.reply(reply, Ok(json!({"ok": true})));
            announce(state, request, "deleted", &agent);
        }
        Err(refusal) => state.reply(reply, Err(refusal)),
    }
}

fn announce(state: &mut DaemonState, request: &OpRequest, change: &str, agent: &Value) {
    let data = json!({"change": change, "name": agent["name"], "level": agent["level"]});
    state.publish_everywhere(&Event::new("agent_changed", data), &request.origin());
}

/// Validates a create request, and builds the agent's definition.
fn build_agent(state: &DaemonState, request: &OpRequest) -> OpResult {
    let required = |field: &str, note: &str, on_acp: &str| {
        let message = || format!("`{field}` is required and must be a non-empty string{note}");
        request.non_blank_text(field).ok_or_else(|| invalid(message()).rpc_message(on_acp))
    };
    let level = level(request).ok_or_else(|| {
        Refusal::bad("`scope` must be \"workspace\" or \"global\"").code("invalid_scope")
    })?;
    checks::workspace_client(state, request)?;
    let name = required("name", "", "`name` required")?;
    let about_name = |message: &str| invalid(message.into()).with(json!({"name": name}));
    if !is_name(name) || name.chars().count() < 2 {
        let on_acp =
            "Validation failed: Name can only contain letters, numbers, hyphens, and underscores";
        return Err(about_name(
            "`name` must be 2-64 characters of letters, numbers, hyphens, or underscores",
        )
        .rpc_message(on_acp));
    }
    if state.agents.find(name, Some("builtin")).is_some() {
        let on_acp = format!("Cannot shadow built-in agent \"{name}\"");
        return Err(
            about_name(&format!("\"{name}\" shadows a built-in subagent")).rpc_message(on_acp)
        );
    }
    let empty = |what: &str| format!("Validation failed: {what} is required and cannot be empty");
    let description = required("description", "", &empty("Description"))?;
    let system_prompt =
        required("systemPrompt", " (whitespace only is rejected)", &empty("System prompt"))?;
    for (field, text) in [("description", description), ("systemPrompt", system_prompt)] {
        if request.is_rest() && text.len() > MAX_TEXT_BYTES {
            return Err(invalid(format!("`{field}` exceeds the {MAX_TEXT_BYTES}-byte limit")));
        }
    }
    let root = if level == "project" { WORKSPACE } else { "/home" };
    let mut agent = json!({
        "kind": "agent", "name": name, "description": description, "level": level, "isBuiltin": false,
        "filePath": format!("{root}/.qwen/agents/{name}.md"), "systemPrompt": system_prompt,
    });
    add_options(&mut agent, request)?;
    if state.agents.find(name, Some(level)).is_some() {
        return Err(Refusal::new(
            409,
            format!("Subagent \"{name}\" already exists at {level} level"),
        )
        .code("agent_already_exists")
        .with(json!({"name": name, "level": level}))
        .rpc_message(format!("Agent \"{name}\" already exists")));
    }
    let problem = if name.encode_utf16().count() > 50 {
        "Name must be 50 characters or less".into()
    } else if name.starts_with(['-', '_']) {
        "Name cannot start with a hyphen or underscore".into()
    } else if name.ends_with(['-', '_']) {
        "Name cannot end with a hyphen or underscore".into()
    } else if RESERVED_NAMES.contains(&&*name.to_lowercase()) {
        format!("\"{name}\" is a reserved name and cannot be used")
    } else if system_prompt.trim().encode_utf16().count() < 10 {
        "System prompt must be at least 10 characters long".into()
    } else {
        return Ok(agent);
    };
    Err(about_name(&format!("Validation failed: {problem}")))
}

/// Copies the request's options to `agent`. REST refuses an invalid one. ACP skips one that is
/// empty or of the wrong type.
fn add_options(agent: &mut Value, request: &OpRequest) -> Result<(), Refusal> {
    for (name, value) in &request.params {
        let is_read = if name == "tools" { value.is_array() } else { request.text(name).is_some() };
        match check_option(name, value) {
            Some(Err(why)) if request.is_rest() || is_read => {
                return Err(invalid(format!("`{name}` must {why}")));
            }
            Some(Ok(())) if !is_default(name, value) => agent[name] = value.clone(),
            _ => {}
        }
    }
    agent["hasTools"] = agent.get("tools").is_some().into();
    for (option, summary) in [("mcpServers", "mcpServerNames"), ("hooks", "hookEvents")] {
        if let Some(entries) = agent.get(option).and_then(Value::as_object) {
            agent[summary] = entries.keys().cloned().collect();
        }
    }
    Ok(())
}

/// Validates an option. The error says what it must be. `None` for a field that is not an option.
fn check_option(name: &str, value: &Value) -> Option<Result<(), String>> {
    let unless = |fits: bool, why: &str| if fits { Ok(()) } else { Err(why.to_owned()) };
    let text = || unless(as_text(value).is_some(), "be a string when provided");
    let one_of = |names: &[&str]| {
        text().and(unless(
            names.iter().any(|name| value == name),
            &format!("be one of {}", json!(names)),
        ))
    };
    let holds = |fits: fn(&Value) -> bool| {
        value.as_object().is_some_and(|entries| entries.values().all(fits))
    };
    Some(match name {
        "tools" | "disallowedTools" => {
            let fits = value.as_array().is_some_and(|tools| tools.iter().all(Value::is_string));
            unless(fits, "be an array of strings when provided")
        }
        "model" => text()
            .and(unless(value.as_str().map(str::trim) != Some(""), "not be empty when provided")),
        "color" => one_of(&COLORS),
        "approvalMode" => one_of(&[&Mode::NAMES[..], &["bubble"]].concat()),
        "permissionMode" => one_of(&PERMISSION_MODES),
        "maxTurns" => unless(value.as_u64() > Some(0), "be a positive integer"),
        "background" => unless(value.is_boolean(), "be a boolean when provided"),
        "mcpServers" => unless(
            holds(Value::is_object),
            "be an object of server names to server configuration objects",
        ),
        "hooks" => {
            unless(holds(Value::is_array), "be an object of hook event names to matcher arrays")
        }
        "runConfig" => unless(value.is_object(), "be an object when provided"),
        _ => return None,
    })
}

/// Whether an option has its default value, which the real daemon doesn't write to the agent's
/// file.
fn is_default(name: &str, value: &Value) -> bool {
    [json!([]), json!({}), json!(false)].contains(value)
        || matches!((name, value.as_str()), ("model", Some("inherit")) | ("color", Some("auto")))
}

fn invalid(message: String) -> Refusal {
    Refusal::new(422, message).code("invalid_config")
}

fn level(request: &OpRequest) -> Option<&'static str> {
    match request.text("scope")? {
        "workspace" => Some("project"),
        "global" => Some("user"),
        _ => None,
    }
}

fn is_name(name: &str) -> bool {
    name.chars().count() <= 64 && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}
