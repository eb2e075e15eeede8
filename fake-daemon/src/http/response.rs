//! Writing a reply as an HTTP response.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, future};

use super::guard::RequestGuard;
use crate::message::{Content, HttpReply};

const ENDLESS_BODY_INTERVAL: Duration = Duration::from_millis(20);

pub(super) fn write(mut reply: HttpReply, mut guard: RequestGuard) -> Response {
    let held = reply.body_released.take();
    let sized = reply.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-length"));
    let whole = matches!(reply.content, Content::Whole(_));
    // hyper drops a body as soon as it needs no more of it, which is not the client leaving.
    guard.set_finished(whole && reply.status == 204);
    let writes: BoxStream<'static, Bytes> = match &mut reply.content {
        Content::Whole(text) if held.is_none() && !sized => {
            guard.set_finished(true);
            let body = Body::from(std::mem::take(text));
            return with_head(&reply, body);
        }
        Content::Whole(text) => stream::iter([std::mem::take(text).into()]).boxed(),
        Content::Endless(text) => {
            let more = stream::repeat(()).then(async |()| {
                tokio::time::sleep(ENDLESS_BODY_INTERVAL).await;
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
        let write = std::task::ready!(writes.poll_next_unpin(cx));
        guard.set_finished(whole || write.is_none());
        std::task::Poll::Ready(write.map(Ok::<_, Infallible>))
    });
    with_head(&reply, Body::from_stream(body))
}

pub(super) fn with_head(reply: &HttpReply, body: Body) -> Response {
    let head = Response::builder().status(reply.status);
    let head = reply.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
    head.body(body).unwrap_or_else(|error| {
        let message = format!("fake-daemon: the scripted answer is not valid HTTP: {error}");
        (StatusCode::INTERNAL_SERVER_ERROR, message).into_response()
    })
}
