use crate::support::{FAILS, Folder, IS_BLOCKED, PASSES, RunOutput, WARNS};

fn mixed() -> Folder {
    Folder::with(&[
        ("a-bad", FAILS),
        ("b-blocked", IS_BLOCKED),
        ("c-good", PASSES),
        ("d-weak", WARNS),
    ])
}

fn against(folder: &Folder, entries: &str, options: &str) -> RunOutput {
    folder.write("b.yaml", format!("version: 1\nknown:\n{entries}\n"));
    folder.run(&format!("--baseline b.yaml {options}"))
}

#[test]
fn names_and_globs_make_failures_known() {
    let folder = mixed();
    let entries = "- {cases: ['auth/?-b*', auth/d-weak/rest], reason: Not yet}";
    against(&folder, entries, "--strict --verbose")
        .exits(0)
        .says("known   auth/a-bad/rest (Not yet)");
    assert_eq!(folder.outcomes(), ["known", "known", "pass", "known"]);
    let blocked = &folder.json("r.json")["cases"][1];
    assert_eq!([&blocked["observed"], &blocked["reason"]], ["blocked", "Not yet"]);
}

#[test]
fn a_glob_is_stale_for_each_case_that_passes_unless_it_allows_that() {
    let folder = mixed();
    against(&folder, "- {cases: 'auth/*', reason: All}", "")
        .exits(1)
        .says("b.yaml:3: `auth/c-good/rest` passes now");
    assert_eq!(folder.json("r.json")["conforms"], false);
    against(&folder, "- {cases: 'auth/*', outcome: [fail, Warn, BLOCKED, pass], reason: All}", "")
        .exits(0);
}

#[test]
fn an_entry_that_matches_nothing_is_stale_under_any_filter() {
    against(&mixed(), "- {cases: auth/gone/rest, reason: Old}", "c-good")
        .exits(1)
        .says("`auth/gone/rest` matches no case");
}

#[test]
fn entries_for_cases_that_are_left_out_are_not_stale() {
    let entries =
        "- {cases: [auth/c-good/rest, auth/a-bad/rest, 'replay/*/acp-ws'], reason: Later}";
    against(&mixed(), entries, "a-bad --transport rest").exits(0);
}

#[test]
fn another_outcome_than_the_pinned_one_fails_the_run() {
    against(&mixed(), "- {cases: auth/d-weak/rest, outcome: fail, reason: Bad}", "d-weak")
        .exits(1)
        .says("ends in `warn`, not `fail`");
}

#[test]
fn an_entry_keeps_its_reason_when_its_rule_changes_level() {
    let (folder, entry) = (mixed(), "- {cases: auth/d-weak/rest, outcome: fail, reason: Bug 7}");
    against(&folder, entry, "d-weak --write-baseline b.yaml").exits(0);
    folder.run("d-weak --baseline b.yaml --verbose").exits(0).says("auth/d-weak/rest (Bug 7)");
}

#[test]
fn an_error_is_excused_only_by_name_and_never_recorded() {
    let folder = Folder::with(&[("a", PASSES)]);
    let driver = folder.sh_driver("exit 3");
    against(&folder, "- {cases: auth/a/rest, reason: Crash}", driver).exits(2);
    against(&folder, "- {cases: auth/a/rest, outcome: error, reason: Crash}", driver).exits(0);
    folder.run(&format!("{driver} --write-baseline new.yaml")).exits(2).says("is not written");
    assert!(!folder.path("new.yaml").exists());
    folder.scenario("b", "steps: [{state: {type: acp-ws}}]");
    folder.run(&format!("{driver} --write-baseline new.yaml")).exits(1);
    let written = folder.read("new.yaml");
    assert!(written.contains("auth/b/rest") && !written.contains("auth/a/rest"), "{written}");
}

#[test]
fn a_written_baseline_makes_the_same_run_pass() {
    let folder = mixed();
    folder.run("--write-baseline b.yaml").exits(0);
    folder.run("--baseline b.yaml --strict").exits(0);
    assert_eq!(folder.outcomes(), ["known", "known", "pass", "known"]);
}

