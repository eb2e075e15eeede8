//! How reports name a real daemon.

use fake_daemon::{Answer, Config, FakeDaemon, Op, RELEASE};
use serde_json::json;

use crate::support::{Folder, PASSES};

const CAVEAT: &str = "the release that the fake follows";

/// Has one case for `run`, and one for `audit` that fails.
fn folder() -> Folder {
    let folder = Folder::with(&[("a", PASSES)]);
    folder.write(
        "s/clauses.yaml",
        "clauses: [{id: x-own, from: acp, rules: {1: {text: No., source: The book}}}]",
    );
    let steps = "steps: [{ask: {acp: _audit/unknown, reply: {}}}]";
    folder.write(
        "s/b.yaml",
        format!("name: It fails\nclause: x-own\nrule: 1\ntransports: acp-ws\n{steps}"),
    );
    folder
}

/// The terminal's, JUnit's and the page.
fn reports(folder: &Folder, command: &str, daemon: &FakeDaemon) -> [String; 3] {
    let files = "--json r.json --junit r.xml --html r.html";
    let ran = folder.execute(&format!("{command} --scenarios s --daemon {} {files}", daemon.url()));
    [ran.text, folder.read("r.xml"), folder.read("r.html")]
}

#[tokio::test(flavor = "multi_thread")]
async fn every_report_names_the_daemon_and_tells_of_another_release() {
    let folder = folder();
    for version in [RELEASE, "9.8.7"] {
        let capabilities = json!({"qwenCodeVersion": version, "workspaceCwd": "/workspace"});
        let daemon = FakeDaemon::start(Config::default()).await.unwrap();
        daemon.answer(Op::Capabilities, Answer::Result(capabilities), None);
        for command in ["run", "audit"] {
            for text in reports(&folder, command, &daemon) {
                assert!(text.contains("qwen-code") && text.contains(version), "{text}");
                assert_eq!(text.contains(CAVEAT), version != RELEASE, "{text}");
            }
            let expected = json!({
                "url": daemon.url(), "name": "qwen-code", "version": version,
                "followedByFake": version == RELEASE,
            });
            assert_eq!(folder.json("r.json")["daemon"], expected);
        }
    }
    folder.run("").exits(0).never_says("daemon:");
    assert!(folder.json("r.json")["daemon"].is_null());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_audit_of_the_fake_says_so() {
    let (daemon, folder) = (FakeDaemon::start(Config::default()).await.unwrap(), folder());
    for text in reports(&folder, "audit", &daemon) {
        assert!(text.contains("the fake of qwen-code"), "{text}");
    }
    assert_eq!(folder.json("r.json")["daemon"]["name"], "the fake of qwen-code");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_audits_page_is_about_the_daemon() {
    let mut config = Config::default();
    config.initialize = Some(json!({"agentInfo": {"name": "<tiny>", "version": "1.2"}}));
    let daemon = FakeDaemon::start(config).await.unwrap();
    daemon.answer(Op::Capabilities, Answer::Result(json!({})), None);
    let [terminal, _, page] = reports(&folder(), "audit --rules acp", &daemon);
    assert!(terminal.contains("daemon: <tiny> 1.2 at http"), "{terminal}");
    for part in ["<h1>&#60;tiny&#62; 1.2 ", "Daemon audit", "<b>audit</b><b>daemon</b>", "The book"]
    {
        assert!(page.contains(part), "{part} is missing");
    }
}

#[test]
fn the_fake_follows_the_pinned_release() {
    let manifest: serde_json::Value = include_str!("../../upstream/package.json").parse().unwrap();
    let pinned = &manifest["dependencies"]["@qwen-code/qwen-code"];
    assert_eq!(pinned, RELEASE, "`.ci/follow-release` changes both");
}
