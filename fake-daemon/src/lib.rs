//! A stand-in for the qwen-code daemon, for testing its clients.
//!
//! The daemon, `qwen serve`, is an HTTP server through which programs use a coding agent. The fake is
//! a small working copy of it on a loopback port, with the real one's quirks. It has sessions, prompts,
//! permissions, agents, files and events. It speaks REST with server-sent events, and the Agent Client
//! Protocol (ACP) over HTTP and over WebSocket.
//!
//! # Send an event, and see what the client did
//!
//! Start a fake for each test, and point the client at it. Here the client is plain `reqwest`.
//!
//! ```
//! use fake_daemon::{Config, Event, FakeDaemon, Op};
//! use serde_json::{Value, json};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let daemon = FakeDaemon::start(Config::default()).await?;
//! let (url, http) = (daemon.url(), reqwest::Client::new());
//!
//! // The client starts a conversation, called a session, and listens to it.
//! let created: Value = http.post(format!("{url}/session")).send().await?.json().await?;
//! let session = created["sessionId"].as_str().unwrap();
//! let mut events = http.get(format!("{url}/session/{session}/events")).send().await?;
//!
//! // The test sends an event, and the client gets it.
//! daemon.emit(Some(session), Event::new("greeting", json!({"text": "hi"})))?;
//! let mut seen = String::new();
//! while !seen.contains("event: greeting") {
//!     seen += std::str::from_utf8(&events.chunk().await?.unwrap())?;
//! }
//!
//! // The fake has kept a list of what the client asked for.
//! let ops: Vec<Op> = daemon.operations().iter().map(|operation| operation.op).collect();
//! assert_eq!(ops, [Op::NewSession, Op::Events]);
//! # Ok(()) }
//! ```
//!
//! An [`Op`] names a request by what it means. `Op::NewSession` is both REST's `POST /session` and
//! ACP's `session/new`, so one test serves all three protocols.
//!
//! # Make something go wrong
//!
//! A test scripts only what should differ from a healthy daemon. [`FakeDaemon::answer`] replaces a
//! reply, [`FakeDaemon::hold`] keeps one back, and [`FakeDaemon::sever`] drops connections.
//!
//! # The model
//!
//! There is no language model. The last of these words in a prompt decides the agent's answer, which
//! is called a *turn*. Nothing sleeps.
//!
//! | Word | Turn |
//! |---|---|
//! | `SAY_HELLO`, or none | The chunks `Hello, ` and `world.`, then `end_turn` |
//! | `HANG` | One chunk, then silence until a cancel or [`FakeDaemon::finish_turn`] |
//! | `WRITE_FILE` | A tool call that waits for a client's permission |
//! | `MODEL_FAIL` | `turn_error` |
//!
//! [`FakeDaemon::turns`] lets a test play the model itself.
//!
//! As on the real daemon, a new session's event 1 is an `available_commands_update`.

mod config;
mod core;
mod daemon;
mod delay;
mod event;
mod faults;
mod http;
mod journal;
pub mod json;
mod known_event;
mod message;
mod net;
mod op;
mod ops;
mod route;
mod script;
mod state;
mod target;
mod turn;
mod wire;

pub use config::{Config, Framing, Gzip, LineEnd};
pub use daemon::FakeDaemon;
pub use delay::{BYSTANDER_HEADER, Direction, Flow};
pub use event::Event;
pub use journal::{Frame, Operation};
pub use known_event::{KnownEvent, Scope};
pub use op::{Op, Wire};
pub use script::{Answer, Channel, Cut, Keep, Order, Reach, ScriptError, Stage};
pub use target::Target;
pub use turn::Turn;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The release of qwen-code whose behaviour the fake follows.
pub const RELEASE: &str = "0.24.4";

/// The one of the `features` in `GET /capabilities` by which the fake can be told from a real daemon.
pub const FEATURE: &str = "fake_daemon";

/// Locks despite poison: a test that panics must still be able to drop its daemon.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Displays enums as scenario files spell them.
macro_rules! display_as_serialized {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match serde_json::to_value(self).map_err(|_| std::fmt::Error)? {
                    serde_json::Value::String(name) => f.pad(&name),
                    other => f.pad(&other.to_string()),
                }
            }
        }
    )+};
}
display_as_serialized!(Wire, Op, Stage, Order, Channel, Cut, Reach, Keep, LineEnd);
