//! All of a daemon's sockets: accepting them, and closing those that time out.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::FutureExt;
use tokio::net::TcpStream;
use tokio::sync::watch;

use super::delays::Delays;
use super::socket::{HttpPhase, Socket};
use crate::journal::Trace;
use crate::{Channel, Config, Cut, Framing, Reach, lock};

/// Node waits a second longer than its `Keep-Alive` header says.
const KEEP_ALIVE_TIMEOUT: Duration = Duration::from_secs(6);
const REQUEST_HEAD_TIMEOUT: Duration = Duration::from_secs(60);
const REQUEST_TIMEOUT_RESPONSE: &[u8] =
    b"HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n";
/// About when Linux gives up on a peer that it can't reach.
const BLACK_HOLE_TIMEOUT: Duration = Duration::from_secs(15 * 60);
const MAX_RECORDED_ATTEMPTS: usize = 100_000;

pub(crate) struct Network {
    pub(super) trace: Arc<Trace>,
    pub(crate) delays: Arc<Delays>,
    max_sockets: Option<usize>,
    changes: watch::Sender<()>,
    state: Mutex<NetworkState>,
}

#[derive(Default)]
struct NetworkState {
    /// The open sockets, and black-holed ones that were closed but whose peers must not find out.
    sockets: BTreeMap<usize, Arc<Socket>>,
    reach: Reach,
    framing: Framing,
    accepted: usize,
    attempts: Vec<Instant>,
    troubles: BTreeSet<String>,
}

impl NetworkState {
    fn open(&self) -> impl Iterator<Item = &Arc<Socket>> {
        self.sockets.values().filter(|socket| socket.is_open())
    }

    fn note_attempt(&mut self) {
        if self.attempts.len() < MAX_RECORDED_ATTEMPTS {
            self.attempts.push(Instant::now());
        }
    }
}

impl Network {
    pub(crate) fn new(config: &Config, trace: Arc<Trace>, changes: watch::Sender<()>) -> Self {
        let max_sockets = config.max_sockets.filter(|&most| most > 0);
        let delays = Arc::new(Delays::new(trace.clone()));
        Self { trace, delays, max_sockets, changes, state: Mutex::default() }
    }

    /// The open sockets of `Channel::All` or `Channel::Idle`. Other channels are made of streams.
    pub(crate) fn sockets(&self, channel: Channel) -> Vec<Arc<Socket>> {
        let belongs = |socket: &&Arc<Socket>| match channel {
            Channel::All => true,
            Channel::Idle => matches!(socket.phase(), HttpPhase::Idle),
            _ => false,
        };
        lock(&self.state).open().filter(belongs).cloned().collect()
    }

    pub(crate) fn accepted(&self) -> usize {
        lock(&self.state).accepted
    }

    pub(crate) fn attempts(&self) -> Vec<Instant> {
        lock(&self.state).attempts.clone()
    }

    pub(crate) fn troubles(&self) -> Vec<String> {
        lock(&self.state).troubles.iter().cloned().collect()
    }

    pub(super) fn record_error(&self, error: String) {
        lock(&self.state).troubles.insert(error);
    }

    pub(crate) fn framing(&self) -> Framing {
        lock(&self.state).framing
    }

    pub(crate) fn set_framing(&self, framing: Framing) {
        lock(&self.state).framing = framing;
    }

    pub(crate) fn set_reach(&self, reach: Reach) {
        let mut state = lock(&self.state);
        state.reach = reach;
        if reach != Reach::Up {
            state.attempts.clear();
        }
        if matches!(reach, Reach::Up | Reach::Gateway { .. }) {
            state.open().for_each(|socket| socket.resume());
        }
    }

    /// Resets every socket, and refuses new ones.
    pub(crate) fn stop(&self) {
        let mut state = lock(&self.state);
        state.reach = Reach::Refuse;
        std::mem::take(&mut state.sockets).values().for_each(|socket| socket.cut(Cut::Reset));
    }

    pub(super) fn admit(&self, stream: TcpStream) -> Option<Arc<Socket>> {
        let mut state = lock(&self.state);
        let reach = state.reach;
        state.accepted += 1;
        if matches!(reach, Reach::Refuse | Reach::Stall) {
            state.note_attempt();
        }
        self.changes.send_replace(());
        let socket = Arc::new(Socket::new(state.accepted, stream, reach == Reach::Stall));
        if reach == Reach::Refuse {
            self.cut(&socket, Cut::Reset, "refused");
        } else if self.max_sockets.is_some_and(|most| state.open().count() >= most) {
            self.cut(&socket, Cut::Close, "closed, as too many sockets are open");
        } else {
            state.sockets.insert(socket.number, socket.clone());
            return Some(socket);
        }
        None
    }

    /// If a gateway answers in the daemon's place, counts a request, and gives the status and the
    /// `Retry-After` of the answer.
    pub(crate) fn gateway_refusal(&self) -> Option<(u16, Option<u32>)> {
        let mut state = lock(&self.state);
        let Reach::Gateway { status, retry_after } = state.reach else { return None };
        state.note_attempt();
        self.changes.send_replace(());
        Some((status, retry_after))
    }

    pub(super) fn mark_idle(&self, socket: &Socket) {
        socket.enter(HttpPhase::Idle);
        self.changes.send_replace(());
    }

    pub(super) fn close(&self, socket: &Socket) {
        socket.close();
        if socket.black_holed_since().is_none() {
            lock(&self.state).sockets.remove(&socket.number);
        }
        self.changes.send_replace(());
    }

    /// Applies Node's timers, and the proxy's.
    pub(super) fn tick(&self) {
        let mut state = lock(&self.state);
        let Framing { idle_ms, idle_cut, .. } = state.framing;
        let is_idle = |quiet| idle_ms.is_some_and(|ms| quiet >= Duration::from_millis(ms));
        for socket in state.open() {
            let quiet = socket.quiet_for();
            match socket.phase() {
                _ if is_idle(quiet) && !socket.was_cut() => {
                    self.cut(socket, idle_cut, &format!("{idle_cut} by the proxy, as it was idle"));
                }
                HttpPhase::Idle if quiet >= KEEP_ALIVE_TIMEOUT => {
                    self.cut(socket, Cut::Close, "closed, as its keep-alive time is over");
                }
                HttpPhase::Head(since) if since.elapsed() >= REQUEST_HEAD_TIMEOUT => {
                    socket.write_all(REQUEST_TIMEOUT_RESPONSE).now_or_never();
                    self.cut(socket, Cut::Close, "408, as no request came in time");
                }
                _ => {}
            }
        }
        state.sockets.retain(|_, socket| {
            socket.is_open()
                || socket.black_holed_since().is_some_and(|at| at.elapsed() < BLACK_HOLE_TIMEOUT)
        });
    }

    fn cut(&self, socket: &Socket, how: Cut, why: &str) {
        self.trace.outbound(("tcp", socket.number), &[why]);
        socket.cut(how);
    }
}
