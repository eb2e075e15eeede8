//! Finds scenario files, on disk or in the binary, and turns them into cases.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use walkdir::WalkDir;

use super::yaml::Source;
use super::{Case, Judged, expand};
use crate::contract::built_in::{
    self, AUDIT_CLAUSES, AUDIT_FOLDER, CLIENT_CLAUSES, PROGRAM_CLAUSES, PROGRAM_FOLDER,
    TOUR_CLAUSES,
};
use crate::contract::clause::Clause;
use crate::contract::file::{FILE_NAMES, check_reliance, declare, declares_clauses};
use crate::error::Error;
use crate::report::{counted, first_listed};

/// How many files a note on left-out cases names.
const NAMED_FILES: usize = 5;

/// Where scenarios come from. By default, they are the built-in ones.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct Sources {
    /// A file or folder, in place of the built-in scenarios
    #[arg(long, value_name = "PATH")]
    pub(crate) scenarios: Option<PathBuf>,
    /// A file or folder, beside the other scenarios. May be repeated
    #[arg(long, value_name = "PATH")]
    pub(crate) add_scenarios: Vec<PathBuf>,
    /// Takes the built-in scenarios of this folder, in place of those of `run` or `audit`.
    #[arg(skip)]
    pub(crate) built_in_folder: Option<&'static str>,
}

impl Sources {
    /// The cases in the contract's order, and then those of a team's clauses. Reports all bad files at once.
    ///
    /// A user's cases for the other command are among them, so that a run can name them as left out.
    pub(crate) fn load(&self, judged: Judged) -> Result<Vec<Arc<Case>>, Error> {
        let (scenarios, reserved) = self.built_in(judged);
        let (clauses, own) = self.read(&reserved)?;
        let cases = cases_of(scenarios.into_iter().map(Ok).chain(own).collect(), &clauses)?;
        match cases.first().map(|case| case.judges()) {
            Some(other) if cases.iter().all(|case| case.judges() != judged) => Err(Error::new(
                format!("these scenarios judge a {other}, so they are for `{}`", other.usage()),
            )),
            _ => Ok(cases),
        }
    }

    /// The built-in scenarios that are wanted, and the clauses that a user's files must therefore leave alone.
    fn built_in(&self, judged: Judged) -> (Vec<Source>, Vec<&'static Clause>) {
        match (self.built_in_folder, judged) {
            _ if self.scenarios.is_some() => (Vec::new(), Vec::new()),
            (Some(folder), _) => (built_in::scenarios(folder), Vec::new()),
            (None, Judged::Client) => (built_in::client_scenarios(), CLIENT_CLAUSES.clone()),
            (None, Judged::Program) => (
                built_in::scenarios(PROGRAM_FOLDER),
                [&CLIENT_CLAUSES[..], &PROGRAM_CLAUSES].concat(),
            ),
            (None, Judged::Daemon) => (built_in::scenarios(AUDIT_FOLDER), AUDIT_CLAUSES.clone()),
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
            format!("{} of {}: {reason}", counted(count, "case"), first_listed(files, NAMED_FILES))
        });
        lines.collect()
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.scenarios.iter().chain(&self.add_scenarios)
    }

    /// The built-in clauses, and those that the folders declare.
    pub(crate) fn clauses(&self) -> Result<Vec<&'static Clause>, Error> {
        self.read(&[]).map(|(clauses, _)| clauses)
    }

    /// All clauses that may be named, and the scenario files on disk.
    fn read(&self, reserved: &[&Clause]) -> Result<(Vec<&'static Clause>, Files), Error> {
        let (mut declared, mut seen) = (Vec::new(), HashSet::new());
        // Two roots may overlap, or share the clauses above them.
        let mut is_new = |it: &Source| seen.insert(Path::new(&it.path).canonicalize().ok());
        let mut files = Files::new();
        for file in self.roots().flat_map(|root| files_of(root)) {
            match file {
                Ok(file) if !is_new(&file) => {}
                Ok(file) if declares_clauses(&file) => declare(&file, reserved, &mut declared)?,
                file => files.push(file),
            }
        }
        // A copy of a built-in folder brings its own clause, which takes the place of the built-in one.
        let all = [&*PROGRAM_CLAUSES, &*CLIENT_CLAUSES, &*AUDIT_CLAUSES, &*TOUR_CLAUSES, &declared]
            .into_iter()
            .flatten();
        let by_id: IndexMap<_, _> = all.map(|&clause| (&clause.id, clause)).collect();
        let all = Vec::from_iter(by_id.into_values());
        check_reliance(&declared, &all)?;
        Ok((all, files))
    }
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
