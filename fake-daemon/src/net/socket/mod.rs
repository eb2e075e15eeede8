//! A TCP connection that hyper reads and writes, and that the script can cut under it.

mod hyper_io;

use std::future::poll_fn;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

use bytes::{Buf, BytesMut};
use tokio::io::AsyncWrite;
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep_until};
use tokio_util::sync::DropGuard;

pub(super) use self::hyper_io::HyperIo;
use super::delays::Path;
use crate::{Cut, Direction, lock};

/// A fault stops waiting for a peer with full buffers that reads nothing for this many checks.
/// Counting checks, not time, keeps a starved process from being taken for such a peer.
const MAX_BLOCKED_CHECKS: u32 = 20;
const BLOCKED_CHECK_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Socket {
    pub(crate) number: usize,
    /// The daemon's port.
    pub(crate) port: u16,
    inner: Mutex<Inner>,
}

/// Where an HTTP connection stands between its requests.
#[derive(Clone, Copy, Default)]
pub(super) enum HttpPhase {
    /// It has been waiting for a complete request head since this instant.
    Head(Instant),
    /// A request is being served, or the socket is upgraded or stalled.
    #[default]
    Busy,
    /// It is kept alive for another request.
    Idle,
}

#[derive(Default)]
struct Inner {
    stream: Option<TcpStream>,
    cut: bool,
    /// When it was cut with `Cut::BlackHole`.
    black_holed_at: Option<Instant>,
    /// A black-holed stream that the daemon has closed. It is kept because dropping it would tell
    /// the peer.
    black_holed_stream: Option<TcpStream>,
    phase: HttpPhase,
    last_byte: Option<Instant>,
    stalled: bool,
    /// What arrived during a stall. Reading it is the only way to notice the peer's close.
    stalled_input: BytesMut,
    /// A response is on its way to hyper.
    response_pending: bool,
    /// hyper holds bytes that it hasn't flushed.
    unflushed: bool,
    /// The last write found the kernel's buffer full.
    blocked: bool,
    written: usize,
    /// The path of the latest exchange, unless that is a bystander's.
    path: Option<Path>,
    /// The delay that the next write is waiting out.
    late_write: Option<Pin<Box<Sleep>>>,
    /// If set, shutting down waits for the peer to close first. Dropped when the socket closes.
    lingering: Option<DropGuard>,
    reader: Option<Waker>,
    writer: Option<Waker>,
    flush_waiters: Vec<Waker>,
}

impl Inner {
    fn stream(&mut self) -> io::Result<Pin<&mut TcpStream>> {
        self.stream.as_mut().map(Pin::new).ok_or_else(|| io::ErrorKind::ConnectionAborted.into())
    }

    fn close(&mut self) {
        if let Some(stream) = self.stream.take().filter(|_| self.black_holed_at.is_some()) {
            self.black_holed_stream = Some(stream);
        }
    }

    fn note_input(&mut self) {
        let now = Instant::now();
        self.last_byte = Some(now);
        if matches!(self.phase, HttpPhase::Idle) {
            self.phase = HttpPhase::Head(now);
        }
    }

    /// Ready once these bytes may be written.
    fn poll_delay(&mut self, cx: &mut Context<'_>, bytes: usize) -> Poll<()> {
        if self.late_write.is_none() {
            let until = self.path.as_ref().and_then(|it| it.enter(Direction::Response, bytes));
            self.late_write = until.map(|until| Box::pin(sleep_until(until)));
        }
        if let Some(delay) = self.late_write.as_mut().filter(|_| self.stream.is_some()) {
            self.writer = Some(cx.waker().clone());
            ready!(delay.as_mut().poll(cx));
        }
        self.late_write = None;
        Poll::Ready(())
    }

    fn wake_all(&mut self) {
        if self.stream.is_none() || self.cut {
            self.lingering = None;
        }
        let io = self.reader.take().into_iter().chain(self.writer.take());
        io.chain(self.flush_waiters.drain(..)).for_each(Waker::wake);
    }
}

impl Socket {
    pub(crate) fn new(number: usize, stream: TcpStream, stalled: bool) -> Self {
        let now = Instant::now();
        let phase = if stalled { HttpPhase::Busy } else { HttpPhase::Head(now) };
        let port = stream.local_addr().map_or(0, |address| address.port());
        let (stream, last_byte) = (Some(stream), Some(now));
        let inner = Inner { stream, stalled, phase, last_byte, ..Inner::default() };
        Self { number, port, inner: Mutex::new(inner) }
    }

    pub(crate) fn is_open(&self) -> bool {
        lock(&self.inner).stream.is_some()
    }

    /// Whether the daemon, rather than the peer, ended it.
    pub(crate) fn was_cut(&self) -> bool {
        lock(&self.inner).cut
    }

    pub(super) fn black_holed_since(&self) -> Option<Instant> {
        lock(&self.inner).black_holed_at
    }

    pub(super) fn phase(&self) -> HttpPhase {
        lock(&self.inner).phase
    }

    pub(super) fn enter(&self, phase: HttpPhase) {
        let mut inner = lock(&self.inner);
        (inner.phase, inner.last_byte) = (phase, Some(Instant::now()));
    }

