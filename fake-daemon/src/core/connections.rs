//! How ACP connections, and their ownership of sessions, begin and end.

use crate::Cut;
use crate::message::Refusal;
use crate::state::DaemonState;

impl DaemonState {
    /// Makes a connection, on a WebSocket if one is given, and returns its id.
    pub(crate) fn connect(&mut self, websocket: Option<u64>) -> Result<String, Refusal> {
        if self
            .host
            .config
            .max_connections
            .is_some_and(|most| (1..=self.connections.len()).contains(&most))
        {
            let message = match websocket {
                Some(_) => "Too many connections",
                None => "Too many ACP connections; retry later",
            };
            return Err(Refusal::new(503, message).rpc_code(-32603));
        }
        let id = self.connections.add(websocket);
        if let Some(stream) = websocket {
            self.streams.assign(stream, &id);
        }
        Ok(id)
    }

    /// Ends a connection's ownership of a session. Ends its stream, and cancels its turn and every
    /// permission request that it left unanswered, even one from another client's turn.
    pub(super) fn unbind(&mut self, id: &str, session: &str) {
        let Some(unbound) = self.connections.unbind(id, session) else { return };
        if let Some(serial) = unbound.stream {
            self.unsubscribe(session, serial);
            if self.streams.get(serial).is_some_and(|stream| stream.session().is_some()) {
                self.end_stream(serial);
            }
        }
        self.abort_prompts_of(id, session);
        for request in &unbound.unanswered {
            self.cancel_permission(request, Some(unbound.client.clone()));
        }
        self.leave(session, &unbound.client);
    }

    /// Ends a connection with all its streams. Nothing that is pending gets a reply.
    pub(crate) fn disconnect(&mut self, id: &str) {
        if let Some(stream) = self.connections.slot(id, None).and_then(|slot| slot.stream()) {
            self.remove_stream(stream, Cut::End);
        }
        self.connections.sessions_of(id).iter().for_each(|session| self.unbind(id, session));
        self.connections.remove(id);
    }

    pub(crate) fn forget_connections(&mut self) {
        for (session, stream) in self.connections.forget_http() {
            self.unsubscribe(&session, stream);
        }
    }
}
