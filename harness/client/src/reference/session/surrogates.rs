//! Joins a UTF-16 surrogate pair that the daemon has split between two chunks.

use crate::json::escaped_unit;

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// Holds back the first half of a surrogate pair, so that text only ever grows.
#[derive(Debug, Clone, Default)]
pub(super) struct SurrogateJoiner(Option<u16>);

impl SurrogateJoiner {
    /// Appends a chunk's `text` to `entry_text`. `raw_text` is the same text with its JSON escapes.
    pub(super) fn append(&mut self, entry_text: &mut String, mut text: &str, raw_text: &str) {
        if let Some(high) = self.0.take() {
            let low = escaped_unit(raw_text).unwrap_or_default();
            match (char::decode_utf16([high, low]).next(), text.strip_prefix(REPLACEMENT)) {
                (Some(Ok(whole)), Some(rest)) => {
                    entry_text.push(whole);
                    text = rest;
                }
                _ => entry_text.push(REPLACEMENT),
            }
        }
        if let Some(rest) = text.strip_suffix(REPLACEMENT)
            && let Some(high @ 0xD800..=0xDBFF) =
                raw_text.get(raw_text.len().saturating_sub(6)..).and_then(escaped_unit)
        {
            (self.0, text) = (Some(high), rest);
        }
        entry_text.push_str(text);
    }

    /// Drops a pending high surrogate, and returns whether there was one.
    pub(super) fn discard_pending(&mut self) -> bool {
        self.0.take().is_some()
    }
}
