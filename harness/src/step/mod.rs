//! The steps of a scenario. Each is one type, with its arguments, its checks and its play, and one row of the table
//! below. Doc comments on both become the schema's descriptions.

mod arguments;
mod bare;
mod daemon;
mod flow;
mod outcome;
mod parse;
mod program;
mod request;
mod routes;
mod scope;
mod subject;
mod traits;

use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::bare::vacuity::check_expectations;
use self::bare::{bystander, connecting, hearing};
pub(crate) use self::daemon::delay::MAX_DELAY_MS;
pub(crate) use self::daemon::injected_fault::InjectedFault;
use self::daemon::{attempts, delay, events, faults, journal, rules, validate};
pub(crate) use self::parse::name_in;
pub(crate) use self::program::prompted_sessions;
pub(crate) use self::routes::any_call_variables;
pub(crate) use self::scope::{Needs, RESERVED, Role, StepScope};
use self::subject::{calls, reading, subscribing, transport};
use self::traits::{BareStep, ProgramStep, SubjectStep, WorldStep};
use crate::failure::Checked;
use crate::stage::{Actors, World};

/// Who carries a step out. What a scenario needs, and what it judges, follows from that.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Actor {
    /// The client under test.
    Subject,
    /// The program under test.
    Program,
    /// One of the harness's own clients.
    BareClient,
    /// The fake daemon.
    Fake,
}