#[test]
fn rewriting_keeps_reasons_and_drops_only_what_the_run_disproves() {
    let folder = mixed();
    let entries = r#"- {cases: ['auth/*', auth/gone/rest], reason: "Mine: \"é\" #1\u007f"}"#;
    let reason = "Mine: \"é\" #1\u{7f}";
    against(&folder, entries, "c-good --write-baseline b.yaml").exits(1).says("matches no case");
    folder.run("--write-baseline b.yaml").exits(1).says("take it out by hand");
    folder.write("b.yaml", folder.read("b.yaml").replace("      - \"auth/gone/rest\"\n", ""));
    folder.run("--baseline b.yaml").exits(0);
    assert_eq!(folder.outcomes(), ["known", "known", "pass", "known"]);
    assert_eq!(folder.json("r.json")["cases"][3]["reason"], reason);
}

#[test]
fn a_baseline_that_still_holds_is_not_rewritten() {
    let folder = Folder::with(&[("a", FAILS)]);
    against(&folder, "- {cases: 'auth/a/*', reason: Mine} # a remark", "--write-baseline b.yaml")
        .exits(0);
    assert!(folder.read("b.yaml").contains("# a remark\nclient:\n  transports: [\"acp-http\""));
}

#[test]
fn a_glob_keeps_the_cases_that_a_run_did_not_load() {
    let folder = Folder::with(&[("mine-a", PASSES), ("mine-b", FAILS)]);
    folder.write("b.yaml", "known: [{cases: 'auth/mine-*', reason: Mine}]");
    folder.execute("run --scenarios s/mine-a.yaml --write-baseline b.yaml").exits(0);
    folder.run("--baseline b.yaml --verbose").exits(0).says("auth/mine-b/rest (Mine)");
    folder.scenario("mine-a", FAILS);
    folder.run("--baseline b.yaml").exits(1);
    assert_eq!(folder.outcomes(), ["fail", "known"]);
}

#[test]
fn a_glob_of_built_in_cases_goes_when_they_all_pass() {
    let folder = Folder::new();
    folder.write("b.yaml", "known: [{cases: 'connected/type/*', reason: Mine}]");
    folder.execute("run connected/type/rest --write-baseline b.yaml").exits(0);
    assert!(folder.read("b.yaml").contains("except:\n      - \"connected/type/rest\"\n"));
    folder.execute("run connected/type --write-baseline b.yaml").exits(0);
    assert!(folder.read("b.yaml").contains("known: []"));
}

#[test]
fn a_blocked_case_disproves_nothing() {
    let folder = Folder::with(&[("a", IS_BLOCKED)]);
    let entry = "- {cases: auth/a/rest, outcome: fail, reason: Mine}";
    against(&folder, entry, "--write-baseline b.yaml").exits(0);
    folder.scenario("a", FAILS);
    folder.run("--baseline b.yaml --verbose").exits(0).says("auth/a/rest (Mine)");
}

#[test]
fn jobs_that_write_at_once_keep_each_others_entries() {
    let stems = ["a", "b", "c", "d"];
    let folder = Folder::with(&stems.map(|stem| (stem, FAILS)));
    let job =
        |stem| format!("daemon-conformance run /{stem}/ --scenarios s --write-baseline b.yaml &");
    folder.shell(&(stems.map(job).concat() + " wait")).output().unwrap();
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2, "a file is left");
    folder.run("--baseline b.yaml").exits(0);
    assert_eq!(folder.outcomes(), ["known"; 4]);
}

#[test]
fn a_client_that_has_lost_a_wire_or_a_feature_fails() {
    let folder = Folder::with(&[("a", "steps: [{state: {type: rest}}]")]);
    folder.run("--write-baseline b.yaml").exits(0);
    let poorer = |options: &str| folder.run(&format!("{} {options}", folder.sh_driver("")));
    poorer("--baseline b.yaml")
        .exits(1)
        .says("b.yaml: the client has lost `acp-http`, `acp-ws` from its `transports`")
        .says("lost `acp-http` from its `replay`")
        .says("`negotiate` from its `features`")
        .says("from its `operations`");
    // One job of several answers only for its own wire.
    poorer("--write-baseline b.yaml --transport rest").exits(0).says("accepts that the client");
    poorer("--baseline b.yaml --transport rest").exits(0);
    poorer("--baseline b.yaml").exits(1).says("`transports`").never_says("`features`");
}

