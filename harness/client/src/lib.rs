//! A client for the qwen-code daemon, an HTTP server through which programs use a coding agent.
//!
//! The daemon speaks REST. It also speaks ACP, the Agent Client Protocol, over HTTP and over WebSocket.
//! A *transport* uses one of these three, and hides which: it always takes REST's requests, and gives
//! REST's responses and events. So code that is written for the [`DaemonTransport`] trait works on all three:
//!
//! ```
//! # #[cfg(not(feature = "reference"))] fn main() {}
//! # #[cfg(feature = "reference")]
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use daemon_transport::{AcpWsTransport, RestSseTransport};
//! use daemon_transport::{Bytes, DaemonTransport, Endpoint, FetchOptions, http};
//!
//! let daemon = fake_daemon::FakeDaemon::start(Default::default()).await?;
//! let endpoint = Endpoint::new(daemon.url())?;
//! let rest = RestSseTransport::new(endpoint.clone());
//! let websocket = AcpWsTransport::new(endpoint.clone());
//!
//! for transport in [&rest as &dyn DaemonTransport, &websocket] {
//!     let url = format!("{}/workspace/agents", endpoint.base_url());
//!     let request = http::Request::get(url).body(Bytes::new())?;
//!     let response = transport.fetch(request, FetchOptions::default()).await?;
//!     assert_eq!(response.status(), 200);
//! }
//! # Ok(()) }
//! ```
//!
//! To write a transport of your own, implement the trait. `default-features = false` leaves out all else.
//!
// The manifest's `readme` is docs/guide/rust-client.md, and `cargo package` moves the file and its name alike.
#![cfg_attr(feature = "reference", doc = include_str!(concat!("../", env!("CARGO_PKG_README"))))]

mod chunk;
mod endpoint;
mod error;
mod event;
mod json;
mod options;
#[cfg(feature = "reference")]
mod reference;
mod transport;

pub use bytes::Bytes;
pub use futures::future::BoxFuture;
pub use http;
pub use tokio_util::sync::CancellationToken;

pub use endpoint::Endpoint;
pub use error::{Error, ErrorKind};
pub use event::DaemonEvent;
pub use options::{FetchOptions, SubscribeOptions};
#[cfg(feature = "reference")]
pub use reference::*;
pub use transport::{DaemonTransport, EventStream, TransportType};
