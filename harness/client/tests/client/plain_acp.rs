//! `AcpClient`, beyond what the suite asks of a typed client.

use daemon_transport::{AgentMessage, ErrorKind, TransportType};
use fake_daemon::{Answer, Op};
use serde_json::json;

use crate::support::plain_acp::{client, run_conversation};
use crate::support::with_deadline;
use crate::{ACP, answer, daemon};

#[tokio::test]
async fn it_sends_only_what_it_is_asked_to_and_answers_each_request_once() {
    for wire in ACP {
        let (daemon, endpoint) = daemon().await;
        run_conversation(&endpoint, wire, "/workspace").await;
        let sent = daemon.operations();
        assert!(sent.iter().flat_map(|it| &it.method).all(|name| !name.starts_with("_qwen/")));
        let answers = sent.iter().filter(|it| it.method.is_none() && it.rpc_id.is_some());
        let outcomes = Vec::from_iter(answers.map(|it| it.body["outcome"]["outcome"].clone()));
        assert_eq!(outcomes, ["selected", "cancelled"], "{wire}");
    }
}

#[tokio::test]
async fn initialize_comes_first_and_may_be_repeated_only_after_a_failure() {
    for wire in ACP {
        let (daemon, endpoint) = daemon().await;
        let (client, mut messages) = client(&endpoint, wire);
        let initialize = || with_deadline(client.call("initialize", json!({"protocolVersion": 1})));
        let early = client.call("session/list", json!({})).await;
        assert_eq!(early.unwrap_err().kind(), ErrorKind::Other);

        let once = Some(1);
        daemon.answer(Op::Initialize, answer(json!({"error": {"rpc": {"code": -32000}}})), once);
        match (initialize().await, wire) {
            (Ok(Err(error)), TransportType::AcpWs) => assert_eq!(error.value()["code"], -32000),
            (Err(refusal), TransportType::AcpHttp) => assert_eq!(refusal.status().unwrap(), 500),
            other => panic!("{other:?}"),
        }
        daemon.answer(Op::Initialize, Answer::Result(json!({"protocolVersion": 99})), once);
        assert!(initialize().await.unwrap_err().to_string().contains("version 99"));
        initialize().await.unwrap().unwrap();
        assert_eq!(initialize().await.unwrap_err().kind(), ErrorKind::Other);
        assert!(messages.try_recv().is_err());

        drop(client);
        assert!(matches!(with_deadline(messages.recv()).await, Some(AgentMessage::Closed(_))));
        assert!(with_deadline(messages.recv()).await.is_none());
    }
}
