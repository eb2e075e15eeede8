//! A reply as a line of JSON-RPC, in both directions.

use serde_json::{Value, json};

use super::protocol::{THROWN, Thrown};
use super::{RequestError, decode};
use crate::safety::text::cut;

const INTERNAL_ERROR: i64 = -32603;

pub(super) fn encode(id: &Value, outcome: Result<Value, RequestError>) -> Value {
    let (key, content) = match outcome {
        Ok(result) => ("result", result),
        Err(RequestError::Thrown(thrown)) => {
            ("error", json!({"code": THROWN, "message": thrown.message, "data": thrown}))
        }
        Err(RequestError::Misbehaved(how)) => {
            let message = format!("the client {how}");
            ("error", json!({"code": THROWN, "message": message, "data": {"kind": "other"}}))
        }
        Err(RequestError::Broken(how)) => {
            ("error", json!({"code": INTERNAL_ERROR, "message": format!("the driver {how}")}))
        }
    };
    let mut reply = json!({"jsonrpc": "2.0", "id": id});
    reply[key] = content;
    reply
}

/// The request's id and its outcome, or else how the line breaks the protocol.
pub(super) fn parse(line: &str) -> Result<(u64, Result<Value, RequestError>), String> {
    const HINT: &str = "logs belong on stderr, and a message on one line";
    let complaint = |what: &str| format!("wrote a line that {what}: {}", cut(line, 200));
    let mut message = match crate::stage::parse_relayed(line) {
        Ok(Value::Object(message)) => message,
        Ok(_) => return Err(complaint(&format!("is not a JSON object ({HINT})"))),
        Err(cause) => return Err(complaint(&format!("is not a JSON object ({cause}; {HINT})"))),
    };
    if message.contains_key("method") {
        return Err(complaint("is a request, where a response was due"));
    }
    if message.get("jsonrpc").is_none_or(|version| version != "2.0") {
        return Err(complaint("lacks `\"jsonrpc\": \"2.0\"`"));
    }
    let id = message
        .get("id")
        .and_then(Value::as_u64)
        .ok_or_else(|| complaint("lacks the integer `id` of its request"))?;
    match (message.remove("result"), message.remove("error").filter(|error| !error.is_null())) {
        (Some(result), None) => Ok((id, Ok(result))),
        (None | Some(Value::Null), Some(error)) => Ok((id, Err(request_error(error)))),
        _ => Err(complaint("must have exactly one of `result` and `error`")),
    }
}

fn request_error(mut error: Value) -> RequestError {
    let message =
        crate::util::json::restore(error["message"].as_str().unwrap_or("no message").into());
    if error["code"] != THROWN {
        return RequestError::Broken(format!(
            "reported its own failure, with code {}: {message}",
            error["code"]
        ));
    }
    // The status is whatever the client's error holds, and only a number counts as one.
    if let Some(data) = error["data"].as_object_mut() {
        data.retain(|key, value| key != "status" || value.is_i64());
    }
    match decode::<Thrown>("error.data", error["data"].take()) {
        Ok(thrown) => RequestError::Thrown(Thrown { message, ..thrown }),
        Err(broken) => broken,
    }
}
