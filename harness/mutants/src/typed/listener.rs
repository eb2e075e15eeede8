//! Turns a connection's events into a typed client's callbacks.

use std::sync::Arc;

use daemon_conformance::Callbacks;
use daemon_transport::{DaemonEvent, Error, EventStream};
use futures::StreamExt;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::{BUG_DELAY, type_bugs};
use crate::acp::AcpConnection;
use crate::bugs::Bug::*;
use crate::message::{json_of, text_of};

/// Passes events to the callbacks. Each of `flushes` is answered once no event is queued.
pub(super) async fn run_callbacks(
    conn: Arc<AcpConnection>,
    mut events: EventStream,
    mut flushes: mpsc::UnboundedReceiver<oneshot::Sender<()>>,
    callbacks: Callbacks,
) {
    loop {
        tokio::select! {
            biased;
            item = events.next() => {
                let Some(item) = item else { return };
                if async { route(&conn, &item?, &callbacks).await }.await.is_err() {
                    return callbacks.closed();
                }
            }
            Some(done) = flushes.recv() => drop(done.send(())),
        }
    }
}

/// Calls back with an event: once, or for each session if a bug has lost track of whose it is.
async fn route(
    conn: &Arc<AcpConnection>,
    event: &DaemonEvent,
    callbacks: &Callbacks,
) -> Result<(), Error> {
    let data = json_of(event.raw_data().as_bytes());
    let (kind, mut params) = match (conn.cx.bug(), event.event_type()) {
        (Some(BroadcastsUpdates), kind @ "session_update")
        | (Some(BroadcastsPermissionRequests), kind @ "permission_request") => (kind, data),
        (Some(CommentIsEvent | GarbageIsEvent), "message") => {
            ("session_update", json!({"update": data}))
        }
        (_, kind) => return dispatch(conn, kind, data, callbacks).await,
    };
    for session in conn.sessions() {
        params["sessionId"] = session.into();
        dispatch(conn, kind, params.clone(), callbacks).await?;
    }
    Ok(())
}

async fn dispatch(
    conn: &Arc<AcpConnection>,
    kind: &str,
    mut params: Value,
    callbacks: &Callbacks,
) -> Result<(), Error> {
    let bug = conn.cx.bug();
    match kind {
        "session_update" if bug == Some(DeafAfterCancel) && conn.has_cancelled() => {}
        "session_update"
            if bug == Some(DropsEarlyUpdates)
                && !conn.sessions().iter().any(|known| params["sessionId"] == *known) => {}
        "session_update" if bug == Some(DeafBetweenTurns) && conn.is_between_turns() => {}
        "session_update" => {
            let kept = bug.map_or(Ok(true), |bug| type_bugs::update(bug, &mut params));
            if kept.inspect_err(|error| conn.die(error.clone()))? {
                callbacks.update(text_of(&params));
            }
        }
        "permission_request" => {
            while bug == Some(SetupHoldsRequests)
                && ["session/new", "session/load", "session/resume"]
                    .iter()
                    .any(|it| conn.is_calling(it))
            {
                tokio::time::sleep(BUG_DELAY).await;
            }
            let request = params.as_object_mut().and_then(|fields| fields.remove("requestId"));
            if let Some(bug) = bug {
                type_bugs::permission_request(bug, &mut params);
            }
            let (responder, answer) = (conn.clone(), callbacks.permission(text_of(&params)));
            let handling = async move {
                let result = answer.await.map(|result| json_of(result.as_str().as_bytes()));
                responder.respond(&request.unwrap_or_default(), result).await;
            };
            if bug == Some(HandlerHoldsTheLoop) { handling.await } else { conn.cx.spawn(handling) }
        }
        _ => {}
    }
    Ok(())
}
