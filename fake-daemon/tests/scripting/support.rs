//! Short ways to start a fake, and to look at it through the bare client.

use std::io::ErrorKind;
use std::time::Duration;

use daemon_bare_client::{Answer, Client, Headers, Peer, Result};
pub(crate) use daemon_bare_client::{Request, rpc};
use fake_daemon::{Config, Event, FakeDaemon, Framing, Op};
use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::Response;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// Fails a test that would otherwise hang.
pub(crate) async fn with_deadline<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(30), future)
        .await
        .expect("it should not take this long")
}

pub(crate) async fn start() -> FakeDaemon {
    start_with(|_| {}).await
}

pub(crate) async fn start_with(change: impl FnOnce(&mut Config)) -> FakeDaemon {
    let mut config = Config::default();
    change(&mut config);
    FakeDaemon::start(config).await.unwrap()
}

pub(crate) async fn until(daemon: &FakeDaemon, fact: impl Fn() -> bool) {
    let mut changes = daemon.changes();
    while !fact() {
        with_deadline(changes.changed()).await.unwrap();
    }
}

pub(crate) async fn wait_for_operations(daemon: &FakeDaemon, op: Op, times: usize) {
    until(daemon, || daemon.operations().iter().filter(|seen| seen.op == op).count() >= times)
        .await;
}

pub(crate) fn client(daemon: &FakeDaemon) -> Client {
    Client::new(daemon.url(), None).unwrap()
}

pub(crate) async fn health(daemon: &FakeDaemon) -> Result<Response> {
    with_deadline(client(daemon).send(Request::new("GET /health"))).await
}

pub(crate) async fn ask(daemon: &FakeDaemon, request: Request) -> Answer {
    with_deadline(client(daemon).call(request)).await.unwrap()
}

pub(crate) async fn call(daemon: &FakeDaemon, line: &str, body: Value) -> (u16, Value) {
    let answer = ask(daemon, Request::new(line).body(body)).await;
    (answer.status, answer.json.unwrap_or_default())
}

pub(crate) async fn new_session(daemon: &FakeDaemon) -> String {
    let (_, created) = call(daemon, "POST /session", json!({"sessionScope": "thread"})).await;
    created["sessionId"].as_str().unwrap().into()
}

pub(crate) fn note(text: &str) -> Event {
    Event::new("note", json!({"text": text}))
}

/// An SSE stream's exact bytes. It is read only when a test asks.
pub(crate) struct Sse {
    pub(crate) response: Response,
    unread: Vec<u8>,
}

impl Sse {
    pub(crate) async fn open(daemon: &FakeDaemon, request: Request) -> Self {
        let request = request.header("accept", Some("text/event-stream"));
        let response = with_deadline(client(daemon).send(request)).await.unwrap();
        Self { response: response.error_for_status().unwrap(), unread: Vec::new() }
    }

    pub(crate) async fn rest(daemon: &FakeDaemon, session: &str) -> Self {
        Self::open(daemon, Request::new(&format!("GET /session/{session}/events"))).await
    }

    /// The text up to and including `end`.
    pub(crate) async fn read_through(&mut self, end: &str) -> String {
        loop {
            if let Some(at) =
                self.unread.windows(end.len()).position(|bytes| bytes == end.as_bytes())
            {
                return String::from_utf8(self.unread.drain(..at + end.len()).collect()).unwrap();
            }
            self.unread.extend(
                with_deadline(self.response.chunk()).await.unwrap().expect("more should come"),
            );
        }
    }

    /// The remaining text, and whether the stream ended in good order.
    pub(crate) async fn read_to_end(mut self) -> (String, bool) {
        loop {
            match with_deadline(self.response.chunk()).await {
                Ok(Some(chunk)) => self.unread.extend_from_slice(&chunk),
                end => return (String::from_utf8(self.unread).unwrap(), end.is_ok()),
            }
        }
    }
}

/// A request on a bare socket.
pub(crate) async fn raw(daemon: &FakeDaemon, line: &str) -> TcpStream {
    let mut socket = TcpStream::connect(daemon.url().trim_start_matches("http://")).await.unwrap();
    socket.write_all(format!("{line} HTTP/1.1\r\nhost: fake\r\n\r\n").as_bytes()).await.unwrap();
    socket
}