#[test]
fn an_empty_file_pins_no_edition() {
    let folder = Folder::with(&[("a", &format!("edition: 2\n{FAILS}"))]);
    for empty in ["", "\u{feff}\r\n", "# Nothing yet\n"] {
        folder.write("b.yaml", empty);
        folder.run("--baseline b.yaml").exits(1);
        folder.run("--write-baseline b.yaml").exits(0);
        assert!(folder.read("b.yaml").contains("edition: 3\n"));
    }
}

#[test]
fn ten_thousand_globs_are_judged_and_rewritten() {
    let folder = mixed();
    let globs: Vec<_> = (0..10_000).map(|n| format!("'*auth/*.{n}/*'")).collect();
    let entries = format!("- {{cases: [{}, '*-b*/rest', '*'], reason: Many}}", globs.join(", "));
    against(&folder, &entries, "a-bad").exits(1).says("`*auth/*.9999/*` matches no case");
    assert_eq!(folder.outcomes(), ["known"]);
    folder.run("--write-baseline b.yaml").exits(1).never_says("passes now");
    assert_eq!(folder.outcomes(), ["known", "known", "pass", "known"]);
    assert!(folder.read("b.yaml").contains(".9999"));
}

#[test]
fn a_baseline_is_not_rewritten_past_the_size_that_can_be_read() {
    let folder = mixed();
    let entries = format!("- {{cases: '*', reason: '{}'}}", "\"".repeat(600_000));
    against(&folder, &entries, "--write-baseline b.yaml").exits(2).says("limit of 1 MiB");
    assert!(folder.read("b.yaml").contains(&entries));
}

#[test]
fn a_bad_baseline_is_refused_with_its_line() {
    let folder = mixed();
    against(&folder, "- {case: a, reason: b}", "").exits(2).says("b.yaml:3").says("mean `cases`?");
    folder.write("b.yaml", "version: 1\nedition: 4\n");
    folder.run("--baseline b.yaml").exits(2).says("b.yaml:2: this release has editions 1 to 3");
    folder.write("b.yaml", "version: 2\n");
    folder.run("--write-baseline b.yaml").exits(2).says("format version 1, not 2");
    assert_eq!(folder.read("b.yaml"), "version: 2\n");
    folder.run("--baseline missing.yaml").exits(2).says("missing.yaml");
    folder.write("b.yaml", "known: []");
    folder.run("--baseline missing.yaml --write-baseline b.yaml").exits(2).says("missing.yaml");
    against(&folder, "- cases: a\n  reason:", "")
        .exits(2)
        .says("b.yaml:3: the entry has no `reason`");
}

#[test]
fn a_test_target_ignores_known_failures_and_fails_stale_entries() {
    let folder = Folder::with(&[("baseline-bad", FAILS), ("baseline-good", PASSES)]);
    let run = |write: &str| folder.test_target(&[("WRITE_BASELINE", write)]);
    run("1").exits(0);
    run("").exits(0).says("ignored (known: Not met yet: It works)");
    let target = |cases: &str| {
        folder.write("b.yaml", format!("known: [{{cases: {cases}, reason: Not yet}}]"));
        run("")
    };
    target("auth/baseline-bad/rest").exits(0).says("ignored (known: Not yet)");
    target("'auth/baseline-*'").exits(101).says("`auth/baseline-good/rest` passes now");
    target("[auth/baseline-bad/rest, gone]").exits(101).says("`gone` matches no case");
    folder.write("b.yaml", "client: {features: [flight]}");
    run("").exits(101).says("the client has lost `flight` from its `features`");
}

#[test]
fn a_run_that_only_fixed_things_says_so_and_gives_the_command() {
    let folder = Folder::with(&[("a", PASSES), ("b", PASSES)]);
    folder.write("b.yaml", "known: [{cases: 'auth/?/rest', reason: Not yet}]");
    let ran = folder.run("--baseline b.yaml").exits(1).says("2 fixed, 0 new: update the baseline");
    let (_, rest) = ran.text.split_once("to update: daemon-conformance ").unwrap();
    folder.execute(rest.lines().next().unwrap()).exits(0);
    folder.run("--baseline b.yaml").exits(0);

    folder.write("b.yaml", "known: [{cases: [auth/a/rest, gone], reason: Not yet}]");
    folder.run("--baseline b.yaml").exits(1).says("The baseline is stale");
}
