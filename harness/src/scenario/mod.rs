//! The scenario format: from YAML files to checked cases. `docs/reference/scenarios.md` describes it.

mod check;
mod expand;
pub(crate) mod file;
pub(crate) mod literal;
mod load;
pub(crate) mod many;
mod page_limit;
pub(crate) mod pattern;
pub(crate) mod schema;
mod selection;
mod settings;
pub(crate) mod template;
pub(crate) mod when;
pub(crate) mod yaml;

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::TransportType;
use serde_json::Value;

pub(crate) use self::expand::{MAX_WITHIN_MS, expand};
pub(crate) use self::load::Sources;
pub(crate) use self::selection::{Judged, LeftOut, Selection};
use self::yaml::Source;
use crate::contract::basis::Basis;
pub(crate) use crate::contract::clause::Level;
use crate::contract::clause::{Clause, Rule};
use crate::contract::edition::Edition;
use crate::step::{self, Needs, Role};

/// One row of one scenario, on one transport.
#[derive(Debug, Clone)]
pub(crate) struct Case {
    /// `clause/stem/transport`, or `clause/stem.row/transport`.
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) clause: &'static Clause,
    /// The rule that is checked. A user's scenario need not name one.
    pub(crate) rule: Option<&'static Rule>,
    /// The first edition that runs it.
    pub(crate) edition: Edition,
    /// Whether it takes real seconds.
    pub(crate) long: bool,
    pub(crate) transport: TransportType,
    pub(crate) level: Level,
    /// Whose demand it checks. `None` for a user's own.
    pub(crate) basis: Option<Basis>,
    pub(crate) source: Arc<Source>,
    pub(crate) daemon: fake_daemon::Config,
    pub(crate) timer_ms: Option<u64>,
    pub(crate) slow: bool,
    /// Why a subject in a web page skips it.
    pub(crate) page_limit: Option<page_limit::PageLimit>,
    pub(crate) needs: Needs,
    pub(crate) steps: Vec<PlannedStep>,
    /// The same case as a typed client plays it, or why none can.
    pub(crate) typed: Result<Arc<Case>, String>,
}

impl Case {
    /// The playable forms of this case: for `fetch`, for a typed client, or both.
    pub(crate) fn forms(&self) -> impl Iterator<Item = &Case> {
        self.needs.wrong_kind.is_none().then_some(self).into_iter().chain(self.typed.as_deref())
    }

    pub(crate) fn rule_id(&self) -> Option<&'static str> {
        self.rule.map(|rule| rule.id.as_str())
    }

    /// This case as advice, if it judges a release of qwen-code by a document that may be newer.
    pub(crate) fn as_advice_for(&self, release: &str) -> Option<Self> {
        let rule = self.rule.filter(|_| !self.needs.client)?;
        let (basis, level) = rule.as_advice();
        let is_too_old = rule.citations().any(|(document, _)| document.is_newer_than(release));
        is_too_old.then(|| Self { basis, level, ..self.clone() })
    }

    /// The id and the text of what takes the blame: the rule, or else the whole clause.
    pub(crate) fn demand(&self) -> (&'static str, String) {
        match self.rule {
            Some(rule) => (&rule.id, rule.text.clone()),
            None => (&self.clause.id, self.clause.text()),
        }
    }
}

/// A step that is known to parse, but whose variables are filled in only when it runs.
#[derive(Debug, Clone)]
pub(crate) struct PlannedStep {
    pub(crate) line: usize,
    pub(crate) setup: bool,
    /// Runs only if the transport's `supportsReplay` has this value.
    pub(crate) only_if_replay: Option<bool>,
    /// This step's own deadline, in place of the run's.
    pub(crate) deadline: Option<Duration>,
    pub(crate) role: Role,
    pub(crate) body: Value,
}

impl PlannedStep {
    pub(crate) fn new(line: usize, setup: bool, body: Value) -> Self {
        Self { line, setup, only_if_replay: None, deadline: None, role: Role::default(), body }
    }

    pub(crate) fn name(&self) -> &str {
        step::name_in(&self.body)
    }

    pub(crate) fn runs_if(&self, supports_replay: bool) -> bool {
        self.only_if_replay.is_none_or(|replay| replay == supports_replay)
    }
}
