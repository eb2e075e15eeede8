//! Steps that judge what has come on a client's streams.

use std::time::Instant;

use daemon_bare_client::Message;
use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::By;
use super::answer::{fits_acp, no_schema};
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind, expect_match};
use crate::scenario::pattern;
use crate::stage::{Bind, Clients, MODEL_FAILED, TakenMessage, World};
use crate::step::{BareStep, Role, StepScope};
use crate::util::json;

/// The keys that a frame can have.
const KEYS: [&str; 16] = [
    "type",
    "update",
    "data",
    "message",
    "text",
    "to",
    "id",
    "event",
    "retry",
    "comment",
    "stream",
    "afterMs",
    "how",
    "code",
    "midFrame",
    "otherFields",
];

/// A frame counts as already in flight if it comes within the deadline divided by this: 2 s by default.
const IN_FLIGHT_DIVISOR: u32 = 15;
/// The codes that say that a request was wrong, and not that the model failed.
const REFUSALS: [i64; 5] = [-32700, -32600, -32601, -32602, -32002];

/// Which frames are meant.
#[derive(Debug, Deserialize, JsonSchema)]
struct Choice {
    #[serde(default)]
    by: By,
    /// A pattern for the frame's type, such as `turn_complete`, `reply` or `end`.
    #[serde(rename = "type")]
    kind: Option<Value>,
    /// A pattern for the `sessionUpdate` of a `session_update`.
    update: Option<Value>,
    /// A pattern for the method that a `reply` answers.
    to: Option<Value>,
    /// The name of the stream that it comes on.
    stream: Option<String>,
    /// A pattern for the whole frame.
    #[serde(rename = "where")]
    fits: Option<Value>,
    /// Only frames after the first on the stream that matches this pattern.
    after: Option<Value>,
    /// Only frames before the first on the stream that matches this pattern, and follows `after`.
    before: Option<Value>,
}

impl Choice {
    fn pattern(&self) -> Value {
        let stream = self.stream.clone().map(Value::from);
        let named =
            [("type", &self.kind), ("update", &self.update), ("to", &self.to), ("stream", &stream)];
        let named = named.into_iter().filter_map(|(key, it)| Some((key, it.clone()?)));
        let named = Value::from_iter(named);
        self.fits.as_ref().map_or(named.clone(), |fits| json!({"$allOf": [named, fits]}))
    }

