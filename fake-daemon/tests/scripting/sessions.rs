//! How sessions end and come back, and what clients do to each other.

use fake_daemon::FakeDaemon;
use serde_json::{Value, json};

use crate::support::*;

async fn post(daemon: &FakeDaemon, session: &str, action: &str, body: Value) -> (u16, Value) {
    call(daemon, &format!("POST /session/{session}/{action}"), body).await
}

#[tokio::test]
async fn a_cursor_from_before_a_reload_is_caught_only_with_its_epoch() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let old =
        post(&daemon, &session, "prompt", prompt(&session, "one")).await.1["eventEpoch"].take();
    call(&daemon, &format!("DELETE /session/{session}"), json!({})).await;
    let new = post(&daemon, &session, "load", json!({})).await.1["eventEpoch"].take();
    assert_ne!(old, new);

    for (epoch, reason) in
        [(&old, json!("epoch_reset")), (&new, Value::Null), (&json!("a b"), Value::Null)]
    {
        let events = Request::new(&format!("GET /session/{session}/events"));
        let events = events.header("x-qwen-event-epoch", epoch.as_str());
        let events = Sse::open(&daemon, events.header("last-event-id", Some("2"))).await;
        assert_eq!(events.response.headers()["x-qwen-event-epoch"], new.as_str().unwrap());
        assert_eq!(StreamClient::reading(&daemon, events).json().await["data"]["reason"], reason);
        assert_eq!(
            daemon.operations().pop().unwrap().params,
            json!({"lastEventId": 2, "epoch": epoch})
        );
    }
}

#[tokio::test]
async fn the_agents_death_ends_every_session_as_each_wire_tells_it() {
    let daemon = start().await;
    let ((http, events), mut ws) =
        (StreamClient::http(&daemon).await, StreamClient::ws(&daemon).await);
    let session = new_session(&daemon).await;
    for text in ["HANG", "queued"] {
        post(&daemon, &session, "prompt", prompt(&session, text)).await;
    }
    let mut rest = StreamClient::reading(&daemon, Sse::rest(&daemon, &session).await);
    ws.send(1, "session/prompt", prompt(&ws.session, "WRITE_FILE")).await;
    ws.first(|message| message["method"] == "session/request_permission").await;
    daemon.kill_agent();

    let (kinds, died) = rest.kinds_through("session_died").await;
    let queued = "pending_prompt_started turn_error pending_prompt_completed";
    assert_eq!(kinds.join(" "), format!("prompt_cancelled turn_error {queued} session_died"));
    assert_eq!(died["reason"], "channel_closed");
    assert_eq!(rest.end().await, "clean");
    assert_eq!(events.read_to_end().await, ("retry: 3000\n\nid: 2\n".into(), true));
    assert_eq!(ws.first(|message| message["id"] == 1).await["error"]["code"], -32603);
    ws.first(|message| message["params"]["kind"] == "session_died").await;

    assert_eq!(post(&daemon, &session, "heartbeat", json!({})).await.0, 404);
    assert_eq!(post(&daemon, &session, "load", json!({})).await.0, 200);
    assert_eq!(post(&daemon, &http.session, "load", json!({})).await.0, 404);
    assert!(
        ws.reply_to("session/load", json!({"sessionId": ws.session})).await["result"].is_object()
    );
}

#[tokio::test]
async fn only_its_own_connection_can_close_a_session_during_an_acp_turn() {
    let daemon = start().await;
    let (mut owner, mut other) = (StreamClient::ws(&daemon).await, StreamClient::ws(&daemon).await);
    let named = json!({"sessionId": owner.session});
    other.reply_to("session/resume", named.clone()).await;
    owner.call("session/prompt", prompt(&owner.session, "HANG")).await;

    let refused = ask(&daemon, Request::new(&format!("DELETE /session/{}", owner.session))).await;
    assert_eq!((refused.status, &*refused.headers["retry-after"]), (409, "5"));
    let refused = other.reply_to("session/close", named.clone()).await;
    assert_eq!(refused["error"]["data"]["errorKind"], "session_archiving");
    assert_eq!(owner.reply_to("session/close", named).await["result"], json!({}));
}

#[tokio::test]
async fn an_onlooker_that_leaves_cancels_anothers_permission_request() {
    let daemon = start().await;
    let (mut onlooker, session) = (StreamClient::ws(&daemon).await, new_session(&daemon).await);
    onlooker.reply_to("session/resume", json!({"sessionId": session})).await;
    let beat = onlooker.reply_to("_qwen/session/heartbeat", json!({"sessionId": session})).await;
    let mut events = StreamClient::reading(&daemon, Sse::rest(&daemon, &session).await);
    post(&daemon, &session, "prompt", prompt(&session, "WRITE_FILE")).await;
    drop(onlooker);

    let (_, resolved) = events.kinds_through("permission_resolved").await;
    assert_eq!(resolved["outcome"], json!({"outcome": "cancelled"}));
    assert_eq!(resolved["voterClientId"], beat["result"]["clientId"]);
}

#[tokio::test]
async fn sessions_are_listed_in_pages_until_they_are_deleted() {
    let daemon = start().await;
    let mut ids = Vec::new();
    for _ in 0..3 {
        ids.push(new_session(&daemon).await);
        post(&daemon, ids.last().unwrap(), "prompt", prompt("", "hello")).await;
    }
    let page = async |query: &str| {
        let (_, page) =
            call(&daemon, &format!("GET /workspace/%2Fworkspace/sessions?{query}"), json!({}))
                .await;
        let ids = page["sessions"].as_array().unwrap().iter().map(|it| it["sessionId"].clone());
        (Value::from_iter(ids), page["nextCursor"].as_str().map(String::from))
    };
    let (first, cursor) = page("size=2").await;
    assert_eq!(first, json!([ids[2], ids[1]]));
    assert_eq!(page(&format!("size=2&cursor={}", cursor.unwrap())).await, (json!([ids[0]]), None));

    let (_, deleted) =
        call(&daemon, "POST /sessions/delete", json!({"sessionIds": [ids[1], "x"]})).await;
    assert_eq!(deleted, json!({"removed": [ids[1]], "notFound": ["x"], "errors": []}));
    assert_eq!(page("").await, (json!([ids[2], ids[0]]), None));
}
