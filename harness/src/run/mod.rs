//! Runs cases: each with a driver to itself, and a fresh daemon.

mod access;
mod delays;
#[cfg(test)]
mod differential;
mod drivers;
mod early_errors;
mod fit;
mod model_usage;
mod play;
mod program;
mod result;
mod retries;
mod scheduler;
pub(crate) mod shapes;
mod timer_race;

use std::sync::Arc;
use std::time::{Duration, Instant};

use daemon_transport::TransportType;
use futures::future::OptionFuture;
use futures::{Stream, StreamExt};
use uuid::Uuid;

pub(crate) use self::access::Access;
use self::drivers::Drivers;
use self::play::{CaseOutput, Play};
pub(crate) use self::program::ProgramProfile;
pub use self::result::{CaseResult, Outcome};
pub(crate) use self::result::{Evidence, Known};
use self::retries::Retries;
use self::scheduler::{JobPermit, Limits, Scheduler};
use crate::driver::Launcher;
use crate::driver::protocol::operation;
use crate::error::Error;
use crate::failure::{Blame, Checked, FailureKind};
use crate::safety::text;
use crate::scenario::template::Variables;
use crate::scenario::{Case, Judged};
pub(crate) use crate::stage::{ACP_PATH, Lane, PlainAcp, RealDaemon, TraceLine};
use crate::stage::{
    AGENT, Actors, CAPABILITIES, Clients, Clock, Daemon, DriverLink, Identity, Tracer, UnderTest,
    Workspace, World,
};
use crate::util::{json, machine, runtime};

pub(crate) const DEFAULT_DEADLINE: Duration = Duration::from_secs(5);
/// Scales the deadline of `slow` scenarios.
const SLOW_DEADLINE_FACTOR: u32 = 3;
/// Scales the deadline on a real daemon, which takes seconds to make a session when busy.
const REAL_DEADLINE_FACTOR: u32 = 6;
/// Scales the deadline for a program, which may start a JVM, and pause before it tries again.
const PROGRAM_DEADLINE_FACTOR: u32 = 6;
/// The most concurrent cases on a real daemon. Fewer run if it has few free sessions.
const CASES_ON_A_REAL_DAEMON: usize = 8;
/// What `$timer` is multiplied by after each race that is lost.
const TIMER_SCALES: [u64; 2] = [4, 16];

/// How to run cases.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    /// `None` for a program, and in an audit, whose subject is the real daemon.
    pub(crate) launcher: Option<Launcher>,
    pub(crate) program: Option<ProgramProfile>,
    /// A real daemon to use in place of a fake for each case.
    pub(crate) real: Option<RealDaemon>,
    pub(crate) access: Access,
    pub(crate) deadline: Duration,
    /// The most cases at once, waiting or not. By default the machine decides.
    pub(crate) jobs: Option<usize>,
}

impl Setup {
    pub(crate) fn new(launcher: Launcher) -> Self {
        Self::of(Some(launcher))
    }

    pub(crate) fn audit() -> Self {
        Self::of(None)
    }

    pub(crate) fn for_program(command: String) -> Self {
        Self { program: Some(ProgramProfile::new(command)), ..Self::of(None) }
    }

    pub(crate) fn judged(&self) -> Judged {
        match (&self.launcher, &self.program) {
            (Some(_), _) => Judged::Client,
            (_, Some(_)) => Judged::Program,
            _ => Judged::Daemon,
        }
    }

    fn of(launcher: Option<Launcher>) -> Self {
        Self {
            launcher,
            program: None,
            real: None,
            access: Access::default(),
            deadline: DEFAULT_DEADLINE,
            jobs: None,
        }
    }

    /// Starts the first driver or plays a program's first turn, and looks at the real daemon if there is one.
    pub(crate) async fn start(mut self) -> Result<Arc<Runner>, Error> {
        if self.program.is_some() && self.real.is_some() {
            return Err(Error::new("a program is judged only on the fake daemon"));
        }
        runtime::spawn(async move {
            let workspace = OptionFuture::from(self.real.clone().map(Workspace::connect));
            let workspace = workspace.await.transpose()?.map(Arc::new);
            let (scheduler, http) =
                (Scheduler::new(self.limits(workspace.as_deref())), Clients::http_client()?);
            if let (Some(workspace), Some(_)) = (&workspace, &self.launcher) {
                self.access.is_open = workspace.is_open().await?;
            }
            let drivers = self.launcher.map(|it| Drivers::start(it, self.deadline, &self.access));
            let drivers = OptionFuture::from(drivers).await.transpose()?;
            let (access, deadline, retries) = (self.access, self.deadline, Retries::default());
            let program = self.program;
            let mut runner =
                Runner { drivers, program, scheduler, workspace, retries, access, deadline, http };
            if let Some(program) = &runner.program {
                runner.program = Some(program.after_first_turns(&runner).await?);
            }
            Ok(Arc::new(runner))
        })
        .await?
    }

