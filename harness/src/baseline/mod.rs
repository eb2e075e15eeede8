//! Baselines: failures that are known, and don't fail the run. `docs/reports.md` describes them.

mod update;

use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use wildmatch::WildMatch;

use crate::error::Error;
use crate::run::{CaseResult, Known, Outcome};
use crate::scenario::file::Many;
use crate::scenario::{self, Case};
use crate::yaml::{Source, Spanned, line_of, lower_case};

const FORMAT_VERSION: u32 = 1;

/// Failures that are known, and don't fail the run.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BaselineFile {
    /// The version of the format: 1.
    #[schemars(with = "Option<u32>")]
    version: Option<Spanned<Value>>,
    /// The entries.
    #[schemars(with = "Option<Vec<EntryFields>>")]
    known: Option<Vec<Spanned<EntryFields>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EntryFields {
    /// Case names, or globs in which `*` is any text and `?` any character.
    cases: Many<String>,
    /// What the cases must end in. When left out: `fail`, `warn` or `blocked`.
    #[serde(default, deserialize_with = "in_any_case")]
    outcome: Option<Many<Expected>>,
    /// Why they don't pass.
    reason: String,
}

fn in_any_case<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Many<Expected>>, D::Error> {
    serde_json::from_value(lower_case(&Value::deserialize(field)?)).map_err(D::Error::custom)
}

/// An outcome that an entry can expect.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
enum Expected {
    Fail,
    Warn,
    Blocked,
    Error,
    Pass,
}

impl Expected {
    /// A skip says nothing about an entry.
    fn of(outcome: Outcome) -> Option<Self> {
        match outcome {
            Outcome::Fail => Some(Self::Fail),
            Outcome::Warn => Some(Self::Warn),
            Outcome::Blocked => Some(Self::Blocked),
            Outcome::Error => Some(Self::Error),
            Outcome::Pass => Some(Self::Pass),
            Outcome::Skip | Outcome::Known => None,
        }
    }
}

#[derive(Debug, Clone)]
struct Entry {
    /// The file and line.
    place: String,
    patterns: Vec<WildMatch>,
    pinned: Vec<Expected>,
    reason: String,
}

impl Entry {
    fn covers(&self, name: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(name))
    }

    fn expected(&self) -> &[Expected] {
        if self.pinned.is_empty() {
            &[Expected::Fail, Expected::Warn, Expected::Blocked]
        } else {
            &self.pinned
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Baseline {
    entries: Vec<Entry>,
    /// The names that entries may refer to.
    names: Vec<String>,
}

impl Baseline {
    /// A baseline with no entries. `cases` are all that were loaded, before any filter.
    pub(crate) fn empty(cases: &[Arc<Case>]) -> Self {
        Self { entries: Vec::new(), names: cases.iter().map(|case| case.name.clone()).collect() }
    }

    pub(crate) fn read(path: &Path, cases: &[Arc<Case>]) -> Result<Self, Error> {
        let source = Source::read(path)?;
        let file: BaselineFile = source.parse()?;
        source.check_version(file.version.as_ref(), FORMAT_VERSION)?;
        let entries = file.known.into_iter().flatten().map(|entry| Entry {
            place: format!("{}:{}", source.path, line_of(&entry)),
            patterns: entry.value.cases.0.iter().map(|name| WildMatch::new(name.trim())).collect(),
            pinned: entry.value.outcome.unwrap_or_default().0,
            reason: entry.value.reason.trim().to_owned(),
        });
        let mut baseline = Self { entries: entries.collect(), ..Self::empty(cases) };
        // `--scenarios` may name a part of the built-in suite, which leaves the rest of it valid.
        if !baseline.unmatched().is_empty() {
            baseline.names.extend(Self::empty(&scenario::load(None)?).names);
        }
        Ok(baseline)
    }

    /// Turns an expected failure into `known`, and marks a result that contradicts the baseline.
    pub(crate) fn judge(&self, result: &mut CaseResult) {
        let Some(outcome) = Expected::of(result.outcome) else { return };
        let name = result.name();
        if let Some(entry) = self.accepting(name, outcome) {
            if outcome != Expected::Pass {
                result.known =
                    Some(Known { observed: result.outcome, reason: entry.reason.clone() });
                result.outcome = Outcome::Known;
            }
        } else if let Some(entry) = self.entries.iter().find(|entry| entry.covers(name)) {
            let place = &entry.place;
            result.stale = match outcome {
                Expected::Pass => Some(format!("{place}: `{name}` passes now; take it out")),
                // It fails the run by itself, and says nothing of the transport.
                Expected::Error => None,
                _ => {
                    let expected: Vec<_> =
                        entry.expected().iter().map(crate::json::name_of).collect();
                    let (expected, actual) = (expected.join("` or `"), result.outcome);
                    Some(format!("{place}: `{name}` ends in `{actual}`, not `{expected}`"))
                }
            };
        }
    }

    /// A complaint for each name or glob that matches no case.
    pub(crate) fn unmatched(&self) -> Vec<String> {
        let complaints = self.entries.iter().flat_map(|entry| {
            let unmatched =
                entry.patterns.iter().filter(|pattern| self.matching(pattern).next().is_none());
            unmatched.map(|pattern| format!("{}: `{pattern}` matches no case", entry.place))
        });
        complaints.collect()
    }

    fn matching(&self, pattern: &WildMatch) -> impl Iterator<Item = &String> {
        self.names.iter().filter(|name| pattern.matches(name))
    }

    fn accepting(&self, name: &str, outcome: Expected) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.expected().contains(&outcome) && entry.covers(name))
    }
}
