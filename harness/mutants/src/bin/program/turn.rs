//! One turn, from its prompt to its end.

use std::ops::ControlFlow::{self, Break, Continue};

use daemon_bare_client::{Result, rpc};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::answer::Answer;
use crate::flags::Flag::*;
use crate::link::{Link, Wire};
use crate::retry::pause;
use crate::variable;

pub(crate) struct Turn {
    link: Link,
    pub(crate) answer: Answer,
    session: String,
    /// From REST's 202.
    prompt_id: Option<String>,
    cursor: u64,
    has_resumed: bool,
    has_heard_a_vote: bool,
}

impl Turn {
    pub(crate) fn new(link: Link) -> Self {
        let (answer, session, prompt_id, cursor, has_resumed, has_heard_a_vote) =
            Default::default();
        Self { link, answer, session, prompt_id, cursor, has_resumed, has_heard_a_vote }
    }

    pub(crate) async fn open(&mut self) -> Result<()> {
        self.session = self.link.open_session().await?;
        if listens_first() {
            self.link.listen(Some(&self.session), ReplaysTheSession.is_on().then_some(0)).await?;
        }
        Ok(())
    }

    pub(crate) async fn follow(&mut self) -> Result<()> {
        if Polls.is_on() {
            return self.poll().await;
        } else if !listens_first() {
            self.link
                .listen(Some(&self.session), ListensAfterPrompt.is_on().then_some(self.cursor))
                .await?;
        }
        while DropsEarlyEvents.is_on() && self.link.frames.try_recv().is_ok() {}
        while let Some(frame) = self.link.frames.recv().await {
            if frame["type"] != "end" {
                self.cursor = frame["id"].as_u64().unwrap_or(self.cursor);
                if self.take(&frame).await?.is_break() {
                    break;
                }
            } else if StreamEndIsSuccess.is_on() {
                break;
            } else if LoadsAgain.is_on() {
                return self.poll().await;
            } else if frame["stream"] != "connection" {
                self.resume().await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn prompt(&mut self) -> Result<()> {
        let mut text = variable("DAEMON_PROMPT");
        text.retain(|it| !StripsPrompt.is_on() || it.is_ascii_alphanumeric() || it == '_');
        let mut body = json!({"prompt": [{"type": "text", "text": text}]});
        if self.link.wire != Wire::Rest {
            body["sessionId"] = json!(self.session);
            return self.link.send(rpc(3, "session/prompt", body), Some(&self.session)).await;
        }
        let receipt =
            self.link.rest(&format!("POST /session/{}/prompt", self.session), body, false).await?;
        self.prompt_id = Some(receipt["promptId"].as_str().ok_or("the prompt has no id")?.into());
        self.cursor = receipt["lastEventId"].as_u64().unwrap_or_default();
        Ok(())
    }

    async fn resume(&mut self) -> Result<()> {
        if self.link.wire == Wire::AcpWs && NeverGivesUp.is_on() {
            std::future::pending().await
        } else if self.link.wire == Wire::AcpWs || NeverResumes.is_on() {
            return Err("the connection is lost".into());
        } else if ResumesWithoutToken.is_on() {
            self.link.forget_token();
        }
        self.has_resumed = true;
        sleep(pause(1)).await;
        let cursor = if ResumesFromTheStart.is_on() { 0 } else { self.cursor };
        self.link
            .listen(Some(&self.session), (!ResumesWithoutCursor.is_on()).then_some(cursor))
            .await
    }

    /// Each load has the whole turn so far, so this needs `prints-at-the-end`.
    async fn poll(&mut self) -> Result<()> {
        loop {
            let loaded = self
                .link
                .rest(&format!("POST /session/{}/load", self.session), json!({}), true)
                .await?;
            self.answer = Answer::default();
            let parts = ["compactedReplay", "liveJournal"].map(|part| loaded[part].as_array());
            for event in parts.into_iter().flatten().flatten() {
                let frame = json!({"type": event["type"], "data": event["data"], "message": event});
                if self.take(&frame).await?.is_break() {
                    return Ok(());
                }
            }
            if loaded["hasActivePrompt"] != true {
                return Err("the turn is lost".into());
            }
            sleep(pause(1)).await;
        }
    }

    /// Breaks if the turn has ended well.
    async fn take(&mut self, frame: &Value) -> Result<ControlFlow<()>> {
        let (data, message) = (&frame["data"], &frame["message"]);
        let is_own =
            AnyTurnIsOwn.is_on() || message["promptId"].as_str() == self.prompt_id.as_deref();
        // On ACP the reply ends the turn, unless it was lost with a stream.
        let ends_own =
            is_own && (self.link.wire == Wire::Rest || self.has_resumed || AnyTurnIsOwn.is_on());
        let is_text =
            data["update"]["sessionUpdate"] == "agent_message_chunk" || PrintsAllText.is_on();
        let content = &data["update"]["content"];
        let text = content["text"].as_str().or(content[0]["content"]["text"].as_str());
        match frame["type"].as_str().unwrap_or_default() {
            "session_update" if let Some(text) = text.filter(|_| is_own && is_text) => {
                self.answer.add(text)
            }
            "reply" if message.get("error").is_some() => return Err("the prompt failed".into()),
            "reply" => return stop(&data["stopReason"]),
            "turn_complete" if ends_own => return stop(&data["stopReason"]),
            "turn_error" if ends_own => return Err("the turn failed".into()),
            "session_died" | "session_closed" => return Err("the session is gone".into()),
            "state_resync_required" if !IgnoresGap.is_on() => return Err("events are lost".into()),
            "permission_request" if is_own => self.vote(frame).await?,
            _ if EndsAtOtherEvent.is_on() && self.answer.has_begun() => return Ok(Break(())),
            _ if FailsAtOtherEvent.is_on() && self.answer.has_begun() => {
                return Err("unexpected event".into());
            }
            "permission_resolved" => self.has_heard_a_vote = true,
            _ if message["method"].is_string()
                && message.get("id").is_some()
                && !MinimalAcp.is_on() =>
            {
                let error = json!({"code": -32601, "message": "Method not found"});
                let refusal = json!({"jsonrpc": "2.0", "id": message["id"], "error": error});
                self.link.send(refusal, Some(&self.session)).await?;
            }
            _ => {}
        }
        Ok(Continue(()))
    }

    async fn vote(&mut self, frame: &Value) -> Result<()> {
        if IgnoresPermission.is_on() || (AnyVoteIsOwn.is_on() && self.has_heard_a_vote) {
            return Ok(());
        } else if CancelsAtPermission.is_on() {
            return self.cancel().await;
        }
        let vote = match RefusesPermission.is_on() {
            true => json!({"outcome": {"outcome": "cancelled"}}),
            false => json!({"outcome": {"outcome": "selected", "optionId": "proceed_once"}}),
        };
        let Some(request) =
            frame["data"]["requestId"].as_str().filter(|_| self.link.wire == Wire::Rest)
        else {
            let response = json!({"jsonrpc": "2.0", "id": frame["message"]["id"], "result": vote});
            return self.link.send(response, Some(&self.session)).await;
        };
        // Another client may have voted first.
        let _ = self
            .link
            .rest(&format!("POST /session/{}/permission/{request}", self.session), vote, true)
            .await;
        Ok(())
    }

    pub(crate) async fn cancel(&mut self) -> Result<()> {
        if CancelsWithoutToken.is_on() {
            self.link.forget_token();
        }
        let session = &self.session;
        let route = match self.prompt_id.as_ref().filter(|_| !AnyTurnIsOwn.is_on()) {
            _ if self.link.wire != Wire::Rest => {
                let cancel = json!({"jsonrpc": "2.0", "method": "session/cancel", "params": {"sessionId": session}});
                return self.link.send(cancel, Some(session)).await;
            }
            Some(prompt) => format!("DELETE /session/{session}/pending-prompts/{prompt}"),
            None => format!("POST /session/{session}/cancel"),
        };
        self.link.rest(&route, json!({}), false).await.map(drop)
    }
}

fn listens_first() -> bool {
    ![ListensLate, ListensAfterPrompt, Polls].iter().any(|flag| flag.is_on())
}

fn stop(reason: &Value) -> Result<ControlFlow<()>> {
    match reason.as_str() {
        Some("end_turn") => Ok(Break(())),
        _ if WaitsForEndTurn.is_on() => Ok(Continue(())),
        _ => Err(format!("the turn stopped with {reason}").into()),
    }
}
