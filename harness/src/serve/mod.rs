//! How `serve` plays its script, which `docs/guide/serve.md` describes.

mod action;
mod log;
mod script;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fake_daemon::{FakeDaemon, ScriptError, Turn};
use futures::{Stream, StreamExt};
use serde_json::{Value, json};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use self::action::Action;
pub(crate) use self::action::DAEMON_STEP;
pub(crate) use self::log::log;
pub(crate) use self::script::Script;
use crate::failure::{Checked, Failure};
use crate::report;
use crate::scenario::literal;
use crate::scenario::template::{self, Variables};
use crate::scenario::yaml::{Spanned, line_of};
use crate::stage::{Actors, Clock, Daemon, World};
use crate::step::{Step, name_in};
use crate::util::lock::lock;

/// How long a step may wait for a client, which may be someone in a debugger.
const STEP_DEADLINE: Duration = Duration::from_secs(365 * 24 * 60 * 60);
/// The step whose failure fails the command.
const SAW: &str = "daemon.saw";

/// A script, and the daemon that it is played on.
pub(crate) struct Player {
    script: Script,
    daemon: Arc<FakeDaemon>,
    token: Option<String>,
    stopped: CancellationToken,
    /// The first failure of each `daemon.saw`, by its line.
    failed_checks: Mutex<BTreeMap<usize, String>>,
}

impl Player {
    pub(crate) fn new(script: Script, daemon: Arc<FakeDaemon>, token: Option<String>) -> Self {
        Self { script, daemon, token, stopped: <_>::default(), failed_checks: <_>::default() }
    }

    /// Ends the play. Each `daemon.saw` that waits, or has yet to come, is judged on what the daemon has seen.
    pub(crate) fn stop(&self) {
        self.stopped.cancel();
    }

    pub(crate) fn failed_checks(&self) -> Vec<String> {
        lock(&self.failed_checks).values().cloned().collect()
    }

    /// Plays the script's own steps.
    pub(crate) async fn open(&self) {
        self.play(self.script.steps(), None).await;
    }

    /// Plays turns, side by side, until it is stopped.
    pub(crate) async fn answer(&self, turns: impl Stream<Item = Turn>) {
        let play =
            async |turn: Turn| self.play(self.script.steps_for(turn.prompt()), Some(turn)).await;
        turns.take_until(self.stopped.cancelled()).for_each_concurrent(None, play).await;
    }

    /// Steps on the daemon go on after the turn is over, so that an outage which ends it has an end too.
    async fn play(&self, steps: &[Spanned<Action>], mut turn: Option<Turn>) {
        let of_turn = turn
            .iter()
            .flat_map(|turn| script::VARIABLES.into_iter().zip([turn.session(), turn.prompt()]));
        let mut world = World {
            daemon: Daemon::served(self.daemon.clone(), self.token.clone()),
            clock: Clock::new(),
            variables: Variables::from_iter(
                of_turn.map(|(name, value)| (name.into(), value.into())),
            ),
            notes: Default::default(),
            excused: false,
            in_set_up: false,
        };
        for step in steps {
            let playing = self.play_step(step, &mut turn, &mut world);
            let is_cut_short = self.stopped.run_until_cancelled(playing).await.is_none();
            if let Action::Daemon(body) = &step.value
                && is_cut_short
                && name_in(body) == SAW
                && let Err(failure) = play_daemon_step(body, &mut world, Duration::ZERO).await
            {
                self.note_failure(line_of(step), body, &failure);
            }
        }
        if let Some(turn) = turn.filter(|_| !self.stopped.is_cancelled()) {
            _ = turn.finish("end_turn");
        }
    }

    async fn play_step(&self, step: &Spanned<Action>, turn: &mut Option<Turn>, world: &mut World) {
        match &step.value {
            Action::Wait(ms) => sleep(Duration::from_millis((*ms).into())).await,
            Action::Daemon(body) => {
                if let Err(failure) = play_daemon_step(body, world, STEP_DEADLINE).await {
                    report::show_err(&(self.note_failure(line_of(step), body, &failure) + "\n"));
                }
            }
            action => {
                // An error only means that the turn was cancelled.
                if let Some(running) = turn.take() {
                    *turn = self.play_action(running, action).await.ok().flatten();
                }
            }
        }
    }

    /// Returns the failure as a line of text.
    fn note_failure(&self, line: usize, body: &Value, failure: &Failure) -> String {
        let (path, name) = (self.script.path(), name_in(body));
        let complaint = report::one_line(&format!("{path}:{line}: `{name}`: {failure}"));
        if name == SAW {
            lock(&self.failed_checks).entry(line).or_insert_with(|| complaint.clone());
        }
        complaint
    }

    /// Gives the turn back if it has more to do.
    async fn play_action(&self, turn: Turn, action: &Action) -> Result<Option<Turn>, ScriptError> {
        let prompt = turn.prompt().to_owned();
        let filled = |text: &str| text.replace("$prompt", &prompt);
        match action {
            Action::Say(text) => self.stream(&turn, "agent_message_chunk", &filled(text)).await?,
            Action::Think(text) => self.stream(&turn, "agent_thought_chunk", &filled(text)).await?,
            Action::Update(update) => turn.update(update.clone().into())?,
            Action::Ask(ask) => {
                if !turn.ask(&filled(&ask.title), &ask.kind).await? {
                    self.stream(&turn, "agent_message_chunk", &filled(&ask.refused)).await?;
                    return turn.finish("end_turn").map(|()| None);
                }
            }
            Action::Fail(message) => return turn.fail(&filled(message)).map(|()| None),
            Action::Stop(reason) => return turn.finish(reason).map(|()| None),
            Action::Hang => return Ok(None),
            Action::Wait(_) | Action::Daemon(_) => {}
        }
        Ok(Some(turn))
    }

    /// Streams text a word at a time, or in larger chunks if it is long, so that it never takes minutes.
    async fn stream(&self, turn: &Turn, kind: &str, text: &str) -> Result<(), ScriptError> {
        const MOST_CHUNKS: usize = 200;
        let words: Vec<_> = text.split_inclusive(char::is_whitespace).collect();
        for chunk in words.chunks(words.len().div_ceil(MOST_CHUNKS).max(1)) {
            sleep(Duration::from_millis(self.script.pace_ms.into())).await;
            let content = json!({"type": "text", "text": chunk.concat()});
            turn.update(json!({"sessionUpdate": kind, "content": content}))?;
        }
        Ok(())
    }
}

async fn play_daemon_step(body: &Value, world: &mut World, deadline: Duration) -> Checked {
    let mut body = template::fill(body, &world.variables);
    let step = literal::expand(&mut body).and_then(|()| Step::parse(body));
    world.clock.begin_step(deadline);
    step.map_err(Failure::scenario)?.play(&mut Actors::default(), world).await
}
