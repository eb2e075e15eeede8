//! The Markdown report, for the summary of a CI job or for a bug report.

use super::faults::Fault;
use super::grounds::{self, Ground};
use super::text::{cut, first_listed, indent, listed, printable};
use super::verdict::Verdict;
use crate::contract::basis::Basis;
use crate::run::{CaseResult, Outcome};

const MESSAGE_BYTES: usize = 700;
const NAMED_CASES: usize = 5;

pub(crate) fn markdown(verdict: &Verdict) -> String {
    let daemon = verdict.daemon.iter().flat_map(|daemon| {
        [("daemon", daemon.to_string())]
            .into_iter()
            .chain(verdict.caveat().map(|it| ("notice", it)))
    });
    let stale = verdict.stale().into_iter().map(|complaint| ("stale baseline", complaint.into()));
    let facts =
        verdict.coverage().into_iter().chain(daemon).chain(verdict.provenance()).chain(stale);
    let parts = [
        format!("# {}: {}\n", inline(verdict.subject), verdict.headline().0),
        facts.map(|(label, text)| format!("- **{label}:** {}\n", inline(&text))).collect(),
        totals(verdict),
        sections(verdict, "Faults", &verdict.faults()),
        sections(verdict, "Rules that could not be checked", &verdict.obstacles()),
        known(&verdict.known_by_reason()),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn totals(verdict: &Verdict) -> String {
    let outcomes: Vec<Outcome> = verdict.totals().into_keys().collect();
    let head = ["Wire".into()].into_iter().chain(outcomes.iter().map(Outcome::to_string));
    let rows = verdict.totals_by_wire().into_iter().map(|(wire, tally)| {
        let counts = outcomes.iter().map(|outcome| tally.get(outcome).unwrap_or(&0).to_string());
        [format!("`{wire}`")].into_iter().chain(counts).collect()
    });
    let legend = outcomes.iter().filter(|outcome| **outcome != Outcome::Pass);
    let legend = legend.map(|outcome| format!("\n- **{outcome}:** {}", outcome.meaning()));
    table(head.collect(), rows) + &legend.collect::<String>() + "\n"
}

fn sections(verdict: &Verdict, heading: &str, faults: &[Fault]) -> String {
    let section = |(fault, number): (&Fault, usize)| {
        let example = fault.example();
        let (rule, demand) = example.case.demand();
        format!(
            "\n### {number}. {}: {}\n\n{}Rule {}: {}\n\n{}{}{}:\n\n{}\nTo see the first:\n\n{}",
            fault.label(),
            inline(&fault.title()),
            fault.fix().map(|fix| format!("**Fix:** {}\n\n", inline(fix))).unwrap_or_default(),
            code(rule),
            inline(&demand),
            String::from_iter(grounds::of_case(&example.case).iter().map(|it| ground(it) + "\n\n")),
            String::from_iter(fault.consequences().iter().map(consequence)),
            fault.reach() + &fault.other_labels(),
            String::from_iter(fault.symptoms().iter().map(|cases| symptom(cases))),
            indent(&printable(&(verdict.rerun)(example)), 4),
        )
    };
    let sections: String = faults.iter().zip(1..).map(section).collect();
    if faults.is_empty() { sections } else { format!("## {heading}\n{sections}") }
}

fn consequence(fault: &Fault) -> String {
    let (rule, title) = (code(fault.example().case.demand().0), inline(&fault.title()));
    format!("Perhaps as a result, {rule} is broken too: {title}\n\n")
}

/// A list item with a message, and the cases that have it.
fn symptom(cases: &[&CaseResult]) -> String {
    let names = first_listed(cases.iter().map(|result| code(result.name())), NAMED_CASES);
    format!("- {names}: {}\n", inline(&cut(&cases[0].message, MESSAGE_BYTES)))
}

/// A table for each basis, so that our advice is never read as a specification's demand.
fn known(faults: &[Fault]) -> String {
    let captions = [
        (Some(Basis::Spec), "These break a specification."),
        (Some(Basis::Draft), "These depart from a draft, which may still change."),
        (Some(Basis::Advice), "These go against our own advice. We cite no document for them."),
        (None, "These break a team's own rules."),
    ];
    let tables = captions.into_iter().filter_map(|(basis, caption)| {
        let head = ["Rule", "Level", "Demand", "What happens", "Grounds", "Wires", "Example"];
        let own = Vec::from_iter(faults.iter().filter(|it| it.example().case.basis == basis));
        let table = table(head.map(String::from).into(), own.iter().map(|it| known_row(it)));
        (!own.is_empty()).then(|| format!("\n**{caption}**\n\n{table}"))
    });
    let tables: String = tables.collect();
    if faults.is_empty() { tables } else { format!("## Known faults\n{tables}") }
}

fn known_row(fault: &Fault) -> Vec<String> {
    let example = fault.example();
    let (rule, demand) = example.case.demand();
    // The table's caption says whose advice it is.
    let grounds = grounds::applicable(&example.case);
    vec![
        code(rule),
        fault.label(),
        inline(&demand),
        inline(&Vec::from_iter(fault.reasons()).join(". ")),
        in_one_cell(grounds),
        listed(fault.wires().iter().map(|wire| code(wire.as_str()))),
        code(example.name()),
    ]
}

pub(super) fn in_one_cell(grounds: impl IntoIterator<Item = Ground>) -> String {
    Vec::from_iter(grounds.into_iter().map(|it| ground(&it))).join("<br>")
}

fn ground(Ground { label, text, url }: &Ground) -> String {
    match url {
        Some(url) => format!("*{label}:* [{}]({url})", inline(text)),
        None => format!("*{label}:* {}", inline(text)),
    }
}

fn table(head: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = format!("|{}\n", "---|".repeat(head.len()));
    line(head) + &rule + &rows.map(line).collect::<String>()
}

/// Text on one line. What it has between backticks is code, and nothing else in it is markup.
fn inline(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    if parts.len().is_multiple_of(2) {
        return escaped(text);
    }
    let styles = [escaped, code].into_iter().cycle();
    parts.into_iter().zip(styles).map(|(part, style)| style(part)).collect()
}

fn code(text: &str) -> String {
    let text = printable(text);
    // A code span has no escapes, and readers differ on these.
    if text.is_empty() || text.contains(['`', '|', '<', '\n']) {
        return escaped(&format!("`{text}`"));
    }
    format!("`{text}`")
}

fn escaped(text: &str) -> String {
    let escape = |c| match c {
        '\n' => " ".into(),
        '<' => "&lt;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '&' | '|' | '~' | '#' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    printable(text).chars().map(escape).collect()
}
