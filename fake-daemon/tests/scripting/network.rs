//! Dead paths, proxies, and the limits and timers of sockets.

use std::io::{ErrorKind, Read};
use std::time::{Duration, Instant};

use fake_daemon::{Answer, Channel, Cut, FakeDaemon, Gzip, Op, Reach};
use flate2::read::GzDecoder;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

const HEALTH: &[u8] = b"GET /health HTTP/1.1\r\nhost: fake\r\n\r\n";

async fn read_through(socket: &mut TcpStream, end: &str) -> String {
    let mut bytes = Vec::new();
    while !bytes.ends_with(end.as_bytes()) {
        bytes.push(with_deadline(socket.read_u8()).await.unwrap());
    }
    String::from_utf8(bytes).unwrap()
}

/// A socket that has had its answer, as in a client's pool.
async fn pooled(daemon: &FakeDaemon) -> TcpStream {
    let mut socket = raw(daemon, "GET /health").await;
    read_through(&mut socket, "\"ok\"}").await;
    socket
}

#[tokio::test]
async fn nothing_passes_a_dead_path_and_the_daemon_does_not_notice() {
    let daemon = start().await;
    let (session, mut idle) = (new_session(&daemon).await, pooled(&daemon).await);
    let mut stream = raw(&daemon, &format!("GET /session/{session}/events")).await;
    wait_for_operations(&daemon, Op::Events, 1).await;
    daemon.emit(Some(&session), note("before")).unwrap();
    with_deadline(daemon.sever(Channel::All, None, Cut::BlackHole)).await;

    daemon.emit(Some(&session), note("after")).unwrap();
    idle.write_all(HEALTH).await.unwrap();
    stream.shutdown().await.unwrap();
    assert_eq!(call(&daemon, "GET /capabilities", json!({})).await.0, 200);
    assert_eq!(daemon.open(Channel::SessionStream), 1);
    assert_eq!(daemon.operations().iter().filter(|seen| seen.op == Op::Health).count(), 1);

    with_deadline(daemon.sever(Channel::SessionStream, None, Cut::Close)).await;
    drop(daemon);
    let (bytes, error) = drain(&mut stream).await;
    let text = String::from_utf8(bytes).unwrap();
    assert!(text.contains("before") && !text.contains("after"), "{text}");
    assert_eq!(error, Some(ErrorKind::ConnectionReset), "the FIN should have been lost");
    assert_eq!(drain(&mut idle).await, (Vec::new(), Some(ErrorKind::ConnectionReset)));
}

#[tokio::test]
async fn idle_sockets_can_be_cut_alone() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let (mut events, mut idle) = (Sse::rest(&daemon, &session).await, pooled(&daemon).await);
    until(&daemon, || daemon.open(Channel::All) == 2).await;
    assert_eq!(daemon.open(Channel::Idle), 1);
    assert_eq!(with_deadline(daemon.sever(Channel::Idle, None, Cut::Reset)).await, 1);
    assert_eq!(drain(&mut idle).await.1, Some(ErrorKind::ConnectionReset));
    daemon.emit(Some(&session), note("alive")).unwrap();
    events.read_through("alive").await;
}

#[tokio::test]
async fn a_gateway_answers_old_and_new_sockets_and_attempts_are_counted() {
    let daemon = start().await;
    let mut idle = pooled(&daemon).await;
    daemon.set_reachable(Reach::Gateway { status: 503, retry_after: Some(2) });
    idle.write_all(HEALTH).await.unwrap();
    let answer = read_through(&mut idle, "</html>\n").await;
    assert!(
        answer.starts_with("HTTP/1.1 503") && answer.contains("retry-after: 2\r\n"),
        "{answer}"
    );
    let (refusal, _) = with_deadline(client(&daemon).upgrade(Default::default())).await.unwrap();
    assert_eq!(refusal.status, 503);
    assert_eq!((daemon.attempts().len(), daemon.operations().len()), (2, 1));

    daemon.set_reachable(Reach::Refuse);
    health(&daemon).await.unwrap_err();
    daemon.set_reachable(Reach::Up);
    pooled(&daemon).await;
    assert_eq!(daemon.attempts().len(), 1);
}

#[test]
fn a_gateway_must_give_an_error_status() {
    let error = serde_json::from_value::<Reach>(json!({"gateway": {"status": 200}})).unwrap_err();
    assert_eq!(error.to_string(), "a gateway's status is 400 to 599, not 200");
}

