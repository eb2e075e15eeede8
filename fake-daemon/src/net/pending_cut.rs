//! A cut that waits for the bytes queued before it.

use std::sync::Arc;

use super::{FlushMarker, Socket};
use crate::Cut;
use crate::journal::Trace;

pub(crate) struct PendingCut {
    pub(crate) socket: Arc<Socket>,
    pub(crate) queued: Option<FlushMarker>,
    /// None if the queue itself ends the stream in good order.
    pub(crate) how: Option<Cut>,
}

impl PendingCut {
    pub(crate) async fn apply(self, trace: &Trace) {
        let Self { socket, queued, how } = self;
        let written = async {
            if let Some(mark) = queued {
                let _ = mark.await;
            }
            socket.flushed().await;
        };
        let how = tokio::select! {
            biased;
            () = written => how,
            () = socket.peer_stopped_reading() => how.or(Some(Cut::Close)),
        };
        if let Some(how) = how {
            let how = if matches!(how, Cut::End | Cut::Code(_)) { Cut::Close } else { how };
            trace.outbound(("tcp", socket.number), &[&how.to_string()]);
            socket.cut(how);
        }
    }
}
