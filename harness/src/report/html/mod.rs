//! The HTML report: one page that needs no other file.

mod faults;
mod markup;
mod repeats;
mod shapes;
mod trace;

use std::collections::HashMap;

use askama::Template;
use indexmap::{IndexMap, IndexSet};

use self::faults::FaultList;
use self::markup::{diff, in_address, prose};
use self::repeats::Repeats;
use self::shapes::EventKind;
use super::grounds;
use super::verdict::{Matrix, Tally, Verdict, skips};
use crate::contract::basis::Basis;
use crate::run::{CaseResult, Outcome};
use crate::scenario::Case;
use crate::stage::Identity;

/// The order of the list of cases, and of the legend.
const BY_URGENCY: [Outcome; 7] = {
    use Outcome::*;
    [Fail, Error, Blocked, Warn, Known, Pass, Skip]
};

#[derive(Template)]
#[template(path = "page.html", config = "harness/src/report/html/askama.toml")]
struct Page<'a> {
    verdict: &'a Verdict<'a>,
    subject: String,
    headline: String,
    /// The outcome whose colour the headline takes.
    tone: Outcome,
    totals: Tally,
    /// The totals of each wire. If there are several, their sum comes first, without a name.
    wires: Vec<(String, Tally)>,
    lists: [FaultList<'a>; 3],
    matrix: Matrix,
    cases: Vec<ListedCase<'a>>,
    /// The most urgent outcome of each case. With `--repeat`, a case may have several.
    worst: HashMap<&'a str, Outcome>,
    /// Each rule by its id, with a case that checks it.
    rules: IndexMap<(&'a str, Option<Basis>), &'a Case>,
    /// Each scenario's path and text.
    scenarios: IndexSet<(&'a str, &'a str)>,
    kinds: Vec<EventKind>,
    skips: IndexMap<&'a str, usize>,
    flaky: IndexMap<&'a str, Tally>,
}

struct ListedCase<'a> {
    result: &'a CaseResult,
    rounds: usize,
    /// The name of its fault or obstacle.
    fault: Option<String>,
    /// Indices into the page's `rules` and `scenarios`.
    rule: usize,
    scenario: usize,
    trace: Vec<trace::Row<'a>>,
}

pub(crate) fn html(verdict: &Verdict) -> String {
    Page::new(verdict).to_string()
}

impl<'a> Page<'a> {
    fn new(verdict: &'a Verdict<'a>) -> Self {
        let lists = FaultList::all(verdict);
        let mut faults = HashMap::new();
        for (name, fault) in lists.iter().flat_map(FaultList::named) {
            faults.extend(fault.cases.iter().map(|it| ((it.name(), it.outcome), name.clone())));
        }

        let mut results: Vec<_> = verdict.distinct().collect();
        results.sort_by_key(|(result, _)| BY_URGENCY.iter().position(|it| *it == result.outcome));
        let (mut rules, mut scenarios) = (IndexMap::new(), IndexSet::new());
        let mut repeats = Repeats::default();
        let cases = results.iter().map(|&(result, rounds)| {
            let case = &*result.case;
            ListedCase {
                result,
                rounds,
                fault: faults.remove(&(result.name(), result.outcome)),
                rule: rules.insert_full((case.demand().0, case.basis), case).0,
                scenario: scenarios.insert_full((&*case.source.path, &*case.source.text)).0,
                trace: trace::rows(result, &mut repeats),
            }
        });
        let cases = cases.collect();
        let worst =
            results.iter().rev().map(|(result, _)| (result.name(), result.outcome)).collect();

        let by_wire = verdict.totals_by_wire().into_iter();
        let mut wires: Vec<_> = by_wire.map(|(wire, tally)| (wire.to_string(), tally)).collect();
        if wires.len() > 1 {
            wires.insert(0, (String::new(), verdict.totals()));
        }
        let audited = verdict.daemon.as_ref().filter(|_| verdict.judges_daemon());
        let (headline, tone) = verdict.headline();
        Self {
            verdict,
            subject: audited.map_or(verdict.subject.into(), Identity::release),
            headline,
            tone,
            totals: verdict.totals(),
            wires,
            lists,
            matrix: verdict.matrix(),
            cases,
            worst,
            rules,
            scenarios,
            kinds: EventKind::among(verdict),
            skips: skips(verdict.results),
            flaky: verdict.flaky(),
        }
    }

    /// What names a result in the page's address.
    fn key(&self, result: &CaseResult) -> String {
        match result.name() {
            name if self.worst.get(name) == Some(&result.outcome) => name.into(),
            name => format!("{name}/{}", result.outcome),
        }
    }

    fn address(&self, result: &CaseResult) -> String {
        in_address(&self.key(result))
    }

    fn rerun(&self, result: &CaseResult) -> String {
        (self.verdict.rerun)(result)
    }
}

/// The result's message, after the step at which its case stopped.
fn account(result: &CaseResult) -> String {
    let step = result.evidence.as_ref().and_then(|it| result.case.steps.get(it.position));
    let Some(step) = step else { return result.message.clone() };
    let kind = if step.setup { "Set-up step" } else { "Step" };
    format!("{kind} `{}`, line {}: {}", step.name(), step.line, result.message)
}
