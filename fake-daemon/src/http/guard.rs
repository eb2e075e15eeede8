//! Telling the core how a request or a stream ended.

use std::sync::Arc;

use crate::net::{Outbox, Socket};
use crate::state::SharedState;

/// Lives as long as a request or its stream. When dropped, it records whether the client left
/// early.
pub(super) struct RequestGuard {
    shared: SharedState,
    serial: u64,
    socket: Arc<Socket>,
    outbox: Option<Arc<Outbox>>,
    finished: bool,
}

impl RequestGuard {
    pub(super) fn new(shared: SharedState, serial: u64, socket: Arc<Socket>) -> Self {
        Self { shared, serial, socket, outbox: None, finished: false }
    }

    /// Notes that the answer is a stream.
    pub(super) fn set_stream(&mut self, outbox: Arc<Outbox>) {
        self.outbox = Some(outbox);
    }

    /// Notes whether the client has been given all of the answer.
    pub(super) fn set_finished(&mut self, finished: bool) {
        self.finished = finished;
    }
}

impl Drop for RequestGuard {
    fn drop(&mut self) {
        if self.finished && self.outbox.is_none() {
            return;
        }
        let mut state = self.shared.lock();
        // A proxy can finish a stream that the core still uses.
        let in_use = state.lose_stream(self.serial);
        if let Some(outbox) = &self.outbox {
            outbox.discard();
        }
        if !self.finished && (in_use || self.outbox.is_none()) && !self.socket.was_cut() {
            self.shared.trace.inbound(("tcp", self.socket.number), &["closed by the client"]);
            state.journal.abandon(self.serial);
        }
    }
}
