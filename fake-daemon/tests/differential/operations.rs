//! Every operation but turns, with good and bad values.

use serde_json::{Value, json};

use crate::conversation::{Conversation, Wire};
use crate::daemon::{DaemonUnderTest, NO_SESSION};

pub(crate) async fn all(daemon: &DaemonUnderTest, wire: Wire) {
    let mut conversation = Conversation::in_session(daemon, wire).await;
    files(&mut conversation).await;
    session(&mut conversation).await;
    agents(&mut conversation).await;
    listing(daemon, &mut conversation).await;
    unknown_targets(daemon, &mut conversation).await;

    conversation.fence().await;
    conversation.call("DELETE /session/$s", "session/close", json!({})).await;
    conversation.until(if wire == Wire::AcpWs { "session_closed" } else { "end" }).await;
    conversation.call("POST /session/$s/heartbeat", "_qwen/session/heartbeat", json!({})).await;
    conversation.call("POST /session/$s/load", "session/load", json!({})).await;
}

/// Makes a GET with the params as its query, or the same ACP request.
async fn get(
    conversation: &mut Conversation<'_>,
    path: &str,
    method: &str,
    params: Value,
) -> Value {
    let pairs = params.as_object().unwrap().iter();
    let pairs = pairs
        .map(|(key, value)| (key, value.as_str().map_or_else(|| value.to_string(), Into::into)));
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    conversation.call(&format!("GET {path}?{query}"), method, params).await
}

async fn files(conversation: &mut Conversation<'_>) {
    let readme = |mut more: Value| {
        more["path"] = "README.md".into();
        more
    };
    let reads = [
        json!({}),
        json!({"line": 3}),
        json!({"line": 1, "limit": 1}),
        json!({"maxBytes": 3}),
        json!({"line": "x"}),
        json!({"limit": 0}),
        json!({"maxBytes": 999_999}),
    ];
    for params in reads {
        get(conversation, "/file", "_qwen/file/read", readme(params)).await;
    }
    for params in [json!({}), json!({"offset": 1, "maxBytes": 3}), json!({"offset": -1})] {
        get(conversation, "/file/bytes", "_qwen/file/read_bytes", readme(params)).await;
    }
    for (path, method) in
        [("/file", "read"), ("/file/bytes", "read_bytes"), ("/stat", "stat"), ("/list", "list")]
    {
        for params in [json!({}), json!({"path": "missing.txt"}), json!({"path": "../outside"})] {
            get(conversation, path, &format!("_qwen/file/{method}"), params).await;
        }
    }
    get(conversation, "/stat", "_qwen/file/stat", readme(json!({}))).await;

    let name = "a b+é&.txt";
    let writes = [
        json!({"path": name, "content": "héllo", "mode": "create"}),
        json!({"path": name, "content": "again", "mode": "create"}),
        json!({"path": name, "content": "again"}),
        json!({"path": name, "content": "again", "mode": "replace"}),
        json!({"path": name, "content": 1, "mode": "create"}),
        json!({"content": "x", "mode": "create"}),
    ];
    for params in writes {
        conversation.call("POST /file/write", "_qwen/file/write", params).await;
    }
    let hash =
        get(conversation, "/file", "_qwen/file/read", json!({"path": name})).await["hash"].take();
    let replace = json!({"path": name, "content": "new", "mode": "replace", "expectedHash": hash});
    conversation.call("POST /file/write", "_qwen/file/write", replace).await;
    get(conversation, "/list", "_qwen/file/list", json!({"path": "."})).await;
    for params in
        [json!({"pattern": "*.md"}), json!({"pattern": "*.md", "maxResults": 0}), json!({})]
    {
        get(conversation, "/glob", "_qwen/file/glob", params).await;
    }
}

