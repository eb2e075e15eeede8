//! `--daemon` with an `https` or `wss` URL.

use fake_daemon::{Config, FakeDaemon};

use crate::support::{Folder, RunOutput};

#[path = "../../client/tests/support/tls_proxy.rs"]
mod tls_proxy;

/// Runs the executable, with `certificate` in place of the system's roots.
fn trusting(certificate: &str, folder: &Folder, arguments: &str) -> RunOutput {
    folder.write("roots.pem", certificate);
    let mut command = folder.command(arguments);
    command.env("SSL_CERT_FILE", "roots.pem").env_remove("SSL_CERT_DIR");
    command.output().unwrap().into()
}

#[tokio::test(flavor = "multi_thread")]
async fn run_and_audit_reach_a_daemon_behind_tls_on_each_wire() {
    let daemon = FakeDaemon::start(Config::default()).await.unwrap();
    let (url, certificate) = tls_proxy::start(&daemon).await;
    let folder = Folder::new();
    folder.write("s/clauses.yaml", "clauses: [{id: x-own, rules: {1: {text: It holds.}}}]");
    for (command, url, setup, step) in [
        ("run", url.clone(), "session", "call: {request: POST /session/$s/heartbeat, status: 200}"),
        (
            "audit",
            url.replace("https", "wss"),
            "newSession",
            "ask: {rest: POST /session/$s/heartbeat, acp: _qwen/session/heartbeat, session: $s, reply: {sessionId: $s}}",
        ),
    ] {
        let head = format!("name: It works\nclause: x-own\nrule: 1\nsetup: [{setup}: s]");
        folder.write("s/a.yaml", format!("{head}\nsteps: [{{{step}}}]"));
        let arguments = format!("{command} --scenarios s --json r.json --daemon {url}");
        trusting(&certificate, &folder, &arguments).exits(0);
        assert_eq!(folder.outcomes(), ["pass"; 3], "{command}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_daemon_whose_certificate_is_not_trusted_gets_no_request() {
    let daemon = FakeDaemon::start(Config::default()).await.unwrap();
    let (url, _) = tls_proxy::start(&daemon).await;
    let (_, another) = tls_proxy::start(&daemon).await;
    trusting(&another, &Folder::new(), &format!("audit --daemon {url} --token secret-token"))
        .exits(2)
        .says("certificate");
    assert_eq!(daemon.accepted(), 0);
}
