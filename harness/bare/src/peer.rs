//! One client of the daemon, with all that has come on its streams.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use futures::stream::{self, BoxStream, SplitSink};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_util::task::AbortOnDropHandle;

use crate::Message;
use crate::client::{Answer, Client, Headers, Request, Result, Socket};

/// The header that names an `acp-http` connection.
pub const CONNECTION_ID: &str = "acp-connection-id";
/// The header that names a session on `acp-http`.
pub const SESSION_ID: &str = "acp-session-id";
const SOCKET: &str = "socket";
/// A stream that brings a frame past this many is given up.
pub const MAX_FRAMES: usize = 20_000;

/// A client that speaks ACP on its WebSocket if it has one, and by POST otherwise. Dropping it drops its sockets.
pub struct Peer {
    client: Client,
    /// Of the `acp-http` connection, once an answer has named one.
    pub connection: Option<String>,
    socket: Option<SplitSink<Socket, Message>>,
    inbox: Inbox,
    /// Each with the number of frames that had come when its stream opened.
    readers: HashMap<String, (AbortOnDropHandle<()>, usize)>,
    last_id: u64,
}

#[derive(Clone)]
struct Inbox {
    frames: watch::Sender<Vec<Value>>,
    /// The method of each request that was sent, by its id.
    methods: Arc<Mutex<HashMap<Value, Value>>>,
}

impl Peer {
    /// It has said nothing yet.
    pub fn new(client: Client) -> Self {
        let inbox = Inbox { frames: Default::default(), methods: Default::default() };
        Self { client, connection: None, socket: None, inbox, readers: HashMap::new(), last_id: 0 }
    }

    /// Every frame so far, of all its streams, in the order of arrival.
    pub fn frames(&self) -> watch::Receiver<Vec<Value>> {
        self.inbox.frames.subscribe()
    }

