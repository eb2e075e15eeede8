//! The echo test: awkward values that a driver must send back unchanged before its client is blamed for them.

use serde_json::Value;

use super::protocol::Request;
use super::{Driver, RequestError};
use crate::scenario::pattern;
use crate::util::json;

/// One kind of value that JSON libraries lose or change.
pub(crate) struct Probe {
    name: &'static str,
    /// Example JSON. Every number fits a double, as the daemon's do.
    sample: fn() -> String,
    test: fn(&Value) -> bool,
}

pub(crate) static PROBES: &[Probe] = &[
    Probe { name: "nulls", sample: || r#"{"a":null,"b":[null]}"#.into(), test: Value::is_null },
    Probe { name: "empty values", sample: || r#"{"a":[],"b":{},"c":""}"#.into(), test: is_empty },
    Probe {
        name: "false and 0",
        sample: || r#"{"a":false,"b":0}"#.into(),
        test: |it| it == false || it == 0,
    },
    Probe {
        name: "text beyond ASCII",
        sample: || r#""é中🦀 e\u0301 \ufeff\uffff""#.into(),
        test: |it| has_character(it, |c| !c.is_ascii()),
    },
    Probe {
        name: "half a surrogate pair",
        sample: || r#"["cut \ud83d","\ude00 cut"]"#.into(),
        test: |it| text(it).is_some_and(|text| json::restore(text.into()) != text),
    },
    Probe {
        name: "Unicode's line separators",
        sample: || r#""a\u2028b\u2029c\u0085d""#.into(),
        test: |it| has_character(it, |c| matches!(c, '\u{2028}' | '\u{2029}' | '\u{85}')),
    },
    Probe {
        name: "control characters",
        sample: || r#""a\u0000b\u001bc\u007fd\r\ne""#.into(),
        test: |it| has_character(it, |c| c.is_control() && c != '\n'),
    },
    Probe {
        name: "dates in text",
        sample: || r#""2024-01-02T03:04:05.000+02:00""#.into(),
        test: |it| text(it).is_some_and(|text| text.starts_with("20") && text.contains('T')),
    },
    Probe {
        name: "odd keys",
        sample: || r#"{"":1,"__proto__":{"a":2}}"#.into(),
        test: |it| it.get("").or(it.get("__proto__")).is_some(),
    },
    Probe {
        name: "integers past 32 bits",
        sample: || "[2147483648,-2147483649,9007199254740991]".into(),
        test: |it| magnitude(it) > i32::MAX.into(),
    },
    Probe {
        name: "integers past 64 bits",
        sample: || "[18446744073709552000,-100000000000000000000]".into(),
        test: |it| magnitude(it) >= i64::MAX as f64,
    },
    Probe {
        name: "doubles",
        sample: || "[0.30000000000000004,0.9999999999999999,5e-324,1.7976931348623157e308]".into(),
        test: Value::is_f64,
    },
    // Each nesting probe covers the depths above that of the probe before it.
    Probe { name: "100 levels of nesting", sample: || nested(100), test: |it| depth(it) > 16 },
    Probe { name: "200 levels of nesting", sample: || nested(200), test: |it| depth(it) > 116 },
    Probe { name: "900 levels of nesting", sample: || nested(900), test: |it| depth(it) > 216 },
];

/// A probe that a driver failed.
pub(crate) struct EchoFailure {
    probe: &'static Probe,
    /// Completes "it …".
    what_happened: String,
}

impl Probe {
    /// Returns how the value came back, if that isn't as it was sent.
    pub(crate) async fn change(&self, driver: &dyn Driver) -> Result<Option<String>, RequestError> {
        let value = json::parse(&(self.sample)()).expect("the samples are JSON");
        let result = driver.send(Request::Echo { value: value.clone() }).await?;
        let back = result.get("value");
        Ok((!back.is_some_and(|back| pattern::equal(back, &value))).then(|| match back {
            Some(back) => format!("came back as {}", json::brief(back, 200)),
            None => format!("was missing from the result {}", json::brief(&result, 200)),
        }))
    }

    pub(crate) fn failed(&'static self, what_happened: String) -> EchoFailure {
        EchoFailure { probe: self, what_happened }
    }
}

impl EchoFailure {
    /// Whether a step, with its variables filled in, holds such a value.
    pub(crate) fn affects(&self, step: &Value) -> bool {
        let arguments = step.as_object().into_iter().flat_map(|step| step.values());
        let arguments = arguments.filter_map(Value::as_object).flatten();
        // Nulls, booleans and empty values here are the step's own options, and are never sent.
        let mut data = arguments.filter(|(key, value)| {
            !(*key == "headers" || value.is_null() || value.is_boolean() || is_empty(value))
        });
        data.any(|(_, value)| json::descendants(value).any(self.probe.test))
    }
}

impl std::fmt::Display for EchoFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, sample) =
            (self.probe.name, crate::safety::text::cut(&(self.probe.sample)(), 80));
        write!(f, "the driver doesn't relay {name}: in `echo`, {sample} {}", self.what_happened)
    }
}

fn is_empty(value: &Value) -> bool {
    value == ""
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|fields| fields.is_empty())
}

/// The value's text, unless it is the string stand-in for a wide number.
fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|_| json::wide_number(value).is_none())
}

fn has_character(value: &Value, wanted: fn(char) -> bool) -> bool {
    text(value).is_some_and(|text| text.contains(wanted))
}

fn magnitude(value: &Value) -> f64 {
    value.as_f64().or_else(|| json::wide_number(value)?.parse().ok()).unwrap_or(0.0).abs()
}

fn nested(levels: usize) -> String {
    "[".repeat(levels) + "1" + &"]".repeat(levels)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_flaw_affects_a_step_that_holds_its_sample_and_no_plain_step() {
        let plain = json!({"call": {"request": "GET /a", "body": null, "reply": {"a": [1, "b"]}}});
        for probe in PROBES {
            let (failure, sample) = (probe.failed(String::new()), json::parse(&(probe.sample)()));
            assert!(failure.affects(&json!({"check": {"is": sample.unwrap()}})), "{failure}");
            assert!(!failure.affects(&plain), "{failure}");
        }
    }
}
