//! Messages that are late, lost or odd. The client must not guess in a way that harms a turn.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::http::Method;
use daemon_transport::{
    AgentMessage, AutoReconnectTransport, CancellationToken, DaemonClient, Endpoint, JsonText,
    NewSession, PromptRequest, PromptStart, Session, SubscribeOptions, TransportType,
};
use fake_daemon::{Channel, Cut, Direction, Event, Flow, Op, Stage};
use futures::{FutureExt, StreamExt, TryStreamExt, future, stream};
use serde_json::json;

use crate::support::{self, client, live_events, next_of, with_deadline};
use crate::{ACP, answer, count, daemon, new_session, until};

/// Starts a prompt, and aborts it when `moment` comes.
async fn abort_prompt(client: &DaemonClient, id: &str, moment: impl Future) {
    tokio::select! {
        _ = with_deadline(moment) => {}
        turn = client.prompt(id, PromptRequest::text("HANG"), <_>::default()) => panic!("{turn:?}"),
    }
}

#[tokio::test]
async fn the_removal_of_an_aborted_prompt_is_repeated_after_a_gateways_error() {
    let (daemon, endpoint) = daemon().await;
    let (ours, theirs) = (DaemonClient::new(endpoint.clone()), DaemonClient::new(endpoint));
    let id = new_session(&ours).await;
    theirs.prompt_non_blocking(&id, PromptRequest::text("HANG"), <_>::default()).await.unwrap();
    daemon.answer(Op::RemovePendingPrompt, answer(json!({"http": {"status": 502}})), Some(1));
    abort_prompt(&ours, &id, until(&daemon, || count(&daemon, Op::Prompt) == 2)).await;
    until(&daemon, || count(&daemon, Op::RemovePendingPrompt) == 2).await;
    assert_eq!(count(&daemon, Op::Cancel), 0);
}

#[tokio::test]
async fn a_cancel_that_overtook_its_prompt_never_reaches_the_next_turn() {
    let (daemon, endpoint) = daemon().await;
    let client = client(&endpoint, TransportType::AcpHttp);
    let id = new_session(&client).await;
    let upload = Flow { op: Op::Prompt, nth: 1, direction: Direction::Request };
    daemon.delay(upload, Duration::from_secs(1));
    abort_prompt(&client, &id, daemon.delayed_until().changed()).await;
    let next = with_deadline(client.prompt(&id, PromptRequest::text("next"), <_>::default())).await;
    assert_eq!(next.unwrap().stop_reason, "end_turn");
    assert_eq!([Op::Prompt, Op::Cancel].map(|op| count(&daemon, op)), [2, 1]);
}

#[tokio::test]
async fn a_websocket_fails_when_too_much_is_unsent_and_not_when_as_much_has_been_sent() {
    let (daemon, endpoint) = daemon().await;
    let (client, _messages) = support::plain_acp::client(&endpoint, TransportType::AcpWs);
    client.call("initialize", json!({"protocolVersion": 1})).await.unwrap().unwrap();
    let mebibyte = JsonText::from(json!({"text": "a".repeat(1 << 20)}));
    for _ in 0..34 {
        client.notify("_test/note", mebibyte.clone()).await.unwrap();
        with_deadline(client.call("session/list", json!({}))).await.unwrap().unwrap();
    }
    daemon.sever(Channel::Websocket, None, Cut::BlackHole).await;
    // The kernel's buffers take some, besides the 32 MiB.
    let sends = stream::iter(0..128).then(|_| client.notify("_test/note", mebibyte.clone()));
    let error = sends.try_collect::<()>().await.unwrap_err();
    assert!(error.to_string().contains("stopped reading"), "{error}");
}

#[tokio::test]
async fn a_session_that_the_connection_already_has_loads_with_its_history() {
    let (_daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        let first = Session::create(client(&endpoint, wire), NewSession::default()).await.unwrap();
        _ = support::say(&first, "before").await;
        let second = with_deadline(Session::load(first.client(), first.id())).await.unwrap();
        assert_eq!(support::entries(&second), support::greeting("before"), "{wire}");
    }
}

fn reconnecting_client(endpoint: &Endpoint, wire: TransportType) -> DaemonClient {
    let wrapper = AutoReconnectTransport::new(endpoint.clone(), wire);
    DaemonClient::with_transport(endpoint.clone(), Arc::new(wrapper))
}

