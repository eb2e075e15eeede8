//! What a transcript makes of events that the scripted model never sends.

use daemon_transport::{DaemonClient, Entry, NewSession, Session, Transcript};
use fake_daemon::{Event, json};
use serde_json::{Value, json};

use crate::daemon;
use crate::support::with_deadline;

fn update(update: Value) -> Event {
    Event::new("session_update", json!({"update": update}))
}

/// `raw_text` is the inside of a JSON string.
fn chunk(speaker: &str, raw_text: &str) -> Event {
    let text = json::parse(&format!("\"{raw_text}\"")).unwrap();
    update(json!({"sessionUpdate": format!("{speaker}_message_chunk"), "content": {"text": text}}))
}

fn turn(prompt: &str) -> [Event; 3] {
    [chunk("user", prompt), chunk("user", "and"), chunk("agent", "ok")]
}

async fn transcript_of(events: impl IntoIterator<Item = Event>) -> Transcript {
    let (daemon, endpoint) = daemon().await;
    let session =
        Session::create(DaemonClient::new(endpoint), NewSession::default()).await.unwrap();
    let fence = Event::new("permission_request", json!({"requestId": "fence"}));
    for event in events.into_iter().chain([fence]) {
        daemon.emit(Some(session.id()), event).unwrap();
    }
    let fenced = |it: &Transcript| (!it.permissions().is_empty()).then(|| it.clone());
    with_deadline(session.view().until(fenced)).await.unwrap()
}

#[tokio::test]
async fn halves_of_an_emoji_are_joined_and_a_stray_one_is_replaced() {
    let pieces = [r"a\ud83d", r"\ude00\ud83d", "", r"\ude01 \ud83d", r"b\\ud83d", r"\ude00\ud83d"];
    let events = pieces.map(|piece| chunk("agent", piece)).into_iter().chain([chunk("user", "c")]);
    let agent_text = Entry::Agent("a😀😁 \u{fffd}b\\ud83d\u{fffd}\u{fffd}".into());
    assert_eq!(transcript_of(events).await.entries(), [agent_text, Entry::User("c".into())]);
}

#[tokio::test]
async fn a_subagents_words_stay_with_its_call() {
    let call = update(json!({"sessionUpdate": "tool_call", "toolCallId": "t"}));
    let aside = update(json!({
        "sessionUpdate": "agent_message_chunk",
        "content": {"text": "aside"},
        "_meta": {"parentToolCallId": "t"},
    }));
    let transcript =
        transcript_of([call, chunk("agent", "an"), aside, chunk("agent", "swer")]).await;
    let [Entry::Tool(call), Entry::Agent(agent_text)] = transcript.entries() else {
        panic!("{transcript:?}")
    };
    assert_eq!((&*call.subagent_text, &**agent_text), ("aside", "answer"));
}

#[tokio::test]
async fn a_rewind_counts_the_turns_that_the_history_left_out() {
    let truncated = Event::new("history_truncated", json!({"truncatedTurns": 5}));
    let rewound = Event::new("session_rewound", json!({"targetTurnIndex": 6}));
    let turns = [turn("kept"), turn("undone"), turn("undone too")].into_iter().flatten();
    let transcript = transcript_of([truncated].into_iter().chain(turns).chain([rewound])).await;
    let kept = transcript_of(turn("kept")).await;
    assert_eq!((transcript.entries(), transcript.resyncs()), (kept.entries(), 1));
    assert!(transcript.is_truncated() && !kept.is_truncated());
}
