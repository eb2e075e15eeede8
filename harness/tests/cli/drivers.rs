use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{FAILS, Folder, PASSES, SH_DRIVER};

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
    Folder::new().execute(&format!("run replay/ --strict {driver}")).exits(0).never_says("skip");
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
    folder.run(&format!("{driver} --jobs 1 {options}")).exits(2).says(complaint).says("last words");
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
        ("answer '[]'", "missing field `status`"),
        (r#"echo '{"id":1,"result":{}}'"#, r#"lacks `"jsonrpc": "2.0"`"#),
        (r#"echo '{"jsonrpc":"2.0","id":"1","result":{}}'"#, "lacks the integer `id`"),
        (r#"echo '{"jsonrpc":"2.0","id":1}'"#, "exactly one of `result` and `error`"),
        ("(id=1; answer '{}')", "answered request 1 twice"),
        ("(id=999; answer '{}')", "request 999, which was never sent"),
        (r"printf '\377\n'", "other than UTF-8"),
        (&error(r#"{"code":1,"message":"m","data":{"kind":"gone"}}"#), "unknown variant `gone`"),
        (&error(r#"{"code":-32601,"message":"no fetch"}"#), "with code -32601: no fetch"),
    ] {
        folder.run(folder.sh_driver(on_fetch)).exits(2).says(complaint);
        assert_eq!(folder.outcomes(), ["error"]);
    }
}

#[test]
fn what_a_client_yields_is_its_own_doing_however_odd() {
    let next = "steps: [subscribe: {as: a, session: s, live: false}, next: {from: a, is: {v: 1}}]";
    let response = |fields| format!(r#""result":{{{fields},"ok":true,"body":""}}"#);
    for (method, steps, answer, kind) in [
        ("next", next, r#""result":{"event":[0]}"#, "value"),
        ("next", next, r#""result":{"event":null}"#, "value"),
        ("next", next, r#""result":{"v":1}"#, "driver-broke"),
        (
            "state",
            ASKS_FOR_STATE,
            r#""result":{"type":0,"supportsReplay":null,"connected":1}"#,
            "state",
        ),
        ("state", ASKS_FOR_STATE, r#""result":{"type":"rest"}"#, "driver-broke"),
        ("fetch", PASSES, &response(r#""status":"200","headers":{}"#), "value"),
        ("fetch", PASSES, &response(r#""status":200,"headers":{"a":[1]}"#), "value"),
        (
            "fetch",
            PASSES,
            r#""error":{"code":1,"message":"m","data":{"kind":"http","status":"x"}}"#,
            "threw",
        ),
        (
            "fetch",
            "steps: [call: {request: any, readHeaders: [etag], read: {etag: {$absent: true}}}]",
            &response(r#""status":200,"headers":{},"read":{}"#),
            "driver-broke",
        ),
    ] {
        let folder = Folder::with(&[("a", steps)]);
        let driver = folder.sh_driver("");
        let arm =
            format!(r#"in *'"{method}"'*) printf '{{"jsonrpc":"2.0","id":%s,{answer}}}\n' $id ;;"#);
        folder.write("driver.sh", SH_DRIVER.replace("$line in", &format!("$line {arm}")));
        folder.run(driver);
        assert_eq!(folder.json("r.json")["cases"][0]["kind"], kind, "{answer}");
    }
}

#[test]
fn a_driver_that_changes_values_takes_the_blame_only_in_the_cases_that_hold_them() {
    let event = |data| {
        format!(
            "setup: [session: s, subscribe: {{as: a, session: $s}}]
steps: [daemon.emit: {{session: $s, type: t, data: {data}}}, next: {{from: a, is: {{data: {data}}}}}]"
        )
    };
    let (null, half) = (event("{a: null}"), event(r#"{a: "cut \ud83d"}"#));
    let folder = Folder::with(&[("a", &null), ("b", &half), ("c", FAILS), ("d", PASSES)]);
    for (edit, outcomes, complaint) in [
        (
            r#"s/"a":null/"a":0/"#,
            "error pass fail pass",
            r#"[null]} came back as {"a":0,"b":[null]}"#,
        ),
        (r"s/\\ud83d/?/", "pass error fail pass", r#"came back as ["cut ?","#),
        (
            r"/\\ud83d/s/^/junk/",
            "pass error fail pass",
            "didn't come back, because the driver wrote",
        ),
    ] {
        folder.write("edit.sed", edit);
        let driver = "--driver 'sh -c \"daemon-conformance driver | sed -u -f edit.sed\"' --jobs 1";
        folder.run(driver).exits(1).says("the driver doesn't relay").says(complaint);
        assert_eq!(folder.outcomes().join(" "), outcomes, "{edit}");
    }
}

#[test]
fn a_driver_without_echo_gets_one_notice() {
    let folder = Folder::with(&[("a", ASKS_FOR_STATE), ("b", ASKS_FOR_STATE)]);
    let ran = folder.run(folder.sh_driver("")).exits(0);
    assert_eq!(ran.text.matches("doesn't declare `echo`").count(), 1, "{}", ran.text);
    folder.run("--driver 'daemon-conformance driver'").exits(0).never_says("notice");
}

#[test]
fn a_misspelt_name_in_hello_is_refused_and_a_new_one_is_not() {
    let folder = Folder::with(&[("a", ASKS_FOR_STATE)]);
    let driver = folder.sh_driver("");
    for (names, code, words) in [
        (r#""features":["autoReconnect"]"#, 2, "did you mean `auto-reconnect`?"),
        (r#""operations":["fetch","session/promt"]"#, 2, "did you mean `session/prompt`?"),
        (r#""operations":["fetch","newSession"]"#, 0, "the driver's operation `newSession`"),
        (r#""features":["telepathy"]"#, 0, "1 pass"),
    ] {
        folder.write("driver.sh", SH_DRIVER.replace(r#""features":[]"#, names));
        folder.run(driver).exits(code).says(words);
    }
}

#[test]
fn a_run_in_which_all_is_skipped_is_no_verdict() {
    let folder = Folder::new();
    folder.write("s/a.yaml", format!("name: A\nclause: auth\ntransports: acp-ws\n{PASSES}"));
    let reason = "1 skipped: the subject has no `acp-ws` transport";
    folder.run(folder.sh_driver("")).exits(2).says(reason).says("no case ran");
}
