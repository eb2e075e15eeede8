//! Error responses.

use serde_json::{Value, json};

use super::values::merged;

pub(crate) type OpResult = Result<Value, Refusal>;

/// An error in both forms: REST's status and body, and ACP's `error`, which usually has less
/// detail.
#[derive(Debug, Clone)]
pub(crate) struct Refusal {
    pub(crate) status: u16,
    pub(crate) body: Value,
    pub(crate) rpc: Value,
}

impl Refusal {
    pub(crate) fn new(status: u16, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            status,
            body: json!({"error": message}),
            rpc: json!({"code": -32602, "message": message}),
        }
    }

    pub(crate) fn bad(message: impl Into<String>) -> Self {
        Self::new(400, message)
    }

    pub(crate) fn internal(message: &str) -> Self {
        Self::new(500, message).hidden_on_acp()
    }

    /// An error of the agent's process, which REST passes on.
    pub(crate) fn of_agent(details: &str) -> Self {
        Self::internal("Internal error").with(json!({"code": -32603, "data": {"details": details}}))
    }

    pub(crate) fn no_session(id: &str) -> Self {
        let refusal = Self::new(404, format!("No session with id \"{id}\""));
        refusal.code("session_not_found").with(json!({"sessionId": id}))
    }

    /// A refusal whose `code` and details ACP reports too, as an internal error with an
    /// `errorKind`.
    pub(crate) fn of_kind(status: u16, kind: &str, message: String, details: Value) -> Self {
        let data = merged(json!({"errorKind": kind}), details.clone());
        Self::new(status, message).code(kind).with(details).rpc_code(-32603).rpc_data(data)
    }

    /// Keeps the REST form, and makes the ACP form a bare internal error.
    pub(crate) fn hidden_on_acp(self) -> Self {
        let refusal = self.rpc_code(-32603).rpc_message("Internal error");
        refusal.rpc_data(json!({"errorKind": "internal"}))
    }

    /// Whether the HTTP response has a `Retry-After` header.
    pub(crate) fn is_retryable(&self) -> bool {
        matches!(self.status, 429 | 503) || self.body["code"] == "session_archiving"
    }

    /// Adds REST's `code`.
    pub(crate) fn code(self, code: &str) -> Self {
        self.with(json!({"code": code}))
    }

    /// Adds fields to REST's body.
    pub(crate) fn with(self, fields: Value) -> Self {
        Self { body: merged(self.body, fields), ..self }
    }

    pub(crate) fn rpc_code(self, code: i32) -> Self {
        Self { rpc: merged(self.rpc, json!({"code": code})), ..self }
    }

    pub(crate) fn rpc_message(self, message: impl Into<String>) -> Self {
        Self { rpc: merged(self.rpc, json!({"message": message.into()})), ..self }
    }

    pub(crate) fn rpc_data(self, data: Value) -> Self {
        Self { rpc: merged(self.rpc, json!({"data": data})), ..self }
    }
}
