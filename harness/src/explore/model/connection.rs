//! The link between transport and daemon: its handshake, its loss, and `dispose`.

use std::collections::BTreeMap;

use daemon_transport::TransportType;

use super::calls::{Call, SENT};
use super::{Claim, Model, positions, require};

const FAILS: Claim = Claim::of("closed-fan-out", "When the connection dies, a pending call fails");
const STILL_FAILS: Claim =
    Claim::of("closed-fan-out", "While the daemon is unreachable, a later call fails");
const SETTLES: Claim = Claim::of("closed-fan-out", "After a loss, a call doesn't hang");
const DISPOSES: Claim = Claim::of("dispose", "Disposing is safe");
const CLOSES: Claim = Claim::of("dispose", "On ACP, dispose fails pending and later calls");
const CONNECTED: Claim = Claim::routine("connected", "A transport that works is connected");
const DISCONNECTED: Claim =
    Claim::of("connected", "On ACP, a transport that is dead or disposed is not connected");
const ONE_HANDSHAKE: Claim = Claim::routine("lazy-init", "A transport initializes once");
const SILENT: Claim = Claim::of("lazy-init", "A transport that was not used sends nothing");
const ONE_WIRE: Claim = Claim::of("fallback", "A transport stays on its wire");
const SENT_ONCE: Claim = Claim::of("fallback", "A request is never sent a second time");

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
    /// Whether the transport can't have missed the link's death.
    knows_it_died: bool,
    /// The calls that each hold keeps back, oldest first.
    held: BTreeMap<&'static str, Vec<String>>,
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
        move |call| match phase {
            Phase::Unused | Phase::Opening | Phase::Open => call.answer(),
            Phase::Stalled(op) => call.held_at = Some(op),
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

    pub(super) fn end_stall(&mut self) -> Option<()> {
        let Phase::Stalled(op) = self.link.phase else { return None };
        self.stage(format!("daemon.release: {op}"));
        self.link.phase = Phase::Opening;
        self.calls.iter_mut().for_each(Call::answer);
        self.upset("lazy-init", "a slow handshake");
        Some(())
    }

    /// Cuts one session's stream, which the transport may resume.
    pub(super) fn lose_stream(&mut self) -> Option<()> {
        require(!self.on(TransportType::AcpWs) && self.link.is_sound())?;
        let followed = self.pick(positions(&self.subscriptions, |it| it.session.is_some()))?;
        let session = self.subscriptions[followed].session?;
        let (how, id) = (self.choose(&["reset", "close"]), &self.sessions[session].id);
        self.stage(format!("daemon.sever: {{channel: session-stream, session: {id}, how: {how}}}"));
        // On `acp-http`, the transport decides what depended on the stream.
        let everything = self.on_acp();
        if everything {
            self.link.phase = Phase::Shaky;
            self.calls.iter_mut().for_each(|call| _ = call.errors.insert("any"));
        }
        for subscription in &mut self.subscriptions {
            if everything || subscription.session == Some(session) {
                subscription.endings.insert("error");
                self.sessions[subscription.session.unwrap_or(session)].log.has_gaps = true;
            }
        }
        self.upset("closed-fan-out", "its stream was lost");
        Some(())
    }

    pub(super) fn drop_connection(&mut self) -> Option<()> {
        let phase = self.link.phase;
        require(!matches!(phase, Phase::Unused | Phase::Dead(_) | Phase::Disposed))?;
        // The contract names the error only for a connection that had been made.
        let established = self.on_acp() && phase == Phase::Open;
        let ways = ["reset", "close", "half-close", "{how: {code: 1000}}", "{how: {code: 1011}}"];
        let known = match self.setting.transport {
            _ if !established => 2,
            TransportType::AcpWs => ways.len(),
            _ => 3,
        };
        let how = self.choose(&ways[..known]);
        self.stage("daemon.reach: refuse".into());
        self.stage(format!("daemon.sever: {how}"));
        let error = if established { "closed" } else { "any" };
        self.link.knows_it_died = self.subscriptions.iter().any(|it| it.is_flowing());
        self.link.held.clear();
        self.calls.iter_mut().for_each(|call| call.fail(error, FAILS));
        self.enter(Phase::Dead(error));
        Some(())
    }

    /// The daemon can be reached again. What wasn't seen to fail may now be resumed, so it is left alone.
    pub(super) fn recover(&mut self) -> Option<()> {
        require(matches!(self.link.phase, Phase::Dead(_)))?;
        self.stage("daemon.reach: up".into());
        for op in ["initialize", "upgrade", "delete-agent"] {
            let hold = format!("daemon.hold: {op}");
            if self.script.steps.iter().any(|step| step.text == hold) {
                self.stage(format!("daemon.release: {op}"));
            }
        }
        self.calls.clear();
        self.subscriptions.clear();
        self.link.phase = Phase::Shaky;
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
    fn enter(&mut self, phase: Phase) {
        self.link.phase = phase;
        self.sessions.clear();
        for subscription in &mut self.subscriptions {
            subscription.session = None;
            subscription.meet(phase);
        }
    }

    pub(super) fn check_state(&mut self) -> Option<()> {
        let (claim, state) = match self.link.phase {
            Phase::Disposed if self.on_acp() => (DISCONNECTED, "false"),
            Phase::Disposed => return None,
            _ if !self.on_acp() => (CONNECTED, "true"),
            Phase::Open if self.link.succeeded => (CONNECTED, "true"),
            Phase::Dead(_) if self.link.knows_it_died => (DISCONNECTED, "false, eventually: true"),
            _ => return None,
        };
        self.expect(claim, format!("state: {{connected: {state}}}"));
        Some(())
    }

    pub(super) fn count_handshakes(&mut self) -> Option<()> {
        match self.link.phase {
            Phase::Unused => {
                self.stage("state: {}".into());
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

    pub(super) fn count_requests(&mut self) -> Option<()> {
        require(self.link.phase != Phase::Unused)?;
        match self.pick(positions(&self.changes, |_| true)).filter(|_| self.choose(&[false, true]))
        {
            Some(change) => {
                let text = format!("daemon.saw: {{{}, atMost: 1}}", self.changes[change]);
                self.expect(SENT_ONCE, text);
            }
            None => {
                let own = self.setting.transport;
                self.expect(ONE_WIRE, format!("daemon.saw: {{wire: {{$not: {own}}}, times: 0}}"));
            }
        }
        Some(())
    }
}
