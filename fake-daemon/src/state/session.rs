//! One session, loaded or saved.

use std::time::SystemTime;

use tokio::time::Instant;

use super::event_log::EventLog;
use super::history::StoredSession;
use super::mode::Mode;
use super::prompts::Prompts;
use crate::message::uuid;

pub(crate) struct Session {
    pub(crate) metadata: SessionMetadata,
    pub(crate) event_log: EventLog,
    pub(crate) prompts: Prompts,
    mode: Mode,
    clients: Vec<String>,
    closing: bool,
    last_active: Instant,
}

/// A session that is not loaded: what the real daemon has on disk.
#[derive(Default, Clone)]
pub(crate) struct SavedSession {
    pub(crate) metadata: SessionMetadata,
    pub(crate) transcript: StoredSession,
}

/// What a list of sessions says about one.
#[derive(Default, Clone)]
pub(crate) struct SessionMetadata {
    created_at: String,
    /// Creation order: higher for a newer session.
    creation_order: u64,
    first_prompt: Option<String>,
    display_name: Option<String>,
}

impl Session {
    pub(super) fn load(saved: SavedSession, ring_size: usize) -> Self {
        Self {
            metadata: SessionMetadata { created_at: timestamp(), ..saved.metadata },
            event_log: EventLog::new(ring_size, saved.transcript),
            prompts: Prompts::default(),
            mode: Mode::default(),
            clients: Vec::new(),
            closing: false,
            last_active: Instant::now(),
        }
    }

    /// What the real daemon would have on disk now. `None` until the session is prompted or named.
    pub(crate) fn saved(&self) -> Option<SavedSession> {
        self.metadata.title()?;
        Some(SavedSession {
            metadata: self.metadata.clone(),
            transcript: self.event_log.transcript(),
        })
    }

    pub(crate) fn mode(&self) -> Mode {
        self.mode
    }

    /// Switches the approval mode, and returns the previous one.
    pub(crate) fn switch_mode(&mut self, next: Mode) -> Mode {
        let next = self.mode.then(next);
        std::mem::replace(&mut self.mode, next)
    }

    pub(crate) fn knows(&self, client: &str) -> bool {
        self.clients.iter().any(|known| known == client)
    }

    pub(crate) fn client_count(&self) -> usize {
        self.clients.len()
    }

    /// Registers a client, under the id that it claims if that is known, and returns its id.
    pub(crate) fn join(&mut self, claimed: Option<&str>) -> String {
        let known = claimed.filter(|client| self.knows(client));
        let client = known.map_or_else(|| format!("client_{}", uuid()), Into::into);
        self.clients.push(client.clone());
        client
    }

    pub(crate) fn leave(&mut self, client: &str) {
        if let Some(at) = self.clients.iter().position(|known| known == client) {
            self.clients.remove(at);
        }
    }

    pub(crate) fn begin_closing(&mut self) {
        self.closing = true;
    }

    pub(crate) fn is_closing(&self) -> bool {
        self.closing
    }

    pub(crate) fn touch(&mut self) {
        self.last_active = Instant::now();
    }

    /// When it was last used, if it has neither a stream nor a turn.
    pub(crate) fn idle_since(&self) -> Option<Instant> {
        (self.event_log.listeners().next().is_none() && self.prompts.is_empty())
            .then_some(self.last_active)
    }
}

impl SessionMetadata {
    pub(crate) fn creation_order(&self) -> u64 {
        self.creation_order
    }

    pub(super) fn set_creation_order(&mut self, creation_order: u64) {
        self.creation_order = creation_order;
    }

    pub(crate) fn created_at(&self) -> &str {
        &self.created_at
    }

    pub(crate) fn display_name(&self) -> Option<&str> {
        self.display_name.as_deref()
    }

    /// Its name, or else the start of its first prompt.
    pub(crate) fn title(&self) -> Option<&str> {
        self.display_name().or(self.first_prompt.as_deref())
    }

    pub(crate) fn was_prompted(&self) -> bool {
        self.first_prompt.is_some()
    }

    pub(crate) fn note_prompt(&mut self, text: &str) {
        self.first_prompt.get_or_insert_with(|| text.chars().take(200).collect());
    }

    /// Returns whether the name is new.
    pub(crate) fn rename(&mut self, name: &str) -> bool {
        self.display_name.replace(name.into()).is_none_or(|old| old != name)
    }
}

fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}
