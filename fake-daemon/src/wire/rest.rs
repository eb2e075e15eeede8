//! REST, with events over SSE.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::arrival::{Admitted, Caller, HTTP_STAGES};
use super::http::Incoming;
use super::table::{self, ROUTES};
use crate::core::{Content, Exchange, HttpReply, Refusal, Reply, Request, State};
use crate::{Op, Wire};

pub(super) fn serve(
    state: &mut State,
    exchange: Exchange,
    mut incoming: Incoming<'_>,
    blocking: bool,
) {
    let Some((mut request, success)) = read(&mut incoming) else {
        let mut request = Request::new(Op::Unknown, Wire::Rest);
        let route = state.trace.redact(&format!("{} {}", incoming.method, incoming.path));
        request.params.insert("route".into(), route.as_str().into());
        return state.plumbing(exchange, incoming.caller, &request, |_, _| Ok(not_found(&route)));
    };
    let caller = match request.op {
        Op::Health => &Caller { authorized: true, ..incoming.caller.clone() },
        _ => incoming.caller,
    };
    if request.op == Op::Events {
        let cursor = caller.cursor(&mut request);
        return state.plumbing(exchange, caller, &request, |state, exchange| {
            check_max_queued(&request)?;
            state.open_session_stream(exchange, request.session_id(), None, cursor)
        });
    }
    state.record(exchange.serial, caller, &request, None, incoming.bytes);
    let Some(Admitted { exchange, outcome }) =
        state.screen(exchange, caller, &request, HTTP_STAGES)
    else {
        return;
    };
    let success = match request.op {
        Op::Prompt if blocking => 200,
        Op::WriteFile if request.text("mode") == Some("create") => 201,
        _ => success,
    };
    let reply = Reply::Rest { exchange, success };
    let client = incoming.body.and_then(|_| client_id(incoming.method, caller));
    match (outcome, client) {
        (Some(outcome), _) => state.reply(reply, outcome),
        (None, Err(refusal)) => state.reply(reply, Err(refusal)),
        (None, Ok(client)) => state.perform(&Request { client, ..request }, reply),
    }
}

/// Finds the route, and returns the request with the status of its success.
fn read(incoming: &mut Incoming<'_>) -> Option<(Request, u16)> {
    let segments = incoming.route?.split('/');
    let &(_, pattern, op, success) = ROUTES.iter().find(|(method, pattern, ..)| {
        let fits = |(expected, given): (&str, &str)| {
            expected.eq_ignore_ascii_case(given) || (expected.starts_with('{') && !given.is_empty())
        };
        *method == incoming.method
            && pattern.split('/').zip(segments.clone()).all(fits)
            && pattern.split('/').count() == segments.clone().count()
    })?;
    let mut request = Request::new(op, Wire::Rest);
    for &(name, kind, _) in table::fields(op) {
        let value = if matches!(incoming.method, "GET" | "DELETE") {
            let mut query = url::form_urlencoded::parse(incoming.query.as_bytes());
            query.find(|(key, _)| key == name).map(|(_, text)| kind.parse(&text))
        } else {
            incoming.body.as_mut().ok().and_then(|body| body.as_object_mut()?.remove(name))
        };
        request.params.extend(value.map(|value| (name.to_owned(), value)));
    }
    for (expected, given) in pattern.split('/').zip(segments) {
        let Some(name) = expected.strip_prefix('{') else { continue };
        let value = percent_decode_str(given).decode_utf8_lossy().into_owned();
        match name.trim_end_matches('}') {
            "session" => request.session = Some(value),
            name => _ = request.params.insert(name.into(), value.into()),
        }
    }
    Some((request, success))
}

fn client_id(method: &str, caller: &Caller) -> Result<Option<String>, Refusal> {
    let Some(id) = caller.header("x-qwen-client-id").filter(|_| method != "GET") else {
        return Ok(None);
    };
    if id.len() > 128 || !id.chars().all(|c| c.is_ascii_alphanumeric() || "._:-".contains(c)) {
        let message = "`X-Qwen-Client-Id` must be a non-empty token of 128 characters or fewer";
        return Err(Refusal::bad(message).code("invalid_client_id"));
    }
    Ok(Some(id.to_owned()))
}

fn check_max_queued(request: &Request) -> Result<(), Refusal> {
    let message = match request.params.get("maxQueued").map(Value::as_u64) {
        None | Some(Some(16..=2048)) => return Ok(()),
        Some(Some(_)) => "`maxQueued` must be in [16, 2048]",
        Some(None) => "`maxQueued` must be a decimal integer",
    };
    Err(Refusal::bad(message).code("invalid_max_queued"))
}

fn not_found(route: &str) -> HttpReply {
    let route = route.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>Error</title>\n\
         </head>\n<body>\n<pre>Cannot {route}</pre>\n</body>\n</html>\n"
    );
    HttpReply::new(404, Content::Whole(page)).header("content-type", "text/html; charset=utf-8")
}
