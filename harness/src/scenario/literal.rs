//! Values that are written in short: `{$json: TEXT}` for what nests deeper than YAML may, and
//! `{$repeat: {text, times}}` for a long string.

use serde::Deserialize;
use serde_json::Value;

use crate::util::json;

const MAX_REPEATED_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeat {
    text: String,
    times: usize,
}

enum Literal {
    Json(Value),
    Repeat(Repeat),
}

/// Writes out every literal in `value`.
pub(crate) fn expand(value: &mut Value) -> Result<(), String> {
    replace(value, &mut |literal| match literal {
        Literal::Json(value) => value,
        Literal::Repeat(Repeat { text, times }) => text.repeat(times).into(),
    })
}

/// Puts a small value of the same type in place of every literal, and returns how many bytes the repeats will have.
pub(crate) fn sketch(value: &mut Value) -> Result<usize, String> {
    let mut bytes = 0_usize;
    let sketched = replace(value, &mut |literal| match literal {
        Literal::Json(Value::Array(_)) => Value::Array(Vec::new()),
        Literal::Json(Value::Object(_)) => Value::Object(Default::default()),
        Literal::Json(scalar) => scalar,
        Literal::Repeat(Repeat { text, times }) => {
            bytes = bytes.saturating_add(text.len() * times);
            text.into()
        }
    });
    sketched.map(|()| bytes)
}

fn replace(value: &mut Value, with: &mut impl FnMut(Literal) -> Value) -> Result<(), String> {
    match (literal(value)?, value) {
        (Some(literal), value) => *value = with(literal),
        (None, Value::Array(items)) => items.iter_mut().try_for_each(|it| replace(it, with))?,
        (None, Value::Object(fields)) => {
            fields.values_mut().try_for_each(|it| replace(it, with))?
        }
        (None, _) => {}
    }
    Ok(())
}

fn literal(value: &Value) -> Result<Option<Literal>, String> {
    let only = value.as_object().filter(|fields| fields.len() == 1).and_then(|it| it.iter().next());
    match only.map(|(key, operand)| (key.as_str(), operand)) {
        Some(("$json", text)) => {
            let text = text.as_str().ok_or("`$json` takes text; put it in single quotes")?;
            let read = json::parse(text).map_err(|cause| format!("`$json`: {cause}"))?;
            Ok(Some(Literal::Json(read)))
        }
        Some(("$repeat", operand)) => {
            let repeat = Repeat::deserialize(operand).map_err(|it| format!("`$repeat`: {it}"))?;
            if repeat.text.len().saturating_mul(repeat.times) > MAX_REPEATED_BYTES {
                return Err(format!("`$repeat` is limited to {} MiB", MAX_REPEATED_BYTES >> 20));
            }
            Ok(Some(Literal::Repeat(repeat)))
        }
        _ => Ok(None),
    }
}
