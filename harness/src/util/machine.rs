//! The machine's limits on concurrency, resource exhaustion, and a driver's CPU time.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Even a busy case spends much of its time waiting for a reply.
const BUSY_CASES_PER_CORE: usize = 4;
const CASES_PER_CORE: usize = 64;
/// Twice the memory of a Node or Java driver.
const BYTES_PER_DRIVER: u64 = 192 << 20;
/// The memory of a case whose subject is in this process.
const BYTES_PER_CASE: u64 = 16 << 20;
const DESCRIPTORS_PER_CASE: u64 = 24;
const SPARE_DESCRIPTORS: u64 = 64;

/// Error texts that mean that descriptors, buffers or ports ran out.
const EXHAUSTION_MESSAGES: [&str; 7] = [
    "Too many open files",
    "EMFILE",
    "ENFILE",
    "No buffer space available",
    "ENOBUFS",
    "Cannot assign requested address",
    "EADDRNOTAVAIL",
];

/// How many cases keep the cores busy.
pub(crate) fn busy_cases() -> usize {
    cores() * BUSY_CASES_PER_CORE
}

/// How many cases the cores and the free memory allow.
pub(crate) fn open_cases(each_has_a_process: bool) -> usize {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(memory);
    // Use the container's RSS: its file cache counts as used, but can be reclaimed.
    let in_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    let free = system.available_memory().min(in_container.unwrap_or(u64::MAX));
    let each = if each_has_a_process { BYTES_PER_DRIVER } else { BYTES_PER_CASE };
    (cores() * CASES_PER_CORE).min((free / each) as usize).max(1)
}

/// How many cases can have a browser each. One takes seconds of a core to start, and twice a plain driver's memory.
pub(crate) fn browsers() -> usize {
    busy_cases().min(open_cases(true).div_ceil(2))
}

/// How many cases the limit on file descriptors allows, once it is raised as far as it goes.
pub(crate) fn cases_within_descriptors() -> usize {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
        // If raising the limit fails, the old one stands.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
    let usable = descriptor_limit().unwrap_or(u32::MAX.into()).saturating_sub(SPARE_DESCRIPTORS);
    ((usable / DESCRIPTORS_PER_CASE) as usize).max(1)
}

/// A message, if this process has nearly used up its file descriptors.
pub(crate) fn descriptor_shortage() -> Option<String> {
    let limit = descriptor_limit()?;
    let short = match fs::read_dir("/dev/fd") {
        Ok(open) => open.count() as u64 > limit - limit / 8,
        Err(cause) => is_resource_exhaustion(&cause.to_string()),
    };
    short.then(|| format!("the harness ran short of file descriptors (`ulimit -n` is {limit})"))
}

pub(crate) fn is_resource_exhaustion(message: &str) -> bool {
    EXHAUSTION_MESSAGES.iter().any(|sign| message.contains(sign))
}

/// How long a process's threads have run, and how long they have been ready to run while others had the cores.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct CpuTime {
    pub(crate) ran: Duration,
    pub(crate) queued: Duration,
}

impl CpuTime {
    /// Includes the process's descendants. Zero except on Linux.
    pub(crate) fn of_process(id: u32) -> Self {
        Self::of_threads(threads(id))
    }

    fn of_threads(threads: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut time = Self::default();
        for thread in threads {
            if let [ran, queued, ..] = numbers(&thread.join("schedstat"))[..] {
                time.ran += Duration::from_nanos(ran);
                time.queued += Duration::from_nanos(queued);
            }
        }
        time
    }
}

/// How long this process has waited for a core, on average over its workers, of which each core has one.
pub(crate) fn own_run_queue_time() -> Duration {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    CpuTime::of_threads(threads.map(|thread| thread.path())).queued / cores() as u32
}

/// Whether a thread of this process or of a descendant is running, or waits for a core. Only Linux tells.
pub(crate) fn has_work(id: u32) -> bool {
    threads(id).iter().any(|thread| {
        let stat = fs::read_to_string(thread.join("stat")).unwrap_or_default();
        stat.rsplit_once(") ").is_some_and(|(_name, fields)| fields.starts_with('R'))
    })
}

/// The folders in `/proc` of the threads of a process and of its descendants.
fn threads(id: u32) -> Vec<PathBuf> {
    let (mut threads, mut processes) = (Vec::new(), vec![u64::from(id)]);
    while let Some(process) = processes.pop() {
        for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
        {
            processes.extend(numbers(&thread.path().join("children")));
            threads.push(thread.path());
        }
    }
    threads
}

fn numbers(file: &Path) -> Vec<u64> {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn descriptor_limit() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    None
}
