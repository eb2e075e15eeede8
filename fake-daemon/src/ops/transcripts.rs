//! Reading a session's transcript, in pages or as a file. The session need not be loaded.

use serde_json::{Value, json};

use super::checks;
use crate::json;
use crate::message::{HttpReply, OpRequest, Refusal, escape_html, merged};
use crate::state::{DaemonState, SavedSession};

const DEFAULT_PAGE_SIZE: usize = 100;
const MAX_PAGE_SIZE: u64 = 500;

pub(super) fn page(state: &mut DaemonState, request: &OpRequest) -> Result<HttpReply, Refusal> {
    checks::detail_mode(request, "compactedReplayMode", "invalid_compacted_replay_mode")?;
    let (size, id) = (page_size(request)?, request.session_id());
    let SavedSession { metadata, transcript } = state.sessions.on_disk(id)?;
    let events = transcript.into_events();
    let (range, next) = match position(request, events.len())? {
        Position::From(start) => {
            let end = events.len().min(start + size);
            (start..end, (end < events.len()).then(|| format!("from-{end}")))
        }
        Position::Before(end) => {
            let start = end.saturating_sub(size);
            (start..end, (start > 0).then(|| format!("before-{start}")))
        }
    };
    let events = events[range]
        .iter()
        .map(|event| json!({"v": 1, "type": event.kind(), "data": event.data()["update"]}));
    let mut page = json!({
        "v": 1, "sessionId": id, "events": Vec::from_iter(events), "hasMore": next.is_some(),
        "startTime": metadata.created_at(), "lastUpdated": metadata.created_at(),
    });
    if let Some(next) = next {
        page["nextCursor"] = next.into();
    }
    Ok(HttpReply::json(200, &page).header("cache-control", "no-store"))
}

fn page_size(request: &OpRequest) -> Result<usize, Refusal> {
    let refusal = match request.params.get("limit").map(Value::as_u64) {
        None => return Ok(DEFAULT_PAGE_SIZE),
        Some(Some(size @ 1..=MAX_PAGE_SIZE)) => return Ok(size as usize),
        Some(Some(_)) => Refusal::bad(format!("`limit` must be between 1 and {MAX_PAGE_SIZE}"))
            .with(json!({"maxLimit": MAX_PAGE_SIZE})),
        Some(None) => Refusal::bad("`limit` must be a positive integer"),
    };
    Err(refusal.code("invalid_transcript_limit"))
}

/// Where a page lies, as an index of an event.
enum Position {
    From(usize),
    Before(usize),
}

fn position(request: &OpRequest, length: usize) -> Result<Position, Refusal> {
    let of_cursor = |cursor: &str| {
        let (side, index) = cursor.split_once('-')?;
        let index = index.parse().ok().filter(|index| *index <= length)?;
        Some(if side == "before" { Position::Before(index) } else { Position::From(index) })
    };
    let message = match ["direction", "cursor", "beforeRecordId"].map(|name| request.text(name)) {
        [None, None, None] => return Ok(Position::From(0)),
        [Some("backward"), None, None] => return Ok(Position::Before(length)),
        [None, Some(cursor), None] if let Some(position) = of_cursor(cursor) => {
            return Ok(position);
        }
        [Some(direction), ..] if direction != "backward" => "`direction` must be `backward`",
        // The fake's records have no lasting ids, so `beforeRecordId` never names one.
        [None, Some(_), None] | [None, None, Some(_)] => "Invalid transcript cursor",
        _ => "Invalid transcript cursor and anchor combination",
    };
    Err(Refusal::bad(message).code("invalid_transcript_cursor"))
}

pub(super) fn export(state: &mut DaemonState, request: &OpRequest) -> Result<HttpReply, Refusal> {
    let (id, format) = (request.session_id(), request.string("format").unwrap_or("html"));
    let SavedSession { metadata, transcript } = state.sessions.on_disk(id)?;
    let head = json!({"sessionId": id, "startTime": metadata.created_at()});
    let (mut messages, mut markdown) = (Vec::new(), format!("# Session {id}\n"));
    for update in transcript.into_events().iter().map(|event| event.data()["update"].take()) {
        let (role, heading) = match update["sessionUpdate"].as_str() {
            Some("user_message_chunk") => ("user", "User"),
            Some("agent_message_chunk") => ("assistant", "Assistant"),
            _ => continue,
        };
        let Some(text) = update["content"]["text"].as_str().filter(|text| !text.is_empty()) else {
            continue;
        };
        markdown += &format!("\n## {heading}\n\n{text}\n");
        messages.push(json!({
            "uuid": update["_meta"]["qwen.session.recordId"], "sessionId": id,
            "timestamp": metadata.created_at(), "type": role,
            "message": {"role": role, "parts": [{"text": text}]},
        }));
    }
    let (media_type, text) = match format {
        "html" => {
            ("text/html", format!("<!doctype html>\n<pre>{}</pre>\n", escape_html(&markdown)))
        }
        "md" => ("text/markdown", markdown),
        "json" => {
            let rest = json!({"messages": messages, "metadata": head});
            ("application/json", json::write(&merged(head, rest)))
        }
        "jsonl" => {
            messages.insert(0, merged(json!({"type": "session_metadata"}), head));
            ("application/jsonl", Vec::from_iter(messages.iter().map(json::write)).join("\n"))
        }
        _ => {
            let fields =
                json!({"format": format, "allowedFormats": ["html", "md", "json", "jsonl"]});
            return Err(Refusal::bad("Invalid export format")
                .code("invalid_export_format")
                .with(fields));
        }
    };
    Ok(HttpReply::text(200, media_type, text)
        .header(
            "content-disposition",
            &format!("attachment; filename=\"qwen-code-export.{format}\""),
        )
        .header("cache-control", "no-store")
        .header("x-content-type-options", "nosniff"))
}
