//! A case is skipped for what a server or its model may do, and never for a fault.

use std::time::Duration;

use daemon_conformance::Outcome::{self, Blocked, Fail, Pass, Skip};
use daemon_conformance::Suite;
use serde_json::json;

use crate::relay::Relay;
use crate::{TOKEN, fake};

const NEW_SESSION: &str = r#""result":.*"sessionId".*"#;
const END_OF_TURN: &str = r#""result":.*"stopReason".*"#;
const CANCELLED: &str = r#""stopReason":"cancelled""#;

/// A case, what the relay finds and puts in its place on the way back, and the outcome.
#[rustfmt::skip]
const ROWS: [(&str, &str, &str, Outcome); 12] = [
    ("agent-sessions/new-schema/acp-ws", NEW_SESSION, r#""error":{"code":-32000,"message":"Authentication required"}}"#, Skip),
    ("http-transport/no-session-header/acp-http", NEW_SESSION, r#""error":{"code":-32000,"message":"Authentication required"}}"#, Skip),
    ("agent-sessions/new-schema/acp-ws", NEW_SESSION, r#""error":{"code":-32000,"message":"Something broke"}}"#, Fail),
    ("agent-turn/plain.stop-reason/acp-ws", END_OF_TURN, r#""error":{"code":-32603,"message":"Out of quota"}}"#, Skip),
    ("agent-turn/plain.stop-reason/acp-ws", END_OF_TURN, r#""error":{"code":-32601,"message":"No such method"}}"#, Fail),
    ("agent-turn/plain.stop-reason/acp-ws", END_OF_TURN, r#""result":null}"#, Fail),
    ("agent-sessions/replay/acp-ws", END_OF_TURN, r#""error":{"code":-32602,"message":"Bad prompt"}}"#, Blocked),
    ("agent-turn/cancel/acp-ws", CANCELLED, r#""stopReason":"max_tokens""#, Skip),
    ("turn-cancel/streaming/rest", "turn_complete", "turn_error", Fail),
    ("agent-tools/asking.schema/acp-ws", r#""default""#, r#""careful""#, Pass),
    ("agent-modes/set-current-mode/acp-ws", r#""currentModeId":"default""#, r#""currentModeId":"careful""#, Fail),
    ("vote-outcome/rest.selected/rest", r#""optionId":"cancel""#, r#""optionId":"no""#, Fail),
];

#[tokio::test(flavor = "multi_thread")]
async fn only_what_is_allowed_is_skipped() {
    for (case, found, put, outcome) in ROWS {
        let (fake, edits) = (fake().await, json!({"down": {found: put}}));
        let relay = Relay::start(fake.url(), TOKEN, serde_json::from_value(edits).unwrap()).await;
        let suite = Suite::audit(&relay.url, Some(TOKEN)).deadline(Duration::from_secs(60));
        let results = suite.allow_prompts(true).run(|name| name == case).await.unwrap();
        assert_eq!(results[0].outcome(), outcome, "{case} with {put}: {}", results[0].message());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_agent_that_stops_at_once_must_still_say_that_it_was_cancelled() {
    let (fake, edits) = (fake().await, json!({"down": {CANCELLED: r#""stopReason":"end_turn""#}}));
    let relay = Relay::start(fake.url(), TOKEN, serde_json::from_value(edits).unwrap()).await;
    let suite = Suite::audit(&relay.url, Some(TOKEN)).allow_prompts(true);
    let mut outcome = Skip;
    // The case is skipped if the machine is too slow to end the second turn within 2 s.
    for _ in 0..5 {
        if outcome == Skip {
            let results = suite.run(|name| name == "agent-turn/cancel-twice/acp-ws").await;
            outcome = results.unwrap()[0].outcome();
        }
    }
    assert_eq!(outcome, Fail);
}
