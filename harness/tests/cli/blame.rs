//! A failure has the kind that fits it, and lands on the party at fault.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{EXECUTABLE, Folder, PASSES, RunOutput, SH_DRIVER};

const LISTENING: &str = "setup: [session: s, subscribe: {as: a, session: $s}]\n";
const AGENTS: &str = "call: GET /workspace/agents";

/// The JSON report's entry for a scenario on the reference client. A step that waits in vain should say `withinMs`.
pub(crate) fn verdict(body: &str) -> Value {
    let folder = Folder::with(&[("a", body)]);
    let ran = folder.run("--deadline-ms 30000");
    assert!(folder.path("r.json").exists(), "{}", ran.text);
    folder.json("r.json")["cases"][0].take()
}

#[track_caller]
pub(crate) fn assert_verdicts(table: &[(&str, &str, &str)]) {
    for (body, outcome, kind) in table {
        let case = verdict(body);
        let seen = (case["outcome"].as_str(), case["kind"].as_str().unwrap_or_default());
        assert_eq!(seen, (Some(*outcome), *kind), "{body}\n{}", case["message"]);
    }
}

#[test]
fn each_way_to_break_a_rule_has_its_kind() {
    let listening = |steps| format!("{LISTENING}steps: [{steps}]");
    assert_verdicts(&[
        ("steps: [call: {request: GET /health, status: 418}]", "fail", "status"),
        ("steps: [call: {request: GET /health, aborted: true, status: 200}]", "fail", "threw"),
        ("steps: [call: {request: GET /health, notBeforeMs: 600000}]", "fail", "early"),
        ("steps: [call: {request: GET /health, reply: {status: no}}]", "fail", "value"),
        ("steps: [state: {type: acp-ws}]", "fail", "state"),
        ("steps: [{daemon.saw: prompt, withinMs: 50}]", "fail", "too-few"),
        (&format!("steps: [{AGENTS}, daemon.saw: {{times: 0}}]"), "fail", "too-many"),
        (&listening("{next: {from: a}, withinMs: 50}"), "fail", "timeout"),
        (
            &listening("daemon.emit: {session: $s, notes: [y, x]}, receive: {from: a, notes: x}"),
            "fail",
            "event",
        ),
        (&listening("abort: a, next: {from: a}"), "fail", "ending"),
    ]);
}

