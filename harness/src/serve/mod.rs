//! How `serve` answers prompts. `docs/serve.md` describes the script.

mod script;

use std::time::Duration;

use fake_daemon::{ScriptError, Turn};
use futures::{Stream, StreamExt};
use serde_json::json;
use tokio::time::sleep;

use self::script::Action;
pub(crate) use self::script::Script;

impl Script {
    /// Plays turns, side by side, for as long as they come.
    pub(crate) async fn answer(&self, turns: impl Stream<Item = Turn>) {
        // A turn that is cancelled is over, and that is all that an error says.
        turns.for_each_concurrent(None, async |turn| _ = self.play(turn).await).await;
    }

    async fn play(&self, turn: Turn) -> Result<(), ScriptError> {
        let filled = |text: &str| text.replace("$prompt", turn.prompt());
        for action in self.actions_for(turn.prompt()) {
            match action {
                Action::Say(text) => {
                    self.stream(&turn, "agent_message_chunk", &filled(text)).await?
                }
                Action::Think(text) => {
                    self.stream(&turn, "agent_thought_chunk", &filled(text)).await?
                }
                Action::Update(update) => turn.update(update.clone().into())?,
                Action::Wait(ms) => sleep(Duration::from_millis((*ms).into())).await,
                Action::Ask(ask) => {
                    if !turn.ask(&filled(&ask.title), &ask.kind).await? {
                        self.stream(&turn, "agent_message_chunk", &filled(&ask.refused)).await?;
                        break;
                    }
                }
                Action::Fail(message) => {
                    let message = filled(message);
                    return turn.fail(&message);
                }
                Action::Stop(reason) => return turn.finish(reason),
                Action::Hang => return Ok(()),
            }
        }
        turn.finish("end_turn")
    }

    /// A word at a time, or more for a long text, so that echoing a pasted file doesn't take minutes.
    async fn stream(&self, turn: &Turn, kind: &str, text: &str) -> Result<(), ScriptError> {
        const MOST_CHUNKS: usize = 200;
        let words: Vec<_> = text.split_inclusive(char::is_whitespace).collect();
        for chunk in words.chunks(words.len().div_ceil(MOST_CHUNKS).max(1)) {
            sleep(Duration::from_millis(self.pace_ms.into())).await;
            let content = json!({"type": "text", "text": chunk.concat()});
            turn.update(json!({"sessionUpdate": kind, "content": content}))?;
        }
        Ok(())
    }
}
