//! `daemon-conformance list`.

use std::path::PathBuf;

use super::show;
use crate::clause::Clause;
use crate::error::Error;
use crate::{json, report, scenario};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Only cases whose names contain this
    filter: Option<String>,
    /// A file or folder, in place of the built-in scenarios
    #[arg(long, value_name = "PATH")]
    scenarios: Option<PathBuf>,
}

pub(super) fn list(arguments: &Arguments) -> Result<bool, Error> {
    let mut cases = scenario::load(arguments.scenarios.as_deref())?;
    cases.retain(|case| arguments.filter.iter().all(|filter| case.name.contains(filter)));
    if cases.is_empty() {
        return Err(Error::new("no case matches the filter"));
    }
    let mut text = String::new();
    for clause in Clause::all() {
        let own: Vec<_> = cases.iter().filter(|case| case.clause.id == clause.id).collect();
        if !own.is_empty() {
            text += &format!("{} ({} cases)\n  {}\n", clause.id, own.len(), clause.rule);
            text.extend(own.iter().map(|case| {
                format!("    {}  [{}] {}\n", case.name, json::name_of(&case.level), case.title)
            }));
            text.push('\n');
        }
    }
    show(&report::printable(&format!("{text}{} cases\n", cases.len())));
    Ok(true)
}
