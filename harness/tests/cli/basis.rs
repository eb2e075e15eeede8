//! Every report says whose demand was broken.

use fake_daemon::{Answer, Config, FakeDaemon, Op, RELEASE};
use serde_json::json;

use crate::support::{FAILS, Folder};

const REPORTS: &str = "--junit r.xml --html r.html --markdown r.md";
const RFC: &str = "https://www.rfc-editor.org/rfc/rfc9110";

/// Has one scenario, whose rule has these keys beside its text.
fn folder(keys: &str, body: &str) -> Folder {
    let folder = Folder::new();
    let rules = format!("{{1: {{text: It holds., {keys}}}}}");
    folder.write("s/clauses.yaml", format!("clauses: [{{id: x-own, rules: {rules}}}]"));
    folder.write("s/a.yaml", format!("name: It works\nclause: x-own\nrule: 1\n{body}"));
    folder
}

#[test]
fn only_a_specifications_must_or_a_teams_own_denies_conformance() {
    let spec = "basis: spec, cites: {rfc9110: '7.8'}";
    let draft = "basis: draft, cites: {acp/transport-rfd: Routing}";
    let strict = "Fails --strict, with only warnings";
    for (keys, headline, label, basis) in [
        ("note: Ours.", "Does not conform", "MUST", None),
        (spec, "Does not conform", "MUST", Some("spec")),
        (&format!("{spec}, level: should"), strict, "SHOULD", Some("spec")),
        (draft, "Breaks a MUST of a draft", "DRAFT MUST", Some("draft")),
        (
            "basis: Advice",
            "Fails our advice: it can lose",
            "OUR ADVICE, DATA AT RISK",
            Some("advice"),
        ),
        ("basis: advice, level: should", strict, "OUR ADVICE", Some("advice")),
    ] {
        let folder = folder(keys, FAILS);
        let ran = folder.run(&format!("--strict {REPORTS}")).exits(1);
        for text in [ran.text, folder.read("r.xml"), folder.read("r.html"), folder.read("r.md")] {
            assert!(text.contains(headline) && text.contains(label), "{keys}: {text}");
            assert_eq!(text.contains("Does not conform"), headline == "Does not conform");
            assert_eq!(text.contains(RFC), basis == Some("spec"), "{keys}: {text}");
        }
        let report = folder.json("r.json");
        assert_eq!(
            [&report["cases"][0]["basis"], &report["faults"][0]["basis"]],
            [&json!(basis); 2]
        );
    }
}

#[test]
fn a_rule_is_advice_where_its_document_is_silent() {
    let folder = folder("basis: spec, cites: {rfc9110: '7.8'}, citedFor: rest", FAILS);
    folder.run("").exits(1).says("acp-ws (2 OUR ADVICE)").says(RFC);
    assert_eq!(folder.outcomes(), ["fail", "warn", "warn"]);
    folder.run("--transport acp-ws").exits(0).says("OUR ADVICE").never_says(RFC);

    folder.run("--write-baseline b.yaml --markdown r.md").exits(0);
    let page = folder.read("r.md");
    let (specification, advice) = page.split_once("our own advice").unwrap();
    assert!(specification.contains(RFC) && specification.contains("x-own/a/rest"), "{page}");
    assert!(!advice.contains(RFC) && advice.contains("x-own/a/acp-http"), "{page}");
}

#[test]
fn an_unknown_document_is_refused() {
    let ran = folder("cites: {rfc91100: '7.8'}", FAILS).run("").exits(2);
    ran.says(
        "s/clauses.yaml:1: `x-own` cites the unknown document `rfc91100`; did you mean `rfc9110`?",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_daemon_is_not_held_to_a_document_that_is_newer_than_its_release() {
    let steps = "transports: rest\nsteps: [{http: {request: GET /health, status: 418}}]";
    let folder = folder("basis: spec, cites: {acp/overview: Errors}", steps);
    for (release, code, label) in [("0.9.1-preview.2", 0, "OUR ADVICE"), (RELEASE, 1, "MUST")] {
        let daemon = FakeDaemon::start(Config::default()).await.unwrap();
        let capabilities = json!({"qwenCodeVersion": release, "workspaceCwd": "/workspace"});
        daemon.answer(Op::Capabilities, Answer::Result(capabilities), None);
        let ran = folder.execute(&format!("audit --scenarios s --daemon {}", daemon.url()));
        ran.exits(code).says(&format!("1. {label} Not met: It works"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_speaks_only_a_later_acp_gets_no_verdict() {
    let mut config = Config::default();
    config.initialize = Some(json!({"protocolVersion": 2}));
    let daemon = FakeDaemon::start(config).await.unwrap();
    let ran =
        Folder::new().execute(&format!("audit jsonrpc --rules acp --daemon {}", daemon.url()));
    ran.exits(2).says("No verdict").says("speaks version 2 of ACP");
}
