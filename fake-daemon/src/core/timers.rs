//! Heartbeats and timeouts.

use std::time::Duration;

use tokio::time::Instant;

use crate::Cut;
use crate::state::DaemonState;

impl DaemonState {
    pub(crate) fn tick(&mut self, now: Instant) {
        self.expire_grace(Some(now));
        self.expire_idle(Some(now));
        for (serial, code) in self.streams.tick(now, |serial| self.rules.holds_any(serial)) {
            self.close_stream(serial, Cut::Code(code));
        }
    }

    /// Acts on the grace timers that have run out by `now`, or on all of them.
    pub(crate) fn expire_grace(&mut self, now: Option<Instant>) {
        let (bindings, connections) =
            self.connections.lapsed(|end| now.is_none_or(|now| now >= end));
        bindings.iter().for_each(|(connection, session)| self.unbind(connection, session));
        connections.iter().for_each(|connection| self.disconnect(connection));
    }

    /// Expires the permission requests, connections and sessions that have timed out by `now`. With
    /// `None`, expires all that have a timer running.
    pub(crate) fn expire_idle(&mut self, now: Option<Instant>) {
        let is_past = |ms: u64, since: Instant| {
            ms > 0 && now.is_none_or(|now| now - since >= Duration::from_millis(ms))
        };
        let (vote_ms, idle_ms) =
            (self.host.config.permission_timeout_ms, self.host.config.idle_timeout_ms);
        let sessions = self
            .sessions
            .ids(|session| session.idle_since().is_some_and(|since| is_past(idle_ms, since)));
        sessions.iter().for_each(|id| self.unload(id));
        for id in self.connections.idle(|since| is_past(idle_ms, since)) {
            self.disconnect(&id);
        }
        for id in self.permissions.pending(|permission| is_past(vote_ms, permission.asked())) {
            self.cancel_permission(&id, None);
        }
    }
}
