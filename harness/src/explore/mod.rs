//! Generated scenarios. `docs/explore.md` describes them.
//!
//! A seed gives a [`plan`] of actions, which the [`model`] turns into a [`script`] of steps. The [`search`] runs each
//! script as a [`trial`], [`shrink`]s the plan of one that fails, and writes it up as a [`finding`].

mod finding;
mod known;
mod model;
mod plan;
mod script;
mod search;
mod shrink;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use daemon_transport::TransportType;

pub(crate) use self::finding::CONFIRMATIONS;
pub use self::finding::Finding;
use self::model::Setting;
use self::search::Search;
pub(crate) use self::search::{SearchProgress, SearchTally};
use self::trial::TrialRunner;
use crate::contract::built_in::CLIENT_CLAUSES;
use crate::contract::clause::Clause;
use crate::driver::Launcher;
use crate::driver::subject::Subject;
use crate::error::{Error, suggestion};
use crate::run::{DEFAULT_DEADLINE, Runner, Setup};

pub(crate) const DEFAULT_CASES: usize = 1000;

/// Looks for faults with generated scenarios, as `daemon-conformance explore` does.
///
/// ```no_run
/// # async fn example() -> Result<(), daemon_conformance::Error> {
/// use daemon_conformance::{Explorer, Subject};
///
/// let findings = Explorer::new(Subject::reference()).seed(7).cases(200).run().await?;
/// assert!(findings.is_empty(), "{}", findings[0].scenario());
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Explorer {
    launcher: Launcher,
    deadline: Duration,
    scope: SearchScope,
}

/// Which cases to generate, and how many to run at once.
#[derive(Debug, Clone)]
pub(crate) struct SearchScope {
    pub(crate) seed: u64,
    pub(crate) cases: usize,
    /// All of the subject's if empty.
    pub(crate) transports: Vec<TransportType>,
    pub(crate) skipped: Vec<String>,
    pub(crate) jobs: usize,
    pub(crate) max_findings: usize,
    /// Where reports say that the scenarios of findings are.
    pub(crate) folder: PathBuf,
}

impl Explorer {
    /// The ids of the clauses that exploration can blame.
    pub const CLAUSES: &'static [&'static str] = &model::CLAUSES;

    /// Explores Rust transports.
    pub fn new(subject: Subject) -> Self {
        let scope = SearchScope {
            seed: 0,
            cases: DEFAULT_CASES,
            transports: Vec::new(),
            skipped: Vec::new(),
            jobs: crate::util::machine::busy_cases(),
            max_findings: usize::MAX,
            folder: PathBuf::new(),
        };
        Self { launcher: Launcher::Local(subject), deadline: DEFAULT_DEADLINE, scope }
    }

    /// The same seed gives the same scenarios; 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.scope.seed = seed;
        self
    }

    /// How many scenarios to generate, over all transports; 1000 by default.
    #[must_use]
    pub fn cases(mut self, cases: usize) -> Self {
        self.scope.cases = cases;
        self
    }

    /// Explores only this transport, and any others named in the same way.
    #[must_use]
    pub fn transport(mut self, transport: TransportType) -> Self {
        self.scope.transports.push(transport);
        self
    }

    /// Leaves out a clause that is known to fail, and the actions that are there to check it.
    #[must_use]
    pub fn skip_clause(mut self, id: impl Into<String>) -> Self {
        self.scope.skipped.push(id.into());
        self
    }

    /// Stops when this many distinct failures are found.
    #[must_use]
    pub fn max_findings(mut self, count: usize) -> Self {
        self.scope.max_findings = count.max(1);
        self
    }

    /// How long a step may wait; 5 seconds by default.
    #[must_use]
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// How many cases run at once; by default 4 for each core.
    #[must_use]
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.scope.jobs = jobs.max(1);
        self
    }

    /// Returns each distinct failure once, in the order of the cases that met them.
    ///
    /// # Errors
    /// If a skipped clause is unknown, or no case could run.
    pub async fn run(&self) -> Result<Vec<Finding>, Error> {
        let runner = Setup {
            deadline: self.deadline,
            jobs: Some(self.scope.jobs),
            ..Setup::new(self.launcher.clone())
        }
        .start()
        .await?;
        let mut tally = SearchTally::default();
        self.scope.search(runner, &mut tally, |_| Ok(())).await?;
        Ok(tally.findings)
    }
}

impl SearchScope {
    pub(crate) async fn search(
        &self,
        runner: Arc<Runner>,
        tally: &mut SearchTally,
        report: impl FnMut(SearchProgress<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if !runner.has_fetch() {
            return Err(Error::new("no case ran: exploring needs a subject with `fetch`"));
        }
        let skipped = self.skipped_clauses()?;
        let wanted = |transport: &TransportType| {
            runner.transports().contains(transport)
                && (self.transports.is_empty() || self.transports.contains(transport))
        };
        let settings: Vec<Setting> = TransportType::ALL
            .into_iter()
            .filter(wanted)
            .map(|transport| Setting {
                transport,
                replays: runner.replays(transport) && transport != TransportType::AcpWs,
                skipped: skipped.clone(),
            })
            .collect();
        if settings.is_empty() {
            return Err(Error::new("no case ran: the subject has none of the chosen transports"));
        }
        if self.cases == 0 {
            return Err(Error::new("no case ran: the number of cases is 0"));
        }
        let Self { seed, cases, jobs, max_findings, .. } = *self;
        let trials = TrialRunner::new(runner, jobs.min(tokio::sync::Semaphore::MAX_PERMITS));
        Search { trials, settings, seed, cases, max_findings, folder: self.folder.clone() }
            .run(tally, report)
            .await
    }

    fn skipped_clauses(&self) -> Result<BTreeSet<&'static str>, Error> {
        let clause = |id: &String| {
            Clause::named(id).map(|clause| clause.id.as_str()).ok_or_else(|| {
                let known = CLIENT_CLAUSES.iter().map(|clause| &clause.id);
                Error::new(format!("can't skip the unknown clause `{id}`{}", suggestion(id, known)))
            })
        };
        let skipped: BTreeSet<_> = self.skipped.iter().map(clause).collect::<Result<_, _>>()?;
        if model::CLAUSES.iter().all(|clause| skipped.contains(clause)) {
            return Err(Error::new("no case ran: every clause that is explored is skipped"));
        }
        Ok(skipped)
    }
}
