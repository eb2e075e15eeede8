//! Dead paths, proxies and load. The suite's long cases check the same at the real time limits.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use daemon_transport::{
    AutoReconnectTransport, DaemonClient, Error, ErrorKind, FetchOptions, NewSession,
    PromptRequest, PromptResult, Session, SubscribeOptions, TransportType, Turn,
};
use fake_daemon::{Channel, Config, Cut, Event, FakeDaemon, Op, Order, Reach, Stage};
use futures::future::join_all;
use futures::{StreamExt, TryStreamExt};
use serde_json::json;

use crate::support::{self, client, live_events, next_of, with_deadline};
use crate::{ACP, SSE, answer, count, daemon, new_session, until};

/// Long enough for a busy machine to connect in.
const SILENCE_LIMIT: Duration = Duration::from_secs(1);

/// Runs a turn that hangs, and `meanwhile` once its events are being read.
async fn run_hanging_turn(
    daemon: &FakeDaemon,
    client: &DaemonClient,
    id: &str,
    meanwhile: impl Future<Output = ()>,
) -> Result<PromptResult, Error> {
    let meanwhile = async {
        until(daemon, || count(daemon, Op::Prompt) > 0 && count(daemon, Op::Events) > 0).await;
        meanwhile.await;
    };
    let turn = client.prompt(id, PromptRequest::text("HANG"), FetchOptions::default());
    tokio::join!(with_deadline(turn), meanwhile).0
}

#[tokio::test]
async fn a_dead_path_fails_subscriptions_and_calls() {
    join_all(TransportType::ALL.map(async |wire| {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint.with_silence_limit(SILENCE_LIMIT), wire);
        let id = new_session(&client).await;
        let events = live_events(&client, &id).await;
        daemon.hold(Op::Btw, Stage::Reply, None);
        let die = async {
            until(&daemon, || count(&daemon, Op::Btw) > 0).await;
            daemon.set_reachable(Reach::Stall);
            daemon.sever(Channel::All, None, Cut::BlackHole).await;
        };
        let (call, ()) = tokio::join!(with_deadline(client.btw(&id, "Why?", <_>::default())), die);
        let ending = with_deadline(events.try_collect::<Vec<_>>()).await;
        let kinds = [call.unwrap_err().kind(), ending.unwrap_err().kind()];
        assert_eq!(kinds, [ErrorKind::Closed; 2], "{wire}");
    }))
    .await;
}

#[tokio::test]
async fn a_prompt_outlives_its_streams() {
    for (wire, cut) in SSE.into_iter().flat_map(|wire| [(wire, Cut::End), (wire, Cut::Reset)]) {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        let recycle = async {
            for stream in 1..=3 {
                until(&daemon, || count(&daemon, Op::Events) >= stream).await;
                daemon.sever(Channel::ConnectionStream, None, cut).await;
                daemon.sever(Channel::SessionStream, None, cut).await;
            }
            daemon.finish_turn(&id, "max_tokens").unwrap();
        };
        assert_eq!(
            run_hanging_turn(&daemon, &client, &id, recycle).await.unwrap().stop_reason,
            "max_tokens"
        );
        client.heartbeat(&id).await.unwrap();
    }
}

#[tokio::test]
async fn replies_that_went_down_with_a_stream_hang_no_call() {
    let (daemon, endpoint) = daemon().await;
    let client = client(&endpoint, TransportType::AcpHttp);
    let id = new_session(&client).await;
    let _events = live_events(&client, &id).await;
    let lose_replies = async {
        daemon.hold(Op::ListAgents, Stage::Reply, None);
        let lose = async {
            until(&daemon, || count(&daemon, Op::ListAgents) > 0).await;
            for channel in [Channel::SessionStream, Channel::ConnectionStream] {
                daemon.sever(channel, None, Cut::BlackHole).await;
            }
            daemon.finish_turn(&id, "max_tokens").unwrap();
            daemon.release(Op::ListAgents, Order::All);
            for channel in [Channel::SessionStream, Channel::ConnectionStream] {
                daemon.sever(channel, None, Cut::Reset).await;
            }
        };
        let (agents, ()) = tokio::join!(with_deadline(client.list_agents()), lose);
        assert_eq!(agents.unwrap_err().kind(), ErrorKind::Closed);
    };
    assert_eq!(
        run_hanging_turn(&daemon, &client, &id, lose_replies).await.unwrap().stop_reason,
        "max_tokens"
    );
}

#[tokio::test]
async fn a_prompt_whose_end_has_left_the_ring_fails() {
    let mut config = Config::default();
    config.ring_size = 2;
    let daemon = FakeDaemon::start(config).await.unwrap();
    let client = DaemonClient::new(daemon_transport::Endpoint::new(daemon.url()).unwrap());
    let id = new_session(&client).await;
    let overrun = async {
        daemon.sever(Channel::SessionStream, None, Cut::BlackHole).await;
        daemon.finish_turn(&id, "end_turn").unwrap();
        (0..3).for_each(|_| _ = daemon.emit(Some(&id), Event::new("filler", json!({}))));
        daemon.sever(Channel::SessionStream, None, Cut::Reset).await;
    };
    assert_eq!(
        run_hanging_turn(&daemon, &client, &id, overrun).await.unwrap_err().kind(),
        ErrorKind::Closed
    );
}

#[tokio::test]
async fn a_session_keeps_its_transcript_and_its_wire_when_a_stream_is_recycled() {
    for wire in SSE {
        let (daemon, endpoint) = daemon().await;
        let session =
            Session::create(client(&endpoint, wire), NewSession::default()).await.unwrap();
        _ = support::say(&session, "one").await;
        // A close that is refused changes nothing.
        daemon.answer(Op::CloseSession, answer(json!({"error": {}})), None);
        session.client().close_session(session.id()).await.unwrap_err();
        daemon.sever(Channel::SessionStream, None, Cut::End).await;
        assert!(matches!(support::say(&session, "two").await, Turn::Finished(_)));
        assert_eq!(support::entries(&session), ["one", "two"].map(support::greeting).concat());
        assert_eq!(count(&daemon, Op::LoadSession), 0, "{wire}");
    }
}

