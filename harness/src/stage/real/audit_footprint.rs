//! What a request of `audit` can change. The harness sends these itself, so more of them are known to be harmless.

use reqwest::Url;
use serde_json::Value;

use super::footprint::{Effect, Footprint};
use crate::util::json;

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
    /// The footprint of an HTTP request.
    pub(crate) fn of_bare(verb: &str, target: &str, body: Option<&str>) -> Self {
        let body = body.and_then(|body| json::parse(body.trim_start_matches('\u{feff}')).ok());
        let url = Url::parse(&format!("http://daemon{target}")).ok();
        let path: Vec<_> = url.iter().flat_map(Url::path_segments).flatten().collect();
        let touches = |session: &str| Self::Session(session.into(), Effect::Touches);
        match (verb, &path[..]) {
            ("HEAD" | "OPTIONS", _) => Self::Nothing,
            (_, ["acp"]) => body.as_ref().map_or(Self::Nothing, Self::of_message),
            _ if body.as_ref().is_some_and(has_unscoped_field) => Self::Anything,
            ("POST", ["session"]) if body.as_ref().is_some_and(chooses_its_id) => Self::NewSession,
            (
                _,
                ["session", id, "approval-mode" | "detach"] | ["session", id, "pending-prompts", _],
            ) if verb != "GET" => touches(id),
            (_, [name] | ["permission", name]) if verb != "GET" && *name != "session" => {
                Self::Unknown((*name).into())
            }
            ("POST", ["sessions", "delete" | "archive" | "unarchive"]) => {
                Self::of_listed(body.as_ref().unwrap_or_default())
            }
            _ => match Self::of(verb, target, body.as_ref()) {
                Self::Session(id, Effect::Unknown) => Self::Unknown(id),
                footprint => footprint,
            },
        }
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
            "session/load" => Effect::Loads,
            "session/resume" => Effect::Resumes,
            "session/close" | "session/delete" => Effect::Closes,
            "session/prompt" | "_qwen/session/recap" | "_qwen/session/btw" => Effect::CallsTheModel,
            "session/set_config_option" if params["configId"] == "model" => Effect::Unknown,
            "session/cancel"
            | "session/permission"
            | "session/set_mode"
            | "session/set_config_option"
            | "_qwen/session/detach"
            | "_qwen/session/heartbeat"
            | "_qwen/session/update_metadata" => Effect::Touches,
            _ if method.trim_start_matches("_qwen/").starts_with("session/") => Effect::Unknown,
            _ => return Self::Anything,
        };
        match params["sessionId"].as_str() {
            None | Some("") => Self::Nothing,
            Some(session) if effect == Effect::Unknown => Self::Unknown(session.into()),
            Some(session) => Self::Session(session.into(), effect),
        }
    }
}

/// A request that chooses its session id never joins the shared session, whatever its scope.
fn chooses_its_id(fields: &Value) -> bool {
    fields["sessionId"].is_string()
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

    use super::*;

    #[test]
    fn a_message_is_judged_alike_in_a_post_and_in_a_batch() {
        let close = json!({"method": "session/close", "params": {"sessionId": "theirs"}});
        let posted = |body: String| Footprint::of_bare("POST", "/x/../acp", Some(&body));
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
            let footprint = Footprint::of_bare("POST", target, Some(&body.to_string()));
            assert_eq!(footprint, Footprint::Anything, "{target} {body}");
        }
    }
}
