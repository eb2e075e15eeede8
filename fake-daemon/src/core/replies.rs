//! Sending an operation's outcome, now or when the script releases it.

use tokio::sync::oneshot;

use crate::message::{Content, Exchange, HttpReply, OpResult, ReplyTo};
use crate::state::{DaemonState, WaitingReply};
use crate::{Channel, Op, Order, Stage, Target};

impl DaemonState {
    /// Runs `send` now, or on release if this stage of the request is held.
    pub(crate) fn unless_held(
        &mut self,
        serial: u64,
        stage: Stage,
        send: impl FnOnce(&mut DaemonState) + Send + 'static,
    ) {
        match self.rules.held_answer_slot(serial, stage) {
            Some(place) => *place = Some(Box::new(send)),
            None => send(self),
        }
    }

    pub(crate) fn release(&mut self, target: &Target, order: Order) -> usize {
        let released = self.rules.release(target, order);
        let count = released.len();
        released.into_iter().flatten().for_each(|send| send(self));
        count
    }

    /// Sends an outcome, now or on release.
    pub(crate) fn reply(&mut self, reply: ReplyTo, outcome: OpResult) {
        self.unless_held(reply.serial(), Stage::Reply, |state| state.send_reply(reply, outcome));
    }

    pub(super) fn send_reply(&mut self, reply: ReplyTo, outcome: OpResult) {
        match reply {
            ReplyTo::Rest { exchange, success } => {
                let mut reply =
                    outcome.map_or_else(Into::into, |body| HttpReply::json(success, &body));
                if reply.status == 202
                    && self.host.config.events_follow_202
                    && !self.rules.holds(exchange.serial, Stage::Body)
                    && self.streams.await_receipt(&exchange.socket, false)
                {
                    reply = reply.header("connection", "close");
                }
                self.send_response(exchange, reply);
            }
            ReplyTo::Rpc { op, method, id, connection, session, usual, .. } => {
                let channel = self.rules.rerouted(op, &method).unwrap_or(usual);
                let session = self.connections.session_for_reply(&connection, session.as_deref());
                let session = session.filter(|_| channel == Channel::SessionStream);
                let loaded = session.as_ref().and_then(|id| self.sessions.get(id));
                // A prompt's reply is made just before the event that ends its turn.
                let after = loaded.map_or(0, |loaded| loaded.event_log.last_id())
                    + u64::from(op == Op::Prompt);
                let text = ReplyTo::rpc_text(&id, &outcome);
                self.send_or_buffer(&connection, session.as_deref(), WaitingReply { after, text });
            }
            ReplyTo::Nobody => {}
        }
    }

    /// Sends a reply on the session's or the connection's stream, or keeps it until that opens.
    fn send_or_buffer(&mut self, connection: &str, session: Option<&str>, reply: WaitingReply) {
        let Some(slot) = self.connections.slot(connection, session) else { return };
        if let Some(stream) = slot.stream().and_then(|serial| self.streams.get(serial)) {
            stream.outbox().send_json(&reply.text);
        } else if !slot.buffer_reply(reply) {
            match session {
                Some(session) => self.unbind(connection, session),
                None => self.disconnect(connection),
            }
        }
    }

    /// The 202 for an ACP request. With `replies_follow_202`, ACP's streams wait until the client
    /// has read it.
    pub(crate) fn acknowledgement(&mut self, exchange: &Exchange) -> HttpReply {
        let held = [Stage::Ack, Stage::Body].map(|stage| self.rules.holds(exchange.serial, stage));
        let ordered = self.host.config.replies_follow_202 && !held.contains(&true);
        if ordered && self.streams.await_receipt(&exchange.socket, true) {
            return HttpReply::empty(202).header("connection", "close");
        }
        HttpReply::empty(202)
    }

    /// Sends an HTTP response, now or when `stage` is released.
    pub(crate) fn respond(&mut self, exchange: Exchange, stage: Stage, reply: HttpReply) {
        self.unless_held(exchange.serial, stage, |state| state.send_response(exchange, reply));
    }

    pub(crate) fn send_response(&mut self, exchange: Exchange, mut reply: HttpReply) {
        if exchange.respond.is_closed() {
            return;
        }
        let mut body = match &reply.content {
            Content::Whole(text) | Content::Endless(text) => text.as_str(),
            Content::Stream(_) => "",
        };
        if self.rules.holds(exchange.serial, Stage::Body) {
            let (release, released) = oneshot::channel();
            reply.body_released = Some(released);
            self.unless_held(exchange.serial, Stage::Body, |_| _ = release.send(()));
            body = "(body held)";
        }
        let label = ("http", exchange.socket.number);
        self.host.trace.outbound(label, &[&reply.status.to_string(), " ", body]);
        exchange.socket.mark_response_pending();
        let _ = exchange.respond.send(reply);
    }
}
