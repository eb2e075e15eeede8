//! Failing cases are grouped into faults, alike in every report.

use serde_json::{Value, json};

use crate::support::{FAILS, Folder, IS_BLOCKED, PASSES, WARNS};

const WRONG_VALUE: &str = "steps: [{call: {request: GET /health, reply: {status: fine}}}]";
const FAILS_LATER: &str =
    "steps: [{call: GET /health}, {call: {request: GET /health, status: 418}}]";

fn with_faults() -> Folder {
    Folder::with(&[
        ("a", WARNS),
        ("b", WARNS),
        ("c", WARNS),
        ("d", WRONG_VALUE),
        ("e", FAILS_LATER),
        ("f", FAILS),
        ("g", &format!("rule: 1\n{FAILS}")),
        ("h", PASSES),
        ("i", IS_BLOCKED),
    ])
}

fn cases(faults: &Value) -> Vec<String> {
    let stems = |fault: &Value| {
        let names = fault["cases"].as_array().unwrap().iter();
        names.map(|name| name.as_str().unwrap().split('/').nth(1).unwrap()).collect()
    };
    faults.as_array().unwrap().iter().map(stems).collect()
}

#[test]
fn cases_are_grouped_by_rule_and_kind_and_ranked_by_level_and_reach() {
    let folder = with_faults();
    for options in ["", "--repeat 2"] {
        folder.run(options).exits(1);
        assert_eq!(cases(&folder.json("r.json")["faults"]), ["fe", "d", "g", "abc"]);
    }
    let first = &folder.json("r.json")["faults"][0];
    assert_eq!(
        json!(["title", "level", "kind", "transports", "example"].map(|field| &first[field])),
        json!(["It works (wrong status)", "must", "status", ["rest"], "auth/f/rest"])
    );
}

#[test]
fn each_faults_command_fails_again() {
    let folder = with_faults();
    folder.run("--strict").exits(1);
    for fault in folder.json("r.json")["faults"].as_array().unwrap() {
        let command = fault["command"].as_str().unwrap();
        let ran = folder.execute(command.strip_prefix("daemon-conformance ").unwrap());
        ran.exits(1).says("1 case: ").says(fault["message"].as_str().unwrap());
    }
}

#[test]
fn every_report_has_the_ranked_faults_and_the_terminal_ends_with_them() {
    let folder = with_faults();
    let ran = folder.run("--markdown r.md --junit r.xml").exits(1).says("1 obstacle that kept");
    let ran = ran.says("4 faults to mend").says("  1. MUST It works (wrong status)\n");
    assert!(ran.text.ends_with("on rest\n     daemon-conformance run auth/a/rest --scenarios s\n"));
    let page = folder.read("r.md");
    assert_eq!(
        Vec::from_iter(page.lines().filter(|line| line.starts_with('#'))),
        [
            "# daemon-transport: Does not conform",
            "## Faults",
            "### 1. MUST: It works (wrong status)",
            "### 2. MUST: It works (wrong value)",
            "### 3. MUST: It works (wrong status)",
            "### 4. SHOULD: It works (wrong status)",
            "## Rules that could not be checked",
            "### 1. BLOCKED: It works (in its set-up: wrong status)",
        ]
    );
    let first = r#""fault.1" value="MUST It works (wrong status): auth/f/rest, auth/e/rest""#;
    assert!(folder.read("r.xml").contains(first));
}

#[test]
fn what_a_baseline_knows_is_kept_apart_from_what_is_new() {
    let folder = with_faults();
    folder.write("b.yaml", "known: [{cases: [auth/f/rest, auth/d/rest], reason: Not yet}]");
    folder.run("--baseline b.yaml --markdown r.md").exits(1).says("3 faults to mend");
    let report = folder.json("r.json");
    assert_eq!(cases(&report["faults"]), ["e", "g", "abc"]);
    assert_eq!(cases(&report["knownFaults"]), ["d", "f"]);
    let page = folder.read("r.md");
    let row = page.lines().find(|row| row.ends_with("| Not yet |  | `rest` | `auth/d/rest` |"));
    assert!(row.is_some_and(|row| row.starts_with("| `auth` | MUST | 1. Every request")), "{page}");
}

#[test]
fn text_from_outside_is_no_markup_in_markdown() {
    let folder = Folder::new();
    let name = r#"name: "<img src=x> ![a](b) *c* `d_e` `<f>|` \n# g""#;
    folder.write("s/a.yaml", format!("{name}\nclause: auth\ntransports: rest\n{FAILS}"));
    folder.run("--markdown r.md").exits(1);
    let title = r"MUST: &lt;img src=x> !\[a\](b) \*c\* `d_e` \`&lt;f>\|\`  \# g (wrong status)";
    assert!(folder.read("r.md").contains(title), "{}", folder.read("r.md"));
}
