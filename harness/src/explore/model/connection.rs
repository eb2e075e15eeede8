//! The link between transport and daemon: its state, its handshake, and `dispose`.

use std::collections::BTreeMap;

use daemon_transport::TransportType;

use super::calls::{AGENTS, Call, SENT};
use super::{Claim, Level, Model, positions, require};

const STILL_FAILS: Claim =
    Claim::of("closed-fan-out", "While the daemon is unreachable, a later call fails");
pub(super) const SETTLES: Claim = Claim::of("closed-fan-out", "After a loss, a call doesn't hang");
const DISPOSES: Claim = Claim::of("dispose", "Disposing is safe");
const CLOSES: Claim = Claim::of("dispose", "On ACP, dispose fails pending and later calls");
const CONNECTED: Claim = Claim::routine("connected", "A transport that works is connected");
const DISCONNECTED: Claim =
    Claim::of("connected", "On ACP, a transport that is dead or disposed is not connected");
const ONE_HANDSHAKE: Claim = Claim::routine("lazy-init", "A transport initializes once");
const SILENT: Claim = Claim::of("lazy-init", "A transport that was not used sends nothing");
const ONE_WIRE: Claim = Claim::of("fallback", "A transport stays on its wire");
pub(super) const SENT_ONCE: Claim = Claim::of("fallback", "A request is never sent a second time");
const GIVES_UP: Claim = Claim::of("lazy-init", "A call whose handshake fails doesn't hang");
const TRIES_AGAIN: Claim =
    Claim::of("lazy-init", "After a failed handshake, the next call tries again");
