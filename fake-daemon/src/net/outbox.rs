//! The ordered queue behind one SSE stream or WebSocket. Adding to it never blocks.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};
use std::time::Duration;

use bytes::Bytes;
use futures::Stream;
use tokio::sync::oneshot;

use super::encode::{self, OutgoingMessage, Protocol};
use super::{ReadReceipt, Socket};
use crate::journal::{Label, Trace};
use crate::{Cut, Framing, lock};

/// Chunks of this size or more may share a TCP segment. On a busy machine, thousands of flushes take many seconds.
const BATCHED_CHUNK_BYTES: usize = 1024;
/// Frames that are queued together leave in writes of about this size.
const WRITE_BATCH_BYTES: usize = 128 << 10;

/// Resolves, with an error, once all that was queued before it is written or lost.
pub(crate) type FlushMarker = oneshot::Receiver<()>;

pub(crate) struct Outbox {
    pub(crate) socket: Arc<Socket>,
    protocol: Protocol,
    trace: Arc<Trace>,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    items: VecDeque<Queued>,
    bytes: usize,
    /// What a buffering proxy keeps back.
    proxy_buffer: Vec<u8>,
    /// How many events with ids were sent since the framing was set, for `Framing::recycle`.
    events: usize,
    framing: Framing,
    bom_due: bool,
    /// A frame was left unfinished on purpose, and anything more would finish it.
    mid_frame: bool,
    closed: bool,
    writer: Option<Waker>,
}

enum Queued {
    Bytes { bytes: Vec<u8>, chunk: Option<usize> },
    Repeat { block: &'static [u8], times: usize },
    FlushMarker(oneshot::Sender<()>),
    Wait(ReadReceipt),
    End,
}

impl Queue {
    /// Queues the bytes that the simulated proxy has buffered.
    fn flush_proxy_buffer(&mut self) {
        let bytes = std::mem::take(&mut self.proxy_buffer);
        if !bytes.is_empty() {
            self.bytes += bytes.len();
            self.push(Queued::Bytes { bytes, chunk: self.framing.chunk });
        }
    }

    fn flush_proxy_buffer_if_full(&mut self) {
        if self.proxy_buffer.len() >= self.framing.buffer.unwrap_or(0) {
            self.flush_proxy_buffer();
        }
    }

    fn end(&mut self) {
        self.flush_proxy_buffer();
        self.push(Queued::End);
        self.closed = true;
    }

    fn push(&mut self, item: Queued) {
        self.items.push_back(item);
        self.wake();
    }

    fn wake(&mut self) {
        if let Some(writer) = self.writer.take() {
            writer.wake();
        }
    }

    fn accepts(&self) -> bool {
        !self.closed && !self.mid_frame
    }

    /// Lets `write` append to the newest batch, or to a new one.
    fn append(&mut self, write: impl FnOnce(&mut Vec<u8>, &Framing)) {
        if self.framing.buffer.is_some() {
            write(&mut self.proxy_buffer, &self.framing);
            return self.flush_proxy_buffer_if_full();
        }
        let chunk = self.framing.chunk;
        let fits = matches!(self.items.back(), Some(Queued::Bytes { bytes, chunk: None })
            if chunk.is_none() && bytes.len() < WRITE_BATCH_BYTES);
        if !fits {
            self.items.push_back(Queued::Bytes { bytes: Vec::with_capacity(512), chunk });
        }
        if let Some(Queued::Bytes { bytes, .. }) = self.items.back_mut() {
            let before = bytes.len();
            write(bytes, &self.framing);
            self.bytes += bytes.len() - before;
        }
        self.wake();
    }
}

impl Outbox {
    pub(crate) fn new(
        socket: Arc<Socket>,
        protocol: Protocol,
        framing: Framing,
        trace: Arc<Trace>,
    ) -> Self {
        let queue = Mutex::new(Queue { bom_due: framing.bom, ..Queue::default() });
        let outbox = Self { socket, protocol, trace, queue };
        outbox.set_framing(framing);
        if protocol == Protocol::Sse && !framing.bom {
            outbox.send_lines(&["retry: 3000", ""]);
        }
        outbox
    }

