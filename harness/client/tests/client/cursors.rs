//! Many subscribers on acp-http's one stream for a session, in random orders.

use daemon_transport::{EventStream, NewSession, SubscribeOptions, TransportType};
use fake_daemon::Event;
use futures::StreamExt;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::daemon;
use crate::support::{client, with_deadline};

#[derive(Debug, Clone)]
enum Step {
    Emit(usize),
    /// Subscribes from an id that exists, without waiting for the subscription to open.
    Join(Index),
    Leave(Index),
    /// A request and its response, which gives the other tasks time to run.
    Call,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        3 => (1..20usize).prop_map(Step::Emit),
        3 => any::<Index>().prop_map(Step::Join),
        1 => any::<Index>().prop_map(Step::Leave),
        3 => Just(Step::Call),
    ]
}

async fn play(steps: Vec<Step>) {
    let (daemon, endpoint) = daemon().await;
    let client = client(&endpoint, TransportType::AcpHttp);
    let id = &client.create_session(NewSession::default()).await.unwrap().session_id;
    let emit = |kind| daemon.emit(Some(id), Event::new(kind, json!({}))).unwrap().unwrap();
    let mut head = emit("tick");
    let mut subscribers: Vec<(u64, EventStream)> = Vec::new();
    for step in steps {
        match step {
            Step::Emit(count) => (0..count).for_each(|_| head = emit("tick")),
            Step::Join(at) => {
                let cursor = at.index(head as usize + 1) as u64;
                let mut events =
                    client.events(id, SubscribeOptions::default().with_last_event_id(cursor));
                assert!(futures::poll!(events.next()).is_pending());
                subscribers.push((cursor, events));
            }
            Step::Leave(_) if subscribers.is_empty() => {}
            Step::Leave(at) => drop(subscribers.remove(at.index(subscribers.len()))),
            Step::Call => client.heartbeat(id).await.unwrap(),
        }
    }

    let mut seen = vec![Vec::new(); subscribers.len()];
    for last in ["replay_complete", "fence"] {
        head = emit(if last == "fence" { last } else { "tick" });
        for ((_, events), seen) in subscribers.iter_mut().zip(&mut seen) {
            loop {
                let event = with_deadline(events.next()).await.unwrap().unwrap();
                if event.event_type() == last {
                    break;
                }
                seen.push(event.id().expect("a notice that was meant for another subscriber"));
            }
        }
    }
    for ((cursor, _), seen) in subscribers.iter().zip(seen) {
        assert_eq!(seen, Vec::from_iter(cursor + 1..head));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_subscriber_gets_exactly_the_events_after_its_cursor(
        steps in prop::collection::vec(step(), 0..24),
    ) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(play(steps));
    }
}
