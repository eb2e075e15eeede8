//! A model of the contract, which turns actions into steps.
//!
//! It never learns how a race came out. For each call and subscription it keeps the outcomes that are still legal, and
//! an action only ever adds to them. An outcome is asserted once something has made it due.

mod calls;
mod connection;
mod events;
mod losses;
mod permissions;
mod replies;
mod subscriptions;
mod turns;

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType;

use self::calls::Call;
use self::connection::Link;
use self::events::Log;
use self::permissions::Permission;
use self::subscriptions::Subscription;
use self::turns::Turns;
use super::plan::{Action, FACES, Verb};
use super::script::{self, Blame, Claim, Script, Step, Upset};
use crate::scenario::Level;

/// The clauses that take the blame for some generated step.
pub(super) const CLAUSES: [&str; 17] = [
    "status-fidelity",
    "error-body",
    "lazy-init",
    "correlation",
    "fetch-timeout",
    "abort-prompt",
    "abort-ordinary",
    "permission-vote",
    "monotonic-ids",
    "event-delivery",
    "framing",
    "abort-subscription",
    "replay",
    "closed-fan-out",
    "connected",
    "dispose",
    "fallback",
];

const MAX_SESSIONS: usize = 3;

const MAKES_SESSION: Claim = Claim::routine("correlation", "A session can be created");
const KEEPS_SESSION: Claim = Claim::routine("event-delivery", "The daemon can go on");
const NAMES_ITSELF: Claim = Claim::of("connected", "The type names the transport");

/// All that a script depends on, other than its actions.
#[derive(Debug, Clone)]
pub(super) struct Setting {
    pub(super) transport: TransportType,
    pub(super) replays: bool,
    pub(super) skipped: BTreeSet<&'static str>,
}

impl Setting {
    /// Whether a failure of this step is a finding.
    pub(super) fn reports(&self, step: &Step) -> bool {
        !step.excused && !self.skipped.contains(step.blame.clause())
    }
}

struct Session {
    /// As steps write it, such as `$s1`.
    id: String,
    log: Log,
    turns: Turns,
    permissions: Vec<Permission>,
}

struct Model<'a> {
    setting: &'a Setting,
    script: Script,
    /// The action in progress, its position in the plan, and how many of its dice are used.
    action: (Action, usize, usize),
    upset: Option<Upset>,
    /// How many names of each kind were given out.
    named: BTreeMap<&'static str, usize>,
    link: Link,
    sessions: Vec<Session>,
    /// Those whose outcome no step has asserted yet.
    calls: Vec<Call>,
    subscriptions: Vec<Subscription>,
    /// Requests that change something, as `daemon.saw` knows them.
    changes: Vec<String>,
    /// What notes carry, once the framing makes that worth while.
    note_text: Option<&'static str>,
}

pub(super) fn script(setting: &Setting, actions: &[Action]) -> Script {
    let mut model = Model {
        setting,
        script: Script { transport: setting.transport, steps: Vec::new(), traits: Vec::new() },
        action: (Action { verb: Verb::Wait, dice: [0; _] }, 0, 0),
        upset: None,
        named: BTreeMap::new(),
        link: Link::default(),
        sessions: Vec::new(),
        calls: Vec::new(),
        subscriptions: Vec::new(),
        changes: Vec::new(),
        note_text: None,
    };
    for (position, &action) in actions.iter().enumerate() {
        if action.verb.clause().is_none_or(|clause| model.checks(clause)) {
            model.apply(position, action);
        }
    }
    model.action.1 = actions.len();
    model.expect(NAMES_ITSELF, script::names_itself(setting.transport));
    model.script
}

