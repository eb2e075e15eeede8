//! How a daemon is set up, and how it encodes frames.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Cut;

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
    /// So does a `Host` that isn't the daemon's own, with its port. `None` ignores both headers.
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
    /// How many sessions can be loaded before another gets 503. 0 is no limit, and so is `None`
    /// until [`use_real_limits`](Self::use_real_limits).
    pub max_sessions: Option<usize>,
    /// How many ACP connections there can be before `initialize` is refused. 0 and `None` are as
    /// for sessions.
    pub max_connections: Option<usize>,
    /// How many TCP connections can be open before another is closed at once. 0 and `None` are as
    /// for sessions.
    pub max_sockets: Option<usize>,
    /// How many prompts a session can have, running and queued, before another gets 503.
    pub max_pending_prompts: usize,
    /// How many unwritten events a stream can have before it is evicted. It is warned at three
    /// quarters. If this is set, REST's `?maxQueued=` overrides it. The real daemon's is 256.
    pub max_queued: Option<usize>,
    /// How many unwritten bytes a stream can have before it is evicted. The real daemon's is 2 MiB.
    pub max_queued_bytes: usize,
    /// How long an unused session or ACP connection lasts; 0 is for ever.
    pub idle_timeout_ms: u64,
    /// How long a permission request waits before it is cancelled; 0 is for ever.
    pub permission_timeout_ms: u64,
    /// A JSON merge patch on the result of ACP's `initialize`, such as `{"protocolVersion": 99}`.
    pub initialize: Option<Value>,
    /// On ACP over HTTP, keeps each reply back until the client has read its POST's 202, unless
    /// that is held. The real daemon lets the two race, so a client that mishandles an early reply
    /// fails at random. To learn when it has been read, the 202 says `Connection: close`.
    #[serde(skip)]
    pub replies_follow_202: bool,
    /// The same for REST: a turn's events wait until the client has read the 202 of its prompt.
    #[serde(skip)]
    pub events_follow_202: bool,
    /// Makes an emitted event a part of its session's running turn, whose `promptId` it then has.
    #[serde(skip)]
    pub emits_in_turn: bool,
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
            max_sessions: None,
            max_connections: None,
            max_sockets: None,
            max_pending_prompts: 5,
            max_queued: None,
            max_queued_bytes: 256 << 20,
            idle_timeout_ms: 30 * 60 * 1000,
            permission_timeout_ms: 0,
            initialize: None,
            replies_follow_202: false,
            events_follow_202: false,
            emits_in_turn: false,
        }
    }
}

impl Config {
    /// Gives the real daemon's values to the limits on sessions, ACP connections and sockets, where
    /// they aren't set.
    pub fn use_real_limits(&mut self) {
        self.max_sessions.get_or_insert(32);
        self.max_connections.get_or_insert(64);
        self.max_sockets.get_or_insert(256);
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
            .field("max_sessions", &self.max_sessions)
            .field("max_connections", &self.max_connections)
            .field("max_sockets", &self.max_sockets)
            .field("max_pending_prompts", &self.max_pending_prompts)
            .field("max_queued", &self.max_queued)
            .field("max_queued_bytes", &self.max_queued_bytes)
            .field("idle_timeout_ms", &self.idle_timeout_ms)
            .field("permission_timeout_ms", &self.permission_timeout_ms)
            .field("initialize", &self.initialize)
            .field("replies_follow_202", &self.replies_follow_202)
            .field("events_follow_202", &self.events_follow_202)
            .field("emits_in_turn", &self.emits_in_turn)
            .finish()
    }
}

/// Legal ways to lay the same frames on the wire, and what a proxy on the path does to them. The
/// default is the real daemon's way, with no proxy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Framing {
    /// What ends an SSE line.
    pub line_end: LineEnd,
    /// Bytes in each HTTP chunk, or in each TCP write of a WebSocket.
    pub chunk: Option<usize>,
    /// A wait before each `chunk`, which makes a stream slow.
    pub pause_ms: Option<u64>,
    /// Bytes in each HTTP chunk of a reply, which then has no `Content-Length`.
    pub reply_chunk: Option<usize>,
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
    /// Sends WebSocket messages as binary frames, which ACP has a client ignore.
    pub binary: bool,
    /// Sets the cookie `affinity=one` with each HTTP response, as a load balancer does.
    pub cookie: bool,
    /// Which replies and new SSE streams are compressed. A stream is flushed at each write.
    pub gzip: Gzip,
    /// Keeps an SSE stream's bytes back until this many have gathered, or it ends in good order.
    pub buffer: Option<usize>,
    /// Ends each SSE stream in good order after this many events with ids.
    pub recycle: Option<usize>,
    /// Cuts a socket that has carried no byte, either way, for this long.
    pub idle_ms: Option<u64>,
    /// How `idleMs` cuts it.
    pub idle_cut: Cut,
}

/// When a proxy compresses a response.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Gzip {
    /// Never, like the real daemon.
    #[default]
    Never,
    /// If the request's `Accept-Encoding` allows gzip.
    Asked,
    /// Whatever the request says.
    Always,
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
