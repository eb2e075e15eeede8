//! Telling an upgrade from an ordinary request, and checking its WebSocket handshake.

use axum::http::request::Parts;
use axum::http::{HeaderName, HeaderValue, Method, header};

use crate::message::{Content, HttpReply};

/// Node gives a request that asks for any protocol, `h2c` too, to the WebSocket server alone.
pub(super) fn is_requested(head: &Parts) -> bool {
    head.headers.get(header::UPGRADE).is_some_and(|protocol| !protocol.is_empty())
        && list(head, header::CONNECTION).iter().any(|word| word.eq_ignore_ascii_case("upgrade"))
}

pub(super) fn refusal(head: &Parts) -> Option<HttpReply> {
    let page = |status, text: &str| {
        let reply = HttpReply::new(status, Content::Whole(text.into()));
        reply.header("connection", "close").header("content-type", "text/html")
    };
    let only = |name| list(head, name).join(", ");
    let is_token = |offer: &String| HeaderName::try_from(offer).is_ok();
    Some(if head.method != Method::GET {
        page(405, "Invalid HTTP method")
    } else if !only(header::UPGRADE).eq_ignore_ascii_case("websocket") {
        page(400, "Invalid Upgrade header")
    } else if !is_key(&only(header::SEC_WEBSOCKET_KEY)) {
        page(400, "Missing or invalid Sec-WebSocket-Key header")
    } else if only(header::SEC_WEBSOCKET_VERSION) != "13" {
        page(400, "Missing or invalid Sec-WebSocket-Version header")
            .header("sec-websocket-version", "13, 8")
    } else if !list(head, header::SEC_WEBSOCKET_PROTOCOL).iter().all(is_token) {
        page(400, "Invalid Sec-WebSocket-Protocol header")
    } else {
        return None;
    })
}

/// Whether `key` is a valid `Sec-WebSocket-Key`: sixteen bytes in padded base64.
fn is_key(key: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    key.strip_suffix("==").is_some_and(|digits| digits.len() == 22 && digits.chars().all(is_digit))
}

fn list(head: &Parts, name: HeaderName) -> Vec<String> {
    let entries = |value: &HeaderValue| {
        let text = String::from_utf8_lossy(value.as_bytes());
        Vec::from_iter(text.split(',').map(|entry| entry.trim().to_owned()))
    };
    head.headers.get_all(name).iter().flat_map(entries).collect()
}
