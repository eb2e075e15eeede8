//! The JUnit report. It has a failure or an error exactly when the run does not exit with 0.

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::failure::failure;
use super::text::{listed, printable};
use super::verdict::Verdict;
use crate::run::{CaseResult, Outcome};
use crate::stage::Identity;

pub(crate) fn junit(verdict: &Verdict) -> String {
    let extent = if verdict.complete() { "" } else { " (partial run)" };
    let mut report = Report::new(printable(verdict.subject) + extent);
    let verdicts =
        [("verdict", verdict.headline().0), ("complete", verdict.complete().to_string())];
    let facts: Vec<_> = verdicts.into_iter().chain(verdict.coverage()).collect();
    let faults = verdict.faults();
    for own in verdict.by_clause() {
        let mut suite = TestSuite::new(own[0].clause());
        suite.add_properties(verdict.daemon.iter().flat_map(|it| properties(it, verdict.caveat())));
        suite
            .add_properties(facts.iter().map(|(name, text)| Property::new(*name, printable(text))));
        let ranked = faults.iter().zip(1..);
        let own_faults = ranked.filter(|(fault, _)| fault.example().clause() == own[0].clause());
        suite.add_properties(own_faults.flat_map(|(fault, rank)| {
            let cases = listed(fault.cases.iter().map(|result| result.name()));
            let text = format!("{} {}: {cases}", fault.label(), fault.title());
            let fix = fault.fix().map(|fix| Property::new(format!("fix.{rank}"), printable(fix)));
            [Property::new(format!("fault.{rank}"), printable(&text))].into_iter().chain(fix)
        }));
        suite.set_time(own.iter().map(|result| result.duration).sum());
        suite.add_test_cases(own.iter().map(|result| test_case(verdict, result)));
        report.add_test_suite(suite);
    }
    let mut run = TestSuite::new("run");
    if !verdict.unmatched.is_empty() {
        let status = unsuccessful(NonSuccessKind::Failure, "stale", &verdict.unmatched.join("\n"));
        run.add_test_case(TestCase::new("baseline", status));
    }
    if let Some(why) = verdict.no_verdict.clone() {
        run.add_test_case(TestCase::new("run", unsuccessful(NonSuccessKind::Error, "error", &why)));
    }
    report.add_test_suites((run.tests > 0).then_some(run));
    report.to_string().expect("writing XML to a string can't fail")
}

fn properties(daemon: &Identity, caveat: Option<String>) -> Vec<Property> {
    let values = [
        ("daemon.url", Some(daemon.url.clone())),
        ("daemon.name", daemon.name.clone()),
        ("daemon.version", daemon.version.clone()),
        ("daemon.notice", caveat),
    ];
    values.into_iter().filter_map(|(name, it)| Some(Property::new(name, printable(&it?)))).collect()
}

fn test_case(verdict: &Verdict, result: &CaseResult) -> TestCase {
    let skipped = |why: &str| {
        let mut status = TestCaseStatus::skipped();
        status.set_message(printable(why));
        status
    };
    let kind = result.outcome.to_string();
    let mut status = match (result.outcome, &result.stale, &result.known) {
        (_, Some(stale), _) => unsuccessful(NonSuccessKind::Failure, "stale", stale),
        (_, _, Some(known)) => skipped(&format!("known: {}", known.reason)),
        (Outcome::Skip, ..) => skipped(&result.message),
        (Outcome::Error, ..) => unsuccessful(NonSuccessKind::Error, &kind, &result.message),
        _ if verdict.fails(result) => unsuccessful(NonSuccessKind::Failure, &kind, &result.message),
        _ => TestCaseStatus::success(),
    };
    let evidence =
        result.outcome.fails_the_run(true).then(|| failure(result, &(verdict.rerun)(result)));
    let (description, output) =
        if verdict.fails(result) { (evidence, None) } else { (None, evidence) };
    if let Some(description) = description {
        status.set_description(description);
    }
    let mut case = TestCase::new(printable(result.name()), status);
    case.set_classname(result.clause()).set_time(result.duration);
    case.system_out = output.map(Into::into);
    case.system_err =
        (!result.notices.is_empty()).then(|| printable(&result.notices.join("\n")).into());
    case
}

fn unsuccessful(kind: NonSuccessKind, label: &str, message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(label).set_message(printable(message));
    status
}
