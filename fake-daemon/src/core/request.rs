//! A request and its refusal, in terms that fit every wire.

use serde_json::{Map, Value, json};

use super::{WORKSPACE, merged};
use crate::{Op, Wire};

pub(crate) type Outcome = Result<Value, Refusal>;

pub(crate) struct Request {
    pub(crate) op: Op,
    pub(crate) wire: Wire,
    pub(crate) session: Option<String>,
    /// The values that this wire reads, under REST's names, of whatever type they came in.
    pub(crate) params: Map<String, Value>,
    /// REST's client id header, or the id that an ACP connection has in the session.
    pub(crate) client: Option<String>,
    pub(crate) connection: Option<String>,
}

impl Request {
    pub(crate) fn new(op: Op, wire: Wire) -> Self {
        Self { op, wire, session: None, params: Map::new(), client: None, connection: None }
    }

    pub(crate) fn is_rest(&self) -> bool {
        self.wire == Wire::Rest
    }

    pub(crate) fn session_id(&self) -> &str {
        self.session.as_deref().unwrap_or_default()
    }

    /// A string that isn't empty.
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.params.get(name)?.as_str().filter(|text| !text.is_empty())
    }

    /// A string with more than white space in it.
    pub(super) fn words(&self, name: &str) -> Option<&str> {
        self.text(name).filter(|text| !text.trim().is_empty())
    }

    /// Refuses a `cwd` other than the workspace.
    pub(super) fn check_workspace(&self, name: &str) -> Result<(), Refusal> {
        let cwd = match self.params.get(name) {
            None => return Ok(()),
            Some(Value::String(cwd)) => cwd,
            Some(_) => {
                return Err(Refusal::bad("`cwd` must be a string absolute path when provided"));
            }
        };
        if !cwd.starts_with('/') {
            return Err(Refusal::bad("`cwd` must be an absolute path when provided"));
        }
        if cwd.trim_end_matches('/') == WORKSPACE {
            return Ok(());
        }
        let message = format!(
            "Workspace mismatch: runtime is bound to \"{WORKSPACE}\" but request asked for \"{cwd}\"."
        );
        let fields = json!({"boundWorkspace": WORKSPACE, "requestedWorkspace": cwd});
        Err(Refusal::bad(message).code("workspace_mismatch").with(fields))
    }
}

/// An error as REST tells it, and as ACP does, which is mostly with less.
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

    /// ACP hides the cause of these.
    pub(super) fn internal(message: &str) -> Self {
        let refusal = Self::new(500, message).rpc_code(-32603).rpc_message("Internal error");
        refusal.rpc_data(json!({"errorKind": "internal"}))
    }

    pub(super) fn no_session(id: &str) -> Self {
        let refusal = Self::new(404, format!("No session with id \"{id}\""));
        refusal.code("session_not_found").with(json!({"sessionId": id}))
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

    pub(super) fn rpc_message(self, message: impl Into<String>) -> Self {
        Self { rpc: merged(self.rpc, json!({"message": message.into()})), ..self }
    }

    pub(super) fn rpc_data(self, data: Value) -> Self {
        Self { rpc: merged(self.rpc, json!({"data": data})), ..self }
    }
}
