//! The bugs that alter a correct response before the caller gets it.

use daemon_transport::Bytes;
use daemon_transport::http::header::CONTENT_TYPE;
use daemon_transport::http::{Method, Response};
use serde_json::{Value, json};

use crate::bugs::Bug::*;
use crate::context::Context;
use crate::message::{CallerRequest, json_of, respond};

pub(crate) fn response(
    cx: &Context,
    call: &CallerRequest,
    mut response: Response<Bytes>,
) -> Response<Bytes> {
    let Some(bug) = cx.bug() else { return response };
    let (status, body, path) =
        (response.status().as_u16(), response.body().clone(), call.url.path());
    let vote = path.contains("/permission/");
    let text = || String::from_utf8_lossy(&body);
    match (bug, status) {
        (CreatedIs200, 201) | (NoContentIs200, 204) | (AcceptedIs200, 202) => respond(200, body),
        (NoContentHasBody, 204) => respond(204, "{}"),
        (EveryPostIs201, 200) if call.method == Method::POST && !vote => respond(201, body),
        (PatchIs204, 200) if call.method == Method::PATCH => respond(204, ""),
        (ListIs206, 200) if path.ends_with("/agents") => respond(206, body),
        (FinishedPromptIs202, 200) if call.is_prompt() => respond(202, body),
        (VoteIs204, 200) if vote => respond(204, ""),
        (ConflictIs400, 409 | 429) => respond(400, body),
        (PromptErrorsAre500, 400..) if call.is_prompt() => respond(500, body),
        (UnauthorizedIs500, 401) => respond(500, body),
        (KeepsOnlyCode, 400..) if let Value::Object(mut fields) = json_of(&body) => {
            fields.retain(|name, _| name == "error" || name == "code");
            response.map(|_| Value::Object(fields).to_string().into())
        }
        (WrapsNonJson, 400..) if json_of(&body).is_null() => {
            respond(status, json!({"error": text()}).to_string())
        }
        (NoContentType, _) | (ErrorsAreUnlabelled, 400..) => {
            response.headers_mut().remove(CONTENT_TYPE);
            response
        }
        (DropsDaemonHeaders, _) => respond(status, body),
        (BodyIsLatin1, 200) => {
            respond(200, body.iter().copied().map(char::from).collect::<String>())
        }
        (DropsNulls, 200) => respond(200, text().replace(",null,", ",")),
        (NormalizesLineEnds, 200) => respond(200, text().replace(r"\r\n", r"\n")),
        (CancelledTurnIsError, 200) if call.is_prompt() && text().contains("cancelled") => {
            respond(499, body)
        }
        (CapsRepliesAt512K, _) if body.len() > 512 << 10 => respond(200, body.slice(..512 << 10)),
        (LoadLosesHistory, 200) if path.ends_with("/load") => {
            respond(200, json!({"sessionId": call.session()}).to_string())
        }
        _ => response,
    }
}
