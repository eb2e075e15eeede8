//! One side of a comparison: a daemon, and the record of a conversation with it.

use std::panic::AssertUnwindSafe;
use std::process::Stdio;

use daemon_bare_client::{Answer, Client, Request};
use fake_daemon::{Config, FakeDaemon};
use futures::FutureExt;
use serde_json::Value;
use similar::TextDiff;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;

use crate::frame_reader::{DEADLINE, FrameReader};
use crate::transcript::Transcript;

pub(crate) const RING_SIZE: usize = 32;
pub(crate) const NO_SESSION: &str = "00000000-0000-4000-8000-000000000000";
const ALLOWED_ORIGIN: &str = "http://allowed.example";
const RECORDED_HEADERS: [&str; 8] = [
    "keep-alive",
    "x-accel-buffering",
    "content-type",
    "retry-after",
    "acp-connection-id",
    "x-qwen-event-epoch",
    "x-qwen-sse-stream-id",
    "sec-websocket-protocol",
];

pub(crate) type Headers<'a> = &'a [(&'a str, &'a str)];

enum Backend {
    Fake(FakeDaemon),
    /// Its launcher, and its process id.
    Real(Mutex<Child>, String),
}

pub(crate) struct DaemonUnderTest {
    pub(crate) url: String,
    pub(crate) token: String,
    pub(crate) workspace: String,
    pub(crate) transcript: Transcript,
    pub(crate) client: Client,
    backend: Backend,
}

/// Converts headers for the bare client. A header with an empty value is left out.
pub(crate) fn bare_headers(headers: Headers<'_>) -> daemon_bare_client::Headers {
    let given = |value: &str| (!value.is_empty()).then(|| value.into());
    headers.iter().map(|(name, value)| (name.to_string(), given(value))).collect()
}

/// Fails a conversation that would otherwise hang.
pub(crate) async fn with_deadline<T>(
    call: impl Future<Output = daemon_bare_client::Result<T>>,
) -> T {
    tokio::time::timeout(DEADLINE, call).await.expect("an answer should come").unwrap()
}

/// Has the conversation with a fresh daemon of each kind, and fails if the transcripts differ.
pub(crate) async fn compare(script: impl AsyncFn(&DaemonUnderTest)) {
    compare_with(&[], |_| {}, script).await;
}

/// The same, with flags for the real daemon and the matching settings for the fake.
pub(crate) async fn compare_with(
    flags: &[&str],
    settings: fn(&mut Config),
    script: impl AsyncFn(&DaemonUnderTest),
) {
    let play = async |daemon: DaemonUnderTest| {
        let finished = AssertUnwindSafe(script(&daemon)).catch_unwind().await.is_ok();
        daemon.shut_down().await;
        (daemon.transcript.text(), finished)
    };
    let real = DaemonUnderTest::real(flags).await;
    let ((real, real_finished), (fake, fake_finished)) =
        tokio::join!(play(real), play(DaemonUnderTest::fake(settings).await));
    assert_same(("real", &real), ("fake", &fake));
    assert!(real_finished && fake_finished, "the conversation broke off:\n{real}");
}

pub(crate) fn assert_same((name, text): (&str, &str), (other_name, other): (&str, &str)) {
    let diff = TextDiff::from_lines(text, other);
    assert!(text == other, "they differ:\n{}", diff.unified_diff().header(name, other_name));
}

impl DaemonUnderTest {
    fn new(url: &str, token: &str, workspace: &str, backend: Backend) -> Self {
        let (client, transcript) =
            (Client::new(url, Some(token)).unwrap(), Transcript::new(workspace));
        let [url, token, workspace] = [url, token, workspace].map(String::from);
        Self { url, token, workspace, transcript, client, backend }
    }

    pub(crate) async fn fake(settings: fn(&mut Config)) -> Self {
        let mut config = Config::default();
        (config.token, config.ring_size) = (Some("secret".into()), RING_SIZE);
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
            .arg(format!("--event-ring-size={RING_SIZE}"))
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
        Self::new(url, token, workspace, Backend::Real(launcher.into(), address["pid"].to_string()))
    }

    pub(crate) fn is_real(&self) -> bool {
        matches!(self.backend, Backend::Real(..))
    }

