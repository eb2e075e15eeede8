//! The three wires. Each reads requests into the core's terms, and does its own plumbing.

mod acp;
mod acp_http;
mod acp_ws;
mod arrival;
mod http;
mod origin;
mod rest;
mod table;

use http::handle;
pub(crate) use origin::guarded;

/// The real daemon's limit on a request body, and on a WebSocket message.
const MAX_MESSAGE: usize = 10 << 20;
