//! Lossless reading and writing of JSON, and helpers that search values.

use std::collections::VecDeque;

use bytes::BufMut;
use fake_daemon::json as exact;
pub(crate) use fake_daemon::json::{restore, wide_number, write};
use serde::{Serialize, Serializer};
use serde_json::Value;

/// Parses text that was embedded in other JSON. Stand-ins for lone surrogates are restored first, so that they aren't
/// escaped twice.
pub(crate) fn parse(text: &str) -> serde_json::Result<Value> {
    exact::parse(&restore(text.to_owned()))
}

/// The name that a unit variant has in YAML and JSON.
pub(crate) fn name_of(variant: &impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(Value::String(name)) => name,
        other => other.map(|value| value.to_string()).unwrap_or_default(),
    }
}

/// All strings in `value`, at any depth, without the keys.
pub(crate) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    descendants(value).filter_map(Value::as_str)
}

pub(crate) fn mentions(value: &Value, text: &str) -> bool {
    strings(value).any(|string| string.contains(text))
}

/// The value at a JSON pointer, or else of the shallowest field with that name. In a pointer, `key=text` is
/// the first such item of a list.
pub(crate) fn find<'a>(value: &'a Value, place: &str) -> Option<&'a Value> {
    let is_pointer = place.is_empty() || place.starts_with('/');
    if is_pointer {
        place.split('/').skip(1).try_fold(value, |node, part| match (node, part.split_once('=')) {
            (Value::Array(items), Some((key, text))) => items.iter().find(|item| item[key] == text),
            _ => node.pointer(&format!("/{part}")),
        })
    } else {
        descendants(value).find_map(|node| node.get(place))
    }
}

pub(crate) fn descendants(value: &Value) -> impl Iterator<Item = &Value> {
    let mut queue = VecDeque::from([value]);
    std::iter::from_fn(move || {
        let node = queue.pop_front()?;
        match node {
            Value::Array(items) => queue.extend(items),
            Value::Object(fields) => queue.extend(fields.values()),
            _ => {}
        }
        Some(node)
    })
}

/// The first `limit` bytes of `value` as JSON, with an ellipsis if there is more.
pub(crate) fn brief(value: &Value, limit: usize) -> String {
    let mut head = Vec::new().limit(limit).writer();
    let whole = serde_json::to_writer(&mut head, &Clipped { value, limit }).is_ok();
    let text = restore(String::from_utf8_lossy(head.get_ref().get_ref()).into());
    if whole { text } else { close_cut_string(text + "…") }
}

/// A value without the ends of its long strings, all of which `serde_json` would scan before it wrote their starts.
struct Clipped<'a> {
    value: &'a Value,
    limit: usize,
}

impl Serialize for Clipped<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let clipped = |value| Self { value, ..*self };
        match self.value {
            Value::String(text) => out.serialize_str(&text[..text.ceil_char_boundary(self.limit)]),
            Value::Array(items) => out.collect_seq(items.iter().map(clipped)),
            Value::Object(map) => out.collect_map(map.iter().map(|(key, it)| (key, clipped(it)))),
            other => other.serialize(out),
        }
    }
}

/// Closes a JSON string that was cut, so that the words after it aren't taken for its rest.
pub(crate) fn close_cut_string(text: String) -> String {
    let in_string = text.replace(r"\\", "").replace(r#"\""#, "").matches('"').count() % 2 == 1;
    if in_string { text + "\"" } else { text }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_whole_only_if_all_its_text_fits() {
        assert_eq!(brief(&json!({"a": ["bcd"]}), 13), r#"{"a":["bcd"]}"#);
        assert_eq!(brief(&json!({"a": ["bcdefghijk"]}), 9), r#"{"a":["bc…""#);
        assert_eq!(brief(&json!("ééé"), 3), r#""é…""#);
    }
}
