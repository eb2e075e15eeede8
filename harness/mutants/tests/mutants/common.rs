//! Runs the suite quickly, without letting a busy machine decide a verdict.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use daemon_conformance::{CaseResult, FailureKind, Outcome, Subject, Suite};
use daemon_transport::TransportType;
use futures::{StreamExt, future, stream};
use mutants::{Api, Mutant, variants};
use tokio::sync::{Mutex, OnceCell};

/// The deadline of a first try. A busy machine can miss it, so a retry gets `RETRY_TIMEOUT`.
pub(crate) const FAST_TIMEOUT: Duration = Duration::from_millis(700);
pub(crate) const RETRY_TIMEOUT: Duration = Duration::from_secs(5);
/// The deadline for cases that should pass, and so never reach it.
pub(crate) const LONG_TIMEOUT: Duration = Duration::from_secs(30);

/// The clauses of features above the transports. Their faults show on whichever wire a scenario picks.
pub(crate) const FEATURES: [&str; 3] = ["negotiate", "auto-reconnect", "client-prompt"];
/// Prefixes of the cases that move megabytes, and cost as much as the rest of the suite.
const HEAVY: [&str; 7] = [
    "framing/finely-cut",
    "framing/large-event",
    "framing/endless-frame",
    "framing/long-stream",
    "backlog/paused-consumer",
    "data-fidelity/large-",
    "load/",
];

pub(crate) const ACP: [TransportType; 2] = [TransportType::AcpHttp, TransportType::AcpWs];
pub(crate) const APIS: [Api; 2] = [Api::Fetch, Api::Typed];

/// Runs the heavy tests one at a time, since each uses every core.
pub(crate) static CPU_LOCK: Mutex<()> = Mutex::const_new(());

/// The names of the built-in cases.
pub(crate) struct Cases {
    pub(crate) short: BTreeSet<String>,
    pub(crate) long: BTreeSet<String>,
    /// The short cases of each edition, from the first.
    pub(crate) of_edition: [BTreeSet<String>; 3],
    for_fetch: BTreeSet<String>,
    for_typed: BTreeSet<String>,
}

impl Cases {
    /// The cases in `among` that a subject with this API plays.
    pub(crate) fn for_api<'a>(&self, api: Api, among: &'a BTreeSet<String>) -> Vec<&'a str> {
        let played = if api == Api::Typed { &self.for_typed } else { &self.for_fetch };
        among.iter().filter(|case| played.contains(*case)).map(String::as_str).collect()
    }
}

pub(crate) async fn cases() -> &'static Cases {
    static CASES: OnceCell<Cases> = OnceCell::const_new();
    let names = async |suite: Suite| BTreeSet::from_iter(suite.playable().await.unwrap());
    let list = async || {
        let all = suite(&Subject::reference(), "", LONG_TIMEOUT);
        let of_api = |api| suite(&variants()[0].subject(api), "", LONG_TIMEOUT).long(true);
        let (for_fetch, for_typed) =
            (names(of_api(Api::Fetch)).await, names(of_api(Api::Typed)).await);
        let short = names(all.clone()).await;
        let long = &(&for_fetch | &for_typed) - &short;
        let of_edition =
            [names(all.clone().contract(1)).await, names(all.contract(2)).await, short.clone()];
        Cases { short, long, of_edition, for_fetch, for_typed }
    };
    CASES.get_or_init(list).await
}

/// A suite of the scenarios under `place` in `scenarios/`, or of all built-in ones if it is empty.
pub(crate) fn suite(subject: &Subject, place: &str, deadline: Duration) -> Suite {
    let scenarios = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "../../scenarios", place]);
    let suite = Suite::new(subject.clone()).deadline(deadline);
    if place.is_empty() { suite } else { suite.scenarios(scenarios) }
}

/// Runs these cases, long or short, and reads no more scenarios than it has to.
pub(crate) async fn run(subject: &Subject, cases: &[&str], deadline: Duration) -> Vec<CaseResult> {
    let cases = BTreeSet::from_iter(cases.iter().map(ToString::to_string));
    let Some((first, last)) = cases.first().zip(cases.last()) else { return Vec::new() };
    let place = match file(first) {
        only if cases.iter().all(|case| file(case) == only) => only,
        _ if clause(first) == clause(last) => clause(first).into(),
        _ => String::new(),
    };
    run_on_thread(suite(subject, &place, deadline).long(true), move |name| cases.contains(name))
        .await
}

