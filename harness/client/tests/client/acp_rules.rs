//! What ACP asks of a client, and the fields that the daemon ignores there.

use daemon_transport::http::Method;
use daemon_transport::{FetchOptions, NewSession, PromptRequest};
use fake_daemon::{Answer, Op, Wire};
use serde_json::json;

use crate::support::{client, live_events, next_of, with_deadline};
use crate::{ACP, answer, daemon, new_session, until};

#[tokio::test]
async fn nothing_is_sent_that_the_daemon_lacks_the_capability_for() {
    let (daemon, endpoint) = daemon().await;
    daemon.answer(Op::Initialize, Answer::Result(json!({"protocolVersion": 1})), None);
    let client = client(&endpoint, ACP[1]);
    let id = new_session(&client).await;
    let picture = PromptRequest::text("See").with_block(json!({"type": "image"}));
    let picture = client.prompt(&id, picture, FetchOptions::default()).await;
    for refusal in [client.load_session(&id).await.unwrap_err(), picture.unwrap_err()] {
        assert_eq!(refusal.status().unwrap(), 501);
    }
    // The workspace came from `/capabilities`.
    let sent = daemon.operations().pop().unwrap().body;
    assert_eq!(json!([sent["cwd"], sent["mcpServers"]]), json!(["/workspace", []]));
}

#[tokio::test]
async fn a_cancel_is_followed_by_answers_to_the_open_permission_requests() {
    for wire in ACP {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        let mut events = live_events(&client, &id).await;
        tokio::select! {
            _ = next_of(&mut events, "permission_request") => {}
            turn = client.prompt(&id, PromptRequest::text("WRITE_FILE"), <_>::default()) => panic!("{turn:?}"),
        }
        until(&daemon, || daemon.operations().last().unwrap().op == Op::Vote).await;
        let [.., cancel, vote] = &daemon.operations()[..] else { unreachable!() };
        assert_eq!(cancel.op, Op::Cancel);
        assert_eq!(vote.body, json!({"outcome": {"outcome": "cancelled"}}));
    }
}

#[tokio::test]
async fn a_field_that_acp_ignores_goes_over_rest_or_is_refused() {
    for wire in ACP {
        let (daemon, endpoint) = daemon().await;
        let client = client(&endpoint, wire);
        let planning = || client.create_session(NewSession::default().with_approval_mode("plan"));
        let id = planning().await.unwrap().session_id;
        let created = daemon.operations().into_iter().find(|it| it.op == Op::NewSession).unwrap();
        assert_eq!((created.wire, &created.params["approvalMode"]), (Wire::Rest, &json!("plan")));
        client.heartbeat(&id).await.unwrap();

        let body = json!({"prompt": [{"type": "text", "text": "hi"}], "deadlineMs": 5});
        let path = format!("/session/{id}/prompt");
        let refusal = client.send(Method::POST, &path, Some(&body), <_>::default()).await;
        assert!(refusal.unwrap_err().to_string().contains("`deadlineMs`"));

        // A session that can't be made this connection's is not left behind.
        daemon.answer(Op::ResumeSession, answer(json!({"error": {}})), None);
        with_deadline(planning()).await.unwrap_err();
        assert_eq!(daemon.operations().pop().unwrap().op, Op::CloseSession);
    }
}
