//! A conversation through `AcpClient`, for the fake and the real daemon alike.

use daemon_transport::{AcpClient, AgentMessage, Endpoint, ErrorKind, TransportType};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::with_deadline;

pub(crate) fn client(
    endpoint: &Endpoint,
    wire: TransportType,
) -> (AcpClient, UnboundedReceiver<AgentMessage>) {
    let (sender, messages) = unbounded_channel();
    let on_message = move |message| drop(sender.send(message));
    match wire {
        TransportType::AcpWs => (AcpClient::websocket(endpoint.clone(), on_message), messages),
        _ => (AcpClient::http(endpoint.clone(), on_message), messages),
    }
}

/// Allows one turn's tool call, cancels another's, gets an error, and closes.
pub(crate) async fn run_conversation(endpoint: &Endpoint, wire: TransportType, cwd: &str) {
    let (client, mut messages) = client(endpoint, wire);
    let call = async |method: &str, params: Value| {
        let reply = with_deadline(client.call(method, params)).await.unwrap();
        reply.map(|result| result.value()).map_err(|error| error.value())
    };
    let greeting = call("initialize", json!({"protocolVersion": 1})).await.unwrap();
    assert_eq!(greeting["agentCapabilities"]["loadSession"], true);
    let created = call("session/new", json!({"cwd": cwd, "mcpServers": []})).await.unwrap();
    let session = json!({"sessionId": created["sessionId"]});
    let write = json!({"sessionId": created["sessionId"], "prompt": [{"type": "text", "text": "WRITE_FILE"}]});

    for (allows, ending) in [(true, "end_turn"), (false, "cancelled")] {
        let answer = async {
            loop {
                let AgentMessage::Permission(_, responder) =
                    with_deadline(messages.recv()).await.unwrap()
                else {
                    continue;
                };
                if !allows {
                    client.notify("session/cancel", session.clone()).await.unwrap();
                }
                let outcome =
                    json!({"outcome": {"outcome": "selected", "optionId": "proceed_once"}});
                return responder.respond(Ok(outcome.into()));
            }
        };
        let (turn, ()) = tokio::join!(call("session/prompt", write.clone()), answer);
        assert_eq!(turn.unwrap()["stopReason"], ending, "{wire}");
        let mut said = String::new();
        while let Ok(message) = messages.try_recv() {
            if let AgentMessage::Update(params) = message
                && let update = &params.value()["update"]
                && update["sessionUpdate"] == "agent_message_chunk"
            {
                said.extend(update["content"]["text"].as_str());
            }
        }
        assert_eq!(said, if allows { "Hello, world." } else { "" }, "{wire}");
    }

    assert_eq!(call("_no/such", json!({})).await.unwrap_err()["code"], -32601);
    call("session/close", session.clone()).await.unwrap();
    client.close();
    while !matches!(with_deadline(messages.recv()).await.unwrap(), AgentMessage::Closed(_)) {}
    let late = client.call("session/close", session).await;
    assert_eq!(late.unwrap_err().kind(), ErrorKind::Closed);
}
