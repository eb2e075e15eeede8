//! The real executable, as its users run it.
#![cfg(unix)]

mod attempts;
mod audit;
mod audited;
mod baselines;
mod basis;
mod blame;
mod circumstances;
mod contract;
mod differential;
mod docs;
mod drift;
mod drivers;
mod editions;
mod exactness;
mod faults;
mod files;
mod identity;
mod limits;
mod mixed;
mod origins;
mod privacy;
mod programs;
mod reports;
mod requirements;
mod samples;
mod saved_files;
mod scenarios;
mod schema;
mod scope;
mod secrets;
mod serve;
mod signals;
mod slow_transport;
mod support;
mod teams;
mod terminal;
mod tls;
mod typed;
mod vacuity;

/// Stands in for a user's test target.
#[test]
#[ignore = "another test runs it, in a process of its own"]
fn target_with_a_baseline() {
    use daemon_conformance::{Subject, Suite};
    if let Some(folder) = std::env::var_os("SUITE_FOLDER").map(std::path::PathBuf::from) {
        let suite = Suite::new(Subject::reference()).scenarios(folder.join("s"));
        let code = suite.baseline(folder.join("b.yaml")).test_main();
        assert_eq!(code, std::process::ExitCode::SUCCESS);
    }
}
