//! The params of `initialize`, and the capabilities in its result.

use serde_json::{Value, json};

use super::calls::RpcReply;
use super::reply;
use super::table::{LOAD, PROMPT};
use crate::reference::object::Object;
use crate::{Error, json};

pub(super) const INITIALIZE: &str = "initialize";
const PROTOCOL_VERSION: u64 = 1;

/// The content blocks that a prompt may hold only if the daemon has this capability.
const OPTIONAL_BLOCKS: [(&str, &str); 3] =
    [("image", "image"), ("audio", "audio"), ("resource", "embeddedContext")];

pub(super) fn params() -> String {
    let client = json!({"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")});
    json!({"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": {}, "clientInfo": client})
        .to_string()
}

/// The daemon's `agentCapabilities`.
pub(super) struct AgentCapabilities(Value);

impl AgentCapabilities {
    pub(super) fn accept(reply: RpcReply) -> Result<Self, Error> {
        let result = reply.map_err(|error| reply::error(&error))?;
        let result: Value = json::parse(&result).unwrap_or_default();
        match &result["protocolVersion"] {
            version if version == PROTOCOL_VERSION => Ok(Self(result["agentCapabilities"].clone())),
            other => Err(Error::other(format!(
                "the daemon speaks ACP version {other}, and this client only {PROTOCOL_VERSION}"
            ))),
        }
    }

    /// The folder that this connection serves.
    pub(super) fn workspace(&self) -> Option<&str> {
        self.0["_meta"]["qwen"]["workspaceCwd"].as_str()
    }

    /// The capability that a call needs and the daemon lacks.
    pub(super) fn missing_capability(
        &self,
        method: &str,
        params: &Object<'_>,
    ) -> Option<&'static str> {
        let has_block = |kind: &str| {
            let mut blocks = params.list("prompt").into_iter().flat_map(Object::parse);
            blocks.any(|block| block.read::<String>("type").is_some_and(|it| it == kind))
        };
        match method {
            LOAD => Some("loadSession").filter(|name| self.0[name] != true),
            PROMPT => OPTIONAL_BLOCKS
                .into_iter()
                .find(|(kind, name)| self.0["promptCapabilities"][name] != true && has_block(kind))
                .map(|(_, name)| name),
            _ => None,
        }
    }
}
