//! A failure's trace, as the rows of a sequence diagram.

use super::markup::prose;
use super::repeats::Repeats;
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
    pub(super) html: String,
}

/// A long trace keeps its start, its end and the step that failed.
pub(super) fn rows<'a>(result: &'a CaseResult, repeats: &mut Repeats) -> Vec<Row<'a>> {
    let Some(evidence) = &result.evidence else { return Vec::new() };
    let (trace, failed) = (&evidence.trace, failed_step(result, evidence));
    let is_kept = |at: usize| at < HEAD || at + TAIL >= trace.len() || Some(at) == failed;
    let places = Vec::from_iter(0..trace.len());
    let rows = places.chunk_by(|&a, &b| !is_kept(a) && !is_kept(b)).map(|run| match *run {
        [at] if Some(at) == failed => Row { classes: "note failed", ..row(&trace[at], repeats) },
        [at] => row(&trace[at], repeats),
        _ => Row {
            at: String::new(),
            classes: "note",
            channel: "…",
            html: "Some lines are left out here".into(),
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

fn row<'a>(line: &'a TraceLine, repeats: &mut Repeats) -> Row<'a> {
    let text = line.text.trim_end();
    // The harness's wording, and not a message as it was sent.
    let is_prose = line.lane == Lane::FromTransport && !text.starts_with('{');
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
        html: if is_prose { prose(text).to_string() } else { repeats.markup(text) },
    }
}
