//! The subscribers of one session.

use crate::reference::limits::MAX_BACKLOG;
use crate::reference::queue::{Batch, Sink, weight};
use crate::{DaemonEvent, Error};

#[derive(Default)]
pub(super) struct Audience {
    sinks: Vec<Sink>,
    kept: Option<Kept>,
}

/// Events for a subscriber that is yet to come.
#[derive(Default)]
struct Kept {
    events: Vec<DaemonEvent>,
    bytes: usize,
}

impl Audience {
    /// Keeps all events for the first subscriber. The daemon sends a loaded session's history only
    /// once, and a call may set it off before anybody subscribes.
    pub(super) fn keep_for_first(&mut self) {
        self.kept = Some(Kept::default());
    }

    pub(super) fn is_keeping(&self) -> bool {
        self.kept.is_some()
    }

    pub(super) fn is_empty(&mut self) -> bool {
        while self.sinks.pop_if(|sink| sink.has_left()).is_some() {}
        self.sinks.is_empty()
    }

    pub(super) fn admit(&mut self, sink: Sink) {
        // Pruning only when the list is about to grow keeps many joins linear.
        if self.sinks.len() == self.sinks.capacity() {
            self.sinks.retain(|sink| !sink.has_left());
        }
        let mut batch = Batch::default();
        for event in self.kept.take().unwrap_or_default().events {
            sink.push(event, &mut batch);
        }
        self.sinks.push(sink);
    }

    /// Takes in `other`'s subscribers, and what it kept.
    pub(super) fn merge(&mut self, mut other: Self) {
        self.sinks.append(&mut other.sinks);
        self.kept = other.kept.filter(|_| self.sinks.is_empty());
    }

    pub(super) fn deliver(&mut self, event: DaemonEvent, batch: &mut Batch) {
        if let Some(kept) = &mut self.kept {
            kept.bytes += weight(&event);
            kept.events.push(event);
            self.kept.take_if(|kept| kept.bytes >= MAX_BACKLOG / 2);
        } else if let [only] = &self.sinks[..] {
            if !only.push(event, batch) {
                self.sinks.clear();
            }
        } else {
            self.sinks.retain(|sink| sink.push(event.clone(), batch));
        }
    }

    pub(super) fn end(&mut self, how: &Result<(), Error>) {
        self.kept = None;
        self.sinks.drain(..).for_each(|sink| sink.end(how.clone()));
    }
}
