//! How a daemon is set up, and how it lays frames on the wire.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a daemon is set up. Start from the default and change its fields.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Config {
    /// The bearer token that everything but `/health` needs. `None` turns the check off.
    #[serde(skip)]
    pub token: Option<String>,
    /// The loopback port; 0 picks a free one.
    #[serde(skip)]
    pub port: u16,
    /// The origins of the web pages that may call, such as `http://localhost:5173`. Others get 403.
    /// `None` ignores the `Origin` header.
    #[serde(skip)]
    pub allowed_origins: Option<Vec<String>>,
    /// A path such as `/a/b`. Everything is then served only under it.
    pub prefix: Option<String>,
    /// What `/capabilities` advertises; null leaves the field out. All three wires work regardless.
    pub transports: Option<Vec<String>>,
    /// How many events each session keeps for replay.
    pub ring_size: usize,
    /// Makes a REST prompt answer 200 with a `stopReason` when the turn ends, instead of 202.
    pub blocking_prompts: bool,
    /// How many event streams a session allows before REST refuses another with 429.
    pub max_streams: usize,
    /// On ACP over HTTP, keeps each reply back until the client has read its POST's 202, unless
    /// that is held. The real daemon lets the two race, so a client that mishandles an early reply
    /// fails at random. To learn when it has been read, the 202 says `Connection: close`.
    #[serde(skip)]
    pub replies_follow_202: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            token: None,
            port: 0,
            allowed_origins: None,
            prefix: None,
            transports: Some(vec!["rest".into()]),
            ring_size: 8000,
            blocking_prompts: false,
            max_streams: 64,
            replies_follow_202: false,
        }
    }
}

impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config")
            .field("token", &self.token.as_ref().map(|_| "<token>"))
            .field("port", &self.port)
            .field("allowed_origins", &self.allowed_origins)
            .field("prefix", &self.prefix)
            .field("transports", &self.transports)
            .field("ring_size", &self.ring_size)
            .field("blocking_prompts", &self.blocking_prompts)
            .field("max_streams", &self.max_streams)
            .field("replies_follow_202", &self.replies_follow_202)
            .finish()
    }
}

/// Legal ways to lay the same frames on the wire. The default is the real daemon's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Framing {
    /// What ends an SSE line.
    pub line_end: LineEnd,
    /// Bytes in each HTTP chunk, or in each TCP write of a WebSocket.
    pub chunk: Option<usize>,
    /// Starts each new SSE stream with a byte order mark, directly before its first `data` line.
    pub bom: bool,
    /// Puts SSE comments before frames and between their fields.
    pub comments: bool,
    /// Spreads JSON over several `data` lines, or pretty-prints it on a WebSocket.
    pub multiline: bool,
    /// Leaves out the space after an SSE field's colon.
    pub no_space: bool,
    /// Bytes in each WebSocket fragment. It splits UTF-8 characters too.
    pub fragment: Option<usize>,
    /// Sends WebSocket pings before messages and between their fragments.
    pub pings: bool,
}

/// What ends an SSE line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LineEnd {
    /// `\n`
    #[default]
    Lf,
    /// `\r\n`
    Crlf,
    /// `\r`
    Cr,
}