const NO_REPLAY: Claim = Claim::of("replay", "On WebSocket, supportsReplay is false");
const FREES_ALL: Claim = Claim::of("dispose", "On ACP, dispose releases the sockets");
const FREES_STREAM: Claim =
    Claim::of("abort-subscription", "On REST, a subscription that has ended releases its socket");

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(super) enum Phase {
    #[default]
    Unused,
    /// The daemon holds this part of the handshake.
    Stalled(&'static str),
    /// Used, with no sign yet that the handshake is over.
    Opening,
    Open,
    /// Something was lost and the daemon can be reached, so the transport may fail or carry on.
    Shaky,
    /// Every socket was cut, and the daemon refuses new ones. Holds the error that this gives.
    Dead(&'static str),
    Disposed,
}

#[derive(Default)]
pub(super) struct Link {
    pub(super) phase: Phase,
    succeeded: bool,
    /// A handshake that nobody waits for any more may be given up, and another made.
    may_shake_again: bool,
    /// Two signs that the transport can't miss the link's death.
    pub(super) died_under_a_subscriber: bool,
    pub(super) failed_a_call: bool,
    /// The calls that each hold keeps back, oldest first.
    pub(super) held: BTreeMap<&'static str, Vec<String>>,
}

impl Link {
    /// Whether a call made now must reach the daemon and be answered.
    pub(super) fn is_sound(&self) -> bool {
        matches!(self.phase, Phase::Unused | Phase::Opening | Phase::Open)
    }

    pub(super) fn touch(&mut self) {
        if self.phase == Phase::Unused {
            self.phase = Phase::Opening;
        }
    }

    /// A reply has come.
    pub(super) fn open(&mut self) {
        if self.is_sound() {
            self.phase = Phase::Open;
        }
    }

    pub(super) fn succeed(&mut self) {
        self.open();
        self.succeeded = true;
    }

    /// A caller stops waiting.
    pub(super) fn give_up(&mut self) {
        self.may_shake_again |= self.phase != Phase::Open;
    }

    pub(super) fn hold(&mut self, op: &'static str, call: String) {
        self.held.entry(op).or_default().push(call);
    }

    pub(super) fn holds(&self, op: &str) -> bool {
        self.held.contains_key(op)
    }

    pub(super) fn held_ops(&self) -> Vec<&'static str> {
        self.held.keys().copied().collect()
    }

    /// The calls whose replies a `daemon.release` sends.
    pub(super) fn release(&mut self, op: &'static str, order: &str) -> Vec<String> {
        let mut held = self.held.remove(op).unwrap_or_default();
        let released = match order {
            "oldest" => vec![held.remove(0)],
            "newest" => held.split_off(held.len() - 1),
            _ => std::mem::take(&mut held),
        };
        self.held.extend((!held.is_empty()).then_some((op, held)));
        released
    }
}

impl Model<'_> {
    /// What the state of the link does to a call that starts now.
    pub(super) fn fate_of_new_calls(&self) -> impl FnOnce(&mut Call) + use<> {
        let (phase, on_acp) = (self.link.phase, self.on_acp());
        // The daemon takes a WebSocket's messages in order, so a call need not wait for `initialize`'s reply.
        let may_go_ahead =
            self.setting.transport == TransportType::AcpWs && phase == Phase::Stalled("initialize");
        move |call| match phase {
            Phase::Unused | Phase::Opening | Phase::Open => call.answer(),
            Phase::Stalled(op) => (call.held_at, call.answered) = (Some(op), may_go_ahead),
            Phase::Dead(error) => call.fail(error, STILL_FAILS),
            Phase::Disposed if on_acp => call.fail("closed", CLOSES),
            Phase::Disposed | Phase::Shaky => {
                call.answer();
                call.fail("any", if phase == Phase::Shaky { SETTLES } else { DISPOSES });
            }
        }
    }

    pub(super) fn stall(&mut self) -> Option<()> {
        require(self.on_acp() && self.link.phase == Phase::Unused)?;
        let upgrade = self.on(TransportType::AcpWs) && self.choose(&[false, true]);
        let op = if upgrade { "upgrade" } else { "initialize" };
        self.stage(format!("daemon.hold: {op}"));
        self.link.phase = Phase::Stalled(op);
        self.call()?;
        self.expect(SENT, format!("daemon.saw: {op}"));
        Some(())
    }

    pub(super) fn fail_handshake(&mut self) -> Option<()> {
        require(self.on_acp() && self.link.phase == Phase::Unused && self.checks("lazy-init"))?;
        let with = self.choose(&["error: {}", "drop: reset", "http: {status: 404}"]);
        let upgrade = self.on(TransportType::AcpWs) && with.starts_with("http");
        let op = if upgrade { "upgrade" } else { "initialize" };
        self.stage(format!("daemon.answer: {{op: {op}, times: 1, with: {{{with}}}}}"));
        self.expect(GIVES_UP, format!("call: {{request: GET {AGENTS}, status: any, error: any}}"));
        let again = format!("call: {{request: GET {AGENTS}, status: 2xx}}");
        self.expect_at(Level::Should, TRIES_AGAIN, again);
        self.link.give_up();
        self.link.succeed();
        Some(())
    }

    pub(super) fn end_stall(&mut self) -> Option<()> {
        let Phase::Stalled(op) = self.link.phase else { return None };
        self.stage(format!("daemon.release: {op}"));
        self.link.phase = Phase::Opening;
        self.calls.iter_mut().for_each(Call::answer);
        self.upset("lazy-init", "a slow handshake");
        Some(())
    }

    pub(super) fn dispose(&mut self) -> Option<()> {
        self.expect(DISPOSES, "dispose".into());
        if self.on_acp() {
            self.calls.iter_mut().for_each(|call| call.fail("closed", CLOSES));
        } else {
            // It may do nothing, or anything.
            self.calls.clear();
            self.subscriptions.clear();
            self.link.held.clear();
        }
        self.enter(Phase::Disposed);
        Some(())
    }

    /// Enters a phase in which the daemon may unload the sessions.
    pub(super) fn enter(&mut self, phase: Phase) {
        self.link.phase = phase;
        self.sessions.clear();
        for subscription in &mut self.subscriptions {
            subscription.session = None;
            subscription.meet(phase);
        }
    }

    pub(super) fn check_state(&mut self) -> Option<()> {
        if self.on(TransportType::AcpWs)
            && self.checks("replay")
            && self.choose(&[false, false, true])
        {
            self.expect(NO_REPLAY, "state: {supportsReplay: false}".into());
            return Some(());
        }
        let (claim, state) = match self.link.phase {
            Phase::Disposed if self.on_acp() => (DISCONNECTED, "false"),
            Phase::Disposed => return None,
            _ if !self.on_acp() => (CONNECTED, "true"),
            Phase::Open if self.link.succeeded => (CONNECTED, "true"),
            Phase::Dead(_) if self.link.died_under_a_subscriber || self.link.failed_a_call => {
                (DISCONNECTED, "false, eventually: true")
            }
            _ => return None,
        };
        self.expect(claim, format!("state: {{connected: {state}}}"));
        Some(())
    }

    pub(super) fn count_handshakes(&mut self) -> Option<()> {
        match self.link.phase {
            Phase::Unused => {
                self.stage("transport: {}".into());
                self.expect(SILENT, "daemon.saw: {times: 0}".into());
            }
            Phase::Stalled(_) | Phase::Opening | Phase::Open => {
                require(self.on_acp() && !self.link.may_shake_again)?;
                self.expect(ONE_HANDSHAKE, "daemon.saw: {op: initialize, atMost: 1}".into());
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn count_sockets(&mut self) -> Option<()> {
        let released = self.link.phase == Phase::Disposed && self.link.succeeded;
        let (claim, channel) = match self.setting.transport {
            TransportType::AcpWs if released => (FREES_ALL, "websocket"),
            TransportType::AcpHttp if released => (FREES_ALL, "connection-stream"),
            TransportType::Rest if self.link.is_sound() && self.subscriptions.is_empty() => {
                require(self.named.contains_key("sub"))?;
                (FREES_STREAM, "session-stream")
            }
            _ => return None,
        };
        self.expect_at(
            Level::Should,
            claim,
            format!("daemon.open: {{channel: {channel}, count: 0}}"),
        );
        Some(())
    }

    pub(super) fn count_requests(&mut self) -> Option<()> {
        require(self.link.phase != Phase::Unused)?;
        match self.pick(positions(&self.changes, |_| true)).filter(|_| self.choose(&[false, true]))
        {
            Some(change) => {
                let text = format!("daemon.saw: {{{}, atMost: 1}}", self.changes[change]);
                self.expect(SENT_ONCE, text);
            }
            None => {
                // Routes that have no ACP method may go over plain HTTP.
                let ops =
                    "{$oneOf: [list-agents, get-agent, create-agent, prompt, cancel, events]}";
                let own = self.setting.transport;
                let seen = format!("op: {ops}, wire: {{$not: {own}}}, times: 0");
                self.expect(ONE_WIRE, format!("daemon.saw: {{{seen}}}"));
            }
        }
        Some(())
    }
}
