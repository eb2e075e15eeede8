//! Small questions about JSON values.

use std::collections::VecDeque;
use std::io;

use serde::Serialize;
use serde_json::Value;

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

/// The value at a JSON pointer, or else of the shallowest field with that name.
pub(crate) fn find<'a>(value: &'a Value, place: &str) -> Option<&'a Value> {
    let is_pointer = place.is_empty() || place.starts_with('/');
    if is_pointer {
        value.pointer(place)
    } else {
        descendants(value).find_map(|node| node.get(place))
    }
}

fn descendants(value: &Value) -> impl Iterator<Item = &Value> {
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
pub(crate) fn brief(value: &impl Serialize, limit: usize) -> String {
    let mut head = io::Cursor::new(vec![0; limit].into_boxed_slice());
    let whole = serde_json::to_writer(&mut head, value).is_ok();
    let text = String::from_utf8_lossy(&head.get_ref()[..head.position() as usize]);
    if whole { text.into_owned() } else { format!("{text}…") }
}
