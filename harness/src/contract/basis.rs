//! Whose demand a rule is, and the documents that rules may cite.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a rule stands on, from the strongest.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Basis {
    /// A specification says so, at this strength.
    Spec,
    /// An RFD or a design note says so.
    Draft,
    /// The rule's author says so.
    Advice,
}

/// One version of a document.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    pub(crate) title: String,
    pub(crate) basis: Basis,
    pub(crate) version: String,
    pub(crate) url: String,
    /// The oldest release of qwen-code that is known to be no older than this version.
    since: Option<String>,
}

/// By the ids that rules use in `cites`.
pub(crate) static DOCUMENTS: LazyLock<BTreeMap<String, Document>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("documents.yaml"))
        .expect("the embedded documents are valid")
});

impl Document {
    /// Whether this release of qwen-code may have come out before the document said what it says.
    pub(crate) fn is_newer_than(&self, release: &str) -> bool {
        let numbers = |version: &str| -> Option<Vec<u32>> {
            version.split(['.', '-']).take(3).map(|number| number.parse().ok()).collect()
        };
        let since = self.since.as_deref().and_then(numbers);
        since.zip(numbers(release)).is_some_and(|(since, release)| release < since)
    }
}

#[cfg(test)]
mod tests {
    use daemon_transport::TransportType;

    use super::*;
    use crate::contract::built_in::{AUDIT_CLAUSES, CLIENT_CLAUSES, PROGRAM_CLAUSES};
    use crate::contract::clause::{Level, Origin, Rule};

    /// Why a built-in rule may not claim what it does.
    fn objection(rule: &Rule) -> Option<&'static str> {
        let cites = |basis| rule.citations().any(|(document, _)| document.basis == basis);
        let has_reason =
            rule.note.is_some() || !rule.source.0.is_empty() || !rule.observed.0.is_empty();
        let cited_for_typed = rule.cited_for.iter().all(|it| it.holds(TransportType::AcpWs, true));
        let cites_only_qwen =
            rule.cites.keys().all(|id| id == "proposal" || id.starts_with("qwen/"));
        Some(match rule.basis {
            None => "it has no basis",
            Some(Basis::Advice) if !rule.cites.is_empty() => "advice cites no document",
            Some(Basis::Advice) if !has_reason => "advice needs a reason",
            Some(Basis::Advice) if rule.level == Level::Must && rule.note.is_none() => {
                "advice that fails a run needs a note on what is lost"
            }
            Some(Basis::Advice) => return None,
            Some(basis) if !cites(basis) => "it cites no document of its basis",
            _ if rule.cites.values().any(String::is_empty) => "it names no section",
            _ if rule.from == Origin::Acp && cited_for_typed && cites_only_qwen => {
                "qwen's documents don't bind a plain ACP subject"
            }
            _ => return None,
        })
    }

    #[test]
    fn every_built_in_rule_stands_on_its_basis() {
        let clauses = CLIENT_CLAUSES.iter().chain(&*AUDIT_CLAUSES).chain(&*PROGRAM_CLAUSES);
        let rules = clauses.flat_map(|clause| clause.rules.values());
        let unfounded = Vec::from_iter(rules.filter_map(|it| Some((&it.id, objection(it)?))));
        assert!(unfounded.is_empty(), "{unfounded:#?}");
    }

    #[test]
    fn a_spec_rule_without_a_versioned_source_is_refused() {
        let of =
            |keys| objection(&serde_saphyr::from_str(&format!("{{text: A., {keys}}}")).unwrap());
        assert_eq!(of("basis: spec, cites: {rfc9110: '7.8'}"), None);
        for keys in ["basis: spec, source: RFC 9110", "basis: spec, cites: {acp/transport-rfd: A}"]
        {
            assert_eq!(of(keys), Some("it cites no document of its basis"));
        }
        for (id, Document { version, url, basis, .. }) in &*DOCUMENTS {
            let is_dated = version.contains(|it: char| it.is_ascii_digit());
            assert!(is_dated && url.starts_with("https://") && *basis != Basis::Advice, "{id}");
        }
    }

    #[test]
    fn no_document_is_newer_than_the_pinned_release() {
        for (id, document) in &*DOCUMENTS {
            assert!(!document.is_newer_than(fake_daemon::RELEASE), "{id}");
            assert!(document.since.is_some() || !id.contains('/'), "{id} needs `since`");
        }
    }
}