    fn limits(&self, workspace: Option<&Workspace>) -> Limits {
        let fixed =
            self.jobs.or(workspace.map(|it| it.room_for_cases().min(CASES_ON_A_REAL_DAEMON)));
        let fixed = fixed.or((!self.access.origins.is_empty()).then(machine::browsers));
        let open = fixed.unwrap_or_else(|| {
            machine::open_cases(
                self.program.is_some() || matches!(self.launcher, Some(Launcher::Command(_))),
            )
        });
        let open = open.min(machine::cases_within_descriptors());
        Limits { busy: fixed.unwrap_or_else(machine::busy_cases), open }
    }
}

pub(crate) struct Runner {
    /// `None` for a program, and in an audit.
    drivers: Option<Drivers>,
    program: Option<ProgramProfile>,
    scheduler: Arc<Scheduler>,
    workspace: Option<Arc<Workspace>>,
    retries: Retries,
    access: Access,
    deadline: Duration,
    /// For the harness's own clients of a fake.
    http: daemon_bare_client::Client,
}

impl Runner {
    pub(crate) fn subject_name(&self) -> &str {
        let daemon = || Some(&self.workspace.as_ref()?.daemon().address.url);
        let program = self.program.as_ref().map(|program| &program.command);
        self.hello().map(|hello| &hello.name).or(program).or_else(daemon).map_or("", String::as_str)
    }

    /// The real daemon's name and version, if there is one.
    pub(crate) fn identity(&self) -> Option<Identity> {
        self.workspace.as_deref().map(Workspace::identity)
    }

    /// Why the real daemon has made the run end early, if it has.
    pub(crate) fn halt_reason(&self) -> Option<&str> {
        self.workspace.as_ref()?.halt_reason()
    }

    /// What the client says of itself. `None` in an audit.
    pub(crate) fn hello(&self) -> Option<&crate::driver::protocol::Hello> {
        self.drivers.as_ref().map(Drivers::hello)
    }

    pub(crate) fn program(&self) -> Option<&ProgramProfile> {
        self.program.as_ref()
    }

    /// What is worth knowing about the driver. Unless this takes them, the first result does.
    pub(crate) fn take_driver_notices(&self) -> Vec<String> {
        self.drivers.as_ref().map(Drivers::take_notices).unwrap_or_default()
    }

    pub(crate) fn transports(&self) -> &[TransportType] {
        self.drivers.as_ref().map_or(&TransportType::ALL, |drivers| &drivers.hello().transports)
    }

    pub(crate) fn replays(&self, transport: TransportType) -> bool {
        self.drivers.as_ref().map_or(transport != TransportType::AcpWs, |it| it.replays(transport))
    }

    /// How many cases can be open at once.
    pub(crate) fn capacity(&self) -> usize {
        self.scheduler.capacity()
    }

    pub(crate) fn has_fetch(&self) -> bool {
        self.drivers.as_ref().is_some_and(|drivers| drivers.hello().has(operation::FETCH))
    }

    pub(crate) fn skip_reason(&self, case: &Arc<Case>) -> Option<String> {
        self.fit(case).err()
    }

    fn drivers_for(&self, case: &Case) -> Option<&Drivers> {
        self.drivers.as_ref().filter(|_| case.needs.client)
    }

