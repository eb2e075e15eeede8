//! What differs between two records. Only what both runs looked at is compared.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType;

use super::record::{Record, Tour};
use super::shape::{MessageShape, Types, rules_out};

pub(crate) struct Comparison {
    /// Each distinct change, with the wires on which it was seen.
    pub(crate) changes: BTreeMap<Change, BTreeSet<TransportType>>,
    /// The number of tours that both runs played, counted for each wire.
    pub(crate) shared: usize,
    /// The tours that only the old record has, and those that only the new one has.
    pub(crate) unshared: [Vec<String>; 2],
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Change {
    /// A message, or the tour that stopped.
    pub(crate) subject: String,
    /// Empty if it is about the whole subject.
    pub(crate) path: String,
    pub(crate) difference: Difference,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Difference {
    Added(Types),
    Removed(Types),
    Retyped(Types, Types),
    /// The tour no longer gets as far as it did, so what lay beyond is unknown.
    Stopped,
}

impl Difference {
    pub(crate) fn breaks(&self) -> bool {
        match self {
            Self::Added(_) => false,
            Self::Retyped(old, new) => !old.cover(new),
            Self::Removed(_) | Self::Stopped => true,
        }
    }
}

impl Comparison {
    pub(crate) fn of(old: &Record, new: &Record) -> Self {
        let (mut changes, mut shared) = (BTreeMap::<_, BTreeSet<_>>::new(), 0);
        for (wire, name, now) in new.tours() {
            let Some(before) = old.tour(wire, name) else { continue };
            shared += 1;
            for change in of_tour(name, before, now) {
                changes.entry(change).or_default().insert(wire);
            }
        }
        let unshared = [(old, new), (new, old)].map(|(one, other)| {
            let own = one.tours().filter(|(wire, name, _)| other.tour(*wire, name).is_none());
            own.map(|(wire, name, _)| format!("{name}/{wire}")).collect()
        });
        Self { changes, shared, unshared }
    }

    pub(crate) fn breaking(&self) -> usize {
        self.changes.keys().filter(|change| change.difference.breaks()).count()
    }
}

fn of_tour(name: &str, old: &Tour, new: &Tour) -> Vec<Change> {
    let reach = |tour: &Tour| tour.stopped_at.unwrap_or(usize::MAX);
    let whole = |subject: &str, difference| Change {
        subject: subject.into(),
        path: String::new(),
        difference,
    };
    let mut changes =
        Vec::from_iter((reach(new) < reach(old)).then(|| whole(name, Difference::Stopped)));
    for label in BTreeSet::from_iter(old.messages.keys().chain(new.messages.keys())) {
        match (old.messages.get(label), new.messages.get(label)) {
            (Some(old), Some(new)) => changes.extend(of_message(label, old, new)),
            (Some(_), None) if new.stopped_at.is_none() => {
                changes.push(whole(label, Difference::Removed(Types::default())));
            }
            (None, Some(_)) if reach(old) >= reach(new) => {
                changes.push(whole(label, Difference::Added(Types::default())));
            }
            _ => {}
        }
    }
    changes
}

/// The changes to one message. An added or removed object is one change, not one for each field.
fn of_message(label: &str, old: &MessageShape, new: &MessageShape) -> Vec<Change> {
    let paths = BTreeSet::from_iter(old.keys().chain(new.keys()));
    let changes = paths.into_iter().filter_map(|path| {
        let difference = match (old.get(path).cloned(), new.get(path).cloned()) {
            (Some(before), Some(now)) if before != now => Difference::Retyped(before, now),
            (Some(before), None) if rules_out(new, path) => Difference::Removed(before),
            (None, Some(now)) if rules_out(old, path) => Difference::Added(now),
            _ => return None,
        };
        Some(Change { subject: label.into(), path: path.clone(), difference })
    });
    changes.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::drift::shape::tests::shape_of;

    /// A `!` marks what breaks.
    fn brief(changes: &[Change]) -> String {
        let words = changes.iter().map(|Change { subject, path, difference }| {
            let sign = match difference {
                Difference::Added(_) => "+",
                Difference::Removed(_) => "-",
                Difference::Retyped(..) => "~",
                Difference::Stopped => "|",
            };
            format!("{sign}{subject}{path}{}", if difference.breaks() { "!" } else { "" })
        });
        Vec::from_iter(words).join(" ")
    }

    #[test]
    fn a_change_breaks_if_it_takes_away_what_a_client_could_rely_on() {
        for (old, new, expected) in [
            (json!({"a": 1}), json!({"a": 2.5}), ""),
            (json!({"a": {"x": 1}}), json!({"b": {"x": 1}}), "-a! +b"),
            (json!({"a.b": 1}), json!({}), "-a\\.b!"),
            (json!({"a": 1}), json!({"a": "1"}), "~a!"),
            (json!({"a": {"x": 1}}), json!({"a": null}), "~a!"),
            (json!({"a": null}), json!({"a": {"x": 1}}), "~a"),
            (json!({"code": -32602}), json!({"code": -32603}), "~code!"),
            (
                json!({"features": ["a", "b"]}),
                json!({"features": ["c", "b"]}),
                "-features[a]! +features[c]",
            ),
            (json!({"features": ["a"]}), json!({"features": []}), "-features[a]!"),
            (json!({"options": [{"x": 1}]}), json!({"options": []}), "-options[]!"),
            (json!({"options": []}), json!({"options": [{"x": 1}]}), "+options[]"),
            (json!({"entries": [{"x": 1}]}), json!({"entries": []}), ""),
            (json!({"entries": []}), json!({"entries": [{"x": 1}]}), ""),
            (json!({"options": [{"x": 1}]}), json!({"options": [{}]}), "-options[].x!"),
            (json!({"options": [1, null]}), json!({"options": [1]}), "~options[]"),
            (json!({"options": [1]}), json!({"options": [1, null]}), "~options[]!"),
        ] {
            let changes = of_message("", &shape_of(&old), &shape_of(&new));
            assert_eq!(brief(&changes), expected, "from {old} to {new}");
        }
    }

    #[test]
    fn what_a_tour_did_not_reach_is_neither_removed_nor_added() {
        let tour = |labels: &str, stopped_at| {
            let messages =
                labels.chars().map(|label| (label.to_string(), MessageShape::new())).collect();
            Tour { stopped_at, messages, ..Tour::default() }
        };
        for (old, new, expected) in [
            (tour("ab", None), tour("ac", None), "-b! +c"),
            (tour("ab", None), tour("a", Some(2)), "|tour!"),
            (tour("ab", Some(3)), tour("a", Some(2)), "|tour!"),
            (tour("a", Some(2)), tour("a", Some(2)), ""),
            (tour("a", Some(2)), tour("ab", None), ""),
        ] {
            assert_eq!(brief(&of_tour("tour", &old, &new)), expected);
        }
    }
}
