use std::time::Duration;

use daemon_transport::TransportType;

use super::disturbance::can_disturb;
use super::print::scenario_text;
use crate::scenario::yaml::Source;
use crate::scenario::{Case, Judged, Sources, expand};
use crate::{Explorer, Subject};

const CALLS: &str = "
name: A call is answered
clause: correlation
steps:
  - call: {request: any, status: 200}
";

/// The reference client on one scenario, and the folder that holds it.
fn explorer(scenario: &str) -> (Explorer, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.yaml"), scenario).unwrap();
    (Explorer::new(Subject::reference()).scenarios(folder.path()), folder)
}

#[test]
fn a_printed_case_reads_as_the_same_case() {
    let every = if std::env::var_os("EXHAUSTIVE").is_some() { 1 } else { 23 };
    let meaning = |case: &Case| {
        let steps =
            case.steps.iter().map(|it| (&it.body, it.setup, it.only_if_replay, it.deadline));
        let demand = (case.rule_id(), case.level, case.page_limit, case.needs.replay);
        format!("{:?}", (&case.title, demand, case.transport, &case.daemon, Vec::from_iter(steps)))
    };
    let cases = Sources::default().load(Judged::Client).unwrap();
    let explored = cases.iter().filter(|case| can_disturb(case)).step_by(every);
    for case in explored.flat_map(|case| case.forms()) {
        let source = Source { path: case.name.clone(), text: scenario_text(case).unwrap() };
        let read = expand(source, &[case.clause]).unwrap();
        let forms = Vec::from_iter(read.iter().flat_map(Case::forms).map(meaning));
        assert_eq!(forms, [meaning(case)], "{}", case.name);
    }
}

#[tokio::test]
async fn a_run_that_could_check_nothing_is_an_error() {
    let (sound, _folder) = explorer(CALLS);
    let (failing, _folder) = explorer(&CALLS.replace("200", "418"));
    let (timed, _folder) = explorer(&CALLS.replace("status", "timeoutMs: 900, status"));
    let table = [
        (sound.clone().skip_clause("abort-promt"), "did you mean `abort-prompt`?"),
        (sound.clone().skip_clause("correlation"), "none is selected"),
        (sound.clone().filter("nothing"), "none is selected"),
        (sound.cases(0), "the number of cases is 0"),
        (failing.transport(TransportType::Rest), "passes undisturbed"),
        (timed, "race a timer"),
    ];
    for (explorer, complaint) in table {
        // Spawned, since a user's test may do that, which needs a future that is `Send`.
        let run = tokio::spawn(async move { explorer.run().await });
        let error = run.await.unwrap().unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[tokio::test]
async fn a_delay_makes_a_call_late_and_takes_none_of_its_deadline() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = "
name: A call is late
clause: correlation
each:
  request: {transports: sse, op: $anyOp, direction: request}
  response: {transports: sse, op: $anyOp, direction: response}
  message: {transports: acp-ws, op: upgrade, direction: request}
steps:
  - daemon.delay: {op: $op, direction: $direction, ms: 2500}
  - call: {request: any, status: 200, notBeforeMs: 2500}
";
    std::fs::write(folder.path().join("a.yaml"), scenario).unwrap();
    let suite = crate::Suite::new(Subject::reference()).scenarios(folder.path());
    let suite = suite.deadline(Duration::from_secs(2));
    for result in suite.run(|_| true).await.unwrap() {
        assert_eq!(
            result.outcome(),
            crate::Outcome::Pass,
            "{}: {}",
            result.name(),
            result.message()
        );
    }
}
