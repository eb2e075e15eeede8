//! JSON passes through the fake unchanged, whatever is in it.

use fake_daemon::{Answer, Event, Op, json};
use serde_json::json;

use crate::support::*;

/// JSON that a `Value` can't hold exactly. Its keys are sorted, as the fake writes them.
fn awkward() -> String {
    let deep = format!("{}1{}", "[".repeat(1000), "]".repeat(1000));
    format!(
        r#"{{"deep":{deep},"double":117.63331139400017,"half":"\ud83d","wide":123456789012345678901234567890}}"#
    )
}

#[tokio::test]
async fn an_event_arrives_exactly_on_every_wire_and_in_a_history() {
    let daemon = start().await;
    let ((_http, mut events), mut ws) =
        (StreamClient::http(&daemon).await, StreamClient::ws(&daemon).await);
    let mut rest = Sse::rest(&daemon, &ws.session).await;
    let text = awkward();
    daemon.emit(None, Event::new("note", json::parse(&text).unwrap())).unwrap();

    assert!(rest.read_through("_meta").await.contains(&text));
    assert!(events.read_through("}}}\n\n").await.contains(&text));
    assert!(ws.text().await.contains(&text));
    let load = Request::new(&format!("POST /session/{}/load", ws.session));
    assert!(ask(&daemon, load).await.text.contains(&text));
}

#[tokio::test]
async fn a_request_is_journalled_and_a_reply_arrives_exactly_on_every_wire() {
    let daemon = start().await;
    let ((mut http, _events), mut ws) =
        (StreamClient::http(&daemon).await, StreamClient::ws(&daemon).await);
    let text = awkward();
    daemon.answer(Op::NewSession, Answer::Result(json::parse(&text).unwrap()), None);
    let message =
        format!(r#"{{"jsonrpc":"2.0","id":"\udc00","method":"session/new","params":{text}}}"#);
    let reply = format!(r#"{{"jsonrpc":"2.0","id":"\udc00","result":{text}}}"#);

    assert_eq!(ask(&daemon, Request::new("POST /session").body(&text)).await.text, text);
    assert_eq!(http.post(&message).await, Some(202));
    assert_eq!(http.text().await, reply);
    ws.post(message).await;
    assert_eq!(ws.text().await, reply);
    let bodies =
        Vec::from_iter(daemon.operations().iter().rev().take(3).map(|it| json::write(&it.body)));
    assert_eq!(bodies, [&*text; 3]);
}

#[tokio::test]
async fn a_prompt_is_echoed_exactly() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    let block = format!(r#"{{"_meta":{},"text":"\ud83d","type":"text"}}"#, awkward());
    let params = json!({"sessionId": ws.session, "prompt": [json::parse(&block).unwrap()]});
    ws.post(json::write(&rpc(1, "session/prompt", params))).await;
    assert!(ws.text().await.contains(&block));
}
