//! Modes, forks and restrictions; how sessions end; and the daemon's limits.

use fake_daemon::Config;
use serde_json::{Value, json};

use crate::conversation::{Conversation, Wire, initialize, prompt};
use crate::daemon::{DaemonUnderTest, NO_SESSION};

const WIRES: [Wire; 3] = [Wire::Rest, Wire::AcpHttp, Wire::AcpWs];

pub(crate) async fn restrictions(daemon: &DaemonUnderTest) {
    for (number, wire) in WIRES.into_iter().enumerate() {
        let mut conversation = Conversation::in_session(daemon, wire).await;
        modes(&mut conversation).await;
        forks(daemon, &mut conversation).await;
        creation(daemon, &mut conversation, number).await;
        formats(daemon, &mut conversation, &format!("{number}.txt")).await;
        agents(daemon, &mut conversation, &format!("agent-{number}")).await;
        conversation.call("POST /session/$s/detach", "_qwen/session/detach", json!({})).await;
        conversation.call("POST /session/$s/heartbeat", "_qwen/session/heartbeat", json!({})).await;
    }
}

async fn modes(conversation: &mut Conversation<'_>) {
    let route = "POST /session/$s/approval-mode";
    for mode in ["odd", "plan", "plan", "yolo"] {
        conversation.call(route, "session/set_mode", json!({"mode": mode, "modeId": mode})).await;
        conversation.call("GET /session/$s/context", "_qwen/session/context", json!({})).await;
    }
    conversation.fence().await;
    conversation.prompt("WRITE_FILE").await;
    conversation.until("turn_complete").await;
    conversation
        .call(
            route,
            "session/set_mode",
            json!({"mode": "auto-edit", "planMode": true, "modeId": "plan"}),
        )
        .await;
    conversation.fence().await;
    conversation.prompt("WRITE_FILE").await;
    conversation.until("turn_complete").await;
    for (option, value) in
        [("mode", ""), ("mode", "odd"), ("reasoning_effort", "high"), ("mode", "default")]
    {
        let params = json!({"configId": option, "value": value});
        conversation
            .call("POST /session/$s/config-option", "session/set_config_option", params)
            .await;
    }
    conversation.fence().await;
    if conversation.wire != Wire::Rest {
        conversation.rpc("authenticate", json!({"methodId": "any"})).await;
    }
}

async fn forks(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>) {
    let fork = async |conversation: &mut Conversation<'_>, params| {
        conversation.call("POST /session/$s/branch", "session/fork", params).await
    };
    conversation.new_session().await;
    conversation.attach().await;
    fork(conversation, json!({})).await;
    conversation.prompt("one").await;
    let point =
        conversation.until("turn_complete").await.data["branchPoint"]["checkpointUuid"].clone();
    conversation.start_hanging_turn().await;
    fork(conversation, json!({})).await;
    conversation.cancel().await;
    conversation.until("turn_complete").await;
    for params in [json!({"atRecordId": 1}), json!({"atRecordId": "other"})] {
        fork(conversation, params).await;
    }
    let early = fork(conversation, json!({"atRecordId": point, "name": "early"})).await;
    let early = early["sessionId"].as_str().unwrap();
    if conversation.wire == Wire::Rest {
        daemon.call(&format!("POST /session/{early}/load"), json!({})).await;
        fork(conversation, json!({"atRecordId": point})).await;
        let whole = format!("POST /session/{}/branch", conversation.session);
        let mut whole = daemon.call_unrecorded(&whole, &[], "").await.json.unwrap();
        // Its history has less `_meta` on the real daemon.
        whole["liveJournal"] = whole["liveJournal"][0]["data"]["update"]["content"].take();
        daemon.transcript.note_json("a whole fork", &whole);
    }
    daemon.call("POST /sessions/delete", json!({"sessionIds": [early, NO_SESSION]})).await;
    conversation
        .call("POST /sessions/delete", "_qwen/sessions/delete", json!({"sessionIds": []}))
        .await;
}

async fn creation(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>, number: usize) {
    let id = format!("550e8400-e29b-41d4-a716-44665544000{number}");
    for (id, mode) in [("odd", "plan"), (&id, "odd"), (&id, "plan"), (&id, "plan")] {
        let params =
            json!({"approvalMode": mode, "sessionId": id, "_meta": {"qwen-code/sessionId": id}});
        conversation.call("POST /session", "session/new", params).await;
    }
    daemon.call(&format!("GET /session/{id}/context"), Value::Null).await;
}

async fn formats(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>, path: &str) {
    let write = json!({"path": path, "content": "a\nbb\n", "mode": "create", "bom": true, "lineEnding": "crlf"});
    conversation.call("POST /file/write", "_qwen/file/write", write).await;
    for old in ["", "missing", "b", "a"] {
        let hash = daemon.call(&format!("GET /file?path={path}"), Value::Null).await["hash"].take();
        let edit = json!({"path": path, "oldText": old, "newText": "c\n", "expectedHash": hash});
        conversation.call("POST /file/edit", "_qwen/file/edit", edit).await;
    }
    daemon.call(&format!("GET /file/bytes?path={path}"), Value::Null).await;
}

