//! The wrapper that replaces a dead transport.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::http::{Method, Request};
use daemon_transport::{
    BoxFuture, Bytes, CancellationToken, DaemonTransport, Endpoint, Error, ErrorKind, EventStream,
    FetchOptions, SubscribeOptions, TransportType,
};
use futures::{FutureExt, StreamExt, stream};
use parking_lot::Mutex;

use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::{Switches, hang};
use crate::message::{FetchResult, json_of, request};
use crate::resume::RESUME_ATTEMPTS;
use crate::transport::Transport;

pub(crate) struct Reconnecting(Arc<Wrapper>);

struct Wrapper {
    endpoint: Endpoint,
    preferred: TransportType,
    switches: Switches,
    disposed: CancellationToken,
    /// The number of rebuilds. The lock is held during each.
    rebuilds: tokio::sync::Mutex<usize>,
    state: Mutex<Generation>,
}

struct Generation {
    inner: Arc<Transport>,
    dead: bool,
    sessions: Vec<String>,
}

impl Reconnecting {
    pub(crate) fn new(endpoint: Endpoint, preferred: TransportType, switches: Switches) -> Self {
        // A transport that redials by itself would leave the wrapper nothing to do.
        let switches = switches.without(Redials);
        let inner = Arc::new(Transport::new(endpoint.clone(), preferred, switches));
        let state = Mutex::new(Generation { inner, dead: false, sessions: Vec::new() });
        let (disposed, rebuilds) = Default::default();
        Self(Arc::new(Wrapper { endpoint, preferred, switches, disposed, rebuilds, state }))
    }
}

impl Wrapper {
    fn inner(&self) -> Arc<Transport> {
        self.state.lock().inner.clone()
    }

    /// The transport to use, once any rebuild is over.
    async fn ready(&self) -> Arc<Transport> {
        let mut rebuilds = self.rebuilds.lock().await;
        let gives_up = match self.switches.bug() {
            Some(NeverRebuilds) => true,
            Some(RebuildsOnlyOnce) => *rebuilds > 0,
            Some(RebuildsFiveTimes) if *rebuilds >= 5 => true,
            Some(RebuildsAfterDispose) => false,
            _ => self.disposed.is_cancelled(),
        };
        if !gives_up && self.state.lock().dead {
            *rebuilds += 1;
            match self.switches.bug() {
                Some(RebuildsAfterDispose | KeepsLateRebuild) => self.rebuild().await,
                _ => drop(self.disposed.run_until_cancelled(self.rebuild()).await),
            }
        }
        self.inner()
    }

    async fn rebuild(&self) {
        let anonymous = Endpoint::new(self.endpoint.base_url()).ok();
        let endpoint = anonymous.as_ref().filter(|_| self.switches.has(RebuildsWithoutToken));
        let endpoint = endpoint.unwrap_or(&self.endpoint);
        let make = |kind| Arc::new(Transport::new(endpoint.clone(), kind, self.switches));
        let mut next = make(self.preferred);
        let failed = self.switches.has(StraightToRest) || next.probe().await.is_err();
        if failed && self.switches.has(OutageIsFinal) {
            self.disposed.cancel();
        }
        while failed && self.switches.has(RebuildsInATightLoop) && next.probe().await.is_err() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        if failed && !self.switches.has(NoRestFallback) {
            next = make(TransportType::Rest);
        }
        let sessions = self.state.lock().sessions.clone();
        for session in sessions.iter().filter(|_| self.switches.has(LoadsSessions)) {
            let url = format!("{}/session/{session}/load", self.endpoint.base_url());
            if let Ok(load) = request(Method::POST, url, "{}".into()) {
                drop(next.fetch(load, FetchOptions::default()).await);
            }
        }
        let mut state = self.state.lock();
        let keeps_it =
            self.switches.has(RebuildsAfterDispose) || self.switches.has(KeepsLateRebuild);
        if self.disposed.is_cancelled() && !keeps_it {
            next.dispose();
        }
        std::mem::replace(&mut state.inner, next).dispose();
        state.dead = false;
    }

