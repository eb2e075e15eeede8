//! ACP, on either wire.
//!
//! In an [`exchange`], [`routes`] turns a REST request into an ACP call, and [`reply`] turns the
//! reply into a REST response. [`message`] parses replies and events. A [`link::AcpLink`] holds one
//! connection's state and pending calls, a [`link::AcpWire`] sends and receives its messages, and
//! the [`dialer`] connects when there is no connection. The plain [`client`] uses a link without
//! translating, and gets the agent's messages through a [`listener`].

mod calls;
mod client;
mod dialer;
mod exchange;
mod handshake;
mod http_wire;
mod link;
mod listener;
mod message;
mod permissions;
mod post_order;
mod reply;
mod routes;
mod session_stream;
mod subscribers;
mod table;
mod turn_tracker;
mod workspaces;
mod ws_upgrade;
mod ws_wire;

use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use futures::future::BoxFuture;
use futures::{StreamExt, TryFutureExt, TryStreamExt};

pub use self::client::AcpClient;
use self::dialer::Dialer;
pub use self::listener::{AgentMessage, Responder};
use self::workspaces::Workspaces;
use super::http::Http;
use super::queue;
use super::wait::{until_disposed, with_timeout_and_cancel};
use crate::{
    DaemonTransport, Endpoint, Error, ErrorKind, EventStream, FetchOptions, SubscribeOptions,
    TransportType,
};

/// Each REST route that has an ACP method: its verb and path, the method, and its success status.
#[doc(hidden)]
pub fn acp_routes() -> impl Iterator<Item = (String, &'static str, u16)> {
    table::ROUTES.iter().map(|route| (route.rest.to_owned(), route.method, route.status.as_u16()))
}

/// Either ACP transport.
pub(crate) struct AcpTransport(Workspaces);

impl AcpTransport {
    pub(crate) fn new(endpoint: Endpoint, wire: TransportType) -> Self {
        Self(Workspaces::new(Dialer::new(Http::new(endpoint), wire)))
    }

    /// Connects and initializes, unless that is done.
    pub(crate) async fn connect(&self) -> Result<(), Error> {
        self.0.primary.connect().await.map(drop)
    }
}

impl DaemonTransport for AcpTransport {
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
        Box::pin(async move {
            let call =
                until_disposed(&self.0.primary.disposal, exchange::exchange(&self.0, request));
            with_timeout_and_cancel(options.timeout, options.cancel.as_ref(), call).await
        })
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        let (dialer, session) = (self.0.of_session(Some(session_id)), session_id.to_owned());
        let subscribe = async move {
            let (sink, inbox) = queue::channel(options.cancel.as_ref());
            let opening = async {
                let wire = dialer.connect().await?;
                let link = Arc::clone(wire.link());
                let epoch = wire.subscribe(&session, &options, sink).await;
                if let Some(epoch) = epoch {
                    options.report_epoch(&epoch);
                }
                Ok(link)
            };
            let link =
                with_timeout_and_cancel(options.connect_timeout, options.cancel.as_ref(), opening)
                    .await?;
            Ok(inbox.map_err(move |error| match error.kind() {
                ErrorKind::Closed => link.close_reason().unwrap_or(error),
                _ => error,
            }))
        };
        subscribe.try_flatten_stream().boxed()
    }

    fn transport_type(&self) -> TransportType {
        self.0.primary.wire_type
    }

    fn supports_replay(&self) -> bool {
        self.0.primary.wire_type == TransportType::AcpHttp
    }

    fn connected(&self) -> bool {
        self.0.primary.connected()
    }

    fn flush<'a>(&'a self, session_id: &'a str) -> BoxFuture<'a, ()> {
        Box::pin(async move { self.0.of_session(Some(session_id)).flush(session_id).await })
    }

    fn dispose(&self) {
        self.0.dispose();
    }
}

impl Drop for AcpTransport {
    fn drop(&mut self) {
        self.dispose();
    }
}

macro_rules! public_transport {
    ($(#[$doc:meta])* $name:ident on $wire:ident) => {
        $(#[$doc])*
        ///
        /// It connects on first use, and again on the first use after a drop. Requests that ACP
        /// can't carry go over plain HTTP. Dropping it disposes it.
        pub struct $name(AcpTransport);

        impl $name {
            /// Sends nothing until it is used.
            pub fn new(endpoint: Endpoint) -> Self {
                Self(AcpTransport::new(endpoint, TransportType::$wire))
            }
        }

        impl DaemonTransport for $name {
            fn fetch(
                &self,
                request: http::Request<Bytes>,
                options: FetchOptions,
            ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
                self.0.fetch(request, options)
            }

            fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
                self.0.subscribe_events(session_id, options)
            }

            fn transport_type(&self) -> TransportType {
                self.0.transport_type()
            }

            fn supports_replay(&self) -> bool {
                self.0.supports_replay()
            }

            fn connected(&self) -> bool {
                self.0.connected()
            }

            fn flush<'a>(&'a self, session_id: &'a str) -> BoxFuture<'a, ()> {
                self.0.flush(session_id)
            }

            fn dispose(&self) {
                self.0.dispose();
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(self.0.0.primary.plain.endpoint()).finish()
            }
        }
    };
}

public_transport! {
    /// ACP over HTTP: a POST for each call, with replies and events on SSE streams.
    AcpHttpTransport on AcpHttp
}

public_transport! {
    /// ACP over one WebSocket. Its events have no ids, and it can't replay.
    AcpWsTransport on AcpWs
}
