//! Takes out of a transcript what must differ between two runs, and what the fake leaves out on purpose.

use indexmap::IndexSet;
use regex::{Captures, Regex};
use serde_json::Value;

/// Fields of which only the type is compared: times, counts that depend on timing, and prose.
const TYPE_ONLY_FIELDS: &[&str] = &[
    "cancelledAt",
    "createdAt",
    "durationMs",
    "elapsedMs",
    "lastSeenAt",
    "lastUpdated",
    "modifiedMs",
    "queuedAt",
    "serverTimestamp",
    "startTime",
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

/// Fields that the fake leaves out. docs/reference/wires.md gives the reasons.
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

/// Renames the workspace, and numbers each UUID by its first appearance, so that equal ones stay equal.
pub(super) fn text(text: &str, workspace: &str) -> String {
    let encoded = workspace.replace('/', "%2F");
    let text = text.replace(workspace, "/workspace").replace(&encoded, "%2Fworkspace");
    let uuid = Regex::new("[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}").unwrap();
    let mut seen = IndexSet::new();
    let number = |id: &Captures| format!("<{}>", seen.insert_full(id[0].to_owned()).0);
    uuid.replace_all(&text, number).into_owned()
}

/// Whether a message is `available_commands_update`, which the real daemon sends at no fixed time.
pub(super) fn is_noise(message: &Value) -> bool {
    [&message["data"], &message["params"]]
        .iter()
        .any(|data| data["update"]["sessionUpdate"] == "available_commands_update")
}

pub(super) fn json(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().filter(|item| !is_noise(item)).map(json).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| !IGNORED_FIELDS.contains(&key.as_str()));
            kept.map(|(key, field)| (key.clone(), field_value(value, key, field))).collect()
        }
        Value::String(text) => {
            COMPARED_PHRASES.into_iter().find(|it| text.contains(it)).unwrap_or(text).into()
        }
        _ => value.clone(),
    }
}

fn field_value(parent: &Value, key: &str, field: &Value) -> Value {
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
            agents.iter().filter(|a| a["isBuiltin"] == false).map(json).collect()
        }
        _ => json(field),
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
