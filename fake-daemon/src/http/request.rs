//! Converting an HTTP request into the [`HttpRequest`] that the wires take.

use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use serde_json::{Map, Value, json};

use super::{body, caller, upgrade};
use crate::message::HttpReply;
use crate::ops::ROWS;
use crate::state::SharedState;
use crate::wire::{Caller, HttpRequest};

const MAX_HEAD_BYTES: usize = 16 << 10;

pub(super) fn read(shared: &SharedState, head: &Parts, bytes: &[u8]) -> HttpRequest {
    let (verb, path) = (&head.method, head.uri.path());
    let below = path.strip_prefix(shared.config.prefix.as_deref().unwrap_or_default());
    let below = below.and_then(|below| below.strip_prefix('/'));
    let is_upgrade = upgrade::is_requested(head);
    let (text, body) = body::parse(&head.headers, bytes);
    HttpRequest {
        line: format!("{verb} {path}"),
        route: below.map(|below| format!("{verb} /{}", below.strip_suffix('/').unwrap_or(below))),
        query: parse_query(head.uri.query().unwrap_or_default()),
        is_upgrade,
        body: if is_upgrade { Ok(Value::Null) } else { body },
        refusal: parser_refusal(head),
        cors_headers: String::new(),
        caller: caller::read(head, shared, is_upgrade),
        text,
    }
}

/// Unlike a route, the WebSocket's path must be exact.
pub(super) fn is_for_websocket(shared: &SharedState, head: &Parts) -> bool {
    let prefix = shared.config.prefix.as_deref().unwrap_or_default();
    head.uri.path().strip_prefix(prefix) == Some("/acp")
}

/// The headers that keep the responses of file routes out of a browser's cache.
pub(super) fn privacy_headers(incoming: &HttpRequest) -> HeaderMap {
    let asked = incoming.route.as_deref().unwrap_or_default();
    let mut routes = ROWS.iter().filter(|row| row.is_about_files()).flat_map(|row| row.routes);
    let applies =
        incoming.caller.authorized && routes.any(|route| route.eq_ignore_ascii_case(asked));
    [(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")]
        .into_iter()
        .filter(|_| applies)
        .map(|(name, value)| (name, HeaderValue::from_static(value)))
        .collect()
}

/// A request's line in the trace.
pub(super) fn summary(head: &Parts, caller: &Caller) -> String {
    let mut summary = format!("{} {}", head.method, head.uri);
    for name in ["origin", "upgrade", "content-encoding", "acp-session-id", "last-event-id"] {
        summary.extend(caller.header(name).map(|value| format!(" [{name}: {value}]")));
    }
    summary
}

/// What Node's HTTP parser refuses, and hyper lets through.
fn parser_refusal(head: &Parts) -> Option<HttpReply> {
    let target = head.uri.to_string();
    let headers = head.headers.iter().map(|(name, value)| name.as_str().len() + value.len());
    let status = if !target.is_ascii() {
        400
    } else if target.len() + headers.sum::<usize>() >= MAX_HEAD_BYTES {
        431
    } else {
        return None;
    };
    Some(HttpReply::empty(status).header("connection", "close"))
}

fn parse_query(query: &str) -> Value {
    let mut values = Map::new();
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        match values.entry(key).or_insert(Value::Null) {
            none @ Value::Null => *none = value.into(),
            Value::Array(earlier) => earlier.push(value.into()),
            first => *first = json!([first.take(), value]),
        }
    }
    values.into()
}
