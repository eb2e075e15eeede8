//! `daemon-conformance run`.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::SystemTime;

use super::files::FileOptions;
use super::subject::SubjectOptions;
use super::{play, show};
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::report::{self, Progress, Scope, Verdict, shell_word};
use crate::run::{ACP_PATH, CaseResult, DEFAULT_DEADLINE};
use crate::scenario::{Judged, LeftOut, Selection, Sources};
use crate::suite::{Plan, Suite};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    cases: CaseOptions,
    /// Use this real daemon, and skip the scenarios that script the fake one
    #[arg(long, value_name = "URL", conflicts_with_all = ["no_token", "program"])]
    daemon: Option<String>,
    /// The real daemon's token
    #[arg(long, env = "DAEMON_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Also run the scenarios that send prompts to the real daemon's model
    #[arg(long, requires = "daemon")]
    allow_prompts: bool,
}

/// Which cases are run, and what is made of their results.
#[derive(clap::Args)]
pub(super) struct CaseOptions {
    /// Only cases whose names contain this, or that check the rule with this id
    filter: Option<String>,
    #[command(flatten)]
    sources: Sources,
    /// The edition of the contract to check [default: the baseline's, or else the latest]
    #[arg(long, value_name = "EDITION")]
    contract: Option<Edition>,
    /// Also run the cases that take real seconds, for about three minutes in all
    #[arg(long)]
    long: bool,
    /// Run every case this many times
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
    /// Print a line for each case, the table of clauses, and every fault with a trace
    #[arg(long)]
    verbose: bool,
    /// Show all that a real daemon says, which may be private, and not only what the run made
    #[arg(long, requires = "daemon")]
    show_values: bool,
    #[command(flatten)]
    files: FileOptions,
}

pub(super) async fn run(arguments: Arguments) -> Result<bool, Error> {
    let Arguments { subject, cases, daemon, token, allow_prompts } = arguments;
    let mut suite = Suite { allow_prompts, ..subject.suite()? };
    if let Some(url) = daemon {
        suite = suite.daemon(url, token.as_deref());
    }
    cases.run(suite, subject.files(), &subject.rerun_options()).await
}

impl CaseOptions {
    /// Runs the suite, and reports. The subject reads `subject_files`, and `subject_options` name it in a rerun.
    pub(super) async fn run(
        &self,
        suite: Suite,
        subject_files: Vec<PathBuf>,
        subject_options: &str,
    ) -> Result<bool, Error> {
        let suite = Suite {
            sources: self.sources.clone(),
            selection: Selection {
                filter: self.filter.clone(),
                long: self.long,
                ..suite.selection
            },
            contract: self.contract.map(Ok),
            rounds: self.repeat.get(),
            show_values: self.show_values,
            baseline: self.files.baseline.clone(),
            write_baseline: self.files.write_baseline.clone(),
            ..suite
        };
        let mut plan = Plan::new(suite.clone())?;
        let left_out = left_out_counts(&suite, &plan);
        if plan.cases().is_empty() {
            return Err(nothing_to_run(&plan, &left_out));
        }
        self.files.check_writable([self.sources.files(), subject_files].concat())?;
        show(&left_out);

        let (began, cases) = (SystemTime::now(), plan.cases().len());
        let started = play::start(&mut plan).await?;
        let runner = started.runner.clone();
        let run = started.play(progress(cases, suite.rounds, self.verbose)).await;
        if suite.write_baseline.is_some() && run.no_verdict.is_some() {
            show("notice: without a verdict, the baseline is not written\n");
        }

        let options = self.rerun_options(&suite, plan.selection.edition, subject_options);
        let command = plan.selection.judged.command();
        let verdict = Verdict {
            subject: runner.subject_name(),
            daemon: runner.identity(),
            scope: Scope {
                selection: plan.selection.clone(),
                filter_is_rule: self.filter.iter().any(|id| plan.cases()[0].checks_rule(id)),
                scenarios: self.sources.scenarios.clone(),
                left_out: plan.left_out_notes(&run.results),
                strict: self.strict,
                rounds: suite.rounds,
                began,
            },
            results: &run.results,
            unmatched: run.unmatched,
            unfinished: run.unfinished,
            no_verdict: run.no_verdict,
            baseline_update: self.baseline_update(&plan.selection, &options),
            rerun: &|it| format!("daemon-conformance {command} {}{options}", shell_word(it.name())),
        };
        let written = self.files.write_reports(&verdict);
        show(&report::summary(&verdict, self.verbose));
        run.write_error.map_or(written, Err)?;
        verdict.no_verdict.as_ref().map_or(Ok(verdict.conforms()), |why| Err(Error::new(why)))
    }

