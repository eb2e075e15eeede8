//! The table of event types against transports, and a diff for each difference.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::text::{diff, one_line, printable, table};
use crate::run::shapes::{Shape, Shapes};

pub(crate) fn shapes(kinds: &IndexMap<String, Shapes>) -> String {
    let transports = BTreeSet::from_iter(kinds.values().flat_map(|it| it.by_transport.keys()));
    let head = ["event".to_owned()].into_iter().chain(transports.iter().map(ToString::to_string));
    let mut rows = vec![head.collect::<Vec<_>>()];
    let mut differences = String::new();
    for (kind, shapes) in kinds {
        let mut row = vec![kind.clone()];
        for transport in &transports {
            let (cell, difference) = match shapes.by_transport.get(transport) {
                None => ("skipped", String::new()),
                Some(shape) if shapes.agrees_with(shape) => ("same", String::new()),
                Some(Shape::Event(event)) => {
                    let expected = (
                        &*format!("{kind} as REST carries it"),
                        &*format!("{:#}", shapes.expected),
                    );
                    (
                        "DIFFERS",
                        format!(
                            "\n{}",
                            diff(
                                expected,
                                (&format!("{kind} from {transport}"), &format!("{event:#}"))
                            )
                        ),
                    )
                }
                Some(Shape::Missing(why)) => {
                    let why = one_line(why);
                    ("MISSING", format!("\n{kind} did not come from {transport}: {why}\n"))
                }
            };
            row.push(cell.into());
            differences += &difference;
        }
        rows.push(row);
    }
    printable(&(table(&rows) + &differences))
}
