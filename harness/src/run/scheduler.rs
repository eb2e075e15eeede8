//! Decides when another case may start. One that only waits needs a driver, but no core.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::stage::Clock;
use crate::util::lock::lock;

/// A case that has made no progress for this long is taken to be waiting.
const IDLE_AFTER: Duration = Duration::from_millis(250);
/// `IDLE_AFTER` grows by this multiple of the scheduling lag, since under overload every case looks idle.
const IDLE_LAG_FACTOR: u32 = 16;
const POLL_INTERVAL: Duration = Duration::from_millis(4);

#[derive(Debug, Clone, Copy)]
pub(super) struct Limits {
    /// The most cases that may be busy, and not waiting.
    pub(super) busy: usize,
    /// The most cases in all, and so the most drivers.
    pub(super) open: usize,
}

pub(super) struct Scheduler {
    limits: Limits,
    running: Mutex<Vec<Arc<Clock>>>,
    freed: Notify,
    /// Locked by the next case in the queue. Holds the recent scheduling lag.
    queue_lock: tokio::sync::Mutex<Duration>,
}

/// A case's right to run, until it is dropped.
pub(super) struct JobPermit {
    scheduler: Arc<Scheduler>,
    clock: Arc<Clock>,
}

impl Scheduler {
    pub(super) fn new(limits: Limits) -> Arc<Self> {
        let (running, freed, queue_lock) = Default::default();
        Arc::new(Self { limits, running, freed, queue_lock })
    }

    pub(super) fn capacity(&self) -> usize {
        self.limits.open
    }

    /// Waits until there is room for a case. Callers are served in order.
    pub(super) async fn acquire(self: Arc<Self>) -> JobPermit {
        let mut lag = self.queue_lock.lock().await;
        while !self.has_room(IDLE_AFTER + *lag * IDLE_LAG_FACTOR) {
            let wake_at = Instant::now() + POLL_INTERVAL;
            let _ = timeout_at(wake_at, self.freed.notified()).await;
            *lag = wake_at.elapsed().max(*lag * 7 / 8);
        }
        let clock = Arc::new(Clock::new());
        self.running().push(clock.clone());
        JobPermit { scheduler: self.clone(), clock }
    }

    fn has_room(&self, idle_after: Duration) -> bool {
        let running = self.running();
        let busy = running.iter().filter(|clock| !clock.is_waiting(idle_after)).count();
        running.len() < self.limits.open && busy < self.limits.busy
    }

    fn running(&self) -> MutexGuard<'_, Vec<Arc<Clock>>> {
        lock(&self.running)
    }
}

impl JobPermit {
    pub(super) fn clock(&self) -> &Clock {
        &self.clock
    }
}

impl Drop for JobPermit {
    fn drop(&mut self) {
        self.scheduler.running().retain(|clock| !Arc::ptr_eq(clock, &self.clock));
        self.scheduler.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::timeout;

    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    #[tokio::test(start_paused = true)]
    async fn a_waiting_case_frees_its_job_but_not_its_driver() {
        let scheduler = Scheduler::new(Limits { busy: 1, open: 2 });
        let acquire = || timeout(MINUTE, scheduler.clone().acquire());
        let first = acquire().await.unwrap();
        assert!(acquire().await.is_err(), "a case whose driver is starting is busy");

        first.clock().begin_step(MINUTE);
        let second = acquire().await.expect("the first is waiting");
        second.clock().begin_step(MINUTE);
        assert!(acquire().await.is_err(), "there are only two drivers");

        drop(first);
        assert!(acquire().await.is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn a_case_that_makes_progress_keeps_its_job() {
        let scheduler = Scheduler::new(Limits { busy: 1, open: 2 });
        let first = scheduler.clone().acquire().await;
        first.clock().begin_step(MINUTE);
        for _ in 0..10 {
            assert!(timeout(IDLE_AFTER / 2, scheduler.clone().acquire()).await.is_err());
            first.clock().progress();
        }
    }
}
