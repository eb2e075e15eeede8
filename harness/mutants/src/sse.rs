//! Server-sent events, and the JSON in a frame of any wire.

use std::collections::VecDeque;
use std::sync::Arc;

use daemon_transport::Error;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::body::Body;
use crate::bugs::Bug::*;
use crate::choices::Choice::GarbageIsFatal;
use crate::context::Context;
use crate::cursor::Cursor;
use crate::message::other;

pub(crate) struct Frame {
    pub(crate) id: Option<u64>,
    pub(crate) message: Value,
}

impl Context {
    pub(crate) fn frame_limit(&self) -> usize {
        match self.bug() {
            Some(CapsFramesAt512K) => 512 << 10,
            Some(CapsFramesAt4M) => 4 << 20,
            Some(NoFrameCap) => 1 << 30,
            _ => 9 << 20,
        }
    }

    /// A frame's JSON object, or `None` to skip the frame.
    pub(crate) fn parse(&self, text: &[u8]) -> Result<Option<Value>, Error> {
        match self.decode(text) {
            Some(object @ Value::Object(_)) => Ok(Some(object)),
            _ if self.has(GarbageIsEvent) => Ok(Some(raw_event(text))),
            _ if self.chose(GarbageIsFatal) || self.has(GarbageEndsCleanly) => {
                Err(other("a frame is unparseable"))
            }
            _ => Ok(None),
        }
    }
}

/// A message that reads as an event on every wire.
fn raw_event(text: &[u8]) -> Value {
    let data = json!({"raw": String::from_utf8_lossy(text)});
    let params = json!({"kind": "message", "data": data});
    json!({"v": 1, "type": "message", "data": data, "method": "_qwen/notify", "params": params})
}

pub(crate) struct Frames {
    cx: Arc<Context>,
    body: Body,
    /// The position of the last frame that `next` returned.
    pub(crate) cursor: Cursor,
    ready: VecDeque<Result<Frame, Error>>,
    line: Vec<u8>,
    data: Vec<u8>,
    /// The id of the frame in progress.
    pub(crate) id: Option<u64>,
    after_cr: bool,
    past_first_line: bool,
    ended: bool,
    // Only bugs use the fields below.
    last_frame: Instant,
    total_bytes: usize,
}

impl Frames {
    pub(crate) fn new(cx: Arc<Context>, body: Body, epoch: Option<&str>) -> Self {
        let (ready, line, data, id, after_cr, past_first_line, ended) = Default::default();
        let cursor = Cursor { epoch: epoch.map(Into::into), ..Cursor::default() };
        let (last_frame, total_bytes) = (Instant::now(), 0);
        Self {
            cx,
            body,
            cursor,
            ready,
            line,
            data,
            id,
            after_cr,
            past_first_line,
            ended,
            last_frame,
            total_bytes,
        }
    }

    /// Returns `None` if the stream ended cleanly, and a closed error if it was cut.
    pub(crate) async fn next(&mut self) -> Result<Option<Frame>, Error> {
        while self.ready.is_empty() && !self.ended {
            let since =
                if self.cx.has(OnlyFramesAreLife) { self.last_frame } else { Instant::now() };
            match self.cx.idle_timeout(since, self.body.chunk()).await.flatten() {
                Ok(Some(chunk)) if self.cx.has(DecodesEachChunk) => {
                    self.feed(String::from_utf8_lossy(&chunk).as_bytes());
                }
                Ok(Some(chunk)) => self.feed(&chunk),
                ending => self.end(ending.err()),
            }
            self.cx.rescan(self.line.len()).await;
        }
        let frame = self.ready.pop_front().transpose()?;
        match (frame.as_ref().map(|frame| frame.id), self.cx.bug()) {
            (Some(None), Some(NoticeClearsCursor)) => self.cursor.id = None,
            (Some(Some(_)), Some(CursorMovesOnce)) if self.cursor.id.is_some() => {}
            (Some(id @ Some(_)), _) => (self.cursor.id, self.cursor.attempts) = (id, 0),
            _ => {}
        }
        Ok(frame)
    }

