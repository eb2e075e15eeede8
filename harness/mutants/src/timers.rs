//! How long a call, a stream or a subscription may take.

use std::time::Duration;

use daemon_transport::{Error, EventStream};
use futures::{StreamExt, stream};
use tokio::time::{Instant, timeout, timeout_at};

use crate::bugs::Bug::*;
use crate::context::{Context, hang};
use crate::message::closed;

pub(crate) const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

impl Context {
    /// Waits for `read`, and fails if the idle limit, counted from `since`, passes first.
    pub(crate) async fn idle_timeout<T>(
        &self,
        since: Instant,
        read: impl Future<Output = T>,
    ) -> Result<T, Error> {
        let limit = match self.bug() {
            Some(NoSilenceTimer) => return Ok(read.await),
            Some(ReadTimerOf10s) => 10,
            Some(SilenceTimerOf90s) => 90,
            _ => 40,
        };
        timeout_at(since + seconds(limit), read).await.map_err(|_| closed("the path is dead"))
    }

    /// The timeout to apply to a call, given the one that its caller asked for.
    pub(crate) fn call_limit(&self, given: Option<Duration>, prompt: bool) -> Option<Duration> {
        match (given, self.bug()) {
            (_, Some(IgnoresTimeout)) => None,
            (_, Some(PromptsHaveNoTimeout)) if prompt => None,
            (None, Some(CallsGet5s)) => Some(seconds(5)),
            (None, Some(CallsGetTwoMinutes)) => Some(seconds(120)),
            (Some(Duration::ZERO), Some(TimeoutIsCapped)) => Some(seconds(100)),
            (Some(limit), Some(TimeoutIsCapped)) => Some(limit.min(seconds(100))),
            (Some(limit), Some(TimeoutIs32Bit)) if limit.as_millis() >= 1 << 31 => {
                Some(Duration::from_millis(10))
            }
            (Some(Duration::ZERO), bug) if bug != Some(ZeroTimesOutAtOnce) => None,
            (limit, Some(TimeoutInMicroseconds)) => limit.map(|limit| limit / 1000),
            (limit, _) => limit,
        }
    }

    /// Returns when a call's limit has passed.
    pub(crate) async fn call_timer(&self, limit: Option<Duration>) {
        let Some(limit) = limit else { return hang().await };
        if !self.has(TimeoutIsPerRead) {
            return tokio::time::sleep(limit).await;
        }
        while timeout(limit, self.chunk_read.notified()).await.is_ok() {}
    }

    /// The bugs that time a subscription by its events, and not by the wire's bytes.
    pub(crate) fn with_timer_bugs(&self, events: EventStream) -> EventStream {
        let Some(bug @ (StreamLastsTwoMinutes | OnlyEventsAreLife | BusyConsumerIsSilence)) =
            self.bug()
        else {
            return events;
        };
        let opened = Instant::now();
        let timed = stream::unfold((events, opened), move |(mut events, last)| async move {
            let item = match bug {
                StreamLastsTwoMinutes => timeout_at(opened + seconds(120), events.next()).await,
                OnlyEventsAreLife => timeout(seconds(60), events.next()).await,
                _ if last.elapsed() > seconds(45) => Ok(Some(Err(closed("the path is dead")))),
                _ => Ok(events.next().await),
            };
            let item = item.unwrap_or_else(|_| Some(Err(Error::timeout())))?;
            Some((item, (events, Instant::now())))
        });
        timed.boxed()
    }
}
