//! Decodes a frame's JSON, with the bugs that corrupt its values.

use daemon_transport::{DaemonEvent, Error};
use fake_daemon::json;
use serde_json::{Map, Number, Value};

use crate::bugs::Bug::{self, *};
use crate::context::Context;
use crate::message::other;

/// The bugs that replace some text, in every string.
const REPLACEMENTS: &[(Bug, &str, &str)] = &[
    (ParagraphSignIsLineEnd, "\u{2029}", "\n"),
    (DropsNuls, "\0", ""),
    (EventsLoseCrs, "\r", ""),
    (StripsEveryBom, "\u{feff}", ""),
    (ComposesAccents, "e\u{301}", "é"),
    (UnescapesTwice, "\\u0041", "A"),
    (StripsDoneSign, "[DONE]", ""),
    (RewritesDates, ".000+", "+"),
];

impl Context {
    pub(crate) fn decode(&self, text: &[u8]) -> Option<Value> {
        // `from_utf8` is much the faster on valid text.
        let text = str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Into::into);
        let max_depth = match self.bug() {
            Some(ParsesStrictly) => return serde_json::from_str(&text).ok(),
            Some(NestsTo64) => 64,
            Some(NestsTo512) => 512,
            _ => return json::parse(&text).ok(),
        };
        json::parse(&text).ok().filter(|value| depth(value) <= max_depth)
    }

    pub(crate) fn event(&self, kind: &str, mut data: Value) -> Result<DaemonEvent, Error> {
        if let Some(bug) = self.bug() {
            corrupt(bug, &mut data);
        }
        let event = DaemonEvent::from_raw(kind, &json::write(&data)).map_err(other)?;
        Ok(if self.has(MendsSurrogates) { DaemonEvent::new(kind, &event.data()) } else { event })
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn corrupt(bug: Bug, value: &mut Value) {
    match value {
        _ if bug == IntegersAre64Bit && json::wide_number(value).is_some() => {
            *value = i64::MAX.into();
        }
        Value::String(text) => corrupt_text(bug, text),
        Value::Number(number) => *value = corrupt_number(bug, number),
        Value::Array(items) => {
            items.retain(|item| !(bug == DropsNullItems && item.is_null()));
            items.iter_mut().for_each(|item| corrupt(bug, item));
        }
        Value::Object(fields) => {
            corrupt_keys(bug, fields);
            fields.values_mut().for_each(|field| corrupt(bug, field));
        }
        _ => {}
    }
}

fn corrupt_text(bug: Bug, text: &mut String) {
    if let Some((_, from, to)) = REPLACEMENTS.iter().find(|(faulty, ..)| *faulty == bug) {
        *text = text.replace(from, to);
    } else if bug == BlankTextIsEmpty && text.trim().is_empty() {
        text.clear();
    }
}

fn corrupt_keys(bug: Bug, fields: &mut Map<String, Value>) {
    let mut seen = std::collections::HashSet::new();
    fields.retain(|key, _| match bug {
        DropsProtoKey => key != "__proto__",
        DropsEmptyKey => !key.is_empty(),
        StripsEnvelopeKeys => key != "jsonrpc",
        KeysHaveOneCase => seen.insert(key.to_lowercase()),
        _ => true,
    });
}

fn corrupt_number(bug: Bug, number: &Number) -> Value {
    let double = number.as_f64().unwrap_or_default();
    match (bug, double.fract() == 0.0) {
        (IntegersAre32Bit, true) => (double as i32).into(),
        (FloatsAre32Bit, false) => f64::from(double as f32).into(),
        _ => number.clone().into(),
    }
}
