//! Helpers that build and read requests, responses and errors.

use daemon_transport::http::header::CONTENT_TYPE;
use daemon_transport::http::{HeaderMap, Method, Request, Response, StatusCode};
use daemon_transport::{Bytes, Error, JsonText};
use serde_json::Value;
use url::Url;

pub(crate) type FetchResult = Result<Response<Bytes>, Error>;

#[derive(Clone)]
pub(crate) struct CallerRequest {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
    /// The JSON-RPC method, if a typed client was called. The body then holds its params.
    pub(crate) rpc: Option<&'static str>,
}

impl CallerRequest {
    pub(crate) fn read(request: Request<Bytes>) -> Result<Self, Error> {
        let (head, body) = request.into_parts();
        let url = Url::parse(&head.uri.to_string()).map_err(other)?;
        Ok(Self { method: head.method, url, headers: head.headers, body, rpc: None })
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
    fake_daemon::json::parse(&String::from_utf8_lossy(body)).unwrap_or_default()
}

pub(crate) fn text_of(value: &Value) -> JsonText {
    fake_daemon::json::write(value).parse().expect("it was written as JSON")
}
