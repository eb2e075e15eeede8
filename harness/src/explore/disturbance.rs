//! The ways in which one case can be disturbed, and the cases that can't be.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fake_daemon::{Config, Direction, Flow};
use serde_json::{Value, json};

use crate::run::CaseResult;
use crate::scenario::{Case, PlannedStep};
use crate::step::{Actor, Step};

/// A stream that carries bytes after more steps than this is delayed only at the first ones. The rest are mostly
/// further rounds of a `repeat`.
const PLACES_PER_FLOW: usize = 8;
/// A case that moves more than this would take seconds in pieces.
const MAX_SPLIT_BYTES: usize = 64 << 10;
/// Keys that set a timer, or a queue that overflows with time. `withinMs` is here for `daemon.attempts`: a step's own
/// deadline is no part of its body.
const TIMED_KEYS: [&str; 7] = [
    "timeoutMs",
    "connectTimeoutMs",
    "probeTimeoutMs",
    "idleMs",
    "pauseMs",
    "withinMs",
    "maxQueued",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Disturbance {
    /// From the step at this position on, the next bytes of the flow are late.
    Late { position: usize, flow: Flow },
    /// Streams and replies come in pieces of a few bytes.
    Split,
}

impl Disturbance {
    /// The position of the step that it goes before.
    pub(super) fn position(self) -> usize {
        match self {
            Self::Late { position, .. } => position,
            Self::Split => 0,
        }
    }

    /// The step that brings it about.
    pub(super) fn step(self, delay: Duration) -> Value {
        match self {
            Self::Late { flow: Flow { op, nth, direction }, .. } => json!({
                "daemon.delay": {"op": op, "nth": nth, "direction": direction, "ms": delay.as_millis()}
            }),
            Self::Split => json!({"daemon.framing": {"chunk": 7, "replyChunk": 7, "fragment": 11}}),
        }
    }

    /// Completes "when …".
    pub(super) fn describe(self) -> String {
        let Self::Late { position, flow: Flow { op, nth, direction } } = self else {
            return "bytes come in small pieces".into();
        };
        let number = if nth > 1 { format!(" number {nth}") } else { String::new() };
        let part = match (direction, position) {
            (Direction::Request, 0) => "the request for",
            (Direction::Response, 0) => "the response to",
            (Direction::Request, _) => "a message to the daemon after",
            (Direction::Response, _) => "a message from the daemon after",
        };
        format!("{part} `{op}`{number} is late")
    }
}

/// Whether the case's expectations hold at any pace of the network, and it is quick enough to be played many times.
pub(super) fn can_disturb(case: &Case) -> bool {
    let limits = |it: &Config| {
        (it.idle_timeout_ms, it.permission_timeout_ms, it.max_queued, it.max_queued_bytes)
    };
    let is_timed =
        |step: &PlannedStep| TIMED_KEYS.iter().any(|key| step.body[step.name()].get(key).is_some());
    let races_a_timer = case.timer_ms.is_some()
        || limits(&case.daemon) != limits(&Config::default())
        || case.forms().flat_map(|form| &form.steps).any(is_timed);
    case.needs.client && !case.long && !case.slow && !races_a_timer
}

/// Lists the disturbances of case after case.
#[derive(Default)]
pub(super) struct Catalogue {
    /// The delays within a set-up that an earlier case has had, each with the steps up to it.
    in_set_up: HashSet<(String, Disturbance)>,
}

impl Catalogue {
    /// The disturbances of the traffic that a case had when it passed.
    pub(super) fn disturbances(&mut self, passed: &CaseResult) -> Vec<Disturbance> {
        let (case, mut places, mut all) = (&*passed.case, HashMap::new(), Vec::new());
        for traffic in &passed.traffic {
            let count = *places.entry(traffic.flow).and_modify(|it| *it += 1).or_insert(1);
            // The first bytes may come a step sooner in another run, so their delay is set from the start.
            let position = if count == 1 { 0 } else { traffic.position };
            let late = Disturbance::Late { position, flow: traffic.flow };
            let set_up = plain_set_up(case, traffic.position);
            if count <= PLACES_PER_FLOW && set_up.is_none_or(|it| self.in_set_up.insert((it, late)))
            {
                all.push(late);
            }
        }
        let bytes: usize = passed.traffic.iter().map(|traffic| traffic.bytes).sum();
        let has_framing = case.steps.iter().any(|step| step.name() == "daemon.framing");
        all.extend(
            ((1..=MAX_SPLIT_BYTES).contains(&bytes) && !has_framing).then_some(Disturbance::Split),
        );
        all
    }
}

/// Identifies the case up to this position, if the subject has only been setting up, and each step has waited for its
/// own end. Hundreds of cases start alike, and a delay there does the same to each.
fn plain_set_up(case: &Case, position: usize) -> Option<String> {
    let steps = case.steps.get(..=position)?;
    let is_plain = |step: &PlannedStep| {
        step.setup && !step.role.leaves_running && Step::actor(step.name()) == Some(Actor::Subject)
    };
    let bodies = Vec::from_iter(steps.iter().map(|step| &step.body));
    let identity = || json!([case.transport, case.needs.typed, case.daemon, bodies]).to_string();
    steps.iter().all(is_plain).then(identity)
}
