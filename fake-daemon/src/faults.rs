//! Faults that end connections, or make the daemon forget them.

use std::sync::Arc;

use crate::journal::Trace;
use crate::net::{Mark, Socket};
use crate::{Channel, Cut, FakeDaemon};

/// A cut that waits for the bytes queued before it.
pub(crate) struct Severance {
    pub(crate) socket: Arc<Socket>,
    pub(crate) queued: Option<Mark>,
    /// None if the queue itself ends the stream in good order.
    pub(crate) how: Option<Cut>,
}

impl Severance {
    pub(crate) async fn carry_out(self, trace: &Trace) {
        let Self { socket, queued, how } = self;
        let written = async {
            if let Some(mark) = queued {
                let _ = mark.await;
            }
            socket.flushed().await;
        };
        let how = tokio::select! {
            biased;
            () = written => how,
            () = socket.stuck() => how.or(Some(Cut::Close)),
        };
        if let Some(how) = how {
            let how = if matches!(how, Cut::End | Cut::Code(_)) { Cut::Close } else { how };
            trace.outbound(("tcp", socket.number), &[&how.to_string()]);
            socket.cut(how);
        }
    }
}

impl FakeDaemon {
    /// Ends the connections of one kind, or only those that serve `session`, and returns how many.
    ///
    /// What was queued is written first, unless the peer has stopped reading. The daemon then reacts
    /// as the real one does to that loss.
    pub async fn sever(&self, channel: Channel, session: Option<&str>, how: Cut) -> usize {
        let cuts = self.shared.lock().sever(channel, session, how);
        self.carry_out(cuts).await
    }

    /// Resets every socket and starts afresh: ACP connections are forgotten, and sessions unloaded.
    /// One that was prompted can be loaded again, with a new epoch and ids from 1.
    pub async fn restart(&self) {
        let cuts = self.shared.lock().restart();
        self.carry_out(cuts).await;
    }

    /// Shuts down in good order, as the real daemon does, and then refuses connections.
    pub async fn shut_down(&self) {
        let cuts = self.shared.lock().shut_down();
        self.carry_out(cuts).await;
    }

    /// Makes the known ids of ACP over HTTP give 404. Their streams stay open and silent.
    pub fn forget_connections(&self) {
        self.shared.lock().forget_connections();
    }

    /// Fires every running grace timer now, as if 10 seconds had passed.
    pub fn lapse(&self) {
        self.shared.lock().expire_grace(None);
    }

    async fn carry_out(&self, cuts: Vec<Severance>) -> usize {
        let cuts = cuts.into_iter().map(|cut| cut.carry_out(&self.shared.trace));
        futures::future::join_all(cuts).await.len()
    }
}
