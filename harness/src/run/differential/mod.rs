//! Plays each case of `scenarios/fake/differential/` on a fresh fake and on a fresh real daemon, and compares what the
//! clients got.
//!
//! It needs Node 22 and `npm ci` in `harness/upstream/`: `cargo test --lib differential -- --ignored --nocapture`.
//! With `CASE=votes`, only the cases with that in their names are played.

mod launcher;
mod normalize;
mod transcript;

use std::sync::Arc;
use std::time::Duration;

use fake_daemon::FakeDaemon;
use futures::{StreamExt, stream};
use similar::TextDiff;
use uuid::Uuid;

use self::launcher::Launcher;
use self::transcript::Transcript;
use super::play::Play;
use crate::scenario::{Case, Judged, Sources};
use crate::stage::{Actors, Clients, Clock, Daemon, Tracer, World};

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/fake/differential");
/// Only a failing case waits this long.
const DEADLINE: Duration = Duration::from_secs(120);
/// A real daemon keeps a core busy while it starts, and takes half a gigabyte.
const DAEMONS_AT_ONCE: usize = 3;

#[tokio::test]
#[ignore = "needs Node 22 and the real daemon"]
async fn the_fake_says_what_the_real_daemon_says() {
    let sources = Sources { scenarios: Some(SCENARIOS.into()), ..Sources::default() };
    let mut cases = sources.load(Judged::Client).unwrap();
    let filter = std::env::var("CASE").unwrap_or_default();
    cases.retain(|case| case.name.contains(&filter));
    assert!(!cases.is_empty(), "no case has `{filter}` in its name");
    cases.sort_by_key(|case| !case.long);

    let comparisons = stream::iter(&cases).map(async |case| {
        let problems = Box::pin(compare(case)).await;
        println!(
            "{} {}\n{problems}",
            if problems.is_empty() { "alike:" } else { "FAILED:" },
            case.name
        );
        (!problems.is_empty()).then_some(&case.name)
    });
    let outcomes: Vec<_> = comparisons.buffer_unordered(DAEMONS_AT_ONCE).collect().await;
    let failed = Vec::from_iter(outcomes.into_iter().flatten());
    assert!(failed.is_empty(), "these cases failed: {failed:#?}");
}

/// The diff of the case's two transcripts, and the steps that failed. Empty if all is well.
async fn compare(case: &Case) -> String {
    let mut config = case.daemon.clone();
    (config.token, config.allowed_origins) = (Some("secret".into()), Some(Vec::new()));
    config.use_real_limits();
    let fake = Arc::new(FakeDaemon::start(config.clone()).await.unwrap());
    let (mut launcher, real) = Launcher::start(case).await;
    let ((real, real_failure), (fake, fake_failure)) = tokio::join!(
        play(case, real, Some(&mut launcher)),
        play(case, Daemon::served(fake, config.token), None)
    );
    launcher.stop().await;

    let diff = TextDiff::from_lines(&real, &fake);
    let mut problems = diff.unified_diff().header("real", "fake").to_string();
    problems.extend(real_failure.map(|it| format!("on the real daemon, {it}\n")));
    problems.extend(fake_failure.map(|it| format!("on the fake, {it}\n")));
    problems
}

/// Returns the transcript, and the failure that ended the case early.
async fn play(
    case: &Case,
    daemon: Daemon,
    mut launcher: Option<&mut Launcher>,
) -> (String, Option<String>) {
    let (workspace, unique) = (daemon.workspace().to_owned(), Uuid::new_v4().to_string());
    let mut transcript = Transcript::new(&unique);
    let http = transcript.observe(Clients::http_client().unwrap());
    let clients = Some(Clients::new(case, &daemon, &http, Tracer::new()));
    let mut variables = daemon.variables();
    variables.insert("unique".into(), unique.into());
    let (clock, notes) = (Clock::new(), Default::default());
    let world = World { daemon, clock, variables, notes, excused: false, in_set_up: false };
    let actors = Actors { clients, ..Actors::default() };
    let mut play = Play::new(case, actors, Tracer::new(), world, DEADLINE, &[]);

    let mut failure = None;
    for (position, step) in case.steps.iter().enumerate() {
        match (step.name(), &mut launcher) {
            ("daemon.kill", Some(launcher)) => launcher.kill_agents().await,
            ("daemon.shutdown", Some(launcher)) => launcher.begin_shutdown(),
            _ => {
                let played = play.step(position, step).await;
                failure = played.err().map(|it| format!("line {} failed: {it}", step.line));
            }
        }
        transcript.add_step(case, step, play.actors.clients.as_ref().unwrap());
        if failure.is_some() {
            break;
        }
    }
    (normalize::text(&transcript.text, &workspace), failure)
}
