//! The names and globs of a baseline's entries.

use std::collections::{BTreeSet, HashSet};

use wildmatch::WildMatch;

#[derive(Debug)]
pub(super) struct Globs(Vec<Glob>);

#[derive(Debug)]
struct Glob {
    text: String,
    matcher: WildMatch,
    /// The position of the list that contains this glob.
    owner: usize,
}

impl Globs {
    pub(super) fn new<'a>(lists: impl Iterator<Item = &'a [String]>) -> Self {
        let globs = lists.enumerate().flat_map(|(owner, list)| {
            let glob = move |text: &String| Glob {
                text: text.clone(),
                matcher: WildMatch::new(text),
                owner,
            };
            list.iter().map(glob)
        });
        Self(globs.collect())
    }

    /// The globs that match `name`.
    pub(super) fn matching(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|glob| glob.matcher.matches(name)).map(|glob| &*glob.text)
    }

    /// The positions of the lists that match `name`.
    pub(super) fn owners(&self, name: &str) -> BTreeSet<usize> {
        self.0.iter().filter(|glob| glob.matcher.matches(name)).map(|glob| glob.owner).collect()
    }

    /// The globs that match none of `names`.
    pub(super) fn unmatched<'a>(&self, names: impl Iterator<Item = &'a str>) -> HashSet<String> {
        let names = Vec::from_iter(names);
        let is_unmatched = |glob: &&Glob| !names.iter().any(|name| glob.matcher.matches(name));
        self.0.iter().filter(is_unmatched).map(|glob| glob.text.clone()).collect()
    }
}
