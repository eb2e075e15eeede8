//! Which host names the daemon answers to, and which web pages may call it.

use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header};

use crate::Config;
use crate::message::Refusal;

const OWN_HOST_NAMES: [&str; 4] = ["127.0.0.1", "localhost", "[::1]", "host.docker.internal"];

/// The CORS headers for an allowed origin. As on the real daemon, they don't allow ACP's headers,
/// so a page can use only REST and WebSocket.
const CORS_HEADERS: [(HeaderName, &str); 5] = [
    (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PATCH, DELETE, OPTIONS"),
    (
        header::ACCESS_CONTROL_ALLOW_HEADERS,
        "authorization, content-type, last-event-id, x-qwen-client-id, x-qwen-event-epoch",
    ),
    (
        header::ACCESS_CONTROL_EXPOSE_HEADERS,
        "retry-after, x-qwen-event-epoch, x-qwen-sse-stream-id",
    ),
    (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    (header::VARY, "Origin"),
];

/// Returns the headers that let an allowed page read the answer, if the request came from one.
pub(super) fn check(
    config: &Config,
    port: u16,
    head: &Parts,
    is_upgrade: bool,
) -> Result<HeaderMap, Refusal> {
    let Some(allowed) = &config.allowed_origins else { return Ok(HeaderMap::new()) };
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let is_own = |authority: &str| {
        let name = authority.strip_suffix(&format!(":{port}"));
        name.is_some_and(|name| OWN_HOST_NAMES.contains(&name))
    };
    let host = head.headers.get(header::HOST).map(text).unwrap_or_default();
    if !is_own(&host.to_lowercase()) {
        return Err(Refusal::new(403, "Invalid Host header"));
    }
    let Some(origin) = head.headers.get(header::ORIGIN).filter(|origin| !origin.is_empty()) else {
        return Ok(HeaderMap::new());
    };
    let name = text(origin);
    // Allow the daemon's own origin, which some WebSocket libraries send, at times with a slash.
    let bare = if is_upgrade { name.trim_end_matches('/') } else { &name };
    if bare.strip_prefix("http://").or(bare.strip_prefix("https://")).is_some_and(is_own) {
        return Ok(HeaderMap::new());
    }
    // The real daemon's WebSocket server ignores `*`.
    let fits =
        |allowed: &String| allowed.eq_ignore_ascii_case(&name) || (allowed == "*" && !is_upgrade);
    if name == "null" || !allowed.iter().any(fits) {
        return Err(Refusal::new(403, "Request denied by CORS policy"));
    }
    let cors_headers = CORS_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    Ok(cors_headers
        .into_iter()
        .chain([(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone())])
        .collect())
}

/// Whether a browser is asking if it may make a request.
pub(super) fn is_preflight(head: &Parts) -> bool {
    let asks = |name| head.headers.get(name).is_some_and(|value| !value.is_empty());
    head.method == Method::OPTIONS
        && (asks(header::ACCESS_CONTROL_REQUEST_METHOD)
            || asks(header::ACCESS_CONTROL_REQUEST_HEADERS))
}

/// Formats CORS headers as lines of a response's head.
pub(super) fn as_lines(cors_headers: &HeaderMap) -> String {
    let line = |(name, value): (_, &HeaderValue)| {
        format!("{name}: {}\r\n", String::from_utf8_lossy(value.as_bytes()))
    };
    cors_headers.iter().map(line).collect()
}
