//! Compares the fake with the real daemon where that takes raw bytes or bare sockets. All else is
//! compared by the scenarios in `scenarios/fake/differential/`.
//!
//! The recorded variations run without Node. The rest needs Node 22 and `npm ci` in `harness/upstream/`:
//! `cargo test --test differential -- --ignored`.

mod daemon;
mod sockets;
mod variations;

use daemon::{DaemonUnderTest, assert_same};

macro_rules! recordings {
    ($($name:ident),+) => {$(
        mod $name {
            use crate::daemon::DaemonUnderTest;
            use crate::variations::{check, $name::each};

            #[tokio::test]
            async fn the_fake_gives_the_recorded_verdicts() {
                check(DaemonUnderTest::fake(|_| {}).await, stringify!($name), each).await;
            }

            #[tokio::test]
            #[ignore = "needs Node 22 and the real daemon"]
            async fn the_real_daemon_gives_the_recorded_verdicts() {
                check(DaemonUnderTest::real(&[]).await, stringify!($name), each).await;
            }
        }
    )+};
}

recordings!(heads, frames, envelopes, fields);

#[tokio::test]
#[ignore = "needs Node 22 and the real daemon"]
async fn pairs_of_variations_match() {
    let (real, fake) = (DaemonUnderTest::real(&[]).await, DaemonUnderTest::fake(|_| {}).await);
    tokio::join!(variations::heads::pairs(&real), variations::heads::pairs(&fake));
    real.shut_down().await;
    assert_same(("real", &real.notes.take()), ("fake", &fake.notes.take()));
}
