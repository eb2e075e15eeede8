//! HTTP to one daemon: the only place that handles the token.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use http::header::{
    ACCEPT_ENCODING, AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, COOKIE, USER_AGENT,
};
use http::{HeaderMap, HeaderValue, Method};
use hyper_util::client::legacy::{self, connect::HttpConnector, connect::proxy::Tunnel};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::TokioExecutor;
use parking_lot::Mutex;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Client, RequestBuilder, Response};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};
use tower::ServiceExt;
use url::{Host, Url};

use super::limits::{
    MAX_BODY_BYTES, MAX_BURST_REQUESTS, MAX_CONCURRENT_REQUESTS, MAX_ERROR_BODY_BYTES,
    MAX_IDLE_SOCKETS, POOL_IDLE_TIMEOUT, STALL_TIMEOUT,
};
use super::silence::silence_error;
use super::wait::disposed;
use crate::{Endpoint, Error};

pub(crate) const JSON: HeaderValue = HeaderValue::from_static("application/json");
const IDENTITY: &str = "identity";

/// A pool of sockets, made on first use.
pub(crate) struct Http {
    endpoint: Endpoint,
    pool: Mutex<Pool>,
    shared: Arc<SharedState>,
}

/// The request limits and health probe that all of a transport's pools share.
struct SharedState {
    burst: Semaphore,
    requests: Semaphore,
    /// Held by the one waiting request that probes `/health` on behalf of all.
    probe_lock: tokio::sync::Mutex<()>,
    daemon_unreachable: Notify,
    /// How long a socket may be idle and still be used. It only shrinks.
    idle_timeout: Mutex<Duration>,
}

enum Pool {
    Unused,
    /// Holds the idle timeout with which the client was built.
    Open(Client, Duration),
    Closed,
}

impl Http {
    pub(crate) fn new(endpoint: Endpoint) -> Self {
        let shared = SharedState {
            burst: Semaphore::new(MAX_BURST_REQUESTS),
            requests: Semaphore::new(MAX_CONCURRENT_REQUESTS),
            probe_lock: <_>::default(),
            daemon_unreachable: Notify::new(),
            idle_timeout: Mutex::new(POOL_IDLE_TIMEOUT),
        };
        Self { endpoint, pool: Mutex::new(Pool::Unused), shared: Arc::new(shared) }
    }

    /// A new pool that shares this one's request limits.
    pub(crate) fn with_new_pool(&self, endpoint: Endpoint) -> Self {
        Self { endpoint, pool: Mutex::new(Pool::Unused), shared: Arc::clone(&self.shared) }
    }

    pub(crate) fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Releases idle sockets and refuses new requests.
    pub(crate) fn close(&self) {
        *self.pool.lock() = Pool::Closed;
    }

    fn client(&self) -> Result<Client, Error> {
        let mut pool = self.pool.lock();
        let idle_timeout = *self.shared.idle_timeout.lock();
        match &*pool {
            Pool::Open(client, built_with) if *built_with == idle_timeout => Ok(client.clone()),
            Pool::Closed => Err(disposed()),
            // reqwest can't change a pool's idle timeout, so a shorter one takes a new pool.
            Pool::Unused | Pool::Open(..) => {
                let client = build_client(&self.endpoint, idle_timeout)?;
                *pool = Pool::Open(client.clone(), idle_timeout);
                Ok(client)
            }
        }
    }

    /// Starts a request for `path`, under the base URL.
    pub(crate) fn request(&self, method: Method, path: &str) -> Result<RequestBuilder, Error> {
        let url = Url::parse(&format!("{}{path}", self.endpoint.base_url())).map_err(|cause| {
            Error::other(format!("can't build the request: {cause}")).with_source(cause)
        })?;
        let cookies = self.endpoint.cookies.header(&url);
        let request = self.client()?.request(method, url);
        Ok(match cookies {
            Some(cookies) => request.header(COOKIE, cookies),
            None => request,
        })
    }

