//! Which of the loaded cases a run plays, and why it leaves the others out.

use std::fmt;

use daemon_transport::TransportType;

use super::Case;
use crate::contract::clause::Origin;
use crate::contract::edition::Edition;

/// What a case, or a whole run, gives a verdict on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Judged {
    Client,
    Program,
    Daemon,
}

impl Judged {
    /// The command that gives such a verdict.
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Client | Self::Program => "run",
            Self::Daemon => "audit",
        }
    }

    /// That command, with the option that it needs.
    pub(crate) fn usage(self) -> &'static str {
        if self == Self::Program { "run --program" } else { self.command() }
    }
}

impl fmt::Display for Judged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Client => "client",
            Self::Program => "program",
            Self::Daemon => "daemon",
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Selection {
    pub(crate) judged: Judged,
    pub(crate) edition: Edition,
    pub(crate) long: bool,
    /// A part of a case's name, or the id of its rule.
    pub(crate) filter: Option<String>,
    /// All of them if empty.
    pub(crate) transports: Vec<TransportType>,
    pub(crate) only_acp_rules: bool,
}

/// Why a case is not selected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeftOut {
    Filtered,
    Judges(Judged),
    NotAcpRule,
    NewerThan(Edition),
    Long,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Filtered => f.write_str("not chosen by the filter or --transport"),
            Self::Judges(other) => write!(f, "for `{}`, which judges a {other}", other.usage()),
            Self::NotAcpRule => f.write_str("--rules acp checks only rules that have `from: acp`"),
            Self::NewerThan(edition) => write!(f, "newer than edition {edition}"),
            Self::Long => f.write_str("long"),
        }
    }
}

impl Selection {
    /// Every case that judges this, whether long or short.
    pub(crate) fn all(judged: Judged) -> Self {
        Self {
            judged,
            edition: Edition::LATEST,
            long: true,
            filter: None,
            transports: Vec::new(),
            only_acp_rules: false,
        }
    }

    pub(crate) fn has_transport(&self, transport: TransportType) -> bool {
        self.transports.is_empty() || self.transports.contains(&transport)
    }

    pub(crate) fn includes(&self, case: &Case) -> bool {
        self.why_left_out(case).is_none()
    }

    /// The first reason that applies.
    pub(crate) fn why_left_out(&self, case: &Case) -> Option<LeftOut> {
        let matches = |filter: &String| case.name.contains(filter) || case.checks_rule(filter);
        if !self.has_transport(case.transport) || !self.filter.iter().all(matches) {
            Some(LeftOut::Filtered)
        } else if case.judges() != self.judged {
            Some(LeftOut::Judges(case.judges()))
        } else if self.only_acp_rules && case.rule.is_none_or(|rule| rule.from != Origin::Acp) {
            Some(LeftOut::NotAcpRule)
        } else if case.edition > self.edition {
            Some(LeftOut::NewerThan(self.edition))
        } else {
            (case.long && !self.long).then_some(LeftOut::Long)
        }
    }
}

impl Case {
    pub(crate) fn judges(&self) -> Judged {
        match &self.needs {
            needs if needs.audits => Judged::Daemon,
            needs if needs.program => Judged::Program,
            _ => Judged::Client,
        }
    }

    pub(crate) fn checks_rule(&self, id: &str) -> bool {
        self.forms().filter_map(Case::rule_id).any(|own| own.eq_ignore_ascii_case(id))
    }
}
