//! The workspace's agents.

use serde_json::{Value, json};

use super::{Outcome, Refusal, Reply, Request, State, WORKSPACE};
use crate::{Event, Op};

const BUILT_IN: &str = "general-purpose";

#[derive(Default)]
pub(super) struct Agents(Vec<Value>);

impl State {
    pub(super) fn change_agents(&mut self, request: &Request, reply: Reply) {
        let (change, agent) = match request.op {
            Op::CreateAgent => ("created", self.agents.create(request)),
            _ => ("deleted", self.agents.delete(request)),
        };
        let data = agent
            .as_ref()
            .ok()
            .map(|a| json!({"change": change, "name": a["name"], "level": a["level"]}));
        let answer = |agent| match request.op {
            Op::CreateAgent => json!({"ok": true, "agent": agent}),
            _ => json!({"ok": true}),
        };
        self.reply(reply, agent.map(answer));
        if let Some(data) = data {
            self.publish_everywhere(&Event::new("agent_changed", data), request.client.clone());
        }
    }
}

impl Agents {
    fn all(&self) -> impl Iterator<Item = Value> {
        let built_in = json!({
            "kind": "agent", "name": BUILT_IN, "description": "Takes on any task.", "level": "builtin",
            "isBuiltin": true, "hasTools": false, "filePath": format!("<builtin:{BUILT_IN}>"),
            "systemPrompt": "Do what is asked.",
        });
        self.0.iter().cloned().chain([built_in])
    }

    pub(super) fn list(&self) -> Value {
        let summary = |mut agent: Value| {
            agent.as_object_mut().map(|fields| fields.remove("systemPrompt"));
            agent
        };
        json!({"v": 1, "workspaceCwd": WORKSPACE, "agents": Vec::from_iter(self.all().map(summary))})
    }

    pub(super) fn get(&self, request: &Request) -> Outcome {
        let name = request.text("agentType").ok_or_else(|| Refusal::bad("`agentType` required"))?;
        if request.is_rest() && !is_name(name) {
            let message = "`agentType` must contain only letters, numbers, hyphens, or underscores (max 64 chars)";
            return Err(Refusal::bad(message)
                .code("invalid_agent_type")
                .with(json!({"agentType": name})));
        }
        let level = level(request);
        if level.is_none() && request.is_rest() && request.params.contains_key("scope") {
            return Err(Refusal::bad("`scope` query must be \"workspace\" or \"global\"")
                .code("invalid_scope"));
        }
        self.find(name, level).ok_or_else(|| {
            Refusal::new(404, format!("Subagent \"{name}\" not found"))
                .code("agent_not_found")
                .with(json!({"name": name}))
                .rpc_message(format!("Agent \"{name}\" not found"))
        })
    }

    fn find(&self, name: &str, level: Option<&str>) -> Option<Value> {
        self.all().find(|agent| {
            agent["name"].as_str().is_some_and(|own| own.to_lowercase() == name.to_lowercase())
                && level.is_none_or(|level| agent["level"] == level)
        })
    }

    fn create(&mut self, request: &Request) -> Outcome {
        let invalid = |message: String| Refusal::new(422, message).code("invalid_config");
        let required = |field: &str, note: &str, on_acp: &str| {
            let message = || format!("`{field}` is required and must be a non-empty string{note}");
            request.words(field).ok_or_else(|| invalid(message()).rpc_message(on_acp))
        };
        let level = level(request).ok_or_else(|| {
            Refusal::bad("`scope` must be \"workspace\" or \"global\"").code("invalid_scope")
        })?;
        let name = required("name", "", "`name` required")?;
        if !is_name(name) || name.chars().count() < 2 {
            let message =
                "`name` must be 2-64 characters of letters, numbers, hyphens, or underscores";
            let on_acp = "Validation failed: Name can only contain letters, numbers, hyphens, and underscores";
            return Err(invalid(message.into()).with(json!({"name": name})).rpc_message(on_acp));
        }
        if name.eq_ignore_ascii_case(BUILT_IN) {
            let message = format!("\"{name}\" shadows a built-in subagent");
            let on_acp = format!("Cannot shadow built-in agent \"{name}\"");
            return Err(invalid(message).with(json!({"name": name})).rpc_message(on_acp));
        }
        let empty =
            |what: &str| format!("Validation failed: {what} is required and cannot be empty");
        let description = required("description", "", &empty("Description"))?;
        let system_prompt =
            required("systemPrompt", " (whitespace only is rejected)", &empty("System prompt"))?;
        if self.find(name, Some(level)).is_some() {
            return Err(Refusal::new(
                409,
                format!("Subagent \"{name}\" already exists at {level} level"),
            )
            .code("agent_already_exists")
            .with(json!({"name": name, "level": level}))
            .rpc_message(format!("Agent \"{name}\" already exists")));
        }
        let root = if level == "project" { WORKSPACE } else { "/home" };
        let tools =
            request.params.get("tools").and_then(Value::as_array).filter(|tools| !tools.is_empty());
        let mut agent = json!({
            "kind": "agent", "name": name, "description": description, "level": level,
            "isBuiltin": false, "hasTools": tools.is_some(),
            "filePath": format!("{root}/.qwen/agents/{name}.md"), "systemPrompt": system_prompt,
        });
        if let Some(tools) = tools {
            agent["tools"] = tools.clone().into();
        }
        if let Some(model) = request.text("model").filter(|model| *model != "inherit") {
            agent["model"] = model.into();
        }
        self.0.push(agent.clone());
        Ok(agent)
    }

    fn delete(&mut self, request: &Request) -> Outcome {
        let agent = self.get(request)?;
        if agent["isBuiltin"] == true {
            let refusal =
                Refusal::new(403, format!("Cannot delete built-in subagent \"{BUILT_IN}\""));
            return Err(refusal.code("agent_readonly").with(json!({"name": BUILT_IN})));
        }
        self.0.retain(|other| *other != agent);
        Ok(agent)
    }
}

fn level(request: &Request) -> Option<&'static str> {
    match request.text("scope")? {
        "workspace" => Some("project"),
        "global" => Some("user"),
        _ => None,
    }
}

fn is_name(name: &str) -> bool {
    name.chars().count() <= 64 && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}
