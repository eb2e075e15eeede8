//! Variables: `$name` or `${name}` in any string, and `$$` for a dollar sign.

use serde_json::{Map, Value};

use crate::util::json;

pub(crate) type Variables = Map<String, Value>;

enum Piece<'a> {
    Text(&'a str),
    Dollar,
    Variable { name: &'a str, spelling: &'a str },
}

fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, length) = match text.find('$') {
            None if text.is_empty() => return None,
            None => (Piece::Text(text), text.len()),
            Some(0) => reference(text),
            Some(start) => (Piece::Text(&text[..start]), start),
        };
        text = &text[length..];
        Some(piece)
    })
}

/// What the `$` at the start of `text` stands for, and how long that is.
fn reference(text: &str) -> (Piece<'_>, usize) {
    if text.starts_with("$$") {
        return (Piece::Dollar, 2);
    }
    let braced = text.starts_with("${");
    let start = if braced { 2 } else { 1 };
    let end =
        text[start..].find(|c| !is_name_character(c)).map_or(text.len(), |length| start + length);
    let name = &text[start..end];
    if !is_name(name) || (braced && !text[end..].starts_with('}')) {
        return (Piece::Text("$"), 1);
    }
    let length = end + usize::from(braced);
    (Piece::Variable { name, spelling: &text[..length] }, length)
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(is_name_character)
}

/// The variables that `value` mentions.
pub(crate) fn names(value: &Value) -> impl Iterator<Item = &str> {
    json::strings(value).flat_map(pieces).filter_map(|piece| match piece {
        Piece::Variable { name, .. } => Some(name),
        _ => None,
    })
}

/// Fills in the given variables, and leaves the rest, and `$$`, for a later pass.
pub(crate) fn fill_some(value: &Value, variables: &Variables) -> Value {
    substitute(value, variables, "$$")
}

/// The last pass, which also turns `$$` into `$`.
pub(crate) fn fill(value: &Value, variables: &Variables) -> Value {
    substitute(value, variables, "$")
}

fn substitute(value: &Value, variables: &Variables, dollar: &str) -> Value {
    match value {
        Value::String(text) => substitute_text(text, variables, dollar),
        Value::Array(items) => {
            items.iter().map(|item| substitute(item, variables, dollar)).collect()
        }
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key.clone(), substitute(field, variables, dollar)))
            .collect(),
        other => other.clone(),
    }
}

fn substitute_text(text: &str, variables: &Variables, dollar: &str) -> Value {
    let mut filled = String::new();
    for piece in pieces(text) {
        match piece {
            Piece::Text(plain) => filled.push_str(plain),
            Piece::Dollar => filled.push_str(dollar),
            Piece::Variable { name, spelling } => match variables.get(name) {
                None => filled.push_str(spelling),
                // A variable that stands alone keeps its type.
                Some(value) if spelling.len() == text.len() => return value.clone(),
                Some(Value::String(value)) => filled.push_str(value),
                Some(value) => filled.push_str(&value.to_string()),
            },
        }
    }
    Value::String(filled)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn variables() -> Variables {
        Variables::from_iter([("s".into(), json!("abc")), ("n".into(), json!(7))])
    }

    #[test]
    fn a_lone_variable_keeps_its_type_and_one_in_text_becomes_text() {
        assert_eq!(
            fill(&json!(["$n", "/$s/$n", "${s}d"]), &variables()),
            json!([7, "/abc/7", "abcd"])
        );
    }

    #[test]
    fn a_dollar_that_names_nothing_stays() {
        assert_eq!(fill(&json!("$5, $ ${ ${s é$"), &variables()), json!("$5, $ ${ ${s é$"));
    }

    #[test]
    fn an_escaped_dollar_survives_until_the_last_pass() {
        let early = fill_some(&json!("$$s $later $s"), &variables());
        assert_eq!(names(&early).collect::<Vec<_>>(), ["later"]);
        assert_eq!(fill(&early, &variables()), json!("$s $later abc"));
    }
}
