//! A JSON object whose fields can be moved about without changing how any value is spelled.
//!
//! `RawValue` would do the cutting, but it refuses a name that serde_json keeps for itself.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Error as _, IgnoredAny};
use serde_json::{Error, Result};

use crate::{DaemonEvent, json};

/// Names and values, both as JSON text. Of two fields with one name the later counts, as it does
/// for the daemon.
#[derive(Default)]
pub(crate) struct Object<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

impl<'a> Object<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let mut fields = Vec::new();
        each_member(text, ['{', '}'], |field| {
            let (name, rest) = split_value(field)?;
            let value = rest.strip_prefix(':').filter(|_| name.starts_with('"'));
            let (value, rest) = split_value(value.ok_or_else(|| expected("a name and a colon"))?)?;
            fields.push((name.into(), value.into()));
            Ok(rest)
        })?;
        Ok(Self(fields))
    }

    /// A field's value, as JSON text.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(own, _)| key_equals(own, name)).map(|(_, value)| &**value)
    }

    /// As [`get`](Self::get), but null counts as absent.
    pub(crate) fn get_non_null(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| *value != "null")
    }

    /// The items of a field that is a list, as JSON text.
    pub(crate) fn list(&self, name: &str) -> Vec<&str> {
        let mut items = Vec::new();
        _ = each_member(self.get(name).unwrap_or_default(), ['[', ']'], |item| {
            let (item, rest) = split_value(item)?;
            items.push(item);
            Ok(rest)
        });
        items
    }

    /// The event that this is, if it is one in REST's shape.
    pub(crate) fn event(&self) -> Option<DaemonEvent> {
        let id = self.get_non_null("id").map(str::parse).transpose().ok()?;
        let event = DaemonEvent::from_json(
            &self.read::<String>("type")?,
            self.get("data").unwrap_or("null"),
        );
        let event = event.with_originator_client_id(self.read("originatorClientId"));
        Some(event.with_id(id).with_version(self.read("v")?))
    }

    /// A field's value, if it is a `T`.
    pub(crate) fn read<'s, T: Deserialize<'s>>(&'s self, name: &str) -> Option<T> {
        json::parse(self.get(name)?).ok()
    }

    /// A field's value if it is an object, and else an empty one.
    pub(crate) fn object(&self, name: &str) -> Object<'_> {
        self.get(name).and_then(|value| Object::parse(value).ok()).unwrap_or_default()
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Cow<'a, str>> {
        self.0.extract_if(.., |(own, _)| key_equals(own, name)).last().map(|(_, value)| value)
    }

    /// `value` must be valid JSON.
    pub(crate) fn set(&mut self, name: &str, value: impl Into<Cow<'a, str>>) {
        self.remove(name);
        self.0.push((quote(name).into(), value.into()));
    }

    /// Adds `other`'s fields, which replace those of the same name. Fast if `self` has few fields.
    pub(crate) fn merge(&mut self, other: Self) {
        self.0.retain(|(own, _)| other.0.iter().all(|(name, _)| name != own));
        self.0.extend(other.0);
    }
}

/// Walks a list or an object. `read` takes one member, and returns what follows it.
fn each_member<'a>(
    text: &'a str,
    [open, close]: [char; 2],
    mut read: impl FnMut(&'a str) -> Result<&'a str>,
) -> Result<()> {
    let inside = text.trim_ascii().strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
    let mut rest = inside.ok_or_else(|| expected(&format!("{open}...{close}")))?.trim_ascii();
    if !rest.is_empty() {
        rest = read(rest)?;
    }
    while !rest.is_empty() {
        rest = read(rest.strip_prefix(',').ok_or_else(|| expected("a comma"))?)?;
    }
    Ok(())
}

/// Checks the value that `text` starts with, to any depth. Returns it and what follows it.
fn split_value(text: &str) -> Result<(&str, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next().ok_or_else(|| expected("a value"))??;
    let (value, rest) = text.split_at(values.byte_offset());
    Ok((value.trim_ascii_start(), rest.trim_ascii_start()))
}

fn expected(what: &str) -> Error {
    Error::custom(format!("expected {what}"))
}

/// `text` as a JSON string.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn key_equals(literal: &str, name: &str) -> bool {
    match literal.contains('\\') {
        true => serde_json::from_str::<String>(literal).is_ok_and(|own| own == name),
        false => &literal[1..literal.len() - 1] == name,
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (index, (name, value)) in self.0.iter().enumerate() {
            write!(f, "{}{name}:{value}", if index == 0 { "" } else { "," })?;
        }
        f.write_str("}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::reference::testing::{damaged, seeded};

    const SAMPLE: &str = r#"{"a":1,"\u0062" : [true, {"c":"}"}] ,"a":-0.5e3,"d":null}"#;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

        #[test]
        fn it_takes_what_the_parser_takes_and_changes_no_value(text in damaged(SAMPLE.into())) {
            let tree = |text: &str| json::parse::<serde_json::Value>(text).ok();
            let valid = serde_json::from_str::<IgnoredAny>(&text).is_ok();
            let object = Object::parse(&text).ok();
            prop_assert_eq!(object.is_some(), valid);
            prop_assert_eq!(object.and_then(|object| tree(&object.to_string())), tree(&text));
        }
    }
}
