//! The suite catches every mutant, blames the right clauses, and accepts every conforming variant.

mod judge;

use std::collections::{BTreeMap, BTreeSet};

use daemon_conformance::{CaseResult, Outcome};
use futures::{StreamExt, future, stream};
use judge::{AMPLE, LONG, SHORT, assert_none, blames, confirm, describe, is_chosen};
use mutants::{Mutant, Variant, mutants, variants};
use tokio::sync::Mutex;

/// Faults in these are in no transport, so they show on whichever wire a scenario picks.
const FEATURES: [&str; 3] = ["negotiate", "auto-reconnect", "client-prompt"];
/// These move megabytes, and cost as much as the rest of the suite.
const HEAVY: [&str; 3] =
    ["framing/large-event", "framing/endless-frame", "backlog/paused-consumer"];
/// No transport in Rust can fail this, since `Endpoint` drops the slash. The published SDK does, as `.ci/sdk` asserts.
const BEYOND_RUST: &str = "request-fidelity/trailing-slash";
/// A line for each mutant: its name, and for each transport a case that catches it.
const WITNESSES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mutants/witnesses.txt");

/// Each test fills the machine, so they take turns.
static MACHINE: Mutex<()> = Mutex::const_new(());

/// Runs `check` on the mutants, several at once, since a case that hangs costs only time.
async fn for_each_mutant<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
    at_once: usize,
    check: impl Fn(usize, &'static Mutant) -> F,
) -> Vec<T> {
    let _turn = MACHINE.lock().await;
    let numbered = mutants().iter().enumerate();
    let chosen = numbered.filter(|(_, mutant)| is_chosen(&[&mutant.name(), mutant.clauses[0]]));
    let checks = stream::iter(chosen).map(|(number, mutant)| tokio::spawn(check(number, mutant)));
    checks.buffer_unordered(at_once).map(|done| done.expect("the check ran")).collect().await
}

/// The cases of `clause` that blame the mutant, on the transports that have its fault.
async fn blamed_in(mutant: &Mutant, clause: &str) -> Vec<CaseResult> {
    let subject = mutant.subject();
    let applies =
        |name: &str| mutant.transports.iter().any(|kind| judge::transport(name) == kind.as_str());
    let (blamed, others): (Vec<_>, Vec<_>) =
        judge::run(&subject, clause, SHORT, applies).await.into_iter().partition(blames);
    // A busy machine may have blocked a case that would have caught it.
    let blocked = others.iter().filter(|case| case.outcome() == Outcome::Blocked);
    let again = future::join_all(blocked.map(|case| judge::run_one(&subject, case.name(), LONG)));
    let (mut blamed, again) = future::join(confirm(&subject, blamed), again).await;
    blamed.extend(again.into_iter().filter(blames));
    blamed
}

/// Says where the mutant got away, given the cases that caught it.
fn escape(mutant: &Mutant, caught: &[CaseResult]) -> Option<String> {
    let on: BTreeSet<_> = caught.iter().map(|case| judge::transport(case.name())).collect();
    let missed = mutant.transports.iter().find(|kind| !on.contains(kind.as_str()))?;
    let enough = FEATURES.contains(&mutant.clauses[0]) && !caught.is_empty();
    (!enough).then(|| format!("{} on {missed}: {}", mutant.name(), mutant.description))
}

