//! A network on which chosen bytes are late.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::Instant;

use crate::{FakeDaemon, Op};

/// Marks a request that the test makes itself. Such a request is never late, and belongs to no [`Flow`].
pub const BYSTANDER_HEADER: &str = "x-conformance-bystander";

/// The bytes of one HTTP exchange, in one direction. An event stream is the response to its
/// request, and a WebSocket's messages are the two flows of its upgrade.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flow {
    /// What the HTTP request asks for.
    pub op: Op,
    /// Which of the HTTP requests for `op`, from 1.
    pub nth: usize,
    /// Whose bytes.
    pub direction: Direction,
}

/// The way in which bytes travel.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// From the client to the daemon.
    Request,
    /// From the daemon to the client.
    Response,
}

impl FakeDaemon {
    /// Makes the next bytes of this flow late. What follows on their socket waits behind them, and
    /// other sockets go on. An HTTP request that its client gives up meanwhile never arrives.
    pub fn delay(&self, flow: Flow, time: Duration) {
        self.shared.network.delays.add(flow, time);
    }

    /// When the last of the delays that have begun is over. It changes as each one begins.
    pub fn delayed_until(&self) -> watch::Receiver<Instant> {
        self.shared.network.delays.watch_end()
    }

    /// The flows that have carried bytes since the last call, each with how many. Only the first
    /// three requests for each operation are listed.
    pub fn take_traffic(&self) -> Vec<(Flow, usize)> {
        self.shared.network.delays.take_traffic()
    }
}
