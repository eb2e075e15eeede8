//! `audit`, as its users meet it. `harness/mutants/tests/audit` shows that each built-in rule can fail.

use std::collections::BTreeSet;

use fake_daemon::{Config, FakeDaemon, Op};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use crate::serve::Server;
use crate::support::{Folder, RunOutput, assert_generated, blocks};

const TOKEN: &str = "the-audited-token";
const CLAUSES: &str = "clauses: [{id: x-mine, rules: {1: {text: It holds., source: My notes}}}]";

async fn daemon() -> FakeDaemon {
    let mut config = Config::default();
    config.token = Some(TOKEN.into());
    FakeDaemon::start(config).await.unwrap()
}

/// Has, for each body, one scenario under a team's own rule.
fn folder(bodies: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("s/clauses.yaml", CLAUSES);
    for (number, body) in bodies.iter().enumerate() {
        folder.write(
            &format!("s/{number}.yaml"),
            format!("name: N\nclause: x-mine\nrule: 1\n{body}"),
        );
    }
    folder
}

fn audit(folder: &Folder, daemon: &FakeDaemon, options: &str) -> RunOutput {
    let url = daemon.url();
    folder.execute(&format!(
        "audit --daemon {url} --token {TOKEN} --scenarios s --json r.json {options}"
    ))
}

