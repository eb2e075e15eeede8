//! One event of a session.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::{Error, json};

pub(crate) const SESSION_UPDATE: &str = "session_update";

/// An event in REST's shape, `{id?, v, type, data}`, whichever wire carried it.
///
/// Its data stays JSON text until it is asked for, and clones share that text.
///
/// ```
/// use daemon_transport::DaemonEvent;
/// use serde_json::json;
///
/// let content = json!({"type": "text", "text": "Hello"});
/// let data = json!({"update": {"sessionUpdate": "agent_message_chunk", "content": content}});
/// let event = DaemonEvent::new("session_update", &data).with_id(Some(7));
/// assert_eq!(event.text().as_deref(), Some("Hello"));
/// assert_eq!(event.data(), data);
/// ```
#[derive(Debug, Clone)]
pub struct DaemonEvent {
    id: Option<u64>,
    version: u64,
    /// `None` stands for `session_update`, which spares nearly every event an allocation.
    event_type: Option<Arc<str>>,
    data: Arc<str>,
    /// Where a chunk's text stands in `data`, if that is known and it has no escapes.
    text: Option<Range<usize>>,
    epoch: Option<Arc<str>>,
}

impl DaemonEvent {
    /// An event of version 1, without an id.
    pub fn new(event_type: impl AsRef<str>, data: &Value) -> Self {
        Self::from_json(event_type.as_ref(), &data.to_string())
    }

    /// `data` must be valid JSON.
    pub(crate) fn from_json(event_type: &str, data: &str) -> Self {
        let event_type = (event_type != SESSION_UPDATE).then(|| event_type.into());
        Self { id: None, version: 1, event_type, data: data.into(), text: None, epoch: None }
    }

    /// Sets the [id](Self::id).
    #[must_use]
    pub fn with_id(self, id: Option<u64>) -> Self {
        Self { id, ..self }
    }

    /// Sets the [version](Self::version).
    #[must_use]
    pub fn with_version(self, version: u64) -> Self {
        Self { version, ..self }
    }

    /// Sets the [epoch](Self::epoch).
    #[must_use]
    pub fn with_epoch(self, epoch: Option<Arc<str>>) -> Self {
        Self { epoch, ..self }
    }

    /// The event's place in its session. WebSocket events and notices such as `replay_complete`
    /// have none.
    pub fn id(&self) -> Option<u64> {
        self.id
    }

    /// The version of the envelope: `v`.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The numbering that the id belongs to, which changes when the daemon restarts.
    /// It is neither serialized nor compared.
    pub fn epoch(&self) -> Option<&str> {
        self.epoch.as_deref()
    }

    /// The event's `type`, such as `session_update` or `turn_complete`.
    pub fn event_type(&self) -> &str {
        self.event_type.as_deref().unwrap_or(SESSION_UPDATE)
    }

    /// The data as JSON text, which may span lines.
    pub fn raw_data(&self) -> &str {
        &self.data
    }

    /// The data as a tree, built on each call. It is null if `Value` can't hold it, as with
    /// nesting deeper than 128.
    pub fn data(&self) -> Value {
        json::parse(&self.data).unwrap_or_default()
    }

    /// The data as a `T`, which may borrow from the event.
    pub fn decode<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        serde_json::from_str(&self.data).or_else(|cause| {
            T::deserialize(self.data()).map_err(|_| {
                Error::other(format!("unexpected data in a {} event: {cause}", self.event_type()))
            })
        })
    }

    /// The text of a user, agent or thought chunk. `None` for any other event.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.text {
            Some(place) => Some(self.data[place.clone()].into()),
            None if self.event_type.is_some() => None,
            None => self.decode::<Chunk>().ok()?.text(),
        }
    }

    /// Reads a `session_update` chunk's data from the start of `json`, and returns what follows.
    ///
    /// Nearly every event is one, and this checks the JSON and finds the text in a single pass.
    #[cfg(feature = "reference")]
    pub(crate) fn read_chunk(json: &str) -> Option<(Self, &str)> {
        let mut values = serde_json::Deserializer::from_str(json).into_iter::<Chunk>();
        let chunk = values.next().filter(|_| json.starts_with('{'))?.ok()?;
        let (data, rest) = json.split_at(values.byte_offset());
        let mut event = Self::from_json(SESSION_UPDATE, data);
        if let Some(Cow::Borrowed(text)) = chunk.text() {
            let start = text.as_ptr().addr() - json.as_ptr().addr();
            event.text = Some(start..start + text.len());
        }
        Some((event, rest))
    }
}

#[derive(Deserialize)]
struct Chunk<'a> {
    #[serde(borrow)]
    update: Update<'a>,
}

#[derive(Deserialize)]
struct Update<'a> {
    #[serde(borrow, rename = "sessionUpdate")]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    content: Content<'a>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    text: Cow<'a, str>,
}

impl<'a> Chunk<'a> {
    fn text(self) -> Option<Cow<'a, str>> {
        self.update.kind.ends_with("_chunk").then_some(self.update.content.text)
    }
}

impl PartialEq for DaemonEvent {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.version, self.event_type()) == (other.id, other.version, other.event_type())
            && (self.data == other.data || self.data() == other.data())
    }
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    v: u64,
    r#type: Cow<'a, str>,
    #[serde(default)]
    data: Value,
}

impl Serialize for DaemonEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let r#type = self.event_type().into();
        Envelope { id: self.id, v: self.version, r#type, data: self.data() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for DaemonEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Envelope { id, v, r#type, data } = Envelope::deserialize(deserializer)?;
        Ok(Self::new(r#type, &data).with_id(id).with_version(v))
    }
}
