//! Baselines: failures that are known, and don't fail the run. `docs/guide/ci.md` describes them.

mod client;
mod globs;
mod update;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::client::Abilities;
pub(crate) use self::client::Client;
use self::globs::Globs;
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::run::{CaseResult, Known, Outcome};
use crate::scenario::many::Many;
use crate::scenario::yaml::{Source, Spanned, in_any_case, line_of};
use crate::scenario::{Case, Judged, Sources};

const FORMAT_VERSION: u32 = 1;

/// Failures that are known, and don't fail the run.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BaselineFile {
    /// The version of the format: 1.
    #[schemars(with = "Option<u32>")]
    version: Option<Spanned<Value>>,
    /// The edition of the contract that it is for, and that a run with it checks. 1 when left out.
    #[schemars(with = "Option<Edition>")]
    edition: Option<Spanned<Value>>,
    /// What the client could do when the file was written. A client that has lost any of it fails.
    #[serde(default)]
    client: Abilities,
    /// The entries.
    #[schemars(with = "Option<Vec<EntryFields>>")]
    known: Option<Vec<Spanned<EntryFields>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EntryFields {
    /// Case names, or globs in which `*` is any text and `?` any character.
    cases: Many<String>,
    /// Names of cases that its globs no longer stand for.
    except: Option<Many<String>>,
    /// What the cases must end in. When left out: `fail`, `warn` or `blocked`.
    #[serde(default, deserialize_with = "in_any_case")]
    outcome: Option<Many<Expected>>,
    /// Why they don't pass.
    #[schemars(with = "String")]
    reason: Option<String>,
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
    /// `None` for a skip, which neither confirms nor contradicts an entry.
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
struct BaselineEntry {
    /// The file and line.
    place: String,
    patterns: Vec<String>,
    except: BTreeSet<String>,
    pinned: Vec<Expected>,
    reason: String,
}

impl BaselineEntry {
    fn expected(&self) -> &[Expected] {
        if self.pinned.is_empty() {
            &[Expected::Fail, Expected::Warn, Expected::Blocked]
        } else {
            &self.pinned
        }
    }
}

#[derive(Debug)]
pub(crate) struct Baseline {
    path: String,
    /// `None` if there is no file, or an empty one.
    edition: Option<Edition>,
    client: Abilities,
    entries: Vec<BaselineEntry>,
    /// The entries' patterns, each with the positions of the entries that have it.
    globs: Globs,
}

impl Baseline {
    /// The baseline of a run that has no baseline file.
    pub(crate) fn empty() -> Self {
        let (path, edition, client, entries) = Default::default();
        Self { path, edition, client, entries, globs: Globs::new(std::iter::empty()) }
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&Source::read(path)?)
    }

    /// The file that a run is going to update, or `self` if there is none yet.
    pub(crate) fn or_stored_at(self, path: &Path) -> Result<Self, Error> {
        Source::read_for_update(path)?.map_or(Ok(self), |source| Self::parse(&source))
    }

    fn parse(source: &Source) -> Result<Self, Error> {
        let Some(file) = source.parse::<Option<BaselineFile>>()? else { return Ok(Self::empty()) };
        source.check_version(file.version.as_ref(), FORMAT_VERSION)?;
        let edition = file.edition.map_or(Ok(Edition::FIRST), |stated| {
            Edition::deserialize(&stated.value)
                .map_err(|cause| source.error_at(line_of(&stated), cause))
        })?;
        let entries = file.known.into_iter().flatten().map(|entry| {
            let (line, EntryFields { cases, except, outcome, reason }) =
                (line_of(&entry), entry.value);
            let reason = reason.ok_or_else(|| {
                source.error_at(line, "the entry has no `reason`; say why its cases don't pass")
            })?;
            let names = |list: Many<String>| list.0.into_iter().map(|it| current_name(it.trim()));
            Ok(BaselineEntry {
                place: format!("{}:{line}", source.path),
                patterns: names(cases).collect(),
                except: except.into_iter().flat_map(names).collect(),
                pinned: outcome.unwrap_or_default().0,
                reason: reason.trim().to_owned(),
            })
        });
        let entries = entries.collect::<Result<Vec<_>, Error>>()?;
        let globs = Globs::new(entries.iter().map(|entry| &entry.patterns[..]));
        let (path, edition) = (source.path.clone(), Some(edition));
        Ok(Self { path, edition, client: file.client, entries, globs })
    }

    /// The edition that a run checks unless it is told another.
    pub(crate) fn edition(&self) -> Edition {
        self.edition.unwrap_or(Edition::LATEST)
    }

    /// Turns an expected failure into `known`, and marks a result that contradicts the baseline.
    pub(crate) fn judge(&self, result: &mut CaseResult) {
        let Some(outcome) = Expected::of(result.outcome) else { return };
        let name = &current_name(result.name());
        if let Some(entry) = self.find_entry(name, outcome) {
            if outcome != Expected::Pass {
                result.known =
                    Some(Known { observed: result.outcome, reason: entry.reason.clone() });
                result.outcome = Outcome::Known;
            }
        } else if let Some(entry) = self.entries_for(name).next() {
            let place = &entry.place;
            result.stale = match outcome {
                Expected::Pass => Some(format!("{place}: `{name}` passes now; take it out")),
                // An error fails the run anyway, and says nothing about the transport.
                Expected::Error => None,
                _ => {
                    let expected: Vec<_> =
                        entry.expected().iter().map(crate::util::json::name_of).collect();
                    let (expected, actual) = (expected.join("` or `"), result.outcome);
                    Some(format!("{place}: `{name}` ends in `{actual}`, not `{expected}`"))
                }
            };
        }
    }

    /// What is stale whichever cases run: all that the client has lost, and each name or glob that matches no case.
    /// `cases` are all that were loaded, before any filter.
    pub(crate) fn unmatched(
        &self,
        client: &Client,
        cases: &[Arc<Case>],
        judged: Judged,
    ) -> Vec<String> {
        let dead = |cases: &[Arc<Case>]| self.globs.unmatched(cases.iter().map(|it| &*it.name));
        let mut unmatched = dead(cases);
        // `--scenarios` may name a part of the built-in suite, which leaves the rest of it valid.
        if !unmatched.is_empty() {
            unmatched = &unmatched & &dead(&built_in(judged));
        }
        let losses = client.losses(&self.client).into_iter().map(|lost| {
            format!(
                "{}: the client has lost {lost}; if that is meant, write the baseline again",
                self.path
            )
        });
        let advice = "add its scenario to the run, or take it out by hand";
        let patterns = self.entries.iter().flat_map(|BaselineEntry { place, patterns, .. }| {
            let patterns = patterns.iter().filter(|pattern| unmatched.contains(*pattern));
            patterns.map(move |pattern| format!("{place}: `{pattern}` matches no case; {advice}"))
        });
        losses.chain(patterns).collect()
    }

    /// The entries that match this case name, in the order of the file.
    fn entries_for<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a BaselineEntry> {
        let entries = self.globs.owners(name).into_iter().map(|position| &self.entries[position]);
        entries.filter(move |entry| !entry.except.contains(name))
    }

    fn find_entry<'a>(&'a self, name: &'a str, outcome: Expected) -> Option<&'a BaselineEntry> {
        self.entries_for(name).find(|entry| entry.expected().contains(&outcome))
    }
}

/// Stored baselines name some cases of `known.yaml` by `recorded.yaml`, the file that they were in.
fn current_name(name: &str) -> String {
    name.replace("event-shape/recorded.", "event-shape/known.")
}

fn built_in(judged: Judged) -> Vec<Arc<Case>> {
    Sources::default().load(judged).expect("the embedded scenarios are valid")
}
