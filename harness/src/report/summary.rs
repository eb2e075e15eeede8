//! What a run ends with in a terminal or a log: evidence, the faults, and last the verdict.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::failure::coloured_failure;
use super::faults::Fault;
use super::text::{counted, cut, first_listed, indent, one_line, paint, table};
use super::verdict::{Tally, Verdict, skips};
use crate::run::{CaseResult, Outcome};
use crate::stage::Identity;

/// A log has at most 200 lines. This leaves room for those that come before the summary, and for an error after it.
const MAX_LINES: usize = 185;
const MAX_FAULTS: usize = 10;
const MAX_OBSTACLES: usize = 3;
/// Of each fault.
const MAX_MESSAGES: usize = 3;
/// Of the notices, of the stale entries, and of the facts.
const MAX_REMARKS: usize = 12;
const MESSAGE_BYTES: usize = 220;
const SKIPS_BYTES: usize = 400;

pub(crate) fn summary(verdict: &Verdict, verbose: bool) -> String {
    let summary = Summary { verdict, verbose };
    let complaints = verdict.stale().into_iter().map(|complaint| {
        format!("{} {}\n", paint(Outcome::Fail, "stale baseline:"), one_line(complaint))
    });
    let (obstacles, faults) = (verdict.obstacles(), verdict.faults());
    let (headline, tone) = verdict.headline();
    let rest = paragraphs([
        summary.shortened(notices(verdict.results), MAX_REMARKS),
        summary.shortened(complaints.collect(), MAX_REMARKS),
        if verbose { matrix(verdict) } else { String::new() },
        summary.list(&faults, MAX_FAULTS, "fault", "to mend, the most harmful first"),
        summary.list(&obstacles, MAX_OBSTACLES, "obstacle", "that kept cases from their rules"),
        verdict.daemon.iter().map(|it| daemon_lines(it, verdict.caveat())).collect(),
        summary.coverage(),
        paint(tone, &headline) + "\n",
    ]);
    let room = MAX_LINES.saturating_sub(rest.lines().count() + 1).max(1);
    paragraphs([summary.shortened(summary.evidence(&faults, &obstacles), room)]) + &rest
}

struct Summary<'a> {
    verdict: &'a Verdict<'a>,
    /// Lifts the limits on length.
    verbose: bool,
}

impl Summary<'_> {
    fn limit(&self, usual: usize) -> usize {
        if self.verbose { usize::MAX } else { usual }
    }

    /// `text` in at most so many lines, without its middle.
    fn shortened(&self, text: String, most: usize) -> String {
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        if lines.len() <= self.limit(most) {
            return text;
        }
        let kept = (most - 1) / 2;
        let gap = format!("  … {} more lines; --verbose shows them\n", lines.len() - 2 * kept);
        lines[..kept].concat() + &gap + &lines[lines.len() - kept..].concat()
    }

    fn fails_the_run(&self, fault: &Fault) -> bool {
        fault.cases.iter().any(|result| self.verdict.fails(result))
    }

    /// The trace of the first entry that fails the run. With `--verbose`, those of all entries, or of all of a few cases.
    fn evidence(&self, faults: &[Fault], obstacles: &[Fault]) -> String {
        let mut entries = Vec::from_iter(faults.iter().chain(obstacles));
        entries.sort_by_key(|fault| !self.fails_the_run(fault));
        let mut shown = Vec::from_iter(entries.iter().flat_map(|fault| fault.cases.clone()));
        if shown.len() > MAX_FAULTS {
            shown = entries.iter().map(|fault| fault.example()).collect();
        }
        let traces = shown.into_iter().take(self.limit(1)).map(|result| {
            let same =
                |it: &&CaseResult| (it.name(), it.outcome) == (result.name(), result.outcome);
            let rounds =
                match (self.verdict.results.iter().filter(same).count(), self.verdict.scope.rounds)
                {
                    (_, 1) => String::new(),
                    (times, rounds) => {
                        format!("  this outcome came in {times} of {rounds} rounds\n")
                    }
                };
            coloured_failure(result, &(self.verdict.rerun)(result)) + &rounds
        });
        Vec::from_iter(traces).join("\n")
    }

    fn list(&self, faults: &[Fault], most: usize, noun: &str, purpose: &str) -> String {
        if faults.is_empty() {
            return String::new();
        }
        // Warnings may fill the first places, but a log has to show why the run fails.
        let first_failing = faults.iter().position(|fault| self.fails_the_run(fault));
        let is_shown = |(at, _): &(usize, _)| *at < self.limit(most) || Some(*at) == first_failing;
        let shown = faults.iter().enumerate().filter(is_shown);
        let entries = Vec::from_iter(shown.map(|(at, fault)| self.entry(at + 1, fault)));
        let rest = match faults.len() - entries.len() {
            0 => String::new(),
            count => format!("  … and {count} more; --verbose, --html and --markdown show all\n"),
        };
        format!("{} {purpose}:\n{}{rest}", counted(faults.len(), noun), entries.concat())
    }

    fn entry(&self, rank: usize, fault: &Fault) -> String {
        let (example, symptoms) = (fault.example(), fault.symptoms());
        let mut lines = Vec::from_iter(fault.fix().map(|fix| format!("fix: {fix}")));
        lines.extend(symptoms.iter().take(self.limit(MAX_MESSAGES)).map(|cases| {
            let message = cut(&cases[0].message.replace('\n', " "), MESSAGE_BYTES);
            let names = first_listed(cases.iter().map(|result| result.name()), 1);
            if symptoms.len() == 1 { message } else { format!("{names}: {message}") }
        }));
        let unshown = match symptoms.len().saturating_sub(self.limit(MAX_MESSAGES)) {
            0 => String::new(),
            count => format!(", with {} not shown", counted(count, "message")),
        };
        let reach = fault.reach() + &fault.other_labels();
        lines.push(format!("{}, in {reach}{unshown}", example.case.demand().0));
        let also = fault.consequences().into_iter();
        let also = also.map(|it| format!("{} ({})", it.title(), it.example().case.demand().0));
        let also = Some(first_listed(also, self.limit(MAX_MESSAGES))).filter(|it| !it.is_empty());
        lines.extend(also.map(|titles| format!("perhaps as a result: {titles}")));
        lines.push((self.verdict.rerun)(example));
        let details = String::from_iter(lines.iter().map(|line| indent(&one_line(line), 5)));
        let (label, title) = (paint(example.outcome, &fault.label()), one_line(&fault.title()));
        format!("{rank:3}. {label} {title}\n{details}")
    }

    /// The totals, and what the verdict covers.
    fn coverage(&self) -> String {
        let Self { verdict, verbose } = self;
        let mut facts = if *verbose { verdict.coverage() } else { verdict.facts() };
        let skipped = skips_in_one_line(verdict.results).filter(|_| !verbose);
        facts.extend(skipped.map(|text| ("cases", text)));
        let line = |(label, text): (_, String)| {
            format!("  {:11}{}\n", format!("{label}:"), one_line(&text))
        };
        let facts = self.shortened(facts.into_iter().map(line).collect(), MAX_REMARKS);
        let totals = counts(&verdict.totals());
        format!("{}: {totals}\n{facts}", counted(verdict.results.len(), "case"))
    }
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).map(|part| format!("\n{part}")).collect()
}

