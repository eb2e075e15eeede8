//! Reading and finding files.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use base64::prelude::{BASE64_STANDARD, Engine};
use glob::{MatchOptions, Pattern};
use serde_json::{Value, json};

use crate::event::now_ms;
use crate::message::{OpRequest, OpResult, Refusal, WORKSPACE, merged, normalized_segments};
use crate::state::{DaemonState, TextFile};

const MAX_READ_BYTES: usize = 256 << 10;

pub(super) fn read(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let max_bytes = integer(request, "maxBytes", 1..=MAX_READ_BYTES)?.unwrap_or(MAX_READ_BYTES);
    let first = integer(request, "line", 1..=usize::MAX)?.unwrap_or(1);
    let limit = integer(request, "limit", 1..=2000)?.unwrap_or(usize::MAX);
    // The fake hands out no cursor, so none can be right.
    if request.params.contains_key("cursor") {
        let message = "`cursor` is not valid".to_owned();
        return Err(if request.text("cursor").is_some() {
            malformed(message)
        } else {
            bad_parameter(message)
        });
    }
    let (path, file) = existing(state, request)?;
    let whole = file.text();
    let lines = Vec::from_iter(whole.split('\n').skip(first - 1).take(limit));
    let text = lines.join("\n");
    let content = &text[..text.floor_char_boundary(max_bytes)];
    let line_count = whole.split('\n').count();
    let more = content.len() < text.len() || first - 1 + lines.len() < line_count;
    let mut answer = json!({
        "path": path, "content": content,
        "originalLineCount": line_count, "hasMore": more,
    });
    if more || request.is_rest() {
        answer["truncated"] = more.into();
    }
    if request.is_rest() {
        let rest = json!({"kind": "file", "returnedBytes": content.len(), "matchedIgnore": null, "nextCursor": null});
        answer = merged(answer, rest);
    }
    Ok(merged(answer, describe(file)))
}

pub(super) fn read_bytes(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let offset = integer(request, "offset", 0..=usize::MAX)?.unwrap_or(0);
    let max_bytes = integer(request, "maxBytes", 1..=MAX_READ_BYTES)?.unwrap_or(MAX_READ_BYTES);
    let (path, file) = existing(state, request)?;
    let whole = file.bytes();
    let bytes = whole.get(offset..).unwrap_or_default();
    let bytes = &bytes[..bytes.len().min(max_bytes)];
    let mut answer = json!({
        "path": path, "offset": offset, "sizeBytes": whole.len(), "returnedBytes": bytes.len(),
        "truncated": bytes.len() < whole.len(),
    });
    if bytes.len() == whole.len() {
        answer["hash"] = file.hash().into();
    }
    let content = if request.is_rest() {
        json!({"kind": "file_bytes", "contentBase64": BASE64_STANDARD.encode(bytes)})
    } else {
        json!({"buffer": {"type": "Buffer", "data": bytes}})
    };
    Ok(merged(answer, content))
}

pub(super) fn stat(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let path = resolve(state, request, "path")?;
    let (kind, size) = match state.files.get(&path) {
        Some(file) => ("file", file.bytes().len()),
        None if state.files.is_folder(&path) => ("directory", 0),
        None if request.is_rest() => {
            let message = format!("ENOENT: no such file or directory, lstat '{WORKSPACE}/{path}'");
            return Err(failure(404, "path_not_found", message));
        }
        None => return Err(missing(request.text("path").unwrap_or_default())),
    };
    let kind = if request.is_rest() {
        json!({"kind": "stat", "type": kind})
    } else {
        json!({"kind": kind})
    };
    // The real daemon passes on the file system's fraction of a millisecond.
    let modified = now_ms() as f64 + 0.5;
    Ok(merged(kind, json!({"path": path, "sizeBytes": size, "modifiedMs": modified})))
}

pub(super) fn list(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let path = folder(state, request, "path")?;
    let kinds =
        BTreeMap::from_iter(state.files.below(&path).map(|rest| match rest.split_once('/') {
            Some((folder, _)) => (folder, "directory"),
            None => (rest, "file"),
        }));
    let entries =
        kinds.iter().map(|(name, kind)| json!({"name": name, "kind": kind, "ignored": false}));
    let answer = json!({"path": path, "entries": Vec::from_iter(entries), "truncated": false});
    Ok(if request.is_rest() {
        merged(answer, json!({"kind": "list", "matchedIgnore": null}))
    } else {
        answer
    })
}

pub(super) fn glob(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let pattern = required(request, "pattern")?;
    let max = integer(request, "maxResults", 1..=50_000)
        .map_err(|refusal| {
            refusal.rpc_message("`maxResults` must be an integer between 1 and 50000")
        })?
        .unwrap_or(5000);
    if pattern.split('/').any(|part| part == "..") {
        return Err(malformed(format!("glob pattern may not contain '..' segments: {pattern}")));
    }
    if pattern.starts_with('/') {
        return Err(malformed(format!("glob pattern must be workspace-relative: {pattern}")));
    }
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let glob = Pattern::new(pattern).unwrap_or_default();
    let cwd = request.text("cwd").map(|_| folder(state, request, "cwd")).transpose()?;
    let cwd = cwd.filter(|cwd| cwd != ".");
    let below = state.files.below(cwd.as_deref().unwrap_or("."));
    let matches = below.filter(|path| glob.matches_with(path, options));
    let root = if request.is_rest() { cwd.as_deref() } else { Some(WORKSPACE) };
    let mut matches = Vec::from_iter(
        matches.map(|path| root.map_or(path.into(), |root| format!("{root}/{path}"))),
    );
    let truncated = matches.len() > max;
    matches.truncate(max);
    let answer = json!({"pattern": pattern, "matches": matches, "truncated": truncated});
    let rest = json!({"kind": "glob", "cwd": cwd.unwrap_or_default(), "count": matches.len(), "durationMs": 0});
    Ok(if request.is_rest() { merged(answer, rest) } else { answer })
}

