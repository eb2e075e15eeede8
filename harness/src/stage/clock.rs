//! A step's deadline, which measures the lack of progress.

use std::fmt::Display;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout_at};

use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::util::lock::lock;
use crate::util::machine::{CpuTime, has_work, own_run_queue_time};

/// However steady its progress, a step ends after this many deadlines.
const MAX_DEADLINES: u32 = 60;
/// A wait polls for CPU starvation of the harness or the driver. The interval starts here, and doubles.
const FIRST_POLL: Duration = Duration::from_millis(50);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(800);
/// How long to watch for something that must not happen, where no later message can prove that it didn't.
/// A longer window could only find more faults; a shorter one invents none.
const WINDOW: Duration = Duration::from_millis(25);
/// How much longer such a watch may last for a driver that still has work to do.
const MAX_CATCH_UP: Duration = Duration::from_secs(1);

/// Clones share their times, so that a task in the background can report progress.
#[derive(Clone)]
pub(crate) struct Clock(Arc<Mutex<Times>>);

struct Times {
    deadline: Duration,
    /// When the step in progress began. `None` between cases.
    began: Option<Instant>,
    progressed: Instant,
    /// Time since `progressed` in which the harness or the driver was starved of CPU.
    excused: Duration,
    /// The fake is keeping bytes back until then, so the deadline starts no sooner.
    paused_until: Instant,
    sleeping: bool,
    driver: Option<u32>,
    /// The case moves megabytes, so the harness has much to compute too.
    slow: bool,
    /// The case must end before a timer of its transport fires, so it can't wait for the driver to catch up.
    raced: bool,
    /// Whether the driver was running or runnable between the last two polls.
    working: bool,
}

impl Clock {
    pub(crate) fn new() -> Self {
        let (deadline, excused, progressed) = (Duration::ZERO, Duration::ZERO, Instant::now());
        let times = Times {
            deadline,
            began: None,
            progressed,
            excused,
            paused_until: progressed,
            sleeping: false,
            driver: None,
            slow: false,
            raced: false,
            working: false,
        };
        Self(Arc::new(Mutex::new(times)))
    }

    /// Names the process of the case's driver, and says whether its scenario is `slow`.
    pub(crate) fn follow(&self, driver: Option<u32>, slow: bool) {
        let mut times = self.times();
        (times.driver, times.slow) = (driver, slow);
    }

    pub(crate) fn set_racing_timer(&self) {
        self.times().raced = true;
    }

    pub(crate) fn begin_step(&self, deadline: Duration) {
        let mut times = self.times();
        (times.deadline, times.began) = (deadline, Some(Instant::now()));
        drop(times);
        self.progress();
    }

    pub(crate) fn stop(&self) {
        self.times().began = None;
    }

    /// An expected fact has come, so the deadline starts again.
    pub(crate) fn progress(&self) {
        let mut times = self.times();
        (times.progressed, times.excused, times.working) = (Instant::now(), Duration::ZERO, false);
    }

    pub(crate) fn pause_until(&self, end: Instant) {
        self.times().paused_until = end;
    }

    /// Does the harness's own work, such as writing out megabytes, which must not use up the subject's time.
    pub(crate) fn off_the_clock<T>(&self, work: impl FnOnce() -> T) -> T {
        let (began, done) = (Instant::now(), work());
        self.times().excused += began.elapsed();
        done
    }

    pub(crate) fn deadline(&self) -> Duration {
        self.times().deadline
    }

    /// Whether the case only waits: on purpose, or with an idle driver and no progress for this long.
    pub(crate) fn is_waiting(&self, quiet: Duration) -> bool {
        let times = self.times();
        // Inside this process, computing can't be told from waiting.
        let may_compute = times.slow && times.driver.is_none();
        times.sleeping
            || Instant::now() < times.paused_until
            || (times.began.is_some()
                && !(times.working || may_compute)
                && times.without_progress() >= quiet)
    }

    pub(crate) fn is_half_spent(&self) -> bool {
        self.left() <= self.deadline() / 2
    }

