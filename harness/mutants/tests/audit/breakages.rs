//! Each rule fails behind a relay that is broken in that one way.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Suite};
use futures::{StreamExt, stream};
use serde::Deserialize;

use crate::relay::{Edits, Relay};
use crate::{TOKEN, fake};

const SCENARIOS: &str = "../../scenarios/audit";
const BREAKAGES: &str = "tests/audit/breakages";
/// The deadlines of the first try, and of a retry for a busy machine. An audit multiplies them by six.
const DEADLINES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Breakage {
    rule: u32,
    fault: String,
    kind: Option<String>,
    #[serde(default)]
    mends: bool,
    #[serde(flatten)]
    edits: Edits,
}

#[derive(Deserialize)]
struct ClauseFile {
    clauses: [Clause; 1],
}

#[derive(Deserialize)]
struct Clause {
    rules: BTreeMap<u32, Rule>,
}

#[derive(Deserialize)]
struct Rule {
    level: Option<String>,
    source: Option<serde_json::Value>,
    observed: Option<serde_json::Value>,
}

fn is_chosen(name: &str) -> bool {
    let chosen = |only: String| {
        only.split(',').any(|it| {
            it == name || it.starts_with(&format!("{name}.")) || name.starts_with(&format!("{it}."))
        })
    };
    std::env::var("ONLY").map_or(true, chosen)
}

fn clauses() -> Vec<String> {
    let folders = std::fs::read_dir(SCENARIOS).unwrap();
    let names = folders.map(|folder| folder.unwrap().file_name().into_string().unwrap());
    names.filter(|name| is_chosen(name)).collect()
}

fn read<T: serde::de::DeserializeOwned>(path: &str) -> T {
    let text = std::fs::read_to_string(path).unwrap_or_else(|cause| panic!("{path}: {cause}"));
    serde_saphyr::from_str(&text).unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

fn audit(url: &str, clause: &str, long: bool) -> Suite {
    Suite::audit(url, Some(TOKEN))
        .scenarios(format!("{SCENARIOS}/{clause}"))
        .allow_prompts(true)
        .long(long)
}

fn is_broken(result: &CaseResult) -> bool {
    matches!(result.outcome(), Outcome::Fail | Outcome::Warn)
}

impl Breakage {
    /// Describes the problem if the breakage doesn't have its stated effect on the `baseline` results.
    async fn problem(&self, clause: &str, long: bool, baseline: &[&CaseResult]) -> Option<String> {
        let changeable = |it: &&&CaseResult| {
            if self.mends { is_broken(it) } else { it.outcome() == Outcome::Pass }
        };
        let names = BTreeSet::from_iter(baseline.iter().filter(changeable).map(|it| it.name()));
        let as_expected = |it: &CaseResult| match self.mends {
            true => it.outcome() == Outcome::Pass,
            false => is_broken(it) && it.failure_kind().map(|kind| kind.to_string()) == self.kind,
        };
        let mut seen = vec![format!(
            "the fake gives no case that it could {}",
            if self.mends { "mend" } else { "break" }
        )];
        for deadline in DEADLINES.into_iter().filter(|_| !names.is_empty()) {
            let fake = fake().await;
            let relay = Relay::start(fake.url(), TOKEN, self.edits.clone()).await;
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
fn every_rule_has_a_breakage_and_a_document_or_is_an_observed_should() {
    for clause in clauses() {
        let [Clause { rules }] =
            read::<ClauseFile>(&format!("{SCENARIOS}/{clause}/clauses.yaml")).clauses;
        let breakages = read::<Vec<Breakage>>(&format!("{BREAKAGES}/{clause}.yaml"));
        let broken = BTreeSet::from_iter(breakages.iter().map(|breakage| &breakage.rule));
        assert_eq!(broken, rules.keys().collect(), "the rules of {clause} and their breakages");
        for (number, Rule { level, source, observed }) in rules {
            let is_should = level.as_deref() == Some("should");
            assert!(
                source.is_some() || observed.is_some() && is_should,
                "{clause}.{number} has no grounds"
            );
        }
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
