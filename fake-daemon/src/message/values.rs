//! Helpers for the values in messages.

use serde_json::Value;

use crate::json;

/// The folder that the daemon claims to serve.
pub(crate) const WORKSPACE: &str = "/workspace";

pub(crate) fn uuid() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Copies the fields of one JSON object into another.
pub(crate) fn merged(mut base: Value, more: Value) -> Value {
    if let (Some(base), Value::Object(more)) = (base.as_object_mut(), more) {
        base.extend(more);
    }
    base
}

/// The value as a string, unless it is the stand-in for a wide number.
pub(crate) fn as_text(value: &Value) -> Option<&str> {
    value.as_str().filter(|_| json::wide_number(value).is_none())
}

pub(crate) fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The segments of an absolute path, with `.` and `..` resolved.
pub(crate) fn normalized_segments(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    parts
}