impl Model<'_> {
    fn apply(&mut self, position: usize, action: Action) {
        self.action = (action, position, 0);
        let (steps, traits) = (self.script.steps.len(), self.script.traits.len());
        self.script.traits.push((position, (action.verb, None)));
        self.perform(action.verb);
        if self.script.steps.len() == steps {
            self.script.traits.truncate(traits);
        }
    }

    /// Gives `None` if the verb doesn't apply now.
    fn perform(&mut self, verb: Verb) -> Option<()> {
        match verb {
            Verb::Stall => self.stall(),
            Verb::AddSession => self.add_session(),
            Verb::Call => self.call(),
            Verb::CallAndWait => self.call_and_wait(),
            Verb::CallHeld => self.call_held(),
            Verb::CallWithTimeout => self.call_with_timeout(),
            Verb::CallAborted => self.call_aborted(),
            Verb::CallRefused => self.call_refused(),
            Verb::CallDropped => self.call_dropped(),
            Verb::FailHandshake => self.fail_handshake(),
            Verb::Reroute => self.reroute(),
            Verb::SendJunk => self.send_junk(),
            Verb::LoseReplyStream => self.lose_reply_stream(),
            Verb::CountSockets => self.count_sockets(),
            Verb::Release => self.release(),
            Verb::Stray => self.stray(),
            Verb::Await => self.await_call(),
            Verb::StillPending => self.still_pending(),
            Verb::AbortCall => self.abort_call(),
            Verb::Prompt => self.prompt(),
            Verb::Finish => self.finish(),
            Verb::Cancel => self.cancel(),
            Verb::AbortPrompt => self.abort_prompt(),
            Verb::CountCancels => self.count_cancels(),
            Verb::Subscribe => self.subscribe(),
            Verb::Resume => self.resume(),
            Verb::Emit => self.emit(),
            Verb::Reframe => self.reframe(),
            Verb::Read => self.read(),
            Verb::CheckIds => self.check_ids(),
            Verb::Pause => self.pause(),
            Verb::Unsubscribe => self.unsubscribe(),
            Verb::Lapse => self.lapse(),
            Verb::AskPermission => self.ask_permission(),
            Verb::Vote => self.vote(),
            Verb::LoseStream => self.lose_stream(),
            Verb::Drop => self.drop_connection(),
            Verb::Recover => self.recover(),
            Verb::Dispose => self.dispose(),
            Verb::CheckState => self.check_state(),
            Verb::CountHandshakes => self.count_handshakes(),
            Verb::CountRequests => self.count_requests(),
            Verb::Wait => {
                self.stage("outlast: 20".into());
                Some(())
            }
        }
    }

    fn add_session(&mut self) -> Option<()> {
        require(self.link.is_sound() && self.sessions.len() < MAX_SESSIONS)?;
        let name = self.name("s");
        self.expect(MAKES_SESSION, format!("session: {name}"));
        self.link.succeed();
        let (log, turns, permissions) = Default::default();
        self.sessions.push(Session { id: format!("${name}"), log, turns, permissions });
        Some(())
    }

    /// One of the sessions that `fits`, on a sound link. The first is made when it is needed.
    fn session(&mut self, fits: impl Fn(&Session) -> bool) -> Option<usize> {
        require(self.link.is_sound())?;
        if self.sessions.is_empty() {
            self.add_session()?;
        }
        self.pick(positions(&self.sessions, fits))
    }

    fn on(&self, transport: TransportType) -> bool {
        self.setting.transport == transport
    }

    fn on_acp(&self) -> bool {
        !self.on(TransportType::Rest)
    }

    fn checks(&self, clause: &str) -> bool {
        !self.setting.skipped.contains(clause)
    }

    fn name(&mut self, kind: &'static str) -> String {
        let count = self.named.entry(kind).or_default();
        *count += 1;
        format!("{kind}{count}")
    }

    /// Uses the next die, for a number below `count`.
    fn roll(&mut self, count: usize) -> usize {
        let (action, _, used) = &mut self.action;
        *used += 1;
        usize::from(action.dice[*used - 1]) * count / usize::from(FACES)
    }

    /// One way to do the action. The simplest comes first.
    fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        let option = self.roll(options.len());
        let (action, position, die) = self.action;
        if option > 0 {
            self.script.traits.push((position, (action.verb, Some((die, option)))));
        }
        options[option]
    }

    /// What to do the action to. The newest counts as the simplest, since it stays the same when others are removed.
    fn pick(&mut self, candidates: Vec<usize>) -> Option<usize> {
        let from_the_end = self.roll(candidates.len());
        candidates.into_iter().nth_back(from_the_end)
    }

    fn expect(&mut self, claim: Claim, text: String) {
        self.expect_at(Level::Must, claim, text);
    }

    fn expect_at(&mut self, level: Level, claim: Claim, text: String) {
        let blame = Blame { claim, upset: self.upset.filter(|_| claim.routine), level };
        let excused = claim == KEEPS_SESSION && !self.link.is_sound();
        self.script.steps.push(Step { text, blame, excused, action: self.action.1 });
    }

    /// Adds a step that only sets the scene. It fails if the transport has given up a session.
    fn stage(&mut self, text: String) {
        self.expect(KEEPS_SESSION, text);
    }

    fn upset(&mut self, clause: &'static str, phrase: &'static str) {
        self.upset = Some(Upset { clause, phrase });
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn positions<T>(items: &[T], fits: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&position| fits(&items[position])).collect()
}

/// A YAML list, without brackets if it has one item.
fn many<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match &items[..] {
        [only] => only.clone(),
        all => format!("[{}]", all.join(", ")),
    }
}
