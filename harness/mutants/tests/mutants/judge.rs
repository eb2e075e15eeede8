//! Runs the suite quickly, without letting a busy machine decide a verdict.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Subject, Suite};
use futures::{StreamExt, stream};
use mutants::Mutant;

/// A case that hangs waits this long at first. A busy machine can miss it, so `confirm` has the last word.
pub(crate) const SHORT: Duration = Duration::from_millis(700);
pub(crate) const LONG: Duration = Duration::from_secs(5);
/// Some faults are races, which a mutant can win.
pub(crate) const ATTEMPTS: usize = 3;
const JOBS: usize = 12;

/// The scenarios under `place`, a path in `scenarios/`.
pub(crate) fn suite(subject: &Subject, place: &str, deadline: Duration) -> Suite {
    let scenarios = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "../../scenarios", place]);
    Suite::new(subject.clone()).scenarios(scenarios).deadline(deadline).jobs(JOBS)
}

/// Runs the cases under `place` on the transports that have the mutant's fault.
pub(crate) async fn run(mutant: &Mutant, place: &str, deadline: Duration) -> Vec<CaseResult> {
    let applies =
        |name: &str| mutant.transports.iter().any(|kind| transport(name) == kind.as_str());
    let results = suite(&mutant.subject(), place, deadline).run(applies).await;
    results.unwrap_or_else(|error| panic!("{} on `{place}`: {error}", mutant.name()))
}

/// Runs each case again by itself with a long deadline, and keeps those for which `holds` holds every time.
pub(crate) async fn confirm(
    subject: &Subject,
    cases: impl IntoIterator<Item = CaseResult>,
    times: usize,
    holds: fn(&CaseResult) -> bool,
) -> Vec<CaseResult> {
    let again = async |mut case: CaseResult| {
        let suite = suite(subject, &format!("{}.yaml", scenario(case.name())), LONG);
        for _ in 0..times {
            let rerun =
                suite.run(|name| name == case.name()).await.expect("the case is still there");
            case = rerun.into_iter().find(holds)?;
        }
        Some(case)
    };
    let cases = stream::iter(cases.into_iter().filter(holds)).map(again);
    cases.buffered(4 * JOBS).filter_map(std::future::ready).collect().await
}

pub(crate) fn blames(case: &CaseResult) -> bool {
    matches!(case.outcome(), Outcome::Fail | Outcome::Warn)
}

pub(crate) fn transport(case: &str) -> &str {
    case.rsplit('/').next().unwrap_or_default()
}

/// `clause/file`.
pub(crate) fn scenario(case: &str) -> String {
    case.split(['/', '[']).take(2).collect::<Vec<_>>().join("/")
}

/// The case's name without its transport.
pub(crate) fn row(case: &str) -> String {
    case.rsplit_once('/').unwrap_or_default().0.into()
}

pub(crate) fn describe(who: &str, case: &CaseResult) -> String {
    format!("{who}: {} {}: {}", case.outcome(), case.name(), case.message())
}

/// Whether `ONLY`, a list of names and clauses with commas between, is unset or has one of these.
pub(crate) fn is_chosen(names: &[&str]) -> bool {
    std::env::var("ONLY").ok().is_none_or(|only| only.split(',').any(|name| names.contains(&name)))
}

pub(crate) fn assert_none(what: &str, problems: impl IntoIterator<Item = String>) {
    let problems = Vec::from_iter(BTreeSet::from_iter(problems));
    assert!(problems.is_empty(), "{} {what}:\n{}", problems.len(), problems.join("\n"));
}
