//! Opening a lost event stream again.

use std::sync::Arc;
use std::time::Duration;

use reqwest::RequestBuilder;
use tokio::time::{sleep, timeout};

use crate::bugs::Bug::*;
use crate::choices::Choice::ResumesStreams;
use crate::context::Context;
use crate::cursor::Cursor;

/// How many times to reopen a lost stream without getting an event.
pub(crate) const RESUME_ATTEMPTS: usize = 3;
/// The timeout of each attempt, short enough to give up on a dead connection within a minute.
pub(crate) const RESUME_TIMEOUT: Duration = Duration::from_secs(4);

impl Context {
    /// Whether to reopen a lost stream. That needs `ResumesStreams`, and a cursor so that no event is missed.
    pub(crate) fn resumes(&self, cursor: &Cursor) -> bool {
        let unchecked = self.has(ResumesFromThePresent) || self.has(NoticeClearsCursor);
        self.chose(ResumesStreams) && (cursor.id.is_some() || unchecked)
    }

    pub(crate) async fn resume(
        self: &Arc<Self>,
        mut cursor: Cursor,
        request: impl Fn() -> RequestBuilder,
    ) -> Option<crate::sse::Frames> {
        let _resuming = self.resuming.read().await;
        cursor.epoch.take_if(|_| self.has(ResumesWithoutEpoch));
        loop {
            match self.bug() {
                Some(ResumesInATightLoop) => sleep(Duration::from_millis(2)).await,
                Some(RetriesRefusalForEver) => sleep(Duration::from_millis(600)).await,
                _ if cursor.attempts >= RESUME_ATTEMPTS => return None,
                _ => {}
            }
            if self.has(ResumesWithoutCursor)
                || self.has(ForgetsCursorOnRetry) && cursor.attempts > 0
            {
                cursor.id = None;
            }
            cursor.attempts += 1;
            let opened = timeout(RESUME_TIMEOUT, self.open_events(request(), cursor.clone())).await;
            let status = match opened {
                Ok(Ok(frames)) => return Some(frames),
                Ok(Err(error)) => error.status(),
                Err(_) => None,
            };
            match (status.map(|status| status.as_u16()), self.bug()) {
                (None | Some(502), _)
                | (Some(429 | 503), Some(IgnoresRetryAfter))
                | (Some(401 | 404), Some(RetriesRefusalForEver)) => {}
                _ => return None,
            }
        }
    }
}
