//! The built-in rules and cases agree with each other, and with the docs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::support::Folder;

const PAGE: &str = "docs/contract.md";
const MARKER: &str = "<!-- The rest is generated from the clauses.yaml files in scenarios. -->\n";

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
    level: Option<String>,
    edition: Option<u32>,
    from: Option<String>,
    source: Option<Value>,
    observed: Option<Value>,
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

impl WrittenRule {
    fn is_from_acp(&self) -> bool {
        self.from.as_deref() == Some("acp")
    }

    /// The proposal is qwen's, and a bug report demands nothing.
    fn cites_a_standard(&self) -> bool {
        let sources = self
            .source
            .iter()
            .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let is_no_standard =
            |it: &str| ["Proposal", "/issues/", "/pull/"].iter().any(|part| it.contains(part));
        sources.filter_map(Value::as_str).any(|it| !is_no_standard(it))
    }
}

static RULES: LazyLock<BTreeMap<String, WrittenRule>> = LazyLock::new(|| {
    let folders = std::fs::read_dir("scenarios").unwrap().map(|entry| entry.unwrap().path());
    let folders =
        folders.filter(|it| !["audit", "fake", "tours"].iter().any(|name| it.ends_with(name)));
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
});

fn cases() -> Vec<ListedCase> {
    let listed = Folder::new().execute("list --json").exits(0);
    serde_json::from_str(&listed.text).unwrap()
}

#[test]
fn a_rule_is_one_sentence_that_says_its_level_and_has_a_source() {
    for (id, rule @ WrittenRule { text, level, source, observed, .. }) in &*RULES {
        assert!(text.ends_with('.') && !text.contains(". "), "`{id}` is not one sentence");
        assert_eq!(text.contains("SHOULD"), level.as_deref() == Some("should"), "`{id}`");
        assert!(source.is_some() || observed.is_some(), "`{id}` has no source");
        assert!(!rule.is_from_acp() || rule.cites_a_standard(), "`{id}` cites no standard");
    }
}

#[test]
fn every_case_has_its_rules_level_and_every_rule_a_case_in_its_edition() {
    let mut checked = BTreeSet::new();
    for ListedCase { name, rule, level, edition, typed } in cases() {
        let id = rule.unwrap_or_else(|| panic!("`{name}` names no rule"));
        let typed = typed.map(|TypedForm { rule, level }| (rule, level));
        assert!(typed.iter().all(|(id, _)| RULES[id].is_from_acp()), "`{name}` is qwen's");
        for (id, level) in typed.into_iter().chain([(id, level)]) {
            assert_eq!(level, RULES[&id].level.as_deref().unwrap_or("must"), "`{name}` and `{id}`");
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
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (introduction, tables) = page.split_once(MARKER).unwrap();
    let generated = Folder::new().execute("list --markdown").exits(0).text;
    assert!(RULES.values().all(|rule| generated.contains(&rule.text.replace('|', "\\|"))));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, [introduction, MARKER, &generated].concat()).unwrap();
    } else {
        assert!(tables == generated, "run `UPDATE_DOCS=1 cargo test --test cli contract`");
    }
}
