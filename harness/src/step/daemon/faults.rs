//! Steps that disturb the network, or make the fake lose what it had.

use fake_daemon::{Channel, Cut, Framing, Reach};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::failure::{Checked, Failure};
use crate::stage::World;
use crate::step::{Role, StepScope, WorldStep};

impl WorldStep for Framing {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.fake().map(|fake| fake.set_framing(*self))
    }
}

impl WorldStep for Reach {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.fake().map(|fake| fake.set_reachable(*self))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sever {
    how: Cut,
    /// All sockets by default.
    pub(super) channel: Option<Channel>,
    /// Only this session's streams.
    session: Option<String>,
    /// A conforming transport may have no such socket open, so it is no fault if none is.
    #[serde(default)]
    pub(super) optional: bool,
}

impl WorldStep for Sever {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_event_stream();
        scope.script(Role { ends_sockets: true, ..Role::acts() })
    }

    async fn play(&self, world: &mut World) -> Checked {
        let (channel, session) = (self.channel.unwrap_or(Channel::All), self.session.as_deref());
        if let Some(session) = session {
            world.daemon.expect_known(session)?;
        }
        within_deadline(
            "end the sockets",
            world.daemon.fake()?.sever(channel, session, self.how),
            world,
        )
        .await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Restart;

impl WorldStep for Restart {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role { ends_sockets: true, ..Role::acts() })
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.note_unloading();
        within_deadline("restart", world.daemon.fake()?.restart(), world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Kill;

impl WorldStep for Kill {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role { ends_sockets: true, ..Role::acts() })
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.note_unloading();
        world.daemon.fake().map(|fake| fake.kill_agent())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Expire;

impl WorldStep for Expire {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.note_unloading();
        world.daemon.fake().map(|fake| fake.expire())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct ShutDown;

impl WorldStep for ShutDown {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role { ends_sockets: true, ..Role::acts() })
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.note_unloading();
        within_deadline("shut down", world.daemon.fake()?.shut_down(), world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Forget;

impl WorldStep for Forget {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.daemon.fake().map(|fake| fake.forget_connections())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Lapse;

impl WorldStep for Lapse {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.script(Role::acts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let fake = world.daemon.fake()?;
        // A transport may close a stream and open another; only one that leaves it closed loses the session.
        world.clock.window().await;
        world
            .clock
            .watch(fake.changes(), || usize::from(fake.open(Channel::SessionStream) == 0))
            .await;
        fake.lapse();
        Ok(())
    }
}

/// Waits for an action of the fake. It depends on no client, so a timeout is the harness's fault.
async fn within_deadline<T>(what: &str, work: impl Future<Output = T>, world: &World) -> Checked {
    let done = world.clock.until_deadline(work).await.map(drop);
    done.ok_or_else(|| Failure::harness(format_args!("the fake daemon didn't {what} in time")))
}
