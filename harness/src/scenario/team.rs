//! Clauses that a folder of scenarios declares in `clauses.yaml`: a team's own, and those of `audit`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::many::Many;
use super::yaml::{Source, Spanned, in_any_case, line_of};
use crate::contract::clause::{Clause, Level, Origin, Rule, RuleSources};
use crate::error::Error;

const FORMAT_VERSION: u32 = 1;
pub(super) const FILE_NAMES: [&str; 2] = ["clauses.yaml", "clauses.yml"];

/// Clauses that the scenarios in this folder, and in those below it, may name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClausesFile {
    /// The version of the format: 1.
    #[schemars(with = "Option<u32>")]
    version: Option<Spanned<Value>>,
    #[schemars(with = "Vec<Declared>")]
    clauses: Vec<Spanned<Declared>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Declared {
    /// Letters, digits and `-`. No built-in id will ever start with `x-`.
    id: String,
    /// Whose demands its rules are; a team's own by default.
    #[serde(default, deserialize_with = "in_any_case")]
    from: Option<Origin>,
    /// By their numbers.
    rules: BTreeMap<NonZeroU32, DeclaredRule>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeclaredRule {
    /// The demand, as a sentence.
    text: String,
    /// `must` by default.
    #[serde(default, deserialize_with = "in_any_case")]
    level: Option<Level>,
    /// In place of the clause's.
    #[serde(default, deserialize_with = "in_any_case")]
    from: Option<Origin>,
    /// The documents that it comes from.
    #[serde(default)]
    source: Many<String>,
    /// What a daemon was seen to do, where no document says it.
    #[serde(default)]
    observed: Many<String>,
}

/// A scenario may have the same file name, but it has `steps`.
pub(super) fn declares_clauses(source: &Source) -> bool {
    let name = Path::new(&source.path).file_name().unwrap_or_default();
    let keys = || source.parse::<BTreeMap<String, IgnoredAny>>();
    FILE_NAMES.iter().any(|it| name.eq_ignore_ascii_case(it))
        && !keys().is_ok_and(|keys| keys.contains_key("steps"))
}

/// Adds the file's clauses to `known`. They are leaked, since results outlive the run that refers to them.
pub(super) fn declare(source: &Source, known: &mut Vec<&'static Clause>) -> Result<(), Error> {
    let file: ClausesFile = source.parse()?;
    source.check_version(file.version.as_ref(), FORMAT_VERSION)?;
    for declared in &file.clauses {
        let id = declared.value.id.to_lowercase();
        let refuse = |why: &str| Err(source.error_at(line_of(declared), format!("`{id}` {why}")));
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || c == '-') {
            return refuse("can't be a clause's id, which has only letters, digits and `-`");
        } else if Clause::named(&id).is_some() {
            return refuse("is a built-in clause; no built-in id starts with `x-`");
        } else if known.iter().any(|clause| clause.id == id) {
            return refuse("is declared twice");
        } else if declared.value.rules.is_empty() {
            return refuse("has no rule");
        }
        let rules = declared.value.rules.iter().map(|(number, rule)| {
            let rule = Rule {
                id: format!("{id}.{number}"),
                text: Vec::from_iter(rule.text.split_whitespace()).join(" "),
                level: rule.level.unwrap_or_default(),
                from: rule.from.or(declared.value.from).unwrap_or(Origin::Team),
                source: RuleSources {
                    spec: rule.source.clone(),
                    daemon: rule.observed.clone(),
                    ..RuleSources::default()
                },
                ..Rule::default()
            };
            (number.get(), rule)
        });
        let rules = rules.collect();
        known.push(Box::leak(Clause { id, group: String::new(), feature: None, rules }.into()));
    }
    Ok(())
}
