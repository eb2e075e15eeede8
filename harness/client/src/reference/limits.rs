//! Every bound on memory and on waiting. `docs/reference/client-limits.md` states them for users.

use std::time::Duration;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// The largest SSE frame or WebSocket message that is read.
pub(crate) const MAX_FRAME_BYTES: usize = 16 * MIB;
/// The daemon closes a WebSocket that sends a larger message.
pub(crate) const MAX_SENT_MESSAGE_BYTES: usize = 10 * MIB;
/// The largest HTTP response body that is read.
pub(crate) const MAX_BODY_BYTES: usize = 32 * MIB;
/// How much of a refusal's body is kept.
pub(crate) const MAX_ERROR_BODY_BYTES: usize = 64 * KIB;
/// A subscriber's backlog at which the reader waits for it.
pub(crate) const BACKPRESSURE_BYTES: usize = 256 * KIB;
/// The backlog at which a subscriber, or a WebSocket that can't be written to, is failed.
pub(crate) const MAX_BACKLOG_BYTES: usize = 32 * MIB;

/// The most requests in flight that are younger than [`STALL_TIMEOUT`].
pub(crate) const MAX_BURST_REQUESTS: usize = 64;
/// The most requests in flight. The daemon drops every socket past its 256th.
pub(crate) const MAX_CONCURRENT_REQUESTS: usize = 224;
/// The most idle sockets that a pool keeps.
pub(crate) const MAX_IDLE_SOCKETS: usize = 32;

/// How long a shared reader waits for one subscriber before it reads on.
pub(crate) const SLOW_SUBSCRIBER_WAIT: Duration = Duration::from_millis(250);
/// How long a step that should be quick, such as a request or a close, may hold up what waits for
/// it.
pub(crate) const STALL_TIMEOUT: Duration = Duration::from_millis(500);
/// The time limit for opening an ACP connection.
pub(crate) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(30);
/// The time limit for cleanup requests after a caller has left, and for events that should already
/// be on their way.
pub(crate) const CLEANUP_TIMEOUT: Duration = Duration::from_secs(2);
/// The time limit for one attempt to connect, when negotiating or reconnecting.
pub(crate) const CONNECT_ATTEMPT_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest that a pool keeps an idle socket. Node closes one after 5 s, and a request that
/// races that close is lost.
pub(crate) const POOL_IDLE_TIMEOUT: Duration = Duration::from_secs(4);
/// How long to wait, after a stream is reopened, for a reply that may have been lost with the old
/// one.
pub(crate) const LOST_REPLY_TIMEOUT: Duration = Duration::from_secs(2);