#[test]
fn every_clause_has_a_mutant() {
    let clauses = include_str!("../../../src/clauses.yaml").lines();
    let clauses: BTreeSet<_> = clauses.filter_map(|line| line.strip_prefix("- id: ")).collect();
    assert_eq!(mutants().iter().map(|mutant| mutant.clauses[0]).collect::<BTreeSet<_>>(), clauses);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_mutant_is_caught_by_its_clause_on_each_of_its_transports() {
    let witnesses = std::fs::read_to_string(WITNESSES).unwrap();
    let escapes = for_each_mutant(32, |_, mutant| {
        let line = witnesses.lines().find_map(|line| line.strip_prefix(&(mutant.name() + " ")));
        let cases: Vec<_> =
            line.unwrap_or_default().split_whitespace().map(str::to_owned).collect();
        async move {
            let (subject, clause) = (mutant.subject(), mutant.clauses[0]);
            let tried =
                future::join_all(cases.iter().map(|case| judge::run_one(&subject, case, SHORT)));
            let mut caught = tried.await;
            caught.retain(|case| blames(case) && case.clause() == clause);
            // A new mutant has no witness yet, and one whose fault is a race can win it.
            for _ in 0..3 {
                escape(mutant, &caught)?;
                caught.extend(blamed_in(mutant, clause).await);
            }
            escape(mutant, &caught)
        }
    });
    assert_none("mutants got away", escapes.await.into_iter().flatten());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow, and a new scenario may need a new mutant"]
async fn every_row_of_every_scenario_is_failed_by_a_mutant_of_its_clause() {
    let all = judge::run(&variants()[0].subject(), "", AMPLE, |_| true).await;
    let rows = all.iter().filter(|case| is_chosen(&[case.clause()]));
    let rows = rows.map(|case| (case.clause(), judge::row(case.name())));
    let mut caught = BTreeMap::<usize, Vec<CaseResult>>::new();
    let mut unmatched: Vec<_> = rows.filter(|(_, row)| row != BEYOND_RUST).collect();
    let mut escapes = Vec::<(&str, String)>::new();
    // A fault that is a race can win it, so a clause with a gap gets more rounds, on a quieter machine.
    for at_once in [16, 2, 1] {
        let open: BTreeSet<_> =
            unmatched.iter().chain(&escapes).map(|(clause, _)| *clause).collect();
        let round = for_each_mutant(at_once, |number, mutant| {
            let due = caught.is_empty() || open.contains(mutant.clauses[0]);
            async move {
                if due { Some((number, blamed_in(mutant, mutant.clauses[0]).await)) } else { None }
            }
        });
        for (number, cases) in round.await.into_iter().flatten() {
            caught.entry(number).or_default().extend(cases);
        }
        let failed: BTreeSet<_> =
            caught.values().flatten().map(|case| judge::row(case.name())).collect();
        unmatched.retain(|(_, row)| !failed.contains(row));
        let judged = caught.iter().map(|(number, cases)| (&mutants()[*number], cases));
        escapes = judged
            .filter_map(|(mutant, cases)| Some((mutant.clauses[0], escape(mutant, cases)?)))
            .collect();
    }
    if std::env::var_os("WRITE_WITNESSES").is_some() {
        let lines = caught.iter().map(|(number, cases)| witness_line(&mutants()[*number], cases));
        std::fs::write(WITNESSES, lines.collect::<String>()).unwrap();
    }
    let gaps = unmatched.into_iter().chain(escapes);
    assert_none("rows or mutants are unmatched", gaps.map(|(_, gap)| gap));
}

fn witness_line(mutant: &Mutant, caught: &[CaseResult]) -> String {
    let cheapest = mutant.transports.iter().filter_map(|kind| {
        let cases = caught.iter().filter(|case| judge::transport(case.name()) == kind.as_str());
        cases.min_by_key(|case| (is_heavy(case.name()), judge::ran_out_of_time(case), case.name()))
    });
    cheapest.fold(mutant.name(), |line, case| line + " " + case.name()) + "\n"
}

fn is_heavy(case: &str) -> bool {
    HEAVY.iter().any(|heavy| case.starts_with(heavy))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs the whole suite on every mutant"]
async fn exactly_the_listed_clauses_take_the_blame() {
    assert_none(
        "verdicts are wrong",
        for_each_mutant(6, misplaced_blame).await.into_iter().flatten(),
    );
}

/// Mutants take their transports in turn, unless `EXHAUSTIVE` asks for every case on all of them.
async fn misplaced_blame(number: usize, mutant: &'static Mutant) -> Vec<String> {
    let (name, subject, own) = (mutant.name(), mutant.subject(), mutant.clauses[0]);
    let exhaustive = std::env::var_os("EXHAUSTIVE").is_some();
    let wires = if exhaustive {
        mutant.transports
    } else {
        &mutant.transports[number % mutant.transports.len()..][..1]
    };
    let select = |case: &str| {
        let clause = case.split('/').next().unwrap_or_default();
        let applies = if FEATURES.contains(&own) {
            FEATURES.contains(&clause)
        } else {
            wires.iter().any(|kind| judge::transport(case) == kind.as_str())
        };
        applies
            && !mutant.clauses.contains(&clause)
            && !mutant.racy_clauses.contains(&clause)
            && (exhaustive || !is_heavy(case) || matches!(own, "framing" | "backlog"))
    };
    let is_wrong = |case: &CaseResult| blames(case) || case.outcome() == Outcome::Error;
    let mut wrong = judge::run(&subject, "", SHORT, select).await;
    // A fault that is a race can show anywhere once, so blame counts when it recurs.
    for _ in 0..2 {
        wrong.retain(is_wrong);
        wrong.iter().for_each(|case| eprintln!("to confirm: {}", describe(&name, case)));
        let again = wrong.iter().map(|case| judge::run_one(&subject, case.name(), LONG));
        wrong = future::join_all(again).await;
    }
    wrong.retain(is_wrong);
    let mut problems: Vec<_> = wrong.iter().map(|case| describe(&name, case)).collect();
    for clause in &mutant.clauses[1..] {
        let rounds = stream::iter(0..3).then(|_| blamed_in(mutant, clause));
        if rounds.all(async |blamed| blamed.is_empty()).await {
            problems.push(format!("{name}: `{clause}` isn't blamed"));
        }
    }
    problems.iter().for_each(|problem| eprintln!("{problem}"));
    problems
}

#[tokio::test(flavor = "multi_thread")]
async fn conforming_variants_pass() {
    assert_conform(variants()).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs the whole suite on every variant"]
async fn each_choice_passes_alone_and_in_seeded_mixtures() {
    assert_conform(Variant::singles().into_iter().chain((1..=8).map(Variant::mixed))).await;
}

async fn assert_conform(variants: impl IntoIterator<Item = Variant>) {
    let _turn = MACHINE.lock().await;
    let chosen = variants.into_iter().filter(|variant| is_chosen(&[&variant.name]));
    let checks = stream::iter(chosen).map(async |variant| {
        let mut results = judge::run(&variant.subject(), "", AMPLE, |_| true).await;
        results.retain(|case| match case.outcome() {
            Outcome::Pass => false,
            Outcome::Skip => variant.replays(),
            Outcome::Warn => variant.replays() || !case.name().starts_with("replay/declared"),
            _ => true,
        });
        results.iter().map(|case| describe(&variant.name, case)).collect::<Vec<_>>()
    });
    let problems: Vec<_> = checks.buffer_unordered(3).collect().await;
    assert_none("cases reject a conforming variant", problems.into_iter().flatten());
}
