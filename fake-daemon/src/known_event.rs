//! A sample of each type of event that the real daemon and its SDK know.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Event;

/// In a sample, a field with this value names the session.
const SESSION: &str = "$session";

/// The table's other columns are for `harness/upstream/events/check.ts`, which compares it with the real daemon.
static TABLE: LazyLock<Vec<KnownEvent>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("known_events.json"))
        .expect("known_events.json is well formed")
});

/// A type of event, with a sample of its data.
///
/// ```
/// use fake_daemon::{KnownEvent, Scope};
///
/// let known = KnownEvent::named("model_switched").unwrap();
/// assert_eq!(known.scope(), Scope::Session);
/// assert_eq!(known.data("abc"), serde_json::json!({"sessionId": "abc", "modelId": "model-2"}));
/// // To send it: daemon.emit(Some("abc"), known.event("abc"))
/// ```
#[derive(Debug, Deserialize)]
pub struct KnownEvent {
    name: String,
    scope: Scope,
    data: Map<String, Value>,
}

/// Who gets an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// The streams of one session.
    Session,
    /// The streams of every session.
    Workspace,
    /// One stream, about which it is a notice. It has no id.
    Stream,
}

impl KnownEvent {
    /// Every sample. `session_update` has several, and each other type has one.
    pub fn all() -> &'static [Self] {
        &TABLE
    }

    /// The sample with this [name](Self::name), or the first of this type.
    pub fn named(name: &str) -> Option<&'static Self> {
        TABLE.iter().find(|known| known.name == name || known.event_type() == name)
    }

    /// The type, followed for a `session_update` by its kind, as in `session_update-tool_call`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The event's `type`.
    pub fn event_type(&self) -> &str {
        self.name.split_once('-').map_or(&self.name, |(event_type, _)| event_type)
    }

    /// Who gets it from the real daemon.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// The event's `data` in this session. That of a workspace event names no session.
    pub fn data(&self, session: &str) -> Value {
        let filled = |value: &Value| if value == SESSION { session.into() } else { value.clone() };
        self.data.iter().map(|(field, value)| (field.clone(), filled(value))).collect()
    }

    /// The event, ready for [`FakeDaemon::emit`](crate::FakeDaemon::emit).
    pub fn event(&self, session: &str) -> Event {
        let event = Event::new(self.event_type(), self.data(session));
        if self.scope == Scope::Stream { event.unnumbered() } else { event }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sample_is_found_by_its_name_and_names_only_the_given_session() {
        for known in KnownEvent::all() {
            assert!(std::ptr::eq(KnownEvent::named(known.name()).unwrap(), known), "{known:?}");
            let data = known.data("the-session").to_string();
            assert!(!data.contains(SESSION), "{data}");
            assert!(known.scope() != Scope::Workspace || !data.contains("the-session"), "{data}");
        }
    }

    #[test]
    fn a_bare_session_update_is_a_chunk_of_the_answer() {
        let known = KnownEvent::named("session_update").unwrap();
        assert_eq!(known.name(), "session_update-agent_message_chunk");
        assert!(KnownEvent::named("session_update-").is_none());
    }
}
