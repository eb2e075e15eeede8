//! Publishing events, and wording them for each wire.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::connections::Connection;
use super::{Cursor, Refusal, State, merged};
use crate::event::{Origin, Published};
use crate::net::{Message, Outbox};
use crate::{Cut, Event, Keep, ScriptError};

/// A stream with this much unwritten is evicted. It is far above the real daemon's 2 MiB, so that
/// whether a scenario passes doesn't depend on the scheduler.
const MAX_QUEUED_BYTES: usize = 256 << 20;

/// A stream that gets a session's events.
pub(super) struct Subscriber {
    pub(super) stream: u64,
    pub(super) outbox: Arc<Outbox>,
    /// None on REST.
    pub(super) connection: Option<String>,
}

impl Subscriber {
    fn deliver(
        &self,
        session: &str,
        published: &Published,
        cut_short: Option<Keep>,
        connections: &mut BTreeMap<String, Connection>,
    ) {
        let (id, event) = (published.id, &published.event);
        let Some(connection) = &self.connection else {
            let json = &published.envelope();
            return self.outbox.send(Message { id, name: Some(event.kind()), json, cut_short });
        };
        const UPDATE: &str = r#"{"jsonrpc":"2.0","method":"session/update","params":"#;
        const NOTIFY: &str = r#"{"jsonrpc":"2.0","method":"_qwen/notify","params":"#;
        let json = &match event.kind() {
            "session_update" => [UPDATE, event.data_json(), "}"].concat(),
            "stream_error" => {
                let fields = merged(json!({}), event.data());
                format!("{NOTIFY}{}}}", merged(fields, json!({"kind": "stream_error"})))
            }
            "permission_request" => match connections.get_mut(connection) {
                Some(connection) => permission_request(connection, session, &event.data()),
                None => return,
            },
            _ => [NOTIFY, r#"{"kind":"#, event.kind_json(), r#","data":"#, event.data_json(), "}}"]
                .concat(),
        };
        self.outbox.send(Message { id, name: None, json, cut_short });
    }
}

fn permission_request(connection: &mut Connection, session: &str, data: &Value) -> String {
    let id = connection.ask(session, data["requestId"].as_str().unwrap_or_default());
    let mut params = json!({"_meta": {"qwen": {"requestId": data["requestId"]}}});
    for field in ["sessionId", "toolCall", "options"] {
        if let Some(value) = data.get(field) {
            params[field] = value.clone();
        }
    }
    format!(
        r#"{{"jsonrpc":"2.0","id":"{id}","method":"session/request_permission","params":{params}}}"#
    )
}

impl State {
    pub(crate) fn try_publish(
        &mut self,
        id: &str,
        event: Event,
        origin: Origin,
        cut_short: Option<Keep>,
    ) -> Result<Option<u64>, ScriptError> {
        if event.kind() == "permission_request" && self.sessions.contains_key(id) {
            self.await_vote(id, &event.data(), &origin);
        }
        let session = self.sessions.get_mut(id).ok_or_else(|| unknown(id))?;
        let event_id = event.numbered.then_some(session.ring.last_id + 1);
        let published = Published::new(event_id, event, origin);
        let mut evicted = Vec::new();
        for subscriber in &session.subscribers {
            let queued = subscriber.outbox.queued_bytes();
            if queued < MAX_QUEUED_BYTES {
                subscriber.deliver(id, &published, cut_short, &mut self.connections);
                continue;
            }
            let why = json!({
                "reason": "queue_bytes_overflow", "droppedAfter": session.ring.last_id,
                "queuedBytes": queued, "maxQueuedBytes": MAX_QUEUED_BYTES,
            });
            let notice = Published::notice("client_evicted", why);
            subscriber.deliver(id, &notice, None, &mut self.connections);
            evicted.push(subscriber.stream);
        }
        if event_id.is_some() {
            session.ring.push(published.clone());
            session.history.push(published);
        }
        evicted.into_iter().for_each(|stream| self.close_stream(stream, Cut::End));
        Ok(event_id)
    }

