//! Turns what ACP answers into the response that REST would have given.

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{Response, StatusCode};
use serde_json::{Map, Value, json};

use crate::Error;
use crate::reference::http::JSON;

/// REST's status for each `errorKind` that ACP sends without one.
#[rustfmt::skip]
const STATUS_BY_KIND: &[(u16, &[&str])] = &[
    (400, &["path_outside_workspace", "symlink_escape", "parse_error", "unsupported_provider"]),
    (403, &["untrusted_workspace", "permission_denied", "artifact_forbidden"]),
    (403, &["session_shell_disabled", "client_id_required"]),
    (404, &["path_not_found", "group_not_found"]),
    (409, &["hash_mismatch", "file_already_exists", "group_name_conflict", "too_many_active_flows"]),
    (409, &["session_archived", "session_archiving", "session_conflict"]),
    (413, &["file_too_large", "memory_file_too_large"]),
    (422, &["binary_file", "text_not_found", "ambiguous_text_match"]),
    (500, &["internal_error"]),
    (502, &["upstream_error"]),
    (503, &["io_error", "daemon_draining", "session_limit_exceeded", "prompt_queue_full"]),
];

pub(super) fn success(status: StatusCode, result: Bytes) -> Response<Bytes> {
    let mut response = Response::new(Bytes::new());
    *response.status_mut() = status;
    if status != StatusCode::NO_CONTENT {
        response.headers_mut().insert(CONTENT_TYPE, JSON);
        *response.body_mut() = result;
    }
    response
}

pub(super) fn bad_request(why: &str) -> Response<Bytes> {
    success(StatusCode::BAD_REQUEST, json!({"error": why}).to_string().into())
}

/// The response for a JSON-RPC `error` object.
pub(super) fn failure(error: &Value) -> Response<Bytes> {
    success(status_of(error), flatten(error))
}

/// A JSON-RPC `error` object as an [`Error`].
pub(super) fn error(error: &Value) -> Error {
    Error::http(status_of(error), flatten(error))
}

/// The response for a refusal at the HTTP level. Any other failure stays an error.
pub(super) fn refused(error: Error) -> Result<Response<Bytes>, Error> {
    let (Some(status), Some(body)) = (error.status(), error.body()) else { return Err(error) };
    if status.is_success() {
        return Err(error);
    }
    Ok(match error.json() {
        Some(json) if json["error"].is_object() => success(status, flatten(&json["error"])),
        Some(_) => success(status, body.clone()),
        None => {
            let mut response = success(status, body.clone());
            response.headers_mut().remove(CONTENT_TYPE);
            response
        }
    })
}

fn status_of(error: &Value) -> StatusCode {
    let data = &error["data"];
    let carried = data["httpStatus"].as_u64().filter(|status| (400..600).contains(status));
    let by_kind = || {
        let kind = data["errorKind"].as_str()?;
        STATUS_BY_KIND.iter().find(|(_, kinds)| kinds.contains(&kind)).map(|(status, _)| *status)
    };
    let by_code = match error["code"].as_i64() {
        Some(-32601) => 404,
        Some(-32700 | -32600 | -32602) => 400,
        _ => 500,
    };
    let status = carried.map(|status| status as u16).or_else(by_kind).unwrap_or(by_code);
    StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

fn flatten(error: &Value) -> Bytes {
    let mut body = match &error["data"] {
        Value::Object(fields) => fields.clone(),
        Value::Null => Map::new(),
        other => Map::from_iter([("data".into(), other.clone())]),
    };
    body.remove("httpStatus");
    let message = error["message"].as_str().or(error.as_str()).unwrap_or("the daemon failed");
    body.insert("error".into(), message.into());
    Value::Object(body).to_string().into()
}
