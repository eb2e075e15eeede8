use std::collections::{BTreeSet, HashSet};

use bytes::Bytes;
use daemon_transport::{
    BoxFuture, DaemonTransport, Error, ErrorKind, EventStream, FetchOptions, RestSseTransport,
    SubscribeOptions, TransportType,
};
use futures::TryFutureExt;

use super::model::{self, CLAUSES, Setting};
use super::plan;
use super::script::{GeneratedScript, ScriptStep};
use crate::scenario::expand;
use crate::scenario::yaml::Source;
use crate::{Explorer, Outcome, Subject, Suite};

fn scripts(seed: u64, count: usize, skipped: &[&'static str]) -> Vec<GeneratedScript> {
    let script = |case: usize| {
        let transport = TransportType::ALL[case % TransportType::ALL.len()];
        let replays = transport != TransportType::AcpWs;
        let setting = Setting { transport, replays, skipped: skipped.iter().copied().collect() };
        model::script(&setting, &plan::actions(&plan::generate(seed, case)))
    };
    (0..count).map(script).collect()
}

fn blamed(scripts: &[GeneratedScript]) -> BTreeSet<&'static str> {
    scripts.iter().flat_map(|script| &script.steps).map(|step| step.blame.clause()).collect()
}

#[test]
fn the_same_seed_gives_the_same_scenarios_and_another_seed_gives_others() {
    let bodies = |seed| Vec::from_iter(scripts(seed, 30, &[]).iter().map(GeneratedScript::bodies));
    assert_eq!(bodies(1), bodies(1));
    assert_eq!(HashSet::<_>::from_iter([bodies(1), bodies(2)].concat()).len(), 60);
}

#[test]
fn the_clauses_that_are_said_to_be_modelled_are_those_that_take_blame() {
    assert_eq!(blamed(&scripts(1, 300, &[])), BTreeSet::from(CLAUSES));
}

#[test]
fn a_skipped_clause_has_no_steps_unless_other_clauses_need_them() {
    // `closed-fan-out` judges the calls that follow a dropped request or a junk frame.
    let needed = ["correlation", "event-delivery", "connected", "lazy-init", "closed-fan-out"];
    for clause in CLAUSES.into_iter().filter(|clause| !needed.contains(clause)) {
        assert!(!blamed(&scripts(1, 60, &[clause])).contains(clause), "{clause}");
    }
}

#[test]
fn only_a_websocket_call_may_be_answered_ahead_of_initialize() {
    let scripts = scripts(1, 900, &[]);
    let stalls = |step: &ScriptStep| step.name == "daemon.hold" && step.arguments == "initialize";
    let must_wait = |transport| {
        scripts.iter().filter(|script| script.transport == transport).any(|script| {
            let stalled = script.steps.iter().skip_while(|step| !stalls(step));
            stalled.take_while(|it| it.name != "daemon.release").any(|it| it.name == "pending")
        })
    };
    assert!(must_wait(TransportType::AcpHttp));
    assert!(!must_wait(TransportType::AcpWs));
}

#[test]
fn whichever_step_fails_the_written_scenario_is_valid_and_has_its_clause() {
    let mut seen = BTreeSet::new();
    for script in scripts(3, 200, &[]) {
        for (position, step) in script.steps.iter().enumerate() {
            if seen.insert((step.kind(), step.blame.claim)) {
                let case = script.ending_at(position).into_case("found.yaml".into()).unwrap();
                assert_eq!((&*case.clause.id, case.level), (step.blame.clause(), step.blame.level));
                assert_eq!(case.steps.iter().position(|step| !step.setup), Some(position));
            }
        }
    }
}

#[test]
fn a_printed_scenario_reads_as_the_case_that_was_run() {
    for script in scripts(4, 60, &[]) {
        let made = script.ending_at(script.steps.len() - 1).into_case("found.yaml".into()).unwrap();
        let Source { path, text } = &*made.source;
        let source = Source { path: path.clone(), text: text.clone() };
        let mut read = expand(source, &[made.clause]).unwrap();
        read.iter_mut().for_each(|case| case.typed.clone_from(&made.typed));
        assert_eq!(format!("{read:?}"), format!("{:?}", [made]));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_short_run_finds_nothing_in_the_reference_client() {
    let findings = Explorer::new(Subject::reference()).seed(1).cases(48).run().await.unwrap();
    assert!(findings.is_empty(), "{}\n{}", findings[0].message(), findings[0].scenario());
}

/// Rejects an aborted prompt with the wrong error, which fails a step at once.
struct MisnamesAborts(RestSseTransport);

impl DaemonTransport for MisnamesAborts {
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
        let is_prompt = request.uri().path().ends_with("/prompt");
        let misname = move |error: Error| match error.kind() {
            ErrorKind::Aborted if is_prompt => Error::other("interrupted"),
            _ => error,
        };
        Box::pin(self.0.fetch(request, options).map_err(misname))
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        self.0.subscribe_events(session_id, options)
    }

    fn transport_type(&self) -> TransportType {
        self.0.transport_type()
    }

    fn supports_replay(&self) -> bool {
        self.0.supports_replay()
    }

    fn connected(&self) -> bool {
        self.0.connected()
    }

    fn dispose(&self) {
        self.0.dispose();
    }
}

fn broken() -> Subject {
    let make = |endpoint| MisnamesAborts(RestSseTransport::new(endpoint));
    Subject::new("broken").transport(TransportType::Rest, make)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fault_is_reported_once_as_a_file_that_fails_in_the_same_way() {
    let findings = Explorer::new(broken()).cases(24).run().await.unwrap();
    let [finding] = &findings[..] else { panic!("found {findings:#?}") };
    assert_eq!((finding.clause(), finding.outcome()), ("abort-prompt", Outcome::Fail));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("found.yaml"), finding.scenario()).unwrap();
    let run = async |subject| {
        let mut results = Suite::new(subject).scenarios(folder.path()).run(|_| true).await.unwrap();
        assert_eq!(results.len(), 1);
        results.remove(0)
    };
    let again = run(broken()).await;
    assert_eq!((again.clause(), again.outcome()), (finding.clause(), finding.outcome()));
    assert_eq!(again.message(), finding.message());
    assert_eq!(run(Subject::reference()).await.outcome(), Outcome::Pass);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_skipped_clause_hides_its_fault() {
    let explorer = Explorer::new(broken()).cases(24).skip_clause("abort-prompt");
    assert!(explorer.run().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_run_that_could_check_nothing_is_an_error() {
    let explorer = || Explorer::new(broken());
    let table = [
        (explorer().skip_clause("abort-promt"), "did you mean `abort-prompt`?"),
        (explorer().transport(TransportType::AcpWs), "none of the chosen transports"),
        (explorer().cases(0), "no case ran"),
        (CLAUSES.into_iter().fold(explorer(), Explorer::skip_clause), "every clause"),
    ];
    for (explorer, complaint) in table {
        let error = explorer.run().await.unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
