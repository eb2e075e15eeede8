//! `daemon-conformance run`.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::pin::pin;
use std::sync::Arc;
use std::time::SystemTime;

use futures::{FutureExt, StreamExt};
use tokio_util::sync::CancellationToken;

use super::files::FileOptions;
use super::signals::interrupted_again;
use super::subject::SubjectOptions;
use super::{interrupted, show};
use crate::baseline::{Baseline, Client};
use crate::contract::clause::Origin;
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::report::{self, Progress, Scope, Verdict, shell_word};
use crate::run::{ACP_PATH, CaseResult, Outcome, PlainAcp, RealDaemon, Runner};
use crate::scenario::{self, Case, Coverage, Sources};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub(super) subject: SubjectOptions,
    /// The edition of the contract to check [default: the baseline's, or else the latest]
    #[arg(long, value_name = "EDITION")]
    pub(super) contract: Option<Edition>,
    #[command(flatten)]
    pub(super) cases: CaseOptions,
    /// Use this real daemon, and skip the scenarios that script the fake one
    #[arg(long, value_name = "URL", conflicts_with = "no_token")]
    pub(super) daemon: Option<String>,
    /// The real daemon's token
    #[arg(long, env = "DAEMON_TOKEN", hide_env_values = true)]
    pub(super) token: Option<String>,
    /// Also run the scenarios that send prompts to the real daemon's model
    #[arg(long, requires = "daemon")]
    pub(super) allow_prompts: bool,
    /// Set for an audit by ACP's rules alone.
    #[arg(skip)]
    pub(super) acp: Option<PlainAcp>,
}

/// Which cases are run, and what is made of their results.
#[derive(clap::Args)]
pub(super) struct CaseOptions {
    /// Only cases whose names contain this, or that check the rule with this id
    filter: Option<String>,
    #[command(flatten)]
    pub(super) sources: Sources,
    /// Also run the cases that take real seconds, for about three minutes in all
    #[arg(long)]
    long: bool,
    /// Run every case this many times
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Fail on a broken SHOULD too
    #[arg(long)]
    strict: bool,
    /// Show all that a real daemon says, which may be private, and not only what the run made
    #[arg(long, requires = "daemon")]
    show_values: bool,
    #[command(flatten)]
    files: FileOptions,
}

pub(super) async fn run(arguments: Arguments) -> Result<bool, Error> {
    let real = arguments.real_daemon()?;
    let url = real.as_ref().map(|real| real.address.url.clone());
    let CaseOptions { files, sources, long, .. } = &arguments.cases;
    let loaded = sources.load()?;
    let mut baseline = files.read_baseline()?;
    let edition = arguments.contract.unwrap_or(baseline.edition());
    let coverage = Coverage { edition, long: *long, audits: sources.audits };
    let (cases, left_out) = arguments.select(&loaded, coverage)?;
    files.check_writable([sources.files(), arguments.subject.driver_files()].concat())?;
    show(&left_out);
    let mut scope = arguments.scope(edition, &cases);

    let mut interruption = pin!(interrupted());
    let runner = tokio::select! {
        biased;
        () = &mut interruption => return Err(Error::new("interrupted")),
        runner = arguments.subject.start(real) => runner?,
    };
    // A baseline that is about to be rewritten needs the results as they are.
    let judge = files.write_baseline.is_none().then_some(&baseline);
    let mut results = arguments.play(&runner, &cases, judge, interruption).await;
    let unfinished = arguments.planned(&cases) - results.len();
    let no_verdict = runner.no_verdict(&results, unfinished);

    let skipped = results.iter().filter(|result| result.outcome == Outcome::Skip);
    let skips: HashMap<_, _> = skipped.map(|result| (result.name(), &result.message)).collect();
    scope.left_out = sources.left_out(&loaded, |case| {
        arguments
            .why_left_out(case, coverage)
            .or_else(|| skips.get(&*case.name).map(|&it| it.clone()))
    });

    let client = Client::of(&runner, |transport| arguments.subject.wants(transport));
    let mut recorded = Ok(());
    if let Some(path) = &files.write_baseline {
        match no_verdict {
            None => recorded = baseline.rewrite(path, &results, &client, &loaded, edition),
            Some(_) => show("notice: without a verdict, the baseline is not written\n"),
        }
        results.iter_mut().for_each(|result| baseline.judge(result));
    }
    let verdict = Verdict {
        subject: runner.subject_name(),
        daemon: runner.identity(),
        audits: sources.audits,
        scope,
        results: &results,
        unmatched: baseline.unmatched(&client, &loaded),
        unfinished,
        no_verdict,
        rerun: &|result| arguments.rerun(result, edition, url.as_deref()),
    };
    let written = files.write_reports(&verdict);
    show(&report::summary(&verdict));
    recorded.and(written)?;
    verdict.no_verdict.as_ref().map_or(Ok(verdict.conforms()), |why| Err(Error::new(why)))
}