    /// The frames between `after` and `before`, with their places.
    fn window<'a>(&'a self, frames: &'a [Value]) -> impl Iterator<Item = (usize, &'a Value)> {
        let marks = |pattern: &Value, frame: &Value| {
            self.stream.iter().all(|it| frame["stream"] == *it) && pattern::matches(pattern, frame)
        };
        let after =
            |it| frames.iter().position(|frame| marks(it, frame)).map_or(frames.len(), |at| at + 1);
        let rest = frames.iter().enumerate().skip(self.after.as_ref().map_or(0, after));
        rest.take_while(move |(_, frame)| !self.before.iter().any(|it| marks(it, frame)))
    }

    fn check<'a>(
        &'a self,
        others: impl IntoIterator<Item = &'a Value>,
        scope: &StepScope,
    ) -> Result<(), String> {
        self.by.wire(scope)?;
        let check = |pattern: &Value| match pattern::unknown_key(pattern, &KEYS) {
            Some(key) => {
                Err(format!("a frame has no `{key}`{}", crate::error::suggestion(key, KEYS)))
            }
            None => pattern::validate(pattern),
        };
        check(&self.pattern())?;
        others.into_iter().chain(&self.after).chain(&self.before).try_for_each(check)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Hear {
    #[serde(flatten)]
    choice: Choice,
    /// A pattern that the frame must match.
    is: Option<Value>,
    /// Its message fits ACP's own schema.
    #[serde(default)]
    acp_schema: bool,
    /// Binds variables from the frame.
    #[serde(default)]
    bind: Bind,
    /// A pattern. If an untaken frame matches it first, the case is skipped.
    unless: Option<Value>,
    /// A pattern. If the frame matches it, and was on its way when the daemon got the last message, the case is skipped.
    unless_already: Option<Value>,
    /// The reason for either skip.
    or: Option<String>,
}

impl Hear {
    /// Skips the case, since a model may end a turn as it likes. A refused prompt or a malformed reply still fails it.
    fn skip(&self, frame: &Value) -> Failure {
        let (error, of_a_prompt) = (&frame["message"]["error"], frame["to"] == "session/prompt");
        let is_refusal = REFUSALS.iter().any(|code| error["code"] == *code);
        if frame["type"] == "turn_error" || (of_a_prompt && error.is_object() && !is_refusal) {
            Failure::inapplicable(MODEL_FAILED)
        } else if of_a_prompt && !frame["data"]["stopReason"].is_string() {
            let actual = Actual::Returned(Excerpt::of(&frame["message"]));
            Failure::new(FailureKind::Value, "the prompt to be answered with a stop reason", actual)
        } else {
            Failure::inapplicable(self.or.as_deref().unwrap_or_default())
        }
    }
}

impl BareStep for Hear {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if (self.unless.is_some() || self.unless_already.is_some()) != self.or.is_some() {
            return Err("`unless` goes with `or`, which says why the case is then skipped".into());
        }
        self.choice.check(self.is.iter().chain(&self.unless).chain(&self.unless_already), scope)?;
        scope.bind_all(&self.bind).map(|()| Role::asserts())
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let (member, wanted) =
            (self.choice.by.member(clients, world).await?, self.choice.pattern());
        let find = |frames: &[Value]| {
            let mut open = self.choice.window(frames).filter(|(at, _)| !member.taken.contains(at));
            let decides =
                |frame| self.unless.iter().chain([&wanted]).any(|it| pattern::matches(it, frame));
            open.find(|(_, frame)| decides(frame)).map(|(at, frame)| (at, frame.clone()))
        };
        let expected = format!("a frame like {}", Excerpt::of_pattern(&wanted));
        let awaited = (&*expected, self.choice.stream.as_deref());
        // The answer to a POST shows that the daemon has the last message. On a WebSocket, it takes a pong.
        let earlier = member.peer.frames().borrow().len();
        if self.unless_already.is_some()
            && member.peer.has_socket()
            && member.peer.send(Message::Ping(Default::default())).await.is_ok()
        {
            let ponged = |all: &[Value]| all[earlier..].iter().any(|it| it["type"] == "pong");
            member
                .wait(awaited, &world.clock, |all| {
                    (ponged(all) || find(all).is_some()).then_some(())
                })
                .await?;
        }
        let delivered = Instant::now();
        let (at, frame) = member.wait(awaited, &world.clock, find).await?;
        let in_flight = delivered.elapsed() < world.clock.deadline() / IN_FLIGHT_DIVISOR;
        let lost_the_race =
            self.unless_already.iter().any(|it| in_flight && pattern::matches(it, &frame));
        if lost_the_race || !pattern::matches(&wanted, &frame) {
            return Err(self.skip(&frame));
        }
        member.taken.insert(at);
        let taken = taken(member.wire, &frame);
        clients.taken.push(taken);
        if let Some(pattern) = &self.is {
            expect_frame(pattern, &frame)?;
        }
        if self.acp_schema {
            fits_acp(&frame).ok_or_else(no_schema)??;
        }
        world.bind(&self.bind, &frame)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Heard {
    #[serde(flatten)]
    choice: Choice,
    /// A pattern for their number; one or more by default.
    count: Option<Value>,
    /// A pattern that each must match.
    each: Option<Value>,
    /// Each fits ACP's own schema, if that defines its method.
    #[serde(default)]
    acp_schema: bool,
    /// Patterns that frames match in this order, with any others between.
    #[serde(default)]
    in_order: Vec<Value>,
    /// How their SSE ids follow each other.
    ids: Option<Sequence>,
    /// Binds each variable to a list of what the frames have in that place.
    #[serde(default)]
    collect: Bind,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sequence {
    Rising,
    Consecutive,
}

impl BareStep for Heard {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.choice.check(self.each.iter().chain(&self.in_order), scope)?;
        if let Some(pattern) = &self.count {
            pattern::validate(pattern)?;
        }
        scope.bind_all(&self.collect).map(|()| Role::asserts())
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let (member, wanted) =
            (self.choice.by.member(clients, world).await?, self.choice.pattern());
        let all = member.peer.frames().borrow().clone();
        let frames = self.choice.window(&all).map(|(_, frame)| frame);
        let frames = Vec::from_iter(frames.filter(|it| pattern::matches(&wanted, it)).cloned());
        let wire = member.wire;
        clients.taken.extend(frames.iter().map(|frame| taken(wire, frame)));
        self.judge_count(&wanted, &frames)?;
        if let Some(pattern) = &self.each {
            frames.iter().try_for_each(|frame| expect_frame(pattern, frame))?;
        }
        if self.acp_schema {
            let verdicts = Vec::from_iter(frames.iter().filter_map(fits_acp));
            verdicts.into_iter().reduce(Result::and).ok_or_else(no_schema)??;
        }
        self.judge_order(&frames)?;
        if let Some(sequence) = &self.ids {
            sequence.judge(&frames)?;
        }
        for (name, place) in &self.collect {
            let values = frames.iter().map(|frame| json::find(frame, place).cloned());
            world.variables.insert(name.clone(), values.collect());
        }
        Ok(())
    }
}

impl Heard {
    fn judge_count(&self, wanted: &Value, frames: &[Value]) -> Checked {
        let (count, seen) = (self.count.clone().unwrap_or(json!({"$atLeast": 1})), frames.len());
        if pattern::matches(&count, &seen.into()) {
            return Ok(());
        }
        let too_many = (0..seen).any(|fewer| pattern::matches(&count, &fewer.into()));
        let kind = if too_many { FailureKind::TooMany } else { FailureKind::TooFew };
        let number = Excerpt::of_pattern(&count);
        let last = frames.last().map(|it| format!(", the last being {}", Excerpt::of(shown(it))));
        let actual = Actual::Message(format!("{seen} came{}", last.unwrap_or_default()));
        Err(Failure::new(
            kind,
            format!("{number} frames like {}", Excerpt::of_pattern(wanted)),
            actual,
        ))
    }

    fn judge_order(&self, frames: &[Value]) -> Checked {
        let mut rest = frames.iter();
        let missing =
            self.in_order.iter().position(|it| !rest.any(|frame| pattern::matches(it, frame)));
        let Some(at) = missing else { return Ok(()) };
        let after = self.in_order[..at]
            .last()
            .map(|it| format!(" after one like {}", Excerpt::of_pattern(it)));
        let expected = format!(
            "a frame like {}{}",
            Excerpt::of_pattern(&self.in_order[at]),
            after.unwrap_or_default()
        );
        let names = frames.iter().map(|frame| frame.get("update").unwrap_or(&frame["type"]));
        Err(Failure::new(
            FailureKind::Event,
            expected,
            Actual::Event(Excerpt::of(&json!({"type": Vec::from_iter(names)}))),
        ))
    }
}

impl Sequence {
    fn judge(self, frames: &[Value]) -> Checked {
        let mut after: Option<i64> = None;
        for frame in frames {
            let follows = |id: &i64| {
                after.is_none_or(|it| *id == it + 1 || (self == Self::Rising && *id > it))
            };
            let Some(id) = frame["id"].as_i64().filter(follows) else {
                let expected = if self == Self::Rising { "rising ids" } else { "consecutive ids" };
                return Err(Failure::new(
                    FailureKind::Id,
                    expected,
                    Actual::Id { id: frame["id"].clone(), after },
                ));
            };
            after = Some(id);
        }
        Ok(())
    }
}

fn taken(wire: TransportType, frame: &Value) -> TakenMessage {
    let label = frame["update"].as_str().or(frame["type"].as_str()).unwrap_or_default().into();
    TakenMessage { wire, label, value: frame["message"].clone() }
}

/// A frame holds its message three times over, and a diff needs only the keys that the pattern names.
fn expect_frame(pattern: &Value, frame: &Value) -> Checked {
    if pattern::matches(pattern, frame) {
        return Ok(());
    }
    let mut frame = frame.as_object().cloned().unwrap_or_default();
    frame.retain(|key, _| key == "type" || json::find(pattern, key).is_some());
    expect_match("frame", pattern, &frame.into())
}

fn shown(frame: &Value) -> &Value {
    frame.get("message").unwrap_or(frame)
}