    /// Notes that `inner` gave `error`, and returns whether that calls for a new transport.
    async fn failed(&self, inner: &Arc<Transport>, error: &Error) -> bool {
        if error.kind() != ErrorKind::Closed && !self.switches.has(RebuildsOnAnyError) {
            return false;
        }
        if self.switches.has(RebuildsPerCaller) && !self.disposed.is_cancelled() {
            let _guard = self.rebuilds.lock().await;
            self.rebuild().await;
            return true;
        }
        let mut state = self.state.lock();
        state.dead |= Arc::ptr_eq(&state.inner, inner);
        true
    }

    async fn fetch(&self, request: Request<Bytes>, options: FetchOptions) -> FetchResult {
        let inner = self.ready().await;
        let error = match inner.fetch(request.clone(), options.clone()).await {
            Err(error) if self.failed(&inner, &error).await => error,
            answer => {
                let created =
                    answer.as_ref().ok().filter(|_| request.uri().path().ends_with("/session"));
                let id =
                    created.and_then(|r| Some(json_of(r.body())["sessionId"].as_str()?.to_owned()));
                self.state.lock().sessions.extend(id);
                return answer;
            }
        };
        let repeats = self.switches.chose(RetriesReads) && request.method() == Method::GET
            || self.switches.has(ResendsPrompts) && request.uri().path().ends_with("/prompt");
        if repeats {
            return self.ready().await.fetch(request, options).await;
        }
        if !self.switches.chose(RebuildsLazily) {
            self.ready().await;
        }
        Err(error)
    }
}

struct Resubscriber {
    wrapper: Arc<Wrapper>,
    session: String,
    options: SubscribeOptions,
    current: Option<(Arc<Transport>, EventStream)>,
}

impl Resubscriber {
    async fn next(&mut self) -> Option<Result<daemon_transport::DaemonEvent, Error>> {
        let (switches, mut attempts) = (self.wrapper.switches, 0);
        loop {
            if self.current.is_none() {
                let inner = self.wrapper.ready().await;
                let events = inner.subscribe_events(&self.session, self.options.clone());
                self.current = Some((inner, events));
            }
            let (inner, events) = self.current.as_mut()?;
            let error = match events.next().await? {
                Ok(event) => {
                    self.options = self.options.clone().after(&event);
                    return Some(Ok(event));
                }
                Err(error) if error.kind() != ErrorKind::Closed => {
                    self.wrapper.failed(inner, &error).await;
                    return Some(Err(error));
                }
                Err(error) => error,
            };
            // A new ACP connection wouldn't own the session, so the old one is tried while it lives.
            if !inner.connected() {
                self.wrapper.failed(inner, &error).await;
            }
            let safe = inner.supports_replay() && self.options.last_event_id.is_some();
            attempts += 1;
            match switches.bug() {
                Some(HidesLostSession) => return hang().await,
                _ if attempts > RESUME_ATTEMPTS || !safe => return Some(Err(error)),
                Some(ResubscribesWithoutCursor) => self.options.last_event_id = None,
                _ if switches.chose(Resubscribes) => {}
                _ => return Some(Err(error)),
            }
            self.current = None;
        }
    }
}

impl DaemonTransport for Reconnecting {
    fn fetch(&self, request: Request<Bytes>, options: FetchOptions) -> BoxFuture<'_, FetchResult> {
        self.0.fetch(request, options).boxed()
    }

    fn subscribe_events(&self, session: &str, options: SubscribeOptions) -> EventStream {
        let state = Resubscriber {
            wrapper: self.0.clone(),
            session: session.into(),
            options,
            current: None,
        };
        stream::unfold(state, async |mut state| Some((state.next().await?, state))).boxed()
    }

    fn transport_type(&self) -> TransportType {
        if self.0.switches.has(StaleType) {
            self.0.preferred
        } else {
            self.0.inner().transport_type()
        }
    }

    fn supports_replay(&self) -> bool {
        if self.0.switches.has(StaleReplay) {
            return self.0.preferred != TransportType::AcpWs;
        }
        self.0.inner().supports_replay()
    }

    fn connected(&self) -> bool {
        self.0.inner().connected()
    }

    fn dispose(&self) {
        self.0.disposed.cancel();
        self.0.inner().dispose();
    }
}
