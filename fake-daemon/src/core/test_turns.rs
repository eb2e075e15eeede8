//! Turns that a test plays through `FakeDaemon::turns`, in place of the built-in model.

use futures::channel::oneshot;
use serde_json::{Value, json};

use crate::Event;
use crate::message::{merged, uuid};
use crate::state::{DaemonState, StartedTurn, TurnEnd};

impl DaemonState {
    /// Hands the running turn to the test. Returns false if no test is taking turns.
    pub(super) fn send_turn_to_test(&self, session: &str, text: &str) -> bool {
        let prompt_id = self.running_origin(session).prompt;
        self.test_turns.hand_over(|| StartedTurn {
            session: session.into(),
            prompt_id,
            text: text.into(),
        })
    }

    pub(crate) fn is_running(&self, started: &StartedTurn) -> bool {
        self.running_origin(&started.session).prompt == started.prompt_id
    }

    pub(crate) fn update_turn(&mut self, session: &str, update: Value) {
        self.publish_update(session, update, &self.running_origin(session));
    }

    pub(crate) fn fail_turn(&mut self, session: &str, message: &str) {
        self.cancel_test_permission(session);
        self.end_turn(session, TurnEnd::Failed { code: -32603, message: message.into() });
    }

    pub(crate) fn ask_permission(
        &mut self,
        session: &str,
        title: &str,
        kind: &str,
    ) -> oneshot::Receiver<bool> {
        self.cancel_test_permission(session);
        let (request, call) = (uuid(), format!("call_{}", uuid()));
        let tool_call = json!({
            "toolCallId": call, "title": title, "kind": kind, "status": "pending",
            "content": [], "locations": [], "rawInput": {},
        });
        let announcement =
            json!({"sessionUpdate": "tool_call", "_meta": {"provenance": "builtin"}});
        self.update_turn(session, merged(announcement, tool_call.clone()));
        let data = json!({
            "requestId": request, "sessionId": session, "toolCall": tool_call,
            "options": [
                {"optionId": "proceed_once", "kind": "allow_once", "name": "Allow"},
                {"optionId": "cancel", "kind": "reject_once", "name": "Reject"},
            ],
        });
        let answer = self.test_turns.ask_permission(session, &request, &call);
        self.publish_in_turn(session, Event::new("permission_request", data));
        answer
    }

    pub(super) fn answer_test_permission(&mut self, session: &str, request: &str, outcome: &Value) {
        let allowed = outcome["optionId"] == "proceed_once";
        if let Some(call) = self.test_turns.answer(session, request, allowed) {
            let status = if allowed { "completed" } else { "failed" };
            let update =
                json!({"sessionUpdate": "tool_call_update", "toolCallId": call, "status": status});
            self.update_turn(session, update);
        }
    }

    pub(super) fn cancel_test_permission(&mut self, session: &str) {
        if let Some(request) = self.test_turns.pending_request(session) {
            self.cancel_permission(&request, None);
        }
    }
}
