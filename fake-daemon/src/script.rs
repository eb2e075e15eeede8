//! The types with which a test scripts the daemon.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

/// The part of an answer that a hold keeps back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stage {
    /// The operation is performed and its reply waits: the HTTP head, the 101 or the JSON-RPC
    /// response. Where the reply ends a turn, `turn_complete` or `turn_error` waits behind it.
    #[default]
    Reply,
    /// On ACP over HTTP, the POST's 202 waits, while the operation's reply goes out.
    Ack,
    /// The HTTP head is sent, and the body waits.
    Body,
}

/// Which held answers to let go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Order {
    /// All, oldest first. Lifts the hold too.
    #[default]
    All,
    /// All, newest first. Lifts the hold too.
    Reversed,
    /// Just the oldest.
    Oldest,
    /// Just the newest.
    Newest,
}

/// A kind of open connection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Channel {
    /// Every TCP socket, idle ones too.
    #[default]
    All,
    /// A session's SSE stream, on REST or ACP over HTTP.
    SessionStream,
    /// The SSE stream of an ACP connection.
    ConnectionStream,
    /// A WebSocket.
    Websocket,
    /// A socket that waits between two HTTP requests, as in a client's pool.
    Idle,
}

/// A way to end a connection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cut {
    /// A TCP reset.
    #[default]
    Reset,
    /// A FIN, with no end of body and no close frame.
    Close,
    /// A FIN, after which the daemon goes on reading.
    HalfClose,
    /// Good order: the last chunk, or a WebSocket close with 1000.
    End,
    /// A WebSocket close with this code; elsewhere the same as `close`.
    Code(u16),
    /// The path goes dead: nothing more passes either way, and neither end is told. Only a
    /// later `reset` gets through.
    BlackHole,
}

/// What a client meets when it tries to reach the daemon.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reach {
    /// It is served.
    #[default]
    Up,
    /// New connections are reset at once.
    Refuse,
    /// New connections are accepted, and not served until the daemon is up again.
    Stall,
    /// A proxy answers every request with an error page, on new and old connections alike.
    #[serde(rename_all = "camelCase")]
    Gateway {
        /// The page's status.
        #[serde(deserialize_with = "error_status")]
        #[schemars(range(min = 400, max = 599))]
        status: u16,
        /// The seconds in its `Retry-After` header.
        #[serde(default)]
        retry_after: Option<u32>,
    },
}

fn error_status<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    match u16::deserialize(deserializer)? {
        status @ 400..600 => Ok(status),
        other => Err(D::Error::custom(format!("a gateway's status is 400 to 599, not {other}"))),
    }
}

/// How much of a frame is sent when it is cut short.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Keep {
    /// Half of its payload, which is past its id line.
    #[default]
    Half,
    /// All but SSE's blank line, or a WebSocket's final fragment.
    AllButTheEnd,
}

/// What the daemon does in place of performing an operation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Answer {
    /// A success: REST's body under the operation's usual status, or ACP's `result`.
    Result(Value),
    /// A failure, as each wire tells it.
    Error {
        /// The HTTP status.
        #[serde(default = "internal_status")]
        status: u16,
        /// REST's JSON body.
        #[serde(default = "internal_body")]
        body: Value,
        /// ACP's `error` object.
        #[serde(default = "internal_rpc")]
        rpc: Value,
    },
    /// A raw HTTP response. A message that came on a WebSocket is performed as usual. A 101 for an
    /// upgrade opens the WebSocket, and gets the right `Sec-WebSocket-Accept` unless it has one.
    Http {
        /// The status.
        #[serde(default = "ok_status")]
        status: u16,
        /// The headers.
        #[serde(default)]
        headers: BTreeMap<String, String>,
        /// The body.
        #[serde(default)]
        body: String,
        /// Makes the body trickle on for ever.
        #[serde(default)]
        endless: bool,
    },
    /// No answer: the socket that brought the request is cut.
    Drop(Cut),
    /// Bytes in place of the whole HTTP response, after which the socket is cut. A message that came
    /// on a WebSocket is performed as usual.
    Raw {
        /// The bytes, from the status line on.
        text: String,
        /// How the socket is cut; `close` by default.
        #[serde(default = "close")]
        then: Cut,
    },
}

fn close() -> Cut {
    Cut::Close
}

fn ok_status() -> u16 {
    200
}

fn internal_status() -> u16 {
    500
}

fn internal_body() -> Value {
    json!({"error": "Internal error"})
}

fn internal_rpc() -> Value {
    json!({"code": -32603, "message": "Internal error"})
}

/// Why a scripted stimulus could not be applied.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScriptError {
    /// No session with this id is loaded.
    #[error("the daemon has no loaded session {0:?}")]
    UnknownSession(String),
    /// The session with this id has no turn running.
    #[error("session {0:?} has no turn running")]
    NoTurn(String),
}
