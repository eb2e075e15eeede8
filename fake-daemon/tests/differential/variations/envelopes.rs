//! Variations of a JSON-RPC message, on both ACP wires.

use serde_json::{Value, json};

use super::{is_prose, write_groups};
use crate::conversation::{Conversation, Wire};
use crate::daemon::DaemonUnderTest;

pub(crate) async fn each(daemon: &DaemonUnderTest, lines: &[&str]) -> String {
    let mut http = Conversation::connected(daemon, Wire::AcpHttp).await;
    let mut ws = Conversation::connected(daemon, Wire::AcpWs).await;
    let mut out = String::new();
    for &line in lines {
        out += &format!("{line}\n");
        if is_prose(line) {
            continue;
        }
        let nested = "[".repeat(500) + &"]".repeat(500);
        let text = Value::from(line.replace("$bom", "\u{feff}").replace("$nested", &nested));
        let answer = http.post(text.clone()).await.unwrap();
        let mut over_http = replies(&mut http).await;
        if answer.status != 202 {
            over_http += &format!("{} {}", answer.status, summarize(&answer.json.unwrap()));
        }
        ws.post(text).await;
        let verdicts = [("acp-http", over_http), ("acp-ws", replies(&mut ws).await)];
        let or_silence = |text: String| if text.is_empty() { "no reply".into() } else { text };
        write_groups(&mut out, &verdicts.map(|(wire, text)| (wire.into(), or_silence(text))));
    }
    out
}

/// What the daemon says before it answers one more request.
async fn replies(conversation: &mut Conversation<'_>) -> String {
    let (fence, mut said) = (conversation.send_as_is("fence", json!({})).await, String::new());
    loop {
        let frame = conversation.replies().next(&fence).await;
        if frame.label == fence {
            return said;
        }
        if !frame.json.is_null() {
            said += &summarize(&frame.json);
        }
    }
}

fn summarize(reply: &Value) -> String {
    match &reply["error"] {
        Value::Null => format!("result for {}", reply["id"]),
        Value::String(message) => message.clone(),
        error => format!("{} for {}", error["code"], reply["id"]),
    }
}
