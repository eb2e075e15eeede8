//! The state of turns that a test plays through `FakeDaemon::turns`, in place of the built-in
//! model.

use std::collections::BTreeMap;

use futures::channel::{mpsc, oneshot};

#[derive(Default)]
pub(crate) struct TestTurns {
    turns: Option<mpsc::UnboundedSender<StartedTurn>>,
    /// The open permission request of each session.
    pending_permissions: BTreeMap<String, PendingPermission>,
}

/// Identifies a turn that has begun.
#[derive(Debug)]
pub(crate) struct StartedTurn {
    pub(crate) session: String,
    pub(crate) prompt_id: Option<String>,
    pub(crate) text: String,
}

struct PendingPermission {
    request: String,
    call: String,
    allowed: oneshot::Sender<bool>,
}

impl TestTurns {
    /// Sends all turns to the returned receiver from now on.
    pub(crate) fn subscribe(&mut self) -> mpsc::UnboundedReceiver<StartedTurn> {
        let (turns, taken) = mpsc::unbounded();
        self.turns = Some(turns);
        taken
    }

    /// Sends a turn to the test. Returns false if no test is taking turns.
    pub(crate) fn hand_over(&self, started: impl FnOnce() -> StartedTurn) -> bool {
        self.turns.as_ref().is_some_and(|turns| turns.unbounded_send(started()).is_ok())
    }

    /// Waits for the vote on a permission request about a tool call.
    pub(crate) fn ask_permission(
        &mut self,
        session: &str,
        request: &str,
        call: &str,
    ) -> oneshot::Receiver<bool> {
        let (allowed, answer) = oneshot::channel();
        self.pending_permissions.insert(
            session.into(),
            PendingPermission { request: request.into(), call: call.into(), allowed },
        );
        answer
    }

    pub(crate) fn pending_request(&self, session: &str) -> Option<String> {
        Some(self.pending_permissions.get(session)?.request.clone())
    }

    /// Passes a vote on if it was waited for, and returns the tool call's id.
    pub(crate) fn answer(&mut self, session: &str, request: &str, allowed: bool) -> Option<String> {
        self.pending_permissions.get(session).filter(|ask| ask.request == request)?;
        let ask = self.pending_permissions.remove(session)?;
        let _ = ask.allowed.send(allowed);
        Some(ask.call)
    }

    /// Stops waiting for a vote, in a session that has gone.
    pub(crate) fn forget(&mut self, session: &str) {
        self.pending_permissions.remove(session);
    }
}
