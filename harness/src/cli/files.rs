//! The baseline and the reports that `run` reads and writes.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::report::{self, Verdict};
use crate::safety::output::{check_outputs, is_same_file, write_file};

#[derive(clap::Args)]
pub(super) struct FileOptions {
    /// A file of known failures, which don't fail the run
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Record this run's failures in a baseline, keeping its entries that still hold
    #[arg(long, value_name = "FILE")]
    pub(super) write_baseline: Option<PathBuf>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a report as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the verdict and the faults as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

type Render = fn(&Verdict) -> String;

impl FileOptions {
    /// Checks the output paths up front, so that a long run doesn't lose its results. `inputs` are the other files that
    /// it reads.
    pub(super) fn check_writable(&self, mut inputs: Vec<PathBuf>) -> Result<(), Error> {
        let rewritten = self.write_baseline.as_deref();
        let is_rewritten = |path: &PathBuf| rewritten.is_some_and(|it| is_same_file(it, path));
        inputs.extend(self.baseline.clone().filter(|path| !is_rewritten(path)));
        check_outputs(rewritten.into_iter().chain(self.reports().map(|(path, _)| path)), &inputs)
    }

    /// Tries every report, even if an earlier one can't be written.
    pub(super) fn write_reports(&self, verdict: &Verdict) -> Result<(), Error> {
        let written: Vec<_> =
            self.reports().map(|(path, render)| write_file(path, &render(verdict))).collect();
        written.into_iter().collect()
    }

    fn reports(&self) -> impl Iterator<Item = (&Path, Render)> {
        let formats: [(_, Render); 4] = [
            (&self.json, report::json),
            (&self.junit, report::junit),
            (&self.html, report::html),
            (&self.markdown, report::markdown),
        ];
        formats.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }
}