    pub(crate) fn label(&self) -> Label {
        (if self.is_websocket() { "ws" } else { "sse" }, self.socket.number)
    }

    pub(crate) fn is_websocket(&self) -> bool {
        self.protocol == Protocol::Websocket
    }

    pub(crate) fn is_mid_frame(&self) -> bool {
        lock(&self.queue).mid_frame
    }

    pub(crate) fn set_framing(&self, mut framing: Framing) {
        if self.is_websocket() {
            // A proxy tunnels a WebSocket, so it neither buffers nor recycles it.
            (framing.buffer, framing.recycle) = (None, None);
        }
        let mut queue = lock(&self.queue);
        (queue.framing, queue.events) = (framing, 0);
        queue.flush_proxy_buffer_if_full();
    }

    pub(crate) fn queued_bytes(&self) -> usize {
        lock(&self.queue).bytes
    }

    pub(crate) fn send_json(&self, json: &str) {
        self.send(OutgoingMessage { json, ..OutgoingMessage::default() });
    }

    pub(crate) fn send(&self, message: OutgoingMessage<'_>) {
        let mut queue = lock(&self.queue);
        if !queue.accepts() {
            return;
        }
        let bom = std::mem::take(&mut queue.bom_due);
        queue.append(|out, framing| match self.protocol {
            Protocol::Sse => encode::sse(out, message, framing, bom),
            Protocol::Websocket => encode::websocket(out, message, framing),
        });
        if message.cut_short.is_some() {
            queue.mid_frame = true;
            self.trace.outbound(self.label(), &["cut short: ", message.json]);
        } else {
            let id = message.id.filter(|_| !self.is_websocket());
            self.trace.outbound_frame(self.label(), id, message.json);
            queue.events += usize::from(id.is_some());
            if id.is_some() && queue.framing.recycle.is_some_and(|most| queue.events >= most) {
                queue.end();
                self.trace.outbound(self.label(), &["ended by the proxy"]);
            }
        }
    }

    /// Sends SSE lines as they are, each with the line end in use.
    pub(crate) fn send_lines(&self, lines: &[&str]) {
        let end = encode::line_end(&lock(&self.queue).framing);
        self.send_raw(lines.iter().flat_map(|line| [line, end]).collect::<String>().as_bytes());
    }

    /// Sends bytes as they are on SSE, or as one text message.
    pub(crate) fn send_raw(&self, bytes: &[u8]) {
        let mut queue = lock(&self.queue);
        if !queue.accepts() {
            return;
        }
        let text = &*String::from_utf8_lossy(bytes);
        let bom = if std::mem::take(&mut queue.bom_due) { "\u{feff}" } else { "" };
        queue.append(|out, framing| match self.protocol {
            Protocol::Sse => out.extend([bom.as_bytes(), bytes].concat()),
            Protocol::Websocket => {
                let framing = Framing { multiline: false, ..*framing };
                encode::websocket(
                    out,
                    OutgoingMessage { json: text, ..OutgoingMessage::default() },
                    &framing,
                );
            }
        });
        self.trace.outbound(self.label(), &[text]);
    }

    pub(crate) fn ping(&self) {
        self.control(encode::PING, b"");
    }

    pub(crate) fn pong(&self, payload: &[u8]) {
        self.control(encode::PONG, payload);
    }

    fn control(&self, opcode: u8, payload: &[u8]) {
        let mut queue = lock(&self.queue);
        if queue.accepts() {
            queue.append(|out, _| encode::frame(out, encode::FINAL | opcode, payload));
        }
    }

    /// Starts a frame of at least `bytes` bytes, and never ends it.
    pub(crate) fn flood(&self, bytes: usize) {
        let mut queue = lock(&self.queue);
        if !queue.accepts() {
            return;
        }
        let mut block: &[u8] = &[];
        queue.append(|out, _| block = encode::endless(out, self.protocol));
        queue.flush_proxy_buffer();
        queue.push(Queued::Repeat { block, times: bytes.div_ceil(block.len() - 4) });
        queue.mid_frame = true;
        self.trace.outbound(self.label(), &[&format!("an unfinished frame of {bytes} bytes")]);
    }

