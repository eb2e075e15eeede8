//! One side of a comparison: a fresh fake, or a fresh real daemon.

use std::cell::RefCell;
use std::process::Stdio;

use daemon_bare_client::Client;
use fake_daemon::{Config, FakeDaemon};
use serde_json::Value;
use similar::TextDiff;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;

const ALLOWED_ORIGIN: &str = "http://allowed.example";

enum Backend {
    Fake(FakeDaemon),
    /// Its launcher.
    Real(Mutex<Child>),
}

pub(crate) struct DaemonUnderTest {
    pub(crate) url: String,
    pub(crate) token: String,
    pub(crate) workspace: String,
    pub(crate) client: Client,
    /// What a test has seen of it, for comparison with the other side.
    pub(crate) notes: RefCell<String>,
    backend: Backend,
}

pub(crate) fn assert_same((name, text): (&str, &str), (other_name, other): (&str, &str)) {
    let diff = TextDiff::from_lines(text, other);
    assert!(text == other, "they differ:\n{}", diff.unified_diff().header(name, other_name));
}

impl DaemonUnderTest {
    fn new(url: &str, token: &str, workspace: &str, backend: Backend) -> Self {
        let client = Client::new(url, Some(token)).unwrap();
        let [url, token, workspace] = [url, token, workspace].map(String::from);
        Self { url, token, workspace, client, notes: RefCell::default(), backend }
    }

    pub(crate) async fn fake(settings: fn(&mut Config)) -> Self {
        let mut config = Config::default();
        config.token = Some("secret".into());
        config.allowed_origins = Some(vec![ALLOWED_ORIGIN.into()]);
        config.use_real_limits();
        settings(&mut config);
        let daemon = FakeDaemon::start(config).await.unwrap();
        let url = daemon.url().to_owned();
        Self::new(&url, "secret", "/workspace", Backend::Fake(daemon))
    }

    pub(crate) async fn real(flags: &[&str]) -> Self {
        let mut launcher = Command::new("node")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../harness/upstream/daemon.ts"))
            .arg(format!("--allow-origin={ALLOWED_ORIGIN}"))
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Node 22 should be on the PATH");
        let line =
            BufReader::new(launcher.stdout.take().unwrap()).lines().next_line().await.unwrap();
        let address: Value = line.expect("the launcher should print an address").parse().unwrap();
        let [url, token, workspace] =
            ["url", "token", "workspace"].map(|key| address[key].as_str().unwrap());
        Self::new(url, token, workspace, Backend::Real(launcher.into()))
    }

    pub(crate) fn is_real(&self) -> bool {
        matches!(self.backend, Backend::Real(_))
    }

    pub(crate) async fn shut_down(&self) {
        match &self.backend {
            Backend::Fake(daemon) => daemon.shut_down().await,
            // Waiting closes the launcher's stdin, which stops it.
            Backend::Real(launcher) => _ = launcher.lock().await.wait().await,
        }
    }

    pub(crate) fn note(&self, lines: String) {
        self.notes.borrow_mut().push_str(&lines);
    }
}