/// A row is a step's name, its type, and after `or` the key whose value may stand for all its arguments.
macro_rules! steps {
    ($(
        $trait:ident by $actor:expr => {
            $($(#[$doc:meta])* $name:literal $step:ident($kind:ty) $(or $key:literal)?,)*
        }
    )*) => {
        /// One thing to do or to check.
        #[derive(Debug, Deserialize, JsonSchema)]
        pub(crate) enum Step {
            $($($(#[$doc])* #[serde(rename = $name)] $step($kind),)*)*
        }

        /// Steps that may be written with only their main value, and the key of that value.
        pub(crate) const SHORTHANDS: &[(&str, &str)] = &[$($($(($name, $key),)?)*)*];

        impl Step {
            pub(crate) fn actor(name: &str) -> Option<Actor> {
                match name {
                    $($($name)|* => $actor,)*
                    _ => None,
                }
            }

            pub(crate) fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
                match self {
                    $($(Self::$step(step) => $trait::check(step, scope),)*)*
                }
            }

            pub(crate) async fn play(&self, actors: &mut Actors, world: &mut World) -> Checked {
                match self {
                    $($(Self::$step(step) => $trait::play_with(step, actors, world).await,)*)*
                }
            }
        }
    };
}

steps! {
    SubjectStep by Some(Actor::Subject) => {
        /// Makes a new transport, which later steps use. Without this step, the first use makes a plain one.
        "transport" Transport(transport::NewTransport),
        /// Asserts on the transport's properties.
        "state" State(transport::ExpectedState),
        /// Disposes of the transport.
        "dispose" Dispose(transport::Dispose),
        /// Creates a session, and binds this variable to its id. Always counts as set-up.
        "session" Session(calls::NewSession),
        /// Makes a call and waits for its outcome.
        "call" Call(calls::Call) or "request",
        /// Starts a call and goes on.
        "start" Start(calls::Start),
        /// Starts the `prompt` of the subject's client and goes on.
        "prompt" Prompt(calls::ClientPrompt),
        /// Waits for the outcome of a call that was started.
        "await" Await(calls::Await) or "call",
        /// Asserts that this call has not settled.
        "pending" Pending(calls::Pending),
        /// Aborts this call or subscription.
        "abort" Abort(calls::Abort),
        /// Makes a typed client's permission handler return, or throw.
        "respond" Respond(calls::Respond),
        /// Subscribes to a session, and reads the subscription from then on.
        "subscribe" Subscribe(subscribing::NewSubscription),
        /// Stops reading this subscription, as a busy consumer would, until a step asks for its events.
        "pause" Pause(subscribing::Pause),
        /// Leaves this subscription, as `break` leaves a loop.
        "leave" Leave(subscribing::Leave),
        /// Asserts which notes a subscription yields next.
        "receive" Receive(reading::Receive),
        /// Asserts on one event.
        "next" Next(reading::Next),
        /// Asserts how a subscription ends.
        "ends" Ends(reading::Ends),
        /// Asserts that the ids of all events taken from this subscription obey `monotonic-ids`.
        "ids" Ids(reading::Ids),
        /// Asserts that the transport has told a subscription's epoch.
        "epoch" Epoch(reading::Epoch) or "from",
    }
    ProgramStep by Some(Actor::Program) => {
        /// Starts the program, and goes on.
        "program.start" StartProgram(program::StartProgram) or "prompt",
        /// Waits until the program has sent its prompt and has a stream open, and binds this variable to its session.
        "program.listens" Listens(program::Listens),
        /// Sends SIGINT to the program and its children.
        "program.interrupt" Interrupt(program::Interrupt),
        /// Waits until the program ends, and asserts on its exit status and its output.
        "program.ends" ProgramEnds(program::ProgramEnds) or "with",
    }
    WorldStep by None => {
        /// Asserts on a value that was bound earlier.
        "check" Check(flow::Check),
        /// Skips the case unless a bound value matches a pattern.
        "assume" Assume(flow::Assume),
        /// Lets a timer of this many milliseconds run out, by waiting half as long again.
        "outlast" Outlast(flow::Outlast),
        /// Repeats steps, with `$i` counting from 1.
        "repeat" Repeat(flow::Repeat),
    }
    BareStep by None => {
        /// Makes a REST call as another client would, without the subject.
        "bystander" Bystander(bystander::Bystander) or "request",
    }
    WorldStep by Some(Actor::Fake) => {
        /// Holds the answers to an operation, a route or a method.
        "daemon.hold" Hold(rules::Hold) or "op",
        /// Lets held answers go.
        "daemon.release" Release(rules::Release) or "op",
        /// Replaces the answer to an operation, a route or a method.
        "daemon.answer" Answer(rules::ScriptedAnswer),
        /// Sends an operation's replies on another stream.
        "daemon.reroute" Reroute(rules::Reroute),
        /// Emits events.
        "daemon.emit" Emit(events::Emit),
        /// Puts something other than an event on a stream.
        "daemon.send" Send(events::SendFrame),
        /// Ends a turn that hangs.
        "daemon.finish" Finish(events::Finish),
        /// Changes how frames are written, and what a proxy does to them.
        "daemon.framing" Framing(fake_daemon::Framing),
        /// Makes the next bytes of one request, response or stream late.
        "daemon.delay" Delay(delay::Delay),
        /// Ends open sockets.
        "daemon.sever" Sever(faults::Sever) or "how",
        /// Begins or ends an outage.
        "daemon.reach" Reach(fake_daemon::Reach),
        /// Restarts: sockets are reset, connections are forgotten, and ids begin again.
        "daemon.restart" Restart(faults::Restart),
        /// Kills the agent's process, and so every session. Connections live on.
        "daemon.kill" Kill(faults::Kill),
        /// Fires the long timers: idle sessions and connections go, and votes time out if they are set to.
        "daemon.expire" Expire(faults::Expire),
        /// Shuts down in good order.
        "daemon.shutdown" ShutDown(faults::ShutDown),
        /// Forgets its `acp-http` connections, so that their ids give 404.
        "daemon.forget" Forget(faults::Forget),
        /// Ends the ten seconds of grace of an `acp-http` session stream that was closed and not reopened.
        "daemon.lapse" Lapse(faults::Lapse),
        /// Asserts on the operations that the daemon received.
        "daemon.saw" Saw(journal::Saw) or "op",
        /// Asserts that the messages so far whose methods ACP defines fit ACP's schema.
        "daemon.validate" Validate(validate::Validate) or "op",
        /// Waits until this many sockets or streams are open.
        "daemon.open" Open(journal::Open),
        /// Asserts how often clients tried to reach the daemon since `daemon.reach` began an outage.
        "daemon.attempts" Attempts(attempts::Attempts),
        /// Asserts on the operations received by a second daemon, which is at `$elsewhere`.
        "elsewhere.saw" ElsewhereSaw(journal::ElsewhereSaw),
    }
    BareStep by Some(Actor::BareClient) => {
        /// Connects one of the harness's own clients. Without this step, `main` connects when it is first used.
        "connect" Connect(connecting::Connect) or "as",
        /// Has one of the harness's own clients make a session, bind its id, and listen to it. Always counts as set-up.
        "newSession" OpenSession(bare::calls::OpenSession) or "as",
        /// Makes a session's events flow, or opens the connection's stream.
        "listen" Listen(connecting::Listen) or "session",
        /// Drops a client's streams, or ends its connection.
        "hangUp" HangUp(connecting::HangUp) or "stream",
        /// Makes one HTTP request, whatever the case's wire.
        "http" Http(bare::calls::Http) or "request",
        /// Makes a call in the words of the client's wire.
        "ask" Ask(bare::calls::Ask) or "acp",
        /// Checks the answer to an `ask` that didn't wait.
        "answer" AnswerTo(bare::calls::AnswerTo) or "to",
        /// Sends one message on an ACP wire, and waits for no reply.
        "post" Post(bare::calls::Post),
        /// Waits for a frame, takes it, and asserts on it.
        "hear" Hear(hearing::Hear) or "type",
        /// Asserts on the frames so far.
        "heard" Heard(hearing::Heard) or "type",
    }
}

impl Step {
    /// Reads a step from its name alone, or from a map with its name as the only key.
    pub(crate) fn parse(body: serde_json::Value) -> Result<Self, String> {
        static KEYS: std::sync::LazyLock<parse::Keys> =
            std::sync::LazyLock::new(parse::keys::<Step>);
        parse::step(body, SHORTHANDS, &KEYS)
    }
}
