use std::collections::BTreeSet;

use daemon_transport::TransportType;

use super::model::{self, CLAUSES, Setting};
use super::plan;
use super::script::Script;
use super::trial::case_of;

fn scripts(seed: u64, count: usize, skipped: &[&'static str]) -> Vec<Script> {
    let script = |case: usize| {
        let transport = TransportType::ALL[case % TransportType::ALL.len()];
        let replays = transport != TransportType::AcpWs;
        let setting = Setting { transport, replays, skipped: skipped.iter().copied().collect() };
        model::script(&setting, &plan::actions(&plan::generate(seed, case)))
    };
    (0..count).map(script).collect()
}

fn blamed(scripts: &[Script]) -> BTreeSet<&'static str> {
    scripts.iter().flat_map(|script| &script.steps).map(|step| step.blame.clause()).collect()
}

#[test]
fn the_same_seed_gives_the_same_scenarios_and_another_seed_gives_others() {
    let texts = |seed| Vec::from_iter(scripts(seed, 30, &[]).iter().map(Script::whole));
    assert_eq!(texts(1), texts(1));
    assert_eq!(BTreeSet::from_iter([texts(1), texts(2)].concat()).len(), 60);
}

#[test]
fn the_clauses_that_are_said_to_be_modelled_are_those_that_take_blame() {
    assert_eq!(blamed(&scripts(1, 300, &[])), BTreeSet::from(CLAUSES));
}

#[test]
fn a_skipped_clause_has_no_steps_unless_other_clauses_need_them() {
    let needed = ["correlation", "event-delivery", "connected"];
    for clause in CLAUSES.into_iter().filter(|clause| !needed.contains(clause)) {
        assert!(!blamed(&scripts(1, 60, &[clause])).contains(clause), "{clause}");
    }
}

#[test]
fn whichever_step_fails_the_written_scenario_is_valid_and_has_its_clause() {
    let mut seen = BTreeSet::new();
    for script in scripts(3, 200, &[]) {
        for (position, step) in script.steps.iter().enumerate() {
            if seen.insert((step.kind().to_owned(), step.blame.claim)) {
                let case = case_of("found.yaml".into(), script.ending_at(position)).unwrap();
                assert_eq!((&*case.clause.id, case.level), (step.blame.clause(), step.blame.level));
                assert_eq!(case.steps.iter().position(|step| !step.setup), Some(position));
            }
        }
    }
}