    /// The form of the case that this subject and this daemon can play, or why there is none.
    fn fit<'a>(&self, case: &'a Arc<Case>) -> Result<&'a Arc<Case>, String> {
        let real = self.workspace.as_deref().map(Workspace::daemon);
        if let Some(program) = &self.program {
            return program
                .skip_reason(case)
                .or_else(|| self.access.skip_reason(case))
                .map_or(Ok(case), Err);
        }
        let Some(drivers) = self.drivers_for(case) else {
            return real.and_then(|real| fit::daemon_skip_reason(case, real)).map_or(Ok(case), Err);
        };
        let case = fit::fit(case, drivers, real)?;
        self.access.skip_reason(case).map_or(Ok(case), Err)
    }

    /// Starts cases in their order, and yields results as they finish. Dropping the stream stops those in progress.
    pub(crate) fn run_all<I>(self: &Arc<Self>, cases: I) -> impl Stream<Item = CaseResult> + use<I>
    where
        I: IntoIterator<Item = Arc<Case>, IntoIter: Clone>,
    {
        let (runner, watched, cases) = (self.clone(), self.clone(), cases.into_iter());
        self.announce_prompts(cases.clone());
        let cases = cases.take_while(move |_| watched.halt_reason().is_none());
        let started = futures::stream::iter(cases).then(move |case| runner.clone().start(case));
        Box::pin(started).buffer_unordered(self.capacity())
    }

    pub(crate) async fn run(self: &Arc<Self>, case: &Arc<Case>) -> CaseResult {
        self.clone().start(case.clone()).await.await
    }

    /// Waits for a job permit, starts the case, and returns a future of its result.
    async fn start(self: Arc<Self>, case: Arc<Case>) -> impl Future<Output = CaseResult> {
        let as_advice = self.identity().and_then(|it| case.as_advice_for(it.qwen_release()?));
        let case = as_advice.map_or(case, Arc::new);
        let started = async {
            let case = self.fit(&case).map_err(|reason| CaseResult::skipped(&case, reason))?;
            let permit = runtime::spawn(self.scheduler.clone().acquire()).await;
            let (permit, case) = (permit.map_err(|it| CaseResult::lost(case, &it))?, case.clone());
            Ok(runtime::spawn(async move {
                let play = || self.attempts(&case, &permit);
                match &self.workspace {
                    Some(workspace) => self.retries.play(workspace, &case, play).await,
                    None => play().await,
                }
            }))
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

    /// Plays the case, and repeats it with a longer `$timer` if that may have fired too soon.
    async fn attempts(&self, case: &Arc<Case>, permit: &JobPermit) -> CaseResult {
        let (started, mut notices, mut scales) = (Instant::now(), Vec::new(), TIMER_SCALES.iter());
        notices.extend(self.take_driver_notices());
        let (mut attempts, mut timer_ms) = (1, case.timer_ms);
        loop {
            let attempt = self.attempt(case, permit.clock(), timer_ms).await;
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

    /// Plays the case once. Also returns whether `$timer` may have caused its failure.
    async fn attempt(
        &self,
        case: &Arc<Case>,
        clock: &Clock,
        timer_ms: Option<u64>,
    ) -> Checked<(CaseResult, bool)> {
        let mut world = self.world_for(case, clock, timer_ms).await?;
        let drivers = self.drivers_for(case);
        let driver = OptionFuture::from(drivers.map(Drivers::check_out));
        let (driver, tracer) = (driver.await.transpose()?, Tracer::new());
        clock.follow(driver.as_ref().and_then(|it| it.process()), case.slow && !case.long);
        if case.timer_ms.is_some() {
            clock.set_racing_timer();
        }
        let (real, memory) = (self.workspace.as_deref(), world.daemon.memory().cloned());
        let redacts = real.is_some_and(|real| !real.daemon().show_values);
        let subject = driver.as_ref().map(|driver| {
            let link = DriverLink::new(driver.clone(), tracer.clone(), redacts, memory.clone());
            UnderTest::new(link, &world, case.transport, case.needs.typed)
        });
        let clients = Clients::new(case, &world.daemon, &self.http, tracer.clone());
        if real.is_none() && case.needs.bare_clients && case.needs.capabilities {
            world.variables.insert(CAPABILITIES.into(), clients.capabilities().await);
        }
        let program = self.program.as_ref().map(|program| program.actor(case, tracer.clone()));
        let actors = Actors { subject, program, clients: Some(clients) };
        let factor = match self.workspace {
            Some(_) => REAL_DEADLINE_FACTOR,
            None if case.needs.program => PROGRAM_DEADLINE_FACTOR,
            None if case.slow => SLOW_DEADLINE_FACTOR,
            None => 1,
        };
        let deadline = self.deadline * factor + 2 * Duration::from_millis(timer_ms.unwrap_or(0));
        let echo_failures = drivers.map_or(&[][..], Drivers::echo_failures);
        let mut play = Play::new(case, actors, tracer, world, deadline, echo_failures);
        let mut stopped =
            play.all_steps(!case.needs.typed && self.replays(case.transport), real).await.err();
        let mut lost_race =
            stopped.as_ref().is_some_and(|(_, failure)| play.lost_timer_race(failure));
        let blamed = stopped.as_mut().and_then(|stopped| play.case_to_blame(stopped));
        let mut trace = stopped.as_ref().map(|_| play.trace());

        // A missed deadline is the transport's fault only if the driver still answers.
        let broke = stopped.as_ref().is_some_and(|(_, it)| it.kind == FailureKind::DriverBroke);
        if let (Err(failure), false) = (play.release().await, broke) {
            trace.get_or_insert_with(|| play.trace());
            let position = stopped.map_or(case.steps.len() - 1, |(position, _)| position);
            (stopped, lost_race) = (Some((position, failure)), false);
        }
        let mut stderr = driver.as_ref().map(|driver| driver.take_stderr()).unwrap_or_default();
        stderr.extend(play.actors.program.take().map(|program| program.stderr_tail()));
        if let (Some(drivers), Some(driver)) = (drivers, driver) {
            drivers.check_in(driver, stopped.as_ref().map(|(_, failure)| failure.kind));
        }
        if let Some((_, failure)) = stopped.as_mut().filter(|_| redacts) {
            let mut redactor = play.redactor();
            if failure.kind.blame() != Blame::Nobody {
                redactor.failure(failure);
            }
            trace.iter_mut().flatten().for_each(|line| redactor.trace_line(line));
            if !stderr.is_empty() {
                stderr = "(withheld, since it may quote the daemon; --show-values shows it)".into();
            }
        }
        let result = match stopped {
            None => CaseResult::passed(case),
            Some(stopped) => CaseResult::stopped(
                blamed.as_ref().unwrap_or(case),
                stopped,
                trace.unwrap_or_default(),
                stderr,
            ),
        };
        let CaseOutput { variables, taken, traffic, notices } = play.clean_up().await;
        let mut result = CaseResult { bound: variables, taken, traffic, memory, notices, ..result };
        if let Some(real) = real {
            let mut reasons =
                result.taken.iter().filter_map(|it| json::find(&it.value, "stopReason"));
            result.completed_a_turn = reasons.any(|reason| reason == "end_turn");
            if let Some(info) = result.bound.get(AGENT).and_then(|agent| agent.get("agentInfo")) {
                real.note_agent(info);
            }
            if !real.daemon().keep_messages {
                result.drop_messages();
            }
        }
        Ok((result, lost_race))
    }

    async fn world_for(&self, case: &Case, clock: &Clock, timer_ms: Option<u64>) -> Checked<World> {
        let unique = Uuid::new_v4().to_string();
        let daemon = match &self.workspace {
            Some(workspace) => Daemon::share(workspace, &unique, case.transport),
            None => {
                let mut config = self.access.config(case.daemon.clone());
                config.token = self.access.token_for(case);
                config.emits_in_turn = case.needs.program;
                // Otherwise a program that misses an early end of its turn would hang in any case, at random.
                config.events_follow_202 = case.needs.program;
                config.use_real_limits();
                Daemon::start_fake(config).await?
            }
        };
        let mut variables = Variables::from_iter([
            ("token".into(), daemon.token().unwrap_or_default().into()),
            ("unique".into(), unique.into()),
            ("timer".into(), timer_ms.into()),
        ]);
        if case.needs.bare_clients {
            variables.extend(daemon.variables());
        }
        Ok(World {
            daemon,
            clock: clock.clone(),
            variables,
            notes: Default::default(),
            excused: false,
            in_set_up: false,
        })
    }

    /// Why these results give no verdict, if they don't. `unfinished` more cases were kept from ending.
    pub(crate) fn no_verdict(&self, results: &[CaseResult], unfinished: usize) -> Option<String> {
        let finished = results.len();
        if let Some(why) = self.halt_reason() {
            return Some(why.into());
        } else if unfinished > 0 {
            return Some(format!(
                "interrupted after {finished} of {} cases",
                finished + unfinished
            ));
        }
        let has = |outcome| results.iter().any(|result| result.outcome == outcome);
        // A broken MUST stands, whatever the driver or a scenario did in other cases.
        let voids_verdict = |result: &&CaseResult| {
            let blame = result.failure_kind().map(FailureKind::blame);
            result.outcome == Outcome::Error
                && (blame == Some(Blame::Circumstances) || !has(Outcome::Fail))
        };
        if let Some(first) = results.iter().find(voids_verdict) {
            let why = first.message.lines().next().unwrap_or_default();
            return Some(format!(
                "`{}` could not be judged: {}",
                first.name(),
                text::cut(why, 300)
            ));
        }
        let skipped = results.iter().all(|result| result.outcome == Outcome::Skip);
        skipped
            .then(|| "no case ran: all were skipped".into())
            .or_else(|| model_usage::every_turn_failed(results))
    }

    /// Ends the drivers that are kept for further cases, and names what is left on a real daemon.
    pub(crate) fn close(&self) {
        if let Some(drivers) = &self.drivers {
            drivers.end_idle();
        }
        for left in self.workspace.iter().flat_map(|workspace| workspace.leftovers()) {
            text::show_err(&format!("notice: {}\n", text::printable(&left).replace('\n', " ")));
        }
    }
}
