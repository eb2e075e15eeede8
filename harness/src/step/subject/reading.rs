//! Steps that judge what a subscription yields.

use std::collections::HashMap;

use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::driver::protocol::{Feature, operation};
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind, either, expect_match};
use crate::scenario::many::Many;
use crate::scenario::pattern;
use crate::stage::{Bind, End, EventOrEnd, Subscription, UnderTest, World, Yielded};
use crate::step::arguments::{Ending, Notes, Status};
use crate::step::{Role, StepScope, SubjectStep};
use crate::util::json;

const LOSS_EVENTS: [&str; 3] = ["client_evicted", "state_resync_required", "stream_error"];

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Receive {
    from: String,
    #[serde(flatten)]
    notes: Notes,
    /// Endings that may cut the notes short.
    #[serde(default)]
    or: Many<Ending>,
    /// Also passes if an event tells of a loss: `client_evicted`, `state_resync_required` or `stream_error`.
    #[serde(default)]
    or_told: bool,
    /// No other event may come between the notes.
    #[serde(default)]
    only: bool,
    /// How often each note may come; once by default.
    up_to: Option<usize>,
}

impl SubjectStep for Receive {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.notes.check()?;
        if self.notes.is_empty() {
            return Err("`receive` needs `notes` or `count`".into());
        }
        if !self.allows_an_end() && !self.or_told {
            self.notes.names().try_for_each(|name| scope.note(&name))?;
        }
        if self.allows_an_end() {
            scope.need_operation(operation::CLOSED);
        }
        if self.or_told {
            scope.need_fetch("`orTold`");
        }
        scope.reads(&self.from)
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let subscription = subject.subscription(&self.from)?;
        let mut times_seen: HashMap<String, usize> = HashMap::new();
        let mut wanted = self.notes.names().peekable();
        while let Some(due_next) = wanted.peek() {
            let expected = format!("note `{due_next}` on `{}`", self.from);
            let Yielded { event, notes } = match subscription.take(&expected).await? {
                EventOrEnd::End(end) => return self.ended(&expected, end),
                EventOrEnd::Event(yielded) if self.or_told && is_loss_event(&yielded) => {
                    return Ok(());
                }
                EventOrEnd::Event(yielded) => yielded,
            };
            if notes.is_empty() && self.only {
                return Err(wrong_event(&expected, &event));
            }
            for name in notes {
                let seen = times_seen.entry(name.clone()).or_default();
                *seen += 1;
                if wanted.next_if_eq(&name).is_some() {
                    world.clock.progress();
                } else if !(2..=self.up_to.unwrap_or(1)).contains(seen) {
                    let out_of_turn =
                        Failure::new(FailureKind::Event, &expected, Actual::Note(name));
                    return self.await_loss_event(subscription, out_of_turn).await;
                }
                if let Some(sent) =
                    world.notes.get(&name).filter(|it| !json::mentions(&event, &it.text))
                {
                    let (start, bytes) =
                        (json::brief(&sent.text.as_str().into(), 80), sent.text.len());
                    return Err(wrong_event(
                        &format!("note `{name}` intact, as {start} ({bytes} bytes)"),
                        &event,
                    ));
                }
            }
        }
        Ok(())
    }
}

impl Receive {
    pub(crate) fn allows_an_end(&self) -> bool {
        !self.or.0.is_empty()
    }

    fn ended(&self, expected: &str, end: End) -> Checked {
        if self.or.0.iter().any(|ending| ending.covers(&end)) {
            Ok(())
        } else {
            Err(ended(expected, end))
        }
    }

