//! Plain HTTP: calls, the token, and opening event streams.

use std::sync::Arc;

use daemon_transport::http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, LOCATION};
use daemon_transport::http::{HeaderMap, Method, Request, Response, StatusCode};
use daemon_transport::{Bytes, Error};
use reqwest::RequestBuilder;
use serde_json::Value;
use url::Url;

use crate::choices::Choice::*;
use crate::context::{Context, hang};
use crate::faults::Fault::*;
use crate::sse::Frames;

pub(crate) type Answer = Result<Response<Bytes>, Error>;

/// A caller's request.
#[derive(Clone)]
pub(crate) struct Call {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
}

impl Call {
    pub(crate) fn read(request: Request<Bytes>) -> Result<Self, Error> {
        let (head, body) = request.into_parts();
        let url = Url::parse(&head.uri.to_string()).map_err(other)?;
        Ok(Self { method: head.method, url, headers: head.headers, body })
    }

    pub(crate) fn is_prompt(&self) -> bool {
        self.url.path().ends_with("/prompt")
    }

    /// The session that the path names.
    pub(crate) fn session(&self) -> Option<&str> {
        self.url.path().rsplit_once("/session/")?.1.split('/').next()
    }
}

pub(crate) fn other(cause: impl ToString) -> Error {
    Error::other(cause.to_string())
}

pub(crate) fn closed(cause: impl ToString) -> Error {
    Error::closed(cause.to_string())
}

pub(crate) fn request(method: Method, url: String, body: Bytes) -> Result<Request<Bytes>, Error> {
    let request = Request::builder().method(method).uri(url);
    request.header(CONTENT_TYPE, "application/json").body(body).map_err(other)
}

pub(crate) fn respond(status: u16, body: impl Into<Bytes>) -> Response<Bytes> {
    let mut response = Response::new(body.into());
    *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_GATEWAY);
    if response.body().starts_with(b"{") {
        let json = "application/json".try_into().expect("it is a valid header value");
        response.headers_mut().insert(CONTENT_TYPE, json);
    }
    response
}

pub(crate) fn json_of(body: &[u8]) -> Value {
    serde_json::from_slice(body).unwrap_or_default()
}

impl Context {
    /// The URL of a path that the transport asks for by itself.
    pub(crate) fn url(&self, path: &str) -> String {
        let base = &self.endpoint;
        match self.fault() {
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

    pub(crate) fn is_own(&self, url: &Url) -> bool {
        Url::parse(self.endpoint.base_url()).is_ok_and(|base| base.origin() == url.origin())
    }

    pub(crate) fn authorize(&self, request: RequestBuilder) -> RequestBuilder {
        match self.endpoint.token() {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<reqwest::Response, Error> {
        let request = request.build().map_err(other)?;
        let mut again = request.try_clone().ok_or_else(|| other("a body is a stream"))?;
        let response = match self.client.execute(request).await {
            Err(_) if self.has(ResendsAfterDrop) && again.method() == Method::POST => {
                return self.client.execute(again).await.map_err(closed);
            }
            response => response.map_err(closed)?,
        };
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
        self.client.execute(again).await.map_err(closed)
    }

    /// Sends a caller's request as it is.
    pub(crate) async fn plain(&self, call: &Call) -> Answer {
        let own = self.is_own(&call.url);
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
            let mut answer = Response::new(response.bytes().await.map_err(closed)?);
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
        cursor: Option<u64>,
    ) -> Result<Frames, Error> {
        if let Some(cursor) = cursor {
            request = request.header("last-event-id", cursor);
        }
        if !(self.has(NoTokenOnStream) || self.has(NoTokenWithCursor) && cursor.is_some()) {
            request = self.authorize(request);
        }
        self.open_stream(request).await
    }

    pub(crate) async fn open_stream(
        self: &Arc<Self>,
        request: RequestBuilder,
    ) -> Result<Frames, Error> {
        let response = self.send(request.header(ACCEPT, "text/event-stream")).await?;
        let label = response.headers().get(CONTENT_TYPE).map(|label| label.as_bytes());
        let is_stream = label.is_some_and(|label| label.starts_with(b"text/event-stream"));
        let status = response.status();
        if !(status.is_success() || is_stream && self.has(IgnoresStreamStatus)) {
            return Err(Error::http(status, response.bytes().await.unwrap_or_default()));
        }
        if is_stream || self.has(IgnoresContentType) {
            return Ok(Frames::new(self.clone(), response));
        }
        if self.has(LeaksRefusedBody) {
            self.leak(response);
        }
        Err(other("the answer is not an event stream"))
    }

    /// Keeps `value` for as long as the transport.
    pub(crate) fn leak(&self, value: impl Send + 'static) {
        self.spawn(async move {
            let _kept = value;
            hang::<()>().await;
        });
    }
}
