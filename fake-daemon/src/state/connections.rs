//! ACP connections, and the sessions that they own.

use std::collections::BTreeMap;

use serde_json::Value;
use tokio::time::Instant;

use super::stream_slot::{StreamSlot, WaitingReply};
use crate::message::{Refusal, uuid};

#[derive(Default)]
pub(crate) struct Connections(BTreeMap<String, Connection>);

struct Connection {
    websocket: bool,
    slot: StreamSlot,
    bindings: BTreeMap<String, Binding>,
    /// The permission requests that it was sent and hasn't voted on.
    asked: Vec<SentPermissionRequest>,
    permission_count: u64,
    last_active: Instant,
}

/// A connection's ownership of one session.
#[derive(Default)]
struct Binding {
    client: String,
    slot: StreamSlot,
    /// The session was loaded, so its next stream starts with the history.
    history_due: bool,
}

struct SentPermissionRequest {
    rpc_id: String,
    session: String,
    request: String,
}

/// What is left to clear up when a connection has stopped owning a session.
pub(crate) struct Unbound {
    pub(crate) client: String,
    pub(crate) stream: Option<u64>,
    /// The permission requests that it never voted on.
    pub(crate) unanswered: Vec<String>,
}

impl Connections {
    /// Makes a connection, on a WebSocket if one is given, and returns its id.
    pub(crate) fn add(&mut self, websocket: Option<u64>) -> String {
        let connection = Connection {
            websocket: websocket.is_some(),
            slot: StreamSlot::on(websocket),
            bindings: BTreeMap::new(),
            asked: Vec::new(),
            permission_count: 0,
            last_active: Instant::now(),
        };
        let id = uuid();
        self.0.insert(id.clone(), connection);
        id
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn remove(&mut self, id: &str) {
        self.0.remove(id);
    }

    /// Resets a connection's idle timer, and returns whether the connection exists.
    pub(crate) fn touch(&mut self, id: &str) -> bool {
        self.0.get_mut(id).map(|connection| connection.last_active = Instant::now()).is_some()
    }

    /// Removes all HTTP connections, and returns the session streams that they had.
    pub(crate) fn forget_http(&mut self) -> Vec<(String, u64)> {
        let forgotten = self.0.extract_if(.., |_, connection| !connection.websocket);
        let bindings = forgotten.flat_map(|(_, connection)| connection.bindings);
        bindings.filter_map(|(session, binding)| Some((session, binding.slot.stream()?))).collect()
    }

    pub(crate) fn bind(&mut self, id: &str, session: &str, client: String, history_due: bool) {
        if let Some(connection) = self.0.get_mut(id) {
            let binding = connection.bindings.entry(session.to_owned()).or_default();
            binding.client = client;
            binding.history_due |= history_due;
        }
    }

    pub(crate) fn unbind(&mut self, id: &str, session: &str) -> Option<Unbound> {
        let connection = self.0.get_mut(id)?;
        let Binding { client, slot, .. } = connection.bindings.remove(session)?;
        let asked = connection.asked.extract_if(.., |asked| asked.session == session);
        let unanswered = asked.map(|asked| asked.request).collect();
        Some(Unbound { client, stream: slot.stream(), unanswered })
    }

    pub(crate) fn sessions_of(&self, id: &str) -> Vec<String> {
        self.0
            .get(id)
            .into_iter()
            .flat_map(|connection| connection.bindings.keys().cloned())
            .collect()
    }

    /// The client id that a connection has in a session that it owns.
    pub(crate) fn client_in(&self, id: &str, session: &str) -> Result<String, Refusal> {
        let binding = self.0.get(id).and_then(|connection| connection.bindings.get(session));
        binding.map(|binding| binding.client.clone()).ok_or_else(|| {
            Refusal::new(403, "Session not owned by this connection")
                .rpc_message(format!("Session {session} is not owned by this connection"))
        })
    }

    /// The stream slot of a session that the connection owns, or the connection's own.
    pub(crate) fn slot(&mut self, id: &str, session: Option<&str>) -> Option<&mut StreamSlot> {
        let connection = self.0.get_mut(id)?;
        match session {
            Some(session) => Some(&mut connection.bindings.get_mut(session)?.slot),
            None => Some(&mut connection.slot),
        }
    }

    /// The session whose stream can carry a reply: the one named, or else any that has a stream.
    pub(crate) fn session_for_reply(&self, id: &str, named: Option<&str>) -> Option<String> {
        let mut bindings =
            self.0.get(id).filter(|connection| !connection.websocket)?.bindings.iter();
        let found = match named {
            Some(named) => bindings.find(|(session, _)| *session == named),
            None => bindings.find(|(_, binding)| binding.slot.stream().is_some()),
        };
        found.map(|(session, _)| session.clone())
    }

    /// Gives a session its stream. Returns whether the stream must start with the history, and the
    /// replies that waited.
    pub(crate) fn attach(
        &mut self,
        id: &str,
        session: &str,
        stream: u64,
    ) -> Option<(bool, Vec<WaitingReply>)> {
        let binding = self.0.get_mut(id)?.bindings.get_mut(session)?;
        Some((std::mem::take(&mut binding.history_due), binding.slot.attach(stream)))
    }

    /// The ACP streams of a session, or of the connections themselves. A WebSocket is both.
    pub(crate) fn streams(&self, session: Option<&str>) -> Vec<u64> {
        let stream = |connection: &Connection| match session.map(|id| connection.bindings.get(id)) {
            Some(Some(binding)) if !connection.websocket => binding.slot.stream(),
            Some(None) => None,
            _ => connection.slot.stream(),
        };
        self.0.values().filter_map(stream).collect()
    }

    /// The bindings and connections whose grace period has ended. `is_due` says whether a deadline
    /// has passed.
    pub(crate) fn lapsed(
        &mut self,
        is_due: impl Fn(Instant) -> bool,
    ) -> (Vec<(String, String)>, Vec<String>) {
        let (mut bindings, mut connections) = (Vec::new(), Vec::new());
        for (id, connection) in &mut self.0 {
            let mut in_use = false;
            for (session, binding) in &mut connection.bindings {
                if binding.slot.has_lapsed(&is_due) {
                    bindings.push((id.clone(), session.clone()));
                } else {
                    in_use |= binding.slot.is_in_use();
                }
            }
            if connection.slot.has_lapsed(&is_due) && !in_use {
                connections.push(id.clone());
            }
        }
        (bindings, connections)
    }

    /// The connections that have no stream and were last used too long ago.
    pub(crate) fn idle(&self, too_long_ago: impl Fn(Instant) -> bool) -> Vec<String> {
        let is_idle = |connection: &Connection| {
            let mut slots =
                connection.bindings.values().map(|binding| &binding.slot).chain([&connection.slot]);
            too_long_ago(connection.last_active) && slots.all(|slot| slot.stream().is_none())
        };
        self.0
            .iter()
            .filter(|(_, connection)| is_idle(connection))
            .map(|(id, _)| id.clone())
            .collect()
    }

    /// The JSON-RPC id under which a connection is asked for a permission.
    pub(super) fn ask(&mut self, id: &str, session: &str, request: &str) -> Option<String> {
        let Connection { asked, permission_count, .. } = self.0.get_mut(id)?;
        if let Some(again) =
            asked.iter().find(|one| one.session == session && one.request == request)
        {
            return Some(again.rpc_id.clone());
        }
        *permission_count += 1;
        let rpc_id = format!("_qwen_perm_{id}_{permission_count}");
        asked.push(SentPermissionRequest {
            rpc_id: rpc_id.clone(),
            session: session.into(),
            request: request.into(),
        });
        Some(rpc_id)
    }

    /// The session of a permission request that some connection has yet to vote on.
    pub(crate) fn session_of_request(&self, request: &str) -> Option<&str> {
        self.asked().find(|asked| asked.request == request).map(|asked| &*asked.session)
    }

    /// The session and the permission request that the daemon asked about under this JSON-RPC id.
    pub(crate) fn request_by_rpc_id(&self, rpc_id: &Value) -> Option<(&str, &str)> {
        self.asked()
            .find(|asked| *rpc_id == asked.rpc_id)
            .map(|asked| (&*asked.session, &*asked.request))
    }

    pub(crate) fn note_vote(&mut self, id: &str, request: &str) {
        if let Some(connection) = self.0.get_mut(id) {
            connection.asked.retain(|asked| asked.request != request);
        }
    }

    fn asked(&self) -> impl Iterator<Item = &SentPermissionRequest> {
        self.0.values().flat_map(|connection| &connection.asked)
    }
}
