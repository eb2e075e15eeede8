//! What the daemon emits, how it frames that, and what a cursor replays.

use daemon_transport::TransportType;

use super::{Model, many, positions, require};

/// A busy consumer may be told of a loss instead, but not while so little waits for it.
const MAX_UNREAD: usize = 10;

/// In still smaller pieces, a long replay could take a busy machine longer than a step may wait.
const SSE_FRAMINGS: [&str; 6] = [
    "{chunk: 127}",
    "{multiline: true}",
    "{lineEnd: crlf}",
    "{comments: true, noSpace: true}",
    "{lineEnd: crlf, chunk: 29, multiline: true}",
    "{chunk: 31}",
];
const WEBSOCKET_FRAMINGS: [&str; 5] = [
    "{chunk: 127}",
    "{multiline: true}",
    "{pings: true}",
    "{fragment: 7}",
    "{pings: true, fragment: 64, chunk: 31}",
];

/// Each with whether it can't be parsed, and so may end the stream.
const SSE_JUNK: [(&str, bool); 3] =
    [(r": heartbeat\n\n", false), (r"data: <html>\n\n", true), (r"data:\n\n", true)];

/// Something that a subscription must yield.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Due {
    Note(String),
    /// On WebSocket it comes once for each attached session.
    WorkspaceNote(String),
    /// A synthetic event of this type.
    Notice(&'static str),
}

/// A session's events.
#[derive(Default)]
pub(super) struct Log {
    /// The notes in the daemon's ring.
    pub(super) ring: Vec<Due>,
    /// For each step that emitted numbered notes: its position, and the ring's length after it.
    marks: Vec<(usize, usize)>,
    pub(super) has_notes: bool,
    /// A stream may be resumed from the ring, which would lose an event that has no id.
    pub(super) has_gaps: bool,
    /// The contract only recommends the rest: a frame was cut short, or a cursor met another subscription.
    pub(super) is_lenient: bool,
    pub(super) was_followed: bool,
}

/// Where a subscription resumes.
pub(super) struct Cursor {
    pub(super) text: String,
    pub(super) replayed: Vec<Due>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Update,
    Typed(&'static str),
    Unnumbered,
    Workspace,
    Large,
    Half,
}

impl Model<'_> {
    pub(super) fn emit(&mut self) -> Option<()> {
        if self.sessions.is_empty() {
            self.add_session()?;
        }
        require(self.subscriptions.iter().all(|it| !it.paused || it.due.len() < MAX_UNREAD))?;
        let session = self.pick(positions(&self.sessions, |_| true))?;
        let count = self.choose(&[1, 2, 3]);
        let kind = match self.choose(&[
            Kind::Update,
            Kind::Update,
            Kind::Typed("model_switched"),
            Kind::Typed("event_from_the_future"),
            Kind::Unnumbered,
            Kind::Workspace,
            Kind::Update,
            Kind::Large,
        ]) {
            Kind::Unnumbered if self.sessions[session].log.has_gaps => Kind::Update,
            Kind::Large if self.note_text.is_some() || !self.checks("framing") => Kind::Update,
            _ if !self.checks("event-delivery") => Kind::Update,
            kind => kind,
        };
        self.emit_notes(session, count, kind);
        Some(())
    }

    /// Emits a note that all earlier ones must come before.
    pub(super) fn emit_fence(&mut self, session: usize) {
        self.emit_notes(session, 1, Kind::Update);
    }

    /// Emits a note of which open streams get only a half.
    pub(super) fn emit_half(&mut self, session: usize) {
        self.emit_notes(session, 1, Kind::Half);
        self.sessions[session].log.is_lenient = true;
        self.upset("framing", "a frame was cut short");
    }

    /// Emits a note in an event that the caller has written.
    pub(super) fn emit_event(&mut self, session: usize, note: &str, event: &str) {
        self.stage(format!("daemon.emit: {{session: {}, {event}}}", self.sessions[session].id));
        self.publish(session, &[Due::Note(note.into())], true);
    }

    fn publish(&mut self, session: usize, notes: &[Due], numbered: bool) {
        let log = &mut self.sessions[session].log;
        log.has_notes = true;
        if numbered {
            log.ring.extend_from_slice(notes);
        }
        let followers = self.subscriptions.iter_mut().filter(|it| it.session == Some(session));
        followers.for_each(|subscription| subscription.due.extend_from_slice(notes));
    }

