//! Turns the daemon's messages into events, and queues them for subscribers.

use std::sync::Arc;

use daemon_transport::{DaemonEvent, Error, EventStream, SubscribeOptions, TransportType};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::connection::AcpConnection;
use super::state::{FinalItem, OpenPermission, PendingCall, Subscriber};
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::cursor::Cursor;
use crate::message::other;

/// The session id with which a typed client subscribes to all sessions.
pub(crate) const EVERY_SESSION: &str = "*";
const SMALL_QUEUE: usize = 64;

struct SubscriberHandle {
    conn: Arc<AcpConnection>,
    serial: u64,
    queue: mpsc::Receiver<DaemonEvent>,
}

impl Drop for SubscriberHandle {
    fn drop(&mut self) {
        let conn = &self.conn;
        let mut state = conn.state.lock();
        let Some(at) = state.subscribers.iter().position(|s| s.serial == self.serial) else {
            return;
        };
        let session = state.subscribers.remove(at).session;
        let alone = state.subscribers.iter().all(|other| other.session != session);
        match conn.cx.bug() {
            Some(LeavingClosesSessionStream) if alone => {
                if let Some(stream) = state.streams.remove(&session) {
                    stream.close.cancel();
                }
            }
            Some(LeavingForgetsRequests) => state.permissions.clear(),
            Some(SubscribesOnlyOnce) => drop(state.marked_sessions.insert(session.clone())),
            _ => {}
        }
        drop(state);
        match conn.cx.bug() {
            Some(LeavingClosesConnection) => conn.die(crate::message::closed("a subscriber left")),
            Some(LeavingEndsSiblings) => conn.end_subscriptions(Some(&session), None),
            Some(LeavingDeclinesRequests) => conn.send_later(conn.cancel_permissions(&session)),
            Some(LeavingCancelsTurn) => conn.cancel(&session),
            _ => {}
        }
    }
}

impl AcpConnection {
    pub(crate) async fn subscribe(
        self: &Arc<Self>,
        session: &str,
        options: &SubscribeOptions,
    ) -> Result<EventStream, Error> {
        let cx = &self.cx;
        let capacity = match cx.bug() {
            Some(ReaderWaitsForEachEvent) => 2,
            Some(ReaderWaitsForConsumer) => 1000,
            Some(DropsWhenFull | EndsCleanlyWhenFull) => 256,
            Some(DropsPastMaxQueued) if let Some(limit) = options.max_queued => limit as usize,
            _ if cx.chose(SmallQueueFails) || cx.chose(SmallQueueEvicts) => SMALL_QUEUE,
            _ => 1 << 20,
        };
        let ((sender, queue), last) = (mpsc::channel(capacity), FinalItem::default());
        let serial = {
            let mut state = self.state.lock();
            state.death.clone().map_or(Ok(()), Err)?;
            match cx.bug() {
                Some(SubscribesOnlyOnce) if state.marked_sessions.contains(session) => {
                    return Err(other("the session has a subscriber"));
                }
                Some(OneSubscriberPerSession) => state.subscribers.retain(|s| s.session != session),
                Some(SubscriberDropsPrompts) => {
                    let due =
                        |_: &u64, call: &mut PendingCall| call.stream.as_deref() == Some(session);
                    let calls: Vec<_> = state.pending.extract_if(.., due).collect();
                    state.strand(calls);
                }
                _ => {}
            }
            state.last_serial += 1;
            let (serial, session, last) = (state.last_serial, session.into(), last.clone());
            state.subscribers.push(Subscriber {
                serial,
                session,
                queue: sender,
                last,
                skip_up_to: None,
                skips_marker: false,
            });
            serial
        };
        let mut subscription = SubscriberHandle { conn: self.clone(), serial, queue };
        if !cx.has(NeverAttaches) && session != EVERY_SESSION {
            self.attach(session, Cursor::of(options)).await?;
        }
        let queued = stream::poll_fn(move |task| {
            let subscription = &mut subscription;
            subscription.queue.poll_recv(task)
        });
        let last = stream::once(async move { last.get().cloned() }).filter_map(std::future::ready);
        Ok(queued.map(Ok).chain(last).boxed())
    }

    /// Ends the subscriptions of one session or of all, cleanly if there is no error.
    pub(super) fn end_subscriptions(&self, session: Option<&str>, error: Option<Error>) {
        let subscribers = &mut self.state.lock().subscribers;
        for ended in
            subscribers.extract_if(.., |s| session.is_none_or(|session| s.session == session))
        {
            if let Some(error) = &error {
                drop(ended.last.set(Err(error.clone())));
            }
        }
    }

    /// Ends a session's subscriptions on WebSocket. On `acp-http`, the daemon ends the stream itself.
    pub(super) fn session_ended(&self, session: &str) {
        if self.cx.kind == TransportType::AcpWs && !self.cx.has(OutlivesItsSession) {
            self.end_subscriptions(Some(session).filter(|_| !self.cx.has(SessionEndEndsAll)), None);
        }
    }

