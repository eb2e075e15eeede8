//! Requests, cancels and votes, and matching replies to their callers.

use std::sync::Arc;

use daemon_transport::Error;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::connection::{AcpConnection, Wire};
use super::handshake::add_meta;
use super::routes::{self, CANCEL, HEARTBEAT, PROMPT, Rpc, VOTE};
use super::state::{OpenPermission, PendingCall};
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::hang;
use crate::cursor::Cursor;
use crate::message::{FetchResult, closed, respond};
use crate::timers::seconds;

/// Whether the wire accepted a message. A refusal holds the caller's result.
pub(super) enum SendResult {
    Accepted,
    Refused(FetchResult),
}

/// Unregisters a request that is dropped before its reply, and cancels its turn if it is a prompt.
struct CallGuard<'a> {
    conn: &'a Arc<AcpConnection>,
    id: u64,
    /// The session, once a prompt is on its way.
    turn: Option<&'a str>,
}

impl Drop for CallGuard<'_> {
    fn drop(&mut self) {
        let conn = self.conn;
        let mut state = conn.state.lock();
        let Some(call) = state.pending.remove(&self.id) else { return };
        let Some(session) = self.turn else {
            state.free_id = Some(self.id).filter(|_| conn.cx.has(ReusesAbortedId));
            return;
        };
        let first = state.marked_sessions.insert(session.into());
        let sessions = match conn.cx.bug() {
            Some(SendsNoCancel) => vec![],
            Some(CancelsOnlyOnce) if !first => vec![],
            Some(CancelNeedsAck) if !call.acknowledged => vec![],
            Some(CancelsTwice) => vec![session.to_owned(); 2],
            Some(CancelsNewestSession) => state.newest_session.iter().cloned().collect(),
            Some(CancelsEverySession) => {
                let running = state.pending.values().filter_map(|call| call.stream.clone());
                running.chain([session.into()]).collect()
            }
            _ => vec![session.into()],
        };
        drop(state);
        sessions.iter().for_each(|session| conn.cancel(session));
    }
}

