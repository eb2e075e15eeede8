//! A team's own clauses, alone and beside the built-in ones.

use crate::support::{FAILS, Folder, PASSES};

const CLAUSES: &str = "clauses:
  - id: x-widgets
    rules:
      1: {text: A widget keeps its size.}
      2: {text: A widget SHOULD be named., level: should}
";

fn team() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("s/deep")).unwrap();
    folder.write("s/clauses.yaml", CLAUSES);
    for (stem, rule, steps) in [("size", 1, PASSES), ("deep/name", 2, FAILS)] {
        let head = format!("name: Widgets\nclause: x-widgets\nrule: {rule}\ntransports: rest");
        folder.write(&format!("s/{stem}.yaml"), format!("{head}\n{steps}"));
    }
    folder
}

#[test]
fn a_declared_rule_gives_its_level_and_its_text() {
    let folder = team();
    folder.run("").exits(0).says("A widget SHOULD be named.");
    assert_eq!(folder.outcomes(), ["warn", "pass"]);
    let case = &folder.json("r.json")["cases"][0];
    assert_eq!([&case["rule"], &case["from"]], ["x-widgets.2", "team"]);
    folder.execute("list --scenarios s").exits(0).says("x-widgets.1: A widget keeps its size.");
}

#[test]
fn added_scenarios_run_after_the_built_in_ones_and_once_each() {
    let folder = team();
    let ran = folder.execute("run name --add-scenarios s --add-scenarios s/deep --json r.json");
    ran.exits(0).says("run x-widgets/name/rest --add-scenarios s --add-scenarios s/deep");
    let cases = folder.json("r.json")["cases"].take();
    let (last, built_in) = cases.as_array().unwrap().split_last().unwrap();
    assert_eq!(last["name"], "x-widgets/name/rest");
    assert!(built_in.len() > 1 && built_in.iter().all(|case| case["from"] != "team"));
}

#[test]
fn a_part_of_the_folder_finds_the_clauses_above_it() {
    let folder = team();
    for part in ["s/deep", "s/deep/name.yaml"] {
        folder.execute(&format!("run --scenarios {part} --strict")).exits(1).says("x-widgets.2");
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let folder = team();
    let saved = CLAUSES.replace("x-widgets", "X-Widgets").replace("should}", "SHOULD, from: QWEN}");
    folder.write("s/clauses.yaml", format!("\u{feff}{}", saved.replace('\n', "\r\n\r\n")));
    folder.run("").exits(0);
    assert_eq!(folder.outcomes(), ["warn", "pass"]);
    assert_eq!(folder.json("r.json")["cases"][0]["from"], "qwen");
}

#[test]
fn a_rules_id_is_a_filter() {
    let folder = team();
    folder.run("x-widgets.2").exits(0).says("only the rule `x-widgets.2`");
    assert_eq!(folder.outcomes(), ["warn"]);
    folder.execute("list x-widgets.1 --scenarios s").exits(0).says("x-widgets/size/rest");
}

#[test]
fn a_scenario_that_is_not_played_is_named_with_the_reason() {
    let folder = Folder::with(&[
        ("mine-later", &format!("edition: 2\n{PASSES}")),
        ("mine-long", &format!("long: true\n{PASSES}")),
        ("mine-played", "steps: [{state: {type: rest}}]"),
        ("other", PASSES),
    ]);
    folder.write("s/mine-ws.yaml", format!("name: N\nclause: auth\ntransports: acp-ws\n{PASSES}"));
    let audit = "name: N\nclause: rest-discovery\ntransports: rest\nsteps: [{http: {request: GET /health, status: 200}}]";
    folder.write("s/mine-audit.yaml", audit);
    let driver = folder.sh_driver("");
    let run = format!("run /mine- --add-scenarios s --contract 1 {driver} --json r.json");
    folder.execute(&run).exits(0).says("  left out:  1 case of s/mine-long.yaml: long\n");
    let expected = [
        "1 case of s/mine-later.yaml: newer than edition 1",
        "1 case of s/mine-long.yaml: long",
        "1 case of s/mine-ws.yaml: the subject has no `acp-ws` transport",
        "1 case of s/other.yaml: not chosen by the filter or --transport",
        "1 case of s/mine-audit.yaml: for `audit`, which judges a daemon",
    ];
    assert_eq!(folder.json("r.json")["leftOut"], serde_json::json!(expected));
    // With no case to run, the daemon is never called.
    let audit = folder.execute("audit --daemon http://127.0.0.1:1 --rules acp --scenarios s");
    audit.exits(2).says("s/mine-audit.yaml: --rules acp checks only rules that have `from: acp`");
    folder.write("b.yaml", "known: []");
    folder.test_target(&[]).says("s/mine-later.yaml: newer than edition 1");
}

#[test]
fn a_scenario_may_still_be_called_clauses() {
    let folder = Folder::with(&[("clauses", PASSES)]);
    folder.run("--verbose").exits(0).says("auth/clauses/rest");
}

#[test]
fn a_bad_declaration_is_refused_at_its_line() {
    let twice = format!("{CLAUSES}  - {{id: x-widgets, rules: {{1: {{text: Again.}}}}}}");
    for (file, complaint) in [
        (CLAUSES.replace("x-widgets", "a/b"), ":2: `a/b` can't be a clause's id"),
        (CLAUSES.replace("level: should", "level: may"), ":5: unknown value `may`"),
        (CLAUSES.replace("{text: A widget k", "{txt: A widget k"), ":4: unknown field `txt`"),
        (CLAUSES.replace("A widget keeps its size.", ""), ":4: the value is empty"),
        (String::new(), ":1: the file is empty"),
        ("clauses: [{id: x-a, rules: {}}]".into(), ":1: `x-a` has no rule"),
        (format!("version: 2\n{CLAUSES}"), ":1: this release reads format version 1"),
        (twice, ":6: `x-widgets` is declared twice"),
    ] {
        let folder = team();
        folder.write("s/clauses.yaml", file);
        folder.run("").exits(2).says(&format!("s/clauses.yaml{complaint}"));
    }
}

#[test]
fn a_built_in_id_may_be_declared_only_in_place_of_the_built_in_scenarios() {
    let folder = Folder::with(&[("a", &format!("rule: 1\n{PASSES}"))]);
    folder.write("s/clauses.yaml", CLAUSES.replace("x-widgets", "auth"));
    let added = folder.execute("run --add-scenarios s");
    added.exits(2).says("s/clauses.yaml:2: `auth` is a built-in clause");
    folder.execute("list --scenarios s").exits(0).says("auth.1: A widget keeps its size.");
}

#[test]
fn the_schema_for_an_editor_knows_the_teams_clauses() {
    let folder = team();
    folder.execute("schema").exits(0).never_says("x-widgets");
    folder.execute("schema --add-scenarios s").exits(0).says("\"x-widgets\"");
}
