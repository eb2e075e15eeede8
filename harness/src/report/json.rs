//! The JSON report. Fields may be added, but none may change.

use serde_json::json;

use crate::run::CaseResult;

pub(crate) fn json(subject: &str, results: &[CaseResult], stale: &[String]) -> String {
    let case = |result: &CaseResult| {
        json!({
            "name": result.case.name,
            "title": result.case.title,
            "clause": result.case.clause.id,
            "transport": result.case.transport,
            "level": result.case.level,
            "outcome": result.outcome,
            "message": result.message,
            "observed": result.known.as_ref().map_or(result.outcome, |known| known.observed),
            "reason": result.known.as_ref().map(|known| &known.reason),
            "durationMs": result.duration.as_millis() as u64,
            "file": result.case.source.path,
            "line": result.evidence.as_ref().map(|evidence| evidence.line),
        })
    };
    format!(
        "{:#}\n",
        json!({"version": 1, "subject": subject, "stale": stale, "cases": results.iter().map(case).collect::<Vec<_>>()})
    )
}
