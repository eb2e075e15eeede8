//! Prompts: one turn from start to end, whether the daemon answers 200 or 202.

use std::pin::pin;

use futures::StreamExt;
use http::{Method, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{DaemonClient, decode, session_path, unhurried};
use crate::reference::http::segment;
use crate::reference::limits::{CLEANUP, GRACE};
use crate::reference::wait::bounded;
use crate::{DaemonEvent, Error, EventStream, FetchOptions, SubscribeOptions, TransportType};

/// What to say to the model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PromptRequest {
    /// ACP content blocks.
    pub prompt: Vec<Value>,
    /// Other fields of the body, such as `_meta`.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl PromptRequest {
    /// A prompt of one text block.
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().with_block(json!({"type": "text", "text": text.into()}))
    }

    /// Adds a content block, such as an image.
    #[must_use]
    pub fn with_block(mut self, block: Value) -> Self {
        self.prompt.push(block);
        self
    }
}

/// How a turn ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PromptResult {
    /// `end_turn`, `cancelled`, `max_tokens` and so on.
    pub stop_reason: String,
}

/// A prompt that the daemon has accepted, and will run or is running.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PromptAccepted {
    /// The `promptId` of the `turn_complete` or `turn_error` that will end it.
    pub prompt_id: String,
    /// The last event before it.
    #[serde(default)]
    pub last_event_id: u64,
    /// The epoch of that id.
    pub event_epoch: Option<String>,
}

impl PromptAccepted {
    /// Options that subscribe from the prompt's first event, even if its turn is over.
    pub fn since_start(&self) -> SubscribeOptions {
        let options = SubscribeOptions { epoch: self.event_epoch.clone(), ..Default::default() };
        options.with_last_event_id(self.last_event_id)
    }
}

/// The daemon's first answer to a prompt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PromptStart {
    /// 202: an event will end the turn.
    Accepted(PromptAccepted),
    /// 200: the turn is over. ACP always answers so.
    Finished(PromptResult),
}

/// How far a prompt under way has got.
#[derive(Clone, Default)]
pub(super) struct Progress {
    aborted: CancellationToken,
    over: CancellationToken,
}

impl DaemonClient {
    /// Runs one turn to its end. A failed turn is an error. No timeout by default.
    ///
    /// An abort, a timeout or dropping the future cancels the turn, or removes the prompt if it is
    /// still queued. REST queues a second prompt for a session; ACP cancels the first.
    pub async fn prompt(
        &self,
        session_id: &str,
        request: PromptRequest,
        options: FetchOptions,
    ) -> Result<PromptResult, Error> {
        let turn = async {
            let progress = self.begin_turn(session_id).await;
            let _abort = progress.aborted.clone().drop_guard();
            let (client, session_id) = (self.clone(), session_id.to_owned());
            // A task, because cancelling on REST takes requests that outlive this future.
            let task = tokio::spawn(async move {
                let _over = progress.over.drop_guard();
                client.run_turn(&session_id, request, &progress.aborted).await
            });
            task.await.map_err(|cause| Error::other(format!("the prompt's task ended: {cause}")))?
        };
        bounded(options.timeout, options.cancel.as_ref(), turn).await
    }

    /// Sends a prompt and returns the daemon's first answer. No timeout by default.
    pub async fn prompt_non_blocking(
        &self,
        session_id: &str,
        request: PromptRequest,
        options: FetchOptions,
    ) -> Result<PromptStart, Error> {
        let (path, body) = (session_path(session_id, "/prompt")?, json!(request));
        let response = self.send(Method::POST, &path, Some(&body), unhurried(options)).await?;
        match response.status() {
            StatusCode::ACCEPTED => decode(&path, &response).map(PromptStart::Accepted),
            _ => decode(&path, &response).map(PromptStart::Finished),
        }
    }

    /// Waits until aborted prompts have been cancelled, lest their cancel hit this turn.
    async fn begin_turn(&self, session_id: &str) -> Progress {
        let earlier = self.remember(session_id, |session| {
            session.prompts.retain(|prompt| !prompt.over.is_cancelled());
            session.prompts.clone()
        });
        for prompt in earlier.iter().filter(|prompt| prompt.aborted.is_cancelled()) {
            prompt.over.cancelled().await;
        }
        let progress = Progress::default();
        self.remember(session_id, |session| session.prompts.push(progress.clone()));
        progress
    }

