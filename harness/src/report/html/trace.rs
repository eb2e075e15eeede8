//! A failure's trace, as the rows of a sequence diagram.

use crate::run::{CaseResult, Evidence, Lane, TraceLine};
use crate::util::json;

const HEAD: usize = 20;
const TAIL: usize = 80;
/// Enough of a step to tell it from others on its line.
const STEP_PREFIX_BYTES: usize = 200;

pub(super) struct Row<'a> {
    pub(super) at: String,
    /// CSS classes that place it between two lifelines, or across all.
    pub(super) classes: &'static str,
    pub(super) channel: &'a str,
    pub(super) text: String,
    /// Whether the text is the harness's wording, and not a message as it was sent.
    pub(super) is_prose: bool,
}

/// A long trace keeps its start, its end and the step that failed.
pub(super) fn rows<'a>(result: &CaseResult, evidence: &'a Evidence) -> Vec<Row<'a>> {
    let (trace, failed) = (&evidence.trace, failed_step(result, evidence));
    let is_kept = |at: usize| at < HEAD || at + TAIL >= trace.len() || Some(at) == failed;
    let places = Vec::from_iter(0..trace.len());
    let rows = places.chunk_by(|&a, &b| !is_kept(a) && !is_kept(b)).map(|run| match *run {
        [at] if Some(at) == failed => Row { classes: "note failed", ..row(&trace[at]) },
        [at] => row(&trace[at]),
        _ => Row {
            at: String::new(),
            classes: "note",
            channel: "…",
            text: "Some lines are left out here".into(),
            is_prose: true,
        },
    });
    rows.collect()
}

/// The failed step's line in the trace. It need not be the last step: upper bounds are checked again later.
fn failed_step(result: &CaseResult, evidence: &Evidence) -> Option<usize> {
    let channel = format!("line {}", evidence.line);
    let body = json::brief(&result.case.steps.get(evidence.position)?.body, STEP_PREFIX_BYTES);
    let start = body.trim_end_matches(['…', char::REPLACEMENT_CHARACTER]);
    evidence.trace.iter().rposition(|line| line.channel == channel && line.text.starts_with(start))
}

fn row(line: &TraceLine) -> Row<'_> {
    Row {
        at: format!("{:.1}", line.at.as_secs_f64() * 1e3),
        classes: match line.lane {
            Lane::Scenario => "note",
            Lane::ToTransport => "near right",
            Lane::FromTransport => "near left",
            Lane::ToDaemon => "far right",
            Lane::FromDaemon => "far left",
        },
        channel: &line.channel,
        text: line.text.trim_end().into(),
        is_prose: line.lane == Lane::FromTransport && !line.text.starts_with('{'),
    }
}
