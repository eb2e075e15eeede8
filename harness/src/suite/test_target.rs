//! A suite as a `cargo test` target, in which each case is a test.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use super::Suite;
use super::plan::in_starting_order;
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::report;
use crate::run::{CaseResult, Outcome};
use crate::safety::output;
use crate::scenario::{Case, LeftOut};
use crate::util::runtime;

const CONTRACT_VARIABLE: &str = "CONFORMANCE_CONTRACT";
const LONG_VARIABLE: &str = "CONFORMANCE_LONG";

pub(super) fn main(suite: Suite) -> Result<ExitCode, Error> {
    let (mut suite, arguments) = (with_environment(suite)?, Arguments::from_args());
    if let Some(threads) = arguments.test_threads {
        suite = suite.jobs(threads);
    }
    // Under nextest, each case is a process, and they would all write at once.
    if let Some(path) = suite.baseline.clone().filter(|_| !arguments.list && !arguments.exact)
        && std::env::var_os("WRITE_BASELINE").is_some_and(|value| value == "1")
    {
        return runtime::handle()?.block_on(write_baseline(suite, &path));
    }
    run_as_tests(suite, arguments)
}

fn with_environment(mut suite: Suite) -> Result<Suite, Error> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let refused = |name, value, takes| Error::new(format!("{name} takes {takes}, not `{value}`"));
    if let Some(value) = variable(CONTRACT_VARIABLE) {
        let edition = value.parse().map_err(|_| refused(CONTRACT_VARIABLE, value, "a number"));
        suite = suite.contract(edition?);
    }
    match variable(LONG_VARIABLE) {
        None => Ok(suite),
        Some(value) if value == "0" || value == "1" => Ok(suite.long(value == "1")),
        Some(value) => Err(refused(LONG_VARIABLE, value, "0 or 1")),
    }
}

fn run_as_tests(suite: Suite, mut arguments: Arguments) -> Result<ExitCode, Error> {
    let (runtime, plan) = (runtime::handle()?, Arc::new(suite.plan_with_notes()?));
    let runner = runtime.block_on(plan.start())?;
    // A long case that is left out is still listed, as an ignored test.
    let listed = plan.cases().iter().chain(plan.left_out_as(LeftOut::Long));
    let listed = in_starting_order(listed.cloned().collect());
    if listed.iter().all(|case| runner.skip_reason(case).is_some()) {
        return Err(Error::new("no case applies to the subject"));
    }
    // nextest learns from the listing what is ignored. Only a test that runs can show why.
    let flag_skips = arguments.list || arguments.ignored;
    let trial = |case: &Case| Trial::test(case.name.clone(), || Ok(()));
    let chosen =
        plan.cases().iter().filter(|it| !flag_skips && !arguments.is_filtered_out(&trial(it)));
    runner.announce_prompts(chosen.cloned());
    let mut trials = Vec::new();
    for case in listed {
        let left_out = !plan.selection.includes(&case);
        let flagged = flag_skips && (left_out || runner.skip_reason(&case).is_some());
        let (runner, plan) = (runner.clone(), plan.clone());
        let trial = Trial::ignorable_test(report::one_line(&case.name), move || {
            if left_out {
                return Ok(Completion::ignored_with(format!("long; {LONG_VARIABLE}=1 runs it")));
            }
            let mut result = runtime.block_on(runner.run(&case));
            plan.judge(&mut result);
            completion(&result)
        });
        trials.push(trial.with_ignored_flag(flagged));
    }
    if suite.baseline.is_some() {
        let lines = Vec::from_iter(plan.unmatched(&runner).iter().map(|it| report::one_line(it)));
        trials.push(Trial::test("baseline", move || {
            if lines.is_empty() { Ok(()) } else { Err(lines.join("\n").into()) }
        }));
    }
    // A thread only waits for its case, which the runner starts when there is room.
    arguments.test_threads.get_or_insert(runner.capacity());
    let conclusion = libtest_mimic::run(&arguments, trials);
    runner.close();
    Ok(conclusion.exit_code())
}

async fn write_baseline(suite: Suite, path: &Path) -> Result<ExitCode, Error> {
    output::check_outputs([path], &suite.sources.files())?;
    let suite = Suite { baseline: None, write_baseline: Some(path.into()), ..suite };
    let (_, run) = suite.plan_with_notes()?.complete().await?;
    if let Some(why) = run.no_verdict {
        return Err(Error::new(format!("no verdict, so the baseline is not written: {why}")));
    }
    run.write_error.map_or(Ok(()), Err)?;
    let failures = Vec::from_iter(run.results.iter().filter_map(|it| completion(it).err()));
    failures.iter().filter_map(Failed::message).for_each(report::show);
    if !run.unmatched.is_empty() {
        return Err(Error::new(run.unmatched.join("\n")));
    }
    report::show(&(report::one_line(&format!("{} is up to date", path.display())) + "\n"));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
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
