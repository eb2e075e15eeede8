//! What comes on a stream, in one form for all three wires. `docs/reference/scenarios.md` lists a frame's keys.

use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{Stream, StreamExt};
use reqwest::Response;
use serde_json::{Map, Value, json};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::client::{Client, MAX_BYTES};
use crate::sse::Parser;

/// A chunk of tiny frames takes hundreds of times its length once it is parsed, so it is parsed in parts.
const MAX_PARSE_BATCH_BYTES: usize = 4 << 10;

impl Client {
    /// The frames of an SSE stream. The last is of type `end`.
    pub fn frames(&self, response: Response) -> BoxStream<'static, Value> {
        let reading = Some((self.clone(), response, Parser::default(), Bytes::new()));
        let batches = stream::unfold(reading, async |reading| {
            let (client, mut response, mut parser, unread) = reading?;
            let chunk = if unread.is_empty() { response.chunk().await } else { Ok(Some(unread)) };
            let how = match chunk {
                Ok(Some(mut bytes)) if parser.pending <= MAX_BYTES => {
                    let blocks =
                        parser.feed(&bytes.split_to(bytes.len().min(MAX_PARSE_BATCH_BYTES)));
                    let frames = Vec::from_iter(blocks.into_iter().map(|it| client.sse_frame(it)));
                    return Some((frames, Some((client, response, parser, bytes))));
                }
                Ok(Some(_)) => "flood",
                Ok(None) => "clean",
                Err(_) => "cut",
            };
            let end = json!({"type": "end", "how": how, "midFrame": parser.pending > 0});
            Some((vec![with_other_fields(end, &parser.block)], None))
        });
        batches.flat_map(stream::iter).boxed()
    }

    /// The frames of a WebSocket. The last is of type `end`.
    pub fn socket_frames(
        &self,
        messages: impl Stream<Item = Result<Message, Error>> + Send + 'static,
    ) -> BoxStream<'static, Value> {
        let frames = stream::unfold(Some((self.clone(), messages.boxed())), async |reading| {
            let (client, mut messages) = reading?;
            let other = |kind, bytes| json!({"type": kind, "text": String::from_utf8_lossy(bytes)});
            let frame = match &messages.next().await {
                Some(Ok(Message::Text(text))) => client.frame(text),
                Some(Ok(Message::Binary(bytes))) => other("binary", bytes),
                Some(Ok(Message::Ping(bytes))) => other("ping", bytes),
                Some(Ok(Message::Pong(bytes))) => other("pong", bytes),
                Some(Ok(Message::Close(close))) => {
                    let code = close.as_ref().map_or(1005, |close| close.code.into());
                    return Some((json!({"type": "end", "how": "clean", "code": code}), None));
                }
                Some(Err(Error::Capacity(_))) => {
                    return Some((json!({"type": "end", "how": "flood"}), None));
                }
                _ => return Some((json!({"type": "end", "how": "cut"}), None)),
            };
            Some((frame, Some((client, messages))))
        });
        frames.boxed()
    }

    fn sse_frame(&self, mut fields: Map<String, Value>) -> Value {
        let mut frame = match fields.remove("data") {
            Some(Value::String(text)) => self.frame(&text),
            _ => json!({"type": if fields.contains_key("comment") { "comment" } else { "fields" }}),
        };
        for name in ["id", "event", "retry", "comment"] {
            let Some(Value::String(text)) = fields.remove(name) else { continue };
            let number = text.parse::<u64>().ok().filter(|_| matches!(name, "id" | "retry"));
            frame[name] = number.map_or(text.into(), Value::from);
        }
        with_other_fields(frame, &fields)
    }

    /// Parses a message into a frame, whose `type` is that of the equivalent REST event.
    pub(crate) fn frame(&self, text: &str) -> Value {
        let Some(message) = self.parse(text) else {
            return json!({"type": "unreadable", "text": text});
        };
        let params = &message["params"];
        let is_reply = ["result", "error"].iter().any(|key| message.get(key).is_some());
        let (kind, data) = match (message["method"].as_str(), message["type"].as_str()) {
            (Some("session/update"), _) => ("session_update", params),
            (Some("session/request_permission"), _) => ("permission_request", params),
            (Some(method @ "_qwen/notify"), _) => {
                (params["kind"].as_str().unwrap_or(method), params.get("data").unwrap_or(params))
            }
            (Some(method), _) => (method, params),
            (None, Some(kind)) => (kind, &message["data"]),
            (None, None) => (if is_reply { "reply" } else { "unknown" }, &message["result"]),
        };
        let mut frame = json!({"type": kind, "data": data, "text": text});
        if let Some(update) = data["update"].get("sessionUpdate") {
            frame["update"] = update.clone();
        }
        frame["message"] = message;
        frame
    }
}

/// Adds `otherFields`: the SSE fields that are not in the standard, or that were unfinished when
/// the stream ended.
fn with_other_fields(mut frame: Value, fields: &Map<String, Value>) -> Value {
    if !fields.is_empty() {
        frame["otherFields"] = fields.keys().cloned().collect();
    }
    frame
}
