//! Faults that end connections, or make the daemon forget them.

use std::time::Instant;

use crate::net::PendingCut;
use crate::{Channel, Cut, FakeDaemon};

impl FakeDaemon {
    /// Ends the connections of one kind, or only those that serve `session`, and returns how many.
    ///
    /// What was queued is written first, unless the peer has stopped reading. The daemon then reacts
    /// as the real one does to that loss. It doesn't notice a [`Cut::BlackHole`].
    pub async fn sever(&self, channel: Channel, session: Option<&str>, how: Cut) -> usize {
        let cuts = self.shared.lock().sever(channel, session, how);
        self.apply_cuts(cuts).await
    }

    /// Resets every socket and starts afresh: ACP connections are forgotten, and sessions unloaded.
    /// One that was prompted can be loaded again, with a new epoch and ids from 1.
    pub async fn restart(&self) {
        let cuts = self.shared.lock().restart();
        self.apply_cuts(cuts).await;
    }

    /// Shuts down in good order, as the real daemon does, and then refuses connections.
    pub async fn shut_down(&self) {
        let cuts = self.shared.lock().shut_down();
        self.apply_cuts(cuts).await;
    }

    /// Makes the known ids of ACP over HTTP give 404. Their streams stay open and silent.
    pub fn forget_connections(&self) {
        self.shared.lock().forget_connections();
    }

    /// Fires every running grace timer now, as if 10 seconds had passed.
    pub fn lapse(&self) {
        self.shared.lock().expire_grace(None);
    }

    /// When clients tried to reach the daemon in its last outage: each connection that was refused or
    /// stalled, and each request that the gateway answered. [`changes`](Self::changes) ticks at each.
    pub fn attempts(&self) -> Vec<Instant> {
        self.shared.network.attempts()
    }

    async fn apply_cuts(&self, cuts: Vec<PendingCut>) -> usize {
        let cuts = cuts.into_iter().map(|cut| cut.apply(&self.shared.trace));
        futures::future::join_all(cuts).await.len()
    }
}
