//! The steps of a scenario. Their doc comments become the schema's descriptions.

mod call;
mod daemon;
mod subscription;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use daemon_transport::TransportType;
use fake_daemon::{Framing, Reach};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::call::*;
pub(crate) use self::daemon::*;
pub(crate) use self::subscription::*;
use crate::error::suggestion;
use crate::protocol::{ThrownKind, Via};
use crate::yaml::with_suggestion;

/// Variables to bind, each to a JSON pointer, or to the name of a field at any depth.
pub(crate) type Bind = BTreeMap<String, String>;

/// Steps that may be written with only their main value, and the key of that value.
pub(crate) const SHORTHANDS: [(&str, &str); 7] = [
    ("call", "request"),
    ("bystander", "request"),
    ("await", "call"),
    ("daemon.hold", "op"),
    ("daemon.release", "op"),
    ("daemon.saw", "op"),
    ("daemon.sever", "how"),
];

/// One thing to do or to check.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    /// Makes a new transport, which later steps use. Without this step, the first use makes a plain one.
    Transport(NewTransport),
    /// Creates a session, and binds this variable to its id. Always counts as set-up.
    Session(String),
    /// Makes a call and waits for its outcome.
    Call(Call),
    /// Starts a call and goes on.
    Start(Start),
    /// Starts the `prompt` of the subject's client and goes on.
    Prompt(ClientPrompt),
    /// Waits for the outcome of a call that was started.
    Await(Await),
    /// Asserts that this call has not settled.
    Pending(String),
    /// Aborts this call or subscription.
    Abort(String),
    /// Makes a REST call as another client would, without the subject.
    Bystander(Call),
    /// Subscribes to a session, and reads the subscription from then on.
    Subscribe(NewSubscription),
    /// Stops reading this subscription, as a busy consumer would, until a step asks for its events.
    Pause(String),
    /// Leaves this subscription, as `break` leaves a loop.
    Leave(String),
    /// Asserts which notes a subscription yields next.
    Receive(Receive),
    /// Asserts on one event.
    Next(Next),
    /// Asserts how a subscription ends.
    Ends(Ends),
    /// Asserts that the ids of all events taken from this subscription obey `monotonic-ids`.
    Ids(String),
    /// Asserts on the transport's properties.
    State(ExpectedState),
    /// Asserts on a value that was bound earlier.
    Check(Check),
    /// Disposes of the transport.
    Dispose,
    /// Lets a timer of this many milliseconds run out, by waiting half as long again.
    Outlast(u64),
    /// Repeats steps, with `$i` counting from 1.
    Repeat(Repeat),
    /// Holds the answers to an operation.
    #[serde(rename = "daemon.hold")]
    Hold(Hold),
    /// Lets held answers go.
    #[serde(rename = "daemon.release")]
    Release(Release),
    /// Replaces the answer to an operation.
    #[serde(rename = "daemon.answer")]
    Answer(ScriptedAnswer),
    /// Sends an operation's replies on another stream.
    #[serde(rename = "daemon.reroute")]
    Reroute(Reroute),
    /// Emits events.
    #[serde(rename = "daemon.emit")]
    Emit(Emit),
    /// Puts something other than an event on a stream.
    #[serde(rename = "daemon.send")]
    Send(SendFrame),
    /// Ends a turn that hangs.
    #[serde(rename = "daemon.finish")]
    Finish(Finish),
    /// Changes how frames are written.
    #[serde(rename = "daemon.framing")]
    Framing(Framing),
    /// Ends open sockets.
    #[serde(rename = "daemon.sever")]
    Sever(Sever),
    /// Changes what happens to new connections.
    #[serde(rename = "daemon.reach")]
    Reach(Reach),
    /// Restarts: sockets are reset, connections are forgotten, and ids begin again.
    #[serde(rename = "daemon.restart")]
    Restart,
    /// Shuts down in good order.
    #[serde(rename = "daemon.shutdown")]
    ShutDown,
    /// Forgets its `acp-http` connections, so that their ids give 404.
    #[serde(rename = "daemon.forget")]
    Forget,
    /// Ends the ten seconds of grace of an `acp-http` session stream that was closed and not reopened.
    #[serde(rename = "daemon.lapse")]
    Lapse,
    /// Asserts on the operations that the daemon received.
    #[serde(rename = "daemon.saw")]
    Saw(Saw),
    /// Waits until this many sockets or streams are open.
    #[serde(rename = "daemon.open")]
    Open(Open),
    /// Asserts on the operations received by a second daemon, which is at `$elsewhere`.
    #[serde(rename = "elsewhere.saw")]
    ElsewhereSaw(Saw),
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct NewTransport {
    /// The case's own when left out.
    #[serde(rename = "type")]
    #[schemars(with = "Option<fake_daemon::Wire>")]
    pub(crate) kind: Option<TransportType>,
    pub(crate) via: Option<Via>,
    pub(crate) probe_timeout_ms: Option<u64>,
    /// In place of the daemon's token. Empty for none.
    pub(crate) token: Option<String>,
    /// Appended to the base URL.
    #[serde(default)]
    pub(crate) url_suffix: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ExpectedState {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<fake_daemon::Wire>")]
    pub(crate) kind: Option<TransportType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) supports_replay: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) connected: Option<bool>,
    /// Asks again until the deadline, for a change that the transport has yet to notice.
    #[serde(default, skip_serializing)]
    pub(crate) eventually: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    /// The variable's name, without `$`.
    pub(crate) that: String,
    /// A pattern.
    pub(crate) is: Value,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repeat {
    pub(crate) times: usize,
    #[schemars(with = "Vec<Step>")]
    pub(crate) steps: Vec<Value>,
}

