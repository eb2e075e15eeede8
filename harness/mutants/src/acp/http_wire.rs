//! ACP over HTTP: POSTs out, and SSE streams back.

use std::sync::Arc;

use daemon_transport::http::Method;
use daemon_transport::{BoxFuture, CancellationToken, Error, ErrorKind};
use futures::FutureExt;
use futures::future::{OptionFuture, Shared};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::calls::Sent;
use super::link::{Link, Outlet};
use super::routes::{CANCEL, PROMPT};
use crate::choices::Choice::*;
use crate::context::Context;
use crate::faults::Fault::*;
use crate::http::{closed, json_of, other, respond};
use crate::sse::Frames;

type Opened = Shared<BoxFuture<'static, Result<(), Error>>>;

pub(super) struct SessionStream {
    serial: u64,
    opened: Opened,
    cursor: Option<u64>,
    pub(super) close: CancellationToken,
}

pub(super) fn initialize() -> Value {
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": 1}})
}

pub(super) async fn connect(cx: &Arc<Context>) -> Result<Arc<Link>, Error> {
    let response =
        cx.send(cx.authorize(cx.client.post(cx.url("/acp")).json(&initialize()))).await?;
    let id = response.headers().get("acp-connection-id").and_then(|id| id.to_str().ok());
    let (id, status) = (id.map(str::to_owned), response.status());
    let body = response.bytes().await.map_err(closed)?;
    if !status.is_success() {
        return Err(Error::http(status, body));
    }
    let id = id.ok_or_else(|| other(format!("initialize failed: {}", json_of(&body)["error"])))?;
    let link = Link::new(cx, Outlet::Http(id));
    if cx.chose(OpensReplyStreamLate) {
        link.spawn(link.clone().read_replies(None));
        return Ok(link);
    }
    match link.open_replies().await {
        Ok(frames) => link.spawn(link.clone().read_replies(Some(frames))),
        Err(_) if cx.has(RefusedReplyStreamIsIgnored) => {}
        Err(error) => return Err(error),
    }
    Ok(link)
}

impl Link {
    fn to_acp(&self, method: Method, session: Option<&str>) -> RequestBuilder {
        let mut request = self.cx.client.request(method, self.cx.url("/acp"));
        if let Outlet::Http(connection) = &self.outlet {
            request = request.header("acp-connection-id", connection);
        }
        session.into_iter().fold(request, |request, id| request.header("acp-session-id", id))
    }

