//! The suite as a library: a `cargo test` target, or results to look at.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use libtest_mimic::{Arguments, Trial};
use tokio::runtime::Runtime;

use crate::driver::Launcher;
use crate::error::Error;
use crate::report;
use crate::run::{CaseResult, DEFAULT_DEADLINE, DEFAULT_JOBS, Runner, Target};
use crate::scenario::{self, Case};
use crate::subject::Subject;

/// Scenarios, and a subject to run them on.
#[derive(Debug, Clone)]
pub struct Suite {
    launcher: Launcher,
    scenarios: Option<PathBuf>,
    deadline: Duration,
    jobs: usize,
}

impl Suite {
    /// The built-in scenarios, on Rust transports.
    pub fn new(subject: Subject) -> Self {
        Self::launched_by(Launcher::Local(subject))
    }

    /// The built-in scenarios, on a driver. The command is split into words as a shell would.
    pub fn for_driver(command: impl Into<String>) -> Self {
        Self::launched_by(Launcher::Command(command.into()))
    }

    fn launched_by(launcher: Launcher) -> Self {
        Self { launcher, scenarios: None, deadline: DEFAULT_DEADLINE, jobs: DEFAULT_JOBS }
    }

    /// A file or folder to use in place of the built-in scenarios. It is read when the suite runs.
    #[must_use]
    pub fn scenarios(self, path: impl Into<PathBuf>) -> Self {
        Self { scenarios: Some(path.into()), ..self }
    }

    /// How long a step may wait; 5 seconds by default. Only a failing case waits that long.
    #[must_use]
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// How many cases run at once; 8 by default. In a test target, `--test-threads` overrides it.
    #[must_use]
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Runs the cases whose names `select` accepts, and returns their results in the order of their names.
    ///
    /// # Errors
    /// If a scenario is bad, the driver won't start, or no case is selected.
    pub async fn run(&self, select: impl Fn(&str) -> bool) -> Result<Vec<CaseResult>, Error> {
        let (runner, mut cases) = self.prepare().await?;
        cases.retain(|case| select(&case.name));
        if cases.is_empty() {
            return Err(Error::new("no case is selected"));
        }
        let mut results: Vec<_> = runner.run_all(cases, self.jobs).collect().await;
        runner.close();
        results.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(results)
    }

    /// The `main` of a test target with `harness = false`, for `cargo test` and `cargo nextest`.
    ///
    /// Each case is a test. A broken SHOULD fails it, and a case that doesn't apply is ignored.
    pub fn test_main(self) -> ExitCode {
        self.run_as_tests().unwrap_or_else(|error| error.report())
    }

    fn run_as_tests(self) -> Result<ExitCode, Error> {
        let mut arguments = Arguments::from_args();
        arguments.test_threads.get_or_insert(self.jobs);
        let runtime = Runtime::new()
            .map_err(|cause| Error::new(format!("can't start a runtime: {cause}")))?;
        let (runner, cases) = runtime.block_on(self.prepare())?;
        if cases.iter().all(|case| runner.skip_reason(case).is_some()) {
            return Err(Error::new("no case applies to the subject"));
        }
        let trials = cases.into_iter().map(|case| {
            let (runner, runtime, skipped) =
                (runner.clone(), runtime.handle().clone(), runner.skip_reason(&case));
            let trial = Trial::test(case.name.clone(), move || {
                let result = runtime.block_on(runner.run(&case));
                match result.outcome {
                    crate::Outcome::Pass => Ok(()),
                    _ => Err(report::failure(
                        &result,
                        &format!("cargo test {}", report::shell_word(&case.name)),
                    )
                    .into()),
                }
            });
            trial.with_ignored_flag(skipped.is_some())
        });
        let conclusion = libtest_mimic::run(&arguments, trials.collect());
        runner.close();
        Ok(conclusion.exit_code())
    }

    async fn prepare(&self) -> Result<(Arc<Runner>, Vec<Arc<Case>>), Error> {
        let cases = scenario::load(self.scenarios.as_deref())?;
        Ok((Runner::start(self.launcher.clone(), Target::Fake, self.deadline).await?, cases))
    }
}