    fn emit_notes(&mut self, session: usize, count: usize, kind: Kind) {
        let mut names: Vec<String> = (0..count).map(|_| self.name("n")).collect();
        if kind == Kind::Unnumbered {
            // Equal events are no repeats.
            names = vec![names.remove(0); count];
        }
        let mut fields = format!("notes: {}", many(&names));
        if kind != Kind::Workspace {
            fields = format!("session: {}, {fields}", self.sessions[session].id);
        }
        match kind {
            Kind::Update | Kind::Workspace => {}
            Kind::Typed(name) => fields += &format!(", type: {name}"),
            Kind::Unnumbered => fields += ", type: slow_client_warning, unnumbered: true",
            Kind::Half => fields += ", size: 600, cutShort: half",
            Kind::Large => {
                fields += ", size: 70000";
                self.upset("framing", "a large event");
            }
        }
        fields.extend(self.note_text.map(|text| format!(", text: {text}")));
        let step = self.script.steps.len();
        self.stage(format!("daemon.emit: {{{fields}}}"));

        let note = if kind == Kind::Workspace { Due::WorkspaceNote } else { Due::Note };
        let notes: Vec<Due> = names.into_iter().map(note).collect();
        if kind == Kind::Workspace {
            return (0..self.sessions.len())
                .for_each(|session| self.publish(session, &notes, true));
        }
        self.publish(session, &notes, kind != Kind::Unnumbered);
        let log = &mut self.sessions[session].log;
        log.marks.extend((kind != Kind::Unnumbered).then_some((step, log.ring.len())));
    }

    /// Puts something that is no event between two notes, of which the second must come next.
    pub(super) fn send_junk(&mut self) -> Option<()> {
        require(self.link.is_sound())?;
        let position = self.pick(positions(&self.subscriptions, |it| it.is_flowing()))?;
        let session = self.subscriptions[position].session?;
        // No other event may be on its way: of a turn, of a change of model, or a late `replay_complete`.
        require(self.sessions[session].turns.is_idle() && !self.sessions[session].log.has_gaps)?;
        require(!self.script.steps.iter().any(|step| step.text.contains("/model")))?;
        let (raw, may_be_fatal) =
            if self.on(TransportType::AcpWs) { ("<html>", true) } else { self.choose(&SSE_JUNK) };
        self.emit_fence(session);
        self.read_all(position, false)?;
        let id = &self.sessions[session].id;
        self.stage(format!("daemon.send: {{session: {id}, raw: \"{raw}\"}}"));
        self.upset("framing", "a frame that is no event");
        if may_be_fatal {
            self.shake(Some(session), false);
        }
        self.read_all(position, false)?;
        let receive = &mut self.script.steps.last_mut()?.text;
        receive.insert_str(receive.len() - 1, ", only: true");
        Some(())
    }

    pub(super) fn reframe(&mut self) -> Option<()> {
        // In tiny pieces, a large event would take longer than a step may.
        require(!self.script.steps.iter().any(|step| step.text.contains("size: 70000")))?;
        require(self.link.is_sound())?;
        let framing = if self.on(TransportType::AcpWs) {
            self.choose(&WEBSOCKET_FRAMINGS)
        } else {
            self.choose(&SSE_FRAMINGS)
        };
        self.stage(format!("daemon.framing: {framing}"));
        self.note_text = Some("é中🦀");
        self.upset("framing", "the framing has changed");
        Some(())
    }

    /// The start of the ring, the id of a note, or an id that the daemon has not reached.
    pub(super) fn cursor(&mut self, session: usize) -> Cursor {
        let origin = self.choose(&["note", "0", "note", "9999"]);
        let mark = self.pick(positions(&self.sessions[session].log.marks, |_| true));
        let log = &self.sessions[session].log;
        match (origin, mark.map(|mark| log.marks[mark])) {
            ("note", Some((step, seen))) => {
                let (name, emit) = (format!("id{step}"), &mut self.script.steps[step].text);
                if !emit.contains("bindId") {
                    emit.insert_str(emit.len() - 1, &format!(", bindId: {name}"));
                }
                Cursor { text: format!("${name}"), replayed: log.ring[seen..].to_vec() }
            }
            ("9999", _) => Cursor {
                text: origin.into(),
                replayed: [&[Due::Notice("state_resync_required")], &log.ring[..]].concat(),
            },
            _ => Cursor { text: "0".into(), replayed: log.ring.clone() },
        }
    }
}