impl AcpConnection {
    pub(super) async fn perform(self: &Arc<Self>, mut rpc: Rpc) -> FetchResult {
        self.prepare(&mut rpc)?;
        let idle = self.state.lock().last_call.replace(Instant::now()).map(|last| last.elapsed());
        if self.cx.has(HangsUpWhenIdle) && idle > Some(seconds(100)) {
            self.die(closed("the connection sat idle"));
        }
        let (cx, session) = (&self.cx, rpc.params["sessionId"].as_str().unwrap_or_default());
        match (self.death(), cx.bug()) {
            (Some(_), Some(LaterCallsHang)) => return hang().await,
            (Some(_), Some(LaterCancelSucceeds)) if rpc.method == CANCEL => {
                return Ok(respond(204, ""));
            }
            (Some(error), _) => return Err(error),
            (None, Some(CloseIsLocal)) if rpc.method == "session/close" => {
                return Ok(respond(204, ""));
            }
            (None, Some(CancelIsSentBothWays)) if rpc.method == CANCEL => {
                self.request(&rpc).await?;
            }
            (None, Some(StaysBusyAfterAbort))
                if rpc.method == PROMPT && self.state.lock().marked_sessions.contains(session) =>
            {
                return Ok(respond(409, r#"{"error":"A prompt is running"}"#));
            }
            _ => {}
        }
        if rpc.method == VOTE
            && let Some(answer) = self.vote_by_response(&rpc.params).await
        {
            return answer;
        }
        let cancels = if rpc.method == CANCEL { self.cancel_permissions(session) } else { vec![] };
        let answer =
            if rpc.method == CANCEL && !cx.chose(CancelsByRequest) && !cx.has(CancelIsARequest) {
                self.send_one_way(json!({"method": CANCEL, "params": rpc.params}), 204).await
            } else {
                self.request(&rpc).await
            };
        self.send_later(cancels);
        let response = answer?;
        match (rpc.method, response.status().is_success(), cx.bug()) {
            ("session/close", false, Some(RefusedCloseEndsSubscriptions)) => {
                self.end_subscriptions(Some(session), None);
            }
            ("session/close", true, _) => self.session_ended(session),
            ("session/new", false, Some(RefusedSessionClosesConnection)) => {
                self.die(closed("a session was refused"));
            }
            _ => {}
        }
        if rpc.method == "session/new"
            && let Some(session) = crate::message::json_of(response.body())["sessionId"].as_str()
        {
            self.state.lock().newest_session = Some(session.into());
            if cx.chose(AttachesEagerly) {
                let (conn, session) = (self.clone(), session.to_owned());
                self.spawn(async move { conn.attach(&session, Cursor::default()).await });
            }
        }
        if cx.is_typed() && response.status().is_success() {
            self.follow_up(&rpc, &crate::message::json_of(response.body()));
        }
        Ok(response)
    }

    pub(super) fn take_permission(&self, request: &Value) -> Option<OpenPermission> {
        let asked = &mut self.state.lock().permissions;
        let at = asked.iter().position(|asked| asked.request == *request)?;
        match self.cx.bug() {
            Some(VotesOnNewest) => asked.pop(),
            Some(LateVoteIs200) => Some(asked[at].clone()),
            _ => Some(asked.remove(at)),
        }
    }

    /// Starts a session's events.
    pub(super) async fn attach(
        self: &Arc<Self>,
        session: &str,
        cursor: Cursor,
    ) -> Result<(), Error> {
        if matches!(self.wire, Wire::Http { .. }) {
            return self.session_stream(session, cursor).await;
        }
        let heartbeat =
            Rpc { method: HEARTBEAT, params: json!({"sessionId": session}), success: 200 };
        let (head, body) = self.request(&heartbeat).await?.into_parts();
        if head.status.is_success() { Ok(()) } else { Err(Error::http(head.status, body)) }
    }

    async fn request(self: &Arc<Self>, rpc: &Rpc) -> FetchResult {
        let (cx, session) = (&self.cx, rpc.params["sessionId"].as_str());
        let stream = session.filter(|_| {
            matches!(rpc.method, PROMPT | CANCEL) || rpc.method.starts_with("session/set_")
        });
        if let (Some(session), Wire::Http { .. }) = (stream, &self.wire)
            && !cx.has(NoStreamForReplies)
            && !cx.has(PromptsBeforeItsStream)
        {
            let opened = self.session_stream(session, Cursor::default()).await;
            opened.or_else(|error| {
                cx.has(RefusedSessionStreamIsIgnored).then_some(()).ok_or(error)
            })?;
        }
        let (caller, reply) = oneshot::channel();
        let id = {
            let mut state = self.state.lock();
            state.death.clone().map_or(Ok(()), Err)?;
            state.last_serial += 1;
            let id = state.free_id.take().unwrap_or(state.last_serial);
            let stream = stream.map(Into::into);
            if rpc.method == PROMPT {
                state.newest_session.clone_from(&stream);
                state.is_between_turns = false;
            }
            state.pending.insert(
                id,
                PendingCall { method: rpc.method, stream, acknowledged: false, caller },
            );
            id
        };
        let mut guard =
            CallGuard { conn: self, id, turn: session.filter(|_| rpc.method == PROMPT) };
        let wire_id = if cx.chose(StringIds) { json!(id.to_string()) } else { json!(id) };
        let sending = async {
            let sent =
                self.send(json!({"id": wire_id, "method": rpc.method, "params": rpc.params})).await;
            self.state.lock().pending.entry(id).and_modify(|call| call.acknowledged = true);
            sent
        };
        let (mut sending, mut reply) = (std::pin::pin!(sending), reply);
        let reply = tokio::select! {
            biased;
            reply = &mut reply => {
                if !cx.chose(IgnoresAck) && matches!(reply, Ok(Ok(_))) {
                    self.sockets.run_until_cancelled(sending).await;
                }
                reply
            }
            sent = &mut sending => match sent {
                SendResult::Accepted => reply.await,
                SendResult::Refused(answer) => {
                    guard.turn = None;
                    // If the connection died, it has already failed this call through `reply`.
                    if self.state.lock().pending.remove(&id).is_some() {
                        return answer;
                    }
                    reply.await
                }
            },
        };
        Ok(routes::response(cx, rpc.success, &reply.map_err(closed)??))
    }

    /// Sends a message that gets no reply.
    async fn send_one_way(&self, message: Value, success: u16) -> FetchResult {
        match self.send(message).await {
            SendResult::Accepted => Ok(respond(success, if success == 204 { "" } else { "{}" })),
            SendResult::Refused(answer) => answer,
        }
    }

    pub(super) async fn send(&self, mut message: Value) -> SendResult {
        message["jsonrpc"] = "2.0".into();
        add_meta(&self.cx, &mut message);
        match &self.wire {
            Wire::Http { .. } => self.post(&message).await,
            Wire::Socket(socket) => match socket.send(fake_daemon::json::write(&message)) {
                Ok(()) => SendResult::Accepted,
                Err(cause) => SendResult::Refused(Err(closed(cause))),
            },
        }
    }

    pub(crate) fn cancel(self: &Arc<Self>, session: &str) {
        let (conn, mut message) =
            (self.clone(), json!({"method": CANCEL, "params": {"sessionId": session}}));
        if self.cx.chose(CancelsByRequest) {
            message["id"] = "cancel".into();
        }
        let cancels = self.cancel_permissions(session);
        self.spawn(async move {
            conn.cx.delay_if_slow().await;
            conn.send(message).await;
            conn.send_later(cancels);
        });
    }

    /// Votes by answering the daemon's request. `None` leaves the vote to `session/permission`.
    async fn vote_by_response(&self, params: &Value) -> Option<FetchResult> {
        let cx = &self.cx;
        let unknown = || Some(Ok(respond(404, r#"{"error":"No pending permission request"}"#)));
        match cx.bug() {
            Some(VoteIsNotSent) => return Some(Ok(respond(200, "{}"))),
            Some(VoteNeedsSession) if params["sessionId"].is_null() => return unknown(),
            Some(VotesBothWays) => {}
            _ if cx.chose(VotesByResponse) => {}
            _ => return None,
        }
        let Some(asked) = self.take_permission(&params["requestId"]) else { return unknown() };
        let answer = self
            .send_one_way(json!({"id": asked.id, "result": {"outcome": params["outcome"]}}), 200)
            .await;
        if cx.has(VotesBothWays) {
            self.send(json!({"id": "vote", "method": VOTE, "params": params})).await;
        }
        Some(answer)
    }

    /// Hands a reply to its caller. `stream` is the session on whose stream it came.
    pub(super) fn resolve_call(&self, reply: Value, stream: Option<&str>) {
        let radix = if self.cx.has(IdsReadAsHex) { 16 } else { 10 };
        let id =
            reply["id"].as_u64().or_else(|| u64::from_str_radix(reply["id"].as_str()?, radix).ok());
        let pending = &mut self.state.lock().pending;
        let oldest = |method: Option<&str>| {
            let fits = |call: &PendingCall| method.is_none_or(|method| call.method == method);
            pending.iter().find(|(_, call)| fits(call)).map(|(id, _)| *id)
        };
        let id = match (self.cx.bug(), id.and_then(|id| pending.get(&id))) {
            (Some(NullResultIsNoReply), _) if reply.get("result").is_some_and(Value::is_null) => {
                None
            }
            (Some(PromptOutlivesAgent), Some(call))
                if call.method == PROMPT && reply["error"]["code"] == -32603 =>
            {
                None
            }
            (Some(StrayReplyGoesToOldest), None) => oldest(None),
            (Some(ErrorGoesToOldest), Some(_)) if reply.get("error").is_some() => oldest(None),
            (Some(RepliesInOrder), Some(call)) => oldest(Some(call.method)),
            (Some(OnePromptSlot), Some(call)) if call.method == PROMPT => oldest(Some(PROMPT)),
            (Some(RepliesBoundToStream), Some(call)) if call.stream.as_deref() != stream => None,
            (Some(RegistersAfterAck), Some(call))
                if !call.acknowledged && !matches!(call.method, "session/new" | HEARTBEAT) =>
            {
                None
            }
            _ => id,
        };
        if let Some(call) = id.and_then(|id| pending.remove(&id)) {
            drop(call.caller.send(Ok(reply)));
        }
    }
}
