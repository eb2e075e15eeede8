//! An ACP server that may have none of qwen's routes.

use std::path::PathBuf;

use daemon_bare_client::{Answer, CONNECTION_ID, Client, Headers, Request};
use serde_json::{Value, json};

use crate::error::{Error, root_cause};

/// Where qwen serves ACP.
pub(crate) const ACP_PATH: &str = "/acp";

/// The settings of a plain ACP server, which the user must give since it can't be asked.
#[derive(Debug, Clone)]
pub(crate) struct PlainAcp {
    pub(crate) path: String,
    /// The `cwd` of its sessions, if the user has chosen one.
    pub(crate) folder: Option<PathBuf>,
    /// The mode in which its agent asks for permission, if the user has named one.
    pub(crate) mode: Option<String>,
}

impl PlainAcp {
    pub(crate) fn new(
        path: &str,
        folder: Option<PathBuf>,
        mode: Option<String>,
    ) -> Result<Self, Error> {
        if !path.starts_with('/') {
            return Err(Error::new(format!("the ACP endpoint `{path}` must start with `/`")));
        }
        Ok(Self { path: path.into(), folder, mode })
    }

    pub(super) fn cwd(&self) -> Result<String, String> {
        let folder = std::path::absolute(self.folder.as_deref().unwrap_or(".".as_ref()));
        let folder = folder.map_err(|cause| format!("has no folder to work in: {cause}"))?;
        Ok(folder.display().to_string())
    }

    /// Whether either ACP wire is there. An error completes "the daemon …".
    pub(super) async fn probe(&self, client: &Client) -> Result<(), String> {
        let unreachable = |cause: Box<dyn std::error::Error + Send + Sync>| {
            format!("can't be reached: {}", root_cause(&*cause))
        };
        let params = initialize_params();
        let greeting = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params});
        let posted = client.call(Request::new("POST /acp").body(greeting)).await;
        let Answer { status, headers, json, .. } = posted.map_err(unreachable)?;
        if let Some(id) = headers.get(CONNECTION_ID) {
            let _ = client.call(Request::new("DELETE /acp").header(CONNECTION_ID, Some(id))).await;
        }
        if status == 401 {
            return Err("refused the token (401)".into());
        } else if json.is_some_and(|reply| reply.get("jsonrpc").is_some()) {
            return Ok(());
        }
        match client.upgrade(Headers::new()).await {
            Ok((_, Some(_))) => Ok(()),
            _ => Err(format!(
                "is no ACP server: it answered {status} to `initialize` at {}, and took no WebSocket there",
                self.path
            )),
        }
    }
}

pub(crate) fn initialize_params() -> Value {
    json!({"protocolVersion": 1, "clientCapabilities": {}})
}
