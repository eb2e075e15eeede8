//! The subscribers of one session.

use crate::reference::limits::MAX_BACKLOG_BYTES;
use crate::reference::queue::{Batch, Sink, estimated_bytes};
use crate::{DaemonEvent, Error};

#[derive(Default)]
pub(super) struct Subscribers {
    sinks: Vec<Sink>,
    buffered: Option<BufferedEvents>,
}

/// Events for a subscriber that is yet to come.
#[derive(Default)]
struct BufferedEvents {
    events: Vec<DaemonEvent>,
    bytes: usize,
}

impl Subscribers {
    /// Buffers all events for the first subscriber. The daemon sends a loaded session's history
    /// only once, and a call may trigger it before anybody subscribes.
    pub(super) fn buffer_for_first_subscriber(&mut self) {
        self.buffered = Some(BufferedEvents::default());
    }

    pub(super) fn is_buffering(&self) -> bool {
        self.buffered.is_some()
    }

    pub(super) fn is_empty(&mut self) -> bool {
        while self.sinks.pop_if(|sink| sink.is_cancelled()).is_some() {}
        self.sinks.is_empty()
    }

    pub(super) fn add(&mut self, sink: Sink) {
        // Prune only when the list is about to grow, so that adding many subscribers takes linear
        // time.
        if self.sinks.len() == self.sinks.capacity() {
            self.sinks.retain(|sink| !sink.is_cancelled());
        }
        let mut batch = Batch::default();
        for event in self.buffered.take().unwrap_or_default().events {
            sink.push(event, &mut batch);
        }
        self.sinks.push(sink);
    }

    /// Takes over `other`'s subscribers and buffered events.
    pub(super) fn merge(&mut self, mut other: Self) {
        self.sinks.append(&mut other.sinks);
        self.buffered = other.buffered.filter(|_| self.sinks.is_empty());
    }

    pub(super) fn deliver(&mut self, event: DaemonEvent, batch: &mut Batch) {
        if let Some(buffered) = &mut self.buffered {
            buffered.bytes += estimated_bytes(&event);
            buffered.events.push(event);
            self.buffered.take_if(|buffered| buffered.bytes >= MAX_BACKLOG_BYTES / 2);
        } else if let [only] = &self.sinks[..] {
            if !only.push(event, batch) {
                self.sinks.clear();
            }
        } else {
            self.sinks.retain(|sink| sink.push(event.clone(), batch));
        }
    }

    pub(super) fn end(&mut self, how: &Result<(), Error>) {
        self.buffered = None;
        self.sinks.drain(..).for_each(|sink| sink.end(how.clone()));
    }
}
