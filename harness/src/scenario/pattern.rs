//! Patterns: JSON that other JSON is matched against.
//!
//! An object matches one that has at least its fields, and a list matches item by item. An object whose only key is an
//! operator matches as that operator says.

use regex::Regex;
use serde_json::{Number, Value};

use crate::error::suggestion;
use crate::util::json;

pub(crate) const OPERATORS: [&str; 14] = [
    "$absent",
    "$allOf",
    "$atLeast",
    "$atMost",
    "$contains",
    "$each",
    "$exactly",
    "$keys",
    "$length",
    "$matches",
    "$not",
    "$oneOf",
    "$some",
    "$type",
];
const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];

pub(crate) fn operator(pattern: &Value) -> Option<(&str, &Value)> {
    let fields = pattern.as_object().filter(|fields| fields.len() == 1)?;
    fields
        .iter()
        .next()
        .filter(|(key, _)| key.starts_with('$'))
        .map(|(key, operand)| (key.as_str(), operand))
}

/// Refuses a pattern that could match by mistake, or never.
pub(crate) fn validate(pattern: &Value) -> Result<(), String> {
    match (operator(pattern), pattern) {
        (Some((name @ ("$contains" | "$matches" | "$oneOf" | "$allOf"), operand)), _)
            if operand == "" || operand.as_array().is_some_and(Vec::is_empty) =>
        {
            Err(format!("`{name}` can't take {operand}"))
        }
        (
            Some(
                ("$absent", Value::Bool(_))
                | ("$contains", Value::String(_))
                | ("$keys", Value::Array(_))
                | ("$exactly", _),
            ),
            _,
        ) => Ok(()),
        (Some(("$matches", Value::String(expression))), _) => {
            Regex::new(expression).map(drop).map_err(|cause| format!("`$matches`: {cause}"))
        }
        // A variable's stand-in is a string.
        (Some(("$atLeast" | "$atMost", bound)), _)
            if bound.is_number() || bound.as_str().is_some_and(|it| it.starts_with('$')) =>
        {
            Ok(())
        }
        (Some(("$not" | "$each" | "$some" | "$length", inner)), _) => validate(inner),
        (Some(("$oneOf" | "$allOf", Value::Array(choices))), _) => {
            choices.iter().try_for_each(validate)
        }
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
    mismatch(pattern, Some(actual)).is_none()
}

/// The first place where a value doesn't match.
pub(crate) struct Mismatch<'a> {
    /// The path's segments, innermost first.
    reversed_path: Vec<String>,
    pub(crate) pattern: &'a Value,
    pub(crate) actual: Option<&'a Value>,
}

impl Mismatch<'_> {
    /// Such as `.agents[0].name`.
    pub(crate) fn path(&self) -> String {
        self.reversed_path.iter().rev().map(String::as_str).collect()
    }

    fn under(mut self, step: String) -> Self {
        self.reversed_path.push(step);
        self
    }
}

pub(crate) fn mismatch<'a>(pattern: &'a Value, actual: Option<&'a Value>) -> Option<Mismatch<'a>> {
    let matched = match (operator(pattern), pattern, actual) {
        (Some(("$allOf", Value::Array(all))), ..) => {
            return all.iter().find_map(|pattern| mismatch(pattern, actual));
        }
        (Some(("$each", each)), _, Some(Value::Array(found))) => {
            return found.iter().enumerate().find_map(|(index, found)| {
                Some(mismatch(each, Some(found))?.under(format!("[{index}]")))
            });
        }
        (Some((name, operand)), ..) => applies(name, operand, actual),
        (None, Value::Object(fields), Some(found @ Value::Object(_))) => {
            return fields.iter().find_map(|(key, field)| {
                Some(mismatch(field, found.get(key))?.under(format!(".{key}")))
            });
        }
        (None, Value::Array(items), Some(Value::Array(found))) if items.len() == found.len() => {
            return items.iter().zip(found).enumerate().find_map(|(index, (item, found))| {
                Some(mismatch(item, Some(found))?.under(format!("[{index}]")))
            });
        }
        (None, ..) => actual.is_some_and(|actual| equal(pattern, actual)),
    };
    (!matched).then_some(Mismatch { reversed_path: Vec::new(), pattern, actual })
}

/// Adapts a pattern to headers: names in lower case, and values as text.
pub(crate) fn with_lower_case_keys(pattern: &Value) -> Value {
    match (operator(pattern), pattern) {
        (Some((name, operand)), _) => Value::from_iter([(name, with_lower_case_keys(operand))]),
        (None, Value::Array(choices)) => choices.iter().map(with_lower_case_keys).collect(),
        (None, Value::Object(fields)) => {
            fields.iter().map(|(key, field)| (key.to_lowercase(), over_text(field))).collect()
        }
        (None, other) => other.clone(),
    }
}

/// For a pattern over values that are all text, as in headers and queries: a number or a flag stands for its spelling.
pub(crate) fn over_text(pattern: &Value) -> Value {
    match (operator(pattern), pattern) {
        (Some(("$absent" | "$length", _)), _) => pattern.clone(),
        (_, Value::Object(fields)) => fields.iter().map(|(key, it)| (key, over_text(it))).collect(),
        (_, Value::Array(items)) => items.iter().map(over_text).collect(),
        (_, Value::Number(_) | Value::Bool(_)) => pattern.to_string().into(),
        _ => json::wide_number(pattern).map_or_else(|| pattern.clone(), Value::from),
    }
}