    fn end(&mut self, error: Option<Error>) {
        if self.cx.has(FlushesAtEnd) {
            self.dispatch();
        }
        if self.cx.has(SalvagesHalfFrame) && !self.line.is_empty() {
            self.ready.push_back(Ok(Frame { id: self.id, message: raw_event(&self.line) }));
        }
        self.ready.extend(error.map(Err));
        self.ended = true;
    }

    fn feed(&mut self, mut chunk: &[u8]) {
        self.total_bytes += chunk.len();
        let counts_all = self.cx.has(CountsWholeStream) || self.cx.has(CountsWholeAcpStream);
        if counts_all && self.total_bytes > 16 << 20 {
            return self.end(Some(other("a frame is too large")));
        }
        if std::mem::take(&mut self.after_cr) && !self.cx.has(SplitCrlfIsTwoEnds) {
            chunk = chunk.strip_prefix(b"\n").unwrap_or(chunk);
        }
        let cr_ends_lines = !self.cx.has(OnlyLf) && !self.cx.has(NoBareCr);
        while let Some(end) = line_end(chunk, cr_ends_lines) {
            self.line.extend_from_slice(&chunk[..end]);
            let line = std::mem::take(&mut self.line);
            match line.strip_suffix(b"\r") {
                Some(line) if self.cx.has(NoBareCr) => self.read_line(line),
                _ => self.read_line(&line),
            }
            self.after_cr = &chunk[end..] == b"\r";
            chunk = &chunk[end + if chunk[end..].starts_with(b"\r\n") { 2 } else { 1 }..];
        }
        if !(self.cx.has(ForgetsPartialLine) && chunk.len() < 257) {
            self.line.extend_from_slice(chunk);
        }
        if self.line.len() + self.data.len() > self.cx.frame_limit() {
            self.end(Some(other("a frame is too large")));
        }
    }

    fn read_line(&mut self, mut line: &[u8]) {
        if !std::mem::replace(&mut self.past_first_line, true) && !self.cx.has(KeepsBom) {
            line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        }
        if line.is_empty() {
            return self.dispatch();
        }
        if self.cx.has(InvalidByteIsFatal) && str::from_utf8(line).is_err() {
            return self.ready.push_back(Err(other("a line isn't UTF-8")));
        }
        let colon = line.iter().position(|byte| *byte == b':').unwrap_or(line.len());
        let value = line.get(colon + 1..).unwrap_or_default();
        let value = match value.strip_prefix(b" ") {
            None if self.cx.has(NeedsSpace) => return,
            stripped => stripped.unwrap_or(value),
        };
        match (&line[..colon], self.cx.bug()) {
            (b"data", Some(LastDataLineWins)) => self.data = value.into(),
            (b"data", Some(EmptyDataIsFatal)) if value.is_empty() => {
                self.ready.push_back(Err(other("a frame is empty")));
            }
            (b"data", _) => {
                self.data.extend_from_slice(value);
                self.data.push(b'\n');
            }
            (b"id", _) => self.id = String::from_utf8_lossy(value).trim().parse().ok(),
            (b"", Some(CommentResetsFrame)) => self.data.clear(),
            (b"", Some(CommentIsEvent)) if self.data.is_empty() => {
                self.ready.push_back(Ok(Frame { id: None, message: raw_event(value) }));
            }
            (b"" | b"event" | b"retry", _) => {}
            (_, Some(UnknownFieldIsFatal)) => self.ready.push_back(Err(other("unknown field"))),
            _ => {}
        }
    }

    fn dispatch(&mut self) {
        self.last_frame = Instant::now();
        let (id, data) = (self.id.take(), std::mem::take(&mut self.data));
        if !data.trim_ascii().is_empty() {
            let parsed = self.cx.parse(&data).transpose();
            self.ready.extend(parsed.map(|parsed| parsed.map(|message| Frame { id, message })));
        }
    }
}

fn line_end(chunk: &[u8], or_cr: bool) -> Option<usize> {
    // `contains` is optimised even in a debug build, and most chunks of a large frame end no line.
    let any = chunk.contains(&b'\n') || or_cr && chunk.contains(&b'\r');
    any.then(|| chunk.iter().position(|byte| *byte == b'\n' || or_cr && *byte == b'\r')).flatten()
}
