//! Finds the text in a chunk: a piece of what the user or the agent said. Most events are chunks.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::json;

/// The JSON that the daemon writes for a chunk with no extra fields. The session id, the text and
/// the kind go between these four parts.
const CANONICAL_PARTS: [&str; 4] = [
    r#"{"sessionId":""#,
    r#"","update":{"content":{"text":"#,
    r#","type":"text"},"sessionUpdate":""#,
    r#""}}"#,
];

const KINDS: [(&str, Speaker); 3] = [
    ("agent_message_chunk", Speaker::Agent),
    ("agent_thought_chunk", Speaker::Thought),
    ("user_message_chunk", Speaker::User),
];

/// Where a chunk's text stands in its event's data.
#[derive(Debug, Clone)]
pub(crate) struct Chunk {
    #[cfg_attr(not(feature = "reference"), expect(dead_code))]
    pub(crate) speaker: Speaker,
    /// The JSON string, with its quotes.
    literal: Range<usize>,
    escaped: bool,
    /// Whether the data matches [`CANONICAL_PARTS`] byte for byte.
    canonical: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Speaker {
    User,
    Agent,
    Thought,
    /// A subagent, or a kind of chunk that is new.
    Other,
}

#[derive(Deserialize)]
struct Data<'a> {
    #[serde(borrow)]
    update: ChunkUpdate<'a>,
}

#[derive(Deserialize)]
struct ChunkUpdate<'a> {
    #[serde(borrow, rename = "sessionUpdate")]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    content: Content<'a>,
    #[serde(borrow, rename = "_meta")]
    meta: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    text: &'a RawValue,
}

impl Chunk {
    /// Reads a chunk's data from the start of `json`, and returns its length too.
    ///
    /// This checks the JSON and finds the text in a single pass.
    pub(crate) fn read(json: &str) -> Option<(Self, usize)> {
        Self::read_canonical(json).or_else(|| Self::read_any(json))
    }

    fn read_canonical(json: &str) -> Option<(Self, usize)> {
        let rest = json.strip_prefix(CANONICAL_PARTS[0])?;
        let id_end = rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
        let rest =
            rest[id_end..].strip_prefix(CANONICAL_PARTS[1]).filter(|text| text.starts_with('"'))?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let start = json.len() - rest.len();
        let (literal, rest) = rest.split_at(values.byte_offset());
        let rest = rest.strip_prefix(CANONICAL_PARTS[2])?;
        let (rest, speaker) =
            KINDS.iter().find_map(|(kind, speaker)| Some((rest.strip_prefix(kind)?, *speaker)))?;
        let length = json.len() - rest.strip_prefix(CANONICAL_PARTS[3])?.len();
        Some((Self { canonical: true, ..Self::new(speaker, start, literal) }, length))
    }

    fn read_any(json: &str) -> Option<(Self, usize)> {
        let mut values = serde_json::Deserializer::from_str(json).into_iter::<Data>();
        let Data { update } = values.next().filter(|_| json.starts_with('{'))?.ok()?;
        let literal = Some(update.content.text.get()).filter(|text| text.starts_with('"'))?;
        let known = KINDS.iter().find(|(kind, _)| *kind == update.kind);
        let speaker = match known {
            Some((_, speaker)) if !update.meta.is_some_and(is_from_subagent) => *speaker,
            _ => update.kind.ends_with("_chunk").then_some(Speaker::Other)?,
        };
        let start = literal.as_ptr().addr() - json.as_ptr().addr();
        Some((Self::new(speaker, start, literal), values.byte_offset()))
    }

    fn new(speaker: Speaker, start: usize, literal: &str) -> Self {
        let escaped = memchr::memchr(b'\\', literal.as_bytes()).is_some();
        Self { speaker, literal: start..start + literal.len(), escaped, canonical: false }
    }

    /// The byte range of the session id, if the chunk is canonical.
    pub(crate) fn session(&self) -> Option<Range<usize>> {
        self.canonical
            .then(|| CANONICAL_PARTS[0].len()..self.literal.start - CANONICAL_PARTS[1].len())
    }

    /// Builds a canonical chunk's `Value` without parsing it.
    pub(crate) fn build_value(&self, data: &str) -> Option<Value> {
        let pair = |fields: [(&str, Value); 2]| {
            let mut map = Map::new();
            for (name, value) in fields {
                map.insert(name.into(), value);
            }
            Value::Object(map)
        };
        let session = &data[self.session()?];
        let kind = &data
            [self.literal.end + CANONICAL_PARTS[2].len()..data.len() - CANONICAL_PARTS[3].len()];
        let content = pair([("text", self.text(data).into()), ("type", "text".into())]);
        let update = pair([("content", content), ("sessionUpdate", kind.into())]);
        Some(pair([("sessionId", session.into()), ("update", update)]))
    }

    /// The text, with U+FFFD for half a surrogate pair.
    pub(crate) fn text<'a>(&self, data: &'a str) -> Cow<'a, str> {
        match self.escaped {
            true => json::parse::<String>(&data[self.literal.clone()]).unwrap_or_default().into(),
            false => self.raw_text(data).into(),
        }
    }

    /// The text as it stands in the JSON, with its escapes.
    pub(crate) fn raw_text<'a>(&self, data: &'a str) -> &'a str {
        &data[self.literal.start + 1..self.literal.end - 1]
    }
}

fn is_from_subagent(meta: &RawValue) -> bool {
    #[derive(Deserialize)]
    struct Meta {
        #[serde(rename = "parentToolCallId")]
        parent: Option<IgnoredAny>,
    }
    serde_json::from_str(meta.get()).is_ok_and(|meta: Meta| meta.parent.is_some())
}