#[tokio::test]
async fn replies_are_compressed_when_asked_or_always() {
    let daemon = start().await;
    for (gzip, offer, compressed) in [
        (Gzip::Never, "gzip", false),
        (Gzip::Asked, "br, GZIP;q=0.5", true),
        (Gzip::Asked, "*", true),
        (Gzip::Asked, "*, gzip; q=0", false),
        (Gzip::Asked, "identity", false),
        (Gzip::Always, "identity", true),
    ] {
        daemon.set_framing(framing(json!({"gzip": gzip})));
        let request = Request::new("GET /health").header("accept-encoding", Some(offer));
        let response = with_deadline(client(&daemon).send(request)).await.unwrap();
        assert_eq!(response.headers().contains_key("content-encoding"), compressed, "{offer}");
        let (bytes, mut text) = (response.bytes().await.unwrap(), String::new());
        match compressed {
            true => GzDecoder::new(&*bytes).read_to_string(&mut text).unwrap(),
            false => Read::read_to_string(&mut &*bytes, &mut text).unwrap(),
        };
        assert_eq!(text, r#"{"status":"ok"}"#);
    }
}

#[tokio::test]
async fn a_compressed_stream_can_be_decoded_as_it_comes() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    daemon.set_framing(framing(json!({"gzip": "always"})));
    let (mut events, mut bytes) = (Sse::rest(&daemon, &session).await, Vec::new());
    daemon.emit(Some(&session), note("squeezed")).unwrap();
    let mut plain = Vec::new();
    while !String::from_utf8_lossy(&plain).contains("squeezed") {
        bytes.extend(with_deadline(events.response.chunk()).await.unwrap().unwrap());
        plain.clear();
        GzDecoder::new(&*bytes).read_to_end(&mut plain).expect_err("the stream should go on");
    }
}

#[tokio::test]
async fn replies_come_in_chunks_and_streams_with_pauses() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    daemon.set_framing(framing(json!({"replyChunk": 8, "chunk": 5, "pauseMs": 20})));
    let reply = read_through(&mut raw(&daemon, "GET /health").await, "\r\n0\r\n\r\n").await;
    assert!(reply.ends_with("8\r\n{\"status\r\n7\r\n\":\"ok\"}\r\n0\r\n\r\n"), "{reply}");
    let started = Instant::now();
    Sse::rest(&daemon, &session).await.read_through("retry: 3000\n\n").await;
    assert!(started.elapsed() >= Duration::from_millis(60));
}

#[tokio::test]
async fn a_proxy_drops_a_socket_that_sat_idle() {
    let daemon = start().await;
    let started = Instant::now();
    let mut idle = pooled(&daemon).await;
    daemon.set_framing(framing(json!({"idleMs": 200})));
    assert_eq!(drain(&mut idle).await.1, Some(ErrorKind::ConnectionReset));
    assert!(started.elapsed() >= Duration::from_millis(200));
}

#[tokio::test]
async fn a_socket_is_kept_alive_for_six_seconds_and_a_stream_for_longer() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let (mut events, started) = (Sse::rest(&daemon, &session).await, Instant::now());
    let (answer, error) = drain(&mut raw(&daemon, "GET /health").await).await;
    assert!(String::from_utf8(answer).unwrap().contains("keep-alive: timeout=5\r\n"));
    assert!(error.is_none() && started.elapsed() >= Duration::from_secs(6));
    daemon.emit(Some(&session), note("alive")).unwrap();
    events.read_through("alive").await;
}

#[tokio::test]
async fn a_socket_past_the_limit_is_closed_unanswered() {
    let daemon = start_with(|config| config.max_sockets = Some(1)).await;
    let first = pooled(&daemon).await;
    health(&daemon).await.unwrap_err();
    drop(first);
    until(&daemon, || daemon.open(Channel::All) == 0).await;
    pooled(&daemon).await;
}

#[tokio::test]
async fn a_raw_answer_is_all_that_the_socket_carries() {
    let daemon = start().await;
    let text = format!("HTTP/1.0 200\r\n\r\n{}", "a".repeat(8 << 20));
    daemon.answer(Op::Health, Answer::Raw { text: text.clone(), then: Cut::Close }, None);
    let (bytes, error) = drain(&mut raw(&daemon, "GET /health").await).await;
    assert!(bytes == text.as_bytes() && error.is_none());
}
