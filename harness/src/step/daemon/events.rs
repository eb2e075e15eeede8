//! Steps that put something on the fake's streams.

use fake_daemon::{Event, Keep, KnownEvent};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::driver::protocol::operation;
use crate::error::suggestion;
use crate::failure::Checked;
use crate::scenario::many::Many;
use crate::stage::notes::{self, SentNote};
use crate::stage::{Bind, World};
use crate::step::arguments::Notes;
use crate::step::{Role, StepScope, WorldStep};

/// Notes, chunks, or one event with a `type`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Emit {
    /// Left out for a workspace event, which all sessions get.
    session: Option<String>,
    #[serde(flatten)]
    notes: Notes,
    /// Pieces of the agent's answer, each sent as it is.
    #[serde(default)]
    chunks: Many<String>,
    /// For notes, `session_update` by default, or `agent_changed` without a session.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Without it and without notes, the fake's sample of a known `type` is sent.
    data: Option<Value>,
    /// Text that each note carries, and that must arrive intact.
    #[serde(default)]
    text: String,
    /// Pads each note's text to this many bytes.
    #[serde(default)]
    size: usize,
    /// Sends no id, and keeps the event out of the ring. The default for the sample of a stream's notice.
    unnumbered: Option<bool>,
    /// Sends only a part of the frame.
    cut_short: Option<Keep>,
    /// Binds this variable to the id of the last event.
    bind_id: Option<String>,
    /// Binds variables from a sample's `type` and `data`.
    #[serde(default)]
    bind: Bind,
}

impl Emit {
    /// The sample that it sends, if it has neither notes nor data of its own.
    fn sample(&self) -> Option<&'static KnownEvent> {
        let name = self.kind.as_deref().filter(|_| self.notes.is_empty() && self.data.is_none());
        KnownEvent::named(name?)
    }

    fn check_sample(&self, kind: &str) -> Result<(), String> {
        let Some(known) = self.sample() else {
            let hint = suggestion(kind, KnownEvent::all().iter().map(KnownEvent::name));
            return Err(format!(
                "`daemon.emit` needs `data`, since there is no sample of `{kind}`{hint}"
            ));
        };
        if self.session.is_none() && known.scope() != fake_daemon::Scope::Workspace {
            return Err(format!("`{kind}` is no workspace event, and needs a `session`"));
        }
        Ok(())
    }
}

impl WorldStep for Emit {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.notes.check()?;
        let has_chunks = !self.chunks.0.is_empty();
        if has_chunks && (self.session.is_none() || self.kind.is_some()) {
            return Err("`chunks` needs a `session`, and takes no `type`".into());
        }
        match (self.notes.is_empty() && !has_chunks, &self.kind, &self.data) {
            (true, Some(kind), None) => self.check_sample(kind)?,
            (false, _, None) | (true, Some(_), Some(_)) if self.bind.is_empty() => {}
            (false, _, None) | (true, Some(_), Some(_)) => {
                return Err("`bind` is for a sample: a `type` without `data` or notes".into());
            }
            _ => {
                return Err(
                    "`daemon.emit` takes `notes`, `count` or `chunks`, or a `type` and any `data`"
                        .into(),
                );
            }
        }
        scope.bind_all(&self.bind)?;
        if self.session.is_none() && (self.cut_short.is_some() || self.bind_id.is_some()) {
            return Err("`cutShort` and `bindId` need a `session`".into());
        }
        if self.notes.names().any(|name| name.contains(']')) {
            return Err("a note's name can't hold `]`".into());
        }
        let kind = self.sample().map(KnownEvent::event_type).or(self.kind.as_deref());
        match kind.unwrap_or(if self.session.is_some() { notes::CHUNK } else { notes::WORKSPACE }) {
            notes::CHUNK => {}
            notes::PERMISSION => scope.need_operation(operation::PERMISSION),
            kind => scope.need_fetch(&format!("qwen's event `{kind}`")),
        }
        scope.emit(self.notes.names());
        let count = self.notes.names().count();
        scope.send(count, self.size.max(self.text.len()).saturating_mul(count))?;
        if let Some(name) = &self.bind_id {
            scope.bind(name)?;
        }
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let session = self.session.as_deref();
        let usual = if session.is_some() { notes::CHUNK } else { notes::WORKSPACE };
        let sample = self.sample();
        let kind = sample.map(KnownEvent::event_type).or(self.kind.as_deref()).unwrap_or(usual);
        let is_notice = sample.is_some_and(|known| known.scope() == fake_daemon::Scope::Stream);
        let send = |data: Value| {
            let event = Event::new(kind, data);
            let event =
                if self.unnumbered.unwrap_or(is_notice) { event.unnumbered() } else { event };
            world.daemon.script(|fake| match session.zip(self.cut_short) {
                Some((session, keep)) => fake.emit_cut_short(session, event, keep),
                None => fake.emit(session, event),
            })
        };
        let sampled = sample.map(|known| known.data(session.unwrap_or_default()));
        let mut id = sampled.clone().or(self.data.clone()).map(send).transpose()?.flatten();
        for text in &self.chunks.0 {
            id = send(notes::data(kind, session, text))?;
        }
        for name in self.notes.names() {
            let text = notes::note_text(&name, &self.text, self.size);
            id = send(notes::data(kind, session, &text))?;
            world.notes.insert(name, SentNote { text, id: session.map(|_| id) });
        }
        world.variables.extend(self.bind_id.clone().map(|name| (name, id.into())));
        world.bind(&self.bind, &json!({"type": kind, "data": sampled}))
    }
}

