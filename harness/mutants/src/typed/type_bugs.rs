//! The bugs of a typed client's own types: what they lose, change or refuse.

use daemon_transport::Error;
use serde_json::{Value, json};

use crate::bugs::Bug::{self, *};
use crate::message::other;

/// The scenarios give this name to each field that ACP doesn't define.
const UNKNOWN_FIELD: &str = "future";

pub(super) type TypedReply = Result<Result<Value, Value>, Error>;

pub(super) fn params(bug: Bug, params: &mut Value) {
    match bug {
        DropsOptionalParams => remove(params, &["_meta", "cursor", "clientInfo"]),
        DropsMcpServers if let Some(servers) = params.get_mut("mcpServers") => *servers = json!([]),
        SendsOnlyText if let Some(Value::Array(blocks)) = params.get_mut("prompt") => {
            blocks.retain(|block| block["type"] == "text");
            blocks.iter_mut().for_each(|block| remove(block, &["annotations"]));
        }
        _ => {}
    }
}

pub(super) fn reply(bug: Bug, method: &str, mut reply: Result<Value, Value>) -> TypedReply {
    match (bug, &mut reply) {
        (ErrorsAreInternal, Err(error)) => *error = json!({"code": -32603, "message": "Failed"}),
        (DropsErrorData, Err(error)) => remove(error, &["data"]),
        (FailedTurnIsRefusal, Err(_)) if method == "session/prompt" => {
            reply = Ok(json!({"stopReason": "refusal"}));
        }
        (DropsOptionalResults, Ok(result)) => remove(result, &["authMethods", "nextCursor"]),
        (KeepsOnlyRequiredResult, Ok(result))
            if matches!(method, "session/new" | "session/prompt") =>
        {
            remove(result, &["modes", "_meta"]);
        }
        (RefusesNewerResults, Ok(result)) if has_unknown_field(result) => {
            return Err(other("the result has an unknown field"));
        }
        (EveryTurnEndsWell, Ok(result)) if result["stopReason"].is_string() => {
            result["stopReason"] = "end_turn".into();
        }
        (RespellsStopReason, Ok(result)) if result["stopReason"] == "end_turn" => {
            result["stopReason"] = "end-turn".into();
        }
        _ => {}
    }
    Ok(reply)
}

/// Returns whether to pass the update to the callback. An error ends the connection.
pub(super) fn update(bug: Bug, params: &mut Value) -> Result<bool, Error> {
    let update = &params["update"];
    let kind = update["sessionUpdate"].as_str().unwrap_or_default();
    let is_unreadable = kind.starts_with(UNKNOWN_FIELD)
        || update["content"]["type"] == "video"
        || kind == "tool_call" && update["toolCallId"].is_null();
    match bug {
        UnreadableUpdateIsFatal if is_unreadable => return Err(other("an update is unreadable")),
        RefusesNewerUpdates => return Ok(!has_unknown_field(params)),
        KnowsOnlyChunks => return Ok(kind.ends_with("_chunk")),
        DropsEmptyChunks => return Ok(update["content"]["text"] != ""),
        UpdatesLoseTheirKind => remove(&mut params["update"], &["sessionUpdate"]),
        _ => {}
    }
    Ok(true)
}

pub(super) fn permission_request(bug: Bug, params: &mut Value) {
    if let (KnowsOnlyOnceOptions, Some(Value::Array(options))) = (bug, params.get_mut("options")) {
        options.retain(|option| option["kind"].as_str().is_some_and(|it| it.ends_with("_once")));
    }
}

fn remove(value: &mut Value, names: &[&str]) {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|name, _| !names.contains(&&**name));
    }
}

fn has_unknown_field(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_unknown_field),
        Value::Object(fields) => {
            fields.contains_key(UNKNOWN_FIELD) || fields.values().any(has_unknown_field)
        }
        _ => false,
    }
}
