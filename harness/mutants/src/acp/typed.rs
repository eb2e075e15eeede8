//! The methods of a connection that only the typed client uses.

use std::sync::Arc;

use serde_json::{Value, json};

use super::connection::{AcpConnection, Wire};
use super::routes::{CANCEL, PROMPT, Rpc};
use crate::bugs::Bug::*;
use crate::cursor::Cursor;
use crate::message::other;

impl AcpConnection {
    /// Runs after a successful call: records a cancel, or records a new session and opens its stream.
    pub(super) fn follow_up(self: &Arc<Self>, rpc: &Rpc, result: &Value) {
        let session = match rpc.method {
            "session/new" | "session/fork" => &result["sessionId"],
            "session/load" | "session/resume" => &rpc.params["sessionId"],
            CANCEL if self.cx.has(CancelFailsThePrompt) => {
                return self.fail_calls(|call| call.method == PROMPT, &other("it was cancelled"));
            }
            CANCEL => return self.state.lock().has_cancelled = true,
            _ => return,
        };
        let Some(session) = session.as_str() else { return };
        self.state.lock().sessions.push(session.into());
        if matches!(self.wire, Wire::Http { .. }) && !self.cx.has(NoStreamForReplies) {
            let (conn, session) = (self.clone(), session.to_owned());
            self.spawn(async move { conn.session_stream(&session, Cursor::default()).await });
        }
    }

    pub(crate) fn sessions(&self) -> Vec<String> {
        self.state.lock().sessions.clone()
    }

    pub(crate) fn has_cancelled(&self) -> bool {
        self.state.lock().has_cancelled
    }

    pub(crate) fn end_turn(&self) {
        self.state.lock().is_between_turns = true;
    }

    pub(crate) fn is_between_turns(&self) -> bool {
        self.state.lock().is_between_turns
    }

    pub(crate) fn is_calling(&self, method: &str) -> bool {
        self.state.lock().pending.values().any(|call| call.method == method)
    }

    /// Sends what the handler returned, or an error if it threw.
    pub(crate) async fn respond(&self, request: &Value, result: Option<Value>) {
        let Some(asked) = self.take_permission(request) else { return };
        let bug = self.cx.bug();
        let mut response = match (bug, asked.id) {
            (Some(AnswersUnderANewId), _) => json!({"id": self.state.lock().last_serial + 1000}),
            (Some(AnswerIdsBecomeText), Value::Number(id)) => json!({"id": id.to_string()}),
            (_, id) => json!({"id": id}),
        };
        match (result, bug) {
            (Some(result), _) => response["result"] = result,
            (None, Some(ThrowingAnswersNothing)) => return,
            (None, Some(ThrowingAllows)) => {
                response["result"] =
                    json!({"outcome": {"outcome": "selected", "optionId": "allow"}});
            }
            (None, _) => response["error"] = json!({"code": -32603, "message": "Internal error"}),
        }
        if self.cx.has(AnswersTwice) {
            tokio::join!(self.send(response.clone()), self.send(response));
        } else {
            self.send(response).await;
        }
    }
}
