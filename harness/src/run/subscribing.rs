//! Steps that open subscriptions and judge what they yield.

use std::collections::HashMap;

use daemon_transport::TransportType;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::calls::describe_error;
use super::link::new_handle;
use super::notes;
use super::play::Play;
use super::stop::{Checked, Stop, either, expect_match};
use super::subscription::{End, Item, Subscription};
use crate::json;
use crate::protocol::{Request, Subscribe};
use crate::scenario::step::{Ending, Ends, NewSubscription, Next, Receive};

const TELLS_OF_LOSS: [&str; 3] = ["client_evicted", "state_resync_required", "stream_error"];
const EXCERPT_BYTES: usize = 300;

impl Play<'_> {
    pub(super) async fn subscribe(&mut self, new: NewSubscription) -> Checked {
        let handle = new_handle("s");
        let request = Subscribe {
            transport: self.transport().await?.handle,
            subscription: handle.clone(),
            session_id: new.session.clone(),
            last_event_id: new.last_event_id,
            max_queued: new.max_queued,
            connect_timeout_ms: new.connect_timeout_ms,
        };
        self.ask("subscribe", Request::Subscribe(request)).await?;
        self.calls.remove(&new.name);
        self.subscriptions.insert(
            new.name.clone(),
            Subscription::new(self.link.clone(), handle, new.session.clone()),
        );
        if !new.live {
            return Ok(());
        }
        let expected = format!("events to flow to `{}`", new.name);
        if new.attach && self.case.transport == TransportType::AcpWs {
            if self.loaded.remove(&new.session) {
                // The history comes once, on attaching, and a lazy subscription may not be listening yet.
                let enough = Instant::now() + (self.due() - Instant::now()) / 4;
                let flows = |_: &Subscription, own_marker| own_marker || Instant::now() >= enough;
                self.mark_until(&new.name, &expected, flows).await?;
            }
            self.attach(&new.session).await?;
        }
        self.mark_until(&new.name, &expected, |_, own_marker| own_marker).await?;
        match self.subscription(&new.name)?.end() {
            Some(end) => Err(Stop::unmet(expected, describe_end(end))),
            None => Ok(()),
        }
    }

    /// A `next` can't be taken back, so a marker answers the one that is pending.
    pub(super) async fn pause(&mut self, name: &str) -> Checked {
        self.subscription(name)?.stop_at_marker();
        self.mark_until(name, &format!("events to flow to `{name}`"), |subscription, _| {
            subscription.is_idle()
        })
        .await
    }

    pub(super) async fn leave(&mut self, name: &str) -> Checked {
        self.pause(name).await?;
        let subscription = self.subscription(name)?.handle.clone();
        self.subscriptions.remove(name);
        self.ask("leave", Request::Leave { subscription }).await.map(drop)
    }

    /// Emits markers until the subscription ends or `done` holds, which is told whether one of them just arrived.
    async fn mark_until(
        &mut self,
        name: &str,
        expected: &str,
        done: impl Fn(&Subscription, bool) -> bool,
    ) -> Checked {
        let marker = notes::marker_text(&Uuid::new_v4().simple().to_string());
        let (mut round, mut next_marker, mut arrived) = (0, Instant::now(), false);
        loop {
            let subscription = self.subscription(name)?;
            if subscription.end().is_some() || done(subscription, arrived) {
                return Ok(());
            }
            let session = subscription.session.clone();
            if Instant::now() >= self.due() {
                return Err(self.overdue(expected));
            }
            if Instant::now() >= next_marker {
                let pause =
                    self.within(expected, self.daemon.mark(&session, &marker, round)).await??;
                (round, next_marker) = (round + 1, Instant::now() + pause);
            }
            let arrival = timeout_at(next_marker, self.subscription(name)?.absorb())
                .await
                .unwrap_or(Ok(None))?;
            arrived = arrival.is_some_and(|event| json::mentions(&event, &marker));
        }
    }

    pub(super) async fn receive(&mut self, receive: &Receive) -> Checked {
        let mut times_seen: HashMap<String, usize> = HashMap::new();
        let mut wanted = receive.notes.names().peekable();
        while let Some(due_next) = wanted.peek() {
            let expected = format!("note `{due_next}` on `{}`", receive.from);
            let event = match self.take(&receive.from, &expected).await? {
                Item::End(end) if receive.or.0.iter().any(|ending| covers(*ending, &end)) => {
                    return Ok(());
                }
                Item::End(end) => return Err(Stop::unmet(expected, describe_end(&end))),
                Item::Event(event) if receive.or_told && tells_of_loss(&event) => return Ok(()),
                Item::Event(event) => event,
            };
            let names = notes::names_in(&event);
            if names.is_empty() && receive.only {
                return Err(Stop::unmet(expected, describe_event(&event)));
            }
            for name in names {
                let seen = times_seen.entry(name.clone()).or_default();
                *seen += 1;
                let allowed_repeat = (2..=receive.up_to.unwrap_or(1)).contains(seen);
                if wanted.next_if_eq(&name).is_none() && !allowed_repeat {
                    let out_of_turn = Stop::unmet(&expected, format!("got note `{name}`"));
                    return if receive.or_told {
                        self.told_later(receive).await.or(Err(out_of_turn))
                    } else {
                        Err(out_of_turn)
                    };
                }
                if let Some(sent) =
                    self.notes.get(&name).filter(|sent| !json::mentions(&event, &sent.text))
                {
                    let whole = format!(
                        "note `{name}` intact, as {} ({} bytes)",
                        json::brief(&sent.text, 80),
                        sent.text.len()
                    );
                    return Err(Stop::unmet(whole, describe_event(&event)));
                }
            }
        }
        Ok(())
    }

    /// After a gap: the contract doesn't say that word of a loss must come before the events that follow it.
    async fn told_later(&mut self, receive: &Receive) -> Checked {
        loop {
            match self.take(&receive.from, "word of the loss").await? {
                Item::Event(event) if tells_of_loss(&event) => return Ok(()),
                Item::Event(_) => {}
                Item::End(end) if receive.or.0.iter().any(|ending| covers(*ending, &end)) => {
                    return Ok(());
                }
                Item::End(end) => return Err(Stop::unmet("word of the loss", describe_end(&end))),
            }
        }
    }

    pub(super) async fn next_event(&mut self, next: &Next) -> Checked {
        let expected = match &next.containing {
            Some(text) => format!("an event on `{}` that contains `{text}`", next.from),
            None => format!("an event on `{}`", next.from),
        };
        loop {
            match self.take(&next.from, &expected).await? {
                Item::End(end) => return Err(Stop::unmet(expected, describe_end(&end))),
                Item::Event(event)
                    if next.containing.iter().all(|text| json::mentions(&event, text)) =>
                {
                    next.is
                        .iter()
                        .try_for_each(|pattern| expect_match("event", pattern, &event))?;
                    return self.bind(&next.bind, &event);
                }
                Item::Event(_) => {}
            }
        }
    }

    pub(super) async fn ends(&mut self, ends: &Ends) -> Checked {
        let ways = ends
            .with
            .0
            .iter()
            .map(|ending| ending.error().map_or("a clean end".into(), describe_error));
        let status = ends.status.map(|status| format!(", with {status}")).unwrap_or_default();
        let expected = format!("`{}` to finish with {}{status}", ends.from, either(ways));
        let end = loop {
            match self.take(&ends.from, &expected).await? {
                Item::End(end) => break end,
                Item::Event(event) if ends.only => {
                    return Err(Stop::unmet(expected, describe_event(&event)));
                }
                Item::Event(_) => {}
            }
        };
        let held = end.as_ref().and_then(|thrown| thrown.status);
        let status_fits =
            ends.status.is_none_or(|status| held.is_some_and(|held| status.covers(held)));
        if status_fits && ends.with.0.iter().any(|ending| covers(*ending, &end)) {
            return Ok(());
        }
        Err(Stop::unmet(expected, describe_end(&end)))
    }

    pub(super) fn check_ids(&mut self, name: &str) -> Checked {
        let taken = std::mem::take(&mut self.subscription(name)?.taken);
        if taken.is_empty() {
            return Err(Stop::Unplayable(format!(
                "`ids` has nothing to check: no step has taken an event from `{name}`"
            )));
        }
        let mut highest = None;
        for event in &taken {
            let id = event.id.as_i64();
            if id.is_none() && !event.id.is_null() {
                return Err(Stop::unmet("ids that are integers", format!("one is {}", event.id)));
            }
            let sent = event.notes.last().and_then(|note| Some((note, self.notes.get(note)?.id?)));
            if let Some((note, sent)) = sent.filter(|_| self.case.transport != TransportType::AcpWs)
                && sent.map(|sent| sent as i64) != id
            {
                let show = |id: Option<String>| id.map_or("no id".into(), |id| format!("id {id}"));
                let expected = format!(
                    "note `{note}` to have {}, as on the wire",
                    show(sent.map(|id| id.to_string()))
                );
                return Err(Stop::unmet(
                    expected,
                    format!("it has {}", show(id.map(|id| id.to_string()))),
                ));
            }
            if event.resync {
                highest = None;
            } else if let (Some(id), Some(highest)) = (id, highest)
                && id <= highest
            {
                return Err(Stop::unmet("ids that increase", format!("{id} came after {highest}")));
            } else {
                highest = id.or(highest);
            }
        }
        self.subscription(name)?.taken = taken;
        Ok(())
    }

    async fn take(&mut self, name: &str, expected: &str) -> Checked<Item> {
        let due = self.due();
        // The timeout alone would never fire on a subscription that always has an event ready.
        match timeout_at(due, self.subscription(name)?.take()).await {
            Ok(item) if Instant::now() < due => item,
            _ => Err(self.overdue(expected)),
        }
    }

    fn subscription(&mut self, name: &str) -> Checked<&mut Subscription> {
        self.subscriptions
            .get_mut(name)
            .ok_or_else(|| Stop::Unplayable(format!("the subscription `{name}` was never opened")))
    }
}

fn tells_of_loss(event: &Value) -> bool {
    TELLS_OF_LOSS.iter().any(|kind| json::mentions(event, kind))
}

fn covers(ending: Ending, end: &End) -> bool {
    match (ending.error(), end) {
        (Some(kind), Some(thrown)) => kind.covers(thrown.kind),
        (kind, end) => kind.is_none() && end.is_none(),
    }
}

fn describe_end(end: &End) -> String {
    end.as_ref().map_or("it ended cleanly".into(), |thrown| format!("it ended with {thrown}"))
}

fn describe_event(event: &Value) -> String {
    format!("got {}", json::brief(event, EXCERPT_BYTES))
}
