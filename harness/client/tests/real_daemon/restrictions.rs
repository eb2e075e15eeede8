//! A field that the daemon's ACP method ignores still takes effect, or the call is refused.

use daemon_transport::{DaemonClient, NewAgent, NewSession, PromptRequest, TransportType};
use serde_json::{Value, json};

use crate::daemon;
use crate::support::{client, with_deadline};

/// Sends a request such as `GET /health`, and returns the response's status and body.
pub(crate) async fn send_request(
    client: &DaemonClient,
    request: &str,
    body: Value,
) -> (u16, Value) {
    let (verb, path) = request.split_once(' ').unwrap();
    let body = Some(&body).filter(|body| !body.is_null());
    match with_deadline(client.send(verb.parse().unwrap(), path, body, <_>::default())).await {
        Ok(ok) => (ok.status().as_u16(), serde_json::from_slice(ok.body()).unwrap_or_default()),
        Err(error) => (error.status().expect(request).as_u16(), error.json().unwrap_or_default()),
    }
}

async fn get(client: &DaemonClient, path: &str) -> Value {
    send_request(client, &format!("GET {path}"), Value::Null).await.1
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn on_sessions() {
    let daemon = daemon().await;
    for wire in TransportType::ALL {
        let client = client(&daemon.endpoint, wire);
        let planning = NewSession::default().with_approval_mode("plan");
        let id = client.create_session(planning).await.unwrap().session_id;
        let post = async |route, body| {
            send_request(&client, &format!("POST /session/{id}/{route}"), body).await
        };
        let mode = async || {
            get(&client, &format!("/session/{id}/context")).await["state"]["modes"]["currentModeId"]
                .take()
        };
        assert_eq!(mode().await, "plan", "{wire}");
        client.prompt(&id, PromptRequest::text("SAY_HELLO"), <_>::default()).await.unwrap();

        let (status, refusal) = post("branch", json!({"atRecordId": "none"})).await;
        assert_eq!((status, &refusal["code"]), (409, &json!("branch_point_invalid")), "{wire}");
        if wire != TransportType::Rest {
            let hurried = json!({"prompt": [{"type": "text", "text": "HANG"}], "deadlineMs": 1});
            assert_eq!(post("prompt", hurried).await.0, 400);
        }
        for (route, wanted) in [("load", "auto-edit"), ("resume", "plan")] {
            client.close_session(&id).await.unwrap();
            assert_eq!(post(route, json!({"approvalMode": wanted})).await.0, 200);
            assert_eq!(mode().await, wanted, "{wire} {route}");
        }
        client.close_session(&id).await.unwrap();

        let join = async || {
            client.create_session(NewSession::default().shared()).await.unwrap().session_id
        };
        let shared = join().await;
        assert_eq!(join().await, shared, "{wire}");
        client.close_session(&shared).await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn on_agents_and_tools() {
    let daemon = daemon().await;
    for wire in TransportType::ALL {
        let client = client(&daemon.endpoint, wire);
        let agent = || NewAgent::new("bound", "A helper", "Help with whatever is asked.");
        let junk = client.create_agent(agent().with_field("tools", "read_file")).await;
        assert!(junk.unwrap_err().status().unwrap().is_client_error(), "{wire}");

        let fields =
            json!({"disallowedTools": ["write_file"], "approvalMode": "plan", "maxTurns": 2});
        for (name, value) in fields.as_object().unwrap() {
            client.create_agent(agent().with_field(name, value.clone())).await.unwrap();
            assert_eq!(&get(&client, "/workspace/agents/bound").await[name], value, "{wire}");
            let elsewhere = get(&client, "/workspace/agents/bound?scope=global").await;
            assert_eq!(elsewhere["code"], "agent_not_found", "{wire}");
            assert_eq!(
                send_request(&client, "DELETE /workspace/agents/bound?scope=junk", Value::Null)
                    .await
                    .0,
                400
            );
            assert!(client.delete_agent("bound").await.unwrap());
        }
        let enable =
            send_request(&client, "POST /workspace/tools/glob/enable", json!({"enabled": "true"}));
        assert_eq!(enable.await.0, 400, "{wire}");
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn on_files() {
    let daemon = daemon().await;
    for wire in TransportType::ALL {
        let client = client(&daemon.endpoint, wire);
        let (folder, path) = (format!("{}/{wire}", daemon.workspace), format!("{wire}/a.ini"));
        std::fs::create_dir(&folder).unwrap();
        let create = json!({"path": path, "content": "a\n", "mode": "create", "bom": true, "lineEnding": "crlf"});
        assert_eq!(send_request(&client, "POST /file/write", create.clone()).await.0, 201);
        assert_eq!(send_request(&client, "POST /file/write", create).await.0, 409, "{wire}");
        let stale = format!("sha256:{}", "0".repeat(64));
        let edit = json!({"path": path, "oldText": "a", "newText": "b", "expectedHash": stale});
        assert_eq!(send_request(&client, "POST /file/edit", edit).await.0, 409, "{wire}");
        assert_eq!(std::fs::read_to_string(format!("{folder}/a.ini")).unwrap(), "\u{feff}a\r\n");

        let found = get(&client, &format!("/glob?pattern=*.ini&cwd={wire}")).await;
        assert_eq!(found["matches"], json!([path]));
    }
}
