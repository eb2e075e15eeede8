//! The reference transports, and all that is built on them.

mod acp;
mod client;
mod http;
mod limits;
mod negotiate;
mod queue;
mod reconnect;
mod rest;
mod session;
mod sse;
#[cfg(test)]
mod testing;
mod wait;

pub use acp::{AcpHttpTransport, AcpWsTransport};
pub use client::*;
pub use negotiate::negotiate;
pub use reconnect::AutoReconnectTransport;
pub use rest::RestSseTransport;
pub use session::{Entry, Session, SessionState, ToolCall, Transcript, Turn, View};