    /// How long it has carried no byte, though none waited to be written.
    pub(super) fn quiet_for(&self) -> Duration {
        let inner = lock(&self.inner);
        inner.last_byte.filter(|_| !inner.blocked).map_or(Duration::ZERO, |last| last.elapsed())
    }

    pub(crate) fn set_path(&self, path: Option<Path>) {
        lock(&self.inner).path = path;
    }

    /// How late the next write will be.
    pub(super) fn coming_delay(&self) -> Duration {
        lock(&self.inner).path.as_ref().map_or(Duration::ZERO, Path::response_delay)
    }

    /// Waits until a message of this size from the client has arrived, which is at once unless it
    /// is late.
    pub(crate) async fn arrival(&self, bytes: usize) {
        let path = lock(&self.inner).path.clone();
        if let Some(until) = path.and_then(|it| it.enter(Direction::Request, bytes)) {
            sleep_until(until).await;
        }
    }

    /// Writes directly, bypassing hyper, which must have nothing to write itself.
    pub(crate) async fn write_all(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let count = poll_fn(|cx| self.poll_write(cx, &[IoSlice::new(bytes)])).await?;
            bytes.advance(count);
        }
        Ok(())
    }

    pub(crate) fn resume(&self) {
        let mut inner = lock(&self.inner);
        if std::mem::take(&mut inner.stalled) {
            inner.phase = HttpPhase::Head(Instant::now());
            inner.wake_all();
        }
    }

    /// Cuts it now, whatever is still queued.
    pub(crate) fn cut(&self, how: Cut) {
        let mut inner = lock(&self.inner);
        inner.cut = true;
        match how {
            Cut::BlackHole => inner.black_holed_at = Some(Instant::now()),
            Cut::Reset => {
                inner.black_holed_at = None;
                inner.stream = inner.stream.take().or(inner.black_holed_stream.take());
            }
            _ => {}
        }
        // An error here means that the peer has already gone.
        if inner.black_holed_at.is_none()
            && let Ok(stream) = inner.stream()
        {
            if how == Cut::Reset {
                let _ = stream.set_zero_linger();
            } else {
                let _ = stream.poll_shutdown(&mut Context::from_waker(Waker::noop()));
            }
        }
        if !matches!(how, Cut::HalfClose | Cut::BlackHole) {
            inner.close();
        }
        inner.wake_all();
    }

    pub(super) fn close(&self) {
        let mut inner = lock(&self.inner);
        inner.close();
        inner.wake_all();
    }

    pub(super) fn linger(&self, until_closed: DropGuard) {
        lock(&self.inner).lingering = Some(until_closed);
    }

    /// Notes that a response has left the core, so that a cut waits for it.
    pub(crate) fn mark_response_pending(&self) {
        lock(&self.inner).response_pending = true;
    }

    /// Notes that bytes were handed to the writer, and count as queued until its next flush.
    pub(crate) fn mark_unflushed(&self) {
        let mut inner = lock(&self.inner);
        inner.response_pending = false;
        inner.unflushed = true;
    }

    /// Waits until all that was handed over is in the kernel, or the socket is gone.
    pub(crate) async fn flushed(&self) {
        poll_fn(|cx| {
            let mut inner = lock(&self.inner);
            if inner.stream.is_none() || !(inner.response_pending || inner.unflushed) {
                return Poll::Ready(());
            }
            if !inner.flush_waiters.iter().any(|waker| waker.will_wake(cx.waker())) {
                inner.flush_waiters.push(cx.waker().clone());
            }
            Poll::Pending
        })
        .await;
    }

    /// Waits until the peer has stopped reading what the daemon wants to write.
    pub(crate) async fn peer_stopped_reading(&self) {
        let (mut before, mut checks) = (None, 0);
        while checks < MAX_BLOCKED_CHECKS {
            tokio::time::sleep(BLOCKED_CHECK_INTERVAL).await;
            let inner = lock(&self.inner);
            let now = inner.blocked.then_some(inner.written);
            checks = if now.is_some() && now == before { checks + 1 } else { 0 };
            before = now;
        }
    }

    fn poll_write(&self, cx: &mut Context<'_>, slices: &[IoSlice<'_>]) -> Poll<io::Result<usize>> {
        let mut inner = lock(&self.inner);
        if inner.cut && inner.stream.is_some() {
            // Half closed or dead: an error would make hyper close the socket.
            inner.blocked = false;
            return Poll::Ready(Ok(slices.iter().map(|slice| slice.len()).sum()));
        }
        ready!(inner.poll_delay(cx, slices.iter().map(|slice| slice.len()).sum()));
        let poll = inner.stream()?.poll_write_vectored(cx, slices);
        inner.blocked = poll.is_pending();
        match poll {
            Poll::Ready(Ok(count)) => {
                inner.written += count;
                inner.last_byte = Some(Instant::now());
            }
            Poll::Pending => inner.writer = Some(cx.waker().clone()),
            Poll::Ready(Err(_)) => {}
        }
        poll
    }
}
