//! The reference transports, and all that is built on them.

mod acp;
mod backoff;
mod client;
mod cookies;
mod http;
mod json_text;
mod limits;
mod negotiate;
mod object;
mod queue;
mod reconnect;
mod rest;
mod session;
mod silence;
mod sse;
#[cfg(test)]
mod testing;
mod wait;

pub use acp::{AcpClient, AcpHttpTransport, AcpWsTransport, AgentMessage, Responder, acp_routes};
pub use client::*;
pub(crate) use cookies::Cookies;
pub use json_text::JsonText;
pub use negotiate::negotiate;
pub use reconnect::AutoReconnectTransport;
pub use rest::RestSseTransport;
pub use session::{Entry, Session, SessionState, ToolCall, Transcript, Turn, View};
