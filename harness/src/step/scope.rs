//! What earlier steps have defined, against which a step is checked before anything runs.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType;
use fake_daemon::Op;
use serde_json::{Value, json};

use crate::driver::protocol::{Feature, operation};
use crate::error::suggestion;
use crate::scenario::template::{self, Variables};
use crate::stage::{Bind, CAPABILITIES, DAEMON_VARIABLES, Effect, Footprint, notes};

/// Variables that the runner provides.
pub(crate) const RESERVED: [&str; 6] = ["transport", "token", "unique", "elsewhere", "timer", "i"];

/// The client that a case starts with.
pub(super) const MAIN: &str = "main";

pub(super) const MAX_NOTES: usize = 100_000;
const MAX_BYTES_SENT: usize = 256 << 20;

/// What the runner must know of a step, whichever it is.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Role {
    /// It changes the transport or the daemon, so that counts made before it need not hold after it.
    pub(crate) acts: bool,
    pub(crate) asserts: bool,
    /// It is set-up, wherever it stands.
    pub(crate) prepares: bool,
    /// What it starts goes on after it, and so does any timer of that.
    pub(crate) leaves_running: bool,
    /// Each pending `next` must reach the transport first.
    pub(crate) ends_sockets: bool,
    /// It sets an upper bound, which is checked again a moment later.
    pub(crate) bounds: bool,
}

impl Role {
    pub(super) fn acts() -> Self {
        Self { acts: true, ..Self::default() }
    }

    pub(super) fn asserts() -> Self {
        Self { asserts: true, ..Self::default() }
    }
}

/// What a case asks of the subject and of the daemon. A case that can't have it is skipped.
#[derive(Debug, Clone, Default)]
pub(crate) struct Needs {
    /// Whether the case is planned for a typed client, and not for a subject with `fetch`.
    pub(crate) typed: bool,
    /// Whether the client under test takes part. If not, the case judges the daemon, be it real or the fake.
    pub(crate) client: bool,
    /// Whether that client is a program, and not one behind a driver.
    pub(crate) program: bool,
    /// Whether the program must print the agent's answer.
    pub(crate) printed_answer: bool,
    /// Whether the program must open an event stream, because a step acts on one or counts them.
    pub(crate) event_stream: bool,
    /// Whether the program must end with success.
    pub(crate) program_success: bool,
    /// The sum of its `outlast` steps. Cases that wait longer are started sooner.
    pub(crate) waiting_ms: u64,
    /// Whether the harness's own clients take part, other than as a `bystander`.
    pub(crate) bare_clients: bool,
    /// Whether it reads `$capabilities`, which takes a request to the fake.
    pub(crate) capabilities: bool,
    /// Whether the case belongs to `audit`: it needs neither a client nor the fake's controls.
    pub(crate) audits: bool,
    /// Why the kind of subject that the case is planned for can't play it.
    pub(crate) wrong_kind: Option<String>,
    /// The operations that a typed client must have.
    pub(crate) operations: BTreeSet<String>,
    pub(crate) transports: BTreeSet<TransportType>,
    pub(crate) features: BTreeSet<Feature>,
    /// The transport whose `supportsReplay` must be true.
    pub(crate) replay: Option<TransportType>,
    /// The `supportsReplay` of the case's own transport without which no assertion would run.
    pub(crate) asserts_if_replay: Option<bool>,
    /// Why only the fake daemon will do.
    pub(crate) fake: Option<String>,
    /// Whether it makes the daemon call its model.
    pub(crate) model: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handle {
    Call,
    Subscription,
}

pub(crate) struct StepScope {
    /// Stand-ins for the values that will be bound, so that steps can be parsed now.
    variables: Variables,
    /// The stand-ins of sessions of the case's own making.
    sessions: BTreeSet<String>,
    handles: BTreeMap<String, Handle>,
    /// The `readHeaders` of each started call.
    pub(super) read_headers: BTreeMap<String, Vec<String>>,
    /// The names of the notes that `daemon.emit` has sent.
    notes: BTreeSet<String>,
    /// The steps so far as JSON, and the offset at which the current one starts.
    text: (String, usize),
    /// The harness's own clients, with their wires.
    clients: BTreeMap<String, TransportType>,
    /// The case's wire.
    wire: Option<TransportType>,
    notes_sent: usize,
    bytes_sent: usize,
    needs: Needs,
}

impl StepScope {
    pub(crate) fn new(needs: Needs, timer_ms: Option<u64>) -> Self {
        let of_daemon = DAEMON_VARIABLES.into_iter().filter(|_| needs.bare_clients);
        let provided = ["token", "unique", "elsewhere"].into_iter().chain(of_daemon);
        let provided = provided.map(|it| (it.into(), json!(format!("${it}"))));
        let timer = timer_ms.map(|timer| ("timer".into(), timer.into()));
        let variables = provided.chain(timer).collect();
        let (sessions, handles, read_headers, notes, text) = Default::default();
        let wire = needs.transports.first().copied();
        let clients = wire.map(|wire| (MAIN.into(), wire)).into_iter().collect();
        Self {
            variables,
            sessions,
            handles,
            read_headers,
            notes,
            text,
            clients,
            wire,
            notes_sent: 0,
            bytes_sent: 0,
            needs,
        }
    }

