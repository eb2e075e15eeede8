//! A session's queue of prompts, and the reply and events that end each one.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::tool_call::ToolCall;
use crate::Event;
use crate::event::{Origin, now_ms};
use crate::message::{OpRequest, OpResult, Refusal, ReplyTo, merged, uuid};

/// The running prompt, then the queued ones.
#[derive(Default)]
pub(crate) struct Prompts(VecDeque<Prompt>);

pub(crate) struct Prompt {
    id: String,
    blocks: Vec<Value>,
    text: String,
    client: Option<String>,
    connection: Option<String>,
    /// Who waits for the turn's end.
    reply: ReplyTo,
    was_queued: bool,
    queued_ms: u64,
    started_ms: u64,
    /// The tool call that waits for a vote.
    tool_call: Option<ToolCall>,
}

/// A turn that begins.
pub(crate) struct TurnStart {
    pub(crate) origin: Origin,
    pub(crate) blocks: Vec<Value>,
    pub(crate) text: String,
    pub(crate) was_queued: bool,
}

pub(crate) enum TurnEnd {
    /// The model finished its answer.
    Answered,
    Cancelled,
    /// A stop reason, with no details.
    Stopped(String),
    /// The agent gave this JSON-RPC error.
    Failed {
        code: i32,
        message: String,
    },
    /// The agent's process ended during the turn.
    AgentDied,
    /// The agent's process had ended before the turn began.
    AgentGone,
}

/// What is sent when a turn ends: the reply, and then the events.
pub(crate) struct TurnOutcome {
    pub(crate) reply: ReplyTo,
    pub(crate) outcome: OpResult,
    pub(crate) events: Vec<Event>,
    pub(crate) origin: Origin,
}

impl Prompts {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Queues a prompt. Returns `pending_prompt_added` if it has to wait.
    pub(crate) fn push(&mut self, session: &str, mut prompt: Prompt) -> Option<Event> {
        prompt.was_queued = !self.is_empty();
        let Prompt { id, text, queued_ms, .. } = &prompt;
        let data =
            || json!({"sessionId": session, "promptId": id, "text": text, "queuedAt": queued_ms});
        let added = prompt.was_queued.then(|| Event::new("pending_prompt_added", data()));
        self.0.push_back(prompt);
        added
    }

    /// Starts the first prompt's turn.
    pub(crate) fn open(&mut self) -> Option<TurnStart> {
        let prompt = self.0.front_mut()?;
        prompt.started_ms = now_ms();
        Some(TurnStart {
            origin: prompt.origin(),
            blocks: std::mem::take(&mut prompt.blocks),
            text: prompt.text.clone(),
            was_queued: prompt.was_queued,
        })
    }

    pub(crate) fn running_origin(&self) -> Origin {
        self.0.front().map(Prompt::origin).unwrap_or_default()
    }

    /// The entries of `pendingPrompts`.
    pub(crate) fn describe(&self) -> Vec<Value> {
        let entry = |(position, prompt): (usize, &Prompt)| {
            let state = if position == 0 { "running" } else { "queued" };
            let mut entry = json!({
                "promptId": prompt.id, "text": prompt.text, "queuedAt": prompt.queued_ms, "state": state,
            });
            if let Some(client) = &prompt.client {
                entry["originatorClientId"] = client.as_str().into();
            }
            entry
        };
        self.0.iter().enumerate().map(entry).collect()
    }

    /// A prompt's place: 0 if it runs.
    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        self.0.iter().position(|prompt| prompt.id == id)
    }

    pub(crate) fn remove(&mut self, position: usize) -> Option<Prompt> {
        self.0.remove(position)
    }

    /// Notes that a prompt's `pending_prompt_completed` has been sent, so that it isn't sent again.
    pub(crate) fn mark_completion_sent(&mut self, position: usize) {
        self.0[position].was_queued = false;
    }

    /// The ids of the prompts that an ACP connection sent.
    pub(crate) fn sent_by(&self, connection: &str) -> Vec<String> {
        let own = self.0.iter().filter(|prompt| prompt.connection.as_deref() == Some(connection));
        own.map(|prompt| prompt.id.clone()).collect()
    }

    pub(crate) fn any_over_acp(&self) -> bool {
        self.0.iter().any(|prompt| prompt.connection.is_some())
    }

    pub(crate) fn await_vote(&mut self, call: ToolCall) {
        if let Some(running) = self.0.front_mut() {
            running.tool_call = Some(call);
        }
    }

    /// The running turn's tool call, if it waits for this permission request, or for any.
    pub(crate) fn take_tool_call(&mut self, request: Option<&str>) -> Option<ToolCall> {
        let waiting = &mut self.0.front_mut()?.tool_call;
        waiting.take_if(|call| request.is_none_or(|request| call.request_id() == request))
    }
}

impl Prompt {
    pub(crate) fn new(id: String, blocks: Vec<Value>, request: &OpRequest, reply: ReplyTo) -> Self {
        let texts = Vec::from_iter(blocks.iter().filter_map(|block| block["text"].as_str()));
        Self {
            id,
            text: texts.join("\n"),
            blocks,
            client: request.client.clone(),
            connection: request.connection.clone(),
            reply,
            was_queued: false,
            queued_ms: now_ms(),
            started_ms: 0,
            tool_call: None,
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn origin(&self) -> Origin {
        Origin { prompt: Some(self.id.clone()), client: self.client.clone() }
    }

    pub(crate) fn conclude(self, session: &str, ending: TurnEnd) -> TurnOutcome {
        let names = json!({"sessionId": session, "promptId": self.id});
        let failure = |refusal, fields| (Err(refusal), "turn_error", fields);
        let (outcome, kind, fields) = match ending {
            TurnEnd::Answered => {
                let point = json!({"assistantRecordUuid": uuid(), "checkpointUuid": uuid()});
                completion("end_turn", Some(("branchPoint", point)))
            }
            TurnEnd::Cancelled => {
                let now = now_ms();
                let when =
                    json!({"cancelledAt": now, "elapsedMs": now.saturating_sub(self.started_ms)});
                completion("cancelled", Some(("promptCancelled", when)))
            }
            TurnEnd::Stopped(reason) => completion(&reason, None),
            TurnEnd::Failed { code, message } => failure(
                Refusal::internal(&message),
                json!({"message": message, "code": code.to_string()}),
            ),
            TurnEnd::AgentDied => {
                let message = format!("agent channel closed mid-request (session {session})");
                failure(Refusal::internal(&message), json!({"message": message}))
            }
            TurnEnd::AgentGone => {
                let refusal = Refusal::no_session(session);
                let fields =
                    json!({"message": refusal.body["error"], "code": refusal.body["code"]});
                failure(refusal, fields)
            }
        };
        let mut events = vec![Event::new(kind, merged(names.clone(), fields))];
        if self.was_queued {
            let data = merged(names, json!({"state": "completed"}));
            events.push(Event::new("pending_prompt_completed", data));
        }
        TurnOutcome { origin: self.origin(), reply: self.reply, outcome, events }
    }
}

/// The reply to a prompt that didn't fail, with the type and the fields of its last event.
fn completion(reason: &str, detail: Option<(&str, Value)>) -> (OpResult, &'static str, Value) {
    let mut result = json!({"stopReason": reason});
    let mut fields = result.clone();
    if let Some((name, value)) = detail {
        result["_meta"] = json!({format!("qwen.{name}"): value});
        fields[name] = value;
    }
    (Ok(result), "turn_complete", fields)
}
