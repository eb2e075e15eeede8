//! The steps of the harness's own clients, which speak bare HTTP, SSE and WebSocket. `docs/reference/scenarios.md` describes them.

mod answer;
pub(super) mod bystander;
pub(super) mod calls;
pub(super) mod connecting;
mod exchange;
pub(super) mod hearing;
pub(super) mod vacuity;

use daemon_bare_client::Headers;
use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::request::check_headers;
use super::scope::{MAIN, StepScope};
use crate::stage::Footprint;

/// The name of a client; `main` by default.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct By(String);

impl Default for By {
    fn default() -> Self {
        Self(MAIN.into())
    }
}

impl By {
    fn wire(&self, scope: &StepScope) -> Result<TransportType, String> {
        scope.wire_of(&self.0)
    }
}

/// Notes that a case is skipped if this could do harm.
fn check_footprint(footprint: &Footprint, what: &str, scope: &mut StepScope) {
    if !scope.touch(footprint) {
        scope.need_fake(&format!("`{what}` could change what the run doesn't own"));
    }
}

/// A header's value may be a number, as an event's id is.
fn headers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Headers, D::Error> {
    let text = |value| match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    };
    Ok(Map::deserialize(deserializer)?.into_iter().map(|(name, it)| (name, text(it))).collect())
}