async fn agents(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>, name: &str) {
    let create = "_qwen/workspace/agents/create";
    for (prompt, mode) in
        [("Short.", "plan"), ("Help with anything.", "odd"), ("Help with anything.", "plan")]
    {
        let agent = json!({
            "name": name, "description": "Helps", "systemPrompt": prompt, "scope": "workspace",
            "disallowedTools": ["write_file"], "approvalMode": mode, "maxTurns": 3, "color": "red", "background": true,
        });
        conversation.call("POST /workspace/agents", create, agent).await;
    }
    let (route, get) = (format!("GET /workspace/agents/{name}"), "_qwen/workspace/agents/get");
    conversation
        .call(&format!("{route}?scope=global"), get, json!({"agentType": name, "scope": "global"}))
        .await;
    daemon.call(&route, Value::Null).await;
}

/// A second client that has resumed `session`, and is subscribed to its events.
async fn second_client<'a>(
    daemon: &'a DaemonUnderTest,
    wire: Wire,
    session: &str,
) -> Conversation<'a> {
    let mut conversation = Conversation::connected(daemon, wire).await;
    conversation.session = session.into();
    conversation.rpc("session/resume", json!({})).await;
    conversation.attach().await;
    conversation
}

pub(crate) async fn other_clients(daemon: &DaemonUnderTest) {
    for wire in [Wire::AcpHttp, Wire::AcpWs] {
        let mut owner = Conversation::in_session(daemon, wire).await;
        let mut other = second_client(daemon, wire, &owner.session).await;
        owner.prompt("WRITE_FILE").await;
        owner.until("permission_request").await;
        other.until("permission_request").await;
        daemon.call(&format!("DELETE /session/{}", owner.session), Value::Null).await;
        daemon.call("POST /sessions/delete", json!({"sessionIds": [owner.session]})).await;
        other.rpc("session/close", json!({})).await;

        daemon.note("the onlooker leaves");
        if wire == Wire::AcpHttp {
            daemon.call_with("DELETE /acp", &[other.connection()], Value::Null).await;
        }
        drop(other);
        owner.until("turn_complete").await;

        daemon.note("another client closes the session, and it is loaded again");
        daemon.call(&format!("DELETE /session/{}", owner.session), Value::Null).await;
        owner.until(if wire == Wire::AcpWs { "session_closed" } else { "end" }).await;
        owner.rpc("_qwen/session/heartbeat", json!({})).await;
        owner.rpc("session/resume", json!({})).await;
        if wire == Wire::AcpHttp {
            let stale = [("last-event-id", "1"), ("x-qwen-event-epoch", "stale")];
            owner.stream = owner.open_session(&stale).await;
            owner.until("state_resync_required").await;
        }
    }
}

pub(crate) async fn agents_death(daemon: &DaemonUnderTest) {
    let mut links = Vec::new();
    for wire in WIRES {
        let mut conversation = Conversation::in_session(daemon, wire).await;
        conversation.prompt("SAY_HELLO").await;
        conversation.until("turn_complete").await;
        conversation.start_hanging_turn().await;
        links.push(conversation);
    }
    links[0].prompt("queued").await;
    daemon.kill_agent();
    for conversation in &mut links {
        conversation
            .until(if conversation.wire == Wire::AcpWs { "session_died" } else { "end" })
            .await;
        conversation.call("POST /session/$s/heartbeat", "_qwen/session/heartbeat", json!({})).await;
        conversation.call("POST /session/$s/resume", "session/resume", json!({})).await;
    }
}

pub(crate) const LIMITS: &[&str] = &[
    "--max-sessions=2",
    "--max-pending-prompts-per-session=1",
    "--permission-response-timeout-ms=500",
    "--session-idle-timeout-ms=8000",
    "--session-reap-interval-ms=200",
];

pub(crate) fn set_limits(config: &mut Config) {
    (config.max_sessions, config.max_pending_prompts) = (Some(2), 1);
    (config.permission_timeout_ms, config.idle_timeout_ms) = (500, 8000);
}

pub(crate) async fn limits(daemon: &DaemonUnderTest) {
    let mut ws = Conversation::in_session(daemon, Wire::AcpWs).await;
    let mut rest = Conversation::in_session(daemon, Wire::Rest).await;
    daemon.call("POST /session", json!({})).await;
    ws.call("POST /session", "session/new", json!({})).await;
    rest.prompt("WRITE_FILE").await;
    rest.until("turn_complete").await;
    rest.stream = None;
    ws.start_hanging_turn().await;
    daemon.call(&format!("POST /session/{}/prompt", ws.session), prompt("one too many")).await;
    daemon.poll(&format!("GET /session/{}/context", rest.session), &[], &json!({}), 404).await;

    for _ in 1..64 {
        assert_eq!(daemon.call_unrecorded("POST /acp", &[], initialize()).await.status, 200);
    }
    daemon.call("POST /acp", initialize()).await;
    let mut refused = Conversation::initialized(daemon, Wire::AcpWs).await;
    refused.replies().until("close 1013").await;
}
