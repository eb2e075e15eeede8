//! Runs the suite quickly, without letting a busy machine decide a verdict.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Subject, Suite};
use futures::{StreamExt, stream};

/// A case that hangs waits this long at first. A busy machine can miss it, so `confirm` has the last word.
pub(crate) const SHORT: Duration = Duration::from_millis(700);
pub(crate) const LONG: Duration = Duration::from_secs(5);
/// For cases that should pass, and so never wait for it.
pub(crate) const AMPLE: Duration = Duration::from_secs(30);
const JOBS: usize = 12;

/// The scenarios under `place`, a path in `scenarios/`.
fn suite(subject: &Subject, place: &str, deadline: Duration) -> Suite {
    let scenarios = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "../../scenarios", place]);
    Suite::new(subject.clone()).scenarios(scenarios).deadline(deadline).jobs(JOBS)
}

/// Runs the cases under `place` that `select` accepts.
pub(crate) async fn run(
    subject: &Subject,
    place: &str,
    deadline: Duration,
    select: impl Fn(&str) -> bool,
) -> Vec<CaseResult> {
    let results = suite(subject, place, deadline).run(select).await;
    results.unwrap_or_else(|error| panic!("`{place}`: {error}"))
}

/// Runs one case by itself.
pub(crate) async fn run_one(subject: &Subject, case: &str, deadline: Duration) -> CaseResult {
    let file = case.split(['/', '.']).take(2).collect::<Vec<_>>().join("/") + ".yaml";
    run(subject, &file, deadline, |name| name == case).await.remove(0)
}

/// The cases that blame the subject. One that only ran out of time must do so again with a long deadline.
pub(crate) async fn confirm(subject: &Subject, cases: Vec<CaseResult>) -> Vec<CaseResult> {
    let again = async |case: CaseResult| {
        if ran_out_of_time(&case) { run_one(subject, case.name(), LONG).await } else { case }
    };
    let cases = stream::iter(cases.into_iter().filter(blames)).map(again);
    let cases: Vec<_> = cases.buffered(4 * JOBS).collect().await;
    cases.into_iter().filter(blames).collect()
}

/// Whether a step waited in vain. A count that is too low, or a state that never came, doesn't say so.
pub(crate) fn ran_out_of_time(case: &CaseResult) -> bool {
    ["didn't happen within", "the daemon", "state"].iter().any(|sign| case.message().contains(sign))
}

pub(crate) fn blames(case: &CaseResult) -> bool {
    matches!(case.outcome(), Outcome::Fail | Outcome::Warn)
}

pub(crate) fn transport(case: &str) -> &str {
    case.rsplit('/').next().unwrap_or_default()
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
