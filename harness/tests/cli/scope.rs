//! A verdict says what it covers.

use serde_json::json;

use crate::support::{FAILS, Folder, PASSES};

const REPORTS: &str = "--json r.json --junit r.xml --html r.html --markdown r.md";

#[test]
fn a_run_of_a_part_is_no_full_pass_in_any_report() {
    let folder = Folder::with(&[("a", PASSES)]);
    for (options, fact) in [
        ("connected/type", "only names with"),
        ("connected/type --transport rest", "rest (chosen by --transport)"),
        ("--scenarios s --strict", "a warning fails the run"),
    ] {
        let ran = folder.execute(&format!("run {options} {REPORTS}")).exits(0);
        for text in [ran.text, folder.read("r.xml"), folder.read("r.html"), folder.read("r.md")] {
            assert!(text.contains("Partial run: no failures in") && text.contains(fact), "{text}");
            assert!(!text.contains("Conforms"), "{text}");
        }
        assert_eq!(folder.json("r.json")["complete"], false);
    }
}

#[test]
fn only_a_whole_edition_is_complete_and_its_skips_are_given_by_reason() {
    let folder = Folder::new();
    let typed = "--contract 1 --driver 'daemon-conformance driver --typed'";
    let ran = folder.execute(&format!("run {typed} {REPORTS}")).exits(0);
    let report = folder.json("r.json");
    let reason = "the subject has no `rest` transport";
    ran.says("\nConforms on acp-http, acp-ws\n")
        .says(&format!("{} skipped: {reason}", report["skips"][reason]));
    assert_eq!(
        json!([report["complete"], report["transports"]]),
        json!([true, ["acp-http", "acp-ws"]])
    );

    folder.execute(&format!("run {typed} --transport acp-ws {REPORTS}")).exits(0);
    assert_eq!(folder.json("r.json")["complete"], false);
}

#[test]
fn a_failure_without_a_client_fails_the_run_and_blames_no_client() {
    let steps = "steps: [{http: {request: GET /health, status: 418}}]";
    let folder = Folder::with(&[("a", PASSES), ("b", steps)]);
    let ran = folder.execute(&format!("run --scenarios s {REPORTS}")).exits(1);
    let ran = ran.says("audit -> daemon").never_says("transport -> daemon");
    for text in [ran.text, folder.read("r.json"), folder.read("r.html"), folder.read("r.md")] {
        assert!(text.contains("The daemon failed in cases that use no client"), "{text}");
        assert!(!text.contains("Does not conform"), "{text}");
    }
    folder.scenario("a", FAILS);
    folder.run("").exits(1).says("Does not conform");
}

#[test]
fn a_token_that_the_run_never_uses_is_not_in_the_command_line_of_a_report() {
    let folder = Folder::with(&[("a", PASSES)]);
    for option in ["--token s3cret", "--token=s3cret"] {
        folder.execute(&format!("run --scenarios s {option} {REPORTS}")).exits(0);
        assert!(folder.read("r.md").contains("daemon-conformance run --scenarios s"));
        assert!(!(folder.read("r.md") + &folder.read("r.html")).contains("s3cret"));
    }
}
