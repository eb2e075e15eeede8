//! What a client asks for.

use serde_json::{Map, Value};

use super::values::as_text;
use crate::event::Origin;
use crate::{Op, Wire};

pub(crate) struct OpRequest {
    pub(crate) op: Op,
    pub(crate) wire: Wire,
    pub(crate) session: Option<String>,
    /// The values that this wire reads, under REST's names, of whatever type they came in.
    pub(crate) params: Map<String, Value>,
    /// REST's client id header, or the id that an ACP connection has in the session.
    pub(crate) client: Option<String>,
    pub(crate) connection: Option<String>,
}

impl OpRequest {
    pub(crate) fn new(op: Op, wire: Wire) -> Self {
        Self { op, wire, session: None, params: Map::new(), client: None, connection: None }
    }

    pub(crate) fn is_rest(&self) -> bool {
        self.wire == Wire::Rest
    }

    pub(crate) fn session_id(&self) -> &str {
        self.session.as_deref().unwrap_or_default()
    }

    /// The origin of the events that this request causes.
    pub(crate) fn origin(&self) -> Origin {
        Origin { prompt: None, client: self.client.clone() }
    }

    /// A string, which may be empty.
    pub(crate) fn string(&self, name: &str) -> Option<&str> {
        as_text(self.params.get(name)?)
    }

    /// A string that isn't empty.
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.string(name).filter(|text| !text.is_empty())
    }

    /// A string with more than white space in it.
    pub(crate) fn non_blank_text(&self, name: &str) -> Option<&str> {
        self.text(name).filter(|text| !text.trim().is_empty())
    }

    /// A value that may be left out. One that `read` doesn't accept is refused.
    pub(crate) fn optional<'a, T, E>(
        &'a self,
        name: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
        refusal: impl FnOnce() -> E,
    ) -> Result<Option<T>, E> {
        self.params.get(name).map(|value| read(value).ok_or_else(refusal)).transpose()
    }
}
