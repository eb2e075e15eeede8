//! Serves HTTP/1.1 as Node does, on sockets that the daemon can still cut.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, Version, header};
use axum::response::Response;
use futures::FutureExt;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

use super::socket::{HttpPhase, HyperIo, Socket};
use super::{Network, proxy};
use crate::{Framing, Gzip};

const TIMER_INTERVAL: Duration = Duration::from_millis(100);
/// How long a listener that can't accept waits before it tries again.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(20);

/// Gives each request to `handler`, with the socket that it came on, for ever.
pub(crate) async fn serve<H, F>(tcp: TcpListener, network: Arc<Network>, handler: H)
where
    H: Fn(Arc<Socket>, Request) -> F + Clone + Send + 'static,
    F: Future<Output = Response> + Send + 'static,
{
    let mut ticks = tokio::time::interval(TIMER_INTERVAL);
    loop {
        let accepted = tokio::select! {
            accepted = tcp.accept() => accepted,
            _ = ticks.tick() => {
                network.tick();
                continue;
            }
        };
        let stream = match accepted {
            Ok((stream, _)) => stream,
            // The client gave up first.
            Err(cause) if cause.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(cause) => {
                network.record_error(format!("can't accept a connection: {cause}"));
                tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
                continue;
            }
        };
        // Fails only if the peer has already gone, which the first read will tell.
        let _ = stream.set_nodelay(true);
        let Some(socket) = network.admit(stream) else { continue };
        let io = TokioIo::new(HyperIo { socket: socket.clone(), network: network.clone() });
        let (network, handler) = (network.clone(), handler.clone());
        let service = service_fn(move |request: Request<Incoming>| {
            respond(network.clone(), socket.clone(), request.map(Body::new), handler.clone())
                .map(Ok::<_, Infallible>)
        });
        tokio::spawn(http1::Builder::new().serve_connection(io, service).with_upgrades());
    }
}

async fn respond<F: Future<Output = Response>>(
    network: Arc<Network>,
    socket: Arc<Socket>,
    request: Request,
    handler: impl FnOnce(Arc<Socket>, Request) -> F,
) -> Response {
    socket.enter(HttpPhase::Busy);
    let asks_for_gzip = proxy::accepts_gzip(request.headers());
    let is_last = request.version() == Version::HTTP_10
        || request.headers().get(header::CONNECTION).is_some_and(|options| {
            String::from_utf8_lossy(options.as_bytes()).to_lowercase().contains("close")
        });
    let mut response = handler(socket.clone(), request).await;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        return response;
    }
    let headers = response.headers_mut();
    if !is_last && !headers.contains_key(header::CONNECTION) {
        headers.insert(header::CONNECTION, HeaderValue::from_static("keep-alive"));
        headers.insert("keep-alive", HeaderValue::from_static("timeout=5"));
    }
    let Framing { gzip, reply_chunk, cookie, .. } = network.framing();
    if cookie {
        headers.append(header::SET_COOKIE, HeaderValue::from_static("affinity=one; Path=/"));
    }
    if let Some(size) = reply_chunk {
        response = response.map(|body| proxy::rechunk(body, size));
    }
    if gzip == Gzip::Always || (gzip == Gzip::Asked && asks_for_gzip) {
        response = proxy::gzip(response);
    }
    // `map_err` is only there to hold the guard. Unlike other adapters, it keeps the body's length.
    let guard = ResponseGuard { socket, network };
    response.map(|body| {
        Body::new(body.map_err(move |error| {
            let _ = &guard;
            error
        }))
    })
}

/// Marks the socket idle when the response's body is dropped.
struct ResponseGuard {
    socket: Arc<Socket>,
    network: Arc<Network>,
}

impl Drop for ResponseGuard {
    fn drop(&mut self) {
        self.network.mark_idle(&self.socket);
    }
}
