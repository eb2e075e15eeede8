//! ACP connections, and the sessions that they own.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use super::{Refusal, State, uuid};
use crate::Channel;

/// How long a connection or a session may be without its stream.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Connection {
    id: String,
    pub(super) websocket: bool,
    pub(super) stream: Option<u64>,
    /// Replies that wait for the connection's stream.
    pub(super) waiting: Vec<String>,
    pub(super) grace: Grace,
    pub(super) bindings: BTreeMap<String, Binding>,
    /// The permission requests that it was sent and hasn't voted on.
    pub(super) asked: Vec<Asked>,
    asked_ever: u64,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub(super) enum Grace {
    #[default]
    Unneeded,
    Until(Instant),
    Over,
}

impl Grace {
    pub(super) fn start() -> Self {
        Self::Until(Instant::now() + GRACE)
    }

    /// Whether it has run out by `now`, or by any time at all.
    fn expire(&mut self, now: Option<Instant>) -> bool {
        if matches!(*self, Self::Until(end) if now.is_none_or(|now| now >= end)) {
            *self = Self::Over;
        }
        *self == Self::Over
    }
}

/// A connection's ownership of one session.
#[derive(Default)]
pub(super) struct Binding {
    client: String,
    pub(super) stream: Option<u64>,
    pub(super) grace: Grace,
    /// The session was loaded, so its next stream starts with the history.
    history_due: bool,
    waiting: VecDeque<WaitingReply>,
}

pub(super) struct WaitingReply {
    /// The id of the event that it follows in a replay.
    pub(super) after: u64,
    pub(super) text: String,
}

pub(super) struct Asked {
    pub(super) rpc_id: String,
    pub(super) session: String,
    pub(super) request: String,
}

impl Binding {
    /// Returns whether the stream is owed the history, and the replies that waited for it.
    pub(super) fn attach(&mut self, stream: u64) -> (bool, VecDeque<WaitingReply>) {
        (self.stream, self.grace) = (Some(stream), Grace::Unneeded);
        (std::mem::take(&mut self.history_due), std::mem::take(&mut self.waiting))
    }
}

impl Connection {
    /// The JSON-RPC id under which this connection is asked for a permission.
    pub(super) fn ask(&mut self, session: &str, request: &str) -> String {
        if let Some(asked) =
            self.asked.iter().find(|a| a.session == session && a.request == request)
        {
            return asked.rpc_id.clone();
        }
        self.asked_ever += 1;
        let rpc_id = format!("_qwen_perm_{}_{}", self.id, self.asked_ever);
        self.asked.push(Asked {
            rpc_id: rpc_id.clone(),
            session: session.into(),
            request: request.into(),
        });
        rpc_id
    }
}

impl State {
    /// Makes a connection, on a WebSocket if one is given, and returns its id.
    pub(crate) fn connect(&mut self, websocket: Option<u64>) -> String {
        let id = uuid();
        if let Some(stream) = websocket.and_then(|stream| self.streams.get_mut(&stream)) {
            stream.connection = Some(id.clone());
        }
        let connection = Connection {
            id: id.clone(),
            websocket: websocket.is_some(),
            stream: websocket,
            ..Connection::default()
        };
        self.connections.insert(id.clone(), connection);
        id
    }

    pub(crate) fn knows_connection(&self, id: &str) -> bool {
        self.connections.contains_key(id)
    }

    /// The client id that a connection has in a session that it owns.
    pub(crate) fn client_in(&self, connection: &str, session: &str) -> Result<String, Refusal> {
        let binding = self.connections.get(connection).and_then(|c| c.bindings.get(session));
        binding.map(|binding| binding.client.clone()).ok_or_else(|| {
            Refusal::new(403, "Session not owned by this connection")
                .rpc_message(format!("Session {session} is not owned by this connection"))
        })
    }

    pub(super) fn bind(&mut self, connection: &str, session: &str, client: String, loaded: bool) {
        if let Some(connection) = self.connections.get_mut(connection) {
            let binding = connection.bindings.entry(session.to_owned()).or_default();
            binding.client = client;
            binding.history_due |= loaded;
        }
    }

    /// Ends ownership: the stream ends, and the connection's turn and open votes are cancelled.
    pub(super) fn unbind(&mut self, id: &str, session: &str) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        let Some(binding) = connection.bindings.remove(session) else { return };
        let asked =
            Vec::from_iter(connection.asked.extract_if(.., |asked| asked.session == session));
        if let Some(stream) = binding.stream {
            let own_stream = !connection.websocket;
            self.unsubscribe(session, stream);
            if own_stream {
                self.end_stream(stream);
            }
        }
        self.abort_prompts_of(id, session);
        asked.iter().for_each(|asked| self.withdraw_permission(&asked.request));
        self.leave(session, &binding.client);
    }

    /// Ends a connection with all its streams. Nothing that is pending gets a reply.
    pub(crate) fn disconnect(&mut self, id: &str) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        let sessions = Vec::from_iter(connection.bindings.keys().cloned());
        if let Some(stream) = connection.stream.take() {
            self.end_stream(stream);
        }
        sessions.iter().for_each(|session| self.unbind(id, session));
        self.connections.remove(id);
    }

    pub(crate) fn forget_connections(&mut self) {
        let forgotten = Vec::from_iter(self.connections.extract_if(.., |_, c| !c.websocket));
        for (session, binding) in forgotten.iter().flat_map(|(_, connection)| &connection.bindings)
        {
            binding.stream.iter().for_each(|&stream| self.unsubscribe(session, stream));
        }
    }

    /// Acts on the grace timers that have run out by `now`, or on all of them.
    pub(crate) fn expire_grace(&mut self, now: Option<Instant>) {
        let (mut sessions, mut connections) = (Vec::new(), Vec::new());
        for (id, connection) in &mut self.connections {
            let mut in_use = false;
            for (session, binding) in &mut connection.bindings {
                if binding.grace.expire(now) {
                    sessions.push((id.clone(), session.clone()));
                } else {
                    in_use |= binding.stream.is_some() || binding.grace != Grace::Unneeded;
                }
            }
            if connection.grace.expire(now) && !in_use {
                connections.push(id.clone());
            }
        }
        sessions.iter().for_each(|(connection, session)| self.unbind(connection, session));
        connections.iter().for_each(|connection| self.disconnect(connection));
    }

    /// Sends a reply on the session's or the connection's stream, or keeps it until that opens.
    pub(super) fn send_rpc_reply(
        &mut self,
        connection: &str,
        channel: Channel,
        session: Option<&str>,
        events_to_come: u64,
        text: String,
    ) {
        let Some(connection) = self.connections.get_mut(connection) else { return };
        let by_session = channel == Channel::SessionStream && !connection.websocket;
        let mut bindings = connection.bindings.iter_mut().filter(|_| by_session);
        let binding = match session {
            Some(session) => bindings.find(|(id, _)| *id == session),
            None => bindings.find(|(_, binding)| binding.stream.is_some()),
        };
        let stream = binding.as_ref().map_or(connection.stream, |(_, binding)| binding.stream);
        match (stream.and_then(|stream| self.streams.get(&stream)), binding) {
            (Some(stream), _) => stream.outbox.send_json(&text),
            (None, Some((id, binding))) => {
                let last_id = self.sessions.get(id).map_or(0, |session| session.ring.last_id);
                binding.waiting.push_back(WaitingReply { after: last_id + events_to_come, text });
            }
            (None, None) => connection.waiting.push(text),
        }
    }
}
