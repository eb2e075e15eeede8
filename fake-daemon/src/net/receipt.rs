//! Detecting that a client has read a response.
//!
//! TCP can't show this. But a client that gets `Connection: close` closes its end after reading.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::Socket;

/// How long to wait for a client that may never close its end.
const CLIENT_CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct ReadReceipt {
    confirmed: CancellationToken,
    deadline: Instant,
}

impl ReadReceipt {
    /// For the response that is about to go out on `socket`, which must say `Connection: close`.
    pub(crate) fn request(socket: &Socket) -> Self {
        let confirmed = CancellationToken::new();
        socket.linger(confirmed.clone().drop_guard());
        Self { confirmed, deadline: Instant::now() + socket.coming_delay() + CLIENT_CLOSE_TIMEOUT }
    }

    pub(crate) fn is_confirmed(&self) -> bool {
        self.confirmed.is_cancelled()
    }

    pub(crate) fn is_overdue(&self) -> bool {
        !self.is_confirmed() && Instant::now() >= self.deadline
    }

    pub(super) async fn wait(self) {
        let _ = timeout_at(self.deadline, self.confirmed.cancelled()).await;
    }
}
