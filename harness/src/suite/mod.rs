//! The suite: what to run, and on what. The library's users and the commands both start from it.

mod plan;
mod test_target;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use daemon_transport::TransportType;

pub(crate) use self::plan::{FinishedRun, Plan};
use crate::contract::edition::Edition;
use crate::driver::Launcher;
use crate::driver::subject::Subject;
use crate::error::Error;
use crate::report;
use crate::run::{CaseResult, RealDaemon, Setup};
use crate::safety::text;
use crate::scenario::{Selection, Sources};

/// Scenarios, and a subject to run them on.
#[derive(Debug, Clone)]
pub struct Suite {
    pub(crate) setup: Setup,
    /// The real daemon, or what is wrong with its URL or token.
    pub(crate) real: Option<Result<RealDaemon, Error>>,
    pub(crate) allow_prompts: bool,
    pub(crate) show_values: bool,
    pub(crate) sources: Sources,
    /// The plan sets its edition, which may be the baseline's.
    pub(crate) selection: Selection,
    /// The edition that was asked for, or what is wrong with it.
    pub(crate) contract: Option<Result<Edition, Error>>,
    /// How many times each case is played.
    pub(crate) rounds: usize,
    pub(crate) baseline: Option<PathBuf>,
    /// The baseline that the run creates or updates.
    pub(crate) write_baseline: Option<PathBuf>,
}

impl Suite {
    /// The built-in scenarios, on Rust transports.
    pub fn new(subject: Subject) -> Self {
        Self::of(Setup::new(Launcher::Local(subject)))
    }

    /// The built-in scenarios, on a driver. The command is split into words as a shell would.
    pub fn for_driver(command: impl Into<String>) -> Self {
        Self::of(Setup::new(Launcher::Command(command.into())))
    }

    /// The built-in scenarios for a program that holds one turn, as `docs/guide/programs.md` describes. The command is split
    /// into words as a shell would.
    pub fn for_program(command: impl Into<String>) -> Self {
        Self::of(Setup::for_program(command.into()))
    }

    /// The scenarios of `audit`, which judge the daemon at `url`. The run changes only what it has made.
    pub fn audit(url: impl Into<String>, token: Option<&str>) -> Self {
        Self::of(Setup::audit()).daemon(url, token)
    }

    pub(crate) fn of(setup: Setup) -> Self {
        let judged = setup.judged();
        Self {
            setup,
            real: None,
            allow_prompts: false,
            show_values: false,
            sources: Sources::default(),
            selection: Selection { long: false, ..Selection::all(judged) },
            contract: None,
            rounds: 1,
            baseline: None,
            write_baseline: None,
        }
    }

    /// A file or folder to use in place of the built-in scenarios. It is read when the suite runs.
    #[must_use]
    pub fn scenarios(mut self, path: impl Into<PathBuf>) -> Self {
        self.sources.scenarios = Some(path.into());
        self
    }

    /// A file or folder to run beside the other scenarios. It is read when the suite runs.
    #[must_use]
    pub fn add_scenarios(mut self, path: impl Into<PathBuf>) -> Self {
        self.sources.add_scenarios.push(path.into());
        self
    }

    /// Runs only this transport, and any others named in the same way. A program gets it as `DAEMON_TRANSPORT`.
    #[must_use]
    pub fn transport(mut self, transport: TransportType) -> Self {
        self.selection.transports.push(transport);
        self
    }

    /// A file of known failures, as `run --write-baseline` writes it. It is read when the suite runs.
    ///
    /// In a test target, a known failure is shown as ignored. One that passes fails its test, and an entry that matches
    /// no case fails the test `baseline`, as does a client that has lost a transport or a feature. With `WRITE_BASELINE=1` in its environment, `cargo test` runs all cases to
    /// create or update the file.
    #[must_use]
    pub fn baseline(self, path: impl Into<PathBuf>) -> Self {
        Self { baseline: Some(path.into()), ..self }
    }

