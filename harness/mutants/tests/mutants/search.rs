//! Brings `witnesses.txt` up to date. It keeps the lines that hold, and looks only for those that are missing.

use std::collections::{BTreeMap, BTreeSet};

use daemon_conformance::CaseResult;
use futures::future::join_all;
use mutants::{Api, Mutant, mutants};

use crate::common::{self, APIS, Cases, RETRY_TIMEOUT, concurrently};
use crate::witness::{self, WITH_EACH_API, Witness, label, uncovered_rows, uncovered_wires};

/// How many reruns of a short case must fail in the same way for it to count as stable.
const RERUNS: usize = 3;

/// With `WRITE_WITNESSES=long` it also tries long cases, which takes minutes.
pub(crate) async fn update(with_long: bool) {
    let cases = common::cases().await;
    let checks = witness::read().0.into_iter().map(move |witness| async move {
        let selected = common::is_chosen_mutant(witness.mutant)
            && (with_long || !cases.long.contains(&witness.case));
        (selected && witness.check(cases).await.is_err(), witness)
    });
    let (mut kept, mut repairs) = (Vec::new(), Vec::new());
    for (is_stale, witness) in concurrently(128, checks).await {
        if is_stale { repairs.push(repair(witness, cases)) } else { kept.push(witness) }
    }
    kept.extend(concurrently(64, repairs).await.into_iter().flatten());

    let chosen = Vec::from_iter(mutants().iter().filter(|mutant| common::is_chosen_mutant(mutant)));
    let clauses = BTreeSet::from_iter(chosen.iter().map(|mutant| mutant.clauses[0]));
    let for_wires =
        chosen.iter().map(|mutant| for_wires(mutant, uncovered_wires(mutant, &kept), cases));
    let found = concurrently(8, for_wires).await;
    kept.extend(found.into_iter().flatten());
    let whole = clauses.into_iter().filter(|clause| common::is_chosen(&[clause]));
    let whole = whole.flat_map(|clause| APIS.map(|api| (clause, api)));
    let for_rows = whole.map(|(clause, api)| for_rows(clause, api, kept.clone(), cases));
    let found = concurrently(8, for_rows).await;
    kept.extend(found.into_iter().flatten());
    witness::write(&mut kept);
    if with_long {
        let found = search_long_cases(&kept, cases).await;
        kept.extend(found);
        witness::write(&mut kept);
    }
}

/// Pins a stale witness anew, if its case still fails stably.
async fn repair(stale: Witness, cases: &Cases) -> Option<Witness> {
    if !cases.short.contains(&stale.case) {
        return None;
    }
    let result = common::run_one(&stale.mutant.subject(), &stale.case, RETRY_TIMEOUT).await;
    let (witness, is_stable) = rerun(stale.mutant, &result).await?;
    is_stable.then_some(witness)
}

async fn for_wires(mutant: &'static Mutant, wires: Vec<&str>, cases: &Cases) -> Vec<Witness> {
    let fits = |case: &&str| {
        common::clause(case) == mutant.clauses[0] && wires.contains(&common::transport(case))
    };
    let names = Vec::from_iter(cases.for_api(mutant.api, &cases.short).into_iter().filter(fits));
    let results = common::run(&mutant.subject(), &names, RETRY_TIMEOUT).await;
    best_of_each(mutant, &results, common::transport).await
}

/// Finds witnesses for the uncovered rows. Mutants that fail other rows of the same tables are tried first.
async fn for_rows(
    clause: &str,
    api: Api,
    mut witnesses: Vec<Witness>,
    cases: &Cases,
) -> Vec<Witness> {
    let known = witnesses.len();
    let mut own = cases.for_api(api, &cases.short);
    own.retain(|case| common::clause(case) == clause);
    let mut untried =
        Vec::from_iter(WITH_EACH_API.iter().filter(|it| it.clauses[0] == clause && it.api == api));
    let table = |row: &str| row.split('.').next().unwrap_or_default().to_owned();
    loop {
        let rows = uncovered_rows(api, &own, &witnesses);
        let tables = BTreeSet::from_iter(rows.iter().map(|row| table(row)));
        let near = witnesses.iter().filter(|it| tables.contains(&table(common::row(&it.case))));
        let near = BTreeSet::from_iter(near.map(|witness| witness.mutant.name()));
        untried.sort_by_key(|mutant| near.contains(&mutant.name()));
        let Some(mutant) = untried.pop() else { return witnesses.split_off(known) };
        let fits = |case: &&str| {
            rows.contains(common::row(case)) && common::exercises(case, mutant, clause)
        };
        let names = Vec::from_iter(own.iter().copied().filter(fits));
        let results = common::run(&mutant.subject(), &names, RETRY_TIMEOUT).await;
        witnesses.extend(best_of_each(mutant, &results, common::row).await);
    }
}

