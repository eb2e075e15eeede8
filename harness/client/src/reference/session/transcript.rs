//! A conversation, folded from its events.

use serde::Deserialize;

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
    /// The session was closed, or its handle dropped.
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

    /// How often the entries were replaced by the daemon's history. When this changes, a view
    /// should draw them afresh: a turn that was cut short may be shorter, or gone.
    pub fn resyncs(&self) -> u64 {
        self.resyncs
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.state, SessionState::Closed | SessionState::Failed(_))
    }

    pub(super) fn apply(&mut self, event: &DaemonEvent) {
        match event.event_type() {
            "session_update" => self.update(event),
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
                self.mid_turn = false;
            }
            _ => {}
        }
    }

    fn update(&mut self, event: &DaemonEvent) {
        #[derive(Deserialize)]
        struct Data {
            update: Update,
        }
        let Ok(Data { update }) = event.decode() else { return };
        let growing = self.entries.last_mut().filter(|_| self.mid_turn);
        let text = event.text().filter(|text| !text.is_empty());
        match (&*update.session_update, text, growing) {
            ("tool_call" | "tool_call_update", ..) => self.update_tool(update),
            ("agent_message_chunk", Some(text), Some(Entry::Agent(said)))
            | ("agent_thought_chunk", Some(text), Some(Entry::Thought(said))) => *said += &text,
            ("agent_message_chunk", Some(text), _) => self.entries.push(Entry::Agent(text.into())),
            ("agent_thought_chunk", Some(text), _) => {
                self.entries.push(Entry::Thought(text.into()));
            }
            ("user_message_chunk", text, _) => {
                self.prompt_blocks += 1;
                self.entries.extend(text.map(|text| Entry::User(text.into())));
            }
            _ => return,
        }
        self.mid_turn = true;
    }

    fn update_tool(&mut self, update: Update) {
        let Some(id) = update.tool_call_id else { return };
        // Some models reuse ids from turn to turn.
        let this_turn =
            self.entries.iter_mut().rev().take_while(|it| !matches!(it, Entry::User(_)));
        for entry in this_turn {
            if let Entry::Tool(call) = entry
                && call.id == id
            {
                call.title = update.title.unwrap_or_else(|| call.title.clone());
                call.status = update.status.unwrap_or_else(|| call.status.clone());
                return;
            }
        }
        let status = update.status.unwrap_or_else(|| "pending".into());
        let title = update.title.unwrap_or_default();
        self.entries.push(Entry::Tool(ToolCall { id, title, status }));
    }
}
