//! The scripted model's one tool, and what the daemon says of its calls.

use serde_json::{Value, json};

use crate::Event;
use crate::message::{WORKSPACE, merged, uuid};

const CONTENT: &str = "hi\n";

/// A call of `write_file`.
pub(crate) struct ToolCall {
    id: String,
    request: String,
    file: String,
}

impl ToolCall {
    /// It writes the `UUID.txt` that the prompt names, or else one of its own.
    pub(crate) fn new(prompt: &str) -> Self {
        let own = format!("{}.txt", uuid());
        let is_like_own =
            |word: &&str| word.len() == own.len() && word.ends_with(".txt") && !word.contains('/');
        let named =
            prompt.split_whitespace().map(|word| word.trim_end_matches('.')).find(is_like_own);
        Self { id: format!("call_{}", uuid()), request: uuid(), file: named.unwrap_or(&own).into() }
    }

    pub(crate) fn request_id(&self) -> &str {
        &self.request
    }

    /// The file's name, and what is written to it.
    pub(crate) fn output(&self) -> (&str, &str) {
        (&self.file, CONTENT)
    }

    fn path(&self) -> String {
        format!("{WORKSPACE}/{}", self.file)
    }

    fn diff(&self) -> Value {
        json!([{"type": "diff", "path": self.path(), "oldText": "", "newText": CONTENT}])
    }

    fn update(&self, fields: Value) -> Value {
        let meta = json!({"toolName": "write_file", "provenance": "builtin"});
        merged(
            json!({"sessionUpdate": "tool_call_update", "toolCallId": self.id, "_meta": meta}),
            fields,
        )
    }

    pub(crate) fn announcement(&self) -> Value {
        self.update(json!({
            "sessionUpdate": "tool_call", "title": "WriteFile", "kind": "edit", "status": "pending",
            "content": [], "locations": [], "rawInput": {},
            "_meta": {"toolName": "write_file", "provenance": "builtin", "phase": "preparing"},
        }))
    }

    pub(crate) fn permission_request(&self, session: &str) -> Event {
        let data = json!({
            "requestId": self.request,
            "sessionId": session,
            "toolCall": {
                "toolCallId": self.id, "title": format!("Writing to {}", self.file), "kind": "edit",
                "status": "pending", "content": self.diff(), "locations": [{"path": self.path()}],
                "rawInput": {"file_path": self.path(), "content": CONTENT},
                "_meta": {"toolName": "write_file"},
            },
            "options": [
                {"optionId": "proceed_always", "kind": "allow_always", "name": "Allow All Edits"},
                {"optionId": "proceed_once", "kind": "allow_once", "name": "Allow"},
                {"optionId": "cancel", "kind": "reject_once", "name": "Reject"},
            ],
        });
        Event::new("permission_request", data)
    }

    /// What is sent in place of a permission request, in a mode that needs none.
    pub(crate) fn progress(&self) -> Value {
        self.update(json!({
            "title": format!("WriteFile: Writing to {}", self.file), "kind": "edit",
            "status": "in_progress", "content": [], "locations": [{"line": null, "path": self.path()}],
            "rawInput": {"file_path": self.path(), "content": CONTENT},
        }))
    }

    pub(crate) fn success(&self) -> Value {
        let (file, rule) = (&self.file, "=".repeat(67));
        let patch = format!(
            "Index: {file}\n{rule}\n--- {file}\tOriginal\n+++ {file}\tWritten\n@@ -0,0 +1,1 @@\n+{CONTENT}"
        );
        let output = json!({
            "fileDiff": patch, "fileName": file, "filePath": self.path(),
            "originalContent": "", "newContent": CONTENT,
            "diffStat": {
                "model_added_lines": 1, "model_removed_lines": 0,
                "model_added_chars": 2, "model_removed_chars": 0,
                "user_added_lines": 0, "user_removed_lines": 0,
                "user_added_chars": 0, "user_removed_chars": 0,
            },
        });
        self.update(json!({"status": "completed", "content": self.diff(), "rawOutput": output}))
    }

    pub(crate) fn failure(&self, why: &str) -> Value {
        let content = json!([{"type": "content", "content": {"type": "text", "text": why}}]);
        self.update(json!({"status": "failed", "content": content}))
    }
}
