//! Takes ACP's schema from its package, and rebuilds the binary when a scenario that it embeds changes.

use std::path::PathBuf;

use agent_client_protocol_schema::v1::{
    AgentNotification, AgentRequest, AgentResponse, ClientNotification, ClientRequest,
    RequestPermissionResponse,
};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=scenarios");
    let messages = schemars::schema_for!((
        (ClientRequest, ClientNotification, RequestPermissionResponse),
        (AgentRequest, AgentNotification, AgentResponse),
    ));
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    std::fs::write(folder.join("acp-schema.json"), messages.to_value().to_string())
}
