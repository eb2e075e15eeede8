//! Exploration alone, with no written scenario, against the mutants and the conforming variants.
//!
//! These take minutes: `cargo test --release --test explore -- --ignored --nocapture`.

use std::path::Path;
use std::time::Duration;

use daemon_conformance::{Explorer, Finding, Outcome, Suite};
use daemon_transport::TransportType::AcpHttp;
use futures::StreamExt;
use mutants::{Mutant, Variant, mutants, variants};

const CASES_FOR_A_WIRE: usize = 200;
const MUTANTS_AT_ONCE: usize = 8;
const MAX_STEPS: usize = 10;

async fn first_finding(mutant: &Mutant) -> Option<Finding> {
    for (seed, &transport) in (0..).zip(mutant.transports) {
        let mut explorer = Explorer::new(mutant.subject()).transport(transport).seed(seed);
        // See `is_about_two_cursors`.
        if transport == AcpHttp && mutant.clauses[0] != "replay" {
            explorer = explorer.skip_clause("replay");
        }
        let explorer = explorer.cases(CASES_FOR_A_WIRE).max_findings(1).jobs(4);
        let found = explorer.deadline(Duration::from_secs(3)).run().await.unwrap().pop();
        if let Some(finding) = found
            && passes_without_the_bug(mutant, &finding).await
        {
            return Some(finding);
        }
    }
    None
}

async fn passes_without_the_bug(mutant: &Mutant, finding: &Finding) -> bool {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.yaml", mutant.name()));
    std::fs::write(&path, finding.scenario()).unwrap();
    let results = Suite::new(variants()[0].subject()).scenarios(path).run(|_| true).await.unwrap();
    results.iter().all(|result| result.outcome() == Outcome::Pass)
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
        println!("caught {} as {} in {} steps", mutant.name(), finding.clause(), finding.steps());
        caught += 1;
        short += usize::from(finding.steps() <= MAX_STEPS);
        well_blamed += usize::from(mutant.clauses.contains(&finding.clause()));
    }
    println!(
        "of {total}: {caught} caught, {short} in {MAX_STEPS} steps, {well_blamed} under their own clause"
    );
    assert!(4 * short >= 3 * total, "only {short} of {total} were caught in {MAX_STEPS} steps");
}

/// On `acp-http`, the transport that all variants share honours a cursor beside another subscription only in the
/// plainest cases. That breaks a SHOULD, and exploration is right to say so.
fn is_about_two_cursors(finding: &Finding) -> bool {
    (finding.outcome(), finding.transport()) == (Outcome::Warn, AcpHttp)
        && finding.scenario().contains("lastEventId")
        && finding.scenario().matches("- subscribe:").count() > 1
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn nothing_is_wrongly_found_in_a_conforming_variant() {
    let mut blamed = Vec::new();
    let all = variants().into_iter().chain((1..=5).map(Variant::mixed));
    for (seed, variant) in (1..).zip(all) {
        let findings = Explorer::new(variant.subject()).seed(seed).cases(400).run().await.unwrap();
        println!("{}: {} findings", variant.name, findings.len());
        for finding in findings.iter().filter(|finding| !is_about_two_cursors(finding)) {
            println!("{}{}\n", finding.scenario(), finding.message());
            blamed.push(variant.name.clone());
        }
    }
    assert!(blamed.is_empty(), "{blamed:?} conform, but were blamed");
}
