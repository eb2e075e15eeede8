//! The JSON report. Fields may be added, but none may change.

use serde_json::{Value, json};

use super::faults::Fault;
use super::verdict::{Verdict, skips};
use crate::failure::Failure;
use crate::run::{CaseResult, Outcome};
use crate::safety::secret::hide;
use crate::scenario::Case;

/// What is known of a case before it runs.
pub(crate) fn case_fields(case: &Case) -> Value {
    json!({
        "name": case.name,
        "title": hide(&case.title),
        "clause": case.clause.id,
        "rule": case.rule_id(),
        "from": case.rule.map(|rule| rule.from),
        "edition": case.edition,
        "long": case.long,
        "transport": case.transport,
        "level": case.level,
        "basis": case.basis,
        "file": case.source.path,
    })
}

fn names(cases: &[&CaseResult]) -> Value {
    cases.iter().map(|result| result.name()).collect()
}

pub(crate) fn json(verdict: &Verdict) -> String {
    let case = |result: &CaseResult| {
        let failure = result.failure.as_ref();
        let mut fields = json!({
            "outcome": result.outcome,
            "observed": result.observed(),
            "reason": result.known.as_ref().map(|known| hide(&known.reason)),
            "message": result.message,
            "kind": result.failure_kind(),
            "step": result.step_name(),
            "field": failure.and_then(Failure::comparison).map(|it| hide(&it.field)),
            "expected": failure.map(|failure| hide(&failure.expected.to_string())),
            "actual": failure.map(|failure| hide(&failure.actual.to_string())),
            "attempts": result.attempts,
            "notices": result.notices,
            "durationMs": result.duration.as_millis() as u64,
            "line": result.evidence.as_ref().map(|evidence| evidence.line),
        });
        for (key, value) in case_fields(&result.case).as_object().into_iter().flatten() {
            fields[key] = value.clone();
        }
        fields
    };
    let daemon = verdict.daemon.as_ref().map(|daemon| {
        json!({
            "url": daemon.url,
            "name": daemon.name,
            "version": daemon.version,
            "followedByFake": daemon.is_followed_by_the_fake(),
        })
    });
    let fault = |fault: &Fault| {
        let example = fault.example();
        let (blocked, broken): (Vec<_>, Vec<_>) =
            fault.cases.iter().copied().partition(|it| it.observed() == Outcome::Blocked);
        let symptom =
            |cases: &Vec<&CaseResult>| json!({"message": cases[0].message, "cases": names(cases)});
        json!({
            "title": fault.title(),
            "fix": fault.fix().map(hide),
            "harm": fault.harm(),
            "clause": example.clause(),
            "rule": example.rule(),
            "level": example.case.level,
            "basis": example.case.basis,
            "kind": example.failure_kind(),
            "transports": fault.wires(),
            "cases": names(&broken),
            "blocked": names(&blocked),
            "messages": Value::from_iter(fault.symptoms().iter().map(symptom)),
            "example": example.name(),
            "message": example.message,
            "command": (verdict.rerun)(example),
        })
    };
    let scope = &verdict.scope;
    let mut report = json!({
        "version": 1,
        "edition": scope.selection.edition,
        "subject": hide(verdict.subject),
        "daemon": daemon,
        "conforms": verdict.conforms() && verdict.no_verdict.is_none(),
        "verdict": verdict.headline().0,
        "complete": verdict.complete(),
        "filter": scope.selection.filter.as_deref().map(hide),
        "transports": verdict.wires(),
        "long": scope.selection.long,
        "strict": scope.strict,
        "skips": Value::from_iter(skips(verdict.results)),
        "leftOut": Value::from_iter(scope.left_out.iter().map(|line| hide(line))),
        "unfinished": verdict.unfinished,
        "stale": verdict.stale(),
        "flaky": Value::from_iter(verdict.flaky().into_keys()),
    });
    report["faults"] = verdict.faults().iter().map(fault).collect();
    report["knownFaults"] = verdict.known_faults().iter().map(fault).collect();
    report["cases"] = verdict.results.iter().map(case).collect();
    format!("{report:#}\n")
}
