//! A real daemon for one case, in a temporary folder, from `harness/upstream/daemon.ts`.

use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use crate::scenario::Case;
use crate::stage::Daemon;

/// The launcher's process. It stops the daemon when its stdin closes, and so also when this is dropped.
pub(super) struct Launcher(Child);

impl Launcher {
    /// Starts a daemon with the flags that match the case's `daemon` settings.
    pub(super) async fn start(case: &Case) -> (Self, Daemon) {
        let file: Value = case.source.parse().unwrap();
        let settings = file["daemon"].as_object().into_iter().flatten();
        let mut child = Command::new("node")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/harness/upstream/daemon.ts"))
            .args(settings.flat_map(|(name, value)| flags(name, value)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Node 22 should be on the PATH");
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap();
        let address: Value = line.expect("the launcher should print an address").parse().unwrap();
        let [url, token, workspace] =
            ["url", "token", "workspace"].map(|key| address[key].as_str().unwrap().to_owned());
        (Self(child), Daemon::disposable(url, token, workspace))
    }

    pub(super) async fn kill_agents(&mut self) {
        self.0.stdin.as_mut().unwrap().write_all(b"kill-agents\n").await.unwrap();
    }

    /// Doesn't wait, because the daemon itself waits for its clients to close their WebSockets.
    pub(super) fn begin_shutdown(&mut self) {
        self.0.stdin = None;
    }

    /// Shuts the daemon down, and waits until its files are removed.
    pub(super) async fn stop(mut self) {
        self.begin_shutdown();
        self.0.wait().await.unwrap();
    }
}

fn flags(setting: &str, value: &Value) -> Vec<String> {
    match setting {
        "ringSize" => vec![format!("--event-ring-size={value}")],
        "maxSessions" => vec![format!("--max-sessions={value}")],
        "maxPendingPrompts" => vec![format!("--max-pending-prompts-per-session={value}")],
        "permissionTimeoutMs" => vec![format!("--permission-response-timeout-ms={value}")],
        "idleTimeoutMs" => vec![
            format!("--session-idle-timeout-ms={value}"),
            "--session-reap-interval-ms=200".into(),
        ],
        // The real daemon has no flag for this limit.
        "maxConnections" if value == 64 => Vec::new(),
        _ => panic!("no flag of the real daemon is known for `{setting}: {value}`"),
    }
}
