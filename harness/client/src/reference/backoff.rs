//! When to try again: after pauses that double, with jitter, and never before `Retry-After`.

use std::time::Duration;

use tokio::time::Instant;

use crate::{Error, ErrorKind};

const INITIAL_RETRY_DELAY: Duration = Duration::from_millis(25);
/// Well within the 10 s for which the daemon keeps an ACP session that has no stream.
const MAX_RETRY_DELAY: Duration = Duration::from_secs(5);
/// A connection that is lost sooner than this counts as one more failure.
const MIN_STABLE_UPTIME: Duration = Duration::from_secs(1);

/// How long to keep retrying.
#[derive(Clone, Copy)]
pub(crate) struct RetryLimits {
    /// The limit while the daemon can't be reached.
    pub(crate) unreachable: Duration,
    /// The overall limit, which applies while a gateway or the daemon answers "try again later".
    pub(crate) busy: Duration,
}

#[derive(Default)]
pub(crate) struct Backoff {
    failures: u32,
    connected_at: Option<Instant>,
    failing_since: Option<Instant>,
    unreachable_since: Option<Instant>,
}

impl Backoff {
    /// Notes that an attempt worked. The pauses start over only if it goes on working.
    pub(crate) fn connected(&mut self) {
        let connected_at = self.connected_at.or_else(|| Some(Instant::now()));
        *self = Self { failures: self.failures, connected_at, ..Self::default() };
    }

    /// Resets the delay, because the connection delivered something new and so isn't flapping.
    pub(crate) fn progressed(&mut self) {
        self.failures = 0;
    }

    /// The pause after a failure.
    pub(crate) fn next_delay(&mut self, cause: &Error) -> Duration {
        if self.connected_at.take().is_some_and(|since| since.elapsed() >= MIN_STABLE_UPTIME) {
            self.failures = 0;
        }
        let ceiling = (INITIAL_RETRY_DELAY * (1 << self.failures.min(16))).min(MAX_RETRY_DELAY);
        self.failures = self.failures.saturating_add(1);
        let jittered = ceiling.mul_f64(0.5 + fastrand::f64() / 2.0);
        jittered.saturating_add(cause.retry_after().unwrap_or_default())
    }

    /// Waits for the next attempt. Returns false at once if there should be none.
    pub(crate) async fn wait(&mut self, cause: &Error, retry_limits: RetryLimits) -> bool {
        let Some(pause) = self.delay_within_limits(cause, retry_limits) else { return false };
        tokio::time::sleep(pause).await;
        true
    }

    fn delay_within_limits(
        &mut self,
        cause: &Error,
        retry_limits: RetryLimits,
    ) -> Option<Duration> {
        let (now, first) = (Instant::now(), self.failing_since.is_none());
        let spent = |since: &mut Option<Instant>| now - *since.get_or_insert(now);
        let mut left = retry_limits.busy.saturating_sub(spent(&mut self.failing_since));
        if is_unreachable(cause) {
            left = left
                .min(retry_limits.unreachable.saturating_sub(spent(&mut self.unreachable_since)));
        } else if is_busy(cause) {
            self.unreachable_since = None;
        } else {
            return None;
        }
        if cause.retry_after().unwrap_or_default() >= left {
            return None;
        }
        // Shorten the delay so that the last attempt falls on the time limit. Never shorten the
        // first one, or a flapping connection would be retried too fast.
        let pause = self.next_delay(cause);
        Some(if first { pause } else { pause.min(left) })
    }
}

fn is_unreachable(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Closed | ErrorKind::Timeout)
}

fn is_busy(error: &Error) -> bool {
    error.status().is_some_and(|status| matches!(status.as_u16(), 408 | 429 | 500 | 502..=504))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::time::SystemTime;

    use http::header::RETRY_AFTER;
    use http::{HeaderMap, StatusCode};

    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);
    const MINUTE_LIMITS: RetryLimits = RetryLimits { unreachable: MINUTE, busy: MINUTE };

    fn refusal(status: u16, retry_after: &str) -> Error {
        let headers = HeaderMap::from_iter([(RETRY_AFTER, retry_after.parse().unwrap())]);
        Error::http(StatusCode::from_u16(status).unwrap(), "").with_headers(headers)
    }

    #[test]
    fn pauses_double_up_to_a_ceiling_and_differ_between_clients() {
        let pauses = || {
            let mut backoff = Backoff::default();
            Vec::from_iter((0..40).map(|_| backoff.next_delay(&Error::closed("cut"))))
        };
        let one = pauses();
        assert!(one[..8].is_sorted() && one[0] <= INITIAL_RETRY_DELAY, "{one:?}");
        assert!(one[8..].iter().all(|it| (MAX_RETRY_DELAY / 2..=MAX_RETRY_DELAY).contains(it)));
        assert_eq!(HashSet::from([one, pauses()]).len(), 2);
    }

    #[test]
    fn retry_after_is_waited_for_or_ends_the_attempts() {
        let pause = |status, asked| {
            Backoff::default().delay_within_limits(&refusal(status, asked), MINUTE_LIMITS)
        };
        assert_eq!(pause(429, "7").unwrap().as_secs(), 7);
        let date = httpdate::fmt_http_date(SystemTime::now() + MINUTE / 2);
        assert!((20..=30).contains(&pause(503, &date).unwrap().as_secs()));
        assert!(pause(503, "soon").unwrap() <= INITIAL_RETRY_DELAY);
        assert_eq!(pause(503, "18446744073709551615"), None);
        assert_eq!(pause(401, "1"), None);
    }
}
