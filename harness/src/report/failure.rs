//! All that is known about one case that did not pass.

use super::grounds::{self, Ground};
use super::text::{cut, indent, one_line, paint, printable};
use crate::failure::diff::{DiffLine, Mark};
use crate::run::{CaseResult, Evidence, Lane, Outcome, TraceLine};
use crate::step::Needs;

/// The end of a trace tells the most, and a terminal is no place for the whole of a long one.
const TRACE_LINES: usize = 40;
const TRACE_WIDTH: usize = 220;
/// For the lines of a diff that show no difference. The HTML report has them whole.
const CONTEXT_WIDTH: usize = 120;

pub(crate) fn failure(result: &CaseResult, rerun: &str) -> String {
    anstream::adapter::strip_str(&coloured_failure(result, rerun)).to_string()
}

pub(super) fn coloured_failure(result: &CaseResult, rerun: &str) -> String {
    let legend = result.diff().first().map(|_| "    - expected, + actual\n".to_owned());
    let difference: String =
        legend.into_iter().chain(result.diff().iter().map(diff_line)).collect();
    heading(result) + &printable(&cause(result)) + &difference + &printable(&context(result, rerun))
}

fn heading(result: &CaseResult) -> String {
    let outcome = paint(result.outcome, &result.outcome.to_string().to_uppercase());
    format!("{outcome} {}\n", one_line(&format!("{}: {}", result.name(), result.case.title)))
}

fn cause(result: &CaseResult) -> String {
    let source = &result.case.source;
    let place = result.evidence.as_ref().map(|Evidence { line, .. }| {
        format!(
            "  {}:{line}\n  {line} | {}\n",
            one_line(&source.path),
            cut(source.line(*line).trim(), TRACE_WIDTH)
        )
    });
    place.unwrap_or_default() + &indent(&result.message, 2)
}

fn diff_line(DiffLine { mark, text }: &DiffLine) -> String {
    let text = one_line(text);
    let line = match mark {
        Mark::Same => format!("  {}", cut(&text, CONTEXT_WIDTH)),
        Mark::Expected => paint(Outcome::Pass, &format!("- {text}")),
        Mark::Wrong => paint(Outcome::Fail, &format!("+ {text}")),
        Mark::Missing => paint(Outcome::Fail, &format!("- {text}  (missing)")),
    };
    format!("    {line}\n")
}

fn context(result: &CaseResult, rerun: &str) -> String {
    let (id, demand) = result.case.demand();
    let heading = if result.case.rule.is_some() { "rule" } else { "rule of" };
    let mut text = format!("  {heading} `{id}`:\n{}", indent(&demand, 4));
    let fix = result.broken_rule().and_then(|rule| rule.fix.as_ref());
    text.extend(fix.map(|fix| format!("    fix: {}\n", one_line(fix))));
    let needs = &result.case.needs;
    for Ground { label, text: ground, url } in grounds::of_case(&result.case) {
        text += &format!("    {label}: {}\n", one_line(&ground));
        text.extend(url.map(|url| format!("      {url}\n")));
    }
    if let Some(Evidence { trace, stderr, .. }) = &result.evidence {
        text += match trace.len() {
            0 => "",
            1..=TRACE_LINES => "  trace:\n",
            _ => "  trace, without its earlier lines:\n",
        };
        text.extend(
            trace[trace.len().saturating_sub(TRACE_LINES)..]
                .iter()
                .map(|line| trace_line(line, needs)),
        );
        if !stderr.is_empty() {
            let whose = if needs.program { "program" } else { "driver" };
            text += &format!("  {whose}'s stderr:\n{}", indent(stderr, 4));
        }
    }
    format!("{text}  rerun: {}\n", one_line(rerun))
}

fn trace_line(line: &TraceLine, needs: &Needs) -> String {
    let client = match needs {
        Needs { program: true, .. } => "program",
        Needs { client: true, .. } => "transport",
        _ => "audit",
    };
    let direction = match line.lane {
        Lane::Scenario => "step".into(),
        Lane::ToTransport => format!("harness -> {client}"),
        Lane::FromTransport => format!("harness <- {client}"),
        Lane::ToDaemon => format!("{client} -> daemon"),
        Lane::FromDaemon => format!("{client} <- daemon"),
    };
    let text = line.text.replace('\n', "\\n").replace('\r', "\\r");
    let shown = cut(&text, TRACE_WIDTH);
    format!(
        "    {:8.1} ms  {direction:20}  {}  {shown}\n",
        line.at.as_secs_f64() * 1e3,
        line.channel
    )
}
