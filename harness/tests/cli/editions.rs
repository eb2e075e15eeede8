//! Rules, editions and long cases in a user's files.

use daemon_conformance::{Subject, Suite};
use serde_json::json;

use crate::support::{FAILS, Folder, PASSES};

/// `old` passes. `new` came with edition 2, and fails; so does `slow`, which is long.
fn growing() -> Folder {
    Folder::with(&[
        ("baseline-new", &format!("edition: 2\n{FAILS}")),
        ("baseline-old", PASSES),
        ("baseline-slow", &format!("edition: 2\nlong: true\n{FAILS}")),
    ])
}

#[test]
fn a_case_takes_its_rule_and_level_from_its_row_or_file() {
    let folder = Folder::new();
    let rows = "{a: {}, b: {rule: Fetch-Timeout.3}, c: {rule: '2', level: must}}";
    let head = "name: N\nclause: fetch-timeout\ntransports: sse\nrule: {rest: 2, acp: 1}";
    folder.write("s/t.yaml", format!("{head}\neach: {rows}\nsteps: [state: {{type: acp-ws}}]"));
    folder.scenario("plain", FAILS);
    folder
        .run("--html r.html --verbose")
        .exits(1)
        .says("rule `fetch-timeout.3`:\n    A `timeout` of 0 sets no limit")
        .says("rule of `auth`:\n    1. Every request");
    let report = folder.json("r.json");
    let cases = report["cases"].as_array().unwrap().iter();
    assert_eq!(
        json!(cases.map(|case| [&case["rule"], &case["outcome"]]).collect::<Vec<_>>()),
        json!([
            [null, "fail"],
            ["fetch-timeout.2", "warn"],
            ["fetch-timeout.1", "fail"],
            ["fetch-timeout.3", "fail"],
            ["fetch-timeout.3", "fail"],
            ["fetch-timeout.2", "fail"],
            ["fetch-timeout.2", "fail"],
        ])
    );
    assert!(folder.read("r.html").contains("<b>fetch-timeout.3:</b>"));
    folder
        .execute("list --scenarios s")
        .says("abort error.\n    fetch-timeout/t.a/rest  [should, advice] N\n")
        .says("as a whole:\n    auth/plain/rest  [must]");
}

#[test]
fn a_bad_setting_is_refused_with_its_line() {
    for (setting, cause) in [
        ("rule: 99", "and no rule `99`"),
        ("rule: replay.1", "and no rule `replay.1`"),
        ("rule: {acp: 1}", "names none for `rest`"),
        ("edition: 4", "editions 1 to 3 of the contract, not `4`"),
        ("long: maybe", "`long`: invalid type"),
        ("each: {a: {edition: 0}}", "in row `a`: `edition`"),
        ("setup: [{call: GET /health, withinMs: 180001}]", "from 1 to 180000"),
    ] {
        let folder = Folder::with(&[("a", &format!("{setting}\n{PASSES}"))]);
        folder.run("").exits(2).says("s/a.yaml:4: ").says(cause);
    }
    growing().run("--contract 4").exits(2).says("editions 1 to 3");
}

#[test]
fn a_rows_variable_may_have_the_name_of_a_setting() {
    let rows = "each: {a: {rule: GET, edition: health, long: true}}";
    let steps = "steps: [call: {request: $rule /$edition, ok: $long}]";
    Folder::with(&[("a", &format!("{rows}\n{steps}"))]).run("").exits(0).says("1 pass");
}

#[test]
fn a_step_may_have_a_deadline_of_its_own() {
    let steps = "steps: [{daemon.saw: prompt, withinMs: '30'}]";
    Folder::with(&[("a", steps)]).run("--deadline-ms 600000").exits(1).says("it saw 0");
}