    /// Waits for a loss event after a gap, since the contract lets it come after later events.
    async fn await_loss_event(&self, subscription: &mut Subscription, gap: Failure) -> Checked {
        if !self.or_told {
            return Err(gap);
        }
        loop {
            match subscription.take("word of the loss").await {
                Ok(EventOrEnd::Event(yielded)) if is_loss_event(&yielded) => return Ok(()),
                Ok(EventOrEnd::Event(_)) => {}
                Ok(EventOrEnd::End(end)) => return self.ended("", end).or(Err(gap)),
                Err(failure) => return Err(if failure.blames_the_rule() { gap } else { failure }),
            }
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Next {
    from: String,
    /// Skips events until one has this text in any of its strings.
    containing: Option<String>,
    /// A pattern for the event.
    is: Option<Value>,
    /// Binds variables from the event.
    #[serde(default)]
    bind: Bind,
}

impl SubjectStep for Next {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if self.containing.as_deref() == Some("") {
            return Err("`containing` is empty, so every event would do".into());
        }
        if let Some(pattern) = &self.is {
            pattern::validate(pattern)?;
        }
        scope.bind_all(&self.bind)?;
        scope.reads(&self.from)
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let expected = match &self.containing {
            Some(text) => format!(
                "an event on `{}` that contains `{}`",
                self.from,
                crate::safety::text::cut(text, 200)
            ),
            None => format!("an event on `{}`", self.from),
        };
        let subscription = subject.subscription(&self.from)?;
        loop {
            let event = match subscription.take(&expected).await? {
                EventOrEnd::End(end) => return Err(ended(&expected, end)),
                EventOrEnd::Event(yielded) => yielded.event,
            };
            if self.containing.iter().all(|text| json::mentions(&event, text)) {
                if let Some(pattern) = &self.is {
                    expect_match("event", pattern, &event)?;
                }
                return world.bind(&self.bind, &event);
            }
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ends {
    from: String,
    with: Many<Ending>,
    /// The status that the error holds.
    status: Option<Status>,
    /// No event may come before the end.
    #[serde(default)]
    only: bool,
}

impl SubjectStep for Ends {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let is_any_end = |ending: &Ending| matches!(ending, Ending::Error | Ending::Closed);
        if self.status.is_some() || !self.with.0.iter().any(is_any_end) {
            scope.need_fetch("the way in which a subscription ends");
        }
        scope.need_operation(operation::CLOSED);
        scope.reads(&self.from)
    }

    async fn play(&self, subject: &mut UnderTest, _: &mut World) -> Checked {
        let ways = either(self.with.0.iter().map(Ending::to_string));
        let status = self.status.map(|status| format!(", with {status}")).unwrap_or_default();
        let expected = format!("`{}` to finish with {ways}{status}", self.from);
        let subscription = subject.subscription(&self.from)?;
        let end = loop {
            match subscription.take(&expected).await? {
                EventOrEnd::End(end) => break end,
                EventOrEnd::Event(yielded) if self.only => {
                    return Err(wrong_event(&expected, &yielded.event));
                }
                EventOrEnd::Event(_) => {}
            }
        };
        let held = end.as_ref().and_then(|thrown| thrown.status);
        let status_fits = self.status.is_none_or(|it| held.is_some_and(|held| it.covers(held)));
        if status_fits && self.with.0.iter().any(|ending| ending.covers(&end)) {
            return Ok(());
        }
        Err(ended(&expected, end))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Ids(String);

impl SubjectStep for Ids {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_fetch("`ids`");
        scope.reads(&self.0)
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let has_wire_ids = subject.wire() != TransportType::AcpWs;
        let taken = subject.subscription(&self.0)?.taken();
        if taken.is_empty() {
            let name = &self.0;
            return Err(Failure::scenario(format_args!(
                "`ids` has nothing to check: no step has taken an event from `{name}`"
            )));
        }
        let mut highest = None;
        for event in taken {
            let wrong = |expected: &str, after| {
                Err(Failure::new(
                    FailureKind::Id,
                    expected,
                    Actual::Id { id: event.id.clone(), after },
                ))
            };
            let id = event.id.as_i64();
            if id.is_none() && !event.id.is_null() {
                return wrong("ids that are integers", None);
            }
            if let Some(note) = event.last_note.as_ref().filter(|_| has_wire_ids)
                && let Some(sent) = world.notes.get(note).and_then(|sent| sent.id)
                && json!(sent) != event.id
            {
                let sent = sent.map_or("no id".into(), |id| format!("id {id}"));
                return wrong(&format!("note `{note}` to have {sent}, as on the wire"), None);
            }
            if id.is_some() && id <= highest && !event.resync {
                return wrong("ids that increase", highest);
            }
            highest = id.or(highest).filter(|_| !event.resync);
        }
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Epoch {
    from: String,
    /// A pattern for the epoch.
    is: Option<Value>,
    /// Binds this variable to it.
    bind: Option<String>,
}

impl SubjectStep for Epoch {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_feature(Feature::Epoch);
        if let Some(pattern) = &self.is {
            pattern::validate(pattern)?;
        }
        if let Some(name) = &self.bind {
            scope.bind(name)?;
        }
        scope.reads(&self.from)
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let epoch = json!(subject.subscription(&self.from)?.epoch());
        expect_match("epoch", &json!({"$type": "string"}), &epoch)?;
        if let Some(pattern) = &self.is {
            expect_match("epoch", pattern, &epoch)?;
        }
        world.variables.extend(self.bind.clone().map(|name| (name, epoch)));
        Ok(())
    }
}

fn is_loss_event(yielded: &Yielded) -> bool {
    LOSS_EVENTS.iter().any(|kind| yielded.is_notice(kind))
}

fn ended(expected: &str, end: End) -> Failure {
    Failure::new(FailureKind::Ending, expected, Actual::End(end))
}

fn wrong_event(expected: &str, event: &Value) -> Failure {
    Failure::new(FailureKind::Event, expected, Actual::Event(Excerpt::of(event)))
}
