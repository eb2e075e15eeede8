//! Which of the loaded cases a run is meant to cover.

use std::sync::Arc;

use super::Case;
use crate::contract::edition::Edition;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Coverage {
    pub(crate) edition: Edition,
    pub(crate) long: bool,
    /// Whether the subject is a daemon.
    pub(crate) audits: bool,
}

impl Coverage {
    pub(crate) fn includes(self, case: &Case) -> bool {
        self.why_left_out(case).is_none()
    }

    pub(crate) fn why_left_out(self, case: &Case) -> Option<String> {
        match (case.needs.audits, self.audits) {
            (true, false) => Some("for `audit`, which judges a daemon".into()),
            (false, true) => Some("for `run`, which judges a client".into()),
            _ if case.edition > self.edition => {
                Some(format!("newer than edition {}", self.edition))
            }
            _ => (case.long && !self.long).then(|| "long".into()),
        }
    }
}

impl Case {
    /// A filter is a part of a case's name, or the id of its rule.
    pub(crate) fn matches(&self, filter: &str) -> bool {
        self.name.contains(filter) || self.checks_rule(filter)
    }

    pub(crate) fn checks_rule(&self, id: &str) -> bool {
        self.forms().filter_map(Case::rule_id).any(|own| own.eq_ignore_ascii_case(id))
    }
}

/// The order in which to start cases, so that no long or slow one is left to run alone at the end.
pub(crate) fn long_first(cases: &[Arc<Case>]) -> Vec<Arc<Case>> {
    let mut ordered = cases.to_vec();
    ordered.sort_by_key(|case| (!case.long, !case.slow));
    ordered
}
