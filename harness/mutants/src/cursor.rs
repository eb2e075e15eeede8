//! The position from which an event stream resumes.

use std::sync::Arc;

use daemon_transport::SubscribeOptions;

#[derive(Clone, Default)]
pub(crate) struct Cursor {
    pub(crate) id: Option<u64>,
    pub(crate) epoch: Option<Arc<str>>,
    /// Attempts to resume since the last event with an id.
    pub(crate) attempts: usize,
}

impl Cursor {
    pub(crate) fn of(options: &SubscribeOptions) -> Self {
        let epoch = options.epoch.as_deref().map(Into::into);
        Self { id: options.last_event_id, epoch, attempts: 0 }
    }
}
