//! Reads a `clauses.yaml`, whether it is built in or a team's own.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::basis::DOCUMENTS;
use super::clause::Clause;
use crate::driver::protocol::Feature;
use crate::error::{Error, suggestion};
use crate::scenario::yaml::{Source, Spanned, line_of};

const FORMAT_VERSION: u32 = 1;
pub(crate) const FILE_NAMES: [&str; 2] = ["clauses.yaml", "clauses.yml"];

/// Clauses that the scenarios in this folder, and in those below it, may name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClausesFile {
    /// The version of the format: 1.
    #[schemars(with = "Option<u32>")]
    version: Option<Spanned<Value>>,
    #[schemars(with = "Vec<Clause>")]
    clauses: Vec<Spanned<Clause>>,
}

/// A scenario may have the same file name, but it has `steps`.
pub(crate) fn declares_clauses(source: &Source) -> bool {
    let name = Path::new(&source.path).file_name().unwrap_or_default();
    let keys = || source.parse::<BTreeMap<String, IgnoredAny>>();
    FILE_NAMES.iter().any(|it| name.eq_ignore_ascii_case(it))
        && !keys().is_ok_and(|keys| keys.contains_key("steps"))
}

/// Adds the file's clauses to `declared`, unless one has the id of a `reserved` clause. They are leaked, since results
/// outlive the run that refers to them.
pub(crate) fn declare(
    source: &Source,
    reserved: &[&Clause],
    declared: &mut Vec<&'static Clause>,
) -> Result<(), Error> {
    let file: ClausesFile = source.parse()?;
    source.check_version(file.version.as_ref(), FORMAT_VERSION)?;
    for stated in file.clauses {
        let (line, mut clause) = (line_of(&stated), stated.value);
        let id = clause.id.to_lowercase();
        let refuse = |why: &str| Err(source.error_at(line, format!("`{id}` {why}")));
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || c == '-') {
            return refuse("can't be a clause's id, which has only letters, digits and `-`");
        } else if reserved.iter().any(|other| other.id == id) {
            return refuse("is a built-in clause; no built-in id starts with `x-`");
        } else if declared.iter().any(|other| other.id == id) {
            return refuse("is declared twice");
        } else if clause.rules.is_empty() {
            return refuse("has no rule");
        } else if clause.feature == Some(Feature::Unknown) {
            return refuse("has a `feature` that no driver can declare");
        }
        for (number, rule) in &mut clause.rules {
            if let Some(unknown) = rule.cites.keys().find(|it| !DOCUMENTS.contains_key(*it)) {
                let known = suggestion(unknown, DOCUMENTS.keys());
                return refuse(&format!("cites the unknown document `{unknown}`{known}"));
            }
            rule.id = format!("{id}.{number}");
            rule.text = Vec::from_iter(rule.text.split_whitespace()).join(" ");
            rule.from = rule.stated_from.or(clause.from).unwrap_or_default();
        }
        declared.push(Box::leak(Clause { id, ..clause }.into()));
    }
    Ok(())
}

/// Checks that the rules of `declared` rely only on rules that exist. These may be in any file.
pub(crate) fn check_reliance(declared: &[&Clause], all: &[&Clause]) -> Result<(), Error> {
    let ids = || all.iter().flat_map(|clause| clause.rules.values()).map(|rule| &rule.id);
    for rule in declared.iter().flat_map(|clause| clause.rules.values()) {
        if let Some(unknown) = rule.relies_on.0.iter().find(|it| !ids().any(|id| id == *it)) {
            let known = suggestion(unknown, ids());
            let cause = format!("`reliesOn` names the unknown rule `{unknown}`{known}");
            return Err(Error::new(format!("the rule `{}`: {cause}", rule.id)));
        }
    }
    Ok(())
}