    /// The frames of one stream, from its first, each as it comes.
    pub fn frames_of(&self, name: &'static str) -> BoxStream<'static, Value> {
        let all = stream::unfold((self.frames(), 0), async |(mut frames, next)| {
            let frame = frames.wait_for(|frames| frames.len() > next).await.ok()?[next].clone();
            Some((frame, (frames, next + 1)))
        });
        all.filter(move |frame| std::future::ready(frame["stream"] == name)).boxed()
    }

    /// The names of the streams that it has opened, and not dropped.
    pub fn streams(&self) -> impl Iterator<Item = &str> {
        self.readers.keys().map(String::as_str)
    }

    /// Whether nothing can follow these frames on this stream, or on any.
    pub fn has_ended(&self, stream: Option<&str>, frames: &[Value]) -> bool {
        let mut open = self.readers.iter().filter(|(name, _)| stream.is_none_or(|it| it == *name));
        open.all(|(name, (_, earlier))| {
            frames[*earlier..].iter().any(|it| it["type"] == "end" && it["stream"] == *name)
        })
    }

    /// Whether it speaks on a WebSocket.
    pub fn has_socket(&self) -> bool {
        self.socket.is_some()
    }

    /// Opens its WebSocket, whose stream is named `socket`.
    pub async fn upgrade(&mut self, headers: Headers) -> Result<Answer> {
        let (answer, socket) = self.client.upgrade(headers).await?;
        if let Some((sink, messages)) = socket.map(StreamExt::split) {
            self.socket = Some(sink);
            self.follow(SOCKET, self.client.socket_frames(messages));
        }
        Ok(answer)
    }

    /// Opens an SSE stream under this name, unless it is refused. An earlier one of that name is dropped.
    pub async fn listen(&mut self, name: &str, request: Request) -> Result<Answer> {
        let response =
            self.client.send(request.header("accept", Some("text/event-stream"))).await?;
        if !response.status().is_success() {
            return self.client.read(response).await;
        }
        let answer = self.client.head(&response);
        self.follow(name, self.client.frames(response));
        Ok(answer)
    }

    /// A request to `/acp` on its connection, perhaps about a session.
    pub fn to_acp(&self, verb: &str, session: Option<&str>, headers: Headers) -> Request {
        let request = Request { headers, ..Request::new(&format!("{verb} /acp")) };
        request.header(CONNECTION_ID, self.connection.as_deref()).header(SESSION_ID, session)
    }

    /// An id for its next JSON-RPC request.
    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Sends a text on ACP. A POST has an answer, and a message in its body joins the frames, on the stream `post`.
    pub async fn post(
        &mut self,
        text: String,
        session: Option<&str>,
        headers: Headers,
    ) -> Result<Option<Answer>> {
        let message = self.client.parse(&text).unwrap_or_default();
        if let (Some(id), Some(method)) = (message.get("id"), message.get("method")) {
            self.inbox.methods().insert(id.clone(), method.clone());
        }
        if self.has_socket() {
            return self.send(text.into()).await.map(|()| None);
        }
        let session = session.or(message["params"]["sessionId"].as_str());
        let request = self.to_acp("POST", session, headers);
        let answer = self.client.call(request.body(text)).await?;
        self.connection = self.connection.take().or(answer.headers.get(CONNECTION_ID).cloned());
        if answer.json.as_ref().is_some_and(|body| body.get("jsonrpc").is_some()) {
            self.inbox.add("post", self.client.frame(&answer.text));
        }
        Ok(Some(answer))
    }

    /// Sends any message on its WebSocket.
    pub async fn send(&mut self, message: Message) -> Result<()> {
        self.client.tell(true, SOCKET, &message.to_string());
        Ok(self.socket.as_mut().ok_or("there is no WebSocket")?.send(message).await?)
    }

    /// Sends a text on its WebSocket as two fragments.
    pub async fn send_in_two(&mut self, text: &str) -> Result<()> {
        let (head, tail) = text.as_bytes().split_at(text.len() / 2);
        for (part, kind, is_last) in [(head, Data::Text, false), (tail, Data::Continue, true)] {
            let frame = Frame::message(part.to_vec(), OpCode::Data(kind), is_last);
            self.send(Message::Frame(frame)).await?;
        }
        Ok(())
    }

    /// Closes a stream's socket, without a word.
    pub fn drop_stream(&mut self, name: &str) {
        self.client.tell(true, name, "(dropped)");
        self.readers.remove(name);
        self.socket.take_if(|_| name == SOCKET);
    }

    fn follow(&mut self, name: &str, mut frames: BoxStream<'static, Value>) {
        let (client, inbox, stream) = (self.client.clone(), self.inbox.clone(), name.to_owned());
        let (opened, earlier) = (Instant::now(), inbox.frames.borrow().len());
        let reading = tokio::spawn(async move {
            while let Some(mut frame) = frames.next().await {
                if inbox.frames.borrow().len() >= MAX_FRAMES {
                    return inbox.add(&stream, json!({"type": "end", "how": "flood"}));
                }
                let id = frame.get("id").map(|id| format!("[id: {id}] ")).unwrap_or_default();
                match frame["text"].as_str().filter(|_| frame.get("message").is_some()) {
                    Some(text) => client.tell(false, &stream, &format!("{id}{text}")),
                    None => client.tell(false, &stream, &frame.to_string()),
                }
                frame["afterMs"] = json!(opened.elapsed().as_millis() as u64);
                inbox.add(&stream, frame);
            }
        });
        self.readers.insert(name.into(), (AbortOnDropHandle::new(reading), earlier));
    }
}

impl Inbox {
    fn add(&self, stream: &str, mut frame: Value) {
        frame["stream"] = stream.into();
        if let Some(method) = self.methods().get(&frame["message"]["id"])
            && frame["type"] == "reply"
        {
            frame["to"] = method.clone();
        }
        self.frames.send_modify(|frames| frames.push(frame));
    }

    fn methods(&self) -> MutexGuard<'_, HashMap<Value, Value>> {
        self.methods.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