    /// Handles an incoming message. If it came by SSE, `stream` is that stream's session and `id` its event id.
    pub(super) async fn receive(&self, mut message: Value, stream: Option<&str>, id: Option<u64>) {
        let is_request = message["id"].is_u64() && self.cx.has(RequestTakenForReply);
        if message.get("method").is_none() || is_request {
            return self.resolve_call(message, stream);
        }
        if let Some((id, session)) = message.get("id").zip(stream) {
            self.state.lock().request_streams.insert(id.clone(), session.into());
        }
        let Some((kind, data)) = self.parse_event(&mut message).await else { return };
        let everyone = match (self.cx.bug(), kind.as_str()) {
            (Some(BroadcastsUpdates), kind) => kind == "session_update",
            (Some(BroadcastsNotifications), kind) => kind == "model_switched",
            (Some(BroadcastsPermissionRequests), kind) => kind == "permission_request",
            _ => false,
        };
        let named = data["sessionId"].as_str().or(data["data"]["sessionId"].as_str());
        let has_subscriber =
            |session: &&str| self.state.lock().subscribers.iter().any(|s| s.session == *session);
        let session = stream
            .filter(|_| !self.cx.has(RoutesByPayload))
            .or(named)
            .filter(|_| !everyone)
            .filter(|session| !self.cx.has(BroadcastsOrphans) || has_subscriber(session));
        let Ok(event) = self.cx.event(&kind, data.clone()) else { return };
        let epoch = stream.and_then(|it| self.state.lock().streams.get(it)?.cursor.epoch.clone());
        let event = event.with_id(id).with_epoch(epoch);
        for queue in self.deliver(session, &event) {
            drop(queue.send(event.clone()).await);
        }
        if let ("session_closed" | "session_died", Some(session)) = (kind.as_str(), named) {
            self.session_ended(session);
        }
    }

    async fn parse_event(&self, message: &mut Value) -> Option<(String, Value)> {
        let (cx, mut params) = (&self.cx, message["params"].take());
        match message["method"].as_str()? {
            "session/update" => Some(("session_update".into(), params)),
            "session/request_permission" => {
                let mut request = params["_meta"]["qwen"]["requestId"].clone();
                if cx.has(RpcIdAsRequestId) || cx.is_typed() {
                    request = message["id"].clone();
                }
                if cx.has(RefusesPermissionRequests) {
                    let error = json!({"code": -32601, "message": "Method not found"});
                    self.send(json!({"id": message["id"], "error": error})).await;
                }
                if !cx.has(PermissionKeepsMeta) && !cx.is_typed() {
                    params.as_object_mut()?.remove("_meta");
                }
                params["requestId"] = request.clone();
                let mut state = self.state.lock();
                if cx.has(KeepsOneRequest)
                    && !state.marked_sessions.insert(params["sessionId"].to_string())
                {
                    state.permissions.pop();
                }
                let (id, session) = (message["id"].clone(), params["sessionId"].clone());
                state.permissions.push(OpenPermission { request, id, session });
                Some(("permission_request".into(), params))
            }
            "_qwen/notify" => {
                let kind = params["kind"].as_str()?.to_owned();
                if kind == "permission_resolved" && !cx.has(LateVoteIs200) && !cx.is_typed() {
                    self.state
                        .lock()
                        .permissions
                        .retain(|asked| asked.request != params["data"]["requestId"]);
                }
                let data = match (kind.as_str(), cx.bug()) {
                    (_, Some(DataIsParams)) => params,
                    ("stream_error", bug) if bug != Some(StreamErrorLosesFields) => {
                        params.as_object_mut()?.remove("kind");
                        params
                    }
                    _ => params["data"].take(),
                };
                Some((kind, data))
            }
            _ => {
                self.refuse_unknown(message).await;
                None
            }
        }
    }

    /// Queues an event, and returns the full queues that the reader must wait for.
    fn deliver(
        &self,
        session: Option<&str>,
        event: &DaemonEvent,
    ) -> Vec<mpsc::Sender<DaemonEvent>> {
        let (cx, mut full, mut served) = (&self.cx, Vec::new(), 0);
        self.state.lock().subscribers.retain_mut(|subscriber| {
            if session.is_some_and(|it| ![it, EVERY_SESSION].contains(&&*subscriber.session))
                || !subscriber.wants(event)
            {
                return true;
            }
            served += 1;
            let behind = subscriber.queue.max_capacity() - subscriber.queue.capacity();
            let dropped = match cx.bug() {
                Some(WorkspaceEventsToFirst) => {
                    session.is_none() && served > 1 && cx.kind == TransportType::AcpWs
                }
                Some(AsksOneSubscriber) => served > 1 && event.event_type() == "permission_request",
                Some(DropsPastByteBudget) => {
                    event.raw_data().len() * behind > 1 << 20 && behind > 4
                }
                _ => false,
            };
            if dropped || subscriber.queue.try_send(event.clone()).is_ok() {
                return true;
            }
            match cx.bug() {
                Some(ReaderWaitsForConsumer | ReaderWaitsForEachEvent) => {
                    full.push(subscriber.queue.clone())
                }
                Some(DropsWhenFull | DropsPastMaxQueued) => {}
                Some(EndsCleanlyWhenFull) => return false,
                _ => {
                    let evicted =
                        DaemonEvent::new("client_evicted", &json!({"reason": "queue_overflow"}));
                    let last = if cx.chose(SmallQueueEvicts) {
                        Ok(evicted)
                    } else {
                        Err(other("the queue is full"))
                    };
                    drop(subscriber.last.set(last));
                    return false;
                }
            }
            true
        });
        full
    }
}
