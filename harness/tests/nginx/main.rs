//! The reference client, through a real nginx, to the real daemon. `.ci/nginx` runs it.
#![cfg(unix)]

mod probes;
mod server;
mod settings;
mod suite;

/// One of the variables that `harness/upstream/daemon.ts` sets.
fn launcher(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: run .ci/nginx"))
}
