//! The daemon's own limits and its long timers.

use daemon_bare_client::CONNECTION_ID;
use fake_daemon::{Channel, FakeDaemon, Op, Order, Stage};
use serde_json::json;

use crate::support::*;

async fn request_on_a_new_connection(daemon: &FakeDaemon) -> Request {
    let (_, hello) = call(daemon, "POST /acp", rpc(0, "initialize", json!({}))).await;
    let id = hello["result"]["agentCapabilities"]["_meta"]["qwen"]["connectionId"].as_str();
    Request::new("POST /acp").header(CONNECTION_ID, id).body(rpc(1, "authenticate", json!({})))
}

#[tokio::test]
async fn one_session_connection_or_prompt_too_many_is_refused_until_one_goes() {
    let daemon = start_with(|config| {
        (config.max_sessions, config.max_connections, config.max_pending_prompts) =
            (Some(1), Some(1), 1);
    })
    .await;
    let mut ws = StreamClient::ws(&daemon).await;
    let (status, refusal) = call(&daemon, "POST /session", json!({})).await;
    assert_eq!((status, &refusal["code"]), (503, &json!("session_limit_exceeded")));
    assert_eq!(ws.call("session/new", json!({})).await["error"]["data"]["limit"], 1);

    let initialize = Request::new("POST /acp").body(rpc(0, "initialize", json!({})));
    let refused = ask(&daemon, initialize.clone()).await;
    assert_eq!((refused.status, &*refused.headers["retry-after"]), (503, "5"));
    let mut second = StreamClient::upgraded(&daemon).await;
    assert_eq!(second.call("initialize", json!({})).await["error"]["code"], -32603);
    assert_eq!(second.end().await, 1013);

    ws.call("session/prompt", prompt(&ws.session, "HANG")).await;
    let queued =
        call(&daemon, &format!("POST /session/{}/prompt", ws.session), prompt("", "more")).await;
    assert_eq!((queued.0, &queued.1["code"]), (503, &json!("prompt_queue_full")));

    drop(ws);
    until(&daemon, || daemon.open(Channel::Websocket) == 0).await;
    assert_eq!(ask(&daemon, initialize).await.status, 200);
    assert_eq!(call(&daemon, "POST /session", json!({})).await.0, 200);
}

#[tokio::test]
async fn a_stream_too_many_costs_an_acp_connection_its_session() {
    let daemon = start_with(|config| config.max_streams = 1).await;
    let (owner, mut other) = (StreamClient::ws(&daemon).await, StreamClient::ws(&daemon).await);
    let named = json!({"sessionId": owner.session});
    other.send(1, "session/resume", named.clone()).await;
    other.send(2, "_qwen/session/heartbeat", named).await;
    let error = other.first(|message| message["params"]["kind"] == "stream_error").await;
    assert_eq!(error["params"]["error"], "EventBus subscriber limit reached (1)");
}

#[tokio::test]
async fn a_slow_consumer_is_warned_once_and_then_loses_its_socket() {
    let daemon = start_with(|config| config.max_queued = Some(100)).await;
    let session = new_session(&daemon).await;
    let behind_by = async |count: usize| {
        daemon.hold(Op::Events, Stage::Body, Some(1));
        let events = Request::new(&format!("GET /session/{session}/events?maxQueued=16"));
        let events = Sse::open(&daemon, events).await;
        (0..count).for_each(|_| _ = daemon.emit(Some(&session), note("a")));
        daemon.release(Op::Events, Order::All);
        events
    };
    assert!(!behind_by(17).await.read_to_end().await.1);

    let mut events = StreamClient::reading(&daemon, behind_by(16).await);
    let (kinds, warning) = events.kinds_through("slow_client_warning").await;
    assert_eq!(
        (kinds.len(), &warning["queueSize"], &warning["threshold"]),
        (13, &json!(12), &json!("frames"))
    );
    daemon.drained().await;
    daemon.kill_agent();
    assert_eq!(events.kinds_through("session_died").await.0.len(), 4 + 1);
}

#[tokio::test]
async fn a_burst_costs_an_acp_connection_its_session_and_only_a_websocket_is_told() {
    let daemon = start_with(|config| config.max_queued_bytes = 1500).await;
    let ((_http, events), mut ws) =
        (StreamClient::http(&daemon).await, StreamClient::ws(&daemon).await);
    // Nothing is written meanwhile, as this test has one thread.
    (0..2).for_each(|_| _ = daemon.emit(None, note(&"a".repeat(1000))));

    let (text, ended) = events.read_to_end().await;
    assert!(ended && !text.contains("client_evicted"), "{text}");
    let evicted = ws.first(|message| message["params"]["kind"] == "client_evicted").await;
    assert_eq!(evicted["params"]["data"]["reason"], "queue_bytes_overflow");
    let refusal = ws.call("_qwen/session/heartbeat", json!({"sessionId": ws.session})).await;
    assert!(refusal["error"]["message"].as_str().unwrap().contains("not owned"));
}

#[tokio::test]
async fn what_is_idle_expires_and_what_has_a_stream_or_a_turn_does_not() {
    let daemon = start().await;
    let (mut http, _events) = StreamClient::http(&daemon).await;
    let (idle, busy) = (new_session(&daemon).await, new_session(&daemon).await);
    call(&daemon, &format!("POST /session/{busy}/prompt"), prompt("", "WRITE_FILE")).await;
    let unused = request_on_a_new_connection(&daemon).await;
    daemon.expire();

    for (session, status) in [(&idle, 404), (&busy, 200), (&http.session, 200)] {
        assert_eq!(
            call(&daemon, &format!("POST /session/{session}/heartbeat"), json!({})).await.0,
            status
        );
    }
    assert_eq!(ask(&daemon, unused).await.status, 404);
    assert_eq!(http.send(1, "authenticate", json!({})).await, Some(202));
    daemon.finish_turn(&busy, "end_turn").expect("no timer ends a vote by default");
}

#[tokio::test]
async fn a_vote_that_never_comes_is_timed_out() {
    let daemon = start_with(|config| config.permission_timeout_ms = 1).await;
    let mut ws = StreamClient::ws(&daemon).await;
    ws.send(1, "session/prompt", prompt(&ws.session, "WRITE_FILE")).await;
    let resolved = ws.first(|message| message["params"]["kind"] == "permission_resolved").await;
    assert_eq!(resolved["params"]["data"]["outcome"]["outcome"], "cancelled");
}

#[tokio::test]
async fn a_connection_ends_when_too_many_replies_wait_for_its_stream() {
    let daemon = start().await;
    let post = request_on_a_new_connection(&daemon).await;
    for status in [202; 257].into_iter().chain([404]) {
        assert_eq!(ask(&daemon, post.clone()).await.status, status);
    }
}
