//! Opening and losing SSE streams and WebSockets.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::event::Published;
use crate::message::{Content, Exchange, HttpReply, OpRequest, Refusal, uuid};
use crate::net::{FlushMarker, Outbox, Protocol};
use crate::state::{DaemonState, ResumePoint, Stream, Subscriber};
use crate::{Channel, Cut, Framing};

impl DaemonState {
    fn open_stream(
        &mut self,
        exchange: &Exchange,
        protocol: Protocol,
        session: Option<&str>,
        connection: Option<&str>,
    ) -> Arc<Outbox> {
        let (framing, trace) = (self.host.network.framing(), self.host.trace.clone());
        let outbox = Arc::new(Outbox::new(exchange.socket.clone(), protocol, framing, trace));
        self.streams.add(exchange.serial, outbox.clone(), session, connection);
        self.journal.notify_changed();
        outbox
    }

    fn subscriber(&self, serial: u64, session: &str) -> Option<Subscriber> {
        Some(Subscriber::new(serial, self.streams.get(serial)?, session, &self.host.config))
    }

    /// Opens a session's stream, on REST or for a connection, whose older one then ends.
    pub(crate) fn open_session_stream(
        &mut self,
        exchange: &Exchange,
        request: &OpRequest,
    ) -> Result<HttpReply, Refusal> {
        let (id, connection) = (request.session_id(), request.connection.as_deref());
        if let Some(connection) = connection {
            self.connections.client_in(connection, id)?;
            let older = self.connections.slot(connection, Some(id)).and_then(|slot| slot.stream());
            if let Some(older) = older {
                self.end_stream(older);
            }
        } else {
            self.check_subscription(id)?;
        }
        let mut reply = HttpReply::event_stream(Content::Stream(self.open_stream(
            exchange,
            Protocol::Sse,
            Some(id),
            connection,
        )));
        if let Some(session) = self.sessions.get(id) {
            reply = reply.header("x-qwen-event-epoch", session.event_log.epoch());
        }
        if connection.is_none() {
            reply = reply.header("x-qwen-sse-stream-id", &uuid());
        }
        if let Some(mut subscriber) = self.subscriber(exchange.serial, id) {
            if let Some(length) = request.params.get("maxQueued").and_then(Value::as_u64) {
                subscriber.set_max_queued(length as usize);
            }
            self.subscribe(id, subscriber, cursor(request));
        }
        if request.text("snapshot") == Some("1") {
            self.send_snapshot(exchange.serial, id);
        }
        Ok(reply)
    }

    /// Tells one stream what state its session is in.
    fn send_snapshot(&mut self, serial: u64, id: &str) {
        let (Some(subscriber), Some(session)) =
            (self.subscriber(serial, id), self.sessions.get(id))
        else {
            return;
        };
        let data = json!({
            "sessionId": id, "currentModelId": null,
            "currentApprovalMode": session.mode().name(), "recordingDegraded": false,
        });
        subscriber.deliver(&Published::notice("session_snapshot", data), &mut self.connections);
    }

    /// Opens a connection's stream. An older one ends.
    pub(crate) fn open_connection_stream(&mut self, exchange: &Exchange, id: &str) -> HttpReply {
        let outbox = self.open_stream(exchange, Protocol::Sse, None, Some(id));
        if let Some(slot) = self.connections.slot(id, None) {
            let older = slot.stream();
            slot.attach(exchange.serial).iter().for_each(|reply| outbox.send_json(&reply.text));
            if let Some(older) = older {
                self.end_stream(older);
            }
        }
        HttpReply::event_stream(Content::Stream(outbox))
    }

    pub(crate) fn open_websocket(&mut self, exchange: &Exchange) -> Arc<Outbox> {
        self.open_stream(exchange, Protocol::Websocket, None, None)
    }

    /// Starts a session's events on the WebSocket that owns it, unless they have started.
    pub(crate) fn attach_to_websocket(&mut self, serial: u64, session: &str) {
        let owner = self.streams.get(serial).and_then(Stream::connection);
        let slot = owner.and_then(|owner| self.connections.slot(owner, Some(session)));
        if slot.is_some_and(|slot| slot.stream().is_none())
            && let Some(subscriber) = self.subscriber(serial, session)
        {
            self.subscribe(session, subscriber, None);
        }
    }

    pub(super) fn end_stream(&mut self, serial: u64) {
        self.close_stream(serial, Cut::End);
    }

    /// Removes a stream and closes its outbox, with no effect on its session or connection.
    pub(super) fn remove_stream(&mut self, serial: u64, how: Cut) -> Option<Stream> {
        let stream = self.streams.remove(serial)?;
        stream.outbox().close(how);
        self.journal.notify_changed();
        Some(stream)
    }

    /// Removes a stream, and updates its session and connection for the loss.
    pub(crate) fn close_stream(&mut self, serial: u64, how: Cut) {
        let Some(stream) = self.remove_stream(serial, how) else { return };
        if let Some(session) = stream.session() {
            self.unsubscribe(session, serial);
        }
        let Some(id) = stream.connection() else { return };
        if stream.channel() == Channel::Websocket {
            return self.disconnect(id);
        }
        self.connections.touch(id);
        if let Some(slot) = self.connections.slot(id, stream.session()) {
            slot.detach(serial);
        }
    }

    /// Closes a request's stream, if it had one, because its writer has gone. Returns whether the
    /// stream was still open.
    pub(crate) fn lose_stream(&mut self, serial: u64) -> bool {
        let Some(stream) = self.streams.get(serial) else { return false };
        stream.outbox().discard();
        self.close_stream(serial, Cut::Close);
        true
    }

    pub(crate) fn set_framing(&mut self, framing: Framing) {
        self.host.network.set_framing(framing);
        self.streams.iter().for_each(|(_, stream)| stream.outbox().set_framing(framing));
    }

    /// Queues a marker on each stream that isn't held. Each resolves once the bytes before it are
    /// written.
    pub(crate) fn flush_markers(&self) -> Vec<FlushMarker> {
        let written = self.streams.iter().filter(|(serial, _)| !self.rules.holds_any(*serial));
        written.map(|(_, stream)| stream.outbox().flush_marker()).collect()
    }

    pub(crate) fn open(&self, channel: Channel) -> usize {
        match channel {
            Channel::All | Channel::Idle => self.host.network.sockets(channel).len(),
            _ => self.streams.iter().filter(|(_, stream)| stream.channel() == channel).count(),
        }
    }
}

/// Where a stream should resume. A malformed cursor or epoch counts as absent.
fn cursor(request: &OpRequest) -> Option<ResumePoint> {
    let is_token = |epoch: &&str| {
        epoch.len() <= 64 && epoch.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let epoch = request.text("epoch").filter(is_token).map(Into::into);
    Some(ResumePoint { last_id: request.params.get("lastEventId")?.as_u64()?, epoch })
}
