//! An upgraded socket. tungstenite reads; the outbox writes, so that frames can be cut and split.

use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message as Frame};

use super::body::MAX_MESSAGE_BYTES;
use super::guard::RequestGuard;
use crate::Cut;
use crate::state::SharedState;
use crate::wire::OpenWebSocket;

/// How long the peer gets to close its end after the closing handshake.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) async fn run(
    upgrade: OnUpgrade,
    shared: SharedState,
    link: OpenWebSocket,
    _guard: RequestGuard,
) {
    let Ok(upgraded) = upgrade.await else { return };
    let (reader, writer) = io::split(TokioIo::new(upgraded));
    tokio::select! {
        () = read(&shared, &link, reader) => {}
        _ = write(&link, writer) => {}
    }
}

async fn write(link: &OpenWebSocket, mut writer: impl AsyncWrite + Unpin) -> io::Result<()> {
    let mut writes = pin!(link.outbox.clone().writes());
    while let Some(bytes) = writes.next().await {
        writer.write_all(&bytes).await?;
        writer.flush().await?;
    }
    writer.flush().await?;
    writer.shutdown().await?;
    tokio::time::sleep(CLOSE_TIMEOUT).await;
    Ok(())
}

async fn read(shared: &SharedState, link: &OpenWebSocket, reader: impl AsyncRead + Unpin) {
    let config = WebSocketConfig::default()
        .read_buffer_size(16 << 10)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let io = io::join(reader, io::sink());
    let mut frames = WebSocketStream::from_raw_socket(io, Role::Server, Some(config)).await;
    let stream = link.stream;
    let code = loop {
        let frame = frames.next().await;
        if let Some(Ok(message @ (Frame::Text(_) | Frame::Binary(_)))) = &frame {
            link.outbox.socket.arrival(message.len()).await;
        }
        match frame {
            Some(Ok(Frame::Text(text))) => link.receive(&mut shared.lock(), &text),
            Some(Ok(Frame::Binary(bytes))) => {
                link.receive(&mut shared.lock(), &String::from_utf8_lossy(&bytes))
            }
            Some(Ok(Frame::Ping(payload))) => link.outbox.pong(&payload),
            Some(Ok(Frame::Pong(_) | Frame::Frame(_))) => shared.lock().streams.note_pong(stream),
            Some(Ok(Frame::Close(frame))) => {
                let code = frame.map_or(1005, |frame| frame.code.into());
                let mut state = shared.lock();
                shared.trace.inbound(link.outbox.label(), &[&format!("close {code}")]);
                if state.streams.get(stream).is_some() {
                    state.journal.abandon(stream);
                }
                break code;
            }
            Some(Err(Error::Capacity(_))) => break 1009,
            Some(Err(Error::Utf8(_))) => break 1007,
            Some(Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => return,
            Some(Err(Error::Protocol(_))) => break 1002,
            Some(Err(_)) | None => return,
        }
    };
    shared.lock().close_stream(stream, Cut::Code(code));
    // Closing with input unread would reset the socket, and could lose the close frame.
    let _ = tokio::time::timeout(CLOSE_TIMEOUT, io::copy(frames.get_mut(), &mut io::sink())).await;
}