/// A key that the pattern names, but that is not among the `possible` ones.
pub(crate) fn unknown_key<'a>(pattern: &'a Value, possible: &[&str]) -> Option<&'a str> {
    match (operator(pattern), pattern) {
        (Some(("$keys", _)), _) => None,
        (Some((_, operand)), _) => unknown_key(operand, possible),
        (None, Value::Array(choices)) => choices.iter().find_map(|it| unknown_key(it, possible)),
        (None, Value::Object(fields)) => {
            fields.keys().map(String::as_str).find(|key| !possible.contains(key))
        }
        (None, _) => None,
    }
}

fn applies(operator: &str, operand: &Value, actual: Option<&Value>) -> bool {
    let fits = |pattern| mismatch(pattern, actual).is_none();
    match (operator, operand, actual) {
        ("$absent", Value::Bool(absent), _) => actual.is_none_or(Value::is_null) == *absent,
        ("$not", ..) => !fits(operand),
        ("$oneOf", Value::Array(choices), _) => choices.iter().any(fits),
        ("$contains", Value::String(text), Some(actual)) => json::mentions(actual, text),
        ("$matches", Value::String(expression), Some(Value::String(text))) => {
            Regex::new(expression).is_ok_and(|expression| expression.is_match(text))
        }
        ("$keys", Value::Array(known), Some(Value::Object(fields))) => {
            fields.keys().all(|key| known.iter().any(|it| it == key))
        }
        ("$type", name, Some(Value::Number(it))) if name == "integer" => {
            it.as_f64().is_some_and(|it| it.fract() == 0.0)
        }
        ("$some", _, Some(Value::Array(items))) => items.iter().any(|item| matches(operand, item)),
        ("$length", _, Some(Value::Array(items))) => matches(operand, &items.len().into()),
        ("$length", _, Some(Value::String(text))) => matches(operand, &text.chars().count().into()),
        ("$atLeast", Value::Number(bound), Some(Value::Number(it))) => {
            it.as_f64() >= bound.as_f64()
        }
        ("$atMost", Value::Number(bound), Some(Value::Number(it))) => it.as_f64() <= bound.as_f64(),
        // `over_text` turns numeric bounds into strings.
        ("$atLeast" | "$atMost", Value::String(bound), Some(Value::String(digits))) => {
            let [bound, number] =
                [bound, digits].map(|it| it.parse::<Number>().ok().map(Value::from));
            bound.is_some_and(|bound| applies(operator, &bound, number.as_ref()))
        }
        ("$exactly", _, Some(actual)) => equal(operand, actual),
        ("$type", Value::String(name), Some(actual)) => name == type_name(actual),
        _ => false,
    }
}

/// As `==`, but numbers are compared by value: some languages have only one kind, and write 1.0 as 1.
pub(crate) fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        _ if type_name(a) == "number" && type_name(b) == "number" => same_number(a, b),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}

/// An integer is the same as a double that is exactly it, or that is written as it when given in the fewest digits.
fn same_number(a: &Value, b: &Value) -> bool {
    let text =
        |number: &Value| json::wide_number(number).map_or_else(|| number.to_string(), Into::into);
    match [a, b].map(|number| number.as_f64().filter(|_| number.is_f64())) {
        [Some(a), Some(b)] => a == b,
        [None, None] => a == b,
        [Some(double), None] | [None, Some(double)] => {
            // Adding zero takes the sign off -0.
            let (integer, double) = (text(if a.is_f64() { b } else { a }), double + 0.0);
            double.fract() == 0.0
                && [format!("{double}"), format!("{double:.0}")].contains(&integer)
        }
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) if json::wide_number(value).is_some() => "number",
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
            (json!({"$allOf": [{"$atLeast": 1}, {"$atMost": 2}]}), json!(2), json!(2.5)),
            (json!({"$atLeast": 1}), json!(1), json!("1")),
            (json!({"$each": {"a": 1}}), json!([]), json!([{"a": 1}, {}])),
            (json!({"$some": 1}), json!([2, 1]), json!([])),
            (json!({"$length": 2}), json!("é中"), json!([1])),
            (json!({"$matches": "^text/"}), json!("text/plain"), json!("a text/plain")),
            (json!({"$keys": ["a", "b"]}), json!({"a": 1}), json!({"c": 1})),
            (json!({"$type": "integer"}), json!(1.0), json!(1.5)),
        ];
        for (pattern, good, bad) in table {
            assert_eq!(validate(&pattern), Ok(()));
            assert!(matches(&pattern, &good), "{pattern} should match {good}");
            assert!(!matches(&pattern, &bad), "{pattern} should not match {bad}");
        }
    }

    #[test]
    fn a_mismatch_names_its_place() {
        let (pattern, actual) = (json!({"a": [{"b": 1}]}), json!({"a": [{}]}));
        let failure = crate::failure::expect_match("reply", &pattern, &actual).unwrap_err();
        assert_eq!(failure.to_string(), "expected `reply.a[0].b` to be 1, but it is absent");
    }

    #[test]
    fn numbers_are_equal_only_if_nothing_was_lost() {
        for (a, b, same) in [
            ("1", "1.0", true),
            ("0", "-0.0", true),
            ("1e20", "100000000000000000000", true),
            ("9.223372036854776e18", "9223372036854776000", true),
            ("9.223372036854776e18", "9223372036854775808", true),
            ("2", "2.4", false),
            ("9007199254740993", "9007199254740992", false),
            ("9007199254740993", "9007199254740992.0", false),
            ("100000000000000000001", "1e20", false),
            ("100000000000000000001", "\"100000000000000000001\"", false),
            ("117.63331139400017", "117.63331139400016", false),
        ] {
            let [a, b] = [a, b].map(|text| json::parse(text).unwrap());
            assert_eq!([equal(&a, &b), equal(&b, &a)], [same; 2], "{a} and {b}");
        }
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
