//! Plain HTTP: calls, the token, and opening event streams.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::http::header::{
    ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, CONTENT_TYPE, LOCATION,
};
use daemon_transport::http::{HeaderValue, Method, Response};
use daemon_transport::{Bytes, Error};
use futures::FutureExt;
use reqwest::RequestBuilder;
use url::Url;

use crate::body::Body;
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::{Context, hang};
use crate::cursor::Cursor;
use crate::message::{CallerRequest, FetchResult, other, respond};
use crate::sse::Frames;

const EPOCH: &str = "x-qwen-event-epoch";
/// How long the body of a refusal is waited for.
const ERROR_BODY_TIMEOUT: Duration = Duration::from_millis(100);

impl Context {
    /// The URL of a path that the transport asks for by itself.
    pub(crate) fn url(&self, path: &str) -> String {
        let base = &self.endpoint;
        match self.bug() {
            Some(DropsPathPrefix) => {
                let origin: Vec<_> = base.base_url().split('/').take(3).collect();
                format!("{}{path}", origin.join("/"))
            }
            Some(DoublesSlash) if base.base_url().matches('/').count() > 2 => {
                format!("{}/{path}", base.base_url())
            }
            _ => format!("{}{path}", base.base_url()),
        }
    }

    pub(crate) fn is_same_origin(&self, url: &Url) -> bool {
        Url::parse(self.endpoint.base_url()).is_ok_and(|base| base.origin() == url.origin())
    }

    pub(crate) fn authorize(&self, request: RequestBuilder) -> RequestBuilder {
        match self.endpoint.token() {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<reqwest::Response, Error> {
        let mut request = request.build().map_err(other)?;
        if self.chose(AcceptsGzip) || self.has(OffersGzipItCannotRead) {
            request.headers_mut().insert(ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
        }
        let mut again = request.try_clone().ok_or_else(|| other("a body is a stream"))?;
        let posts = again.method() == Method::POST;
        let response = match self.pool.execute(request).await {
            Err(_) if self.has(ResendsAfterDrop) && posts => return self.pool.execute(again).await,
            response => response?,
        };
        match (response.status().as_u16(), self.bug()) {
            (429 | 502 | 504, Some(RetriesGatewayErrors)) if posts => {
                return self.pool.execute(again).await;
            }
            (301 | 302, Some(RedirectMakesGet)) => {
                (*again.method_mut(), *again.body_mut()) = (Method::GET, None);
                return self.pool.execute(again).await;
            }
            _ => {}
        }
        if response.status() == 401 && self.has(RefusedTokenHangs) {
            return hang().await;
        }
        let target = response.headers().get(LOCATION).and_then(|to| to.to_str().ok()?.parse().ok());
        let follows = self.chose(FollowsRedirects) || self.has(TokenFollowsRedirects);
        let Some(target) = target.filter(|_| follows) else { return Ok(response) };
        *again.url_mut() = target;
        if !self.has(TokenFollowsRedirects) {
            again.headers_mut().remove(AUTHORIZATION);
        }
        self.pool.execute(again).await
    }

    /// Sends a caller's request as it is.
    pub(crate) async fn forward(&self, call: &CallerRequest) -> FetchResult {
        let own = self.is_same_origin(&call.url);
        if !own && self.chose(RefusesOtherOrigins) {
            return Err(other("the URL is not the daemon's"));
        }
        let mut headers = call.headers.clone();
        headers.remove(AUTHORIZATION);
        if self.has(DropsCallerHeaders) {
            headers =
                headers.get(CONTENT_TYPE).map(|t| (CONTENT_TYPE, t.clone())).into_iter().collect();
        }
        let mut request =
            self.client.request(call.method.clone(), call.url.clone()).headers(headers);
        if own && !self.has(NoTokenOnPlainRoutes) || self.has(TokenToAnyOrigin) {
            request = self.authorize(request);
        }
        let answer = async {
            let response = self.send(request.body(call.body.clone())).await?;
            let (status, headers) = (response.status(), response.headers().clone());
            let mut answer = Response::new(self.whole_body(response).await?);
            (*answer.status_mut(), *answer.headers_mut()) = (status, headers);
            Ok(answer)
        };
        match answer.await {
            Err(_) if self.has(CutAnswerIsSuccess) => Ok(respond(200, "")),
            answer => answer,
        }
    }

    /// Opens a session's event stream.
    pub(crate) async fn open_events(
        self: &Arc<Self>,
        mut request: RequestBuilder,
        cursor: Cursor,
    ) -> Result<Frames, Error> {
        if let Some(id) = cursor.id {
            request = request.header("last-event-id", id);
            if let Some(epoch) = cursor.epoch.as_deref().filter(|_| !self.has(SendsNoEpoch)) {
                request = request.header(EPOCH, epoch);
            }
        }
        if !(self.has(NoTokenOnStream) || self.has(NoTokenWithCursor) && cursor.id.is_some()) {
            request = self.authorize(request);
        }
        let mut frames = self.open_stream(request).await?;
        (frames.cursor.id, frames.cursor.attempts) = (cursor.id, cursor.attempts);
        Ok(frames)
    }

    pub(crate) async fn open_stream(
        self: &Arc<Self>,
        request: RequestBuilder,
    ) -> Result<Frames, Error> {
        let (cx, request) = (self.clone(), request.header(ACCEPT, "text/event-stream"));
        let opening = async move { cx.send(request).await }.boxed();
        let response = match self.bug() {
            Some(LeaksOpeningStream | ReopeningOutlivesDispose) => self.detached(opening).await?,
            _ => opening.await?,
        };
        let label = response.headers().get(CONTENT_TYPE).map(|label| label.as_bytes());
        let is_stream = label.is_some_and(|label| match self.bug() {
            Some(NeedsBareContentType) => label == b"text/event-stream",
            _ => label.to_ascii_lowercase().starts_with(b"text/event-stream"),
        });
        let (status, headers) = (response.status(), response.headers().clone());
        if !(status.is_success() || is_stream && self.has(IgnoresStreamStatus)) {
            if status == 429 && self.has(RefusedStreamDisposes) {
                self.disposed.cancel();
            }
            let body = self.refusal_body(response).await;
            return Err(Error::http(status, body).with_headers(headers));
        }
        if is_stream || self.has(IgnoresContentType) {
            let epoch = headers.get(EPOCH).and_then(|epoch| epoch.to_str().ok());
            return Ok(Frames::new(self.clone(), Body::new(self, response)?, epoch));
        }
        if self.has(LeaksRefusedBody) {
            self.leak(response);
        }
        Err(other("the answer is not an event stream"))
    }

    pub(crate) async fn refusal_body(&self, response: reqwest::Response) -> Bytes {
        tokio::select! {
            body = self.whole_body(response) => body.unwrap_or_default(),
            () = tokio::time::sleep(ERROR_BODY_TIMEOUT), if !self.has(WaitsForRefusalBody) => Bytes::new(),
        }
    }

    /// Keeps `value` alive until the transport is dropped.
    pub(crate) fn leak(&self, value: impl Send + 'static) {
        self.spawn(async move {
            let _kept = value;
            hang::<()>().await;
        });
    }
}
