//! Turns what ACP answers into the response that REST would have given.

use bytes::Bytes;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use http::{Response, StatusCode};
use serde_json::json;

use crate::Error;
use crate::reference::http::JSON;
use crate::reference::object::{Object, quote};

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

/// The status for each error message that WebSocket sends without `data`, as HTTP would give it.
const STATUS_BY_MESSAGE: &[(u16, &[&str])] = &[
    (429, &["Rate limit exceeded"]),
    (503, &["Too many connections", "Workspace runtime is being removed"]),
];

pub(super) fn success(status: StatusCode, result: String) -> Response<Bytes> {
    let mut response = Response::new(Bytes::new());
    *response.status_mut() = status;
    if status != StatusCode::NO_CONTENT {
        response.headers_mut().insert(CONTENT_TYPE, JSON);
        *response.body_mut() = result.into();
    }
    response
}

/// The response for a request that we don't send.
pub(super) fn unsent(status: StatusCode, why: &str) -> Response<Bytes> {
    success(status, json!({"error": why}).to_string())
}

/// The response for a JSON-RPC `error`.
pub(super) fn failure(error: &str) -> Response<Bytes> {
    let fields = Object::parse(error).unwrap_or_default();
    let mut body = fields.object("data");
    let mut response = success(status_of(&fields, &body), String::new());
    if let Some(seconds) = body.read::<u64>("retryAfterSeconds") {
        response.headers_mut().insert(RETRY_AFTER, seconds.into());
    }
    body.remove("httpStatus");
    if let Some(data) = fields.get("data").filter(|it| !it.starts_with('{') && *it != "null") {
        body.set("data", data);
    }
    match [fields.get("message"), Some(error)].into_iter().flatten().find(|it| it.starts_with('"'))
    {
        Some(message) => body.set("error", message),
        None => body.set("error", quote("the daemon failed")),
    }
    *response.body_mut() = body.to_string().into();
    response
}

/// A JSON-RPC `error` as an [`Error`].
pub(super) fn error(error: &str) -> Error {
    let (head, body) = failure(error).into_parts();
    Error::http(head.status, body).with_headers(head.headers)
}

/// The response for a refusal at the HTTP level. Any other failure stays an error.
pub(super) fn refused(error: Error) -> Result<Response<Bytes>, Error> {
    let (Some(status), Some(body)) = (error.status(), error.body()) else { return Err(error) };
    if status.is_success() {
        return Err(error);
    }
    let fields = str::from_utf8(body).ok().and_then(|body| Object::parse(body).ok());
    let mut response = match fields.as_ref().and_then(|fields| fields.get("error")) {
        Some(rpc_error) if rpc_error.starts_with('{') => failure(rpc_error),
        _ => Response::new(body.clone()),
    };
    *response.status_mut() = status;
    response.headers_mut().extend(error.headers().cloned().unwrap_or_default());
    // The body may have been flattened, or cut short.
    response.headers_mut().remove(CONTENT_LENGTH);
    if fields.is_some() {
        response.headers_mut().entry(CONTENT_TYPE).or_insert(JSON);
    }
    Ok(response)
}

fn status_of(error: &Object<'_>, data: &Object<'_>) -> StatusCode {
    let look_up = |table: &[(u16, &[&str])], key: Option<String>| {
        let key = key?;
        table.iter().find(|(_, keys)| keys.contains(&&*key)).map(|(status, _)| *status)
    };
    let by_code = match error.read("code") {
        Some(-32601) => 404,
        Some(-32700 | -32600 | -32602) => 400,
        _ => 500,
    };
    let status = (data.read("httpStatus").filter(|status| (400..600).contains(status)))
        .or_else(|| look_up(STATUS_BY_KIND, data.read("errorKind")))
        .or_else(|| look_up(STATUS_BY_MESSAGE, error.read("message")))
        .unwrap_or(by_code);
    StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
