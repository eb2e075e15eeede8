//! Subscriptions: what each must yield next, and how it may end.

use std::collections::BTreeSet;

use daemon_transport::TransportType;

use super::connection::Phase;
use super::events::Due;
use super::{Claim, Level, Model, many, positions, require};

const FLOWS: Claim = Claim::routine("event-delivery", "Events flow to a subscriber");
const DELIVERS: Claim =
    Claim::routine("event-delivery", "A subscriber gets its session's events in order, once each");
const PASSES_NOTICE: Claim = Claim::of("replay", "The daemon's word on a replay passes through");
const IDS: Claim = Claim::of("monotonic-ids", "Ids increase, and on SSE they are the daemon's own");
const STOPS: Claim = Claim::of("abort-subscription", "Aborting or leaving a subscription ends it");
const KEEPS_SESSION: Claim =
    Claim::of("abort-subscription", "The session stays usable when its subscriptions have ended");
const FAILS: Claim = Claim::of("closed-fan-out", "When the connection dies, a subscription fails");
const DISPOSED: Claim = Claim::of("dispose", "On ACP, dispose ends subscriptions");

const MAX_SUBSCRIPTIONS: usize = 4;

pub(super) struct Subscription {
    pub(super) name: String,
    /// `None` once the daemon may no longer have it.
    pub(super) session: Option<usize>,
    pub(super) due: Vec<Due>,
    pub(super) start: Start,
    /// The ways in which it may end.
    pub(super) endings: BTreeSet<&'static str>,
    /// Why it must end, once it must.
    must_end: Option<Claim>,
    pub(super) paused: bool,
    pub(super) has_yielded: bool,
}

/// What is known of the first notes that a subscription yields.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// They are the due ones.
    Exact,
    /// Older ones may come first, which were on their way along a shared stream.
    Stale,
    /// It may not have connected yet, so any may be missing.
    Unknown,
}

impl Subscription {
    /// Whether it must deliver what is emitted now.
    pub(super) fn is_flowing(&self) -> bool {
        self.start != Start::Unknown && self.endings.is_empty()
    }

    /// Takes what a phase of the link does to subscriptions, old or new.
    pub(super) fn meet(&mut self, phase: Phase) {
        let (endings, claim): (&[_], _) = match phase {
            Phase::Dead("closed") => (&["closed"], FAILS),
            Phase::Dead(_) => (&["error"], FAILS),
            Phase::Disposed => (&["clean", "error"], DISPOSED),
            _ => return,
        };
        self.endings.extend(endings);
        self.must_end = Some(claim);
    }

    fn is_readable(&self) -> bool {
        // `next` skips stale notes, but allows no ending.
        self.must_end.is_some() || self.start == Start::Exact || self.is_flowing()
    }
}

