//! The options for one call or one subscription.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::DaemonEvent;

/// Options for one call.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct FetchOptions {
    /// Bounds the whole call. `None` takes the default, and zero means no limit.
    pub timeout: Option<Duration>,
    /// Aborts the call when it is cancelled.
    pub cancel: Option<CancellationToken>,
}

impl FetchOptions {
    /// Sets [`timeout`](Self::timeout).
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sets [`cancel`](Self::cancel).
    #[must_use]
    pub fn with_cancel(self, cancel: CancellationToken) -> Self {
        Self { cancel: Some(cancel), ..self }
    }
}

/// Options for one subscription.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SubscribeOptions {
    /// The cursor: the events after this id are replayed first. Without one, only live events come.
    pub last_event_id: Option<u64>,
    /// The [epoch](DaemonEvent::epoch) that the cursor belongs to. If the session has been loaded
    /// anew since, the stream starts with `state_resync_required`.
    pub epoch: Option<String>,
    /// How many events the daemon may queue for this subscriber, on REST.
    pub max_queued: Option<u32>,
    /// Bounds connecting, and never an open stream. Zero means no limit.
    pub connect_timeout: Option<Duration>,
    /// Ends the subscription when it is cancelled.
    pub cancel: Option<CancellationToken>,
    on_epoch: Option<OnEpoch>,
}

#[derive(Clone)]
struct OnEpoch(Arc<dyn Fn(&str) + Send + Sync>);

impl fmt::Debug for OnEpoch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("OnEpoch")
    }
}

impl SubscribeOptions {
    /// Sets [`last_event_id`](Self::last_event_id).
    #[must_use]
    pub fn with_last_event_id(self, id: u64) -> Self {
        Self { last_event_id: Some(id), ..self }
    }

    /// Sets [`epoch`](Self::epoch).
    #[must_use]
    pub fn with_epoch(self, epoch: impl Into<String>) -> Self {
        Self { epoch: Some(epoch.into()), ..self }
    }

    /// Calls `listener` with the stream's epoch as soon as it is known, before any event.
    #[must_use]
    pub fn with_on_epoch(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_epoch: Some(OnEpoch(Arc::new(listener))), ..self }
    }

    /// For a transport to call when a stream's `X-Qwen-Event-Epoch` has come.
    pub fn report_epoch(&self, epoch: &str) {
        if let Some(OnEpoch(listener)) = &self.on_epoch {
            listener(epoch);
        }
    }

    /// Moves the cursor and its epoch to `event`. An event without an id moves nothing.
    #[must_use]
    pub fn after(self, event: &DaemonEvent) -> Self {
        match event.id() {
            None => self,
            id => Self { last_event_id: id, epoch: event.epoch().map(str::to_owned), ..self },
        }
    }

    /// Sets [`max_queued`](Self::max_queued).
    #[must_use]
    pub fn with_max_queued(self, events: u32) -> Self {
        Self { max_queued: Some(events), ..self }
    }

    /// Sets [`connect_timeout`](Self::connect_timeout).
    #[must_use]
    pub fn with_connect_timeout(self, timeout: Duration) -> Self {
        Self { connect_timeout: Some(timeout), ..self }
    }

    /// Sets [`cancel`](Self::cancel).
    #[must_use]
    pub fn with_cancel(self, cancel: CancellationToken) -> Self {
        Self { cancel: Some(cancel), ..self }
    }
}
