//! A daemon that is busy, gone or boundless costs the run its verdict, and is nobody's fault.

use std::process::Stdio;

use fake_daemon::{Answer, Config, FakeDaemon, Op, Order, Reach, Stage};
use serde_json::json;

use crate::audited::{Audited, http};
use crate::support::{RunOutput, interrupt};

const IN_A_SESSION: &str = "transports: rest\nsetup: [{newSession: s}]\nsteps: [{http: {request: GET /health, status: 200}}]";
const IS_HEALTHY: &str =
    "transports: rest\nsteps: [{http: {request: GET /health, reply: {status: ok}}}]";

async fn seen(daemon: &FakeDaemon, op: Op) {
    let mut changes = daemon.changes();
    while !daemon.operations().iter().any(|it| it.op == op) {
        changes.changed().await.unwrap();
    }
}

/// Runs an audit, and does something to the daemon as soon as that has seen `op`.
async fn audit_until(
    audited: &Audited,
    options: &str,
    op: Op,
    act: impl AsyncFnOnce(&std::process::Child),
) -> RunOutput {
    let mut command = audited.folder.command(&audited.arguments(&format!("audit {options}")));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    seen(&audited.daemon, op).await;
    act(&child).await;
    child.wait_with_output().unwrap().into()
}

fn has_no_verdict(ran: RunOutput, why: &str) {
    ran.exits(2).says("No verdict").says(why).never_says("Does not conform");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_case_is_repeated_when_the_daemon_says_not_now() {
    let rpc = json!({"code": -32603, "message": "Later", "data": {"retryable": true}});
    for (command, step) in [("audit", "newSession"), ("run", "session")] {
        let check = if command == "run" { "call" } else { "http" };
        let steps = format!(
            "setup: [{{{step}: s}}]\nsteps: [{{{check}: {{request: GET /health, status: 200}}}}]"
        );
        let audited = Audited::start(Config::default(), &steps).await;
        for wire in ["rest", "acp-ws"].into_iter().filter(|it| command == "audit" || *it == "rest")
        {
            let cold = Answer::Error { status: 504, body: json!({}), rpc: rpc.clone() };
            audited.daemon.answer(Op::NewSession, cold, Some(1));
            audited
                .execute(&format!("{command} --transport {wire}"))
                .exits(0)
                .says("it was repeated");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_throttled_answer_passes_no_check_but_one_that_asks_for_it() {
    for (status, code) in [("4xx", 2), ("429", 0)] {
        let steps = format!(
            "transports: rest\nsteps: [{{http: {{request: GET /health, status: {status}}}}}]"
        );
        let audited = Audited::start(Config::default(), &steps).await;
        audited.daemon.answer(Op::Health, http(429, &[("retry-after", "3600")], ""), None);
        let ran = audited.execute("audit").exits(code);
        assert_eq!(
            ran.text.contains("is throttled (status 429), and asks for a pause of 3600 s"),
            code == 2
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_daemon_that_dies_gets_no_verdict_and_no_baseline() {
    let audited = Audited::start(Config::default(), IS_HEALTHY).await;
    audited.daemon.hold(Op::Health, Stage::Reply, None);
    let die = async |_: &_| {
        audited.daemon.set_reachable(Reach::Refuse);
        audited.daemon.restart().await;
    };
    let ran = audit_until(&audited, "--write-baseline b.yaml", Op::Health, die).await;
    has_no_verdict(ran, "the daemon can't be reached");
    assert!(!audited.folder.path("b.yaml").exists());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "waits for real timers"]
async fn a_daemon_that_hangs_ends_the_run() {
    let hang = async |whole: bool, why: &str| {
        let audited = Audited::start(Config::default(), IN_A_SESSION).await;
        audited.daemon.hold(Op::NewSession, Stage::Reply, None);
        let stall = async |_: &_| {
            audited.daemon.set_reachable(if whole { Reach::Stall } else { Reach::Up })
        };
        has_no_verdict(audit_until(&audited, "--repeat 100", Op::NewSession, stall).await, why);
    };
    let whole = tokio::spawn(hang(true, "has not answered for 30 s"));
    hang(false, "has stopped making sessions").await;
    whole.await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_is_not_blamed_when_the_daemon_asks_for_no_token() {
    for (token, code, words) in [(None, 2, "asks for no token"), (Some("the-token"), 0, "2 pass")] {
        let mut config = Config::default();
        config.token = token.map(Into::into);
        let Audited { daemon, folder } = Audited::start(config, IS_HEALTHY).await;
        let run = "run auth/refused-call --transport rest --token the-token --daemon";
        folder.execute(&format!("{run} {}", daemon.url())).exits(code).says(words);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_free_session_is_left_to_the_user() {
    let mut config = Config::default();
    config.max_sessions = Some(2);
    let audited = Audited::start(config, IN_A_SESSION).await;
    audited.execute("audit --repeat 4").exits(0);
    audited.call("POST /session", Some(json!({}))).await;
    has_no_verdict(audited.execute("audit"), "is out of sessions");
    let made = audited.daemon.operations().iter().filter(|it| it.op == Op::NewSession).count();
    assert_eq!(made, 4 + 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_session_that_comes_after_the_deadline_is_removed() {
    let audited = Audited::start(Config::default(), IN_A_SESSION).await;
    audited.daemon.hold(Op::NewSession, Stage::Reply, None);
    let release_late = async |_: &_| {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        audited.daemon.release(Op::NewSession, Order::All);
    };
    // So short a deadline may fail the step that follows, so the outcome is not asked about.
    audit_until(&audited, "--deadline-ms 5", Op::NewSession, release_late)
        .await
        .never_says("notice:");
    assert_eq!(json!(audited.sessions().await), json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_session_that_a_second_interrupt_leaves_is_named() {
    let audited = Audited::start(Config::default(), IN_A_SESSION).await;
    audited.daemon.hold(Op::Health, Stage::Reply, None);
    let insist = async |child: &_| {
        // Two signals that come together count as one.
        let gone = format!("/proc/{}/exe", std::process::Child::id(child));
        while std::fs::read_link(&gone).is_ok() {
            interrupt(child);
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    let ran = audit_until(&audited, "", Op::Health, insist).await;
    let left = &audited.sessions().await[0]["sessionId"];
    ran.exits(2).says(&format!("the session {} is left on the daemon", left.as_str().unwrap()));
}

#[tokio::test(flavor = "multi_thread")]
async fn whatever_a_daemon_sends_a_run_stays_under_1_gib() {
    const MAX: usize = daemon_bare_client::MAX_BYTES;
    let filled = |item: &str, bytes: usize| item.repeat((bytes - 32) / item.len());
    let events = "transports: rest\nsteps: [{newSession: s}, {hear: turn_complete}]";
    let stream = |text: String| {
        (Op::Events, events, http(200, &[("content-type", "text/event-stream")], text))
    };
    let health = |text: String| {
        (Op::Health, IS_HEALTHY, http(200, &[], format!(r#"{{"status":"ok","x":{text}}}"#)))
    };
    let lists = format!("[{}0],", filled(r#"{"a":1},"#, 128 << 10));
    for ((op, steps, answer), code) in [
        (health(format!(r#""{}""#, filled("x", MAX))), 0),
        (health(format!("[{}1]", filled(r#"{"a":1},"#, MAX))), 0),
        (health(format!("[{}1]", filled(&lists, MAX))), 0),
        (health(format!(r#""{}""#, filled("x", MAX + 64))), 2),
        (stream(filled(":\n\n", MAX)), 2),
        (stream(filled(&format!("data: [{lists}0]\n\n"), MAX)), 2),
    ] {
        let audited = Audited::start(Config::default(), steps).await;
        audited.daemon.answer(op, answer, None);
        let capped = format!(
            "ulimit -d 1048576; exec daemon-conformance {}",
            audited.arguments("audit --repeat 8")
        );
        let output = audited.folder.shell(&capped).env("TOKIO_WORKER_THREADS", "2").output();
        let ran = RunOutput::from(output.unwrap()).exits(code);
        assert_eq!(ran.text.contains("sends more than a run can hold"), code == 2, "{}", ran.text);
    }
}
