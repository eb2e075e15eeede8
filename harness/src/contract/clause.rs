//! The contract's clauses and their rules, read from `clauses.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::edition::Edition;
use crate::driver::protocol::Feature;
use crate::scenario::many::Many;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clause {
    pub(crate) id: String,
    /// The heading that it stands under in the docs.
    pub(crate) group: String,
    /// An optional clause is checked only if the driver declares this.
    pub(crate) feature: Option<Feature>,
    pub(crate) rules: BTreeMap<u32, Rule>,
}

/// One demand, in one sentence.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Rule {
    /// The clause's id and the rule's number, such as `auth.2`.
    #[serde(skip)]
    pub(crate) id: String,
    pub(crate) text: String,
    #[serde(default)]
    pub(crate) level: Level,
    /// The edition that brought it.
    #[serde(default)]
    pub(crate) edition: Edition,
    #[serde(default)]
    pub(crate) from: Origin,
    pub(crate) source: RuleSources,
    /// Why no case names it.
    pub(crate) no_case: Option<String>,
}

/// Whose demand a rule is. A plain ACP client isn't held to qwen's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    #[default]
    Qwen,
    /// ACP, or a standard that it builds on.
    Acp,
    Team,
}

/// What a rule rests on.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct RuleSources {
    /// Sections of the `DaemonTransport` proposal.
    pub(crate) proposal: Many<String>,
    /// Names or URLs.
    pub(crate) spec: Many<String>,
    /// What the real daemon does.
    pub(crate) daemon: Many<String>,
    /// URLs of public bug reports.
    pub(crate) report: Many<String>,
}

/// Breaking a `must` fails the run. Breaking a `should` warns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[default]
    Must,
    Should,
}

static CLAUSES: LazyLock<Vec<Clause>> = LazyLock::new(|| {
    let mut clauses: Vec<Clause> = serde_saphyr::from_str(include_str!("../clauses.yaml"))
        .expect("the embedded clauses are valid");
    for Clause { id, rules, .. } in &mut clauses {
        rules.iter_mut().for_each(|(number, rule)| rule.id = format!("{id}.{number}"));
    }
    clauses
});

impl Clause {
    pub(crate) fn all() -> &'static [Clause] {
        &CLAUSES
    }

    pub(crate) fn named(id: &str) -> Option<&'static Clause> {
        Self::all().iter().find(|clause| clause.id == id)
    }

    /// All its rules, a line for each.
    pub(crate) fn text(&self) -> String {
        let lines = self.rules.iter().map(|(number, rule)| format!("{number}. {}", rule.text));
        lines.collect::<Vec<_>>().join("\n")
    }
}
