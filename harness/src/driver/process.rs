//! The harness's side of the protocol: a driver in another process.

use std::collections::{HashMap, VecDeque};
use std::process::Stdio;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use futures::{FutureExt, StreamExt, future};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};
use tokio_util::task::AbortOnDropHandle;

use super::protocol::{MAX_LINE_BYTES, Request};
use super::{Driver, DriverReply, RequestError, reply};
use crate::error::Error;
use crate::util::lock::lock;
use crate::util::process::{self, ProcessGroup};

const STDERR_KEPT_BYTES: usize = 16 << 10;
const MAX_WORD_BYTES: usize = 2 << 10;
/// How long a dying driver gets to deliver its last output and its exit status.
const EXIT_GRACE: Duration = Duration::from_millis(500);

pub(super) struct ProcessDriver {
    requests: mpsc::UnboundedSender<String>,
    shared: Arc<SharedProcess>,
    _supervisor: AbortOnDropHandle<()>,
}

struct SharedProcess {
    state: Mutex<ProcessState>,
    group: ProcessGroup,
}

#[derive(Default)]
struct ProcessState {
    last_id: u64,
    pending: HashMap<u64, oneshot::Sender<Result<Value, RequestError>>>,
    broken: Option<String>,
    stderr: VecDeque<u8>,
}

impl ProcessDriver {
    pub(super) fn spawn(command_line: &str) -> Result<Self, Error> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::new(format!("the driver `{command_line}` won't start: {cause}"))
        };
        let mut command = process::command(command_line).map_err(|cause| unusable(&cause))?;
        let mut child = command.stdin(Stdio::piped()).spawn().map_err(|cause| unusable(&cause))?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(unusable(&"it has no pipes"));
        };

        let shared =
            Arc::new(SharedProcess { state: Mutex::default(), group: ProcessGroup::of(&child) });
        let (requests, outbox) = mpsc::unbounded_channel();
        tokio::spawn(write_requests(stdin, outbox));
        let logging = tokio::spawn(keep_stderr(stderr, shared.clone()));
        let supervisor = tokio::spawn(supervise(child, stdout, logging, shared.clone()));
        Ok(Self { requests, shared, _supervisor: AbortOnDropHandle::new(supervisor) })
    }
}

impl Driver for ProcessDriver {
    fn send(&self, request: Request) -> DriverReply {
        let mut state = self.shared.lock();
        if let Some(how) = &state.broken {
            return future::err(RequestError::Broken(how.clone())).boxed();
        }
        state.last_id += 1;
        let (id, (answer, answered)) = (state.last_id, oneshot::channel());
        state.pending.insert(id, answer);
        let mut message = json!(request);
        message["jsonrpc"] = json!("2.0");
        message["id"] = json!(id);
        // If the writer is gone, so is the driver, and the supervisor will say how.
        let _ = self.requests.send(crate::util::json::write(&message) + "\n");
        answered
            .map(|outcome| {
                outcome.unwrap_or_else(|_| Err(RequestError::Broken("was stopped".into())))
            })
            .boxed()
    }

    fn process(&self) -> Option<u32> {
        self.shared.group.id()
    }

    fn take_stderr(&self) -> String {
        String::from_utf8_lossy(std::mem::take(&mut self.shared.lock().stderr).make_contiguous())
            .into_owned()
    }
}

impl Drop for ProcessDriver {
    fn drop(&mut self) {
        self.shared.group.kill();
    }
}

impl SharedProcess {
    fn lock(&self) -> MutexGuard<'_, ProcessState> {
        lock(&self.state)
    }

    fn deliver(&self, line: &str) -> Result<(), String> {
        let (id, outcome) = reply::parse(line)?;
        let mut state = self.lock();
        match state.pending.remove(&id) {
            // The receiver is gone if its case is over.
            Some(answer) => drop(answer.send(outcome)),
            None if (1..=state.last_id).contains(&id) => {
                return Err(format!("answered request {id} twice"));
            }
            None => return Err(format!("answered request {id}, which was never sent")),
        }
        Ok(())
    }
}

async fn write_requests(mut stdin: ChildStdin, mut outbox: mpsc::UnboundedReceiver<String>) {
    while let Some(line) = outbox.recv().await
        && stdin.write_all(line.as_bytes()).await.is_ok()
    {}
}

async fn keep_stderr(mut stderr: ChildStderr, shared: Arc<SharedProcess>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        let kept = &mut shared.lock().stderr;
        kept.extend(&chunk[..length]);
        if let excess @ 1.. = kept.len().saturating_sub(STDERR_KEPT_BYTES) {
            // Also drop the rest of a word that was cut: it could be the end of a token.
            let word = kept.range(excess..).take(MAX_WORD_BYTES);
            let rest = word.take_while(|byte| !byte.is_ascii_whitespace()).count();
            kept.drain(..excess + rest);
        }
    }
}

/// Delivers replies until the driver breaks, and then fails all that is pending with the reason.
async fn supervise(
    mut child: Child,
    stdout: ChildStdout,
    logging: JoinHandle<()>,
    shared: Arc<SharedProcess>,
) {
    let mut reading = Box::pin(read_replies(stdout, &shared));
    let how = tokio::select! {
        read = &mut reading => match read {
            Err(how) => how,
            Ok(()) => timeout(EXIT_GRACE, child.wait()).await.map_or_else(|_| "closed its stdout".into(), exited),
        },
        // A child of the driver may keep the pipe open.
        status = child.wait() => timeout(EXIT_GRACE, reading).await.ok().and_then(Result::err).unwrap_or_else(|| exited(status)),
    };
    shared.group.kill();
    let _ = timeout(EXIT_GRACE, logging).await;
    let mut state = shared.lock();
    for (_, answer) in state.pending.drain() {
        let _ = answer.send(Err(RequestError::Broken(how.clone())));
    }
    state.broken = Some(how);
}

async fn read_replies(stdout: ChildStdout, shared: &SharedProcess) -> Result<(), String> {
    let mut lines = FramedRead::new(stdout, LinesCodec::new_with_max_length(MAX_LINE_BYTES));
    while let Some(line) = lines.next().await {
        let line = line.map_err(|cause| match cause {
            LinesCodecError::MaxLineLengthExceeded => {
                format!("wrote a line of more than {} MiB", MAX_LINE_BYTES >> 20)
            }
            LinesCodecError::Io(cause) => format!("wrote something other than UTF-8 text: {cause}"),
        })?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            shared.deliver(line)?;
        }
    }
    Ok(())
}

fn exited(status: std::io::Result<std::process::ExitStatus>) -> String {
    status.map_or_else(
        |cause| format!("was lost: {cause}"),
        |status| format!("exited before it answered ({status})"),
    )
}
