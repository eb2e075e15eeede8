//! The built-in rules and cases agree with each other, and with the docs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::support::{Folder, assert_generated};

#[derive(Deserialize)]
struct WrittenFile {
    clauses: [WrittenClause; 1],
}

#[derive(Deserialize)]
struct WrittenClause {
    id: String,
    from: String,
    rules: BTreeMap<u32, WrittenRule>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenRule {
    text: String,
    breach: Option<String>,
    fix: Option<String>,
    level: Option<String>,
    edition: Option<u32>,
    from: Option<String>,
    cited_for: Option<serde::de::IgnoredAny>,
    no_case: Option<String>,
}

#[derive(Deserialize)]
struct ListedCase {
    name: String,
    rule: Option<String>,
    level: String,
    edition: u32,
    typed: Option<TypedForm>,
}

#[derive(Deserialize)]
struct TypedForm {
    rule: String,
    level: String,
}

/// The rules for clients.
static RULES: LazyLock<BTreeMap<String, WrittenRule>> = LazyLock::new(|| rules_in("scenarios"));

fn rules_in(parent: &str) -> BTreeMap<String, WrittenRule> {
    let folders = std::fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path());
    // Some folders hold only other folders, or cases for a clause of clients. `tours` judges nothing.
    let folders = folders.filter(|it| it.join("clauses.yaml").exists() && !it.ends_with("tours"));
    let rules = folders.flat_map(|folder| {
        let text = std::fs::read_to_string(folder.join("clauses.yaml")).unwrap();
        let WrittenFile { clauses: [WrittenClause { id, from, rules }] } =
            serde_saphyr::from_str(&text).unwrap();
        assert!(folder.ends_with(&id), "`{id}` is not in a folder of its name");
        assert!(rules.keys().copied().eq(1..=rules.len() as u32), "`{id}` skips a number");
        rules.into_iter().map(move |(number, mut rule)| {
            rule.from.get_or_insert_with(|| from.clone());
            (format!("{id}.{number}"), rule)
        })
    });
    rules.collect()
}

fn cases() -> Vec<ListedCase> {
    let listed = Folder::new().execute("list --json").exits(0);
    serde_json::from_str(&listed.text).unwrap()
}

#[test]
fn a_rule_is_one_sentence_that_says_its_level() {
    for (id, WrittenRule { text, level, .. }) in RULES.iter().chain(&rules_in("scenarios/programs"))
    {
        assert!(text.ends_with('.') && !text.contains(". "), "`{id}` is not one sentence");
        assert_eq!(text.contains("SHOULD"), level.as_deref() == Some("should"), "`{id}`");
    }
}

#[test]
fn every_rule_has_a_breach_of_its_own_and_a_fix() {
    let mut breaches = BTreeSet::new();
    let folders = ["scenarios", "scenarios/audit", "scenarios/programs"];
    for (id, WrittenRule { breach, fix, .. }) in folders.into_iter().flat_map(rules_in) {
        assert!(breach.is_some() && fix.is_some(), "`{id}` needs `breach` and `fix`");
        assert!(breaches.insert(breach), "`{id}` has the `breach` of another rule");
    }
}

#[test]
fn every_case_has_its_rules_level_and_every_rule_a_case_in_its_edition() {
    let mut checked = BTreeSet::new();
    for ListedCase { name, rule, level, edition, typed } in cases() {
        let id = rule.unwrap_or_else(|| panic!("`{name}` names no rule"));
        let typed = typed.map(|TypedForm { rule, level }| (rule, level));
        assert!(
            typed.iter().all(|(id, _)| RULES[id].from.as_deref() == Some("acp")),
            "`{name}` is qwen's"
        );
        for (id, level) in typed.into_iter().chain([(id, level)]) {
            let rule = &RULES[&id];
            let is_as_stated = level == rule.level.as_deref().unwrap_or("must");
            assert!(is_as_stated || rule.cited_for.is_some(), "`{name}` and `{id}`");
            checked.insert((id, edition));
        }
    }
    let wrong = RULES.iter().filter(|&(id, rule)| {
        checked.contains(&(id.clone(), rule.edition.unwrap_or(1))) == rule.no_case.is_some()
    });
    let wrong: Vec<_> = wrong.map(|(id, _)| id).collect();
    assert!(wrong.is_empty(), "these need either a case or `noCase`: {wrong:?}");
}

#[test]
fn the_page_ends_with_the_rules() {
    let generated = Folder::new().execute("list --markdown").exits(0).text;
    assert!(RULES.values().all(|rule| generated.contains(&rule.text.replace('|', "\\|"))));
    assert_generated("docs/reference/contract.md", &generated);
}
