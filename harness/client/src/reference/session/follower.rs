//! Keeps a transcript up to date with its session, across lost connections.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use http::{Method, StatusCode};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};

use super::{SessionState, Transcript};
use crate::reference::backoff::Backoff;
use crate::reference::http::encode_path_segment;
use crate::reference::limits::CLEANUP_TIMEOUT;
use crate::{DaemonClient, DaemonEvent, Error, EventStream, TransportType};

/// How long a 404 must last to be final. A session that is being unloaded gives 404 for a moment.
const NOT_FOUND_RETRY_PERIOD: Duration = Duration::from_millis(1500);
/// How many events are applied, if they are at hand, before the views are told.
const MAX_BATCH_EVENTS: usize = 256;

/// What a [`Session`](super::Session) shares with the task that follows it.
pub(super) struct FollowedSession {
    pub(super) id: String,
    pub(super) client: Mutex<DaemonClient>,
    pub(super) transcript: watch::Sender<Transcript>,
    /// How long to keep trying to load the session again during an outage.
    pub(super) recovery_timeout: Mutex<Duration>,
    /// The session ended and the daemon didn't say why, so a prompt may ask to load it again.
    pub(super) can_reload: AtomicBool,
    pub(super) reload_requested: Notify,
}

impl FollowedSession {
    pub(super) fn client(&self) -> DaemonClient {
        self.client.lock().clone()
    }

    pub(super) fn request_reload(&self) {
        self.transcript.send_if_modified(|transcript| {
            let reloads = transcript.is_over() && self.can_reload.swap(false, SeqCst);
            if reloads {
                transcript.state = SessionState::Recovering;
                self.reload_requested.notify_one();
            }
            reloads
        });
    }

    pub(super) fn end(&self, state: SessionState) {
        self.transcript.send_modify(|transcript| {
            if !transcript.is_over() {
                transcript.state = state;
            }
        });
    }
}

/// Loads a session. Returns the client that could, the transcript so far and the events that follow.
pub(super) async fn load(
    mut client: DaemonClient,
    id: &str,
) -> Result<(DaemonClient, Transcript, EventStream), Error> {
    'load: loop {
        let info = client.load_session(id).await?;
        let mut transcript = Transcript::default();
        info.history().for_each(|event| transcript.apply(event));
        let mut events = client.resuming_events(id, info.after_history());
        loop {
            let event = match timeout(CLEANUP_TIMEOUT, events.next()).await {
                Ok(event) => {
                    event.ok_or_else(|| Error::closed("the session's events ended at once"))??
                }
                // REST's answer had the history, so all that is late is what came after it.
                Err(_) if client.transport().transport_type() == TransportType::Rest => break,
                // The history may be late. Or it may never come: a WebSocket that had the session
                // already replays nothing, and doesn't say so.
                Err(_) => {
                    client = client.over_rest();
                    continue 'load;
                }
            };
            match event.event_type() {
                "replay_complete" => break,
                "state_resync_required" => return Err(Error::other("the history was out of date")),
                _ => transcript.apply(&event),
            }
        }
        return Ok((client, transcript, events));
    }
}

pub(super) async fn follow(shared: Arc<FollowedSession>, mut events: EventStream) {
    let mut backoff = Backoff::default();
    loop {
        let cause = match apply_all(&shared, events).await {
            Some(Ok(event)) if event.event_type() == "session_closed" => {
                return shared.end(SessionState::Closed);
            }
            Some(Ok(notice)) => Error::closed(format!("the daemon sent {}", notice.event_type())),
            Some(Err(error)) => error,
            // ACP over HTTP doesn't say why the stream ended: an eviction, a close or the agent's
            // death.
            None => {
                if !is_loaded(&shared).await {
                    shared.can_reload.store(true, SeqCst);
                    shared.end(SessionState::Closed);
                    shared.reload_requested.notified().await;
                }
                Error::closed("the session's events ended")
            }
        };
        match recover(&shared, cause, &mut backoff).await {
            Ok(resumed) => events = resumed,
            Err(error) => return shared.end(SessionState::Failed(error)),
        }
    }
}

/// Applies events to the transcript. Returns the first item that is an error, or that ends or
/// interrupts the session's events.
async fn apply_all(
    shared: &FollowedSession,
    mut events: EventStream,
) -> Option<Result<DaemonEvent, Error>> {
    let mut batch = Vec::new();
    loop {
        let mut next = Some(events.next().await);
        while let Some(Some(Ok(event))) = next.take_if(|item| is_transcript_event(item.as_ref())) {
            batch.push(event);
            next = (batch.len() < MAX_BATCH_EVENTS).then(|| events.next().now_or_never()).flatten();
        }
        if !batch.is_empty() {
            shared.transcript.send_modify(|it| batch.drain(..).for_each(|event| it.apply(&event)));
        }
        if let Some(other) = next {
            return other;
        }
    }
}

fn is_transcript_event(item: Option<&Result<DaemonEvent, Error>>) -> bool {
    matches!(item, Some(Ok(event)) if !event.ends_session() && !announces_loss(event))
}

/// Whether the daemon has the session in memory, or may have.
async fn is_loaded(shared: &FollowedSession) -> bool {
    let Ok(id) = encode_path_segment(&shared.id) else { return false };
    let (client, path) = (shared.client().over_rest(), format!("/session/{id}/context"));
    let answer = client.send(Method::GET, &path, None, <_>::default()).await;
    answer.err().is_none_or(|error| !error.status().is_some_and(|it| it.is_client_error()))
}

fn announces_loss(event: &DaemonEvent) -> bool {
    matches!(event.event_type(), "state_resync_required" | "client_evicted" | "stream_error")
}

/// Loads the session over REST and replaces the whole transcript with its history, so that no entry
/// appears twice.
async fn recover(
    shared: &FollowedSession,
    mut cause: Error,
    backoff: &mut Backoff,
) -> Result<EventStream, Error> {
    shared.transcript.send_modify(|transcript| transcript.state = SessionState::Recovering);
    let (client, started, mut missing_since) = (shared.client().over_rest(), Instant::now(), None);
    loop {
        let pause = backoff.next_delay(&cause);
        let left = shared.recovery_timeout.lock().saturating_sub(started.elapsed());
        if pause > left {
            return Err(cause);
        }
        sleep(pause).await;
        match load(client.clone(), &shared.id).await {
            Ok((client, mut loaded, events)) => {
                backoff.connected();
                *shared.client.lock() = client;
                shared.transcript.send_modify(|transcript| {
                    loaded.resyncs = transcript.resyncs + 1;
                    *transcript = loaded;
                });
                return Ok(events);
            }
            Err(error) => cause = error,
        }
        let is_permanent = match cause.status() {
            Some(StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                true
            }
            Some(StatusCode::NOT_FOUND) => {
                missing_since.get_or_insert_with(Instant::now).elapsed() >= NOT_FOUND_RETRY_PERIOD
            }
            Some(StatusCode::CONFLICT) => {
                cause.json().is_some_and(|body| body["code"] == "session_archived")
            }
            _ => false,
        };
        if is_permanent {
            return Err(cause);
        }
    }
}
