//! A conversation, folded from its events.

use serde::Deserialize;
use serde_json::Value;

use super::surrogates::SurrogateJoiner;
use crate::chunk::{Chunk, Speaker};
use crate::{DaemonEvent, Error, PermissionRequest};

/// A session's conversation so far, the same on every transport.
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    entries: Vec<Entry>,
    permissions: Vec<PermissionRequest>,
    pub(super) state: SessionState,
    pub(super) resyncs: u64,
    pub(super) prompt_blocks: u64,
    /// Whether anything was said since a turn last ended.
    pub(super) mid_turn: bool,
    /// The index of each turn's first entry.
    turn_starts: Vec<usize>,
    /// How many turns came before those, if the daemon has left any history out.
    turns_left_out: Option<usize>,
    surrogates: SurrogateJoiner,
}

/// One part of a conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// One text block of a prompt.
    User(String),
    /// What the agent said. It grows while it is the last entry.
    Agent(String),
    /// What the agent thought. It grows while it is the last entry.
    Thought(String),
    /// A tool call, updated in place.
    Tool(ToolCall),
}

/// A tool call in a [`Transcript`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolCall {
    /// Its `toolCallId`.
    pub id: String,
    /// What it does, in words.
    pub title: String,
    /// `pending`, `in_progress`, `completed` or `failed`.
    pub status: String,
    /// What the subagent has said, if the call runs one.
    pub subagent_text: String,
}

/// Whether a [`Transcript`] is being kept up.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum SessionState {
    /// Events are arriving.
    #[default]
    Live,
    /// The events stopped, and the session is being loaded again over REST.
    Recovering,
    /// The session was closed, or its handle dropped. On ACP over HTTP a session whose agent died
    /// looks the same, so there a prompt tries to load it again.
    Closed,
    /// The session couldn't be loaded again, for this reason.
    Failed(Error),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Update {
    session_update: String,
    tool_call_id: Option<String>,
    title: Option<String>,
    status: Option<String>,
    #[serde(rename = "_meta", default)]
    meta: Value,
}

impl Transcript {
    /// The conversation, oldest first.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The permission requests that wait for a vote.
    pub fn permissions(&self) -> &[PermissionRequest] {
        &self.permissions
    }

    /// Whether it is being kept up.
    pub fn state(&self) -> &SessionState {
        &self.state
    }

    /// How often the entries were replaced by the daemon's history, or rewound. When this changes,
    /// a view should draw them afresh: a turn may be shorter, or gone.
    pub fn resyncs(&self) -> u64 {
        self.resyncs
    }

