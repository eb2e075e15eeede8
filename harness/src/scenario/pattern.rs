//! Patterns: JSON that other JSON is matched against.
//!
//! An object matches one that has at least its fields, and a list matches item by item. An object whose only key is an
//! operator matches as that operator says.

use serde_json::Value;

use crate::error::suggestion;
use crate::json;

const OPERATORS: [&str; 6] = ["$absent", "$contains", "$exactly", "$not", "$oneOf", "$type"];
const TYPES: [&str; 6] = ["array", "boolean", "null", "number", "object", "string"];
const EXCERPT_BYTES: usize = 300;

fn operator(pattern: &Value) -> Option<(&str, &Value)> {
    let fields = pattern.as_object().filter(|fields| fields.len() == 1)?;
    fields
        .iter()
        .next()
        .filter(|(key, _)| key.starts_with('$'))
        .map(|(key, operand)| (key.as_str(), operand))
}

/// Refuses a pattern that could match by mistake, or never.
pub(super) fn validate(pattern: &Value) -> Result<(), String> {
    match (operator(pattern), pattern) {
        (
            Some(("$absent", Value::Bool(_)) | ("$contains", Value::String(_)) | ("$exactly", _)),
            _,
        ) => Ok(()),
        (Some(("$not", inner)), _) => validate(inner),
        (Some(("$oneOf", Value::Array(choices))), _) => choices.iter().try_for_each(validate),
        (Some(("$type", Value::String(name))), _) if TYPES.contains(&name.as_str()) => Ok(()),
        (Some(("$type", Value::String(name))), _) => {
            Err(format!("unknown type `{name}`{}", suggestion(name, TYPES)))
        }
        (Some((name, operand)), _) if OPERATORS.contains(&name) => {
            Err(format!("`{name}` can't take {operand}"))
        }
        (Some((name, _)), _) => {
            Err(format!("unknown operator `{name}`{}", suggestion(name, OPERATORS)))
        }
        (None, Value::Object(fields)) => match fields.keys().find(|key| key.starts_with('$')) {
            Some(key) => Err(format!("the operator `{key}` must be the only key of its map")),
            None => fields.values().try_for_each(validate),
        },
        (None, Value::Array(items)) => items.iter().try_for_each(validate),
        _ => Ok(()),
    }
}

pub(crate) fn matches(pattern: &Value, actual: &Value) -> bool {
    mismatch("", pattern, Some(actual)).is_none()
}

/// The first place where `actual`, known as `place`, doesn't match.
pub(crate) fn mismatch(place: &str, pattern: &Value, actual: Option<&Value>) -> Option<String> {
    let matched = match (operator(pattern), pattern, actual) {
        (Some((name, operand)), ..) => applies(name, operand, actual),
        (None, Value::Object(fields), Some(found @ Value::Object(_))) => {
            return fields.iter().find_map(|(key, field)| {
                mismatch(&format!("{place}.{key}"), field, found.get(key))
            });
        }
        (None, Value::Array(items), Some(Value::Array(found))) if items.len() == found.len() => {
            let mut pairs = items.iter().zip(found).enumerate();
            return pairs.find_map(|(index, (item, found))| {
                mismatch(&format!("{place}[{index}]"), item, Some(found))
            });
        }
        (None, ..) => actual.is_some_and(|actual| equal(pattern, actual)),
    };
    (!matched).then(|| {
        let found = actual.map_or("absent".into(), |actual| json::brief(actual, EXCERPT_BYTES));
        format!(
            "expected `{place}` to be {}, but it is {found}",
            json::brief(pattern, EXCERPT_BYTES)
        )
    })
}

fn applies(operator: &str, operand: &Value, actual: Option<&Value>) -> bool {
    let fits = |pattern| mismatch("", pattern, actual).is_none();
    match (operator, operand, actual) {
        ("$absent", Value::Bool(absent), _) => actual.is_none_or(Value::is_null) == *absent,
        ("$not", ..) => !fits(operand),
        ("$oneOf", Value::Array(choices), _) => choices.iter().any(fits),
        ("$contains", Value::String(text), Some(actual)) => json::mentions(actual, text),
        ("$exactly", _, Some(actual)) => equal(operand, actual),
        ("$type", Value::String(name), Some(actual)) => name == type_name(actual),
        _ => false,
    }
}

/// As `==`, but 1 equals 1.0: some languages have only one kind of number.
pub(crate) fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_kind_of_pattern_accepts_and_refuses() {
        let table = [
            (json!({"a": 1}), json!({"a": 1.0, "b": 2}), json!({"b": 2})),
            (json!([1, {}]), json!([1, {"a": 1}]), json!([1, {}, 3])),
            (json!({"a": {"$absent": true}}), json!({}), json!({"a": 0})),
            (json!({"a": {"$absent": false}}), json!({"a": 0}), json!({"a": null})),
            (json!({"$contains": "ell"}), json!({"deep": ["hello"]}), json!({"hello": 1})),
            (json!({"$exactly": {"a": 1}}), json!({"a": 1}), json!({"a": 1, "b": 2})),
            (json!({"$not": 1}), json!(2), json!(1)),
            (json!({"$oneOf": [1, "x"]}), json!("x"), json!("1")),
            (json!({"$type": "string"}), json!(""), json!(0)),
        ];
        for (pattern, good, bad) in table {
            assert_eq!(validate(&pattern), Ok(()));
            assert!(matches(&pattern, &good), "{pattern} should match {good}");
            assert!(!matches(&pattern, &bad), "{pattern} should not match {bad}");
        }
    }

    #[test]
    fn a_mismatch_names_its_place() {
        let found = mismatch("reply", &json!({"a": [{"b": 1}]}), Some(&json!({"a": [{}]})));
        assert_eq!(found.unwrap(), "expected `reply.a[0].b` to be 1, but it is absent");
    }

    #[test]
    fn a_misspelt_or_misplaced_operator_is_refused() {
        assert!(
            validate(&json!({"a": {"$oneof": []}})).unwrap_err().contains("did you mean `$oneOf`")
        );
        assert!(validate(&json!({"$absent": true, "a": 1})).unwrap_err().contains("only key"));
        assert!(validate(&json!({"$contains": 1})).unwrap_err().contains("can't take 1"));
    }
}