    /// How long the step may still wait.
    pub(crate) fn left(&self) -> Duration {
        let times = self.times();
        let for_progress =
            (times.deadline + times.excused).saturating_sub(times.without_progress());
        for_progress.min(times.left_below_ceiling())
    }

    /// Waits for `work` until the deadline.
    pub(crate) async fn until_deadline<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let (mut work, mut pause, mut earlier) = (pin!(work), FIRST_POLL, None);
        let mut own_earlier = None;
        loop {
            let wake_at = Instant::now() + self.left().min(pause);
            let done = timeout_at(wake_at, &mut work).await.ok();
            let mut lost = Some(wake_at.elapsed()).filter(|late| *late >= FIRST_POLL);
            if done.is_none() {
                lost = lost.max(self.run_queue_delay(&mut earlier));
                lost = lost.max(self.own_run_queue_delay(&mut own_earlier));
            }
            self.times().excused += lost.unwrap_or_default();
            if done.is_some() || self.left().is_zero() {
                return done;
            }
            pause = MAX_POLL_INTERVAL.min(pause * 2);
        }
    }

    /// How long the driver has waited for a core since the `earlier` sample, which is then replaced.
    fn run_queue_delay(&self, earlier: &mut Option<(Instant, CpuTime)>) -> Option<Duration> {
        let driver = self.times().driver?;
        let now = CpuTime::of_process(driver);
        let (then, before) = earlier.replace((Instant::now(), now))?;
        let (ran, queued) =
            (now.ran.saturating_sub(before.ran), now.queued.saturating_sub(before.queued));
        self.times().working = ran + queued >= then.elapsed() / 2;
        Some(queued.min(then.elapsed()))
    }

    /// The same for the harness, in a slow case. Its timers may well fire on time while its work crawls.
    fn own_run_queue_delay(&self, earlier: &mut Option<Duration>) -> Option<Duration> {
        let slow = self.times().slow;
        let now = slow.then(own_run_queue_time)?;
        Some(now.saturating_sub(earlier.replace(now)?).min(MAX_POLL_INTERVAL))
    }

    pub(crate) async fn within<T>(
        &self,
        expected: impl Display,
        work: impl Future<Output = T>,
    ) -> Checked<T> {
        self.until_deadline(work).await.ok_or_else(|| self.timeout_failure(expected))
    }

    /// Waits until `missing` returns 0, or the deadline passes. Each new minimum counts as progress.
    pub(crate) async fn watch(
        &self,
        mut changes: watch::Receiver<()>,
        missing: impl Fn() -> usize,
    ) -> bool {
        let mut least = missing();
        while least > 0 {
            let changed = self.until_deadline(changes.changed()).await.is_some();
            let now = missing();
            if now < least {
                least = now;
                self.progress();
            } else if !changed || self.left().is_zero() {
                return false;
            }
        }
        true
    }

    pub(crate) fn timeout_failure(&self, expected: impl Display) -> Failure {
        let times = self.times();
        let actual = if times.left_below_ceiling().is_zero() {
            Actual::NoEnd(times.deadline * MAX_DEADLINES)
        } else {
            Actual::Nothing(times.deadline)
        };
        Failure::new(FailureKind::Timeout, expected, actual)
    }

    /// Sleeps, and lets the scheduler start another case meanwhile.
    pub(crate) async fn sleep(&self, time: Duration) {
        self.times().sleeping = true;
        sleep(time).await;
        self.times().sleeping = false;
        self.progress();
    }

    /// Waits briefly, so that something that must not happen has time to show.
    pub(crate) async fn window(&self) {
        self.allow(WINDOW).await;
    }

    /// Gives a fault this long to show. On a busy machine, a driver may not have run by then, and gets longer.
    pub(crate) async fn allow(&self, time: Duration) {
        let (began, mut pause) = (Instant::now(), time);
        loop {
            let due = Instant::now() + pause;
            self.sleep(pause).await;
            let driver = {
                let times = self.times();
                times.driver.filter(|_| !times.raced)
            };
            // If the harness woke late, then so did the fake.
            let is_behind = driver.is_some_and(|id| due.elapsed() >= WINDOW / 2 || has_work(id));
            if !is_behind || began.elapsed() >= time + MAX_CATCH_UP {
                return;
            }
            pause = WINDOW;
        }
    }

    fn times(&self) -> MutexGuard<'_, Times> {
        lock(&self.0)
    }
}

