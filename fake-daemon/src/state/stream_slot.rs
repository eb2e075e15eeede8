//! The place for an ACP connection's stream, or for one of its sessions' streams. It buffers
//! replies while no stream is attached.

use std::time::Duration;

use tokio::time::Instant;

/// How long a client has to reopen a lost stream.
const RECONNECT_GRACE_PERIOD: Duration = Duration::from_secs(10);
const MAX_BUFFERED_REPLIES: usize = 256;

#[derive(Default)]
pub(crate) struct StreamSlot {
    state: SlotState,
    waiting: Vec<WaitingReply>,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum SlotState {
    #[default]
    NoneYet,
    Stream(u64),
    GraceUntil(Instant),
    Lapsed,
}

pub(crate) struct WaitingReply {
    /// The id of the event that it follows in a replay.
    pub(crate) after: u64,
    pub(crate) text: String,
}

impl StreamSlot {
    pub(super) fn on(stream: Option<u64>) -> Self {
        Self { state: stream.map_or(SlotState::NoneYet, SlotState::Stream), waiting: Vec::new() }
    }

    pub(crate) fn stream(&self) -> Option<u64> {
        match self.state {
            SlotState::Stream(stream) => Some(stream),
            _ => None,
        }
    }

    /// Returns the replies that waited for a stream.
    pub(crate) fn attach(&mut self, stream: u64) -> Vec<WaitingReply> {
        self.state = SlotState::Stream(stream);
        std::mem::take(&mut self.waiting)
    }

    /// Starts the grace period, unless a newer stream has replaced this one.
    pub(crate) fn detach(&mut self, stream: u64) {
        if self.stream() == Some(stream) {
            self.state = SlotState::GraceUntil(Instant::now() + RECONNECT_GRACE_PERIOD);
        }
    }

    /// Buffers a reply for the next stream. Returns false if the buffer is over its limit.
    pub(crate) fn buffer_reply(&mut self, reply: WaitingReply) -> bool {
        self.waiting.push(reply);
        self.waiting.len() <= MAX_BUFFERED_REPLIES
    }

    pub(super) fn has_lapsed(&mut self, is_due: impl Fn(Instant) -> bool) -> bool {
        if matches!(self.state, SlotState::GraceUntil(end) if is_due(end)) {
            self.state = SlotState::Lapsed;
        }
        self.state == SlotState::Lapsed
    }

    pub(super) fn is_in_use(&self) -> bool {
        matches!(self.state, SlotState::Stream(_) | SlotState::GraceUntil(_))
    }
}
