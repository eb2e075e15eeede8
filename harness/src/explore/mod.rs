//! Plays the written scenarios again on a network that is slow or odd. `docs/guide/scenarios.md` describes it.
//!
//! The [`search`] plays each case once, and derives each [`disturbance`] from its traffic. A case with one or two of them
//! is a [`trial`]. If one fails, [`triage`] shrinks it, [`print`](mod@print)s it as a scenario, and confirms that as a [`finding`].

mod disturbance;
mod finding;
mod print;
mod search;
#[cfg(test)]
mod tests;
mod triage;
mod trial;

use std::path::PathBuf;
use std::time::Duration;

use daemon_transport::TransportType;

pub(crate) use self::finding::CONFIRMATIONS;
pub use self::finding::Finding;
pub(crate) use self::search::{DEFAULT_DELAY, Progress, Search, Tally};
use crate::driver::subject::Subject;
use crate::error::Error;
use crate::step::MAX_DELAY_MS;
use crate::suite::{Plan, Suite};

/// Looks for faults that show only when a message is late, as `daemon-conformance explore` does.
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
    suite: Suite,
    search: Search,
}

impl Explorer {
    /// Explores Rust transports.
    pub fn new(subject: Subject) -> Self {
        Self { suite: Suite::new(subject), search: Search::default() }
    }

    /// Explores a program, as [`Suite::for_program`] runs it.
    pub fn for_program(command: impl Into<String>) -> Self {
        Self { suite: Suite::for_program(command), search: Search::default() }
    }

    /// Decides the order of the runs, and so which are made if not all are; 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.search.seed = seed;
        self
    }

    /// The most disturbed runs. By default, there is one for each single disturbance, and 1000 for pairs.
    #[must_use]
    pub fn cases(mut self, cases: usize) -> Self {
        self.search.runs = Some(cases);
        self
    }

    /// How late a message is: 1.2 seconds by default, and at most 5.
    #[must_use]
    pub fn delay(mut self, delay: Duration) -> Self {
        self.search.delay =
            delay.clamp(Duration::from_millis(1), Duration::from_millis(MAX_DELAY_MS));
        self
    }

    /// Explores only the cases whose names contain this, or that check the rule with this id.
    #[must_use]
    pub fn filter(mut self, filter: impl Into<String>) -> Self {
        self.suite.selection.filter = Some(filter.into());
        self
    }

    /// A file or folder to use in place of the built-in scenarios.
    #[must_use]
    pub fn scenarios(self, path: impl Into<PathBuf>) -> Self {
        Self { suite: self.suite.scenarios(path), ..self }
    }

    /// A file or folder to explore beside the other scenarios.
    #[must_use]
    pub fn add_scenarios(self, path: impl Into<PathBuf>) -> Self {
        Self { suite: self.suite.add_scenarios(path), ..self }
    }

    /// Explores only this transport, and any others named in the same way.
    #[must_use]
    pub fn transport(self, transport: TransportType) -> Self {
        Self { suite: self.suite.transport(transport), ..self }
    }

    /// Leaves out the cases of a clause.
    #[must_use]
    pub fn skip_clause(mut self, id: impl Into<String>) -> Self {
        self.search.skipped.push(id.into());
        self
    }

    /// Stops when this many distinct failures are found.
    #[must_use]
    pub fn max_findings(mut self, count: usize) -> Self {
        self.search.max_findings = count.max(1);
        self
    }

    /// How long a step may wait, besides any delay; 5 seconds by default.
    #[must_use]
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { suite: self.suite.deadline(deadline), ..self }
    }

    /// The most cases at once, waiting or not. By default, cores and memory decide.
    #[must_use]
    pub fn jobs(self, jobs: usize) -> Self {
        Self { suite: self.suite.jobs(jobs), ..self }
    }

    /// Returns each distinct failure once.
    ///
    /// # Errors
    /// If a scenario is bad, a skipped clause is unknown, or no case could run.
    pub async fn run(&self) -> Result<Vec<Finding>, Error> {
        let plan = Plan::new(self.suite.clone())?;
        let (runner, mut tally) = (plan.start().await?, Tally::default());
        let searched = self.search.run(&plan, &runner, &mut tally, &mut |_| Ok(())).await;
        runner.close();
        searched.map(|()| tally.findings)
    }
}