    /// Sends `request` once, and waits for the response's head.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        // The pool may have been replaced since `request` was started.
        let request = request.build().map_err(network_error)?;
        let response = self.client()?.execute(request).await.map_err(network_error)?;
        if let Some(hint) = keep_alive_timeout(response.headers()) {
            // Leave a margin for the time that the response and the next request travel.
            let safe = hint.saturating_sub(Duration::from_secs(1)).max(hint / 2);
            let mut idle_timeout = self.shared.idle_timeout.lock();
            *idle_timeout = safe.min(*idle_timeout);
        }
        self.endpoint.cookies.store(response.url(), response.headers());
        Ok(response)
    }

    /// As [`send`](Self::send), for a WebSocket's upgrade. RFC 6455 has that go through a proxy in a
    /// CONNECT tunnel, which reqwest makes only for `https`.
    pub(crate) async fn send_upgrade(&self, request: RequestBuilder) -> Result<Response, Error> {
        let base = &self.endpoint.url;
        // With the port, since the tunnel would take 443 for a missing one.
        let target =
            format!("http://{}:{}", base.host_str().unwrap_or_default(), base.port().unwrap_or(80));
        let target = target.parse().ok().filter(|_| base.scheme() == "http" && !is_loopback(base));
        let Some((proxy, target)) =
            target.and_then(|it| Some((Matcher::from_system().intercept(&it)?, it)))
        else {
            return self.send(request).await;
        };
        let mut tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        let tunnel = tunnel.map_request(move |_| http::Uri::clone(&target));
        let request =
            request.headers(default_headers(&self.endpoint)?).build().map_err(network_error)?;
        let url = request.url().clone();
        let request = http::Request::<reqwest::Body>::try_from(request).map_err(network_error)?;
        let client = legacy::Client::builder(TokioExecutor::new()).build(tunnel);
        let response = client.request(request).await.map_err(|cause| {
            Error::closed(format!(
                "can't reach the daemon through the proxy: {}",
                root_cause(&cause)
            ))
            .with_source(cause)
        })?;
        self.endpoint.cookies.store(&url, response.headers());
        Ok(response.map(reqwest::Body::wrap).into())
    }

    /// Runs `exchange` once it has a permit, so that a burst of calls stays within the daemon's
    /// socket limit. A slow request releases its burst permit, so that it can't block a cancel or a
    /// vote.
    pub(crate) async fn with_request_permit<T>(&self, exchange: impl Future<Output = T>) -> T {
        let _request_permit = self.shared.requests.acquire().await;
        let burst_permit = self.shared.burst.acquire().await;
        let mut exchange = pin!(exchange);
        if let Ok(outcome) = timeout(STALL_TIMEOUT, &mut exchange).await {
            return outcome;
        }
        drop(burst_permit);
        exchange.await
    }

    /// Runs `work`, which may take any time, for as long as the daemon answers other requests.
    pub(crate) async fn while_reachable<T>(
        &self,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let limit = self.endpoint.silence_limit();
        let (pause, probe_timeout) = (limit * 4 / 9, limit * 6 / 9);
        let probe = async {
            let _probe_guard = self.shared.probe_lock.lock().await;
            // Only a timeout means that the daemon is dead. One that is full or draining refuses
            // the probe, but still works.
            while let Ok(health) = self.request(Method::GET, "/health")
                && timeout(probe_timeout, health.send()).await.is_ok()
            {
                sleep(pause).await;
            }
            self.shared.daemon_unreachable.notify_waiters();
        };
        let dead = async {
            sleep(pause).await;
            tokio::select! {
                biased;
                () = self.shared.daemon_unreachable.notified() => {}
                () = Box::pin(probe) => {}
            }
        };
        tokio::select! {
            biased;
            outcome = work => outcome,
            () = dead => Err(silence_error(limit)),
        }
    }

    /// Parses a caller's URI, which must have the daemon's origin: its headers may hold the token.
    pub(crate) fn resolve(&self, uri: &http::Uri) -> Result<Url, Error> {
        let base = &self.endpoint.url;
        let url = Url::parse(&uri.to_string()).map_err(|cause| {
            Error::other(format!("a request's URI must be absolute: {cause}")).with_source(cause)
        })?;
        if url.origin() != base.origin() {
            return Err(Error::other(format!(
                "refusing to call {}: this transport serves {}",
                url.origin().ascii_serialization(),
                base.origin().ascii_serialization(),
            )));
        }
        Ok(url)
    }

    /// Sends a caller's request as it is, and reads the whole response.
    pub(crate) async fn forward(
        &self,
        request: http::Request<Bytes>,
    ) -> Result<http::Response<Bytes>, Error> {
        let (mut parts, body) = request.into_parts();
        if self.endpoint.token().is_some() {
            // The pool adds the endpoint's own.
            parts.headers.remove(AUTHORIZATION);
        }
        let url = self.resolve(&parts.uri)?;
        if let Some(cookies) = self.endpoint.cookies.header(&url) {
            parts.headers.entry(COOKIE).or_insert(cookies);
        }
        let mut request = self.client()?.request(parts.method, url);
        if !body.is_empty() {
            // ACP reads every body as JSON; without this, REST would ignore it.
            parts.headers.entry(CONTENT_TYPE).or_insert(JSON);
            request = request.body(body);
        }
        let caller_decodes = parts.headers.contains_key(ACCEPT_ENCODING);
        let exchange = async {
            let response = self.send(request.headers(parts.headers)).await?;
            if response.status().is_success() && !caller_decodes {
                require_uncompressed(&response)?;
            }
            collect(response).await
        };
        self.while_reachable(self.with_request_permit(exchange)).await
    }
}

