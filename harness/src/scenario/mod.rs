//! The scenario format: from YAML files to checked cases. `docs/scenarios.md` describes it.

mod check;
mod expand;
pub(crate) mod file;
mod load;
pub(crate) mod pattern;
pub(crate) mod step;
pub(crate) mod template;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use daemon_transport::TransportType;
use serde_json::Value;

pub(crate) use self::expand::expand;
pub(crate) use self::file::Level;
pub(crate) use self::load::load;
use crate::clause::Clause;
use crate::protocol::Feature;
use crate::yaml::Source;

/// One row of one scenario, on one transport.
#[derive(Debug)]
pub(crate) struct Case {
    /// `clause/stem/transport`, or `clause/stem.row/transport`.
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) clause: &'static Clause,
    pub(crate) transport: TransportType,
    pub(crate) level: Level,
    pub(crate) source: Arc<Source>,
    pub(crate) daemon: fake_daemon::Config,
    pub(crate) timer_ms: Option<u64>,
    pub(crate) slow: bool,
    pub(crate) needs: Needs,
    pub(crate) steps: Vec<PlannedStep>,
}

/// A step that is known to parse, but whose variables are filled in only when it runs.
#[derive(Debug, Clone)]
pub(crate) struct PlannedStep {
    pub(crate) line: usize,
    pub(crate) setup: bool,
    /// Runs only if the transport's `supportsReplay` has this value.
    pub(crate) only_if_replay: Option<bool>,
    /// In place of the run's deadline.
    pub(crate) deadline: Option<Duration>,
    pub(crate) body: Value,
}

/// What a case asks of the subject and of the daemon. A case that can't have it is skipped.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    pub(crate) transports: BTreeSet<TransportType>,
    pub(crate) features: BTreeSet<Feature>,
    /// The transport whose `supportsReplay` must be true.
    pub(crate) replay: Option<TransportType>,
    /// Why only the fake daemon will do.
    pub(crate) fake: Option<String>,
    /// Whether it makes the daemon call its model.
    pub(crate) model: bool,
}
