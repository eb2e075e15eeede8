//! What Node's HTTP server refuses, and hyper lets through.

use axum::http::request::Parts;
use axum::http::{Version, header};

use crate::message::HttpReply;

const MAX_HEAD_BYTES: usize = 16 << 10;
const METHODS: [&str; 9] =
    ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "QUERY"];

pub(super) fn refusal(head: &Parts, is_upgrade: bool) -> Option<HttpReply> {
    let target = head.uri.to_string();
    let headers = head.headers.iter().map(|(name, value)| name.as_str().len() + value.len());
    let expects_more = head
        .headers
        .get(header::EXPECT)
        .is_some_and(|expectation| !expectation.as_bytes().eq_ignore_ascii_case(b"100-continue"));
    // Node makes its last two checks only once it knows that it has an ordinary request.
    let is_ordinary = !is_upgrade && head.version == Version::HTTP_11;
    let status = if !METHODS.contains(&head.method.as_str()) || !target.is_ascii() {
        400
    } else if target.len() + headers.sum::<usize>() >= MAX_HEAD_BYTES {
        431
    } else if is_ordinary && !head.headers.contains_key(header::HOST) {
        400
    } else if is_ordinary && expects_more {
        417
    } else {
        return None;
    };
    Some(HttpReply::empty(status).header("connection", "close"))
}
