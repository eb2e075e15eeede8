//! Keeps a transcript up with its session, across drops.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use http::StatusCode;
use tokio::time::{sleep, timeout};

use super::{SessionState, Shared, Transcript};
use crate::reference::limits::CLEANUP;
use crate::{DaemonClient, DaemonEvent, Error, EventStream};

/// The pause before each attempt to load the session again: about 13 s in all.
const BACKOFF_MS: [u64; 9] = [25, 50, 100, 200, 400, 800, 1600, 3200, 6400];
/// A session that is being unloaded gives 404 for a moment, so that is believed only after these.
const ATTEMPTS_AT_404: usize = 6;

/// Loads a session, and returns its transcript so far and the events that follow.
pub(super) async fn load(
    client: &DaemonClient,
    id: &str,
) -> Result<(Transcript, EventStream), Error> {
    let info = client.load_session(id).await?;
    let mut transcript = Transcript::default();
    info.history().for_each(|event| transcript.apply(event));
    let mut events = client.events(id, info.after_history());
    // A WebSocket that had the session already replays nothing, and doesn't say so.
    while let Ok(event) = timeout(CLEANUP, events.next()).await {
        let event = event.ok_or_else(|| Error::closed("the session's events ended at once"))??;
        match event.event_type() {
            "replay_complete" => break,
            "state_resync_required" => return Err(Error::other("the history was out of date")),
            _ => transcript.apply(&event),
        }
    }
    Ok((transcript, events))
}

pub(super) async fn follow(shared: Arc<Shared>, mut events: EventStream) {
    let end = loop {
        match events.next().await {
            None => break SessionState::Closed,
            Some(Ok(event)) if event.event_type() == "session_closed" => {
                break SessionState::Closed;
            }
            Some(Ok(event)) if !announces_loss(&event) => {
                shared.transcript.send_modify(|transcript| transcript.apply(&event));
            }
            Some(_) => {
                drop(events);
                match recover(&shared).await {
                    Ok(resumed) => events = resumed,
                    Err(error) => break SessionState::Failed(error),
                }
            }
        }
    };
    shared.end(end);
}

fn announces_loss(event: &DaemonEvent) -> bool {
    matches!(
        event.event_type(),
        "state_resync_required" | "client_evicted" | "stream_error" | "session_died"
    )
}

/// Replaces the transcript, whole, with the daemon's history: so nothing can appear twice.
async fn recover(shared: &Shared) -> Result<EventStream, Error> {
    shared.transcript.send_modify(|transcript| transcript.state = SessionState::Recovering);
    let client = shared.client().over_rest();
    let mut last_error = Error::closed("the session was lost");
    for (attempt, pause) in BACKOFF_MS.into_iter().enumerate() {
        sleep(Duration::from_millis(pause)).await;
        match load(&client, &shared.id).await {
            Ok((mut loaded, events)) => {
                *shared.client.lock() = client;
                shared.transcript.send_modify(|transcript| {
                    loaded.resyncs = transcript.resyncs + 1;
                    *transcript = loaded;
                });
                return Ok(events);
            }
            Err(error) => last_error = error,
        }
        match last_error.status() {
            Some(StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                break;
            }
            Some(StatusCode::NOT_FOUND) if attempt + 1 >= ATTEMPTS_AT_404 => break,
            _ => {}
        }
    }
    Err(last_error)
}
