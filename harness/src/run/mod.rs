//! Runs cases: one driver for each job, and a fresh daemon for each case.

mod calls;
mod daemon;
mod link;
mod notes;
mod play;
mod result;
mod scripting;
mod stop;
mod subscribing;
mod subscription;
mod trace;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use daemon_transport::TransportType;
use futures::{Stream, StreamExt};
use tokio_util::task::AbortOnDropHandle;

pub(crate) use self::daemon::{RealDaemon, Target};
use self::link::Link;
use self::play::Play;
pub use self::result::{CaseResult, Outcome};
pub(crate) use self::result::{Evidence, Known};
use self::stop::Stop;
pub(crate) use self::trace::{Lane, TraceLine};
use crate::driver::{Driver, Launcher};
use crate::error::Error;
use crate::json;
use crate::protocol::Hello;
use crate::scenario::Case;

pub(crate) const DEFAULT_DEADLINE: Duration = Duration::from_secs(5);
/// Cases mostly wait, so more jobs than cores pay off.
pub(crate) const DEFAULT_JOBS: usize = 8;
/// Scales the deadline of `slow` scenarios, and of drivers that start while others run.
const PATIENCE: u32 = 3;
/// A real daemon takes seconds to make a session when it is busy.
const REAL_DAEMON_PATIENCE: u32 = 6;
/// What `$timer` is multiplied by in each attempt.
const TIMER_SCALES: [u64; 3] = [1, 4, 16];
/// A driver that hangs in this many cases, before it completes any, is not given more.
const HOPELESS_AFTER: usize = 8;

pub(crate) struct Runner {
    launcher: Launcher,
    target: Target,
    deadline: Duration,
    hello: Hello,
    without_replay: BTreeSet<TransportType>,
    /// For the calls that the harness makes by itself.
    http: reqwest::Client,
    idle: Mutex<Vec<Arc<dyn Driver>>>,
    hangs: AtomicUsize,
    completed_a_case: AtomicBool,
}

impl Runner {
    /// Starts the first driver, and learns what the subject can do.
    pub(crate) async fn start(
        launcher: Launcher,
        target: Target,
        deadline: Duration,
    ) -> Result<Arc<Self>, Error> {
        let http = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build();
        let http =
            http.map_err(|cause| Error::new(format!("can't make an HTTP client: {cause}")))?;
        target.check(&http, deadline).await?;
        let (driver, hello) = launcher.launch(deadline).await?;
        // Asked now, so that every skip is known before any case runs. A driver that can't say is left to the cases.
        let probed =
            tokio::time::timeout(deadline, link::without_replay(&driver, &hello.transports)).await;
        let probed = probed.ok().and_then(Result::ok);
        let idle = Mutex::new(probed.is_some().then_some(driver).into_iter().collect());
        let (without_replay, (hangs, completed_a_case)) =
            (probed.unwrap_or_default(), Default::default());
        Ok(Arc::new(Self {
            launcher,
            target,
            deadline,
            hello,
            without_replay,
            http,
            idle,
            hangs,
            completed_a_case,
        }))
    }

    pub(crate) fn subject_name(&self) -> &str {
        &self.hello.name
    }

    pub(crate) fn transports(&self) -> &[TransportType] {
        &self.hello.transports
    }

    pub(crate) fn replays(&self, transport: TransportType) -> bool {
        !self.without_replay.contains(&transport)
    }

    pub(crate) fn deadline(&self) -> Duration {
        self.deadline
    }

    pub(crate) fn skip_reason(&self, case: &Case) -> Option<String> {
        let needs = &case.needs;
        if let Some(missing) =
            needs.transports.iter().find(|kind| !self.hello.transports.contains(kind))
        {
            return Some(format!("the subject has no `{missing}` transport"));
        }
        if let Some(missing) =
            needs.features.iter().find(|feature| !self.hello.features.contains(feature))
        {
            return Some(format!("the subject doesn't declare `{}`", json::name_of(missing)));
        }
        if let Some(kind) = needs.replay.filter(|kind| self.without_replay.contains(kind)) {
            return Some(format!("`supportsReplay` is false for `{kind}`"));
        }
        let Target::Real(real) = &self.target else { return None };
        match &needs.fake {
            Some(reason) => Some(format!("it needs the fake daemon: {reason}")),
            None => (needs.model && !real.allow_prompts)
                .then(|| "it sends a prompt, which needs --allow-prompts".into()),
        }
    }

