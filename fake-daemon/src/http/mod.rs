//! The HTTP entry point: reads a request, dispatches it to its wire, and writes the response.

mod body;
mod caller;
mod guard;
mod origin;
mod request;
mod response;
mod upgrade;
mod websocket;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, future};
use hyper::upgrade::OnUpgrade;
use tokio::sync::oneshot;

use self::guard::RequestGuard;
use crate::message::{Content, Exchange, HttpReply};
use crate::net::{Socket, error_page};
use crate::state::SharedState;
use crate::wire::{self, HttpRequest, OpenWebSocket};
use crate::{BYSTANDER_HEADER, Cut};

/// Answers as the daemon, or as a gateway in its place. The gateway sends the daemon's CORS
/// headers, or a web page could read neither its status nor its `Retry-After`.
pub(crate) async fn handle(shared: SharedState, socket: Arc<Socket>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let cors_headers = origin::check(&shared.config, socket.port, &head, false).unwrap_or_default();
    let is_allowed_preflight = !cors_headers.is_empty() && origin::is_preflight(&head);
    let refusal = if is_allowed_preflight { None } else { shared.network.gateway_refusal() };
    let Some((status, retry_after)) = refusal else {
        return check_and_serve(shared, socket, head, body).await;
    };
    let label = ("http", socket.number);
    shared.trace.inbound(label, &[&format!("{} {}", head.method, head.uri)]);
    shared.trace.outbound(label, &[&format!("{status} from the gateway")]);
    // Closing with input unread would reset the socket, and could lose the answer.
    body.into_data_stream().count().await;
    (cors_headers, error_page(status, retry_after)).into_response()
}

/// Makes the checks that the real daemon makes before it checks the token, in the same order, and
/// then serves the request.
async fn check_and_serve(
    shared: SharedState,
    socket: Arc<Socket>,
    head: Parts,
    body: Body,
) -> Response {
    let Some(bytes) = body::receive(body).await else {
        return StatusCode::BAD_REQUEST.into_response();
    };
    let mut incoming = request::read(&shared, &head, &bytes);
    let is_subjects =
        incoming.caller.header(BYSTANDER_HEADER).is_none() && !origin::is_preflight(&head);
    let open_path = || shared.network.delays.open_path(wire::op_of(&incoming), socket.number);
    socket.set_path(is_subjects.then(open_path));
    socket.arrival(bytes.len()).await;
    let (label, is_upgrade) = (("http", socket.number), incoming.is_upgrade);
    shared.trace.inbound(label, &[&request::summary(&head, &incoming.caller), " ", &incoming.text]);
    if incoming.refusal.is_some() {
        return serve(shared, socket, head, incoming).await;
    }
    if is_upgrade && !request::is_for_websocket(&shared, &head) {
        shared.trace.outbound(label, &["closed unanswered, as only /acp can be upgraded"]);
        socket.cut(Cut::Close);
        return future::pending().await;
    }
    let mut cors_headers = Default::default();
    match origin::check(&shared.config, socket.port, &head, is_upgrade) {
        Err(refusal) if is_upgrade => {
            shared.trace.outbound(label, &[refusal.body["error"].as_str().unwrap_or_default()]);
            incoming.refusal = Some(HttpReply::empty(403).header("connection", "close"));
        }
        Err(refusal) => incoming.refusal = Some(refusal.into()),
        Ok(_) if is_upgrade => {
            incoming.refusal = upgrade::refusal(&head).filter(|_| incoming.caller.authorized);
        }
        Ok(cors_headers) if !cors_headers.is_empty() && origin::is_preflight(&head) => {
            shared.trace.outbound(label, &["204"]);
            return (StatusCode::NO_CONTENT, cors_headers).into_response();
        }
        Ok(headers) => cors_headers = headers,
    }
    incoming.cors_headers = origin::as_lines(&cors_headers);
    let privacy = request::privacy_headers(&incoming);
    (cors_headers, privacy, serve(shared, socket, head, incoming).await).into_response()
}

async fn serve(
    shared: SharedState,
    socket: Arc<Socket>,
    mut head: Parts,
    incoming: HttpRequest,
) -> Response {
    let (caller, (respond, responded)) = (incoming.caller.clone(), oneshot::channel());
    let serial = {
        let mut state = shared.lock();
        let serial = state.journal.next_serial();
        wire::dispatch(&mut state, Exchange { serial, socket: socket.clone(), respond }, incoming);
        serial
    };
    let mut guard = RequestGuard::new(shared.clone(), serial, socket.clone());
    // A dropped sender means that there will be no response: the socket is about to be cut.
    let Ok(reply) = responded.await else { return future::pending().await };
    socket.mark_unflushed();
    if let Content::Stream(outbox) = &reply.content {
        guard.set_stream(outbox.clone());
        if let Some(upgrade) =
            head.extensions.remove::<OnUpgrade>().filter(|_| outbox.is_websocket())
        {
            let link = OpenWebSocket { stream: serial, outbox: outbox.clone(), caller };
            tokio::spawn(websocket::run(upgrade, shared, link, guard));
            return response::with_head(&reply, Body::empty());
        }
    }
    response::write(reply, guard)
}
