//! Every way to stop a command ends its drivers and keeps its results.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::drivers::{START_A_CHILD, watch_processes};
use crate::support::{Folder, PASSES, RunOutput};
use crate::terminal::terminal;

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Under `nohup`, a child would inherit that hang-ups are ignored. It doesn't inherit a handler.
fn unignore_sighup() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let _inside = runtime.enter();
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup()).unwrap());
}

fn pipe(folder: &Folder, name: &str) {
    assert!(Command::new("mkfifo").arg(folder.path(name)).status().unwrap().success());
}

/// A run whose first case fails, and whose second waits until the pipe `reached` has been read and then does `next`.
fn stalling(next: &str) -> (Folder, String) {
    unignore_sighup();
    let folder = Folder::with(&[("a", "steps: [{state: {type: acp-ws}}]"), ("b", PASSES)]);
    folder.write("b.yaml", "known: [{cases: auth/b/rest, reason: Mine}]");
    pipe(&folder, "reached");
    let driver = folder.sh_driver(next);
    let reports = "--json r.json --junit r.xml --html r.html --write-baseline b.yaml";
    (folder, format!("run --scenarios s -j1 --deadline-ms 60000 {driver} {reports}"))
}

#[test]
fn a_signal_ends_the_drivers_and_keeps_what_has_finished() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT] {
        let (folder, run) = stalling(&format!("{START_A_CHILD}echo >reached; wait"));
        let all_gone = watch_processes(&folder);
        let mut run = folder.command(&format!("{run} --contract 2"));
        let child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        folder.read("reached");
        send(&child, signal);

        let note = "interrupted after 1 of 2 cases";
        RunOutput::from(child.wait_with_output().unwrap()).exits(2).says(note);
        all_gone();
        assert_eq!(folder.outcomes(), ["fail"]);
        assert!(folder.read("r.xml").contains(note) && folder.read("r.html").contains(note));
        assert_eq!(folder.read("b.yaml"), "known: [{cases: auth/b/rest, reason: Mine}]");
    }
}

#[test]
fn a_closed_terminal_costs_no_report() {
    let (folder, run) = stalling("echo >reached; sleep 600");
    let (screen, name) = terminal();
    let open = || File::options().write(true).open(&name).unwrap();
    let mut run = folder.command(&run);
    let mut child = run.env("TERM", "xterm").stdout(open()).stderr(open()).spawn().unwrap();
    folder.read("reached");
    drop(screen);
    send(&child, Signal::HUP);
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(folder.outcomes(), ["fail"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_that_nohup_ignores_stops_nothing() {
    let (folder, run) = stalling("echo >reached; cat go >&2; exit 1");
    pipe(&folder, "go");
    let mut run = folder.shell(&format!("exec nohup daemon-conformance {run}"));
    let child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    folder.read("reached");
    let go = File::options().write(true).open(folder.path("go")).unwrap();
    send(&child, Signal::HUP);
    drop(go);
    RunOutput::from(child.wait_with_output().unwrap()).exits(1).never_says("interrupted");
    assert_eq!(folder.outcomes(), ["known", "error"]);
}

#[test]
fn the_other_commands_stop_in_good_order() {
    unignore_sighup();
    for signal in [Signal::HUP, Signal::QUIT] {
        for command in ["explore", "diff"] {
            let folder = Folder::new();
            let all_gone = watch_processes(&folder);
            pipe(&folder, "reached");
            folder.write("driver.sh", format!("{START_A_CHILD}echo >reached; wait"));
            let options = "--driver 'sh driver.sh' --deadline-ms 60000";
            let mut run = folder.command(&format!("{command} {options}"));
            let child = run.stderr(Stdio::piped()).spawn().unwrap();
            folder.read("reached");
            send(&child, signal);
            RunOutput::from(child.wait_with_output().unwrap()).exits(2).says("interrupted");
            all_gone();
        }
        let folder = Folder::new();
        let mut server = folder.command("serve").stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        send(&server, signal);
        assert!(server.wait().unwrap().success());
    }
}
