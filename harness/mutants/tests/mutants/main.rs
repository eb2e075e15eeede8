//! The suite catches every mutant, blames the right clauses, and accepts every conforming variant.

mod judge;

use std::collections::BTreeSet;

use daemon_conformance::{CaseResult, Outcome};
use futures::{StreamExt, stream};
use judge::{ATTEMPTS, LONG, SHORT, assert_none, blames, confirm, describe, is_chosen};
use mutants::{Mutant, Variant, mutants, variants};

/// Faults in these are in no transport, so they show on whichever wire a scenario picks.
const FEATURES: [&str; 3] = ["negotiate", "auto-reconnect", "client-prompt"];

/// Runs `check` on the mutants, several at once, since a case that hangs costs only time.
async fn for_each_mutant<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
    at_once: usize,
    check: impl Fn(&'static Mutant) -> F,
) -> Vec<T> {
    let chosen = mutants().iter().filter(|mutant| is_chosen(&[&mutant.name(), mutant.clauses[0]]));
    let checks = stream::iter(chosen).map(|mutant| tokio::spawn(check(mutant)));
    checks.buffer_unordered(at_once).map(|done| done.expect("the check ran")).collect().await
}

/// The cases of the mutant's own clause that blame it, or the transport on which none does.
async fn catch(mutant: &Mutant) -> Result<Vec<CaseResult>, String> {
    let (clause, mut caught) = (mutant.clauses[0], Vec::new());
    let mut missed = None;
    for deadline in [SHORT, LONG, LONG] {
        caught.extend(judge::run(mutant, clause, deadline).await.into_iter().filter(blames));
        let on: BTreeSet<_> = caught.iter().map(|case| judge::transport(case.name())).collect();
        missed = mutant.transports.iter().find(|kind| !on.contains(kind.as_str()));
        if missed.is_none() || FEATURES.contains(&clause) && !caught.is_empty() {
            return Ok(caught);
        }
    }
    Err(format!("{} on {missed:?}: {}", mutant.name(), mutant.description))
}

#[test]
fn every_clause_has_a_mutant() {
    let folders =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenarios")).unwrap();
    let folders = folders.map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let clauses: BTreeSet<_> =
        folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    let mutated: BTreeSet<_> =
        mutants().iter().map(|mutant| mutant.clauses[0].to_owned()).collect();
    assert_eq!(mutated, clauses);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_mutant_is_caught_by_its_clause_on_each_of_its_transports() {
    let verdicts = for_each_mutant(16, catch).await;
    assert_none("mutants got away", verdicts.into_iter().filter_map(Result::err));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow, and a new scenario may need a new mutant"]
async fn every_row_of_every_scenario_is_failed_by_a_mutant() {
    let caught = for_each_mutant(12, async |mutant| catch(mutant).await.unwrap_or_default()).await;
    let failed: BTreeSet<_> = caught.iter().flatten().map(|case| judge::row(case.name())).collect();
    let plain = variants()[0].subject();
    let all = judge::suite(&plain, "", LONG).run(|_| true).await.unwrap();
    let rows =
        all.iter().filter(|case| is_chosen(&[case.clause()])).map(|case| judge::row(case.name()));
    assert_none("rows are failed by no mutant", rows.filter(|row| !failed.contains(row)));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs the whole suite on every mutant"]
async fn exactly_the_listed_clauses_take_the_blame() {
    let problems = for_each_mutant(4, misplaced_blame).await;
    assert_none("verdicts are wrong", problems.into_iter().flatten());
}

async fn misplaced_blame(mutant: &'static Mutant) -> Vec<String> {
    let (name, subject) = (mutant.name(), mutant.subject());
    let mut results = Vec::new();
    for place in if FEATURES.contains(&mutant.clauses[0]) { &FEATURES[..] } else { &[""] } {
        results.extend(judge::run(mutant, place, SHORT).await);
    }
    let (listed, others): (Vec<_>, Vec<_>) =
        results.into_iter().partition(|case| mutant.clauses.contains(&case.clause()));
    let is_wrong = |case: &CaseResult| blames(case) || case.outcome() == Outcome::Error;
    let wrong = confirm(&subject, others, 1, is_wrong).await;
    let mut problems: Vec<_> = wrong.iter().map(|case| describe(&name, case)).collect();
    let mut blamed: BTreeSet<_> =
        listed.iter().filter(|case| blames(case)).map(|case| case.clause().to_owned()).collect();
    for clause in mutant.clauses {
        for _ in 0..ATTEMPTS {
            if !blamed.contains(*clause)
                && judge::run(mutant, clause, LONG).await.iter().any(blames)
            {
                blamed.insert((*clause).into());
            }
        }
        problems.extend(
            (!blamed.contains(*clause)).then(|| format!("{name}: `{clause}` isn't blamed")),
        );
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
    let chosen = variants.into_iter().filter(|variant| is_chosen(&[&variant.name]));
    let checks = stream::iter(chosen).map(async |variant| {
        let subject = variant.subject();
        let mut results = judge::suite(&subject, "", LONG).run(|_| true).await.unwrap();
        let warned = |case: &mut CaseResult| {
            !variant.replays()
                && case.name().starts_with("replay/declared")
                && case.outcome() == Outcome::Warn
        };
        let warnings = results.extract_if(.., warned).count();
        assert_eq!(warnings, if variant.replays() { 0 } else { 2 }, "{}", variant.name);
        results.retain(|case| case.outcome() != Outcome::Skip || variant.replays());
        results.retain(|case| case.outcome() != Outcome::Pass);
        results.iter().map(|case| describe(&variant.name, case)).collect::<Vec<_>>()
    });
    let problems: Vec<_> = checks.buffer_unordered(3).collect().await;
    assert_none("cases reject a conforming variant", problems.into_iter().flatten());
}
