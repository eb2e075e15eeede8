//! Reading a request's body, as Express's JSON parser does.

use std::io::Read;

use axum::body::Body;
use axum::http::{HeaderMap, HeaderName, header};
use flate2::read::MultiGzDecoder;
use futures::StreamExt;
use serde_json::Value;

use crate::json;
use crate::message::Refusal;

/// The real daemon's limit on a request body, and on a WebSocket message.
pub(super) const MAX_MESSAGE_BYTES: usize = 10 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Reads the whole body, as the real daemon does, but stops storing it once it is over the limit.
pub(super) async fn receive(body: Body) -> Option<Vec<u8>> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.ok()?;
        if bytes.len() <= MAX_MESSAGE_BYTES {
            bytes.extend_from_slice(&chunk);
        }
    }
    Some(bytes)
}

/// Returns the body's text and its JSON value. The value is null unless the headers say that it is
/// JSON.
pub(super) fn parse(headers: &HeaderMap, bytes: &[u8]) -> (String, Result<Value, Refusal>) {
    let raw_text = || String::from_utf8_lossy(bytes).into_owned();
    let Some(charset) = json_charset(headers) else { return (raw_text(), Ok(Value::Null)) };
    match decode(&lower_case(headers, header::CONTENT_ENCODING), &charset, bytes) {
        Err(refusal) => (raw_text(), Err(refusal)),
        Ok(text) if text.is_empty() => (text, Ok(Value::Null)),
        Ok(text) => {
            let value = json::parse(&text).ok().filter(|v| v.is_object() || v.is_array());
            (text, value.ok_or_else(|| Refusal::bad("Invalid JSON in request body")))
        }
    }
}

fn lower_case(headers: &HeaderMap, name: HeaderName) -> String {
    let value = headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
    value.unwrap_or_default().to_ascii_lowercase()
}

fn json_charset(headers: &HeaderMap) -> Option<String> {
    let has_body =
        [header::CONTENT_LENGTH, header::TRANSFER_ENCODING].iter().any(|h| headers.contains_key(h));
    let content_type = lower_case(headers, header::CONTENT_TYPE);
    let mut parts = content_type.split(';').map(str::trim);
    parts.next().filter(|kind| has_body && *kind == "application/json")?;
    let charset = parts
        .filter_map(|parameter| parameter.split_once('='))
        .find(|(name, _)| name.trim() == "charset")
        .map(|(_, value)| value.trim().trim_matches('"'));
    Some(charset.filter(|charset| !charset.is_empty()).unwrap_or("utf-8").into())
}

fn decode(coding: &str, charset: &str, bytes: &[u8]) -> Result<String, Refusal> {
    // Express's parser raises 415 or 400 for these, but the real daemon turns both into a 500.
    let unreadable = || Refusal::new(500, "Internal server error");
    let reader: Box<dyn Read> = match (coding, charset) {
        ("" | "identity", "utf-8") => Box::new(bytes),
        ("gzip", "utf-8") => Box::new(MultiGzDecoder::new(bytes)),
        _ => return Err(unreadable()),
    };
    let mut plain = Vec::new();
    reader.take(MAX_MESSAGE_BYTES as u64 + 1).read_to_end(&mut plain).map_err(|_| unreadable())?;
    if plain.len() > MAX_MESSAGE_BYTES {
        return Err(Refusal::new(413, "Request body too large (max 10 MB)"));
    }
    Ok(String::from_utf8_lossy(plain.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&plain)).into_owned())
}
