//! A workspace of text files, in memory.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::{Outcome, Refusal, Request, WORKSPACE, merged};
use crate::event::now_ms;

const MAX_READ: usize = 256 << 10;

/// Contents by path from the workspace's root.
pub(super) struct Files(BTreeMap<String, String>);

impl Default for Files {
    fn default() -> Self {
        Self(BTreeMap::from([("README.md".into(), "# Demo\n\nHello.\n".into())]))
    }
}

impl Files {
    pub(super) fn put(&mut self, path: &str, content: &str) {
        self.0.insert(path.into(), content.into());
    }

    fn content(&self, request: &Request) -> Result<(String, &str), Refusal> {
        let path = resolve(request)?;
        match self.0.get(&path) {
            Some(content) => Ok((path, content)),
            None if self.is_folder(&path) => {
                Err(malformed(format!("path is not a regular file: {path}")))
            }
            None => Err(missing(request)),
        }
    }

    fn is_folder(&self, path: &str) -> bool {
        path == "." || self.below(path).next().is_some()
    }

    fn below(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder == "." { String::new() } else { format!("{folder}/") };
        self.0.keys().filter_map(move |path| path.strip_prefix(&prefix))
    }

    pub(super) fn read(&self, request: &Request) -> Outcome {
        let max_bytes = integer(request, "maxBytes", 1..=MAX_READ)?.unwrap_or(MAX_READ);
        let first = integer(request, "line", 1..=usize::MAX)?.unwrap_or(1);
        let limit = integer(request, "limit", 1..=2000)?.unwrap_or(usize::MAX);
        let (path, whole) = self.content(request)?;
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
        Ok(merged(answer, describe(whole)))
    }

    pub(super) fn read_bytes(&self, request: &Request) -> Outcome {
        let offset = integer(request, "offset", 0..=usize::MAX)?.unwrap_or(0);
        let max_bytes = integer(request, "maxBytes", 1..=MAX_READ)?.unwrap_or(MAX_READ);
        let (path, whole) = self.content(request)?;
        let bytes = whole.as_bytes().get(offset..).unwrap_or_default();
        let bytes = &bytes[..bytes.len().min(max_bytes)];
        let mut answer = json!({
            "path": path, "offset": offset, "sizeBytes": whole.len(), "returnedBytes": bytes.len(),
            "truncated": bytes.len() < whole.len(),
        });
        if bytes.len() == whole.len() {
            answer["hash"] = hash(whole).into();
        }
        let content = if request.is_rest() {
            json!({"kind": "file_bytes", "contentBase64": BASE64_STANDARD.encode(bytes)})
        } else {
            json!({"buffer": {"type": "Buffer", "data": bytes}})
        };
        Ok(merged(answer, content))
    }

    pub(super) fn write(&mut self, request: &Request) -> Outcome {
        if request.is_rest() && request.text("path").is_none() {
            return Err(malformed("`path` must be a non-empty string".into()));
        }
        let path = resolve(request)?;
        let content = request.params.get("content").and_then(Value::as_str).ok_or_else(|| {
            parameter("`content` must be a string".into()).rpc_message("`content` must be string")
        })?;
        if !request.is_rest() {
            self.put(&path, content);
            return Ok(json!({"ok": true, "path": path}));
        }
        let (mode, old) = (request.text("mode"), self.0.get(&path));
        match (mode, old, request.text("expectedHash")) {
            (Some("create"), None, _) => {}
            (Some("create"), Some(_), _) => {
                return Err(failure(
                    409,
                    "file_already_exists",
                    format!("file already exists: {WORKSPACE}/{path}"),
                ));
            }
            (Some("replace"), _, None) => {
                return Err(malformed(
                    "`expectedHash` must match sha256:<64 lowercase hex chars>".into(),
                ));
            }
            (Some("replace"), None, _) => return Err(missing(request)),
            (Some("replace"), Some(old), Some(expected)) if expected == hash(old) => {}
            (Some("replace"), ..) => {
                return Err(failure(409, "hash_mismatch", format!("file changed: {path}")));
            }
            _ => return Err(malformed("`mode` must be \"create\" or \"replace\"".into())),
        }
        let answer = json!({"kind": "file_write", "path": path, "mode": mode, "created": old.is_none(), "matchedIgnore": null});
        self.put(&path, content);
        Ok(merged(answer, describe(content)))
    }

