//! Steps that open, pause and leave subscriptions.

use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::calls;
use crate::driver::RequestError;
use crate::driver::protocol::{Feature, Request, Subscribe, operation};
use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::stage::{Effect, Footprint, Subscription, UnderTest, World, new_handle, notes};
use crate::step::request::CallRequest;
use crate::step::scope::Handle;
use crate::step::{Role, StepScope, SubjectStep};
use crate::util::json;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct NewSubscription {
    /// The subscription's name in later steps.
    #[serde(rename = "as")]
    name: String,
    session: String,
    last_event_id: Option<u64>,
    /// The numbering that `lastEventId` belongs to. Needs the feature `epoch`.
    epoch: Option<String>,
    max_queued: Option<u32>,
    connect_timeout_ms: Option<u64>,
    /// False goes on at once, without waiting until events flow.
    #[serde(default = "yes")]
    live: bool,
    /// False leaves out the heartbeat that makes events flow on WebSocket.
    #[serde(default = "yes")]
    attach: bool,
}

fn yes() -> bool {
    true
}

impl SubjectStep for NewSubscription {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if self.live {
            scope.touch_session(&self.session, Effect::Touches);
        }
        if self.epoch.is_some() {
            scope.need_feature(Feature::Epoch);
        }
        if self.last_event_id.is_some() || self.max_queued.is_some() {
            scope.need_fetch("a cursor or a queue");
        }
        if self.connect_timeout_ms.is_some() {
            scope.need_fetch("`connectTimeoutMs`");
        }
        scope.need_operation(operation::UPDATE);
        scope.define(&self.name, Handle::Subscription);
        Ok(Role { leaves_running: !self.live, ..Role::acts() })
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let (name, session, handle) = (&self.name, &self.session, new_handle("s"));
        world
            .daemon
            .admit(Footprint::Session(session.clone(), Effect::Reads), &world.clock)
            .await?;
        let made = subject.transport().await?;
        if made.typed {
            return self.listen(subject, world).await;
        }
        let request = Subscribe {
            transport: made.transport,
            subscription: handle.clone(),
            session_id: session.clone(),
            last_event_id: self.last_event_id,
            epoch: self.epoch.clone(),
            max_queued: self.max_queued,
            connect_timeout_ms: self.connect_timeout_ms,
        };
        subject.ask("subscribe", Request::Subscribe(request)).await?;
        subject.name_subscription(name, handle, session);
        if !self.live {
            return Ok(());
        }
        if self.attach && subject.wire() == TransportType::AcpWs {
            if subject.awaits_history(session) {
                // The history comes once, on attaching, and a lazy subscription may not be listening yet.
                let enough = Instant::now() + world.clock.left() / 4;
                let flows = |_: &Subscription, own_marker| own_marker || Instant::now() >= enough;
                mark_until(name, subject, world, flows).await?;
            }
            attach(session, subject, world).await?;
        }
        await_flow(name, subject, world).await
    }
}

impl NewSubscription {
    /// A typed client always listens, so this only picks out one session's callbacks.
    async fn listen(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        subject.name_callbacks(&self.name, &self.session)?;
        // On a real daemon only a turn makes updates, and its prompt starts their flow.
        let Some(fake) = world.daemon.fake().ok().filter(|_| self.live) else { return Ok(()) };
        if self.attach {
            fake.attach(&self.session);
        }
        await_flow(&self.name, subject, world).await
    }
}

async fn await_flow(name: &str, subject: &mut UnderTest, world: &mut World) -> Checked {
    mark_until(name, subject, world, |_, own_marker| own_marker).await?;
    match subject.subscription(name)?.end() {
        Some(end) => Err(Failure::new(FailureKind::Ending, flow(name), Actual::End(end.clone()))),
        None => Ok(()),
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Pause(String);

impl SubjectStep for Pause {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_fetch("`pause`");
        scope.handle(&self.0, Some(Handle::Subscription)).map(|()| Role::acts())
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        pause(&self.0, subject, world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Leave(String);

impl SubjectStep for Leave {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.handle(&self.0, Some(Handle::Subscription))?;
        scope.need_fetch("`leave`");
        scope.undefine(&self.0);
        Ok(Role::acts())
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        pause(&self.0, subject, world).await?;
        let subscription = subject.handle(&self.0)?;
        subject.forget(&self.0);
        subject.ask("leave", Request::Leave { subscription }).await.map(drop)
    }
}

/// Stops reading. A pending `next` can't be cancelled, so a marker is sent to answer it.
async fn pause(name: &str, subject: &mut UnderTest, world: &mut World) -> Checked {
    subject.subscription(name)?.stop_at_marker();
    mark_until(name, subject, world, |subscription, _| subscription.is_idle()).await
}

/// Names the session in a request, which is what starts its events on WebSocket. Any outcome will do.
async fn attach(session: &str, subject: &mut UnderTest, world: &mut World) -> Checked {
    let heartbeat = CallRequest::post(format!("/session/{session}/heartbeat"), json!({}));
    let call = calls::send(&heartbeat, subject, world).await?;
    if let Err(RequestError::Broken(how)) =
        world.clock.within("a heartbeat to settle", call.settled).await?.0
    {
        return Err(Failure::broken(&how));
    }
    world.clock.progress();
    Ok(())
}

/// Emits markers until the subscription ends or `done` holds, which is told whether one of them just arrived.
async fn mark_until(
    name: &str,
    subject: &mut UnderTest,
    world: &mut World,
    done: impl Fn(&Subscription, bool) -> bool,
) -> Checked {
    let subscription = subject.subscription(name)?;
    let marker = notes::marker_text(&Uuid::new_v4().simple().to_string());
    let marking = async {
        let (mut round, mut next_marker, mut arrived) = (0, Instant::now(), false);
        while subscription.end().is_none() && !done(subscription, arrived) {
            if Instant::now() >= next_marker {
                let pause = world.daemon.mark(subscription.session(), &marker, round).await?;
                (round, next_marker) = (round + 1, Instant::now() + pause);
            }
            let arrival =
                timeout_at(next_marker, subscription.absorb()).await.unwrap_or(Ok(None))?;
            arrived = arrival.is_some_and(|event| json::mentions(&event, &marker));
            // A flood of events would otherwise keep the deadline from being seen.
            tokio::task::yield_now().await;
        }
        Ok(())
    };
    world.clock.within(flow(name), marking).await?
}

fn flow(name: &str) -> String {
    format!("events to flow to `{name}`")
}
