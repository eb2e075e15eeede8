//! A transport that outlives its connections.

use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use bytes::Bytes;
use futures::future::BoxFuture;
use futures::{StreamExt, TryFutureExt, TryStreamExt};
use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::acp::AcpTransport;
use super::backoff::Backoff;
use super::limits::CONNECT_ATTEMPT_TIMEOUT;
use super::wait::{disposed, until_disposed, with_timeout_and_cancel};
use crate::{
    DaemonTransport, Endpoint, Error, ErrorKind, EventStream, FetchOptions, RestSseTransport,
    SubscribeOptions, TransportType,
};

/// How many times to try reconnecting before falling back to REST.
const MAX_RECONNECT_ATTEMPTS: usize = 4;

/// After a closed error, connects again on the preferred wire, or else on REST.
///
/// The call or subscription that met the drop still fails: nothing is sent twice, and no gap in
/// events is hidden. Later ones wait for the new connection. That connection owns no sessions, so
/// load them again, or let a [`Session`](crate::Session) do it.
///
/// While on REST, it tries the preferred wire again when it is next used: after growing pauses,
/// never before a `Retry-After`, and not once REST serves a session, which ACP wouldn't own.
///
/// Dropping it disposes it.
pub struct AutoReconnectTransport(Arc<Rebuilder>);

struct Rebuilder {
    endpoint: Endpoint,
    preferred: TransportType,
    rest: Arc<RestSseTransport>,
    state: Mutex<ActiveTransport>,
    disposal: CancellationToken,
}

struct ActiveTransport {
    current: Arc<dyn DaemonTransport>,
    /// Counts rebuilds, so that many failures of one transport cause one. Zero until first use.
    generation: u64,
    /// Fires when the rebuild under way is over.
    rebuilding: Option<CancellationToken>,
    fallback: Option<Fallback>,
}

/// The state while REST is used in place of the preferred wire.
struct Fallback {
    backoff: Backoff,
    since: Instant,
    pause: Duration,
    serves_sessions: bool,
}

impl AutoReconnectTransport {
    /// Starts on `preferred`. Sends nothing until it is used.
    pub fn new(endpoint: Endpoint, preferred: TransportType) -> Self {
        let rest = Arc::new(RestSseTransport::new(endpoint.clone()));
        let current: Arc<dyn DaemonTransport> = match preferred {
            TransportType::Rest => rest.clone(),
            wire => Arc::new(AcpTransport::new(endpoint.clone(), wire)),
        };
        let state = Mutex::new(ActiveTransport {
            current,
            generation: 0,
            rebuilding: None,
            fallback: None,
        });
        Self(Arc::new(Rebuilder { endpoint, preferred, rest, state, disposal: <_>::default() }))
    }

    fn current(&self) -> Arc<dyn DaemonTransport> {
        Arc::clone(&self.0.state.lock().current)
    }
}

impl Rebuilder {
    /// The transport to use and its generation, once any rebuild is over.
    async fn ready_transport(
        self: &Arc<Self>,
        for_session: bool,
    ) -> Result<(Arc<dyn DaemonTransport>, u64), Error> {
        self.rebuild_if_due(&mut self.state.lock());
        loop {
            let rebuilding = {
                let mut state = self.state.lock();
                if self.disposal.is_cancelled() {
                    return Err(disposed());
                }
                let Some(rebuilding) = state.rebuilding.clone() else {
                    // Under the same lock, or another call could start to leave REST in between.
                    if let Some(fallback) = &mut state.fallback {
                        fallback.serves_sessions |= for_session;
                    }
                    return Ok((Arc::clone(&state.current), state.generation));
                };
                rebuilding
            };
            rebuilding.cancelled().await;
        }
    }

    fn on_error(self: &Arc<Self>, generation: u64, error: &Error) {
        let mut state = self.state.lock();
        if error.kind() == ErrorKind::Closed && state.generation == generation {
            self.rebuild_if_due(&mut state);
        }
    }

    fn rebuild_if_due(self: &Arc<Self>, state: &mut ActiveTransport) {
        let due = match &state.fallback {
            Some(fallback) => {
                !fallback.serves_sessions && fallback.since.elapsed() >= fallback.pause
            }
            // If only one stream or request was lost, the connection's sessions are worth keeping.
            None => !state.current.connected(),
        };
        if due {
            self.rebuild(state);
        }
    }

