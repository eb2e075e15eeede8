use std::io::ErrorKind;

use fake_daemon::{Channel, Cut, Keep, Op, Order, Reach, Stage};
use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::support::*;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_cut_of_a_stream_follows_the_events_queued_before_it() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let cuts = [
        (Cut::Reset, false),
        (Cut::Close, false),
        (Cut::HalfClose, false),
        (Cut::Code(1011), false),
        (Cut::End, true),
    ];
    for (round, (how, orderly)) in cuts.into_iter().cycle().take(200).enumerate() {
        let mut socket = raw(&daemon, &format!("GET /session/{session}/events")).await;
        wait_for_operations(&daemon, Op::Events, round + 1).await;
        daemon.emit(Some(&session), note("last words")).unwrap();
        assert_eq!(
            with_deadline(daemon.sever(Channel::SessionStream, Some(&session), how)).await,
            1
        );
        assert_eq!(daemon.open(Channel::SessionStream), 0);
        if orderly {
            socket.shutdown().await.unwrap();
        }
        let (bytes, error) = drain(&mut socket).await;
        assert!(String::from_utf8_lossy(&bytes).contains("last words"), "{how}");
        assert_eq!(bytes.ends_with(b"\r\n0\r\n\r\n"), orderly, "{how}");
        assert_eq!(error, (how == Cut::Reset).then_some(ErrorKind::ConnectionReset), "{how}");
    }
}

#[tokio::test]
async fn a_cut_does_not_wait_for_a_peer_that_has_stopped_reading() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let _unread = Sse::rest(&daemon, &session).await;
    daemon.flood(&session, 1 << 30).unwrap();
    assert_eq!(with_deadline(daemon.sever(Channel::SessionStream, None, Cut::End)).await, 1);
    until(&daemon, || daemon.open(Channel::All) == 0).await;
}

#[tokio::test]
async fn a_released_reply_is_written_before_its_socket_is_cut() {
    let daemon = start().await;
    daemon.hold(Op::Health, Stage::Reply, None);
    let mut socket = raw(&daemon, "GET /health").await;
    wait_for_operations(&daemon, Op::Health, 1).await;
    daemon.release(Op::Health, Order::All);
    assert_eq!(with_deadline(daemon.sever(Channel::All, None, Cut::Close)).await, 1);
    assert!(drain(&mut socket).await.0.ends_with(br#"{"status":"ok"}"#));
}

#[tokio::test]
async fn an_event_that_is_cut_short_is_whole_in_the_ring() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    for (keep, ending) in [(Keep::Half, "aaa"), (Keep::AllButTheEnd, "}}\n")] {
        let events = Sse::rest(&daemon, &session).await;
        let id = daemon.emit_cut_short(&session, note(&"a".repeat(500)), keep).unwrap().unwrap();
        daemon.sever(Channel::SessionStream, None, Cut::End).await;
        let (text, _) = events.read_to_end().await;
        assert!(text.contains(&format!("id: {id}\n")) && text.ends_with(ending), "{text}");

        let mut ws = StreamClient::ws(&daemon).await;
        daemon.emit_cut_short(&ws.session, note("a"), keep).unwrap();
        assert_eq!(daemon.sever(Channel::Websocket, None, Cut::Close).await, 1);
        assert_eq!(ws.end().await, "cut");
    }
    let (_, loaded) = call(&daemon, &format!("POST /session/{session}/load"), json!({})).await;
    assert_eq!(loaded["liveJournal"][2]["data"]["text"], "a".repeat(500));
}

#[tokio::test]
async fn new_connections_are_refused_or_stalled_until_the_daemon_is_up() {
    let daemon = start().await;
    daemon.set_reachable(Reach::Refuse);
    assert!(health(&daemon).await.is_err());

    daemon.set_reachable(Reach::Stall);
    let impatient = raw(&daemon, "GET /capabilities").await;
    until(&daemon, || daemon.accepted() == 2).await;
    drop(impatient);
    until(&daemon, || daemon.open(Channel::All) == 0).await;
    let (reply, ()) = tokio::join!(call(&daemon, "GET /health", json!({})), async {
        until(&daemon, || daemon.accepted() == 3).await;
        daemon.set_reachable(Reach::Up);
    });
    assert_eq!(reply.0, 200);
    assert_eq!(Vec::from_iter(daemon.operations().iter().map(|seen| seen.op)), [Op::Health]);
}

#[tokio::test]
async fn the_agents_death_ends_an_acp_stream_after_a_lone_id() {
    let daemon = start().await;
    let (_http, events) = StreamClient::http(&daemon).await;
    daemon.kill_agent();
    assert_eq!(events.read_to_end().await, ("retry: 3000\n\nid: 2\n".into(), true));
}

#[tokio::test]
async fn dropping_the_daemon_ends_its_tasks() {
    let tasks = || tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    daemon.hold(Op::Health, Stage::Reply, None);
    let mut held = raw(&daemon, "GET /health").await;
    let mut events = raw(&daemon, &format!("GET /session/{}/events", ws.session)).await;
    until(&daemon, || daemon.operations().len() == 6).await;
    drop(daemon);
    assert_eq!(ws.end().await, "cut");
    for socket in [&mut held, &mut events] {
        assert_eq!(drain(socket).await.1, Some(ErrorKind::ConnectionReset));
    }
    with_deadline(async {
        while tasks() > 0 {
            tokio::task::yield_now().await;
        }
    })
    .await;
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
