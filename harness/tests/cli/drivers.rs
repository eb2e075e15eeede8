use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{Folder, PASSES};

const ASKS_FOR_STATE: &str = "steps: [{state: {type: rest}}]";

/// Begins a script with a child that lives until it is killed.
pub(crate) const START_A_CHILD: &str = "exec 3>alive; sleep 600 &\n";

/// Returns a function that waits until all processes that have opened the pipe `alive` are gone.
pub(crate) fn watch_processes(folder: &Folder) -> impl FnOnce() + use<> {
    let pipe = folder.path("alive");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let (closed, is_closed) = mpsc::channel();
    std::thread::spawn(move || closed.send(std::fs::read(pipe).unwrap()));
    move || drop(is_closed.recv_timeout(Duration::from_secs(60)).expect("a process is left"))
}

#[test]
fn the_reference_client_passes_through_the_protocol() {
    let driver = "--driver 'daemon-conformance driver' --jobs 2";
    Folder::new().execute(&format!("run replay/ --strict {driver}")).exits(0).never_says("skip ");
}

#[test]
fn the_reference_clients_shapes_agree_through_the_protocol() {
    Folder::new()
        .execute("diff --driver 'daemon-conformance driver' --jobs 2")
        .exits(0)
        .says("turn_complete")
        .never_says("DIFFERS");
}

#[test]
fn a_program_that_is_no_driver_gets_no_verdict() {
    let folder = Folder::with(&[("a", PASSES)]);
    for (driver, complaint) in [
        ("true", "exited before it answered (exit status: 0)"),
        ("false", "exited before it answered (exit status: 1)"),
        ("cat", "is a request, where a response was due"),
        ("'sleep 600' --deadline-ms 100", "did not answer `hello` within 100 ms"),
        ("./missing", "won't start"),
        ("\"it's\"", "a quote or an escape is left open"),
    ] {
        folder.run(&format!("--driver {driver}")).exits(2).says(complaint).never_says("pass");
    }
}

fn breaks_one_case(on_fetch: &str, options: &str, complaint: &str) {
    let folder = Folder::with(&[("a", ASKS_FOR_STATE), ("b", PASSES), ("c", ASKS_FOR_STATE)]);
    let all_gone = watch_processes(&folder);
    let driver = folder.sh_driver(&format!("{START_A_CHILD}echo last words >&2\n{on_fetch}"));
    folder.run(&format!("{driver} --jobs 1 {options}")).exits(1).says(complaint).says("last words");
    assert_eq!(folder.outcomes(), ["pass", "error", "pass"]);
    all_gone();
}

#[test]
fn a_driver_that_crashes_is_restarted_and_its_children_are_ended() {
    breaks_one_case("exit 3", "", "exit status: 3");
}

#[test]
fn a_driver_that_hangs_is_restarted_and_its_children_are_ended() {
    breaks_one_case("wait", "--deadline-ms 1500", "the driver hangs");
}

#[test]
fn a_driver_that_prints_junk_is_restarted_and_its_children_are_ended() {
    breaks_one_case("echo debugging", "", "logs belong on stderr");
}

#[test]
fn a_driver_that_breaks_the_protocol_is_told_how() {
    let folder = Folder::with(&[("a", PASSES)]);
    let error =
        |error: &str| format!(r#"printf '{{"jsonrpc":"2.0","id":%s,"error":{error}}}\n' $id"#);
    for (on_fetch, complaint) in [
        (r#"answer '{"ok":true,"headers":{},"body":""}'"#, "missing field `status`"),
        (r#"answer '{"status":"200"}'"#, r#"status: invalid type: string "200""#),
        (r#"echo '{"id":1,"result":{}}'"#, r#"lacks `"jsonrpc": "2.0"`"#),
        (r#"echo '{"jsonrpc":"2.0","id":"1","result":{}}'"#, "lacks the integer `id`"),
        (r#"echo '{"jsonrpc":"2.0","id":1}'"#, "exactly one of `result` and `error`"),
        ("(id=1; answer '{}')", "answered request 1 twice"),
        ("(id=999; answer '{}')", "request 999, which was never sent"),
        (r"printf '\377\n'", "other than UTF-8"),
        (&error(r#"{"code":1,"message":"m","data":{"kind":"gone"}}"#), "unknown variant `gone`"),
        (&error(r#"{"code":-32601,"message":"no fetch"}"#), "with code -32601: no fetch"),
    ] {
        folder.run(folder.sh_driver(on_fetch)).exits(1).says(complaint);
        assert_eq!(folder.outcomes(), ["error"]);
    }
}

#[test]
fn a_run_in_which_all_is_skipped_is_no_verdict() {
    let folder = Folder::new();
    folder.write("s/a.yaml", format!("name: A\nclause: auth\ntransports: acp-ws\n{PASSES}"));
    let reason = "1 skipped: the subject has no `acp-ws` transport";
    folder.run(folder.sh_driver("")).exits(2).says(reason).says("no case ran");
}
