//! ACP over HTTP: messages go out as POSTs, and come back on SSE streams.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::{Arc, OnceLock};

use futures::StreamExt;
use futures::future::BoxFuture;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderValue, Method, StatusCode};
use parking_lot::Mutex;
use reqwest::RequestBuilder;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::calls::Reply;
use super::link::{self, Link, Wire};
use super::message::{self, INITIALIZE, Incoming, Outgoing, initialize_params};
use super::reply;
use super::session_stream::{Command, Joiner, SessionStream};
use super::table::LOAD;
use crate::Error;
use crate::reference::http::{JSON, collect, refusal, send};
use crate::reference::limits::GRACE;
use crate::reference::queue::Sink;
use crate::reference::sse::{Cursor, Frames};

const CONNECTION_ID: &str = "acp-connection-id";
const SESSION_ID: &str = "acp-session-id";

pub(super) struct HttpWire {
    link: Arc<Link>,
    connection_id: OnceLock<HeaderValue>,
    streams: Mutex<HashMap<String, mpsc::UnboundedSender<Command>>>,
    /// For each session, fires when the next prompt or cancel may be posted. POSTs travel on
    /// separate sockets, and a cancel that overtook a prompt would stop the wrong turn, or none.
    turns: Mutex<HashMap<String, CancellationToken>>,
}

impl HttpWire {
    pub(super) fn new(link: Arc<Link>) -> Self {
        Self {
            link,
            connection_id: OnceLock::new(),
            streams: <_>::default(),
            turns: <_>::default(),
        }
    }

    fn request(&self, method: Method) -> Result<RequestBuilder, Error> {
        let request = self.link.http.request(method, "/acp")?;
        Ok(match self.connection_id.get() {
            Some(id) => request.header(CONNECTION_ID, id),
            None => request,
        })
    }

    fn post(&self, message: Outgoing<'_>) -> Result<RequestBuilder, Error> {
        let mut request = self.request(Method::POST)?;
        // This daemon doesn't read the header here, so an id that can't be one is left to the body.
        if let Some(Ok(session)) = message.session.map(HeaderValue::from_str) {
            request = request.header(SESSION_ID, session);
        }
        let accept = "application/json, text/event-stream";
        Ok(request.header(CONTENT_TYPE, JSON).header(ACCEPT, accept).body(message.text))
    }

    async fn initialize(&self) -> Result<HeaderValue, Error> {
        let mut message = Outgoing::new(INITIALIZE, None);
        message.write_request(0, &initialize_params());
        let response = send(self.post(message)?).await?;
        if !response.status().is_success() {
            return Err(refusal(response).await);
        }
        let id = response.headers().get(CONNECTION_ID).cloned();
        match (inline_reply(response).await?, id) {
            (Err(error), _) => Err(reply::error(&error)),
            (Ok(_), Some(id)) => Ok(id),
            (Ok(_), None) => Err(Error::other("initialize gave no Acp-Connection-Id")),
        }
    }

    async fn read_connection_stream(self: Arc<Self>, mut frames: Frames) {
        let why = loop {
            match frames.next().await {
                // No event belongs here, and none would say whose it is.
                Some(Ok(frame)) => _ = link::receive(&*self, &frame.data),
                Some(Err(error)) => break error.to_string(),
                None => break "the daemon ended the connection".to_owned(),
            }
        };
        self.link.died(Error::closed(why));
    }

    /// Opens `session`'s stream, which ends the one before it.
    pub(super) async fn open_stream(
        self: Arc<Self>,
        session: String,
        cursor: Option<Cursor>,
    ) -> Result<Frames, Error> {
        let session = HeaderValue::try_from(session)
            .map_err(|_| Error::http(StatusCode::FORBIDDEN, "no session has such an id"))?;
        let request = self.request(Method::GET)?.header(SESSION_ID, session);
        Frames::open(request, cursor).await.map_err(|error| check_known(&self.link, error))
    }

    fn command(self: Arc<Self>, session: &str, command: Command) {
        let mut streams = self.streams.lock();
        let commands = streams.entry(session.to_owned()).or_insert_with(|| {
            let (sender, commands) = mpsc::unbounded_channel();
            self.link.spawn(SessionStream::new(self.clone(), session, commands).run());
            sender
        });
        // It fails only once the link has died; dropping the command then tells its sender.
        _ = commands.send(command);
    }

