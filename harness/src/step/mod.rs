//! The steps of a scenario. Each is one type, with its arguments, its checks and its play, and one row of the table
//! below. Doc comments on both become the schema's descriptions.

mod arguments;
mod audit;
mod daemon;
mod flow;
mod outcome;
mod parse;
mod request;
mod routes;
mod scope;
mod subject;
mod traits;

use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::audit::vacuity::check_expectations;
use self::audit::{connecting, hearing};
pub(crate) use self::daemon::injected_fault::InjectedFault;
use self::daemon::{attempts, bystander, events, faults, journal, rules, validate};
pub(crate) use self::parse::name_in;
pub(crate) use self::routes::any_call_variables;
pub(crate) use self::scope::{Needs, RESERVED, Role, StepScope};
use self::subject::{calls, reading, subscribing, transport};
use self::traits::{AuditStep, SubjectStep, WorldStep};
use crate::failure::{Checked, Failure};
use crate::stage::{Actor, World};

/// A row is a step's name, its type, and after `or` the key whose value may stand for all its arguments.
macro_rules! steps {
    (
        subject { $($(#[$doc:meta])* $name:literal $step:ident($kind:ty) $(or $key:literal)?,)* }
        world { $($(#[$doc2:meta])* $name2:literal $step2:ident($kind2:ty) $(or $key2:literal)?,)* }
        audit { $($(#[$doc3:meta])* $name3:literal $step3:ident($kind3:ty) $(or $key3:literal)?,)* }
    ) => {
        /// One thing to do or to check.
        #[derive(Debug, Deserialize, JsonSchema)]
        pub(crate) enum Step {
            $($(#[$doc])* #[serde(rename = $name)] $step($kind),)*
            $($(#[$doc2])* #[serde(rename = $name2)] $step2($kind2),)*
            $($(#[$doc3])* #[serde(rename = $name3)] $step3($kind3),)*
        }

        /// Steps that may be written with only their main value, and the key of that value.
        pub(crate) const SHORTHANDS: &[(&str, &str)] =
            &[$($(($name, $key),)?)* $($(($name2, $key2),)?)* $($(($name3, $key3),)?)*];

        impl Step {
            /// Whether it is one of an audit's.
            pub(crate) fn is_audit_step(name: &str) -> bool {
                [$($name3),*].contains(&name)
            }

            pub(crate) fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
                match self {
                    $(Self::$step(step) if !scope.audits() => SubjectStep::check(step, scope),)*
                    $(Self::$step2(step) => WorldStep::check(step, scope),)*
                    $(Self::$step3(step) if scope.audits() => AuditStep::check(step, scope),)*
                    $(Self::$step(_))|* | $(Self::$step3(_))|* => Err(MIXED.into()),
                }
            }

            pub(crate) async fn play(&self, actor: &mut Actor, world: &mut World) -> Checked {
                match (self, actor) {
                    $((Self::$step(step), Actor::Subject(it)) => SubjectStep::play(step, it, world).await,)*
                    $((Self::$step2(step), _) => WorldStep::play(step, world).await,)*
                    $((Self::$step3(step), Actor::Clients(it)) => AuditStep::play(step, it, world).await,)*
                    ($(Self::$step(_))|* | $(Self::$step3(_))|*, _) => Err(Failure::scenario(MIXED)),
                }
            }
        }
    };
}

const MIXED: &str = "a scenario judges either a client or, with the steps of `audit`, the daemon; this step is for the other";

steps! {
    subject {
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
    world {
        /// Asserts on a value that was bound earlier.
        "check" Check(flow::Check),
        /// Skips the case unless a bound value matches a pattern.
        "assume" Assume(flow::Assume),
        /// Lets a timer of this many milliseconds run out, by waiting half as long again.
        "outlast" Outlast(flow::Outlast),
        /// Repeats steps, with `$i` counting from 1.
        "repeat" Repeat(flow::Repeat),
        /// Makes a REST call as another client would, without the subject.
        "bystander" Bystander(bystander::Bystander) or "request",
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
    audit {
        /// In an audit: connects a client. Without this step, `main` connects when it is first used.
        "connect" Connect(connecting::Connect) or "as",
        /// In an audit: makes a session, binds its id, and listens to it. Always counts as set-up.
        "newSession" OpenSession(audit::calls::OpenSession) or "as",
        /// In an audit: makes a session's events flow, or opens the connection's stream.
        "listen" Listen(connecting::Listen) or "session",
        /// In an audit: drops a client's streams, or ends its connection.
        "hangUp" HangUp(connecting::HangUp) or "stream",
        /// In an audit: makes one HTTP request, whatever the case's wire.
        "http" Http(audit::calls::Http) or "request",
        /// In an audit: makes a call in the words of the client's wire.
        "ask" Ask(audit::calls::Ask) or "acp",
        /// In an audit: checks the answer to an `ask` that didn't wait.
        "answer" AnswerTo(audit::calls::AnswerTo) or "to",
        /// In an audit: sends one message on an ACP wire, and waits for no reply.
        "post" Post(audit::calls::Post),
        /// In an audit: waits for a frame, takes it, and asserts on it.
        "hear" Hear(hearing::Hear) or "type",
        /// In an audit: asserts on the frames so far.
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
