//! `daemon-conformance run`.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;

use futures::{FutureExt, StreamExt};
use tokio_util::sync::CancellationToken;

use super::files::FileOptions;
use super::subject::SubjectOptions;
use super::{interrupted, show};
use crate::baseline::Baseline;
use crate::error::Error;
use crate::report::{self, Progress, Verdict, shell_word};
use crate::run::{CaseResult, RealDaemon, Runner, Target};
use crate::scenario::{self, Case};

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
    #[command(flatten)]
    files: FileOptions,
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
    let files = &arguments.files;
    let loaded = scenario::load(arguments.scenarios.as_deref())?;
    let mut baseline = files.read_baseline(&loaded)?;
    let cases = arguments.select(&loaded)?;
    files.check_writable()?;

    let mut interruption = pin!(interrupted());
    let runner = tokio::select! {
        biased;
        () = &mut interruption => return Err(Error::new("interrupted")),
        runner = arguments.subject.start(arguments.target()) => runner?,
    };
    // A baseline that is about to be rewritten needs the results as they are.
    let judge = files.write_baseline.is_none().then_some(&baseline);
    let mut results = arguments.play(&runner, &cases, judge, interruption).await;
    let unfinished = arguments.planned(&cases) - results.len();

    if let Some(path) = &files.write_baseline {
        let one_file = arguments.scenarios.as_ref().is_some_and(|path| path.is_file());
        let whole = cases.len() == loaded.len() && unfinished == 0 && !one_file;
        baseline.rewrite(path, &results, whole)?;
        results.iter_mut().for_each(|result| baseline.judge(result));
    }
    let verdict = Verdict {
        subject: runner.subject_name(),
        results: &results,
        unmatched: baseline.unmatched(),
        strict: arguments.strict,
        unfinished,
        rerun: &|result| arguments.rerun(result),
    };
    let written = files.write_reports(&verdict);
    show(&report::summary(&verdict));
    written?;
    verdict.void().map_or(Ok(verdict.conforms()), |why| Err(Error::new(why)))
}

impl Arguments {
    fn select(&self, loaded: &[Arc<Case>]) -> Result<Vec<Arc<Case>>, Error> {
        let mut cases = loaded.to_vec();
        cases.retain(|case| {
            self.subject.wants(case.transport)
                && self.filter.iter().all(|part| case.name.contains(part))
        });
        if cases.is_empty() {
            return Err(Error::new("no case matches; `daemon-conformance list` shows their names"));
        }
        Ok(cases)
    }

    fn planned(&self, cases: &[Arc<Case>]) -> usize {
        cases.len().saturating_mul(self.repeat.get())
    }

    /// The results of the cases that finish, in the order of `cases`.
    async fn play(
        &self,
        runner: &Arc<Runner>,
        cases: &[Arc<Case>],
        baseline: Option<&Baseline>,
        interruption: impl Future<Output = ()>,
    ) -> Vec<CaseResult> {
        let stopping = CancellationToken::new();
        let rounds = cases.iter().cloned().cycle().take(self.planned(cases));
        let rounds = rounds.take_while(|_| !stopping.is_cancelled());
        let stopped = interruption.then(async |()| {
            stopping.cancel();
            if self.daemon.is_some() {
                eprintln!(
                    "Letting the running cases remove their sessions. Interrupt again to stop now."
                );
                interrupted().await;
            }
        });
        let mut progress = Progress::new(cases.len(), self.repeat.get());
        let mut seen = HashSet::new();
        let finishing = runner.run_all(rounds, self.subject.jobs.get()).take_until(stopped);
        let judged = finishing.map(|mut result| {
            baseline.inspect(|baseline| baseline.judge(&mut result));
            let news = seen.insert((result.name().to_owned(), result.outcome));
            progress.record(&result, news);
            if !news {
                result.shed_details();
            }
            result
        });
        let mut results: Vec<_> = judged.collect().await;
        runner.close();
        let places: HashMap<_, _> = cases.iter().map(|case| case.name.as_str()).zip(0..).collect();
        results
            .sort_by_cached_key(|result| -> Option<usize> { places.get(result.name()).copied() });
        results
    }

    fn token(&self) -> Option<&str> {
        self.daemon.as_ref().and(self.token.as_deref()).filter(|token| !token.is_empty())
    }

    fn target(&self) -> Target {
        let token = self.token().map(str::to_owned);
        self.daemon.clone().map_or(Target::Fake, |url| {
            Target::Real(RealDaemon { url, token, allow_prompts: self.allow_prompts })
        })
    }

    /// The command that runs one case again. The token is left to the environment.
    fn rerun(&self, result: &CaseResult) -> String {
        let driver = self.subject.driver.as_ref().map(|command| {
            self.token().map_or(command.clone(), |token| command.replace(token, "[token]"))
        });
        let options = [
            ("--driver", driver),
            ("--scenarios", self.scenarios.as_ref().map(|path| path.display().to_string())),
            ("--deadline-ms", self.subject.unusual_deadline_ms().map(|ms| ms.to_string())),
            ("--daemon", self.daemon.clone()),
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
