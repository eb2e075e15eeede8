//! The trait that every transport implements.

use std::fmt;
use std::str::FromStr;

use bytes::Bytes;
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use serde::{Deserialize, Serialize};

use crate::{DaemonEvent, Error, FetchOptions, SubscribeOptions};

/// One session's events. An error is the last item. Dropping the stream leaves the subscription.
pub type EventStream = BoxStream<'static, Result<DaemonEvent, Error>>;

/// A way to reach the daemon. Callers speak REST to it, whatever wire it uses.
pub trait DaemonTransport: Send + Sync {
    /// Sends one request, whose URI is absolute. A 4xx or 5xx is a response, not an error.
    ///
    /// Dropping the future aborts the call, as [`FetchOptions::cancel`] does.
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>>;

    /// Follows a session's events. Connecting may wait until the stream is first polled.
    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream;

    /// The wire in use.
    fn transport_type(&self) -> TransportType;

    /// Whether [`SubscribeOptions::last_event_id`] is honoured.
    fn supports_replay(&self) -> bool;

    /// Whether the connection is up. A stateless transport is connected until it is disposed.
    fn connected(&self) -> bool;

    /// Waits until the daemon has what was sent for a session in the background, such as an aborted prompt's cancel.
    fn flush<'a>(&'a self, _session_id: &'a str) -> BoxFuture<'a, ()> {
        Box::pin(async {})
    }

    /// Fails what is pending and releases the connection. Safe to call twice, and before first use.
    fn dispose(&self);
}

/// The three wires that the daemon speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TransportType {
    /// REST, with server-sent events.
    Rest,
    /// ACP over HTTP, with server-sent events.
    AcpHttp,
    /// ACP over WebSocket.
    AcpWs,
}

impl TransportType {
    /// Every wire, from the least preferred to the most.
    pub const ALL: [Self; 3] = [Self::Rest, Self::AcpHttp, Self::AcpWs];

    /// `rest`, `acp-http` or `acp-ws`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Rest => "rest",
            Self::AcpHttp => "acp-http",
            Self::AcpWs => "acp-ws",
        }
    }
}

impl fmt::Display for TransportType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for TransportType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|wire| wire.as_str() == name).ok_or_else(|| {
            Error::other(format!("unknown transport {name:?}: expected rest, acp-http or acp-ws"))
        })
    }
}
