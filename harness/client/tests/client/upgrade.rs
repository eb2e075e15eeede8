//! The WebSocket's opening handshake.

use daemon_transport::{Endpoint, ErrorKind, TransportType};
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use crate::daemon;
use crate::support::{client, read_head, with_deadline};

#[tokio::test]
async fn a_101_is_judged_as_rfc_6455_says() {
    let sound = "upgrade: WebSocket\r\nconnection: keep-alive, Upgrade\r\nvia: é\r\n";
    for (headers, is_accepted) in [
        (sound.to_owned(), true),
        ("upgrade: websocket\r\n".to_owned(), false),
        ("connection: upgrade\r\n".to_owned(), false),
        (format!("{sound}sec-websocket-accept: wrong\r\n"), false),
        (format!("{sound}sec-websocket-protocol: chat\r\n"), false),
        (format!("{sound}sec-websocket-extensions: permessage-deflate\r\n"), false),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint =
            Endpoint::new(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        let server = async {
            let mut socket = listener.accept().await.unwrap().0;
            let head = read_head(&mut socket).await;
            let key = head.lines().find_map(|line| line.strip_prefix("sec-websocket-key: "));
            let accept = derive_accept_key(key.unwrap().as_bytes());
            let head = format!("HTTP/1.1 101 X\r\n{headers}sec-websocket-accept: {accept}\r\n\r\n");
            socket.write_all(head.as_bytes()).await.unwrap();
            socket.read_u8().await.is_ok()
        };
        let client = client(&endpoint, TransportType::AcpWs);
        let (call, got_a_frame) = tokio::join!(with_deadline(client.list_agents()), server);
        let kind = if is_accepted { ErrorKind::Closed } else { ErrorKind::Other };
        assert_eq!((got_a_frame, call.unwrap_err().kind()), (is_accepted, kind), "{headers}");
    }
}

/// The client runs in a second process, since the proxy is named in its environment.
#[tokio::test]
async fn an_upgrade_goes_through_a_proxy_in_a_tunnel() {
    const IS_CLIENT: &str = "TUNNEL_TEST_CLIENT";
    if std::env::var_os(IS_CLIENT).is_some() {
        let endpoint = Endpoint::new("http://daemon.test").unwrap().with_token("s3cret");
        client(&endpoint, TransportType::AcpWs).list_agents().await.unwrap();
        return;
    }
    let (daemon, _) = daemon().await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let child = tokio::process::Command::new(std::env::current_exe().unwrap())
        .arg("an_upgrade_goes_through_a_proxy_in_a_tunnel")
        .env(IS_CLIENT, "1")
        .envs(
            ["HTTP_PROXY", "http_proxy"]
                .map(|name| (name, format!("http://me:pw@{}", listener.local_addr().unwrap()))),
        )
        .envs([("NO_PROXY", ""), ("no_proxy", "")])
        .kill_on_drop(true)
        .output();
    let proxy = async {
        let mut socket = listener.accept().await.unwrap().0;
        let connect = read_head(&mut socket).await;
        assert!(connect.starts_with("CONNECT daemon.test:80 "), "{connect}");
        assert!(connect.contains("Basic bWU6cHc=") && !connect.contains("s3cret"), "{connect}");
        socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
        let (upgrade, address) =
            (read_head(&mut socket).await, daemon.url().replace("http://", ""));
        assert!(upgrade.starts_with("GET /acp ") && upgrade.contains("s3cret"), "{upgrade}");
        let mut upstream = TcpStream::connect(&address).await.unwrap();
        upstream.write_all(upgrade.replace("daemon.test", &address).as_bytes()).await.unwrap();
        _ = io::copy_bidirectional(&mut socket, &mut upstream).await;
    };
    let (output, ()) = tokio::join!(child, with_deadline(proxy));
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
