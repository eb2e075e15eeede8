//! The way to the daemon, on the wire that `DAEMON_TRANSPORT` names.

use std::pin::Pin;

use daemon_bare_client::{
    Answer, CONNECTION_ID, Client, Message, Request, Result, SESSION_ID, rpc,
};
use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::protocol::Role;

use crate::flags::Flag::*;
use crate::retry::{silence_limit, until_accepted};
use crate::{naive, variable};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wire {
    Rest,
    AcpHttp,
    AcpWs,
}

pub(crate) struct Link {
    pub(crate) wire: Wire,
    url: String,
    client: Client,
    connection: Option<String>,
    cookie: Option<String>,
    socket: Option<Pin<Box<dyn Sink<Message, Error = Error>>>>,
    /// The frames of all its streams, in the bare client's form.
    pub(crate) frames: UnboundedReceiver<Value>,
    inbox: UnboundedSender<Value>,
}

impl Link {
    pub(crate) fn new() -> Result<Self> {
        let wire = match &*variable("DAEMON_TRANSPORT") {
            "acp-http" => Wire::AcpHttp,
            "acp-ws" => Wire::AcpWs,
            _ => Wire::Rest,
        };
        let mut url = variable("DAEMON_URL");
        if DropsUrlPath.is_on() {
            url = url::Url::parse(&url)?.origin().ascii_serialization();
        }
        let client = Client::new(&url, Some(&variable("DAEMON_TOKEN")))?;
        let client = client.parsing(|text| fake_daemon::json::parse(text).ok());
        let (inbox, frames) = unbounded_channel();
        Ok(Self { wire, url, client, connection: None, cookie: None, socket: None, frames, inbox })
    }

    pub(crate) fn forget_token(&mut self) {
        self.client = self.client.at(&self.url, None);
    }

    /// Connects, and returns the id of a new session.
    pub(crate) async fn open_session(&mut self) -> Result<String> {
        if ProbesWithoutToken.is_on() {
            self.client.at(&self.url, None).call(Request::new("GET /capabilities")).await?;
        }
        let session = if self.wire == Wire::Rest {
            self.rest("POST /session", json!({}), true).await?
        } else {
            let capabilities = self.http(Request::new("GET /capabilities"), true).await?.json;
            self.initialize().await?;
            let params = match MinimalAcp.is_on() {
                true => json!({}),
                false => {
                    json!({"cwd": capabilities.unwrap_or_default()["workspaceCwd"], "mcpServers": []})
                }
            };
            self.send(rpc(2, "session/new", params), None).await?;
            timeout(silence_limit(), self.reply()).await??
        };
        Ok(session["sessionId"].as_str().ok_or("the session has no id")?.into())
    }

    async fn initialize(&mut self) -> Result<()> {
        let params = if MinimalAcp.is_on() { json!({}) } else { json!({"protocolVersion": 1}) };
        let message = rpc(1, "initialize", params);
        if self.wire == Wire::AcpWs {
            self.upgrade().await?;
            self.send(message, None).await?;
            return timeout(silence_limit(), self.reply()).await?.map(drop);
        }
        let mut headers = self.http(Request::new("POST /acp").body(message), true).await?.headers;
        self.connection = Some(headers.remove(CONNECTION_ID).ok_or("got no connection")?);
        self.cookie = headers.remove("set-cookie").filter(|_| !MinimalAcp.is_on());
        self.listen(None, None).await
    }

    async fn upgrade(&mut self) -> Result<()> {
        let upgrade = async || self.client.upgrade(Default::default()).await;
        let socket = until_accepted(&self.client, true, upgrade).await?.1.ok_or("got no socket")?;
        let messages = if NaiveFraming.is_on() {
            let (reader, writer) = io::split(socket.into_inner());
            let writer = io::join(io::empty(), writer);
            self.socket =
                Some(Box::pin(WebSocketStream::from_raw_socket(writer, Role::Client, None).await));
            naive::socket_messages(reader).map(Ok).boxed()
        } else {
            let (sink, messages) = socket.split();
            self.socket = Some(Box::pin(sink));
            messages.boxed()
        };
        self.read(self.client.socket_frames(messages), "socket");
        Ok(())
    }

    /// Opens a session's stream, or the connection's. A WebSocket needs neither.
    pub(crate) async fn listen(&self, session: Option<&str>, cursor: Option<u64>) -> Result<()> {
        let request = match (self.wire, session) {
            (Wire::AcpWs, _) => return Ok(()),
            (Wire::Rest, Some(id)) => Request::new(&format!("GET /session/{id}/events")),
            _ => self.to_acp("GET /acp", session),
        };
        let request = request
            .header("accept", Some("text/event-stream"))
            .header("last-event-id", cursor.map(|id| id.to_string()).as_deref());
        let open = async || {
            let response = self.client.send(request.clone()).await?;
            Ok((self.client.head(&response), response))
        };
        let (_, response) = until_accepted(&self.client, true, open).await?;
        let frames = match NaiveFraming.is_on() {
            true => self.client.socket_frames(naive::sse_messages(response).map(Ok)),
            false => self.client.frames(response),
        };
        self.read(frames, if session.is_some() { "session" } else { "connection" });
        Ok(())
    }

    fn read(&self, mut frames: BoxStream<'static, Value>, stream: &'static str) {
        let inbox = self.inbox.clone();
        tokio::spawn(async move {
            while let Ok(Some(frame)) = timeout(silence_limit(), frames.next()).await
                && frame["type"] != "end"
            {
                let _ = inbox.send(frame);
            }
            let _ = inbox.send(json!({"type": "end", "stream": stream}));
        });
    }

    pub(crate) async fn rest(&self, line: &str, body: Value, is_repeatable: bool) -> Result<Value> {
        Ok(self.http(Request::new(line).body(body), is_repeatable).await?.json.unwrap_or_default())
    }

    /// Sends a JSON-RPC message, and waits for no reply.
    pub(crate) async fn send(&mut self, message: Value, session: Option<&str>) -> Result<()> {
        if let Some(socket) = &mut self.socket {
            return Ok(socket.send(Message::text(message.to_string())).await?);
        }
        let request = self.to_acp("POST /acp", session.filter(|_| !MinimalAcp.is_on()));
        self.http(request.body(&message), message["method"] != "session/prompt").await.map(drop)
    }

    /// The result of the one call that is on its way.
    async fn reply(&mut self) -> Result<Value> {
        while let Some(frame) = self.frames.recv().await
            && frame["type"] != "end"
        {
            if frame["type"] == "reply" {
                return Ok(frame["message"].get("result").ok_or("the call was refused")?.clone());
            }
        }
        Err("the connection ended".into())
    }

    fn to_acp(&self, line: &str, session: Option<&str>) -> Request {
        let request = Request::new(line).header(CONNECTION_ID, self.connection.as_deref());
        request.header(SESSION_ID, session).header("cookie", self.cookie.as_deref())
    }

    async fn http(&self, request: Request, is_repeatable: bool) -> Result<Answer> {
        let call = async || Ok((self.client.call(request.clone()).await?, ()));
        Ok(until_accepted(&self.client, is_repeatable, call).await?.0)
    }
}
