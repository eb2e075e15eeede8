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

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_cut_of_a_websocket_follows_its_events_and_unloads_the_session() {
    let daemon = start().await;
    let cuts = [
        (Cut::Reset, json!("cut")),
        (Cut::Close, json!("cut")),
        (Cut::HalfClose, json!("cut")),
        (Cut::End, json!(1000)),
        (Cut::Code(1011), json!(1011)),
    ];
    for (how, end) in cuts.into_iter().cycle().take(100) {
        let mut ws = StreamClient::ws(&daemon).await;
        daemon.emit(Some(&ws.session), note("last words")).unwrap();
        assert_eq!(with_deadline(daemon.sever(Channel::Websocket, None, how)).await, 1);
        assert_eq!(ws.json().await["params"]["data"]["text"], "last words");
        assert_eq!(ws.end().await, end);
        assert!(daemon.emit(Some(&ws.session), note("")).is_err());
    }
    until(&daemon, || daemon.open(Channel::All) == 0).await;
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
        daemon.sever(Channel::Websocket, None, Cut::Close).await;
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
async fn a_restart_forgets_connections_and_keeps_prompted_sessions() {
    let daemon = start().await;
    let ((mut http, mut events), unprompted) =
        (StreamClient::http(&daemon).await, new_session(&daemon).await);
    http.send(1, "session/prompt", prompt(&http.session, "hi")).await;
    events.read_through("turn_complete").await;
    let epoch = events.response.headers()["x-qwen-event-epoch"].to_str().unwrap().to_owned();
    with_deadline(daemon.restart()).await;

    assert_eq!(http.send(2, "session/new", json!({})).await, Some(404));
    assert_eq!(call(&daemon, &format!("POST /session/{unprompted}/load"), json!({})).await.0, 404);
    let (_, loaded) =
        call(&daemon, &format!("POST /session/{}/load", http.session), json!({})).await;
    assert_ne!(loaded["eventEpoch"], epoch);
    assert_eq!(loaded["compactedReplay"][1]["id"], 2);
    assert_eq!(loaded["compactedReplay"][1]["data"]["update"]["content"]["text"], "Hello, world.");
    assert_eq!(http.end().await, "cut");
}

#[tokio::test]
async fn a_shutdown_ends_streams_in_good_order_and_then_refuses() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let events = Sse::rest(&daemon, &session).await;
    with_deadline(daemon.shut_down()).await;
    let (text, orderly) = events.read_to_end().await;
    assert!(orderly && text.contains("session_died"), "{text}");
    assert!(health(&daemon).await.is_err());
}

#[tokio::test]
async fn a_forgotten_connection_gives_404_and_its_streams_fall_silent() {
    let daemon = start().await;
    let (mut http, events) = StreamClient::http(&daemon).await;
    daemon.forget_connections();
    assert_eq!(http.send(1, "session/new", json!({})).await, Some(404));
    daemon.emit(Some(&http.session), note("unheard")).unwrap();
    assert_eq!(daemon.sever(Channel::SessionStream, None, Cut::End).await, 1);
    assert_eq!(events.read_to_end().await, ("retry: 3000\n\n".into(), true));
}

#[tokio::test]
async fn a_lapse_ends_ownership_and_then_the_connection() {
    let daemon = start().await;
    let (mut http, _events) = StreamClient::http(&daemon).await;
    let heartbeat = json!({"sessionId": http.session});
    daemon.sever(Channel::SessionStream, None, Cut::Reset).await;
    http.send(1, "_qwen/session/heartbeat", heartbeat.clone()).await;
    assert_eq!(http.json().await["result"]["sessionId"], http.session);
    daemon.lapse();
    http.send(2, "_qwen/session/heartbeat", heartbeat).await;
    assert_eq!(http.json().await["error"]["code"], -32602);

    daemon.sever(Channel::ConnectionStream, None, Cut::Reset).await;
    assert_eq!(http.send(3, "session/list", json!({})).await, Some(202));
    daemon.lapse();
    assert_eq!(http.send(4, "session/list", json!({})).await, Some(404));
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
