use fake_daemon::{Answer, Channel, Cut, Event, Op, Order, ScriptError, Stage};
use serde_json::{Value, json};

use crate::support::*;

const AGENTS: &str = "_qwen/workspace/agents/list";

fn answer(json: Value) -> Answer {
    serde_json::from_value(json).unwrap()
}

#[tokio::test]
async fn held_replies_leave_in_the_order_of_their_release() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    daemon.hold(Op::ListAgents, Stage::Reply, None);
    for id in 1..=5 {
        ws.send(id, AGENTS, json!({})).await;
    }
    assert_eq!(ws.call("later", json!({})).await["error"]["code"], -32601);
    let released = [Order::Newest, Order::Oldest, Order::Reversed]
        .map(|order| daemon.release(Op::ListAgents, order));
    assert_eq!(released, [1, 1, 3]);
    for id in [5, 1, 4, 3, 2] {
        assert_eq!(ws.json().await["id"], id);
    }
    assert_eq!(ws.call(AGENTS, json!({})).await["result"]["v"], 1, "the hold should be lifted");
}

#[tokio::test]
async fn a_turns_end_waits_behind_its_held_reply() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    daemon.hold(Op::Prompt, Stage::Reply, Some(1));
    ws.send(1, "session/prompt", prompt(&ws.session, "hi")).await;
    for _ in 0..3 {
        assert_eq!(ws.json().await["method"], "session/update");
    }
    daemon.emit(Some(&ws.session), note("fence")).unwrap();
    daemon.release(Op::Prompt, Order::All);
    assert_eq!(ws.json().await["params"]["kind"], "note");
    assert_eq!(ws.json().await["result"]["stopReason"], "end_turn");
    assert_eq!(ws.json().await["params"]["kind"], "turn_complete");
}

#[tokio::test]
async fn on_rest_a_turn_runs_while_its_202_is_held() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let mut events = Sse::rest(&daemon, &session).await;
    daemon.hold(Op::Prompt, Stage::Reply, Some(1));
    let route = format!("POST /session/{session}/prompt");
    let ((status, _), released) =
        tokio::join!(call(&daemon, &route, prompt(&session, "hi")), async {
            events.read_through("turn_complete").await;
            daemon.release(Op::Prompt, Order::All)
        });
    assert_eq!((status, released), (202, 1));
}

#[tokio::test]
async fn a_blocking_prompt_answers_when_the_script_finishes_its_turn() {
    let daemon = start_with(|config| config.blocking_prompts = true).await;
    let session = new_session(&daemon).await;
    assert_eq!(daemon.finish_turn(&session, "end_turn"), Err(ScriptError::NoTurn(session.clone())));
    let route = format!("POST /session/{session}/prompt");
    let (reply, ()) =
        tokio::join!(call(&daemon, &route, prompt(&session, "SAY_HELLO, no: HANG")), async {
            wait_for_operations(&daemon, Op::Prompt, 1).await;
            daemon.finish_turn(&session, "max_tokens").unwrap();
        });
    assert_eq!(reply, (200, json!({"stopReason": "max_tokens"})));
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
async fn answers_apply_in_order_on_every_wire_and_perform_nothing() {
    let daemon = start().await;
    let ((mut http, _events), mut ws) =
        (StreamClient::http(&daemon).await, StreamClient::ws(&daemon).await);
    daemon.answer(Op::CreateAgent, answer(json!({"result": {"n": 1}})), Some(2));
    daemon.answer(Op::CreateAgent, answer(json!({"error": {"status": 418}})), Some(2));
    let agent = json!({"name": "helper", "description": "d", "systemPrompt": "Help with anything.", "scope": "workspace"});
    let (route, method) = ("POST /workspace/agents", "_qwen/workspace/agents/create");

    assert_eq!(call(&daemon, route, agent.clone()).await, (201, json!({"n": 1})));
    assert_eq!(ws.call(method, agent.clone()).await["result"], json!({"n": 1}));
    assert_eq!(
        call(&daemon, route, agent.clone()).await,
        (418, json!({"error": "Internal error"}))
    );
    assert_eq!(http.send(1, method, agent.clone()).await, Some(202));
    assert_eq!(http.json().await["error"]["code"], -32603);
    assert_eq!(call(&daemon, route, agent).await.1["agent"]["name"], "helper");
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
async fn an_emitted_permission_request_can_be_voted_on_by_response() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    let asked =
        Event::new("permission_request", json!({"requestId": "r", "sessionId": ws.session}));
    daemon.emit(Some(&ws.session), asked).unwrap();
    let outcome = json!({"outcome": "selected", "optionId": "any"});
    let vote =
        json!({"jsonrpc": "2.0", "id": ws.json().await["id"], "result": {"outcome": outcome}});
    ws.post(vote).await;
    assert_eq!(ws.json().await["params"]["kind"], "permission_resolved");
    let seen = daemon.operations().pop().unwrap();
    assert_eq!((seen.op, seen.params), (Op::Vote, json!({"requestId": "r", "outcome": outcome})));
}

#[tokio::test]
async fn stimuli_for_an_unknown_session_name_it() {
    let daemon = start().await;
    let errors = [
        daemon.emit(Some("nope"), note("")).unwrap_err(),
        daemon.send_raw("nope", "").unwrap_err(),
        daemon.send_rpc(Some("nope"), &json!({})).unwrap_err(),
        daemon.flood("nope", 1).unwrap_err(),
        daemon.finish_turn("nope", "end_turn").unwrap_err(),
    ];
    assert_eq!(errors, std::array::from_fn(|_| ScriptError::UnknownSession("nope".into())));
}
