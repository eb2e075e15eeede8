//! Failing cases are grouped into faults, alike in every report.

use serde_json::{Value, json};

use crate::support::{FAILS, Folder, IS_BLOCKED, PASSES};

const WRONG_VALUE: &str = "steps: [{call: {request: GET /health, reply: {status: fine}}}]";
const FAILS_LATER: &str =
    "steps: [{call: GET /health}, {call: {request: GET /health, status: 418}}]";
const FAILS_ELSEWHERE: &str = "steps: [{call: {request: GET /capabilities, status: 418}}]";
const IS_BLOCKED_ELSEWHERE: &str =
    "setup: [{call: {request: GET /health, status: 404}}]\nsteps: [{state: {type: rest}}]";

const CLAUSES: &str = "
clauses:
  - id: x-a
    rules:
      1: {text: A., breach: It is wrong, fix: Make it right.}
      2: {text: B., breach: It hangs, harm: hang}
      3: {text: C., breach: It leaks, harm: data, level: should}
      4: {text: D., breach: It is wrong too, reliesOn: [X-A.3, x-a.1]}
      5: {text: E.}";

/// Each scenario is given by its stem, its rule and its steps.
fn with_rules(scenarios: &[(&str, u32, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("s/clauses.yaml", CLAUSES);
    for (stem, rule, body) in scenarios {
        let text = format!("name: It works\nclause: x-a\nrule: {rule}\ntransports: rest\n{body}");
        folder.write(&format!("s/{stem}.yaml"), text);
    }
    folder
}

fn with_faults() -> Folder {
    with_rules(&[
        ("a", 1, FAILS_LATER),
        ("b", 1, FAILS),
        ("c", 1, WRONG_VALUE),
        ("d", 2, FAILS_ELSEWHERE),
        ("e", 3, "steps: [{state: {type: acp-ws}}]"),
        ("f", 4, FAILS),
        ("g", 5, "steps: [{call: {request: GET /health, reply: {status: {$not: ok}}}}]"),
        ("h", 1, PASSES),
        ("i", 2, IS_BLOCKED),
        ("j", 2, IS_BLOCKED_ELSEWHERE),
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
fn cases_are_grouped_by_rule_and_ranked_by_harm() {
    let folder = with_faults();
    for options in ["", "--repeat 2"] {
        folder.run(options).exits(1);
        assert_eq!(cases(&folder.json("r.json")["faults"]), ["e", "d", "bcaf", "g"]);
    }
    let fault = &folder.json("r.json")["faults"][2];
    assert_eq!(
        json!(["title", "fix", "rule", "example", "blocked"].map(|field| &fault[field])),
        json!(["It is wrong", "Make it right.", "x-a.1", "x-a/b/rest", ["x-a/i/rest"]])
    );
    assert_eq!(cases(&fault["messages"]), ["bafi", "c"]);
}

#[test]
fn a_like_message_is_not_enough_to_join_another_rules_fault() {
    // Either fault may be what blocks the third case.
    let folder = with_rules(&[("a", 1, FAILS), ("b", 5, FAILS), ("c", 2, IS_BLOCKED)]);
    folder.run("").exits(1).says("2 faults to mend").says("1 obstacle that kept");
}

#[test]
fn a_rule_joins_the_one_that_it_relies_on_only_if_that_weighs_as_much_and_on_its_transports() {
    let folder = with_rules(&[("a", 3, FAILS), ("b", 4, FAILS)]);
    folder.run("").exits(1).says("2 faults to mend");

    let folder = with_rules(&[("a", 1, FAILS)]);
    folder.write("s/b.yaml", format!("name: B\nclause: x-a\nrule: 4\ntransports: sse\n{FAILS}"));
    folder.run("").exits(1).says("x-a.1, in 2 cases on rest").says("x-a.4, in 1 case on acp-http");
}

#[test]
fn rules_may_rely_on_each_other_but_not_on_an_unknown_one() {
    let folder = with_rules(&[("a", 1, FAILS), ("b", 4, FAILS)]);
    folder.write("s/clauses.yaml", CLAUSES.replace("right.}", "right., reliesOn: x-a.4}"));
    folder.run("").exits(1).says("1 fault to mend");
    folder.write("s/clauses.yaml", CLAUSES.replace("X-A.3", "x-a.9"));
    folder.run("").exits(2).says("the rule `x-a.4`: `reliesOn` names the unknown rule `x-a.9`");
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
fn every_report_has_the_ranked_faults_with_their_fixes() {
    let folder = with_faults();
    let ran = folder.run("--markdown r.md --junit r.xml --html r.html").exits(1);
    ran.says("4 faults to mend")
        .says(
            "  3. MUST It is wrong\n     fix: Make it right.\n     x-a/b/rest and 3 more: expected",
        )
        .says("\n     x-a/c/rest: expected `reply.status`")
        .says("x-a.1, in 5 cases on rest (1 BLOCKED)\n")
        .says("perhaps as a result: It is wrong too (x-a.4)\n")
        .says(r#"expected `reply.status` to be anything but "ok""#);
    let page = folder.read("r.md");
    assert_eq!(
        Vec::from_iter(page.lines().filter(|line| line.starts_with('#'))),
        [
            "# daemon-transport: Does not conform",
            "## Faults",
            "### 1. SHOULD: It leaks",
            "### 2. MUST: It hangs",
            "### 3. MUST: It is wrong",
            "### 4. MUST: Not met: It works (`x-a.5`, wrong value)",
            "## Rules that could not be checked",
            "### 1. BLOCKED: The set-up stops at `call`: wrong status",
        ]
    );
    assert!(page.contains("`x-a.4` is broken too: It is wrong too"), "{page}");
    let third = r#""fault.3" value="MUST It is wrong: x-a/b/rest, x-a/c/rest, "#;
    assert!(folder.read("r.xml").contains(third));
    assert!(
        ["r.md", "r.xml", "r.html"].iter().all(|it| folder.read(it).contains("Make it right."))
    );
}

#[test]
fn what_a_baseline_knows_is_kept_apart_from_what_is_new() {
    let folder = with_faults();
    folder.write("b.yaml", "known: [{cases: [x-a/b/rest, x-a/d/rest], reason: Not yet}]");
    folder.run("--baseline b.yaml --markdown r.md").exits(1).says("3 faults to mend");
    let report = folder.json("r.json");
    assert_eq!(cases(&report["faults"]), ["e", "caf", "g"]);
    assert_eq!(cases(&report["knownFaults"]), ["d", "b"]);
    let row = "| `x-a.2` | MUST | B. | Not yet |  | `rest` | `x-a/d/rest` |";
    assert!(folder.read("r.md").contains(row), "{}", folder.read("r.md"));
}

#[test]
fn text_from_outside_is_no_markup_in_markdown() {
    let folder = Folder::new();
    let name = r#"name: "<img src=x> ![a](b) *c* `d_e` `<f>|` \n# g""#;
    folder.write("s/a.yaml", format!("{name}\nclause: auth\ntransports: rest\n{FAILS}"));
    folder.run("--markdown r.md").exits(1);
    let title = r"MUST: Not met: &lt;img src=x> !\[a\](b) \*c\* `d_e` \`&lt;f>\|\`  \# g (`auth`, wrong status)";
    assert!(folder.read("r.md").contains(title), "{}", folder.read("r.md"));
}
