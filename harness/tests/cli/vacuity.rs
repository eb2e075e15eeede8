//! Nothing passes for the wrong reason.

use serde_json::json;

use crate::blame::assert_verdicts;
use crate::support::Folder;

fn after_a_call(check: &str) -> String {
    let call = "call: {request: GET /workspace/agents/nobody?scope=workspace, headers: {X-Trace: abc}, status: 404}";
    format!("steps: [{call}, {{daemon.saw: {{{check}}}, withinMs: 50}}]")
}

#[test]
fn a_pattern_sees_every_header_in_any_letter_case() {
    for (headers, outcome, kind) in [
        ("{authorization: {$absent: true}}", "fail", "too-few"),
        ("{X-Trace: {$absent: true}}", "fail", "too-few"),
        ("{$not: {X-TRACE: abc}}", "fail", "too-few"),
        ("{Authorization: Bearer $token, X-Trace: abc, Cookie: {$absent: true}}", "pass", ""),
    ] {
        assert_verdicts(&[(
            &after_a_call(&format!("op: get-agent, headers: {headers}")),
            outcome,
            kind,
        )]);
    }
    let replied =
        "steps: [call: {request: GET /health, replyHeaders: {Content-Type: {$absent: true}}}]";
    assert_verdicts(&[(replied, "fail", "value")]);
}

#[test]
fn a_number_matches_its_digits_in_a_header_or_a_query() {
    let answer = "daemon.answer: {op: health, with: {http: {headers: {retry-after: '7'}}}}";
    for (pattern, outcome) in [
        ("7", "pass"),
        ("8", "fail"),
        ("{$not: 7}", "fail"),
        ("{$oneOf: [6, 7]}", "pass"),
        ("{$atLeast: 7}", "pass"),
        ("{$atLeast: 10}", "fail"),
        ("{$length: 1}", "pass"),
    ] {
        let call = "request: GET /health?n=7, headers: {x-n: '7'}";
        let saw =
            |part| format!("steps: [call: {{{call}}}, {{daemon.saw: {{{part}}}, withinMs: 50}}]");
        let folder = Folder::with(&[
            ("a", &saw(format!("headers: {{X-N: {pattern}}}"))),
            ("b", &saw(format!("query: {{n: {pattern}}}"))),
            (
                "c",
                &format!(
                    "steps: [{answer}, call: {{{call}, replyHeaders: {{retry-after: {pattern}}}}}]"
                ),
            ),
        ]);
        folder.run("");
        assert_eq!(folder.outcomes(), [outcome; 3], "{pattern}");
    }
}

