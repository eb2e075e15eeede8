//! Readers of SSE and WebSocket that work only on what the daemon usually sends.

use daemon_bare_client::Message;
use futures::{Stream, StreamExt, stream};
use tokio::io::{AsyncRead, AsyncReadExt};

/// The data of each frame that comes whole in one piece, on one line, with LF.
pub(crate) fn sse_messages(response: reqwest::Response) -> impl Stream<Item = Message> {
    response.bytes_stream().flat_map(|piece| {
        let piece = String::from_utf8_lossy(&piece.unwrap_or_default()).into_owned();
        let frames = piece.split_inclusive("\n\n").filter(|frame| frame.ends_with("\n\n"));
        let data =
            frames.filter_map(|frame| frame.lines().rev().find_map(|it| it.strip_prefix("data: ")));
        stream::iter(Vec::from_iter(data.map(Message::text)))
    })
}

/// Each frame as a message, even if it is a fragment.
pub(crate) fn socket_messages(socket: impl AsyncRead + Unpin) -> impl Stream<Item = Message> {
    stream::unfold(socket, async |mut socket| {
        let length = match socket.read_u16().await.ok()? & 0x7f {
            126 => socket.read_u16().await.ok()?.into(),
            127 => socket.read_u64().await.ok()?,
            short => short.into(),
        };
        let mut payload = vec![0; length as usize];
        socket.read_exact(&mut payload).await.ok()?;
        Some((Message::text(String::from_utf8_lossy(&payload).into_owned()), socket))
    })
}
