//! Admitting sockets, and ending them on the script's orders.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;
use tokio::net::TcpStream;

use super::State;
use super::streams::Stream;
use crate::event::Origin;
use crate::faults::Severance;
use crate::net::Socket;
use crate::{Channel, Cut, Event, Reach};

impl State {
    pub(crate) fn admit(&mut self, stream: TcpStream) -> Option<Arc<Socket>> {
        self.accepted += 1;
        self.changed();
        let socket = Arc::new(Socket::new(self.accepted, stream, self.reach == Reach::Stall));
        if self.reach == Reach::Refuse {
            self.trace.outbound(("tcp", socket.number), &["refused"]);
            socket.cut(Cut::Reset);
            return None;
        }
        self.sockets.insert(socket.number, socket.clone());
        Some(socket)
    }

    pub(crate) fn socket_closed(&mut self, socket: &Socket) {
        self.sockets.remove(&socket.number);
        self.changed();
    }

    pub(crate) fn set_reach(&mut self, reach: Reach) {
        self.reach = reach;
        if reach == Reach::Up {
            self.sockets.values().for_each(|socket| socket.resume());
        }
    }

    pub(crate) fn open(&self, channel: Channel) -> usize {
        match channel {
            Channel::All => self.sockets.values().filter(|socket| socket.is_open()).count(),
            _ => self.streams.values().filter(|stream| stream.channel == channel).count(),
        }
    }

    fn serves(&self, stream: &Stream, session: &str) -> bool {
        match (&stream.session, &stream.connection) {
            (Some(own), _) => own == session,
            (None, Some(connection)) => self.client_in(connection, session).is_ok(),
            (None, None) => false,
        }
    }

    /// Stops a stream's output. The caller then takes it out of use, and carries out the cut.
    fn severance(&self, serial: u64, stream: &Stream, how: Cut) -> Severance {
        let (socket, queued) = (stream.outbox.socket.clone(), stream.outbox.close(how));
        if self.rules.holds_any(serial) {
            return Severance { socket, queued: None, how: Some(how) };
        }
        Severance {
            socket,
            queued: Some(queued),
            how: Some(how).filter(|_| !stream.outbox.is_orderly(how)),
        }
    }

    pub(crate) fn sever(
        &mut self,
        channel: Channel,
        session: Option<&str>,
        how: Cut,
    ) -> Vec<Severance> {
        let (serials, cuts) = self.silence(channel, session, how);
        serials.into_iter().for_each(|serial| self.close_stream(serial, how));
        cuts
    }

    /// All are silenced before the daemon reacts to any, so that none hears of another's loss.
    fn silence(
        &self,
        channel: Channel,
        session: Option<&str>,
        how: Cut,
    ) -> (Vec<u64>, Vec<Severance>) {
        let hit = self.streams.iter().filter(|(_, stream)| {
            (channel == Channel::All || channel == stream.channel)
                && session.is_none_or(|session| self.serves(stream, session))
        });
        let (serials, mut cuts): (Vec<u64>, Vec<Severance>) =
            hit.map(|(&serial, stream)| (serial, self.severance(serial, stream, how))).unzip();
        if channel == Channel::All {
            cuts.iter_mut().for_each(|cut| cut.how = Some(how));
        }
        if channel == Channel::All && session.is_none() {
            let streaming = BTreeSet::from_iter(cuts.iter().map(|cut| cut.socket.number));
            let others =
                self.sockets.values().filter(|s| s.is_open() && !streaming.contains(&s.number));
            cuts.extend(others.map(|s| Severance {
                socket: s.clone(),
                queued: None,
                how: Some(how),
            }));
        }
        (serials, cuts)
    }

    /// Cuts the socket that a request came on, with the WebSocket on it if there is one.
    pub(crate) fn drop_socket(&mut self, socket: Arc<Socket>, websocket: Option<u64>, how: Cut) {
        let stream = websocket.and_then(|serial| Some((serial, self.streams.get(&serial)?)));
        let cut = match stream {
            Some((serial, stream)) => self.severance(serial, stream, how),
            None => Severance { socket, queued: None, how: Some(how) },
        };
        websocket.into_iter().for_each(|serial| self.close_stream(serial, how));
        let trace = self.trace.clone();
        self.runtime.spawn(async move { cut.carry_out(&trace).await });
    }

    pub(crate) fn restart(&mut self) -> Vec<Severance> {
        let (_, cuts) = self.silence(Channel::All, None, Cut::Reset);
        self.forget_all();
        cuts
    }

    pub(crate) fn shut_down(&mut self) -> Vec<Severance> {
        self.reach = Reach::Refuse;
        for id in Vec::from_iter(self.sessions.keys().cloned()) {
            if let Some(session) = self.sessions.get_mut(&id) {
                session.closing = true;
                // ACP connections get their replies, but end before these events are written.
                session.subscribers.retain(|subscriber| subscriber.connection.is_none());
            }
            self.interrupt_turn(&id);
            let data = json!({"sessionId": id, "reason": "daemon_shutdown"});
            self.publish(&id, Event::new("session_died", data), &Origin::default());
        }
        let (_, cuts) = self.silence(Channel::All, None, Cut::End);
        self.forget_all();
        cuts
    }

    fn forget_all(&mut self) {
        self.rules.drop_held();
        self.streams.clear();
        self.connections.clear();
        Vec::from_iter(self.sessions.keys().cloned()).iter().for_each(|id| self.unload(id));
        self.changed();
    }

    /// Ends everything at once, because the daemon was dropped.
    pub(crate) fn stop(&mut self) {
        self.reach = Reach::Refuse;
        self.sockets.values().for_each(|socket| socket.cut(Cut::Reset));
        self.sessions.clear();
        self.forget_all();
    }
}
