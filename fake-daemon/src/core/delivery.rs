//! Publishing events, and starting them on a stream.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::event::{Origin, Published};
use crate::message::Refusal;
use crate::net::Outbox;
use crate::state::{DaemonState, ResumePoint, Subscriber};
use crate::{Cut, Event, Keep, ScriptError};

impl DaemonState {
    /// Publishes an event of the script.
    pub(crate) fn emit(
        &mut self,
        id: &str,
        event: Event,
        cut_short: Option<Keep>,
    ) -> Result<Option<u64>, ScriptError> {
        let origin = self.host.config.emits_in_turn.then(|| self.running_origin(id));
        self.try_publish(id, event, origin.unwrap_or_default(), cut_short)
    }

    fn try_publish(
        &mut self,
        id: &str,
        event: Event,
        origin: Origin,
        cut_short: Option<Keep>,
    ) -> Result<Option<u64>, ScriptError> {
        let event_log = &mut self.sessions.scripted(id)?.event_log;
        if event.kind() == "permission_request" {
            self.permissions.open(id, origin.prompt.clone(), &event.data());
        }
        let (event_id, evicted) =
            event_log.publish(event, origin, cut_short, &mut self.connections);
        event_log.unsubscribe(|subscriber| evicted.contains(&subscriber.stream()));
        evicted.into_iter().for_each(|stream| self.evict(id, stream));
        Ok(event_id)
    }

    /// Evicts a slow subscriber. On REST, closes its socket and drops its queue. On ACP, the
    /// connection loses the session.
    fn evict(&mut self, session: &str, serial: u64) {
        let Some(stream) = self.streams.get(serial) else { return };
        if let Some(connection) = stream.connection().map(str::to_owned) {
            return self.unbind(&connection, session);
        }
        self.host.trace.outbound(stream.outbox().label(), &["evicted"]);
        stream.outbox().socket.cut(Cut::Close);
        self.lose_stream(serial);
    }

    /// Publishes one of the daemon's own events, unless its session has gone meanwhile.
    pub(crate) fn publish(&mut self, id: &str, event: Event, origin: &Origin) {
        let _ = self.try_publish(id, event, origin.clone(), None);
    }

    pub(crate) fn publish_update(&mut self, id: &str, update: Value, origin: &Origin) {
        let data = json!({"sessionId": id, "update": update});
        self.publish(id, Event::new("session_update", data), origin);
    }

    pub(crate) fn publish_everywhere(&mut self, event: &Event, origin: &Origin) {
        self.sessions.ids(|_| true).iter().for_each(|id| self.publish(id, event.clone(), origin));
    }

    /// Returns the session's epoch, or refuses if it has reached its limit of streams.
    pub(super) fn check_subscription(&mut self, id: &str) -> Result<&str, Refusal> {
        let (event_log, limit) =
            (&self.sessions.named(id)?.event_log, self.host.config.max_streams);
        if event_log.listeners().len() < limit {
            return Ok(event_log.epoch());
        }
        let refusal = Refusal::new(429, format!("EventBus subscriber limit reached ({limit})"));
        Err(refusal.code("subscriber_limit_exceeded").with(json!({"limit": limit})))
    }

    /// Starts a session's events on a stream: any history, then any replay, then live ones.
    pub(super) fn subscribe(
        &mut self,
        id: &str,
        subscriber: Subscriber,
        cursor: Option<ResumePoint>,
    ) {
        let (connection, outbox) = (subscriber.connection(), subscriber.outbox());
        let attached =
            connection.and_then(|own| self.connections.attach(own, id, subscriber.stream()));
        let (with_history, replies) = attached.unwrap_or_default();
        if let Err(refusal) = self.check_subscription(id) {
            // Only a WebSocket gets the error: on SSE, the real daemon ends the stream before
            // writing it.
            if outbox.is_websocket() {
                let error =
                    Published::notice("stream_error", json!({"error": refusal.body["error"]}));
                subscriber.deliver(&error, &mut self.connections);
            }
            if let Some(connection) = connection {
                self.unbind(connection, id);
            }
            return;
        }
        let Some(session) = self.sessions.get_mut(id) else { return };
        let mut replies = VecDeque::from(replies);
        for frame in session.event_log.catch_up(with_history, cursor) {
            subscriber.deliver(&frame, &mut self.connections);
            // A reply that waited for this stream follows the events that came before it.
            while let Some(reply) = replies.pop_front_if(|reply| Some(reply.after) <= frame.id) {
                outbox.send_json(&reply.text);
            }
        }
        replies.iter().for_each(|reply| outbox.send_json(&reply.text));
        session.event_log.subscribe(subscriber);
    }

    pub(super) fn unsubscribe(&mut self, session: &str, stream: u64) {
        if let Some(session) = self.sessions.get_mut(session) {
            session.event_log.unsubscribe(|subscriber| subscriber.stream() == stream);
        }
    }

    /// The ACP streams of a session, or of the connections themselves.
    pub(crate) fn rpc_outboxes(
        &mut self,
        session: Option<&str>,
    ) -> Result<Vec<&Outbox>, ScriptError> {
        session.map(|id| self.sessions.scripted(id)).transpose()?;
        let streams = self.connections.streams(session).into_iter();
        Ok(streams.filter_map(|serial| Some(&**self.streams.get(serial)?.outbox())).collect())
    }
}
