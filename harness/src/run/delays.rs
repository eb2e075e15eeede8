//! What the runner does so that a `daemon.delay` can't fail a sound subject.

use std::convert::Infallible;

use fake_daemon::FakeDaemon;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::scenario::PlannedStep;
use crate::stage::Clock;
use crate::step::{Actor, Step};

/// Steps that only send. Their bytes queue behind the late ones, so they keep their meaning.
const SENDS: [&str; 4] = ["daemon.emit", "daemon.send", "daemon.finish", "daemon.release"];

/// Stops the clock for as long as any bytes are late.
pub(super) async fn pause_clock(
    clock: Clock,
    delayed_until: Option<watch::Receiver<Instant>>,
) -> Infallible {
    if let Some(mut until) = delayed_until {
        while until.changed().await.is_ok() {
            clock.pause_until(*until.borrow_and_update());
        }
    }
    std::future::pending().await
}

/// Holds back a step that changes the daemon until late bytes have arrived. A rule or a cut is meant for the traffic
/// that follows it, and would otherwise strike earlier traffic too.
pub(super) async fn wait_before(step: &PlannedStep, fake: &FakeDaemon, clock: &Clock) {
    let name = step.name();
    if !step.role.acts || Step::actor(name) != Some(Actor::Fake) || SENDS.contains(&name) {
        return;
    }
    loop {
        let until = *fake.delayed_until().borrow();
        let left = until.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return;
        }
        clock.sleep(left).await;
        clock.window().await;
    }
}
