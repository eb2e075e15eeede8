//! The program under test, in one case: its process, what it prints, and how it ends.

use std::fmt;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use daemon_transport::TransportType;
use futures::future::{self, FutureExt};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Child;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::trace::{Lane, Tracer};
use crate::failure::{Checked, Failure};
use crate::util::lock::lock;
use crate::util::process::{self, ProcessGroup};

/// A program that writes more than this to stdout, or to stderr, is killed.
const MAX_OUTPUT_BYTES: usize = 8 << 20;
const REPORTED_STDERR_BYTES: usize = 16 << 10;
/// How long a child may keep the pipes open after the program has exited, as the rest of a shell's pipeline does.
const PIPE_GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Program {
    command: String,
    /// The value of `DAEMON_TRANSPORT`.
    wire: Option<TransportType>,
    /// The wire that it used in its first turn. `None` in that turn.
    pub(crate) usual_wire: Option<TransportType>,
    /// Whether it follows its turn on a stream. If not, it polls.
    pub(crate) opens_a_stream: bool,
    tracer: Tracer,
    process: Option<(Arc<Process>, AbortOnDropHandle<()>)>,
}

struct Process {
    group: ProcessGroup,
    stdout: Mutex<Vec<u8>>,
    stderr: Mutex<Vec<u8>>,
    ending: watch::Sender<Option<Ending>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    /// It was killed for writing too much to this pipe.
    Flooded(&'static str),
}

impl Program {
    pub(crate) fn new(
        command: &str,
        wire: Option<TransportType>,
        usual_wire: Option<TransportType>,
        opens_a_stream: bool,
        tracer: Tracer,
    ) -> Self {
        Self { command: command.into(), wire, usual_wire, opens_a_stream, tracer, process: None }
    }

    /// Returns the id of its process.
    pub(crate) fn start(&mut self, url: &str, token: &str, prompt: &str) -> Checked<Option<u32>> {
        let unusable =
            |cause: &dyn fmt::Display| Failure::harness(format_args!("it won't start: {cause}"));
        let mut command = process::command(&self.command).map_err(|cause| unusable(&cause))?;
        command.envs([("DAEMON_URL", url), ("DAEMON_TOKEN", token), ("DAEMON_PROMPT", prompt)]);
        command.envs(self.wire.map(|wire| ("DAEMON_TRANSPORT", wire.as_str())));
        let child = command.stdin(Stdio::null()).spawn().map_err(|cause| unusable(&cause))?;
        let (id, (stdout, stderr, ending)) = (child.id(), Default::default());
        let process = Arc::new(Process { group: ProcessGroup::of(&child), stdout, stderr, ending });
        let supervisor = tokio::spawn(supervise(child, process.clone(), self.tracer.clone()));
        self.process = Some((process, AbortOnDropHandle::new(supervisor)));
        Ok(id)
    }

    pub(crate) fn interrupt(&self) {
        if let Some((process, _)) = &self.process {
            self.tracer.record(Lane::ToTransport, "signal".into(), "SIGINT".into());
            process.group.interrupt();
        }
    }

    /// Completes when the program has ended, and all its output has been read.
    pub(crate) fn ended(&self) -> impl Future<Output = Ending> + use<> {
        let endings = self.process.as_ref().map(|(process, _)| process.ending.subscribe());
        async {
            if let Some(mut endings) = endings
                && let Ok(Some(ending)) = endings.wait_for(Option::is_some).await.map(|it| *it)
            {
                return ending;
            }
            future::pending().await
        }
    }

    /// Its stdout and its stderr so far.
    pub(crate) fn output(&self) -> [String; 2] {
        let Some((process, _)) = &self.process else { return Default::default() };
        [&process.stdout, &process.stderr].map(|bytes| String::from_utf8_lossy(&lock(bytes)).into())
    }

    /// As much of its stderr as a report shows.
    pub(crate) fn stderr_tail(&self) -> String {
        let [_, stderr] = self.output();
        match stderr.ceil_char_boundary(stderr.len().saturating_sub(REPORTED_STDERR_BYTES)) {
            0 => stderr,
            // Also drop the rest of a word that was cut: it could be the end of the token.
            start => stderr[start..].trim_start_matches(|it: char| it.is_alphanumeric()).into(),
        }
    }

    /// Stdout enters the trace in one piece, since a token that two pieces share would not be hidden.
    pub(crate) fn trace_stdout(&self) {
        let [stdout, _] = self.output();
        self.tracer.record_json(Lane::FromTransport, "stdout".into(), &stdout.into());
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some((process, _)) = &self.process {
            process.group.kill();
        }
    }
}

/// Completes "it …".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => match status.code() {
                Some(code) => write!(f, "exited with {code}"),
                None => write!(f, "was ended by {status}"),
            },
            Self::Flooded(pipe) => {
                write!(
                    f,
                    "was killed for writing more than {} MiB to {pipe}",
                    MAX_OUTPUT_BYTES >> 20
                )
            }
        }
    }
}

async fn supervise(mut child: Child, process: Arc<Process>, tracer: Tracer) {
    let reading = future::try_join(
        keep(child.stdout.take(), &process.stdout, "stdout"),
        keep(child.stderr.take(), &process.stderr, "stderr"),
    );
    let reading = reading.inspect(|read| {
        if read.is_err() {
            process.group.kill();
        }
    });
    let reading = reading.shared();
    let exiting = async {
        let Ok(status) = child.wait().await else { return };
        let read = tokio::time::timeout(PIPE_GRACE, reading.clone()).await;
        let ending = read.ok().and_then(Result::err).unwrap_or(Ending::Exited(status));
        tracer.record(Lane::FromTransport, "process".into(), ending.to_string());
        process.ending.send_replace(Some(ending));
    };
    let _ = future::join(reading.clone(), exiting).await;
    process.group.kill();
}

/// Reads a pipe to its end, unless it floods.
async fn keep(
    pipe: Option<impl AsyncRead + Unpin>,
    kept: &Mutex<Vec<u8>>,
    name: &'static str,
) -> Result<(), Ending> {
    let (Some(mut pipe), mut chunk) = (pipe, vec![0; 64 << 10]) else { return Ok(()) };
    while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
        let mut kept = lock(kept);
        kept.extend_from_slice(&chunk[..length]);
        if kept.len() > MAX_OUTPUT_BYTES {
            return Err(Ending::Flooded(name));
        }
    }
    Ok(())
}
