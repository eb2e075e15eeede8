//! The table of event types against transports, and a diff for each difference.

use indexmap::IndexMap;

use super::text::{diff, printable, table};
use crate::shapes::{Shape, Shapes};

pub(crate) fn shapes(kinds: &IndexMap<String, Shapes>) -> String {
    let transports = kinds
        .values()
        .take(1)
        .flat_map(|shapes| shapes.by_transport.keys().map(ToString::to_string));
    let mut rows = vec![["event".to_owned()].into_iter().chain(transports).collect::<Vec<_>>()];
    let mut differences = String::new();
    for (kind, shapes) in kinds {
        let mut row = vec![kind.clone()];
        for (transport, shape) in &shapes.by_transport {
            let (cell, difference) = match shape {
                _ if shapes.agrees_with(shape) => ("same", String::new()),
                Shape::Event(event) => {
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
                Shape::Missing(why) => {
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
