//! A daemon that somebody is using. The fake stands in for a real one, and the runner isn't told.

use std::collections::BTreeMap;

use fake_daemon::{Config, FakeDaemon};
use reqwest::{Client, Method};
use serde_json::{Value, json};

pub(crate) const TOKEN: &str = "the-users-token";
pub(crate) const AGENT: &str = "reviewer";
const SESSIONS: &str = "/workspace/%2Fworkspace/sessions?size=100";

pub(crate) struct DaemonInUse {
    daemon: FakeDaemon,
    http: Client,
    /// The session that a client gets when it asks for none in particular.
    pub(crate) shared: String,
    /// A session whose turn is running.
    pub(crate) busy: String,
    /// A session that is closed, and has a transcript.
    pub(crate) saved: String,
}

impl DaemonInUse {
    /// Also returns its [`contents`](Self::contents).
    pub(crate) async fn start() -> (Self, BTreeMap<String, Value>) {
        let mut config = Config::default();
        config.token = Some(TOKEN.into());
        let daemon = FakeDaemon::start(config).await.unwrap();
        // The daemon closes an idle socket, and could do so just as it is used again.
        let http = Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap();
        let (shared, busy, saved) = Default::default();
        let mut user = Self { daemon, http, shared, busy, saved };
        user.shared = user.create_session("single", "Notes", "SAY_HELLO").await;
        user.busy = user.create_session("thread", "A long job", "HANG").await;
        user.saved = user.create_session("thread", "Last week", "SAY_HELLO").await;
        user.call(Method::DELETE, &format!("/session/{}", user.saved), None).await;
        let agent = json!({"name": AGENT, "description": "Mine", "systemPrompt": "Review it.", "scope": "workspace"});
        user.call(Method::POST, "/workspace/agents", Some(agent)).await;
        let file = json!({"path": "plan.txt", "content": "Mine", "mode": "create"});
        user.call(Method::POST, "/file/write", Some(file)).await;

        let contents = user.contents().await;
        assert_eq!(contents[&format!("session {}", user.busy)]["running"], true, "{contents:#?}");
        for thing in
            [format!("transcript {}", user.saved), format!("agent {AGENT}"), "file plan.txt".into()]
        {
            let text = contents[&thing].to_string();
            assert!(text.contains("SAY_HELLO") || text.contains("Mine"), "{thing} is {text}");
        }
        (user, contents)
    }

    pub(crate) fn url(&self) -> &str {
        self.daemon.url()
    }

    /// Every session, agent and file, and the transcripts of the user's sessions.
    pub(crate) async fn contents(&self) -> BTreeMap<String, Value> {
        let mut contents = BTreeMap::new();
        for listed in self.list(SESSIONS, "sessions").await {
            let id = listed["sessionId"].as_str().unwrap();
            let (name, running, is_open) =
                (&listed["displayName"], &listed["hasActivePrompt"], listed["clientCount"] != 0);
            let state = json!({"name": name, "running": running, "open": is_open});
            contents.insert(format!("session {id}"), state);
            if [&self.shared, &self.busy, &self.saved].iter().any(|own| *own == id) {
                contents.insert(format!("transcript {id}"), self.transcript(id).await);
            }
            if id == self.saved {
                self.call(Method::DELETE, &format!("/session/{id}"), None).await;
            }
        }
        for (thing, listing, key, route) in [
            ("agent", "/workspace/agents", "agents", "/workspace/agents/"),
            ("file", "/list?path=.", "entries", "/file?path="),
        ] {
            for listed in self.list(listing, key).await {
                let name = listed["name"].as_str().unwrap();
                let content = self.call(Method::GET, &format!("{route}{name}"), None).await;
                contents.insert(format!("{thing} {name}"), content);
            }
        }
        contents
    }

    /// What was said, and how turns ended. A session also hears of the workspace's agents, which a run may add.
    async fn transcript(&self, id: &str) -> Value {
        let loaded = self.call(Method::POST, &format!("/session/{id}/load"), Some(json!({}))).await;
        let events = ["compactedReplay", "liveJournal"].map(|part| loaded[part].as_array());
        let said = |event: &Value| {
            let places = ["/data/update/content/text", "/data/stopReason"];
            places.into_iter().find_map(|place| event.pointer(place)).cloned()
        };
        events.into_iter().flatten().flatten().filter_map(said).collect()
    }

    async fn create_session(&self, scope: &str, name: &str, text: &str) -> String {
        let made = self.call(Method::POST, "/session", Some(json!({"sessionScope": scope}))).await;
        let id = made["sessionId"].as_str().unwrap();
        let prompt = json!({"prompt": [{"type": "text", "text": text}]});
        self.call(Method::POST, &format!("/session/{id}/prompt"), Some(prompt)).await;
        let name = json!({"displayName": name});
        self.call(Method::PATCH, &format!("/session/{id}/metadata"), Some(name)).await;
        id.into()
    }

    async fn list(&self, path: &str, key: &str) -> Vec<Value> {
        serde_json::from_value(self.call(Method::GET, path, None).await[key].take()).unwrap()
    }

    pub(crate) async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Value {
        let request = self.http.request(method, format!("{}{path}", self.url())).bearer_auth(TOKEN);
        let request = if let Some(body) = &body { request.json(body) } else { request };
        let response = request.send().await;
        response.unwrap().error_for_status().unwrap().json().await.unwrap_or_default()
    }
}
