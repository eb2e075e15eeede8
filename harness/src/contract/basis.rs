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
    let text = concat!(
        include_str!("documents/acp.yaml"),
        include_str!("documents/standards.yaml"),
        include_str!("documents/qwen.yaml")
    );
    serde_saphyr::from_str(text).expect("the embedded documents are valid")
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
