//! From a REST request to a JSON-RPC one, and from its reply back to a response.

use daemon_transport::Bytes;
use daemon_transport::http::Response;
use fake_daemon::json::write;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use crate::bugs::Bug::*;
use crate::context::Context;
use crate::message::{CallerRequest, json_of, respond};

pub(super) const PROMPT: &str = "session/prompt";
pub(super) const CANCEL: &str = "session/cancel";
pub(super) const VOTE: &str = "session/permission";
pub(super) const HEARTBEAT: &str = "_qwen/session/heartbeat";
/// The status that carries a JSON-RPC error to the typed client. The body is the error.
pub(crate) const RPC_ERROR: u16 = 599;

/// The routes that the fake daemon has. `:name` is a parameter.
const ROUTES: &[(&str, &str, u16)] = &[
    ("POST /session", "session/new", 200),
    ("DELETE /session/:sessionId", "session/close", 204),
    ("POST /session/:sessionId/load", "session/load", 200),
    ("POST /session/:sessionId/resume", "session/resume", 200),
    ("POST /session/:sessionId/prompt", PROMPT, 200),
    ("POST /session/:sessionId/cancel", CANCEL, 204),
    ("POST /session/:sessionId/permission/:requestId", VOTE, 200),
    ("POST /permission/:requestId", VOTE, 200),
    ("POST /session/:sessionId/branch", "session/fork", 201),
    ("POST /session/:sessionId/model", "session/set_model", 200),
    ("POST /session/:sessionId/heartbeat", HEARTBEAT, 200),
    ("PATCH /session/:sessionId/metadata", "_qwen/session/update_metadata", 200),
    ("POST /session/:sessionId/recap", "_qwen/session/recap", 200),
    ("POST /session/:sessionId/btw", "_qwen/session/btw", 200),
    ("POST /session/:sessionId/shell", "_qwen/session/shell", 200),
    ("GET /session/:sessionId/context", "_qwen/session/context", 200),
    ("GET /session/:sessionId/context-usage", "_qwen/session/context_usage", 200),
    ("GET /workspace/agents", "_qwen/workspace/agents/list", 200),
    ("POST /workspace/agents", "_qwen/workspace/agents/create", 201),
    ("GET /workspace/agents/:agentType", "_qwen/workspace/agents/get", 200),
    ("DELETE /workspace/agents/:agentType", "_qwen/workspace/agents/delete", 204),
    ("GET /workspace/mcp/:serverName/tools", "_qwen/workspace/mcp/tools", 200),
    ("GET /workspace/:workspaceCwd/sessions", "session/list", 200),
    ("GET /file", "_qwen/file/read", 200),
    ("GET /file/bytes", "_qwen/file/read_bytes", 200),
    ("POST /file/write", "_qwen/file/write", 200),
    ("GET /stat", "_qwen/file/stat", 200),
    ("GET /list", "_qwen/file/list", 200),
    ("GET /glob", "_qwen/file/glob", 200),
];

pub(super) struct Rpc {
    pub(super) method: &'static str,
    pub(super) params: Value,
    pub(super) success: u16,
}

/// `None` if ACP has no method for the call.
pub(super) fn translate(cx: &Context, call: &CallerRequest) -> Option<Rpc> {
    let path = call.url.as_str().strip_prefix(cx.endpoint.base_url())?.split('?').next()?;
    let line = format!("{} {path}", call.method);
    let (in_path, mut method, success) = match call.rpc {
        Some(method) => (Map::new(), method, 200),
        None => ROUTES.iter().find_map(|(route, method, success)| {
            Some((bind(cx, route, &line)?, *method, *success))
        })?,
    };
    let mut body = json_of(&call.body).as_object().cloned().unwrap_or_default();
    match (cx.bug(), method) {
        (Some(ResumeIsLoad), "session/resume") => method = "session/load",
        (Some(DropsQuestion), "_qwen/session/btw") => body.clear(),
        (Some(DropsRareBodies), "_qwen/session/shell" | "session/fork") => {
            body.retain(|name, _| name != "command" && name != "name");
        }
        (Some(DropsOptionalFields), _) => body.retain(|name, _| name != "tools"),
        (Some(DropsImages), _) if let Some(Value::Array(blocks)) = body.get_mut("prompt") => {
            blocks.retain(|block| block["type"] == "text");
        }
        (Some(VoteLosesOption), VOTE) if let Some(outcome) = body.get_mut("outcome") => {
            if let Some(id) = outcome.get_mut("optionId") {
                *id = "proceed_once".into();
            }
        }
        (Some(SessionCallsGoOverRest), _)
            if path.ends_with("/model") || path.ends_with("/load") =>
        {
            return None;
        }
        _ => {}
    }
    if method.ends_with("update_metadata") && call.rpc.is_none() && !cx.has(FlatMetadata) {
        body = Map::from_iter([("metadata".into(), body.into())]);
    }
    let mut params = query(cx, call.url.query().unwrap_or_default());
    params.extend(
        if cx.has(BodyOutranksPath) { [in_path, body] } else { [body, in_path] }
            .into_iter()
            .flatten(),
    );
    Some(Rpc { method, params: params.into(), success })
}