#[tokio::test]
async fn a_refusal_keeps_its_status_and_headers_at_every_stage() {
    use TransportType::{AcpHttp, AcpWs, Rest};
    let stages = [
        (Rest, Op::ListAgents),
        (AcpHttp, Op::Initialize),
        (AcpHttp, Op::ConnectionStream),
        (AcpHttp, Op::ListAgents),
        (AcpWs, Op::Upgrade),
    ];
    for ((wire, op), status) in stages.into_iter().flat_map(|it| [(it, 429), (it, 502)]) {
        let (daemon, endpoint) = daemon().await;
        let page =
            json!({"status": status, "headers": {"retry-after": "7"}, "body": "Come\n back"});
        daemon.answer(op, answer(json!({"http": page})), None);
        let error = client(&endpoint, wire).list_agents().await.unwrap_err();
        assert_eq!(error.status().unwrap(), status, "{op:?}");
        assert_eq!(error.retry_after(), Some(Duration::from_secs(7)), "{op:?}");
        assert!(error.to_string().ends_with(": Come back"), "{error}");
    }
}

#[tokio::test]
async fn a_load_balancers_cookie_is_sent_back() {
    for wire in TransportType::ALL {
        let (daemon, endpoint) = daemon().await;
        let headers = json!({"set-cookie": "route=b; Path=/; HttpOnly"});
        daemon.answer(Op::Health, answer(json!({"http": {"headers": headers}})), None);
        let client = client(&endpoint, wire);
        client.health().await.unwrap();
        client.list_agents().await.unwrap();
        assert_eq!(daemon.operations().last().unwrap().headers["cookie"], "route=b", "{wire}");
    }
}

#[tokio::test]
async fn the_wrapper_returns_to_its_wire_but_not_before_retry_after() {
    for (retry_after, wire) in [("0", TransportType::AcpWs), ("3600", TransportType::Rest)] {
        let (daemon, endpoint) = daemon().await;
        let refusal = json!({"http": {"status": 503, "headers": {"retry-after": retry_after}}});
        daemon.answer(Op::Upgrade, answer(refusal), Some(1));
        let wrapper = AutoReconnectTransport::new(endpoint.clone(), TransportType::AcpWs);
        let client = DaemonClient::with_transport(endpoint, Arc::new(wrapper));
        client.list_agents().await.unwrap();
        assert_eq!(client.transport().transport_type(), TransportType::Rest);
        tokio::time::sleep(Duration::from_millis(30)).await;
        client.list_agents().await.unwrap();
        assert_eq!(client.transport().transport_type(), wire);
    }
}

#[tokio::test]
async fn a_burst_of_calls_stays_within_the_daemons_sockets() {
    for wire in TransportType::ALL {
        let mut config = Config::default();
        config.max_sockets = Some(256);
        let daemon = FakeDaemon::start(config).await.unwrap();
        let client = client(&daemon_transport::Endpoint::new(daemon.url()).unwrap(), wire);
        let id = new_session(&client).await;
        let calls = join_all((0..400).map(|_| client.heartbeat(&id))).await;
        assert!(calls.iter().all(Result::is_ok), "{wire}");
    }
}

#[tokio::test]
async fn a_request_too_large_for_the_websocket_fails_alone() {
    let (_daemon, endpoint) = daemon().await;
    let client = client(&endpoint, TransportType::AcpWs);
    let id = new_session(&client).await;
    let prompt = |size| client.prompt(&id, PromptRequest::text("a".repeat(size)), <_>::default());
    assert_eq!(prompt(10 << 20).await.unwrap_err().status().unwrap(), 413);
    assert_eq!(prompt(200_000).await.unwrap().stop_reason, "end_turn");
}

#[tokio::test]
async fn a_subscription_ends_with_its_session_and_no_other() {
    for wire in ACP {
        let (_daemon, endpoint) = daemon().await;
        let (ours, theirs) = (client(&endpoint, wire), client(&endpoint, TransportType::Rest));
        let (closed, spared) = (new_session(&ours).await, new_session(&ours).await);
        let (ending, mut lasting) =
            (live_events(&ours, &closed).await, live_events(&ours, &spared).await);
        theirs.close_session(&closed).await.unwrap();
        with_deadline(ending.try_collect::<Vec<_>>()).await.unwrap();
        theirs.rename_session(&spared, "still here").await.unwrap();
        next_of(&mut lasting, "session_metadata_updated").await;
    }
}

#[tokio::test]
async fn a_cursor_from_before_a_close_is_told_to_resync() {
    for wire in SSE {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        drop(live_events(&client, &id).await);
        client.close_session(&id).await.unwrap();
        client.resume_session(&id).await.unwrap();
        (0..3).for_each(|_| _ = daemon.emit(Some(&id), Event::new("filler", json!({}))));

        let reported_epoch = Arc::new(Mutex::new(None));
        let epoch_slot = Arc::clone(&reported_epoch);
        let options = SubscribeOptions::default()
            .with_last_event_id(2)
            .with_on_epoch(move |epoch| *epoch_slot.lock().unwrap() = Some(epoch.to_owned()));
        let first = with_deadline(client.events(&id, options).next()).await.unwrap().unwrap();
        assert_eq!(first.event_type(), "state_resync_required", "{wire}");
        assert_eq!(reported_epoch.lock().unwrap().as_deref(), Some(first.epoch().unwrap()));
    }
}
