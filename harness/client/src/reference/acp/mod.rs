//! ACP, on either wire.
//!
//! [`routes`] turns a REST request into a JSON-RPC call, and [`reply`] turns the answer back.
//! [`message`] tells replies from events. A [`link::Link`] is one connection's life and its pending
//! calls; a [`Wire`] moves its messages; the [`dialer`] makes a new one when there is none.

mod audience;
mod calls;
mod dialer;
mod http_wire;
mod link;
mod message;
mod reply;
mod routes;
mod session_stream;
mod table;
mod ws_wire;

use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use futures::future::BoxFuture;
use futures::{StreamExt, TryFutureExt, TryStreamExt};
use http::StatusCode;

use self::dialer::Dialer;
use self::link::Wire;
use self::routes::{Call, Translation};
use super::queue;
use super::sse::Cursor;
use super::wait::{bounded, until_disposed};
use crate::{
    DaemonTransport, Endpoint, Error, ErrorKind, EventStream, FetchOptions, SubscribeOptions,
    TransportType,
};

/// Either ACP transport.
pub(crate) struct Acp(Arc<Dialer>);

impl Acp {
    pub(crate) fn new(endpoint: Endpoint, wire: TransportType) -> Self {
        Self(Arc::new(Dialer::new(endpoint, wire)))
    }

    /// Connects and initializes, unless that is done.
    pub(crate) async fn connect(&self) -> Result<(), Error> {
        self.0.connect().await.map(drop)
    }

    async fn exchange(
        &self,
        request: http::Request<Bytes>,
    ) -> Result<http::Response<Bytes>, Error> {
        let http = &self.0.plain;
        let url = http.resolve(request.uri())?;
        match routes::translate(http.endpoint(), &url, request.method(), request.body()) {
            Translation::Plain => http.forward(request).await,
            Translation::Invalid(why) => Ok(reply::bad_request(&why)),
            Translation::Call(call) => match self.0.connect().await {
                Ok(wire) => perform(wire, call).await,
                // Any other refusal is about `/acp`, and would mislead as this route's status.
                Err(error) if error.status() == Some(StatusCode::UNAUTHORIZED) => {
                    reply::refused(error)
                }
                Err(error) => Err(error),
            },
        }
    }
}

async fn perform(wire: Arc<dyn Wire>, call: Call) -> Result<http::Response<Bytes>, Error> {
    let (method, session) = (call.method, call.session.as_deref());
    match link::call(&wire, method, session, &call.params).await {
        Ok(Ok(result)) => {
            if let Some(session) = session {
                wire.succeeded(method, session);
            }
            Ok(reply::success(call.status, result))
        }
        Ok(Err(error)) => Ok(reply::failure(&error)),
        Err(error) => reply::refused(error),
    }
}

impl DaemonTransport for Acp {
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
        Box::pin(async move {
            let call = until_disposed(&self.0.disposal, self.exchange(request));
            bounded(options.timeout, options.cancel.as_ref(), call).await
        })
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        let (dialer, session) = (Arc::clone(&self.0), session_id.to_owned());
        let subscribe = async move {
            let (sink, inbox) = queue::channel(options.cancel.as_ref());
            let opening = async {
                let wire = dialer.connect().await?;
                let link = Arc::clone(wire.link());
                wire.subscribe(&session, Cursor::of(&options), sink).await;
                Ok(link)
            };
            let link = bounded(options.connect_timeout, options.cancel.as_ref(), opening).await?;
            Ok(inbox.map_err(move |error| match error.kind() {
                ErrorKind::Closed => link.cause_of_death().unwrap_or(error),
                _ => error,
            }))
        };
        subscribe.try_flatten_stream().boxed()
    }

    fn transport_type(&self) -> TransportType {
        self.0.wire_type
    }

    fn supports_replay(&self) -> bool {
        self.0.wire_type == TransportType::AcpHttp
    }

    fn connected(&self) -> bool {
        self.0.connected()
    }

    fn dispose(&self) {
        self.0.dispose();
    }
}

impl Drop for Acp {
    fn drop(&mut self) {
        self.dispose();
    }
}

macro_rules! public_transport {
    ($(#[$doc:meta])* $name:ident on $wire:ident) => {
        $(#[$doc])*
        ///
        /// It connects on first use, and again on the first use after a drop. Routes that have no
        /// ACP method go over plain HTTP. Dropping it disposes it.
        pub struct $name(Acp);

        impl $name {
            /// Sends nothing until it is used.
            pub fn new(endpoint: Endpoint) -> Self {
                Self(Acp::new(endpoint, TransportType::$wire))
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

            fn dispose(&self) {
                self.0.dispose();
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(self.0.0.plain.endpoint()).finish()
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
