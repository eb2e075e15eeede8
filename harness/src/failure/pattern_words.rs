//! Patterns in words, for a reader who has never written a scenario.

use serde_json::Value;

use super::either;
use crate::safety::text::cut;
use crate::scenario::pattern::operator;
use crate::util::json;

/// Completes "expected it to be …", in about `limit` bytes. Inside JSON, an operator's words stand in angle brackets.
pub(crate) fn pattern_in_words(pattern: &Value, limit: usize) -> String {
    json::close_cut_string(cut(&words(pattern, limit), limit))
}

fn words(pattern: &Value, limit: usize) -> String {
    let (inner, literal) = (|it| words(it, limit), |it: &Value| json::brief(it, limit));
    let Some((name, operand)) = operator(pattern) else { return as_json(pattern, limit) };
    let items = operand.as_array().into_iter().flatten();
    match name {
        "$absent" if operand == true => "absent".into(),
        "$absent" => "present".into(),
        "$allOf" => Vec::from_iter(items.map(inner)).join(" and "),
        "$atLeast" => format!("at least {}", literal(operand)),
        "$atMost" => format!("at most {}", literal(operand)),
        "$contains" => format!("something with {} in it", literal(operand)),
        "$each" => format!("a list in which each item is {}", inner(operand)),
        "$exactly" => format!("exactly {}", literal(operand)),
        "$keys" => format!("an object with no key outside {}", literal(operand)),
        "$length" => format!("of length {}", inner(operand)),
        "$matches" => format!("text that matches the regex {}", literal(operand)),
        "$not" => match operator(operand) {
            Some(("$contains", text)) => format!("free of {}", literal(text)),
            Some(("$some", item)) => format!("a list in which no item is {}", inner(item)),
            Some(("$oneOf" | "$allOf", _)) => format!("anything but ({})", inner(operand)),
            _ => format!("anything but {}", inner(operand)),
        },
        "$oneOf" => either(items.map(inner)),
        "$some" => format!("a list in which some item is {}", inner(operand)),
        "$type" => format!("of type {}", operand.as_str().unwrap_or_default()),
        _ => literal(pattern),
    }
}

fn as_json(pattern: &Value, limit: usize) -> String {
    let part = |part| match operator(part) {
        Some(_) => format!("<{}>", words(part, limit)),
        None => as_json(part, limit),
    };
    match pattern {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(part)).join(",")),
        Value::Object(fields) => {
            let field = |(key, it): (&String, _)| {
                format!("{}:{}", json::brief(&key.as_str().into(), limit), part(it))
            };
            format!("{{{}}}", Vec::from_iter(fields.iter().map(field)).join(","))
        }
        _ => json::brief(pattern, limit),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::pattern_in_words;
    use crate::scenario::pattern::OPERATORS;

    #[test]
    fn no_operator_is_shown_as_it_is_written() {
        for name in OPERATORS {
            let words = pattern_in_words(&json!({"a": [{name: [1]}]}), 300);
            assert!(!words.contains('$'), "{words}");
        }
        for (pattern, words) in [
            (json!({"$not": {"$contains": "key"}}), r#"free of "key""#),
            (json!({"a": {"$oneOf": [1, {"$absent": true}]}}), r#"{"a":<1 or absent>}"#),
            (json!({"$not": {"$oneOf": [1, 2]}}), "anything but (1 or 2)"),
            (json!(["x".repeat(99)]), r#"["xxxxxxxxxxxxxxxxxxxxxxxxxxxx…""#),
        ] {
            assert_eq!(pattern_in_words(&pattern, 30), words);
        }
    }
}
