//! The timed record of a case: its steps, the driver's messages and the wire.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::util::json;
use crate::util::lock::lock;

/// As much of a message as the fake keeps of a frame.
pub(super) const TRACED_BYTES: usize = 2 << 10;
/// A trace keeps this many lines from its start, and as many from its end.
const KEPT_AT_EACH_END: usize = 150;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lane {
    /// A step of the scenario begins, or the harness remarks on something.
    Scenario,
    ToTransport,
    FromTransport,
    ToDaemon,
    FromDaemon,
}

#[derive(Debug, Clone)]
pub(crate) struct TraceLine {
    /// Since the case began.
    pub(crate) at: Duration,
    pub(crate) lane: Lane,
    /// A line of the file, a request to the driver, or a socket.
    pub(crate) channel: String,
    pub(crate) text: String,
}

/// Clones write to one trace.
#[derive(Clone)]
pub(crate) struct Tracer(Arc<Mutex<Trace>>);

impl Tracer {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Mutex::new(Trace::new())))
    }

    pub(super) fn record(&self, lane: Lane, channel: String, text: String) {
        let mut trace = self.lock();
        let at = trace.started.elapsed();
        trace.push(TraceLine { at, lane, channel, text });
    }

    pub(crate) fn record_json(&self, lane: Lane, channel: String, message: &Value) {
        self.record(lane, channel, json::brief(message, TRACED_BYTES));
    }

    /// These lines and the fake's, in order of time.
    pub(crate) fn lines(&self, frames: Vec<fake_daemon::Frame>) -> Vec<TraceLine> {
        self.lock().merged_with(frames)
    }

    fn lock(&self) -> MutexGuard<'_, Trace> {
        lock(&self.0)
    }
}

struct Trace {
    started: Instant,
    head: Vec<TraceLine>,
    /// The latest step that has left the tail. It may be the one that fails, after a flood of messages.
    step: Option<TraceLine>,
    tail: VecDeque<TraceLine>,
    dropped: usize,
}

impl Trace {
    fn new() -> Self {
        let (head, step, tail, dropped) = Default::default();
        Self { started: Instant::now(), head, step, tail, dropped }
    }

    fn push(&mut self, line: TraceLine) {
        if self.head.len() < KEPT_AT_EACH_END {
            return self.head.push(line);
        }
        if self.tail.len() == KEPT_AT_EACH_END {
            let dropped = match self.tail.pop_front() {
                Some(step) if step.lane == Lane::Scenario => self.step.replace(step),
                other => other,
            };
            self.dropped += usize::from(dropped.is_some());
        }
        self.tail.push_back(line);
    }

    /// This trace and the daemon's, in order of time, with a note where the middle is cut out.
    fn merged_with(&self, frames: Vec<fake_daemon::Frame>) -> Vec<TraceLine> {
        let wire = frames.into_iter().map(|frame| TraceLine {
            at: frame.at.saturating_duration_since(self.started),
            lane: if frame.inbound { Lane::ToDaemon } else { Lane::FromDaemon },
            channel: frame.channel,
            text: frame.text,
        });
        let own = self.head.iter().chain(&self.step).chain(&self.tail);
        let mut lines: Vec<_> = own.cloned().chain(wire).collect();
        lines.sort_by_key(|line| line.at);

        let mut merged = Self { dropped: self.dropped, ..Self::new() };
        lines.into_iter().for_each(|line| merged.push(line));
        let note = merged.tail.front().filter(|_| merged.dropped > 0).map(|next| TraceLine {
            at: next.at,
            lane: Lane::Scenario,
            channel: "…".into(),
            text: format!("{} lines are left out around here", merged.dropped),
        });
        merged.head.into_iter().chain(merged.step).chain(note).chain(merged.tail).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_outlasts_a_flood_of_messages_on_both_sides() {
        let tracer = Tracer::new();
        let flood = || {
            (0..500).for_each(|n| tracer.record_json(Lane::ToTransport, "next".into(), &n.into()))
        };
        flood();
        tracer.record_json(Lane::Scenario, "line 7".into(), &"receive".into());
        flood();
        let lines = tracer.lines(Vec::new());
        let remarks = lines.iter().filter(|line| line.lane == Lane::Scenario);
        assert_eq!(
            Vec::from_iter(remarks.map(|line| line.text.as_str())),
            [r#""receive""#, "700 lines are left out around here"]
        );
    }
}
