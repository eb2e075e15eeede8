//! Typed calls over any transport.

mod agents;
mod prompt;
mod resume;
mod sessions;
mod types;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt};
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderValue, Method};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub use self::agents::{Agent, AgentScope, NewAgent};
pub use self::prompt::{PromptAccepted, PromptRequest, PromptResult, PromptStart};
pub use self::types::{
    Capabilities, NewSession, PermissionOption, PermissionRequest, SessionInfo, ShellOutput, Vote,
};
use super::backoff::RetryLimits;
use super::http::{JSON, bearer, encode_path_segment};
use super::limits::STALL_TIMEOUT;
use crate::{
    DaemonEvent, DaemonTransport, Endpoint, Error, ErrorKind, EventStream, FetchOptions,
    RestSseTransport, SubscribeOptions, TransportType, json,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(90);
/// An unreachable daemon has probably died, along with its turns, so it is retried only for as long
/// as a proxy may take to restart.
const DEFAULT_RETRY_LIMITS: RetryLimits =
    RetryLimits { unreachable: Duration::from_secs(10), busy: Duration::from_secs(60) };

/// The daemon's API, over any transport. Clones share the transport.
///
/// A status other than 2xx becomes an [`Error`] that keeps its status, headers and body. Dropping a
/// call's future aborts the call.
#[derive(Clone)]
pub struct DaemonClient {
    endpoint: Endpoint,
    transport: Arc<dyn DaemonTransport>,
    timeout: Duration,
    retry_limits: RetryLimits,
    sessions: Arc<Mutex<HashMap<String, CachedSession>>>,
}

/// What the client knows about a session.
#[derive(Default)]
struct CachedSession {
    /// The client id that REST issued, and when.
    client_id: Option<(Instant, HeaderValue)>,
    /// The epoch of the last numbered event that a subscriber was given.
    epoch: Option<String>,
    /// Its workspace, which loading it must name.
    cwd: Option<String>,
    /// The prompts under way.
    prompts: Vec<PromptProgress>,
}

/// How far a prompt under way has got.
#[derive(Clone, Default)]
struct PromptProgress {
    aborted: CancellationToken,
    finished: CancellationToken,
}

impl DaemonClient {
    /// A client over REST.
    pub fn new(endpoint: Endpoint) -> Self {
        Self::with_transport(endpoint.clone(), Arc::new(RestSseTransport::new(endpoint)))
    }

    /// A client over `transport`, which must lead to `endpoint`.
    pub fn with_transport(endpoint: Endpoint, transport: Arc<dyn DaemonTransport>) -> Self {
        let (timeout, retry_limits) = (DEFAULT_TIMEOUT, DEFAULT_RETRY_LIMITS);
        Self { endpoint, transport, timeout, retry_limits, sessions: Arc::default() }
    }

    /// Bounds each call, but for prompts, recap, btw and shell. The default is 90 s, which leaves
    /// the daemon its minute to load a session. Zero means no limit.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets for how long a prompt on REST tries to get its events back in an outage. By default
    /// that is 60 s while a gateway answers, such as with 502, and 10 s while nothing does.
    #[must_use]
    pub fn with_patience(self, outage: Duration) -> Self {
        Self { retry_limits: RetryLimits { unreachable: outage, busy: outage }, ..self }
    }

    /// The same client, over REST. A transport that is on REST already is kept.
    pub(crate) fn over_rest(&self) -> Self {
        if self.transport.transport_type() == TransportType::Rest && self.transport.connected() {
            return self.clone();
        }
        Self { transport: Arc::new(RestSseTransport::new(self.endpoint.clone())), ..self.clone() }
    }

    /// Where the daemon is.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The transport in use.
    pub fn transport(&self) -> &Arc<dyn DaemonTransport> {
        &self.transport
    }

    /// Succeeds if the daemon is up.
    pub async fn health(&self) -> Result<(), Error> {
        self.send(Method::GET, "/health", None, FetchOptions::default()).await.map(drop)
    }

    /// What the daemon offers.
    pub async fn capabilities(&self) -> Result<Capabilities, Error> {
        self.call(Method::GET, "/capabilities", None, FetchOptions::default()).await
    }

    /// Follows a session's events, from when the stream is first polled or from the cursor.
    ///
    /// A cursor without an epoch gets that of the last event that this client delivered, so that
    /// resuming in a session that was loaded anew gives `state_resync_required`, and no wrong events.
    pub fn events(&self, session_id: &str, mut options: SubscribeOptions) -> EventStream {
        if options.epoch.is_none() {
            options.epoch = self.sessions.lock().get(session_id).and_then(|it| it.epoch.clone());
        }
        let events = self.transport.subscribe_events(session_id, options);
        let (client, session_id, mut noted) = (self.clone(), session_id.to_owned(), false);
        let note_epoch = move |event: &DaemonEvent| {
            if !noted && let (Some(_), Some(epoch)) = (event.id(), event.epoch()) {
                client.update_cached_session(&session_id, |it| it.epoch = Some(epoch.to_owned()));
                noted = true;
            }
        };
        events.inspect_ok(note_epoch).boxed()
    }

    /// Calls any route, and decodes its JSON. An empty body decodes as `null`.
    ///
    /// `path` starts with `/`, is already percent-encoded, and may have a query.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        options: FetchOptions,
    ) -> Result<T, Error> {
        decode(path, &self.send(method, path, body, options).await?)
    }

    /// As [`call`](Self::call), but returns the response undecoded.
    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        options: FetchOptions,
    ) -> Result<http::Response<Bytes>, Error> {
        self.send_text(method, path, body.map(Value::to_string), options).await
    }

    async fn send_text(
        &self,
        method: Method,
        path: &str,
        body: Option<String>,
        mut options: FetchOptions,
    ) -> Result<http::Response<Bytes>, Error> {
        options.timeout.get_or_insert(self.timeout);
        let request = self.request(method, path, body)?;
        // A pooled socket may close just as it is used. Only a read is safe to send again.
        let repeatable = request.method() == Method::GET
            && self.transport.transport_type() == TransportType::Rest;
        let (again, started) =
            (repeatable.then(|| (request.clone(), options.clone())), Instant::now());
        let response = match (self.transport.fetch(request, options).await, again) {
            (Err(error), Some((request, options)))
                if error.kind() == ErrorKind::Closed && started.elapsed() < STALL_TIMEOUT =>
            {
                self.transport.fetch(request, options).await?
            }
            (outcome, _) => outcome?,
        };
        if response.status().is_success() {
            return Ok(response);
        }
        let (head, body) = response.into_parts();
        Err(Error::http(head.status, body).with_headers(head.headers))
    }

    fn request(
        &self,
        method: Method,
        path: &str,
        body: Option<String>,
    ) -> Result<http::Request<Bytes>, Error> {
        // Without the slash, the path could extend the host name and send the token to another
        // host.
        if !path.starts_with('/') {
            return Err(Error::other(format!("the path {path:?} must start with a slash")));
        }
        let mut request = http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.endpoint.base_url()));
        if let Some(bearer) = bearer(&self.endpoint)? {
            request = request.header(AUTHORIZATION, bearer);
        }
        if let Some(client_id) = self.client_id_for(path) {
            request = request.header("x-qwen-client-id", client_id);
        }
        if body.is_some() {
            request = request.header(CONTENT_TYPE, JSON);
        }
        request.body(body.unwrap_or_default().into()).map_err(|cause| {
            Error::other(format!("can't request {path:?}: {cause}")).with_source(cause)
        })
    }

    fn client_id_for(&self, path: &str) -> Option<HeaderValue> {
        let sessions = self.sessions.lock();
        // These routes demand an id, of any session. Others would refuse one that has gone stale.
        if path.starts_with("/workspace/mcp/servers") {
            let latest = sessions.values().filter_map(|it| it.client_id.as_ref()).max();
            return latest.map(|(_, id)| id.clone());
        }
        let session = path.strip_prefix("/session/")?.split(['/', '?']).next()?;
        let session = percent_encoding::percent_decode_str(session).decode_utf8().ok()?;
        sessions.get(&*session)?.client_id.as_ref().map(|(_, id)| id.clone())
    }

    fn update_cached_session<T>(
        &self,
        session_id: &str,
        update: impl FnOnce(&mut CachedSession) -> T,
    ) -> T {
        update(self.sessions.lock().entry(session_id.to_owned()).or_default())
    }
}

impl fmt::Debug for DaemonClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DaemonClient")
            .field("endpoint", &self.endpoint)
            .field("transport", &self.transport.transport_type())
            .finish_non_exhaustive()
    }
}

fn decode<T: DeserializeOwned>(path: &str, response: &http::Response<Bytes>) -> Result<T, Error> {
    let text = String::from_utf8_lossy(response.body());
    json::parse(if text.is_empty() { "null" } else { &text }).map_err(|cause| {
        Error::other(format!("unexpected answer from {path}: {cause}")).with_source(cause)
    })
}

/// `/session/<id>` followed by `rest`.
fn session_path(session_id: &str, rest: &str) -> Result<String, Error> {
    Ok(format!("/session/{}{rest}", encode_path_segment(session_id)?))
}

/// Options for a call that takes as long as the model does.
fn without_default_timeout(options: FetchOptions) -> FetchOptions {
    let timeout = options.timeout.unwrap_or(Duration::ZERO);
    options.with_timeout(timeout)
}
