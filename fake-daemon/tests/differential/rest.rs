//! What only REST has.

use serde_json::{Value, json};

use crate::conversation::{Conversation, Wire};
use crate::daemon::{DaemonUnderTest, RING_SIZE};
use crate::frame_reader::FrameReader;

pub(crate) async fn sharing(daemon: &DaemonUnderTest) {
    daemon.call("GET /health", Value::Null).await;
    daemon.call("GET /capabilities", Value::Null).await;

    daemon.note("the shared session, and client ids");
    let shared = daemon.call("POST /session", json!({})).await;
    for scope in ["single", "thread"] {
        daemon.call("POST /session", json!({"sessionScope": scope})).await;
    }
    let (session, client) =
        (shared["sessionId"].as_str().unwrap(), shared["clientId"].as_str().unwrap());
    daemon.call_with("POST /session", &[("x-qwen-client-id", client)], json!({})).await;
    daemon.call(&format!("POST /session/{session}/shell"), json!({"command": "true"})).await;

    daemon.note("one stream too many");
    let mut streams = Vec::new();
    for _ in 0..=64 {
        streams.extend(daemon.try_stream(&format!("/session/{session}/events"), &[]).await);
    }
    daemon.note(format!("{} streams are open", streams.len()));
}

pub(crate) async fn queue(daemon: &DaemonUnderTest) {
    let mut conversation = Conversation::in_session(daemon, Wire::Rest).await;
    conversation.start_hanging_turn().await;
    let mut queued = Vec::new();
    for _ in 0..5 {
        queued.push(conversation.prompt("SAY_HELLO").await);
    }
    for id in [&queued[1], &queued[2], &queued[3], &queued[3]] {
        conversation
            .call(&format!("DELETE /session/$s/pending-prompts/{id}"), "", Value::Null)
            .await;
    }
    conversation.fence().await;
    conversation.cancel().await;
    conversation.until("pending_prompt_completed").await;

    daemon.note("removing the running prompt");
    let running = conversation.start_hanging_turn().await;
    conversation
        .call(&format!("DELETE /session/$s/pending-prompts/{running}"), "", Value::Null)
        .await;
    conversation.until("turn_complete").await;

    daemon.note("a turn goes on when its streams close");
    conversation.start_hanging_turn().await;
    conversation.stream = None;
    conversation.attach().await;
    conversation.call("POST /session/$s/resume", "", json!({})).await;
    conversation.cancel().await;
    conversation.until("turn_complete").await;
}

pub(crate) async fn replay(daemon: &DaemonUnderTest) {
    let mut conversation = Conversation::in_session(daemon, Wire::Rest).await;
    conversation.prompt("SAY_HELLO").await;
    conversation.until("turn_complete").await;
    let mut first = daemon.events(&conversation.session, &[("last-event-id", "0")]).await;
    first.until("replay_complete").await;

    conversation.start_hanging_turn().await;
    conversation.call("POST /session/$s/load", "", json!({})).await;
    conversation.cancel().await;
    conversation.until("turn_complete").await;

    cursors(daemon, &mut conversation).await;

    daemon.note("a closed session is loaded from its transcript");
    conversation.call("DELETE /session/$s", "", Value::Null).await;
    let route = format!("POST /session/{}/load", conversation.session);
    daemon.call(&route, json!({})).await;
    // The reason depends on whether the commands have been announced, so only the frame counts.
    let mut resumed = daemon.events(&conversation.session, &[("last-event-id", "0")]).await;
    resumed.until("fields").await;
    daemon.note(resumed.next("a frame").await.label);

    daemon.note("without a prompt, only a name makes a session outlive its closing");
    for metadata in [json!({}), json!({"displayName": "kept"})] {
        conversation.new_session().await;
        conversation.call("PATCH /session/$s/metadata", "", metadata).await;
        conversation.call("DELETE /session/$s", "", Value::Null).await;
        daemon.call(&format!("POST /session/{}/load", conversation.session), json!({})).await;
    }
}

/// Overflows the ring, and resumes from every kind of place.
pub(crate) async fn cursors(daemon: &DaemonUnderTest, conversation: &mut Conversation<'_>) {
    for _ in 0..RING_SIZE / 2 {
        conversation.fence().await;
    }
    let last = conversation.events().last_id.unwrap();
    for (cursor, epoch) in [(last - 2, ""), (last, ""), (1, ""), (9999, ""), (last, "stale")] {
        let headers = [("last-event-id", &*cursor.to_string()), ("x-qwen-event-epoch", epoch)];
        let mut frame_reader = match conversation.wire {
            Wire::Rest => daemon.events(&conversation.session, &headers).await,
            _ => conversation.open_session(&headers).await.unwrap(),
        };
        sum_up_replay(daemon, &mut frame_reader, cursor).await;
        if conversation.wire == Wire::AcpHttp {
            daemon.note("the older stream ends");
            conversation.until("end").await;
            conversation.stream = Some(frame_reader);
        }
    }
}

/// Records how a replay's numbers fit together, since the numbers themselves depend on timing.
async fn sum_up_replay(daemon: &DaemonUnderTest, frame_reader: &mut FrameReader, cursor: u64) {
    let (mut ids, mut first) = (Vec::new(), cursor + 1);
    loop {
        let frame = frame_reader.next("replay_complete").await;
        let data = &frame.data;
        match frame.id {
            Some(id) => ids.push(id),
            None => daemon.transcript.note_json(&frame.label, &frame.json),
        }
        if frame.label == "state_resync_required" {
            first = data["earliestAvailableId"].as_u64().unwrap();
            assert_eq!(data["lastDeliveredId"], cursor);
        } else if frame.label == "replay_complete" {
            assert_eq!(ids, Vec::from_iter(first..first + data["replayedCount"].as_u64().unwrap()));
            assert_eq!(data["lastEventId"].as_u64(), ids.last().copied());
            return daemon.note(format!("{} events were replayed", ids.len()));
        }
    }
}
