//! Decides the outcome of a prompt whose reply may have been lost with a session's stream.
//!
//! Events can be replayed, but replies can't. A prompt's reply is sent with its turn's last event,
//! so it can only have been lost if no turn is running.

use serde_json::json;
use tokio::time::Instant;

use super::calls::RpcReply;
use super::link::reply_lost;
use crate::reference::limits::LOST_REPLY_TIMEOUT;
use crate::reference::object::Object;
use crate::{DaemonEvent, Error};

#[derive(Default)]
pub(super) struct TurnTracker {
    running: bool,
    /// A prompt was queued or events were missed, so we can't tell which prompt a turn's end
    /// belongs to.
    ambiguous: bool,
    loss: Option<StreamLoss>,
}

struct StreamLoss {
    /// The id of the last call made before the stream was lost.
    last_call: u64,
    idle_since: Instant,
    /// The `stopReason` of each turn that has ended since, or none if it failed.
    endings: Vec<Option<String>>,
}

impl TurnTracker {
    pub(super) fn observe(&mut self, event: &DaemonEvent) {
        match event.event_type() {
            "session_update" if self.running => {}
            "session_update" => self.running = event.raw_data().contains("_chunk\""),
            "permission_request" => self.running = true,
            "pending_prompt_added" => self.ambiguous = true,
            "state_resync_required" => self.miss_events(),
            "turn_complete" | "turn_error" => {
                self.running = false;
                if let Some(loss) = &mut self.loss {
                    let data = Object::parse(event.raw_data()).unwrap_or_default();
                    // With two or more endings we can't tell which is ours, so keep only two.
                    loss.endings.truncate(1);
                    loss.endings.push(data.read("stopReason"));
                    loss.idle_since = Instant::now();
                }
            }
            _ => {}
        }
    }

    pub(super) fn miss_events(&mut self) {
        (self.running, self.ambiguous) = (false, true);
    }

    /// The stream was lost after the call `last_call` was made, and is open again.
    pub(super) fn resumed(&mut self, last_call: u64) {
        let endings = self.loss.take().map(|loss| loss.endings).unwrap_or_default();
        self.loss = Some(StreamLoss { last_call, idle_since: Instant::now(), endings });
    }

    /// When to stop waiting for replies that may have been lost.
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.loss
            .as_ref()
            .filter(|_| !self.running)
            .map(|loss| loss.idle_since + LOST_REPLY_TIMEOUT)
    }

    /// Stops waiting. Returns the id of the last affected call, and the outcome for the prompts up
    /// to it.
    pub(super) fn give_up(&mut self) -> Option<(u64, Result<RpcReply, Error>)> {
        let loss = self.loss.take()?;
        let outcome = match &loss.endings[..] {
            [Some(reason)] if !self.ambiguous => Ok(Ok(json!({"stopReason": reason}).to_string())),
            _ => Err(reply_lost()),
        };
        Some((loss.last_call, outcome))
    }
}
