//! The consumer of one subscription.
//!
//! It always has a `next` pending, unless a scenario pauses it. A transport that stalls without one thus fails
//! `correlation`, and no other clause.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::FutureExt;
use serde_json::Value;
use tokio::sync::{mpsc, watch};
use tokio_util::task::AbortOnDropHandle;

use super::clock::Clock;
use super::{ErrorFuture, notes};
use crate::driver::protocol::Thrown;
use crate::driver::{DriverReply, RequestError};
use crate::failure::{Checked, Failure};
use crate::util::json;

/// How far the consumer reads ahead of the scenario.
const READ_AHEAD: usize = 1 << 17;

pub(crate) struct Subscription {
    handle: String,
    session: String,
    /// Asks for one more item.
    next: Arc<dyn Fn() -> DriverReply + Send + Sync>,
    clock: Clock,
    reader: Option<ReadingTask>,
    unread: VecDeque<Yielded>,
    taken: Vec<TakenEvent>,
    epoch: Option<String>,
    end: Option<End>,
    /// Set as soon as a `next` fails, however many events before it are unread.
    error: watch::Sender<Option<RequestError>>,
}

/// An event, and the names of the notes in it.
pub(crate) struct Yielded {
    pub(crate) event: Value,
    pub(crate) notes: Vec<String>,
}

impl Yielded {
    /// Whether it is a notice of this type, in whatever shape.
    pub(crate) fn is_notice(&self, kind: &str) -> bool {
        self.notes.is_empty() && json::mentions(&self.event, kind)
    }
}

/// What is kept of an event that a step has taken.
pub(crate) struct TakenEvent {
    pub(crate) id: Value,
    pub(crate) last_note: Option<String>,
    /// Whether it lets ids start over.
    pub(crate) resync: bool,
}

/// `None` is a clean end.
pub(crate) type End = Option<Thrown>;

pub(crate) enum EventOrEnd {
    Event(Yielded),
    End(End),
}

enum Arrival {
    Marker(Value),
    Item(EventOrEnd),
}

struct ReadingTask {
    /// Each with the epoch that the driver told beside it.
    arrivals: mpsc::Receiver<Checked<(Arrival, Option<String>)>>,
    stop_at_marker: Arc<AtomicBool>,
    _task: AbortOnDropHandle<()>,
}

/// The events seen so far. Only a new one is progress, since a faulty transport may repeat one forever.
#[derive(Default)]
struct SeenEvents {
    notes: HashSet<String>,
    highest_id: Option<u64>,
}

impl Subscription {
    pub(super) fn new(
        next: impl Fn() -> DriverReply + Send + Sync + 'static,
        clock: Clock,
        handle: String,
        session: &str,
    ) -> Self {
        let (reader, unread, taken, epoch, end, error) = Default::default();
        let (session, next) = (session.into(), Arc::new(next));
        let mut subscription =
            Self { handle, session, next, clock, reader, unread, taken, epoch, end, error };
        subscription.resume();
        subscription
    }

    pub(crate) fn handle(&self) -> &str {
        &self.handle
    }

    pub(crate) fn session(&self) -> &str {
        &self.session
    }

    pub(crate) fn taken(&self) -> &[TakenEvent] {
        &self.taken
    }

    /// What the transport last told `onEpoch`, as far as the consumer has read.
    pub(crate) fn epoch(&self) -> Option<&str> {
        self.epoch.as_deref()
    }

    pub(crate) fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    pub(super) fn error(&self) -> ErrorFuture {
        let mut error = self.error.subscribe();
        async move { error.wait_for(Option::is_some).await.ok()?.clone() }.boxed().shared()
    }

    /// Asks the consumer to stop at the next marker. [`Self::is_idle`] tells when it has.
    pub(crate) fn stop_at_marker(&self) {
        if let Some(reader) = &self.reader {
            reader.stop_at_marker.store(true, Ordering::SeqCst);
        }
    }

    /// Whether no `next` is pending.
    pub(crate) fn is_idle(&self) -> bool {
        self.reader.is_none()
    }

    /// Waits for one thing to arrive, keeps it unless it is a marker, and returns it if it is.
    pub(crate) async fn absorb(&mut self) -> Checked<Option<Value>> {
        let Some((arrival, epoch)) = self.resume().arrivals.recv().await.transpose()? else {
            self.reader = None;
            return Ok(None);
        };
        self.epoch = epoch.or(self.epoch.take());
        match arrival {
            Arrival::Marker(marker) => return Ok(Some(marker)),
            Arrival::Item(EventOrEnd::Event(event)) => self.unread.push_back(event),
            Arrival::Item(EventOrEnd::End(end)) => (self.reader, self.end) = (None, Some(end)),
        }
        Ok(None)
    }

