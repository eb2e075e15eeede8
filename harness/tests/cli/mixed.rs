//! Scenarios that mix the actors: the subject, the harness's own clients, and the fake's controls.

use crate::support::Folder;

/// The subject and a client on each ACP wire share a session.
const SHARED_SESSION: &str = "
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - connect: {as: other, wire: $wire}
  - ask: {by: other, acp: session/resume, session: $s}
  - listen: {by: other, session: $s}
steps:
  - call: {request: PATCH /session/$s/metadata, body: {displayName: Ada}}
  - hear: {by: other, type: session_metadata_updated, is: {data: {displayName: Ada}}}
  - daemon.emit: {session: $s, notes: one}
  - receive: {from: a, notes: one}
  - daemon.saw: {op: resume-session, times: 0}
each: {http: {wire: acp-http}, ws: {wire: acp-ws}}";

const WITHOUT_A_SUBJECT: &str = "
steps:
  - newSession: s
  - daemon.answer: {op: health, with: {error: {status: 503, body: {error: busy}}}}
  - http: {request: GET /health, status: 503}
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.finish: {session: $s, stopReason: refusal}
  - hear: {type: turn_complete, is: {data: {stopReason: refusal}}}
  - check: {that: capabilities, is: {transports: {$some: rest}}}";

#[test]
fn the_subject_and_the_harnesss_own_clients_share_a_fake() {
    let folder = Folder::with(&[("a", SHARED_SESSION)]);
    folder.run("--strict").exits(0);
    assert_eq!(folder.outcomes(), ["pass", "pass"]);

    folder.scenario(
        "a",
        &SHARED_SESSION.replace("body: {displayName: Ada", "body: {displayName: Bo"),
    );
    folder.run("").exits(1).says("Does not conform").says("Bo");
    assert_eq!(folder.outcomes(), ["fail", "fail"]);
}

#[test]
fn a_scenario_without_a_subject_runs_on_the_fake_and_never_uses_the_driver() {
    let folder = Folder::with(&[("a", WITHOUT_A_SUBJECT)]);
    folder.run(&format!("--strict {}", folder.sh_driver("exit 1"))).exits(0);
    assert_eq!(folder.outcomes(), ["pass"]);
    folder.write("s/baseline.yaml", folder.read("s/a.yaml"));
    folder.write("b.yaml", "known: []");
    folder.test_target(&[]).exits(0).says("auth/baseline/rest ... ok");

    folder.scenario("a", &WITHOUT_A_SUBJECT.replacen("refusal", "max_tokens", 1));
    folder.run("auth/a").exits(1).says("max_tokens").never_says("Does not conform");
}

/// `cargo test` would leave such a scenario out.
#[test]
fn no_scenario_for_the_fake_belongs_to_audit() {
    let scenarios = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/fake");
    let listed = Folder::new().execute(&format!("list --audit --scenarios {scenarios}"));
    listed.exits(2).says("they are for `run`");
}