impl Arguments {
    /// The cases to run, and a line for each reason why cases that match the filters are left out.
    fn select(
        &self,
        loaded: &[Arc<Case>],
        coverage: Coverage,
    ) -> Result<(Vec<Arc<Case>>, String), Error> {
        let wanted = loaded.iter().filter(|case| {
            case.needs.audits == coverage.audits
                && self.is_chosen(case)
                && self.has_wanted_rule(case)
        });
        let (cases, others): (Vec<_>, Vec<_>) =
            wanted.cloned().partition(|case| coverage.includes(case));
        let (edition, latest) = (coverage.edition, Edition::LATEST);
        let later = others.iter().filter(|case| case.edition > edition).count();
        let whose = if self.contract.is_some() { "" } else { "the baseline's " };
        let reasons = [
            (later, format!("newer than {whose}edition {edition}; --contract {latest} runs them")),
            (others.len() - later, "long; --long runs them".into()),
        ];
        let reasons = reasons.iter().filter(|(count, _)| *count > 0);
        let left_out: String =
            reasons.map(|(count, reason)| format!("{count} left out: {reason}\n")).collect();
        if !cases.is_empty() {
            return Ok((cases, left_out));
        }
        let own = self.cases.sources.left_out(loaded, |case| self.why_left_out(case, coverage));
        let own: String = own.iter().map(|line| format!("left out: {line}\n")).collect();
        let list = if self.cases.sources.audits { "list --audit" } else { "list" };
        let head = match others.is_empty() {
            true => format!("no case matches; `daemon-conformance {list}` shows their names"),
            false => "no case is left to run".into(),
        };
        Err(Error::new(format!("{head}\n{left_out}{own}").trim_end()))
    }

    fn is_chosen(&self, case: &Case) -> bool {
        self.subject.wants(case.transport) && self.cases.filter.iter().all(|it| case.matches(it))
    }

    fn has_wanted_rule(&self, case: &Case) -> bool {
        self.acp.is_none() || case.rule.is_some_and(|rule| rule.from == Origin::Acp)
    }

    fn why_left_out(&self, case: &Case, coverage: Coverage) -> Option<String> {
        if !self.is_chosen(case) {
            // Filters leave out most of a suite, and the headline says so. Only added scenarios need a note.
            let is_worth_noting = !self.cases.sources.add_scenarios.is_empty();
            return is_worth_noting.then(|| "not chosen by the filter or --transport".into());
        }
        let rules = "--rules acp checks only rules that have `from: acp`";
        coverage.why_left_out(case).or_else(|| (!self.has_wanted_rule(case)).then(|| rules.into()))
    }

    fn scope(&self, edition: Edition, cases: &[Arc<Case>]) -> Scope {
        Scope {
            filter_is_rule: self.cases.filter.iter().any(|id| cases[0].checks_rule(id)),
            left_out: Vec::new(),
            edition,
            filter: self.cases.filter.clone(),
            transports: self.subject.pace.transports.clone(),
            scenarios: self.cases.sources.scenarios.clone(),
            only_acp_rules: self.acp.is_some(),
            long: self.cases.long,
            strict: self.cases.strict,
            rounds: self.cases.repeat.get(),
            began: SystemTime::now(),
        }
    }

    fn planned(&self, cases: &[Arc<Case>]) -> usize {
        cases.len().saturating_mul(self.cases.repeat.get())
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
        let rounds = scenario::long_first(cases).into_iter().cycle().take(self.planned(cases));
        let rounds = rounds.take_while(|_| !stopping.is_cancelled());
        let stopped = interruption.then(async |()| {
            stopping.cancel();
            if self.daemon.is_some() {
                report::show_err(
                    "Letting the running cases remove their sessions. Interrupt again to stop now.\n",
                );
                interrupted_again().await;
            }
        });
        let mut progress = Progress::new(cases.len(), self.cases.repeat.get());
        let mut seen = HashSet::new();
        let finishing = runner.run_all(rounds).take_until(stopped);
        let judged = finishing.map(|mut result| {
            if let Some(baseline) = baseline {
                baseline.judge(&mut result);
            }
            let is_new = seen.insert((result.name().to_owned(), result.outcome));
            progress.record(&result, is_new);
            if !is_new {
                result.drop_details();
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

    fn real_daemon(&self) -> Result<Option<RealDaemon>, Error> {
        let Some(url) = &self.daemon else { return Ok(None) };
        Ok(Some(RealDaemon {
            allow_prompts: self.allow_prompts,
            show_values: self.cases.show_values,
            acp: self.acp.clone(),
            ..RealDaemon::new(url, self.token.as_deref())?
        }))
    }

    /// The command that runs one case again. The token is left to the environment.
    fn rerun(&self, result: &CaseResult, edition: Edition, url: Option<&str>) -> String {
        let (audits, acp) = (self.cases.sources.audits, self.acp.as_ref());
        let contract = self.contract.or((edition < Edition::LATEST && !audits).then_some(edition));
        let options = [
            ("--driver", self.subject.driver.clone()),
            (
                "--scenarios",
                self.cases.sources.scenarios.as_ref().map(|path| path.display().to_string()),
            ),
            ("--contract", contract.map(|edition| edition.to_string())),
            ("--deadline-ms", self.subject.unusual_deadline_ms().map(|ms| ms.to_string())),
            ("--daemon", url.map(Into::into)),
            ("--rules", acp.map(|_| "acp".into())),
            ("--acp-path", acp.map(|acp| acp.path.clone()).filter(|path| path != ACP_PATH)),
            ("--mode", acp.and_then(|acp| acp.mode.clone())),
            ("--cwd", acp.and_then(|acp| Some(acp.folder.as_ref()?.display().to_string()))),
        ];
        let verb = if audits { "audit" } else { "run" };
        let mut command = format!("daemon-conformance {verb} {}", shell_word(result.name()));
        command.extend(
            options.iter().filter_map(|(flag, value)| {
                Some(format!(" {flag} {}", shell_word(value.as_ref()?)))
            }),
        );
        command += &self.subject.access_options();
        for path in &self.cases.sources.add_scenarios {
            command += &format!(" --add-scenarios {}", shell_word(&path.display().to_string()));
        }
        let switches = [
            (" --long", self.cases.long),
            (" --strict", self.cases.strict),
            (" --allow-prompts", self.allow_prompts),
        ];
        command.extend(switches.into_iter().filter_map(|(flag, given)| given.then_some(flag)));
        command
    }
}