    pub(crate) fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }

    pub(crate) async fn shut_down(&self) {
        match &self.backend {
            Backend::Fake(daemon) => daemon.shut_down().await,
            // Waiting closes the launcher's stdin, which stops it.
            Backend::Real(launcher, _) => _ = launcher.lock().await.wait().await,
        }
    }

    pub(crate) fn kill_agent(&self) {
        match &self.backend {
            Backend::Fake(daemon) => daemon.kill_agent(),
            Backend::Real(_, pid) => {
                let output = |line: &str| {
                    let output = std::process::Command::new("sh").args(["-c", line]).output();
                    String::from_utf8(output.unwrap().stdout).unwrap()
                };
                let mut unseen = vec![pid.clone()];
                while let Some(parent) = unseen.pop() {
                    unseen.extend(output(&format!("pgrep -P {parent}")).lines().map(String::from));
                    output(&format!("kill -KILL $(pgrep -P {parent} -f -- --acp)"));
                }
            }
        }
    }

    pub(crate) fn note(&self, line: impl AsRef<str>) {
        self.transcript.note(line.as_ref());
    }

    /// Makes a request such as `GET /health`, and records nothing.
    pub(crate) async fn call_unrecorded(
        &self,
        line: &str,
        headers: Headers<'_>,
        body: impl ToString,
    ) -> Answer {
        let request = Request { headers: bare_headers(headers), ..Request::new(line) };
        with_deadline(self.client.call(request.body(body))).await
    }

    pub(crate) async fn call(&self, line: &str, body: Value) -> Value {
        self.call_with(line, &[], body).await.json.unwrap_or_default()
    }

    /// Makes a request and records its answer. A string body is sent as it is.
    pub(crate) async fn call_with(&self, line: &str, headers: Headers<'_>, body: Value) -> Answer {
        self.record(self.call_unrecorded(line, headers, self.outgoing(line, body)).await)
    }

    /// Records a message, and returns its text.
    pub(crate) fn outgoing(&self, line: &str, message: Value) -> String {
        match message {
            Value::Null => {
                self.note(format!("> {line}"));
                String::new()
            }
            Value::String(raw) => {
                self.note(format!("> {line} {}", &raw[..raw.floor_char_boundary(80)]));
                raw
            }
            json => {
                self.transcript.note_json(&format!("> {line}"), &json);
                json.to_string()
            }
        }
    }

    pub(crate) fn record(&self, answer: Answer) -> Answer {
        let shown = RECORDED_HEADERS.iter().filter_map(|name| answer.headers.get_key_value(*name));
        self.note(format!("< {} {:?}", answer.status, Vec::from_iter(shown)));
        self.transcript
            .note_json("<", answer.json.as_ref().unwrap_or(&answer.text.as_str().into()));
        answer
    }

    /// Opens an SSE stream, or records why it was refused.
    pub(crate) async fn try_stream(&self, path: &str, headers: Headers<'_>) -> Option<FrameReader> {
        self.note(format!("> GET {path} as a stream"));
        let request = Request { headers: bare_headers(headers), ..Request::new(path) };
        let response =
            with_deadline(self.client.send(request.header("accept", Some("text/event-stream"))))
                .await;
        if response.status() != 200 {
            self.record(with_deadline(self.client.read(response)).await);
            return None;
        }
        self.record(self.client.head(&response));
        Some(FrameReader::new(self.client.frames(response), &self.transcript))
    }

    pub(crate) async fn events(&self, session: &str, headers: Headers<'_>) -> FrameReader {
        let frame_reader = self.try_stream(&format!("/session/{session}/events"), headers).await;
        frame_reader.expect("the stream should open")
    }

    /// Repeats a request, unrecorded, until it gets `status`. For changes that no event announces.
    pub(crate) async fn poll(&self, line: &str, headers: Headers<'_>, body: &Value, status: u16) {
        let attempts = async {
            while self.call_unrecorded(line, headers, body).await.status != status {
                tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            }
        };
        tokio::time::timeout(DEADLINE, attempts).await.expect("the status should come");
        self.note(format!("> {line} comes to give {status}"));
    }
}
