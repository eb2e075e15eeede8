//! A conversation as text, without what must differ between two runs.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::Value;

/// Fields of which only the type is compared: times, counts that depend on timing, and prose.
const TYPE_ONLY_FIELDS: &[&str] = &[
    "cancelledAt",
    "createdAt",
    "durationMs",
    "elapsedMs",
    "lastSeenAt",
    "modifiedMs",
    "queuedAt",
    "serverTimestamp",
    "timestamp",
    "updatedAt",
    "earliestAvailableId",
    "lastDeliveredId",
    "lastEventId",
    "lastReplayedEventId",
    "replayedCount",
    "baseUrl",
    "forkedFrom",
    "formattedText",
    "hash",
    "expectedHash",
    "qwen.session.recordId",
    "segmentId",
    "sourceRecordIds",
    // The fake advertises only what it does, and knows no tools, skills or tokens.
    "features",
    "limits",
    "methods",
    "breakdown",
    "builtinTools",
    "memoryFiles",
    "skills",
    "recovery",
];

/// Fields that the fake leaves out. docs/wire.md gives the reasons.
const IGNORED_FIELDS: &[&str] = &[
    "hint",
    "imageCapability",
    "nextCursor",
    "promptTerminals",
    // Capabilities that are about the daemon's user interface.
    "sessionLiveStatePollIntervalMs",
    "supportedLanguages",
    "workspaces",
    // A listed session's live state.
    "activeWorkState",
    "hasRunningBackgroundTasks",
    "hasTurnError",
    "isWaitingForPermission",
    "isWaitingForUserQuestion",
    "pendingInteractionCount",
    "pendingInteractions",
];

/// Long messages, of which only these words are compared.
const COMPARED_PHRASES: [&str; 3] =
    ["Plan mode is active", "Workspace mismatch", "shadows a built-in subagent"];

#[derive(Clone)]
pub(crate) struct Transcript {
    workspace: String,
    lines: Rc<RefCell<Vec<String>>>,
}

impl Transcript {
    pub(crate) fn new(workspace: &str) -> Self {
        Self { workspace: workspace.into(), lines: Rc::default() }
    }

    pub(crate) fn note(&self, line: &str) {
        let encoded = self.workspace.replace('/', "%2F");
        let line = line.replace(&self.workspace, "/workspace").replace(&encoded, "%2Fworkspace");
        self.lines.borrow_mut().push(line);
    }

    pub(crate) fn note_json(&self, prefix: &str, value: &Value) {
        self.note(&format!("{prefix} {}", shape(value)));
    }

    /// The text, with each UUID named by its order of appearance, so that equal ones stay equal.
    pub(crate) fn text(&self) -> String {
        let raw = self.lines.borrow().join("\n") + "\n";
        let (mut text, mut seen, mut rest) = (String::new(), Vec::new(), raw.as_str());
        while let Some(next) = rest.chars().next() {
            let Some(id) = rest.get(..36).filter(|id| uuid::Uuid::try_parse(id).is_ok()) else {
                text.push(next);
                rest = &rest[next.len_utf8()..];
                continue;
            };
            if !seen.contains(&id) {
                seen.push(id);
            }
            text += &format!("<{}>", seen.iter().position(|other| *other == id).unwrap());
            rest = &rest[36..];
        }
        text
    }
}

/// Whether a frame is `available_commands_update`, which the real daemon sends at no fixed time.
pub(crate) fn is_noise(frame: &Value) -> bool {
    [&frame["data"], &frame["params"]]
        .iter()
        .any(|data| data["update"]["sessionUpdate"] == "available_commands_update")
}

fn shape(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().filter(|item| !is_noise(item)).map(shape).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| !IGNORED_FIELDS.contains(&key.as_str()));
            kept.map(|(key, field)| (key.clone(), field_shape(value, key, field))).collect()
        }
        Value::String(text) => (*COMPARED_PHRASES
            .iter()
            .find(|summarize| text.contains(**summarize))
            .unwrap_or(&&**text))
        .into(),
        _ => value.clone(),
    }
}

fn field_shape(parent: &Value, key: &str, field: &Value) -> Value {
    let is_event_id = key == "id" && parent["v"] == 1;
    let is_choice = parent.get("category").is_some()
        || parent.get("value").is_some()
        || parent["id"].is_string();
    let is_prose = matches!(key, "name" | "description") && is_choice;
    if TYPE_ONLY_FIELDS.contains(&key) || is_event_id || is_prose {
        return kind(field).into();
    }
    match (key, field) {
        ("agents", Value::Array(agents)) => {
            agents.iter().filter(|a| a["isBuiltin"] == false).map(shape).collect()
        }
        _ => shape(field),
    }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "(null)",
        Value::Bool(_) => "(boolean)",
        Value::Number(_) => "(number)",
        Value::String(_) => "(string)",
        Value::Array(_) => "(array)",
        Value::Object(_) => "(object)",
    }
}
