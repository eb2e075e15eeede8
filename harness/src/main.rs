//! The `daemon-conformance` command.

fn main() -> std::process::ExitCode {
    daemon_conformance::command_line()
}
