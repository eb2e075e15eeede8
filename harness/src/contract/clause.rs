//! Clauses and their rules, as a `clauses.yaml` states them.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use super::basis::{Basis, DOCUMENTS, Document};
use super::edition::Edition;
use crate::driver::protocol::Feature;
use crate::scenario::many::Many;
use crate::scenario::when::When;
use crate::scenario::yaml::in_any_case;

/// A topic, with its numbered rules.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clause {
    /// Letters, digits and `-`. No built-in id will ever start with `x-`.
    pub(crate) id: String,
    /// Which subjects its rules are for: `acp` for any that speaks ACP, or `qwen`. By default they are a team's own.
    #[serde(default, deserialize_with = "in_any_case")]
    pub(super) from: Option<Origin>,
    /// Makes the clause optional: it is checked only if the driver declares this feature.
    #[serde(default, deserialize_with = "in_any_case")]
    #[schemars(with = "Option<String>")]
    pub(crate) feature: Option<Feature>,
    /// By their numbers.
    pub(crate) rules: BTreeMap<NonZeroU32, Rule>,
}

/// One demand.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Rule {
    /// The clause's id and the rule's number, such as `auth.2`.
    #[serde(skip)]
    pub(crate) id: String,
    /// The demand, as a sentence.
    pub(crate) text: String,
    /// What went wrong if it is broken, as a short phrase. Reports use it as the fault's title.
    pub(crate) breach: Option<String>,
    /// How to mend a breach, as a sentence.
    pub(crate) fix: Option<String>,
    /// What a breach costs. Reports list such faults first.
    #[serde(default, deserialize_with = "in_any_case")]
    pub(crate) harm: Option<Harm>,
    /// The ids of rules that its cases need too. If one is broken, reports list this rule's failures under that fault.
    #[serde(default, deserialize_with = "in_any_case")]
    pub(crate) relies_on: Many<String>,
    /// `must` by default.
    #[serde(default, deserialize_with = "word_or_default")]
    #[schemars(with = "Option<Level>")]
    pub(crate) level: Level,
    /// The edition of the contract that brought it; 1 by default.
    #[serde(default)]
    pub(crate) edition: Edition,
    /// In place of the clause's.
    #[serde(default, rename = "from", deserialize_with = "in_any_case")]
    pub(super) stated_from: Option<Origin>,
    /// The rule's own origin, or else its clause's.
    #[serde(skip)]
    pub(crate) from: Origin,
    /// Whose demand it is. A team's own rule needs none.
    #[serde(default, deserialize_with = "in_any_case")]
    pub(crate) basis: Option<Basis>,
    /// The section that says so, by the id of a document that the harness knows.
    #[serde(default)]
    pub(crate) cites: IndexMap<String, String>,
    /// The cases that the cited documents cover, in the words of a step's `when`. In the others, the rule is advice.
    #[schemars(with = "Option<Many<String>>")]
    pub(crate) cited_for: Option<When>,
    /// Its level where the cited documents don't apply; `should` by default.
    #[serde(default, deserialize_with = "in_any_case")]
    advice_level: Option<Level>,
    /// Other documents and reports that it comes from, by name or URL.
    #[serde(default)]
    pub(crate) source: Many<String>,
    /// What a daemon was seen to do.
    #[serde(default)]
    pub(crate) observed: Many<String>,
    /// What a reader should know beside the demand.
    pub(crate) note: Option<String>,
    /// Why no scenario names it.
    pub(crate) no_case: Option<String>,
}

/// Which subjects a rule is for. A plain ACP client or server isn't held to those for qwen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    Qwen,
    Acp,
    #[default]
    Team,
}

/// Breaking a `must` fails the run. Breaking a `should` warns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[default]
    Must,
    Should,
}

/// `data` is lost, leaked or wrong data. `hang` is a wait without end.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Harm {
    Data,
    Hang,
}

impl Clause {
    /// The built-in clause for clients that has this id.
    pub(crate) fn named(id: &str) -> Option<&'static Clause> {
        super::built_in::CLIENT_CLAUSES.iter().copied().find(|clause| clause.id == id)
    }

    /// All its rules, a line for each.
    pub(crate) fn text(&self) -> String {
        let lines = self.rules.iter().map(|(number, rule)| format!("{number}. {}", rule.text));
        lines.collect::<Vec<_>>().join("\n")
    }
}

impl Rule {
    /// Each cited document, with its section.
    pub(crate) fn citations(&self) -> impl Iterator<Item = (&'static Document, &str)> {
        self.cites.iter().map(|(id, section)| (&DOCUMENTS[id], section.as_str()))
    }

    /// Its basis and level in a case that the cited documents don't cover.
    pub(crate) fn as_advice(&self) -> (Option<Basis>, Level) {
        (Some(Basis::Advice), self.advice_level.unwrap_or(Level::Should))
    }
}

/// Reads one of the format's own words, in any letter case. A key without a value means the default.
fn word_or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    in_any_case(field).map(Option::unwrap_or_default)
}