    /// Publishes one of the daemon's own events, unless its session has gone meanwhile.
    pub(super) fn publish(&mut self, id: &str, event: Event, origin: &Origin) {
        let _ = self.try_publish(id, event, origin.clone(), None);
    }

    pub(super) fn publish_update(&mut self, id: &str, update: Value, origin: &Origin) {
        let data = json!({"sessionId": id, "update": update});
        self.publish(id, Event::new("session_update", data), origin);
    }

    pub(crate) fn publish_everywhere(&mut self, event: &Event, client: Option<String>) {
        let origin = Origin { prompt: None, client };
        for id in Vec::from_iter(self.sessions.keys().cloned()) {
            self.publish(&id, event.clone(), &origin);
        }
    }

    /// Starts a session's events on a stream: any history, then any replay, then live ones.
    pub(super) fn subscribe(
        &mut self,
        id: &str,
        subscriber: Subscriber,
        mut cursor: Option<Cursor>,
    ) {
        let connection = subscriber.connection.as_ref().and_then(|c| self.connections.get_mut(c));
        let (loaded, mut replies) = match connection.and_then(|c| c.bindings.get_mut(id)) {
            Some(binding) => binding.attach(subscriber.stream),
            None => Default::default(),
        };
        let Some(session) = self.sessions.get_mut(id) else {
            let error =
                Event::new("stream_error", json!({"error": Refusal::no_session(id).body["error"]}));
            let error = Published::new(None, error, Origin::default());
            // On SSE the real daemon ends the stream before this is written.
            if subscriber.outbox.is_websocket() {
                subscriber.deliver(id, &error, None, &mut self.connections);
            }
            return subscriber.connection.iter().for_each(|connection| self.unbind(connection, id));
        };
        let mut frames = Vec::new();
        if loaded {
            let Cursor { last_id, epoch } = cursor.unwrap_or(Cursor { last_id: 0, epoch: None });
            frames.extend(session.history.snapshot().into_iter().flatten());
            frames.retain(|frame| frame.id > Some(last_id));
            cursor = Some(Cursor { last_id: last_id.max(session.ring.last_id), epoch });
        }
        frames.extend(cursor.iter().flat_map(|cursor| session.ring.replay(cursor)));
        for frame in frames {
            subscriber.deliver(id, &frame, None, &mut self.connections);
            // A reply that waited for this stream follows the events that came before it.
            while let Some(reply) = replies.pop_front_if(|reply| Some(reply.after) <= frame.id) {
                subscriber.outbox.send_json(&reply.text);
            }
        }
        replies.iter().for_each(|reply| subscriber.outbox.send_json(&reply.text));
        session.subscribers.push(subscriber);
    }

    pub(crate) fn listeners(&self, id: &str) -> Result<impl Iterator<Item = &Outbox>, ScriptError> {
        let session = self.sessions.get(id).ok_or_else(|| unknown(id))?;
        Ok(session.subscribers.iter().map(|subscriber| &*subscriber.outbox))
    }

    /// The ACP streams of a session, or of the connections themselves.
    pub(crate) fn rpc_outboxes(&self, session: Option<&str>) -> Result<Vec<&Outbox>, ScriptError> {
        if let Some(id) = session.filter(|id| !self.sessions.contains_key(*id)) {
            return Err(unknown(id));
        }
        let streams = self.connections.values().filter_map(|connection| match session {
            Some(id) if connection.websocket => connection.bindings.get(id).and(connection.stream),
            Some(id) => connection.bindings.get(id)?.stream,
            None => connection.stream,
        });
        Ok(streams.filter_map(|stream| Some(&*self.streams.get(&stream)?.outbox)).collect())
    }
}

pub(super) fn unknown(id: &str) -> ScriptError {
    ScriptError::UnknownSession(id.to_owned())
}