impl Times {
    fn without_progress(&self) -> Duration {
        self.progressed.max(self.paused_until).elapsed()
    }

    fn left_below_ceiling(&self) -> Duration {
        let spent = self.began.map(|began| began.elapsed()).unwrap_or_default();
        (self.deadline * MAX_DEADLINES).saturating_sub(spent)
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn begun() -> (Clock, Instant) {
        let clock = Clock::new();
        clock.begin_step(SECOND);
        (clock, Instant::now())
    }

    async fn steadily(clock: &Clock, facts: usize) {
        for _ in 0..facts {
            sleep(SECOND * 9 / 10).await;
            clock.progress();
        }
    }

    #[tokio::test(start_paused = true)]
    async fn each_fact_renews_the_deadline_up_to_the_ceiling() {
        let (clock, _) = begun();
        clock.within("all", steadily(&clock, 60)).await.unwrap();

        let (clock, began) = begun();
        let failure = clock.within("all", steadily(&clock, 1000)).await.unwrap_err();
        assert!(matches!(*failure.actual, Actual::NoEnd(_)), "{failure}");
        assert_eq!(began.elapsed().as_secs(), 60);
    }

    #[tokio::test(start_paused = true)]
    async fn without_progress_a_step_ends_at_its_deadline() {
        let (clock, began) = begun();
        let failure = clock.within("it", pending::<()>()).await.unwrap_err();
        assert_eq!(failure.to_string(), "expected it, but that didn't happen within 1000 ms");
        assert_eq!(began.elapsed().as_secs(), 1);
    }

    #[tokio::test(start_paused = true)]
    async fn time_in_which_the_harness_was_frozen_does_not_count() {
        let (clock, _) = begun();
        let frozen = async {
            tokio::time::advance(10 * SECOND).await;
            sleep(SECOND / 2).await;
        };
        clock.within("it", frozen).await.unwrap();
    }

    #[tokio::test(start_paused = true)]
    async fn the_deadline_starts_when_a_pause_ends() {
        let (clock, began) = begun();
        clock.pause_until(began + 3 * SECOND);
        clock.within("it", pending::<()>()).await.unwrap_err();
        assert_eq!(began.elapsed().as_secs(), 4);
    }

    #[cfg(target_os = "linux")]
    #[tokio::test(start_paused = true)]
    async fn a_window_stays_open_for_a_driver_that_has_work_unless_a_timer_is_raced() {
        let (clock, began) = begun();
        // This thread is running, so this process always has work.
        clock.follow(Some(std::process::id()), false);
        clock.window().await;
        assert!(began.elapsed() >= MAX_CATCH_UP);

        clock.set_racing_timer();
        let began = Instant::now();
        clock.window().await;
        assert!(began.elapsed() < MAX_CATCH_UP);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn time_in_which_the_harness_waited_for_a_core_does_not_count_in_a_slow_case() {
        let clock = Clock::new();
        assert_eq!(clock.own_run_queue_delay(&mut Some(Duration::ZERO)), None);

        clock.follow(None, true);
        // Every thread has waited for a core at least once, to start.
        assert!(clock.own_run_queue_delay(&mut Some(Duration::ZERO)) > Some(Duration::ZERO));
    }

    #[test]
    fn time_in_which_the_harness_computed_does_not_count() {
        let clock = Clock::new();
        clock.begin_step(SECOND);
        clock.off_the_clock(|| std::thread::sleep(WINDOW));
        assert!(clock.times().excused >= WINDOW);
    }
}
