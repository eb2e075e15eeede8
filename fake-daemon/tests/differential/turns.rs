//! Turns and votes, which go much the same way on every wire.

use serde_json::{Value, json};

use crate::conversation::{Conversation, Wire};
use crate::daemon::DaemonUnderTest;
use crate::frame_reader::LabelledFrame;

pub(crate) async fn all(daemon: &DaemonUnderTest, wire: Wire) {
    let mut conversation = Conversation::in_session(daemon, wire).await;
    conversation.prompt("SAY_HELLO").await;
    conversation.until("turn_complete").await;
    conversation
        .call("POST /session/$s/btw", "_qwen/session/btw", json!({"question": "Why?"}))
        .await;

    votes(daemon, &mut conversation).await;

    conversation.start_hanging_turn().await;
    conversation.cancel().await;
    conversation.until("turn_complete").await;
    conversation.cancel().await;
    conversation.fence().await;

    conversation.prompt("MODEL_FAIL").await;
    conversation.until("turn_error").await;

    daemon.note("a block that the daemon lets in, and its agent refuses");
    conversation
        .call("POST /session/$s/prompt", "session/prompt", json!({"prompt": [{"text": "hi"}]}))
        .await;
    conversation.until("turn_error").await;

    if wire != Wire::Rest {
        daemon.note("a second prompt cancels the first");
        conversation.start_hanging_turn().await;
        conversation.prompt("SAY_HELLO").await;
        conversation.until("pending_prompt_completed").await;
    }

    daemon.note("closing a session in the middle of a turn");
    conversation.start_hanging_turn().await;
    conversation.call("DELETE /session/$s", "session/close", json!({})).await;
    conversation.until(if wire == Wire::AcpWs { "session_closed" } else { "end" }).await;
}

fn choose(option: &str) -> Value {
    json!({"outcome": "selected", "optionId": option})
}

async fn ask(conversation: &mut Conversation<'_>) -> (LabelledFrame, String) {
    conversation.prompt("WRITE_FILE").await;
    let frame = conversation.until("permission_request").await;
    let data = &frame.data;
    let id = data
        .get("requestId")
        .unwrap_or(&data["_meta"]["qwen"]["requestId"])
        .as_str()
        .unwrap()
        .into();
    (frame, id)
}

async fn vote(conversation: &mut Conversation<'_>, id: &str, outcome: Value) {
    let route = format!("POST /session/$s/permission/{id}");
    conversation
        .call(&route, "session/permission", json!({"requestId": id, "outcome": outcome}))
        .await;
}

async fn votes(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>) {
    daemon.note("bad votes, a good one, and a late one");
    let (_, id) = ask(conversation).await;
    vote(conversation, "unknown", choose("proceed_once")).await;
    vote(conversation, &id, json!({"outcome": "maybe"})).await;
    vote(conversation, &id, choose("not_offered")).await;
    vote(conversation, &id, choose("proceed_once")).await;
    conversation.until("turn_complete").await;
    vote(conversation, &id, choose("proceed_once")).await;

    daemon.note("a rejection, in the wire's other form");
    let (request, id) = ask(conversation).await;
    if conversation.wire == Wire::Rest {
        daemon.call(&format!("POST /permission/{id}"), json!({"outcome": choose("cancel")})).await;
    } else {
        let result = json!({"outcome": choose("cancel")});
        let response = json!({"jsonrpc": "2.0", "id": request.json["id"], "result": result});
        conversation.post(response).await;
    }
    conversation.until("turn_complete").await;

    daemon.note("a vote after another voter's");
    let (_, id) = ask(conversation).await;
    daemon
        .call(&format!("POST /permission/{id}"), json!({"outcome": {"outcome": "cancelled"}}))
        .await;
    conversation.until("turn_complete").await;
    vote(conversation, &id, choose("proceed_once")).await;

    daemon.note("a vote after a cancel");
    let (_, id) = ask(conversation).await;
    conversation.cancel().await;
    conversation.until("turn_complete").await;
    vote(conversation, &id, choose("proceed_once")).await;
    conversation.fence().await;
}

pub(crate) async fn shutdown(daemon: &DaemonUnderTest) {
    let mut links = Vec::new();
    for wire in [Wire::Rest, Wire::AcpHttp, Wire::AcpWs] {
        let mut conversation = Conversation::in_session(daemon, wire).await;
        conversation.start_hanging_turn().await;
        links.push(conversation);
    }
    let [rest, http, ws] = &mut links[..] else { unreachable!() };
    let endings = async {
        // The WebSocket is first, because the daemon waits for the answer to its close.
        daemon.note(format!("the WebSocket ends with {}", ws.events().ending().await));
        ws.peer.drop_stream("socket");
        daemon.note(format!("the session's stream ends with {}", http.events().ending().await));
        http.replies().until("end").await;
        rest.until("end").await;
    };
    tokio::join!(daemon.shut_down(), endings);
}
