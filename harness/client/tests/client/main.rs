//! What the conformance suite doesn't check: the client above the transports, and resource leaks.

mod acp_rules;
mod cursors;
mod exact_json;
mod leaks;
mod mishaps;
mod network;
mod plain_acp;
mod plain_http;
mod session;
#[path = "../support/mod.rs"]
mod support;
#[cfg(feature = "tls")]
mod tls;
mod transcript;
mod typed;
mod upgrade;

use daemon_transport::{DaemonClient, Endpoint, NewSession, TransportType};
use fake_daemon::{Answer, Config, FakeDaemon, Op};
use serde_json::Value;

const ACP: [TransportType; 2] = [TransportType::AcpHttp, TransportType::AcpWs];
const SSE: [TransportType; 2] = [TransportType::Rest, TransportType::AcpHttp];

async fn daemon() -> (FakeDaemon, Endpoint) {
    let daemon = FakeDaemon::start(Config::default()).await.unwrap();
    let endpoint = Endpoint::new(daemon.url()).unwrap();
    (daemon, endpoint)
}

async fn new_session(client: &DaemonClient) -> String {
    client.create_session(NewSession::default()).await.unwrap().session_id
}

fn answer(as_in_a_scenario: Value) -> Answer {
    serde_json::from_value(as_in_a_scenario).unwrap()
}

fn count(daemon: &FakeDaemon, op: Op) -> usize {
    daemon.operations().iter().filter(|it| it.op == op).count()
}

/// Waits until the daemon has seen something.
async fn until(daemon: &FakeDaemon, mut seen: impl FnMut() -> bool) {
    let mut changes = daemon.changes();
    while !seen() {
        support::with_deadline(changes.changed()).await.unwrap();
    }
}
