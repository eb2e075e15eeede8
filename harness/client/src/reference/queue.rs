//! The bounded queue between a wire's reader and one subscriber.
//!
//! A reader pushes all that it has at hand, and only then wakes the subscribers, in a [`Batch`].
//! It waits for one that lags, so a fast socket can't overrun a consumer that is merely slower.
//! On a shared wire it waits only briefly, since replies and other subscribers wait with it.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures::{FutureExt, Stream, StreamExt};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};

use super::limits::{BACKPRESSURE_BYTES, MAX_BACKLOG_BYTES, SLOW_SUBSCRIBER_WAIT};
use crate::{DaemonEvent, Error};

/// How many frames a reader handles before it wakes subscribers, however many more are at hand.
const MAX_BATCH_FRAMES: usize = 256;

/// A queue whose subscriber leaves by dropping the [`Inbox`] or by firing `cancel`.
pub(crate) fn channel(cancel: Option<&CancellationToken>) -> (Sink, Inbox) {
    let cancellation = cancel.map_or_else(CancellationToken::new, CancellationToken::child_token);
    let aborted = Box::pin(cancellation.clone().cancelled_owned());
    let queue = Arc::new(Queue { state: Mutex::default(), taken: Notify::new(), cancellation });
    (Sink(Arc::clone(&queue)), Inbox { queue, taken: VecDeque::new(), aborted, done: false })
}

/// Roughly the memory that an event holds.
pub(crate) fn estimated_bytes(event: &DaemonEvent) -> usize {
    size_of::<DaemonEvent>() + event.event_type().len() + event.raw_data().len()
}

struct Queue {
    state: Mutex<Backlog>,
    taken: Notify,
    cancellation: CancellationToken,
}

#[derive(Default)]
struct Backlog {
    events: VecDeque<DaemonEvent>,
    bytes: usize,
    end: Option<Result<(), Error>>,
    consumer: Option<Waker>,
    in_batch: bool,
    /// The reader timed out waiting for this subscriber, which has read nothing since.
    stalled: bool,
}

impl Queue {
    fn wake(&self) {
        let consumer = {
            let mut state = self.state.lock();
            state.in_batch = false;
            state.consumer.take()
        };
        if let Some(consumer) = consumer {
            consumer.wake();
        }
    }

    fn is_lagging(&self) -> bool {
        let state = self.state.lock();
        state.bytes >= BACKPRESSURE_BYTES && !state.stalled && state.end.is_none()
    }

    async fn caught_up(&self) {
        while self.is_lagging()
            && self.cancellation.run_until_cancelled(self.taken.notified()).await.is_some()
        {
        }
    }
}

/// The reader's end. Dropping it fails the subscription with the closed error.
pub(crate) struct Sink(Arc<Queue>);

impl Sink {
    /// Queues `event`. Returns false once the subscription is over.
    pub(crate) fn push(&self, event: DaemonEvent, batch: &mut Batch) -> bool {
        let mut state = self.0.state.lock();
        // Checking for cancellation takes a lock, so do it only once per batch.
        if state.end.is_some() || !state.in_batch && self.is_cancelled() {
            return false;
        }
        if state.bytes >= MAX_BACKLOG_BYTES {
            let why =
                format!("events were lost: the consumer fell {MAX_BACKLOG_BYTES} bytes behind");
            state.end = Some(Err(Error::other(why)));
            return false;
        }
        state.bytes += estimated_bytes(&event);
        state.events.push_back(event);
        batch.full |= state.bytes >= BACKPRESSURE_BYTES && !state.stalled;
        if !std::mem::replace(&mut state.in_batch, true) {
            batch.queues.push(Arc::clone(&self.0));
        }
        true
    }

    /// Ends the subscription, after what is queued. The first ending stands.
    pub(crate) fn end(&self, how: Result<(), Error>) {
        self.0.state.lock().end.get_or_insert(how);
        self.0.wake();
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.cancellation.is_cancelled()
    }

    pub(crate) async fn cancelled(&self) {
        self.0.cancellation.cancelled().await;
    }

    /// A closure that fails the subscription. Unlike a `Sink`, it does nothing when dropped.
    pub(crate) fn error_callback(&self) -> impl FnOnce(Error) + Send + use<> {
        let queue = Arc::clone(&self.0);
        move |error| Self(queue).end(Err(error))
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        self.end(Err(Error::closed("the connection to the daemon is closed")));
    }
}

/// The subscriber's end.
pub(crate) struct Inbox {
    queue: Arc<Queue>,
    taken: VecDeque<DaemonEvent>,
    aborted: Pin<Box<WaitForCancellationFutureOwned>>,
    done: bool,
}

