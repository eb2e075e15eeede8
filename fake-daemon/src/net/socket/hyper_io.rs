//! The end of a socket that hyper reads and writes.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use bytes::Buf;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::Socket;
use crate::lock;
use crate::net::Network;

const MAX_STALLED_BYTES: usize = 64 << 10;

/// Dropping it closes the socket.
pub(crate) struct HyperIo {
    pub(crate) socket: Arc<Socket>,
    pub(crate) network: Arc<Network>,
}

impl Drop for HyperIo {
    fn drop(&mut self) {
        self.network.close(&self.socket);
    }
}

impl AsyncRead for HyperIo {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let mut inner = lock(&self.socket.inner);
        inner.reader = Some(cx.waker().clone());
        if inner.black_holed_at.is_some() && inner.stream.is_some() {
            return Poll::Pending;
        }
        while inner.stalled {
            let stream = inner.stream()?;
            let mut space = [0; 4096];
            let mut space = ReadBuf::new(&mut space);
            ready!(stream.poll_read(cx, &mut space))?;
            if space.filled().is_empty() {
                return Poll::Ready(Ok(()));
            }
            inner.stalled_input.extend_from_slice(space.filled());
            if inner.stalled_input.len() >= MAX_STALLED_BYTES {
                return Poll::Pending;
            }
        }
        if inner.stalled_input.is_empty() {
            ready!(inner.stream()?.poll_read(cx, buf))?;
            inner.note_input();
            return Poll::Ready(Ok(()));
        }
        let count = inner.stalled_input.len().min(buf.remaining());
        buf.put_slice(&inner.stalled_input[..count]);
        inner.stalled_input.advance(count);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for HyperIo {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.socket.poll_write(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.socket.poll_write(cx, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut inner = lock(&self.socket.inner);
        if std::mem::take(&mut inner.unflushed) {
            inner.flush_waiters.drain(..).for_each(Waker::wake);
        }
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut inner = lock(&self.socket.inner);
        if inner.black_holed_at.is_some() {
            return Poll::Ready(Ok(()));
        }
        ready!(inner.stream()?.poll_shutdown(cx))?;
        if inner.lingering.is_none() {
            return Poll::Ready(Ok(()));
        }
        inner.reader = Some(cx.waker().clone());
        inner.stream()?.poll_read(cx, &mut ReadBuf::new(&mut [0]))
    }
}