    pub(super) async fn post(&self, message: &Value) -> Sent {
        let cx = &self.cx;
        let _turn = match message["method"].as_str() {
            Some(PROMPT | CANCEL) if cx.has(CancelWaitsItsTurn) => Some(self.posting.lock().await),
            _ => None,
        };
        let request = self.to_acp(Method::POST, message["params"]["sessionId"].as_str());
        let bare = cx.has(NoTokenOnVoteResponse) && message.get("result").is_some();
        let request = if bare { request } else { cx.authorize(request) };
        let response = match cx.send(request.json(message)).await {
            Ok(response) if response.status().is_success() => return Sent::Accepted,
            Ok(response) if response.status() != 404 || cx.has(ForgottenIsPlain404) => response,
            lost => {
                let error =
                    lost.err().unwrap_or_else(|| closed("the daemon forgot the connection"));
                self.die(error.clone());
                return Sent::Refused(Err(self.death().unwrap_or(error)));
            }
        };
        let (status, body) =
            (response.status().as_u16(), response.bytes().await.unwrap_or_default());
        Sent::Refused(Ok(match cx.fault() {
            Some(RefusedPostIs500) if status != 401 => respond(500, body),
            Some(RefusedPostLosesBody) => respond(status, r#"{"error":"The POST failed"}"#),
            _ => respond(status, body),
        }))
    }

    pub(super) async fn disconnect(self: Arc<Self>) {
        if matches!(self.outlet, Outlet::Http(_)) {
            let request = self.to_acp(Method::DELETE, None);
            let request =
                if self.cx.has(NoTokenOnDisconnect) { request } else { self.cx.authorize(request) };
            drop(request.send().await);
        }
    }

    async fn open_replies(&self) -> Result<Frames, Error> {
        let (cx, request) = (&self.cx, self.to_acp(Method::GET, None));
        cx.open_stream(if cx.has(NoTokenOnReplyStream) { request } else { cx.authorize(request) })
            .await
    }

    async fn read_replies(self: Arc<Self>, mut open: Option<Frames>) {
        let mut first = open.is_none();
        loop {
            let mut frames = match open.take() {
                Some(frames) => frames,
                None => match self.open_replies().await {
                    Ok(frames) => frames,
                    Err(error) if first => {
                        // It never was a connection, so the next call may make one.
                        self.state.lock().stillborn = true;
                        return self.die(closed(error));
                    }
                    Err(error) => return self.die(closed(error)),
                },
            };
            first = false;
            let orderly = loop {
                match frames.next().await {
                    Ok(Some(frame)) => self.receive(frame.message, None, None).await,
                    ending => break ending.is_ok(),
                }
            };
            let lost = closed("the connection's stream was lost");
            if orderly && self.cx.has(LostReplyStreamIsIgnored) {
                return;
            } else if !self.cx.chose(ResumesStreams) {
                return self.die(lost);
            }
            // Replies have no ids, so one that was on its way can't be asked for again.
            self.fail_calls(|call| call.stream.is_none(), &lost);
        }
    }

    /// Waits until the session's stream is open. A cursor makes a new one, which replaces the last.
    pub(super) async fn session_stream(
        self: &Arc<Self>,
        session: &str,
        cursor: Option<u64>,
    ) -> Result<(), Error> {
        let opened = {
            let state = &mut *self.state.lock();
            state.death.clone().map_or(Ok(()), Err)?;
            match state.streams.get(session) {
                Some(stream) if cursor.is_none() || self.cx.has(OpenStreamIgnoresCursor) => {
                    stream.opened.clone()
                }
                earlier => {
                    let (seen, mut from) = (earlier.and_then(|stream| stream.cursor), cursor);
                    let mut subscribers: Vec<_> =
                        state.subscribers.iter_mut().filter(|s| s.session == session).collect();
                    if let (Some(_), [others @ .., newest]) = (cursor, &mut subscribers[..])
                        && !others.is_empty()
                        && !self.cx.has(ReplaysToEveryone)
                    {
                        (from, newest.floor) = (cursor.min(seen.or(cursor)), cursor);
                        others
                            .iter_mut()
                            .for_each(|other| (other.floor, other.overhears) = (seen, true));
                    }
                    let after = earlier.map(|stream| stream.opened.clone());
                    state.last_serial += 1;
                    let stream = self.start_stream(session, state.last_serial, from, after);
                    state.streams.entry(session.into()).insert_entry(stream).get().opened.clone()
                }
            }
        };
        opened.await
    }

    fn start_stream(
        self: &Arc<Self>,
        session: &str,
        serial: u64,
        cursor: Option<u64>,
        after: Option<Opened>,
    ) -> SessionStream {
        let (link, session, close) = (self.clone(), session.to_owned(), CancellationToken::new());
        let (tell, told) = oneshot::channel();
        self.spawn(close.clone().run_until_cancelled_owned(async move {
            // The daemon keeps the stream that reaches it last, so this one must not overtake.
            OptionFuture::from(after).await;
            match link.cx.open_events(link.to_acp(Method::GET, Some(&session)), cursor).await {
                Ok(frames) => {
                    drop(tell.send(Ok(())));
                    link.read_session(&session, serial, frames).await;
                }
                Err(error) => {
                    link.lose_stream(&session, serial, Some(error.clone()));
                    drop(tell.send(Err(error)));
                }
            }
        }));
        let opened = told.map(|told| told.map_err(closed)?).boxed().shared();
        SessionStream { serial, opened, cursor, close }
    }

    async fn read_session(&self, session: &str, serial: u64, mut frames: Frames) {
        // The cursor, if this is still the session's stream.
        let advance = |id: Option<u64>| {
            let mut state = self.state.lock();
            let stream = state.streams.get_mut(session).filter(|stream| stream.serial == serial)?;
            stream.cursor = id.or(stream.cursor);
            Some(stream.cursor)
        };
        loop {
            let error = match frames.next().await {
                Ok(Some(frame)) => {
                    // A stream that was replaced may still hold replies. Its events come again.
                    if advance(frame.id).is_some() || frame.message.get("method").is_none() {
                        self.receive(frame.message, Some(session), frame.id).await;
                    }
                    continue;
                }
                ending => ending.err(),
            };
            let cut = error.as_ref().is_none_or(|error| error.kind() == ErrorKind::Closed);
            let cursor = advance(None).flatten().filter(|_| cut);
            match self.cx.resume(cursor, || self.to_acp(Method::GET, Some(session))).await {
                Some(resumed) => frames = resumed,
                None => return self.lose_stream(session, serial, error),
            }
        }
    }

    fn lose_stream(&self, session: &str, serial: u64, error: Option<Error>) {
        let cx = &self.cx;
        let current =
            |id: &String, stream: &mut SessionStream| id == session && stream.serial == serial;
        if self.state.lock().streams.extract_if(current).count() == 0 {
            return;
        }
        let cut = error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Closed);
        if let Some(error) = error.clone().filter(|_| cut && cx.chose(StreamLossIsFatal)) {
            return self.die(error);
        }
        if !cx.has(LostSessionStreamStrandsCalls) {
            let lost = error.clone().unwrap_or_else(|| closed("the session's stream ended"));
            self.fail_calls(|call| call.stream.as_deref() == Some(session), &lost);
        }
        match cx.fault() {
            Some(EndedStreamHangs) if error.is_none() => {}
            Some(DeathEndsCleanly) if cut => self.end_subscriptions(Some(session), None),
            _ => self.end_subscriptions(Some(session), error),
        }
    }
}
