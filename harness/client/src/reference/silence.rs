//! Detects a connection that has died silently, as when a NAT drops its mapping.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::{Stream, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

use crate::Error;

/// Silence is counted in timer ticks that pass while a read is pending. So a paused reader or a
/// suspended process adds one tick at most, and a successful read needn't read the clock.
const TICKS_PER_LIMIT: u32 = 9;

/// A source of bytes that fails when none has come for the limit, or up to one tick more.
pub(crate) struct SilenceTimeout<T> {
    inner: T,
    ticks: Interval,
    silent_ticks: u32,
}

impl<T> SilenceTimeout<T> {
    pub(crate) fn new(inner: T, limit: Duration) -> Self {
        let mut ticks =
            interval_at(Instant::now() + limit / TICKS_PER_LIMIT, limit / TICKS_PER_LIMIT);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { inner, ticks, silent_ticks: 0 }
    }

    fn check_silence<R>(&mut self, read: Poll<R>, cx: &mut Context<'_>) -> Poll<Result<R, Error>> {
        if read.is_ready() {
            self.silent_ticks = 0;
            return read.map(Ok);
        }
        while self.ticks.poll_tick(cx).is_ready() {
            self.silent_ticks += 1;
            if self.silent_ticks > TICKS_PER_LIMIT {
                return Poll::Ready(Err(silence_error(self.ticks.period() * TICKS_PER_LIMIT)));
            }
        }
        Poll::Pending
    }
}

pub(crate) fn silence_error(limit: Duration) -> Error {
    Error::closed(format!(
        "nothing came from the daemon for {limit:.0?}: the path is dead, or a proxy buffers it"
    ))
}

/// Runs `work`, which the daemon should answer at once. After `limit`, the connection counts as
/// dead.
pub(crate) async fn with_silence_timeout<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    tokio::time::timeout(limit, work).await.unwrap_or_else(|_| Err(silence_error(limit)))
}

impl<T, S: Stream<Item = Result<T, Error>> + Unpin> Stream for SilenceTimeout<S> {
    type Item = S::Item;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<S::Item>> {
        let read = self.inner.poll_next_unpin(cx);
        self.check_silence(read, cx).map(|read| read.unwrap_or_else(|silent| Some(Err(silent))))
    }
}

impl<T: AsyncRead + Unpin> AsyncRead for SilenceTimeout<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.inner).poll_read(cx, buffer);
        self.check_silence(read, cx).map(|read| read.map_err(io::Error::other)?)
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for SilenceTimeout<T> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.inner).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, stream};
    use tokio::time::sleep;

    use super::*;
    use crate::ErrorKind;

    const LIMIT: Duration = Duration::from_millis(90);

    #[tokio::test(start_paused = true)]
    async fn heartbeats_and_a_paused_reader_are_no_silence() {
        let beat = |_| sleep(LIMIT / 3).map(Ok);
        let beats = stream::iter(0..6).then(beat).chain(stream::pending());
        let mut watched = SilenceTimeout::new(beats.boxed(), LIMIT);
        sleep(2 * LIMIT).await;
        for _ in 0..6 {
            watched.next().await.unwrap().unwrap();
        }
        assert_eq!(watched.next().await.unwrap().unwrap_err().kind(), ErrorKind::Closed);
    }
}
