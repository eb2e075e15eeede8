//! What only the ACP wires have.

use daemon_bare_client::rpc;
use serde_json::{Value, json};

use crate::conversation::{Conversation, Wire, initialize};
use crate::daemon::DaemonUnderTest;
use crate::rest;

async fn create_agent(daemon: &DaemonUnderTest, name: &str) {
    let agent = json!({"name": name, "description": "d", "systemPrompt": "Help with it.", "scope": "workspace"});
    daemon.call("POST /workspace/agents", agent).await;
}

/// Waits until the daemon has unloaded a session.
async fn unloaded(daemon: &DaemonUnderTest, session: &str) {
    daemon.poll(&format!("POST /session/{session}/heartbeat"), &[], &json!({}), 404).await;
}

pub(crate) async fn http_connections(daemon: &DaemonUnderTest) {
    daemon.call_with("DELETE /acp", &[("acp-connection-id", "unknown")], Value::Null).await;

    daemon.note("a second stream of the connection ends the first");
    let mut conversation = Conversation::in_session(daemon, Wire::AcpHttp).await;
    let mut first = conversation.replies.take().unwrap();
    conversation.replies = conversation.open(&[]).await;
    first.until("end").await;

    daemon.note("the client id header is ignored");
    let heartbeat = rpc(0, "_qwen/session/heartbeat", json!({"sessionId": conversation.session}));
    let headers = [conversation.connection(), ("x-qwen-client-id", "unknown")];
    daemon.call_with("POST /acp", &headers, heartbeat).await;
    conversation.replies().until("#0").await;

    daemon.note("DELETE ends the streams and cancels the turn, with no reply");
    conversation.start_hanging_turn().await;
    let mut watcher = daemon.events(&conversation.session, &[]).await;
    daemon.call_with("DELETE /acp", &[conversation.connection()], Value::Null).await;
    conversation.until("end").await;
    conversation.replies().until("end").await;
    watcher.until("turn_complete").await;
    conversation.post(rpc(1, "session/new", json!({}))).await;
}

pub(crate) async fn http_streams(daemon: &DaemonUnderTest) {
    let mut conversation = Conversation::connected(daemon, Wire::AcpHttp).await;
    for cursor in ["", "0"] {
        daemon.note(format!("a turn with no session stream, then a stream from {cursor:?}"));
        conversation.new_session().await;
        let mut watcher = daemon.events(&conversation.session, &[]).await;
        conversation.prompt("SAY_HELLO").await;
        watcher.until("turn_complete").await;
        conversation.stream = conversation.open_session(&[("last-event-id", cursor)]).await;
        conversation.fence().await;
    }

    for method in ["session/load", "session/resume"] {
        daemon.note(format!("{method} on another connection, then a stream with a cursor"));
        let mut other = Conversation::connected(daemon, Wire::AcpHttp).await;
        other.session.clone_from(&conversation.session);
        other.rpc(method, json!({})).await;
        other.open_session(&[("last-event-id", "0")]).await.unwrap().until("replay_complete").await;
    }

    rest::cursors(daemon, &mut conversation).await;

    daemon.note("a session that REST closes");
    daemon.call(&format!("DELETE /session/{}", conversation.session), Value::Null).await;
    conversation.until("end").await;
    conversation.rpc("_qwen/session/heartbeat", json!({})).await;

    daemon.note("and one that it closes before there is a stream");
    conversation.new_session().await;
    daemon.call(&format!("DELETE /session/{}", conversation.session), Value::Null).await;
    conversation.rpc("_qwen/session/heartbeat", json!({})).await;
    conversation.attach().await;
    conversation.until("end").await;
    conversation.attach().await;
}

pub(crate) async fn websockets(daemon: &DaemonUnderTest) {
    let mut early = Conversation::uninitialized(daemon, Wire::AcpWs).await;
    early.post(rpc(1, "session/new", json!({}))).await;
    early.until("close 1002").await;

    let mut conversation = Conversation::connected(daemon, Wire::AcpWs).await;
    conversation.post(initialize()).await;
    conversation.until("#0").await;

    daemon.note("messages of 10 MiB, and of one byte more");
    let message = rpc(1, "large", json!({})).to_string();
    for (size, answer) in [(10 << 20, "#1"), ((10 << 20) + 1, "close 1009")] {
        conversation.post(format!("{message}{}", " ".repeat(size - message.len())).into()).await;
        conversation.until(answer).await;
    }
}

pub(crate) async fn websocket_sessions(daemon: &DaemonUnderTest) {
    let mut conversation = Conversation::connected(daemon, Wire::AcpWs).await;
    conversation.new_session().await;
    let never_prompted = conversation.session.clone();
    conversation.new_session().await;

    daemon.note("a notification attaches no session, so this workspace event is lost");
    let params = json!({"sessionId": conversation.session});
    let heartbeat =
        json!({"jsonrpc": "2.0", "method": "_qwen/session/heartbeat", "params": params});
    conversation.post(heartbeat).await;
    conversation.call("", "_qwen/health", json!({})).await;
    create_agent(daemon, "unheard").await;
    daemon.note("this one comes once for each attached session");
    conversation.rpc("_qwen/session/heartbeat", json!({"sessionId": never_prompted})).await;
    conversation.attach().await;
    create_agent(daemon, "heard").await;
    conversation.fence().await;

    daemon.note("messages other than prompts are handled in order");
    conversation.send("_qwen/session/context_usage", json!({})).await;
    let last = conversation.send("_qwen/session/heartbeat", json!({})).await;
    conversation.until(&last).await;

    daemon.note("a drop unloads the sessions, and one that was never prompted is gone");
    conversation.prompt("SAY_HELLO").await;
    conversation.until("turn_complete").await;
    let session = conversation.session.clone();
    drop(conversation);
    unloaded(daemon, &never_prompted).await;
    unloaded(daemon, &session).await;
    let mut conversation = Conversation::connected(daemon, Wire::AcpWs).await;
    conversation.session = session;
    conversation.rpc("session/load", json!({"sessionId": never_prompted})).await;
    conversation.rpc("session/load", json!({})).await;
    conversation.attach().await;
    conversation.until("replay_complete").await;

    daemon.note("a session that REST closes before it is attached");
    let mut late = Conversation::connected(daemon, Wire::AcpWs).await;
    late.new_session().await;
    daemon.call(&format!("DELETE /session/{}", late.session), Value::Null).await;
    late.attach().await;
    late.until("stream_error").await;
    late.attach().await;
}