async fn session(conversation: &mut Conversation<'_>) {
    conversation.call("POST /session/$s/heartbeat", "_qwen/session/heartbeat", json!({})).await;
    conversation.call("GET /session/$s/context", "_qwen/session/context", json!({})).await;
    for params in [json!({}), json!({"detail": true})] {
        get(conversation, "/session/$s/context-usage", "_qwen/session/context_usage", params).await;
    }
    conversation.call("POST /session/$s/recap", "_qwen/session/recap", json!({})).await;
    for question in [json!(" "), json!(1)] {
        conversation
            .call("POST /session/$s/btw", "_qwen/session/btw", json!({"question": question}))
            .await;
    }
    for params in [json!({}), json!({"command": "echo hi"})] {
        conversation.call("POST /session/$s/shell", "_qwen/session/shell", params).await;
    }
    conversation.until("user_shell_result").await;

    // Each wire ignores the other's form.
    let forms = [
        json!({"displayName": 1, "metadata": {"displayName": 1}}),
        json!({"displayName": "flat"}),
        json!({"metadata": {"displayName": "nested"}}),
    ];
    for params in forms {
        conversation
            .call("PATCH /session/$s/metadata", "_qwen/session/update_metadata", params)
            .await;
    }
    conversation.until("session_info_update").await;
    conversation.until("session_metadata_updated").await;

    for params in [
        json!({}),
        json!({"modelId": "missing"}),
        json!({"modelId": "$runtime|openai|scripted(openai)"}),
    ] {
        conversation.call("POST /session/$s/model", "session/set_model", params).await;
    }
    conversation.until("settings_changed").await;
    conversation
        .call(
            "GET /workspace/mcp/a%20b/tools",
            "_qwen/workspace/mcp/tools",
            json!({"serverName": "a b"}),
        )
        .await;
}

async fn agents(conversation: &mut Conversation<'_>) {
    let agent = json!({
        "name": "helper", "description": "A helper", "systemPrompt": "Help with whatever is asked.",
        "scope": "workspace", "tools": ["read_file"], "model": "scripted",
    });
    for (field, value) in [
        ("scope", "x"),
        ("name", ""),
        ("name", "a b"),
        ("name", "general-purpose"),
        ("description", ""),
        ("systemPrompt", ""),
    ] {
        let mut params = agent.clone();
        params[field] = value.into();
        conversation.call("POST /workspace/agents", "_qwen/workspace/agents/create", params).await;
    }
    for _ in 0..2 {
        conversation
            .call("POST /workspace/agents", "_qwen/workspace/agents/create", agent.clone())
            .await;
    }
    conversation.until("agent_changed").await;
    conversation.call("GET /workspace/agents", "_qwen/workspace/agents/list", json!({})).await;
    for name in ["helper", "missing", "a.b"] {
        let route = format!("GET /workspace/agents/{name}");
        conversation.call(&route, "_qwen/workspace/agents/get", json!({"agentType": name})).await;
    }
    for (name, scope) in
        [("helper", "global"), ("helper", "workspace"), ("helper", "workspace"), ("helper", "x")]
    {
        let route = format!("DELETE /workspace/agents/{name}?scope={scope}");
        conversation
            .call(
                &route,
                "_qwen/workspace/agents/delete",
                json!({"agentType": name, "scope": scope}),
            )
            .await;
    }
    let built_in = json!({"agentType": "general-purpose"});
    conversation
        .call("DELETE /workspace/agents/general-purpose", "_qwen/workspace/agents/delete", built_in)
        .await;
    conversation.until("agent_changed").await;
}

async fn listing(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>) {
    for (cwd, state) in [
        (&*daemon.workspace, "active"),
        (&daemon.workspace, "archived"),
        (&daemon.workspace, "x"),
        ("/usr", "active"),
    ] {
        let route = format!(
            "GET /workspace/{}/sessions?size=5&archiveState={state}",
            cwd.replace('/', "%2F")
        );
        let params = json!({"workspaceCwd": cwd, "archiveState": state, "_meta": {"size": 5}});
        conversation.call(&route, "session/list", params).await;
    }
}

/// Requests for a workspace, a route and a session that don't exist.
async fn unknown_targets(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>) {
    conversation.call("POST /session", "session/new", json!({"cwd": "/"})).await;
    conversation.call("GET /no/such/route", "no/such/method", json!({})).await;
    let routes = [
        ("POST", "/prompt", "session/prompt"),
        ("POST", "/cancel", "session/cancel"),
        ("POST", "/load", "session/load"),
        ("POST", "/resume", "session/resume"),
        ("POST", "/heartbeat", "_qwen/session/heartbeat"),
        ("GET", "/context", "_qwen/session/context"),
        ("DELETE", "", "session/close"),
    ];
    for (verb, tail, method) in routes {
        if conversation.wire == Wire::Rest {
            daemon.call(&format!("{verb} /session/{NO_SESSION}{tail}"), Value::Null).await;
        } else {
            conversation.rpc(method, json!({"sessionId": NO_SESSION})).await;
        }
    }
}
