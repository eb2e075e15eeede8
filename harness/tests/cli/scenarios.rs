use crate::support::{FAILS, Folder, PASSES};

pub(crate) const EXAMPLE: &str = "\
name: Aborting a prompt cancels the turn
clause: abort-prompt
transports: [acp-http, acp-ws]     # all three when left out
level: must                        # the default; or should, or a map by transport
steps:
  - session: s                     # creates one, and binds $s to its id
  - daemon.hold: prompt
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: hi}]}}
  - daemon.saw: {op: prompt, session: $s}
  - abort: turn
  - await: {call: turn, error: aborted}
  - daemon.saw: {op: cancel, session: $s, times: 1}
";

#[test]
fn the_example_runs_as_written_and_as_windows_saves_it() {
    let folder = Folder::new();
    folder.write("s/plain.yaml", EXAMPLE);
    let saved = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n").replace("POST", "post"));
    folder.write("s/windows.YML", saved);
    folder.run("--verbose").exits(0).says("abort-prompt/plain/acp-ws");
    assert_eq!(folder.outcomes(), ["pass"; 4]);
}

#[test]
fn a_level_in_capitals_and_a_quoted_version_are_understood() {
    let folder = Folder::with(&[("a", &format!("version: '1'\nlevel: SHOULD\n{FAILS}"))]);
    folder.write(
        "b.yaml",
        "version: '1'\nknown: [{cases: auth/a/rest, outcome: WARN, reason: Later}]",
    );
    folder.run("--baseline b.yaml --strict").exits(0).says("1 case: 1 known");
}

#[test]
fn the_formats_own_words_are_read_in_any_letter_case() {
    let scenario =
        "name: Loud\nclause: Auth\ntransports: [REST, Acp-WS]\nlevel: {ACP: Should}\nsteps:
  - {call: {request: GET /health, status: 500}, when: ACP}
  - call: {request: GET /health, status: 200}";
    let folder = Folder::new();
    folder.write("s/a.yaml", scenario);
    folder.run("").exits(0).says("auth/a/acp-ws");
    assert_eq!(folder.outcomes(), ["pass", "warn"]);
}

#[test]
fn the_example_with_a_wrong_count_fails_at_that_line() {
    let folder = Folder::new();
    folder.write("s/a.yaml", EXAMPLE.replace("times: 1", "times: 2"));
    folder
        .run("--deadline-ms 2000 --verbose")
        .exits(1)
        .says("s/a.yaml:12\n  12 | - daemon.saw: {op: cancel, session: $s, times: 2}")
        .says("rule of `abort-prompt`")
        .says("transport -> daemon")
        .says(
            "rerun: daemon-conformance run abort-prompt/a/acp-ws --scenarios s --deadline-ms 2000",
        );
    assert_eq!(folder.outcomes(), ["fail"; 2]);
}

#[test]
fn a_bad_scenario_is_refused_with_its_line_before_anything_runs() {
    let folder = Folder::with(&[("good", PASSES)]);
    let without_assertions = EXAMPLE.split("  - daemon.saw").next().unwrap();
    for (text, line, advice) in [
        (EXAMPLE.replace("daemon.hold", "daemon.hodl"), 7, "did you mean `daemon.hold`?"),
        (EXAMPLE.replace("/$s/", "/$ss/"), 8, "`$ss` is not bound"),
        (EXAMPLE.replace("abort: turn", "abort: tunr"), 10, "did you mean `turn`?"),
        (EXAMPLE.replace("abort-prompt", "abort-promt"), 2, "did you mean `abort-prompt`?"),
        (EXAMPLE.replace("times", "tiems"), 12, "did you mean `times`?"),
        (EXAMPLE.replace("name: ", "name:\u{a0}"), 1, "no-break space"),
        (without_assertions.into(), 8, "the steps assert nothing"),
    ] {
        folder.write("s/bad.yaml", text);
        folder
            .run("")
            .exits(2)
            .says(&format!("s/bad.yaml:{line}: "))
            .says(advice)
            .never_says("good");
    }
}

#[test]
fn a_teams_own_route_is_answered_held_and_observed() {
    let steps = |size: u8| {
        format!(
            "name: Widgets\nclause: request-fidelity\nsteps:
  - daemon.answer: {{op: 'PUT /team/widgets/{{id}}', with: {{result: {{ok: true}}}}}}
  - daemon.hold: PUT /team/widgets/7
  - start: {{as: put, request: 'PUT /team/widgets/7?page=2', body: {{size: 3}}}}
  - daemon.saw: {{op: {{$oneOf: [PUT /team/widgets/7, _team/put]}}, query: {{page: '2'}}}}
  - daemon.saw: {{op: PUT /team/widgets/7, body: {{size: {size}}}}}
    withinMs: 500
  - daemon.saw: {{op: _team/put, times: 0}}
  - daemon.release: PUT /team/widgets/7
  - await: {{call: put, status: 200, reply: {{ok: true}}}}"
        )
    };
    let folder = Folder::new();
    folder.write("s/a.yaml", steps(3));
    folder.write("s/b.yaml", steps(4));
    folder.run("").exits(1).says("body.size");
    assert_eq!(folder.outcomes(), [["pass"; 3], ["fail"; 3]].concat());
}
