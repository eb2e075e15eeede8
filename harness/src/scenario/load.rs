//! Finds scenario files, on disk or in the binary, and turns them into cases.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use walkdir::WalkDir;

use super::team::{FILE_NAMES, declare, declares_clauses};
use super::yaml::Source;
use super::{Case, expand};
use crate::contract::clause::Clause;
use crate::error::Error;
use crate::report::{counted, listed};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// Where scenarios come from. By default, they are the built-in ones.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct Sources {
    /// A file or folder, in place of the built-in scenarios
    #[arg(long, value_name = "PATH")]
    pub(crate) scenarios: Option<PathBuf>,
    /// A file or folder, beside the other scenarios. May be repeated
    #[arg(long, value_name = "PATH")]
    pub(crate) add_scenarios: Vec<PathBuf>,
    /// Whether the cases of `audit` are wanted, and not those of `run`.
    #[arg(skip)]
    pub(crate) audits: bool,
}

impl Sources {
    /// The cases in the contract's order, and then those of a team's clauses. Reports all bad files at once.
    ///
    /// A user's cases for the other command are among them, so that a run can name them as left out.
    pub(crate) fn load(&self) -> Result<Vec<Arc<Case>>, Error> {
        let (clauses, mut files) = self.read()?;
        if self.scenarios.is_none() {
            let is_wanted = |file: &Source| {
                is_of_audit(file) == self.audits && !tests_the_fake(file) && !declares_clauses(file)
            };
            files.splice(..0, built_in(&BUILT_IN).into_iter().filter(is_wanted).map(Ok));
        }
        let cases = cases_of(files, &clauses)?;
        let none_is_wanted = cases.iter().all(|case| case.needs.audits != self.audits);
        match (none_is_wanted && !cases.is_empty(), self.audits) {
            (false, _) => Ok(cases),
            (true, true) => {
                Err(Error::new("these scenarios judge a client, so they are for `run`"))
            }
            (true, false) => {
                Err(Error::new("these scenarios judge a daemon, so they are for `audit`"))
            }
        }
    }

    /// The user's files that [`load`](Self::load) reads.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let files = self.roots().flat_map(|root| files_of(root)).flatten();
        files.map(|file| file.path.into()).collect()
    }

    /// A line for each reason that some of the user's own cases are not played, with their files.
    pub(crate) fn left_out(
        &self,
        cases: &[Arc<Case>],
        reason: impl Fn(&Arc<Case>) -> Option<String>,
    ) -> Vec<String> {
        let own = HashSet::<PathBuf>::from_iter(self.files());
        let mut reasons = IndexMap::<_, (usize, IndexSet<&str>)>::new();
        for case in cases.iter().filter(|case| own.contains(Path::new(&case.source.path))) {
            let Some(reason) = reason(case) else { continue };
            let (count, files) = reasons.entry(reason).or_default();
            *count += 1;
            files.insert(&case.source.path);
        }
        let lines = reasons.into_iter().map(|(reason, (count, files))| {
            format!("{} of {}: {reason}", counted(count, "case"), listed(files))
        });
        lines.collect()
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.scenarios.iter().chain(&self.add_scenarios)
    }

    /// The built-in clauses, and those that the folders declare.
    pub(crate) fn clauses(&self) -> Result<Vec<&'static Clause>, Error> {
        Self { audits: true, ..self.clone() }.read().map(|(clauses, _)| clauses)
    }

    /// All clauses that may be named, and the scenario files on disk.
    fn read(&self) -> Result<(Vec<&'static Clause>, Files), Error> {
        let (mut declared, mut seen) = (Vec::new(), HashSet::new());
        // Two roots may overlap, or share the clauses above them.
        let mut is_new = |it: &Source| seen.insert(Path::new(&it.path).canonicalize().ok());
        let mut files = Files::new();
        // In place of the built-in scenarios, a copy of the audit's may bring its own clauses.
        if self.audits && self.scenarios.is_none() {
            declared.extend(&*AUDIT_CLAUSES);
        }
        for file in self.roots().flat_map(|root| files_of(root)) {
            match file {
                Ok(file) if !is_new(&file) => {}
                Ok(file) if declares_clauses(&file) => declare(&file, &mut declared)?,
                file => files.push(file),
            }
        }
        let of_audit = (!files.is_empty()).then(|| &*AUDIT_CLAUSES).into_iter().flatten().copied();
        let of_audit = of_audit.filter(|it| declared.iter().all(|other| other.id != it.id));
        Ok((Clause::all().iter().chain(of_audit).chain(declared.clone()).collect(), files))
    }
}

static AUDIT_CLAUSES: LazyLock<Vec<&'static Clause>> = LazyLock::new(|| {
    let mut clauses = Vec::new();
    for file in built_in(&BUILT_IN).iter().filter(|it| is_of_audit(it) && declares_clauses(it)) {
        declare(file, &mut clauses).expect("the embedded clauses are valid");
    }
    clauses
});

fn is_of_audit(built_in: &Source) -> bool {
    built_in.path.starts_with("scenarios/audit/")
}

/// These are this project's own tests, which only `cargo test` runs.
fn tests_the_fake(built_in: &Source) -> bool {
    built_in.path.starts_with("scenarios/fake/")
}

type Files = Vec<Result<Source, Error>>;

fn files_of(root: &Path) -> Files {
    clauses_above(root).map(Ok).chain(on_disk(root)).collect()
}

/// The clause files in the folders above `root`, so that a subfolder can be run alone.
fn clauses_above(root: &Path) -> impl Iterator<Item = Source> {
    let root = root.canonicalize().unwrap_or_default();
    let places = root.ancestors().skip(1).flat_map(|it| FILE_NAMES.map(|name| it.join(name)));
    // Nobody named these files, so one that has the name for some other purpose is no error.
    let is_ours = |it: &Source| it.parse::<Value>().is_ok_and(|it| it.get("clauses").is_some());
    Vec::from_iter(places).into_iter().flat_map(|path| Source::read(&path)).filter(is_ours)
}

fn cases_of(files: Files, clauses: &[&'static Clause]) -> Result<Vec<Arc<Case>>, Error> {
    let (mut cases, mut errors) = (Vec::new(), Vec::new());
    for file in files {
        match file.and_then(|file| expand(file, clauses)) {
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
    cases.sort_by_key(|case| clauses.iter().position(|clause| clause.id == case.clause.id));
    Ok(cases.into_iter().map(Arc::new).collect())
}

fn is_scenario(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"))
}

fn on_disk(root: &Path) -> Files {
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
