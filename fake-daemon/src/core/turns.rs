//! The prompt queue, and how turns start and end.

use serde_json::{Value, json};

use super::delivery::unknown;
use super::model::ToolCall;
use super::{Outcome, Refusal, Reply, Request, State, merged, uuid};
use crate::event::{Origin, now_ms};
use crate::{Event, ScriptError, Stage};

const MAX_PENDING: usize = 5;

pub(super) struct Prompt {
    id: String,
    blocks: Vec<Value>,
    text: String,
    origin: Origin,
    connection: Option<String>,
    /// Who waits for the turn's end.
    reply: Reply,
    was_queued: bool,
    started_ms: u64,
    /// The tool call that waits for a vote.
    pub(super) tool_call: Option<ToolCall>,
}

pub(super) enum Ending {
    /// The model had its say.
    Answered,
    Cancelled,
    /// A stop reason, with no details.
    Stopped(String),
    Failed {
        code: i32,
        message: std::borrow::Cow<'static, str>,
    },
}

impl State {
    pub(super) fn prompt(&mut self, request: &Request, reply: Reply) {
        let (session_id, id) = (request.session_id(), uuid());
        let (blocks, accepted) = match self.admit_prompt(request, &id) {
            Ok(admitted) => admitted,
            Err(refusal) => return self.reply(reply, Err(refusal)),
        };
        let reply = if request.is_rest() && !self.config.blocking_prompts {
            self.reply(reply, Ok(accepted));
            Reply::Nobody
        } else {
            reply
        };
        // A connection's new prompt cancels its last one, but is queued before that has stopped.
        let superseded = self.prompts_of(request.connection.as_deref(), session_id);
        superseded.iter().for_each(|old| self.announce_abort(session_id, old));

        let Some(session) = self.sessions.get_mut(session_id) else { return };
        let text =
            Vec::from_iter(blocks.iter().filter_map(|block| block["text"].as_str())).join("\n");
        let origin = Origin { prompt: Some(id.clone()), client: request.client.clone() };
        let was_queued = !session.prompts.is_empty();
        session.about.first_prompt.get_or_insert_with(|| text.chars().take(200).collect());
        let added = was_queued.then(
            || json!({"sessionId": session_id, "promptId": id, "text": text, "queuedAt": now_ms()}),
        );
        session.prompts.push_back(Prompt {
            id,
            blocks,
            text,
            origin: origin.clone(),
            connection: request.connection.clone(),
            reply,
            was_queued,
            started_ms: 0,
            tool_call: None,
        });
        match added {
            Some(data) => {
                self.publish(session_id, Event::new("pending_prompt_added", data), &origin)
            }
            None => self.start_turn(session_id),
        }
        superseded.iter().for_each(|old| self.stop_prompt(session_id, old));
    }

    /// Checks a prompt, and returns its blocks and REST's receipt.
    fn admit_prompt(
        &mut self,
        request: &Request,
        id: &str,
    ) -> Result<(Vec<Value>, Value), Refusal> {
        let blocks = request.params.get("prompt").and_then(Value::as_array);
        let blocks = blocks.filter(|blocks| !blocks.is_empty()).ok_or_else(|| {
            Refusal::bad("`prompt` is required and must be a non-empty array of content blocks")
        })?;
        if !blocks.iter().all(Value::is_object) {
            return Err(Refusal::bad("each `prompt` element must be an object (content block)")
                .rpc_message("each `prompt` element must be an object"));
        }
        let session = self.session_of(request)?;
        if session.prompts.len() >= MAX_PENDING {
            let id = request.session_id();
            let message = format!(
                "Prompt queue full for session \"{id}\" ({MAX_PENDING}/{MAX_PENDING} pending)"
            );
            let fields =
                json!({"sessionId": id, "limit": MAX_PENDING, "pendingCount": MAX_PENDING});
            let data = merged(fields.clone(), json!({"errorKind": "prompt_queue_full"}));
            let refusal = Refusal::new(503, message).code("prompt_queue_full").with(fields);
            return Err(refusal.rpc_code(-32603).rpc_data(data));
        }
        let ring = &session.ring;
        Ok((
            blocks.clone(),
            json!({"promptId": id, "lastEventId": ring.last_id, "eventEpoch": ring.epoch}),
        ))
    }

