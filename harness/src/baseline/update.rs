//! Brings a baseline up to date with a run, and writes it.

use std::collections::{BTreeSet, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde_json::json;
use wildmatch::WildMatch;

use super::{Baseline, Entry, Expected, FORMAT_VERSION};
use crate::json::name_of;
use crate::run::CaseResult;

impl Baseline {
    /// Changes only what `results`, which are not judged yet, contradict or add. Names that match no case are dropped
    /// only after a `whole` run. Returns whether anything changed.
    pub(crate) fn update(&mut self, results: &[CaseResult], whole: bool) -> bool {
        let before = self.to_yaml();
        // An error says nothing of the transport, so only a person may excuse one.
        let telling = results.iter().filter_map(|result| {
            Some((result, Expected::of(result.outcome).filter(|seen| *seen != Expected::Error)?))
        });
        let unexpected: HashSet<&str> = telling
            .clone()
            .filter(|(result, seen)| self.accepting(result.name(), *seen).is_none())
            .map(|(result, _)| result.name())
            .collect();
        let mut seen: IndexMap<&str, (BTreeSet<Expected>, Option<&CaseResult>)> = IndexMap::new();
        for (result, outcome) in telling.filter(|(result, _)| unexpected.contains(result.name())) {
            let (outcomes, failure) = seen.entry(result.name()).or_default();
            outcomes.insert(outcome);
            *failure = failure.or((outcome != Expected::Pass).then_some(result));
        }

        let mut entries: Vec<_> =
            self.entries.iter().map(|entry| self.without(entry, &unexpected, whole)).collect();
        entries.retain(|entry| !entry.patterns.is_empty());
        let mut added = IndexMap::new();
        for (outcomes, failure) in seen.into_values() {
            let Some(failure) = failure else { continue };
            let entry = added.entry((&failure.case.source.path, outcomes.clone()));
            let entry = entry.or_insert_with(|| Entry {
                place: String::new(),
                patterns: Vec::new(),
                pinned: outcomes.into_iter().collect(),
                reason: format!("Not met yet: {}", failure.case.title),
            });
            entry.patterns.push(WildMatch::new(failure.name()));
        }
        entries.extend(added.into_values());
        self.entries = entries;
        self.to_yaml() != before
    }

    /// A glob that no longer holds gives way to the names for which it still may.
    fn without(&self, entry: &Entry, unexpected: &HashSet<&str>, whole: bool) -> Entry {
        let patterns = entry.patterns.iter().flat_map(|pattern| {
            let mut names: IndexSet<_> = self.matching(pattern).collect();
            let matched = names.len();
            names.retain(|name| !unexpected.contains(name.as_str()));
            if names.len() == matched && (matched > 0 || !whole) {
                return vec![pattern.clone()];
            }
            names.into_iter().map(|name| WildMatch::new(name)).collect()
        });
        Entry { patterns: patterns.collect(), ..entry.clone() }
    }

    pub(crate) fn to_yaml(&self) -> String {
        let mut text = format!(
            "# Known failures, for `daemon-conformance run --baseline`.\nversion: {FORMAT_VERSION}\nknown:{}\n",
            if self.entries.is_empty() { " []" } else { "" }
        );
        // A JSON string is a YAML one, whatever it holds.
        for entry in &self.entries {
            text += &format!("  - reason: {}\n", json!(entry.reason));
            match &entry.pinned.iter().map(name_of).collect::<Vec<_>>()[..] {
                [] => {}
                [one] => text += &format!("    outcome: {one}\n"),
                several => text += &format!("    outcome: [{}]\n", several.join(", ")),
            }
            text += "    cases:\n";
            text.extend(
                entry.patterns.iter().map(|name| format!("      - {}\n", json!(name.to_string()))),
            );
        }
        text
    }
}
