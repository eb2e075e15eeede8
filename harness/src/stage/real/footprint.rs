//! What a request can change on a daemon.

use reqwest::Url;
use serde_json::Value;

use crate::util::json;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Footprint {
    /// It only reads.
    Nothing,
    NewSession,
    Session(String, Effect),
    /// It creates, changes or deletes the workspace's agent of this name.
    Agent(String),
    /// It has an unknown effect on the thing of this name, which is harmless if there is none.
    Unknown(String),
    Anything,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Nothing in the session changes.
    Reads,
    Touches,
    /// Adds a client, who gets the history.
    Loads,
    /// Adds a client, who gets no history.
    Resumes,
    CallsTheModel,
    Closes,
}

/// The calls that stay within their session: the route after the session's id, the method, and what they do. Any other
/// may reach past it, as a shell command does.
const SESSION_CALLS: [(Option<&str>, &str, Effect); 15] = [
    (Some(""), "session/close", Effect::Closes),
    (None, "session/delete", Effect::Closes),
    (Some("load"), "session/load", Effect::Loads),
    (Some("resume"), "session/resume", Effect::Resumes),
    (Some("prompt"), "session/prompt", Effect::CallsTheModel),
    (Some("recap"), "_qwen/session/recap", Effect::CallsTheModel),
    (Some("btw"), "_qwen/session/btw", Effect::CallsTheModel),
    (Some("cancel"), "session/cancel", Effect::Touches),
    (Some("pending-prompts/:id"), "session/cancel", Effect::Touches),
    (Some("permission/:id"), "session/permission", Effect::Touches),
    (Some("approval-mode"), "session/set_mode", Effect::Touches),
    (None, "session/set_config_option", Effect::Touches),
    (Some("detach"), "_qwen/session/detach", Effect::Touches),
    (Some("heartbeat"), "_qwen/session/heartbeat", Effect::Touches),
    (Some("metadata"), "_qwen/session/update_metadata", Effect::Touches),
];

/// Methods that only read.
const READS: [&str; 22] = [
    "initialize",
    "session/list",
    "_qwen/health",
    "_qwen/file/glob",
    "_qwen/file/list",
    "_qwen/file/read",
    "_qwen/file/read_bytes",
    "_qwen/file/stat",
    "_qwen/session/context",
    "_qwen/session/context_usage",
    "_qwen/session/supported_commands",
    "_qwen/session/tasks",
    "_qwen/workspace/agents/get",
    "_qwen/workspace/agents/list",
    "_qwen/workspace/auth/status",
    "_qwen/workspace/env",
    "_qwen/workspace/mcp",
    "_qwen/workspace/memory",
    "_qwen/workspace/preflight",
    "_qwen/workspace/providers",
    "_qwen/workspace/skills",
    "_qwen/workspace/tools",
];

/// Fields that make a request reach past its session, to the settings, the repository or another program.
const UNSCOPED_FIELDS: [&str; 4] = ["persist", "branch", "worktree", "mcpServers"];

impl Footprint {
    /// The footprint of an HTTP request. `target` is read as an HTTP client reads it, so that neither `..` nor `?` can
    /// disguise what it names.
    pub(crate) fn of(verb: &str, target: &str, body: Option<&str>) -> Self {
        let body = body.and_then(|body| json::parse(body.trim_start_matches('\u{feff}')).ok());
        Self::with_json(verb, target, &body.unwrap_or_default())
    }

    /// The same, for a body that is JSON already.
    pub(crate) fn with_json(verb: &str, target: &str, body: &Value) -> Self {
        let url = Url::parse(&format!("http://daemon{target}")).ok();
        let url = url.filter(|_| target.starts_with('/'));
        let path: Vec<_> = url.iter().flat_map(Url::path_segments).flatten().collect();
        match (verb, &path[..]) {
            ("HEAD" | "OPTIONS", _) => Self::Nothing,
            (_, ["acp"]) => Self::of_message(body),
            _ if has_unscoped_field(body) => Self::Anything,
            ("GET", ["session", id, ..]) => Self::Session((*id).into(), Effect::Reads),
            ("GET", _) => Self::Nothing,
            // A request that chooses its session's id never joins the shared session, whatever its scope.
            (_, ["session"])
                if body["sessionScope"] == "thread" || body["sessionId"].is_string() =>
            {
                Self::NewSession
            }
            (_, ["session", id, route @ ..]) => Self::of_session(id, effect_of_route(route)),
            (_, ["sessions", "delete" | "archive" | "unarchive"]) => Self::of_listed(body),
            (_, ["workspace", "agents"]) if body["scope"] == "workspace" => {
                Self::Agent(body["name"].as_str().unwrap_or_default().into())
            }
            (_, ["workspace", "agents", name]) => Self::Agent((*name).into()),
            (_, [name] | ["permission", name]) if *name != "session" => {
                Self::Unknown((*name).into())
            }
            _ => Self::Anything,
        }
    }

