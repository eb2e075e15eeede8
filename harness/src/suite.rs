//! The suite as a library: a `cargo test` target, or results to look at.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use libtest_mimic::{Arguments, Completion, Failed, Trial};

use crate::baseline::{Baseline, Client};
use crate::contract::edition::Edition;
use crate::driver::Launcher;
use crate::driver::subject::Subject;
use crate::error::Error;
use crate::report;
use crate::run::{CaseResult, Outcome, RealDaemon, Runner, Setup};
use crate::safety::{output, text};
use crate::scenario::{self, Case, Coverage, Sources};
use crate::util::runtime;

const CONTRACT_VARIABLE: &str = "CONFORMANCE_CONTRACT";
const LONG_VARIABLE: &str = "CONFORMANCE_LONG";

/// Scenarios, and a subject to run them on.
#[derive(Debug, Clone)]
pub struct Suite {
    setup: Setup,
    /// The real daemon, or what is wrong with its URL or token.
    real: Option<Result<RealDaemon, Error>>,
    sources: Sources,
    baseline: Option<PathBuf>,
    contract: Option<u32>,
    long: bool,
    allow_prompts: bool,
    show_values: bool,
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

    /// The scenarios of `audit`, which judge the daemon at `url`. The run changes only what it has made.
    pub fn audit(url: impl Into<String>, token: Option<&str>) -> Self {
        Self::of(Setup::audit()).daemon(url, token)
    }

    fn of(setup: Setup) -> Self {
        Self {
            sources: Sources { audits: setup.launcher.is_none(), ..Sources::default() },
            setup,
            real: None,
            baseline: None,
            contract: None,
            long: false,
            allow_prompts: false,
            show_values: false,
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
        Self { contract: Some(edition), ..self }
    }

    /// Whether to run the cases that take real seconds too; `false` by default.
    ///
    /// In a test target they are otherwise ignored, and `CONFORMANCE_LONG=1` or `=0` in the environment overrides this.
    #[must_use]
    pub fn long(self, long: bool) -> Self {
        Self { long, ..self }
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
        let Prepared { runner, mut cases, baseline, coverage } = self.prepare().await?;
        let mut stale = baseline.unmatched(&Client::of(&runner, |_| true), &cases);
        cases.retain(|case| coverage.includes(case) && select(&case.name));
        if cases.is_empty() {
            return Err(Error::new("no case is selected"));
        }
        let mut results = self.results(&runner, cases).await;
        if let Some(why) = runner.halt_reason() {
            return Err(Error::new(why));
        }
        results.iter_mut().for_each(|result| baseline.judge(result));
        stale.extend(results.iter().filter_map(|result| result.stale.clone()));
        if stale.is_empty() { Ok(results) } else { Err(Error::new(stale.join("\n"))) }
    }

    /// The names of the cases that [`run`](Self::run) would play and not skip.
    ///
    /// # Errors
    /// If a scenario is bad, the edition is unknown, or the driver won't start.
    pub async fn playable(&self) -> Result<Vec<String>, Error> {
        let Prepared { runner, mut cases, coverage, .. } = self.prepare().await?;
        cases.retain(|case| coverage.includes(case) && runner.skip_reason(case).is_none());
        runner.close();
        Ok(cases.iter().map(|case| case.name.clone()).collect())
    }

    /// The `main` of a test target with `harness = false`, for `cargo test` and `cargo nextest`.
    ///
    /// Each case is a test. A broken SHOULD fails it, and a case that doesn't apply is ignored.
    pub fn test_main(self) -> ExitCode {
        let code = self.with_environment().and_then(Self::run_as_tests);
        code.and_then(|code| text::check_stdout().map(|()| code)).unwrap_or_else(|it| it.report())
    }

    fn with_environment(mut self) -> Result<Self, Error> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let refused =
            |name, value, takes| Error::new(format!("{name} takes {takes}, not `{value}`"));
        if let Some(value) = variable(CONTRACT_VARIABLE) {
            let edition = value.parse().map_err(|_| refused(CONTRACT_VARIABLE, value, "a number"));
            self.contract = Some(edition?);
        }
        match variable(LONG_VARIABLE) {
            None => Ok(self),
            Some(value) if value == "0" || value == "1" => Ok(self.long(value == "1")),
            Some(value) => Err(refused(LONG_VARIABLE, value, "0 or 1")),
        }
    }

