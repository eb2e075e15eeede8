//! `daemon-conformance run`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::pin::pin;

use futures::StreamExt;

use super::subject::SubjectOptions;
use super::{interrupted, show};
use crate::baseline::Baseline;
use crate::error::Error;
use crate::report::{self, shell_word};
use crate::run::{CaseResult, Outcome, RealDaemon, Target};
use crate::scenario;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Only cases whose names contain this
    filter: Option<String>,
    #[command(flatten)]
    subject: SubjectOptions,
    /// A file or folder, in place of the built-in scenarios
    #[arg(long, value_name = "PATH")]
    scenarios: Option<PathBuf>,
    /// Run every case this many times
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Fail on a broken SHOULD too
    #[arg(long)]
    strict: bool,
    /// A file of known failures, which don't fail the run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record this run's failures in a baseline, keeping its entries that still hold
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Use this real daemon, and skip the scenarios that script the fake one
    #[arg(long, value_name = "URL")]
    daemon: Option<String>,
    /// The real daemon's token
    #[arg(long, env = "DAEMON_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Also run the scenarios that send prompts to the real daemon's model
    #[arg(long, requires = "daemon")]
    allow_prompts: bool,
}

pub(super) async fn run(arguments: Arguments) -> Result<bool, Error> {
    let mut cases = scenario::load(arguments.scenarios.as_deref())?;
    let earlier = arguments.write_baseline.as_ref().filter(|path| path.exists());
    let mut baseline = match earlier.or(arguments.baseline.as_ref()) {
        Some(path) => Baseline::read(path, &cases)?,
        None => Baseline::empty(&cases),
    };
    let loaded = cases.len();
    cases.retain(|case| {
        arguments.subject.wants(case.transport)
            && arguments.filter.iter().all(|part| case.name.contains(part))
    });
    if cases.is_empty() {
        return Err(Error::new("no case matches; `daemon-conformance list` shows their names"));
    }
    let mut interruption = pin!(interrupted());
    let runner = tokio::select! {
        biased;
        () = &mut interruption => return Err(Error::new("interrupted")),
        runner = arguments.subject.start(arguments.target()) => runner?,
    };

    let expected = cases.len().saturating_mul(arguments.repeat.get());
    let rounds = cases.iter().cloned().cycle().take(expected);
    let finishing = runner.run_all(rounds, arguments.subject.jobs.get()).take_until(interruption);
    let mut results: Vec<_> = finishing
        .map(|mut result| {
            if arguments.write_baseline.is_none() {
                baseline.judge(&mut result);
            }
            result
        })
        .inspect(show_result)
        .collect()
        .await;
    runner.close();
    results.sort_by_cached_key(|result| cases.iter().position(|case| case.name == result.name()));
    if let Some(path) = &arguments.write_baseline {
        if baseline.update(&results, cases.len() == loaded && results.len() == expected)
            || earlier.is_none()
        {
            std::fs::write(path, baseline.to_yaml())
                .map_err(|cause| Error::new(format!("{}: {cause}", path.display())))?;
        }
        results.iter_mut().for_each(|result| baseline.judge(result));
    }
    let mut stale = baseline.unmatched();
    stale.extend(results.iter().filter_map(|result| result.stale.clone()));

    for result in results.iter().filter(|result| result.outcome.fails_the_run(true)) {
        show(&format!("\n{}", report::failure(result, &arguments.rerun(result))));
    }
    show(&format!("\n{}", report::summary(&results)));
    for complaint in &stale {
        show(&report::printable(&format!("stale baseline: {complaint}\n")));
    }
    if let Some(path) = &arguments.json {
        let written = std::fs::write(path, report::json(runner.subject_name(), &results, &stale));
        written.map_err(|cause| Error::new(format!("{}: {cause}", path.display())))?;
    }
    if results.len() < expected {
        return Err(Error::new(format!("interrupted after {} of {expected} cases", results.len())));
    }
    if results.iter().all(|result| result.outcome == Outcome::Skip) {
        return Err(Error::new("no case ran: all were skipped"));
    }
    Ok(stale.is_empty()
        && !results.iter().any(|result| result.outcome.fails_the_run(arguments.strict)))
}

fn show_result(result: &CaseResult) {
    let reason = if result.outcome == Outcome::Skip {
        format!(" ({})", result.message)
    } else {
        String::new()
    };
    show(&report::printable(&format!("{:7} {}{reason}\n", result.outcome, result.name())));
}

impl Arguments {
    fn target(&self) -> Target {
        let token = self.token.clone().filter(|token| !token.is_empty());
        self.daemon.clone().map_or(Target::Fake, |url| {
            Target::Real(RealDaemon { url, token, allow_prompts: self.allow_prompts })
        })
    }

    /// The command that runs one case again. The token is left to the environment.
    fn rerun(&self, result: &CaseResult) -> String {
        let scenarios = self.scenarios.as_ref().map(|path| path.display().to_string());
        let options = [
            ("--driver", &self.subject.driver),
            ("--scenarios", &scenarios),
            ("--daemon", &self.daemon),
        ];
        let mut command = format!("daemon-conformance run {}", shell_word(result.name()));
        command.extend(
            options.iter().filter_map(|(flag, value)| {
                Some(format!(" {flag} {}", shell_word(value.as_ref()?)))
            }),
        );
        command + if self.allow_prompts { " --allow-prompts" } else { "" }
    }
}
