//! `diff --daemon`, with a fake or a relay in the real daemon's place.

#[path = "../../mutants/tests/audit/relay.rs"]
mod relay;

use fake_daemon::{Answer, Config, FakeDaemon, Op};
use serde_json::{Value, json};

use self::relay::Relay;
use crate::support::{Folder, RunOutput};

const TOKEN: &str = "drift-test-token";

async fn fake() -> FakeDaemon {
    let mut config = Config::default();
    config.token = Some(TOKEN.into());
    FakeDaemon::start(config).await.unwrap()
}

/// `down` has regular expressions and their replacements.
async fn relay(url: &str, token: &str, down: Value) -> Relay {
    Relay::start(url, token, serde_json::from_value(json!({"down": down})).unwrap()).await
}

fn diff(folder: &Folder, (url, token): (&str, &str), options: &str) -> RunOutput {
    tokio::task::block_in_place(|| {
        folder.execute(&format!("diff --daemon {url} --token {token} {options}"))
    })
}

async fn each_renaming_breaks(url: &str, token: &str) {
    let folder = Folder::new();
    diff(&folder, (url, token), "--allow-prompts --save old.json").exits(0).never_says("notice");
    let options = "--allow-prompts --against old.json";
    // First check that the relay itself causes no change.
    let faithful = relay(url, token, json!({})).await;
    diff(&folder, (&faithful.url, token), &format!("{options} --save new.json"))
        .exits(0)
        .says("no change");
    assert_eq!(folder.read("old.json"), folder.read("new.json"));
    for name in ["toolCallId", "tool_call_update", "availableCommands", "agentCapabilities"] {
        let renaming = relay(url, token, json!({format!(r#""{name}""#): r#""renamed""#})).await;
        let ran = diff(&folder, (&renaming.url, token), options).exits(1).never_says("STOPPED");
        let has = |verb: &str, word: &str| {
            ran.text.split("\n\n").any(|block| block.contains(verb) && block.contains(word))
        };
        assert!(has("REMOVED", name) && has("added", "renamed"), "{name}:\n{}", ran.text);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_renaming_breaks_the_fake() {
    let daemon = fake().await;
    each_renaming_breaks(daemon.url(), TOKEN).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs harness/upstream/daemon.ts --exec"]
async fn each_renaming_breaks_the_real_daemon() {
    let [url, token] = ["DAEMON_URL", "DAEMON_TOKEN"].map(|name| std::env::var(name).expect(name));
    each_renaming_breaks(&url, &token).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_shapes_are_shown_and_the_model_is_called_only_if_allowed() {
    let (daemon, folder) = (fake().await, Folder::new());
    let ran = diff(&folder, (daemon.url(), TOKEN), "").exits(0).never_says("turn_complete");
    ran.says("initialize (acp-http, acp-ws)")
        .says("POST /session/{s}/heartbeat (rest)")
        .says("--allow-prompts");
    assert!(daemon.operations().iter().all(|seen| seen.op != Op::Prompt));
    let ran = diff(&folder, (daemon.url(), TOKEN), "--allow-prompts --transport rest").exits(0);
    ran.says("data.toolCall.toolCallId").never_says("acp-ws").never_says(TOKEN);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_users_sessions_and_agents_change_no_record() {
    let (daemon, folder) = (fake().await, Folder::new());
    diff(&folder, (daemon.url(), TOKEN), "--save quiet.json").exits(0);
    let agent = json!({
        "name": "mine", "description": "Mine", "systemPrompt": "Do as I say.", "scope": "workspace",
        "tools": ["read_file"], "model": "scripted",
    });
    // More sessions than one page of the list has.
    let sessions = std::iter::repeat_n(("session", json!({"sessionScope": "thread"})), 25);
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    for (route, body) in sessions.chain([("workspace/agents", agent)]) {
        let request = http.post(format!("{}/{route}", daemon.url())).bearer_auth(TOKEN).json(&body);
        request.send().await.unwrap().error_for_status().unwrap();
    }
    diff(&folder, (daemon.url(), TOKEN), "--save busy.json").exits(0);
    assert_eq!(folder.read("quiet.json"), folder.read("busy.json"));
}

#[tokio::test(flavor = "multi_thread")]
async fn only_what_both_runs_played_is_compared() {
    let (daemon, folder) = (fake().await, Folder::new());
    let url = daemon.url();
    let diff = |options: &str| diff(&folder, (url, TOKEN), options);
    diff("--allow-prompts --save all.json").exits(0);
    let few = diff("--transport acp-ws --against all.json --save few.json");
    few.exits(0).says("not compared").says("no change");
    diff("--allow-prompts --against few.json").exits(0).says("not compared").says("no change");
    diff("--transport rest --against few.json").exits(2).says("none of the tours");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_save_keeps_what_the_run_did_not_see() {
    let (daemon, folder) = (fake().await, Folder::new());
    diff(&folder, (daemon.url(), TOKEN), "--allow-prompts --save all.json").exits(0);
    let all = folder.read("all.json");
    diff(&folder, (daemon.url(), TOKEN), "--transport rest --save all.json").exits(0);
    assert_eq!(folder.read("all.json"), all);

    let stopping = relay(daemon.url(), TOKEN, json!({r#""sessionId""#: r#""id""#})).await;
    let diff = |options: &str| {
        diff(&folder, (&stopping.url, TOKEN), &format!("--transport rest {options}"))
    };
    diff("--against all.json --save all.json").exits(1).says("is left as it was");
    assert_eq!(folder.read("all.json"), all);
    diff("--save all.json").exits(0);
    let tour = &folder.json("all.json")["wires"]["rest"]["tour/lifetime"];
    assert!(tour["stoppedAt"] == 1 && tour["messages"]["session_closed"].is_object(), "{tour}");
    diff("--against all.json").exits(0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tour_on_record_that_the_daemon_no_longer_allows_gives_no_verdict() {
    let (daemon, folder) = (fake().await, Folder::new());
    diff(&folder, (daemon.url(), TOKEN), "--transport acp-ws --save old.json").exits(0);
    let poorer = FakeDaemon::start(Config::default()).await.unwrap();
    let options = "--transport acp-ws --against old.json --save new.json";
    diff(&folder, (poorer.url(), "''"), options).exits(2).says("but now a daemon without a token");
    assert!(!folder.path("new.json").exists());
}

#[test]
fn without_a_daemon_what_is_not_compared_is_said() {
    let folder = Folder::new();
    let diff = format!("diff --contract 1 {}", folder.sh_driver("exit 1"));
    folder.execute(&diff).exits(2).says("could not be judged");
    folder.execute(&format!("{diff} --transport rest,acp-ws")).exits(2).says("no `acp-ws`");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_exit_code_tells_an_addition_from_a_break_and_from_a_busy_daemon() {
    let (daemon, folder) = (fake().await, Folder::new());
    diff(&folder, (daemon.url(), TOKEN), "--transport rest --save old.json").exits(0);
    for (down, code, words) in [
        (
            json!({r#""lastSeenAt":"#: r#""new":1,"lastSeenAt":"#}),
            0,
            "1 change since the fake of qwen-code",
        ),
        (json!({r#""lastSeenAt":(\d+)"#: r#""lastSeenAt":"$1""#}), 1, "number -> string"),
        (json!({"^204": "200"}), 1, "204 -> 200"),
        (json!({r#""health","#: ""}), 1, "body.features[health]"),
        (json!({r#""sessionId""#: r#""id""#}), 1, "STOPPED"),
        (json!({"^404": "503"}), 2, "unavailable (status 503)"),
    ] {
        let relay = relay(daemon.url(), TOKEN, down).await;
        diff(&folder, (&relay.url, TOKEN), "--transport rest --against old.json")
            .exits(code)
            .says(words);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_teams_own_tour_is_compared_too() {
    let (daemon, folder) = (fake().await, Folder::new());
    folder.write("s/clauses.yaml", "clauses: [{id: x-team, rules: {1: {text: It answers.}}}]");
    let steps = "steps: [{http: {request: GET /health, status: any}}]";
    folder
        .write("s/health.yaml", format!("name: Health\nclause: x-team\ntransports: rest\n{steps}"));
    diff(&folder, (daemon.url(), TOKEN), "--tours s --save old.json").exits(0);
    daemon.answer(Op::Health, Answer::Result(json!({"\u{1b}[2J": 1, TOKEN: 1})), Some(1));
    let ran = diff(&folder, (daemon.url(), TOKEN), "--tours s --against old.json --save new.json");
    ran.exits(1).says("body.status").never_says("\u{1b}").never_says(TOKEN);
    assert!(!folder.read("new.json").contains(TOKEN));

    // A file may hold the user's names, which are neither changes nor kept.
    let named = r#""body.env": "object", "body.env.LISBON": "string", "body": "object""#;
    folder.write("new.json", folder.read("new.json").replace(r#""body": "object""#, named));
    daemon.answer(Op::Health, Answer::Result(json!({"env": {"PORTO": ""}, TOKEN: 1})), None);
    let ran = diff(&folder, (daemon.url(), TOKEN), "--tours s --against new.json --save new.json");
    ran.exits(0).says("no change");
    assert!(!folder.read("new.json").contains("body.env."));
    diff(&folder, (daemon.url(), TOKEN), "--tours s --save s/health.yaml").exits(2).says("reads");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_file_is_refused_before_the_daemon_is_called() {
    let (daemon, folder) = (fake().await, Folder::new());
    let url = daemon.url();
    let diff = |options: &str| diff(&folder, (url, TOKEN), &format!("--transport rest {options}"));
    for (content, complaint) in [
        (&b""[..], "no file from `diff --save`"),
        (br#"{"version": 1, "cases": []}"#, "no file from `diff --save`"),
        (br#"{"version": 1, "daemon": "", "wires": {"smoke": {}}}"#, "smoke"),
        (br#"{"version": 2}"#, "format version 1, not 2"),
        (b"\xff\xfe{\0", "not UTF-8"),
    ] {
        folder.write("bad.json", content);
        diff("--against bad.json").exits(2).says("bad.json").says(complaint);
    }
    diff("--against missing.json").exits(2).says("missing.json");
    diff("--save missing/new.json").exits(2).says("can't write");
    diff("--driver true").exits(2).says("cannot be used with");
    folder.execute("diff --save new.json").exits(2).says("--daemon");
    assert!(daemon.operations().is_empty());

    diff("--save old.json").exits(0);
    folder
        .write("edited.json", format!("\u{feff}{}", folder.read("old.json").replace('\n', "\r\n")));
    diff("--against edited.json").exits(0).says("no change");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_token_leaves_the_old_file() {
    let (daemon, folder) = (fake().await, Folder::new());
    let old = include_str!("saved/0faa2b6/shapes.json");
    folder.write("old.json", old);
    diff(&folder, (daemon.url(), "another-secret"), "--save old.json")
        .exits(2)
        .says("refused the token");
    assert_eq!(folder.read("old.json"), old);
}
