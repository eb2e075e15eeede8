//! The contract's clauses, read from `clauses.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::protocol::Feature;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clause {
    pub(crate) id: String,
    pub(crate) rule: String,
    /// An optional clause is checked only if the driver declares this.
    pub(crate) feature: Option<Feature>,
}

static CLAUSES: LazyLock<Vec<Clause>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("clauses.yaml")).expect("the embedded clauses are valid")
});

impl Clause {
    pub(crate) fn all() -> &'static [Clause] {
        &CLAUSES
    }

    pub(crate) fn named(id: &str) -> Option<&'static Clause> {
        Self::all().iter().find(|clause| clause.id == id)
    }
}

#[cfg(test)]
mod tests {
    use super::Clause;

    #[test]
    fn the_contract_page_has_every_rule_word_for_word() {
        let page = std::fs::read_to_string("docs/contract.md").unwrap();
        for Clause { id, rule, .. } in Clause::all() {
            let row = format!("| `{id}` | {rule} |");
            assert!(page.contains(&row), "docs/contract.md lacks this row:\n{row}");
        }
    }
}