    fn of_session(id: &str, effect: Option<Effect>) -> Self {
        effect.map_or_else(|| Self::Unknown(id.into()), |effect| Self::Session(id.into(), effect))
    }

    /// The footprint of a call that closes the sessions that it lists.
    fn of_listed(fields: &Value) -> Self {
        match Vec::from_iter(json::strings(&fields["sessionIds"]))[..] {
            [] => Self::Nothing,
            [session] => Self::Session(session.into(), Effect::Closes),
            _ => Self::Anything,
        }
    }

    /// The footprint of a JSON-RPC message.
    pub(crate) fn of_message(message: &Value) -> Self {
        if let Some(batch) = message.as_array() {
            let reads = batch.iter().all(|message| Self::of_message(message) == Self::Nothing);
            return if reads { Self::Nothing } else { Self::Anything };
        }
        let (method, params) = (message["method"].as_str().unwrap_or_default(), &message["params"]);
        let field = |name| params[name].as_str().unwrap_or_default().to_owned();
        let effect = match method {
            _ if method.is_empty() || READS.contains(&method) => return Self::Nothing,
            _ if method.trim_start_matches('_').starts_with("audit/") => return Self::Nothing,
            _ if has_unscoped_field(params) => return Self::Anything,
            "session/new" => return Self::NewSession,
            "_qwen/workspace/agents/create" if params["scope"] == "workspace" => {
                return Self::Agent(field("name"));
            }
            "_qwen/workspace/agents/update" | "_qwen/workspace/agents/delete" => {
                return Self::Agent(field("agentType"));
            }
            "_qwen/sessions/delete" | "_qwen/sessions/archive" | "_qwen/sessions/unarchive" => {
                return Self::of_listed(params);
            }
            "session/set_config_option" if params["configId"] == "model" => None,
            _ if method.trim_start_matches("_qwen/").starts_with("session/") => {
                SESSION_CALLS.iter().find(|(_, it, _)| *it == method).map(|(.., effect)| *effect)
            }
            _ => return Self::Anything,
        };
        match params["sessionId"].as_str() {
            None | Some("") => Self::Nothing,
            Some(session) => Self::of_session(session, effect),
        }
    }
}

/// `route` is the path after the session's id.
fn effect_of_route(route: &[&str]) -> Option<Effect> {
    let route = match route {
        [name, _id] => format!("{name}/:id"),
        _ => route.join("/"),
    };
    SESSION_CALLS.iter().find(|(it, ..)| *it == Some(&route)).map(|(.., effect)| *effect)
}

fn has_unscoped_field(fields: &Value) -> bool {
    UNSCOPED_FIELDS.iter().any(|name| match &fields[name] {
        Value::Null | Value::Bool(false) => false,
        Value::Array(items) => !items.is_empty(),
        _ => true,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Effect, Footprint};

    #[test]
    fn a_path_is_judged_by_where_it_leads() {
        let victim = Footprint::Session("victim".into(), Effect::Touches);
        for disguise in ["../../victim/cancel", r"..\..\victim\cancel", "%2e%2e/%2E./victim/cancel"]
        {
            let target = format!("/session/mine/permission/{disguise}");
            assert_eq!(Footprint::of("POST", &target, None), victim);
        }
        let agent = Footprint::of("DELETE", "/workspace/agents/victim?mine", None);
        assert_eq!(agent, Footprint::Agent("victim".into()));
        assert_eq!(Footprint::of("POST", "/session", None), Footprint::Anything);
    }

    #[test]
    fn a_message_is_judged_alike_in_a_post_and_in_a_batch() {
        let close = json!({"method": "session/close", "params": {"sessionId": "theirs"}});
        let posted = |body: String| Footprint::of("POST", "/x/../acp", Some(&body));
        let closes = Footprint::Session("theirs".into(), Effect::Closes);
        assert_eq!(posted(format!("\u{feff}{close}")), closes);
        assert_eq!(
            posted(json!([{"method": "initialize"}, close]).to_string()),
            Footprint::Anything
        );
        assert_eq!(posted("{broken".into()), Footprint::Nothing);
    }

    #[test]
    fn what_outlives_a_session_is_never_harmless() {
        for (target, body) in [
            ("/session/mine/approval-mode", json!({"mode": "yolo", "persist": true})),
            ("/session", json!({"sessionScope": "thread", "worktree": {}})),
            ("/session", json!({})),
            ("/session", json!({"sessionId": null})),
            ("/acp", json!({"method": "session/new", "params": {"mcpServers": [{}]}})),
        ] {
            let footprint = Footprint::of("POST", target, Some(&body.to_string()));
            assert_eq!(footprint, Footprint::Anything, "{target} {body}");
        }
    }
}