#[tokio::test]
async fn a_session_on_the_rest_fallback_outlives_a_cut_stream() {
    let (daemon, endpoint) = daemon().await;
    daemon.answer(Op::Upgrade, answer(json!({"http": {"status": 503}})), Some(1));
    let client = reconnecting_client(&endpoint, TransportType::AcpWs);
    let id = new_session(&client).await;
    let mut events = live_events(&client, &id).await;
    // Outlasts the pause after which a wrapper without sessions would leave REST.
    tokio::time::sleep(Duration::from_millis(30)).await;
    daemon.sever(Channel::SessionStream, None, Cut::Reset).await;
    while with_deadline(events.next()).await.unwrap().is_ok() {}
    client.heartbeat(&id).await.unwrap();
    assert_eq!(client.transport().transport_type(), TransportType::Rest);
}

#[tokio::test]
async fn an_error_without_an_id_fails_its_call_and_spares_a_running_turn() {
    let error = json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "No"}});
    let cases = ACP.into_iter().flat_map(|wire| [(wire, false), (wire, true)]);
    futures::future::join_all(cases.map(async |(wire, in_turn)| {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        daemon.hold(Op::ListAgents, Stage::Reply, None);
        let refused_call = async {
            let (call, ()) = tokio::join!(with_deadline(client.list_agents()), async {
                until(&daemon, || count(&daemon, Op::ListAgents) > 0).await;
                daemon.send_rpc(None, &error).unwrap();
            });
            assert!(call.unwrap_err().to_string().ends_with(": No"), "{wire}");
        };
        if !in_turn {
            return refused_call.await;
        }
        let turn = client.prompt(&id, PromptRequest::text("HANG"), <_>::default());
        let (turn, ()) = tokio::join!(with_deadline(turn), async {
            until(&daemon, || count(&daemon, Op::Prompt) > 0).await;
            refused_call.await;
            daemon.finish_turn(&id, "end_turn").unwrap();
        });
        assert_eq!(turn.unwrap().stop_reason, "end_turn", "{wire}");
    }))
    .await;
}

#[tokio::test]
async fn a_sessions_recovery_keeps_the_cookie_and_a_rest_transport() {
    for wire in TransportType::ALL {
        let (daemon, endpoint) = daemon().await;
        let cookies = json!({"http": {"headers": {"set-cookie": "route=b; Path=/"}}});
        daemon.answer(Op::Health, answer(cookies), None);
        let client = reconnecting_client(&endpoint, wire);
        client.health().await.unwrap();
        let session = Session::create(client.clone(), NewSession::default()).await.unwrap();
        _ = support::say(&session, "one").await;
        daemon.emit(Some(session.id()), Event::new("state_resync_required", json!({}))).unwrap();
        with_deadline(session.view().until(|it| (it.resyncs() > 0).then_some(()))).await.unwrap();
        let load = daemon.operations().into_iter().find(|it| it.op == Op::LoadSession).unwrap();
        assert_eq!(load.headers["cookie"], "route=b", "{wire}");
        let is_kept = Arc::ptr_eq(session.client().transport(), client.transport());
        assert_eq!(is_kept, wire == TransportType::Rest);
    }
}

#[tokio::test]
async fn a_cookie_is_kept_to_its_path_its_life_and_its_token() {
    let (daemon, endpoint) = daemon().await;
    let sent_with = async |endpoint: Endpoint| {
        DaemonClient::new(endpoint).capabilities().await.unwrap();
        daemon.operations().pop().unwrap().headers.remove("cookie")
    };
    let expired = "a=1; Expires=Thu, 01 Jan 1970 00:00:00 GMT";
    for cookie in ["a=1", "b=2", "c=3; Path=/other", "d=4; Domain=other.test", expired] {
        daemon.answer(
            Op::Health,
            answer(json!({"http": {"headers": {"set-cookie": cookie}}})),
            Some(1),
        );
        DaemonClient::new(endpoint.clone()).health().await.unwrap();
    }
    assert_eq!(sent_with(endpoint.clone()).await.unwrap(), "b=2");
    assert_eq!(sent_with(endpoint.with_token("another")).await, None);
}

