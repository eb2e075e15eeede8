//! `daemon-conformance schema`.

use std::path::PathBuf;

use super::show;
use crate::baseline::BaselineFile;
use crate::contract::file::ClausesFile;
use crate::error::Error;
use crate::scenario::{Sources, schema};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The kind of file
    #[arg(default_value = "scenario")]
    kind: Kind,
    /// Also accept the clauses that this folder declares. May be repeated
    #[arg(long, value_name = "PATH")]
    add_scenarios: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Scenario,
    Baseline,
    /// The script of `serve`
    Script,
    /// A folder's `clauses.yaml`
    Clauses,
}

pub(super) fn schema(arguments: &Arguments) -> Result<bool, Error> {
    let sources = Sources { add_scenarios: arguments.add_scenarios.clone(), ..Sources::default() };
    let schema = match arguments.kind {
        Kind::Scenario => schema::scenario(&sources.clauses()?),
        Kind::Clauses => schema::of::<ClausesFile>(),
        Kind::Baseline => schema::of::<BaselineFile>(),
        Kind::Script => schema::script(),
    };
    show(&format!("{schema:#}\n"));
    Ok(true)
}
