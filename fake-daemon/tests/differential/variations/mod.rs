//! Varies each part of a valid request, and sums up how a daemon takes it.
//!
//! Each text file here lists variations, with the real daemon's verdicts below them behind `=>`.
//! So the fake can be checked without Node. `RECORD=1` makes the real daemon rewrite the verdicts.

mod client;
pub(crate) mod envelopes;
pub(crate) mod fields;
pub(crate) mod frames;
pub(crate) mod heads;
mod probe;

use std::fmt::Write;
use std::time::Duration;

use crate::daemon::{DaemonUnderTest, assert_same};

/// Only a failing test waits this long.
const DEADLINE: Duration = Duration::from_secs(120);

/// Plays a file's variations, and fails if the verdicts differ from the file's.
pub(crate) async fn check(
    daemon: DaemonUnderTest,
    name: &str,
    play: impl AsyncFn(&DaemonUnderTest, &[&str]) -> String,
) {
    let path = format!("{}/tests/differential/variations/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let recorded = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let lines = recorded.lines().filter(|line| !line.trim_start().starts_with("=>"));
    let played = play(&daemon, &Vec::from_iter(lines)).await;
    daemon.shut_down().await;
    if daemon.is_real() && std::env::var_os("RECORD").is_some() {
        return std::fs::write(path, played).unwrap();
    }
    assert_same(("recorded", &recorded), (if daemon.is_real() { "real" } else { "fake" }, &played));
}

async fn within_deadline<T>(what: &str, future: impl Future<Output = T>) -> T {
    tokio::time::timeout(DEADLINE, future).await.unwrap_or_else(|_| panic!("{what} hangs"))
}

fn is_prose(line: &str) -> bool {
    line.is_empty() || line.starts_with('#')
}

/// Writes one line for each verdict, with the names of all that got it.
fn write_groups(out: &mut String, verdicts: &[(String, String)]) {
    for (index, (_, verdict)) in verdicts.iter().enumerate() {
        if verdicts[..index].iter().all(|(_, earlier)| earlier != verdict) {
            let names = verdicts.iter().filter(|(_, other)| other == verdict);
            let names = Vec::from_iter(names.map(|(name, _)| name.as_str())).join(" ");
            writeln!(out, "    => {verdict} | {names}").unwrap();
        }
    }
}
