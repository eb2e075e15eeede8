//! What a rule stands on, in the same words for every report.

use crate::contract::basis::Basis;
use crate::contract::clause::{Level, Rule};
use crate::scenario::Case;
use crate::util::json::name_of;

/// One reason for a rule.
pub(super) struct Ground {
    pub(super) label: &'static str,
    pub(super) text: String,
    /// The link to a cited document.
    pub(super) url: Option<&'static str>,
}

/// Such as `MUST` or `DRAFT SHOULD`. Advice never borrows the words of a specification.
pub(super) fn label(basis: Option<Basis>, level: Level) -> String {
    let word = name_of(&level).to_uppercase();
    match (basis, level) {
        (None | Some(Basis::Spec), _) => word,
        (Some(Basis::Draft), _) => format!("DRAFT {word}"),
        (Some(Basis::Advice), Level::Must) => "OUR ADVICE, DATA AT RISK".into(),
        (Some(Basis::Advice), Level::Should) => "OUR ADVICE".into(),
    }
}

/// As [`applicable`], after a remark if the rule is our own advice.
pub(super) fn of_case(case: &Case) -> Vec<Ground> {
    let text = "here this rule is our own, and not a specification's".into();
    let remark = is_advice(case).then_some(Ground { label: "advice", text, url: None });
    remark.into_iter().chain(applicable(case)).collect()
}

/// The grounds of the case's rule. The documents are left out if they don't cover this case.
pub(super) fn applicable(case: &Case) -> Vec<Ground> {
    let mut grounds = case.rule.map(of_rule).unwrap_or_default();
    grounds.retain(|ground| ground.url.is_none() || !is_advice(case));
    grounds
}

fn is_advice(case: &Case) -> bool {
    case.basis == Some(Basis::Advice)
}

pub(super) fn of_rule(rule: &Rule) -> Vec<Ground> {
    let cited = rule.citations().map(|(document, section)| Ground {
        label: if document.basis == Basis::Spec { "specification" } else { "draft" },
        text: format!("{}: {section} ({})", document.title, document.version),
        url: Some(&document.url),
    });
    let others = [
        ("source", &rule.source.0[..]),
        ("observed", &rule.observed.0[..]),
        ("note", rule.note.as_slice()),
    ];
    let others = others.into_iter().flat_map(|(label, texts)| {
        texts.iter().map(move |text| Ground { label, text: text.clone(), url: None })
    });
    cited.chain(others).collect()
}
