use daemon_conformance::{Subject, Suite};
use daemon_transport::TransportType;
use my_transport::MyTransport;

fn main() -> std::process::ExitCode {
    let subject = Subject::new("my-transport").transport(TransportType::Rest, MyTransport::new);
    Suite::new(subject).baseline("baseline.yaml").test_main()
}
