//! Exploration finds the faults that need a delay, and none in a sound client. `.ci/mutants` runs the ignored tests.

mod delay_mutants;

use std::path::Path;
use std::time::Duration;

use daemon_conformance::{Explorer, Finding, Outcome, Subject, Suite};
use daemon_transport::TransportType::{self, Rest};
use futures::future::join_all;
use mutants::{Api, Variant, variants};

use self::delay_mutants::DelayBug::{self, *};

/// A busy machine can make a mutant's timer fire undisturbed, and exploration then rightly leaves the case out.
const TRIES: usize = 3;
/// Disturbed runs of the reference client, and of each variant, unless `EXHAUSTIVE` is set.
const REFERENCE_RUNS: usize = 2000;
const VARIANT_RUNS: usize = 300;

async fn first_finding(explorer: Explorer) -> Option<Finding> {
    for _ in 0..TRIES {
        let found = explorer.clone().max_findings(1).run().await;
        if let Some(finding) = found.ok().and_then(|mut findings| findings.pop()) {
            return Some(finding);
        }
    }
    None
}

/// What `run` makes of the finding's scenario.
async fn replay(finding: &Finding, name: &str, subject: Subject) -> Outcome {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.yaml"));
    std::fs::write(&path, finding.scenario()).unwrap();
    let results = Suite::new(subject).scenarios(path).run(|_| true).await.unwrap();
    assert_eq!(results.len(), 1);
    results[0].outcome()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_teams_scenario_gives_one_finding_that_run_plays_again() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("team.yaml");
    let scenario =
        "{name: It works, clause: correlation, steps: [call: {request: any, status: 200}]}";
    std::fs::write(&path, scenario).unwrap();
    let mutant = || GivesUpOnSlowCalls.subject(Duration::from_millis(1500));
    let explorer = Explorer::new(mutant()).scenarios(path).transport(Rest);
    let finding = first_finding(explorer.delay(Duration::from_secs(3))).await.unwrap();

    assert_eq!((finding.clause(), finding.outcome()), ("correlation", Outcome::Fail));
    assert_eq!(finding.scenario().matches("daemon.delay").count(), 1);
    let again = replay(&finding, "team-mutant", mutant());
    let mended = replay(&finding, "team-mended", Subject::reference());
    assert_eq!(tokio::join!(again, mended), (Outcome::Fail, Outcome::Pass));
}

async fn check_is_found((bug, filter, wire): (DelayBug, &str, TransportType)) {
    let name = format!("{bug:?}-{wire}");
    let explorer = Explorer::new(bug.subject(Duration::from_millis(500)));
    let finding = first_finding(explorer.filter(filter).transport(wire)).await;
    let finding = finding.unwrap_or_else(|| panic!("{name} is not found"));
    println!("{name}:\n{}{}\n", finding.scenario(), finding.message());
    assert_eq!(finding.scenario().matches("daemon.delay").count(), 1, "{name}");
    assert_eq!(replay(&finding, &name, Subject::reference()).await, Outcome::Pass, "{name}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes half a minute"]
async fn each_delay_mutant_is_found_with_a_written_scenario() {
    let mut table = vec![(GuessesWhetherQueued, "client-prompt/abort-queued/", Rest)];
    for wire in TransportType::ALL {
        table.push((RepeatsSlowCalls, "status-fidelity/success.create-agent/", wire));
        table.push((GivesUpOnSlowCalls, "status-fidelity/success.create-agent/", wire));
        table.push((EndsSilentSubscriptions, "abort-subscription/ends-it/", wire));
    }
    join_all(table.into_iter().map(check_is_found)).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn nothing_is_found_in_a_sound_client() {
    let all = variants().into_iter().chain((1..=2).map(Variant::mixed));
    let all = all.map(|variant| (variant.subject(Api::Fetch), variant.name, VARIANT_RUNS));
    let reference = (Subject::reference(), "Reference".into(), REFERENCE_RUNS);
    let mut blamed = Vec::new();
    let only = std::env::var("ONLY").ok();
    for (seed, (subject, name, runs)) in (1..).zip(all.chain([reference])) {
        if only.as_ref().is_some_and(|only| only.split(',').all(|it| it != name)) {
            continue;
        }
        let mut explorer = Explorer::new(subject).seed(seed);
        if std::env::var_os("EXHAUSTIVE").is_none() {
            explorer = explorer.cases(runs);
        }
        let findings = explorer.run().await.unwrap();
        println!("{name}: {} findings", findings.len());
        for finding in findings {
            println!("{name}:\n{}{}\n", finding.scenario(), finding.message());
            blamed.push(name.clone());
        }
    }
    assert!(blamed.is_empty(), "{blamed:?} conform, but were blamed");
}