pub(super) fn existing<'a>(
    state: &'a DaemonState,
    request: &OpRequest,
) -> Result<(String, &'a TextFile), Refusal> {
    let path = resolve(state, request, "path")?;
    match state.files.get(&path) {
        Some(file) => Ok((path, file)),
        None if state.files.is_folder(&path) => {
            Err(malformed(format!("path is not a regular file: {path}")))
        }
        None => Err(missing(request.text("path").unwrap_or_default())),
    }
}

fn folder(state: &DaemonState, request: &OpRequest, name: &str) -> Result<String, Refusal> {
    match resolve(state, request, name)? {
        path if state.files.is_folder(&path) => Ok(path),
        path if state.files.get(&path).is_some() => Err(not_a_folder(&path)),
        _ => Err(missing(request.text(name).unwrap_or_default())),
    }
}

pub(super) fn describe(file: &TextFile) -> Value {
    json!({
        "encoding": "utf-8", "bom": file.has_bom(), "lineEnding": if file.has_crlf() { "crlf" } else { "lf" },
        "sizeBytes": file.bytes().len(), "hash": file.hash(),
    })
}

/// A path of the request, from the workspace's root.
pub(super) fn resolve(
    state: &DaemonState,
    request: &OpRequest,
    name: &str,
) -> Result<String, Refusal> {
    let given = required(request, name)?;
    let outside =
        |why: &str| failure(400, "path_outside_workspace", format!("path {why}: {given}"));
    if is_suspicious(given) {
        return Err(outside("contains suspicious pattern"));
    }
    let whole = if given.starts_with('/') { given.into() } else { format!("{WORKSPACE}/{given}") };
    let parts = normalized_segments(&whole);
    let parts = parts
        .strip_prefix(&*normalized_segments(WORKSPACE))
        .ok_or_else(|| outside("escapes workspace"))?;
    let mut parents = (1..parts.len()).map(|depth| parts[..depth].join("/"));
    match parents.find(|parent| state.files.get(parent).is_some()) {
        Some(file) => Err(not_a_folder(&file)),
        None if parts.is_empty() => Ok(".".into()),
        None => Ok(parts.join("/")),
    }
}

/// Names that Windows would read in another way are refused on every system.
fn is_suspicious(path: &str) -> bool {
    let is_device = |word: &str| {
        let word = word.to_ascii_lowercase();
        matches!(word.as_bytes(), b"con" | b"prn" | b"aux" | b"nul")
            || matches!(
                word.as_bytes(),
                [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
            )
    };
    let is_odd = |name: &str| {
        name.ends_with(|c: char| c == '.' || c.is_whitespace()) || name.split('.').any(is_device)
    };
    path.starts_with("//")
        || path.starts_with("\\\\")
        || path.split(['/', '\\']).filter(|name| !matches!(*name, "." | "..")).any(is_odd)
}

fn required<'a>(request: &'a OpRequest, name: &str) -> Result<&'a str, Refusal> {
    request.text(name).ok_or_else(|| {
        bad_parameter(format!("{name} query parameter is required"))
            .rpc_message(format!("`{name}` required"))
    })
}

fn integer(
    request: &OpRequest,
    name: &str,
    range: RangeInclusive<usize>,
) -> Result<Option<usize>, Refusal> {
    let Some(value) = request.params.get(name) else { return Ok(None) };
    let number = value.as_u64().and_then(|number| usize::try_from(number).ok());
    number.filter(|number| range.contains(number)).map(Some).ok_or_else(|| {
        bad_parameter(match (range.start(), range.end()) {
            (0, _) => format!("`{name}` must be a non-negative safe integer"),
            (_, &usize::MAX) => format!("`{name}` must be a positive integer"),
            (_, max) => format!("`{name}` must be a positive integer in [1, {max}]"),
        })
    })
}

/// A bad parameter, which ACP refuses with no `errorKind`.
pub(super) fn bad_parameter(message: String) -> Refusal {
    Refusal::bad(message).with(json!({"errorKind": "parse_error", "status": 400}))
}

pub(super) fn malformed(message: String) -> Refusal {
    failure(400, "parse_error", message)
}

pub(super) fn missing(path: &str) -> Refusal {
    failure(404, "path_not_found", format!("path does not exist: {path}"))
}

fn not_a_folder(path: &str) -> Refusal {
    malformed(format!("path is not a directory: {path}"))
}

pub(super) fn failure(status: u16, kind: &str, message: String) -> Refusal {
    let refusal = Refusal::new(status, message).with(json!({"errorKind": kind, "status": status}));
    refusal.rpc_data(json!({"errorKind": kind}))
}
