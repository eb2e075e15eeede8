//! Closing sockets, or stopping the whole daemon, when the script says so.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;

use crate::event::Origin;
use crate::net::{PendingCut, Socket};
use crate::state::{DaemonState, Stream};
use crate::{Channel, Cut, Event, Reach};

impl DaemonState {
    fn serves(&self, stream: &Stream, session: &str) -> bool {
        match (stream.session(), stream.connection()) {
            (Some(own), _) => own == session,
            (None, Some(connection)) => self.connections.client_in(connection, session).is_ok(),
            (None, None) => false,
        }
    }

    /// Stops a stream's output. The caller must then remove the stream, and apply the returned cut.
    fn prepare_cut(&self, serial: u64, stream: &Stream, how: Cut) -> PendingCut {
        let outbox = stream.outbox();
        let queued = if how == Cut::BlackHole { outbox.flush_marker() } else { outbox.close(how) };
        let socket = outbox.socket.clone();
        if self.rules.holds_any(serial) {
            return PendingCut { socket, queued: None, how: Some(how) };
        }
        PendingCut {
            socket,
            queued: Some(queued),
            how: Some(how).filter(|_| !outbox.is_orderly(how)),
        }
    }

    /// Reacts to a cut, unless it is a black hole, which the daemon can't notice.
    fn notice_cut(&mut self, serial: u64, how: Cut) {
        if how != Cut::BlackHole {
            self.close_stream(serial, how);
        }
    }

    pub(crate) fn sever(
        &mut self,
        channel: Channel,
        session: Option<&str>,
        how: Cut,
    ) -> Vec<PendingCut> {
        let (serials, cuts) = self.stop_output(channel, session, how);
        serials.into_iter().for_each(|serial| self.notice_cut(serial, how));
        cuts
    }

    /// Stops the output of all matching streams before the daemon reacts to any, so that none gets
    /// an event about another's loss.
    fn stop_output(
        &self,
        channel: Channel,
        session: Option<&str>,
        how: Cut,
    ) -> (Vec<u64>, Vec<PendingCut>) {
        let hit = self.streams.iter().filter(|(_, stream)| {
            (channel == Channel::All || channel == stream.channel())
                && session.is_none_or(|session| self.serves(stream, session))
        });
        let (serials, mut cuts): (Vec<u64>, Vec<PendingCut>) =
            hit.map(|(serial, stream)| (serial, self.prepare_cut(serial, stream, how))).unzip();
        if channel == Channel::All {
            cuts.iter_mut().for_each(|cut| cut.how = Some(how));
        }
        if session.is_none() {
            let streaming = BTreeSet::from_iter(cuts.iter().map(|cut| cut.socket.number));
            let mut others = self.host.network.sockets(channel);
            others.retain(|socket| !streaming.contains(&socket.number));
            cuts.extend(others.into_iter().map(|socket| PendingCut {
                socket,
                queued: None,
                how: Some(how),
            }));
        }
        (serials, cuts)
    }

    /// Cuts the socket that a request came on, with the WebSocket on it if there is one.
    pub(crate) fn drop_socket(&mut self, socket: Arc<Socket>, websocket: Option<u64>, how: Cut) {
        let cut = match websocket.and_then(|serial| Some((serial, self.streams.get(serial)?))) {
            Some((serial, stream)) => self.prepare_cut(serial, stream, how),
            None => PendingCut { socket, queued: None, how: Some(how) },
        };
        if let Some(serial) = websocket {
            self.notice_cut(serial, how);
        }
        let trace = self.host.trace.clone();
        self.host.runtime.spawn(async move { cut.apply(&trace).await });
    }

    /// Writes bytes straight to the socket, bypassing the HTTP server, and then cuts it.
    pub(crate) fn answer_raw(&self, socket: Arc<Socket>, text: String, then: Cut) {
        let trace = self.host.trace.clone();
        trace.outbound(("tcp", socket.number), &[&text]);
        self.host.runtime.spawn(async move {
            // An error means that the peer has gone.
            let _ = socket.write_all(text.as_bytes()).await;
            PendingCut { socket, queued: None, how: Some(then) }.apply(&trace).await;
        });
    }

    pub(crate) fn restart(&mut self) -> Vec<PendingCut> {
        let (_, cuts) = self.stop_output(Channel::All, None, Cut::Reset);
        self.forget_all();
        cuts
    }

    pub(crate) fn shut_down(&mut self) -> Vec<PendingCut> {
        self.host.network.set_reach(Reach::Refuse);
        for id in self.sessions.ids(|_| true) {
            if let Some(session) = self.sessions.get_mut(&id) {
                // ACP connections get their replies, but end before these events are written.
                session.event_log.unsubscribe(|subscriber| subscriber.connection().is_some());
            }
            self.interrupt_turn(&id);
            let data = json!({"sessionId": id, "reason": "daemon_shutdown"});
            self.publish(&id, Event::new("session_died", data), &Origin::default());
        }
        let (_, cuts) = self.stop_output(Channel::All, None, Cut::End);
        self.forget_all();
        cuts
    }

    fn forget_all(&mut self) {
        self.rules.drop_held();
        self.streams.clear();
        self.connections = Default::default();
        self.sessions.ids(|_| true).iter().for_each(|id| self.unload(id));
        self.journal.notify_changed();
    }

    /// Ends everything at once, because the daemon was dropped.
    pub(crate) fn stop(&mut self) {
        self.host.network.stop();
        (self.test_turns, self.sessions) = Default::default();
        self.forget_all();
    }
}
