//! All that is known about one case that did not pass.

use super::text::{diff, indent, printable};
use crate::run::{CaseResult, Evidence, Lane, TraceLine};

/// The end of a trace tells the most, and a terminal is no place for the whole of a long one.
const TRACE_LINES: usize = 40;
const TRACE_WIDTH: usize = 220;

pub(crate) fn failure(result: &CaseResult, rerun: &str) -> String {
    let case = &result.case;
    let mut text =
        format!("{} {}: {}\n", result.outcome.to_string().to_uppercase(), case.name, case.title);
    if let Some(Evidence { line, .. }) = &result.evidence {
        text += &format!(
            "  {}:{line}\n  {line} | {}\n",
            case.source.path,
            case.source.line(*line).trim()
        );
    }
    text += &indent(&result.message, 2);
    if let Some((expected, actual)) =
        result.evidence.as_ref().and_then(|evidence| evidence.diff.as_ref())
    {
        text += &indent(&diff(("expected", expected), ("actual", actual)), 4);
    }
    text += &format!("  rule of `{}`:\n{}", case.clause.id, indent(&case.clause.rule, 4));
    if let Some(Evidence { trace, stderr, .. }) = &result.evidence {
        let earlier = trace.len().saturating_sub(TRACE_LINES);
        text += &if earlier == 0 {
            "  trace:\n".into()
        } else {
            format!("  trace, without its first {earlier} lines:\n")
        };
        text.extend(trace[earlier..].iter().map(trace_line));
        if !stderr.is_empty() {
            text += &format!("  driver's stderr:\n{}", indent(stderr, 4));
        }
    }
    printable(&format!("{text}  rerun: {rerun}\n"))
}

fn trace_line(line: &TraceLine) -> String {
    let direction = match line.lane {
        Lane::Scenario => "step",
        Lane::ToTransport => "harness -> transport",
        Lane::FromTransport => "harness <- transport",
        Lane::ToDaemon => "transport -> daemon",
        Lane::FromDaemon => "transport <- daemon",
    };
    let text = line.text.replace('\n', "\\n").replace('\r', "\\r");
    let shown = &text[..text.floor_char_boundary(TRACE_WIDTH)];
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!(
        "    {:8.1} ms  {direction:20}  {}  {shown}{more}\n",
        line.at.as_secs_f64() * 1e3,
        line.channel
    )
}
