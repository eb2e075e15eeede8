//! Reads one step, and says what is wrong with one that can't be read.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::suggestion;
use crate::scenario::yaml::with_suggestion;

/// Each step's name, with the keys of its map if it takes one.
pub(super) type Keys = BTreeMap<String, Vec<String>>;

/// The name of a step that is known to parse.
pub(crate) fn name_in(body: &Value) -> &str {
    let key = || body.as_object()?.keys().next().map(String::as_str);
    body.as_str().or_else(key).unwrap_or_default()
}

pub(super) fn step<T: DeserializeOwned>(
    body: Value,
    shorthands: &[(&str, &str)],
    keys: &LazyLock<Keys>,
) -> Result<T, String> {
    let (name, mut arguments) = match body {
        Value::String(name) => (name, Value::Null),
        Value::Object(map) if map.len() == 1 => map.into_iter().next().unwrap_or_default(),
        Value::Object(map) if map.len() > 1 => {
            let names: Vec<&str> = map.keys().map(String::as_str).collect();
            return Err(format!(
                "a step has one name, but this has `{}`; is a `-` missing?",
                names.join("` and `")
            ));
        }
        other => return Err(format!("expected a step, found {other}")),
    };
    if let Some((_, key)) =
        shorthands.iter().find(|(step, _)| *step == name && arguments.is_string())
    {
        arguments = Map::from_iter([((*key).into(), arguments)]).into();
    }
    let step = Value::from(Map::from_iter([(name.clone(), arguments)]));
    serde_path_to_error::deserialize(&step).map_err(|error| {
        misspelling(&name, &step[&name], keys).unwrap_or_else(|| {
            format!("`{}`: {}", error.path(), with_suggestion(&error.inner().to_string()))
        })
    })
}

/// Serde can't list the keys of a step that has flattened parts, so the schema does.
pub(super) fn keys<T: JsonSchema>() -> Keys {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    let fields = |schema: &Value| schema["properties"].as_object().cloned().unwrap_or_default();
    let steps = schema["oneOf"].as_array().into_iter().flatten().flat_map(fields);
    steps.map(|(name, arguments)| (name, fields(&arguments).keys().cloned().collect())).collect()
}

fn misspelling(name: &str, arguments: &Value, all: &Keys) -> Option<String> {
    let Some(keys) = all.get(name) else {
        return Some(format!("unknown step `{name}`{}", suggestion(name, all.keys())));
    };
    let unknown =
        arguments.as_object()?.keys().find(|key| !keys.is_empty() && !keys.contains(key))?;
    Some(format!("`{name}` has no key `{unknown}`{}", suggestion(unknown, keys)))
}
