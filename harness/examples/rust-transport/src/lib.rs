//! A small REST transport, to show what it takes to implement the trait and to check it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use daemon_transport::{
    BoxFuture, Bytes, CancellationToken, DaemonEvent, DaemonTransport, Endpoint, Error,
    EventStream, FetchOptions, SubscribeOptions, TransportType, http,
};
use futures::{StreamExt, TryFutureExt, TryStreamExt, future};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use sse_stream::SseByteStream;

const EVENT_STREAM: &str = "text/event-stream";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub struct MyTransport {
    endpoint: Endpoint,
    client: reqwest::Client,
    disposed: AtomicBool,
}

impl MyTransport {
    pub fn new(endpoint: Endpoint) -> Self {
        let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        let client = builder.no_proxy().build().expect("a client without TLS can be built");
        Self { endpoint, client, disposed: AtomicBool::new(false) }
    }

    fn request(&self, method: http::Method, url: String) -> reqwest::RequestBuilder {
        let request = self.client.request(method, url);
        match self.endpoint.token() {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }
}

impl DaemonTransport for MyTransport {
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
        Box::pin(bounded(options.timeout, options.cancel.unwrap_or_default(), async {
            let (head, body) = request.into_parts();
            let url = head.uri.to_string();
            if !url.starts_with(&format!("{}/", self.endpoint.base_url())) {
                return Err(Error::other("the token must not go anywhere but to the daemon"));
            }
            let request = self.request(head.method, url).headers(head.headers).body(body);
            let reply = request.send().await.map_err(closed)?;
            let (status, headers) = (reply.status(), reply.headers().clone());
            let mut response = http::Response::new(reply.bytes().await.map_err(closed)?);
            (*response.status_mut(), *response.headers_mut()) = (status, headers);
            Ok(response)
        }))
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        let query = options.max_queued.map(|max| format!("?maxQueued={max}")).unwrap_or_default();
        let session_id = utf8_percent_encode(session_id, RESERVED);
        let url = format!("{}/session/{session_id}/events{query}", self.endpoint.base_url());
        let mut request = self.request(http::Method::GET, url).header("accept", EVENT_STREAM);
        if let Some(id) = options.last_event_id {
            request = request.header("last-event-id", id);
        }
        let cancel = options.cancel.unwrap_or_default();
        let opening = bounded(options.connect_timeout, cancel.clone(), open(request));
        opening.try_flatten_stream().take_until(cancel.cancelled_owned()).boxed()
    }

    fn transport_type(&self) -> TransportType {
        TransportType::Rest
    }

    fn supports_replay(&self) -> bool {
        true
    }

    fn connected(&self) -> bool {
        !self.disposed.load(Ordering::Relaxed)
    }

    fn dispose(&self) {
        self.disposed.store(true, Ordering::Relaxed);
    }
}

async fn open(request: reqwest::RequestBuilder) -> Result<EventStream, Error> {
    let reply = request.send().await.map_err(closed)?;
    let kind = reply.headers().get("content-type").and_then(|kind| kind.to_str().ok());
    let is_stream = kind.is_some_and(|kind| kind.to_lowercase().starts_with(EVENT_STREAM));
    if !reply.status().is_success() || !is_stream {
        return Err(Error::http(reply.status(), "not an event stream"));
    }
    let frames = SseByteStream::new(reply.bytes_stream()).map_err(closed);
    Ok(frames.try_filter_map(|frame| future::ok(frame.data.as_deref().and_then(event))).boxed())
}

/// A frame that is not an event is skipped.
fn event(data: &str) -> Option<DaemonEvent> {
    let envelope: Value = serde_json::from_str(data).ok()?;
    let event = DaemonEvent::new(envelope["type"].as_str()?, &envelope["data"]);
    Some(event.with_version(envelope["v"].as_u64()?).with_id(envelope["id"].as_u64()))
}

async fn bounded<T>(
    limit: Option<Duration>,
    cancel: CancellationToken,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let limit = limit.filter(|limit| !limit.is_zero()).unwrap_or(Duration::MAX);
    tokio::select! {
        biased;
        () = cancel.cancelled() => Err(Error::aborted()),
        outcome = tokio::time::timeout(limit, work) => outcome.map_err(|_| Error::timeout())?,
    }
}

fn closed(cause: impl std::fmt::Display) -> Error {
    Error::closed(cause.to_string())
}
