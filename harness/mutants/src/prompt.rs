//! The client's `prompt`: one whole turn, over any transport.

use std::sync::Arc;
use std::time::Duration;

use daemon_conformance::PromptCall;
use daemon_transport::http::Method;
use daemon_transport::{Error, FetchOptions, TransportType};
use futures::FutureExt;
use serde_json::{Value, json};

use crate::bugs::Bug::*;
use crate::choices::Choice::{AwaitsTurns, NoReplay, ResumesStreams, SubscribesBeforePrompting};
use crate::context::Switches;
use crate::message::{json_of, other, request};
use crate::timers::seconds;
use crate::transport::Transport;
use crate::turn_events::TurnEvents;

/// How long an aborted prompt's 202 is waited for, before asking whether the daemon sends one at all.
const ACCEPT_TIMEOUT: Duration = Duration::from_millis(250);

struct PromptRun {
    call: PromptCall,
    switches: Switches,
}

pub(crate) async fn prompt(call: PromptCall, switches: Switches) -> Result<Value, Error> {
    let result = tokio::select! {
        result = Arc::new(PromptRun { call, switches }).run() => result,
        () = tokio::time::sleep(seconds(120)), if switches.has(TurnGetsTwoMinutes) => Err(Error::timeout()),
    };
    match (result, switches.bug()) {
        (Ok(_), Some(AlwaysEndTurn)) => Ok(finished()),
        (result, _) => result,
    }
}

fn finished() -> Value {
    json!({"stopReason": "end_turn"})
}

impl PromptRun {
    async fn run(self: Arc<Self>) -> Result<Value, Error> {
        let (abort, switches) = (&self.call.cancel, self.switches);
        if self.call.transport.transport_type() != TransportType::Rest {
            let options = FetchOptions::default().with_cancel(abort.clone());
            return self.send(Method::POST, "prompt", options).await;
        }
        // A transport without replay can't say what came before the 202, so the client has its own stream.
        let rest = switches.without(NoReplay).without(AwaitsTurns).without(ResumesStreams);
        let rest = Transport::new(self.call.endpoint.clone(), TransportType::Rest, rest);
        let mut events = TurnEvents::new(rest, &self.call.session_id, switches);
        if switches.chose(SubscribesBeforePrompting) {
            // A replay's first event shows that the stream is open.
            events.start_at(Some(0), None);
            events.next().await?;
        }
        let turn = self.clone();
        let mut answer =
            async move { turn.send(Method::POST, "prompt", FetchOptions::default()).await }.boxed();
        let Some(accepted) = abort.run_until_cancelled(&mut answer).await else {
            let turn = self.clone();
            if !switches.has(EarlyAbortLeavesTurn) {
                tokio::spawn(async move {
                    // Only its id can remove a queued prompt.
                    let accepted = match tokio::time::timeout(ACCEPT_TIMEOUT, &mut answer).await {
                        Ok(accepted) => accepted.ok(),
                        Err(_) if switches.has(AbortGivesUpOn202) => None,
                        Err(_) if turn.daemon_sends_202().await => answer.await.ok(),
                        Err(_) => None,
                    };
                    turn.cancel_prompt(&accepted.unwrap_or_default()).await;
                });
            }
            return Err(Error::aborted());
        };
        let accepted = accepted?;
        if accepted["stopReason"].is_string() || switches.has(ReturnsThe202) {
            return Ok(accepted);
        }
        if !switches.chose(SubscribesBeforePrompting) {
            events.start_at(accepted["lastEventId"].as_u64(), accepted["eventEpoch"].as_str());
        }
        let ending = self.wait_for_end(&accepted, &mut events);
        if let Some(end) = abort.run_until_cancelled(ending).await {
            return end;
        }
        if switches.has(AbortGuessesFromEvents) && !events.has_started {
            self.cancel_prompt(&Value::Null).await;
        } else if !switches.has(AbortLeavesTurn) {
            self.cancel_prompt(&accepted).await;
        }
        Err(Error::aborted())
    }

    async fn wait_for_end(
        &self,
        accepted: &Value,
        events: &mut TurnEvents,
    ) -> Result<Value, Error> {
        let mut replaying = self.switches.has(WaitsWithoutCursor);
        loop {
            let event = match events.next().await {
                Ok(event) => event,
                _ if self.switches.has(LostStreamIsEndTurn) => return Ok(finished()),
                Err(error) => return Err(error),
            };
            let data = event.data();
            let own =
                data["promptId"] == accepted["promptId"] || self.switches.has(TakesAnyTurnsEnd);
            match event.event_type() {
                "replay_complete" => replaying = false,
                "state_resync_required" => return Err(other("the turn's events are lost")),
                _ if replaying || !own => {}
                "turn_complete" => return Ok(data),
                "turn_error" if self.switches.has(FailureIsEndTurn) => return Ok(finished()),
                "turn_error" => return Err(other(&data["message"])),
                _ => {}
            }
        }
    }

    async fn daemon_sends_202(&self) -> bool {
        let url = format!("{}/capabilities", self.call.endpoint.base_url());
        let Ok(request) = request(Method::GET, url, "".into()) else { return false };
        let response = self.call.transport.fetch(request, FetchOptions::default()).await;
        let features =
            response.map(|it| json_of(it.body())["features"].clone()).unwrap_or_default();
        features.as_array().is_some_and(|all| all.contains(&"non_blocking_prompt".into()))
    }

    async fn cancel_prompt(&self, accepted: &Value) {
        let options = FetchOptions::default();
        drop(match accepted["promptId"].as_str() {
            Some(id) if !self.switches.has(AbortCancelsRunningTurn) => {
                self.send(Method::DELETE, &format!("pending-prompts/{id}"), options).await
            }
            _ => self.send(Method::POST, "cancel", options).await,
        });
    }

    async fn send(
        &self,
        method: Method,
        route: &str,
        options: FetchOptions,
    ) -> Result<Value, Error> {
        let PromptCall { endpoint, transport, session_id, request: body, .. } = &self.call;
        let url = format!("{}/session/{session_id}/{route}", endpoint.base_url());
        let body = if route == "prompt" { body.to_string() } else { "{}".into() };
        let mut request = request(method, url, body.into())?;
        request.headers_mut().insert("prefer", "respond-async".try_into().map_err(other)?);
        let (head, body) = transport.fetch(request, options).await?.into_parts();
        match head.status.is_success() {
            true => Ok(json_of(&body)),
            false if self.switches.has(FailureIsEndTurn) => Ok(finished()),
            false => Err(Error::http(head.status, body)),
        }
    }
}
