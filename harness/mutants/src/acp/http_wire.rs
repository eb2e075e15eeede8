//! ACP over HTTP: POSTs out, and SSE streams back.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::http::header::{CONTENT_TYPE, COOKIE, SET_COOKIE};
use daemon_transport::http::{HeaderMap, Method, Response};
use daemon_transport::{Bytes, Error, ErrorKind};
use futures::FutureExt;
use reqwest::RequestBuilder;
use serde_json::Value;

use super::calls::SendResult;
use super::connection::{AcpConnection, Wire};
use super::handshake::{InitResult, initialize};
use super::routes::{CANCEL, PROMPT};
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::Context;
use crate::message::{closed, json_of, other, respond};
use crate::resume::{RESUME_ATTEMPTS, RESUME_TIMEOUT};
use crate::sse::Frames;

pub(super) async fn connect(cx: &Arc<Context>) -> Result<Arc<AcpConnection>, Error> {
    let mut request = cx.authorize(cx.client.post(cx.url("/acp")).json(&initialize(cx)));
    if cx.has(InitializeNamesAConnection) {
        request = request.header("acp-connection-id", "");
    }
    let response = cx.send(request).await?;
    let id = response.headers().get("acp-connection-id").and_then(|id| id.to_str().ok());
    let (id, status) = (id.map(str::to_owned), response.status());
    let headers = response.headers().clone();
    let body = match status.is_success() {
        true => cx.whole_body(response).await?,
        false => cx.refusal_body(response).await,
    };
    if !status.is_success() || cx.has(SignInPageIsResponse) && body.starts_with(b"<") {
        return Err(Error::http(status, body).with_headers(headers));
    }
    let init = InitResult::read(cx, &json_of(&body))?;
    let id = id.ok_or_else(|| other("initialize gave no connection id"))?;
    let conn = AcpConnection::new(cx, Wire::Http { id }, init);
    conn.keep_cookies(&headers);
    if cx.chose(OpensReplyStreamLate) {
        conn.spawn(conn.clone().read_replies(None));
        return Ok(conn);
    }
    match conn.open_replies().await {
        Ok(frames) => conn.spawn(conn.clone().read_replies(Some(frames))),
        Err(_) if cx.has(RefusedReplyStreamIsIgnored) => {}
        Err(error) if cx.has(PageIsReplyStream) && error.kind() == ErrorKind::Other => {}
        Err(error) => return Err(error),
    }
    Ok(conn)
}

impl AcpConnection {
    fn keep_cookies(&self, headers: &HeaderMap) {
        let lines = headers.get_all(SET_COOKIE).into_iter();
        let pairs = lines.filter_map(|it| it.to_str().ok()?.split(';').next()?.split_once('='));
        self.state.lock().cookies.extend(pairs.map(|(name, value)| (name.into(), value.into())));
    }

    pub(super) fn acp_request(&self, method: Method, session: Option<&str>) -> RequestBuilder {
        let drops_cookies = self.cx.has(ReopensWithoutCookies)
            && method == Method::GET
            && !self.state.lock().marked_sessions.insert(session.unwrap_or_default().into());
        let is_bare = self.cx.has(DisconnectIsBare) && method == Method::DELETE;
        let mut request = self.cx.client.request(method, self.cx.url("/acp"));
        if let (Wire::Http { id }, false) = (&self.wire, is_bare) {
            request = request.header("acp-connection-id", id);
            let state = self.state.lock();
            let pairs =
                Vec::from_iter(state.cookies.iter().map(|(name, it)| format!("{name}={it}")));
            if !(pairs.is_empty() || drops_cookies || self.cx.has(KeepsNoCookies)) {
                request = request.header(COOKIE, pairs.join("; "));
            }
        }
        if let Some(id) = session { request.header("acp-session-id", id) } else { request }
    }

