//! What a run ends with in a terminal or a log: evidence, the table of clauses, the verdict, and the faults.

use indexmap::IndexSet;

use super::failure::coloured_failure;
use super::faults::Fault;
use super::text::{counted, cut, indent, one_line, paint, printable, table};
use super::verdict::{Tally, Verdict, skips};
use crate::run::{CaseResult, Outcome};
use crate::stage::Identity;

/// With more failures than this, only so many faults have their example shown with its evidence.
const SHOWN_IN_FULL: usize = 10;
const MESSAGE_BYTES: usize = 220;

pub(crate) fn summary(verdict: &Verdict) -> String {
    let complaints = verdict.stale().into_iter().map(|complaint| {
        format!("{} {}\n", paint(Outcome::Fail, "stale baseline:"), one_line(complaint))
    });
    let (obstacles, faults) = (verdict.obstacles(), verdict.faults());
    let parts = [
        evidence(verdict, &obstacles, &faults),
        notices(verdict.results),
        complaints.collect(),
        matrix(verdict),
        verdict.daemon.iter().map(daemon).collect(),
        conclusion(verdict),
        list(verdict, &obstacles, "obstacle", "that kept cases from checking their rules"),
        list(verdict, &faults, "fault", "to mend, the weightiest first"),
    ];
    parts.iter().filter(|part| !part.is_empty()).map(|part| format!("\n{part}")).collect()
}

pub(crate) fn daemon(identity: &Identity) -> String {
    let caveat = identity.caveat().map(|caveat| format!("notice: {caveat}\n"));
    format!("daemon: {}\n{}", one_line(&identity.to_string()), caveat.unwrap_or_default())
}

/// The notices and skips, for a command that gives no verdict.
pub(crate) fn notices_and_skips(results: &[CaseResult]) -> String {
    let skips = skips(results).into_iter();
    let skips = skips.map(|(reason, count)| format!("{count} skipped: {}\n", one_line(reason)));
    notices(results) + &skips.collect::<String>()
}

fn evidence(verdict: &Verdict, obstacles: &[Fault], faults: &[Fault]) -> String {
    let failed = verdict.distinct().filter(|(result, _)| result.outcome.fails_the_run(true));
    let mut failed: Vec<_> = failed.collect();
    let all = failed.len();
    if all > SHOWN_IN_FULL {
        let firsts = [faults, obstacles].into_iter().flat_map(|it| it.iter().take(SHOWN_IN_FULL));
        let examples: Vec<_> = firsts.map(Fault::example).collect();
        failed.retain(|(result, _)| examples.iter().any(|example| std::ptr::eq(*example, *result)));
    }
    let shown = failed.iter().map(|&(result, times)| {
        let rounds = (times > 1).then(|| format!("  the same outcome came in {times} rounds\n"));
        coloured_failure(result, &(verdict.rerun)(result)) + &rounds.unwrap_or_default()
    });
    let hidden = all - failed.len();
    let hint = (hidden > 0).then(|| {
        format!("{hidden} failures are shown without their traces: run one by its name, or use --html.\n")
    });
    shown.chain(hint).collect::<Vec<_>>().join("\n")
}

fn conclusion(verdict: &Verdict) -> String {
    let (headline, tone) = verdict.headline();
    let coverage = verdict
        .coverage()
        .into_iter()
        .map(|(label, text)| format!("  {:11}{}\n", format!("{label}:"), one_line(&text)));
    let mut totals =
        format!("{}: {}", counted(verdict.results.len(), "case"), counts(&verdict.totals()));
    if !verdict.stale().is_empty() {
        totals += "; the baseline is stale";
    }
    if verdict.results.iter().any(|result| result.stale.is_some()) {
        totals += ", and --write-baseline updates it";
    }
    format!("{}\n{}{totals}\n", paint(tone, &headline), coverage.collect::<String>())
}

fn list(verdict: &Verdict, faults: &[Fault], noun: &str, purpose: &str) -> String {
    let entry = |(fault, number): (&Fault, usize)| {
        let example = fault.example();
        let details = format!(
            "{}\n{}, in {}\n{}",
            cut(&example.message.replace('\n', " "), MESSAGE_BYTES),
            example.case.demand().0,
            fault.reach(),
            one_line(&(verdict.rerun)(example)),
        );
        let (label, title) = (paint(example.outcome, &fault.label()), one_line(&fault.title()));
        format!("{number:3}. {label} {title}\n{}", indent(&printable(&details), 5))
    };
    let entries: String = faults.iter().zip(1..).map(entry).collect();
    if faults.is_empty() {
        return entries;
    }
    format!("{} {purpose}:\n{entries}", counted(faults.len(), noun))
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
