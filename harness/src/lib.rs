//! Checks that a client of the qwen-code daemon behaves as it should.
//!
//! The daemon is an HTTP server through which programs use a coding agent. A *transport* is the part of a client that
//! talks to it. This crate runs a transport against a fake daemon, in many small *cases*. Each case checks one rule.
//!
//! The `daemon-conformance` command does that for a client in any language. This library does it for one in Rust.
//!
//! # Make each case a test
//!
//! Implement [`daemon_transport::DaemonTransport`]. Add a test target with `harness = false`, and give it this `main`:
//!
//! ```no_run
//! use daemon_conformance::{Subject, Suite};
//! use daemon_transport::{RestSseTransport as MyTransport, TransportType};
//!
//! fn main() -> std::process::ExitCode {
//!     let subject = Subject::new("mine").transport(TransportType::Rest, MyTransport::new);
//!     Suite::new(subject).test_main()
//! }
//! ```
//!
//! A [`Subject`] says what to check: here, a function that makes your transport from the daemon's address and token. A
//! [`Suite`] says how. If some cases don't pass yet, list them in a [baseline](Suite::baseline).
//!
//! # Look at the results
//!
//! [`Suite::run`] returns what came of each case. Here a REST transport is passed off as one for WebSocket, and a case
//! catches that:
//!
//! ```
//! use daemon_conformance::{Outcome, Subject, Suite};
//! use daemon_transport::{RestSseTransport, TransportType};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), daemon_conformance::Error> {
//! let mixed_up = Subject::new("mixed-up").transport(TransportType::AcpWs, RestSseTransport::new);
//!
//! let results = Suite::new(mixed_up).run(|name| name == "connected/type/acp-ws").await?;
//!
//! assert_eq!(results[0].outcome(), Outcome::Fail);
//! assert_eq!(results[0].rule(), Some("connected.5"));
//! println!("{}", results[0].message());
//! # Ok(()) }
//! ```
//!
//! # Other jobs
//!
//! | To | Use |
//! |---|---|
//! | Check a program as it is, with no driver | [`Suite::for_program`] |
//! | Check a client in another language | [`Suite::for_driver`] |
//! | Check a client that has a function for each method of the Agent Client Protocol | [`TypedClient`] |
//! | Check a daemon | [`Suite::audit`] |
//! | Play the cases again on a slow network | [`Explorer`] |

mod baseline;
mod cli;
mod contract;
mod drift;
mod driver;
mod error;
mod explore;
mod failure;
mod report;
mod run;
mod safety;
mod scenario;
mod serve;
mod stage;
mod step;
mod suite;
mod util;

#[doc(hidden)]
pub use crate::cli::main as command_line;
pub use crate::driver::subject::{PromptCall, Subject};
pub use crate::driver::{Callbacks, TypedClient};
pub use crate::error::Error;
pub use crate::explore::{Explorer, Finding};
pub use crate::failure::FailureKind;
#[doc(hidden)]
pub use crate::report::fault_titles;
pub use crate::run::{CaseResult, Outcome};
pub use crate::suite::Suite;
