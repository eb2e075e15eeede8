//! What a case is played on. Every step gets the [`World`]. A client's step also gets that client, from the [`Actors`].

mod clients;
mod clock;
mod daemon;
mod link;
pub(crate) mod notes;
mod program;
mod real;
mod subscription;
mod trace;
mod typed;
mod under_test;
mod world;

pub(crate) use self::clients::{AskedCall, Clients, Member, PendingAnswer, TakenMessage, answered};
pub(crate) use self::clock::Clock;
pub(crate) use self::daemon::{AGENT, CAPABILITIES, DAEMON_VARIABLES, Daemon, PermittedRequest};
pub(crate) use self::link::{DriverLink, new_handle};
pub(crate) use self::program::{Ending, Program};
pub(crate) use self::real::address::Address;
pub(crate) use self::real::busy::Busy;
pub(crate) use self::real::footprint::{Effect, Footprint};
pub(crate) use self::real::identity::Identity;
pub(crate) use self::real::memory::{MemoryShare, over_limit, parse_relayed};
pub(crate) use self::real::plain_acp::{ACP_PATH, PlainAcp, initialize_params};
pub(crate) use self::real::prompt_guard::{MODEL_FAILED, sends_a_prompt};
pub(crate) use self::real::{BYSTANDER_HEADER, RETRY_PAUSES, RealDaemon, Workspace, retry_pause};
pub(crate) use self::subscription::{End, EventOrEnd, Subscription, Yielded};
pub(crate) use self::trace::{Lane, TraceLine, Tracer};
pub(crate) use self::under_test::{CallResult, ErrorFuture, PendingCall, UnderTest};
pub(crate) use self::world::{Bind, World};

/// The clients that take part in a case. `serve` has none, since its clients are out of the harness's reach.
#[derive(Default)]
pub(crate) struct Actors {
    pub(crate) subject: Option<UnderTest>,
    pub(crate) program: Option<Program>,
    pub(crate) clients: Option<Clients>,
}
