//! Runs each benchmark's measurements in turn, and prints the medians as Markdown.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use daemon_transport::TransportType;
use serde_json::{Value, json};

use crate::job::{Client, Job, Report, Text, peak_mib};

const RUNS: usize = 5;
/// The table of events has 30 measurements in each run.
const EVENT_RUNS: usize = 3;
/// With the envelope, this makes an event of about 220 bytes.
const SMALL_TEXT: usize = 8;
const BATCH: usize = 200_000;

pub(crate) fn print(wanted: &[&str]) {
    let all: [(&str, fn()); 5] = [
        ("suite", suite),
        ("waiting", crate::waiting::print),
        ("events", events),
        ("calls", calls),
        ("scale", scale),
    ];
    for (name, benchmark) in
        all.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name))
    {
        println!("\n### {name}\n");
        benchmark();
    }
}

fn job(client: Client, wire: TransportType) -> Job {
    Job {
        client,
        wire,
        calls: 0,
        subscriptions: 1,
        batches: 1,
        events_per_batch: BATCH,
        text: Text::Plain(SMALL_TEXT),
        chunk: None,
    }
}

/// Takes turns among the jobs, so that a slow spell of the machine falls on all alike.
fn measure<const N: usize>(runs: usize, jobs: [Job; N]) -> [Vec<Report>; N] {
    let mut reports = jobs.map(|_| Vec::new());
    for (index, job) in (0..runs).flat_map(|_| jobs.iter().enumerate()) {
        let mut host = Command::new(std::env::current_exe().unwrap());
        let output =
            host.args(["host", &json!(job).to_string()]).stderr(Stdio::inherit()).output().unwrap();
        assert!(
            output.status.success(),
            "{job:?} failed; the SDK needs Node 22, and `npm ci` in its driver's folder"
        );
        let report: Report = serde_json::from_slice(&output.stdout).unwrap();
        if !matches!(job.client, Client::Sdk | Client::Drain) {
            let pieces = job.text.pieces();
            let batch: usize =
                pieces.iter().cycle().take(job.events_per_batch).map(String::len).sum();
            assert_eq!(report.text_bytes, job.subscriptions * job.batches * batch);
        }
        reports[index].push(report);
    }
    reports
}

fn median<T>(runs: &[T], figure: impl Fn(&T) -> f64) -> f64 {
    let mut figures: Vec<f64> = runs.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn header(columns: &str) {
    println!("| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

fn suite() {
    header("Edition | Cases | Seconds | ms a case | Peak MiB");
    for edition in ["1", "2", "3"] {
        let runs: Vec<_> = (0..RUNS).map(|_| run_suite(edition)).collect();
        let (cases, seconds, peak) =
            (runs[0].0, median(&runs, |run| run.1), median(&runs, |run| run.2));
        println!(
            "| {edition} | {cases} | {seconds:.2} | {:.1} | {peak:.0} |",
            seconds * 1e3 / cases as f64
        );
    }
}

/// The number of cases, the seconds and the peak memory.
fn run_suite(edition: &str) -> (usize, f64, f64) {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_daemon-conformance"));
    command.args(["run", "--strict", "--contract", edition, "--json"]);
    let (started, mut peak) = (Instant::now(), 0.0);
    let mut run =
        command.arg(report.path()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while let Some(so_far) = peak_mib(run.id()) {
        peak = so_far;
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(run.wait().unwrap().success());
    let seconds = started.elapsed().as_secs_f64();
    let report: Value = serde_json::from_slice(&std::fs::read(report.path()).unwrap()).unwrap();
    (report["cases"].as_array().unwrap().len(), seconds, peak)
}

fn events() {
    header(
        "Wire | Text | Draining, thousand events/s | SDK | `text()` | `data()` | `Session` | Reference, MiB | SDK, MiB | SDK lost",
    );
    let clients = [Client::Drain, Client::Sdk, Client::Reference, Client::Tree, Client::Session];
    for wire in TransportType::ALL {
        for (name, text) in [("plain", Text::Plain(SMALL_TEXT)), ("model", Text::Model)] {
            let runs = measure(EVENT_RUNS, clients.map(|client| Job { text, ..job(client, wire) }));
            // Events sent, not received: an event that the SDK drops counts in its favour.
            let [drain, sdk, ours @ ..] =
                runs.each_ref().map(|runs| BATCH as f64 / 1e3 / median(runs, |run| run.seconds));
            let ours = ours.map(|rate| format!("{rate:.0} ({:.1}×)", rate / sdk)).join(" | ");
            let [_, sdk_peak, our_peak, ..] =
                runs.each_ref().map(|runs| median(runs, |run| run.peak_mib));
            let lost = median(&runs[1], |run| (BATCH - run.events) as f64);
            println!(
                "| {wire} | {name} | {drain:.0} | {sdk:.0} | {ours} | {our_peak:.1} | {sdk_peak:.0} | {lost:.0} |"
            );
        }
    }
}

fn calls() {
    header(
        "Wire | Reference, median µs | SDK, median µs | Ratio | Reference, p99 µs | SDK, p99 µs | SDK lost",
    );
    for wire in TransportType::ALL {
        let runs = measure(
            RUNS,
            [Client::Reference, Client::Sdk].map(|client| Job {
                calls: 3000,
                batches: 0,
                ..job(client, wire)
            }),
        );
        let percentile = |percent: usize| {
            runs.each_ref().map(|runs| {
                median(runs, |run| run.round_trips[run.round_trips.len() * percent / 100])
            })
        };
        let ([ours, sdk], [our_tail, sdk_tail]) = (percentile(50), percentile(99));
        let lost = median(&runs[1], |run| run.lost_calls as f64);
        println!(
            "| {wire} | {ours:.0} | {sdk:.0} | {:.2} | {our_tail:.0} | {sdk_tail:.0} | {lost:.0} |",
            ours / sdk
        );
    }
}

fn scale() {
    header(
        "Work | Wire | ms | ms at 10× | Ratio | Client, MiB | at 10× | Fake, MiB | at 10× | Tasks and sockets left",
    );
    for wire in TransportType::ALL {
        let plain = job(Client::Reference, wire);
        let large = |bytes| Job {
            events_per_batch: 1,
            text: Text::Plain(bytes),
            chunk: Some(4096),
            ..plain
        };
        let shared = |subscriptions| Job { subscriptions, events_per_batch: 200, ..plain };
        for (work, jobs) in [
            ("200,000 events", [plain, Job { batches: 10, ..plain }]),
            ("one event of 0.8 MiB", [large((8 << 20) / 10), large(8 << 20)]),
            ("100 subscriptions", [shared(100), shared(1000)]),
        ] {
            let runs = measure(RUNS, jobs);
            let both =
                |figure: fn(&Report) -> f64| runs.each_ref().map(|runs| median(runs, figure));
            let ([ms, ms10], [mib, mib10]) =
                (both(|run| run.seconds * 1e3), both(|run| run.peak_mib));
            let [fake, fake10] = both(|run| run.host_peak_mib);
            let left: usize =
                runs.iter().flatten().map(|run| run.tasks_left + run.sockets_left).sum();
            println!(
                "| {work} | {wire} | {ms:.1} | {ms10:.1} | {:.1}× | {mib:.1} | {mib10:.1} | {fake:.0} | {fake10:.0} | {left} |",
                ms10 / ms
            );
        }
    }
}
