//! The JSON report. Fields may be added, but none may change.

use serde_json::json;

use super::verdict::Verdict;
use crate::run::CaseResult;

pub(crate) fn json(verdict: &Verdict) -> String {
    let case = |result: &CaseResult| {
        json!({
            "name": result.case.name,
            "title": result.case.title,
            "clause": result.case.clause.id,
            "transport": result.case.transport,
            "level": result.case.level,
            "outcome": result.outcome,
            "observed": result.observed(),
            "reason": result.known.as_ref().map(|known| &known.reason),
            "message": result.message,
            "durationMs": result.duration.as_millis() as u64,
            "file": result.case.source.path,
            "line": result.evidence.as_ref().map(|evidence| evidence.line),
        })
    };
    let mut report = json!({
        "version": 1,
        "subject": verdict.subject,
        "conforms": verdict.conforms() && verdict.void().is_none(),
        "unfinished": verdict.unfinished,
        "stale": verdict.stale(),
    });
    report["cases"] = verdict.results.iter().map(case).collect();
    format!("{report:#}\n")
}