    /// Yields results as cases finish. Dropping the stream stops those in progress.
    pub(crate) fn run_all<I>(
        self: &Arc<Self>,
        cases: I,
        jobs: usize,
    ) -> impl Stream<Item = CaseResult> + use<I>
    where
        I: IntoIterator<Item = Arc<Case>>,
    {
        let runner = self.clone();
        let running = futures::stream::iter(cases).map(move |case| {
            let (runner, spawned) = (runner.clone(), case.clone());
            let task =
                AbortOnDropHandle::new(tokio::spawn(async move { runner.run(&spawned).await }));
            async move {
                task.await.unwrap_or_else(|cause| {
                    CaseResult::error(&case, format!("the harness failed: {cause}"))
                })
            }
        });
        running.buffer_unordered(jobs)
    }

    pub(crate) async fn run(&self, case: &Arc<Case>) -> CaseResult {
        if let Some(reason) = self.skip_reason(case) {
            return CaseResult::new(case, Outcome::Skip, reason);
        }
        let started = Instant::now();
        let mut result = self.attempt(case, case.timer_ms).await;
        for scale in &TIMER_SCALES[1..] {
            if let (Some(timer), Outcome::Fail | Outcome::Warn | Outcome::Blocked) =
                (case.timer_ms, result.outcome)
            {
                result = self.attempt(case, Some(timer * scale)).await;
            }
        }
        result.duration = started.elapsed();
        result
    }

    async fn attempt(&self, case: &Arc<Case>, timer_ms: Option<u64>) -> CaseResult {
        let driver = match self.check_out().await {
            Ok(driver) => driver,
            Err(cause) => return CaseResult::error(case, cause.to_string()),
        };
        let patience = match self.target {
            Target::Real(_) => REAL_DAEMON_PATIENCE,
            Target::Fake if case.slow => PATIENCE,
            Target::Fake => 1,
        };
        let deadline = self.deadline * patience + 2 * Duration::from_millis(timer_ms.unwrap_or(0));
        let daemon = match self.target.daemon_for(case, &self.http).await {
            Ok(daemon) => daemon,
            Err(cause) => {
                return CaseResult::error(case, format!("the fake daemon won't start: {cause}"));
            }
        };
        let link = Link::new(driver.clone(), daemon.token());
        let mut play = Play::new(case, link, daemon, deadline, timer_ms);
        let stopped = play.steps(self.replays(case.transport)).await.err();
        let mut stopped = stopped.map(|(step, stop)| (step, play.attribute(stop)));
        let mut trace = stopped.as_ref().map(|_| play.trace());

        // A missed deadline is the transport's fault only if the driver still answers.
        let parting = play.release().await;
        let sound = parting.is_ok() && !matches!(stopped, Some((_, Stop::Broken(_))));
        if let Err(stop) = parting {
            self.hangs.fetch_add(usize::from(matches!(stop, Stop::Hung(_))), Ordering::Relaxed);
            trace.get_or_insert_with(|| play.trace());
            if !matches!(stopped, Some((_, Stop::Broken(_)))) {
                stopped = Some((stopped.map_or(case.steps.last(), |(step, _)| step), stop));
            }
        }
        let stderr = play.redact(&driver.take_stderr());
        if sound {
            self.completed_a_case.store(true, Ordering::Relaxed);
            self.idle().push(driver);
        }
        let mut result = match stopped {
            None => CaseResult::new(case, Outcome::Pass, String::new()),
            Some((step, stop)) => CaseResult::stopped(
                case,
                step,
                stop.map_text(|text| play.redact(text)),
                trace.unwrap_or_default(),
                stderr,
            ),
        };
        result.bound = play.finish().await;
        result
    }

    async fn check_out(&self) -> Result<Arc<dyn Driver>, Error> {
        if self.hangs.load(Ordering::Relaxed) >= HOPELESS_AFTER
            && !self.completed_a_case.load(Ordering::Relaxed)
        {
            return Err(Error::new(format!(
                "not run: the driver hung in {HOPELESS_AFTER} cases and completed none"
            )));
        }
        let idle = self.idle().pop();
        match idle {
            Some(driver) => Ok(driver),
            None => Ok(self.launcher.launch(self.deadline * PATIENCE).await?.0),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Arc<dyn Driver>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends the drivers that are kept for further cases.
    pub(crate) fn close(&self) {
        self.idle().clear();
    }
}
