//! The daemon's state, in parts. Each part keeps its fields private, and doesn't depend on the
//! whole. Code that changes several parts at once is in `core`.

mod agents;
mod connections;
mod event_log;
mod files;
mod history;
mod mode;
mod permissions;
mod prompts;
mod ring;
mod rules;
mod session;
mod sessions;
mod stream_slot;
mod streams;
mod subscriber;
mod test_turns;
mod tool_call;

pub(crate) use files::TextFile;
pub(crate) use mode::Mode;
pub(crate) use prompts::{Prompt, TurnEnd};
pub(crate) use ring::ResumePoint;
pub(crate) use session::{SavedSession, Session, SessionMetadata};
pub(crate) use stream_slot::WaitingReply;
pub(crate) use streams::Stream;
pub(crate) use subscriber::Subscriber;
pub(crate) use test_turns::StartedTurn;
pub(crate) use tool_call::ToolCall;

use std::sync::{Arc, Mutex, MutexGuard};

use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::journal::{Journal, Trace};
use crate::net::Network;
use crate::{Config, lock};

/// An answer that the script holds back.
type Deferred = Box<dyn FnOnce(&mut DaemonState) + Send>;

/// The state behind its lock, and what can be used without the lock.
#[derive(Clone)]
pub(crate) struct SharedState {
    pub(crate) config: Arc<Config>,
    pub(crate) trace: Arc<Trace>,
    pub(crate) network: Arc<Network>,
    state: Arc<Mutex<DaemonState>>,
}

pub(crate) struct DaemonState {
    pub(crate) host: Host,
    pub(crate) journal: Journal,
    pub(crate) rules: rules::Rules<Deferred>,
    pub(crate) test_turns: test_turns::TestTurns,
    pub(crate) streams: streams::Streams,
    pub(crate) connections: connections::Connections,
    pub(crate) sessions: sessions::Sessions,
    pub(crate) permissions: permissions::Permissions,
    pub(crate) agents: agents::Agents,
    pub(crate) files: files::Files,
}

/// What the daemon runs on, which is fixed at its start.
pub(crate) struct Host {
    pub(crate) config: Arc<Config>,
    pub(crate) trace: Arc<Trace>,
    pub(crate) network: Arc<Network>,
    pub(crate) runtime: Handle,
}

impl SharedState {
    pub(crate) fn new(config: Config) -> Self {
        let trace = Arc::new(Trace::new(config.token.as_deref()));
        let changes = watch::Sender::new(());
        let network = Arc::new(Network::new(&config, trace.clone(), changes.clone()));
        let config = Arc::new(config);
        let host = Host {
            config: config.clone(),
            trace: trace.clone(),
            network: network.clone(),
            runtime: Handle::current(),
        };
        let state = DaemonState {
            host,
            journal: Journal::new(changes),
            rules: rules::Rules::new(),
            test_turns: Default::default(),
            streams: Default::default(),
            connections: Default::default(),
            sessions: Default::default(),
            permissions: Default::default(),
            agents: Default::default(),
            files: Default::default(),
        };
        Self { config, trace, network, state: Arc::new(Mutex::new(state)) }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, DaemonState> {
        lock(&self.state)
    }
}
