//! How the runner fits a case to a typed client, and judges what its driver says.

use serde_json::Value;

use crate::support::Folder;

const TYPED: &str = "--driver 'daemon-conformance driver --typed'";

const EMIT: &str = "daemon.emit: {type: session_update, notes: one}";

/// Has `initialize` and `session/list`. It answers the second with `$1`, and never calls back.
const SH_DRIVER: &str = r#"
answer() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
while read -r line; do
  id=$((id + 1))
  case $line in
    *'"hello"'*) answer '"result":{"version":1,"name":"sh","transports":["acp-ws"],"operations":["initialize","session/list"]}' ;;
    *'"initialize"'*) answer '"result":{"result":{},"heard":0}' ;;
    *'"session/list"'*) answer "$(cat answer)" ;;
    *'"incoming"'*) ;;
    *) answer '"result":{}' ;;
  esac
done
"#;

fn with(head: &str, steps: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("s/a.yaml", format!("name: It works\ntransports: acp-ws\n{head}\nsteps: [{steps}]"));
    folder.write("driver.sh", SH_DRIVER);
    folder
}

fn only_case(folder: &Folder, options: &str) -> Value {
    folder.run(options);
    folder.json("r.json")["cases"][0].take()
}

#[test]
fn an_outcome_is_judged_without_statuses_or_kinds_of_error() {
    let answers = [
        r#""result":{"result":{"sessions":[]},"heard":0}"#,
        r#""result":{"error":{"code":-32602,"message":"No"},"heard":0}"#,
        r#""error":{"code":1,"message":"Gone","data":{"kind":"other"}}"#,
    ];
    let expectations = [
        ("status: 2xx", "pass fail fail"),
        ("reply: $anyReply", "pass fail fail"),
        ("reply: {sessions: [1]}", "fail fail fail"),
        ("status: any", "pass pass fail"),
        ("status: [4xx, 5xx]", "fail pass fail"),
        ("error: closed", "fail pass pass"),
        ("status: 401, error: any", "fail pass pass"),
        ("rpcError: {code: -32602}", "fail pass fail"),
        ("rpcError: {code: -32603}", "fail fail fail"),
        ("afterNote: one", "fail fail fail"),
    ];
    for (expectation, outcomes) in expectations {
        let folder =
            with("clause: auth", &format!("{EMIT}, call: {{request: any, {expectation}}}"));
        let seen = answers.map(|answer| {
            folder.write("answer", answer);
            only_case(&folder, "--driver 'sh driver.sh'")["outcome"].as_str().unwrap().to_owned()
        });
        assert_eq!(seen.join(" "), outcomes, "{expectation}");
    }
}

#[test]
fn a_driver_that_breaks_the_typed_protocol_is_an_error() {
    let folder = with("clause: auth", &format!("{EMIT}, call: {{request: any, afterNote: one}}"));
    for (answer, complaint) in [
        (r#""result":{"sessions":[]}"#, "broke the protocol in its result for `call`"),
        (r#""result":{"result":{},"heard":3}"#, "counted 3 callbacks, but relayed fewer"),
    ] {
        folder.write("answer", answer);
        folder.run("--driver 'sh driver.sh' --deadline-ms 1000").says(complaint);
        assert_eq!(folder.outcomes(), ["error"]);
    }
    folder.write("driver.sh", SH_DRIVER.replace(r#"["initialize","#, "["));
    folder.run("--driver 'sh driver.sh'").exits(2).says("neither `fetch` nor `initialize`");
}

#[test]
fn a_skip_names_what_the_subject_lacks() {
    let any = "call: {request: any, status: 2xx}";
    for (head, steps, reason) in [
        ("clause: lazy-init\nrule: 2", any, "its rule is only for clients of qwen"),
        ("clause: auth\ntyped: never", any, "leaves this to its caller"),
        ("clause: auth", "call: {request: any, status: 200}", "`fetch`, for status 200"),
        ("clause: auth", "call: {request: any, status: 4xx}", "`fetch`, for status 4xx"),
        ("clause: auth", "call: {request: GET /health, status: any}", "for `GET /health`"),
        ("clause: auth", "state: {connected: true}", "`fetch`, for `state`"),
        ("clause: auth", &format!("session: s, {any}"), "lacks the operation `session/new`"),
        ("clause: auth", "call: {request: _a/b, status: any}", "lacks the operation `_*`"),
        ("clause: auth", &format!("{{{any}, when: fetch}}"), "asserts nothing of a typed client"),
    ] {
        with(head, steps).run("--driver 'sh driver.sh'").says(reason);
    }
}

#[test]
fn a_driver_of_version_1_skips_what_only_a_typed_client_can_do() {
    let folder = with("clause: auth", "call: {request: session/list, status: 2xx}");
    folder.write("driver.sh", crate::support::SH_DRIVER.replace(r#"["rest"]"#, r#"["acp-ws"]"#));
    folder.run("--driver 'sh driver.sh'").says("it needs a typed client, for `session/list`");
}

#[test]
fn each_kind_of_subject_is_held_to_its_own_rule() {
    let folder =
        with("clause: dispose\nrule: 2\ntyped: '5'", "call: {request: any, error: closed}");
    for (driver, verdict) in
        [("", ["dispose.2", "qwen", "fail"]), (TYPED, ["dispose.5", "acp", "warn"])]
    {
        let case = only_case(&folder, driver);
        assert_eq!([&case["rule"], &case["from"], &case["outcome"]], verdict);
    }
}

#[test]
fn only_a_transport_sends_the_daemon_anything_of_qwens() {
    let steps = "session: s, subscribe: {as: a, session: $s}, call: any, daemon.saw: {op: heartbeat, times: 0}, \
                 daemon.saw: {op: list-agents, times: 0}";
    let folder = with("clause: auth", steps);
    assert_eq!(only_case(&folder, TYPED)["outcome"], "pass");
    assert_eq!(only_case(&folder, "")["outcome"], "fail");
}

#[test]
fn a_message_that_breaks_acps_schema_fails_with_its_place() {
    let steps = "session: s, call: {request: session/prompt, body: {sessionId: $s, prompt: [{type: text}]}, status: any}, \
                 daemon.validate: {}";
    with("clause: auth", steps).run("").exits(1).says("`session/prompt` to fit").says("/prompt/0");
    with("clause: auth", "daemon.validate: prompt").run("").exits(1).says("a message that ACP");
}

#[test]
fn a_case_that_nobody_could_play_is_refused() {
    for (head, steps, complaint) in [
        ("clause: auth", "call: {request: session/promt, status: any}", "`session/prompt`?"),
        ("clause: auth", "call: {request: GET /health, rpcError: {}}", "no subject can play"),
        ("clause: auth", "bystander: {request: session/list, status: any}", "has no route"),
        (
            "clause: dispose\ntyped: 2",
            "call: {request: any, status: any}",
            "which is only for clients of qwen",
        ),
        ("clause: auth\ntyped: maybe", "call: {request: any, status: any}", "`never` or `only`"),
    ] {
        with(head, steps).run("").exits(2).says(complaint);
    }
}

#[test]
fn the_commands_about_qwens_contract_refuse_a_typed_client() {
    for command in ["diff", "explore"] {
        Folder::new().execute(&format!("{command} {TYPED}")).exits(2).says("subject with `fetch`");
    }
}
