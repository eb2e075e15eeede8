//! Runs the fake daemon for one measurement, and times a consumer.

use std::process::Stdio;
use std::time::{Duration, Instant};

use fake_daemon::{Channel, Config, Event, FakeDaemon, Framing};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use tokio::time::{sleep, timeout};

use crate::job::{Client, Job, LAST, PING, Report, peak_mib};

const SDK_CONSUMER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/harness/drivers/qwen-sdk/bench.ts");
const TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) async fn measure(job: Job) {
    let mut config = Config::default();
    config.max_streams = job.subscriptions + 1;
    let daemon = FakeDaemon::start(config).await.unwrap();
    let (program, role) = match job.client {
        Client::Sdk => ("node".into(), SDK_CONSUMER),
        _ => (std::env::current_exe().unwrap(), "consumer"),
    };
    let mut command = Command::new(program);
    command
        .args([role, &json!(job).to_string(), daemon.url()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut consumer = command.kill_on_drop(true).spawn().expect("the consumer starts");
    let id = consumer.id().unwrap();
    let signal = |signal| kill_process(Pid::from_raw(id as i32).unwrap(), signal).unwrap();
    let mut lines = BufReader::new(consumer.stdout.take().unwrap()).lines();
    let mut line = async || {
        timeout(TIMEOUT, lines.next_line()).await.unwrap().unwrap().expect("the consumer goes on")
    };

    let session = line().await;
    let chunk = |text: &str| {
        let update = json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}});
        Event::new("session_update", json!({"sessionId": session, "update": update}))
    };
    let emit = |event| daemon.emit(Some(&session), event).unwrap();
    while job.calls == 0 && timeout(Duration::from_millis(20), line()).await.is_err() {
        emit(chunk(PING).unnumbered());
    }

    let mut framing = Framing::default();
    framing.chunk = job.chunk;
    daemon.set_framing(framing);
    let (pieces, mut running) = (job.text.pieces(), Duration::ZERO);
    for _ in 0..job.batches {
        // The whole batch is queued while the consumer is stopped, so making events is no part of its time.
        signal(Signal::STOP);
        pieces.iter().cycle().take(job.events_per_batch).for_each(|text| _ = emit(chunk(text)));
        emit(chunk(LAST));
        let started = Instant::now();
        signal(Signal::CONT);
        line().await;
        running += started.elapsed();
    }

    let mut report: Report = serde_json::from_str(&line().await).unwrap();
    sleep(Duration::from_millis(100)).await;
    report.seconds = running.as_secs_f64();
    report.peak_mib = peak_mib(id).unwrap();
    report.host_peak_mib = peak_mib(std::process::id()).unwrap();
    report.sockets_left = daemon.open(Channel::All);
    println!("{}", json!(report));
}