#[test]
fn the_report_has_a_failures_place_and_both_its_sides() {
    let case =
        verdict("steps:\n- call: GET /health\n- call: {request: GET /health, reply: {status: no}}");
    let fields = ["line", "step", "field", "expected", "actual"].map(|key| &case[key]);
    let expected =
        json!([6, "call", "reply.status", r#"`reply.status` to be "no""#, r#"it is "ok""#]);
    assert_eq!(json!(fields), expected);
}

#[test]
fn an_error_that_came_first_is_the_message_of_a_wait_in_vain() {
    let throw = r#"printf '{"jsonrpc":"2.0","id":%s,"error":{"code":1,"message":"Bad duration","data":{"kind":"other"}}}\n' $id"#;
    let (start, saw) = ("start: {as: c, request: GET /health}", "daemon.saw: health");
    // Without `withinMs`, a step that waited out its deadline would take ten minutes.
    for (steps, kind) in [
        (format!("{start}, {saw}"), "threw"),
        (format!("{start}, daemon.framing: {{}}, {saw}, await: c"), "threw"),
        (format!("subscribe: {{as: a, session: s, live: false}}, {saw}"), "threw"),
        (format!("call: {{request: any, error: any}}, {{{saw}, withinMs: 50}}"), "too-few"),
    ] {
        let folder = Folder::with(&[("a", &format!("steps: [{steps}]"))]);
        let driver = folder.sh_driver(throw);
        folder
            .write("driver.sh", SH_DRIVER.replace(r#"*'"fetch"'*"#, r#"*'"fetch"'* | *'"next"'*"#));
        folder.run(&format!("{driver} --deadline-ms 600000")).exits(1);
        let case = &folder.json("r.json")["cases"][0];
        assert_eq!(case["kind"], kind, "{case}");
        assert!(case["actual"].as_str().unwrap().ends_with("`other` (Bad duration)"), "{case}");
    }
}

#[test]
fn a_mistake_in_the_scenario_is_an_error() {
    let after = |steps| format!("setup: [session: s]\nsteps: [{steps}, state: {{type: rest}}]");
    let mistakes = [
        "daemon.emit: {session: nobody, notes: x}",
        "daemon.send: {session: s, raw: x}",
        "daemon.finish: {session: $s}",
        "daemon.sever: {how: end, session: nobody}",
        "subscribe: {as: a, session: nobody, attach: false}",
        "call: DELETE /session/$s, daemon.emit: {session: $s, notes: x}",
        "daemon.restart, daemon.emit: {session: $s, notes: x}",
    ];
    for mistake in mistakes {
        assert_verdicts(&[(&after(mistake), "error", "scenario")]);
    }
}

#[test]
fn a_bystanders_mismatch_is_an_error_unless_it_verifies_the_subject() {
    assert_verdicts(&[
        ("steps: [bystander: {request: GET /health, status: 418}]", "error", "bystander"),
        (
            "steps: [session: s, bystander: {request: GET /session/$s/nothing, status: 200}]",
            "error",
            "bystander",
        ),
        (
            "steps: [bystander: {request: GET /health, status: 418, verifies: true}]",
            "fail",
            "status",
        ),
    ]);
}

#[test]
fn a_session_that_the_transport_loses_is_its_own_fault() {
    let folder = Folder::new();
    // Dropping a WebSocket unloads the sessions that it alone had.
    let scenario = |step| {
        format!(
            "name: Lost\nclause: dispose\ntransports: acp-ws\nsetup: [session: s, dispose]\nsteps:
- bystander: {{request: GET /session/$s/context, status: 404, eventually: true}}\n- {step}"
        )
    };
    folder.write("s/a.yaml", scenario("daemon.emit: {session: $s, notes: x}"));
    folder.write("s/b.yaml", scenario("bystander: GET /session/$s/context"));
    folder.run("").exits(1);
    let cases = &folder.json("r.json")["cases"];
    assert_eq!([&cases[0]["kind"], &cases[1]["kind"]], ["lost-session"; 2]);
    assert_eq!(folder.outcomes(), ["fail"; 2]);
}

fn run_with_descriptors(folder: &Folder, limit: usize) -> RunOutput {
    let script =
        format!("ulimit -n {limit}; exec \"$0\" run --scenarios s --json r.json --jobs 64");
    let mut command = Command::new("sh");
    command.args(["-c", &script, EXECUTABLE]).current_dir(folder.path("")).output().unwrap().into()
}

#[test]
fn few_descriptors_mean_fewer_cases_at_once() {
    let rows = String::from_iter((0..64).map(|row| format!("r{row}: {{}}, ")));
    let body = format!("each: {{{rows}}}\n{LISTENING}steps: [outlast: 20, state: {{type: rest}}]");
    run_with_descriptors(&Folder::with(&[("a", &body)]), 128).exits(0).says("64 pass");
}

#[test]
fn a_case_that_runs_out_of_descriptors_is_an_error() {
    let many = "setup: [session: s]\nsteps:\n- repeat: {times: 60, steps: [subscribe: {as: a$i, session: $s}]}\n- state: {type: rest}";
    let folder = Folder::with(&[("a", many)]);
    run_with_descriptors(&folder, 64).exits(2).says("1 error");
    assert_eq!(folder.json("r.json")["cases"][0]["kind"], "harness");
}

#[test]
fn a_driver_that_runs_out_of_descriptors_is_an_error() {
    let folder = Folder::with(&[("a", PASSES)]);
    let throw = r#"printf '{"jsonrpc":"2.0","id":%s,"error":{"code":1,"message":"connect EMFILE","data":{"kind":"other"}}}\n' $id"#;
    folder.run(folder.sh_driver(throw)).exits(2).says("the machine ran short");
    assert_eq!(folder.outcomes(), ["error"]);
}

#[test]
fn only_a_lost_race_is_tried_again_and_the_report_says_so() {
    let lost = verdict(
        "timerMs: 10\nsteps: [daemon.hold: health, call: {request: GET /health, timeoutMs: $timer, status: 200}]",
    );
    assert_eq!((&lost["outcome"], &lost["attempts"]), (&json!("fail"), &json!(3)));
    let notice = lost["notices"][1].as_str().unwrap();
    assert!(notice.contains("timer of 40 ms, so it was repeated with 160 ms"), "{notice}");

    for won in ["status: 418", "aborted: true, status: 200"] {
        let case = verdict(&format!(
            "timerMs: 60000\nsteps: [call: {{request: GET /health, timeoutMs: $timer, {won}}}]"
        ));
        assert_eq!((&case["outcome"], &case["attempts"]), (&json!("fail"), &json!(1)));
    }
}

#[test]
fn cases_that_wait_run_side_by_side_unless_jobs_forbids_it() {
    // Each driver answers only once there are twelve, which on a small machine is more than keep the cores busy.
    let rows = String::from_iter((0..12).map(|row| format!("r{row}: {{}}, ")));
    let folder = Folder::with(&[("a", &format!("each: {{{rows}}}\n{PASSES}"))]);
    let gather = r#"echo >>drivers; until [ $(wc -l <drivers) -ge $NEEDED ]; do sleep 0.3; done
answer '{"status":200,"ok":true,"headers":{},"body":""}'; echo $$ >>processes"#;
    let driver = folder.sh_driver(gather);
    let run = |options, needed| {
        ["drivers", "processes"].into_iter().for_each(|file| folder.write(file, ""));
        let mut command = folder.command(&format!("run --scenarios s {driver} {options}"));
        RunOutput::from(command.env("NEEDED", needed).output().unwrap()).exits(0);
        std::collections::BTreeSet::from_iter(folder.read("processes").lines()).len()
    };
    assert!(run("--deadline-ms 60000", "12") > 1);
    assert_eq!(run("--jobs 1", "1"), 1);
}
