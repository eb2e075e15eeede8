//! The rules can all be met at once: a relay mends the daemon's faults, and no new one appears.

use std::sync::LazyLock;
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Suite};
use serde::Deserialize;

use crate::relay::{Edits, Relay};
use crate::{SCENARIOS, TOKEN, fake, is_broken, is_chosen, read};

pub(crate) static MENDINGS: LazyLock<Mendings> =
    LazyLock::new(|| read("tests/audit/mendings.yaml"));
/// No known fault shows by a deadline, so a long one costs nothing.
const DEADLINE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mendings {
    mendings: Vec<Mending>,
    unmendable: Vec<Unmendable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mending {
    rules: Vec<String>,
    fix: String,
    /// The rule whose mending must come first, since some of these rules' cases are skipped without it.
    after: Option<String>,
    /// A second way to meet the rules, which is tested only by itself.
    #[serde(default)]
    alternative: bool,
    /// Prefixes of the names of the cases that don't apply to the mended daemon.
    #[serde(default)]
    skips: Vec<String>,
    #[serde(flatten)]
    edits: Edits,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unmendable {
    rule: String,
    cases: Vec<String>,
    reason: String,
}

impl Mendings {
    /// Whether the rule has a mending, or a reason why it has none.
    pub(crate) fn names(&self, rule: &str) -> bool {
        self.combined().any(|it| it.mends(rule)) || self.unmendable.iter().any(|it| it.rule == rule)
    }

    pub(crate) fn edits_of(&self, rule: Option<&str>) -> Vec<Edits> {
        let mendings = self.combined().filter(|it| rule.is_some_and(|rule| it.mends(rule)));
        mendings.map(|it| it.edits.clone()).collect()
    }

    /// The mendings that are applied together.
    fn combined(&self) -> impl Iterator<Item = &Mending> {
        self.mendings.iter().filter(|it| !it.alternative)
    }

    fn is_unmendable(&self, case: &CaseResult) -> bool {
        is_broken(case) && self.unmendable.iter().any(|it| it.covers(case))
    }
}

impl Mending {
    fn mends(&self, rule: &str) -> bool {
        self.rules.iter().any(|it| it == rule)
    }

    fn skips(&self, case: &CaseResult) -> bool {
        case.outcome() == Outcome::Skip && self.skips.iter().any(|it| case.name().starts_with(it))
    }
}

impl Unmendable {
    fn covers(&self, case: &CaseResult) -> bool {
        rule(case) == self.rule && self.cases.iter().any(|it| it == case.name())
    }
}

fn rule(case: &CaseResult) -> &str {
    case.rule().unwrap_or_default()
}

fn describe(case: &CaseResult) -> String {
    format!("{} {} ({}): {}", case.outcome(), case.name(), rule(case), case.message())
}

/// Plays the whole audit, but for its long cases, through a relay with these edits.
async fn audit((url, token): (&str, &str), edits: Vec<Edits>) -> Vec<CaseResult> {
    let relay = Relay::start_with_all(url, token, edits).await;
    let suite = Suite::audit(&relay.url, Some(token)).scenarios(SCENARIOS).deadline(DEADLINE);
    suite.allow_prompts(true).show_values(true).run(|_| true).await.unwrap()
}

async fn audit_a_fake(edits: Vec<Edits>) -> Vec<CaseResult> {
    audit((fake().await.url(), TOKEN), edits).await
}

async fn check_all_together(daemon: (&str, &str)) {
    let before = audit(daemon, Vec::new()).await;
    let after = audit(daemon, MENDINGS.combined().map(|it| it.edits.clone()).collect()).await;
    let mut problems = Vec::new();
    for (before, after) in before.iter().zip(&after) {
        if is_broken(before) && !MENDINGS.names(rule(before)) {
            problems.push(format!("no mending and no reason: {}", describe(before)));
        }
        let is_as_expected = after.outcome() == Outcome::Pass
            || [before, after].iter().all(|it| it.outcome() == Outcome::Skip)
            || MENDINGS.is_unmendable(after)
            || MENDINGS.combined().any(|it| it.skips(after));
        if !is_as_expected {
            problems.push(describe(after));
        }
    }
    for fault in &MENDINGS.unmendable {
        if after.iter().filter(|it| is_broken(it) && fault.covers(it)).count() < fault.cases.len() {
            problems.push(format!("not all of {:?} fail: {}", fault.cases, fault.reason));
        }
    }
    for outcome in [Outcome::Pass, Outcome::Fail, Outcome::Warn, Outcome::Skip] {
        let count = |all: &[CaseResult]| all.iter().filter(|it| it.outcome() == outcome).count();
        println!("{outcome}: {} before, {} after", count(&before), count(&after));
    }
    assert!(problems.is_empty(), "{} are wrong:\n{}", problems.len(), problems.join("\n"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_mended_fake_has_only_the_unmendable_faults() {
    check_all_together((fake().await.url(), TOKEN)).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs harness/upstream/daemon.ts --exec"]
async fn the_mended_real_daemon_has_only_the_unmendable_faults() {
    let [url, token] = ["DAEMON_URL", "DAEMON_TOKEN"].map(|name| std::env::var(name).expect(name));
    check_all_together((&url, &token)).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "plays the whole audit for each mending"]
async fn each_mending_meets_its_rules_and_breaks_no_other() {
    let (unmended, mut problems) = (audit_a_fake(Vec::new()).await, Vec::new());
    for mending in MENDINGS.mendings.iter().filter(|it| it.rules.iter().any(|it| is_chosen(it))) {
        let mut edits = MENDINGS.edits_of(mending.after.as_deref());
        let before = if edits.is_empty() { &unmended } else { &audit_a_fake(edits.clone()).await };
        edits.push(mending.edits.clone());
        let after = audit_a_fake(edits).await;
        for name in &mending.rules {
            if !before.iter().any(|it| rule(it) == name && is_broken(it)) {
                problems.push(format!("{}: the fake doesn't break {name}", mending.fix));
            }
        }
        for (before, after) in before.iter().zip(&after) {
            let must_pass = before.outcome() == Outcome::Pass || mending.mends(rule(after));
            let is_as_expected = match after.outcome() {
                Outcome::Pass => true,
                Outcome::Blocked | Outcome::Error => false,
                _ => !must_pass || mending.skips(after) || MENDINGS.is_unmendable(after),
            };
            if !is_as_expected {
                problems.push(format!("{}: {}", mending.fix, describe(after)));
            }
        }
    }
    assert!(problems.is_empty(), "{} are wrong:\n{}", problems.len(), problems.join("\n"));
}
