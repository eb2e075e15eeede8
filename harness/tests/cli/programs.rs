//! `run --program`, on programs that a shell makes of one naive client. The cases are tested in `harness/mutants`.

use daemon_bare_client::{Client, Request};
use futures::StreamExt;
use serde_json::json;

use crate::support::{Folder, assert_generated, blocks};

/// Follows one turn over REST, and waits for ever if its stream ends first. With `NO_STREAM`, it only starts the turn.
#[tokio::test]
#[ignore = "the other tests run it, as their program"]
async fn naive_client() {
    let [Ok(url), Ok(token), Ok(text)] =
        ["DAEMON_URL", "DAEMON_TOKEN", "DAEMON_PROMPT"].map(std::env::var)
    else {
        return;
    };
    let client = Client::new(&url, Some(&token)).unwrap();
    let created = client.call(Request::new("POST /session")).await.unwrap().json.unwrap();
    let session = format!("/session/{}", created["sessionId"].as_str().expect("a session"));
    let stream = match std::env::var_os("NO_STREAM") {
        Some(_) => None,
        None => Some(client.send(Request::new(&format!("GET {session}/events"))).await.unwrap()),
    };
    let prompt = json!({"prompt": [{"type": "text", "text": text}]});
    client.call(Request::new(&format!("POST {session}/prompt")).body(prompt)).await.unwrap();
    let Some(stream) = stream else { return };
    let mut frames = client.frames(stream).chain(futures::stream::pending());
    while let Some(frame) = frames.next().await.filter(|it| it["type"] != "turn_complete") {
        print!("{}", frame["data"]["update"]["content"]["text"].as_str().unwrap_or_default());
    }
}

const PROGRAM: &str = "--program 'sh program.sh'";

/// Has a `program.sh` with this script, in which `client` is the naive client.
fn with_program(script: &str) -> Folder {
    let (folder, tests) = (Folder::new(), std::env::current_exe().unwrap());
    let client = format!("'{}' programs::naive_client --ignored --nocapture", tests.display());
    folder.write("program.sh", format!("client() {{ {client}; }}\n{script}\n"));
    folder
}

#[test]
fn a_program_that_fails_its_first_turn_gets_one_message_with_its_stderr_and_its_traffic() {
    with_program("echo \"I have $DAEMON_TOKEN\" >&2; export DAEMON_TOKEN=wrong; client")
        .execute(&format!("run {PROGRAM}"))
        .exits(2)
        .says("`sh program.sh` failed a first, quiet turn, so no case was run")
        .says("expected the program to send its prompt, but it exited with 101")
        .says("Its stderr:\n    I have [token]\n")
        .says("-> POST /session\n    <- 401");
    Folder::new().execute("run --program no-such-program").exits(2).says("it won't start");
}

