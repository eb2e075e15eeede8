//! Every scenario in `scenarios/`, on the reference client.

use daemon_conformance::{Subject, Suite};

fn main() -> std::process::ExitCode {
    Suite::new(Subject::reference()).scenarios("scenarios").test_main()
}
