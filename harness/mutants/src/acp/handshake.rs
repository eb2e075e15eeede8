//! The request `initialize`, and its reply.

use daemon_transport::Error;
use serde_json::{Value, json};

use crate::bugs::Bug::*;
use crate::context::Context;
use crate::message::other;

pub(super) fn initialize(cx: &Context) -> Value {
    let mut params = cx.handshake.lock().0.clone().unwrap_or(json!({"protocolVersion": 1}));
    if cx.has(SendsMcpVersion) {
        params["protocolVersion"] = "2025-06-18".into();
    }
    let mut message = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params});
    add_meta(cx, &mut message);
    message
}

/// `MetaIsAList` adds `"_meta": []`, as a language might that can't tell an empty map from a list.
pub(super) fn add_meta(cx: &Context, message: &mut Value) {
    for part in ["params", "result"].into_iter().filter(|_| cx.has(MetaIsAList)) {
        if let Some(Value::Object(fields)) = message.get_mut(part) {
            fields.entry("_meta").or_insert(json!([]));
        }
    }
}

/// What the daemon said of itself in its reply to `initialize`.
pub(super) struct InitResult {
    pub(super) workspace: Value,
    pub(super) can_load: bool,
}

impl InitResult {
    pub(super) fn read(cx: &Context, reply: &Value) -> Result<Self, Error> {
        cx.handshake.lock().1 = reply.clone();
        let result = reply.get("result");
        let result =
            result.ok_or_else(|| other(format!("initialize failed: {}", reply["error"])))?;
        if result["protocolVersion"] != 1 && !cx.has(AcceptsAnyVersion) {
            return Err(other(format!("unknown protocol version {}", result["protocolVersion"])));
        }
        let offers = &result["agentCapabilities"];
        let can_load = offers["loadSession"] == true || cx.has(LoadsUnoffered);
        Ok(Self { workspace: offers["_meta"]["qwen"]["workspaceCwd"].clone(), can_load })
    }
}
