//! What the daemon's session routes take and give.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{DaemonEvent, SubscribeOptions};

/// What a daemon offers.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Capabilities {
    /// The version of qwen-code.
    pub qwen_code_version: Option<String>,
    /// The folder that the daemon serves.
    pub workspace_cwd: Option<String>,
    /// The names of its optional features.
    pub features: Vec<String>,
    /// The transports that it advertises, which may be fewer than it serves.
    pub transports: Vec<String>,
    /// The other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// How to create a session. The default is a new session in the daemon's workspace.
#[derive(Debug, Clone, Default)]
pub struct NewSession {
    pub(super) body: Map<String, Value>,
}

impl NewSession {
    /// Names the workspace.
    #[must_use]
    pub fn with_cwd(self, cwd: impl Into<String>) -> Self {
        self.with_field("cwd", cwd.into())
    }

    /// Joins the workspace's shared session.
    #[must_use]
    pub fn shared(self) -> Self {
        self.with_field("sessionScope", "single")
    }

    /// Sets what the agent may do unasked, such as `plan` for reading only.
    #[must_use]
    pub fn with_approval_mode(self, mode: impl Into<String>) -> Self {
        self.with_field("approvalMode", mode.into())
    }

    /// Sets any other field of the request.
    #[must_use]
    pub fn with_field(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.body.insert(name.into(), value.into());
        self
    }
}

/// A session that was created, loaded, resumed or listed. ACP tells less about it than REST does.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SessionInfo {
    /// The session's id.
    pub session_id: String,
    /// The name that it was given.
    pub display_name: Option<String>,
    /// The id that REST issued to this client, which sends it from now on.
    pub client_id: Option<String>,
    /// The id of the last event that [`history`](Self::history) covers.
    pub last_event_id: Option<u64>,
    /// The epoch of that id.
    pub event_epoch: Option<String>,
    pub(super) compacted_replay: Vec<DaemonEvent>,
    pub(super) live_journal: Vec<DaemonEvent>,
    /// The other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl SessionInfo {
    /// A loaded session's past, on REST. ACP sends it to the first subscriber instead.
    pub fn history(&self) -> impl Iterator<Item = &DaemonEvent> {
        self.compacted_replay.iter().chain(&self.live_journal)
    }

    /// Options that subscribe from where [`history`](Self::history) ends.
    pub fn after_history(&self) -> SubscribeOptions {
        let mut options = SubscribeOptions::default();
        (options.last_event_id, options.epoch) = (self.last_event_id, self.event_epoch.clone());
        options
    }
}

/// The data of a `permission_request` event.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PermissionRequest {
    /// What a vote names.
    pub request_id: String,
    /// The tool call that waits: its `title`, `kind`, `rawInput` and so on.
    #[serde(default)]
    pub tool_call: Value,
    /// The answers on offer.
    #[serde(default)]
    pub options: Vec<PermissionOption>,
    /// The other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// One answer to a [`PermissionRequest`].
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PermissionOption {
    /// What [`Vote::select`] takes.
    pub option_id: String,
    /// Its label.
    #[serde(default)]
    pub name: String,
    /// `allow_once`, `allow_always`, `reject_once` or `reject_always`.
    #[serde(default)]
    pub kind: String,
    /// The other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// An answer to a [`PermissionRequest`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Vote {
    /// Picks one of the request's options.
    #[non_exhaustive]
    Selected {
        /// The option's id.
        option_id: String,
        /// The answers to the questions of `ask_user_question`, each under its question's index.
        /// They travel beside the outcome.
        #[serde(skip)]
        answers: BTreeMap<usize, String>,
    },
    /// Picks none.
    Cancelled,
}

impl Vote {
    /// Picks the option with this id.
    pub fn select(option_id: impl Into<String>) -> Self {
        Self::Selected { option_id: option_id.into(), answers: BTreeMap::new() }
    }

    /// Picks the option with this id, and answers the tool's questions in their order.
    pub fn answer(
        option_id: impl Into<String>,
        answers: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let answers = answers.into_iter().map(Into::into).enumerate().collect();
        Self::Selected { option_id: option_id.into(), answers }
    }
}

/// What a shell command did.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct ShellOutput {
    /// Its exit code, unless a signal ended it.
    pub exit_code: Option<i64>,
    /// What it printed.
    pub output: String,
    /// Whether it was stopped early.
    pub aborted: bool,
    /// The other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}
