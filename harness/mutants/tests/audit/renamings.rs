//! A proxy that renames one word of the protocol breaks a rule of the audit. `harness/tests/cli/drift.rs` shows the same of `diff`.

use daemon_conformance::{CaseResult, Outcome, Suite};
use serde_json::{Value, json};

use crate::relay::Relay;
use crate::{TOKEN, fake};

/// Each word to rename, the prefix of the cases that should notice, and the outcome that their rule's level gives.
const RENAMINGS: [(&str, &str, Outcome); 4] = [
    ("toolCallId", "agent-tools/asking.", Outcome::Fail),
    ("tool_call_update", "events-updates/", Outcome::Warn),
    ("availableCommands", "qwen-session/commands", Outcome::Fail),
    ("agentCapabilities", "qwen-acp/capabilities", Outcome::Warn),
];

async fn audit_behind(down: Value, (url, token): (&str, &str), cases: &str) -> Vec<CaseResult> {
    let edits = serde_json::from_value(json!({"down": down})).unwrap();
    let relay = Relay::start(url, token, edits).await;
    let suite = Suite::audit(&relay.url, Some(token)).allow_prompts(true);
    suite.run(|name| name.starts_with(cases)).await.unwrap()
}

async fn each_renaming_fails(daemon: (&str, &str)) {
    for (word, cases, expected) in RENAMINGS {
        let sound = audit_behind(json!({}), daemon, cases).await;
        let renaming = json!({format!(r#""{word}""#): r#""renamed""#});
        let renamed = audit_behind(renaming, daemon, cases).await;
        let outcomes =
            sound.iter().zip(&renamed).map(|(a, b)| (a.name(), a.outcome(), b.outcome()));
        let outcomes = Vec::from_iter(outcomes);
        assert!(
            outcomes.iter().any(|&(_, before, after)| (before, after) == (Outcome::Pass, expected)),
            "no case misses `{word}`: {outcomes:#?}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_renaming_fails_the_fake() {
    let fake = fake().await;
    each_renaming_fails((fake.url(), TOKEN)).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs harness/upstream/daemon.ts --exec"]
async fn each_renaming_fails_the_real_daemon() {
    let [url, token] = ["DAEMON_URL", "DAEMON_TOKEN"].map(|name| std::env::var(name).expect(name));
    each_renaming_fails((&url, &token)).await;
}
