//! A mutant is blamed under the clauses that it lists, and under no other. Most get a report with only one fault.

use std::io::Write;

use daemon_conformance::{CaseResult, Outcome, fault_titles};
use futures::{StreamExt, future, stream};
use mutants::{Mutant, mutants};

use crate::common::{
    self, CPU_LOCK, FAST_TIMEOUT, FEATURES, RETRY_TIMEOUT, assert_none, concurrently, describe,
};

/// Of a hundred mutants, at most so many may give more than one fault.
const MAX_PERCENT_WITH_SEVERAL_FAULTS: usize = 15;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs the whole suite on every mutant"]
async fn exactly_the_listed_clauses_take_the_blame() {
    let _guard = CPU_LOCK.lock().await;
    let all = common::cases().await;
    let chosen = mutants().iter().enumerate().filter(|(_, it)| common::is_chosen_mutant(it));
    let checks = chosen.map(|(number, mutant)| {
        let cases = all.for_api(mutant.api, &all.of_edition[usize::from(mutant.edition) - 1]);
        async move {
            [unlisted_blame(number, mutant, &cases).await, missing_blame(mutant, &cases).await]
                .concat()
        }
    });
    assert_none("verdicts are wrong", concurrently(6, checks).await.into_iter().flatten());
}

/// Only the listed clauses are run, since the test above shows that no other is blamed.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs several clauses on every mutant"]
async fn most_mutants_give_one_fault() {
    let _guard = CPU_LOCK.lock().await;
    let all = common::cases().await;
    let counts = mutants().iter().filter(|it| common::is_chosen_mutant(it)).map(async |mutant| {
        let mut cases = all.for_api(mutant.api, &all.of_edition[usize::from(mutant.edition) - 1]);
        cases.retain(|case| mutant.clauses.iter().any(|it| common::exercises(case, mutant, it)));
        let titles = fault_titles(&common::failing_cases(&mutant.subject(), &cases).await);
        eprintln!("{}: {titles:?}", mutant.name());
        titles.len()
    });
    let counts = concurrently(8, counts).await;
    let several = counts.iter().filter(|count| **count > 1).count();
    // Written directly, so that it shows when the test passes too.
    let figure = format!("{several} of {} mutants give more than one fault\n", counts.len());
    std::io::stderr().write_all(figure.as_bytes()).unwrap();
    assert!(several * 100 <= mutants().len() * MAX_PERCENT_WITH_SEVERAL_FAULTS, "{figure}");
}

/// Failures under clauses that the mutant doesn't list. `number` picks one wire, unless `EXHAUSTIVE` is set.
async fn unlisted_blame(number: usize, mutant: &Mutant, cases: &[&str]) -> Vec<String> {
    let (name, subject, own) = (mutant.name(), mutant.subject(), mutant.clauses[0]);
    let exhaustive = common::is_exhaustive();
    let wires = if exhaustive {
        mutant.transports
    } else {
        &mutant.transports[number % mutant.transports.len()..][..1]
    };
    let select = |case: &&str| {
        let clause = common::clause(case);
        let applies = if FEATURES.contains(&own) {
            FEATURES.contains(&clause)
        } else {
            wires.iter().any(|kind| common::transport(case) == kind.as_str())
        };
        applies
            && !mutant.clauses.contains(&clause)
            && !mutant.racy_clauses.contains(&clause)
            && (exhaustive || !common::is_heavy(case) || matches!(own, "framing" | "backlog"))
    };
    let is_wrong = |case: &CaseResult| common::blames(case) || case.outcome() == Outcome::Error;
    let selected = Vec::from_iter(cases.iter().copied().filter(select));
    let mut wrong = common::run(&subject, &selected, FAST_TIMEOUT).await;
    // A fault that is a race can show anywhere once, so blame counts when it recurs.
    for _ in 0..2 {
        wrong.retain(is_wrong);
        wrong.iter().for_each(|case| eprintln!("to confirm: {}", describe(&name, case)));
        let again = wrong.iter().map(|case| common::run_one(&subject, case.name(), RETRY_TIMEOUT));
        wrong = future::join_all(again).await;
    }
    wrong.iter().filter(|case| is_wrong(case)).map(|case| describe(&name, case)).collect()
}

/// The further clauses that the mutant lists, but isn't blamed under.
async fn missing_blame(mutant: &Mutant, cases: &[&str]) -> Vec<String> {
    let (subject, mut problems) = (mutant.subject(), Vec::new());
    for clause in &mutant.clauses[1..] {
        let own = cases.iter().copied().filter(|case| common::exercises(case, mutant, clause));
        let own = Vec::from_iter(own);
        let rounds = stream::iter(0..3).then(|_| common::failing_cases(&subject, &own));
        if rounds.all(|blamed| future::ready(blamed.is_empty())).await {
            problems.push(format!("{}: `{clause}` isn't blamed", mutant.name()));
        }
    }
    problems
}
