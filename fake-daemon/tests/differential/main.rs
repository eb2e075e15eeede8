//! Plays the same raw conversations to the fake and to the real daemon, and compares what each said.
//!
//! The conversations cover what `audit` may not do or has no rule for.
//! `harness/tests/cli/differential.rs` compares the rest.
//!
//! The recorded variations run without Node. The rest needs Node 22 and `npm ci` in `harness/upstream/`:
//! `cargo test --test differential -- --ignored`.

mod acp;
mod conversation;
mod daemon;
mod frame_reader;
mod operations;
mod rest;
mod sessions;
mod sockets;
mod timers;
mod transcript;
mod turns;
mod variations;

use conversation::Wire::{AcpHttp, AcpWs, Rest};

macro_rules! conversations {
    ($($name:ident: $conversation:path $(, $wire:ident)?;)+) => {$(
        #[tokio::test]
        #[ignore = "needs Node 22 and the real daemon"]
        async fn $name() {
            daemon::compare(async |daemon| $conversation(daemon $(, $wire)?).await).await;
        }
    )+};
}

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

conversations! {
    operations_match_on_rest: operations::all, Rest;
    operations_match_on_acp_http: operations::all, AcpHttp;
    operations_match_on_acp_ws: operations::all, AcpWs;
    turns_match_on_rest: turns::all, Rest;
    turns_match_on_acp_http: turns::all, AcpHttp;
    turns_match_on_acp_ws: turns::all, AcpWs;
    rest_shares_a_session_and_limits_streams_alike: rest::sharing;
    rest_queues_prompts_alike: rest::queue;
    rest_replays_and_loads_alike: rest::replay;
    acp_http_treats_connections_alike: acp::http_connections;
    acp_http_treats_streams_alike: acp::http_streams;
    acp_ws_treats_sockets_alike: acp::websockets;
    acp_ws_attaches_and_unloads_sessions_alike: acp::websocket_sessions;
    grace_timers_and_heartbeats_match: timers::all;
    pairs_of_variations_match: variations::heads::pairs;
    shutdown_looks_the_same_on_every_wire: turns::shutdown;
    modes_forks_and_restrictions_match: sessions::restrictions;
    other_clients_interfere_alike: sessions::other_clients;
    the_agents_death_looks_the_same_on_every_wire: sessions::agents_death;
}

#[tokio::test]
#[ignore = "needs Node 22 and the real daemon"]
async fn limits_and_long_timers_match() {
    daemon::compare_with(sessions::LIMITS, sessions::set_limits, sessions::limits).await;
}

#[tokio::test]
#[ignore = "needs Node 22 and the real daemon"]
async fn sockets_are_kept_and_limited_alike() {
    let flag = format!("--max-connections={}", sockets::MAX_SOCKETS);
    daemon::compare_with(
        &[&flag],
        |fake| fake.max_sockets = Some(sockets::MAX_SOCKETS),
        sockets::all,
    )
    .await;
}