    pub(super) async fn post(&self, message: &Value) -> SendResult {
        let cx = &self.cx;
        let _guard = match message["method"].as_str() {
            Some(PROMPT | CANCEL) if cx.has(CancelWaitsItsTurn) => Some(self.posting.lock().await),
            _ => None,
        };
        let session = match message.get("method") {
            _ if cx.has(PostsNameNoSession) => None,
            Some(_) => message["params"]["sessionId"].as_str().map(str::to_owned),
            None if cx.has(AnswersNameNoSession) => None,
            None => self.state.lock().request_streams.remove(&message["id"]),
        };
        let request = self.acp_request(Method::POST, session.as_deref());
        let no_token = cx.has(NoTokenOnVoteResponse) && message.get("result").is_some();
        let request = if no_token { request } else { cx.authorize(request) };
        let request = request.header(CONTENT_TYPE, "application/json");
        let (sender, request) = (cx.clone(), request.body(fake_daemon::json::write(message)));
        let upload = async move { sender.send(request).await }.boxed();
        let response = if cx.has(CancelOvertakesPrompt) { cx.detached(upload) } else { upload };
        let response = response.await.inspect(|it| {
            if !cx.has(KeepsOnlyFirstCookies) {
                self.keep_cookies(it.headers());
            }
        });
        let response = match response {
            Ok(response) if response.status() == 202 => return SendResult::Accepted,
            Ok(response) if response.status().is_success() => {
                return match cx.bug() {
                    Some(AnySuccessIsAccepted) => SendResult::Accepted,
                    _ => SendResult::Refused(Err(other("the answer is not the daemon's"))),
                };
            }
            Ok(response) if response.status() != 404 || cx.has(ForgottenIsPlain404) => response,
            lost => {
                let error =
                    lost.err().unwrap_or_else(|| closed("the daemon forgot the connection"));
                self.die(error.clone());
                return SendResult::Refused(Err(self.death().unwrap_or(error)));
            }
        };
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = cx.whole_body(response).await.unwrap_or_default();
        if cx.has(GatewayErrorClosesConnection) && matches!(status, 502 | 504) {
            self.die(closed("the daemon is gone"));
        }
        SendResult::Refused(Ok(match cx.bug() {
            Some(RefusedPostIs500) if status != 401 => respond(500, body),
            Some(RefusedPostLosesBody) => respond(status, r#"{"error":"The POST failed"}"#),
            _ => refusal(cx, status, headers, body),
        }))
    }

    pub(super) async fn disconnect(self: Arc<Self>) {
        if matches!(self.wire, Wire::Http { .. }) {
            let request = self.acp_request(Method::DELETE, None);
            let request =
                if self.cx.has(NoTokenOnDisconnect) { request } else { self.cx.authorize(request) };
            drop(request.send().await);
        }
    }

    pub(super) async fn open_replies(&self) -> Result<Frames, Error> {
        let (cx, request) = (&self.cx, self.acp_request(Method::GET, None));
        let no_token = cx.has(NoTokenOnReplyStream)
            || cx.has(NoTokenOnReopenedReplies)
                && !self.state.lock().marked_sessions.insert("".into());
        cx.open_stream(if no_token { request } else { cx.authorize(request) }).await
    }

    async fn read_replies(self: Arc<Self>, mut open: Option<Frames>) {
        let (mut first, mut attempts, mut losses) = (open.is_none(), 0, 0);
        let hammers = self.cx.has(HammersForReplies);
        loop {
            let conn = &self;
            let opening = async move {
                tokio::select! {
                    opened = conn.open_replies() => opened,
                    () = tokio::time::sleep(RESUME_TIMEOUT), if !first => Err(Error::timeout()),
                }
            };
            let mut frames = match open.take() {
                Some(frames) => frames,
                None => match opening.await {
                    Ok(frames) => frames,
                    Err(error) if first => {
                        // The connection never opened, so the next call may connect again.
                        self.state.lock().never_opened = true;
                        return self.die(closed(error));
                    }
                    Err(error) if hammers && error.status().is_some() => {
                        tokio::time::sleep(Duration::from_millis(2)).await;
                        continue;
                    }
                    Err(error) => return self.die(closed(error)),
                },
            };
            first = false;
            let clean_end = loop {
                match frames.next().await {
                    Ok(Some(frame))
                        if self.cx.has(ConnectionStreamIsForReplies)
                            && frame.message["method"].is_string() => {}
                    Ok(Some(frame)) => self.receive(frame.message, None, None).await,
                    Err(error)
                        if self.cx.has(GarbageStopsReplies)
                            && error.to_string().contains("unparseable") =>
                    {
                        return;
                    }
                    ending => break ending.is_ok(),
                }
                attempts = 0;
            };
            let lost = closed("the connection's stream was lost");
            let recycled = clean_end && !self.cx.has(RecycleEndsConnection);
            (attempts, losses) = (attempts + 1, losses + 1);
            let gives_up = attempts > RESUME_ATTEMPTS && !hammers
                || losses > 5 && self.cx.has(ReopensFiveTimes);
            if clean_end && self.cx.has(LostReplyStreamIsIgnored) {
                return;
            } else if gives_up || !(recycled || self.cx.chose(ResumesStreams)) {
                return self.die(lost);
            }
            // Replies have no event ids, so one that was in flight can't be replayed.
            self.fail_calls(|call| call.stream.is_none(), &lost);
        }
    }
}

/// The response to a call whose HTTP request, or the one that connects for it, was refused.
pub(super) fn refusal(
    cx: &Context,
    status: u16,
    headers: HeaderMap,
    body: Bytes,
) -> Response<Bytes> {
    let mut response = respond(status, body);
    if !cx.has(DropsRefusalHeaders) {
        response.headers_mut().extend(headers);
    }
    response
}