    /// Defines a client, on the case's wire unless it names another. Returns its wire.
    pub(super) fn connect(&mut self, client: &str, wire: Option<TransportType>) -> TransportType {
        let wire = wire.or(self.wire).unwrap_or(TransportType::Rest);
        self.clients.insert(client.into(), wire);
        wire
    }

    pub(super) fn wire_of(&self, client: &str) -> Result<TransportType, String> {
        self.clients.get(client).copied().ok_or_else(|| {
            format!("no client is named `{client}` here{}", suggestion(client, self.clients.keys()))
        })
    }

    pub(crate) fn into_needs(self) -> Needs {
        self.needs
    }

    /// A step's body, with stand-ins for its variables and for its large values.
    pub(crate) fn with_stand_ins(&mut self, body: &Value) -> Result<Value, String> {
        for name in template::names(body) {
            if !self.variables.contains_key(name) {
                let known = suggestion(name, self.variables.keys());
                return Err(format!(
                    "`${name}` is not bound (write `$$` for a dollar sign){known}"
                ));
            }
            self.needs.capabilities |= name == CAPABILITIES;
            if name == "elsewhere" {
                self.need_fake("it uses a second daemon");
            }
        }
        self.text.1 = self.text.0.len();
        self.text.0 += &body.to_string();
        let mut filled = template::fill_some(body, &self.variables);
        // A bound value's type is unknown until it is bound, and a cursor is the one number that may be such a value.
        const CURSOR: &str = "/subscribe/lastEventId";
        if body.pointer(CURSOR).is_some_and(|cursor| template::names(cursor).next().is_some())
            && let Some(cursor) = filled.pointer_mut(CURSOR)
        {
            *cursor = json!(0);
        }
        let bytes = crate::scenario::literal::sketch(&mut filled)?;
        self.send(0, bytes).map(|()| filled)
    }

    /// Whether an earlier step has this text in it.
    pub(super) fn mentions(&self, text: &str) -> bool {
        self.text.0[..self.text.1].contains(text)
    }

    pub(super) fn emit(&mut self, notes: impl Iterator<Item = String>) {
        self.notes.extend(notes);
    }

    /// Checks that an earlier step emits this note, or spells it out, as in a raw frame or a prompt.
    pub(super) fn note(&self, name: &str) -> Result<(), String> {
        if self.notes.contains(name) || self.mentions(&notes::note_text(name, "", 0)) {
            return Ok(());
        }
        let known = suggestion(name, self.notes.iter().take(100));
        Err(format!("no earlier step emits a note `{name}`{known}"))
    }

