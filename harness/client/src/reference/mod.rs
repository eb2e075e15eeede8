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
mod wait;

pub use acp::{AcpHttpTransport, AcpWsTransport};
pub use client::*;
pub use negotiate::negotiate;
pub use reconnect::AutoReconnectTransport;
pub use rest::RestSseTransport;
pub use session::{Entry, Session, SessionState, ToolCall, Transcript, Turn, View};

/// Property tests that run the same cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
