//! JSON arrives as it was spelled, also where a `Value` or a `str` couldn't hold it.

use daemon_transport::http::Request;
use daemon_transport::{DaemonEvent, Endpoint, FetchOptions, TransportType};
use fake_daemon::{Answer, Event, Op, json};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::support::{client, live_events, next_of, transport, with_deadline};
use crate::{answer, daemon, new_session};

/// JSON values that a `Value` or a `str` can't hold. The fake writes them back unchanged.
fn awkward_values() -> [String; 5] {
    [
        r#""half \ud83d and \ude00""#.into(),
        r#"{"\ud83d":"a half as a name"}"#.into(),
        "[0.30000000000000004,5e-324,9007199254740993]".into(),
        "123456789012345678901234567890".into(),
        nested(1000),
    ]
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

async fn fetch(endpoint: &Endpoint, wire: TransportType, path: &str) -> String {
    let request = Request::get(format!("{}{path}", endpoint.base_url())).body(<_>::default());
    let response = transport(endpoint, wire).fetch(request.unwrap(), <_>::default()).await;
    String::from_utf8(response.unwrap().into_body().into()).unwrap()
}

#[tokio::test]
async fn in_events() {
    let (daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        let mut events = live_events(&client, &id).await;
        for value in awkward_values() {
            // ACP spells each of these types in a way of its own.
            for event_type in ["future", "session_update", "permission_request", "stream_error"] {
                let data = format!(r#"{{"requestId":"r","sessionId":"{id}","toolCall":{value}}}"#);
                daemon
                    .emit(Some(&id), Event::new(event_type, json::parse(&data).unwrap()))
                    .unwrap();
                let event = next_of(&mut events, event_type).await;
                assert!(event.raw_data().contains(&value), "{wire} {event:?}");
            }
        }
    }
}

#[tokio::test]
async fn in_results_and_errors() {
    let (daemon, endpoint) = daemon().await;
    for (wire, value) in TransportType::ALL.iter().flat_map(|it| awkward_values().map(|v| (*it, v)))
    {
        let body = || json::parse(&format!(r#"{{"value":{value}}}"#)).unwrap();
        daemon.answer(Op::ListAgents, Answer::Result(body()), Some(1));
        assert!(fetch(&endpoint, wire, "/workspace/agents").await.contains(&value), "{wire}");

        let mut refusal = answer(json!({"error": {}}));
        if let Answer::Error { body: rest, rpc, .. } = &mut refusal {
            (*rest, rpc["data"]) = (body(), body());
        }
        daemon.answer(Op::ListAgents, refusal, Some(1));
        assert!(fetch(&endpoint, wire, "/workspace/agents").await.contains(&value), "{wire}");
    }
}

#[tokio::test]
async fn in_requests() {
    let (daemon, endpoint) = daemon().await;
    for wire in TransportType::ALL {
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        for value in awkward_values() {
            let body = format!(r#"{{"prompt":[{{"text":"hi","type":"text"}}],"value":{value}}}"#);
            let body = RawValue::from_string(body).unwrap();
            client.prompt_raw(&id, &body, FetchOptions::default()).await.unwrap();
            let sent = daemon.operations().into_iter().rfind(|it| it.op == Op::Prompt).unwrap();
            assert_eq!(json::write(&sent.body["value"]), value, "{wire}");
        }
    }
}

#[tokio::test]
async fn text_is_relayed_under_the_name_that_serde_json_keeps_for_itself() {
    let (daemon, endpoint) = daemon().await;
    let mut data = json!({});
    data["$serde_json::private::RawValue"] = "1".into();
    for wire in TransportType::ALL {
        let client = client(&endpoint, wire);
        let id = new_session(&client).await;
        let mut events = live_events(&client, &id).await;
        daemon.emit(Some(&id), Event::new("future", data.clone())).unwrap();
        assert_eq!(next_of(&mut events, "future").await.raw_data(), data.to_string(), "{wire}");

        daemon.answer(Op::ListAgents, Answer::Result(data.clone()), Some(1));
        let body = with_deadline(fetch(&endpoint, wire, "/workspace/agents")).await;
        assert_eq!(body, data.to_string(), "{wire}");
    }
}

#[test]
fn a_tree_holds_what_it_can() {
    let event = |data: &str| DaemonEvent::from_raw("any", data).unwrap();
    let data = event(r#"["\ud83d",9007199254740993,1e+21,0.30000000000000004]"#).data();
    assert_eq!(data, json!(["\u{fffd}", 9_007_199_254_740_993_u64, 1e21, 0.1 + 0.2]));
    assert_ne!(event(r#""\ud83d""#), event(r#""\ufffd""#));

    assert_eq!(event(&nested(1200)).data().to_string(), nested(1200));
    let too_deep = event(&nested(100_000));
    assert_eq!((too_deep.raw_data().len(), too_deep.data()), (200_000, Value::Null));
    assert!(too_deep.decode::<Value>().unwrap_err().to_string().contains("deeper than 1200"));
    assert!(DaemonEvent::from_raw("any", "{").is_err());
}
