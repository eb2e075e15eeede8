//! The session handle, and the chat example that is built on it.

use daemon_transport::{
    Endpoint, Entry, NewSession, Session, SessionState, Transcript, TransportType, Turn, Vote,
};
use fake_daemon::{Answer, Channel, Cut, Op, Reach};
use serde_json::json;

use crate::support::{self, client, entries, greeting, say, with_deadline};
use crate::{ACP, count, daemon, until};

async fn create(endpoint: &Endpoint, wire: TransportType) -> Session {
    Session::create(client(endpoint, wire), NewSession::default()).await.unwrap()
}

#[tokio::test]
async fn prompts_take_turns_and_every_view_reads_the_same_transcript() {
    let (_daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        let session = create(&endpoint, wire).await;
        let mut early = session.view();
        _ = tokio::join!(say(&session, "one"), say(&session, "two"));
        let expected = [greeting("one"), greeting("two")].concat();
        assert_eq!(early.read(|transcript| transcript.entries().to_vec()), expected, "{wire}");
        assert_eq!(entries(&session), expected, "{wire}");
    }
}

#[tokio::test]
async fn abort_prompt_returns_once_the_daemon_has_its_only_cancel() {
    for wire in ACP {
        let (daemon, endpoint) = daemon().await;
        let session = create(&endpoint, wire).await;
        session.abort_prompt().await.unwrap();
        assert_eq!(count(&daemon, Op::Cancel), 0, "{wire}");
        tokio::select! {
            () = until(&daemon, || count(&daemon, Op::Prompt) == 1) => {}
            turn = say(&session, "HANG") => panic!("{turn:?}"),
        }
        session.abort_prompt().await.unwrap();
        assert_eq!(count(&daemon, Op::Cancel), 1, "{wire}");
        _ = say(&session, "next").await;
        assert_eq!(count(&daemon, Op::Cancel), 1, "{wire}");
    }
}

#[tokio::test]
async fn a_permission_request_is_listed_until_it_is_voted_on() {
    let (_daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        let session = create(&endpoint, wire).await;
        let mut view = session.view();
        let (turn, ()) = tokio::join!(say(&session, "WRITE_FILE"), async {
            let request =
                with_deadline(view.until(|it| it.permissions().first().cloned())).await.unwrap();
            let vote = || session.vote(&request.request_id, Vote::select("proceed_once"));
            assert!(vote().await.unwrap());
            assert!(!vote().await.unwrap());
        });
        assert!(matches!(turn, Turn::Finished(_)));
        assert!(view.read(|transcript| transcript.permissions().is_empty()));
        let all = entries(&session);
        assert!(
            matches!(&all[..], [_, Entry::Tool(call), _] if call.status == "completed"),
            "{all:?}"
        );
    }
}

#[tokio::test]
async fn a_loaded_session_starts_with_its_history() {
    let (_daemon, endpoint) = daemon().await;
    let first = create(&endpoint, TransportType::Rest).await;
    _ = say(&first, "before").await;
    for wire in TransportType::ALL {
        let session = Session::load(client(&endpoint, wire), first.id()).await.unwrap();
        assert_eq!(entries(&session), greeting("before"), "{wire}");
    }
}

#[tokio::test]
async fn an_outage_loses_the_turn_and_repeats_nothing() {
    for wire in TransportType::ALL {
        let (daemon, endpoint) = daemon().await;
        let set_down = async |down| {
            daemon.set_reachable(if down { Reach::Refuse } else { Reach::Up });
            if down {
                daemon.sever(Channel::All, None, Cut::Reset).await;
            }
        };
        support::lose_a_turn(client(&endpoint, wire), set_down).await;
        assert_eq!(daemon.operations().iter().filter(|it| it.op == Op::Prompt).count(), 3);
    }
}

#[tokio::test]
async fn a_session_that_cannot_be_loaded_again_fails_with_the_reason() {
    let (daemon, endpoint) = daemon().await;
    let session = create(&endpoint, TransportType::AcpWs).await;
    _ = say(&session, "kept").await;
    let refusal: Answer = serde_json::from_value(json!({"error": {"status": 403}})).unwrap();
    daemon.answer(Op::LoadSession, refusal, None);
    daemon.sever(Channel::All, None, Cut::Reset).await;

    let mut view = session.view();
    assert_eq!(with_deadline(view.until(|_| None::<()>)).await, None);
    assert!(view.read(|transcript| matches!(transcript.state(), SessionState::Failed(_))));
    assert_eq!(session.cancel().await.unwrap_err().status().unwrap(), 403);
    assert_eq!(entries(&session), greeting("kept"));
}

#[tokio::test]
async fn a_session_fails_when_its_recovery_timeout_is_over() {
    let (daemon, endpoint) = daemon().await;
    let session =
        create(&endpoint, TransportType::AcpWs).await.with_recovery_timeout(<_>::default());
    _ = say(&session, "kept").await;
    daemon.set_reachable(Reach::Refuse);
    daemon.sever(Channel::All, None, Cut::Reset).await;
    let failed = |it: &Transcript| matches!(it.state(), SessionState::Failed(_)).then_some(());
    with_deadline(session.view().until(failed)).await.unwrap();
}

#[tokio::test]
async fn a_session_that_another_client_closes_is_not_loaded_again() {
    let (daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        let session = create(&endpoint, wire).await;
        _ = say(&session, "hi").await;
        client(&endpoint, TransportType::Rest).close_session(session.id()).await.unwrap();
        let closed = |it: &Transcript| matches!(it.state(), SessionState::Closed).then_some(());
        with_deadline(session.view().until(closed)).await.unwrap();
    }
    assert!(daemon.operations().iter().all(|operation| operation.op != Op::LoadSession));
}

#[tokio::test]
async fn the_chat_example_completes_a_turn_with_a_vote() {
    let (_daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        support::chat_through_a_vote(&endpoint, wire).await;
    }
}