    /// The edition of the contract to check. By default it is the baseline's, or without one the latest.
    ///
    /// In a test target, `CONFORMANCE_CONTRACT=N` in the environment overrides it.
    #[must_use]
    pub fn contract(self, edition: u32) -> Self {
        Self { contract: Some(edition.to_string().parse().map_err(Error::new)), ..self }
    }

    /// Whether to run the cases that take real seconds too; `false` by default.
    ///
    /// In a test target they are otherwise ignored, and `CONFORMANCE_LONG=1` or `=0` in the environment overrides this.
    #[must_use]
    pub fn long(self, long: bool) -> Self {
        Self { selection: Selection { long, ..self.selection }, ..self }
    }

    /// How long a step may wait without progress; 5 seconds by default. Only a failing case waits that long.
    #[must_use]
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { setup: Setup { deadline, ..self.setup }, ..self }
    }

    /// The most cases at once, waiting or not. By default, cores and memory decide. In a test target, `--test-threads`
    /// overrides it.
    #[must_use]
    pub fn jobs(self, jobs: usize) -> Self {
        Self { setup: Setup { jobs: Some(jobs.max(1)), ..self.setup }, ..self }
    }

    /// Uses the real daemon at `url`, and skips the cases that script the fake. The run changes only what it has made.
    #[must_use]
    pub fn daemon(self, url: impl Into<String>, token: Option<&str>) -> Self {
        Self { real: Some(RealDaemon::new(&url.into(), token)), ..self }
    }

    /// Whether to run the cases that send prompts to a real daemon's model too; `false` by default.
    #[must_use]
    pub fn allow_prompts(self, allow_prompts: bool) -> Self {
        Self { allow_prompts, ..self }
    }

    /// Whether results show all that a real daemon says, which may be private; `false` by default.
    #[must_use]
    pub fn show_values(self, show_values: bool) -> Self {
        Self { show_values, ..self }
    }

    /// Runs the cases whose names `select` accepts, and returns their results in the order of their names.
    ///
    /// # Errors
    /// If a scenario is bad, the edition is unknown, the driver won't start, no case is selected, a real daemon is
    /// busy or gone, or the baseline is stale.
    pub async fn run(&self, select: impl Fn(&str) -> bool) -> Result<Vec<CaseResult>, Error> {
        let mut plan = self.plan_with_notes()?;
        plan.retain(|case| select(&case.name));
        if plan.cases().is_empty() {
            return Err(Error::new("no case is selected"));
        }
        let (runner, FinishedRun { mut results, unmatched: mut stale, .. }) =
            plan.complete().await?;
        if let Some(why) = runner.halt_reason() {
            return Err(Error::new(why));
        }
        results.sort_by(|a, b| a.name().cmp(b.name()));
        stale.extend(results.iter().filter_map(|result| result.stale.clone()));
        if stale.is_empty() { Ok(results) } else { Err(Error::new(stale.join("\n"))) }
    }

    /// The names of the cases that [`run`](Self::run) would play and not skip.
    ///
    /// # Errors
    /// If a scenario is bad, the edition is unknown, or the driver won't start.
    pub async fn playable(&self) -> Result<Vec<String>, Error> {
        let plan = self.plan_with_notes()?;
        let runner = plan.start().await?;
        runner.close();
        let playable = plan.cases().iter().filter(|case| runner.skip_reason(case).is_none());
        Ok(playable.map(|case| case.name.clone()).collect())
    }

    /// The `main` of a test target with `harness = false`, for `cargo test` and `cargo nextest`.
    ///
    /// Each case is a test. A broken SHOULD fails it, and a case that doesn't apply is ignored.
    pub fn test_main(self) -> ExitCode {
        let code = test_target::main(self);
        code.and_then(|code| text::check_stdout().map(|()| code)).unwrap_or_else(|it| it.report())
    }

    /// Also says on stderr which of the user's cases are left out, since the library writes no report.
    fn plan_with_notes(&self) -> Result<Plan, Error> {
        let plan = Plan::new(self.clone())?;
        for line in plan.left_out_notes(&[]) {
            report::show_err(&format!("left out: {}\n", report::one_line(&line)));
        }
        Ok(plan)
    }
}