/// The commonest reason is first.
fn skips_in_one_line(results: &[CaseResult]) -> Option<String> {
    let mut reasons = Vec::from_iter(skips(results));
    reasons.sort_by_key(|(_, count)| Reverse(*count));
    let parts = reasons.iter().map(|(reason, count)| format!("{count} skipped: {reason}"));
    (!reasons.is_empty()).then(|| cut(&Vec::from_iter(parts).join("; "), SKIPS_BYTES))
}

pub(crate) fn daemon(identity: &Identity) -> String {
    daemon_lines(identity, identity.caveat())
}

fn daemon_lines(identity: &Identity, caveat: Option<String>) -> String {
    let caveat = caveat.map(|caveat| format!("notice: {caveat}\n"));
    format!("daemon: {}\n{}", one_line(&identity.to_string()), caveat.unwrap_or_default())
}

/// The notices and skips, for a command that gives no verdict.
pub(crate) fn notices_and_skips(results: &[CaseResult]) -> String {
    let skips = skips(results).into_iter();
    let skips = skips.map(|(reason, count)| format!("{count} skipped: {}\n", one_line(reason)));
    notices(results) + &skips.collect::<String>()
}

fn notices(results: &[CaseResult]) -> String {
    let lines = results.iter().flat_map(|result| {
        result
            .notices
            .iter()
            .map(|notice| one_line(&format!("notice: {}: {notice}", result.name())) + "\n")
    });
    lines.collect::<IndexSet<_>>().into_iter().collect()
}

fn matrix(verdict: &Verdict) -> String {
    let matrix = verdict.matrix();
    let head =
        ["clause".into()].into_iter().chain(matrix.transports.iter().map(ToString::to_string));
    let rows = matrix.rows.iter().map(|(clause, cells)| {
        [clause.id.clone()].into_iter().chain(cells.iter().map(counts)).collect()
    });
    table(&[head.collect()].into_iter().chain(rows).collect::<Vec<_>>())
}

/// Such as "7 pass, 2 fail".
pub(super) fn counts(tally: &Tally) -> String {
    let parts: Vec<_> = tally
        .iter()
        .map(|(outcome, count)| paint(*outcome, &format!("{count} {outcome}")))
        .collect();
    if parts.is_empty() { "-".into() } else { parts.join(", ") }
}
