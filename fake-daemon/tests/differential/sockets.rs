//! How long a socket is kept alive, how many there can be, and what becomes of one that answers no ping.

use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::daemon::DaemonUnderTest;

const MAX_SOCKETS: usize = 8;
const PING_THEN_CLOSE: &[u8] = b"\x89\x00\x88\x02\x03\xe8";
/// Only a failing test waits this long.
const DEADLINE: Duration = Duration::from_secs(120);

#[tokio::test]
#[ignore = "needs Node 22 and the real daemon"]
async fn sockets_are_kept_and_limited_alike() {
    let real = DaemonUnderTest::real(&[&format!("--max-connections={MAX_SOCKETS}")]).await;
    let fake = DaemonUnderTest::fake(|fake| fake.max_sockets = Some(MAX_SOCKETS)).await;
    let both = async { tokio::join!(check(&real, "the real daemon"), check(&fake, "the fake")) };
    timeout(DEADLINE, both).await.expect("each socket should be answered or closed");
    real.shut_down().await;
}

async fn check(daemon: &DaemonUnderTest, name: &str) {
    let (started, address) = (Instant::now(), daemon.url.trim_start_matches("http://"));
    // Node's timers may fire a little early by another clock.
    let has_taken = |seconds: f32| started.elapsed().as_secs_f32() >= seconds - 0.1;
    let mut never_pongs = daemon.client.socket(None).await.unwrap();

    ask_health(address).await.read_to_end(&mut Vec::new()).await.unwrap();
    assert!(has_taken(6.0), "{name} closed an idle socket early");

    // By now the launcher's own socket has been closed too, so only the WebSocket is open.
    let mut silent = Vec::new();
    for _ in 2..MAX_SOCKETS {
        silent.push(TcpStream::connect(address).await.unwrap());
    }
    let [mut last, mut one_too_many] = [ask_health(address).await, ask_health(address).await];
    assert!(last.read_u8().await.is_ok(), "{name} refused a socket within its limit");
    assert!(one_too_many.read_u8().await.is_err(), "{name} answered a socket past its limit");

    let mut bytes = Vec::new();
    while !bytes.ends_with(PING_THEN_CLOSE) {
        let count = never_pongs.get_mut().read_buf(&mut bytes).await.unwrap();
        assert!(count > 0, "{name} ended the WebSocket after {}", bytes.escape_ascii());
    }
    assert!(has_taken(30.0), "{name} closed the WebSocket early");
}

async fn ask_health(address: &str) -> TcpStream {
    let mut socket = TcpStream::connect(address).await.unwrap();
    let request = format!("GET /health HTTP/1.1\r\nhost: {address}\r\n\r\n");
    socket.write_all(request.as_bytes()).await.unwrap();
    socket
}
