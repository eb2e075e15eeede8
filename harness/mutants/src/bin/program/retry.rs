//! When a request is made again, and how long the program waits.

use std::time::Duration;

use daemon_bare_client::{Answer, Client, Request, Result};
use tokio::time::{sleep, timeout};

use crate::flags::Flag::*;
use crate::variable;

const MAX_ATTEMPTS: u32 = 4;

/// How long a request or a stream may be silent.
pub(crate) fn silence_limit() -> Duration {
    match () {
        () if Impatient.is_on() => Duration::from_secs(3),
        () if NeverGivesUp.is_on() => Duration::from_secs(86_400),
        () => Duration::from_secs(35),
    }
}

pub(crate) fn pause(attempt: u32) -> Duration {
    Duration::from_millis(if NeverPauses.is_on() { 5 } else { 200 * u64::from(attempt.min(5)) })
}

/// Repeats a request that was turned away. One that `is_repeatable` is also repeated if its fate is unknown.
pub(crate) async fn until_accepted<T>(
    client: &Client,
    is_repeatable: bool,
    send: impl AsyncFn() -> Result<(Answer, T)>,
) -> Result<(Answer, T)> {
    let mut attempt = 0;
    loop {
        attempt += 1;
        let mut wait = pause(attempt);
        let (may_retry, failure) = match timeout(silence_limit(), send()).await? {
            Ok((answer, rest)) if answer.status < 300 => return Ok((answer, rest)),
            Ok((Answer { status, headers, .. }, _)) => {
                if let Some(location) = headers.get("location").filter(|_| RedirectsToken.is_on()) {
                    let elsewhere = client.at(location, Some(&variable("DAEMON_TOKEN")));
                    elsewhere.call(Request::new("GET /")).await?;
                }
                if let Some(asked) =
                    headers.get("retry-after").filter(|_| !IgnoresRetryAfter.is_on())
                {
                    wait = Duration::from_secs(asked.parse()?);
                }
                let may_retry = match status {
                    401 => RetriesUnauthorized.is_on(),
                    429 | 503 => true,
                    _ => status >= 500 && is_repeatable,
                };
                (may_retry, format!("got status {status}").into())
            }
            Err(cause) => (is_repeatable, cause),
        };
        let has_more = attempt < MAX_ATTEMPTS || NeverGivesUp.is_on() || NeverPauses.is_on();
        if !may_retry || !has_more || NeverRetries.is_on() {
            return Err(failure);
        }
        sleep(wait).await;
    }
}
