//! The cases for programs catch each broken program under the right title, and accept each sound one.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Suite};
use daemon_transport::TransportType;
use futures::{StreamExt, stream};
use serde::Deserialize;

/// A hang takes six of these to show.
const MUTANT_DEADLINE: Duration = Duration::from_millis(700);
const MUTANTS_AT_ONCE: usize = 6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalogue {
    variants: Vec<Variant>,
    mutants: Vec<Mutant>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Variant {
    flags: String,
    wires: Vec<TransportType>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mutant {
    flags: String,
    breaks: String,
    cases: Vec<String>,
}

fn catalogue() -> Catalogue {
    serde_saphyr::from_str(include_str!("programs.yaml")).unwrap()
}

fn suite(flags: &str, wires: impl IntoIterator<Item = TransportType>) -> Suite {
    let suite = Suite::for_program(format!("'{}' {flags}", env!("CARGO_BIN_EXE_program")));
    wires.into_iter().fold(suite.long(true), Suite::transport)
}

async fn all_cases() -> Vec<String> {
    suite("", TransportType::ALL).playable().await.unwrap()
}

impl Mutant {
    fn cases<'a>(&self, all: &'a [String]) -> Vec<&'a String> {
        let patterns = self.cases.iter().map(|pattern| regex::Regex::new(pattern).unwrap());
        let named = patterns.flat_map(|pattern| {
            let named = Vec::from_iter(all.iter().filter(|name| pattern.is_match(name)));
            assert!(!named.is_empty(), "`{pattern}` matches no case");
            named
        });
        named.collect()
    }

    /// Describes each of these cases that doesn't catch it under its rule.
    async fn escapes(&self, cases: Vec<&String>) -> Vec<String> {
        let is_used = |wire: &TransportType| cases.iter().any(|it| it.ends_with(wire.as_str()));
        let suite = suite(&self.flags, TransportType::ALL.into_iter().filter(is_used));
        let results =
            suite.deadline(MUTANT_DEADLINE).run(|name| cases.iter().any(|it| *it == name)).await;
        let mut results = results.unwrap_or_else(|cause| panic!("`{}`: {cause}", self.flags));
        results.retain(|result| {
            !matches!(result.outcome(), Outcome::Fail | Outcome::Warn)
                || result.rule() != Some(&self.breaks)
        });
        results.iter().map(|result| describe(&self.flags, result)).collect()
    }
}

fn describe(flags: &str, result: &CaseResult) -> String {
    let (name, rule) = (result.name(), result.rule().unwrap_or_default());
    format!("`{flags}`: {name}: {} under {rule}: {}\n", result.outcome(), result.message())
}

/// Plays the first `most` cases of each mutant whose rule is wanted.
async fn assert_caught(most: usize, is_wanted: impl Fn(&str) -> bool) {
    let (all, mutants) = (all_cases().await, catalogue().mutants);
    let wanted = mutants.iter().filter(|mutant| is_wanted(&mutant.breaks));
    // A tight loop shows only if it gets a core, so its cases come last, and one by one.
    let (loops, others): (Vec<_>, Vec<_>) = wanted.partition(|it| it.breaks == "program-retry.1");
    let runs = others.iter().map(|it| it.escapes(it.cases(&all).into_iter().take(most).collect()));
    let mut escapes = stream::iter(runs).buffer_unordered(MUTANTS_AT_ONCE).concat().await;
    for mutant in loops {
        for case in mutant.cases(&all).into_iter().take(most) {
            escapes.extend(mutant.escapes(vec![case]).await);
        }
    }
    assert!(escapes.is_empty(), "{}", escapes.concat());
}

async fn assert_passes(flags: &str, suite: Suite) {
    let mut results = suite.run(|_| true).await.unwrap();
    let played = results.iter().filter(|result| result.outcome() != Outcome::Skip).count();
    assert!(played > 50, "`{flags}` plays only {played} cases");
    results.retain(|result| !matches!(result.outcome(), Outcome::Pass | Outcome::Skip));
    assert!(
        results.is_empty(),
        "{}",
        String::from_iter(results.iter().map(|it| describe(flags, it)))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn every_case_has_a_mutant() {
    let (all, mutants) = (all_cases().await, catalogue().mutants);
    let covered = BTreeSet::from_iter(mutants.iter().flat_map(|mutant| mutant.cases(&all)));
    let bare = Vec::from_iter(all.iter().filter(|name| !covered.contains(name)));
    assert!(bare.is_empty(), "no mutant of programs.yaml fails {bare:#?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_mutant_is_caught_under_its_rule() {
    // That rule has only long cases.
    assert_caught(1, |rule| rule != "program-end.3").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_sound_program_passes_on_every_wire() {
    assert_passes("", suite("", TransportType::ALL).long(false)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_program_that_falls_back_to_another_wire_is_not_blamed() {
    let folder = tempfile::tempdir().unwrap();
    // Only the first turn can make the folder.
    let script = r#"mkdir "$1/first" || export DAEMON_TRANSPORT=rest; exec "$0""#;
    let (program, folder) = (env!("CARGO_BIN_EXE_program"), folder.path().display());
    let suite = Suite::for_program(format!("sh -c '{script}' '{program}' '{folder}'"));
    let suite = suite.transport(TransportType::AcpWs);
    let results =
        suite.run(|name| name.contains("lost-connection.reset") || name.contains("wrong-token"));
    let results = results.await.unwrap();
    let lost = results.iter().find(|it| it.name().contains("lost-connection")).unwrap();
    assert_eq!(lost.outcome(), Outcome::Skip, "{}", lost.message());
    assert!(lost.message().contains("fell back"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn every_case_catches_its_mutants() {
    assert_caught(usize::MAX, |_| true).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn every_variant_passes() {
    let variants = catalogue().variants;
    let runs =
        variants.iter().map(|it| assert_passes(&it.flags, suite(&it.flags, it.wires.clone())));
    stream::iter(runs).for_each_concurrent(3, |run| run).await;
}
