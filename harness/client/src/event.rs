//! One event of a session.

use std::borrow::Cow;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::chunk::Chunk;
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
    /// Set if reading the frame has found the event to be a chunk.
    chunk: Option<Chunk>,
    epoch: Option<Arc<str>>,
    originator_client_id: Option<Arc<str>>,
}

impl DaemonEvent {
    /// An event of version 1, without an id.
    pub fn new(event_type: impl AsRef<str>, data: &Value) -> Self {
        Self::from_json(event_type.as_ref(), &data.to_string())
    }

    /// As [`new`](Self::new), from JSON text, which is kept exactly. Fails if it is not JSON.
    pub fn from_raw(event_type: impl AsRef<str>, data: &str) -> Result<Self, Error> {
        serde_json::from_str::<IgnoredAny>(data).map_err(|cause| {
            Error::other(format!("an event's data is not JSON: {cause}")).with_source(cause)
        })?;
        Ok(Self::from_json(event_type.as_ref(), data.trim_ascii()))
    }

    /// `data` must be valid JSON.
    pub(crate) fn from_json(event_type: &str, data: &str) -> Self {
        let event_type = (event_type != SESSION_UPDATE).then(|| event_type.into());
        Self {
            id: None,
            version: 1,
            event_type,
            data: data.into(),
            chunk: None,
            epoch: None,
            originator_client_id: None,
        }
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

    /// Sets the [originator](Self::originator_client_id).
    #[must_use]
    pub fn with_originator_client_id(self, originator_client_id: Option<Arc<str>>) -> Self {
        Self { originator_client_id, ..self }
    }

    /// The id of the client that caused the event. Only REST gives it, so it is not compared.
    pub fn originator_client_id(&self) -> Option<&str> {
        self.originator_client_id.as_deref()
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

    /// The numbering that the id belongs to, which changes whenever the session is loaded anew.
    /// It is neither serialized nor compared.
    pub fn epoch(&self) -> Option<&str> {
        self.epoch.as_deref()
    }

    /// The event's `type`, such as `session_update` or `turn_complete`.
    pub fn event_type(&self) -> &str {
        self.event_type.as_deref().unwrap_or(SESSION_UPDATE)
    }

    /// The data as JSON text, which may span lines. Every value is spelled as the daemon spelled it.
    pub fn raw_data(&self) -> &str {
        &self.data
    }

    /// The data as a tree, built on each call.
    ///
    /// Half a surrogate pair reads as U+FFFD, and an integer past 64 bits as the nearest double.
    /// Data nested deeper than 1,200 reads as null; [`decode`](Self::decode) says so.
    pub fn data(&self) -> Value {
        let known = self.chunk.as_ref().and_then(|chunk| chunk.build_value(&self.data));
        known.unwrap_or_else(|| json::parse(&self.data).unwrap_or_default())
    }

    /// The data as a `T`, which may borrow from the event. It reads as [`data`](Self::data) does.
    pub fn decode<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        json::parse(&self.data).map_err(|cause| {
            Error::other(format!("unexpected data in a {} event: {cause}", self.event_type()))
                .with_source(cause)
        })
    }

    /// The text of a user, agent or thought chunk. `None` for any other event.
    ///
    /// Half a surrogate pair reads as U+FFFD. A `Session` joins it to the next chunk's other half.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        self.chunk().map(|chunk| chunk.text(&self.data))
    }

    /// The byte range of the session id in the data, if parsing the frame already found it.
    #[cfg(feature = "reference")]
    pub(crate) fn session_id_range(&self) -> Option<std::ops::Range<usize>> {
        self.chunk.as_ref()?.session()
    }

    pub(crate) fn chunk(&self) -> Option<Chunk> {
        match &self.chunk {
            None if self.event_type.is_none() => Some(Chunk::read(&self.data)?.0),
            known => known.clone(),
        }
    }

    /// Reads a `session_update` chunk's data from the start of `json`, and returns what follows.
    #[cfg(feature = "reference")]
    pub(crate) fn read_chunk(json: &str) -> Option<(Self, &str)> {
        let (chunk, length) = Chunk::read(json)?;
        let (data, rest) = json.split_at(length);
        Some((Self { chunk: Some(chunk), ..Self::from_json(SESSION_UPDATE, data) }, rest))
    }

    /// Whether this is a session's last event.
    #[cfg(feature = "reference")]
    pub(crate) fn ends_session(&self) -> bool {
        matches!(self.event_type.as_deref(), Some("session_closed" | "session_died"))
    }
}

impl PartialEq for DaemonEvent {
    fn eq(&self, other: &Self) -> bool {
        // Not `self.data()`: it is lossy, so different events could compare equal.
        let tree = |event: &Self| event.data.parse::<Value>().ok();
        (self.id, self.version, self.event_type()) == (other.id, other.version, other.event_type())
            && (self.data == other.data || tree(self).is_some_and(|own| Some(own) == tree(other)))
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
    #[serde(rename = "originatorClientId", skip_serializing_if = "Option::is_none")]
    originator: Option<Arc<str>>,
}

/// The data is written as [`data`](DaemonEvent::data) reads it.
impl Serialize for DaemonEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let r#type = self.event_type().into();
        let originator = self.originator_client_id.clone();
        Envelope { id: self.id, v: self.version, r#type, data: self.data(), originator }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for DaemonEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Envelope { id, v, r#type, data, originator } = Envelope::deserialize(deserializer)?;
        Ok(Self::new(r#type, &data)
            .with_id(id)
            .with_version(v)
            .with_originator_client_id(originator))
    }
}
