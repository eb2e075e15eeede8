//! Validates messages against ACP's JSON Schema, which the build script takes from ACP's crate.

use std::collections::HashMap;
use std::sync::LazyLock;

use boon::{Compiler, ErrorKind, SchemaIndex, Schemas, ValidationError};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::failure::either;

const VALID: &str = "ACP's package has a valid schema";

static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/acp-schema.json"))).expect(VALID)
});

type ByMethod = (Schemas, HashMap<&'static str, SchemaIndex>);

static CLIENT_SCHEMAS: LazyLock<ByMethod> = LazyLock::new(|| compile(false));
static AGENT_SCHEMAS: LazyLock<ByMethod> = LazyLock::new(|| compile(true));

fn compile(from_agent: bool) -> ByMethod {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:acp", DOCUMENT.clone()).expect(VALID);
    let by_method = messages(from_agent).map(|(name, method)| {
        (method, compiler.compile(&format!("urn:acp#/$defs/{name}"), &mut schemas).expect(VALID))
    });
    let by_method = by_method.collect();
    (schemas, by_method)
}

/// The name of the type and the method of each message that one side sends.
fn messages(from_agent: bool) -> impl Iterator<Item = (&'static str, &'static str)> {
    DOCUMENT["$defs"].as_object().into_iter().flatten().filter_map(move |(name, schema)| {
        // `x-side` is the side that serves the method.
        let agent_sends = (schema["x-side"] == "agent") == is_response(name);
        Some((name.as_str(), schema["x-method"].as_str()?)).filter(|_| agent_sends == from_agent)
    })
}

fn is_response(name: &str) -> bool {
    name.ends_with("Response")
}

/// The methods that a client can call.
pub(crate) fn methods() -> impl Iterator<Item = &'static str> {
    messages(false).filter_map(|(name, method)| (!is_response(name)).then_some(method))
}

/// Checks a call's params, or the answer to the agent's request. `None` if ACP doesn't define the method.
pub(crate) fn validate(method: &str, sent: &Value) -> Option<Result<(), String>> {
    validate_with(&CLIENT_SCHEMAS, method, sent)
}

/// As [`validate`], for an agent's result, or for the params of its own message.
pub(crate) fn validate_agent(method: &str, sent: &Value) -> Option<Result<(), String>> {
    validate_with(&AGENT_SCHEMAS, method, sent)
}

fn validate_with(
    (schemas, by_method): &ByMethod,
    method: &str,
    sent: &Value,
) -> Option<Result<(), String>> {
    let verdict = schemas.validate(sent, *by_method.get(method)?);
    Some(verdict.map_err(|error| complaint(&error)))
}

/// Each flaw once, at the first place that has it.
fn complaint(error: &ValidationError) -> String {
    let mut places = IndexMap::<_, IndexSet<_>>::new();
    for cause in causes(error) {
        places.entry(flaw(&cause.kind)).or_default().insert(cause.instance_location.to_string());
    }
    let sentences = places.iter().map(|(flaw, places)| {
        let first = if places[0].is_empty() { "it".into() } else { format!("`{}`", places[0]) };
        match places.len() {
            1 => format!("{first} {flaw}"),
            count => format!("{first} {flaw} ({count} places in all)"),
        }
    });
    Vec::from_iter(sentences).join("; ")
}

fn flaw(kind: &ErrorKind) -> String {
    match kind {
        ErrorKind::Required { want } => format!("lacks `{}`", want.join("`, `")),
        ErrorKind::Type { got, want } => {
            format!("is of type {got}, not {}", either(want.iter().map(|it| it.to_string())))
        }
        ErrorKind::OneOf(_) | ErrorKind::AnyOf => "has none of the allowed forms".into(),
        other => format!("is wrong: {other}"),
    }
}

/// The innermost errors. Of a choice, they leave out the forms that weren't meant: null, and those with another tag.
fn causes<'a, 's, 'v>(error: &'a ValidationError<'s, 'v>) -> Vec<&'a ValidationError<'s, 'v>> {
    let is_not_meant = |form: &ValidationError| {
        let is_null = matches!(&form.kind, ErrorKind::Type { want, .. } if want.iter().all(|it| it.to_string() == "null"));
        let mut complaints = form.causes.iter().chain([form]);
        is_null || complaints.any(|it| matches!(it.kind, ErrorKind::Const { .. }))
    };
    let is_choice = matches!(error.kind, ErrorKind::OneOf(_) | ErrorKind::AnyOf);
    let meant = error.causes.iter().filter(|form| !(is_choice && is_not_meant(form)));
    let inner = Vec::from_iter(meant.flat_map(causes));
    if inner.is_empty() { vec![error] } else { inner }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{validate, validate_agent};

    #[test]
    fn each_method_is_held_to_its_own_part_of_the_schema() {
        let complaint = |method, sent| validate(method, &sent).unwrap().err().unwrap_or_default();
        assert_eq!(complaint("session/new", json!({"cwd": "/", "mcpServers": []})), "");
        assert!(complaint("session/new", json!({"cwd": "/"})).contains("mcpServers"));
        let bare = json!({"sessionId": "s", "prompt": ["hi"]});
        assert!(complaint("session/prompt", bare).contains("/prompt/0"));
        let flat = json!({"outcome": "cancelled"});
        assert!(complaint("session/request_permission", flat).contains("/outcome"));
        assert_eq!(validate("_qwen/session/heartbeat", &json!({})), None);
    }

    #[test]
    fn an_agent_is_told_only_what_is_wrong_with_the_form_that_it_chose() {
        let update =
            json!({"sessionId": "s", "update": {"sessionUpdate": "tool_call", "title": "t"}});
        let complaint = "`/update` lacks `toolCallId`";
        assert_eq!(validate_agent("session/update", &update), Some(Err(complaint.into())));
        assert_eq!(validate_agent("session/new", &json!({"sessionId": "s"})), Some(Ok(())));
    }

    #[test]
    fn a_flaw_is_told_once_and_an_optional_field_is_not_asked_to_be_null() {
        let modes = json!({"currentModeId": "a", "availableModes": [{"id": "a"}, {"id": "b"}]});
        let verdict = validate_agent("session/new", &json!({"sessionId": "s", "modes": modes}));
        let complaint = "`/modes/availableModes/0` lacks `name` (2 places in all)";
        assert_eq!(verdict, Some(Err(complaint.into())));
    }
}
