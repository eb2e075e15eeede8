//! The one interface through which the runner reaches a subject, in this process or in another.

mod echo;
mod launcher;
mod local;
mod process;
pub(crate) mod protocol;
mod reply;
mod stdio;
pub(crate) mod subject;
mod typed;

use futures::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::echo::{EchoFailure, PROBES};
pub(crate) use self::launcher::Launcher;
use self::protocol::{Request, Response, Thrown};
pub(crate) use self::stdio::serve_stdio;
pub use self::typed::{Callbacks, TypedClient};

pub(crate) type DriverReply = BoxFuture<'static, Result<Value, RequestError>>;

pub(crate) trait Driver: Send + Sync {
    /// Delivers the request before any that is sent later, whether or not its reply is awaited.
    fn send(&self, request: Request) -> DriverReply;

    /// What the driver has logged since this was last asked.
    fn take_stderr(&self) -> String {
        String::new()
    }

    /// The driver's process id. `None` for a driver in this process.
    fn process(&self) -> Option<u32> {
        None
    }
}

/// Why a request has no result.
#[derive(Debug, Clone)]
pub(crate) enum RequestError {
    /// The transport threw, which may be just what the contract asks for.
    Thrown(Thrown),
    /// The client did what no case allows, though it threw nothing. Completes "the client …".
    Misbehaved(String),
    /// The driver itself failed, so nothing can be said of the transport. Completes "the driver …".
    Broken(String),
}

/// Decodes the result of a `fetch` that asked for these headers. A missing key is the driver's fault, and a bad value
/// the client's.
pub(crate) fn decode_response(result: Value, asked: &[String]) -> Result<Response, RequestError> {
    let key = ["status", "ok", "headers", "body"].into_iter().find(|key| result.get(key).is_none());
    let header = asked.iter().find(|name| result["read"].get(name).is_none());
    let header =
        header.map(|name| format!("`{name}` in `read`, which is null for an absent header"));
    let shown = || crate::util::json::brief(&result, 300);
    if let Some(missing) = key.map(|key| format!("field `{key}`")).or(header) {
        let how = format!(
            "broke the protocol in its result for `fetch`: missing {missing}, in {}",
            shown()
        );
        return Err(RequestError::Broken(how));
    }
    serde_path_to_error::deserialize(&result).map_err(|cause| {
        RequestError::Misbehaved(format!("returned a malformed response ({cause}): {}", shown()))
    })
}

/// Reads the result of `method`.
pub(crate) fn decode<T: DeserializeOwned>(method: &str, result: Value) -> Result<T, RequestError> {
    serde_path_to_error::deserialize(&result).map_err(|cause| {
        RequestError::Broken(format!(
            "broke the protocol in its result for `{method}`: {cause}, in {}",
            crate::util::json::brief(&result, 300)
        ))
    })
}
