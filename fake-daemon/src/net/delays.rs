//! Numbers the HTTP exchanges, notes their traffic, and says which bytes must wait.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

use crate::journal::Trace;
use crate::{Direction, Flow, Op, lock};

/// Bounds the record of traffic, which a test need never take.
const RECORDED_PER_OP: usize = 3;

pub(crate) struct Delays {
    trace: Arc<Trace>,
    end: watch::Sender<Instant>,
    state: Mutex<DelayState>,
}

#[derive(Default)]
struct DelayState {
    requests: BTreeMap<Op, usize>,
    /// The delays that no bytes have met yet.
    waiting: BTreeMap<Flow, Duration>,
    traffic: BTreeMap<Flow, usize>,
}

/// The path that one exchange takes through the network.
#[derive(Clone)]
pub(crate) struct Path {
    delays: Arc<Delays>,
    socket: usize,
    op: Op,
    nth: usize,
}

impl Delays {
    pub(super) fn new(trace: Arc<Trace>) -> Self {
        Self { trace, end: watch::Sender::new(Instant::now()), state: Mutex::default() }
    }

    pub(crate) fn add(&self, flow: Flow, time: Duration) {
        *lock(&self.state).waiting.entry(flow).or_default() += time;
    }

    pub(crate) fn watch_end(&self) -> watch::Receiver<Instant> {
        self.end.subscribe()
    }

    pub(crate) fn take_traffic(&self) -> Vec<(Flow, usize)> {
        std::mem::take(&mut lock(&self.state).traffic).into_iter().collect()
    }

    /// Counts a new request for `op`.
    pub(crate) fn open_path(self: &Arc<Self>, op: Op, socket: usize) -> Path {
        let nth = *lock(&self.state).requests.entry(op).and_modify(|it| *it += 1).or_insert(1);
        Path { delays: self.clone(), socket, op, nth }
    }
}

impl Path {
    pub(super) fn response_delay(&self) -> Duration {
        let flow = Flow { op: self.op, nth: self.nth, direction: Direction::Response };
        lock(&self.delays.state).waiting.get(&flow).copied().unwrap_or_default()
    }

    /// Notes bytes that are about to pass. If they are late, returns when they may.
    pub(super) fn enter(&self, direction: Direction, bytes: usize) -> Option<Instant> {
        let Self { ref delays, socket, op, nth } = *self;
        let flow = Flow { op, nth, direction };
        let mut state = lock(&delays.state);
        if nth <= RECORDED_PER_OP {
            *state.traffic.entry(flow).or_default() += bytes;
        }
        let time = state.waiting.remove(&flow)?;
        drop(state);
        let (label, line) = (("tcp", socket), format!("late by {} ms", time.as_millis()));
        match direction {
            Direction::Request => delays.trace.inbound(label, &[&line]),
            Direction::Response => delays.trace.outbound(label, &[&line]),
        }
        let until = Instant::now() + time;
        delays.end.send_modify(|end| *end = until.max(*end));
        Some(until)
    }
}
