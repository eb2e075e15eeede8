//! Messages that are late, lost or odd. The client must not guess in a way that harms a turn.

use std::sync::Arc;

use daemon_transport::http::Method;
use daemon_transport::{
    AgentMessage, AutoReconnectTransport, CancellationToken, DaemonClient, Endpoint, NewSession,
    PromptRequest, PromptStart, Session, SubscribeOptions, TransportType,
};
use fake_daemon::{Channel, Cut, Event, FakeDaemon, Op, Stage};
use futures::{FutureExt, StreamExt, TryStreamExt, future};
use serde_json::json;
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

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

/// A proxy that sets the flag when an upload says `HANG`, and holds it until the flag is cleared.
async fn slow_upload_proxy(daemon: &FakeDaemon) -> (Endpoint, watch::Sender<bool>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let own = listener.local_addr().unwrap().to_string();
    let endpoint = Endpoint::new(&format!("http://{own}")).unwrap();
    let (target, holding) = (daemon.url().replace("http://", ""), watch::Sender::new(false));
    let flag = holding.clone();
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let (own, target, holding) = (own.clone(), target.clone(), holding.clone());
            tokio::spawn(async move {
                let mut daemon = TcpStream::connect(&target).await?;
                let (mut from_client, mut to_client) = client.split();
                let (mut from_daemon, mut to_daemon) = daemon.split();
                let upload = async {
                    let mut bytes = Vec::with_capacity(1 << 16);
                    while from_client.read_buf(&mut bytes).await? > 0 {
                        let text = String::from_utf8_lossy(&bytes).replace(&own, &target);
                        if text.contains("HANG") {
                            holding.send_replace(true);
                            _ = holding.subscribe().wait_for(|holding| !holding).await;
                        }
                        to_daemon.write_all(text.as_bytes()).await?;
                        bytes.clear();
                    }
                    Ok(0)
                };
                tokio::try_join!(upload, io::copy(&mut from_daemon, &mut to_client))
            });
        }
    });
    (endpoint, flag)
}

#[tokio::test]
async fn a_cancel_that_overtook_its_prompt_is_repeated_before_the_next_prompt() {
    let (daemon, _) = daemon().await;
    let (endpoint, holding) = slow_upload_proxy(&daemon).await;
    let client = client(&endpoint, TransportType::AcpHttp);
    let id = new_session(&client).await;
    abort_prompt(&client, &id, holding.subscribe().wait_for(|holding| *holding)).await;
    let next = client.prompt(&id, PromptRequest::text("next"), <_>::default());
    let (next, _) = tokio::join!(with_deadline(next), async {
        until(&daemon, || count(&daemon, Op::Cancel) > 0).await;
        holding.send_replace(false)
    });
    assert_eq!(next.unwrap().stop_reason, "end_turn");
    let mut ops = Vec::from_iter(daemon.operations().iter().map(|it| it.op));
    ops.retain(|op| matches!(op, Op::Prompt | Op::Cancel));
    assert_eq!(ops, [Op::Cancel, Op::Prompt, Op::Cancel, Op::Prompt]);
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
    tokio::time::sleep(std::time::Duration::from_millis(30)).await;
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
