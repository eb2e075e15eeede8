//! How turns start and end.

use serde_json::json;

use crate::event::{Origin, now_ms};
use crate::message::is_content_block;
use crate::state::{DaemonState, Prompt, Session, TurnEnd};
use crate::{Event, ScriptError, Stage};

impl DaemonState {
    /// Runs a prompt, or queues it.
    pub(crate) fn submit(&mut self, id: &str, prompt: Prompt, connection: Option<&str>) {
        // A connection's new prompt cancels its last one, but is queued before that has stopped.
        let superseded = connection.map(|own| self.prompts_of(own, id)).unwrap_or_default();
        superseded.iter().for_each(|old| self.announce_abort(id, old));
        let Some(session) = self.sessions.get_mut(id) else { return };
        session.metadata.note_prompt(prompt.text());
        let origin = prompt.origin();
        match session.prompts.push(id, prompt) {
            Some(added) => self.publish(id, added, &origin),
            None => self.start_turn(id),
        }
        superseded.iter().for_each(|old| self.stop_prompt(id, old));
    }

    pub(crate) fn running_origin(&self, session: &str) -> Origin {
        self.sessions.get(session).map(|it| it.prompts.running_origin()).unwrap_or_default()
    }

    /// Publishes an event of the running turn.
    pub(super) fn publish_in_turn(&mut self, session: &str, event: Event) {
        self.publish(session, event, &self.running_origin(session));
    }

    fn start_turn(&mut self, session: &str) {
        let Some(start) = self.sessions.get_mut(session).and_then(|it| it.prompts.open()) else {
            return self.unload_if_unused(session);
        };
        if start.was_queued {
            self.announce_start(session, &start.text);
        }
        let is_well_formed = start.blocks.iter().all(is_content_block);
        for content in start.blocks {
            let meta = json!({"serverTimestamp": now_ms(), "source": "bridge-echo"});
            let echo =
                json!({"sessionUpdate": "user_message_chunk", "content": content, "_meta": meta});
            self.publish_update(session, echo, &start.origin);
        }
        // Publishing those events may have evicted the prompt's own connection, which ends the
        // turn.
        if self.running_origin(session).prompt != start.origin.prompt {
            return;
        }
        if !is_well_formed {
            let message = "Internal error".into();
            return self.end_turn(session, TurnEnd::Failed { code: -32603, message });
        }
        if self.sessions.get(session).is_some_and(Session::is_closing) {
            let message = "Invalid params: Session is closing".into();
            return self.end_turn(session, TurnEnd::Failed { code: -32602, message });
        }
        self.play(session, &start.text);
    }

    fn announce_start(&mut self, session: &str, text: &str) {
        let id = self.running_origin(session).prompt;
        let data = json!({"sessionId": session, "promptId": id, "text": text});
        self.publish_in_turn(session, Event::new("pending_prompt_started", data));
    }

    fn announce_failure(&mut self, session: &str) {
        let data = json!({"sessionId": session, "reason": "forward_failed"});
        self.publish_in_turn(session, Event::new("prompt_cancelled", data));
    }

    /// Ends the running turn, and starts the next.
    pub(super) fn end_turn(&mut self, session: &str, ending: TurnEnd) {
        if matches!(ending, TurnEnd::Failed { .. }) {
            self.announce_failure(session);
        }
        if self.complete_prompt(session, 0, ending) {
            self.start_turn(session);
        }
    }

    /// Removes the prompt at `position`, replies, and then publishes the turn's end. Returns false
    /// if there is none. A hold on the reply delays both, but not the next prompt.
    fn complete_prompt(&mut self, id: &str, position: usize, ending: TurnEnd) -> bool {
        let Some(session) = self.sessions.get_mut(id) else { return false };
        let Some(prompt) = session.prompts.remove(position) else { return false };
        session.touch();
        let (end, id) = (prompt.conclude(id, ending), id.to_owned());
        self.unless_held(end.reply.serial(), Stage::Reply, move |state| {
            state.send_reply(end.reply, end.outcome);
            end.events.into_iter().for_each(|event| state.publish(&id, event, &end.origin));
        });
        true
    }

    pub(crate) fn announce_cancel(&mut self, session: &str, origin: &Origin) {
        self.publish(
            session,
            Event::new("prompt_cancelled", json!({"sessionId": session})),
            origin,
        );
    }

    pub(crate) fn stop_turn(&mut self, session: &str, ending: TurnEnd) {
        self.cancel_tool_call(session);
        self.end_turn(session, ending);
    }

    /// Stops the turn of a session that is closing. The queued ones then fail.
    pub(super) fn interrupt_turn(&mut self, session: &str) {
        if let Some(loaded) = self.sessions.get_mut(session) {
            loaded.begin_closing();
        }
        self.stop_turn(session, TurnEnd::Stopped("cancelled".into()));
    }

    pub(super) fn fail_prompts_of_dead_agent(&mut self, id: &str) {
        let Some(session) = self.sessions.get_mut(id) else { return };
        // Drop the tool call first, so that cancelling its permission request doesn't resume the
        // turn.
        session.prompts.take_tool_call(None);
        self.test_turns.forget(id);
        if !session.prompts.is_empty() {
            self.announce_failure(id);
        }
        for request in self.permissions.pending(|permission| permission.session() == id) {
            self.cancel_permission(&request, None);
        }
        self.complete_prompt(id, 0, TurnEnd::AgentDied);
        while let Some(start) = self.sessions.get_mut(id).and_then(|it| it.prompts.open()) {
            self.announce_start(id, &start.text);
            self.complete_prompt(id, 0, TurnEnd::AgentGone);
        }
    }

    pub(crate) fn finish_turn(&mut self, id: &str, stop_reason: &str) -> Result<(), ScriptError> {
        if self.sessions.scripted(id)?.prompts.is_empty() {
            return Err(ScriptError::NoTurn(id.to_owned()));
        }
        let ending = match stop_reason {
            "end_turn" => TurnEnd::Answered,
            other => TurnEnd::Stopped(other.into()),
        };
        self.stop_turn(id, ending);
        Ok(())
    }

    fn prompts_of(&self, connection: &str, session: &str) -> Vec<String> {
        self.sessions.get(session).map(|it| it.prompts.sent_by(connection)).unwrap_or_default()
    }

    pub(super) fn abort_prompts_of(&mut self, connection: &str, session: &str) {
        for id in self.prompts_of(connection, session).iter().rev() {
            self.announce_abort(session, id);
            self.stop_prompt(session, id);
        }
    }

    pub(crate) fn announce_abort(&mut self, session: &str, id: &str) {
        let origin = self.running_origin(session);
        if origin.prompt.as_deref() == Some(id) {
            self.announce_cancel(session, &origin);
        }
    }

    /// Cancels a prompt, whether it runs or waits.
    pub(crate) fn stop_prompt(&mut self, session: &str, id: &str) {
        match self.sessions.get(session).and_then(|it| it.prompts.position(id)) {
            Some(0) => self.stop_turn(session, TurnEnd::Cancelled),
            Some(position) => {
                _ = self.complete_prompt(session, position, TurnEnd::Stopped("cancelled".into()))
            }
            None => {}
        }
    }
}
