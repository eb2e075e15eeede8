//! A value beside its pattern, line by line. Only what breaks the pattern is marked, and the rest is mostly left out.

use std::collections::BTreeSet;

use serde_json::Value;

use super::pattern_in_words;
use crate::scenario::pattern;
use crate::util::json;

/// How many fields or items are shown on each side of one that differs.
const CONTEXT: usize = 2;
const KEY_BYTES: usize = 100;
const VALUE_BYTES: usize = 2 << 10;
const MAX_DEPTH: usize = 24;
const MAX_LINES: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct DiffLine {
    pub(crate) mark: Mark,
    pub(crate) text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// A line that matches, or that the pattern doesn't mention.
    Same,
    /// What should stand in place of the next line.
    Expected,
    /// An actual value that breaks the pattern.
    Wrong,
    /// An expected value that is absent.
    Missing,
}

pub(crate) fn against_pattern(pattern: &Value, actual: &Value) -> Vec<DiffLine> {
    lines(Expectation::Like(pattern), actual)
}

pub(crate) fn against_value(expected: &Value, actual: &Value) -> Vec<DiffLine> {
    lines(Expectation::Exactly(expected), actual)
}

fn lines(want: Expectation, actual: &Value) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    Node { key: None, want, actual: Some(actual) }.write(0, &mut lines);
    if lines.len() > MAX_LINES {
        lines.truncate(MAX_LINES);
        lines.push(DiffLine { mark: Mark::Same, text: "… the rest is left out".into() });
    }
    lines
}

