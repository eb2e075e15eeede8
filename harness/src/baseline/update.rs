//! Brings a baseline up to date with a run, and writes it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use wildmatch::WildMatch;

use super::{Baseline, Entry, Expected, FORMAT_VERSION};
use crate::error::Error;
use crate::json::name_of;
use crate::run::CaseResult;

impl Baseline {
    /// Changes only what `results`, which are not judged yet, contradict or add. Names that match no case are dropped
    /// only after a `whole` run.
    pub(crate) fn rewrite(
        &mut self,
        path: &Path,
        results: &[CaseResult],
        whole: bool,
    ) -> Result<(), Error> {
        let before = self.to_yaml();
        self.update(results, whole);
        let after = self.to_yaml();
        // Writing loses comments, so it is done only for a reason.
        if after == before && path.exists() {
            return Ok(());
        }
        std::fs::write(path, after).map_err(|cause| Error::unwritable(path, cause))
    }

    fn update(&mut self, results: &[CaseResult], whole: bool) {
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

    fn to_yaml(&self) -> String {
        let mut text = format!(
            "# Known failures, for `daemon-conformance run --baseline`.\nversion: {FORMAT_VERSION}\nknown:{}\n",
            if self.entries.is_empty() { " []" } else { "" }
        );
        for entry in &self.entries {
            text += &format!("  - reason: {}\n", quoted(&entry.reason));
            match &entry.pinned.iter().map(name_of).collect::<Vec<_>>()[..] {
                [] => {}
                [one] => text += &format!("    outcome: {one}\n"),
                several => text += &format!("    outcome: [{}]\n", several.join(", ")),
            }
            text += "    cases:\n";
            text.extend(
                entry
                    .patterns
                    .iter()
                    .map(|name| format!("      - {}\n", quoted(&name.to_string()))),
            );
        }
        text
    }
}

/// A JSON string is a YAML one, once the characters that only JSON allows are escaped too.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    serde_json::json!(text).to_string().chars().map(escaped).collect()
}