/// All that a socket delivers, and the error that ended it, if one did.
pub(crate) async fn drain(
    socket: &mut (impl AsyncReadExt + Unpin),
) -> (Vec<u8>, Option<ErrorKind>) {
    let mut bytes = Vec::new();
    let end = with_deadline(socket.read_to_end(&mut bytes)).await;
    (bytes, end.err().map(|error| error.kind()))
}

/// A client, with the frames of one stream: its WebSocket, its connection's stream, or one that it was given.
pub(crate) struct StreamClient {
    peer: Peer,
    frames: BoxStream<'static, Value>,
    pub(crate) session: String,
}

impl StreamClient {
    pub(crate) fn reading(daemon: &FakeDaemon, stream: Sse) -> Self {
        let frames = client(daemon).frames(stream.response);
        Self { peer: Peer::new(client(daemon)), frames, session: String::new() }
    }

    /// An `acp-http` connection with a session, and that session's stream.
    pub(crate) async fn http(daemon: &FakeDaemon) -> (Self, Sse) {
        let mut link = Self::unconnected(daemon, "connection");
        link.send(0, "initialize", json!({})).await;
        let replies = link.peer.to_acp("GET", None, Headers::new());
        assert_eq!(
            with_deadline(link.peer.listen("connection", replies)).await.unwrap().status,
            200
        );
        link.new_session().await;
        let events = link.peer.to_acp("GET", Some(&link.session), Headers::new());
        (link, Sse::open(daemon, events).await)
    }

    /// A WebSocket with an attached session.
    pub(crate) async fn ws(daemon: &FakeDaemon) -> Self {
        let mut link = Self::upgraded(daemon).await;
        link.call("initialize", json!({})).await;
        link.new_session().await;
        link.call("_qwen/session/heartbeat", json!({"sessionId": link.session})).await;
        link
    }

    /// A WebSocket that has yet to initialize.
    pub(crate) async fn upgraded(daemon: &FakeDaemon) -> Self {
        let mut link = Self::unconnected(daemon, "socket");
        assert_eq!(with_deadline(link.peer.upgrade(Headers::new())).await.unwrap().status, 101);
        link
    }

    fn unconnected(daemon: &FakeDaemon, stream: &'static str) -> Self {
        let peer = Peer::new(client(daemon));
        Self { frames: peer.frames_of(stream), peer, session: String::new() }
    }

    async fn new_session(&mut self) {
        let reply = self.call("session/new", json!({})).await;
        self.session = reply["result"]["sessionId"].as_str().unwrap().into();
    }

    /// Sends any text, and on `acp-http` gives its POST's status.
    pub(crate) async fn post(&mut self, text: impl ToString) -> Option<u16> {
        let answer = with_deadline(self.peer.post(text.to_string(), None, Headers::new())).await;
        answer.unwrap().map(|answer| answer.status)
    }

    pub(crate) async fn send(&mut self, id: u64, method: &str, params: Value) -> Option<u16> {
        self.post(rpc(id, method, params)).await
    }

    /// Sends a request, and gives the next message, whatever it is.
    pub(crate) async fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(0, method, params).await;
        self.json().await
    }

    pub(crate) async fn first(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.json().await;
            if fits(&message) {
                return message;
            }
        }
    }

    /// The next frame that isn't SSE's `retry`.
    pub(crate) async fn frame(&mut self) -> Value {
        loop {
            let frame = with_deadline(self.frames.next()).await.expect("more should come");
            if frame.get("retry").is_none() {
                return frame;
            }
        }
    }

    /// The next frame must be the end. Gives a WebSocket's close code, or else `clean` or `cut`.
    pub(crate) async fn end(&mut self) -> Value {
        let frame = self.frame().await;
        assert!(frame["type"] == "end" && frame["midFrame"] != true, "{frame}");
        frame.get("code").unwrap_or(&frame["how"]).clone()
    }

    pub(crate) async fn text(&mut self) -> String {
        let frame = self.frame().await;
        assert!(frame["type"] == "unreadable" || frame.get("message").is_some(), "{frame}");
        frame["text"].as_str().unwrap().into()
    }

    pub(crate) async fn json(&mut self) -> Value {
        self.text().await.parse().unwrap()
    }
}

pub(crate) fn framing(json: Value) -> Framing {
    serde_json::from_value(json).unwrap()
}
