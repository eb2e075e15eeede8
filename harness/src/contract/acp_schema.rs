//! Validates messages against ACP's JSON Schema, which the build script takes from ACP's crate.

use std::collections::HashMap;
use std::sync::LazyLock;

use boon::{Compiler, ErrorKind, SchemaIndex, Schemas, ValidationError};
use serde_json::Value;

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
    Some(verdict.map_err(|error| causes(&error).join("; ")))
}

/// The innermost validation errors, without those of a tagged union's variants that have another tag.
fn causes(error: &ValidationError) -> Vec<String> {
    let wrong_tag = |form: &&ValidationError| {
        let mut complaints = form.causes.iter().chain([*form]);
        complaints.any(|it| matches!(it.kind, ErrorKind::Const { .. }))
    };
    let is_choice = matches!(error.kind, ErrorKind::OneOf(_) | ErrorKind::AnyOf);
    let inner = error.causes.iter().filter(|form| !(is_choice && wrong_tag(form)));
    match Vec::from_iter(inner.flat_map(causes)) {
        none if none.is_empty() => {
            vec![format!("at '{}': {}", error.instance_location, error.kind)]
        }
        inner => inner,
    }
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
        let complaint = "at '/update': missing properties 'toolCallId'";
        assert_eq!(validate_agent("session/update", &update), Some(Err(complaint.into())));
        assert_eq!(validate_agent("session/new", &json!({"sessionId": "s"})), Some(Ok(())));
    }
}
