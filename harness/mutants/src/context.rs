//! The bug and choices that are switched on, and the state that one transport's parts share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use daemon_transport::{BoxFuture, CancellationToken, Endpoint, TransportType};
use futures::FutureExt;
use parking_lot::Mutex;
use serde_json::Value;

use crate::bugs::Bug;
use crate::choices::Choice;
use crate::pool::Pool;

#[derive(Clone, Copy)]
pub(crate) struct Switches {
    bug: Option<(Bug, &'static [TransportType])>,
    choices: u64,
    seed: u64,
    typed: bool,
}

impl Switches {
    pub(crate) fn new(choices: &[Choice]) -> Self {
        let choices = choices.iter().fold(0, |set, choice| set | 1 << *choice as u32);
        Self { bug: None, choices, seed: 0, typed: false }
    }

    pub(crate) fn with_bug(self, bug: Bug, wires: &'static [TransportType]) -> Self {
        Self { bug: Some((bug, wires)), ..self }
    }

    pub(crate) fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Marks a typed client, and drops the choices that don't apply to one.
    pub(crate) fn typed(self) -> Self {
        Self { typed: true, choices: self.choices & Self::new(Choice::TYPED).choices, ..self }
    }

    pub(crate) fn without(self, choice: Choice) -> Self {
        Self { choices: self.choices & !(1 << choice as u32), ..self }
    }

    pub(crate) fn bug(self) -> Option<Bug> {
        self.bug.map(|(bug, _)| bug)
    }

    pub(crate) fn has(self, bug: Bug) -> bool {
        self.bug() == Some(bug)
    }

    pub(crate) fn chose(self, choice: Choice) -> bool {
        self.choices >> choice as u32 & 1 == 1
    }
}

pub(crate) struct Context {
    pub(crate) endpoint: Endpoint,
    pub(crate) kind: TransportType,
    pub(crate) client: reqwest::Client,
    /// Cancelled when the transport is dropped, so that not even a leaking mutant outlives its case.
    pub(crate) dropped: CancellationToken,
    pub(crate) disposed: CancellationToken,
    pub(crate) pool: Pool,
    /// Notified after each chunk of a body, so that `TimeoutIsPerRead` can restart its timer.
    pub(crate) chunk_read: tokio::sync::Notify,
    /// Held while a lost stream is opened again, so that `AbortWaitsForResume` can wait for that.
    pub(crate) resuming: tokio::sync::RwLock<()>,
    /// The params that a typed client was given for `initialize`, and the daemon's reply.
    pub(crate) handshake: Mutex<(Option<Value>, Value)>,
    switches: Switches,
    delays: AtomicU64,
}

impl Context {
    pub(crate) fn new(endpoint: Endpoint, kind: TransportType, mut switches: Switches) -> Self {
        switches.bug = switches.bug.filter(|(_, wires)| wires.contains(&kind));
        let client = reqwest::Client::builder()
            .no_proxy()
            // Loading the system's roots would slow every case down.
            .tls_built_in_root_certs(false)
            .redirect(reqwest::redirect::Policy::none());
        // The daemon closes an idle socket after 6 s, and a request must not race that.
        let idle = if switches.has(Bug::IgnoresKeepAlive) { 5 } else { 2 };
        let client = client.pool_idle_timeout(Duration::from_secs(idle));
        let client = client.build().expect("a plain HTTP client can be built");
        let (pool, (dropped, disposed, chunk_read, handshake, delays)) =
            (Pool::new(switches.bug(), client.clone()), Default::default());
        Self {
            endpoint,
            kind,
            client,
            dropped,
            disposed,
            pool,
            chunk_read,
            resuming: Default::default(),
            handshake,
            switches,
            delays,
        }
    }

    pub(crate) fn bug(&self) -> Option<Bug> {
        self.switches.bug()
    }

    pub(crate) fn has(&self, bug: Bug) -> bool {
        self.switches.has(bug)
    }

    pub(crate) fn chose(&self, choice: Choice) -> bool {
        self.switches.chose(choice)
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.switches.typed
    }

    pub(crate) fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) {
        tokio::spawn(self.dropped.clone().run_until_cancelled_owned(work));
    }

    /// Runs `work` to its end. If nobody waits for it by then, its result is leaked.
    pub(crate) fn detached<T: Send + 'static>(
        &self,
        work: BoxFuture<'static, T>,
    ) -> BoxFuture<'static, T> {
        let (done, outcome) = tokio::sync::oneshot::channel();
        self.spawn(async move {
            if let Err(_unwanted) = done.send(work.await) {
                hang::<()>().await;
            }
        });
        outcome.then(async |it| if let Ok(it) = it { it } else { hang().await }).boxed()
    }

    /// For `RescansWithEachPiece`: takes as long as a scan of this many bytes, but leaves the cores to other tests.
    pub(crate) async fn rescan(&self, bytes: usize) {
        if self.has(Bug::RescansWithEachPiece) && bytes > 1 << 20 {
            tokio::time::sleep(Duration::from_nanos(3 * bytes as u64)).await;
        }
    }

    /// Sleeps for a seeded time: often zero, and sometimes longer than the suite watches for silence.
    pub(crate) async fn delay_if_slow(&self) {
        if self.chose(Choice::Slow) {
            let turn = self.delays.fetch_add(1, Ordering::Relaxed);
            let pick = splitmix64(self.switches.seed << 32 | turn) as usize;
            tokio::time::sleep(Duration::from_millis([0, 0, 3, 10, 45][pick % 5])).await;
        }
    }
}

pub(crate) fn splitmix64(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

pub(crate) async fn hang<T>() -> T {
    std::future::pending().await
}

/// Waits for `limit`, or for ever if there is none.
pub(crate) async fn sleep_for(limit: Option<Duration>) {
    match limit {
        Some(limit) => tokio::time::sleep(limit).await,
        None => hang().await,
    }
}
