//! The table of clauses against transports, and the totals.

use std::collections::{BTreeMap, BTreeSet};

use super::text::table;
use crate::clause::Clause;
use crate::run::{CaseResult, Outcome};

pub(crate) fn summary(results: &[CaseResult]) -> String {
    let transports: BTreeSet<_> = results.iter().map(|result| result.case.transport).collect();
    let mut rows = vec![
        ["clause".to_owned()]
            .into_iter()
            .chain(transports.iter().map(ToString::to_string))
            .collect(),
    ];
    for clause in Clause::all()
        .iter()
        .filter(|clause| results.iter().any(|result| result.clause() == clause.id))
    {
        let cells = transports.iter().map(|transport| {
            tally(results.iter().filter(|result| {
                result.clause() == clause.id && result.case.transport == *transport
            }))
        });
        rows.push([clause.id.clone()].into_iter().chain(cells).collect());
    }
    format!("{}\n{} cases: {}\n", table(&rows), results.len(), tally(results.iter()))
}

/// Such as "7 pass, 2 fail".
fn tally<'a>(results: impl Iterator<Item = &'a CaseResult>) -> String {
    let mut counts: BTreeMap<Outcome, usize> = BTreeMap::new();
    results.for_each(|result| *counts.entry(result.outcome).or_default() += 1);
    let parts: Vec<_> =
        counts.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
    if parts.is_empty() { "-".into() } else { parts.join(", ") }
}
