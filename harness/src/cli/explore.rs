//! `daemon-conformance explore`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;

use super::interrupted;
use super::subject::SubjectOptions;
use crate::contract::clause::Clause;
use crate::error::Error;
use crate::explore::{CONFIRMATIONS, DEFAULT_DELAY, Finding, Progress, Search, Tally};
use crate::report::{self, counted, shell_word, show};
use crate::run::Outcome;
use crate::safety::output::write_file;
use crate::scenario::Sources;
use crate::step::MAX_DELAY_MS;
use crate::suite::{Plan, Suite};

/// How many lines of progress a log gets for each stage.
const LOG_LINES: usize = 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: SubjectOptions,
    /// Only cases whose names contain this, or that check the rule with this id
    filter: Option<String>,
    #[command(flatten)]
    sources: Sources,
    /// Decides the order of the runs, and so which are made if not all are
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// The most disturbed runs [default: every single disturbance, and 1000 pairs]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// How late a message is
    #[arg(
        long,
        value_name = "N",
        default_value = DEFAULT_DELAY.as_millis().to_string(),
        value_parser = clap::value_parser!(u64).range(1..=MAX_DELAY_MS),
    )]
    delay_ms: u64,
    /// The folder that gets a scenario for each failure. It is made when the first is found
    #[arg(long, value_name = "DIR", default_value = "explored")]
    out: PathBuf,
    /// Leave out the cases of a clause. May be repeated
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
    let mut suite = Suite { sources: arguments.sources.clone(), ..arguments.subject.suite()? };
    suite.selection.filter.clone_from(&arguments.filter);
    let plan = Plan::new(suite)?;
    let search = Search {
        seed: arguments.seed,
        runs: arguments.cases.map(usize::from),
        delay: Duration::from_millis(arguments.delay_ms),
        skipped: arguments.skipped.iter().map(|id| id.to_lowercase()).collect(),
        folder: arguments.out.clone(),
        ..Search::default()
    };
    let (bar, mut tally) = (report::bar(0), Tally::default());
    let searching = async {
        let runner = plan.start().await?;
        arguments.subject.check_transports(&runner)?;
        for notice in runner.take_driver_notices() {
            bar.suspend(|| show(&format!("notice: {}\n", report::one_line(&notice))));
        }
        search.run(&plan, &runner, &mut tally, &mut |it| arguments.show_progress(&bar, &it)).await
    };
    let searched = tokio::select! {
        biased;
        () = interrupted() => Err(Error::new("interrupted")),
        searched = searching => searched,
    };
    bar.finish_and_clear();
    if tally.singles > 0 {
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
    fn show_progress(&self, bar: &ProgressBar, progress: &Progress<'_>) -> Result<(), Error> {
        match *progress {
            Progress::Ran { stage, done, planned } if bar.is_hidden() => {
                if done == planned || done.is_multiple_of(planned.div_ceil(LOG_LINES)) {
                    show(&format!("played {done} of {planned} {stage}\n"));
                }
            }
            Progress::Ran { stage, done, planned } => {
                bar.set_message(stage);
                bar.set_length(planned as u64);
                bar.set_position(done as u64);
            }
            Progress::Inconclusive(why) => {
                bar.suspend(|| show(&format!("notice: {}\n", report::one_line(why))));
            }
            Progress::Found(finding) => {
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
        if Clause::named(finding.clause()).is_none() {
            // Only the team's folders declare the clause. The case's name leaves their scenarios out.
            for folder in self.sources.scenarios.iter().chain(&self.sources.add_scenarios) {
                rerun += &format!(" --add-scenarios {}", shell_word(&folder.to_string_lossy()));
            }
            rerun += &format!(" {}", shell_word(finding.result.name()));
        }
        rerun += &self.subject.rerun_options();
        if finding.confirmed < CONFIRMATIONS {
            rerun += " --repeat 100";
        }
        report::failure(&finding.result, &rerun)
    }

    fn summary(&self, tally: &Tally) -> String {
        let mut text = String::from("\n");
        for finding in &tally.findings {
            let (outcome, transport) = (finding.outcome(), finding.transport().to_string());
            text += &format!(
                "{outcome:7} {transport:8} {} (steps: {}",
                report::one_line(finding.path()),
                finding.steps()
            );
            if finding.confirmed < CONFIRMATIONS {
                text +=
                    &format!("; a race: {} of {CONFIRMATIONS} reruns failed", finding.confirmed);
            }
            text += &format!("): {}\n", finding.result.case.title);
        }
        text += &format!(
            "{} disturbed; left out: {} that race a timer or take seconds, {} that don't pass undisturbed\n",
            counted(tally.passing, "case"),
            tally.timed,
            tally.failing,
        );
        text + &format!(
            "seed {}: {} and {}: {}, {}, {} inconclusive\n",
            self.seed,
            counted(tally.singles, "single disturbance"),
            counted(tally.pairs, "pair"),
            counted(tally.findings.len(), "distinct failure"),
            counted(tally.repeats, "repeat"),
            tally.inconclusive,
        )
    }
}
