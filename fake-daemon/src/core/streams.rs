//! Opening and losing SSE streams and WebSockets.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::time::Instant;

use super::connections::Grace;
use super::delivery::Subscriber;
use super::{Content, Cursor, Exchange, HttpReply, Refusal, State, uuid};
use crate::net::{Mark, Outbox, Protocol, Receipt};
use crate::{Channel, Cut, Framing, Stage};

const HEARTBEAT: Duration = Duration::from_secs(15);
const INITIALIZE_WITHIN: Duration = Duration::from_secs(30);

pub(super) struct Stream {
    pub(super) outbox: Arc<Outbox>,
    pub(super) channel: Channel,
    pub(super) session: Option<String>,
    pub(super) connection: Option<String>,
    opened: Instant,
    next_heartbeat: Instant,
    pong_due: bool,
}

impl State {
    fn open_stream(
        &mut self,
        exchange: &Exchange,
        channel: Channel,
        session: Option<&str>,
        connection: Option<&str>,
    ) -> Arc<Outbox> {
        let protocol =
            if channel == Channel::Websocket { Protocol::Websocket } else { Protocol::Sse };
        let outbox =
            Outbox::new(exchange.socket.clone(), protocol, self.framing, self.trace.clone());
        let (outbox, opened) = (Arc::new(outbox), Instant::now());
        if connection.is_some() {
            self.receipts.iter().for_each(|receipt| outbox.wait_for(receipt));
        }
        let stream = Stream {
            outbox: outbox.clone(),
            channel,
            session: session.map(Into::into),
            connection: connection.map(Into::into),
            opened,
            next_heartbeat: opened + HEARTBEAT,
            pong_due: false,
        };
        self.streams.insert(exchange.serial, stream);
        self.changed();
        outbox
    }

    /// The 202 for an ACP request, which its reply may have to wait for.
    pub(crate) fn acknowledgement(&mut self, exchange: &Exchange) -> HttpReply {
        self.receipts.retain(|receipt| !receipt.is_signed());
        let held = [Stage::Ack, Stage::Body].map(|stage| self.rules.holds(exchange.serial, stage));
        // A client that has let one receipt lapse would make every call wait.
        let futile = self.receipts.iter().any(Receipt::is_overdue);
        if !self.config.replies_follow_202 || held.contains(&true) || futile {
            return HttpReply::empty(202);
        }
        let receipt = Receipt::ask(&exchange.socket);
        let streams = self.streams.values().filter(|stream| stream.connection.is_some());
        streams.for_each(|stream| stream.outbox.wait_for(&receipt));
        self.receipts.push(receipt);
        HttpReply::empty(202).header("connection", "close")
    }

    /// Opens a session's stream, on REST or for a connection, whose older one then ends.
    pub(crate) fn open_session_stream(
        &mut self,
        exchange: &Exchange,
        id: &str,
        connection: Option<&str>,
        cursor: Option<Cursor>,
    ) -> Result<HttpReply, Refusal> {
        let session = self.sessions.get(id);
        let epoch = session.map(|session| session.ring.epoch.clone());
        if let Some(connection) = connection {
            self.client_in(connection, id)?;
            let older = self.connections.get(connection).and_then(|c| c.bindings.get(id)?.stream);
            older.into_iter().for_each(|older| self.end_stream(older));
        } else {
            let limit = self.config.max_streams;
            if session.ok_or_else(|| Refusal::no_session(id))?.subscribers.len() >= limit {
                let refusal =
                    Refusal::new(429, format!("EventBus subscriber limit reached ({limit})"));
                return Err(refusal
                    .code("subscriber_limit_exceeded")
                    .with(json!({"limit": limit})));
            }
        }
        let outbox = self.open_stream(exchange, Channel::SessionStream, Some(id), connection);
        let mut reply = event_stream(outbox.clone());
        reply.headers.extend(epoch.map(|epoch| ("x-qwen-event-epoch".into(), epoch)));
        if connection.is_none() {
            reply = reply.header("x-qwen-sse-stream-id", &uuid());
        }
        let connection = connection.map(Into::into);
        self.subscribe(id, Subscriber { stream: exchange.serial, outbox, connection }, cursor);
        Ok(reply)
    }

    /// Opens a connection's stream. An older one ends.
    pub(crate) fn open_connection_stream(&mut self, exchange: &Exchange, id: &str) -> HttpReply {
        let outbox = self.open_stream(exchange, Channel::ConnectionStream, None, Some(id));
        if let Some(connection) = self.connections.get_mut(id) {
            connection.grace = Grace::Unneeded;
            connection.waiting.drain(..).for_each(|reply| outbox.send_json(&reply));
            let older = connection.stream.replace(exchange.serial);
            older.into_iter().for_each(|older| self.end_stream(older));
        }
        event_stream(outbox)
    }

