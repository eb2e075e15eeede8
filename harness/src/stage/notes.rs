//! Notes and markers: events that are recognised by their text, so that a wrong shape fails only `event-shape`.

use serde_json::{Value, json};

use crate::util::json;

pub(crate) const CHUNK: &str = "session_update";
pub(crate) const PERMISSION: &str = "permission_request";
pub(crate) const WORKSPACE: &str = "agent_changed";
const NOTE_OPENING: &str = "[note ";
const MARKER_OPENING: &str = "[marker ";

/// A note as it was emitted.
pub(crate) struct SentNote {
    pub(crate) text: String,
    /// Whether the daemon told its id, and that id if it has one. A workspace event has one in each session.
    pub(crate) id: Option<Option<u64>>,
}

pub(crate) fn note_text(name: &str, text: &str, size: usize) -> String {
    // Its length is prime, so that a lost or doubled buffer changes the text.
    const FILLER: &str = "abcdefghijklmnopqrstuvwxyz0123456789.";
    let mut note = format!("{NOTE_OPENING}{name}]{text}");
    let missing = size.saturating_sub(note.len());
    note.push_str(&FILLER.repeat(missing.div_ceil(FILLER.len()))[..missing]);
    note
}

pub(crate) fn marker_text(nonce: &str) -> String {
    format!("{MARKER_OPENING}{nonce}]")
}

pub(crate) fn is_marker(event: &Value) -> bool {
    json::strings(event).any(|text| after_each(MARKER_OPENING, text).next().is_some())
}

/// The `data` of an event of this kind that carries `text`.
pub(crate) fn data(kind: &str, session: Option<&str>, text: &str) -> Value {
    let mut data = match kind {
        CHUNK => {
            json!({"update": {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}})
        }
        WORKSPACE => json!({"change": "created", "name": text, "level": "project"}),
        "session_metadata_updated" => json!({"displayName": text, "titleSource": "manual"}),
        _ => json!({"text": text}),
    };
    if let Some(session) = session {
        data["sessionId"] = session.into();
    }
    data
}

/// The names of the notes in an event. Merged history puts several into one.
pub(crate) fn names_in(event: &Value) -> Vec<String> {
    let names = |text| -> Vec<_> {
        let notes = after_each(NOTE_OPENING, text).filter_map(|rest| rest.split_once(']'));
        notes.map(|(name, _)| name.to_owned()).collect()
    };
    json::strings(event).map(names).find(|names| !names.is_empty()).unwrap_or_default()
}

/// The rest of `text` after each `opening`. A note may have megabytes, and one character is the quickest to search for.
fn after_each<'a>(opening: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices('[').filter_map(move |(at, _)| text[at..].strip_prefix(opening))
}
