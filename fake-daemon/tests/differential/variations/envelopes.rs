//! Variations of a JSON-RPC message, on both ACP wires.

use serde_json::{Value, json};

use super::client::{Wire, WireClient};
use super::{is_prose, within_deadline, write_groups};
use crate::daemon::DaemonUnderTest;

pub(crate) async fn each(daemon: &DaemonUnderTest, lines: &[&str]) -> String {
    let mut http = WireClient::new(daemon, Wire::AcpHttp).await;
    let mut ws = WireClient::new(daemon, Wire::AcpWs).await;
    let mut out = String::new();
    for &line in lines {
        out += &format!("{line}\n");
        if is_prose(line) {
            continue;
        }
        let nested = "[".repeat(500) + &"]".repeat(500);
        let text = line.replace("$bom", "\u{feff}").replace("$nested", &nested);
        let mut verdicts = Vec::new();
        for (wire, client) in [("acp-http", &mut http), ("acp-ws", &mut ws)] {
            verdicts.push((wire.into(), within_deadline(line, verdict(client, &text)).await));
        }
        write_groups(&mut out, &verdicts);
    }
    out
}

/// What the daemon says to a message before it answers one more request.
async fn verdict(client: &mut WireClient, text: &str) -> String {
    let refusal = client.post(text.into()).await.filter(|answer| answer.status != 202);
    let (fence, mut said) = (client.send("fence", json!({})).await, String::new());
    loop {
        let frame = client.next_frame().await;
        if frame["message"]["id"] == fence {
            break;
        }
        let is_reply = matches!(frame["type"].as_str(), Some("reply" | "unknown"));
        if is_reply && frame["stream"] != "post" {
            said += &summarize(&frame["message"]);
        }
    }
    if let Some(answer) = refusal {
        said += &format!("{} {}", answer.status, summarize(&answer.json.unwrap()));
    }
    if said.is_empty() { "no reply".into() } else { said }
}

fn summarize(reply: &Value) -> String {
    match &reply["error"] {
        Value::Null => format!("result for {}", reply["id"]),
        Value::String(message) => message.clone(),
        error => format!("{} for {}", error["code"], reply["id"]),
    }
}
