use std::fs::File;
use std::io::Read;
use std::os::fd::OwnedFd;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::{FAILS, Folder, PASSES};

const GREEN: &str = "\x1b[32m";

/// The side that shows the output, and the name of the side to write to.
pub(crate) fn terminal() -> (OwnedFd, String) {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, []).unwrap().into_string().unwrap();
    (screen, name)
}

fn on_a_terminal(no_color: &str) -> String {
    let (screen, name) = terminal();
    let folder = Folder::with(&[("a", PASSES), ("b", FAILS)]);
    let mut child = folder
        .command("run --scenarios s")
        .envs([("TERM", "xterm"), ("NO_COLOR", no_color)])
        .stdout(File::options().write(true).open(name).unwrap())
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // On Linux, the end of a terminal's output is an error.
    let _ = File::from(screen).read_to_end(&mut shown);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    String::from_utf8(shown).unwrap()
}

#[test]
fn a_terminal_gets_a_bar_and_colours_unless_told_otherwise() {
    let coloured = on_a_terminal("");
    assert!(coloured.contains("] 2/2") && coloured.contains(GREEN), "{coloured}");
    assert!(!coloured.contains("auth/a/rest"), "{coloured}");
    let plain = on_a_terminal("1");
    assert!(plain.contains("1 pass, 1 fail") && !plain.contains("\x1b[0m"), "{plain}");
}

#[test]
fn a_log_ends_with_the_verdict_and_has_a_line_for_a_pass_only_if_asked() {
    let folder = Folder::with(&[("a", PASSES), ("b", FAILS)]);
    let ran = folder.run("").exits(1).never_says("auth/a/rest").never_says("\x1b");
    assert!(ran.says("\n2 cases: 1 pass, 1 fail\n").text.ends_with("\nDoes not conform\n"));
    let ran = folder.run("--verbose").exits(1).says("pass    auth/a/rest\n");
    ran.says("clause   rest\nauth     1 pass, 1 fail\n");
}

#[test]
fn a_log_is_short_whatever_happens_and_shows_why_the_run_fails() {
    let folder = Folder::new();
    let rules = (1..=13).map(|n| format!("{n}: {{text: A., fix: B., harm: data, level: should}}"));
    let rules = Vec::from_iter(rules).join(", ");
    folder.write("s/clauses.yaml", format!("clauses: [{{id: x-a, rules: {{{rules}}}}}]"));
    for (rule, row) in (1..=13).flat_map(|rule| (0..4).map(move |row| (rule, row))) {
        let step = format!("{{call: {{request: GET /health, reply: {{a{row}: {rule}}}}}}}");
        let text = format!("name: A\nclause: x-a\nrule: {rule}\ntransports: rest\nsteps: [{step}]");
        folder.write(&format!("s/a{rule}-{row}.yaml"), text);
    }
    let absent = Vec::from_iter((0..300).map(|n| format!("k{n}: 1"))).join(", ");
    folder.scenario(
        "b",
        &format!("steps: [{{call: {{request: GET /health, reply: {{{absent}}}}}}}]"),
    );
    let gone = Vec::from_iter((0..300).map(|n| format!("gone-{n}"))).join(", ");
    folder.write("b.yaml", format!("known: [{{cases: [{gone}], reason: Old}}]"));

    let ran = folder.run("--baseline b.yaml").exits(1).says("FAIL auth/b/rest");
    let ran = ran.says(" 10. SHOULD").never_says(" 11. ").says(" 14. MUST").says("and 3 more;");
    assert!(ran.text.lines().count() <= 200 && ran.text.ends_with("\nDoes not conform\n"));
    assert_eq!(ran.text.matches("  rerun: ").count(), 1);
    folder.run("--baseline b.yaml --verbose").says(" 11. ").says("`gone-150`").says("\"k150\"");
}

#[test]
fn repeats_show_each_round_and_each_failure_once() {
    let folder = Folder::with(&[("a", PASSES), ("b", FAILS)]);
    let ran = folder.run("--repeat 3 --verbose").exits(1).says("round 3 of 3: 3 pass, 3 fail");
    let ran = ran.says("came in 3 of 3 rounds").never_says("flaky");
    assert_eq!(ran.text.matches("trace:").count(), 1);
    assert_eq!(folder.outcomes().len(), 6);
}

#[test]
fn a_case_with_mixed_outcomes_is_called_flaky() {
    let folder = Folder::with(&[("a", PASSES)]);
    let driver = folder.sh_driver(
        r#"if mkdir once 2>/dev/null; then status=500; else status=200; fi
        answer "{\"status\":$status,\"ok\":true,\"headers\":{},\"body\":\"{}\"}""#,
    );
    let ran = folder.run(&format!("--repeat 3 {driver}")).exits(1);
    ran.says("flaky:     auth/a/rest: 2 pass, 1 fail").says("Does not conform (1 flaky case)");
    assert_eq!(folder.json("r.json")["flaky"][0], "auth/a/rest");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        Folder::new()
            .execute(&format!("completions {shell}"))
            .exits(0)
            .says("junit")
            .says("acp-ws");
    }
}

#[test]
fn a_users_text_starts_no_line_and_is_no_command_to_a_ci_server() {
    let (folder, text) = (Folder::new(), r#""::error::a\nMINE\n::error::b ##[error]c""#);
    folder
        .write("s/clauses.yaml", format!("clauses: [{{id: x-a, rules: {{1: {{text: {text}}}}}}}]"));
    let scenario = format!("name: {text}\nclause: x-a\nrule: 1\ntransports: rest\n{FAILS}");
    folder.write("s/a\nMINE.yaml", scenario);
    folder.write("b.yaml", format!("known: [{{cases: ['x-a/*', {text}], reason: {text}}}]"));
    folder.write("bad.yaml", format!("{text}: 1"));
    for command in ["run", "run --baseline b.yaml", "run --baseline bad.yaml", "list"] {
        let ran =
            folder.execute(&format!("{command} --scenarios s")).says("MINE").never_says("##[");
        let is_theirs = |line: &str| line.starts_with("MINE") || line.trim().starts_with("::");
        assert!(!ran.text.lines().any(is_theirs), "{}", ran.text);
    }
}
