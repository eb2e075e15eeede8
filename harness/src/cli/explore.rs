//! `daemon-conformance explore`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use indicatif::ProgressBar;

use super::interrupted;
use super::subject::SubjectOptions;
use crate::error::Error;
use crate::explore::{
    CONFIRMATIONS, DEFAULT_CASES, Finding, SearchProgress, SearchScope, SearchTally,
};
use crate::report::{self, shell_word, show};
use crate::run::Outcome;
use crate::safety::output::write_file;

/// How many lines of progress a log gets.
const LOG_LINES: usize = 20;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: SubjectOptions,
    /// The same seed gives the same scenarios
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// How many scenarios to generate, over all transports
    #[arg(long, value_name = "N", default_value = DEFAULT_CASES.to_string())]
    cases: NonZeroUsize,
    /// The folder that gets a scenario for each failure. It is made when the first is found
    #[arg(long, value_name = "DIR", default_value = "explored")]
    out: PathBuf,
    /// Leave out a clause that is known to fail. May be repeated
    #[arg(long = "skip-clause", value_name = "ID", value_delimiter = ',', num_args = 1..)]
    skipped: Vec<String>,
    /// Fail on a broken SHOULD too
    #[arg(long)]
    strict: bool,
}

pub(super) async fn explore(arguments: Arguments) -> Result<bool, Error> {
    if arguments.out.exists() && !arguments.out.is_dir() {
        return Err(Error::unwritable(&arguments.out, "--out takes a folder, and this is a file"));
    }
    let cases = arguments.cases.get();
    let scope = SearchScope {
        seed: arguments.seed,
        cases,
        transports: arguments.subject.pace.transports.clone(),
        skipped: arguments.skipped.clone(),
        jobs: arguments
            .subject
            .pace
            .jobs
            .map_or_else(crate::util::machine::busy_cases, usize::from),
        max_findings: usize::MAX,
        folder: arguments.out.clone(),
    };
    let bar = report::bar(cases);
    let mut tally = SearchTally::default();
    let searching = async {
        let runner = arguments.subject.suite()?.setup.start().await?;
        arguments.subject.check_transports(&runner)?;
        for notice in runner.take_driver_notices() {
            bar.suspend(|| show(&format!("notice: {}\n", report::one_line(&notice))));
        }
        scope.search(runner, &mut tally, |progress| arguments.show_progress(&bar, &progress)).await
    };
    let searched = tokio::select! {
        biased;
        () = interrupted() => Err(Error::new("interrupted")),
        searched = searching => searched,
    };
    bar.finish_and_clear();
    if tally.cases > 0 {
        show(&report::printable(&arguments.summary(&tally)));
    }
    searched?;
    let has = |outcome| tally.findings.iter().any(|finding| finding.outcome() == outcome);
    if has(Outcome::Error) && !has(Outcome::Fail) {
        return Err(Error::new("no verdict: the driver broke, and no case failed"));
    }
    Ok(!tally.findings.iter().any(|finding| finding.outcome().fails_the_run(arguments.strict)))
}

impl Arguments {
    fn show_progress(&self, bar: &ProgressBar, progress: &SearchProgress<'_>) -> Result<(), Error> {
        let (cases, in_a_log) = (self.cases.get(), bar.is_hidden());
        match progress {
            SearchProgress::Ran(done)
                if in_a_log && done.is_multiple_of(cases.div_ceil(LOG_LINES)) =>
            {
                show(&format!("explored {done} of {cases} cases\n"));
            }
            SearchProgress::Ran(done) => {
                bar.set_message("");
                bar.set_position(*done as u64);
            }
            SearchProgress::Shrinking(transport) if in_a_log => {
                show(&format!("shrinking a failure on {transport}\n"));
            }
            SearchProgress::Shrinking(transport) => {
                bar.set_message(format!("shrinking a failure on {transport}"));
            }
            SearchProgress::Found(finding) => {
                bar.suspend(|| show(&format!("\n{}\n", self.describe(finding))));
                std::fs::create_dir_all(&self.out)
                    .map_err(|cause| Error::unwritable(&self.out, cause))?;
                write_file(finding.path().as_ref(), finding.scenario())?;
            }
        }
        Ok(())
    }

    fn describe(&self, finding: &Finding) -> String {
        let mut rerun =
            format!("daemon-conformance run --scenarios {}", shell_word(finding.path()));
        rerun += &self.subject.rerun_options();
        if finding.confirmed < CONFIRMATIONS {
            rerun += " --repeat 100";
        }
        report::failure(&finding.result, &rerun)
    }

    fn summary(&self, tally: &SearchTally) -> String {
        let mut text = String::from("\n");
        for finding in &tally.findings {
            let (outcome, transport) = (finding.outcome(), finding.transport().to_string());
            text += &format!(
                "{outcome:5} {transport:8} {} (steps: {}",
                report::one_line(finding.path()),
                finding.steps()
            );
            if finding.confirmed < CONFIRMATIONS {
                text +=
                    &format!("; a race: {} of {CONFIRMATIONS} reruns failed", finding.confirmed);
            }
            text += &format!("): {}\n", finding.result.case.title);
        }
        text + &format!(
            "seed {}: {} cases, {} distinct failures, {} cases stopped by a known one\n",
            self.seed,
            tally.cases,
            tally.findings.len(),
            tally.cut_short
        )
    }
}
