//! A message's shape: the path and the type of each field, without what differs from one run to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::scenario::template::Variables;
use crate::stage::DAEMON_VARIABLES;
use crate::util::json;

/// Fields that a client branches on, so that their value is their type.
const CONSTANTS: [&str; 9] = [
    "v",
    "jsonrpc",
    "protocolVersion",
    "method",
    "type",
    "kind",
    "sessionUpdate",
    "code",
    "errorKind",
];
/// Lists of names, in which a client may rely on each name.
const NAME_LISTS: [&str; 4] = ["features", "methods", "supported", "transports"];
/// Lists whose items are all recorded. Other lists hold the user's data, so only items that the tour made are.
const UNIFORM_LISTS: [&str; 5] = ["availableModes", "content", "entries", "locations", "options"];
/// Lists that the workspace or the model may leave empty. In any other, to lose all items is a change.
const MAY_BE_EMPTY: [&str; 3] = ["content[]", "entries[]", "locations[]"];
/// Lists whose built-in items are recorded too, each with the string that marks such an item.
const BUILT_IN_MARKERS: [(&str, &str); 2] =
    [("availableCommands", "builtin-command"), ("configOptions", "mode")];
/// Fields that the model fills as it pleases.
const OPAQUE_FIELDS: [&str; 2] = ["rawInput", "rawOutput"];
/// Fields that come and go with the number of sessions, or with the moment.
const VOLATILE_FIELDS: [&str; 2] = ["nextCursor", "hasRunningBackgroundTasks"];
/// Shorter variable values aren't masked, since they could be part of a name by chance.
const MIN_ID_BYTES: usize = 8;

static UUID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}").expect("it is valid")
});

/// Field types by path: `result.modes`, `options[].name` for a list's items, `features[health]` for a name in a list.
pub(crate) type MessageShape = BTreeMap<String, Types>;

/// What a field was seen to hold, such as `null|string`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Types(BTreeSet<String>);

impl Types {
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Whether a client that handles these types handles `others`. If only null was seen, any type will do.
    pub(super) fn cover(&self, others: &Self) -> bool {
        self.0.is_superset(&others.0) || self.0.iter().all(|name| name == "null")
    }
}

impl std::fmt::Display for Types {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(String::as_str)).join("|"))
    }
}

impl From<String> for Types {
    fn from(text: String) -> Self {
        Self(text.split('|').map(Into::into).collect())
    }
}

impl From<Types> for String {
    fn from(types: Types) -> Self {
        types.to_string()
    }
}

/// Whether `shape` shows that there is nothing at `path`. A list without items shows nothing of their fields.
pub(super) fn rules_out(shape: &MessageShape, path: &str) -> bool {
    let mut signs = path.rmatch_indices(['.', '[']).map(|(at, _)| at);
    let Some(at) = signs.find(|at| !path[..*at].ends_with('\\')) else { return true };
    let holder = if path.ends_with(']') { "list" } else { "object" };
    !MAY_BE_EMPTY.iter().any(|items| path.ends_with(items))
        && shape.get(&path[..at]).is_some_and(|types| types.has(holder))
}

/// Whether `path` is about the items of a list that is empty by chance in `shape`.
pub(super) fn is_in_empty_list(shape: &MessageShape, path: &str) -> bool {
    path.match_indices("[]").any(|(at, _)| {
        let (list, items) = (&path[..at], &path[..at + 2]);
        let is_list = shape.get(list).is_some_and(|types| types.has("list"));
        is_list && !shape.contains_key(items) && !rules_out(shape, items)
    })
}

/// Reads the messages of one tour.
pub(super) struct TourReader<'a> {
    /// The tour's variables that may differ in the next run, with their values.
    varying: Vec<(&'a str, &'a str)>,
}

impl<'a> TourReader<'a> {
    pub(super) fn new(bound: &'a Variables, token: Option<&'a str>) -> Self {
        let texts = bound.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
        let texts = texts.chain(token.map(|token| ("token", token)));
        // Don't mask the plain workspace path: it could be `/workspace`, with which routes start.
        let varying = texts.filter(|&(name, value)| {
            name == "encodedWorkspace" || (name != "workspace" && value.len() >= MIN_ID_BYTES)
        });
        Self { varying: varying.collect() }
    }

    /// `text`, with the name of each id in its place.
    pub(super) fn mask_ids(&self, text: &str) -> String {
        let named = self.varying.iter().fold(text.to_owned(), |text, (name, value)| {
            text.replace(value, &format!("{{{name}}}"))
        });
        UUID.replace_all(&named, "{id}").into_owned()
    }

