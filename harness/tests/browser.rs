//! The HTML report in headless Chromium: `cargo test --test browser -- --ignored`.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

const HOSTILE: &str =
    r#"</pre></title>"'><img src=x onerror="window.hit=1"><script>window.hit=1</script>"#;

/// Evaluates an expression in a report with a hostile failure on `rest` and `acp-ws`, and passes on all three.
fn evaluate(expression: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let answer = json!({"op": "health", "with": {"http": {"body": json!([HOSTILE]).to_string()}}});
    let hostile = json!({
        "name": HOSTILE, "clause": "error-body", "transports": ["rest", "acp-ws"],
        "steps": [{"daemon.answer": answer}, {"call": {"request": "GET /health", "reply": ["tame"]}}],
    });
    let sound = json!({"name": "Sound", "clause": "auth", "steps": [{"call": {"request": "GET /health", "status": 200}}]});
    fs::write(path("hostile.yaml"), hostile.to_string()).unwrap();
    fs::write(path("sound.yaml"), sound.to_string()).unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_daemon-conformance"));
    run.args(["run", "--scenarios", ".", "--html", "report.html"]).current_dir(folder.path());
    assert_eq!(run.output().unwrap().status.code(), Some(1));

    let probe = format!(
        "<script>document.body.textContent = encodeURIComponent(JSON.stringify({expression}))</script>"
    );
    fs::write(path("report.html"), fs::read_to_string(path("report.html")).unwrap() + &probe)
        .unwrap();
    let browser = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--dump-dom"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", path("profile").display()))
        .arg(path("report.html"))
        .output()
        .expect("chromium is on PATH");
    let page = String::from_utf8(browser.stdout).unwrap();
    let body = page.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
    let (body, _) = body.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&browser.stderr)));
    percent_encoding::percent_decode_str(body)
        .decode_utf8()
        .unwrap()
        .parse()
        .expect("the probe ran")
}

#[test]
#[ignore = "needs Chromium"]
fn the_filters_choose_which_cases_are_visible() {
    let seen = evaluate(
        r#"(() => {
          const find = (selector) => document.querySelector(selector);
          const set = (name, value) => {
            find(`[name=${name}]`).value = value;
            find(`[name=${name}]`).dispatchEvent(new Event('input', {bubbles: true}));
          };
          return [
            () => {},
            () => find('[value=pass]').click(),
            () => set('transport', 'acp-ws'),
            () => set('clause', 'auth'),
            () => find('#matrix [data-clause=error-body][data-transport=rest]').click(),
            () => { set('clause', ''); set('search', 'SOUND'); },
          ].map((act) => {
            act();
            const names = [...document.querySelectorAll('.case summary code')];
            return names.filter((name) => name.checkVisibility()).map((name) => name.textContent);
          });
        })()"#,
    );
    let (bad_rest, bad_ws) = ("error-body/hostile/rest", "error-body/hostile/acp-ws");
    let (rest, http, ws) = ("auth/sound/rest", "auth/sound/acp-http", "auth/sound/acp-ws");
    let expected = json!([
        [bad_rest, bad_ws],
        [bad_rest, bad_ws, rest, http, ws],
        [bad_ws, ws],
        [ws],
        [bad_rest],
        [rest]
    ]);
    assert_eq!(seen, expected);
}

#[test]
#[ignore = "needs Chromium"]
fn a_case_that_is_shown_alone_unfolds() {
    let seen = evaluate(
        "(() => {
          const unfolded = () => document.querySelectorAll('.case[open]').length;
          const before = unfolded();
          document.querySelector('#matrix [data-clause=error-body][data-transport=rest]').click();
          return [before, unfolded()];
        })()",
    );
    assert_eq!(seen, json!([0, 1]));
}

#[test]
#[ignore = "needs Chromium"]
fn hostile_text_stays_text() {
    let seen = evaluate(
        "{hit: 'hit' in window, images: document.images.length, scripts: document.scripts.length,
          title: document.querySelector('.title').textContent,
          shown: ['.source', '.diff', '.trace'].map((part) => document.querySelector(part).textContent.includes('<img src=x'))}",
    );
    // The page's own script, and the probe.
    let expected = json!({"hit": false, "images": 0, "scripts": 2, "title": HOSTILE, "shown": [true, true, true]});
    assert_eq!(seen, expected);
}