#[tokio::test(flavor = "multi_thread")]
async fn what_cant_be_audited_gets_one_message_and_no_verdict() {
    let (daemon, folder) = (daemon().await, Folder::new());
    let stranger = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let other = format!("http://{}", stranger.local_addr().unwrap());
    // Bound and not listening, so that no other test can take its port.
    let deaf = tokio::net::TcpSocket::new_v4().unwrap();
    deaf.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let nobody = format!("http://{}", deaf.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = stranger.accept().await {
            let _ = socket.read(&mut [0; 4096]).await;
            let _ = socket.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nHello").await;
            let _ = socket.read_to_end(&mut Vec::new()).await;
        }
    });
    for (options, complaint) in [
        (nobody.clone(), "can't be reached"),
        (format!("{nobody} --rules acp"), "can't be reached"),
        (format!("{} --token wrong", daemon.url()), "refused the token (401)"),
        (format!("{} --rules acp", daemon.url()), "refused the token (401)"),
        (other.clone(), "isn't qwen's"),
        (format!("{other} --rules acp"), "is no ACP server"),
    ] {
        let ran =
            folder.execute(&format!("audit --long --daemon {options}")).exits(2).says(complaint);
        assert_eq!(ran.text.lines().count(), 1, "{}", ran.text);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failure_cites_its_source_shows_the_wire_and_hides_the_token() {
    let body = "steps: [{http: {request: GET /capabilities, headers: {Authorization: Bearer $token}, status: 418}}]";
    let (daemon, folder) = (daemon().await, folder(&[body]));
    let rerun = format!(
        "rerun: daemon-conformance audit x-mine/0/rest --scenarios s --daemon {}\n",
        daemon.url()
    );
    let ran = audit(&folder, &daemon, "--transport rest").exits(1).never_says(TOKEN);
    ran.says("source: My notes").says("audit -> daemon").says("Bearer [token]").says(&rerun);
    audit(&folder, &daemon, "--write-baseline b.yaml").exits(0);
    audit(&folder, &daemon, "--baseline b.yaml").exits(0);
    assert_eq!(folder.outcomes(), ["known"; 3]);

    folder.write("s/0.yaml", format!("edition: 3\n{}", folder.read("s/0.yaml")));
    folder.write("old.yaml", "edition: 2\nknown: []");
    audit(&folder, &daemon, "--baseline old.yaml").exits(2).says("--contract 3 runs them");
    audit(&folder, &daemon, "--baseline old.yaml --contract 3").exits(1);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_could_do_harm_or_doesnt_apply_is_skipped_with_its_reason() {
    let prompt = "{ask: {as: t, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: hi}]}}}";
    let unless =
        "{hear: {type: permission_request, unless: {type: turn_complete}, or: no question came}}";
    let folder = folder(&[
        "steps: [{ask: {acp: session/close, session: theirs, reply: {}}}]",
        "steps: [{http: {request: POST /session, body: {}, status: 200}}]",
        "steps: [{assume: {that: token, is: '', or: it has a token}}, {http: {request: GET /, status: 200}}]",
        &format!("steps: [{{newSession: s}}, {prompt}, {unless}]"),
    ]);
    let daemon = daemon().await;
    let ran = audit(&folder, &daemon, "").exits(2).says("3 skipped: it has a token");
    ran.says("`session/close` could change what the run doesn't own").says("needs --allow-prompts");
    let changes =
        |daemon: &FakeDaemon| daemon.operations().iter().any(|it| it.op == Op::NewSession);
    assert!(!changes(&daemon));
    audit(&folder, &daemon, "--allow-prompts").exits(2).says("3 skipped: no question came");
    assert!(changes(&daemon));
}

#[test]
fn a_scenario_is_refused_by_the_wrong_command_or_for_a_mistake() {
    let url = "--daemon http://127.0.0.1:1 --scenarios s";
    for (body, command, complaint) in [
        ("steps: [{http: {request: GET /health, status: 200}}]", "run", "they are for `audit`"),
        ("steps: [{call: {request: GET /health, status: 200}}]", "audit", "they are for `run`"),
        ("steps: [{newSession: s}, {session: t}, {hear: end}]", "audit", "they are for `run`"),
        ("steps: [{hear: {by: mian, type: end}}]", "audit", "did you mean `main`?"),
        ("steps: [{hear: {type: end, is: {cod: 1}}}]", "audit", "did you mean `code`?"),
        ("steps: [{ask: {acp: _x/y, reply: {}}}]", "audit", "needs its route in `rest`"),
        ("steps: [{newSession: s}]", "audit", "assert nothing"),
        (
            "steps: [{ask: {as: a, acp: session/new}}, {hear: end}]",
            "audit",
            "so that the run can remove it",
        ),
    ] {
        folder(&[body]).execute(&format!("{command} {url}")).exits(2).says(complaint);
    }
}

#[test]
fn an_expectation_that_cant_fail_or_cant_hold_is_refused() {
    let list = |wires: &str, step: &str| {
        let body = format!("transports: {wires}\nsteps:\n- newSession: s\n- {step}\n- hear: end");
        folder(&[&body]).execute("list --audit --scenarios s")
    };
    let close = "ask: {acp: session/close, session: $s,";
    let shared = format!("{close} status: 404, rpcError: {{}}}}");
    for (wires, step, complaint) in [
        ("rest", &*shared, "`ask`: `rpcError` is never checked, since on `rest`"),
        ("acp", &shared, "`ask`: `status` is never checked"),
        ("rest", &format!("{close} acpSchema: true}}"), "`ask`: `acpSchema` is never checked"),
        ("acp", &format!("{close} rpcError: {{}}, reply: {{}}}}"), "`ask`: `reply` is never"),
        ("acp", &format!("{close} notify: true, reply: {{}}}}"), "`ask`: `reply` is never"),
        ("acp-ws", "listen: {session: $s, status: 404}", "`listen`: `status` is never checked"),
        ("acp-ws", "post: {rawBody: x, status: 400}", "`post`: `status` is never checked"),
        ("acp-http", "connect: {status: 401}", "`connect`: `status` is never checked"),
        ("rest", "hangUp: {by: nobody}", "no client is named `nobody`"),
        ("rest", "hangUp: sesion", "`hangUp`: on `rest`, the client has no stream named `sesion`"),
        ("acp", "heard: {stream: session, count: 0}", "`heard`: on `acp-ws`, the client has no"),
        ("acp", "heard: {to: session/nwe, count: 0}", "`heard`: the client has made no call of"),
        ("acp", "hear: {is: {id: 1}}", "`hear`: a frame on `acp-ws` has no `id`"),
        ("acp-ws", "heard: {each: {id: {$absent: true}}}", "`heard`: a frame on `acp-ws` has no"),
        ("acp-ws", "heard: {ids: rising}", "`heard`: a frame on `acp-ws` has no `id`"),
        ("rest", "heard: {type: ping, count: 0}", "`heard`: no frame on `rest` has the type"),
        ("rest", "check: {that: agent, is: {}}", "`check`: `agent` is bound only by"),
    ] {
        list(wires, step).exits(2).says(&format!("0.yaml:7: {complaint}"));
    }
    for step in [&shared, "hear: {is: {$oneOf: [id: 1, code: 1000]}}"] {
        list("[rest, acp-ws]", step).exits(0);
    }
}

/// The outcomes and the output of an audit, with prompts, of a fake that plays this script.
fn audit_of_script(script: &str, options: &str) -> (Vec<String>, RunOutput) {
    let (folder, server) = (Folder::new(), Server::start(script, "-q"));
    let url = &server.url;
    let ran =
        folder.execute(&format!("audit --daemon {url} --allow-prompts --json r.json {options}"));
    (folder.outcomes(), ran)
}

#[test]
fn a_turn_that_outlives_its_cancel_fails_and_one_that_was_ending_does_not() {
    // The agent reads past the cancel, and ends its turn this long after it.
    let deaf = |wait: u32| {
        format!(
            "steps: [daemon.answer: {{op: cancel, with: {{result: {{}}}}}}]\n\
             rules: [steps: [say: One, daemon.saw: {{op: cancel, session: $session}}, wait: {wait}]]"
        )
    };
    // What is on its way may take two fifths of `--deadline-ms`.
    assert_eq!(
        audit_of_script(&deaf(3000), "agent-turn/cancel/ --deadline-ms 2000").0,
        ["fail"; 2]
    );
    assert_eq!(audit_of_script(&deaf(0), "agent-turn/cancel/ --deadline-ms 60000").0, ["skip"; 2]);
}

#[test]
fn a_model_that_always_fails_leaves_no_verdict() {
    let (outcomes, ran) = audit_of_script("rules: [steps: [fail: No key]]", "turn-course/");
    assert!(outcomes.contains(&"pass".into()));
    ran.exits(2).says("skipped: the model failed").says("no turn succeeded");
}

#[test]
fn the_user_names_the_mode_that_asks() {
    let audit = |mode| {
        audit_of_script("{}", &format!("agent-tools/asking.paths --rules acp --mode {mode}"))
    };
    assert_eq!(audit("default").0, ["pass"]);
    audit("yolo").1.says("in the mode `yolo`, tools would run without asking");
    audit("careful").1.says("--mode names `careful`, which the agent doesn't offer");
}

#[test]
fn no_write_is_asked_for_that_an_allow_rule_would_let_through() {
    let rules = "{merged: {allow: [Read, 'Edit(*.txt)']}}";
    let script = format!(
        "steps: [daemon.answer: {{op: GET /workspace/permissions, with: {{result: {rules}}}}}]"
    );
    audit_of_script(&script, "vote-request/shape").1.says("3 skipped: the daemon's allow rules");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_vote_approves_only_the_write_that_its_case_asked_for() {
    for (text, option, refusal) in [
        ("Create $unique.txt. WRITE_FILE", "proceed_once", None),
        ("WRITE_FILE", "cancel", None),
        ("WRITE_FILE", "proceed_once", Some("could approve a call other than the write")),
        ("Create $unique.txt. WRITE_FILE", "proceed_always", Some("is for \"always\"")),
    ] {
        let prompt =
            format!("POST /session/$s/prompt, body: {{prompt: [{{type: text, text: {text}}}]}}");
        let outcome = format!("{{outcome: {{outcome: selected, optionId: {option}}}}}");
        let vote =
            format!("{{request: POST /session/$s/permission/$r, body: {outcome}, status: 200}}");
        let asked = format!(
            "{{newSession: s}}, {{http: {{request: {prompt}}}}}, {{hear: {{type: permission_request, bind: {{r: requestId, id: /message/id}}}}}}"
        );
        let followed = format!(
            "{{session: s}}, {{subscribe: {{as: a, session: $s}}}}, {{start: {{as: t, request: {prompt}}}}}, \
             {{next: {{from: a, containing: proceed_once, bind: {{r: requestId}}}}}}"
        );
        let response =
            format!("{{session: $s, message: {{jsonrpc: '2.0', id: $id, result: {outcome}}}}}");
        for (command, steps) in [
            ("audit", format!("{asked}, {{http: {vote}}}")),
            ("audit", format!("{asked}, {{post: {response}}}, {{hear: permission_resolved}}")),
            ("run", format!("{followed}, {{call: {vote}}}")),
            ("run", format!("{followed}, {{bystander: {vote}}}")),
        ] {
            let (daemon, folder) =
                (daemon().await, folder(&[&format!("transports: acp-http\nsteps: [{steps}]")]));
            let options =
                format!("--daemon {} --token {TOKEN} --scenarios s --allow-prompts", daemon.url());
            let ran =
                folder.execute(&format!("{command} {options}")).says("Sending up to 1 prompt to");
            let cast = daemon
                .operations()
                .iter()
                .any(|it| it.op == Op::Vote && it.params.to_string().contains(option));
            assert_eq!(cast, refusal.is_none(), "{steps}\n{}", ran.text);
            ran.says(refusal.unwrap_or("1 pass"));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_documented_scenario_passes() {
    let (folder, examples) = (Folder::new(), blocks("guide/audit", "yaml"));
    let starting = |word| examples.iter().find(|it| it.starts_with(word)).unwrap();
    folder.write("s/clauses.yaml", starting("clauses:"));
    folder.write("s/a.yaml", starting("name:"));
    audit(&folder, &daemon().await, "--strict").exits(0);
    assert_eq!(folder.outcomes(), ["pass"; 3]);
}

#[test]
fn every_rule_has_a_case_and_its_row_on_the_page() {
    let list = |format| Folder::new().execute(&format!("list --audit {format}")).exits(0).text;
    let (cases, tables): (Vec<Value>, _) =
        (serde_json::from_str(&list("--json")).unwrap(), list("--markdown"));
    let rules = BTreeSet::from_iter(
        tables.lines().filter_map(|it| it.strip_prefix("| `")?.split('`').next()),
    );
    assert_eq!(BTreeSet::from_iter(cases.iter().map(|it| it["rule"].as_str().unwrap())), rules);

    assert_generated("docs/reference/audit-rules.md", &tables);
}

#[test]
#[ignore = "needs harness/upstream/daemon.ts --settings harness/upstream/unasked-writes.json --exec"]
fn a_file_that_the_real_daemon_writes_without_asking_is_removed() {
    let [url, token, workspace] =
        ["URL", "TOKEN", "WORKSPACE"].map(|it| std::env::var(format!("DAEMON_{it}")).unwrap());
    let folder = folder(&["transports: rest
steps:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: Create $unique.txt. WRITE_FILE}]}}
  - hear: turn_complete
  - http: {request: 'GET /stat?path=$unique.txt', status: 200}"]);
    folder
        .execute(&format!("audit --daemon {url} --token {token} --scenarios s --allow-prompts"))
        .exits(0);
    let files = std::fs::read_dir(workspace).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(Vec::from_iter(files), ["README.md"]);
}