#[test]
fn a_program_that_floods_is_ended() {
    let run = Folder::new().execute("run --program yes").exits(2);
    run.says("it was killed for writing more than 8 MiB to stdout");
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_that_ignores_signals_is_ended_with_its_children() {
    let folder = with_program("trap '' INT TERM; sleep 600 & echo $! > child; client");
    let run = folder.execute(&format!("run interrupt/ends.cancelled {PROGRAM} --deadline-ms 500"));
    run.exits(0).says("program-interrupt.2").says("1 warn");
    // A killed process may still be on its way out, but it no longer sleeps.
    let state = std::fs::read_to_string(format!("/proc/{}/stat", folder.read("child").trim()));
    assert!(!state.unwrap_or_default().contains("(sleep) S"));
}

#[test]
fn a_program_may_take_more_than_a_deadline_to_start() {
    let folder = with_program("sleep 1.1; client");
    folder
        .execute(&format!("run answer/once {PROGRAM} --deadline-ms 1000"))
        .exits(0)
        .says("1 pass");
}

#[test]
fn cases_that_need_what_the_program_lacks_are_skipped() {
    let folder = with_program("echo \"$DAEMON_TRANSPORT\" > asked; client > /dev/null");
    folder
        .execute(&format!("run text.wide {PROGRAM}"))
        .exits(0)
        .says("1 skipped: the program doesn't print the agent's answer")
        .says("2 skipped: the program uses `rest`, and not `acp-ws`")
        .says("6 cases: 1 pass, 5 skip");
    assert_eq!(folder.read("asked"), "\n");
    folder
        .execute(&format!("run text.wide {PROGRAM} --transport acp-ws"))
        .exits(2)
        .says("all were skipped");
    assert_eq!(folder.read("asked"), "acp-ws\n");
}

#[test]
fn a_program_without_a_stream_skips_only_the_cases_that_need_one() {
    let play = |step: &str| {
        let folder = with_program("export NO_STREAM=1; client");
        let steps = format!("[program.start: a live-stream, {step}, program.ends: any]");
        folder
            .write("s/a.yaml", format!("name: A\nclause: auth\ntransports: rest\nsteps: {steps}"));
        folder.run(PROGRAM)
    };
    play("daemon.saw: prompt").exits(0).says("1 pass");
    for step in [
        "daemon.saw: events",
        "daemon.hold: events",
        "daemon.answer: {op: events, with: {http: {status: 500}}}",
        "daemon.delay: {op: events, direction: response, ms: 1}",
        "daemon.open: {channel: session-stream, count: 1}",
        "daemon.send: {raw: a}",
        "daemon.sever: close",
    ] {
        play(step).exits(2).says("the program opens no event stream");
    }
}

#[test]
fn a_hang_is_reported_under_its_own_rule_whatever_the_case_is_about() {
    with_program("client")
        .execute(&format!("run cut-stream.reset {PROGRAM} --transport rest --deadline-ms 500"))
        .exits(0)
        .says("The program hangs")
        .says("program -> daemon")
        .says("program-end.1")
        .says(
            "run program-answer/cut-stream.reset/rest --program 'sh program.sh' --transport rest",
        );
}

#[test]
fn a_printed_token_is_a_fault_and_no_report_repeats_it() {
    let folder = with_program("echo $DAEMON_TOKEN | tee token /dev/stderr; client");
    let reports = "--json r.json --html r.html --junit r.xml --markdown r.md";
    let run = folder.execute(&format!("run after-a-turn.answered {PROGRAM} {reports}")).exits(1);
    let texts = ["r.json", "r.html", "r.xml", "r.md"].map(|name| folder.read(name));
    for text in texts.into_iter().chain([run.says("The token is printed").text]) {
        assert!(!text.contains(&folder.read("token")[..20]), "{text}");
    }
}

#[test]
fn a_teams_case_is_judged_and_its_baseline_notices_a_loss() {
    let folder = with_program("client");
    folder.write("s/cut-short.yaml", &blocks("guide/programs", "yaml")[0]);
    folder.run(PROGRAM).exits(1).says("expected the program to fail, but it exited with 0");
    folder.run(&format!("{PROGRAM} --write-baseline b.yaml")).exits(0);
    folder.run(&format!("{PROGRAM} --baseline b.yaml")).exits(0).says("1 known");
    let silent = folder.run("--program 'sh -c \"sh program.sh > /dev/null\"' --baseline b.yaml");
    silent.exits(1).says("has lost `prints-the-answer`");
    folder.write("b.yaml", "known: [{cases: ['*/rest'], outcome: warn, reason: Not yet}]");
    let stale = folder.run(&format!("{PROGRAM} --transport rest --baseline b.yaml")).exits(1);
    let update = stale.text.lines().find(|line| line.contains("to update:")).unwrap();
    assert_eq!(update.matches("--transport rest").count(), 1, "{update}");
    folder.run("").exits(2).says("judge a program, so they are for `run --program`");
}

#[test]
fn a_program_can_be_explored() {
    let run = with_program("client")
        .execute(&format!("explore answer/start {PROGRAM} --cases 2 --delay-ms 50"));
    run.exits(0).says("2 single disturbances");
}

#[test]
fn steps_that_no_program_can_play_are_refused() {
    for (steps, complaint) in [
        ("[program.ends: any]", "no earlier step is a `program.start`"),
        ("[program.start: a, program.start: b]", "starts its program only once"),
        ("[program.start: a, program.ends: {with: failure, answer: a}]", "only after a success"),
        ("[program.start: a, session: s]", "can't have the steps of a transport"),
    ] {
        Folder::with(&[("a", &format!("steps: {steps}"))])
            .run("--program true")
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn every_rule_for_programs_is_on_its_page() {
    let tables = Folder::new().execute("list --programs --markdown").exits(0).text;
    assert_generated("docs/reference/program-rules.md", &tables);
}
