//! What the conformance suite doesn't check: the client above the transports, and its tidiness.

mod cursors;
mod leaks;
mod plain_http;
mod session;
#[path = "../support/mod.rs"]
mod support;
mod typed;

use daemon_transport::Endpoint;
use fake_daemon::{Config, FakeDaemon};

async fn daemon() -> (FakeDaemon, Endpoint) {
    let daemon = FakeDaemon::start(Config::default()).await.unwrap();
    let endpoint = Endpoint::new(daemon.url()).unwrap();
    (daemon, endpoint)
}

/// Waits until the daemon has seen something.
async fn until(daemon: &FakeDaemon, mut seen: impl FnMut() -> bool) {
    let mut changes = daemon.changes();
    while !seen() {
        support::soon(changes.changed()).await.unwrap();
    }
}
