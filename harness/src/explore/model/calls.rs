//! Calls: the outcomes that each may have, and the actions on ordinary ones.

use std::collections::BTreeSet;

use daemon_transport::TransportType;

use super::connection::Phase;
use super::{Claim, Level, Model, many, positions, require};

pub(super) const OWN_REPLY: Claim = Claim::routine("correlation", "A call gets its own reply");
pub(super) const SENT: Claim = Claim::routine("correlation", "A call reaches the daemon");
const WAITS: Claim = Claim::routine("correlation", "A call waits for its reply");
const ABORTED: Claim = Claim::of("abort-ordinary", "An aborted call is rejected as aborted");
const UNSENT: Claim = Claim::of("abort-ordinary", "A call aborted beforehand is never sent");
const TIMES_OUT: Claim = Claim::of("fetch-timeout", "A positive timeout ends a call");

/// With more, one name would be a part of another.
const MAX_CALLS: usize = 9;
pub(super) const AGENTS: &str = "/workspace/agents";
/// Only calls with a short timeout use it, so its hold needs no count.
const TIMED_OP: &str = "delete-agent";

pub(super) struct Call {
    pub(super) name: String,
    /// What shows that a response is this call's.
    pub(super) reply: String,
    /// Whether the daemon may have replied.
    pub(super) answered: bool,
    /// The kinds of error that it may end with.
    pub(super) errors: BTreeSet<&'static str>,
    /// Why it must end, once it must.
    pub(super) due: Option<(Level, Claim)>,
    /// The operation whose hold keeps it waiting.
    pub(super) held_at: Option<&'static str>,
    /// The session, if it is a prompt.
    pub(super) turn_of: Option<usize>,
}

impl Call {
    /// The daemon replies.
    pub(super) fn answer(&mut self) {
        self.answered = true;
        self.due.get_or_insert((Level::Must, OWN_REPLY));
    }

    /// Something ends it with this error, unless it has ended already.
    pub(super) fn fail(&mut self, error: &'static str, claim: Claim) {
        self.errors.insert(error);
        self.due = Some((Level::Must, claim));
    }

    pub(super) fn is_aborted(&self) -> bool {
        self.errors.contains("aborted")
    }

    fn outcomes(&self) -> String {
        match (self.answered, self.errors.contains("any")) {
            (true, true) => "status: any, error: any".into(),
            (true, false) if self.errors.is_empty() => self.reply.clone(),
            (true, false) => format!("{}, error: {}", self.reply, many(&self.errors)),
            (false, true) => "error: any".into(),
            (false, false) if self.due.is_some_and(|(_, claim)| claim == TIMES_OUT) => {
                format!("error: {}, notBeforeMs: 15", many(&self.errors))
            }
            (false, false) => format!("error: {}", many(&self.errors)),
        }
    }
}

/// The daemon's refusal of an agent that doesn't exist names it, which tells whose reply it is.
fn refusal_of(name: &str) -> String {
    format!("status: any, text: {{$contains: {name}}}")
}

pub(super) fn new_agent(name: &str) -> String {
    let fields = "description: A probe, systemPrompt: Answer briefly and stop., scope: workspace";
    format!("request: POST {AGENTS}, body: {{name: {name}, {fields}}}")
}

pub(super) fn creation_of(name: &str) -> String {
    format!("op: create-agent, params: {{name: {name}}}")
}

