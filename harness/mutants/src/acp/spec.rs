//! What the ACP specification asks of a client, beyond what this daemon insists on.

use std::sync::Arc;

use daemon_transport::Error;
use serde_json::{Value, json};

use super::connection::AcpConnection;
use super::routes::Rpc;
use super::state::OpenPermission;
use crate::bugs::Bug::*;
use crate::message::other;

impl AcpConnection {
    /// Adds the params that the specification requires, or refuses a method that wasn't offered.
    pub(super) fn prepare(&self, rpc: &mut Rpc) -> Result<(), Error> {
        if rpc.method == "session/load" && !self.init.can_load {
            return Err(other("the daemon doesn't load sessions"));
        }
        if let ("session/new" | "session/load" | "session/resume", Some(params)) =
            (rpc.method, rpc.params.as_object_mut())
        {
            params.entry("cwd").or_insert(self.init.workspace.clone());
            params.entry("mcpServers").or_insert(json!([]));
            if self.cx.has(OmitsRequiredParams) {
                params.retain(|name, value| name != "mcpServers" || *value != json!([]));
            }
        }
        Ok(())
    }

    /// Forgets a session's open permission requests, and returns the answers that cancel them.
    pub(super) fn cancel_permissions(&self, session: &str) -> Vec<Value> {
        let due = |asked: &mut OpenPermission| match self.cx.bug() {
            Some(LeavesRequestsOpen) => false,
            Some(CancelsEveryRequest) => true,
            _ => asked.session == session,
        };
        let cancelled = json!({"outcome": {"outcome": "cancelled"}});
        let asked = &mut self.state.lock().permissions;
        let most = if self.cx.has(AnswersOneRequest) { 1 } else { usize::MAX };
        asked
            .extract_if(.., due)
            .take(most)
            .map(|it| json!({"id": it.id, "result": cancelled}))
            .collect()
    }

    pub(super) fn send_later(self: &Arc<Self>, messages: Vec<Value>) {
        let conn = self.clone();
        self.spawn(async move {
            for message in messages {
                conn.send(message).await;
            }
        });
    }

    pub(super) async fn refuse_unknown(&self, message: &Value) {
        let answers = match message.get("id") {
            Some(_) => !self.cx.has(IgnoresUnknownRequests),
            None => self.cx.has(AnswersNotifications),
        };
        if answers {
            let error = json!({"code": -32601, "message": "Method not found"});
            self.send(json!({"id": message["id"], "error": error})).await;
        }
    }
}
