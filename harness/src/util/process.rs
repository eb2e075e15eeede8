//! A user's command as a process group, so that it can be ended with its children.

use std::process::Stdio;
use std::sync::Mutex;

use tokio::process::{Child, Command};

use super::lock::lock;

/// Splits a command line into words, as a shell would. The command's stdout and stderr are pipes.
pub(crate) fn command(line: &str) -> Result<Command, &'static str> {
    let words = shlex::split(line).ok_or("a quote or an escape is left open")?;
    let (program, arguments) = words.split_first().ok_or("the command is empty")?;
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    Ok(command)
}

/// The group of a process that [`command`] has started.
pub(crate) struct ProcessGroup(Mutex<Option<u32>>);

impl ProcessGroup {
    pub(crate) fn of(leader: &Child) -> Self {
        Self(Mutex::new(leader.id()))
    }

    /// `None` once the group is killed, since its id may then be given to another.
    pub(crate) fn id(&self) -> Option<u32> {
        *lock(&self.0)
    }

    /// Sends SIGINT to the whole group, as Ctrl-C in a terminal does.
    pub(crate) fn interrupt(&self) {
        #[cfg(unix)]
        send(self.id(), rustix::process::Signal::INT);
    }

    pub(crate) fn kill(&self) {
        let _id = lock(&self.0).take();
        #[cfg(unix)]
        send(_id, rustix::process::Signal::KILL);
    }
}

#[cfg(unix)]
fn send(group: Option<u32>, signal: rustix::process::Signal) {
    if let Some(group) = group.and_then(|id| rustix::process::Pid::from_raw(id as i32)) {
        // This fails only if the whole group has exited already.
        let _ = rustix::process::kill_process_group(group, signal);
    }
}

/// Whether this process ignores the signal, as under `nohup`. Only Linux tells this without unsafe code.
#[cfg(unix)]
pub(crate) fn is_ignored(signal: rustix::process::Signal) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal.as_raw() - 1) & 1 == 1)
}

/// A shell's background job ignores SIGINT, and its children would inherit that. They don't inherit a handler.
pub(crate) fn let_children_be_interrupted() {
    #[cfg(unix)]
    if is_ignored(rustix::process::Signal::INT) {
        let _ = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt());
    }
}
