//! Knowing that a client has read a response.
//!
//! TCP doesn't tell. But a client that is told `Connection: close` closes its end once it has.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::Socket;

/// How long to wait for a client that may never close its end.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Receipt {
    signed: CancellationToken,
    due: Instant,
}

impl Receipt {
    /// For the response that is about to go out on `socket`, which must say `Connection: close`.
    pub(crate) fn ask(socket: &Socket) -> Self {
        let signed = CancellationToken::new();
        socket.linger(signed.clone().drop_guard());
        Self { signed, due: Instant::now() + PATIENCE }
    }

    pub(crate) fn is_signed(&self) -> bool {
        self.signed.is_cancelled()
    }

    pub(crate) fn is_overdue(&self) -> bool {
        !self.is_signed() && Instant::now() >= self.due
    }

    pub(super) async fn wait(self) {
        let _ = timeout_at(self.due, self.signed.cancelled()).await;
    }
}
