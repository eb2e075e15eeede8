//! A TCP proxy to the daemon, whose connections can be cut.

use daemon_transport::Endpoint;
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

/// Sending true cuts the connections that are open, and new ones until false is sent.
pub(crate) async fn start(daemon: &Endpoint) -> (Endpoint, mpsc::Sender<bool>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = Endpoint::new(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
    let target = daemon.base_url().trim_start_matches("http://").to_owned();
    let (cut, mut cuts) = mpsc::channel(1);
    tokio::spawn(async move {
        let (mut open, mut down) = (JoinSet::new(), false);
        loop {
            tokio::select! {
                Ok((client, _)) = listener.accept() => if !down {
                    open.spawn(relay(client, target.clone()));
                },
                Some(now_down) = cuts.recv() => {
                    down = now_down;
                    if down {
                        open.shutdown().await;
                    }
                }
            }
        }
    });
    (endpoint.with_token(daemon.token().unwrap()), cut)
}

async fn relay(mut client: TcpStream, target: String) -> io::Result<()> {
    let own_host = format!("host: {}", client.local_addr()?);
    let mut daemon = TcpStream::connect(&target).await?;
    let ((mut from_client, mut to_client), (mut from_daemon, mut to_daemon)) =
        (client.split(), daemon.split());
    // Like any reverse proxy, it names the daemon in `Host`.
    let requests = async {
        let mut bytes = Vec::with_capacity(1 << 16);
        while from_client.read_buf(&mut bytes).await? > 0 {
            if let Some(at) = bytes.windows(own_host.len()).position(|it| it == own_host.as_bytes())
            {
                bytes.splice(at..at + own_host.len(), format!("host: {target}").into_bytes());
            }
            to_daemon.write_all(&bytes).await?;
            bytes.clear();
        }
        Ok(())
    };
    tokio::select! {
        done = requests => done,
        done = io::copy(&mut from_daemon, &mut to_client) => done.map(drop),
    }
}