    fn run_as_tests(mut self) -> Result<ExitCode, Error> {
        let mut arguments = Arguments::from_args();
        self.setup.jobs = arguments.test_threads.map(|threads| threads.max(1)).or(self.setup.jobs);
        let runtime = runtime::handle()?;
        // Under nextest, each case is a process, and they would all write at once.
        if let Some(path) = self.baseline.as_ref().filter(|_| !arguments.list && !arguments.exact)
            && std::env::var_os("WRITE_BASELINE").is_some_and(|value| value == "1")
        {
            return runtime.block_on(self.write_baseline(path));
        }
        let Prepared { runner, mut cases, baseline, coverage } =
            runtime.block_on(self.prepare())?;
        let unmatched = baseline.unmatched(&Client::of(&runner, |_| true), &cases);
        cases.retain(|case| Coverage { long: true, ..coverage }.includes(case));
        if cases.iter().all(|case| runner.skip_reason(case).is_some()) {
            return Err(Error::new("no case applies to the subject"));
        }
        let baseline = Arc::new(baseline);
        // nextest learns from the listing what is ignored. Only a test that runs can show why.
        let flag_skips = arguments.list || arguments.ignored;
        let trial = |case: &Case| Trial::test(case.name.clone(), || Ok(()));
        let chosen = cases.iter().filter(|it| {
            !flag_skips && coverage.includes(it) && !arguments.is_filtered_out(&trial(it))
        });
        runner.announce_prompts(chosen.cloned());
        let mut trials = Vec::new();
        for case in scenario::long_first(&cases) {
            let left_out = !coverage.includes(&case);
            let flagged = flag_skips && (left_out || runner.skip_reason(&case).is_some());
            let (runner, baseline) = (runner.clone(), baseline.clone());
            let trial = Trial::ignorable_test(report::one_line(&case.name), move || {
                if left_out {
                    return Ok(Completion::ignored_with(format!(
                        "long; {LONG_VARIABLE}=1 runs it"
                    )));
                }
                let mut result = runtime.block_on(runner.run(&case));
                baseline.judge(&mut result);
                completion(&result)
            });
            trials.push(trial.with_ignored_flag(flagged));
        }
        trials.extend(self.baseline.is_some().then(|| {
            Trial::test("baseline", move || {
                let lines = Vec::from_iter(unmatched.iter().map(|it| report::one_line(it)));
                if lines.is_empty() { Ok(()) } else { Err(lines.join("\n").into()) }
            })
        }));
        // A thread only waits for its case, which the runner starts when there is room.
        arguments.test_threads.get_or_insert(runner.capacity());
        let conclusion = libtest_mimic::run(&arguments, trials);
        runner.close();
        Ok(conclusion.exit_code())
    }

    async fn write_baseline(&self, path: &Path) -> Result<ExitCode, Error> {
        output::check_outputs([path], &self.sources.files())?;
        let suite = Self { baseline: path.exists().then(|| path.into()), ..self.clone() };
        let Prepared { runner, cases, mut baseline, coverage } = suite.prepare().await?;
        let covered = cases.iter().filter(|case| coverage.includes(case)).cloned();
        let covered = Vec::from_iter(covered);
        let (planned, mut results) = (covered.len(), self.results(&runner, covered).await);
        if let Some(why) = runner.no_verdict(&results, planned - results.len()) {
            return Err(Error::new(format!("no verdict, so the baseline is not written: {why}")));
        }
        let client = Client::of(&runner, |_| true);
        baseline.rewrite(path, &results, &client, &cases, coverage.edition)?;
        results.iter_mut().for_each(|result| baseline.judge(result));
        let failures: Vec<_> =
            results.iter().filter_map(|result| completion(result).err()).collect();
        failures.iter().filter_map(Failed::message).for_each(report::show);
        let unmatched = baseline.unmatched(&client, &cases);
        if !unmatched.is_empty() {
            return Err(Error::new(unmatched.join("\n")));
        }
        report::show(&(report::one_line(&format!("{} is up to date", path.display())) + "\n"));
        Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    async fn results(&self, runner: &Arc<Runner>, cases: Vec<Arc<Case>>) -> Vec<CaseResult> {
        let mut results: Vec<_> = runner.run_all(scenario::long_first(&cases)).collect().await;
        runner.close();
        results.sort_by(|a, b| a.name().cmp(b.name()));
        results
    }

    async fn prepare(&self) -> Result<Prepared, Error> {
        let cases = self.sources.load()?;
        let baseline = self.baseline.as_deref().map_or(Ok(Baseline::empty()), Baseline::read)?;
        let edition = self.contract.map_or(Ok(baseline.edition()), |it| it.to_string().parse());
        let (edition, audits) = (edition.map_err(Error::new)?, self.sources.audits);
        let coverage = Coverage { edition, long: self.long, audits };
        for line in self.sources.left_out(&cases, |case| coverage.why_left_out(case)) {
            report::show_err(&format!("left out: {}\n", report::one_line(&line)));
        }
        let (allow_prompts, show_values) = (self.allow_prompts, self.show_values);
        let real = self.real.clone().transpose()?;
        let real = real.map(|real| RealDaemon { allow_prompts, show_values, ..real });
        let runner = Setup { real, ..self.setup.clone() }.start().await?;
        Ok(Prepared { runner, cases, baseline, coverage })
    }
}

struct Prepared {
    runner: Arc<Runner>,
    /// All that were loaded.
    cases: Vec<Arc<Case>>,
    baseline: Baseline,
    coverage: Coverage,
}

fn completion(result: &CaseResult) -> Result<Completion, Failed> {
    for notice in result.notices() {
        report::show_err(
            &(report::one_line(&format!("notice: {}: {notice}", result.name())) + "\n"),
        );
    }
    let ignored = |why: &str| Ok(Completion::ignored_with(report::one_line(why)));
    let stale =
        result.stale.as_ref().map(|stale| format!("stale baseline: {}\n", report::one_line(stale)));
    match (result.outcome, &result.known) {
        (Outcome::Pass, _) => stale.map_or(Ok(Completion::Completed), |stale| Err(stale.into())),
        (Outcome::Skip, _) => ignored(&result.message),
        (_, Some(known)) => ignored(&format!("known: {}", known.reason)),
        _ => {
            let Case { edition, long, .. } = &*result.case;
            let mut rerun = String::new();
            rerun.extend(
                (*edition > Edition::FIRST).then(|| format!("{CONTRACT_VARIABLE}={edition} ")),
            );
            rerun.extend(long.then(|| format!("{LONG_VARIABLE}=1 ")));
            rerun += &format!("cargo test {}", report::shell_word(result.name()));
            Err((stale.unwrap_or_default() + &report::failure(result, &rerun)).into())
        }
    }
}