    /// Holds back all that is queued from now on, until the receipt is confirmed.
    pub(crate) fn wait_for(&self, receipt: &ReadReceipt) {
        lock(&self.queue).push(Queued::Wait(receipt.clone()));
    }

    pub(crate) fn flush_marker(&self) -> FlushMarker {
        let (done, mark) = oneshot::channel();
        let mut queue = lock(&self.queue);
        if !queue.closed {
            queue.push(Queued::FlushMarker(done));
        }
        mark
    }

    /// Stops accepting frames. An orderly cut is queued. The caller must apply any other to the
    /// socket, once the marker resolves.
    pub(crate) fn close(&self, how: Cut) -> FlushMarker {
        let (done, mark) = oneshot::channel();
        let mut queue = lock(&self.queue);
        if std::mem::replace(&mut queue.closed, true) {
            return mark;
        }
        let code = match how {
            Cut::End => Some(1000),
            Cut::Code(code) => Some(code),
            _ => None,
        };
        if let Some(code) = code.filter(|_| self.is_websocket()) {
            // 1005 stands for a close frame with no code.
            let payload = &code.to_be_bytes()[..if code == 1005 { 0 } else { 2 }];
            queue.append(|out, _| encode::frame(out, encode::FINAL | encode::CLOSE, payload));
            queue.end();
            self.trace.outbound(self.label(), &[&format!("close {code}")]);
        } else if how == Cut::End {
            queue.end();
            self.trace.outbound(self.label(), &["end"]);
        }
        // After an `End`, the marker resolves when the rest of the queue is dropped.
        queue.push(Queued::FlushMarker(done));
        mark
    }

    /// Whether `close` alone carries out this cut.
    pub(crate) fn is_orderly(&self, how: Cut) -> bool {
        how == Cut::End || (self.is_websocket() && matches!(how, Cut::Code(_)))
    }

    /// Drops what is queued, because nobody will write it.
    pub(crate) fn discard(&self) {
        *lock(&self.queue) = Queue { closed: true, ..Queue::default() };
    }

    async fn pop(&self) -> Queued {
        poll_fn(|cx| {
            let mut queue = lock(&self.queue);
            let Some(item) = queue.items.pop_front() else {
                queue.writer = Some(cx.waker().clone());
                return Poll::Pending;
            };
            match item {
                Queued::Bytes { ref bytes, .. } => queue.bytes -= bytes.len(),
                Queued::Repeat { block, times: times @ 2.. } => {
                    queue.items.push_front(Queued::Repeat { block, times: times - 1 });
                }
                _ => {}
            }
            Poll::Ready(item)
        })
        .await
    }

    /// The writes to make, until an orderly end. The writer must flush the socket between them.
    pub(crate) fn writes(self: Arc<Self>) -> impl Stream<Item = Bytes> + Send {
        futures::stream::unfold(
            (self, Bytes::new(), None),
            async |(outbox, mut rest, mut chunk)| {
                while rest.is_empty() {
                    (rest, chunk) = match outbox.pop().await {
                        Queued::Bytes { bytes, chunk } => (bytes.into(), chunk),
                        Queued::Repeat { block, .. } => (Bytes::from_static(block), None),
                        Queued::FlushMarker(_done) => {
                            outbox.socket.flushed().await;
                            continue;
                        }
                        Queued::Wait(receipt) => {
                            receipt.wait().await;
                            continue;
                        }
                        Queued::End => {
                            outbox.socket.mark_unflushed();
                            outbox.discard();
                            return None;
                        }
                    };
                }
                let pause = chunk.and_then(|_| lock(&outbox.queue).framing.pause_ms);
                if pause.is_some() || chunk.is_some_and(|size| size < BATCHED_CHUNK_BYTES) {
                    // Without this, hyper would put many chunks in one TCP segment.
                    outbox.socket.flushed().await;
                    if let Some(ms) = pause {
                        tokio::time::sleep(Duration::from_millis(ms)).await;
                    }
                }
                let write = rest.split_to(chunk.unwrap_or(usize::MAX).clamp(1, rest.len()));
                outbox.socket.mark_unflushed();
                Some((write, (outbox, rest, chunk)))
            },
        )
    }
}
