//! A client on one wire, whose requests and responses go into the transcript.

use daemon_bare_client::{Answer, CONNECTION_ID, Peer, SESSION_ID, rpc};
use serde_json::{Value, json};

use crate::daemon::{DaemonUnderTest, Headers, bare_headers, with_deadline};
use crate::frame_reader::{FrameReader, LabelledFrame};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wire {
    Rest,
    AcpHttp,
    AcpWs,
}

pub(crate) struct Conversation<'a> {
    daemon: &'a DaemonUnderTest,
    pub(crate) wire: Wire,
    pub(crate) peer: Peer,
    pub(crate) session: String,
    /// REST's client id.
    pub(crate) client: String,
    /// The connection's stream, or the WebSocket.
    pub(crate) replies: Option<FrameReader>,
    /// The session's SSE stream.
    pub(crate) stream: Option<FrameReader>,
}

pub(crate) fn initialize() -> Value {
    rpc(0, "initialize", json!({"protocolVersion": 1}))
}

pub(crate) fn prompt(text: &str) -> Value {
    json!({"prompt": [{"type": "text", "text": text}]})
}

impl<'a> Conversation<'a> {
    /// A client that has sent no message yet. On WebSocket it is upgraded.
    pub(crate) async fn uninitialized(daemon: &'a DaemonUnderTest, wire: Wire) -> Self {
        let (mut peer, mut replies) = (Peer::new(daemon.client.clone()), None);
        if wire == Wire::AcpWs {
            daemon.record(with_deadline(peer.upgrade(bare_headers(&[]))).await);
            replies = Some(FrameReader::new(peer.frames_of("socket"), &daemon.transcript));
        }
        let [session, client] = Default::default();
        Self { daemon, wire, peer, session, client, replies, stream: None }
    }

    /// An initialized client, with no SSE stream yet.
    pub(crate) async fn initialized(daemon: &'a DaemonUnderTest, wire: Wire) -> Self {
        let mut conversation = Self::uninitialized(daemon, wire).await;
        if wire != Wire::Rest {
            conversation.post(initialize()).await;
        }
        if wire == Wire::AcpWs {
            conversation.replies().until("#0").await;
        }
        conversation
    }

    pub(crate) async fn connected(daemon: &'a DaemonUnderTest, wire: Wire) -> Self {
        let mut conversation = Self::initialized(daemon, wire).await;
        if wire == Wire::AcpHttp {
            conversation.replies = conversation.open(&[]).await;
        }
        conversation
    }

    /// A client with a session of its own, subscribed to its events.
    pub(crate) async fn in_session(daemon: &'a DaemonUnderTest, wire: Wire) -> Self {
        let mut conversation = Self::connected(daemon, wire).await;
        conversation.new_session().await;
        conversation.attach().await;
        conversation
    }

    pub(crate) async fn new_session(&mut self) {
        let params = json!({"cwd": self.daemon.workspace, "sessionScope": "thread"});
        let created = self.call("POST /session", "session/new", params).await;
        self.session = created["sessionId"].as_str().unwrap().into();
        self.client = created["clientId"].as_str().unwrap_or_default().into();
    }

    pub(crate) async fn attach(&mut self) {
        match self.wire {
            Wire::Rest => self.stream = Some(self.daemon.events(&self.session, &[]).await),
            Wire::AcpHttp => self.stream = self.open_session(&[]).await,
            Wire::AcpWs => _ = self.rpc("_qwen/session/heartbeat", json!({})).await,
        }
    }

    /// The header that names its `acp-http` connection.
    pub(crate) fn connection(&self) -> (&str, &str) {
        (CONNECTION_ID, self.peer.connection.as_ref().unwrap())
    }

    pub(crate) async fn open(&self, headers: Headers<'_>) -> Option<FrameReader> {
        self.daemon.try_stream("/acp", &[&[self.connection()], headers].concat()).await
    }

