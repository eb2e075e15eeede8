//! Takes out of shapes whatever a daemon's user may have named or written.
//!
//! It works on finished shapes, so that a file is cleaned as it is read, just as a run is, and the two still compare.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::shape::{MessageShape, Types};
use crate::safety::secret;

fn regex(expression: &str) -> Regex {
    Regex::new(expression).expect("it is valid")
}

/// One step of a path: a key, and what follows it in brackets.
static STEP: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?<key>(?:\\\.|[^.\[])*)(?<items>(?:\[[^\]]*\])*)(?:\.|$)"));
/// A key in camelCase or snake_case.
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[_$a-z][A-Za-z_]{0,47}\d{0,3}[A-Za-z]{0,16}$"));
/// A key that the tour has made, such as `tour-{unique}`.
static OWN_KEY: LazyLock<Regex> = LazyLock::new(|| regex(r"^[a-z-]*\{\w+\}$"));
/// A feature, a method, or a key of `_meta`.
static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"^[_$a-z][A-Za-z_/.\\*-]{0,79}\d{0,3}$"));
/// A value that a client could branch on.
static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^'(?:[_$a-z][A-Za-z_/]{0,63}\d{0,3}|[A-Z_]{1,32}|-?[\d.]{1,6}|\{\w+\})'$")
});
/// An object with such a name is taken for a map, whose keys are the user's: `mcpServers`, `env`, `usageByModel`.
static MAP: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?:s|(?i:env|environment|map|mcp))$|^(?:by|per)[A-Z_]|(?:By|Per)[A-Z]")
});
/// The exceptions to [`MAP`], as `parent.key`.
static NO_MAP: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i:capabilities|details|features|limits|options|params|settings|stats|status|thresholds|versions)\.|^(?:models|modes)\.(?:available|current)",
    )
});
static ABSOLUTE_PATH_IN_QUERY: LazyLock<Regex> = LazyLock::new(|| regex(r"=(?:/|%2[fF])[^&]*"));
/// A route, a method or a type of event.
static LABEL: LazyLock<Regex> = LazyLock::new(|| regex(r"^[A-Z]+ /|^(?:[\w$][\w/.{}-]*)?$"));

pub(super) fn public_messages(
    messages: BTreeMap<String, MessageShape>,
) -> BTreeMap<String, MessageShape> {
    let public = |(label, shape): (String, MessageShape)| {
        let label = if LABEL.is_match(&label) { &label } else { "{text}" };
        let fields = shape.into_iter().filter(|(path, _)| is_public(path));
        (
            ABSOLUTE_PATH_IN_QUERY.replace_all(label, "={path}").into_owned(),
            fields.map(|(path, types)| (path, public_types(&types))).collect(),
        )
    };
    messages.into_iter().map(public).collect()
}

fn is_public(path: &str) -> bool {
    let mut parent = "";
    STEP.captures_iter(path).all(|step| {
        let (_, [key, items]) = step.extract();
        let is_field = match parent {
            "_meta" => NAME.is_match(key),
            _ if MAP.is_match(parent) && !NO_MAP.is_match(&format!("{parent}.{key}")) => false,
            _ => FIELD.is_match(key),
        };
        parent = if items.is_empty() { key } else { "" };
        let mut names = items.split(['[', ']']).filter(|name| !name.is_empty());
        (is_field && !is_secret(key) || OWN_KEY.is_match(key))
            && names.all(|name| NAME.is_match(name) && !is_secret(name))
    })
}

fn public_types(types: &Types) -> Types {
    let names = types.to_string();
    let public = names.split('|').map(|name| match name.starts_with('\'') {
        true if !CONSTANT.is_match(name) || is_secret(name.trim_matches('\'')) => "string",
        _ => name,
    });
    Vec::from_iter(public).join("|").into()
}

/// Only a whole word counts, since a short token may be a part of a field's name by chance.
fn is_secret(word: &str) -> bool {
    secret::hide(word) == secret::HIDDEN
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::drift::shape::tests::shape_of;

    #[test]
    fn the_protocols_words_stay_and_the_users_go() {
        let message = json!({
            "mcpServers": {"lisbon": {"url": ""}}, "env": {"LISBON_KEY": ""}, "byModel": {"lisbon": 1},
            "/home/lisbon": 1, "lisbon plans": 1, "type": "Off to Lisbon", "kind": "/home/lisbon",
            "code": "ENOENT", "method": "_qwen/notify", "features": ["sessions_v1", "Off to Lisbon"],
            "models": {"currentModelId": "", "lisbon": {}}, "limits": {"maxSessions": 1},
            "_meta": {"qwen.branchPoint": {"sha256": ""}}, "agents": {"own-session": 1},
        });
        let messages = [("GET /stat?path=/home/lisbon&a=b".into(), shape_of(&message))];
        let expected = json!({"GET /stat?path={path}&a=b": {
            "mcpServers": "object", "env": "object", "byModel": "object", "type": "string",
            "kind": "string", "code": "'ENOENT'", "method": "'_qwen/notify'", "features": "list",
            "features[sessions_v1]": "string", "models": "object", "models.currentModelId": "string",
            "limits": "object", "limits.maxSessions": "number", "_meta": "object",
            "_meta.qwen\\.branchPoint": "object", "_meta.qwen\\.branchPoint.sha256": "string",
            "agents": "object", "agents.{s}": "number",
        }});
        assert_eq!(json!(public_messages(messages.into())), expected);
    }
}