impl Stream for Inbox {
    type Item = Result<DaemonEvent, Error>;

    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let this = self.get_mut();
        while !this.done {
            if this.queue.cancellation.is_cancelled() {
                this.done = true;
                return Poll::Ready(Some(Err(Error::aborted())));
            }
            if let Some(event) = this.taken.pop_front() {
                return Poll::Ready(Some(Ok(event)));
            }
            let mut state = this.queue.state.lock();
            if !state.events.is_empty() {
                std::mem::swap(&mut state.events, &mut this.taken);
                (state.bytes, state.stalled) = (0, false);
                drop(state);
                this.queue.taken.notify_one();
            } else if let Some(end) = &state.end {
                this.done = true;
                return Poll::Ready(end.clone().err().map(Err));
            } else {
                state.consumer = Some(cx.waker().clone());
                drop(state);
                std::task::ready!(this.aborted.poll_unpin(cx));
            }
        }
        Poll::Ready(None)
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.queue.cancellation.cancel();
        self.queue.state.lock().events = VecDeque::new();
    }
}

/// The subscribers that a reader has pushed to and not yet woken.
#[derive(Default)]
pub(crate) struct Batch {
    queues: Vec<Arc<Queue>>,
    frames: usize,
    full: bool,
    max_wait: Option<Duration>,
}

impl Batch {
    /// A batch for a wire that several subscribers or calls share, so its wait for a slow
    /// subscriber is limited. The default waits without limit.
    pub(crate) fn shared() -> Self {
        let mut batch = Self::default();
        batch.max_wait = Some(SLOW_SUBSCRIBER_WAIT);
        batch
    }

    /// The wire's next frame. Subscribers are woken before any wait for it. Cancel safe.
    pub(crate) async fn read<S: Stream + Unpin>(&mut self, wire: &mut S) -> Option<S::Item> {
        self.frames += 1;
        if !self.full
            && self.frames < MAX_BATCH_FRAMES
            && let Poll::Ready(frame) = futures::poll!(wire.next())
        {
            return frame;
        }
        self.wake();
        if self.full {
            self.wait_for_slow_subscribers().await;
        }
        self.queues.clear();
        (self.frames, self.full) = (0, false);
        wire.next().await
    }

    pub(crate) fn wake(&self) {
        self.queues.iter().for_each(|queue| queue.wake());
    }

    async fn wait_for_slow_subscribers(&self) {
        let deadline = self.max_wait.map(|max_wait| Instant::now() + max_wait);
        for queue in &self.queues {
            match deadline {
                None => queue.caught_up().await,
                Some(deadline) => {
                    if timeout_at(deadline, queue.caught_up()).await.is_err() {
                        queue.state.lock().stalled = true;
                    }
                }
            }
        }
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.wake();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    const EVENTS_IN_TWO_BACKLOGS: u64 = 2 * MAX_BACKLOG_BYTES as u64 / BACKPRESSURE_BYTES as u64;

    /// Feeds `sinks` from a wire that is never slow.
    async fn flood(sinks: Vec<Sink>, mut batch: Batch) {
        let event = DaemonEvent::from_json("big", &"1".repeat(BACKPRESSURE_BYTES));
        let mut wire = futures::stream::iter(0..EVENTS_IN_TWO_BACKLOGS);
        while let Some(id) = batch.read(&mut wire).await {
            for sink in &sinks {
                sink.push(event.clone().with_id(Some(id)), &mut batch);
            }
        }
        sinks.iter().for_each(|sink| sink.end(Ok(())));
    }

    /// How many events came, all in order, and the error after them.
    async fn count(mut inbox: Inbox) -> (u64, Option<ErrorKind>) {
        let mut seen = 0;
        while let Some(item) = inbox.next().await {
            match item {
                Ok(event) => assert_eq!(event.id(), Some(seen)),
                Err(error) => return (seen, Some(error.kind())),
            }
            seen += 1;
        }
        (seen, None)
    }

    #[tokio::test]
    async fn a_paused_consumer_is_told_of_its_loss_while_a_busy_one_gets_everything() {
        let ((to_paused, paused), (to_busy, busy)) = (channel(None), channel(None));
        let (_, busy) = tokio::join!(flood(vec![to_paused, to_busy], Batch::shared()), count(busy));
        assert_eq!(busy, (EVENTS_IN_TWO_BACKLOGS, None));
        assert_eq!(count(paused).await, (EVENTS_IN_TWO_BACKLOGS / 2, Some(ErrorKind::Other)));
    }

    #[tokio::test]
    async fn a_reader_with_one_consumer_stops_until_it_reads() {
        let (sink, inbox) = channel(None);
        let mut flood = Box::pin(flood(vec![sink], Batch::default()));
        assert!(futures::poll!(&mut flood).is_pending());
        assert_eq!(inbox.queue.state.lock().events.len(), 1);
        assert_eq!(tokio::join!(flood, count(inbox)).1, (EVENTS_IN_TWO_BACKLOGS, None));
    }
}
