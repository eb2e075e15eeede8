//! Brings a baseline up to date with a run, and writes it.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use wildmatch::WildMatch;

use super::client::Abilities;
use super::{Baseline, BaselineEntry, Client, Expected, FORMAT_VERSION, built_in, current_name};
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::report::{listed, one_line, show};
use crate::run::CaseResult;
use crate::safety::output::{lock_for_update, write_file};
use crate::scenario::yaml::{MAX_FILE_BYTES, Source};
use crate::scenario::{Case, Judged, Selection};
use crate::util::json::name_of;

const BROKEN: [Expected; 2] = [Expected::Fail, Expected::Warn];

impl Baseline {
    /// Changes only what `results`, which are not judged yet, contradict or add. `cases` are all that were loaded. After
    /// an error, the file and `self` are as they were.
    pub(crate) fn rewrite(
        &mut self,
        path: &Path,
        results: &[CaseResult],
        client: &Client,
        cases: &[Arc<Case>],
        selection: &Selection,
    ) -> Result<(), Error> {
        // Another job may have written the file since this run read it.
        let _lock = lock_for_update(path)?;
        let source = Source::read_for_update(path)?;
        let stored = source.as_ref().map(Self::parse).transpose()?;
        let old = stored.as_ref().unwrap_or(self);
        // A file never falls back to an older edition.
        let checked = selection.edition;
        let edition =
            stored.as_ref().and_then(|it| it.edition).map_or(checked, |it| it.max(checked));
        let known = known_to_yaml(&old.updated(results, cases, selection.judged, edition));
        let abilities = client.update(&old.client);
        let client_yaml = client_to_yaml(&abilities);

        // Writing anew loses comments, so the old text is kept where it can be.
        let is_unchanged = old.edition == Some(edition) && known == known_to_yaml(&old.entries);
        let kept =
            source.as_ref().filter(|_| is_unchanged).map(|source| match abilities == old.client {
                true => source.text.clone(),
                false => format!("{}\n{client_yaml}", source.text.trim_end()),
            });
        let source_of = |text| Source { path: path.display().to_string(), text };
        let kept = kept
            .map(source_of)
            .filter(|kept| Self::parse(kept).is_ok_and(|it| it.client == abilities));
        let new = kept.unwrap_or_else(|| {
            let head = "# Known failures, for `daemon-conformance run --baseline`.";
            source_of(format!(
                "{head}\nversion: {FORMAT_VERSION}\nedition: {edition}\n{known}{client_yaml}"
            ))
        });
        if new.text.len() as u64 > MAX_FILE_BYTES {
            return Err(Error::unwritable(path, "it would be larger than the limit of 1 MiB"));
        }
        let rewritten = Self::parse(&new)?;
        if source.is_none_or(|source| source.text != new.text) {
            write_file(path, &new.text)?;
        }
        for lost in client.losses(&old.client) {
            show(&format!(
                "notice: the baseline accepts that the client has lost {}\n",
                one_line(&lost)
            ));
        }
        *self = rewritten;
        Ok(())
    }

    fn updated(
        &self,
        results: &[CaseResult],
        cases: &[Arc<Case>],
        judged: Judged,
        edition: Edition,
    ) -> Vec<BaselineEntry> {
        let mut seen = IndexMap::<String, (&Case, BTreeSet<Expected>)>::new();
        for result in results {
            // An error says nothing of the transport, so only a person may excuse one.
            let outcome = Expected::of(result.outcome).filter(|seen| *seen != Expected::Error);
            let name = current_name(result.name());
            seen.entry(name).or_insert((&result.case, BTreeSet::new())).1.extend(outcome);
        }
        seen.retain(|name, (_, outcomes)| {
            outcomes.iter().any(|it| self.find_entry(name, *it).is_none())
        });

        let (mut entries, mut added) = (self.entries.clone(), IndexMap::new());
        let mut narrowed = BTreeSet::new();
        for (name, (case, outcomes)) in seen {
            // A blocked case never reached its rule, so it disproves nothing.
            let disproves = |entry: &BaselineEntry| {
                outcomes.iter().any(|outcome| *outcome != Expected::Blocked)
                    && !outcomes.iter().any(|outcome| entry.expected().contains(outcome))
            };
            for position in self.globs.owners(&name) {
                if disproves(&entries[position]) && entries[position].except.insert(name.clone()) {
                    narrowed.insert(position);
                }
            }
            if outcomes.iter().any(|outcome| *outcome != Expected::Pass) {
                // Only a change of the rule's level turns `fail` into `warn`, or back. The fault is the same.
                let is_broken = outcomes.is_subset(&BROKEN.into());
                let earlier = BROKEN.iter().find_map(|it| self.find_entry(&name, *it));
                let kept_reason = earlier.filter(|_| is_broken).map(|entry| entry.reason.clone());
                let entry = added.entry((&case.source.path, outcomes.clone(), kept_reason.clone()));
                let entry = entry.or_insert_with(|| BaselineEntry {
                    place: String::new(),
                    patterns: Vec::new(),
                    except: BTreeSet::new(),
                    pinned: outcomes.into_iter().collect(),
                    reason: kept_reason.unwrap_or(format!("Not met yet: {}", case.title)),
                });
                entry.patterns.push(name);
            }
        }

        // A glob may stand for cases that this run didn't load. So it stays, with its exceptions, unless it is about
        // built-in cases and has none left.
        let built_in = LazyCell::new(|| built_in(judged));
        for position in narrowed {
            let BaselineEntry { patterns, except, .. } = &mut entries[position];
            let touched = BTreeSet::from_iter(except.iter().flat_map(|it| self.globs.matching(it)));
            patterns.retain(|pattern| {
                let glob = WildMatch::new(pattern);
                let has = |case: &Arc<Case>| case.edition <= edition && glob.matches(&case.name);
                let is_exhausted = || {
                    let mut own = cases.iter().chain(&*built_in).filter(|case| has(case));
                    built_in.iter().any(has) && own.all(|case| except.contains(&case.name))
                };
                !(except.contains(pattern) || touched.contains(&**pattern) && is_exhausted())
            });
            except.retain(|name| {
                self.globs.matching(name).any(|glob| patterns.iter().any(|it| it == glob))
            });
        }
        entries.retain(|entry| !entry.patterns.is_empty());
        entries.extend(added.into_values());
        entries
    }
}

fn known_to_yaml(entries: &[BaselineEntry]) -> String {
    let mut text = format!("known:{}\n", if entries.is_empty() { " []" } else { "" });
    let item = |name: &String| format!("      - {}\n", quoted(name));
    for entry in entries {
        text += &format!("  - reason: {}\n", quoted(&entry.reason));
        match &entry.pinned.iter().map(name_of).collect::<Vec<_>>()[..] {
            [] => {}
            [one] => text += &format!("    outcome: {one}\n"),
            several => text += &format!("    outcome: [{}]\n", several.join(", ")),
        }
        text += "    cases:\n";
        text.extend(entry.patterns.iter().map(item));
        text += if entry.except.is_empty() { "" } else { "    except:\n" };
        text.extend(entry.except.iter().map(item));
    }
    text
}

fn client_to_yaml(abilities: &Abilities) -> String {
    let lines = abilities.iter().map(|(kind, names)| {
        format!("  {}: [{}]\n", name_of(kind), listed(names.iter().map(|name| quoted(name))))
    });
    let head = (!abilities.is_empty()).then(|| "client:\n".to_owned());
    head.into_iter().chain(lines).collect()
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
