//! The one HTTP handler: reads a request, hands it to its wire, and writes what comes back.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{self, ConnectInfo};
use axum::http::request::Parts;
use axum::http::{Response, StatusCode, header};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, future};
use hyper::upgrade::OnUpgrade;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::arrival::Caller;
use super::{MAX_MESSAGE, acp_http, acp_ws, rest};
use crate::core::{Content, Exchange, HttpReply, Refusal, Shared};
use crate::net::{Outbox, Peer, Socket};

pub(super) const BEARER_SUBPROTOCOL: &str = "qwen-bearer.";
const TRICKLE: Duration = Duration::from_millis(20);

/// A request that has been read in full.
pub(super) struct Incoming<'a> {
    pub(super) method: &'a str,
    pub(super) path: &'a str,
    /// The path below the prefix, without its outer slashes; None if it lies outside.
    pub(super) route: Option<&'a str>,
    pub(super) query: &'a str,
    pub(super) caller: &'a Caller,
    pub(super) body: Result<Value, Refusal>,
    pub(super) bytes: usize,
}

/// Lives as long as a request or its stream, and tells the core how it ended.
pub(super) struct Watch {
    pub(super) shared: Shared,
    pub(super) serial: u64,
    socket: Arc<Socket>,
    outbox: Option<Arc<Outbox>>,
    finished: bool,
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.finished {
            return;
        }
        let mut state = self.shared.lock();
        let in_use = state.lose_stream(self.serial);
        self.outbox.iter().for_each(|outbox| outbox.discard());
        if (in_use || self.outbox.is_none()) && !self.socket.was_cut() {
            state.trace.inbound(("tcp", self.socket.number), &["closed by the client"]);
            state.abandon(self.serial);
        }
    }
}

pub(crate) async fn handle(
    extract::State(shared): extract::State<Shared>,
    ConnectInfo(Peer(socket)): ConnectInfo<Peer>,
    request: extract::Request,
) -> Response<Body> {
    let (mut head, body) = request.into_parts();
    let Some(bytes) = read_body(body).await else {
        return response(StatusCode::BAD_REQUEST, Body::empty());
    };
    let (respond, responded) = oneshot::channel();
    let caller = caller(&head, &shared);
    let serial = dispatch(&shared, &socket, &head, &caller, &bytes, respond);
    let mut watch = Watch { shared, serial, socket: socket.clone(), outbox: None, finished: false };
    // With no sender, there will be no answer: the socket is about to be cut.
    let Ok(reply) = responded.await else { return future::pending().await };
    socket.hand_over();
    if let Content::Stream(outbox) = &reply.content {
        watch.outbox = Some(outbox.clone());
        if let Some(upgrade) =
            head.extensions.remove::<OnUpgrade>().filter(|_| outbox.is_websocket())
        {
            tokio::spawn(acp_ws::run(upgrade, watch, outbox.clone(), caller));
            return with_head(&reply, Body::empty());
        }
    }
    into_response(reply, watch)
}

/// Reads it all, as the real daemon does, but keeps little more than the limit.
async fn read_body(body: Body) -> Option<Vec<u8>> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        if bytes.len() <= MAX_MESSAGE {
            bytes.extend_from_slice(&chunk.ok()?);
        }
    }
    Some(bytes)
}

fn dispatch(
    shared: &Shared,
    socket: &Arc<Socket>,
    head: &Parts,
    caller: &Caller,
    bytes: &[u8],
    respond: oneshot::Sender<HttpReply>,
) -> u64 {
    let (method, path) = (head.method.as_str(), head.uri.path());
    let below = path.strip_prefix(shared.config.prefix.as_deref().unwrap_or_default());
    let route = below.and_then(|below| below.strip_prefix('/'));
    let route = route.map(|route| route.strip_suffix('/').unwrap_or(route));
    let text = String::from_utf8_lossy(bytes);
    let body = parse_body(caller, &text);
    let query = head.uri.query().unwrap_or_default();
    let incoming = Incoming { method, path, route, query, caller, body, bytes: bytes.len() };

    let mut summary = format!("{method} {}", head.uri);
    for name in ["upgrade", "acp-session-id", "last-event-id"] {
        summary.extend(caller.header(name).map(|value| format!(" [{name}: {value}]")));
    }
    let mut state = shared.lock();
    state.trace.inbound(("http", socket.number), &[&summary, " ", &text]);
    let serial = state.next_serial();
    let exchange = Exchange { serial, socket: socket.clone(), respond };
    match (route, method) {
        (Some("acp"), "GET") if wants_websocket(head) => {
            acp_ws::upgrade(&mut state, exchange, caller)
        }
        (Some("acp"), "GET") => acp_http::get(&mut state, exchange, caller),
        (Some("acp"), "POST") => acp_http::post(&mut state, exchange, incoming),
        (Some("acp"), "DELETE") => acp_http::delete(&mut state, exchange, caller),
        _ => rest::serve(&mut state, exchange, incoming, shared.config.blocking_prompts),
    }
    serial
}