    /// Refuses `what`, which only these wires have, if none of the case's clients can be on one.
    pub(super) fn on_wires(&self, what: &str, wires: &[TransportType]) -> Result<(), String> {
        let chooses_its_wire = [Feature::Negotiate, Feature::AutoReconnect]
            .iter()
            .any(|it| self.needs.features.contains(it));
        let mut used = self.needs.transports.iter().chain(self.clients.values());
        match self.wire {
            Some(wire) if !chooses_its_wire && !used.any(|it| wires.contains(it)) => Err(format!(
                "`{wire}` has no {what}; leave that wire out, with `when` or `transports`"
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn need_fake(&mut self, reason: &str) {
        self.needs.fake.get_or_insert_with(|| reason.into());
    }

    /// For a step that only the fake can take.
    pub(super) fn script(&mut self, role: Role) -> Result<Role, String> {
        self.need_fake("it scripts the daemon");
        Ok(role)
    }

    /// Notes that a typed client can't play the case, because ACP has no equivalent of `what`.
    pub(super) fn need_fetch(&mut self, what: &str) {
        if self.needs.typed {
            self.needs.wrong_kind.get_or_insert_with(|| format!("it needs `fetch`, for {what}"));
        }
    }

    pub(super) fn need_typed(&mut self, what: &str) {
        if !self.needs.typed {
            let reason = || format!("it needs a typed client, for {what}");
            self.needs.wrong_kind.get_or_insert_with(reason);
        }
    }

    pub(super) fn need_printed_answer(&mut self) {
        self.needs.printed_answer = true;
    }

    pub(super) fn need_event_stream(&mut self) {
        self.needs.event_stream = true;
    }

    /// For a step that is about requests for `op`.
    pub(super) fn need_requests(&mut self, op: Option<Op>) {
        self.needs.event_stream |= op == Some(Op::Events);
    }

    pub(super) fn need_program_success(&mut self) {
        self.needs.program_success = true;
    }

    pub(super) fn need_waiting(&mut self, ms: u64) {
        self.needs.waiting_ms += ms;
    }

    pub(super) fn need_operation(&mut self, name: &str) {
        if self.needs.typed {
            let name = if name.starts_with('_') { operation::EXTENSIONS } else { name };
            self.needs.operations.insert(name.into());
        }
    }

    pub(super) fn need_feature(&mut self, feature: Feature) {
        self.need_fetch(&format!("the feature `{}`", crate::util::json::name_of(&feature)));
        self.needs.features.insert(feature);
    }

    pub(super) fn need_transport(&mut self, kind: TransportType) {
        if kind == TransportType::Rest {
            self.need_fetch("a `rest` transport");
        }
        self.needs.transports.insert(kind);
        self.needs.replay = self.needs.replay.map(|_| kind);
    }

    /// A real daemon may only be read, and changed where the case owns what it changes. Returns whether that holds.
    pub(super) fn touch(&mut self, footprint: &Footprint) -> bool {
        match footprint {
            Footprint::Nothing | Footprint::NewSession | Footprint::Session(_, Effect::Reads) => {
                true
            }
            Footprint::Anything => false,
            Footprint::Session(id, effect) => {
                self.needs.model |= *effect == Effect::CallsTheModel;
                // No daemon has a session whose id is `$unique`, so naming that one is harmless.
                self.sessions.contains(id) || id == "$unique"
            }
            Footprint::Agent(name) => name.contains("$unique"),
            Footprint::Unknown(name) => name == "$unique",
        }
    }

    pub(super) fn touch_session(&mut self, session: &str, effect: Effect) {
        if !self.touch(&Footprint::Session(session.into(), effect)) {
            self.need_fake("it uses a session that it didn't make");
        }
    }

    /// Counts what the case makes the daemon or the subject send.
    pub(super) fn send(&mut self, notes: usize, bytes: usize) -> Result<(), String> {
        self.notes_sent += notes;
        self.bytes_sent = self.bytes_sent.saturating_add(bytes);
        if self.notes_sent > MAX_NOTES || self.bytes_sent > MAX_BYTES_SENT {
            return Err(format!("a case may send at most {MAX_NOTES} notes and 256 MiB"));
        }
        Ok(())
    }

    pub(super) fn define(&mut self, name: &str, kind: Handle) {
        self.handles.insert(name.into(), kind);
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.handles.remove(name);
    }

    pub(super) fn handle(&self, name: &str, wanted: Option<Handle>) -> Result<(), String> {
        let fits = |kind: &Handle| wanted.is_none_or(|wanted| wanted == *kind);
        if self.handles.get(name).is_some_and(fits) {
            return Ok(());
        }
        let noun = match wanted {
            Some(Handle::Call) => "call",
            Some(Handle::Subscription) => "subscription",
            None => "call or subscription",
        };
        let known = self.handles.iter().filter(|(_, kind)| fits(kind)).map(|(name, _)| name);
        Err(format!("no {noun} is named `{name}` here{}", suggestion(name, known)))
    }

    /// For a step that asserts on a subscription.
    pub(super) fn reads(&self, subscription: &str) -> Result<Role, String> {
        self.handle(subscription, Some(Handle::Subscription)).map(|()| Role::asserts())
    }

    pub(super) fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    /// For a step that names a variable without a dollar sign.
    pub(super) fn read_variable(&mut self, name: &str) -> Result<(), String> {
        if self.has_variable(name) {
            self.needs.capabilities |= name == CAPABILITIES;
            return Ok(());
        }
        Err(format!("no variable is named `{name}`{}", suggestion(name, self.variables.keys())))
    }

    pub(super) fn bind_all(&mut self, bind: &Bind) -> Result<(), String> {
        bind.keys().try_for_each(|name| self.bind(name))
    }

    pub(crate) fn bind(&mut self, name: &str) -> Result<(), String> {
        if RESERVED.contains(&name) || !template::is_name(name) {
            return Err(format!("`{name}` can't be the name of a variable"));
        }
        let spelling = format!("${name}");
        self.sessions.remove(&spelling);
        self.variables.insert(name.into(), spelling.into());
        Ok(())
    }

    /// The variable will hold a session that the case has made.
    pub(super) fn own_session(&mut self, variable: &str) {
        self.sessions.insert(format!("${variable}"));
    }
}