    pub(super) fn read(&self, message: &Value, shape: &mut MessageShape) {
        self.read_fields("", message, shape);
    }

    /// Escapes `text` as one segment of a field path.
    fn word(&self, text: &str) -> String {
        self.mask_ids(text).replace('[', "%5B").replace(']', "%5D").replace('.', "\\.")
    }

    fn read_fields(&self, prefix: &str, object: &Value, shape: &mut MessageShape) {
        for (key, value) in object.as_object().into_iter().flatten() {
            if !VOLATILE_FIELDS.contains(&key.as_str()) {
                self.read_value(&format!("{prefix}{}", self.word(key)), key, value, shape);
            }
        }
    }

    fn read_value(&self, path: &str, key: &str, value: &Value, shape: &mut MessageShape) {
        // Values inside lists aren't constants: which items a list has varies between runs.
        let is_constant = CONSTANTS.contains(&key) && !path.contains('[');
        let name = match value {
            Value::String(text) if is_constant => {
                format!("'{}'", self.mask_ids(text).replace('|', "%7C"))
            }
            Value::Number(number) if is_constant => number.to_string(),
            _ if json::wide_number(value).is_some() => "number".into(),
            Value::Null => "null".into(),
            Value::Bool(_) => "boolean".into(),
            Value::Number(_) => "number".into(),
            Value::String(_) => "string".into(),
            Value::Array(_) => "list".into(),
            Value::Object(_) => "object".into(),
        };
        let has_fields = name == "object" && !OPAQUE_FIELDS.contains(&key);
        shape.entry(path.into()).or_default().0.insert(name);
        if has_fields {
            self.read_fields(&format!("{path}."), value, shape);
        }
        for item in value.as_array().into_iter().flatten() {
            match item.as_str().filter(|_| NAME_LISTS.contains(&key)) {
                Some(name) => {
                    self.read_value(&format!("{path}[{}]", self.word(name)), "", item, shape)
                }
                None if self.counts(key, item) => {
                    self.read_value(&format!("{path}[]"), "", item, shape)
                }
                None => {}
            }
        }
    }

    fn counts(&self, list: &str, item: &Value) -> bool {
        let is_own = |&(name, id): &(&str, &str)| {
            !DAEMON_VARIABLES.contains(&name) && json::mentions(item, id)
        };
        UNIFORM_LISTS.contains(&list)
            || NAME_LISTS.contains(&list)
            || json::strings(item).any(|word| BUILT_IN_MARKERS.contains(&(list, word)))
            || self.varying.iter().any(is_own)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;

    pub(in crate::drift) fn shape_of(message: &Value) -> MessageShape {
        let (bound, mut shape) =
            (Variables::from_iter([("s".into(), "own-session".into())]), MessageShape::new());
        TourReader::new(&bound, None).read(message, &mut shape);
        shape
    }

    #[test]
    fn a_shape_has_types_and_the_values_that_clients_branch_on() {
        let message = json!({
            "type": "a|b", "at": 1.5, "features": ["x"], "_meta": {"a.b": null},
            "options": [{"kind": "allow", "name": null}, {"name": "No"}],
        });
        let expected = json!({
            "type": "'a%7Cb'", "at": "number", "features": "list", "features[x]": "string",
            "_meta": "object", "_meta.a\\.b": "null", "options": "list", "options[]": "object",
            "options[].kind": "string", "options[].name": "null|string",
        });
        assert_eq!(json!(shape_of(&message)), expected);
    }

    #[test]
    fn ids_and_the_users_things_leave_no_trace() {
        let quiet = json!({
            "sessions": [{"id": "own-session"}], "availableCommands": [{"source": "builtin-command"}],
            "rawInput": {}, "by": {"11111111-2222-4333-8444-555555555555": 1},
        });
        let busy = json!({
            "sessions": [{"id": "theirs", "name": "A"}, {"id": "own-session"}], "nextCursor": "c",
            "availableCommands": [{"source": "builtin-command"}, {"source": "skill", "hint": ""}],
            "rawInput": {"path": "a"}, "by": {"aaaaaaaa-2222-4333-8444-555555555555": 2},
        });
        assert_eq!(shape_of(&quiet), shape_of(&busy));
        assert!(
            ["sessions[].id", "availableCommands[].source", "by.{id}"]
                .iter()
                .all(|path| shape_of(&busy).contains_key(*path))
        );
    }
}
