//! How sessions begin and end.

use serde_json::{Value, json};

use crate::Event;
use crate::event::Origin;
use crate::state::DaemonState;

impl DaemonState {
    pub(crate) fn announce_commands(&mut self, id: &str) {
        let update = json!({
            "sessionUpdate": "available_commands_update",
            "availableCommands": [],
            "_meta": {"availableSkills": []},
        });
        self.publish_update(id, update, &Origin::default());
    }

    /// Closes a session at a client's request. That client's connection stops owning it.
    pub(crate) fn close_session(&mut self, id: &str, origin: &Origin, connection: Option<&str>) {
        self.interrupt_turn(id);
        let mut data = json!({"sessionId": id, "reason": "client_close"});
        if let Some(client) = &origin.client {
            data["closedBy"] = client.as_str().into();
        }
        self.end_session(id, "session_closed", data, origin);
        if let Some(connection) = connection {
            self.unbind(connection, id);
        }
    }

    /// Kills the agent process, which ends every session. ACP connections stay open.
    pub(crate) fn kill_agent(&mut self) {
        for id in self.sessions.ids(|_| true) {
            self.fail_prompts_of_dead_agent(&id);
            let data = json!({
                "sessionId": id, "reason": "channel_closed", "exitCode": null, "signalCode": "SIGKILL",
            });
            self.end_session(&id, "session_died", data, &Origin::default());
        }
    }

    fn end_session(&mut self, id: &str, last_event: &str, data: Value, origin: &Origin) {
        if let Some(session) = self.sessions.get(id) {
            session.event_log.cut_acp_http_streams();
        }
        self.publish(id, Event::new(last_event, data), origin);
        self.unload(id);
    }

    pub(crate) fn leave(&mut self, id: &str, client: &str) {
        if let Some(session) = self.sessions.get_mut(id) {
            session.leave(client);
        }
        self.unload_if_unused(id);
    }

    /// Unloads a session that has no client, no stream and no turn.
    pub(super) fn unload_if_unused(&mut self, id: &str) {
        if self
            .sessions
            .get(id)
            .is_some_and(|it| it.client_count() == 0 && it.idle_since().is_some())
        {
            self.unload(id);
        }
    }

    /// Ends the session's streams in good order, and keeps its transcript.
    pub(super) fn unload(&mut self, id: &str) {
        let Some(session) = self.sessions.unload(id) else { return };
        self.permissions.forget(id);
        self.test_turns.forget(id);
        for subscriber in session.event_log.into_subscribers() {
            match subscriber.connection() {
                Some(connection) => self.unbind(connection, id),
                None => self.end_stream(subscriber.stream()),
            }
        }
    }
}
