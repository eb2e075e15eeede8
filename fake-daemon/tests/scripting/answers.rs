use fake_daemon::{Answer, Channel, Cut, Op, Order, ScriptError, Stage, Target};
use serde_json::{Value, json};

use crate::support::*;

const AGENTS: &str = "_qwen/workspace/agents/list";

fn answer(json: Value) -> Answer {
    serde_json::from_value(json).unwrap()
}

#[tokio::test]
async fn a_release_counts_what_it_lets_go() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    daemon.hold(Op::ListAgents, Stage::Reply, None);
    for id in 1..=5 {
        ws.send(id, AGENTS, json!({})).await;
    }
    wait_for_operations(&daemon, Op::ListAgents, 5).await;
    let orders = [Order::Newest, Order::Oldest, Order::Reversed];
    assert_eq!(orders.map(|order| daemon.release(Op::ListAgents, order)), [1, 1, 3]);
}

#[tokio::test]
async fn rules_are_unfired_until_a_request_meets_them() {
    let daemon = start().await;
    let widgets: Target = "PUT /team/widgets/{id}".parse().unwrap();
    daemon.answer(widgets.clone(), Answer::Result(json!({})), Some(1));
    daemon.hold(widgets.clone(), Stage::Reply, None);
    call(&daemon, "POST /team/widgets/7", json!({})).await;
    assert_eq!(daemon.unfired(), [0, 1]);

    let _held = raw(&daemon, "PUT /team/widgets/7").await;
    until(&daemon, || daemon.unfired().is_empty()).await;
    assert_eq!(daemon.release(widgets, Order::All), 1);
}

#[tokio::test]
async fn a_reply_can_overtake_its_202_on_another_stream() {
    let daemon = start().await;
    let (mut http, events) = StreamClient::http(&daemon).await;
    let mut events = StreamClient::reading(&daemon, events);
    daemon.hold(Op::ListAgents, Stage::Ack, Some(1));
    daemon.reroute(Op::ListAgents, Channel::SessionStream);
    let (status, released) = tokio::join!(http.send(7, AGENTS, json!({})), async {
        assert_eq!(events.json().await["id"], 7);
        daemon.release(Op::ListAgents, Order::All)
    });
    assert_eq!((status, released), (Some(202), 1));
}

#[tokio::test]
async fn a_held_body_follows_its_head_on_release() {
    let daemon = start().await;
    daemon.hold(Op::Health, Stage::Body, Some(1));
    let response = health(&daemon).await.unwrap();
    assert_eq!(daemon.release(Op::Health, Order::All), 1);
    assert_eq!(with_deadline(response.text()).await.unwrap(), r#"{"status":"ok"}"#);

    let session = new_session(&daemon).await;
    daemon.hold(Op::Cancel, Stage::Body, Some(1));
    assert_eq!(call(&daemon, &format!("POST /session/{session}/cancel"), json!({})).await.0, 204);
    assert!(daemon.operations().iter().all(|seen| !seen.abandoned));

    daemon.hold(Op::Events, Stage::Body, None);
    let events = Sse::rest(&daemon, &session).await;
    assert_eq!(with_deadline(daemon.sever(Channel::SessionStream, None, Cut::Close)).await, 1);
    assert_eq!(events.read_to_end().await, (String::new(), false));
}

#[tokio::test]
async fn a_raw_answer_can_redirect_trickle_or_be_invalid() {
    let daemon = start().await;
    let answers = [
        json!({"status": 307, "headers": {"location": "/elsewhere"}}),
        json!({"body": "<html>", "endless": true}),
        json!({"headers": {"bad name": ""}}),
        json!({"status": 7}),
    ];
    answers
        .into_iter()
        .for_each(|http| daemon.answer(Op::Health, answer(json!({"http": http})), Some(1)));
    let health = async || health(&daemon).await.unwrap();

    assert_eq!(health().await.headers()["location"], "/elsewhere");
    let mut endless = health().await;
    for expected in ["<html>", " ", " "] {
        assert_eq!(with_deadline(endless.chunk()).await.unwrap().unwrap(), expected);
    }
    for _ in 0..2 {
        assert!(health().await.text().await.unwrap().contains("not valid HTTP"));
    }
}

#[tokio::test]
async fn a_dropped_request_is_journalled_and_its_socket_cut() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    daemon.answer(Op::ListAgents, Answer::Drop(Cut::Reset), None);
    ws.send(1, AGENTS, json!({})).await;
    assert_eq!(ws.end().await, "cut");
    let mut socket = raw(&daemon, "GET /workspace/agents").await;
    assert_eq!(drain(&mut socket).await, (vec![], Some(std::io::ErrorKind::ConnectionReset)));
    let dropped = daemon.operations().into_iter().filter(|seen| seen.op == Op::ListAgents);
    assert_eq!(Vec::from_iter(dropped.map(|seen| seen.abandoned)), [false, false]);
}

#[tokio::test]
async fn a_stimulus_that_cant_apply_names_its_session() {
    let daemon = start().await;
    let errors = [
        daemon.emit(Some("nope"), note("")).unwrap_err(),
        daemon.send_raw("nope", "").unwrap_err(),
        daemon.send_rpc(Some("nope"), &json!({})).unwrap_err(),
        daemon.flood("nope", 1).unwrap_err(),
        daemon.finish_turn("nope", "end_turn").unwrap_err(),
    ];
    assert_eq!(errors, std::array::from_fn(|_| ScriptError::UnknownSession("nope".into())));

    let session = new_session(&daemon).await;
    assert_eq!(daemon.finish_turn(&session, "end_turn"), Err(ScriptError::NoTurn(session)));
}
