//! Snapshots of one conversation's raw frames on each wire: what a transport has to translate.

use std::sync::Arc;

use daemon_transport::{
    AcpHttpTransport, AcpWsTransport, DaemonEvent, DaemonTransport, Endpoint, EventStream,
    FetchOptions, RestSseTransport, SubscribeOptions,
};
use fake_daemon::{Config, FakeDaemon};
use futures::StreamExt;
use serde_json::{Value, json};

struct Conversation {
    transport: Arc<dyn DaemonTransport>,
    url: String,
}

impl Conversation {
    async fn call(&self, verb: &str, path: &str, body: Value) -> Value {
        let request = http::Request::builder().method(verb).uri(format!("{}{path}", self.url));
        let request = request
            .header("content-type", "application/json")
            .body(body.to_string().into())
            .unwrap();
        let response = self.transport.fetch(request, FetchOptions::default()).await.unwrap();
        serde_json::from_slice(response.body()).unwrap_or_default()
    }

    async fn prompt(&self, session: &str, text: &str) {
        let body = json!({"prompt": [{"type": "text", "text": text}]});
        self.call("POST", &format!("/session/{session}/prompt"), body).await;
    }
}

async fn until(events: &mut EventStream, kind: &str) -> DaemonEvent {
    loop {
        let event = events.next().await.expect("the stream goes on").unwrap();
        if event.event_type() == kind {
            return event;
        }
    }
}

/// A turn with a permission vote, a cancelled turn, a failed one, a workspace event and a rename.
async fn frames_of<T: DaemonTransport + 'static>(make: fn(Endpoint) -> T) -> String {
    let daemon = FakeDaemon::start(Config::default()).await.unwrap();
    let transport = Arc::new(make(Endpoint::new(daemon.url()).unwrap()));
    let talk = Conversation { transport, url: daemon.url().into() };
    let created = talk.call("POST", "/session", json!({"sessionScope": "thread"})).await;
    let session = created["sessionId"].as_str().unwrap();
    let route = |rest: &str| format!("/session/{session}/{rest}");

    // The cursor leaves no doubt where the stream starts on SSE. On WebSocket, the order of messages does.
    let events = &mut talk
        .transport
        .subscribe_events(session, SubscribeOptions::default().with_last_event_id(0));
    if talk.transport.supports_replay() {
        until(events, "replay_complete").await;
    }
    tokio::join!(biased; async {
        let request = until(events, "permission_request").await.data();
        let vote = route(&format!("permission/{}", request["requestId"].as_str().unwrap()));
        talk.call("POST", &vote, json!({"outcome": {"outcome": "selected", "optionId": "proceed_once"}})).await;
        until(events, "turn_complete").await;
    }, talk.prompt(session, "WRITE_FILE"));
    tokio::join!(talk.prompt(session, "HANG"), async {
        until(events, "session_update").await;
        talk.call("POST", &route("cancel"), json!({})).await;
        until(events, "turn_complete").await;
    });
    talk.prompt(session, "MODEL_FAIL").await;
    until(events, "turn_error").await;
    let agent = json!({"name": "helper", "description": "A helper", "systemPrompt": "Help with anything.", "scope": "workspace"});
    talk.call("POST", "/workspace/agents", agent).await;
    talk.call("PATCH", &route("metadata"), json!({"displayName": "demo"})).await;
    until(events, "session_metadata_updated").await;

    let on_a_stream = daemon
        .frames()
        .into_iter()
        .filter(|frame| !frame.inbound && !frame.channel.starts_with("http"));
    let is_event_or_turn_end = |text: &String| {
        ["\"v\":1,\"type\"", "\"method\":", "stopReason", "\"error\":"]
            .iter()
            .any(|mark| text.contains(mark))
    };
    on_a_stream.map(|frame| frame.text).filter(is_event_or_turn_end).collect::<Vec<_>>().join("\n")
}

#[tokio::test]
async fn the_frames_on_each_wire_match_their_snapshot() {
    let wires = [
        ("rest", frames_of(RestSseTransport::new).await),
        ("acp-http", frames_of(AcpHttpTransport::new).await),
        ("acp-ws", frames_of(AcpWsTransport::new).await),
    ];
    insta::with_settings!({
        snapshot_path => "../../snapshots/frames",
        prepend_module_to_snapshot => false,
        omit_expression => true,
        filters => vec![
            (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "[id]"),
            (r#"("(serverTimestamp|cancelledAt|elapsedMs)"):\d+"#, r#"$1:"[time]""#),
            (r#""id":\d+,"(result|error)""#, r#""id":"[call]","$1""#),
            ("/workspace/", "[workspace]/"),
        ],
    }, {
        for (wire, frames) in wires {
            insta::assert_snapshot!(wire, frames);
        }
    });
}
