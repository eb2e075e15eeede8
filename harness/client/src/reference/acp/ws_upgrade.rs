//! The WebSocket's opening handshake.
//!
//! tungstenite writes the request's headers and judges the response. The HTTP client carries both,
//! so that TLS, cookies and a refusal's body work as they do elsewhere.

use http::header::{CONNECTION, HOST, SEC_WEBSOCKET_EXTENSIONS};
use http::{HeaderMap, HeaderValue, StatusCode};
use reqwest::{RequestBuilder, Upgraded};
use tokio::io;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::handshake::client::Request;
use tokio_tungstenite::tungstenite::handshake::server::write_response;
use tokio_tungstenite::{client_async, tungstenite};

use crate::Error;
use crate::reference::http::{Http, error_from_response, network_error};

pub(super) async fn upgrade(http: &Http, request: RequestBuilder) -> Result<Upgraded, Error> {
    let failed =
        |cause| Error::other(format!("the WebSocket handshake failed: {cause}")).with_source(cause);
    // The URL and `Host` that are sent are those of `request`.
    let handshake = "ws://unused/".into_client_request().map_err(failed)?;
    let mut headers = handshake.headers().clone();
    headers.remove(HOST);
    let response = http.send_upgrade(request.headers(headers)).await?;
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        let refusal = error_from_response(response).await;
        return Err(match refusal.status().map(|status| status.as_u16()) {
            Some(200 | 400 | 406) => {
                refusal.with_hint("a proxy may have dropped the `Upgrade` header")
            }
            _ => refusal,
        });
    }
    verify(handshake, response.headers()).await.map_err(failed)?;
    response.upgrade().await.map_err(network_error)
}

/// Has tungstenite judge a 101's headers. It does so only on a stream, so they are played to it.
async fn verify(handshake: Request, headers: &HeaderMap) -> tungstenite::Result<()> {
    // tungstenite departs from RFC 6455 twice: it overlooks extensions that weren't offered, and
    // takes no list in `Connection`.
    if headers.get(SEC_WEBSOCKET_EXTENSIONS).is_some_and(|it| !it.is_empty()) {
        return Err(ProtocolError::InvalidHeader(SEC_WEBSOCKET_EXTENSIONS.into()).into());
    }
    let mut response = http::Response::builder().status(StatusCode::SWITCHING_PROTOCOLS);
    for (name, value) in headers {
        let Ok(text) = value.to_str() else { continue };
        if name != CONNECTION {
            response = response.header(name, value);
        } else if text.split(',').any(|token| token.trim().eq_ignore_ascii_case("upgrade")) {
            response = response.header(name, HeaderValue::from_static("upgrade"));
        }
    }
    let mut head = Vec::new();
    write_response(&mut head, &response.body(())?)?;
    client_async(handshake, io::join(&head[..], io::sink())).await.map(drop)
}
