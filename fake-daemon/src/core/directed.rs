//! Turns that the daemon's owner plays, in place of the built-in model.

use std::collections::BTreeMap;

use futures::channel::{mpsc, oneshot};
use serde_json::{Value, json};

use super::turns::Ending;
use super::{State, uuid};
use crate::Event;

#[derive(Default)]
pub(crate) struct Directed {
    pub(crate) owner: Option<mpsc::UnboundedSender<Cue>>,
    /// By session.
    asks: BTreeMap<String, Ask>,
}

/// Names a turn that has begun.
#[derive(Debug)]
pub(crate) struct Cue {
    pub(crate) session: String,
    prompt_id: Option<String>,
    pub(crate) text: String,
}

struct Ask {
    request: String,
    call: String,
    allowed: oneshot::Sender<bool>,
}

impl State {
    /// Returns false if nobody takes turns.
    pub(super) fn hand_over_turn(&mut self, session: &str, text: &str) -> bool {
        let Some(owner) = self.directed.owner.clone() else { return false };
        let prompt_id = self.running_origin(session).prompt;
        owner.unbounded_send(Cue { session: session.into(), prompt_id, text: text.into() }).is_ok()
    }

    pub(crate) fn is_running(&mut self, cue: &Cue) -> bool {
        self.running_origin(&cue.session).prompt == cue.prompt_id
    }

    pub(crate) fn update_turn(&mut self, session: &str, update: Value) {
        let origin = self.running_origin(session);
        self.publish_update(session, update, &origin);
    }

    pub(crate) fn fail_turn(&mut self, session: &str, message: &str) {
        self.withdraw_ask(session);
        self.end_turn(session, Ending::Failed { code: -32603, message: message.to_owned().into() });
    }

    pub(crate) fn ask(
        &mut self,
        session: &str,
        title: &str,
        kind: &str,
    ) -> oneshot::Receiver<bool> {
        self.withdraw_ask(session);
        let (request, call) = (uuid(), format!("call_{}", uuid()));
        let tool_call = json!({
            "toolCallId": call, "title": title, "kind": kind, "status": "pending",
            "content": [], "locations": [], "rawInput": {},
        });
        let announcement = json!({"sessionUpdate": "tool_call"});
        self.update_turn(session, super::merged(announcement, tool_call.clone()));
        let data = json!({
            "requestId": request, "sessionId": session, "toolCall": tool_call,
            "options": [
                {"optionId": "proceed_once", "kind": "allow_once", "name": "Allow"},
                {"optionId": "cancel", "kind": "reject_once", "name": "Reject"},
            ],
        });
        let (allowed, answer) = oneshot::channel();
        self.directed.asks.insert(session.into(), Ask { request, call, allowed });
        let origin = self.running_origin(session);
        self.publish(session, Event::new("permission_request", data), &origin);
        answer
    }

    pub(super) fn answer_ask(&mut self, session: &str, request: &str, outcome: &Value) {
        if self.directed.asks.get(session).is_some_and(|ask| ask.request == request)
            && let Some(ask) = self.directed.asks.remove(session)
        {
            let allowed = outcome["optionId"] == "proceed_once";
            let status = if allowed { "completed" } else { "failed" };
            let update = json!({"sessionUpdate": "tool_call_update", "toolCallId": ask.call, "status": status});
            self.update_turn(session, update);
            let _ = ask.allowed.send(allowed);
        }
    }

    pub(super) fn withdraw_ask(&mut self, session: &str) {
        if let Some(request) = self.directed.asks.get(session).map(|ask| ask.request.clone()) {
            self.withdraw_permission(&request);
        }
    }
}
