//! A session's events: their numbering, what is kept of them, and who gets them.

use std::sync::Arc;

use super::connections::Connections;
use super::history::{History, StoredSession};
use super::ring::{ResumePoint, Ring};
use super::subscriber::Subscriber;
use crate::event::{Origin, Published};
use crate::net::Outbox;
use crate::{Cut, Event, Keep};

pub(crate) struct EventLog {
    ring: Ring,
    history: History,
    subscribers: Vec<Subscriber>,
}

impl EventLog {
    /// A transcript becomes events 1 to n, which are in the history and not in the ring.
    pub(super) fn new(ring_size: usize, transcript: StoredSession) -> Self {
        let history = History::seeded(transcript);
        Self {
            ring: Ring::new(ring_size, history.last_finished_id()),
            history,
            subscribers: Vec::new(),
        }
    }

    /// Identifies this numbering of events. A session gets a new epoch each time that it is loaded.
    pub(crate) fn epoch(&self) -> &str {
        self.ring.epoch()
    }

    pub(crate) fn last_id(&self) -> u64 {
        self.ring.last_id()
    }

    /// The history: the finished turns, and the rest.
    pub(crate) fn snapshot(&self) -> [Vec<Arc<Published>>; 2] {
        self.history.snapshot()
    }

    pub(super) fn transcript(&self) -> StoredSession {
        self.history.transcript()
    }

    /// Returns the event's id, and the streams that were evicted for being too far behind.
    pub(crate) fn publish(
        &mut self,
        event: Event,
        origin: Origin,
        cut_short: Option<Keep>,
        connections: &mut Connections,
    ) -> (Option<u64>, Vec<u64>) {
        let id = event.numbered.then_some(self.last_id() + 1);
        let (published, newest) = (Published::new(id, event, origin), id.unwrap_or(self.last_id()));
        let mut evicted = Vec::new();
        for subscriber in &mut self.subscribers {
            if !subscriber.offer(&published, newest, cut_short, connections) {
                evicted.push(subscriber.stream());
            }
        }
        if id.is_some() {
            self.ring.push(published.clone());
            self.history.push(published);
        }
        (id, evicted)
    }

    /// What a new stream gets before live events: any history, and then any replay.
    pub(crate) fn catch_up(
        &self,
        with_history: bool,
        mut cursor: Option<ResumePoint>,
    ) -> Vec<Arc<Published>> {
        let mut frames = Vec::new();
        if with_history {
            let ResumePoint { last_id, epoch } =
                cursor.unwrap_or(ResumePoint { last_id: 0, epoch: None });
            frames.extend(
                self.snapshot().into_iter().flatten().filter(|frame| frame.id > Some(last_id)),
            );
            cursor = Some(ResumePoint { last_id: last_id.max(self.last_id()), epoch });
        }
        frames.extend(cursor.iter().flat_map(|cursor| self.ring.replay(cursor)));
        frames
    }

    pub(crate) fn subscribe(&mut self, subscriber: Subscriber) {
        self.subscribers.push(subscriber);
    }

    pub(crate) fn unsubscribe(&mut self, unwanted: impl Fn(&Subscriber) -> bool) {
        self.subscribers.retain(|subscriber| !unwanted(subscriber));
    }

    pub(crate) fn listeners(&self) -> impl ExactSizeIterator<Item = &Outbox> {
        self.subscribers.iter().map(Subscriber::outbox)
    }

    /// On ACP over HTTP, the real daemon closes a stream while it writes a session's last event.
    pub(crate) fn cut_acp_http_streams(&self) {
        let dangling = format!("id: {}", self.last_id() + 1);
        let acp = self.subscribers.iter().filter(|subscriber| subscriber.connection().is_some());
        for outbox in acp.map(Subscriber::outbox).filter(|outbox| !outbox.is_websocket()) {
            outbox.send_lines(&[&dangling]);
            outbox.close(Cut::End);
        }
    }

    pub(crate) fn into_subscribers(self) -> Vec<Subscriber> {
        self.subscribers
    }
}