    /// Forgets `session`'s task, unless a command for it has just come.
    pub(super) fn retire(
        &self,
        session: &str,
        commands: &mpsc::UnboundedReceiver<Command>,
    ) -> bool {
        let mut streams = self.streams.lock();
        commands.is_empty() && streams.remove(session).is_some()
    }

    /// Joins the line for `session`. Returns the signal to go, and the one to give in turn.
    fn queue_turn(&self, session: &str) -> (Option<CancellationToken>, CancellationToken) {
        let mut turns = self.turns.lock();
        turns.retain(|_, passed| !passed.is_cancelled());
        let own = CancellationToken::new();
        (turns.insert(session.to_owned(), own.clone()), own)
    }
}

impl Wire for HttpWire {
    fn link(&self) -> &Arc<Link> {
        &self.link
    }

    fn open(self: Arc<Self>) -> BoxFuture<'static, Result<(), Error>> {
        Box::pin(async move {
            _ = self.connection_id.set(self.initialize().await?);
            self.link.set_farewell(self.request(Method::DELETE)?);
            let frames = Frames::open(self.request(Method::GET)?, None).await;
            let frames = frames.map_err(|error| check_known(&self.link, error))?;
            self.link.spawn(Arc::clone(&self).read_connection_stream(frames));
            Ok(())
        })
    }

    fn send(&self, message: Outgoing<'_>) {
        let (link, call) = (Arc::clone(&self.link), message.call);
        let turn = message.turn_of().map(|session| self.queue_turn(session));
        let request = self.post(message);
        // A task, so that neither an abort nor an early reply cuts the POST and wastes its socket.
        self.link.spawn(async move {
            let mut posted = pin!(deliver(&link, request));
            let outcome = match turn {
                None => posted.await,
                Some((ahead, own)) => {
                    if let Some(ahead) = ahead {
                        ahead.cancelled().await;
                    }
                    let in_time = tokio::time::timeout(GRACE, &mut posted).await;
                    own.cancel();
                    match in_time {
                        Ok(outcome) => outcome,
                        Err(_) => posted.await,
                    }
                }
            };
            if let (Some(call), Some(outcome)) = (call, outcome.transpose()) {
                link.calls.settle(call, outcome);
            }
        });
    }

    fn subscribe(
        self: Arc<Self>,
        session: &str,
        cursor: Option<Cursor>,
        sink: Sink,
    ) -> BoxFuture<'static, ()> {
        let (connecting, connected) = oneshot::channel();
        self.command(session, Command::Join(Joiner { cursor, sink, _connecting: connecting }));
        Box::pin(async { _ = connected.await })
    }

    fn listen(self: Arc<Self>, session: &str) -> BoxFuture<'static, Result<(), Error>> {
        let (caller, listening) = oneshot::channel();
        self.command(session, Command::Listen(caller));
        // If the link has died, the call itself will say so.
        Box::pin(async { listening.await.unwrap_or(Ok(())) })
    }

    fn succeeded(self: Arc<Self>, method: &str, session: &str) {
        if method == LOAD {
            self.command(session, Command::Loaded);
        }
    }
}

/// Posts a message. Returns its reply if that came in the POST's own response.
async fn deliver(
    link: &Link,
    request: Result<RequestBuilder, Error>,
) -> Result<Option<Reply>, Error> {
    let response = send(request?).await?;
    match response.status() {
        StatusCode::ACCEPTED | StatusCode::NO_CONTENT => Ok(None),
        status if status.is_success() => inline_reply(response).await.map(Some),
        _ => Err(check_known(link, refusal(response).await)),
    }
}

async fn inline_reply(response: reqwest::Response) -> Result<Reply, Error> {
    let content_type = response.headers().get(CONTENT_TYPE);
    if !content_type.is_some_and(|given| given.as_bytes().starts_with(JSON.as_bytes())) {
        return Err(refusal(response).await);
    }
    let (head, body) = collect(response).await?.into_parts();
    match str::from_utf8(&body).map(message::parse) {
        Ok(Ok(Incoming::Reply(_, reply))) => Ok(reply),
        _ => Err(Error::http(head.status, body.clone())),
    }
}

/// A 404 from `/acp` means that the daemon no longer knows the connection.
fn check_known(link: &Link, error: Error) -> Error {
    if error.status() != Some(StatusCode::NOT_FOUND) {
        return error;
    }
    let forgotten = Error::closed("the daemon has forgotten the connection");
    link.died(forgotten.clone());
    forgotten
}
