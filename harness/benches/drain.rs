//! A consumer that only drains the socket: the most that the fake and the machine allow.

use bytes::Bytes;
use daemon_transport::TransportType;
use futures::stream::BoxStream;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_util::io::ReaderStream;

use crate::job::{Job, LAST, PING, Report};

/// A marker is the end of what has been sent, so only the end of what was read is searched.
const TAIL_BYTES: usize = 512;

type Chunks = BoxStream<'static, Bytes>;

pub(crate) async fn drain(job: Job, url: &str) -> Report {
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let created: Value =
        http.post(format!("{url}/session")).send().await.unwrap().json().await.unwrap();
    let session = created["sessionId"].as_str().unwrap();
    let mut chunks = match job.wire {
        TransportType::Rest => body(http.get(format!("{url}/session/{session}/events"))).await,
        TransportType::AcpHttp => acp_http(&http, url, session).await,
        TransportType::AcpWs => acp_ws(url, session).await,
    };
    println!("{session}");
    skip_to(&mut chunks, PING).await;
    println!("live");
    for _ in 0..job.batches {
        skip_to(&mut chunks, LAST).await;
        println!("batch");
    }
    Report { events: job.batches * job.events_per_batch, ..Report::default() }
}

async fn skip_to(chunks: &mut Chunks, marker: &str) {
    let mut tail = Vec::new();
    while !String::from_utf8_lossy(&tail).contains(marker) {
        let chunk = chunks.next().await.expect("the stream goes on");
        tail.extend_from_slice(&chunk[chunk.len().saturating_sub(TAIL_BYTES)..]);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
    }
}

async fn body(request: reqwest::RequestBuilder) -> Chunks {
    let response = request.header("accept", "text/event-stream").send().await.unwrap();
    response.error_for_status().unwrap().bytes_stream().map(Result::unwrap).boxed()
}

fn rpc(method: &str, session: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": method, "method": method, "params": {"sessionId": session}})
}

async fn acp_http(http: &reqwest::Client, url: &str, session: &str) -> Chunks {
    let url = format!("{url}/acp");
    let initialized = http.post(&url).json(&rpc("initialize", session)).send().await.unwrap();
    let connection = &initialized.headers()["acp-connection-id"];
    http.post(&url)
        .header("acp-connection-id", connection)
        .json(&rpc("session/resume", session))
        .send()
        .await
        .unwrap();
    body(http.get(&url).header("acp-connection-id", connection).header("acp-session-id", session))
        .await
}

async fn acp_ws(url: &str, session: &str) -> Chunks {
    let (mut socket, _) =
        tokio_tungstenite::connect_async(format!("{}/acp", url.replacen("http", "ws", 1)))
            .await
            .unwrap();
    for method in ["initialize", "session/resume", "_qwen/session/heartbeat"] {
        socket.send(rpc(method, session).to_string().into()).await.unwrap();
        socket.next().await.unwrap().unwrap();
    }
    ReaderStream::with_capacity(socket.into_inner(), 256 << 10).map(Result::unwrap).boxed()
}
