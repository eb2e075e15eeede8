//! Exploration alone, with no written scenario, against the mutants and the conforming variants.
//!
//! These take minutes: `cargo test --test explore -- --ignored --nocapture`.

use std::time::Duration;

use daemon_conformance::{Explorer, Finding};
use futures::StreamExt;
use mutants::{Mutant, Variant, mutants, variants};

const CASES_FOR_A_MUTANT: usize = 300;
const MUTANTS_AT_ONCE: usize = 6;
const MAX_STEPS: usize = 10;

async fn first_finding(mutant: &Mutant) -> Option<Finding> {
    let explorer = mutant
        .transports
        .iter()
        .copied()
        .fold(Explorer::new(mutant.subject()), Explorer::transport);
    let explorer = explorer.cases(CASES_FOR_A_MUTANT).max_findings(1).jobs(4);
    explorer.deadline(Duration::from_secs(3)).run().await.unwrap().pop()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn three_quarters_of_the_mutants_of_modelled_clauses_are_caught_in_ten_steps() {
    let modelled = mutants().iter().filter(|mutant| Explorer::CLAUSES.contains(&mutant.clauses[0]));
    let mut explored = futures::stream::iter(modelled)
        .map(|mutant| async move { (mutant, first_finding(mutant).await) })
        .buffer_unordered(MUTANTS_AT_ONCE);
    let (mut total, mut caught, mut short, mut well_blamed) = (0, 0, 0, 0);
    while let Some((mutant, finding)) = explored.next().await {
        total += 1;
        let Some(finding) = finding else {
            println!("missed {}", mutant.name());
            continue;
        };
        let is_well_blamed = mutant.clauses.contains(&finding.clause());
        println!("caught {} as {} in {} steps", mutant.name(), finding.clause(), finding.steps());
        if !is_well_blamed || finding.steps() > MAX_STEPS {
            println!("{}{}\n", finding.scenario(), finding.message());
        }
        caught += 1;
        short += usize::from(finding.steps() <= MAX_STEPS);
        well_blamed += usize::from(is_well_blamed);
    }
    println!(
        "of {total}: {caught} caught, {short} in {MAX_STEPS} steps, {well_blamed} under their own clause"
    );
    assert!(4 * short >= 3 * total, "only {short} of {total} were caught in {MAX_STEPS} steps");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn nothing_is_found_in_a_conforming_variant() {
    let mut blamed = Vec::new();
    let all = variants().into_iter().chain((1..=5).map(Variant::mixed));
    for (seed, variant) in (1..).zip(all) {
        let findings = Explorer::new(variant.subject()).seed(seed).cases(400).run().await.unwrap();
        println!("{}: {} findings", variant.name, findings.len());
        for finding in findings {
            println!("{}{}\n", finding.scenario(), finding.message());
            blamed.push(variant.name.clone());
        }
    }
    assert!(blamed.is_empty(), "{blamed:?} conform, but were blamed");
}