#[test]
fn the_flag_outranks_the_baselines_edition_which_outranks_the_latest() {
    let folder = growing();
    folder.write("old.yaml", "known: []");
    folder.write("new.yaml", "edition: 2\nknown: []");
    for (options, edition, outcomes) in [
        ("", 3, &["fail", "pass"][..]),
        ("--long", 3, &["fail", "pass", "fail"]),
        ("--contract 1 --long", 1, &["pass"]),
        ("--baseline old.yaml", 1, &["pass"]),
        ("--baseline old.yaml --contract 2", 2, &["fail", "pass"]),
        ("--baseline new.yaml", 2, &["fail", "pass"]),
        ("--baseline new.yaml --contract 1", 1, &["pass"]),
    ] {
        folder.run(options).exits(i32::from(edition > 1));
        assert_eq!(folder.outcomes(), outcomes, "{options}");
        assert_eq!(folder.json("r.json")["edition"], edition, "{options}");
    }
    folder.run("--baseline old.yaml").says("2 left out: newer than the baseline's edition 1");
    folder.run("slow").exits(2).says("1 left out: long; --long runs them");
    folder.run("slow --long --contract 2").says("/rest --scenarios s --contract 2 --long\n");
}

#[test]
fn long_cases_start_first() {
    let folder = Folder::with(&[("a", PASSES), ("b", &format!("long: true\n{PASSES}"))]);
    folder.run("--long --jobs 1 --verbose").exits(0).says("auth/b/rest\npass    auth/a/rest");
}

#[test]
fn a_baseline_moves_to_a_later_edition_only_when_told_and_keeps_what_did_not_run() {
    let folder = growing();
    folder.write("b.yaml", "known: [] # mine");
    folder.run("--write-baseline b.yaml").exits(0);
    assert!(folder.read("b.yaml").starts_with("known: [] # mine\nclient:"));

    folder.run("--write-baseline b.yaml --contract 2 --long").exits(0);
    let upgraded = folder.read("b.yaml");
    assert!(upgraded.contains("edition: 2\n") && upgraded.contains("baseline-slow"), "{upgraded}");
    for options in ["--write-baseline b.yaml", "--write-baseline b.yaml --contract 1"] {
        folder.run(options).exits(0);
        assert_eq!(folder.read("b.yaml"), upgraded);
    }

    for edition in [1, 2] {
        folder.run(&format!("--write-baseline {edition}.yaml --contract {edition}")).exits(0);
        assert!(folder.read(&format!("{edition}.yaml")).contains(&format!("edition: {edition}\n")));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_suite_chooses_as_the_command_does() {
    let folder = growing();
    folder.write("b.yaml", "known: []");
    let plain = Suite::new(Subject::reference()).scenarios(folder.path("s"));
    let old = plain.clone().baseline(folder.path("b.yaml"));
    for (suite, cases) in [
        (plain.clone(), 2),
        (plain.clone().long(true), 3),
        (plain.clone().contract(1), 1),
        (old.clone(), 1),
        (old.contract(2), 2),
    ] {
        assert_eq!(suite.run(|_| true).await.unwrap().len(), cases, "{suite:?}");
    }
    assert!(plain.contract(4).run(|_| true).await.is_err());
}

#[test]
fn a_test_target_is_told_by_its_environment() {
    let folder = growing();
    folder.write("b.yaml", "known: []");
    let (second, long) = (("CONFORMANCE_CONTRACT", "2"), ("CONFORMANCE_LONG", "1"));
    folder.test_target(&[]).exits(0).never_says("auth/baseline-new");
    folder.test_target(&[second]).exits(101).says("ignored (long; CONFORMANCE_LONG=1 runs it)");
    folder.test_target(&[second, ("WRITE_BASELINE", "1")]).exits(0);
    folder.test_target(&[]).exits(0).says("ignored (known: ");
    folder
        .test_target(&[long])
        .exits(101)
        .says("CONFORMANCE_CONTRACT=2 CONFORMANCE_LONG=1 cargo test auth/baseline-slow/rest");
    folder.test_target(&[(long.0, "yes")]).exits(101).says("takes 0 or 1, not `yes`");
}