#[test]
fn an_expectation_that_cannot_fail_or_cannot_hold_is_refused_with_its_line() {
    let typo = "did you mean `agentType`?";
    for (step, cause) in [
        ("daemon.saw: {op: get-agent, params: {agentTpye: nobody}, times: 0}", typo),
        ("daemon.saw: {op: {$oneOf: [get-agent]}, params: {$oneOf: [{agentTpye: a}]}}", typo),
        ("daemon.saw: {params: {agentTpye: {$absent: true}}}", typo),
        ("daemon.saw: {session: s, times: 0}", "did you mean `$s`?"),
        ("daemon.saw: {session: nobody, times: 0}", "no earlier step names a session `nobody`"),
        ("daemon.saw: {op: session/cancle, times: 0}", "did you mean `session/cancel`?"),
        ("daemon.saw: {op: {$oneOf: []}, times: 0}", "`$oneOf` can't take []"),
        ("daemon.saw: {rpcId: {$absent: true}}", "`rest` has no `rpcId`"),
        ("daemon.saw: {op: prompt, wire: acp-ws, query: {a: b}, times: 0}", "has no `query`"),
        ("daemon.saw: initialize", "`rest` has no `initialize`"),
        ("daemon.open: {channel: websocket, count: 1}", "`rest` has no `websocket`"),
        ("daemon.validate: {}", "`rest` has no messages that ACP defines"),
        ("daemon.attempts: {atMost: 3}", "no earlier step begins an outage"),
        ("elsewhere.saw: {times: 0}", "no earlier step uses `$elsewhere`"),
        ("receive: {from: a, notes: frist}", "emits a note `frist`; did you mean `first`?"),
        ("call: {request: any, afterNote: other}", "no earlier step emits a note `other`"),
        ("next: {from: a, containing: ''}", "`containing` is empty"),
        ("next: {from: a, is: {$allOf: []}}", "`$allOf` can't take []"),
        ("call: {request: any, readHeaders: [date], read: {etag: null}}", "doesn't ask for `etag`"),
        ("await: {call: c, read: {etag: null}}", "doesn't ask for `etag`"),
        ("call: {request: any, replyHeaders: {}}", "`replyHeaders` is empty"),
        ("call: {request: any, is: {body: {$absent: true}}}", "and no `body`"),
        ("call: {request: any, text: {a: 1}}", "use `reply` for JSON"),
    ] {
        let setup = "session: s, subscribe: {as: a, session: $s}, start: {as: c, request: any}, daemon.emit: {notes: first}";
        let folder = Folder::with(&[("a", &format!("setup: [{setup}]\nsteps: [{step}]"))]);
        folder.run("").exits(2).says("s/a.yaml:5: ").says(cause);
    }
}

#[test]
fn a_case_whose_assertions_would_all_be_left_out_is_skipped() {
    let only =
        |when| format!("steps: [call: GET /health, {{state: {{type: rest}}, when: {when}}}]");
    let folder = Folder::with(&[("a", &only("no-replay")), ("b", &only("replay"))]);
    folder.run("").exits(0).says("it asserts nothing unless `supportsReplay` is false");
    assert_eq!(folder.outcomes(), ["skip", "pass"]);
}

#[test]
fn a_mishap_that_never_strikes_blocks_the_case_unless_it_is_optional() {
    let steps = |mishap: &str| {
        let session = "bystander: {request: POST /session, body: {}, bind: {s: sessionId}}";
        format!("setup: [{session}]\nsteps: [{mishap}, state: {{type: rest}}]")
    };
    let folder = Folder::with(&[("outage", &steps("daemon.reach: refuse"))]);
    for (stem, mishap) in [
        ("answer", "daemon.answer: {op: prompt, with: {drop: reset}"),
        ("hold", "daemon.hold: {op: prompt"),
        ("reroute", "daemon.reroute: {op: prompt, to: connection-stream"),
        ("send", "daemon.send: {session: $s, raw: junk"),
        ("sever", "daemon.sever: {how: reset, channel: session-stream"),
    ] {
        folder.scenario(stem, &steps(&format!("{mishap}}}")));
        folder
            .scenario(&format!("optional-{stem}"), &steps(&format!("{mishap}, optional: true}}")));
    }
    let over_http =
        "daemon.answer: {op: $anyOp, with: {http: {}}}, call: {request: any, status: any}";
    folder.write(
        "s/ws.yaml",
        format!("name: N\nclause: auth\ntransports: acp-ws\nsteps: [{over_http}]"),
    );
    let may_end =
        "session: s, subscribe: {as: a, session: $s}, daemon.hold: events, daemon.sever: reset";
    folder.scenario(
        "optional-resume",
        &format!("steps: [{may_end}, receive: {{from: a, notes: x, or: error}}]"),
    );
    folder.run("--deadline-ms 3000").exits(1).says("13 cases");
    for case in folder.json("r.json")["cases"].as_array().unwrap() {
        let is_optional = case["name"].as_str().unwrap().contains("optional");
        let verdict = json!([case["outcome"], case["kind"]]);
        let expected =
            if is_optional { json!(["pass", null]) } else { json!(["blocked", "unfired"]) };
        assert_eq!(verdict, expected, "{case}");
    }
}