/// A kind of error, or `any`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ErrorKind {
    Any,
    Closed,
    Aborted,
    Timeout,
    Http,
    Other,
}

impl ErrorKind {
    pub(crate) fn covers(self, thrown: ThrownKind) -> bool {
        matches!(
            (self, thrown),
            (Self::Any, _)
                | (Self::Closed, ThrownKind::Closed)
                | (Self::Aborted, ThrownKind::Aborted)
                | (Self::Timeout, ThrownKind::Timeout)
                | (Self::Http, ThrownKind::Http)
                | (Self::Other, ThrownKind::Other)
        )
    }
}

/// Each step's name, with the keys of its map if it takes one.
static KEYS: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
    let generator = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let schema = generator.into_root_schema_for::<Step>().to_value();
    let keys = |schema: &Value| {
        schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect()
    };
    let variants = schema["oneOf"].as_array().into_iter().flatten();
    variants
        .filter_map(|variant| match variant["properties"].as_object() {
            Some(step) => {
                step.iter().next().map(|(name, arguments)| (name.clone(), keys(arguments)))
            }
            None => variant["const"].as_str().map(|name| (name.to_owned(), Vec::new())),
        })
        .collect()
});

impl Step {
    /// Reads a step from its name alone, or from a map with its name as the only key.
    pub(crate) fn parse(body: Value) -> Result<Self, String> {
        let (name, mut arguments) = match body {
            Value::String(name) => (name, Value::Null),
            Value::Object(map) if map.len() == 1 => map.into_iter().next().unwrap_or_default(),
            Value::Object(map) if map.len() > 1 => {
                let names: Vec<&str> = map.keys().map(String::as_str).collect();
                return Err(format!(
                    "a step has one name, but this has `{}`; is a `-` missing?",
                    names.join("` and `")
                ));
            }
            other => return Err(format!("expected a step, found {other}")),
        };
        if let Some((_, key)) =
            SHORTHANDS.iter().find(|(step, _)| *step == name && arguments.is_string())
        {
            arguments = json!({ *key: arguments });
        }
        let step = json!({ &name: arguments });
        serde_path_to_error::deserialize(&step).map_err(|error| {
            misspelling(&name, &step[&name]).unwrap_or_else(|| {
                format!("`{}`: {}", error.path(), with_suggestion(&error.inner().to_string()))
            })
        })
    }
}

/// Serde can't list the keys of a step that has flattened parts, so the schema does.
fn misspelling(name: &str, arguments: &Value) -> Option<String> {
    let Some(keys) = KEYS.get(name) else {
        return Some(format!("unknown step `{name}`{}", suggestion(name, KEYS.keys())));
    };
    let unknown =
        arguments.as_object()?.keys().find(|key| !keys.is_empty() && !keys.contains(key))?;
    Some(format!("`{name}` has no key `{unknown}`{}", suggestion(unknown, keys)))
}
