//! How long a socket is kept alive, and how many there can be.

use std::time::Instant;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::daemon::DaemonUnderTest;
use crate::timers::note_wait;

pub(crate) const MAX_SOCKETS: usize = 8;

async fn ask_health(daemon: &DaemonUnderTest) -> TcpStream {
    let mut socket = TcpStream::connect(daemon.address()).await.unwrap();
    let request = format!("GET /health HTTP/1.1\r\nhost: {}\r\n\r\n", daemon.address());
    socket.write_all(request.as_bytes()).await.unwrap();
    socket
}

pub(crate) async fn all(daemon: &DaemonUnderTest) {
    daemon.note("a socket that is kept alive is closed in good order");
    let asked = Instant::now();
    ask_health(daemon).await.read_to_end(&mut Vec::new()).await.unwrap();
    note_wait(daemon, asked, 6);

    // By now the launcher's own socket has been closed too.
    let mut silent = Vec::new();
    for _ in 1..MAX_SOCKETS {
        silent.push(TcpStream::connect(daemon.address()).await.unwrap());
    }
    let mut more = [ask_health(daemon).await, ask_health(daemon).await];
    for socket in &mut more {
        daemon.note(format!("one more socket is answered: {}", socket.read_u8().await.is_ok()));
    }
}