    pub(super) fn running(&mut self, session: &str) -> Option<&mut Prompt> {
        self.sessions.get_mut(session)?.prompts.front_mut()
    }

    pub(super) fn running_origin(&mut self, session: &str) -> Origin {
        self.running(session).map(|prompt| prompt.origin.clone()).unwrap_or_default()
    }

    fn start_turn(&mut self, session: &str) {
        let Some(prompt) = self.running(session) else { return };
        prompt.started_ms = now_ms();
        let (origin, blocks) = (prompt.origin.clone(), std::mem::take(&mut prompt.blocks));
        let text = std::mem::take(&mut prompt.text);
        if prompt.was_queued {
            let data = json!({"sessionId": session, "promptId": prompt.id, "text": text});
            self.publish(session, Event::new("pending_prompt_started", data), &origin);
        }
        for content in blocks {
            let meta = json!({"serverTimestamp": now_ms(), "source": "bridge-echo"});
            let echo =
                json!({"sessionUpdate": "user_message_chunk", "content": content, "_meta": meta});
            self.publish_update(session, echo, &origin);
        }
        if self.sessions.get(session).is_some_and(|session| session.closing) {
            let message = "Invalid params: Session is closing";
            return self
                .end_turn(session, Ending::Failed { code: -32602, message: message.into() });
        }
        self.play(session, &text);
    }

    /// Ends the running turn, and starts the next.
    pub(super) fn end_turn(&mut self, session: &str, ending: Ending) {
        let Some(prompt) = self.sessions.get_mut(session).and_then(|s| s.prompts.pop_front())
        else {
            return;
        };
        if matches!(ending, Ending::Failed { .. }) {
            let data = json!({"sessionId": session, "reason": "forward_failed"});
            self.publish(session, Event::new("prompt_cancelled", data), &prompt.origin);
        }
        self.settle_prompt(session, prompt, ending);
        self.start_turn(session);
    }

    /// Replies, and then publishes the end. A hold on the reply keeps both back, but not the queue.
    fn settle_prompt(&mut self, session: &str, prompt: Prompt, ending: Ending) {
        let names = json!({"sessionId": session, "promptId": prompt.id});
        let (outcome, event) = conclusion(&prompt, names.clone(), ending);
        let session = session.to_owned();
        let Prompt { reply, origin, was_queued, .. } = prompt;
        self.unless_held(reply.serial(), Stage::Reply, move |state| {
            state.send_reply(reply, outcome);
            state.publish(&session, event, &origin);
            if was_queued {
                let data = merged(names, json!({"state": "completed"}));
                state.publish(&session, Event::new("pending_prompt_completed", data), &origin);
            }
        });
    }

    pub(super) fn cancel(&mut self, request: &Request, reply: Reply) {
        let session = request.session_id();
        let outcome = self.session_of(request).map(|_| json!({}));
        if outcome.is_err() {
            return self.reply(reply, outcome);
        }
        let origin = Origin { client: request.client.clone(), ..self.running_origin(session) };
        self.announce_cancel(session, &origin);
        self.reply(reply, outcome);
        self.stop_turn(session, Ending::Cancelled);
    }

    fn announce_cancel(&mut self, session: &str, origin: &Origin) {
        self.publish(
            session,
            Event::new("prompt_cancelled", json!({"sessionId": session})),
            origin,
        );
    }

    fn stop_turn(&mut self, session: &str, ending: Ending) {
        self.cancel_tool_call(session);
        self.end_turn(session, ending);
    }

    /// Stops the turn of a session that is closing.
    pub(super) fn interrupt_turn(&mut self, session: &str) {
        self.stop_turn(session, Ending::Stopped("cancelled".into()));
    }

