//! Permission requests, and how each was settled.

use std::collections::BTreeMap;

use serde_json::Value;
use tokio::time::Instant;

/// By request id.
#[derive(Default)]
pub(crate) struct Permissions(BTreeMap<String, Permission>);

pub(crate) struct Permission {
    session: String,
    prompt: Option<String>,
    /// None if a scripted request offered no list, so that any option will do.
    options: Option<Vec<Value>>,
    outcome: Option<Value>,
    asked: Instant,
}

impl Permissions {
    /// Records a permission request, from the data of its `permission_request` event.
    pub(crate) fn open(&mut self, session: &str, prompt: Option<String>, data: &Value) {
        let Some(id) = data["requestId"].as_str() else { return };
        let offered = data["options"].as_array().filter(|options| !options.is_empty());
        let options = offered.map(|all| all.iter().map(|one| one["optionId"].clone()).collect());
        let (session, asked) = (session.into(), Instant::now());
        self.0.insert(id.to_owned(), Permission { session, prompt, options, outcome: None, asked });
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Permission> {
        self.0.get(id)
    }

    /// Sets a request's outcome and returns the request, unless it already has an outcome.
    pub(crate) fn settle(&mut self, id: &str, outcome: &Value) -> Option<&Permission> {
        let permission = self.0.get_mut(id).filter(|permission| permission.outcome.is_none())?;
        permission.outcome = Some(outcome.clone());
        Some(permission)
    }

    /// The ids of the matching requests that still wait for a vote.
    pub(crate) fn pending(&self, fits: impl Fn(&Permission) -> bool) -> Vec<String> {
        let pending = self.0.iter().filter(|(_, one)| one.outcome.is_none() && fits(one));
        pending.map(|(id, _)| id.clone()).collect()
    }

    pub(crate) fn forget(&mut self, session: &str) {
        self.0.retain(|_, permission| permission.session != session);
    }
}

impl Permission {
    pub(crate) fn session(&self) -> &str {
        &self.session
    }

    pub(crate) fn prompt(&self) -> Option<String> {
        self.prompt.clone()
    }

    pub(crate) fn outcome(&self) -> Option<&Value> {
        self.outcome.as_ref()
    }

    pub(crate) fn asked(&self) -> Instant {
        self.asked
    }

    pub(crate) fn offers(&self, option: &Value) -> bool {
        self.options.as_ref().is_none_or(|offered| offered.contains(option))
    }
}
