//! Exploration alone, with no written scenario, against the mutants and the conforming variants.
//!
//! These take minutes: `cargo test --release --test explore -- --ignored`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use daemon_conformance::{Explorer, Finding, Outcome, Suite};
use daemon_transport::TransportType::{self, AcpHttp};
use futures::{StreamExt, stream};
use mutants::{Api, Mutant, Variant, mutants, variants};

const PINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/explored.txt");
const HEADING: &str = "\
# What exploration makes of mutants. One that has no line is not tested. docs/explore.md says how to update this file.
#   own WIRE       caught in ten steps or fewer, under a clause that the mutant lists
#   other WIRE     caught in ten steps or fewer, but not always under such a clause
#   lengthy WIRE   caught, but not always in ten steps
#   racy           caught in some runs only; not tested
#   missed         not caught; not tested
";
const CASES_FOR_A_WIRE: usize = 200;
const MUTANTS_AT_ONCE: usize = 12;
const MAX_STEPS: usize = 10;
/// A pin records the worst of this many runs. A check passes if any of this many runs meets it.
const RUNS: usize = 3;

/// How well a mutant is caught, from the worst to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Missed,
    Racy,
    Lengthy,
    Other,
    Own,
}

const GRADES: [(&str, Grade); 5] = [
    ("missed", Grade::Missed),
    ("racy", Grade::Racy),
    ("lengthy", Grade::Lengthy),
    ("other", Grade::Other),
    ("own", Grade::Own),
];

type Pin = (Grade, Option<TransportType>);

fn read_pins() -> BTreeMap<String, Pin> {
    let text = std::fs::read_to_string(PINS).unwrap();
    let pin = |line: &str| {
        let mut words = line.split_whitespace();
        let (name, word) = (words.next()?, words.next()?);
        let (_, grade) = GRADES.into_iter().find(|(name, _)| *name == word)?;
        let wire = words.next().and_then(|wire| wire.parse().ok());
        let is_valid = wire.is_some() == (grade > Grade::Racy);
        (is_valid && mutants().iter().any(|it| it.name() == name))
            .then(|| (name.into(), (grade, wire)))
    };
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| pin(line).unwrap_or_else(|| panic!("{PINS}: can't read `{line}`"))).collect()
}

fn write_pins(pins: &BTreeMap<String, Pin>) {
    let mut text = String::from(HEADING);
    for name in mutants().iter().map(Mutant::name) {
        let Some((grade, wire)) = pins.get(&name) else { continue };
        let wire = wire.map(|wire| format!(" {wire}")).unwrap_or_default();
        writeln!(text, "{name} {}{wire}", format!("{grade:?}").to_lowercase()).unwrap();
    }
    std::fs::write(PINS, text).unwrap();
}

/// The mutants of the clauses that exploration models, filtered by `ONLY`.
fn chosen() -> impl Iterator<Item = &'static Mutant> {
    let only = std::env::var("ONLY").ok();
    mutants().iter().filter(move |mutant| {
        let is_named = |name| name == mutant.name() || name == mutant.clauses[0];
        Explorer::CLAUSES.contains(&mutant.clauses[0])
            && mutant.api == Api::Fetch
            && only.as_ref().is_none_or(|only| only.split(',').any(is_named))
    })
}

async fn explore(mutant: &Mutant, wire: TransportType) -> Grade {
    let seed = mutant.transports.iter().take_while(|it| **it != wire).count() as u64;
    let mut explorer = Explorer::new(mutant.subject()).transport(wire).seed(seed);
    // See `is_about_two_cursors`.
    if wire == AcpHttp && mutant.clauses[0] != "replay" {
        explorer = explorer.skip_clause("replay");
    }
    let explorer = explorer.cases(CASES_FOR_A_WIRE).max_findings(1).jobs(4);
    let Some(finding) = explorer.deadline(Duration::from_secs(3)).run().await.unwrap().pop() else {
        return Grade::Missed;
    };
    println!("{} on {wire}: {} in {} steps", mutant.name(), finding.clause(), finding.steps());
    if !passes_without_the_bug(mutant, &finding).await {
        Grade::Missed
    } else if finding.steps() > MAX_STEPS {
        Grade::Lengthy
    } else if mutant.clauses.contains(&finding.clause()) {
        Grade::Own
    } else {
        Grade::Other
    }
}

async fn passes_without_the_bug(mutant: &Mutant, finding: &Finding) -> bool {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.yaml", mutant.name()));
    std::fs::write(&path, finding.scenario()).unwrap();
    let results =
        Suite::new(variants()[0].subject(Api::Fetch)).scenarios(path).run(|_| true).await.unwrap();
    results.iter().all(|result| result.outcome() == Outcome::Pass)
}

/// The worst of several runs, on the first wire that catches the mutant at all.
async fn measure(mutant: &Mutant) -> Pin {
    for &wire in mutant.transports {
        let mut worst = explore(mutant, wire).await;
        if worst > Grade::Missed {
            for _ in 1..RUNS {
                worst = worst.min(explore(mutant, wire).await);
            }
            return (worst.max(Grade::Racy), (worst > Grade::Racy).then_some(wire));
        }
    }
    (Grade::Missed, None)
}

async fn regression(mutant: &Mutant, pinned: Grade, wire: TransportType) -> Option<String> {
    let mut runs = Vec::new();
    while runs.len() < RUNS {
        if *runs.push_mut(explore(mutant, wire).await) >= pinned {
            return None;
        }
    }
    Some(format!("{} on {wire} is pinned as {pinned:?}, but was {runs:?}", mutant.name()))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn mutants_are_caught_as_well_as_they_are_pinned() {
    let mut pins = read_pins();
    if std::env::var_os("WRITE_EXPLORED").is_some() {
        let measures =
            stream::iter(chosen()).map(async |mutant| (mutant.name(), measure(mutant).await));
        let mut measures = measures.buffer_unordered(MUTANTS_AT_ONCE);
        while let Some((name, pin)) = measures.next().await {
            pins.insert(name, pin);
            write_pins(&pins);
        }
        return;
    }
    assert!(!pins.is_empty(), "{PINS} pins nothing");
    let checks = chosen().filter_map(|mutant| {
        let (grade, wire) = *pins.get(&mutant.name())?;
        Some(regression(mutant, grade, wire?))
    });
    let regressions: Vec<_> =
        stream::iter(checks).buffer_unordered(MUTANTS_AT_ONCE).collect().await;
    let regressions = Vec::from_iter(regressions.into_iter().flatten());
    assert!(regressions.is_empty(), "{}", regressions.join("\n"));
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
        let findings =
            Explorer::new(variant.subject(Api::Fetch)).seed(seed).cases(400).run().await.unwrap();
        println!("{}: {} findings", variant.name, findings.len());
        for finding in findings.iter().filter(|finding| !is_about_two_cursors(finding)) {
            println!("{}{}\n", finding.scenario(), finding.message());
            blamed.push(variant.name.clone());
        }
    }
    assert!(blamed.is_empty(), "{blamed:?} conform, but were blamed");
}
