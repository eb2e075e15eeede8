//! What is measured, and what comes of it.
//!
//! A consumer prints its session's id, `live` once a `PING` has reached all its subscriptions, `batch` once a
//! `LAST` has, and after the last batch its `Report`. It exits when its stdin ends.

use daemon_transport::TransportType;
use serde::{Deserialize, Serialize};

pub(crate) const PING: &str = "~ping~";
pub(crate) const LAST: &str = "~last~";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Client {
    Reference,
    Sdk,
    /// Reads the socket and parses nothing.
    Drain,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Job {
    pub(crate) client: Client,
    pub(crate) wire: TransportType,
    /// If not 0, this many calls are timed, and no events.
    pub(crate) calls: usize,
    pub(crate) subscriptions: usize,
    pub(crate) batches: usize,
    pub(crate) events_per_batch: usize,
    pub(crate) text_bytes: usize,
    pub(crate) chunk: Option<usize>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Report {
    pub(crate) events: usize,
    pub(crate) text_bytes: usize,
    /// In microseconds, sorted.
    pub(crate) round_trips: Vec<f64>,
    pub(crate) lost_calls: usize,
    pub(crate) tasks_left: usize,
    // The host adds the rest.
    pub(crate) seconds: f64,
    pub(crate) peak_mib: f64,
    pub(crate) host_peak_mib: f64,
    pub(crate) sockets_left: usize,
}

/// The most memory that a process has had resident. `None` once it has exited.
pub(crate) fn peak_mib(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().trim_end_matches(" kB");
    Some(kib.parse::<f64>().ok()? / 1024.0)
}
