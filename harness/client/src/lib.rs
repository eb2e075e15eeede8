//! The `DaemonTransport` trait, and a client for the qwen-code daemon.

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
