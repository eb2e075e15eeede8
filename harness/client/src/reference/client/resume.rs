//! Follows a session on REST across streams that end or are cut, as proxies do to them.

use std::sync::Arc;

use futures::{StreamExt, stream};

use super::DaemonClient;
use crate::TransportType;
use crate::reference::backoff::{Backoff, RetryLimits};
use crate::reference::limits::CONNECT_ATTEMPT_TIMEOUT;
use crate::{DaemonEvent, DaemonTransport, Error, ErrorKind, EventStream, SubscribeOptions};

struct ResumingStream {
    transport: Arc<dyn DaemonTransport>,
    session: String,
    /// Holds the cursor.
    options: SubscribeOptions,
    retry_limits: RetryLimits,
    backoff: Backoff,
    events: EventStream,
    /// Whether the current stream has delivered an event.
    connected: bool,
    /// Whether the current stream has delivered an event with an id.
    cursor_advanced: bool,
}

impl DaemonClient {
    /// The events after the cursor in `from`, resubscribing when the stream is lost. A gap is
    /// always reported, as `state_resync_required`.
    pub(crate) fn resuming_events(&self, session_id: &str, from: SubscribeOptions) -> EventStream {
        let (transport, events) =
            (&self.transport, self.transport.subscribe_events(session_id, from.clone()));
        // ACP over HTTP resumes by itself, and WebSocket can't.
        let resumable = transport.transport_type() == TransportType::Rest
            && transport.supports_replay()
            && from.last_event_id.is_some();
        if !resumable {
            return events;
        }
        let resuming = Box::new(ResumingStream {
            transport: Arc::clone(transport),
            session: session_id.to_owned(),
            options: from
                .with_connect_timeout(CONNECT_ATTEMPT_TIMEOUT.min(self.endpoint.silence_limit())),
            retry_limits: self.retry_limits,
            backoff: Backoff::default(),
            events,
            connected: false,
            cursor_advanced: false,
        });
        let next = |resuming: Option<Box<ResumingStream>>| async {
            let mut resuming = resuming?;
            let item = resuming.next().await;
            let goes_on = item.as_ref().is_ok_and(|event| !event.ends_session());
            Some((item, goes_on.then_some(resuming)))
        };
        stream::unfold(Some(resuming), next).boxed()
    }
}

impl ResumingStream {
    async fn next(&mut self) -> Result<DaemonEvent, Error> {
        loop {
            let cause = match self.events.next().await {
                Some(Ok(event)) if !self.skips_replayable_events(&event) => {
                    return self.track_cursor(event);
                }
                Some(Err(error)) => error,
                _ => Error::closed("the session's events ended"),
            };
            self.events = stream::empty().boxed();
            if !self.backoff.wait(&cause, self.retry_limits).await {
                return Err(match cause.kind() {
                    ErrorKind::Timeout => Error::closed("the daemon no longer answers"),
                    _ => cause,
                });
            }
            self.events = self.transport.subscribe_events(&self.session, self.options.clone());
            (self.connected, self.cursor_advanced) = (false, false);
        }
    }

    /// Whether this event says that the stream skips events that a new stream could still get.
    fn skips_replayable_events(&self, event: &DaemonEvent) -> bool {
        match event.event_type() {
            "client_evicted" => true,
            "state_resync_required" => {
                self.cursor_advanced && event.data()["reason"] == "replay_budget_exceeded"
            }
            _ => false,
        }
    }

    fn track_cursor(&mut self, event: DaemonEvent) -> Result<DaemonEvent, Error> {
        if !std::mem::replace(&mut self.connected, true) {
            if !self.transport.supports_replay() {
                return Err(Error::closed("the transport has moved to a wire that can't replay"));
            }
            self.backoff.connected();
        }
        if event.id().is_some() {
            self.options.last_event_id = event.id();
            if !std::mem::replace(&mut self.cursor_advanced, true) {
                self.backoff.progressed();
                self.options.epoch = event.epoch().map(str::to_owned).or(self.options.epoch.take());
            }
        }
        Ok(event)
    }
}
