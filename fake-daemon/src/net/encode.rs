//! Turns messages into SSE or WebSocket bytes.

use std::borrow::Cow;
use std::io::Write;

use crate::{Framing, Keep, LineEnd, json};

const TEXT: u8 = 0x1;
const BINARY: u8 = 0x2;
pub(super) const CLOSE: u8 = 0x8;
pub(super) const PING: u8 = 0x9;
pub(super) const PONG: u8 = 0xA;
const CONTINUATION: u8 = 0x0;
pub(super) const FINAL: u8 = 0x80;

const FILLER_BYTES: usize = 64 << 10;
static SSE_FILLER: [u8; FILLER_BYTES] = [b'a'; FILLER_BYTES];
/// One whole continuation frame that isn't final.
static WS_FILLER: [u8; FILLER_BYTES] = {
    let mut frame = [b'a'; FILLER_BYTES];
    let length = ((FILLER_BYTES - 4) as u16).to_be_bytes();
    (frame[0], frame[1], frame[2], frame[3]) = (CONTINUATION, 126, length[0], length[1]);
    frame
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Protocol {
    Sse,
    Websocket,
}

/// One JSON text, with the fields that SSE puts beside it.
#[derive(Clone, Copy, Default)]
pub(crate) struct OutgoingMessage<'a> {
    pub(crate) id: Option<u64>,
    pub(crate) name: Option<&'a str>,
    pub(crate) json: &'a str,
    pub(crate) cut_short: Option<Keep>,
}

impl OutgoingMessage<'_> {
    fn text(&self, framing: &Framing) -> Cow<'_, str> {
        match framing.multiline.then(|| json::parse(self.json)) {
            Some(Ok(value)) => json::restore(format!("{value:#}")).into(),
            _ => self.json.into(),
        }
    }
}

pub(super) fn line_end(framing: &Framing) -> &'static str {
    match framing.line_end {
        LineEnd::Lf => "\n",
        LineEnd::Crlf => "\r\n",
        LineEnd::Cr => "\r",
    }
}

/// Appends an SSE frame. After a BOM the data comes first, so that a parser that keeps the BOM
/// loses the event.
pub(super) fn sse(out: &mut Vec<u8>, message: OutgoingMessage<'_>, framing: &Framing, bom: bool) {
    let end = line_end(framing).as_bytes();
    let colon: &[u8] = if framing.no_space { b":" } else { b": " };
    if bom {
        out.extend_from_slice("\u{feff}".as_bytes());
    }
    let start = out.len();
    let field = |out: &mut Vec<u8>, name: &str, value: &[u8]| {
        if framing.comments && !(bom && out.len() == start) {
            out.extend_from_slice(b": data: {\"a\":\"comment\"}");
            out.extend_from_slice(end);
        }
        for part in [name.as_bytes(), colon, value, end] {
            out.extend_from_slice(part);
        }
    };
    let labels = |out: &mut Vec<u8>| {
        if let Some(id) = message.id {
            let mut digits = std::io::Cursor::new([0; 20]);
            let _ = write!(digits, "{id}");
            field(out, "id", &digits.get_ref()[..digits.position() as usize]);
        }
        if let Some(name) = message.name {
            field(out, "event", name.split(['\r', '\n']).next().unwrap_or(name).as_bytes());
        }
    };
    if !bom {
        labels(out);
    }
    let data_start = out.len();
    if framing.multiline {
        message.text(framing).lines().for_each(|line| field(out, "data", line.as_bytes()));
    } else {
        field(out, "data", message.json.as_bytes());
    }
    if message.cut_short == Some(Keep::Half) {
        return out.truncate(data_start.midpoint(out.len()));
    }
    if bom {
        labels(out);
    }
    if message.cut_short.is_none() {
        out.extend_from_slice(end);
    }
}

/// Appends a WebSocket text message.
pub(super) fn websocket(out: &mut Vec<u8>, message: OutgoingMessage<'_>, framing: &Framing) {
    let start = out.len();
    let text = message.text(framing);
    let size = framing.fragment.unwrap_or(usize::MAX).max(1);
    let (mut rest, mut opcode) = (text.as_bytes(), if framing.binary { BINARY } else { TEXT });
    loop {
        let (fragment, after) = rest.split_at(size.min(rest.len()));
        let last = after.is_empty() && message.cut_short != Some(Keep::AllButTheEnd);
        if framing.pings {
            frame(out, FINAL | PING, b"fake");
        }
        frame(out, if last { FINAL | opcode } else { opcode }, fragment);
        if after.is_empty() {
            break;
        }
        (rest, opcode) = (after, CONTINUATION);
    }
    if message.cut_short == Some(Keep::Half) {
        out.truncate(start.midpoint(out.len()));
    }
}

pub(super) fn frame(out: &mut Vec<u8>, first_byte: u8, payload: &[u8]) {
    out.push(first_byte);
    match payload.len() {
        length @ ..126 => out.push(length as u8),
        length @ ..0x1_0000 => {
            out.push(126);
            out.extend_from_slice(&(length as u16).to_be_bytes());
        }
        length => {
            out.push(127);
            out.extend_from_slice(&(length as u64).to_be_bytes());
        }
    }
    out.extend_from_slice(payload);
}

/// Appends the start of a frame, and returns a block that prolongs it however often it is repeated.
pub(super) fn endless(out: &mut Vec<u8>, protocol: Protocol) -> &'static [u8] {
    match protocol {
        Protocol::Sse => {
            out.extend_from_slice(b"data: ");
            &SSE_FILLER
        }
        Protocol::Websocket => {
            frame(out, TEXT, b"\"");
            &WS_FILLER
        }
    }
}