/// The `Authorization` header's value.
pub(crate) fn bearer(endpoint: &Endpoint) -> Result<Option<HeaderValue>, Error> {
    let Some(token) = endpoint.token() else { return Ok(None) };
    let mut bearer = HeaderValue::try_from(format!("Bearer {token}"))
        .map_err(|_| Error::other("the token has a character that a header can't hold"))?;
    bearer.set_sensitive(true);
    Ok(Some(bearer))
}

fn default_headers(endpoint: &Endpoint) -> Result<HeaderMap, Error> {
    let mut headers = HeaderMap::from_iter(bearer(endpoint)?.map(|bearer| (AUTHORIZATION, bearer)));
    // Without this header, a proxy may assume that any encoding is accepted.
    headers.insert(ACCEPT_ENCODING, HeaderValue::from_static(IDENTITY));
    let user_agent = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
    headers.insert(USER_AGENT, HeaderValue::from_static(user_agent));
    Ok(headers)
}

fn build_client(endpoint: &Endpoint, idle_timeout: Duration) -> Result<Client, Error> {
    let mut builder = Client::builder()
        .default_headers(default_headers(endpoint)?)
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .http1_only()
        .pool_max_idle_per_host(if idle_timeout.is_zero() { 0 } else { MAX_IDLE_SOCKETS })
        .pool_idle_timeout(idle_timeout);
    if is_loopback(&endpoint.url) {
        builder = builder.no_proxy();
    }
    with_roots(builder, endpoint)?.build().map_err(|cause| {
        Error::other(format!("can't set up HTTP: {}", root_cause(&cause))).with_source(cause)
    })
}

#[cfg(feature = "tls")]
fn with_roots(
    builder: reqwest::ClientBuilder,
    endpoint: &Endpoint,
) -> Result<reqwest::ClientBuilder, Error> {
    // A dependent's features could make another backend the default.
    let builder = builder.use_rustls_tls().tls_built_in_root_certs(false);
    match &endpoint.root_certificates {
        // Loading the system's roots is slow, and plain http has no use for them.
        _ if endpoint.url.scheme() == "http" => Ok(builder),
        None => Ok(builder.tls_built_in_native_certs(true)),
        Some(pem) => match reqwest::Certificate::from_pem_bundle(pem) {
            Ok(roots) if !roots.is_empty() => {
                Ok(roots.into_iter().fold(builder, reqwest::ClientBuilder::add_root_certificate))
            }
            _ => Err(Error::other("the root certificates are not a PEM bundle")),
        },
    }
}