fn wants_websocket(head: &Parts) -> bool {
    let protocol = head.headers.get(header::UPGRADE).map(|value| value.as_bytes());
    protocol.is_some_and(|name| name.eq_ignore_ascii_case(b"websocket"))
        && head.extensions.get::<OnUpgrade>().is_some()
}

/// A body that doesn't say that it is JSON counts as empty.
fn parse_body(caller: &Caller, text: &str) -> Result<Value, Refusal> {
    if text.is_empty() || !is_json(caller) {
        return Ok(json!({}));
    }
    if text.len() > MAX_MESSAGE {
        return Err(Refusal::new(413, "Request body too large (max 10 MB)"));
    }
    let value = text.parse::<Value>().ok().filter(|value| value.is_object() || value.is_array());
    value.ok_or_else(|| Refusal::bad("Invalid JSON in request body"))
}

pub(super) fn is_json(caller: &Caller) -> bool {
    caller
        .header("content-type")
        .is_some_and(|kind| kind.to_ascii_lowercase().starts_with("application/json"))
}

fn caller(head: &Parts, shared: &Shared) -> Caller {
    let mut headers = BTreeMap::<String, String>::new();
    let (mut offered, mut sent_credentials) = (Vec::new(), false);
    for (name, value) in &head.headers {
        let mut value = String::from_utf8_lossy(value.as_bytes()).into_owned();
        if name == header::AUTHORIZATION {
            // Node keeps only the first of these headers.
            let bearer =
                value.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
            if head.headers.get(name).is_some_and(|first| first == &value) {
                offered.splice(0..0, bearer.map(|(_, token)| token.trim().as_bytes().to_vec()));
            }
            sent_credentials = true;
            continue;
        }
        if name == header::SEC_WEBSOCKET_PROTOCOL {
            let (bearers, others): (Vec<_>, Vec<_>) = value
                .split(',')
                .map(str::trim)
                .partition(|entry| entry.starts_with(BEARER_SUBPROTOCOL));
            sent_credentials |= !bearers.is_empty();
            let encoded =
                bearers.iter().map(|entry| entry[BEARER_SUBPROTOCOL.len()..].trim_end_matches('='));
            let encoded = encoded.filter(|_| wants_websocket(head));
            offered.extend(encoded.filter_map(|token| BASE64_URL_SAFE_NO_PAD.decode(token).ok()));
            value = others.join(", ");
        }
        let value = shared.trace.redact(&value);
        let entry = headers.entry(name.as_str().to_owned());
        entry.and_modify(|joined| joined.extend([", ", &value])).or_insert(value);
    }
    let expected = shared.config.token.as_ref();
    let authorized =
        expected.is_none_or(|token| offered.first().is_some_and(|first| first == token.as_bytes()));
    Caller { headers, authorized, sent_credentials }
}

fn into_response(mut reply: HttpReply, mut watch: Watch) -> Response<Body> {
    let held = reply.body_released.take();
    let sized = reply.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-length"));
    let whole = matches!(reply.content, Content::Whole(_));
    // hyper drops a body as soon as it needs no more of it, which is not the client leaving.
    watch.finished = whole && reply.status == 204;
    let writes: BoxStream<'static, Bytes> = match &mut reply.content {
        Content::Whole(text) if held.is_none() && !sized => {
            watch.finished = true;
            let body = Body::from(std::mem::take(text));
            return with_head(&reply, body);
        }
        Content::Whole(text) => stream::iter([std::mem::take(text).into()]).boxed(),
        Content::Endless(text) => {
            let more = stream::repeat(()).then(async |()| {
                tokio::time::sleep(TRICKLE).await;
                Bytes::from_static(b" ")
            });
            stream::iter([std::mem::take(text).into()]).chain(more).boxed()
        }
        Content::Stream(outbox) => outbox.clone().writes().boxed(),
    };
    let mut writes = stream::once(async {
        if let Some(released) = held
            && released.await.is_err()
        {
            future::pending::<()>().await;
        }
        writes
    })
    .flatten()
    .boxed();
    let body = stream::poll_fn(move |cx| {
        let watch = &mut watch;
        let write = std::task::ready!(writes.poll_next_unpin(cx));
        watch.finished = whole || write.is_none();
        std::task::Poll::Ready(write.map(Ok::<_, Infallible>))
    });
    with_head(&reply, Body::from_stream(body))
}

fn with_head(reply: &HttpReply, body: Body) -> Response<Body> {
    let head = Response::builder().status(reply.status);
    let head = reply.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
    head.body(body).unwrap_or_else(|error| {
        let message = format!("fake-daemon: the scripted answer is not valid HTTP: {error}");
        response(StatusCode::INTERNAL_SERVER_ERROR, message.into())
    })
}

fn response(status: StatusCode, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response
}