#[tokio::test]
async fn a_stream_that_is_recycled_before_its_first_event_fails_only_if_events_may_be_lost() {
    for is_quiet in [true, false] {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, TransportType::AcpHttp);
        let id = new_session(&client).await;
        let emit = || daemon.emit(Some(&id), Event::new("note", json!({}))).unwrap();
        let events = client.events(&id, <_>::default());
        let mut events =
            events.try_skip_while(|it| future::ok(it.event_type() == "session_update"));
        let (first, ()) = tokio::join!(with_deadline(events.next()), async {
            until(&daemon, || count(&daemon, Op::Events) == 1).await;
            if !is_quiet {
                daemon.sever(Channel::SessionStream, None, Cut::BlackHole).await;
                emit();
            }
            daemon
                .sever(Channel::SessionStream, None, if is_quiet { Cut::End } else { Cut::Reset })
                .await;
            if is_quiet {
                until(&daemon, || count(&daemon, Op::Events) == 2).await;
                emit();
            }
        });
        assert_eq!(first.unwrap().is_ok_and(|event| event.event_type() == "note"), is_quiet);
    }
}

#[tokio::test]
async fn a_plain_client_misses_nothing_when_a_new_sessions_stream_is_recycled() {
    let (daemon, endpoint) = daemon().await;
    let (client, mut messages) = support::plain_acp::client(&endpoint, TransportType::AcpHttp);
    client.call("initialize", json!({"protocolVersion": 1})).await.unwrap().unwrap();
    let new = client.call("session/new", json!({"cwd": "/workspace", "mcpServers": []})).await;
    let id = new.unwrap().unwrap().value()["sessionId"].take();
    until(&daemon, || count(&daemon, Op::Events) == 1).await;
    daemon.sever(Channel::SessionStream, None, Cut::End).await;
    daemon.emit(id.as_str(), Event::new("note", json!({}))).unwrap();
    loop {
        match with_deadline(messages.recv()).await.unwrap() {
            AgentMessage::Notification(_, params) if params.value()["kind"] == "note" => break,
            AgentMessage::Closed(cause) => panic!("{cause}"),
            _ => {}
        }
    }
}

#[tokio::test]
async fn a_call_that_is_given_up_while_it_is_queued_is_neither_sent_nor_cancelled() {
    for wire in ACP {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        // On this one thread, nothing is written between the first poll and the drop.
        let prompt = json!({"prompt": [{"type": "text", "text": "HANG"}]});
        for route in ["heartbeat", "prompt"] {
            let path = format!("/session/{id}/{route}");
            let call = client.send(Method::POST, &path, Some(&prompt), <_>::default());
            assert!(call.now_or_never().is_none());
        }
        client.prompt(&id, PromptRequest::text("next"), <_>::default()).await.unwrap();
        let counts = [Op::Heartbeat, Op::Prompt, Op::Cancel].map(|op| count(&daemon, op));
        assert_eq!(counts, [0, 1, 0], "{wire}");
    }
}

#[tokio::test]
async fn an_event_names_the_client_that_caused_it() {
    let (_daemon, endpoint) = daemon().await;
    let client = DaemonClient::new(endpoint);
    let info = client.create_session(NewSession::default()).await.unwrap();
    let (id, prompt) = (&info.session_id, PromptRequest::text("HANG"));
    let started = client.prompt_non_blocking(id, prompt, <_>::default()).await.unwrap();
    let PromptStart::Accepted(accepted) = started else { panic!("{started:?}") };
    let mut events = client.events(id, accepted.since_start());
    client.cancel(id).await.unwrap();
    for event_type in ["session_update", "prompt_cancelled"] {
        let event = next_of(&mut events, event_type).await;
        assert_eq!(
            json!(event)["originatorClientId"],
            *info.client_id.as_ref().unwrap(),
            "{event_type}"
        );
    }
}

#[tokio::test]
async fn a_network_error_has_its_cause_as_source() {
    let (daemon, endpoint) = daemon().await;
    daemon.set_reachable(fake_daemon::Reach::Refuse);
    for wire in TransportType::ALL {
        let error = client(&endpoint, wire).list_agents().await.unwrap_err();
        assert!(std::error::Error::source(&error).is_some(), "{wire}");
    }
}

#[tokio::test]
async fn a_subscriber_is_told_when_a_replaced_stream_stalls_with_its_events() {
    let (daemon, endpoint) = daemon().await;
    let client = client(&endpoint, TransportType::AcpHttp);
    let id = new_session(&client).await;
    let opened = CancellationToken::new();
    let on_epoch = opened.clone();
    let options = SubscribeOptions::default().with_on_epoch(move |_| on_epoch.cancel());
    let mut first = client.events(&id, options);
    let (first, _) = tokio::join!(with_deadline(first.next()), async {
        opened.cancelled().await;
        daemon.sever(Channel::SessionStream, None, Cut::BlackHole).await;
        daemon.emit(Some(&id), Event::new("missed", json!({}))).unwrap();
        live_events(&client, &id).await
    });
    assert!(first.unwrap().is_err());
}