    async fn run_turn(
        &self,
        session_id: &str,
        request: PromptRequest,
        aborted: &CancellationToken,
    ) -> Result<PromptResult, Error> {
        let accepted = match self.post_prompt(session_id, request, aborted).await? {
            Some(PromptStart::Finished(result)) => return Ok(result),
            Some(PromptStart::Accepted(accepted)) => accepted,
            None => return self.stop(session_id, None).await,
        };
        let events = self.transport.subscribe_events(session_id, accepted.since_start());
        let mut turn = Turn { events, id: accepted.prompt_id, queued: false, caught_up: false };
        while let Some(step) = aborted.run_until_cancelled(turn.advance()).await {
            if let Some(result) = step? {
                return Ok(result);
            }
        }
        // Only the replay can say whether it is queued, running or over.
        while !turn.caught_up {
            match timeout(GRACE, turn.advance()).await {
                Ok(Ok(None)) => {}
                Ok(Ok(Some(result))) => return Ok(result),
                Ok(Err(error)) if turn.caught_up => return Err(error),
                _ => break,
            }
        }
        self.stop(session_id, turn.queued.then_some(&turn.id)).await
    }

    /// `None` if it was aborted on REST and the daemon still hasn't answered.
    async fn post_prompt(
        &self,
        session_id: &str,
        request: PromptRequest,
        aborted: &CancellationToken,
    ) -> Result<Option<PromptStart>, Error> {
        if aborted.is_cancelled() {
            return Err(Error::aborted());
        }
        let mut posted = pin!(self.prompt_non_blocking(session_id, request, <_>::default()));
        match aborted.run_until_cancelled(&mut posted).await {
            Some(start) => start.map(Some),
            // Closing the request cancels nothing there, and a cancel sent now might overtake it.
            None if self.transport.transport_type() == TransportType::Rest => {
                timeout(GRACE, posted).await.ok().transpose()
            }
            None => Err(Error::aborted()),
        }
    }

    /// Removes the queued prompt with this id, or else cancels the running turn.
    async fn stop(&self, session_id: &str, queued: Option<&str>) -> Result<PromptResult, Error> {
        let (method, route) = match queued {
            Some(id) => (Method::DELETE, format!("/pending-prompts/{}", segment(id)?)),
            None => (Method::POST, "/cancel".to_owned()),
        };
        let options = FetchOptions::default().with_timeout(CLEANUP);
        if let Err(cause) =
            self.send(method, &session_path(session_id, &route)?, None, options).await
        {
            tracing::warn!(%cause, "an aborted prompt could not be cancelled");
        }
        Err(Error::aborted())
    }
}

/// An accepted prompt, followed through its session's events.
struct Turn {
    events: EventStream,
    id: String,
    queued: bool,
    /// Whether its present state is known: the replay is over, or the turn is.
    caught_up: bool,
}

impl Turn {
    /// Reads one event. Returns the result if it ends the turn. Cancel safe.
    async fn advance(&mut self) -> Result<Option<PromptResult>, Error> {
        let ended = || Error::closed("the session's events ended before the turn did");
        let event = self.events.next().await.ok_or_else(ended)??;
        let own = |event: &DaemonEvent| event.data()["promptId"] == *self.id;
        match event.event_type() {
            "turn_complete" if own(&event) => return event.decode().map(Some),
            "turn_error" if own(&event) => {
                self.caught_up = true;
                return Err(turn_error(event.data()));
            }
            "pending_prompt_added" if own(&event) => self.queued = true,
            "pending_prompt_started" if own(&event) => self.queued = false,
            "replay_complete" => self.caught_up = true,
            "state_resync_required" if event.data()["reason"] == "epoch_reset" => {
                self.caught_up = true;
                return Err(Error::closed("the daemon restarted, and the turn was lost"));
            }
            _ => {}
        }
        Ok(None)
    }
}

/// The 500 that a blocking prompt would have given.
fn turn_error(mut data: Value) -> Error {
    data["error"] = data["message"].as_str().unwrap_or("the turn failed").into();
    Error::http(StatusCode::INTERNAL_SERVER_ERROR, data.to_string())
}