    pub(crate) fn finish_turn(&mut self, id: &str, stop_reason: &str) -> Result<(), ScriptError> {
        if self.sessions.get(id).ok_or_else(|| unknown(id))?.prompts.is_empty() {
            return Err(ScriptError::NoTurn(id.to_owned()));
        }
        self.stop_turn(
            id,
            if stop_reason == "end_turn" {
                Ending::Answered
            } else {
                Ending::Stopped(stop_reason.into())
            },
        );
        Ok(())
    }

    pub(super) fn remove_prompt(&mut self, request: &Request) -> Outcome {
        let (session, id) = (request.session_id(), request.text("promptId").unwrap_or_default());
        let removed = self.session_of(request)?.prompts.iter().any(|prompt| prompt.id == id);
        if removed {
            let origin = Origin { prompt: Some(id.to_owned()), client: request.client.clone() };
            let data = json!({"sessionId": session, "promptId": id, "state": "removed"});
            self.announce_abort(session, id);
            self.publish(session, Event::new("pending_prompt_completed", data), &origin);
            let prompts = self.sessions.get_mut(session).into_iter().flat_map(|s| &mut s.prompts);
            prompts.filter(|prompt| prompt.id == id).for_each(|prompt| prompt.was_queued = false);
            self.stop_prompt(session, id);
        }
        Ok(json!({"removed": removed}))
    }

    fn prompts_of(&self, connection: Option<&str>, session: &str) -> Vec<String> {
        let prompts = self.sessions.get(session).into_iter().flat_map(|session| &session.prompts);
        let own = prompts.filter(|p| connection.is_some() && p.connection.as_deref() == connection);
        own.map(|prompt| prompt.id.clone()).collect()
    }

    pub(super) fn abort_prompts_of(&mut self, connection: &str, session: &str) {
        for id in self.prompts_of(Some(connection), session).iter().rev() {
            self.announce_abort(session, id);
            self.stop_prompt(session, id);
        }
    }

    fn announce_abort(&mut self, session: &str, id: &str) {
        let origin = self.running_origin(session);
        if origin.prompt.as_deref() == Some(id) {
            self.announce_cancel(session, &origin);
        }
    }

    /// Cancels a prompt, whether it runs or waits.
    fn stop_prompt(&mut self, session: &str, id: &str) {
        let Some(prompts) = self.sessions.get_mut(session).map(|s| &mut s.prompts) else { return };
        match prompts.iter().position(|prompt| prompt.id == id) {
            Some(0) => self.stop_turn(session, Ending::Cancelled),
            position => {
                if let Some(prompt) = position.and_then(|position| prompts.remove(position)) {
                    self.settle_prompt(session, prompt, Ending::Stopped("cancelled".into()));
                }
            }
        }
    }
}

/// The reply to a prompt, and the event that ends its turn.
fn conclusion(prompt: &Prompt, names: Value, ending: Ending) -> (Outcome, Event) {
    let (reason, detail) = match &ending {
        Ending::Failed { code, message } => {
            let data = merged(names, json!({"message": message, "code": code.to_string()}));
            return (Err(Refusal::internal(message)), Event::new("turn_error", data));
        }
        Ending::Answered => {
            let point = json!({"assistantRecordUuid": uuid(), "checkpointUuid": uuid()});
            ("end_turn", Some(("branchPoint", point)))
        }
        Ending::Cancelled => {
            let now = now_ms();
            let when =
                json!({"cancelledAt": now, "elapsedMs": now.saturating_sub(prompt.started_ms)});
            ("cancelled", Some(("promptCancelled", when)))
        }
        Ending::Stopped(reason) => (reason.as_str(), None),
    };
    let mut result = json!({"stopReason": reason});
    let mut data = merged(names, result.clone());
    if let Some((name, value)) = detail {
        result["_meta"] = json!({format!("qwen.{name}"): value});
        data[name] = value;
    }
    (Ok(result), Event::new("turn_complete", data))
}
