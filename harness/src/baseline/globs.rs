//! Matches a name against many globs. A glob is tried only if the name contains its rarest literal substring.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use aho_corasick::AhoCorasick;
use indexmap::IndexMap;
use wildmatch::WildMatch;

#[derive(Debug)]
pub(super) struct Globs {
    /// Finds the globs' literal substrings ("pieces") in a name.
    finder: AhoCorasick,
    /// For each piece, the globs that can't match without it.
    by_piece: Vec<Vec<Glob>>,
}

#[derive(Debug)]
struct Glob {
    text: String,
    matcher: WildMatch,
    /// The indices of the lists that contain this glob.
    owners: Vec<usize>,
}

impl Globs {
    pub(super) fn new<'a>(lists: impl Iterator<Item = &'a [String]>) -> Self {
        let mut owners = IndexMap::<&str, Vec<usize>>::new();
        for (position, list) in lists.enumerate() {
            list.iter().for_each(|text| owners.entry(text).or_default().push(position));
        }
        let mut uses = HashMap::<&str, usize>::new();
        for piece in owners.keys().flat_map(|text| pieces(text)) {
            *uses.entry(piece).or_default() += 1;
        }
        let mut by_piece = IndexMap::<&str, Vec<Glob>>::new();
        for (text, owners) in owners {
            // Every name holds the empty piece.
            let rarest = pieces(text).min_by_key(|piece| (uses[piece], Reverse(piece.len())));
            let glob = Glob { text: text.into(), matcher: WildMatch::new(text), owners };
            by_piece.entry(rarest.unwrap_or_default()).or_default().push(glob);
        }
        // Other kinds of automaton search faster, but take longer to build than all our searches.
        let finder = AhoCorasick::builder()
            .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA))
            .build(by_piece.keys())
            .expect("a file is too small to reach the automaton's limits");
        Self { finder, by_piece: by_piece.into_values().collect() }
    }

    /// The globs that match `name`.
    pub(super) fn matching(&self, name: &str) -> impl Iterator<Item = &str> {
        self.candidates(name).filter(|glob| glob.matcher.matches(name)).map(|glob| &*glob.text)
    }

    /// The positions of the lists that match `name`.
    pub(super) fn owners(&self, name: &str) -> BTreeSet<usize> {
        let matching = self.candidates(name).filter(|glob| glob.matcher.matches(name));
        matching.flat_map(|glob| &glob.owners).copied().collect()
    }

    /// The globs that match none of `names`.
    pub(super) fn unmatched<'a>(&self, names: impl Iterator<Item = &'a str>) -> HashSet<String> {
        let mut left: Vec<Vec<&Glob>> =
            self.by_piece.iter().map(|globs| globs.iter().collect()).collect();
        for name in names {
            for piece in self.pieces_in(name) {
                left[piece].retain(|glob| !glob.matcher.matches(name));
            }
        }
        left.into_iter().flatten().map(|glob| glob.text.clone()).collect()
    }

    fn candidates(&self, name: &str) -> impl Iterator<Item = &Glob> {
        self.pieces_in(name).into_iter().flat_map(|piece| &self.by_piece[piece])
    }

    fn pieces_in(&self, name: &str) -> BTreeSet<usize> {
        self.finder.find_overlapping_iter(name).map(|found| found.pattern().as_usize()).collect()
    }
}

fn pieces(glob: &str) -> impl Iterator<Item = &str> {
    glob.split(['*', '?']).filter(|piece| !piece.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::TestRunner;

    use super::*;

    fn words(letters: &'static [char], most: usize) -> impl Strategy<Value = Vec<String>> {
        vec(vec(select(letters), 0..7).prop_map(String::from_iter), 0..most)
    }

    #[test]
    fn the_answers_are_those_of_trying_every_glob() {
        let inputs = (words(&['a', 'é', '/', '*', '?'], 20), words(&['a', 'é', '/'], 8));
        let checked = TestRunner::deterministic().run(&inputs, |(texts, names)| {
            let globs = Globs::new(texts.chunks(1));
            let matches = |text: &str, name: &str| WildMatch::new(text).matches(name);
            for name in &names {
                let owners = (0..texts.len()).filter(|at| matches(&texts[*at], name));
                prop_assert_eq!(globs.owners(name), owners.collect::<BTreeSet<_>>());
            }
            let dead = texts.iter().filter(|text| !names.iter().any(|name| matches(text, name)));
            let dead: HashSet<_> = dead.cloned().collect();
            prop_assert_eq!(globs.unmatched(names.iter().map(String::as_str)), dead);
            Ok(())
        });
        checked.unwrap();
    }

    #[test]
    fn of_ten_thousand_globs_a_name_is_tried_against_its_own() {
        let texts: Vec<_> = (0..10_000).map(|n| format!("*status-fidelity/*.{n}/*")).collect();
        let globs = Globs::new(texts.chunks(1));
        assert_eq!(globs.candidates("status-fidelity/row.1234/rest").count(), 1);
        assert_eq!(globs.candidates("status-fidelity/row/rest").count(), 0);
    }
}
