//! A real daemon's shapes, and what has changed in them.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType;

use super::text::{counted, indent, listed, one_line, paint, table};
use crate::drift::{Change, Comparison, Difference, Record};
use crate::run::Outcome;

type Wires = BTreeSet<TransportType>;

/// Each shape once, with the wires that have it.
pub(crate) fn record(record: &Record) -> String {
    let mut shapes = BTreeMap::<_, Wires>::new();
    for (wire, _, tour) in record.tours() {
        for message in &tour.messages {
            shapes.entry(message).or_default().insert(wire);
        }
    }
    let blocks = shapes.iter().map(|((label, shape), wires)| {
        let rows =
            shape.iter().map(|(path, types)| vec![one_line(path), one_line(&types.to_string())]);
        block(label, wires, &Vec::from_iter(rows))
    });
    blocks.collect()
}

/// The tours that didn't get to their end.
pub(crate) fn obstacles(record: &Record) -> String {
    let lines = record.tours().filter_map(|(wire, name, tour)| {
        let (step, why) = (tour.stopped_at?, &tour.obstacle);
        Some(one_line(&format!("notice: {name}/{wire} stopped at step {step}: {why}")) + "\n")
    });
    lines.collect()
}

pub(crate) fn changes(comparison: &Comparison) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (change, wires) in &comparison.changes {
        groups.entry((&change.subject, wires)).or_default().push(row(change));
    }
    groups.iter().map(|((subject, wires), rows)| block(subject, wires, rows)).collect()
}

pub(crate) fn totals(old: &Record, comparison: &Comparison) -> String {
    let reasons = ["this run didn't play them", "the file doesn't have them"];
    let unshared = comparison.unshared.iter().zip(reasons).filter(|(tours, _)| !tours.is_empty());
    let aside = String::from_iter(unshared.map(|(tours, reason)| {
        format!("{} not compared, since {reason}: {}\n", tours.len(), one_line(&listed(tours)))
    }));
    let since = one_line(&old.daemon);
    match (comparison.changes.len(), comparison.breaking()) {
        (0, _) => {
            format!("{aside}no change since {since}, in {}\n", counted(comparison.shared, "tour"))
        }
        (all, breaking) => {
            format!("{aside}{} since {since}: {breaking} breaking\n", counted(all, "change"))
        }
    }
}

fn block(subject: &str, wires: &Wires, rows: &[Vec<String>]) -> String {
    let wires = listed(wires);
    format!("{} ({wires})\n{}\n", one_line(subject), indent(&table(rows), 2))
}

fn row(Change { path, difference, .. }: &Change) -> Vec<String> {
    let (verb, types) = match difference {
        Difference::Added(types) => ("added", types.to_string()),
        Difference::Removed(types) => ("removed", types.to_string()),
        Difference::Retyped(old, new) => ("retyped", format!("{old} -> {new}")),
        Difference::Stopped => ("stopped", String::new()),
    };
    let place = match difference {
        Difference::Stopped => "earlier than it did",
        _ if path.is_empty() => "the whole message",
        _ => path,
    };
    let verb = match difference.breaks() {
        true => paint(Outcome::Fail, &verb.to_uppercase()),
        false => paint(Outcome::Pass, verb),
    };
    vec![verb, one_line(place), one_line(&types)]
}