    fn rebuild(self: &Arc<Self>, state: &mut ActiveTransport) {
        if state.rebuilding.is_some() || self.disposal.is_cancelled() {
            return;
        }
        let done_guard = state.rebuilding.insert(CancellationToken::new()).clone().drop_guard();
        let this = Arc::clone(self);
        let earlier = state.fallback.take();
        tokio::spawn(async move {
            let attempts = if earlier.is_some() { 1 } else { MAX_RECONNECT_ATTEMPTS };
            let mut backoff = earlier.map(|fallback| fallback.backoff).unwrap_or_default();
            let connecting = this.connect_preferred(attempts, &mut backoff);
            let built = until_disposed(&this.disposal, connecting).await;
            let mut state = this.state.lock();
            if !this.disposal.is_cancelled() {
                state.current = built.unwrap_or_else(|cause| {
                    tracing::debug!(%cause, "falling back to REST");
                    let (since, pause) = (Instant::now(), backoff.next_delay(&cause));
                    state.fallback =
                        Some(Fallback { backoff, since, pause, serves_sessions: false });
                    this.rest.clone()
                });
            }
            state.generation += 1;
            state.rebuilding = None;
            drop(done_guard);
        });
    }

    async fn connect_preferred(
        &self,
        mut attempts: usize,
        backoff: &mut Backoff,
    ) -> Result<Arc<dyn DaemonTransport>, Error> {
        let transport = AcpTransport::new(self.endpoint.clone(), self.preferred);
        loop {
            attempts -= 1;
            match with_timeout_and_cancel(Some(CONNECT_ATTEMPT_TIMEOUT), None, transport.connect())
                .await
            {
                Ok(()) => return Ok(Arc::new(transport)),
                // Retry only a lost connection. A refusal or a timeout would just happen again.
                Err(error) if attempts > 0 && error.kind() == ErrorKind::Closed => {
                    tokio::time::sleep(backoff.next_delay(&error)).await;
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl DaemonTransport for AutoReconnectTransport {
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
        let call = async move {
            let for_session = request.uri().path().split('/').any(|segment| segment == "session");
            let (transport, generation) = self.0.ready_transport(for_session).await?;
            let response = transport.fetch(request, FetchOptions::default()).await;
            response.inspect_err(|error| self.0.on_error(generation, error))
        };
        Box::pin(async move {
            with_timeout_and_cancel(options.timeout, options.cancel.as_ref(), call).await
        })
    }

    fn subscribe_events(&self, session_id: &str, mut options: SubscribeOptions) -> EventStream {
        let (shared, session_id) = (Arc::clone(&self.0), session_id.to_owned());
        let subscribe = async move {
            let started = Instant::now();
            let (transport, generation) = with_timeout_and_cancel(
                options.connect_timeout,
                options.cancel.as_ref(),
                shared.ready_transport(true),
            )
            .await?;
            if let Some(limit) = options.connect_timeout.as_mut().filter(|limit| !limit.is_zero()) {
                *limit = limit.saturating_sub(started.elapsed()).max(Duration::from_nanos(1));
            }
            let shared = Arc::downgrade(&shared);
            Ok(transport.subscribe_events(&session_id, options).inspect_err(move |error| {
                if let Some(shared) = Weak::upgrade(&shared) {
                    shared.on_error(generation, error);
                }
            }))
        };
        subscribe.try_flatten_stream().boxed()
    }

    fn transport_type(&self) -> TransportType {
        self.current().transport_type()
    }

    fn supports_replay(&self) -> bool {
        self.current().supports_replay()
    }

    fn connected(&self) -> bool {
        self.current().connected()
    }

    fn flush<'a>(&'a self, session_id: &'a str) -> BoxFuture<'a, ()> {
        Box::pin(async move { self.current().flush(session_id).await })
    }

    fn dispose(&self) {
        self.0.disposal.cancel();
        self.current().dispose();
        self.0.rest.dispose();
    }
}

impl Drop for AutoReconnectTransport {
    fn drop(&mut self) {
        self.dispose();
    }
}

impl fmt::Debug for AutoReconnectTransport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AutoReconnectTransport")
            .field("endpoint", &self.0.endpoint)
            .field("preferred", &self.0.preferred)
            .field("current", &self.transport_type())
            .finish()
    }
}