    pub(crate) async fn open_session(&self, headers: Headers<'_>) -> Option<FrameReader> {
        self.open(&[&[(SESSION_ID, &*self.session)], headers].concat()).await
    }

    /// Merges both streams, for a conversation that doesn't care which one carries a reply.
    pub(crate) fn merge_streams(&mut self) {
        if self.wire == Wire::AcpHttp {
            self.replies = self.replies.take().zip(self.stream.take()).map(|(a, b)| a.merge(b));
        }
    }

    pub(crate) fn replies(&mut self) -> &mut FrameReader {
        self.replies.as_mut().unwrap()
    }

    pub(crate) fn events(&mut self) -> &mut FrameReader {
        self.stream.as_mut().or(self.replies.as_mut()).unwrap()
    }

    pub(crate) async fn until(&mut self, label: &str) -> LabelledFrame {
        self.events().until(label).await
    }

    /// Sends one message on ACP. A string is sent as it is.
    pub(crate) async fn post(&mut self, message: Value) -> Option<Answer> {
        let text = self.daemon.outgoing("ACP", message);
        let answer =
            with_deadline(self.peer.post(text, None, bare_headers(&[(SESSION_ID, "")]))).await;
        answer.map(|answer| self.daemon.record(answer))
    }

    /// Sends an ACP request about this client's session, and returns the label of its reply.
    pub(crate) async fn send(&mut self, method: &str, mut params: Value) -> String {
        if params.get("sessionId").is_none() {
            params["sessionId"] = self.session.as_str().into();
        }
        self.send_as_is(method, params).await
    }

    pub(crate) async fn send_as_is(&mut self, method: &str, params: Value) -> String {
        let id = self.peer.next_id();
        self.post(rpc(id, method, params)).await;
        format!("#{id}")
    }

    /// Makes an ACP request whose reply is due on the connection's stream.
    pub(crate) async fn rpc(&mut self, method: &str, params: Value) -> Value {
        let label = self.send(method, params).await;
        self.replies().reply(&label).await.json["result"].take()
    }

    /// Calls `route` on REST, or `method` on ACP. `$s` in `route` is the session.
    pub(crate) async fn call(&mut self, route: &str, method: &str, params: Value) -> Value {
        if self.wire == Wire::Rest {
            let body = if route.starts_with('P') { params } else { Value::Null };
            let route = route.replace("$s", &self.session);
            let headers = [("x-qwen-client-id", &*self.client)];
            return self.daemon.call_with(&route, &headers, body).await.json.unwrap_or_default();
        }
        let label = if route.contains("$s") {
            self.send(method, params).await
        } else {
            self.send_as_is(method, params).await
        };
        let by_session = matches!(method, "session/prompt" | "session/cancel")
            || method.starts_with("session/set_");
        let frame_reader = if by_session { self.events() } else { self.replies() };
        frame_reader.reply(&label).await.json["result"].take()
    }

    /// Starts a turn. On ACP its reply is recorded where it comes among the events.
    pub(crate) async fn prompt(&mut self, text: &str) -> String {
        if self.wire != Wire::Rest {
            return self.send("session/prompt", prompt(text)).await;
        }
        let accepted = self.call("POST /session/$s/prompt", "", prompt(text)).await;
        accepted["promptId"].as_str().unwrap_or_default().into()
    }

    /// Starts a turn that never ends by itself, and waits until the model has it.
    pub(crate) async fn start_hanging_turn(&mut self) -> String {
        let id = self.prompt("HANG").await;
        self.until("agent_message_chunk").await;
        id
    }

    pub(crate) async fn cancel(&mut self) {
        self.call("POST /session/$s/cancel", "session/cancel", json!({})).await;
    }

    /// Records all events so far, by causing one more and waiting for it. Otherwise an extra event
    /// could go unseen.
    pub(crate) async fn fence(&mut self) {
        self.call("POST /session/$s/shell", "_qwen/session/shell", json!({"command": "true"}))
            .await;
        self.until("user_shell_result").await;
    }
}
