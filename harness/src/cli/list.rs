//! `daemon-conformance list`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::show;
use crate::contract::built_in::{AUDIT_CLAUSES, PROGRAM_CLAUSES};
use crate::contract::clause::Clause;
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::report::{self, one_line};
use crate::scenario::{Case, Judged, Selection, Sources};
use crate::util::json::name_of;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Only cases whose names contain this, or that check the rule with this id
    filter: Option<String>,
    #[command(flatten)]
    sources: Sources,
    /// Only the rules and cases of this edition of the contract
    #[arg(long, value_name = "EDITION", default_value_t = Edition::LATEST)]
    contract: Edition,
    /// The rules and cases of `audit`, which judge a daemon
    #[arg(long, conflicts_with = "routes")]
    audit: bool,
    /// The rules and cases of `run --program`
    #[arg(long, conflicts_with_all = ["routes", "audit"])]
    programs: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the rules with their sources, as Markdown
    #[arg(long, conflicts_with_all = ["filter", "scenarios", "add_scenarios", "json"])]
    markdown: bool,
    /// Print the daemon's routes and methods, in place of the cases
    #[arg(long, conflicts_with_all = ["scenarios", "add_scenarios", "markdown"])]
    routes: bool,
}

pub(super) fn list(arguments: &Arguments) -> Result<bool, Error> {
    if arguments.routes {
        return super::routes::list(arguments.filter.as_deref(), arguments.json);
    }
    let edition = arguments.contract;
    let judged = match (arguments.audit, arguments.programs) {
        (true, _) => Judged::Daemon,
        (_, true) => Judged::Program,
        _ => Judged::Client,
    };
    if arguments.markdown {
        show(&match judged {
            Judged::Client => report::contract(edition),
            Judged::Program => report::rule_tables(&PROGRAM_CLAUSES),
            Judged::Daemon => report::rule_tables(&AUDIT_CLAUSES),
        });
        return Ok(true);
    }
    let selection =
        Selection { edition, filter: arguments.filter.clone(), ..Selection::all(judged) };
    let mut cases = arguments.sources.load(judged)?;
    cases.retain(|case| selection.includes(case));
    if cases.is_empty() {
        return Err(Error::new("no case matches the filter"));
    }
    if arguments.json {
        let cases: Value = cases.iter().map(|case| with_subjects(case)).collect();
        show(&format!("{cases:#}\n"));
    } else {
        let clauses = cases.chunk_by(|a, b| a.clause.id == b.clause.id);
        let text: String = clauses.map(|own| clause(own[0].clause, own, edition)).collect();
        show(&report::printable(&format!("{text}{} cases\n", cases.len())));
    }
    Ok(true)
}

/// Adds the kinds of subject that can play the case, and what a typed client needs and is held to.
fn with_subjects(case: &Case) -> Value {
    let mut fields = report::case_fields(case);
    let kind = |form: &Case| match (form.judges(), form.needs.typed) {
        (Judged::Daemon, _) => "daemon",
        (Judged::Program, _) => "program",
        (_, true) => "typed",
        _ => "fetch",
    };
    fields["subjects"] = case.forms().map(kind).collect();
    fields["typed"] = case.typed.as_deref().map_or(Value::Null, |typed| {
        json!({"rule": typed.rule_id(), "level": typed.level, "basis": typed.basis, "operations": typed.needs.operations})
    });
    fields
}

/// Each rule, followed by its cases.
fn clause(clause: &Clause, cases: &[Arc<Case>], edition: Edition) -> String {
    let naming = |id: Option<&str>| -> String {
        let forms = cases.iter().filter_map(|case| case.forms().find(|it| it.rule_id() == id));
        forms.map(line).collect()
    };
    let mut text = format!("{} ({} cases)\n", clause.id, cases.len());
    for rule in clause.rules.values().filter(|rule| rule.edition <= edition) {
        text += &format!("  {}: {}\n{}", rule.id, rule.text, naming(Some(&rule.id)));
    }
    match naming(None) {
        rest if rest.is_empty() => text + "\n",
        rest => format!("{text}  The clause as a whole:\n{rest}\n"),
    }
}

fn line(case: &Case) -> String {
    let mut marks = vec![name_of(&case.level)];
    marks.extend(case.basis.map(|basis| name_of(&basis)));
    marks.extend((case.edition > Edition::FIRST).then(|| format!("edition {}", case.edition)));
    marks.extend(case.needs.typed.then(|| "typed".into()));
    marks.extend(case.long.then(|| "long".into()));
    format!("    {}  [{}] {}\n", one_line(&case.name), marks.join(", "), one_line(&case.title))
}
