//! What a request can change on a daemon.

use reqwest::Url;
use serde_json::Value;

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
    /// It may reach past the session, as a shell command does.
    Unknown,
}

impl Footprint {
    /// `target` is read as an HTTP client reads it, so that neither `..` nor `?` can disguise what it names.
    pub(crate) fn of(verb: &str, target: &str, body: Option<&Value>) -> Self {
        let url = Url::parse(&format!("http://daemon{target}")).ok();
        let url = url.filter(|_| target.starts_with('/'));
        let path: Vec<_> = url.iter().flat_map(Url::path_segments).flatten().collect();
        let field = |name| body.and_then(|body| body[name].as_str()).unwrap_or_default();
        match path[..] {
            ["session", id, ref route @ ..] => Self::Session(id.into(), effect(verb, route)),
            _ if verb == "GET" => Self::Nothing,
            ["session"] if field("sessionScope") == "thread" => Self::NewSession,
            ["workspace", "agents"] if field("scope") == "workspace" => {
                Self::Agent(field("name").into())
            }
            ["workspace", "agents", name] => Self::Agent(name.into()),
            _ => Self::Anything,
        }
    }
}

fn effect(verb: &str, route: &[&str]) -> Effect {
    match route {
        _ if verb == "GET" => Effect::Reads,
        [] => Effect::Closes,
        ["cancel" | "heartbeat" | "metadata"] | ["permission", _] => Effect::Touches,
        ["load"] => Effect::Loads,
        ["resume"] => Effect::Resumes,
        ["prompt" | "recap" | "btw"] => Effect::CallsTheModel,
        _ => Effect::Unknown,
    }
}

#[cfg(test)]
mod tests {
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
}