impl Model<'_> {
    pub(super) fn call_name(&mut self) -> Option<String> {
        require(self.named.get("call") < Some(&MAX_CALLS))?;
        Some(self.name("call"))
    }

    /// Starts a call that the daemon has not answered.
    pub(super) fn start(&mut self, name: &str, request: &str, reply: String) -> &mut Call {
        self.expect(SENT, format!("start: {{as: {name}, {request}}}"));
        self.link.touch();
        let (name, errors) = (name.to_owned(), BTreeSet::new());
        self.calls.push_mut(Call {
            name,
            reply,
            answered: false,
            errors,
            due: None,
            held_at: None,
            turn_of: None,
        })
    }

    /// Starts a call that nothing holds but the state of the link, and doesn't wait until the daemon has it.
    pub(super) fn start_freely(&mut self, name: &str, request: &str, reply: String) -> &mut Call {
        let fate = self.fate_of_new_calls();
        let call = self.start(name, request, reply);
        fate(call);
        call
    }

    pub(super) fn call(&mut self) -> Option<()> {
        let name = self.call_name()?;
        let in_session = self.choose(&[None, Some("heartbeat"), None, Some("model")]);
        if in_session.is_some()
            && matches!(self.link.phase, Phase::Dead(_))
            && self.link.failed_a_call
        {
            // It may be a notification, which can only fail once the transport knows of the loss.
            self.start_freely(&name, "request: POST /session/$unique/cancel", String::new());
            return Some(());
        }
        let session = self.pick(positions(&self.sessions, |_| true));
        match in_session.zip(session.map(|session| self.sessions[session].id.clone())) {
            // On `acp-http` the reply to the second comes on the session's stream.
            Some((route, id)) => {
                let body = if route == "model" { "{modelId: scripted}" } else { "{}" };
                let request = format!("request: POST /session/{id}/{route}, body: {body}");
                self.start_freely(&name, &request, "status: 2xx".into())
            }
            None => self.start_freely(
                &name,
                &format!("request: GET {AGENTS}/{name}"),
                refusal_of(&name),
            ),
        };
        Some(())
    }

    pub(super) fn call_held(&mut self) -> Option<()> {
        require(self.link.is_sound())?;
        let name = self.call_name()?;
        let stage = match (self.choose(&[false, false, true]), self.setting.transport) {
            (true, TransportType::AcpHttp) => ", stage: ack",
            (true, TransportType::Rest) => ", stage: body",
            _ => "",
        };
        self.stage(format!("daemon.hold: {{op: create-agent{stage}, times: 1}}"));
        let reply = format!("status: 2xx, text: {{$contains: {name}}}");
        let call = self.start(&name, &new_agent(&name), reply);
        (call.held_at, call.answered) = (Some("create-agent"), stage.ends_with("ack"));
        self.expect(SENT, format!("daemon.saw: {{{}}}", creation_of(&name)));
        self.changes.push(creation_of(&name));
        self.link.hold("create-agent", name);
        Some(())
    }

    pub(super) fn call_with_timeout(&mut self) -> Option<()> {
        let name = self.call_name()?;
        let (timeout, held) = self.choose(&[(20, true), (0, true), (20, false)]);
        let held = held && self.link.is_sound();
        let request = |verb: &str| format!("request: {verb} {AGENTS}/{name}, timeoutMs: {timeout}");
        let level = if self.on_acp() { Level::Must } else { Level::Should };
        let call = if held {
            if !self.link.holds(TIMED_OP) {
                // An earlier call could still be on its way, and would be held though it was released.
                require(self.name(TIMED_OP).ends_with('1'))?;
                self.stage(format!("daemon.hold: {TIMED_OP}"));
            }
            self.link.hold(TIMED_OP, name.clone());
            let call = self.start(&name, &request("DELETE"), refusal_of(&name));
            call.held_at = Some(TIMED_OP);
            call
        } else {
            self.start_freely(&name, &request("GET"), refusal_of(&name))
        };
        if timeout > 0 {
            call.errors.extend(["timeout", "aborted"]);
            call.due.get_or_insert((level, TIMES_OUT));
            self.link.give_up();
        }
        self.upset("fetch-timeout", "a call with a timeout");
        Some(())
    }

    pub(super) fn call_aborted(&mut self) -> Option<()> {
        require(self.link.is_sound())?;
        let name = self.call_name()?;
        self.expect(
            ABORTED,
            format!("call: {{{}, aborted: true, error: aborted}}", new_agent(&name)),
        );
        self.expect(UNSENT, format!("daemon.saw: {{{}, times: 0}}", creation_of(&name)));
        self.link.touch();
        self.link.give_up();
        self.upset("abort-ordinary", "a call was aborted");
        Some(())
    }

    pub(super) fn release(&mut self) -> Option<()> {
        if self.end_stall().is_some() {
            return Some(());
        }
        let ops = self.link.held_ops();
        let op = ops[self.pick(positions(&ops, |_| true))?];
        let order = match op {
            TIMED_OP => "all",
            _ => self.choose(&["all", "reversed", "newest", "oldest"]),
        };
        self.stage(match order {
            "all" => format!("daemon.release: {op}"),
            order => format!("daemon.release: {{op: {op}, order: {order}}}"),
        });
        let released = self.link.release(op, order);
        self.calls.iter_mut().filter(|call| released.contains(&call.name)).for_each(|call| {
            call.held_at = None;
            call.answer();
        });
        Some(())
    }

    /// The daemon sends a request with the id of a pending call, or a reply that nobody waits for.
    pub(super) fn stray(&mut self) -> Option<()> {
        require(self.on_acp() && self.link.is_sound())?;
        let call =
            self.pick(positions(&self.calls, |call| call.held_at == Some("create-agent")))?;
        let message = if self.choose(&[false, true]) {
            let seen = creation_of(&self.calls[call].name);
            self.expect(SENT, format!("daemon.saw: {{{seen}, bind: {{id: rpcId}}}}"));
            "id: $id, method: fs/read_text_file, params: {path: a.txt}"
        } else {
            "id: 987654, result: {stray: true}"
        };
        self.stage(format!("daemon.send: {{rpc: {{jsonrpc: \"2.0\", {message}}}}}"));
        self.upset("correlation", "a stray message");
        Some(())
    }

    pub(super) fn await_call(&mut self) -> Option<()> {
        let position = self.pick(positions(&self.calls, |call| call.due.is_some()))?;
        let call = self.calls.remove(position);
        let (level, claim) = call.due?;
        let text = format!("await: {{call: {}, {}}}", call.name, call.outcomes());
        self.expect_at(level, claim, text);
        if call.errors.is_empty() {
            self.link.open();
        }
        self.link.failed_a_call |= !call.answered && !call.is_aborted();
        self.forget_prompt(&call);
        Some(())
    }

    pub(super) fn still_pending(&mut self) -> Option<()> {
        let waits = |call: &Call| !call.answered && call.errors.is_empty();
        let call = self.pick(positions(&self.calls, waits))?;
        self.expect(WAITS, format!("pending: {}", self.calls[call].name));
        Some(())
    }

    pub(super) fn abort_call(&mut self) -> Option<()> {
        let ordinary = |call: &Call| call.turn_of.is_none() && !call.is_aborted();
        let call = self.pick(positions(&self.calls, ordinary))?;
        self.calls[call].fail("aborted", ABORTED);
        self.expect(ABORTED, format!("abort: {}", self.calls[call].name));
        self.link.give_up();
        self.upset("abort-ordinary", "a call was aborted");
        Some(())
    }
}
