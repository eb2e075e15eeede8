//! Writing files. Only REST checks what is there already, or takes a file's format.

use serde_json::{Value, json};

use super::checks;
use super::files::{bad_parameter, describe, existing, failure, malformed, missing, resolve};
use crate::message::{OpRequest, OpResult, Refusal, WORKSPACE, as_text, merged};
use crate::state::{DaemonState, TextFile};

const MAX_WRITE_BYTES: usize = 5 << 20;

pub(super) fn write(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let path = target(state, request)?;
    let content = request.string("content").ok_or_else(|| {
        bad_parameter("`content` must be a string".into()).rpc_message("`content` must be string")
    })?;
    if content.len() > MAX_WRITE_BYTES {
        let message = format!(
            "payload of {} bytes exceeds write limit of {MAX_WRITE_BYTES} bytes",
            content.len()
        );
        return Err(failure(413, "file_too_large", message));
    }
    let is_folder = state.files.is_folder(&path);
    if !request.is_rest() {
        if is_folder {
            return Err(malformed(format!("path is not a regular file: {path}")));
        }
        state.files.put(&path, content, None, None);
        return Ok(json!({"ok": true, "path": request.text("path")}));
    }
    let mode = request.text("mode").filter(|mode| ["create", "replace"].contains(mode));
    let mode = mode.ok_or_else(|| malformed("`mode` must be \"create\" or \"replace\"".into()))?;
    let checked = mode == "replace" || request.params.contains_key("expectedHash");
    let expected = checked.then(|| expected_hash(request)).transpose()?;
    let bom =
        request.optional("bom", Value::as_bool, || malformed("`bom` must be a boolean".into()))?;
    request.optional(
        "encoding",
        |name| as_text(name).filter(|name| !name.is_empty()),
        || malformed("`encoding` must be a non-empty string".into()),
    )?;
    let is_crlf = |ending: &Value| (ending == "crlf" || ending == "lf").then(|| ending == "crlf");
    let crlf = request.optional("lineEnding", is_crlf, || {
        malformed("`lineEnding` must be \"lf\" or \"crlf\"".into())
    })?;
    if let Some(expected) = expected.filter(|_| mode == "replace") {
        check_hash(existing(state, request)?.1, expected)?;
    } else if is_folder || state.files.get(&path).is_some() {
        return Err(failure(
            409,
            "file_already_exists",
            format!("file already exists: {WORKSPACE}/{path}"),
        ));
    }
    let answer = json!({
        "kind": "file_write", "path": path, "mode": mode, "created": mode == "create", "matchedIgnore": null,
    });
    Ok(merged(answer, describe(state.files.put(&path, content, bom, crlf))))
}

pub(super) fn edit(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    target(state, request)?;
    let string = |name| {
        request.string(name).ok_or_else(|| {
            bad_parameter(format!("`{name}` must be a string"))
                .rpc_message("`oldText` and `newText` must be strings")
        })
    };
    let (old, new) = (string("oldText")?, string("newText")?);
    let expected = request.is_rest().then(|| expected_hash(request)).transpose()?;
    let (path, file) = existing(state, request)?;
    let place = format!("{WORKSPACE}/{path}");
    if old.is_empty() {
        return Err(malformed(format!("oldText must be a non-empty string for edit on {place}")));
    }
    expected.map(|expected| check_hash(file, expected)).transpose()?;
    match file.text().matches(old).count() {
        0 if request.is_rest() => {
            return Err(failure(422, "text_not_found", format!("oldText not found in {place}")));
        }
        0 => return Err(malformed(format!("oldText not found in {place}"))),
        times @ 2.. if request.is_rest() => {
            return Err(failure(
                422,
                "ambiguous_text_match",
                format!("oldText appears {times} times in {place}"),
            ));
        }
        _ => {}
    }
    let edited = file.text().replacen(old, new, 1);
    let file = state.files.put(&path, &edited, None, None);
    if !request.is_rest() {
        return Ok(
            json!({"ok": true, "path": request.text("path"), "writtenBytes": file.bytes().len()}),
        );
    }
    let answer =
        json!({"kind": "file_edit", "path": path, "replacements": 1, "matchedIgnore": null});
    Ok(merged(answer, describe(file)))
}

fn target(state: &DaemonState, request: &OpRequest) -> Result<String, Refusal> {
    if request.is_rest() && request.text("path").is_none() {
        return Err(malformed("`path` must be a non-empty string".into()));
    }
    checks::workspace_client(state, request)?;
    let path = resolve(state, request, "path")?;
    match path.rsplit_once('/') {
        Some((folder, _)) if !state.files.is_folder(folder) => Err(missing(folder)),
        _ => Ok(path),
    }
}

fn expected_hash(request: &OpRequest) -> Result<&str, Refusal> {
    let is_hex = |digits: &str| {
        digits.len() == 64 && digits.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f'))
    };
    let hash = request
        .text("expectedHash")
        .filter(|hash| hash.strip_prefix("sha256:").is_some_and(is_hex));
    hash.ok_or_else(|| {
        malformed("`expectedHash` must match sha256:<64 lowercase hex chars>".into())
    })
}

fn check_hash(file: &TextFile, expected: &str) -> Result<(), Refusal> {
    match file.hash() {
        found if found == expected => Ok(()),
        found => Err(failure(409, "hash_mismatch", format!("expected {expected}, found {found}"))),
    }
}
