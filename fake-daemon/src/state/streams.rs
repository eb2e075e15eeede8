//! The open SSE streams and WebSockets. Each goes by the serial of the request that opened it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use crate::Channel;
use crate::net::{Outbox, ReadReceipt, Socket};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(15);
const INITIALIZE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Streams {
    open: BTreeMap<u64, Stream>,
    /// For the 202s that the client may not have read yet, each with whether it is ACP's.
    receipts: Vec<(ReadReceipt, bool)>,
}

pub(crate) struct Stream {
    outbox: Arc<Outbox>,
    session: Option<String>,
    connection: Option<String>,
    opened: Instant,
    next_heartbeat: Instant,
    pong_due: bool,
}

impl Streams {
    pub(crate) fn add(
        &mut self,
        serial: u64,
        outbox: Arc<Outbox>,
        session: Option<&str>,
        connection: Option<&str>,
    ) {
        for (receipt, _) in
            self.receipts.iter().filter(|(_, is_acp)| *is_acp == connection.is_some())
        {
            outbox.wait_for(receipt);
        }
        let opened = Instant::now();
        let stream = Stream {
            outbox,
            session: session.map(Into::into),
            connection: connection.map(Into::into),
            opened,
            next_heartbeat: opened + HEARTBEAT_INTERVAL,
            pong_due: false,
        };
        self.open.insert(serial, stream);
    }

    pub(crate) fn get(&self, serial: u64) -> Option<&Stream> {
        self.open.get(&serial)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, &Stream)> {
        self.open.iter().map(|(&serial, stream)| (serial, stream))
    }

    pub(crate) fn remove(&mut self, serial: u64) -> Option<Stream> {
        self.open.remove(&serial)
    }

    pub(crate) fn clear(&mut self) {
        self.open.clear();
    }

    /// Gives a WebSocket the connection that it has initialized.
    pub(crate) fn assign(&mut self, serial: u64, connection: &str) {
        if let Some(stream) = self.open.get_mut(&serial) {
            stream.connection = Some(connection.into());
            stream.next_heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
        }
    }

    pub(crate) fn note_pong(&mut self, serial: u64) {
        if let Some(stream) = self.open.get_mut(&serial) {
            stream.pong_due = false;
        }
    }

    /// Holds back ACP's streams, or REST's, until the client has read the response that is about to
    /// go out on `socket`. Returns false instead if an earlier receipt has timed out,
    /// because such a client would make every call wait.
    pub(crate) fn await_receipt(&mut self, socket: &Socket, is_acp: bool) -> bool {
        self.receipts.retain(|(receipt, _)| !receipt.is_confirmed());
        if self.receipts.iter().any(|(receipt, _)| receipt.is_overdue()) {
            return false;
        }
        let receipt = ReadReceipt::request(socket);
        let held = self.open.values().filter(|stream| stream.connection.is_some() == is_acp);
        held.for_each(|stream| stream.outbox.wait_for(&receipt));
        self.receipts.push((receipt, is_acp));
        true
    }

    /// Sends the heartbeats that are due. Returns the WebSockets to close, each with its code.
    pub(crate) fn tick(&mut self, now: Instant, is_held: impl Fn(u64) -> bool) -> Vec<(u64, u16)> {
        let mut overdue = Vec::new();
        for (&serial, stream) in &mut self.open {
            if is_held(serial) {
                stream.opened = now;
            } else {
                overdue.extend(stream.tick(now).map(|code| (serial, code)));
            }
        }
        overdue
    }
}

impl Stream {
    pub(crate) fn outbox(&self) -> &Arc<Outbox> {
        &self.outbox
    }

    pub(crate) fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    /// None on REST, and on a WebSocket that has yet to initialize.
    pub(crate) fn connection(&self) -> Option<&str> {
        self.connection.as_deref()
    }

    pub(crate) fn channel(&self) -> Channel {
        match self.session {
            _ if self.outbox.is_websocket() => Channel::Websocket,
            Some(_) => Channel::SessionStream,
            None => Channel::ConnectionStream,
        }
    }

    fn tick(&mut self, now: Instant) -> Option<u16> {
        let websocket = self.outbox.is_websocket();
        if websocket && self.connection.is_none() {
            return (now >= self.opened + INITIALIZE_TIMEOUT).then_some(1002);
        }
        // No ping can go out within a frame, so the client must not lose its socket for lack of a pong.
        if now >= self.next_heartbeat && !self.outbox.is_mid_frame() {
            self.next_heartbeat = now + HEARTBEAT_INTERVAL;
            if !websocket {
                let comment = if self.connection.is_some() { ": hb" } else { ": heartbeat" };
                self.outbox.send_lines(&[comment, ""]);
            } else if std::mem::replace(&mut self.pong_due, true) {
                return Some(1000);
            } else {
                self.outbox.ping();
            }
        }
        None
    }
}
