//! Runs cases: each with a driver to itself, and a fresh daemon.

mod access;
mod drivers;
mod early_errors;
mod fit;
mod play;
mod race;
mod result;
mod seats;

use std::sync::Arc;
use std::time::{Duration, Instant};

use daemon_transport::TransportType;
use futures::future::OptionFuture;
use futures::{Stream, StreamExt};
use uuid::Uuid;

pub(crate) use self::access::Access;
use self::drivers::Drivers;
use self::play::{Play, Remains};
pub use self::result::{CaseResult, Outcome};
pub(crate) use self::result::{Evidence, Known};
use self::seats::{Limits, Seat, Seats};
use crate::driver::Launcher;
use crate::edition::Edition;
use crate::error::Error;
use crate::failure::{Checked, FailureKind};
use crate::identity::Identity;
use crate::protocol::operation;
use crate::scenario::Case;
pub(crate) use crate::stage::{ACP_PATH, Lane, PlainAcp, RealDaemon, TraceLine};
use crate::stage::{
    AGENT, Actor, Clients, Clock, Daemon, DriverLink, Tracer, UnderTest, Workspace, World,
};
use crate::template::Variables;
use crate::{machine, runtime, secret};

pub(crate) const DEFAULT_DEADLINE: Duration = Duration::from_secs(5);
/// Scales the deadline of `slow` scenarios.
const SLOW_PATIENCE: u32 = 3;
/// A real daemon takes seconds to make a session when it is busy.
const REAL_DAEMON_PATIENCE: u32 = 6;
/// A real daemon allows 32 sessions, and some are its user's.
const CASES_ON_A_REAL_DAEMON: usize = 8;
/// What `$timer` is multiplied by after each race that is lost.
const TIMER_SCALES: [u64; 2] = [4, 16];

/// How to run cases.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    /// `None` in an audit, whose subject is the real daemon.
    pub(crate) launcher: Option<Launcher>,
    /// In place of a fake for each case.
    pub(crate) real: Option<RealDaemon>,
    pub(crate) access: Access,
    pub(crate) deadline: Duration,
    /// The most cases at once, waiting or not. By default the machine decides.
    pub(crate) jobs: Option<usize>,
}

impl Setup {
    pub(crate) fn new(launcher: Launcher) -> Self {
        Self::of(Some(launcher), None)
    }

    pub(crate) fn audit(daemon: RealDaemon) -> Self {
        Self::of(None, Some(daemon))
    }

    fn of(launcher: Option<Launcher>, real: Option<RealDaemon>) -> Self {
        Self { launcher, real, access: Access::default(), deadline: DEFAULT_DEADLINE, jobs: None }
    }

    /// Starts the first driver, and looks at the real daemon if there is one.
    pub(crate) async fn start(self) -> Result<Arc<Runner>, Error> {
        self.real.iter().flat_map(|real| &real.token).for_each(|token| secret::keep(token));
        runtime::spawn(async {
            let seats = Seats::new(self.limits());
            let http = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build();
            let http = http.map_err(|it| Error::new(format!("can't make an HTTP client: {it}")))?;
            let workspace = match self.real {
                Some(real) => Some(Arc::new(Workspace::survey(real, http.clone()).await?)),
                None => None,
            };
            let drivers = self.launcher.map(|it| Drivers::start(it, self.deadline, &self.access));
            let drivers = OptionFuture::from(drivers).await.transpose()?;
            let (access, deadline) = (self.access, self.deadline);
            Ok(Arc::new(Runner { drivers, seats, workspace, access, deadline, http }))
        })
        .await?
    }

    fn limits(&self) -> Limits {
        let fixed = self.jobs.or(self.real.as_ref().map(|_| CASES_ON_A_REAL_DAEMON));
        let fixed = fixed.or((!self.access.origins.is_empty()).then(machine::browsers));
        let open = fixed.unwrap_or_else(|| {
            machine::open_cases(matches!(self.launcher, Some(Launcher::Command(_))))
        });
        let open = open.min(machine::cases_within_descriptors());
        Limits { busy: fixed.unwrap_or_else(machine::busy_cases), open }
    }
}

pub(crate) struct Runner {
    /// `None` in an audit.
    drivers: Option<Drivers>,
    seats: Arc<Seats>,
    workspace: Option<Arc<Workspace>>,
    access: Access,
    deadline: Duration,
    /// For the calls that the harness makes by itself.
    http: reqwest::Client,
}

impl Runner {
    pub(crate) fn subject_name(&self) -> &str {
        let daemon = || Some(&self.workspace.as_ref()?.daemon().url);
        self.drivers.as_ref().map(|it| &it.hello().name).or_else(daemon).map_or("", String::as_str)
    }

