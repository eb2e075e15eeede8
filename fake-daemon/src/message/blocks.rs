//! The content blocks of a prompt. REST looks only at images; the agent checks all, once the turn runs.

use serde_json::Value;

use super::refusal::Refusal;
use super::values::as_text;

const MAX_MEDIA_BLOCKS: usize = 256;

/// Whether it fits ACP's schema.
pub(crate) fn is_content_block(block: &Value) -> bool {
    let has = |object: &Value, names: &[&str]| names.iter().all(|n| as_text(&object[n]).is_some());
    match block["type"].as_str() {
        Some("text") => has(block, &["text"]),
        Some("image" | "audio") => has(block, &["data", "mimeType"]),
        Some("resource_link") => has(block, &["name", "uri"]),
        Some("resource") => {
            ["text", "blob"].iter().any(|body| has(&block["resource"], &["uri", body]))
        }
        _ => false,
    }
}

pub(crate) fn check_media(blocks: &[Value]) -> Result<(), Refusal> {
    if blocks.iter().filter(|block| block["type"] != "text").count() > MAX_MEDIA_BLOCKS {
        return Err(Refusal::bad(format!(
            "`prompt` must carry at most {MAX_MEDIA_BLOCKS} media blocks"
        )));
    }
    for image in blocks.iter().filter(|block| block["type"] == "image") {
        let kind = image["mimeType"].as_str().unwrap_or_default();
        if as_text(&image["data"]).is_none_or(str::is_empty) || !kind.starts_with("image/") {
            return Err(Refusal::bad(
                "each `prompt` image block must be an inline content block or carry `attachmentId`, `size`, and `mimeType`",
            ));
        }
        if kind.to_ascii_lowercase().starts_with("image/svg+xml") {
            return Err(Refusal::bad("SVG images are not supported"));
        }
    }
    Ok(())
}
