//! Plays [the same steps](crate::steps) on every transport, and holds ACP to what REST answers.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::{
    DaemonClient, FetchOptions, PromptRequest, SubscribeOptions, TransportType,
};
use futures::StreamExt;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::restrictions::send_request;
use crate::steps::{FollowUp, RouteStep, steps};
use crate::support::{client, with_deadline};
use crate::{SharedDaemon, daemon};

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn every_route_answers_over_acp_as_it_does_over_rest() {
    let daemon = daemon().await;
    let mut faults = Vec::new();
    let rest = play(&daemon, TransportType::Rest, &mut faults).await;
    for wire in [TransportType::AcpHttp, TransportType::AcpWs] {
        let acp = play(&daemon, wire, &mut faults).await;
        for ((step, rest), acp) in steps().iter().zip(&rest).zip(&acp) {
            let missing = Vec::from_iter(rest.difference(acp).map(String::as_str)).join(" ");
            if step.status < 300 && missing != step.acp_lacks {
                faults.push(format!("{wire}: {} lacks [{missing}]", step.request));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Returns the names of the fields in each answer.
async fn play(
    daemon: &SharedDaemon,
    wire: TransportType,
    faults: &mut Vec<String>,
) -> Vec<BTreeSet<String>> {
    let client = client(&daemon.endpoint, wire);
    let cwd = utf8_percent_encode(&daemon.workspace, NON_ALPHANUMERIC).to_string();
    let id = uuid::Uuid::new_v4().to_string();
    let mut values =
        BTreeMap::from([("cwd", cwd), ("unique", format!("x{}", &id[..8])), ("id", id)]);
    let mut fields = Vec::new();
    for step in steps() {
        let session = &values["id"].clone();
        let mut turn = None;
        if step.action == FollowUp::Vote {
            // From the first event, so that the request is seen however late the stream opens.
            let mut events =
                client.events(session, SubscribeOptions::default().with_last_event_id(0));
            let earlier = values.get("request").cloned();
            assert!(futures::poll!(events.next()).is_pending());
            let (client, session) = (client.clone(), session.clone());
            let prompt = PromptRequest::text("WRITE_FILE");
            turn = Some(tokio::spawn(async move {
                client.prompt(&session, prompt, FetchOptions::default()).await
            }));
            while let Some(event) = with_deadline(events.next()).await {
                let event = event.unwrap();
                let asked = event.data()["requestId"].as_str().map(str::to_owned);
                if event.event_type() == "permission_request" && asked != earlier {
                    values.insert("request", asked.unwrap());
                    break;
                }
            }
        }

        let fill = |text: &str| {
            values.iter().fold(text.to_owned(), |text, (name, value)| {
                text.replace(&format!("${name}"), value)
            })
        };
        let (status, body) = send(&client, &step, fill).await;
        let wanted_status = if wire == TransportType::Rest { step.status } else { step.acp_status };
        let wanted: Value = serde_json::from_str(&fill(&step.answer.to_string())).unwrap();
        if status != wanted_status || !contains(&body, &wanted) {
            let got = body.to_string();
            let request = step.request;
            faults.push(format!(
                "{wire}: {request}: wanted {wanted_status} {wanted}, got {status} {got:.500}"
            ));
        }
        if let FollowUp::Keep(name, pointer) = step.action {
            let value = body.pointer(pointer).and_then(Value::as_str);
            values.insert(name, value.unwrap_or("missing").to_owned());
        }
        if step.action == FollowUp::Attach {
            client.resume_session(session).await.unwrap();
        }
        if let Some(turn) = turn {
            with_deadline(turn).await.unwrap().unwrap();
        }
        fields.push(body.as_object().into_iter().flat_map(|body| body.keys().cloned()).collect());
    }
    fields
}

async fn send(
    client: &DaemonClient,
    step: &RouteStep,
    fill: impl Fn(&str) -> String,
) -> (u16, Value) {
    let body = serde_json::from_str(&fill(&step.body.to_string())).unwrap();
    send_request(client, &fill(step.request), body).await
}

/// Whether `actual` has all that `wanted` has. A wanted string may be part of the actual one, and
/// null wants nothing.
fn contains(actual: &Value, wanted: &Value) -> bool {
    match (actual, wanted) {
        (_, Value::Null) => true,
        (_, Value::Object(wanted)) => wanted.iter().all(|(name, it)| contains(&actual[name], it)),
        (Value::Array(actual), Value::Array(wanted)) => {
            wanted.iter().all(|wanted| actual.iter().any(|actual| contains(actual, wanted)))
        }
        (Value::String(actual), Value::String(wanted)) => actual.contains(wanted),
        _ => actual == wanted,
    }
}
