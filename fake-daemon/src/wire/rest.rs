//! REST, with events over SSE.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::arrival::{self, Admitted, HTTP_STAGES};
use super::incoming::{Caller, HttpRequest};
use crate::message::{Exchange, HttpReply, OpRequest, Refusal, ReplyTo, escape_html};
use crate::ops::ROWS;
use crate::state::DaemonState;
use crate::{Op, Wire};

pub(super) fn serve(state: &mut DaemonState, exchange: Exchange, mut incoming: HttpRequest) {
    let Some((op, in_path)) = find_route(&incoming) else {
        let mut request = OpRequest::new(Op::Unknown, Wire::Rest);
        let line = state.host.trace.redact(&incoming.line);
        request.params.insert("route".into(), line.as_str().into());
        let reply = not_found(&line);
        return arrival::serve_http(state, exchange, incoming, &request, |_, _, _| Ok(reply));
    };
    let is_malformed = in_path.iter().any(|(_, value)| decode(value).is_none());
    let mut request = read(&incoming, op, &in_path);
    if is_malformed && incoming.body.is_ok() {
        incoming.body = Err(Refusal::bad("Malformed URL encoding").code("invalid_request"));
    }
    if request.op == Op::Health {
        (incoming.caller.authorized, incoming.body) = (true, Ok(Value::Null));
    }
    if request.op == Op::Events {
        return arrival::serve_http(state, exchange, incoming, &request, |state, exchange, _| {
            check_max_queued(&request)?;
            state.open_session_stream(exchange, &request)
        });
    }
    let operation = arrival::plain_operation(&incoming, &request);
    let Some(Admitted { exchange, outcome }) =
        arrival::journal_and_apply_rules(state, exchange, &mut incoming, operation, HTTP_STAGES)
    else {
        return;
    };
    let row = request.op.row();
    let reply = ReplyTo::Rest { exchange, success: row.success(&state.host.config, &request) };
    let client = if row.reads_client_id() { client_id(&incoming.caller) } else { Ok(None) };
    match (outcome, client) {
        (Some(outcome), _) => state.reply(reply, outcome),
        (None, Err(refusal)) => state.reply(reply, Err(refusal)),
        (None, Ok(client)) => {
            request.client = client;
            row.perform(state, &request, reply);
        }
    }
}

/// The operation that a request asks for, and the values in its path.
pub(super) fn find_route(incoming: &HttpRequest) -> Option<(Op, Vec<(&str, &str)>)> {
    let mut routes = ROWS.iter().flat_map(|row| row.routes.iter().map(|&route| (row.op, route)));
    routes.find_map(|(op, route)| Some((op, incoming.match_route(route)?)))
}

fn read(incoming: &HttpRequest, op: Op, in_path: &[(&str, &str)]) -> OpRequest {
    let mut request = OpRequest::new(op, Wire::Rest);
    let has_body = matches!(incoming.verb(), "POST" | "PATCH");
    arrival::read_fields(&mut request, |field| {
        let sent =
            if has_body { field.in_body(incoming.json()) } else { field.in_query(&incoming.query) };
        sent.or_else(|| field.in_headers(|name| incoming.caller.header(name)))
    });
    for &(name, encoded) in in_path {
        let value = decode(encoded).unwrap_or_else(|| encoded.into());
        match name {
            "sessionId" if op == Op::Events => request.session = Some(value),
            "sessionId" => request.session = Some(arrival::session_id(&value)),
            name => _ = request.params.insert(name.into(), value.into()),
        }
    }
    request
}

/// As `decodeURIComponent` does.
fn decode(segment: &str) -> Option<String> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let decoded = percent_decode_str(segment).decode_utf8().ok()?;
    segment.split('%').skip(1).all(is_escape).then(|| decoded.into())
}

fn client_id(caller: &Caller) -> Result<Option<String>, Refusal> {
    let Some(id) = caller.header("x-qwen-client-id") else {
        return Ok(None);
    };
    if id.len() > 128 || !id.chars().all(|c| c.is_ascii_alphanumeric() || "._:-".contains(c)) {
        let message = "`X-Qwen-Client-Id` must be a non-empty token of 128 characters or fewer";
        return Err(Refusal::bad(message).code("invalid_client_id"));
    }
    Ok(Some(id.to_owned()))
}

fn check_max_queued(request: &OpRequest) -> Result<(), Refusal> {
    let message = match request.params.get("maxQueued").map(Value::as_u64) {
        None | Some(Some(16..=2048)) => return Ok(()),
        Some(Some(_)) => "`maxQueued` must be in [16, 2048]",
        Some(None) => "`maxQueued` must be a decimal integer",
    };
    Err(Refusal::bad(message).code("invalid_max_queued"))
}

fn not_found(route: &str) -> HttpReply {
    let route = escape_html(route);
    let page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>Error</title>\n\
         </head>\n<body>\n<pre>Cannot {route}</pre>\n</body>\n</html>\n"
    );
    HttpReply::text(404, "text/html", page)
}
