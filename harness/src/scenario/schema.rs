//! JSON Schemas for the files that users write, generated from the types that read them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::MAX_WITHIN_MS;
use super::file::ScenarioFile;
use crate::contract::clause::Clause;
use crate::serve::{DAEMON_STEP, Script};
use crate::step::SHORTHANDS;

/// Prefixes of the definitions that top-level keys use too. Variables aren't allowed in these.
const LITERAL: [&str; 5] = ["Level", "Typed", "PerTransport", "Transports", "OneOrManyTransports"];

/// The schema of `T`, in draft 7, which editors support best.
pub(crate) fn of<T: JsonSchema>() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value()
}

/// Adds what is resolved before the types see a scenario: shorthands, `when`, `withinMs` and variables.
pub(crate) fn scenario(clauses: &[&Clause]) -> Value {
    let mut schema = of::<ScenarioFile>();
    let clauses: Vec<_> = clauses.iter().map(|clause| &clause.id).collect();
    schema["properties"]["clause"]["enum"] = json!(clauses);
    schema["properties"]["steps"]["minItems"] = json!(1);

    let definitions = &mut schema["definitions"];
    let typed = definitions["Step"].as_object_mut().and_then(|step| step.remove("oneOf"));
    let typed = typed.as_ref().and_then(Value::as_array).into_iter().flatten();
    let spellings: Value = typed.flat_map(|step| spellings(step, definitions)).collect();
    definitions["Step"]["anyOf"] = spellings;
    for (name, definition) in definitions.as_object_mut().into_iter().flatten() {
        if !LITERAL.iter().any(|literal| name.starts_with(literal)) {
            allow_variables_in(definition);
        }
    }
    definitions["Variable"] = json!({"anyOf": [
        {"type": "string", "pattern": r"\$\{?[A-Za-z]"},
        {"type": "object", "required": ["$json"], "maxProperties": 1},
        {"type": "object", "required": ["$repeat"], "maxProperties": 1},
    ]});
    let others = json!({"enum": ["replay", "no-replay", "typed", "fetch"]});
    let condition = json!({"anyOf": [reference("Transports"), others]});
    definitions["When"] = json!({
        "description": "Takes this step only on these transports, only for this kind of subject, or only if `supportsReplay` is true or false.",
        "anyOf": [condition, {"type": "array", "items": condition}],
    });
    definitions["WithinMs"] = json!({
        "description": "How long this step may wait, in place of the run's deadline.",
        "anyOf": [{"type": "integer", "minimum": 1, "maximum": MAX_WITHIN_MS}, reference("Variable")],
    });
    for place in ["/properties/steps/items", "/properties/setup/items", "/properties/daemon"] {
        if let Some(part) = schema.pointer_mut(place) {
            or_variable(part);
        }
    }
    schema
}

/// The schema of a `serve` script, which includes a scenario's `daemon.*` steps.
pub(crate) fn script() -> Value {
    let (mut schema, mut shared) = (of::<Script>(), scenario(&[])["definitions"].take());
    let is_on_daemon = |step: &Value| {
        let name = step["const"].as_str().or(step["required"][0].as_str());
        name.is_some_and(|name| name.starts_with(DAEMON_STEP))
    };
    let mut steps = shared["Step"]["anyOf"].as_array().cloned().unwrap_or_default();
    steps.retain(is_on_daemon);
    for fields in steps.iter_mut().filter_map(|step| step.get_mut("properties")?.as_object_mut()) {
        fields.retain(|name, _| name.starts_with(DAEMON_STEP));
    }
    let definitions = &mut schema["definitions"];
    definitions["Action"] = json!({"anyOf": [definitions["Action"].take(), reference("Step")]});
    shared["Step"] = json!({"anyOf": steps});
    for (name, definition) in shared.as_object().into_iter().flatten() {
        if definitions.get(name).is_none() {
            definitions[name] = definition.clone();
        }
    }
    schema
}

/// The ways to write one step.
fn spellings(step: &Value, definitions: &Value) -> Vec<Value> {
    let mut map = step.clone();
    let name = map["required"][0].as_str().unwrap_or_default().to_owned();
    let alone = (map["properties"][&name]["type"] == "null")
        .then(|| json!({"description": step["description"], "const": name}));
    let arguments = &mut map["properties"][&name];
    if let Some((_, key)) = SHORTHANDS.iter().find(|(step, _)| *step == name) {
        let long = arguments["$ref"].as_str().and_then(|path| path.rsplit('/').next());
        let short = &definitions[long.unwrap_or_default()]["properties"][key];
        *arguments = json!({"anyOf": [arguments.take(), {"allOf": [{"type": "string"}, short]}]});
    }
    // Editors show the description of a key, not that of the map around it.
    *arguments = json!({"description": step["description"], "allOf": [arguments.take()]});
    map["properties"]["when"] = reference("When");
    map["properties"]["withinMs"] = reference("WithinMs");
    alone.into_iter().chain([map]).collect()
}

/// Lets a variable stand for each value inside what `schema` describes.
fn allow_variables_in(schema: &mut Value) {
    for (keyword, part) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), part) {
            ("anyOf" | "oneOf" | "allOf", Value::Array(choices)) => {
                choices.iter_mut().for_each(allow_variables_in);
            }
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(or_variable),
            ("items" | "additionalProperties", value @ Value::Object(_)) => or_variable(value),
            _ => {}
        }
    }
}

fn or_variable(schema: &mut Value) {
    allow_variables_in(schema);
    let description = schema.as_object_mut().and_then(|schema| schema.remove("description"));
    *schema = json!({"anyOf": [schema.take(), reference("Variable")]});
    if let Some(description) = description {
        schema["description"] = description;
    }
}

fn reference(definition: &str) -> Value {
    json!({"$ref": format!("#/definitions/{definition}")})
}
