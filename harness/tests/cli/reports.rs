use serde_json::json;

use crate::support::{FAILS, Folder, IS_BLOCKED, PASSES, WARNS};

const ALL_REPORTS: &str = "--junit r.xml --html r.html --markdown r.md";

#[test]
fn the_exit_code_follows_the_worst_outcome() {
    let folder = Folder::with(&[("a", PASSES), ("b", WARNS), ("c", FAILS), ("d", IS_BLOCKED)]);
    for (options, code) in [
        ("/a/ --strict", 0),
        ("/b/", 0),
        ("/b/ --strict", 1),
        ("/c/", 1),
        ("/d/", 1),
        ("/e/", 2),
        ("--transport acp-ws", 2),
        ("--transport smoke", 2),
        ("--jobs 0", 2),
    ] {
        folder.run(options).exits(code);
    }
}

#[test]
fn the_json_report_has_its_fixed_fields() {
    let folder = Folder::with(&[("a", WARNS)]);
    folder.run("").exits(0);
    let report = folder.json("r.json");
    let case = &report["cases"][0];
    assert_eq!(report["version"], 1);
    assert_eq!(
        json!(["name", "clause", "transport", "level", "outcome"].map(|field| &case[field])),
        json!(["auth/a/rest", "auth", "rest", "should", "warn"]),
    );
    assert!(case["message"].as_str().unwrap().contains("418") && case["durationMs"].is_u64());
}

#[test]
fn junit_fails_exactly_what_fails_the_run() {
    let folder = Folder::with(&[("a", PASSES), ("b", WARNS), ("c", FAILS), ("d", IS_BLOCKED)]);
    let counts = |options: &str| {
        folder.run(&format!("--junit r.xml {options}"));
        let xml = folder.read("r.xml");
        ["<testcase", "<failure", "<error", "<skipped"].map(|tag| xml.matches(tag).count())
    };
    assert_eq!(counts(""), [4, 2, 0, 0]);
    assert_eq!(counts("--strict"), [4, 3, 0, 0]);
    assert_eq!(counts(folder.sh_driver("exit 1")), [5, 0, 5, 0]);
    folder.write("b.yaml", "known: [{cases: [auth/a/rest, auth/c/rest, gone], reason: Old}]");
    assert_eq!(counts("--baseline b.yaml"), [5, 3, 0, 1]);
}

#[test]
fn text_from_outside_stays_text() {
    let folder = Folder::new();
    let name = r#"name: "<img src=x> ]]> \e[2J \u202e \uffff""#;
    folder.write("s/a.yaml", format!("{name}\nclause: auth\ntransports: rest\n{PASSES}"));
    let driver = folder.sh_driver(r"printf '<img src=y> \033[2J \0\n' >&2; exit 1");
    let ran = folder.run(&format!("{driver} {ALL_REPORTS}")).exits(2);
    for text in [&ran.text, &folder.read("r.xml"), &folder.read("r.html")] {
        assert!(
            text.contains(r"\u{1b}[2J \u{202e}") && text.contains(r"\u{1b}[2J \u{0}"),
            "{text}"
        );
        assert!(!text.contains(['\x1b', '\0', '\u{202e}', '\u{ffff}']));
    }
    assert!(!folder.read("r.xml").contains("<img") && !folder.read("r.html").contains("<img"));
}

#[test]
fn the_page_shows_a_failures_scenario_diff_and_cut_trace() {
    let steps = "steps:\n- repeat: {times: 30, steps: [{call: GET /health}]}\n- call: {request: GET /health, reply: {status: fine}}";
    let folder = Folder::with(&[("a", steps)]);
    folder.run(ALL_REPORTS).exits(1);
    let page = folder.read("r.html");
    for part in [
        "- call: {request: GET /health, reply",
        r#"<span class="wrong">  &#34;status&#34;: &#34;ok&#34;</span>"#,
        r#"<div class="far right">"#,
        "lines are left out",
    ] {
        assert!(page.contains(part), "{part} is missing");
    }
    assert!(!page.contains(" src=") && !page.replace(" href=\"#", "").contains(" href="));
}

#[test]
fn the_page_shows_event_shapes_side_by_side() {
    let folder = Folder::new();
    folder.execute("run event-shape/known.turn_complete --html r.html").exits(0);
    let page = folder.read("r.html");
    let shapes = page.split_once("<h2>Event shapes").unwrap().1;
    assert!(["rest", "acp-http", "acp-ws"].iter().all(|on| shapes.contains(&format!("<h3>{on}<"))));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_real_daemons_token_is_in_no_report() {
    let mut config = fake_daemon::Config::default();
    config.token = Some("s3cret-t0ken".into());
    let daemon = fake_daemon::FakeDaemon::start(config).await.unwrap();
    let folder =
        Folder::with(&[("a", "steps: [{call: {request: GET /capabilities, text: $token}}]")]);
    let leaky = folder.sh_driver("echo \"$line\" >&2; echo \"$line\"");
    for (driver, code) in [("--show-values", 1), (leaky, 2)] {
        let options =
            format!("{driver} {ALL_REPORTS} --daemon {} --token s3cret-t0ken", daemon.url());
        folder.run(&options).exits(code).says("[token]").never_says("s3cret");
        for report in ["r.json", "r.xml", "r.html", "r.md"] {
            assert!(!folder.read(report).contains("s3cret"), "the token is in {report}");
        }
    }
}

#[test]
fn the_fakes_token_is_in_no_trace() {
    let folder = Folder::with(&[("a", PASSES)]);
    let driver = folder.sh_driver("echo \"$line\" | tee request.json >&2; exit 1");
    let ran = folder.run(&format!("{driver} {ALL_REPORTS}")).exits(2);
    let request = folder.json("request.json");
    let bearer = request["params"]["headers"]["Authorization"].as_str().unwrap();
    let all = [ran.text, folder.read("r.json"), folder.read("r.xml"), folder.read("r.html")];
    assert!(!all.concat().contains(bearer.strip_prefix("Bearer ").unwrap()));
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::with(&[("a", PASSES)]);
    folder.write("b.yaml", "known: []");
    for options in [
        "--html missing/r.html",
        "--junit s",
        "--write-baseline missing/b.yaml",
        "--junit ./r.json",
        "--baseline b.yaml --html b.yaml",
    ] {
        folder.run(options).exits(2).says("can't write").never_says("auth/a/rest");
    }
    assert!(!folder.path("r.json").exists());
    assert_eq!(folder.read("b.yaml"), "known: []");
}
