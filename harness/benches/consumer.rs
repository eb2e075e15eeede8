//! The reference client as a consumer. `bench.ts` is its twin for the published SDK.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use daemon_transport::{
    AcpHttpTransport, AcpWsTransport, DaemonClient, DaemonTransport, Endpoint, Entry, EventStream,
    FetchOptions, NewSession, RestSseTransport, Session, SubscribeOptions, Transcript,
    TransportType,
};
use futures::StreamExt;
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;

use crate::job::{Client, Job, LAST, PING, Report};

pub(crate) async fn consume(job: Job, url: &str) {
    let mut report = match job.client {
        Client::Drain => crate::drain::drain(job, url).await,
        // As a task, like a real consumer: a runtime polls its main future only between rounds of I/O.
        _ => tokio::spawn(use_reference(job, url.to_owned())).await.unwrap(),
    };
    tokio::time::sleep(Duration::from_millis(200)).await;
    report.tasks_left = tokio::runtime::Handle::current().metrics().num_alive_tasks();
    println!("{}", json!(report));
    let _ = tokio::io::stdin().read_u8().await;
}

async fn use_reference(job: Job, url: String) -> Report {
    let endpoint = Endpoint::new(&url).unwrap();
    let transport: Arc<dyn DaemonTransport> = match job.wire {
        TransportType::Rest => Arc::new(RestSseTransport::new(endpoint.clone())),
        TransportType::AcpHttp => Arc::new(AcpHttpTransport::new(endpoint.clone())),
        TransportType::AcpWs => Arc::new(AcpWsTransport::new(endpoint.clone())),
    };
    if job.client == Client::Session {
        return keep_transcript(DaemonClient::with_transport(endpoint, transport)).await;
    }
    let created = post(&*transport, &format!("{url}/session")).await;
    let session = created["sessionId"].as_str().unwrap();
    println!("{session}");

    let (heartbeat, mut report) = (format!("{url}/session/{session}/heartbeat"), Report::default());
    if job.calls > 0 {
        for _ in 0..2 * job.calls {
            let started = Instant::now();
            post(&*transport, &heartbeat).await;
            report.round_trips.push(started.elapsed().as_secs_f64() * 1e6);
        }
        // The first half warms up.
        report.round_trips.drain(..job.calls);
        report.round_trips.sort_by(f64::total_cmp);
        return report;
    }

    let mut streams: Vec<_> = (0..job.subscriptions)
        .map(|_| transport.subscribe_events(session, SubscribeOptions::default()))
        .collect();
    streams = read_all(job.client, streams, PING, &mut report).await;
    println!("live");
    for _ in 0..job.batches {
        streams = read_all(job.client, streams, LAST, &mut report).await;
        println!("batch");
    }
    report
}

/// Follows one batch, looking at the transcript whenever it changes.
async fn keep_transcript(client: DaemonClient) -> Report {
    fn agent_text(transcript: &Transcript) -> &str {
        match transcript.entries().last() {
            Some(Entry::Agent(agent_text)) => agent_text,
            _ => "",
        }
    }
    let session = Session::create(client, NewSession::default()).await.unwrap();
    println!("{}", session.id());
    let mut view = session.view();
    for (marker, line) in [(PING, "live"), (LAST, "batch")] {
        view.until(|transcript| agent_text(transcript).ends_with(marker).then_some(()))
            .await
            .unwrap();
        println!("{line}");
    }
    let text_bytes = view.read(|it| agent_text(it).trim_start_matches(PING).len() - LAST.len());
    Report { text_bytes, ..Report::default() }
}

async fn post(transport: &dyn DaemonTransport, url: &str) -> Value {
    let request = http::Request::post(url)
        .header("content-type", "application/json")
        .body("{}".into())
        .unwrap();
    let response = transport.fetch(request, FetchOptions::default()).await.unwrap();
    assert!(response.status().is_success());
    serde_json::from_slice(response.body()).unwrap()
}

/// Reads each event's text on every stream, until each has yielded `until`.
async fn read_all(
    client: Client,
    streams: Vec<EventStream>,
    until: &'static str,
    report: &mut Report,
) -> Vec<EventStream> {
    let read = |mut stream: EventStream| async move {
        let (mut events, mut bytes) = (0, 0);
        loop {
            let event = stream.next().await.expect("the stream goes on").unwrap();
            let tree = (client == Client::Tree).then(|| event.data());
            let text = match &tree {
                Some(tree) => tree["update"]["content"]["text"].as_str().map(Cow::from),
                None => event.text(),
            };
            match text.as_deref() {
                Some(text) if text == until => return (stream, events, bytes),
                None | Some(PING) => {}
                Some(text) => (events, bytes) = (events + 1, bytes + text.len()),
            }
        }
    };
    let tasks: Vec<_> = streams.into_iter().map(|stream| tokio::spawn(read(stream))).collect();
    let mut streams = Vec::new();
    for task in tasks {
        let (stream, events, bytes) = task.await.unwrap();
        streams.push(stream);
        report.events += events;
        report.text_bytes += bytes;
    }
    streams
}