    /// Whether the daemon's history lacks the start of the conversation, or of its last turn.
    /// `GET /session/{id}/transcript` has all of it.
    pub fn is_truncated(&self) -> bool {
        self.turns_left_out.is_some()
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.state, SessionState::Closed | SessionState::Failed(_))
    }

    pub(super) fn apply(&mut self, event: &DaemonEvent) {
        match event.event_type() {
            "session_update" => match event.chunk() {
                Some(chunk) if chunk.speaker != Speaker::Other => {
                    self.append_chunk(&chunk, event.raw_data())
                }
                _ => self.update(event),
            },
            "permission_request" if let Ok(request) = event.decode::<PermissionRequest>() => {
                self.permissions.retain(|other| other.request_id != request.request_id);
                self.permissions.push(request);
            }
            "permission_resolved" | "permission_already_resolved" => {
                let data = event.data();
                self.permissions.retain(|request| data["requestId"] != *request.request_id);
            }
            "turn_complete" | "turn_error" => {
                self.permissions.clear();
                self.end_entry();
                self.mid_turn = false;
            }
            "history_truncated" => {
                *self.turns_left_out.get_or_insert(0) +=
                    count(event, "truncatedTurns").unwrap_or(0);
            }
            "session_rewound" if let Some(turn) = count(event, "targetTurnIndex") => {
                self.rewind(turn)
            }
            _ => {}
        }
    }

    fn append_chunk(&mut self, chunk: &Chunk, data: &str) {
        let (text, raw_text) = (chunk.text(data), chunk.raw_text(data));
        let growing = self.entries.last_mut().filter(|_| self.mid_turn);
        match (chunk.speaker, growing) {
            (Speaker::User, _) => return self.append_prompt_block(&text),
            _ if text.is_empty() => return,
            (Speaker::Agent, Some(Entry::Agent(entry_text)))
            | (Speaker::Thought, Some(Entry::Thought(entry_text))) => {
                self.surrogates.append(entry_text, &text, raw_text);
            }
            (speaker, _) => {
                self.end_entry();
                let mut entry_text = String::new();
                self.surrogates.append(&mut entry_text, &text, raw_text);
                let thought = speaker == Speaker::Thought;
                self.entries.push(if thought {
                    Entry::Thought(entry_text)
                } else {
                    Entry::Agent(entry_text)
                });
            }
        }
        self.mid_turn = true;
    }

    /// Adds one block of a user's prompt. `text` is empty for a block that has none.
    fn append_prompt_block(&mut self, text: &str) {
        self.end_entry();
        let turn = self.turn_starts.last().map(|start| &self.entries[*start..]);
        let unanswered = |turn: &[Entry]| matches!(turn.last(), None | Some(Entry::User(_)));
        if !(self.mid_turn && turn.is_some_and(unanswered)) {
            self.turn_starts.push(self.entries.len());
        }
        self.entries.extend((!text.is_empty()).then(|| Entry::User(text.to_owned())));
        self.prompt_blocks += 1;
        self.mid_turn = true;
    }

    /// Finishes the last entry, replacing an unpaired surrogate at its end with U+FFFD.
    fn end_entry(&mut self) {
        if self.surrogates.discard_pending()
            && let Some(Entry::Agent(entry_text) | Entry::Thought(entry_text)) =
                self.entries.last_mut()
        {
            entry_text.push(char::REPLACEMENT_CHARACTER);
        }
    }

    /// Undoes the turn with this index, and all after it.
    fn rewind(&mut self, turn: usize) {
        let turn = turn.saturating_sub(self.turns_left_out.unwrap_or(0));
        let Some(&start) = self.turn_starts.get(turn) else { return };
        self.end_entry();
        self.entries.truncate(start);
        self.turn_starts.truncate(turn);
        (self.resyncs, self.mid_turn) = (self.resyncs + 1, false);
    }

    fn update(&mut self, event: &DaemonEvent) {
        #[derive(Deserialize)]
        struct Data {
            update: Update,
        }
        let Ok(Data { update }) = event.decode() else { return };
        match (&*update.session_update, update.meta["parentToolCallId"].as_str()) {
            ("tool_call" | "tool_call_update", _) => self.update_tool(update),
            ("agent_message_chunk", Some(parent)) if let Some(call) = self.tool_call(parent) => {
                call.subagent_text.extend(event.text());
            }
            ("user_message_chunk", None) => self.append_prompt_block(""),
            _ => {}
        }
    }

    fn update_tool(&mut self, update: Update) {
        let Some(id) = update.tool_call_id else { return };
        self.mid_turn = true;
        if let Some(call) = self.tool_call(&id) {
            call.title = update.title.unwrap_or_else(|| call.title.clone());
            call.status = update.status.unwrap_or_else(|| call.status.clone());
            return;
        }
        self.end_entry();
        let status = update.status.unwrap_or_else(|| "pending".into());
        let title = update.title.unwrap_or_default();
        self.entries.push(Entry::Tool(ToolCall { id, title, status, ..ToolCall::default() }));
    }

    fn tool_call(&mut self, id: &str) -> Option<&mut ToolCall> {
        // Some models reuse ids from turn to turn.
        let this_turn = self.turn_starts.last().copied().unwrap_or(0);
        self.entries[this_turn..].iter_mut().rev().find_map(|entry| match entry {
            Entry::Tool(call) if call.id == id => Some(call),
            _ => None,
        })
    }
}

fn count(event: &DaemonEvent, field: &str) -> Option<usize> {
    event.data()[field].as_u64()?.try_into().ok()
}
