//! What the daemon emits, how it frames that, and what a cursor replays.

use daemon_transport::TransportType;

use super::{Model, many, positions, require};

/// A busy consumer may be told of a loss instead, but not while so little waits for it.
const MAX_UNREAD: usize = 10;

/// In still smaller pieces, a long replay could take a busy machine longer than a step may wait.
const SSE_FRAMINGS: [&str; 6] = [
    "{chunk: 61}",
    "{multiline: true}",
    "{lineEnd: crlf}",
    "{comments: true, noSpace: true}",
    "{lineEnd: crlf, chunk: 13, multiline: true}",
    "{chunk: 11}",
];
const WEBSOCKET_FRAMINGS: [&str; 5] = [
    "{chunk: 61}",
    "{multiline: true}",
    "{pings: true}",
    "{fragment: 5}",
    "{pings: true, fragment: 64, chunk: 11}",
];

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
    /// A cursor came while another subscription was open, which the contract only recommends to honour.
    pub(super) is_contended: bool,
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

    fn emit_notes(&mut self, session: usize, count: usize, kind: Kind) {
        let names: Vec<String> = (0..count).map(|_| self.name("n")).collect();
        let mut fields = format!("notes: {}", many(&names));
        if kind != Kind::Workspace {
            fields = format!("session: {}, {fields}", self.sessions[session].id);
        }
        match kind {
            Kind::Update | Kind::Workspace => {}
            Kind::Typed(name) => fields += &format!(", type: {name}"),
            Kind::Unnumbered => fields += ", type: slow_client_warning, unnumbered: true",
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
        let gets_them = |other: usize| other == session || kind == Kind::Workspace;
        for (_, it) in self.sessions.iter_mut().enumerate().filter(|(it, _)| gets_them(*it)) {
            it.log.has_notes = true;
            if kind != Kind::Unnumbered {
                it.log.ring.extend_from_slice(&notes);
            }
            if !matches!(kind, Kind::Unnumbered | Kind::Workspace) {
                it.log.marks.push((step, it.log.ring.len()));
            }
        }
        let followers =
            self.subscriptions.iter_mut().filter(|it| it.session.is_some_and(gets_them));
        followers.for_each(|subscription| subscription.due.extend_from_slice(&notes));
    }

    pub(super) fn reframe(&mut self) -> Option<()> {
        // In tiny pieces, a large event would take longer than a step may.
        require(!self.script.steps.iter().any(|step| step.text.contains("size: ")))?;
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