/// Runs the suite on a blocking thread, since reading the scenarios would hold up the other checks.
pub(crate) async fn run_on_thread(
    suite: Suite,
    select: impl Fn(&str) -> bool + Send + 'static,
) -> Vec<CaseResult> {
    let runtime = tokio::runtime::Handle::current();
    let results =
        tokio::task::spawn_blocking(move || runtime.block_on(suite.run(select))).await.unwrap();
    results.unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) async fn run_one(subject: &Subject, case: &str, deadline: Duration) -> CaseResult {
    run(subject, &[case], deadline).await.remove(0)
}

/// Returns the cases that fail. Those that may have timed out are first retried with a longer deadline.
pub(crate) async fn failing_cases(subject: &Subject, cases: &[&str]) -> Vec<CaseResult> {
    let results = run(subject, cases, FAST_TIMEOUT).await;
    let (unsure, mut sure): (Vec<_>, Vec<_>) = results.into_iter().partition(may_be_timeout);
    sure.extend(
        future::join_all(unsure.iter().map(|it| run_one(subject, it.name(), RETRY_TIMEOUT))).await,
    );
    sure.retain(blames);
    sure
}

/// Whether a deadline that was too short could explain the failure.
pub(crate) fn may_be_timeout(case: &CaseResult) -> bool {
    use FailureKind::{Bystander, DriverHung, State, Timeout, TooFew, TooMany, Unfired};
    match case.failure_kind() {
        Some(Timeout | TooFew | State | Unfired | Bystander | DriverHung) => true,
        // `daemon.open` waits for sockets to close. Any other count can't fall with more time.
        Some(TooMany) => case.step_name().is_some_and(|step| step == "daemon.open"),
        _ => false,
    }
}

pub(crate) fn blames(case: &CaseResult) -> bool {
    matches!(case.outcome(), Outcome::Fail | Outcome::Warn)
}

/// Runs several checks at once, since a case that hangs costs only time.
pub(crate) async fn concurrently<T>(
    at_once: usize,
    checks: impl IntoIterator<Item: Future<Output = T>>,
) -> Vec<T> {
    stream::iter(checks).buffer_unordered(at_once).collect().await
}

pub(crate) fn clause(case: &str) -> &str {
    case.split('/').next().unwrap_or_default()
}

pub(crate) fn file(case: &str) -> String {
    case.split(['/', '.']).take(2).collect::<Vec<_>>().join("/") + ".yaml"
}

/// The case's name without its transport.
pub(crate) fn row(case: &str) -> &str {
    case.rsplit_once('/').unwrap_or_default().0
}

pub(crate) fn transport(case: &str) -> &str {
    case.rsplit_once('/').unwrap_or_default().1
}

/// Whether to run all that CI has no time for.
pub(crate) fn is_exhaustive() -> bool {
    std::env::var_os("EXHAUSTIVE").is_some()
}

pub(crate) fn is_heavy(case: &str) -> bool {
    HEAVY.iter().any(|heavy| case.starts_with(heavy))
}

/// Whether the case is of this clause, and on a transport that has the mutant's fault.
pub(crate) fn exercises(case: &str, mutant: &Mutant, of_clause: &str) -> bool {
    clause(case) == of_clause && mutant.transports.iter().any(|it| it.as_str() == transport(case))
}

pub(crate) fn describe(who: &str, case: &CaseResult) -> String {
    format!("{who}: {} {}: {}", case.outcome(), case.name(), case.message())
}

/// Whether `ONLY`, a list of names and clauses with commas between, is unset or has one of these.
pub(crate) fn is_chosen(names: &[&str]) -> bool {
    std::env::var("ONLY").ok().is_none_or(|only| only.split(',').any(|name| names.contains(&name)))
}

pub(crate) fn is_chosen_mutant(mutant: &Mutant) -> bool {
    is_chosen(&[&mutant.name(), mutant.clauses[0]])
}

pub(crate) fn assert_none(what: &str, problems: impl IntoIterator<Item = String>) {
    let problems = Vec::from_iter(BTreeSet::from_iter(problems));
    assert!(problems.is_empty(), "{} {what}:\n{}", problems.len(), problems.join("\n"));
}
