//! The handle through which a test starts, scripts and observes a daemon.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::event::Origin;
use crate::state::SharedState;
use crate::{
    Answer, Channel, Config, Event, Frame, Framing, Keep, Operation, Order, Reach, ScriptError,
    Stage, Target, http, json, net,
};

/// How often the daemon checks its timers.
const TIMER_INTERVAL: Duration = Duration::from_millis(250);

/// A running daemon. Dropping it ends its tasks and sockets.
///
/// Stimuli never block, and keep their order with all other frames of the same stream. Unless
/// [`Config`] says otherwise, a slow consumer is evicted only when 256 MiB are queued for it.
pub struct FakeDaemon {
    pub(crate) shared: SharedState,
    url: String,
    task: JoinHandle<()>,
}

impl FakeDaemon {
    /// Starts serving on `127.0.0.1`, on the current Tokio runtime.
    pub async fn start(mut config: Config) -> io::Result<Self> {
        config.prefix = config.prefix.as_deref().map(checked_prefix).transpose()?;
        let port = config.port;
        let tcp = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on 127.0.0.1:{port}: {error}"))
        })?;
        let url = format!("http://{}{}", tcp.local_addr()?, config.prefix.as_deref().unwrap_or(""));
        let shared = SharedState::new(config);
        let task = tokio::spawn(serve(tcp, shared.clone()));
        Ok(Self { shared, url, task })
    }

    /// The base URL, with the prefix and no trailing slash.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Keeps back part of the answer to the next `times` requests for `op`, or to all until
    /// released. Later requests are served meanwhile. Here and below, `op` is an [`Op`](crate::Op),
    /// or the [`Target`] of any route or method.
    pub fn hold(&self, op: impl Into<Target>, stage: Stage, times: Option<usize>) {
        self.shared.lock().rules.add_hold(op.into(), stage, times);
    }

    /// Lets held answers go, and returns how many.
    pub fn release(&self, op: impl Into<Target>, order: Order) -> usize {
        self.shared.lock().release(&op.into(), order)
    }

    /// Gives `answer` in place of performing the next `times` requests for `op`, or all of them.
    /// They are still journalled, and can be held. Several answers for one `op` apply in order.
    pub fn answer(&self, op: impl Into<Target>, answer: Answer, times: Option<usize>) {
        self.shared.lock().rules.add_answer(op.into(), answer, times);
    }

    /// The holds and answers that have applied to no request. They are numbered together from 0, in
    /// the order in which they were given.
    pub fn unfired(&self) -> Vec<usize> {
        self.shared.lock().rules.unfired()
    }

    /// On ACP over HTTP, sends replies to `op` on the session's or the connection's stream.
    pub fn reroute(&self, op: impl Into<Target>, to: Channel) {
        self.shared.lock().rules.reroute(op.into(), to);
    }

    /// Sets the framing of all frames from now on, on open and future streams.
    pub fn set_framing(&self, framing: Framing) {
        self.shared.lock().set_framing(framing);
    }

    /// Decides what happens to new connections. The port stays bound, and open sockets stay open.
    pub fn set_reachable(&self, reach: Reach) {
        self.shared.network.set_reach(reach);
    }

    /// Publishes an event in a session, or in every session, and returns the id that it got in the
    /// one session. A `permission_request` with a `requestId` can then be voted on.
    pub fn emit(&self, session: Option<&str>, event: Event) -> Result<Option<u64>, ScriptError> {
        let mut state = self.shared.lock();
        let Some(session) = session else {
            state.publish_everywhere(&event, &Origin::default());
            return Ok(None);
        };
        state.emit(session, event, None)
    }

    /// Publishes an event whole in the ring, but gives live streams only part of its frame. Those
    /// streams then stay silent, so sever them next.
    pub fn emit_cut_short(
        &self,
        session: &str,
        event: Event,
        keep: Keep,
    ) -> Result<Option<u64>, ScriptError> {
        self.shared.lock().emit(session, event, Some(keep))
    }

    /// Starts the session's events on each WebSocket that owns it, as a request that names it would.
    pub fn attach(&self, session: &str) {
        let mut state = self.shared.lock();
        let websockets = state.streams.iter().filter(|(_, it)| it.outbox().is_websocket());
        for serial in Vec::from_iter(websockets.map(|(serial, _)| serial)) {
            state.attach_to_websocket(serial, session);
        }
    }

    /// Puts `text` as it is on the session's SSE streams, and as one message on its WebSockets.
    pub fn send_raw(&self, session: &str, bytes: impl AsRef<[u8]>) -> Result<(), ScriptError> {
        self.shared
            .lock()
            .sessions
            .scripted(session)?
            .event_log
            .listeners()
            .for_each(|outbox| outbox.send_raw(bytes.as_ref()));
        Ok(())
    }

    /// As [`send_raw`](Self::send_raw), on the ACP connections' own streams.
    pub fn send_raw_to_connections(&self, bytes: impl AsRef<[u8]>) -> Result<(), ScriptError> {
        self.shared.lock().rpc_outboxes(None)?.iter().for_each(|it| it.send_raw(bytes.as_ref()));
        Ok(())
    }

    /// Sends a well-framed JSON-RPC message with no SSE id, on the session's ACP streams or on the
    /// connection streams. A WebSocket is both.
    pub fn send_rpc(&self, session: Option<&str>, message: &Value) -> Result<(), ScriptError> {
        let json = json::write(message);
        self.shared.lock().rpc_outboxes(session)?.iter().for_each(|outbox| outbox.send_json(&json));
        Ok(())
    }

    /// Starts a frame of at least `bytes` bytes on the session's streams, and never ends it.
    pub fn flood(&self, session: &str, bytes: usize) -> Result<(), ScriptError> {
        self.shared
            .lock()
            .sessions
            .scripted(session)?
            .event_log
            .listeners()
            .for_each(|outbox| outbox.flood(bytes));
        Ok(())
    }

    /// Ends the running turn, as if the model had stopped for `stop_reason`.
    pub fn finish_turn(&self, session: &str, stop_reason: &str) -> Result<(), ScriptError> {
        self.shared.lock().finish_turn(session, stop_reason)
    }

    /// Kills the agent's process, and so every session. Running turns fail. Then REST and WebSocket
    /// get `session_died`, and the streams of ACP over HTTP just end. A session that was prompted can
    /// be loaded again, with a new epoch.
    pub fn kill_agent(&self) {
        self.shared.lock().kill_agent();
    }

    /// Fires the long timers now, unless [`Config`] turns them off. Sessions with no stream and no turn
    /// are unloaded, connections with no stream end, and permission requests are cancelled.
    pub fn expire(&self) {
        self.shared.lock().expire_idle(None);
    }

    /// Waits until all that is queued on streams has been written to their sockets.
    pub async fn drained(&self) {
        let flush_markers = self.shared.lock().flush_markers();
        futures::future::join_all(flush_markers).await;
    }

    /// The newest 10,000 operations, in order of arrival.
    pub fn operations(&self) -> Vec<Operation> {
        self.shared_operations().into_iter().map(Arc::unwrap_or_clone).collect()
    }

    /// As [`operations`](Self::operations), without copying them. Use it to poll a long journal.
    pub fn shared_operations(&self) -> Vec<Arc<Operation>> {
        self.shared.lock().journal.operations()
    }

    /// The newest 2,000 lines of the wire trace. The token never appears in them.
    pub fn frames(&self) -> Vec<Frame> {
        self.shared.trace.frames()
    }

    /// As [`frames`](Self::frames), but each line is given only once.
    pub fn take_frames(&self) -> Vec<Frame> {
        self.shared.trace.take_frames()
    }

    /// How many connections of this kind are open now. One whose answer is held counts.
    pub fn open(&self, channel: Channel) -> usize {
        self.shared.lock().open(channel)
    }

    /// How many TCP connections were ever accepted, refused ones too.
    pub fn accepted(&self) -> usize {
        self.shared.network.accepted()
    }

    /// What went wrong in the daemon itself, such as running out of file descriptors. A client that
    /// failed meanwhile may not be at fault.
    pub fn troubles(&self) -> Vec<String> {
        self.shared.network.troubles()
    }

    /// Ticks when [`operations`](Self::operations), [`open`](Self::open) or
    /// [`accepted`](Self::accepted) may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.shared.lock().journal.watch()
    }
}

impl Drop for FakeDaemon {
    fn drop(&mut self) {
        self.task.abort();
        self.shared.lock().stop();
    }
}

impl fmt::Debug for FakeDaemon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FakeDaemon").field("url", &self.url).finish_non_exhaustive()
    }
}

async fn serve(tcp: TcpListener, shared: SharedState) {
    let handler_state = shared.clone();
    let handle = move |socket, request| http::handle(handler_state.clone(), socket, request);
    let server = net::serve(tcp, shared.network.clone(), handle);
    let timers = async {
        loop {
            tokio::time::sleep(TIMER_INTERVAL).await;
            shared.lock().tick(Instant::now());
        }
    };
    tokio::select! {
        () = server => {}
        () = timers => {}
    }
}

/// Gives a prefix one leading slash and no trailing one.
fn checked_prefix(prefix: &str) -> io::Result<String> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "/-_.~%".contains(c);
    if let Some(odd) = prefix.chars().find(|&c| !plain(c)) {
        let message = format!("the prefix {prefix:?} holds {odd:?}, which must be percent-encoded");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    Ok(prefix.split('/').filter(|part| !part.is_empty()).flat_map(|part| ["/", part]).collect())
}
