//! `witnesses.txt`: the cases that catch each mutant, with the step that fails and the kind of failure.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use daemon_conformance::CaseResult;
use mutants::{Api, Mutant, mutants};

use crate::common::{self, APIS, Cases, FAST_TIMEOUT, FEATURES, RETRY_TIMEOUT};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mutants/witnesses.txt");
const HEADING: &str = "\
# Mutant, case, and how the case fails: the step's number and name, and the kind of failure.
# A mutant with `+typed` is judged as a typed client.
# `|` stands between the ways of a fault that is a race. docs/contributing/mutants.md says how to update this file.
";
/// No transport in Rust can fail this, since `Endpoint` drops the slash. The published SDK does, as `.ci/sdk` asserts.
const EXEMPT_ROW: &str = "request-fidelity/trailing-slash";
/// How many times to retry a witness: a racy fault may not show, and a busy machine can miss a deadline.
const RETRIES: usize = 4;

/// Every mutant, each `fetch` one followed by a typed copy, in which the fault may or may not show.
pub(crate) static WITH_EACH_API: LazyLock<Vec<Mutant>> = LazyLock::new(|| {
    let apis = |mutant: &Mutant| {
        let mut typed = *mutant;
        typed.api = Api::Typed;
        [*mutant].into_iter().chain((mutant.api == Api::Fetch).then_some(typed))
    };
    mutants().iter().flat_map(apis).collect()
});

/// The mutant's name and API, as `witnesses.txt` writes them.
pub(crate) fn label(mutant: &Mutant) -> String {
    mutant.name() + if mutant.api == Api::Typed { "+typed" } else { "" }
}

#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) mutant: &'static Mutant,
    pub(crate) case: String,
    /// The accepted failures, in the form that [`failure`] returns.
    pub(crate) failures: BTreeSet<String>,
}

/// How a case blames the subject, such as `3 call status`.
pub(crate) fn failure(result: &CaseResult) -> Option<String> {
    let kind =
        serde_json::to_value(result.failure_kind().filter(|_| common::blames(result))?).ok()?;
    Some(format!("{} {} {}", result.step_number()?, result.step_name()?, kind.as_str()?))
}

impl Witness {
    /// Says what happened instead, if the case doesn't fail as pinned. A long case runs only once.
    pub(crate) async fn check(&self, cases: &Cases) -> Result<(), String> {
        let (name, case) = (label(self.mutant), &self.case);
        let deadlines = match (cases.short.contains(case), cases.long.contains(case)) {
            (true, _) => [&[FAST_TIMEOUT][..], &[RETRY_TIMEOUT; RETRIES]].concat(),
            (_, true) => vec![RETRY_TIMEOUT],
            _ => return Err(format!("{name}: there is no case {case}")),
        };
        let mut instead = String::new();
        for deadline in deadlines {
            let result = common::run_one(&self.mutant.subject(), case, deadline).await;
            let failure = failure(&result);
            if failure.as_ref().is_some_and(|failure| self.failures.contains(failure)) {
                return Ok(());
            }
            instead = format!(
                "{}: {}",
                failure.unwrap_or(result.outcome().to_string()),
                result.message()
            );
        }
        Err(format!("{name}: {case} should fail as `{}`, but gave {instead}", self.failure_list()))
    }

    fn failure_list(&self) -> String {
        Vec::from_iter(self.failures.iter().map(String::as_str)).join(" | ")
    }
}

/// Returns the witnesses, and the lines that name no mutant with a case of its own clause and wires.
pub(crate) fn read() -> (Vec<Witness>, Vec<String>) {
    let names = Vec::from_iter(WITH_EACH_API.iter().map(label));
    let parse = |line: &str| {
        let (name, rest) = line.split_once(' ')?;
        let (case, failures) = rest.split_once(' ')?;
        let mutant = &WITH_EACH_API[names.iter().position(|it| it == name)?];
        let failures = failures.split('|').map(|failure| failure.trim().to_owned()).collect();
        let witness = Witness { mutant, case: case.into(), failures };
        common::exercises(case, mutant, mutant.clauses[0]).then_some(witness)
    };
    let (mut witnesses, mut bad_lines) = (Vec::new(), Vec::new());
    let text = std::fs::read_to_string(PATH).unwrap();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match parse(line) {
            Some(witness) => witnesses.push(witness),
            None => bad_lines.push(line.to_owned()),
        }
    }
    (witnesses, bad_lines)
}

pub(crate) fn write(witnesses: &mut [Witness]) {
    let labels = Vec::from_iter(WITH_EACH_API.iter().map(label));
    let place = |mutant| {
        let own = label(mutant);
        labels.iter().position(|it| *it == own)
    };
    witnesses.sort_by_cached_key(|witness| (place(witness.mutant), witness.case.clone()));
    let mut text = String::from(HEADING);
    for it in witnesses {
        writeln!(text, "{} {} {}", label(it.mutant), it.case, it.failure_list()).unwrap();
    }
    std::fs::write(PATH, text).unwrap();
}

/// The transports on which the mutant has its fault, but no witness.
pub(crate) fn uncovered_wires(mutant: &Mutant, witnesses: &[Witness]) -> Vec<&'static str> {
    let own = witnesses.iter().filter(|witness| label(witness.mutant) == label(mutant));
    let covered = BTreeSet::from_iter(own.map(|witness| common::transport(&witness.case)));
    let one_will_do = FEATURES.contains(&mutant.clauses[0]) && !covered.is_empty();
    let wires = mutant.transports.iter().map(|kind| kind.as_str());
    wires.filter(|wire| !one_will_do && !covered.contains(wire)).collect()
}

/// The rows of these cases that catch no mutant with this API.
pub(crate) fn uncovered_rows<'a>(
    api: Api,
    cases: &[&'a str],
    witnesses: &[Witness],
) -> BTreeSet<&'a str> {
    let own = witnesses.iter().filter(|witness| witness.mutant.api == api);
    let covered = BTreeSet::from_iter(own.map(|witness| common::row(&witness.case)));
    let rows = cases.iter().map(|case| common::row(case));
    rows.filter(|row| *row != EXEMPT_ROW && !covered.contains(row)).collect()
}

/// Describes the mutants and rows that `ONLY` selects and that lack a witness.
pub(crate) fn gaps(witnesses: &[Witness], cases: &Cases) -> Vec<String> {
    let chosen = mutants().iter().filter(|mutant| common::is_chosen_mutant(mutant));
    let uncaught = chosen.flat_map(|mutant| {
        let describe = |wire| format!("{} on {wire}: {}", mutant.name(), mutant.description);
        uncovered_wires(mutant, witnesses).into_iter().map(describe)
    });
    let all = &cases.short | &cases.long;
    let rows = APIS.into_iter().flat_map(|api| {
        let rows = uncovered_rows(api, &cases.for_api(api, &all), witnesses).into_iter();
        let rows = rows.filter(|row| common::is_chosen(&[common::clause(row)]));
        rows.map(move |row| format!("{row}: no mutant of its clause fails it, as {api:?}"))
    });
    uncaught.chain(rows).collect()
}
