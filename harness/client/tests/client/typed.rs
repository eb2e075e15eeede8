//! `DaemonClient`'s typed calls.

use std::time::Duration;

use daemon_transport::{
    AgentScope, ErrorKind, FetchOptions, NewAgent, NewSession, PromptRequest, SubscribeOptions,
    TransportType,
};
use fake_daemon::{Channel, Event, Op, Order, Stage};
use futures::StreamExt;
use serde_json::json;

use crate::support::{client, with_deadline};
use crate::{daemon, until};

#[tokio::test]
async fn a_missing_agent_is_no_error_on_any_transport() {
    let (_daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        let client = client(&endpoint, wire);
        let create =
            || client.create_agent(NewAgent::new("helper", "Helps", "Help with anything."));
        assert_eq!(create().await.unwrap().name, "helper");
        assert!(create().await.unwrap_err().status().unwrap().is_client_error());
        assert_eq!(client.agent("helper").await.unwrap().unwrap().description, "Helps");
        assert!(client.delete_agent("helper").await.unwrap());
        assert!(!client.delete_agent("helper").await.unwrap());
        assert!(client.agent("helper").await.unwrap().is_none());
    }
}

#[tokio::test]
async fn what_the_builders_set_reaches_the_daemon() {
    for wire in TransportType::ALL {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let params = |op| daemon.operations().into_iter().rfind(|it| it.op == op).unwrap().params;

        let agent = NewAgent::new("helper", "Helps", "Help with anything.");
        let agent = agent.with_scope(AgentScope::Global).with_tools(["grep"]).with_model("small");
        client.create_agent(agent).await.unwrap();
        let sent = params(Op::CreateAgent);
        assert_eq!(
            json!([sent["scope"], sent["tools"], sent["model"]]),
            json!(["global", ["grep"], "small"])
        );

        _ = client.create_session(NewSession::default().with_cwd("/elsewhere")).await;
        assert_eq!(params(Op::NewSession)["cwd"], "/elsewhere");

        let id = &client.create_session(NewSession::default()).await.unwrap().session_id;
        let block = json!({"type": "text", "text": "and more"});
        let prompt = PromptRequest::text("hi").with_block(block.clone());
        client.prompt(id, prompt, FetchOptions::default()).await.unwrap();
        assert_eq!(params(Op::Prompt)["prompt"][1], block);
    }
}

#[tokio::test]
async fn the_default_timeout_spares_the_calls_that_wait_for_a_model() {
    let (daemon, endpoint) = daemon().await;
    let patient = client(&endpoint, TransportType::Rest);
    let id = &patient.create_session(NewSession::default()).await.unwrap().session_id;
    let client = patient.with_timeout(Duration::from_millis(1));
    let slow = [Op::Prompt, Op::Recap, Op::Btw, Op::Shell];
    slow.into_iter().chain([Op::Heartbeat]).for_each(|op| daemon.hold(op, Stage::Reply, None));

    let none = FetchOptions::default;
    let outlast = async {
        let arrived = |op: &Op| daemon.operations().iter().any(|it| it.op == *op);
        until(&daemon, || slow.iter().all(arrived)).await;
        assert_eq!(client.heartbeat(id).await.unwrap_err().kind(), ErrorKind::Timeout);
        slow.into_iter().for_each(|op| assert_eq!(daemon.release(op, Order::All), 1));
    };
    let (prompt, recap, btw, shell, ()) = tokio::join!(
        client.prompt(id, PromptRequest::text("hi"), none()),
        client.recap(id, none()),
        client.btw(id, "Why?", none()),
        client.shell(id, "true", none()),
        outlast,
    );
    for error in [prompt.err(), recap.err(), btw.err(), shell.err()] {
        assert_ne!(error.map(|error| error.kind()), Some(ErrorKind::Timeout));
    }
}

#[tokio::test]
async fn a_cursor_from_before_a_restart_is_told_to_resync() {
    for wire in [TransportType::Rest, TransportType::AcpHttp] {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let id = &client.create_session(NewSession::default()).await.unwrap().session_id;
        client.prompt(id, PromptRequest::text("hi"), FetchOptions::default()).await.unwrap();
        let after =
            |cursor| client.events(id, SubscribeOptions::default().with_last_event_id(cursor));
        let mut events = after(1);
        let cursor = with_deadline(events.next()).await.unwrap().unwrap().id().unwrap();

        daemon.restart().await;
        with_deadline(events.count()).await;
        // A socket that the restart reset may still be in the pool.
        with_deadline(async { while client.resume_session(id).await.is_err() {} }).await;
        // The new numbering passes the cursor, so only the epoch can tell.
        for _ in 0..=cursor {
            daemon.emit(Some(id), Event::new("filler", json!({}))).unwrap();
        }
        let first = with_deadline(after(cursor).next()).await.unwrap().unwrap();
        assert_eq!(first.event_type(), "state_resync_required", "{wire}");
    }
}

#[tokio::test]
async fn a_reply_on_a_session_stream_that_nobody_opened_still_arrives() {
    let (daemon, endpoint) = daemon().await;
    let client = client(&endpoint, TransportType::AcpHttp);
    let id = &client.create_session(NewSession::default()).await.unwrap().session_id;
    daemon.reroute(Op::Heartbeat, Channel::SessionStream);
    with_deadline(client.heartbeat(id)).await.unwrap();
    assert_eq!(daemon.open(Channel::SessionStream), 1);
}