    /// The next event or the end, within the deadline.
    pub(crate) async fn take(&mut self, expected: &str) -> Checked<EventOrEnd> {
        let clock = self.clock.clone();
        loop {
            // Waiting alone would never time out on a subscription that always has an event ready.
            if clock.left().is_zero() {
                return Err(clock.timeout_failure(expected));
            }
            if let Some(yielded) = self.unread.pop_front() {
                self.taken.push(TakenEvent {
                    id: yielded.event["id"].clone(),
                    last_note: yielded.notes.last().cloned(),
                    resync: yielded.is_notice("state_resync_required"),
                });
                return Ok(EventOrEnd::Event(yielded));
            }
            if let Some(end) = &self.end {
                return Ok(EventOrEnd::End(end.clone()));
            }
            // Skipping a leftover marker counts as progress. Their number is finite.
            if clock.within(expected, self.absorb()).await??.is_some() {
                clock.progress();
            }
        }
    }

    /// Sends a `next` before it returns, unless one is pending.
    fn resume(&mut self) -> &mut ReadingTask {
        self.reader.get_or_insert_with(|| {
            let next = self.next.clone();
            let next = move || next();
            let (sender, arrivals) = mpsc::channel(READ_AHEAD);
            let stop_at_marker = Arc::new(AtomicBool::new(false));
            let reading = read(
                next(),
                next,
                sender,
                stop_at_marker.clone(),
                self.error.clone(),
                self.clock.clone(),
            );
            ReadingTask {
                arrivals,
                stop_at_marker,
                _task: AbortOnDropHandle::new(tokio::spawn(reading)),
            }
        })
    }
}

async fn read(
    mut reply: DriverReply,
    next: impl Fn() -> DriverReply,
    arrivals: mpsc::Sender<Checked<(Arrival, Option<String>)>>,
    stop_at_marker: Arc<AtomicBool>,
    error: watch::Sender<Option<RequestError>>,
    clock: Clock,
) {
    let mut seen = SeenEvents::default();
    loop {
        let arrival =
            arrival(reply.await.inspect_err(|it| _ = error.send_replace(Some(it.clone()))));
        let goes_on = match &arrival {
            Ok((Arrival::Marker(_), _)) => !stop_at_marker.load(Ordering::SeqCst),
            Ok((Arrival::Item(EventOrEnd::Event(yielded)), _)) => {
                if seen.insert(yielded) {
                    clock.progress();
                }
                true
            }
            Ok((Arrival::Item(EventOrEnd::End(_)), _)) | Err(_) => false,
        };
        // Send `next` before delivering the item, so that the following step finds it pending.
        let pending = goes_on.then(&next);
        let (Ok(()), Some(pending)) = (arrivals.send(arrival).await, pending) else { return };
        reply = pending;
    }
}

impl SeenEvents {
    fn insert(&mut self, yielded: &Yielded) -> bool {
        let before = (self.notes.len(), self.highest_id);
        if yielded.notes.is_empty() {
            self.highest_id = self.highest_id.max(yielded.event["id"].as_u64());
        }
        self.notes.extend(yielded.notes.iter().cloned());
        before != (self.notes.len(), self.highest_id)
    }
}

fn arrival(outcome: Result<Value, RequestError>) -> Checked<(Arrival, Option<String>)> {
    let mut result = match outcome {
        Ok(result) => result,
        Err(RequestError::Thrown(thrown)) => {
            return Ok((Arrival::Item(EventOrEnd::End(Some(thrown))), None));
        }
        Err(error) => return Err(Failure::from_request_error("an event or an end", error)),
    };
    let epoch = result["epoch"].as_str().map(str::to_owned);
    if result["done"] == true {
        return Ok((Arrival::Item(EventOrEnd::End(None)), epoch));
    }
    // Any value of `event` is accepted here, so that a malformed one is blamed on the client.
    let Some(event) = result.get_mut("event").map(Value::take) else {
        return Err(Failure::broken(&format!(
            "broke the protocol in its result for `next`: expected {{\"event\": …}} or {{\"done\": true}}, in {}",
            json::brief(&result, 300)
        )));
    };
    if notes::is_marker(&event) {
        return Ok((Arrival::Marker(event), epoch));
    }
    Ok((Arrival::Item(EventOrEnd::Event(Yielded { notes: notes::names_in(&event), event })), epoch))
}
