//! Finds scenario files, on disk or in the binary, and turns them into cases.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::{Case, expand};
use crate::clause::Clause;
use crate::error::Error;
use crate::yaml::Source;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// The cases of a file or folder, or else the built-in ones, in the contract's order. Reports all bad files at once.
pub(crate) fn load(path: Option<&Path>) -> Result<Vec<Arc<Case>>, Error> {
    match path {
        Some(path) => cases_of(on_disk(path)),
        None => cases_of(built_in(&BUILT_IN).into_iter().map(Ok).collect()),
    }
}

fn cases_of(sources: Vec<Result<Source, Error>>) -> Result<Vec<Arc<Case>>, Error> {
    let (mut cases, mut errors) = (Vec::new(), Vec::new());
    for source in sources {
        match source.and_then(expand) {
            Ok(more) => cases.extend(more),
            Err(error) => errors.push(error.to_string()),
        }
    }
    let mut paths = HashMap::new();
    for case in &cases {
        if let Some(first) = paths.insert(&case.name, &case.source.path) {
            errors.push(format!(
                "{}: {first} also has a case `{}`; rename one file",
                case.source.path, case.name
            ));
        }
    }
    if !errors.is_empty() {
        return Err(Error::new(errors.join("\n")));
    }
    cases.sort_by_key(|case| Clause::all().iter().position(|clause| clause.id == case.clause.id));
    Ok(cases.into_iter().map(Arc::new).collect())
}

fn is_scenario(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"))
}

fn on_disk(root: &Path) -> Vec<Result<Source, Error>> {
    let hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !hidden(entry));
    let sources: Vec<_> = entries
        .filter_map(|entry| match entry {
            Err(cause) => Some(Err(Error::new(cause.to_string()))),
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) => (entry.depth() == 0 || is_scenario(entry.path()))
                .then(|| Source::read(entry.path())),
        })
        .collect();
    if sources.is_empty() {
        return vec![Err(Error::new(format!(
            "{}: the folder has no .yaml or .yml file",
            root.display()
        )))];
    }
    sources
}

fn built_in(folder: &Dir) -> Vec<Source> {
    let files = folder.files().filter(|file| is_scenario(file.path())).map(|file| Source {
        path: format!("scenarios/{}", file.path().display()),
        text: String::from_utf8_lossy(file.contents()).into_owned(),
    });
    files.chain(folder.dirs().flat_map(built_in)).collect()
}
