//! The client against the real daemon:
//!
//! ```sh
//! node harness/upstream/daemon.ts --exec cargo test --test real_daemon -- --ignored
//! ```
//!
//! They change the workspace at `DAEMON_WORKSPACE` and need the launcher's scripted model.

mod relay;
mod restrictions;
mod routes;
mod sessions;
mod steps;
#[path = "../support/mod.rs"]
mod support;

use daemon_transport::{
    Endpoint, FetchOptions, NewAgent, NewSession, PromptRequest, Session, SubscribeOptions,
    TransportType, Vote,
};
use futures::StreamExt;
use support::{client, with_deadline};
use tokio::sync::{Mutex, MutexGuard};

struct SharedDaemon {
    endpoint: Endpoint,
    workspace: String,
    /// The tests share one workspace, so they take turns.
    _workspace_guard: MutexGuard<'static, ()>,
}

async fn daemon() -> SharedDaemon {
    static WORKSPACE_LOCK: Mutex<()> = Mutex::const_new(());
    let var = |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let endpoint = Endpoint::new(&var("DAEMON_URL")).unwrap().with_token(var("DAEMON_TOKEN"));
    SharedDaemon {
        endpoint,
        workspace: var("DAEMON_WORKSPACE"),
        _workspace_guard: WORKSPACE_LOCK.lock().await,
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn the_chat_example_completes_a_turn_with_a_vote_on_each_transport() {
    let daemon = daemon().await;
    let files = || std::fs::read_dir(&daemon.workspace).unwrap().count();
    for wire in TransportType::ALL {
        let before = files();
        support::chat_through_a_vote(&daemon.endpoint, wire).await;
        assert!(files() > before, "{wire}: the vote let no file be written");
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn a_session_falls_back_to_rest_and_repeats_nothing() {
    let daemon = daemon().await;
    for wire in TransportType::ALL {
        let (relayed, cut) = relay::start(&daemon.endpoint).await;
        support::lose_a_turn(client(&relayed, wire), async |down| cut.send(down).await.unwrap())
            .await;
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn a_saved_session_loads_with_the_same_transcript_on_each_transport() {
    let daemon = daemon().await;
    let rest = client(&daemon.endpoint, TransportType::Rest);
    let mut session = Session::create(rest, NewSession::default()).await.unwrap();
    _ = support::say(&session, "SAY_HELLO").await;
    for wire in TransportType::ALL {
        let id = session.id().to_owned();
        session.close().await.unwrap();
        session = Session::load(client(&daemon.endpoint, wire), &id).await.unwrap();
        assert_eq!(support::entries(&session), support::greeting("SAY_HELLO"), "{wire}");
    }
    session.close().await.unwrap();
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn two_cursors_share_one_acp_http_stream() {
    let daemon = daemon().await;
    let client = client(&daemon.endpoint, TransportType::AcpHttp);
    let id = client.create_session(NewSession::default()).await.unwrap().session_id;
    let greet = || client.prompt(&id, PromptRequest::text("SAY_HELLO"), FetchOptions::default());
    let after = |cursor| client.events(&id, SubscribeOptions::default().with_last_event_id(cursor));
    let ids_until = async |events: &mut daemon_transport::EventStream, last: &str| {
        let mut ids = Vec::new();
        loop {
            let event = with_deadline(events.next()).await.unwrap().unwrap();
            ids.extend(event.id());
            // The client's fast path, and so the benchmark, depends on this exact JSON.
            if event.text().as_deref() == Some("Hello, ") {
                let update = r#"{"content":{"text":"Hello, ","type":"text"},"sessionUpdate":"agent_message_chunk"}"#;
                assert_eq!(
                    event.raw_data(),
                    format!(r#"{{"sessionId":"{id}","update":{update}}}"#)
                );
            }
            if event.event_type() == last {
                return ids;
            }
        }
    };

    greet().await.unwrap();
    let (mut early, mut late) = (after(0), after(2));
    let mut early_ids = ids_until(&mut early, "replay_complete").await;
    let mut late_ids = ids_until(&mut late, "replay_complete").await;
    client.rename_session(&id, "fence").await.unwrap();
    early_ids.extend(ids_until(&mut early, "session_metadata_updated").await);
    late_ids.extend(ids_until(&mut late, "session_metadata_updated").await);
    assert_eq!(early_ids, Vec::from_iter(1..=early_ids.len() as u64));
    assert_eq!(late_ids, early_ids[2..]);
    client.close_session(&id).await.unwrap();
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn the_typed_calls_read_the_daemons_answers_on_each_transport() {
    let daemon = daemon().await;
    for wire in TransportType::ALL {
        let client = client(&daemon.endpoint, wire);
        client.health().await.unwrap();
        let cwd = client.capabilities().await.unwrap().workspace_cwd.unwrap();

        let agent = NewAgent::new("typed", "A helper", "Help with whatever is asked.");
        assert_eq!(client.create_agent(agent).await.unwrap().name, "typed");
        assert!(client.list_agents().await.unwrap().iter().any(|agent| agent.name == "typed"));
        assert_eq!(client.agent("typed").await.unwrap().unwrap().description, "A helper");
        assert!(client.delete_agent("typed").await.unwrap());
        assert!(!client.delete_agent("typed").await.unwrap());
        assert!(client.agent("typed").await.unwrap().is_none());

        let id = client.create_session(NewSession::default()).await.unwrap().session_id;
        let prompt = |text| client.prompt(&id, PromptRequest::text(text), FetchOptions::default());
        assert_eq!(prompt("SAY_HELLO").await.unwrap().stop_reason, "end_turn");
        assert!(!client.vote(&id, "never-asked", Vote::Cancelled).await.unwrap());
        assert!(client.btw(&id, "Why?", FetchOptions::default()).await.unwrap().is_some());
        assert_eq!(prompt("MODEL_FAIL").await.unwrap_err().status().unwrap(), 500);
        client.rename_session(&id, "typed").await.unwrap();
        let listed = client.list_sessions(&cwd).await.unwrap();
        let listed = listed.iter().find(|session| session.session_id == id).unwrap();
        assert_eq!(listed.display_name.as_deref(), Some("typed"));
        client.close_session(&id).await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn the_plain_acp_client_allows_one_turn_and_cancels_another() {
    let daemon = daemon().await;
    for wire in [TransportType::AcpHttp, TransportType::AcpWs] {
        support::plain_acp::run_conversation(&daemon.endpoint, wire, &daemon.workspace).await;
    }
}
