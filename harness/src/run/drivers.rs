//! The subject's drivers: what they can do, and which are free for another case.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use daemon_transport::TransportType;
use fake_daemon::{Config, FakeDaemon};

use super::Access;
use crate::driver::protocol::{Create, Hello, Request, State, operation};
use crate::driver::{Driver, EchoFailure, Launcher, PROBES, RequestError, decode};
use crate::error::{Error, suggestion};
use crate::failure::{Checked, Failure, FailureKind};
use crate::stage::{Clock, new_handle};
use crate::util::lock::lock;
use crate::util::machine;

/// Scales the deadline of drivers that start while others run, or that start a browser.
const STARTUP_DEADLINE_FACTOR: u32 = 6;
/// A driver that hangs in this many cases, before it completes any, is not given more.
const MAX_HANGS: usize = 8;

pub(super) struct Drivers {
    launcher: Launcher,
    deadline: Duration,
    hello: Hello,
    without_replay: BTreeSet<TransportType>,
    echo_failures: Vec<EchoFailure>,
    /// Notices about the driver. The first result takes them.
    notices: Mutex<Vec<String>>,
    idle: Mutex<Vec<Arc<dyn Driver>>>,
    hangs: AtomicUsize,
    completed_a_case: AtomicBool,
}

impl Drivers {
    /// Starts the first driver, and learns what the subject can do.
    pub(super) async fn start(
        launcher: Launcher,
        deadline: Duration,
        access: &Access,
    ) -> Result<Self, Error> {
        let factor = if access.origins.is_empty() { 1 } else { STARTUP_DEADLINE_FACTOR };
        let (mut driver, hello) = launcher.launch(deadline * factor).await?;
        access.admit(hello.origin.as_deref())?;
        let mut echo_failures = Vec::new();
        if hello.echo {
            echo_failures = echo_test(&mut driver, &launcher, deadline).await?;
        }
        let notices = Mutex::new(notices(&hello, &echo_failures));
        // A fake for the probed transports, in case one connects in its constructor.
        let daemon = FakeDaemon::start(access.config(Config::default())).await;
        let daemon =
            daemon.map_err(|it| Error::new(format!("the fake daemon won't start: {it}")))?;
        // Probe `supportsReplay` now, so that all skips are known up front. If the probe fails, the cases report that.
        let transports = if hello.has(operation::FETCH) { &hello.transports[..] } else { &[] };
        let probing = without_replay(&*driver, transports, daemon.url());
        let probed = tokio::time::timeout(deadline, probing).await.ok().and_then(Result::ok);
        let idle = Mutex::new(probed.is_some().then_some(driver).into_iter().collect());
        let (without_replay, (hangs, completed_a_case)) =
            (probed.unwrap_or_default(), Default::default());
        Ok(Self {
            launcher,
            deadline,
            hello,
            without_replay,
            echo_failures,
            notices,
            idle,
            hangs,
            completed_a_case,
        })
    }

    pub(super) fn hello(&self) -> &Hello {
        &self.hello
    }

    pub(super) fn echo_failures(&self) -> &[EchoFailure] {
        &self.echo_failures
    }

    pub(super) fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.notices))
    }

    pub(super) fn replays(&self, transport: TransportType) -> bool {
        !self.without_replay.contains(&transport)
    }

    pub(super) async fn check_out(&self) -> Checked<Arc<dyn Driver>> {
        if self.hangs.load(Ordering::Relaxed) >= MAX_HANGS
            && !self.completed_a_case.load(Ordering::Relaxed)
        {
            let why = format!("not run: the driver hung in {MAX_HANGS} cases and completed none");
            return Err(Failure::message(FailureKind::DriverHung, why));
        }
        if let Some(idle) = self.idle().pop() {
            return Ok(idle);
        }
        let launched = self.launcher.launch(self.deadline * STARTUP_DEADLINE_FACTOR).await;
        launched.map(|(driver, _)| driver).map_err(|cause| match cause.to_string() {
            shortage if machine::is_resource_exhaustion(&shortage) => Failure::harness(shortage),
            fault => Failure::message(FailureKind::DriverBroke, fault),
        })
    }

    /// Keeps the driver for another case, unless this one's failure was the driver's.
    pub(super) fn check_in(&self, driver: Arc<dyn Driver>, failure: Option<FailureKind>) {
        match failure {
            Some(FailureKind::DriverHung) => _ = self.hangs.fetch_add(1, Ordering::Relaxed),
            Some(FailureKind::DriverBroke) => {}
            _ => {
                self.completed_a_case.store(true, Ordering::Relaxed);
                self.idle().push(driver);
            }
        }
    }

    pub(super) fn end_idle(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Arc<dyn Driver>>> {
        lock(&self.idle)
    }
}

/// Sends each probe by itself. A driver that one of them kills or hangs is replaced.
async fn echo_test(
    driver: &mut Arc<dyn Driver>,
    launcher: &Launcher,
    deadline: Duration,
) -> Result<Vec<EchoFailure>, Error> {
    let (mut echo_failures, clock, mut answered) = (Vec::new(), Clock::new(), false);
    for probe in PROBES {
        clock.follow(driver.process(), false);
        clock.begin_step(deadline);
        let trouble = match clock.until_deadline(probe.change(&**driver)).await {
            Some(Ok(change)) => {
                answered = true;
                echo_failures.extend(change.map(|change| probe.failed(change)));
                continue;
            }
            Some(Err(RequestError::Thrown(thrown))) => format!("answered with {thrown}"),
            Some(Err(RequestError::Broken(how) | RequestError::Misbehaved(how))) => how,
            None => format!("did not answer within {} ms", deadline.as_millis()),
        };
        if !answered {
            return Err(Error::new(format!("the driver declares `echo`, but then {trouble}")));
        }
        echo_failures.push(probe.failed(format!("didn't come back, because the driver {trouble}")));
        *driver = launcher.launch(deadline * STARTUP_DEADLINE_FACTOR).await?.0;
    }
    Ok(echo_failures)
}

fn notices(hello: &Hello, echo_failures: &[EchoFailure]) -> Vec<String> {
    const UNTESTED: &str = "the driver doesn't declare `echo`, so a value that it changes would be blamed on the client; see docs/guide/drivers.md";
    let mut notices = Vec::from_iter(echo_failures.iter().map(EchoFailure::to_string));
    notices.extend((!hello.echo).then(|| UNTESTED.into()));
    if let Some(listed) = &hello.operations {
        let known = operation::all();
        let lacking = || known.iter().filter(|name| !listed.contains(name));
        notices.extend(listed.iter().filter(|name| !known.contains(name)).map(|name| {
            format!("no case knows the driver's operation `{name}`{}", suggestion(name, lacking()))
        }));
    }
    notices
}

/// Those of `transports` whose `supportsReplay` isn't true.
async fn without_replay(
    driver: &dyn Driver,
    transports: &[TransportType],
    url: &str,
) -> Result<BTreeSet<TransportType>, RequestError> {
    let mut found = BTreeSet::new();
    for &kind in transports {
        let transport = new_handle("t");
        if driver.send(Request::Create(Create::plain(transport.clone(), kind, url))).await.is_ok() {
            let state = driver.send(Request::State { transport: transport.clone() }).await?;
            found
                .extend((decode::<State>("state", state)?.supports_replay != true).then_some(kind));
        }
        if let Err(broken @ RequestError::Broken(_)) =
            driver.send(Request::Release { transport }).await
        {
            return Err(broken);
        }
    }
    Ok(found)
}