#[cfg(not(feature = "tls"))]
fn with_roots(
    builder: reqwest::ClientBuilder,
    endpoint: &Endpoint,
) -> Result<reqwest::ClientBuilder, Error> {
    match endpoint.url.scheme() {
        "http" => Ok(builder),
        _ => Err(Error::other("an https URL needs a build with the `tls` feature")),
    }
}

/// How long the server says that it keeps an idle socket, as in `Keep-Alive: timeout=5, max=100`.
fn keep_alive_timeout(headers: &HeaderMap) -> Option<Duration> {
    let parameters = headers.get("keep-alive")?.to_str().ok()?.split(',');
    let (_, seconds) = parameters
        .filter_map(|parameter| parameter.split_once('='))
        .find(|(name, _)| name.trim().eq_ignore_ascii_case("timeout"))?;
    seconds.trim().parse().ok().map(Duration::from_secs)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => IpAddr::V6(address).to_canonical().is_loopback(),
        None => false,
    }
}

pub(crate) fn require_uncompressed(response: &Response) -> Result<(), Error> {
    match response.headers().get(CONTENT_ENCODING) {
        Some(coding) if !coding.is_empty() && !header_value_is(coding, IDENTITY) => {
            Err(Error::other(format!(
                "a proxy compressed the daemon's answer with {coding:?}, though asked not to"
            )))
        }
        _ => Ok(()),
    }
}

/// Whether a header's value is `name`, in any letter case and with any parameters.
pub(crate) fn header_value_is(value: &HeaderValue, name: &str) -> bool {
    let without_parameters =
        value.as_bytes().split(|byte| *byte == b';').next().unwrap_or_default();
    without_parameters.trim_ascii().eq_ignore_ascii_case(name.as_bytes())
}

pub(crate) fn network_error(error: reqwest::Error) -> Error {
    let error = error.without_url();
    let cause = root_cause(&error);
    let described = if error.is_builder() {
        Error::other(format!("can't build the request: {cause}"))
    } else if error.is_connect() {
        Error::closed(format!("can't reach the daemon: {cause}"))
    } else {
        Error::closed(format!("lost the connection to the daemon: {cause}"))
    };
    described.with_source(error)
}

/// The innermost cause, which is the one that says what happened.
fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error.to_string()
}

pub(crate) async fn collect(mut response: Response) -> Result<http::Response<Bytes>, Error> {
    let mut body = BytesMut::new();
    while let Some(chunk) = response.chunk().await.map_err(network_error)? {
        if body.len() + chunk.len() > MAX_BODY_BYTES {
            return Err(Error::other(format!(
                "the response is larger than {MAX_BODY_BYTES} bytes"
            )));
        }
        body.extend_from_slice(&chunk);
    }
    let mut collected = http::Response::new(body.freeze());
    *collected.status_mut() = response.status();
    *collected.headers_mut() = std::mem::take(response.headers_mut());
    Ok(collected)
}

/// The error for a refusal, with as much of its body as comes promptly: it may never end.
pub(crate) async fn error_from_response(mut response: Response) -> Error {
    let mut body = BytesMut::new();
    let read = async {
        while body.len() < MAX_ERROR_BODY_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend_from_slice(&chunk);
        }
    };
    let _ = timeout(STALL_TIMEOUT, read).await;
    body.truncate(MAX_ERROR_BODY_BYTES);
    Error::http(response.status(), body).with_headers(std::mem::take(response.headers_mut()))
}

/// Writes `text` as one path segment.
pub(crate) fn encode_path_segment(text: &str) -> Result<String, Error> {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    match text {
        // URLs fold these away even when they are escaped, and the request would hit another route.
        "" | "." | ".." => Err(Error::other(format!("{text:?} can't be an id or a name in a URL"))),
        _ => Ok(utf8_percent_encode(text, RESERVED).to_string()),
    }
}
