//! Plays the scenarios of `audit` on the fake and on the real daemon, which must get the same verdicts.
//!
//! `node harness/upstream/daemon.ts --settings harness/upstream/default-settings.json --exec cargo test --test cli differential -- --ignored --nocapture`

use std::collections::BTreeMap;
use std::time::Duration;

use daemon_bare_client::{Client, Request};
use serde_json::{Value, json};
use similar::TextDiff;
use walkdir::WalkDir;

use crate::serve::Server;
use crate::support::{Folder, RunOutput};

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/harness/upstream/audit-baseline.yaml");
/// `.ci/results.py` makes the docs' tables from the reports there.
const VERDICTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/verdicts");
const FAKE_TOKEN: &str = "the-token-of-the-fake";
/// The fewest cases to compare, so that skips can't make the test vacuous.
const MIN_COMPARED: usize = 200;

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn the_real_daemon_gets_the_fakes_verdicts_and_is_left_as_it_was() {
    let [url, token, workspace] = ["URL", "TOKEN", "WORKSPACE"].map(|name| {
        std::env::var(format!("DAEMON_{name}"))
            .expect("harness/upstream/daemon.ts should run this test")
    });
    let user = User::create(Client::new(&url, Some(&token)).unwrap(), workspace).await;
    let before = user.owned_resources().await;

    let (folder, fake) = (Folder::new(), Server::start("{}", &format!("--token {FAKE_TOKEN} -q")));
    let audit = |url: &str, token: &str, options: &str| {
        // No known fault shows by a deadline, and on a crowded machine a session can take a minute.
        let arguments =
            format!("audit --daemon {url} --allow-prompts --long --deadline-ms 30000 {options}");
        folder.command(&arguments).env("DAEMON_TOKEN", token).output().unwrap()
    };
    std::fs::create_dir_all(VERDICTS).unwrap();
    let on_real = std::thread::scope(|scope| {
        scope.spawn(|| audit(&fake.url, FAKE_TOKEN, "--json fake.json"));
        let reports = format!("--json real.json --markdown '{VERDICTS}/daemon.md'");
        audit(&url, &token, &format!("{reports} --strict --baseline '{BASELINE}'"))
    });

    // All three are shown before any fails, since a run takes minutes.
    let differences = compare(&folder.json("real.json"), &folder.json("fake.json"));
    let after = user.owned_resources().await;
    print!("{}", TextDiff::from_lines(&before, &after).unified_diff().header("before", "after"));
    RunOutput::from(on_real).exits(0);
    assert_eq!(differences, 0, "the fake differs from the real daemon");
    assert!(before == after, "the audit changed what it didn't make, or left something behind");
}

/// Prints the cases that the fake skips or judges otherwise, and counts the latter.
fn compare(real: &Value, fake: &Value) -> usize {
    let [real, fake] = [real, fake].map(verdicts);
    assert!(real.keys().eq(fake.keys()), "both reports should have every case");
    let (mut alike, mut differences) = (0, 0);
    for ((name, real), fake) in real.iter().zip(fake.values()) {
        match (real["observed"].as_str(), fake["observed"].as_str()) {
            (Some("skip"), Some("skip")) => println!("played on neither: {name}"),
            (_, Some("skip")) => println!("played only on the real daemon: {name}"),
            _ if ["observed", "step", "line", "kind"].iter().all(|key| real[key] == fake[key]) => {
                alike += 1;
            }
            _ => {
                println!("{name} differs\n  real: {real}\n  fake: {fake}");
                differences += 1;
            }
        }
    }
    println!("{alike} cases have the same verdict on both");
    assert!(alike + differences >= MIN_COMPARED);
    differences
}

fn verdicts(report: &Value) -> BTreeMap<&str, Value> {
    let keys = ["observed", "step", "line", "kind", "message"];
    let verdict = |case: &Value| Value::from_iter(keys.map(|key| (key, case[key].clone())));
    let cases = report["cases"].as_array().unwrap().iter();
    cases.map(|case| (case["name"].as_str().unwrap(), verdict(case))).collect()
}

/// Someone who was using the daemon before the audit came.
struct User {
    client: Client,
    workspace: String,
    session: String,
}

impl User {
    /// Makes a file, an agent, and the shared session, which a careless `POST /session` would join.
    async fn create(client: Client, workspace: String) -> Self {
        std::fs::write(format!("{workspace}/notes.txt"), "Mine.\n").unwrap();
        let agent = json!({"name": "mine", "description": "Mine", "systemPrompt": "Help with anything.", "scope": "workspace"});
        call(&client, Request::new("POST /workspace/agents").body(agent)).await;
        let created = call(&client, Request::new("POST /session").body("{}")).await;
        let session = created["sessionId"].as_str().unwrap().to_owned();
        let rename = Request::new(&format!("PATCH /session/{session}/metadata"));
        call(&client, rename.body(json!({"displayName": "Mine"}))).await;
        let user = Self { client, workspace, session };
        // The list has the session's final fields only once the daemon has saved it.
        let saved = async {
            while !user.owned_resources().await.contains("titleSource") {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(120), saved).await.expect("the session is saved");
        user
    }

    /// The daemon's sessions and agents, the session's mode and model, the workspace's files, and those of sessions.
    async fn owned_resources(&self) -> String {
        let sessions = format!("/workspace/{}/sessions", self.workspace.replace('/', "%2F"));
        let mut text = String::new();
        for target in [
            format!("{sessions}?archiveState=active"),
            format!("{sessions}?archiveState=archived"),
            format!("/session/{}/context", self.session),
            "/workspace/agents".into(),
        ] {
            let mut reply = call(&self.client, Request::new(&target)).await;
            let listed = reply.get_mut("sessions").and_then(Value::as_array_mut);
            for session in listed.into_iter().flatten().filter_map(Value::as_object_mut) {
                // The daemon adds this whenever its agent first reports, with or without an audit.
                session.entry("hasRunningBackgroundTasks").or_insert(false.into());
            }
            text += &format!("{target} {reply:#}\n");
        }
        for entry in WalkDir::new(&self.workspace).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            let content = if path.is_dir() { Vec::new() } else { std::fs::read(&path).unwrap() };
            text += &format!("{} {}\n", path.display(), content.escape_ascii());
        }
        // The launcher puts the daemon's home beside its workspace.
        for entry in
            WalkDir::new(format!("{}/../home/.qwen/projects", self.workspace)).sort_by_file_name()
        {
            // The daemon's background tasks make and remove files of their own.
            let Ok(path) = entry.map(|it| it.into_path()) else { continue };
            if path.is_file() && path.iter().any(|part| part == "chats") {
                text += &format!("{}\n", path.display());
            }
        }
        text
    }
}

async fn call(client: &Client, request: Request) -> Value {
    let answer = client.call(request).await.unwrap();
    assert!(answer.status < 300, "{} {}", answer.status, answer.text);
    answer.json.unwrap()
}
