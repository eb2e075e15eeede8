//! What a case is played on. Steps that act on the daemon get the [`World`]; those that act on the subject also get
//! what is [`UnderTest`], and those of an audit get the harness's own [`Clients`].

mod clients;
mod clock;
mod daemon;
mod link;
pub(crate) mod notes;
mod real;
mod subscription;
mod trace;
mod typed;
mod under_test;
mod world;

pub(crate) use self::clients::{AskedCall, Clients, Member, PendingAnswer, TakenMessage, answered};
pub(crate) use self::clock::Clock;
pub(crate) use self::daemon::{Daemon, PermittedRequest};
pub(crate) use self::link::{DriverLink, new_handle};
pub(crate) use self::real::address::Address;
pub(crate) use self::real::busy::Busy;
pub(crate) use self::real::footprint::{Effect, Footprint};
pub(crate) use self::real::identity::Identity;
pub(crate) use self::real::memory::{MemoryShare, over_limit, parse_relayed};
pub(crate) use self::real::plain_acp::{ACP_PATH, PlainAcp, initialize_params};
pub(crate) use self::real::prompt_guard::{MODEL_FAILED, sends_a_prompt};
pub(crate) use self::real::{
    AGENT, AUDIT_VARIABLES, BYSTANDER_HEADER, RETRY_PAUSES, RealDaemon, Workspace, retry_pause,
};
pub(crate) use self::subscription::{End, EventOrEnd, Subscription, Yielded};
pub(crate) use self::trace::{Lane, TraceLine, Tracer};
pub(crate) use self::under_test::{CallResult, ErrorFuture, PendingCall, UnderTest};
pub(crate) use self::world::{Bind, World};

/// Who talks to the daemon.
pub(crate) enum Actor {
    Subject(Box<UnderTest>),
    Clients(Box<Clients>),
    /// The clients of `serve` are out of the harness's reach.
    Nobody,
}
