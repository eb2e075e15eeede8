//! All sessions: those that are loaded, and those that could be.

use std::collections::BTreeMap;

use serde_json::json;

use super::session::{SavedSession, Session, SessionMetadata};
use crate::message::{OpRequest, Refusal};
use crate::{Config, ScriptError};

#[derive(Default)]
pub(crate) struct Sessions {
    loaded: BTreeMap<String, Session>,
    saved: BTreeMap<String, SavedSession>,
    /// The session that `POST /session` hands to everyone.
    shared: Option<String>,
    created_count: u64,
}

impl Sessions {
    pub(crate) fn get(&self, id: &str) -> Option<&Session> {
        self.loaded.get(id)
    }

    pub(crate) fn get_mut(&mut self, id: &str) -> Option<&mut Session> {
        self.loaded.get_mut(id)
    }

    /// The session that a client names.
    pub(crate) fn named(&mut self, id: &str) -> Result<&mut Session, Refusal> {
        self.get_mut(id).ok_or_else(|| Refusal::no_session(id))
    }

    /// The session that the script names.
    pub(crate) fn scripted(&mut self, id: &str) -> Result<&mut Session, ScriptError> {
        self.get_mut(id).ok_or_else(|| ScriptError::UnknownSession(id.to_owned()))
    }

    /// The session that a request names, provided that it knows the request's client.
    pub(crate) fn of(&mut self, request: &OpRequest) -> Result<&mut Session, Refusal> {
        let id = request.session_id();
        let session = self.named(id)?;
        match &request.client {
            Some(client) if !session.knows(client) => {
                let message = format!("Client id \"{client}\" is not registered for session {id}");
                let fields = json!({"sessionId": id, "clientId": client});
                Err(Refusal::bad(message).code("invalid_client_id").with(fields))
            }
            _ => Ok(session),
        }
    }

    /// The ids of the loaded sessions that fit.
    pub(crate) fn ids(&self, fits: impl Fn(&Session) -> bool) -> Vec<String> {
        self.loaded.iter().filter(|(_, session)| fits(session)).map(|(id, _)| id.clone()).collect()
    }

    /// Every session, with its live state if it is loaded.
    pub(crate) fn catalog(
        &self,
    ) -> impl Iterator<Item = (&str, &SessionMetadata, Option<&Session>)> {
        let loaded =
            self.loaded.iter().map(|(id, session)| (&**id, &session.metadata, Some(session)));
        loaded.chain(self.saved.iter().map(|(id, saved)| (&**id, &saved.metadata, None)))
    }

    /// What the real daemon would have on disk, whether or not the session is loaded.
    pub(crate) fn on_disk(&self, id: &str) -> Result<SavedSession, Refusal> {
        let saved = self.get(id).and_then(Session::saved).or_else(|| self.saved.get(id).cloned());
        saved.ok_or_else(|| Refusal::no_session(id))
    }

    pub(crate) fn is_saved(&self, id: &str) -> bool {
        self.saved.contains_key(id)
    }

    pub(crate) fn shared(&self) -> Option<String> {
        self.shared.clone()
    }

    pub(crate) fn share(&mut self, id: &str) {
        self.shared = Some(id.into());
    }

    /// Refuses if no more sessions may be loaded.
    pub(crate) fn check_session_limit(&self, config: &Config) -> Result<(), Refusal> {
        let Some(limit) =
            config.max_sessions.filter(|&most| (1..=self.loaded.len()).contains(&most))
        else {
            return Ok(());
        };
        let (message, details) = (
            format!("Session limit reached ({limit})"),
            json!({"limit": limit, "scope": "workspace"}),
        );
        let mut refusal = Refusal::of_kind(503, "session_limit_exceeded", message, details);
        refusal.rpc["data"]["retryable"] = true.into();
        Err(refusal)
    }

    /// Loads the session that is saved under this id, or a new one, with a new epoch.
    pub(crate) fn load(&mut self, id: &str, config: &Config) -> Result<(), Refusal> {
        self.check_session_limit(config)?;
        let saved = self
            .saved
            .remove(id)
            .unwrap_or_else(|| self.with_next_creation_order(SavedSession::default()));
        self.loaded.insert(id.to_owned(), Session::load(saved, config.ring_size));
        Ok(())
    }

    pub(crate) fn save(&mut self, id: &str, saved: SavedSession) {
        let saved = self.with_next_creation_order(saved);
        self.saved.insert(id.to_owned(), saved);
    }

    fn with_next_creation_order(&mut self, mut saved: SavedSession) -> SavedSession {
        self.created_count += 1;
        saved.metadata.set_creation_order(self.created_count);
        saved
    }

    /// Forgets a session that isn't loaded, and returns whether there was one.
    pub(crate) fn erase(&mut self, id: &str) -> bool {
        self.saved.remove(id).is_some()
    }

    /// Takes a session out, and keeps what can be loaded again.
    pub(crate) fn unload(&mut self, id: &str) -> Option<Session> {
        let session = self.loaded.remove(id)?;
        self.shared.take_if(|shared| shared == id);
        self.saved.extend(session.saved().map(|saved| (id.to_owned(), saved)));
        Some(session)
    }
}
