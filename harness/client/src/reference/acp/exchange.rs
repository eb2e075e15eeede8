//! Answers one REST request over an ACP connection.

use std::sync::Arc;

use bytes::Bytes;
use http::header::CONTENT_LENGTH;
use http::{Method, Request, Response, StatusCode};

use super::handshake::AgentCapabilities;
use super::link::{self, AcpWire};
use super::reply;
use super::routes::{self, RpcCall, Translation};
use super::table::{RESUME, VOTE};
use super::workspaces::Workspaces;
use crate::Error;
use crate::reference::http::{Http, collect, encode_path_segment};
use crate::reference::limits::CLEANUP_TIMEOUT;
use crate::reference::object::{Object, quote};

pub(super) async fn exchange(
    workspaces: &Workspaces,
    request: Request<Bytes>,
) -> Result<Response<Bytes>, Error> {
    let (http, bytes) = (&workspaces.primary.plain, request.body().clone());
    let (url, body) = (http.resolve(request.uri())?, String::from_utf8_lossy(&bytes));
    let (call, plain) = match routes::translate(http.endpoint(), &url, request.method(), &body) {
        Translation::Plain => return http.forward(request).await,
        Translation::Invalid(why) => return Ok(reply::unsent(StatusCode::BAD_REQUEST, &why)),
        Translation::Call(call) => (call, None),
        Translation::PlainThenResume(call) => (call, Some(request)),
    };
    let (dialer, wire) = match workspaces.connect(&call).await {
        Ok(connected) => connected,
        Err(error) if error.status().is_some_and(applies_to_rest_route) => {
            return reply::refused(error);
        }
        Err(error) => return Err(error),
    };
    let set_up = call.opens_session.then(|| call.session.clone());
    let response = match plain {
        None => perform(wire, call).await?,
        Some(request) => plain_then_resume(wire, call, request, &body).await?,
    };
    if let Some(restored) = set_up.filter(|_| response.status().is_success()) {
        let answer = String::from_utf8_lossy(response.body());
        if let Some(session) =
            Object::parse(&answer).unwrap_or_default().read("sessionId").or(restored)
        {
            workspaces.assign_session(session, dialer);
        }
    }
    Ok(response)
}

/// Whether a refused connection's status is also true of the REST route. Other statuses are about
/// `/acp` itself, and would mislead the caller.
fn applies_to_rest_route(status: StatusCode) -> bool {
    matches!(status.as_u16(), 401 | 403 | 407 | 408 | 429 | 500..)
}

async fn perform(wire: Arc<dyn AcpWire>, mut call: RpcCall<'_>) -> Result<Response<Bytes>, Error> {
    let link = wire.link();
    let agent_capabilities = link.agent_capabilities.get();
    if let Some(capability) = agent_capabilities.and_then(|agent_capabilities| {
        agent_capabilities.missing_capability(call.method, &call.params)
    }) {
        let why = format!("the daemon lacks the ACP capability `{capability}`");
        return Ok(reply::unsent(StatusCode::NOT_IMPLEMENTED, &why));
    }
    if call.opens_session {
        if call.params.get("cwd").is_none() {
            call.params.set("cwd", quote(&workspace(agent_capabilities, &link.http).await?));
        }
        if call.params.get("mcpServers").is_none() {
            call.params.set("mcpServers", "[]");
        }
    }
    let (method, session) = (call.method, call.session.as_deref());
    match link::call(&wire, method, session, &call.params).await {
        Ok(Ok(result)) => {
            if method == VOTE {
                link.permissions.voted(call.params.read::<String>("requestId").as_deref());
            }
            if let Some(session) = session {
                wire.on_call_succeeded(method, session);
            }
            Ok(reply::success(call.status, result))
        }
        Ok(Err(error)) => Ok(reply::failure(&error)),
        Err(error) => reply::refused(error),
    }
}

/// The `cwd` for a session whose caller gave none.
async fn workspace(
    agent_capabilities: Option<&AgentCapabilities>,
    http: &Http,
) -> Result<String, Error> {
    if let Some(cwd) =
        agent_capabilities.and_then(AgentCapabilities::workspace).or(http.endpoint().workspace())
    {
        return Ok(cwd.to_owned());
    }
    let ask =
        async { collect(http.send(http.request(Method::GET, "/capabilities")?).await?).await };
    let capabilities = http.while_reachable(ask).await?.into_body();
    let capabilities = String::from_utf8_lossy(&capabilities);
    let cwd = Object::parse(&capabilities).unwrap_or_default().read("workspaceCwd");
    cwd.ok_or_else(|| Error::other("ACP needs a `cwd`, and the daemon doesn't name its workspace"))
}

/// Creates or restores a session over REST, which applies all that is asked before the session
/// can run anything, and then makes it this connection's.
async fn plain_then_resume(
    wire: Arc<dyn AcpWire>,
    call: RpcCall<'_>,
    mut request: Request<Bytes>,
    asked: &str,
) -> Result<Response<Bytes>, Error> {
    let http = &wire.link().http;
    let mut asked = Object::parse(asked.trim_start_matches('\u{feff}')).unwrap_or_default();
    // ACP always creates a new session. REST would by default join the shared one and change it.
    if call.session.is_none() && asked.get("sessionScope").is_none() {
        asked.set("sessionScope", quote("thread"));
    }
    if let (None, Some(cwd)) = (asked.get("cwd"), http.endpoint().workspace()) {
        asked.set("cwd", quote(cwd));
    }
    *request.body_mut() = asked.to_string().into();
    request.headers_mut().remove(CONTENT_LENGTH);
    let response = http.forward(request).await?;
    if !response.status().is_success() {
        return Ok(response);
    }

    let answer = String::from_utf8_lossy(response.body());
    let answer = Object::parse(&answer).unwrap_or_default();
    let session = answer.read::<String>("sessionId").or_else(|| call.session.clone());
    let session = session.ok_or_else(|| Error::other("the daemon's answer names no session"))?;
    let mut params = Object::default();
    params.set("sessionId", quote(&session));
    if let Some(cwd) = answer.get("workspaceCwd") {
        params.set("cwd", cwd);
    }
    let (status, named) = (response.status(), Some(session.clone()));
    let resume = RpcCall { method: RESUME, status, session: named, params, opens_session: true };
    match perform(Arc::clone(&wire), resume).await {
        Ok(resumed) if resumed.status().is_success() => {
            let resumed = String::from_utf8_lossy(resumed.body());
            let mut both = Object::parse(&resumed).unwrap_or_default();
            both.merge(answer);
            Ok(reply::success(status, both.to_string()))
        }
        failure => {
            // Close the new session: the caller never learns its id, and it would count against the
            // daemon's session limit.
            if call.session.is_none()
                && answer.read("attached") == Some(false)
                && let Ok(close) = http.request(
                    Method::DELETE,
                    &format!("/session/{}", encode_path_segment(&session)?),
                )
            {
                _ = close.timeout(CLEANUP_TIMEOUT).send().await;
            }
            failure
        }
    }
}
