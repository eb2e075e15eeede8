//! What is private to a real daemon's user is in no output.

use fake_daemon::{Config, Op};
use serde_json::json;

use crate::audited::{Audited, REPORTS, http};
use crate::support::RunOutput;

fn outputs(audited: &Audited, ran: RunOutput) -> String {
    REPORTS.map(|report| audited.folder.read(report)).concat() + &ran.text
}

#[tokio::test(flavor = "multi_thread")]
async fn the_users_session_shows_only_its_shape() {
    let list = "GET /workspace/%2Fworkspace/sessions";
    let wrong = "reply: {sessions: {$each: {displayName: Ada}}}";
    for (command, steps) in [
        ("audit", format!("[{{newSession: s}}, {{http: {{request: '{list}', {wrong}}}}}]")),
        ("run", format!("[{{session: s}}, {{call: {{request: '{list}', {wrong}}}}}]")),
    ] {
        let body = format!("transports: rest\nsteps: {steps}");
        let audited = Audited::start(Config::default(), &body).await;
        let made = audited.call("POST /session", Some(json!({"sessionScope": "thread"}))).await;
        let theirs = made["sessionId"].as_str().unwrap();
        let title = json!({"displayName": "Next year in \"Lisbon\"… or Porto"});
        audited.call(&format!("PATCH /session/{theirs}/metadata"), Some(title)).await;

        let shown = outputs(&audited, audited.execute(command).exits(1).says("displayName"));
        for private in ["Lisbon", "Porto", theirs] {
            assert!(!shown.contains(private), "{private} is in:\n{shown}");
        }
        audited.execute(&format!("{command} --show-values")).exits(1).says("Lisbon");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_value_is_shown_only_if_the_check_is_about_it_and_it_is_no_secret() {
    let body = json!({
        "code": "odd_code", "mood": "grumpy", "baseUrl": "http://Lisbon", "apiKey": "Lisbon",
        "pin": 73194628, "error": format!("{} in Lisbon", "far ".repeat(100)), "/home/Lisbon": 1,
    });
    for (answer, expectation, shown) in [
        (http(200, &[], &body), "reply: {mood: happy}", r#"it is "grumpy""#),
        (http(200, &[], &body), "reply: {baseUrl: {$absent: true}}", r#"it is "<text "#),
        (http(200, &[], &body), "reply: {apiKey: hidden}", r#"it is "<text "#),
        (http(500, &[], &body), "status: 200", r#""code":"odd_code""#),
        (http(500, &[], r#"<p class="a>Lisbon</p>"#), "status: 200", r#"500 with "<text 1>""#),
        (http(200, &[("x-user", "Lisbon")], "{}"), "replyHeaders: {etag: a}", "x-user"),
    ] {
        let steps =
            format!("transports: rest\nsteps: [{{http: {{request: GET /health, {expectation}}}}}]");
        let audited = Audited::start(Config::default(), &steps).await;
        audited.daemon.answer(Op::Health, answer, None);
        let all = outputs(&audited, audited.execute("audit").exits(1).says(shown));
        assert!(!all.contains("Lisbon") && !all.contains("73194628"), "{all}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_quotes_the_daemon_leaks_nothing() {
    let steps = "[{session: s}, {subscribe: {as: a, session: $s}}, {ids: a}]";
    let audited =
        Audited::start(Config::default(), &format!("transports: rest\nsteps: {steps}")).await;
    audited.daemon.answer(Op::Events, http(500, &[], json!({"error": "Lisbon"})), None);
    let shown = outputs(&audited, audited.execute("run").exits(1).says("with status 500"));
    assert!(!shown.contains("Lisbon"), "{shown}");
    audited.execute("run --show-values").exits(1).says("Lisbon");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secret_in_the_url_is_used_and_not_shown() {
    let mut config = Config::default();
    config.token = Some("Lisbon+1".into());
    let steps = "transports: rest\nsteps: [{http: {request: GET /capabilities, status: 418}}]";
    let audited = Audited::start(config, steps).await;
    let plain = audited.arguments("audit --show-values");
    for arguments in [
        format!("{plain}/#token=Lisbon%2B1"),
        format!("{}/acp --token Lisbon+1", plain.replace("http://", "ws://Porto:Porto-7@")),
    ] {
        let shown =
            outputs(&audited, audited.folder.execute(&arguments).exits(1).says("got status 200"));
        assert!(!shown.contains("Lisbon") && !shown.contains("Porto"), "{shown}");
    }
    for (daemon, complaint) in [
        ("Porto:Porto-7@localhost:1", "must start with `http://` or `https://`"),
        ("http://Porto:Porto-7@localhost:port", "invalid port number"),
        ("http://localhost:1 --token 'Porto\r'", "a carriage return"),
    ] {
        let ran = audited.folder.execute(&format!("audit --daemon {daemon}"));
        ran.exits(2).says(complaint).never_says("Porto");
    }
}
