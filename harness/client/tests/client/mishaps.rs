//! Messages that are late, lost or odd. The client must not guess in a way that harms a turn.

use daemon_transport::{DaemonClient, PromptRequest};
use fake_daemon::{Op, Order, Stage};
use serde_json::json;

use crate::support::{client, with_deadline};
use crate::{answer, count, daemon, new_session, until};

/// Starts a prompt, and aborts it when `moment` comes.
async fn abort_prompt(client: &DaemonClient, id: &str, moment: impl Future) {
    tokio::select! {
        _ = with_deadline(moment) => {}
        turn = client.prompt(id, PromptRequest::text("HANG"), <_>::default()) => panic!("{turn:?}"),
    }
}

#[tokio::test]
async fn aborting_a_queued_prompt_spares_the_running_turn_whatever_is_late() {
    for late in [Op::Events, Op::Prompt] {
        let (daemon, endpoint) = daemon().await;
        let (ours, theirs) = (DaemonClient::new(endpoint.clone()), DaemonClient::new(endpoint));
        let id = new_session(&ours).await;
        theirs.prompt_non_blocking(&id, PromptRequest::text("HANG"), <_>::default()).await.unwrap();
        daemon.hold(late, Stage::Reply, None);
        // The first attempt to remove the prompt meets a gateway's error.
        daemon.answer(Op::RemovePendingPrompt, answer(json!({"http": {"status": 502}})), Some(1));
        abort_prompt(&ours, &id, until(&daemon, || count(&daemon, Op::Prompt) == 2)).await;
        let cancels = || count(&daemon, Op::Cancel);
        if late == Op::Prompt {
            until(&daemon, || cancels() + count(&daemon, Op::Capabilities) > 0).await;
            daemon.release(late, Order::All);
        }
        until(&daemon, || cancels() > 0 || count(&daemon, Op::RemovePendingPrompt) == 2).await;
        assert_eq!(cancels(), 0, "{late:?}");
    }
}