    pub(super) fn stat(&self, request: &Request) -> Outcome {
        let path = resolve(request)?;
        let (kind, size) = match self.0.get(&path) {
            Some(content) => ("file", content.len()),
            None if self.is_folder(&path) => ("directory", 0),
            None if request.is_rest() => {
                let message =
                    format!("ENOENT: no such file or directory, lstat '{WORKSPACE}/{path}'");
                return Err(failure(404, "path_not_found", message));
            }
            None => return Err(missing(request)),
        };
        let kind = if request.is_rest() {
            json!({"kind": "stat", "type": kind})
        } else {
            json!({"kind": kind})
        };
        Ok(merged(kind, json!({"path": path, "sizeBytes": size, "modifiedMs": now_ms()})))
    }

    pub(super) fn list(&self, request: &Request) -> Outcome {
        let path = resolve(request)?;
        if !self.is_folder(&path) {
            return Err(missing(request));
        }
        let kinds = BTreeMap::from_iter(self.below(&path).map(|rest| match rest.split_once('/') {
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

    pub(super) fn glob(&self, request: &Request) -> Outcome {
        let pattern = required(request, "pattern")?;
        let max = integer(request, "maxResults", 1..=50_000)
            .map_err(|refusal| {
                refusal.rpc_message("`maxResults` must be an integer between 1 and 50000")
            })?
            .unwrap_or(5000);
        let (wildcard, deep) =
            (WildMatch::new(&pattern.replace("**/", "*")), pattern.contains("**"));
        let depth = |path: &str| path.matches('/').count();
        let matches = self
            .0
            .keys()
            .filter(|path| wildcard.matches(path) && (deep || depth(path) == depth(pattern)));
        let root = if request.is_rest() { String::new() } else { format!("{WORKSPACE}/") };
        let mut matches = Vec::from_iter(matches.map(|path| format!("{root}{path}")));
        let truncated = matches.len() > max;
        matches.truncate(max);
        let answer = json!({"pattern": pattern, "matches": matches, "truncated": truncated});
        let rest = json!({"kind": "glob", "cwd": "", "count": matches.len(), "durationMs": 0});
        Ok(if request.is_rest() { merged(answer, rest) } else { answer })
    }
}

fn describe(content: &str) -> Value {
    let line_ending = if content.contains("\r\n") { "crlf" } else { "lf" };
    json!({"encoding": "utf-8", "bom": false, "lineEnding": line_ending, "sizeBytes": content.len(), "hash": hash(content)})
}

/// Has the form of the real daemon's hash and changes with the content, but isn't SHA-256.
fn hash(content: &str) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("sha256:{:064x}", hasher.finish())
}

/// The request's `path`, from the workspace's root.
fn resolve(request: &Request) -> Result<String, Refusal> {
    let given = required(request, "path")?;
    let mut parts = if given.starts_with('/') { Vec::new() } else { vec![&WORKSPACE[1..]] };
    for part in given.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    match parts.split_first() {
        Some((&root, [])) if root == &WORKSPACE[1..] => Ok(".".into()),
        Some((&root, rest)) if root == &WORKSPACE[1..] => Ok(rest.join("/")),
        _ => {
            Err(failure(400, "path_outside_workspace", format!("path escapes workspace: {given}")))
        }
    }
}

fn required<'a>(request: &'a Request, name: &str) -> Result<&'a str, Refusal> {
    request.text(name).ok_or_else(|| {
        parameter(format!("{name} query parameter is required"))
            .rpc_message(format!("`{name}` required"))
    })
}

fn integer(
    request: &Request,
    name: &str,
    range: RangeInclusive<usize>,
) -> Result<Option<usize>, Refusal> {
    let Some(value) = request.params.get(name) else { return Ok(None) };
    let number = value.as_u64().and_then(|number| usize::try_from(number).ok());
    number.filter(|number| range.contains(number)).map(Some).ok_or_else(|| {
        parameter(match (range.start(), range.end()) {
            (0, _) => format!("`{name}` must be a non-negative safe integer"),
            (_, &usize::MAX) => format!("`{name}` must be a positive integer"),
            (_, max) => format!("`{name}` must be a positive integer in [1, {max}]"),
        })
    })
}

/// A bad parameter, which ACP refuses with no `errorKind`.
fn parameter(message: String) -> Refusal {
    Refusal::bad(message).with(json!({"errorKind": "parse_error", "status": 400}))
}

fn malformed(message: String) -> Refusal {
    failure(400, "parse_error", message)
}

fn missing(request: &Request) -> Refusal {
    failure(
        404,
        "path_not_found",
        format!("path does not exist: {}", request.text("path").unwrap_or_default()),
    )
}

fn failure(status: u16, kind: &str, message: String) -> Refusal {
    let refusal = Refusal::new(status, message).with(json!({"errorKind": kind, "status": status}));
    refusal.rpc_data(json!({"errorKind": kind}))
}
