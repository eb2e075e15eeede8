//! Makes the table of `docs/reference/requirements.md`: each MUST of the documents, with the rules that check it.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Folder, assert_generated};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Requirement {
    section: String,
    demand: String,
    #[serde(default)]
    rules: Vec<String>,
    reason: Option<String>,
}

#[test]
fn each_must_of_the_documents_has_a_rule_or_a_reason() {
    let documents: Value =
        serde_saphyr::from_str(include_str!("../../src/contract/documents.yaml")).unwrap();
    let listed: IndexMap<String, Vec<Requirement>> =
        serde_saphyr::from_str(include_str!("../../requirements.yaml")).unwrap();
    let list = |options| Folder::new().execute(&format!("list --json {options}")).exits(0).text;
    let cases = list("") + &list("--audit");

    let mut table = String::new();
    for (id, requirements) in &listed {
        let [title, url] = ["title", "url"].map(|key| documents[id][key].as_str().expect(id));
        for Requirement { section, demand, rules, reason } in requirements {
            assert_eq!(rules.is_empty(), reason.is_some(), "{demand}");
            for rule in rules {
                assert!(cases.contains(&format!("\"{rule}\"")), "no case checks `{rule}`");
            }
            let rules = Vec::from_iter(rules.iter().map(|rule| format!("`{rule}`"))).join(", ");
            let checked = reason.as_ref().unwrap_or(&rules);
            table += &format!("| [{title}]({url}) | {section} | {demand} | {checked} |\n");
        }
    }
    let all = Vec::from_iter(listed.values().flatten());
    let checked = all.iter().filter(|it| it.reason.is_none()).count();
    let head = "| Document | Section | Demand | Rules, or why there is none |\n|---|---|---|---|";
    let count = format!("Rules check {checked} of these {} demands.", all.len());
    assert_generated("docs/reference/requirements.md", &format!("\n{count}\n\n{head}\n{table}"));
}