    /// The command that plays the same cases again, and writes the baseline that this run only reads.
    fn baseline_update(&self, selection: &Selection, options: &str) -> Option<String> {
        let path = self.files.baseline.as_ref().filter(|_| self.files.write_baseline.is_none())?;
        let mut command = format!("daemon-conformance {}", selection.judged.command());
        command.extend(self.filter.iter().map(|filter| format!(" {}", shell_word(filter))));
        // A program's options name its transports already.
        let transports =
            selection.transports.iter().filter(|_| selection.judged != Judged::Program);
        command.extend(transports.map(|wire| format!(" --transport {wire}")));
        Some(format!("{command}{options} --write-baseline {}", shell_word(&path.to_string_lossy())))
    }

    /// The options that run one case again, each after a space. The token is left to the environment.
    fn rerun_options(&self, suite: &Suite, edition: Edition, subject_options: &str) -> String {
        let real = suite.real.iter().flatten().next();
        let acp = real.and_then(|real| real.acp.as_ref());
        let names_edition = suite.contract.is_some() || edition < Edition::LATEST;
        let deadline = Some(suite.setup.deadline).filter(|it| *it != DEFAULT_DEADLINE);
        let shown = |path: &PathBuf| path.display().to_string();
        let options = [
            ("--scenarios", self.sources.scenarios.as_ref().map(shown)),
            ("--contract", names_edition.then(|| edition.to_string())),
            ("--deadline-ms", deadline.map(|it| it.as_millis().to_string())),
            ("--daemon", real.map(|real| real.address.url.clone())),
            ("--rules", acp.map(|_| "acp".into())),
            ("--acp-path", acp.map(|acp| acp.path.clone()).filter(|path| path != ACP_PATH)),
            ("--mode", acp.and_then(|acp| acp.mode.clone())),
            ("--cwd", acp.and_then(|acp| acp.folder.as_ref()).map(shown)),
        ];
        let added =
            self.sources.add_scenarios.iter().map(|it| ("--add-scenarios", Some(shown(it))));
        let options = options.into_iter().chain(added);
        let mut text = subject_options.to_owned();
        text.extend(options.filter_map(|(flag, it)| Some(format!(" {flag} {}", shell_word(&it?)))));
        let switches = [
            (" --long", self.long),
            (" --strict", self.strict),
            (" --allow-prompts", suite.allow_prompts),
        ];
        text.extend(switches.into_iter().filter_map(|(flag, given)| given.then_some(flag)));
        text
    }
}

/// Shows each result, and frees the evidence of one that only repeats an earlier round.
fn progress(cases: usize, rounds: usize, verbose: bool) -> impl FnMut(&mut CaseResult) {
    let (mut progress, mut seen) = (Progress::new(cases, rounds, verbose), HashSet::new());
    move |result| {
        let is_new = seen.insert((result.name().to_owned(), result.outcome));
        progress.record(result, is_new);
        if !is_new {
            result.drop_details();
        }
    }
}

/// A line for each option that would add cases to the run.
fn left_out_counts(suite: &Suite, plan: &Plan) -> String {
    let (edition, latest) = (plan.selection.edition, Edition::LATEST);
    let whose = if suite.contract.is_some() { "" } else { "the baseline's " };
    let reasons = [
        (
            LeftOut::NewerThan(edition),
            format!("newer than {whose}edition {edition}; --contract {latest} runs them"),
        ),
        (LeftOut::Long, "long; --long runs them".into()),
    ];
    let lines = reasons.into_iter().filter_map(|(reason, words)| {
        let count = plan.left_out_as(reason).count();
        (count > 0).then(|| format!("{count} left out: {words}\n"))
    });
    lines.collect()
}

fn nothing_to_run(plan: &Plan, left_out: &str) -> Error {
    let own = plan.left_out_notes(&[]);
    let own: String = own.iter().map(|line| format!("left out: {line}\n")).collect();
    let list = match plan.selection.judged {
        Judged::Client => "list",
        Judged::Program => "list --programs",
        Judged::Daemon => "list --audit",
    };
    let head = match left_out {
        "" => format!("no case matches; `daemon-conformance {list}` shows their names"),
        _ => "no case is left to run".into(),
    };
    Error::new(format!("{head}\n{left_out}{own}").trim_end())
}
