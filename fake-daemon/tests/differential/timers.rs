//! What happens after 10, 15 and 30 seconds. All timers run at once, and only lower bounds count.

use std::time::{Duration, Instant};

use serde_json::json;
use tokio::io::AsyncReadExt;

use crate::conversation::{Conversation, Wire};
use crate::daemon::{DaemonUnderTest, with_deadline};
use crate::frame_reader::DEADLINE;

pub(crate) fn note_wait(daemon: &DaemonUnderTest, since: Instant, seconds: u64) {
    // Node's timers may fire a little early by another clock.
    let least = Duration::from_secs(seconds) - Duration::from_millis(100);
    assert!(since.elapsed() >= least, "it took only {:?}", since.elapsed());
    daemon.note(format!("that took {seconds} s or more"));
}

pub(crate) async fn all(daemon: &DaemonUnderTest) {
    let started = Instant::now();
    let mut never_pongs = with_deadline(daemon.client.socket(None)).await;
    let mut never_initializes = Conversation::uninitialized(daemon, Wire::AcpWs).await;
    let mut rest = Conversation::in_session(daemon, Wire::Rest).await;
    let mut idle = Conversation::connected(daemon, Wire::AcpHttp).await;

    let mut owner = Conversation::in_session(daemon, Wire::AcpHttp).await;
    owner.start_hanging_turn().await;
    let mut watcher = daemon.events(&owner.session, &[]).await;
    let mut leaver = Conversation::connected(daemon, Wire::AcpHttp).await;
    let closed = Instant::now();
    (owner.stream, leaver.replies) = (None, None);

    daemon.note("a connection with no stream ends");
    let nudge = json!({"jsonrpc": "2.0", "method": "nudge"});
    daemon.poll("POST /acp", &[leaver.connection()], &nudge, 404).await;
    note_wait(daemon, closed, 10);

    daemon.note("a session with no stream loses its turn and its owner");
    watcher.until("turn_complete").await;
    owner.open_session(&[]).await;
    owner.rpc("_qwen/session/heartbeat", json!({})).await;

    for (frame_reader, comment) in [(rest.events(), ": heartbeat"), (idle.replies(), ": hb")] {
        frame_reader.shows_comments = true;
        frame_reader.until(comment).await;
        note_wait(daemon, started, 15);
    }

    daemon.note("a WebSocket that answers no ping is closed, as is one that never initializes");
    const PING_THEN_CLOSE: &[u8] = b"\x89\x00\x88\x02\x03\xe8";
    let mut bytes = Vec::new();
    while !bytes.ends_with(PING_THEN_CLOSE) {
        let read = tokio::time::timeout(DEADLINE, never_pongs.get_mut().read_buf(&mut bytes)).await;
        assert!(read.unwrap().unwrap() > 0, "the socket ended after {}", bytes.escape_ascii());
    }
    note_wait(daemon, started, 30);
    never_initializes.until("close 1002").await;
}
