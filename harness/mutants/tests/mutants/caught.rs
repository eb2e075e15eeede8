//! Every mutant is caught, and every scenario catches one, at the pinned step and with the pinned kind of failure.

use std::collections::BTreeSet;

use futures::future;
use mutants::{mutants, variants};
use tokio::sync::OnceCell;

use crate::common::{self, CPU_LOCK, assert_none, concurrently};
use crate::witness::{self, Witness};
use crate::{search, variants};

/// With `WRITE_WITNESSES` set, the file is updated first.
async fn witnesses() -> (Vec<Witness>, Vec<String>) {
    static UPDATED: OnceCell<()> = OnceCell::const_new();
    if let Ok(extent) = std::env::var("WRITE_WITNESSES") {
        UPDATED.get_or_init(|| search::update(extent == "long")).await;
    }
    witness::read()
}

async fn mismatches(long: bool, at_once: usize) -> Vec<String> {
    let (cases, (mut witnesses, _)) = (common::cases().await, witnesses().await);
    witnesses
        .retain(|it| common::is_chosen_mutant(it.mutant) && cases.long.contains(&it.case) == long);
    let check = async |witness: Witness| (witness.check(cases).await.err(), witness);
    let mut mismatches = concurrently(at_once, witnesses.into_iter().map(check)).await;
    mismatches.retain(|(problem, _)| problem.is_some());
    // A fault that needs speed, such as a tight loop, may show only once the other cases are over.
    if !long {
        mismatches =
            concurrently(4, mismatches.into_iter().map(|(_, witness)| check(witness))).await;
    }
    mismatches.into_iter().filter_map(|(problem, _)| problem).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_clause_has_a_mutant() {
    let cases = common::cases().await;
    let clauses: BTreeSet<_> =
        cases.short.union(&cases.long).map(|it| common::clause(it)).collect();
    assert_eq!(mutants().iter().map(|mutant| mutant.clauses[0]).collect::<BTreeSet<_>>(), clauses);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_mutant_has_a_witness_on_each_of_its_wires_and_every_row_is_one() {
    let (witnesses, bad_lines) = witnesses().await;
    assert_none("lines name no mutant with a case of its clause and wires", bad_lines);
    assert_none("witnesses are missing", witness::gaps(&witnesses, common::cases().await));
}

#[tokio::test(flavor = "multi_thread")]
async fn every_short_witness_fails_as_pinned() {
    let _guard = CPU_LOCK.lock().await;
    assert_none("mutants aren't caught as pinned", mismatches(false, 48).await);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "waits three minutes"]
async fn long_cases_catch_their_mutants_as_pinned_and_pass_the_variants() {
    // This test mostly sleeps, so it doesn't take `CPU_LOCK`.
    let cases = &common::cases().await.long;
    let rejections = variants::rejections(usize::MAX, variants(), cases);
    let (mismatches, rejections) = future::join(mismatches(true, usize::MAX), rejections).await;
    assert_none("long cases are wrong", mismatches.into_iter().chain(rejections));
}
