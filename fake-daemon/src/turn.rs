//! Letting a test play the model.

use std::fmt;

use futures::{Stream, StreamExt};
use serde_json::{Value, json};

use crate::state::{DaemonState, SharedState, StartedTurn};
use crate::{FakeDaemon, ScriptError};

/// A prompt that waits for an answer. Once the turn is over, for example after a cancel, every
/// action on it gives [`ScriptError::NoTurn`]. Dropping it leaves the turn running.
pub struct Turn {
    shared: SharedState,
    started: StartedTurn,
}

impl FakeDaemon {
    /// Hands over each turn as it begins, in place of the built-in model, until the stream is dropped.
    ///
    /// ```
    /// # use fake_daemon::{FakeDaemon, ScriptError};
    /// # use futures::StreamExt;
    /// async fn echo(daemon: &FakeDaemon) -> Result<(), ScriptError> {
    ///     let mut turns = daemon.turns();
    ///     while let Some(turn) = turns.next().await {
    ///         turn.say(turn.prompt())?;
    ///         turn.finish("end_turn")?;
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn turns(&self) -> impl Stream<Item = Turn> + Send + Unpin + use<> {
        let shared = self.shared.clone();
        let turns = shared.lock().test_turns.subscribe();
        turns.map(move |started| Turn { shared: shared.clone(), started })
    }
}

impl Turn {
    /// The session's id.
    pub fn session(&self) -> &str {
        &self.started.session
    }

    /// The prompt's text blocks, joined by line feeds.
    pub fn prompt(&self) -> &str {
        &self.started.text
    }

    /// Sends one chunk of the answer.
    pub fn say(&self, text: &str) -> Result<(), ScriptError> {
        let content = json!({"type": "text", "text": text});
        self.update(json!({"sessionUpdate": "agent_message_chunk", "content": content}))
    }

    /// Sends a `session_update` event with this `update`.
    pub fn update(&self, update: Value) -> Result<(), ScriptError> {
        self.act(|state| state.update_turn(self.session(), update))
    }

    /// Announces a tool call of an ACP `kind`, such as `edit` or `execute`, and asks for permission.
    /// Returns whether the vote allows it.
    pub async fn ask(&self, title: &str, kind: &str) -> Result<bool, ScriptError> {
        let vote = self.act(|state| state.ask_permission(self.session(), title, kind))?.await;
        self.act(|_| vote.unwrap_or(false))
    }

    /// Ends the turn with a `stopReason`, such as `end_turn`.
    pub fn finish(self, stop_reason: &str) -> Result<(), ScriptError> {
        self.act(|state| state.finish_turn(self.session(), stop_reason))?
    }

    /// Ends the turn with `turn_error`.
    pub fn fail(self, message: &str) -> Result<(), ScriptError> {
        self.act(|state| state.fail_turn(self.session(), message))
    }

    fn act<T>(&self, action: impl FnOnce(&mut DaemonState) -> T) -> Result<T, ScriptError> {
        let mut state = self.shared.lock();
        if !state.is_running(&self.started) {
            return Err(ScriptError::NoTurn(self.started.session.clone()));
        }
        Ok(action(&mut state))
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Turn").field(&self.started).finish()
    }
}
