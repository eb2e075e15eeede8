//! The steps of a program under test, which holds one turn and ends.

use std::sync::Arc;

use fake_daemon::{Channel, FakeDaemon, Op, Operation};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::daemon::journal::received;
use super::{ProgramStep, Role, StepScope};
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind, expect_match};
use crate::scenario::many::Many;
use crate::scenario::pattern;
use crate::stage::{Bind, Ending, Program, World};

/// A program gets this share of the step's deadline to open a stream. One that polls opens none.
const STREAM_WAIT_DIVISOR: u32 = 6;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StartProgram {
    /// The value of `DAEMON_PROMPT`.
    prompt: String,
    /// In place of the right token.
    token: Option<String>,
}

impl ProgramStep for StartProgram {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if scope.mentions("program.start") {
            return Err("a case starts its program only once".into());
        }
        scope.script(Role { leaves_running: true, ..Role::acts() })
    }

    async fn play(&self, program: &mut Program, world: &mut World) -> Checked {
        let token = self.token.as_deref().or(world.daemon.token()).unwrap_or_default();
        let process = program.start(world.daemon.url(), token, &self.prompt)?;
        world.clock.follow(process, false);
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Listens(String);

impl ProgramStep for Listens {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.bind(&self.0)?;
        after_the_start(scope, Role::default())
    }

    async fn play(&self, program: &mut Program, world: &mut World) -> Checked {
        let (fake, clock) = (world.daemon.fake()?, &world.clock);
        let prompted = || prompted_sessions(fake).pop();
        let ending = tokio::select! {
            _ = clock.watch(fake.changes(), || usize::from(prompted().is_none())) => None,
            ending = program.ended() => Some(ending),
        };
        let Some(session) = prompted() else {
            let expected = "the program to send its prompt";
            return Err(match ending {
                Some(ending) => ended_wrongly(FailureKind::TooFew, expected, ending),
                None => clock.timeout_failure(expected),
            });
        };
        // The case's mishaps would strike a connection that the program has left.
        if let (Some(usual), Some(prompt)) = (program.usual_wire, own_prompts(fake).next())
            && json!(prompt.wire) != usual.as_str()
        {
            return Err(Failure::inapplicable(
                "the program fell back to another wire in this case",
            ));
        }
        if program.opens_a_stream {
            clock.begin_step(clock.deadline() / STREAM_WAIT_DIVISOR);
            let streams = || fake.open(Channel::SessionStream) + fake.open(Channel::Websocket);
            tokio::select! {
                _ = clock.watch(fake.changes(), || usize::from(streams() == 0)) => {}
                _ = program.ended() => {}
            }
        }
        // Let it read the answers so far, which a cut in the next step is not meant for.
        clock.window().await;
        world.daemon.note_turn(&session);
        world.variables.insert(self.0.clone(), session.into());
        Ok(())
    }
}

/// The session of each prompt that the program has got through to the daemon.
pub(crate) fn prompted_sessions(fake: &FakeDaemon) -> Vec<String> {
    own_prompts(fake).filter_map(|it| it.session.clone()).collect()
}

fn own_prompts(fake: &FakeDaemon) -> impl Iterator<Item = Arc<Operation>> {
    received(fake).filter(|it| it.op == Op::Prompt && it.authorized)
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Interrupt;

impl ProgramStep for Interrupt {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        after_the_start(scope, Role::acts())
    }

    async fn play(&self, program: &mut Program, _: &mut World) -> Checked {
        if cfg!(not(unix)) {
            return Err(Failure::inapplicable("this system has no SIGINT"));
        }
        program.interrupt();
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProgramEnds {
    with: Exit,
    /// If it exits with 0, stdout must have each of these texts once, in this order.
    #[serde(default)]
    answer: Many<String>,
    /// A pattern for all of its stdout.
    stdout: Option<Value>,
    /// A pattern for all of its stderr.
    stderr: Option<Value>,
    /// Binds variables from `stdout` and `stderr`.
    #[serde(default)]
    bind: Bind,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Exit {
    /// The exit status 0.
    Success,
    /// Any other status, or a signal.
    Failure,
    Any,
}

impl ProgramStep for ProgramEnds {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.stdout.iter().chain(&self.stderr).try_for_each(pattern::validate)?;
        if !self.answer.0.is_empty() {
            if matches!(self.with, Exit::Failure) {
                return Err("`answer` is checked only after a success".into());
            } else if self.answer.0.iter().any(String::is_empty) {
                return Err("`answer` can't hold an empty text".into());
            }
            scope.need_printed_answer();
        }
        if matches!(self.with, Exit::Success) {
            scope.need_program_success();
        }
        scope.bind_all(&self.bind)?;
        after_the_start(scope, Role::asserts())
    }

    async fn play(&self, program: &mut Program, world: &mut World) -> Checked {
        let expected = "the program to end";
        let ending = world.clock.within(expected, program.ended()).await;
        program.trace_stdout();
        let ending = ending?;
        let Ending::Exited(status) = ending else {
            return Err(ended_wrongly(FailureKind::Timeout, expected, ending));
        };
        let [stdout, stderr] = program.output();
        match (&self.with, status.success()) {
            (Exit::Success, false) => {
                return Err(ended_wrongly(FailureKind::Threw, "the program to succeed", ending));
            }
            (Exit::Failure, true) => {
                return Err(ended_wrongly(FailureKind::Status, "the program to fail", ending));
            }
            (_, true) => self.check_answer(&stdout)?,
            (_, false) => {}
        }
        let output = json!({"stdout": stdout, "stderr": stderr});
        for (name, pattern) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            pattern.iter().try_for_each(|pattern| expect_match(name, pattern, &output[name]))?;
        }
        world.bind(&self.bind, &output)
    }
}

impl ProgramEnds {
    fn check_answer(&self, stdout: &str) -> Checked {
        let mut earlier = None;
        for text in &self.answer.0 {
            let places = Vec::from_iter(stdout.match_indices(text).map(|(at, _)| at));
            let (kind, how) = match places[..] {
                [at] if Some(at) > earlier => {
                    earlier = Some(at);
                    continue;
                }
                [] => (FailureKind::Value, "without it".into()),
                [_] => (FailureKind::Event, "with it out of order".into()),
                _ => (FailureKind::TooMany, format!("with it {} times", places.len())),
            };
            let expected =
                format!("{} on stdout once, and in its place", Excerpt::of(&text.as_str().into()));
            let actual =
                format!("the program exited with 0 {how}: {}", Excerpt::of(&stdout.into()));
            return Err(Failure::new(kind, expected, Actual::Message(actual)));
        }
        Ok(())
    }
}

fn after_the_start(scope: &StepScope, role: Role) -> Result<Role, String> {
    let has_started = scope.mentions("program.start");
    has_started.then_some(role).ok_or_else(|| "no earlier step is a `program.start`".into())
}

fn ended_wrongly(kind: FailureKind, expected: &str, ending: Ending) -> Failure {
    Failure::new(kind, expected, Actual::Message(format!("it {ending}")))
}
