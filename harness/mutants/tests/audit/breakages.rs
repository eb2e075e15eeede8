//! Each rule fails behind a relay that is broken in that one way.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Suite};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::mendings::MENDINGS;
use crate::relay::{Edits, Relay};
use crate::{SCENARIOS, TOKEN, fake, is_broken, is_chosen, read};

const BREAKAGES: &str = "tests/audit/breakages";
/// The deadlines of the first try, and of a retry for a busy machine. An audit multiplies them by six.
const DEADLINES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Breakage {
    rule: u32,
    fault: String,
    kind: String,
    /// The rule whose mending must come first, since the fake skips this rule's cases without it.
    after: Option<String>,
    /// The scenario that must fail. Without it, any of the rule's will do.
    scenario: Option<String>,
    #[serde(flatten)]
    edits: Edits,
}

#[derive(Deserialize)]
struct ClauseFile {
    clauses: [Clause; 1],
}

#[derive(Deserialize)]
struct Clause {
    rules: BTreeMap<u32, IgnoredAny>,
}

fn clauses() -> Vec<String> {
    let folders = std::fs::read_dir(SCENARIOS).unwrap();
    let names = folders.map(|folder| folder.unwrap().file_name().into_string().unwrap());
    names.filter(|name| is_chosen(name)).collect()
}

fn audit(url: &str, clause: &str, long: bool) -> Suite {
    Suite::audit(url, Some(TOKEN))
        .scenarios(format!("{SCENARIOS}/{clause}"))
        .allow_prompts(true)
        .long(long)
}

impl Breakage {
    /// Describes the problem if the breakage doesn't have its stated effect on the rule's `baseline` results.
    async fn problem(&self, clause: &str, long: bool, baseline: &[&CaseResult]) -> Option<String> {
        let mut edits = MENDINGS.edits_of(self.after.as_deref());
        let passed =
            |it: &CaseResult| (it.outcome() == Outcome::Pass).then(|| it.name().to_owned());
        let names: BTreeSet<_> = if edits.is_empty() {
            baseline.iter().copied().filter_map(passed).collect()
        } else {
            let fake = fake().await;
            let relay = Relay::start_with_all(fake.url(), TOKEN, edits.clone()).await;
            let is_own = |name: &str| baseline.iter().any(|it| it.name() == name);
            let results = audit(&relay.url, clause, long).run(is_own).await.unwrap();
            results.iter().filter_map(passed).collect()
        };
        edits.push(self.edits.clone());
        let as_expected = |it: &CaseResult| {
            is_broken(it)
                && it.failure_kind().is_some_and(|kind| kind.to_string() == self.kind)
                && self.scenario.as_ref().is_none_or(|stem| it.name().contains(stem))
        };
        let mut seen = vec!["the fake gives no case that it could break".to_owned()];
        for deadline in DEADLINES.into_iter().filter(|_| !names.is_empty()) {
            let fake = fake().await;
            let relay = Relay::start_with_all(fake.url(), TOKEN, edits.clone()).await;
            let suite = audit(&relay.url, clause, long).deadline(deadline);
            let results = suite.run(|name| names.contains(name)).await.unwrap();
            if results.iter().any(as_expected) {
                return None;
            }
            let line = |it: &CaseResult| {
                format!("{} {} {:?} {}", it.outcome(), it.name(), it.failure_kind(), it.message())
            };
            seen = results.iter().map(line).collect();
        }
        Some(format!("{clause}.{} ({}):\n    {}", self.rule, self.fault, seen.join("\n    ")))
    }
}

/// With `long`, checks the rules that have only long cases. Without, all others.
async fn problems(clause: String, long: bool) -> Vec<String> {
    let (fake, breakages) =
        (fake().await, read::<Vec<Breakage>>(&format!("{BREAKAGES}/{clause}.yaml")));
    // The baseline goes through a relay too, so that only the edits can change a verdict.
    let relay = Relay::start(fake.url(), TOKEN, Edits::default()).await;
    let (short, all) = (audit(&relay.url, &clause, false), audit(&relay.url, &clause, true));
    let (short_names, all_names) = (short.playable().await.unwrap(), all.playable().await.unwrap());
    if long && short_names.len() == all_names.len() || !long && short_names.is_empty() {
        return Vec::new();
    }
    let results = if long { all } else { short }.run(|_| true).await.unwrap();
    let has_long = short_names.len() < all_names.len();
    let checks = breakages.iter().filter(|it| is_chosen(&format!("{clause}.{}", it.rule))).map(
        async |breakage| {
            let rule = format!("{clause}.{}", breakage.rule);
            let own = Vec::from_iter(results.iter().filter(|it| it.rule() == Some(&rule)));
            let has_short = own.iter().any(|it| short_names.iter().any(|name| name == it.name()));
            let selected = if long { !has_short } else { has_short || !has_long };
            if selected { breakage.problem(&clause, long, &own).await } else { None }
        },
    );
    let unjudged =
        results.iter().filter(|it| matches!(it.outcome(), Outcome::Error | Outcome::Blocked));
    let unjudged = unjudged.map(|it| format!("{} {}: {}", it.outcome(), it.name(), it.message()));
    let checks = stream::iter(checks).buffer_unordered(if long { 64 } else { 4 });
    unjudged.chain(checks.collect::<Vec<_>>().await.into_iter().flatten()).collect()
}

async fn check(long: bool) {
    let checks = stream::iter(clauses()).map(|clause| problems(clause, long));
    let problems = checks.buffer_unordered(if long { 64 } else { 4 }).concat().await;
    assert!(problems.is_empty(), "{} are wrong:\n{}", problems.len(), problems.join("\n"));
}

#[test]
fn every_rule_has_a_breakage_or_is_broken_already() {
    for clause in clauses() {
        let [Clause { rules }] =
            read::<ClauseFile>(&format!("{SCENARIOS}/{clause}/clauses.yaml")).clauses;
        let breakages = read::<Vec<Breakage>>(&format!("{BREAKAGES}/{clause}.yaml"));
        let mut broken = BTreeSet::from_iter(breakages.iter().map(|breakage| &breakage.rule));
        broken.extend(rules.keys().filter(|number| MENDINGS.names(&format!("{clause}.{number}"))));
        assert_eq!(broken, rules.keys().collect(), "the rules of {clause} and their breakages");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_breakage_fails_its_rule() {
    check(false).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "waits for real timers"]
async fn each_breakage_of_a_timer_fails_its_rule() {
    check(true).await;
}