    pub(crate) fn open_websocket(&mut self, exchange: &Exchange) -> Arc<Outbox> {
        self.open_stream(exchange, Channel::Websocket, None, None)
    }

    /// Whether a WebSocket is still open, and then its connection if it has initialized.
    pub(crate) fn websocket_connection(&self, stream: u64) -> Option<Option<String>> {
        self.streams.get(&stream).map(|stream| stream.connection.clone())
    }

    /// Starts a session's events on the WebSocket that owns it, unless they have started.
    pub(crate) fn attach_to_websocket(&mut self, stream: u64, session: &str) {
        let Some(Stream { outbox, connection, .. }) = self.streams.get(&stream) else { return };
        let owner = connection.as_ref().and_then(|id| self.connections.get(id));
        if owner.and_then(|owner| owner.bindings.get(session)).is_some_and(|b| b.stream.is_none()) {
            let subscriber =
                Subscriber { stream, outbox: outbox.clone(), connection: connection.clone() };
            self.subscribe(session, subscriber, None);
        }
    }

    pub(crate) fn note_pong(&mut self, stream: u64) {
        self.streams.get_mut(&stream).into_iter().for_each(|stream| stream.pong_due = false);
    }

    pub(super) fn unsubscribe(&mut self, session: &str, stream: u64) {
        if let Some(session) = self.sessions.get_mut(session) {
            session.subscribers.retain(|subscriber| subscriber.stream != stream);
        }
    }

    pub(super) fn end_stream(&mut self, serial: u64) {
        self.close_stream(serial, Cut::End);
    }

    /// Takes a stream out of use, and reacts to its loss.
    pub(crate) fn close_stream(&mut self, serial: u64, how: Cut) {
        let Some(stream) = self.streams.remove(&serial) else { return };
        stream.outbox.close(how);
        self.changed();
        if let Some(session) = &stream.session {
            self.unsubscribe(session, serial);
        }
        let Some(id) = &stream.connection else { return };
        let Some(connection) = self.connections.get_mut(id) else { return };
        if stream.channel == Channel::Websocket {
            return self.disconnect(id);
        }
        let (current, grace) = match &stream.session {
            None => (&mut connection.stream, &mut connection.grace),
            Some(session) => match connection.bindings.get_mut(session) {
                Some(binding) => (&mut binding.stream, &mut binding.grace),
                None => return,
            },
        };
        if current.take_if(|current| *current == serial).is_some() {
            *grace = Grace::start();
        }
    }

    /// Notes that the client closed a request or a stream before it was over.
    pub(crate) fn abandon(&mut self, serial: u64) {
        self.journal.abandon(serial);
        self.changed();
    }

    /// Notes that nobody writes a request's stream any more, if it had one. Returns whether the
    /// stream was still in use.
    pub(crate) fn lose_stream(&mut self, serial: u64) -> bool {
        let Some(stream) = self.streams.get(&serial) else { return false };
        stream.outbox.discard();
        self.close_stream(serial, Cut::Close);
        true
    }

    pub(crate) fn set_framing(&mut self, framing: Framing) {
        self.framing = framing;
        self.streams.values().for_each(|stream| stream.outbox.set_framing(framing));
    }

    /// A mark behind what is queued on each stream that is being written.
    pub(crate) fn marks(&self) -> Vec<Mark> {
        let written = self.streams.iter().filter(|(serial, _)| !self.rules.holds_any(**serial));
        written.map(|(_, stream)| stream.outbox.mark()).collect()
    }

    pub(crate) fn tick(&mut self, now: Instant) {
        self.expire_grace(Some(now));
        let mut overdue = Vec::new();
        for (&serial, stream) in &mut self.streams {
            let websocket = stream.outbox.is_websocket();
            if self.rules.holds_any(serial) {
                stream.opened = now;
            } else if websocket && stream.connection.is_none() {
                overdue
                    .extend((now >= stream.opened + INITIALIZE_WITHIN).then_some((serial, 1002)));
            } else if now >= stream.next_heartbeat {
                stream.next_heartbeat = now + HEARTBEAT;
                if !websocket {
                    let comment = if stream.connection.is_some() { ": hb" } else { ": heartbeat" };
                    stream.outbox.send_lines(&[comment, ""]);
                } else if std::mem::replace(&mut stream.pong_due, true) {
                    overdue.push((serial, 1000));
                } else {
                    stream.outbox.ping();
                }
            }
        }
        overdue.into_iter().for_each(|(serial, code)| self.close_stream(serial, Cut::Code(code)));
    }
}

fn event_stream(outbox: Arc<Outbox>) -> HttpReply {
    HttpReply::new(200, Content::Stream(outbox))
        .header("content-type", "text/event-stream")
        .header("cache-control", "no-cache, no-transform")
}
