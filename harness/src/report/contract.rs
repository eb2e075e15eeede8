//! The contract's rules as Markdown tables, which `docs/reference/contract.md` ends with.

use super::{grounds, markdown};
use crate::contract::built_in::CONTENTS;
use crate::contract::clause::{Clause, Origin, Rule};
use crate::contract::edition::Edition;
use crate::util::json::name_of;

pub(crate) fn contract(edition: Edition) -> String {
    let table = |clause: &Clause| {
        let rules = clause.rules.values().filter(|rule| rule.edition <= edition);
        let rows: String = rules.map(row).collect();
        let condition = clause
            .feature
            .map(|feature| format!("Checked if the driver declares `{}`.\n\n", name_of(&feature)));
        let head = "| Rule | Level | For | Edition | Demand | Grounds |\n|---|---|---|---|---|---|";
        (!rows.is_empty()).then(|| {
            format!("\n### `{}`\n\n{}{head}\n{rows}", clause.id, condition.unwrap_or_default())
        })
    };
    let sections = CONTENTS.iter().filter_map(|(heading, ids)| {
        let tables: String = ids.iter().filter_map(|id| table(Clause::named(id)?)).collect();
        (!tables.is_empty()).then(|| format!("\n## {heading}\n{tables}"))
    });
    sections.collect()
}

/// What the pages of rules for daemons and for programs end with.
pub(crate) fn rule_tables(clauses: &[&Clause]) -> String {
    let table = |clause: &&Clause| {
        let rows = clause.rules.values().map(|rule| {
            let [id, level, subjects, _, demand, grounds] = cells(rule);
            format!("| {} |\n", [id, level, subjects, demand, grounds].join(" | "))
        });
        let head = "| Rule | Level | For | Demand | Grounds |\n|---|---|---|---|---|";
        format!("\n## `{}`\n\n{head}\n{}", clause.id, String::from_iter(rows))
    };
    clauses.iter().map(table).collect()
}

fn row(rule: &Rule) -> String {
    format!("| {} |\n", cells(rule).join(" | "))
}

fn cells(rule: &Rule) -> [String; 6] {
    let remark = rule.no_case.as_ref().map(|why| format!(" *It has no case of its own. {why}.*"));
    let cells = [
        format!("`{}`", rule.id),
        level(rule),
        if rule.from == Origin::Acp { "any" } else { "qwen" }.into(),
        rule.edition.to_string(),
        rule.text.clone() + &remark.unwrap_or_default(),
    ];
    let [id, level, subjects, edition, demand] =
        cells.map(|cell| super::one_line(&cell).replace('|', "\\|"));
    [id, level, subjects, edition, demand, markdown::in_one_cell(grounds::of_rule(rule))]
}

fn level(rule: &Rule) -> String {
    let label = grounds::label(rule.basis, rule.level);
    let Some(cases) = &rule.cited_for else { return label };
    let (basis, level) = rule.as_advice();
    format!("{label} for {}; otherwise {}", cases.words, grounds::label(basis, level))
}
