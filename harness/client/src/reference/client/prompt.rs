//! Prompts: one turn from start to end, whether the daemon answers 200 or 202.

use std::pin::pin;

use futures::StreamExt;
use http::{Method, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use tokio::time::{sleep, timeout};

use super::{DaemonClient, PromptProgress, decode, session_path, without_default_timeout};
use crate::reference::backoff::Backoff;
use crate::reference::http::encode_path_segment;
use crate::reference::limits::{CLEANUP_TIMEOUT, STALL_TIMEOUT};
use crate::reference::wait::with_timeout_and_cancel;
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

    fn to_json(&self) -> Result<String, Error> {
        serde_json::to_string(self)
            .map_err(|cause| Error::other(format!("can't write the prompt: {cause}")))
    }
}

/// How a turn ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PromptResult {
    /// `end_turn`, `cancelled`, `max_tokens` and so on.
    pub stop_reason: String,
    /// The other fields, such as `_meta`.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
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
    /// The other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl PromptAccepted {
    /// Options that subscribe from the prompt's first event, even if its turn is over.
    pub fn since_start(&self) -> SubscribeOptions {
        let mut options = SubscribeOptions::default();
        options.epoch.clone_from(&self.event_epoch);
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

impl DaemonClient {
    /// Runs one turn to its end. A failed turn is an error. No timeout by default.
    ///
    /// An abort, a timeout or dropping the future cancels the turn, or removes the prompt if it is
    /// still queued. REST queues a second prompt for a session; ACP cancels the first.
    ///
    /// On both SSE wires, it outlives the streams that carry its events.
    pub async fn prompt(
        &self,
        session_id: &str,
        request: PromptRequest,
        options: FetchOptions,
    ) -> Result<PromptResult, Error> {
        self.spawn_turn(session_id, request.to_json()?, options).await
    }

    /// As [`prompt`](Self::prompt), with a body that is sent exactly as it is spelled.
    pub async fn prompt_raw(
        &self,
        session_id: &str,
        body: &RawValue,
        options: FetchOptions,
    ) -> Result<PromptResult, Error> {
        self.spawn_turn(session_id, body.get().to_owned(), options).await
    }

    async fn spawn_turn(
        &self,
        session_id: &str,
        request: String,
        options: FetchOptions,
    ) -> Result<PromptResult, Error> {
        let turn = async {
            let progress = self.register_prompt(session_id).await;
            let _abort = progress.aborted.clone().drop_guard();
            let (client, session_id) = (self.clone(), session_id.to_owned());
            // A task, because cancelling on REST takes requests that outlive this future.
            let task = tokio::spawn(async move {
                let _finished = progress.finished.drop_guard_ref();
                client.run_turn(&session_id, request, &progress).await
            });
            task.await.map_err(|cause| Error::other(format!("the prompt's task ended: {cause}")))?
        };
        with_timeout_and_cancel(options.timeout, options.cancel.as_ref(), turn).await
    }

    /// Sends a prompt and returns the daemon's first answer. No timeout by default.
    pub async fn prompt_non_blocking(
        &self,
        session_id: &str,
        request: PromptRequest,
        options: FetchOptions,
    ) -> Result<PromptStart, Error> {
        self.start_turn(session_id, request.to_json()?, options).await
    }

    async fn start_turn(
        &self,
        session_id: &str,
        request: String,
        options: FetchOptions,
    ) -> Result<PromptStart, Error> {
        let path = session_path(session_id, "/prompt")?;
        let response = self
            .send_text(Method::POST, &path, Some(request), without_default_timeout(options))
            .await?;
        match response.status() {
            StatusCode::ACCEPTED => decode(&path, &response).map(PromptStart::Accepted),
            _ => decode(&path, &response).map(PromptStart::Finished),
        }
    }

    /// Aborts this client's prompts in a session, and waits until each has been dealt with.
    pub(crate) async fn abort_prompts(&self, session_id: &str) {
        for prompt in self.update_cached_session(session_id, |session| session.prompts.clone()) {
            prompt.aborted.cancel();
            prompt.finished.cancelled().await;
        }
    }

    /// Registers a new prompt. First waits until aborted prompts have been cancelled, so that their
    /// cancel can't stop this turn.
    async fn register_prompt(&self, session_id: &str) -> PromptProgress {
        let earlier = self.update_cached_session(session_id, |session| {
            session.prompts.retain(|prompt| !prompt.finished.is_cancelled());
            session.prompts.clone()
        });
        for prompt in earlier.iter().filter(|prompt| prompt.aborted.is_cancelled()) {
            prompt.finished.cancelled().await;
        }
        let progress = PromptProgress::default();
        self.update_cached_session(session_id, |session| session.prompts.push(progress.clone()));
        progress
    }

    async fn run_turn(
        &self,
        session_id: &str,
        request: String,
        progress: &PromptProgress,
    ) -> Result<PromptResult, Error> {
        let accepted = match self.post_prompt(session_id, request, progress).await? {
            PromptStart::Finished(result) => return Ok(result),
            PromptStart::Accepted(accepted) => accepted,
        };
        let events = self.resuming_events(session_id, accepted.since_start());
        let id = accepted.prompt_id;
        let mut turn = AcceptedTurn { events, id, caught_up: false, missed_events: false };
        let follow = async {
            loop {
                if let Some(result) = turn.advance().await? {
                    return Ok(result);
                }
                if turn.caught_up
                    && std::mem::take(&mut turn.missed_events)
                    && !self.is_pending(session_id, &turn.id).await
                {
                    return timeout(CLEANUP_TIMEOUT, turn.finish()).await.unwrap_or_else(|_| {
                        Err(Error::closed("events were lost, and the turn's end may be among them"))
                    });
                }
            }
        };
        if let Some(outcome) = progress.aborted.run_until_cancelled(follow).await {
            return outcome;
        }
        drop(turn.events);
        if let Err(cause) = self.remove_prompt(session_id, &turn.id).await {
            tracing::warn!(%cause, "an aborted prompt could not be removed");
        }
        Err(Error::aborted())
    }

    /// Whether the daemon says that this prompt is running or queued.
    async fn is_pending(&self, session_id: &str, prompt_id: &str) -> bool {
        let Ok(path) = session_path(session_id, "/pending-prompts") else { return false };
        let listed: Value =
            self.call(Method::GET, &path, None, <_>::default()).await.unwrap_or_default();
        listed["pendingPrompts"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|it| it["promptId"] == prompt_id)
    }

    /// Posts the prompt. On REST, dropping the request would not cancel the prompt, so an aborted
    /// one still waits for the answer that gives its id.
    async fn post_prompt(
        &self,
        session_id: &str,
        request: String,
        progress: &PromptProgress,
    ) -> Result<PromptStart, Error> {
        if progress.aborted.is_cancelled() {
            return Err(Error::aborted());
        }
        let mut posted = pin!(self.start_turn(session_id, request, <_>::default()));
        if let Some(start) = progress.aborted.run_until_cancelled(&mut posted).await {
            return start;
        }
        if self.transport.transport_type() != TransportType::Rest {
            return Err(Error::aborted());
        }
        let prompts_block = async {
            sleep(STALL_TIMEOUT).await;
            let features = self.capabilities().await.map(|it| it.features);
            features.is_ok_and(|all| !all.iter().any(|it| it == "non_blocking_prompt"))
        };
        let prompts_block = tokio::select! {
            biased;
            start = &mut posted => return start,
            prompts_block = prompts_block => prompts_block,
        };
        if prompts_block {
            // Such a daemon gives no id, and answers only when the turn is over.
            if let Err(cause) = self.cancel(session_id).await {
                tracing::warn!(%cause, "an aborted prompt could not be cancelled");
            }
            return Err(Error::aborted());
        }
        // Removal by id can't stop another turn, so later prompts needn't wait for it.
        progress.finished.cancel();
        posted.await
    }

    /// Removes a prompt from the queue, or cancels its turn if it runs. Unlike `cancel`, this can't
    /// stop another turn, so it is safe to repeat.
    async fn remove_prompt(&self, session_id: &str, prompt_id: &str) -> Result<(), Error> {
        let route = format!("/pending-prompts/{}", encode_path_segment(prompt_id)?);
        let (path, mut backoff) = (session_path(session_id, &route)?, Backoff::default());
        while let Err(cause) = self.send(Method::DELETE, &path, None, <_>::default()).await {
            let is_disposed = !self.transport.connected();
            if is_disposed || !backoff.wait(&cause, self.retry_limits).await {
                return Err(cause);
            }
        }
        Ok(())
    }
}

/// An accepted prompt, followed through its session's events.
struct AcceptedTurn {
    events: EventStream,
    id: String,
    /// Whether the replay is over.
    caught_up: bool,
    /// The turn's end may have been among events that the daemon no longer has.
    missed_events: bool,
}

impl AcceptedTurn {
    async fn finish(&mut self) -> Result<PromptResult, Error> {
        loop {
            if let Some(result) = self.advance().await? {
                return Ok(result);
            }
        }
    }

    /// Reads one event. Returns the result if it ends the turn. Cancel safe.
    async fn advance(&mut self) -> Result<Option<PromptResult>, Error> {
        let ended = || Error::closed("the session's events ended before the turn did");
        let event = self.events.next().await.ok_or_else(ended)??;
        let own = |event: &DaemonEvent| event.data()["promptId"] == *self.id;
        match event.event_type() {
            "turn_complete" if own(&event) => {
                let mut result: PromptResult = event.decode()?;
                // Remove the fields that only the event has, so that the result equals a blocking
                // prompt's.
                result.extra.retain(|name, _| !matches!(&**name, "sessionId" | "promptId"));
                return Ok(Some(result));
            }
            "turn_error" if own(&event) => return Err(turn_error(event.data())),
            "replay_complete" => self.caught_up = true,
            "state_resync_required" if event.data()["reason"] == "epoch_reset" => {
                return Err(Error::closed("the session was loaded anew, and the turn was lost"));
            }
            "state_resync_required" => (self.missed_events, self.caught_up) = (true, false),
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