fn bind(cx: &Context, route: &str, line: &str) -> Option<Map<String, Value>> {
    if route.split('/').count() != line.split('/').count() {
        return None;
    }
    let mut values = Map::new();
    for (part, given) in route.split('/').zip(line.split('/')) {
        let Some(name) = part.strip_prefix(':') else {
            (part == given).then_some(())?;
            continue;
        };
        let value = match cx.bug() {
            Some(PathStaysEscaped) => given.into(),
            Some(PlusInPathIsSpace) => decode(&given.replace('+', " ")),
            Some(PathDecodedTwice) => decode(&decode(given)),
            Some(TakesLastSegment) if name != "sessionId" => decode(line.rsplit('/').next()?),
            _ => decode(given),
        };
        values.insert(name.into(), value.into());
    }
    Some(values)
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn query(cx: &Context, query: &str) -> Map<String, Value> {
    let query = match cx.bug() {
        Some(PlusStaysPlus) => query.replace('+', "%2B"),
        Some(QueryDecodedBeforeSplit) => decode(query),
        _ => query.into(),
    };
    let typed = |name: &str, text: &str| match name {
        "line" | "limit" | "offset" | "maxBytes" | "maxResults" | "detail"
            if !cx.has(QueryValuesStayText) =>
        {
            serde_json::from_str(text).unwrap_or_else(|_| text.into())
        }
        _ if cx.has(GuessesQueryTypes) => {
            serde_json::from_str(text).unwrap_or_else(|_| text.into())
        }
        _ => Value::from(text),
    };
    url::form_urlencoded::parse(query.as_bytes())
        .map(|(name, text)| (name.to_string(), typed(&name, &text)))
        .filter(|(_, value)| !(cx.has(DropsZero) && *value == 0))
        .collect()
}

pub(super) fn response(cx: &Context, success: u16, reply: &Value) -> Response<Bytes> {
    match reply.get("error") {
        Some(error) if cx.is_typed() => respond(RPC_ERROR, write(error)),
        Some(error) => respond(status(cx, error), write(&body(cx, error))),
        None if success == 204 => respond(204, ""),
        None => respond(success, write(&reply["result"])),
    }
}

fn status(cx: &Context, error: &Value) -> u16 {
    let (code, data) = (error["code"].as_i64().unwrap_or_default(), &error["data"]);
    let ignored = cx.has(IgnoresCarriedStatus)
        || cx.has(ErrorKindOutranksStatus) && data["errorKind"].is_string()
        || cx.has(CodeOutranksStatus) && code == -32603;
    if let Some(status) = data["httpStatus"].as_u64().filter(|_| !ignored) {
        return status as u16;
    }
    match (data["errorKind"].as_str().filter(|_| !cx.has(IgnoresErrorKind)), code, cx.bug()) {
        (Some("path_not_found"), ..) => 404,
        (Some("prompt_queue_full"), ..) => 503,
        (.., Some(BareErrorsAre500)) => 500,
        (.., Some(BareErrorsAre400)) | (_, -32601, Some(UnknownMethodIs400)) => 400,
        (_, -32601, _) => 404,
        (_, -32602 | -32600 | -32700, _) => 400,
        _ => 500,
    }
}

fn body(cx: &Context, error: &Value) -> Value {
    let (message, data) = (&error["message"], &error["data"]);
    match cx.bug() {
        Some(NestsError) => json!({"error": error}),
        Some(DropsErrorFields) => json!({"error": message}),
        Some(FieldsStayUnderData) => json!({"error": message, "data": data}),
        Some(MessageNeedsData) if data.is_string() => json!({"error": data}),
        _ => {
            let mut fields = data.as_object().cloned().unwrap_or_default();
            fields.insert("error".into(), message.clone());
            fields.into()
        }
    }
}
