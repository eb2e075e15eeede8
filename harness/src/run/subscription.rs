//! The consumer of one subscription.
//!
//! It always has a `next` pending, unless a scenario pauses it. A transport that stalls without one thus fails
//! `correlation`, and no other clause.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::link::Link;
use super::notes;
use super::stop::{Checked, Stop};
use crate::driver::{Fault, Reply};
use crate::json;
use crate::protocol::{Request, Thrown};

/// How far the consumer reads ahead of the scenario.
const READ_AHEAD: usize = 1 << 17;

pub(super) struct Subscription {
    pub(super) handle: String,
    pub(super) session: String,
    /// The id of each event that steps have taken, the notes in it, and whether it lets ids start over.
    pub(super) taken: Vec<Taken>,
    link: Link,
    reader: Option<Reader>,
    unread: VecDeque<Value>,
    end: Option<End>,
}

pub(super) struct Taken {
    pub(super) id: Value,
    pub(super) notes: Vec<String>,
    pub(super) resync: bool,
}

/// `None` is a clean end.
pub(super) type End = Option<Thrown>;

pub(super) enum Item {
    Event(Value),
    End(End),
}

struct Reader {
    arrivals: mpsc::Receiver<Result<Option<Value>, Fault>>,
    stop_at_marker: Arc<AtomicBool>,
    _task: AbortOnDropHandle<()>,
}

impl Subscription {
    pub(super) fn new(link: Link, handle: String, session: String) -> Self {
        let mut subscription = Self {
            handle,
            session,
            taken: Vec::new(),
            link,
            reader: None,
            unread: VecDeque::new(),
            end: None,
        };
        subscription.resume();
        subscription
    }

    /// Sends a `next` before it returns, unless one is pending.
    fn resume(&mut self) -> &mut Reader {
        self.reader.get_or_insert_with(|| {
            let (link, request) =
                (self.link.clone(), Request::Next { subscription: self.handle.clone() });
            let ((sender, arrivals), stop_at_marker) =
                (mpsc::channel(READ_AHEAD), Arc::new(AtomicBool::new(false)));
            let first = link.send(request.clone());
            let task = tokio::spawn(read(
                first,
                move || link.send(request.clone()),
                sender,
                stop_at_marker.clone(),
            ));
            Reader { arrivals, stop_at_marker, _task: AbortOnDropHandle::new(task) }
        })
    }

    /// Asks the consumer to stop at the next marker. [`Self::is_idle`] tells when it has.
    pub(super) fn stop_at_marker(&self) {
        self.reader.iter().for_each(|reader| reader.stop_at_marker.store(true, Ordering::SeqCst));
    }

    /// Whether no `next` is pending.
    pub(super) fn is_idle(&self) -> bool {
        self.reader.is_none()
    }

    pub(super) fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    /// Waits for one thing to arrive, keeps it unless it is a marker, and returns it if it is.
    pub(super) async fn absorb(&mut self) -> Checked<Option<Value>> {
        match self.resume().arrivals.recv().await {
            Some(Ok(Some(event))) if notes::is_marker(&event) => return Ok(Some(event)),
            Some(Ok(Some(event))) => self.unread.push_back(event),
            Some(Ok(None)) => (self.reader, self.end) = (None, Some(None)),
            Some(Err(Fault::Thrown(thrown))) => {
                (self.reader, self.end) = (None, Some(Some(thrown)))
            }
            Some(Err(Fault::Broken(how))) => return Err(Stop::broken(&how)),
            None => self.reader = None,
        }
        Ok(None)
    }

    pub(super) async fn take(&mut self) -> Checked<Item> {
        loop {
            if let Some(event) = self.unread.pop_front() {
                let resync = json::mentions(&event, "state_resync_required");
                self.taken.push(Taken {
                    id: event["id"].clone(),
                    notes: notes::names_in(&event),
                    resync,
                });
                return Ok(Item::Event(event));
            }
            if let Some(end) = &self.end {
                return Ok(Item::End(end.clone()));
            }
            self.absorb().await?;
        }
    }
}

async fn read(
    mut reply: Reply,
    next: impl Fn() -> Reply,
    arrivals: mpsc::Sender<Result<Option<Value>, Fault>>,
    stop_at_marker: Arc<AtomicBool>,
) {
    loop {
        let arrival = reply.await.and_then(event_or_end);
        let goes_on = matches!(&arrival, Ok(Some(event)) if !(stop_at_marker.load(Ordering::SeqCst) && notes::is_marker(event)));
        // Asked first, so that the next step finds it pending.
        let pending = goes_on.then(&next);
        let (Ok(()), Some(pending)) = (arrivals.send(arrival).await, pending) else { return };
        reply = pending;
    }
}

fn event_or_end(mut result: Value) -> Result<Option<Value>, Fault> {
    if result["done"] == true {
        return Ok(None);
    }
    match result.get_mut("event").filter(|event| event.is_object()) {
        Some(event) => Ok(Some(event.take())),
        None => Err(Fault::Broken(format!(
            "broke the protocol in its result for `next`: expected {{\"event\": {{…}}}} or {{\"done\": true}}, in {}",
            json::brief(&result, 300)
        ))),
    }
}