impl Model<'_> {
    pub(super) fn subscribe(&mut self) -> Option<()> {
        require(self.subscriptions.len() < MAX_SUBSCRIPTIONS)?;
        if !self.link.is_sound() {
            return self.subscribe_in_vain();
        }
        let session = self.session(|_| true)?;
        let live = self.choose(&[true, true, true, false]);
        let unasked = live && self.on(TransportType::AcpWs) && self.choose(&[false, false, true]);
        self.follow(session, None, live);
        if unasked {
            let step = self.script.steps.last_mut()?;
            step.text.insert_str(step.text.len() - 1, ", attach: false");
            step.blame.level = Level::Should;
        }
        Some(())
    }

    /// Subscribes while the link is stalled or gone, to a session that the daemon would refuse.
    fn subscribe_in_vain(&mut self) -> Option<()> {
        let phase = self.link.phase;
        require(self.on_acp() && phase != Phase::Shaky)?;
        let subscription = self.open_subscription("session: $unique, live: false", Level::Must);
        if matches!(phase, Phase::Stalled(_)) {
            subscription.endings.insert("error");
        }
        subscription.meet(phase);
        Some(())
    }

    pub(super) fn resume(&mut self) -> Option<()> {
        require(self.subscriptions.len() < MAX_SUBSCRIPTIONS)?;
        let session = self.session(|_| true)?;
        let cursor = self.cursor(session);
        let live = self.choose(&[true, true, false]);
        self.upset("replay", "a subscription with a cursor");
        let subscription = self.follow(session, Some(&cursor.text), live);
        if self.setting.replays {
            let subscription = &mut self.subscriptions[subscription];
            (subscription.start, subscription.due) = (Start::Exact, cursor.replayed);
            // Where it comes among the notes is known only if none was emitted while connecting.
            subscription.due.extend(live.then_some(Due::Notice("replay_complete")));
            self.sessions[session].log.has_gaps |= !live;
            self.sessions[session].permissions.retain(|permission| !permission.is_settled);
        }
        Some(())
    }

    fn follow(&mut self, session: usize, cursor: Option<&str>, live: bool) -> usize {
        let shares_a_stream = self.on_acp()
            && self.sessions.iter().enumerate().any(|(other, it)| {
                it.log.has_notes && (other == session || self.on(TransportType::AcpWs))
            });
        let has_company = self.subscriptions.iter().any(|it| it.session == Some(session));
        let may_overtake_a_cursor = self.sessions[session].log.has_gaps && self.on_acp();
        let log = &mut self.sessions[session].log;
        log.is_lenient |=
            has_company && self.setting.replays && (cursor.is_some() || may_overtake_a_cursor);
        log.was_followed |= live;

        let mut fields = format!("session: {}", self.sessions[session].id);
        fields.extend(cursor.map(|cursor| format!(", lastEventId: {cursor}")));
        fields.extend((!live).then_some(", live: false"));
        let subscription = self.open_subscription(&fields, self.level_of(Some(session)));
        subscription.session = Some(session);
        if live {
            subscription.start = if shares_a_stream { Start::Stale } else { Start::Exact };
        }
        self.subscriptions.len() - 1
    }

    fn open_subscription(&mut self, fields: &str, level: Level) -> &mut Subscription {
        let name = self.name("sub");
        self.expect_at(level, FLOWS, format!("subscribe: {{as: {name}, {fields}}}"));
        self.subscriptions.push_mut(Subscription {
            name,
            session: None,
            due: Vec::new(),
            start: Start::Unknown,
            endings: BTreeSet::new(),
            must_end: None,
            paused: false,
            has_yielded: false,
        })
    }

    pub(super) fn level_of(&self, session: Option<usize>) -> Level {
        let lenient = session.is_some_and(|session| self.sessions[session].log.is_lenient);
        if lenient { Level::Should } else { Level::Must }
    }

    pub(super) fn read(&mut self) -> Option<()> {
        let position = self.pick(positions(&self.subscriptions, Subscription::is_readable))?;
        let subscription = &self.subscriptions[position];
        let (session, must_end) = (subscription.session, subscription.must_end);
        if let Some(claim) = must_end {
            let Subscription { name, endings, .. } = self.subscriptions.remove(position);
            let text = format!("ends: {{from: {name}, with: {}}}", many(endings));
            self.expect_at(self.level_of(session), claim, text);
            return Some(());
        }
        let checks_notices = self.choose(&[false, true]);
        self.read_all(position, checks_notices)
    }

    pub(super) fn read_all(&mut self, position: usize, checks_notices: bool) -> Option<()> {
        let subscription = &mut self.subscriptions[position];
        subscription.paused = false;
        // Ending on a note of the session leaves no repeat of a workspace note for the next read.
        if !matches!(subscription.due.last(), Some(Due::Note(_))) {
            let session = subscription.session?;
            self.emit_fence(session);
        }
        self.receive(position, checks_notices);
        Some(())
    }

    fn receive(&mut self, position: usize, checks_notices: bool) {
        let subscription = &mut self.subscriptions[position];
        let (from, session) = (subscription.name.clone(), subscription.session);
        let (mut due, start) = (std::mem::take(&mut subscription.due), subscription.start);
        let (may_end, level) = (!subscription.endings.is_empty(), self.level_of(session));
        self.subscriptions[position].start = Start::Exact;
        self.subscriptions[position].has_yielded |= !may_end;

        if start == Start::Stale
            && let Some(first) = due.iter().position(|due| matches!(due, Due::Note(_)))
            && let Some(Due::Note(note)) = due.drain(..=first).next_back()
        {
            let text = format!("next: {{from: {from}, containing: \"[note {note}]\"}}");
            self.expect_at(level, DELIVERS, text);
        }
        due.retain(|due| !matches!(due, Due::Notice(_)) || (checks_notices && !may_end));
        let is_notice = |due: &Due| matches!(due, Due::Notice(_));
        for run in due.chunk_by(|a, b| !is_notice(a) && !is_notice(b)) {
            if let [Due::Notice(notice)] = run {
                let text = format!("next: {{from: {from}, containing: {notice}}}");
                self.expect_at(level, PASSES_NOTICE, text);
                continue;
            }
            let notes = run.iter().filter_map(|due| match due {
                Due::Note(name) | Due::WorkspaceNote(name) => Some(name),
                Due::Notice(_) => None,
            });
            let mut fields = format!("from: {from}, notes: {}", many(notes));
            let repeats = self.on(TransportType::AcpWs)
                && self.sessions.len() > 1
                && run.iter().any(|due| matches!(due, Due::WorkspaceNote(_)));
            fields.extend(repeats.then(|| format!(", upTo: {}", self.sessions.len())));
            fields.extend(
                may_end.then(|| format!(", or: {}", many(&self.subscriptions[position].endings))),
            );
            self.expect_at(level, DELIVERS, format!("receive: {{{fields}}}"));
        }
    }

    pub(super) fn check_ids(&mut self) -> Option<()> {
        let position = self.pick(positions(&self.subscriptions, |it| it.has_yielded))?;
        let Subscription { name, session, .. } = &self.subscriptions[position];
        self.expect_at(self.level_of(*session), IDS, format!("ids: {name}"));
        Some(())
    }

    pub(super) fn pause(&mut self) -> Option<()> {
        let position =
            self.pick(positions(&self.subscriptions, |it| it.is_flowing() && !it.paused))?;
        self.subscriptions[position].paused = true;
        let Subscription { name, session, .. } = &self.subscriptions[position];
        self.expect_at(self.level_of(*session), FLOWS, format!("pause: {name}"));
        Some(())
    }

    pub(super) fn unsubscribe(&mut self) -> Option<()> {
        let position = self.pick(positions(&self.subscriptions, |it| it.must_end.is_none()))?;
        if self.choose(&[false, true]) && self.subscriptions[position].is_flowing() {
            let Subscription { name, session, .. } = self.subscriptions.remove(position);
            self.expect_at(self.level_of(session), STOPS, format!("leave: {name}"));
        } else {
            let subscription = &mut self.subscriptions[position];
            subscription.endings.extend(["clean", "aborted"]);
            subscription.must_end = Some(STOPS);
            self.expect(STOPS, format!("abort: {}", self.subscriptions[position].name));
        }
        self.link.give_up();
        self.upset("abort-subscription", "a subscription has ended");
        Some(())
    }

    /// The daemon's grace for a closed stream runs out. The step can wait for only one session's stream.
    pub(super) fn lapse(&mut self) -> Option<()> {
        let [session] = &self.sessions[..] else { return None };
        require(self.on(TransportType::AcpHttp) && self.link.is_sound())?;
        require(session.log.was_followed && !session.log.has_gaps)?;
        require(
            self.subscriptions.iter().all(|it| it.must_end.is_some() && it.start != Start::Unknown),
        )?;
        let heartbeat = format!("request: POST /session/{}/heartbeat, body: {{}}", session.id);
        self.expect(KEEPS_SESSION, "daemon.lapse".into());
        self.expect(KEEPS_SESSION, format!("call: {{{heartbeat}, status: 2xx}}"));
        Some(())
    }
}