/// Runs all at once, and each only once, the long cases that could fill a gap.
async fn search_long_cases(known: &[Witness], cases: &'static Cases) -> Vec<Witness> {
    let listed = BTreeSet::from_iter(mutants().iter().map(label));
    let gaps = |mutant: &Mutant, witnesses: &[Witness]| {
        let long = cases.for_api(mutant.api, &cases.long);
        let wires = listed.contains(&label(mutant)).then(|| uncovered_wires(mutant, witnesses));
        (wires.unwrap_or_default(), uncovered_rows(mutant.api, &long, witnesses))
    };
    let chosen = Vec::from_iter(WITH_EACH_API.iter().filter(|it| common::is_chosen_mutant(it)));
    let runs = chosen.iter().map(|&mutant| {
        let (wires, rows) = gaps(mutant, known);
        let fits = |case: &&str| {
            common::exercises(case, mutant, mutant.clauses[0])
                && (wires.contains(&common::transport(case)) || rows.contains(common::row(case)))
        };
        let names = Vec::from_iter(cases.for_api(mutant.api, &cases.long).into_iter().filter(fits));
        async move { (mutant, common::run(&mutant.subject(), &names, RETRY_TIMEOUT).await) }
    });
    let runs = concurrently(chosen.len().max(1), runs).await;
    let mut results =
        Vec::from_iter(runs.iter().flat_map(|(it, all)| all.iter().map(move |one| (*it, one))));
    results.sort_by_key(|(mutant, result)| (cost(result), mutant.name()));
    let mut witnesses = known.to_vec();
    for (mutant, result) in results {
        let (wires, rows) = gaps(mutant, &witnesses);
        let fills_gap = wires.contains(&common::transport(result.name()))
            || rows.contains(common::row(result.name()));
        witnesses.extend(witness_of(mutant, result).filter(|_| fills_gap));
    }
    witnesses.split_off(known.len())
}

/// For each group of results, the best that fails steadily, or else the best that fails.
async fn best_of_each(
    mutant: &'static Mutant,
    results: &[CaseResult],
    group: fn(&str) -> &str,
) -> Vec<Witness> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for result in results {
        groups.entry(group(result.name())).or_default().push(result);
    }
    let best = groups.into_values().map(|mut results| async move {
        results.sort_by_key(|result| cost(result));
        let mut racy = None;
        for result in results {
            match rerun(mutant, result).await {
                Some((stable, true)) => return Some(stable),
                other => racy = racy.or(other.map(|(witness, _)| witness)),
            }
        }
        racy
    });
    join_all(Vec::from_iter(best)).await.into_iter().flatten().collect()
}

/// Lower is better. A failure that waits for nothing is quicker, and says more about its cause.
fn cost(result: &CaseResult) -> (bool, bool, &str) {
    (common::is_heavy(result.name()), common::may_be_timeout(result), result.name())
}

fn witness_of(mutant: &'static Mutant, result: &CaseResult) -> Option<Witness> {
    Some(Witness {
        mutant,
        case: result.name().into(),
        failures: [witness::failure(result)?].into(),
    })
}

/// The witness with all the ways in which its case fails, and whether it always failed in one.
async fn rerun(mutant: &'static Mutant, first: &CaseResult) -> Option<(Witness, bool)> {
    let (mut witness, subject) = (witness_of(mutant, first)?, mutant.subject());
    let again =
        join_all([(); RERUNS].map(|()| common::run_one(&subject, first.name(), RETRY_TIMEOUT)))
            .await;
    witness.failures.extend(again.iter().filter_map(witness::failure));
    let is_stable = witness.failures.len() == 1 && again.iter().all(common::blames);
    Some((witness, is_stable))
}