/// One of `raw`, `rpc` and `flood`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SendFrame {
    /// Whose stream. `rpc` and `raw` may leave it out, for the connection's stream.
    pub(super) session: Option<String>,
    /// Bytes of an SSE stream, or one WebSocket message.
    raw: Option<String>,
    /// Sends each character of `raw` as one byte, so that an SSE stream can hold bytes that aren't UTF-8.
    #[serde(default)]
    latin1: bool,
    /// A JSON-RPC message, well framed.
    rpc: Option<Value>,
    /// This many bytes of a frame that never ends.
    flood: Option<usize>,
    /// A conforming transport may have no such stream open, so it is no fault if none is.
    #[serde(default)]
    pub(super) optional: bool,
}

impl WorldStep for SendFrame {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let given = [self.raw.is_some(), self.rpc.is_some(), self.flood.is_some()];
        if given.into_iter().filter(|given| *given).count() != 1 {
            return Err("`daemon.send` takes one of `raw`, `rpc` and `flood`".into());
        }
        if self.latin1 && self.raw.as_ref().is_none_or(|text| text.chars().any(|it| it > '\u{ff}'))
        {
            return Err("`latin1` needs a `raw` with no character above U+00FF".into());
        }
        if self.session.is_none() && self.flood.is_some() {
            return Err("`flood` needs a `session`".into());
        }
        scope.need_event_stream();
        scope.send(0, self.flood.unwrap_or(0))?;
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let session = self.session.as_deref();
        world.daemon.script(|fake| match (&self.rpc, &self.raw) {
            (Some(message), _) => fake.send_rpc(session, message),
            (None, Some(text)) => {
                let bytes = match self.latin1 {
                    true => Vec::from_iter(text.chars().map(|it| it as u8)),
                    false => crate::util::json::restore(text.clone()).into_bytes(),
                };
                match session {
                    Some(session) => fake.send_raw(session, bytes),
                    None => fake.send_raw_to_connections(bytes),
                }
            }
            (None, None) => fake.flood(session.unwrap_or_default(), self.flood.unwrap_or_default()),
        })
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Finish {
    session: String,
    /// `end_turn` by default.
    stop_reason: Option<String>,
}

impl WorldStep for Finish {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let reason = self.stop_reason.as_deref().unwrap_or("end_turn");
        world.daemon.script(|fake| fake.finish_turn(&self.session, reason))
    }
}
