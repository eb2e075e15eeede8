//! Tracks whether each mishap that a step injects ever fires. `docs/reference/scenarios.md` lists them.

use fake_daemon::{Answer, Channel, FakeDaemon, Op, Reach, Target, Wire};

use super::journal::received;
use crate::stage::Clock;
use crate::step::Step;

pub(crate) enum InjectedFault {
    /// A hold or an answer. The fake numbers these in order, and knows which have met a request.
    Rule { op: Target, optional: bool, needs_http: bool },
    /// Not a fault: the subscription may end, so faults set for its next stream need not fire.
    MayEnd,
    /// A reroute, with the number of matching requests that came before it.
    Reroute(Target, usize),
    /// A frame for which no stream was open.
    NoOpenStream,
    /// A cut or an outage. Scenarios combine these, so it is enough that one of them fires.
    Network { fired: bool },
}

impl InjectedFault {
    /// The fault that `step` injects, if any. Call this just before the step is played.
    pub(crate) async fn of(step: &Step, fake: &FakeDaemon, clock: &Clock) -> Option<Self> {
        Some(match step {
            Step::Hold(it) => Self::Rule {
                op: it.op.clone(),
                optional: it.optional || it.times == Some(0),
                needs_http: false,
            },
            Step::Answer(it) => Self::Rule {
                op: it.op.clone(),
                optional: it.optional || it.times == Some(0),
                needs_http: matches!(it.with, Answer::Http { .. } | Answer::Raw { .. }),
            },
            Step::Receive(it) if it.allows_an_end() => Self::MayEnd,
            Step::Reroute(it) if !it.optional => Self::Reroute(it.op.clone(), posted(&it.op, fake)),
            Step::Send(it) if !it.optional => {
                let stream = match it.session {
                    Some(_) => Channel::SessionStream,
                    None => Channel::ConnectionStream,
                };
                // The stream may still be opening.
                let missing =
                    || usize::from(fake.open(stream) + fake.open(Channel::Websocket) == 0);
                (!clock.watch(fake.changes(), missing).await).then_some(Self::NoOpenStream)?
            }
            Step::Sever(it) => Self::Network {
                fired: it.optional || fake.open(it.channel.unwrap_or_default()) > 0,
            },
            Step::Reach(reach) if *reach != Reach::Up => Self::Network { fired: false },
            // This step says for itself how many attempts will do.
            Step::Attempts(_) => Self::Network { fired: true },
            _ => return None,
        })
    }

    /// The injected faults that have not fired so far.
    pub(crate) fn unfired<'a>(
        all: &'a [(usize, Self)],
        fake: &FakeDaemon,
    ) -> Vec<&'a (usize, Self)> {
        let network_fired = !fake.attempts().is_empty()
            || all.iter().any(|(_, it)| matches!(it, Self::Network { fired: true }));
        let may_end = all.iter().any(|(_, it)| matches!(it, Self::MayEnd));
        let (unfired, mut rules) = (fake.unfired(), 0);
        Vec::from_iter(all.iter().filter(|(_, fault)| match fault {
            Self::Rule { op, optional, needs_http } => {
                rules += 1;
                // A message on a WebSocket uses such an answer up, and is then performed as usual.
                let wasted = || {
                    !fake.shared_operations().iter().any(|it| op.matches(it) && it.route.is_some())
                };
                let excused = *optional || (may_end && op.op() == Some(Op::Events));
                !excused && (unfired.contains(&(rules - 1)) || (*needs_http && wasted()))
            }
            Self::MayEnd => false,
            Self::Reroute(op, before) => posted(op, fake) <= *before,
            Self::NoOpenStream => true,
            Self::Network { .. } => !network_fired,
        }))
    }

    pub(crate) fn complaint(&self, step: &str) -> String {
        let missing = match self {
            Self::Rule { needs_http: true, .. } => "HTTP request",
            Self::NoOpenStream => "open stream",
            Self::Network { .. } => "connection",
            _ => "request",
        };
        let way_out = match step {
            "daemon.reach" => "say so with `daemon.attempts`",
            _ => "give it `optional: true`",
        };
        format!("no {missing} met this `{step}`; if none has to, {way_out}")
    }
}

/// Counts matching requests on `acp-http`, the only wire on which a reply can be rerouted.
fn posted(op: &Target, fake: &FakeDaemon) -> usize {
    received(fake).filter(|it| it.wire == Wire::AcpHttp && op.matches(it)).count()
}