    /// Of the real daemon, if there is one. A plain ACP server has named itself only to the cases.
    pub(crate) fn identity(&self, results: &[CaseResult]) -> Option<Identity> {
        let info = results.iter().find_map(|result| result.bound.get(AGENT)?.get("agentInfo"));
        Some(self.workspace.as_ref()?.identity(info.unwrap_or_default()))
    }

    pub(crate) fn transports(&self) -> &[TransportType] {
        self.drivers.as_ref().map_or(&TransportType::ALL, |drivers| &drivers.hello().transports)
    }

    pub(crate) fn replays(&self, transport: TransportType) -> bool {
        self.drivers.as_ref().map_or(transport != TransportType::AcpWs, |it| it.replays(transport))
    }

    pub(crate) fn deadline(&self) -> Duration {
        self.deadline
    }

    /// How many cases can be open at once.
    pub(crate) fn capacity(&self) -> usize {
        self.seats.most()
    }

    pub(crate) fn has_fetch(&self) -> bool {
        self.drivers.as_ref().is_some_and(|drivers| drivers.hello().has(operation::FETCH))
    }

    pub(crate) fn skip_reason(&self, case: &Arc<Case>) -> Option<String> {
        self.fit(case).err()
    }

    /// The form of the case that this subject and this daemon can play, or why there is none.
    fn fit<'a>(&self, case: &'a Arc<Case>) -> Result<&'a Arc<Case>, String> {
        let real = self.workspace.as_deref().map(Workspace::daemon);
        let Some(drivers) = &self.drivers else {
            return real.and_then(|real| fit::lack_of_daemon(case, real)).map_or(Ok(case), Err);
        };
        let case = fit::fit(case, drivers, real)?;
        self.access.skip_reason(case).map_or(Ok(case), Err)
    }

    /// Starts cases in their order, and yields results as they finish. Dropping the stream stops those in progress.
    pub(crate) fn run_all<I>(self: &Arc<Self>, cases: I) -> impl Stream<Item = CaseResult> + use<I>
    where
        I: IntoIterator<Item = Arc<Case>>,
    {
        let runner = self.clone();
        let started = futures::stream::iter(cases).then(move |case| runner.clone().start(case));
        Box::pin(started).buffer_unordered(self.capacity())
    }

    pub(crate) async fn run(self: &Arc<Self>, case: &Arc<Case>) -> CaseResult {
        self.clone().start(case.clone()).await.await
    }

    /// Waits for a seat, starts the case, and returns the result to come.
    async fn start(self: Arc<Self>, case: Arc<Case>) -> impl Future<Output = CaseResult> {
        let started = async {
            let case = self.fit(&case).map_err(|reason| CaseResult::skipped(&case, reason))?;
            let seat = runtime::spawn(self.seats.clone().take()).await;
            let (seat, case) = (seat.map_err(|it| CaseResult::lost(case, &it))?, case.clone());
            Ok(runtime::spawn(async move { self.attempts(&case, seat).await }))
        };
        let started = started.await;
        async move {
            match started {
                Ok(playing) => {
                    playing.await.unwrap_or_else(|cause| CaseResult::lost(&case, &cause))
                }
                Err(result) => result,
            }
        }
    }

    /// Tries again, with a longer timer, only a case that may have lost the race against it.
    async fn attempts(&self, case: &Arc<Case>, seat: Seat) -> CaseResult {
        let (started, mut notices, mut scales) = (Instant::now(), Vec::new(), TIMER_SCALES.iter());
        notices.extend(self.drivers.iter().flat_map(Drivers::take_notices));
        let (mut attempts, mut timer_ms) = (1, case.timer_ms);
        loop {
            let attempt = self.attempt(case, seat.clock(), timer_ms).await;
            let (mut result, lost_race) =
                attempt.unwrap_or_else(|failure| (CaseResult::unplayed(case, failure), false));
            notices.append(&mut result.notices);
            let longer = scales.next().zip(case.timer_ms).map(|(scale, timer)| scale * timer);
            let Some((lost, longer)) = timer_ms.zip(longer).filter(|_| lost_race) else {
                return CaseResult { duration: started.elapsed(), attempts, notices, ..result };
            };
            notices.push(format!(
                "attempt {attempts} may have lost the race with its timer of {lost} ms, so it was repeated with {longer} ms: {}",
                result.message
            ));
            (attempts, timer_ms) = (attempts + 1, Some(longer));
        }
    }

    /// Also says whether the case lost its race.
    async fn attempt(
        &self,
        case: &Arc<Case>,
        clock: &Clock,
        timer_ms: Option<u64>,
    ) -> Checked<(CaseResult, bool)> {
        let world = self.world_for(case, clock, timer_ms).await?;
        let driver = OptionFuture::from(self.drivers.as_ref().map(Drivers::check_out));
        let (driver, tracer) = (driver.await.transpose()?, Tracer::new());
        clock.follow(driver.as_ref().and_then(|it| it.process()), case.slow && !case.long);
        if case.timer_ms.is_some() {
            clock.race_a_timer();
        }
        let actor = match (&driver, &self.workspace) {
            (Some(driver), _) => {
                let link = DriverLink::new(driver.clone(), tracer.clone());
                Actor::Subject(
                    UnderTest::new(link, &world, case.transport, case.needs.typed).into(),
                )
            }
            (None, Some(workspace)) => Actor::Clients(
                Clients::new(workspace.daemon(), case.transport, tracer.clone())?.into(),
            ),
            (None, None) => Actor::Nobody,
        };
        let patience = match self.workspace {
            Some(_) => REAL_DAEMON_PATIENCE,
            None if case.slow => SLOW_PATIENCE,
            None => 1,
        };
        let deadline = self.deadline * patience + 2 * Duration::from_millis(timer_ms.unwrap_or(0));
        let mut play = Play::new(case, actor, tracer, world, deadline);
        let flaws = self.drivers.as_ref().map_or(&[][..], Drivers::flaws);
        let mut stopped =
            play.all_steps(!case.needs.typed && self.replays(case.transport), flaws).await.err();
        let mut lost_race =
            stopped.as_ref().is_some_and(|(_, failure)| play.lost_its_race(failure));
        let mut trace = stopped.as_ref().map(|_| play.trace());

        // A missed deadline is the transport's fault only if the driver still answers.
        let broke = stopped.as_ref().is_some_and(|(_, it)| it.kind == FailureKind::DriverBroke);
        if let (Err(failure), false) = (play.release().await, broke) {
            trace.get_or_insert_with(|| play.trace());
            let position = stopped.map_or(case.steps.len() - 1, |(position, _)| position);
            (stopped, lost_race) = (Some((position, failure)), false);
        }
        let stderr = driver.as_ref().map(|driver| driver.take_stderr()).unwrap_or_default();
        if let (Some(drivers), Some(driver)) = (&self.drivers, driver) {
            drivers.check_in(driver, stopped.as_ref().map(|(_, failure)| failure.kind));
        }
        let result = match stopped {
            None => CaseResult::passed(case),
            Some(stopped) => CaseResult::stopped(case, stopped, trace.unwrap_or_default(), stderr),
        };
        let Remains { variables, taken, notices } = play.clean_up().await;
        Ok((CaseResult { bound: variables, taken, notices, ..result }, lost_race))
    }

    async fn world_for(&self, case: &Case, clock: &Clock, timer_ms: Option<u64>) -> Checked<World> {
        let unique = Uuid::new_v4().to_string();
        let daemon = match &self.workspace {
            Some(workspace) => Daemon::share(workspace, &unique, case.transport, &self.http),
            None => {
                let mut config = self.access.config(case.daemon.clone());
                config.token = self.access.token_for(case);
                if case.edition > Edition::FIRST {
                    config.use_real_limits();
                }
                Daemon::start_fake(config, &self.http).await?
            }
        };
        let mut variables = Variables::from_iter([
            ("token".into(), daemon.token().unwrap_or_default().into()),
            ("unique".into(), unique.into()),
            ("timer".into(), timer_ms.into()),
        ]);
        let audited = self.workspace.iter().filter(|_| case.needs.audits);
        variables.extend(audited.flat_map(|workspace| workspace.variables()));
        Ok(World {
            daemon,
            clock: clock.clone(),
            variables,
            notes: Default::default(),
            excused: false,
        })
    }

    /// Why these results give no verdict, if they don't. An interrupt has kept `unfinished` more from ending.
    pub(crate) fn no_verdict(&self, results: &[CaseResult], unfinished: usize) -> Option<String> {
        let finished = results.len();
        if unfinished > 0 {
            return Some(format!(
                "interrupted after {finished} of {} cases",
                finished + unfinished
            ));
        }
        let skipped = results.iter().all(|result| result.outcome == Outcome::Skip);
        skipped.then(|| "no case ran: all were skipped".into())
    }

    /// Ends the drivers that are kept for further cases.
    pub(crate) fn close(&self) {
        self.drivers.iter().for_each(Drivers::end_idle);
    }
}
