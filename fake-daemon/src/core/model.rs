//! The scripted model: what a turn says and does.

use serde_json::{Value, json};

use super::turns::Ending;
use super::{State, WORKSPACE, merged, uuid};
use crate::Event;

const CONTENT: &str = "hi\n";

/// A `write_file` call that waits for permission.
pub(super) struct ToolCall {
    id: String,
    request: String,
    file: String,
}

impl ToolCall {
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

    fn announcement(&self) -> Value {
        self.update(json!({
            "sessionUpdate": "tool_call", "title": "WriteFile", "kind": "edit", "status": "pending",
            "content": [], "locations": [], "rawInput": {},
            "_meta": {"toolName": "write_file", "provenance": "builtin", "phase": "preparing"},
        }))
    }

    fn permission_request(&self, session: &str) -> Event {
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

    fn success(&self) -> Value {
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

    fn failure(&self, why: &str) -> Value {
        let content = json!([{"type": "content", "content": {"type": "text", "text": why}}]);
        self.update(json!({"status": "failed", "content": content}))
    }
}

impl State {
    /// Plays the running turn as far as it goes by itself.
    pub(super) fn play(&mut self, session: &str, prompt: &str) {
        if self.hand_over_turn(session, prompt) {
            return;
        }
        let keywords = ["SAY_HELLO", "HANG", "WRITE_FILE", "MODEL_FAIL"].into_iter();
        let found = keywords.filter_map(|word| Some((last_use(prompt, word)?, word)));
        match found.max().map(|(_, word)| word) {
            Some("HANG") => self.say(session, "Hello, "),
            Some("MODEL_FAIL") => {
                let message = "400 scripted model failure";
                self.end_turn(session, Ending::Failed { code: -32603, message: message.into() });
            }
            Some("WRITE_FILE") => {
                let call = ToolCall {
                    id: format!("call_{}", uuid()),
                    request: uuid(),
                    file: format!("{}.txt", uuid()),
                };
                let (origin, request) =
                    (self.running_origin(session), call.permission_request(session));
                self.publish_update(session, call.announcement(), &origin);
                if let Some(prompt) = self.running(session) {
                    prompt.tool_call = Some(call);
                    self.publish(session, request, &origin);
                }
            }
            _ => self.greet(session),
        }
    }

    fn say(&mut self, session: &str, text: &str) {
        let update = json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}});
        let origin = self.running_origin(session);
        self.publish_update(session, update, &origin);
    }

    fn greet(&mut self, session: &str) {
        self.say(session, "Hello, ");
        self.say(session, "world.");
        self.end_turn(session, Ending::Answered);
    }

    /// Goes on with the turn that waited for this vote, if one did.
    pub(super) fn resume_tool_call(&mut self, session: &str, request: &str, outcome: &Value) {
        self.answer_ask(session, request, outcome);
        let waiting = self.running(session).map(|prompt| &mut prompt.tool_call);
        let Some(call) = waiting.and_then(|call| call.take_if(|call| call.request == request))
        else {
            return;
        };
        let origin = self.running_origin(session);
        if outcome["optionId"].as_str().is_some_and(|option| option.starts_with("proceed")) {
            self.files.put(&call.file, CONTENT);
            self.publish_update(session, call.success(), &origin);
            self.greet(session);
        } else {
            let why = "Tool \"write_file\" was canceled by the user.";
            self.publish_update(session, call.failure(why), &origin);
            self.end_turn(session, Ending::Stopped("end_turn".into()));
        }
    }

    /// Gives up the running turn's tool call, because the turn is being stopped.
    pub(super) fn cancel_tool_call(&mut self, session: &str) {
        self.withdraw_ask(session);
        let Some(call) = self.running(session).and_then(|prompt| prompt.tool_call.take()) else {
            return;
        };
        self.withdraw_permission(&call.request);
        let origin = self.running_origin(session);
        self.publish_update(
            session,
            call.failure("Tool call was cancelled before execution."),
            &origin,
        );
    }
}

/// Where `word` last stands in `text`, other than as the start of a longer word.
fn last_use(text: &str, word: &str) -> Option<usize> {
    // A forward search is far quicker than a backward one in a debug build.
    if !text.contains(word) {
        return None;
    }
    let ends_there = |&at: &usize| {
        !text[at + word.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    };
    text.rmatch_indices(word).map(|(at, _)| at).find(ends_there)
}
