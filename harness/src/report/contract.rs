//! The contract's rules as Markdown tables, which `docs/contract.md` ends with.

use indexmap::IndexMap;

use crate::contract::clause::{Clause, Origin, Rule, RuleSources};
use crate::contract::edition::Edition;
use crate::util::json::name_of;

pub(crate) fn contract(edition: Edition) -> String {
    let mut groups = IndexMap::<&str, String>::new();
    for clause in Clause::all() {
        let rules = clause.rules.values().filter(|rule| rule.edition <= edition);
        let rows: String = rules.map(row).collect();
        if rows.is_empty() {
            continue;
        }
        let condition = clause
            .feature
            .map(|feature| format!("Checked if the driver declares `{}`.\n\n", name_of(&feature)));
        *groups.entry(&clause.group).or_default() += &format!(
            "\n### `{}`\n\n{}| Rule | Level | From | Edition | Demand | Source |\n|---|---|---|---|---|---|\n{rows}",
            clause.id,
            condition.unwrap_or_default()
        );
    }
    groups.iter().map(|(group, tables)| format!("\n## {group}\n{tables}")).collect()
}

/// What `docs/audit-rules.md` ends with.
pub(crate) fn audit_rules(clauses: &[&Clause]) -> String {
    let table = |clause: &&Clause| {
        let rows = clause.rules.values().map(|rule| {
            let [id, level, from, _, demand, source] = cells(rule);
            format!("| {} |\n", [id, level, from, demand, source].join(" | "))
        });
        let head = "| Rule | Level | From | Demand | Source |\n|---|---|---|---|---|";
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
        name_of(&rule.level).to_uppercase(),
        if rule.from == Origin::Acp { "ACP" } else { "qwen" }.into(),
        rule.edition.to_string(),
        rule.text.clone() + &remark.unwrap_or_default(),
        sources(&rule.source),
    ];
    cells.map(|cell| super::one_line(&cell).replace('|', "\\|"))
}

fn sources(RuleSources { proposal, spec, daemon, report }: &RuleSources) -> String {
    let sections = (!proposal.0.is_empty()).then(|| format!("Proposal {}", proposal.0.join(", ")));
    let pages = spec.0.iter().chain(&report.0).map(|page| match page.strip_prefix("https://") {
        Some(address) => format!("[{}]({page})", address.trim_start_matches("github.com/")),
        None => page.clone(),
    });
    let facts = daemon.0.iter().map(|fact| format!("Daemon: {fact}"));
    sections.into_iter().chain(pages).chain(facts).collect::<Vec<_>>().join(". ")
}
