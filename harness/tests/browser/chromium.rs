//! Starts headless Chromium, and speaks the DevTools protocol to it over a pipe.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3 and answers on 4. It exits when they close.
const WITH_PIPES: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >&2"#;
const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-gpu",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-sync",
    // Each would start a process that the page has no use for.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,SpareRendererForSitePerProcess",
];

pub(crate) struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    last_id: u64,
    /// The DevTools events that arrived while an answer was awaited.
    pub(crate) events: Vec<Value>,
    folder: TempDir,
}

impl Chromium {
    pub(crate) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", WITH_PIPES, "sh"])
            .args(FLAGS)
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers, last_id: 0, events: Vec::new(), folder }
    }

    /// A file that lasts as long as the browser.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn send(
        &mut self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> Result<Value, String> {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        // If Chromium has gone, the read says why.
        let _ = self.process.stdin.as_mut().unwrap().write_all(format!("{command}\0").as_bytes());
        loop {
            let mut message = self.read();
            match message.get("error") {
                _ if message["id"] != self.last_id => self.events.push(message),
                Some(error) => return Err(format!("{method}: {error}")),
                None => return Ok(message["result"].take()),
            }
        }
    }

    fn read(&mut self) -> Value {
        let mut message = Vec::new();
        self.answers.read_until(0, &mut message).unwrap();
        let log = || fs::read_to_string(self.path("log")).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium has exited, or isn't on PATH:\n{}", log());
        serde_json::from_slice(&message).unwrap()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.process.wait();
    }
}