#[derive(Clone, Copy)]
enum Expectation<'a> {
    Like(&'a Value),
    Exactly(&'a Value),
    Anything,
    Nothing,
}

impl<'a> Expectation<'a> {
    fn is_met_by(self, actual: Option<&Value>) -> bool {
        match self {
            Self::Like(pattern) => pattern::mismatch(pattern, actual).is_none(),
            Self::Exactly(value) => actual.is_some_and(|actual| pattern::equal(value, actual)),
            Self::Anything => true,
            Self::Nothing => actual.is_none(),
        }
    }

    /// The part that `actual` breaks, without the operators that only wrap it.
    fn narrowed(self, actual: Option<&Value>) -> Self {
        let Self::Like(pattern) = self else { return self };
        match pattern::operator(pattern) {
            Some(("$exactly", value)) => Self::Exactly(value),
            Some(("$absent", Value::Bool(true))) => Self::Nothing,
            Some(("$allOf", Value::Array(all))) => {
                let broken = all.iter().map(Self::Like).find(|want| !want.is_met_by(actual));
                broken.map_or(self, |want| want.narrowed(actual))
            }
            _ => self,
        }
    }

    /// What is wanted of each field or item of `actual`, if they can be judged one by one.
    fn parts(self, actual: &'a Value) -> Option<Vec<Node<'a>>> {
        let (wanted, inner, of_others): (_, fn(&'a Value) -> Self, _) = match self {
            Self::Like(pattern) => (pattern, Self::Like, Self::Anything),
            Self::Exactly(value) => (value, Self::Exactly, Self::Nothing),
            Self::Anything | Self::Nothing => return None,
        };
        let operator = pattern::operator(wanted).filter(|_| matches!(self, Self::Like(_)));
        Some(match (operator, wanted, actual) {
            (Some(("$each", each)), _, Value::Array(found)) => {
                found.iter().map(|item| Node::item(inner(each), Some(item))).collect()
            }
            (Some(("$keys", Value::Array(known))), _, Value::Object(found)) => {
                let fields = found.iter().map(|(key, field)| {
                    let allowed = known.iter().any(|it| it == key);
                    let want = if allowed { Self::Anything } else { Self::Nothing };
                    Node { key: Some(key), want, actual: Some(field) }
                });
                fields.collect()
            }
            (None, Value::Object(fields), Value::Object(found)) => {
                let keys: BTreeSet<_> = fields.keys().chain(found.keys()).collect();
                let fields = keys.into_iter().map(|key| Node {
                    key: Some(key),
                    want: fields.get(key).map_or(of_others, inner),
                    actual: found.get(key),
                });
                fields.collect()
            }
            (None, Value::Array(items), Value::Array(found)) => {
                aligned(&Vec::from_iter(items.iter().map(inner)), found)
            }
            _ => return None,
        })
    }
}

/// Pairs the items that match at the ends first, so that one item too few or too many doesn't mark all that follow it.
fn aligned<'a>(wanted: &[Expectation<'a>], found: &'a [Value]) -> Vec<Node<'a>> {
    let from_the_end = wanted.iter().rev().zip(found.iter().rev());
    let tail = from_the_end.take_while(|(want, item)| want.is_met_by(Some(item))).count();
    let (wanted, (found, same)) =
        (&wanted[..wanted.len() - tail], found.split_at(found.len() - tail));
    let front = (0..wanted.len().max(found.len())).map(|at| {
        Node::item(wanted.get(at).copied().unwrap_or(Expectation::Nothing), found.get(at))
    });
    front.chain(same.iter().map(|item| Node::item(Expectation::Anything, Some(item)))).collect()
}

/// A field, an item or the whole value.
struct Node<'a> {
    key: Option<&'a str>,
    want: Expectation<'a>,
    actual: Option<&'a Value>,
}

impl<'a> Node<'a> {
    fn item(want: Expectation<'a>, actual: Option<&'a Value>) -> Self {
        Self { key: None, want, actual }
    }

    fn is_right(&self) -> bool {
        self.want.is_met_by(self.actual)
    }

    fn write(&self, depth: usize, lines: &mut Vec<DiffLine>) {
        let key = self.key.map(|key| format!("{}: ", json::brief(&key.into(), KEY_BYTES)));
        let start = "  ".repeat(depth) + &key.unwrap_or_default();
        let line = |mark, value: &Value| DiffLine {
            mark,
            text: format!("{start}{}", json::brief(value, VALUE_BYTES)),
        };
        if self.is_right() {
            return lines.extend(self.actual.map(|actual| line(Mark::Same, actual)));
        }
        let want = self.want.narrowed(self.actual);
        if let Some(actual) = self.actual.filter(|_| depth < MAX_DEPTH)
            && let Some(parts) = want.parts(actual)
        {
            let (open, close) = if actual.is_array() { ('[', ']') } else { ('{', '}') };
            lines.push(DiffLine { mark: Mark::Same, text: format!("{start}{open}") });
            write_parts(parts, depth + 1, lines);
            return lines.push(unmarked(depth, close));
        }
        let mark = if self.actual.is_some() { Mark::Expected } else { Mark::Missing };
        match want {
            Expectation::Like(pattern) => {
                let text = format!("{start}{}", pattern_in_words(pattern, VALUE_BYTES));
                lines.push(DiffLine { mark, text });
            }
            Expectation::Exactly(value) => lines.push(line(mark, value)),
            Expectation::Anything | Expectation::Nothing => {}
        }
        lines.extend(self.actual.map(|actual| line(Mark::Wrong, actual)));
    }
}

fn write_parts(mut parts: Vec<Node>, depth: usize, lines: &mut Vec<DiffLine>) {
    parts.retain(|part| part.actual.is_some() || !part.is_right());
    let right: Vec<_> = parts.iter().map(Node::is_right).collect();
    let is_shown = |at: usize| {
        right[at.saturating_sub(CONTEXT)..right.len().min(at + CONTEXT + 1)].contains(&false)
    };
    let parts: Vec<_> = parts.iter().enumerate().map(|(at, part)| (is_shown(at), part)).collect();
    for run in parts.chunk_by(|(a, _), (b, _)| !a && !b) {
        match run {
            _ if lines.len() > MAX_LINES => return,
            [(_, part)] => part.write(depth, lines),
            _ => lines.push(unmarked(depth, format_args!("… {} more", run.len()))),
        }
    }
}

fn unmarked(depth: usize, text: impl std::fmt::Display) -> DiffLine {
    DiffLine { mark: Mark::Same, text: format!("{}{text}", "  ".repeat(depth)) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Mark::{Expected, Missing, Same, Wrong};
    use super::*;

    #[test]
    fn only_what_breaks_the_pattern_is_marked() {
        let table: [(_, _, &[_]); _] = [
            (
                json!({"b": 1}),
                json!({"a": 0, "b": 2}),
                &[(Expected, r#""b": 1"#), (Wrong, r#""b": 2"#)],
            ),
            (json!({"a": {"$type": "number"}, "z": 1}), json!({"a": 0}), &[(Missing, r#""z": 1"#)]),
            (json!({"$exactly": {"a": 1}}), json!({"a": 1.0, "b": 2}), &[(Wrong, r#""b": 2"#)]),
            (json!({"$exactly": {"$not": 1}}), json!({}), &[(Missing, r#""$not": 1"#)]),
            (json!({"a": {"$absent": true}}), json!({"a": 0}), &[(Wrong, r#""a": 0"#)]),
            (json!({"$keys": ["a"]}), json!({"a": 0, "b": 1}), &[(Wrong, r#""b": 1"#)]),
            (json!({"$each": {"a": 1}}), json!([{"a": 1}, {}]), &[(Missing, r#""a": 1"#)]),
            (json!({"$allOf": [{}, {"b": 1}]}), json!({"a": 0}), &[(Missing, r#""b": 1"#)]),
            (json!([1, 2, 3, 4]), json!([1, 3, 4]), &[(Missing, "2")]),
            (json!([1, 2]), json!([0, 1, 2]), &[(Wrong, "0")]),
            (json!({"$not": 1}), json!(1), &[(Expected, "anything but 1"), (Wrong, "1")]),
        ];
        for (pattern, actual, expected) in table {
            let lines = against_pattern(&pattern, &actual);
            let marked = lines.iter().filter(|line| line.mark != Same);
            let marked: Vec<_> = marked.map(|line| (line.mark, line.text.trim())).collect();
            assert_eq!(marked, expected, "{pattern} and {actual}");
        }
    }

    #[test]
    fn a_field_beside_the_difference_is_kept_for_the_page_to_show() {
        let text = "x".repeat(500);
        let lines = against_pattern(&json!({"b": 1}), &json!({"a": text, "b": 2}));
        assert!(lines.iter().any(|line| line.mark == Same && line.text.contains(&text)));
    }

    #[test]
    fn a_long_value_shows_only_what_is_near_the_difference() {
        let whole = Value::from_iter((1000..4000).map(|n| (n.to_string(), json!([n]))));
        let mut actual = whole.clone();
        actual.as_object_mut().unwrap().remove("3990");
        let lines: Vec<_> = against_value(&whole, &actual).into_iter().map(|it| it.text).collect();
        let expected = r#"{
  … 2988 more
  "3988": [3988]
  "3989": [3989]
  "3990": [3990]
  "3991": [3991]
  "3992": [3992]
  … 7 more
}"#;
        assert_eq!(lines.join("\n"), expected);
        assert_eq!(against_value(&whole, &json!({})).len(), MAX_LINES + 1);
    }
}
