//! The daemon itself, the same for every wire.
//!
//! All of it is one synchronous state machine behind one lock, so frames are queued in the order in
//! which things happened, and nothing depends on the scheduler.

mod agents;
mod catalog;
mod connections;
mod delivery;
mod directed;
mod files;
mod history;
mod lifecycle;
mod model;
mod permissions;
mod reply;
mod request;
mod ring;
mod rules;
mod sessions;
mod status;
mod streams;
mod turns;

pub(crate) use directed::Cue;
pub(crate) use reply::{Content, Exchange, HttpReply, Reply};
pub(crate) use request::{Outcome, Refusal, Request};
pub(crate) use ring::Cursor;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::journal::{Journal, Trace};
use crate::net::{Receipt, Socket};
use crate::{Config, Framing, Op, Reach, lock};

/// The folder that the daemon claims to serve.
const WORKSPACE: &str = "/workspace";

#[derive(Clone)]
pub(crate) struct Shared {
    pub(crate) config: Arc<Config>,
    pub(crate) trace: Arc<Trace>,
    state: Arc<Mutex<State>>,
}

impl Shared {
    pub(crate) fn new(config: Config) -> Self {
        let trace = Arc::new(Trace::new(config.token.as_deref()));
        let config = Arc::new(config);
        let state = State {
            config: config.clone(),
            trace: trace.clone(),
            runtime: Handle::current(),
            journal: Journal::default(),
            changes: watch::Sender::new(()),
            rules: rules::Rules::default(),
            directed: directed::Directed::default(),
            framing: Framing::default(),
            reach: Reach::Up,
            accepted: 0,
            serial: 0,
            sockets: BTreeMap::new(),
            streams: BTreeMap::new(),
            receipts: Vec::new(),
            connections: BTreeMap::new(),
            sessions: BTreeMap::new(),
            saved: BTreeMap::new(),
            shared_session: None,
            permissions: BTreeMap::new(),
            agents: agents::Agents::default(),
            files: files::Files::default(),
        };
        Self { config, trace, state: Arc::new(Mutex::new(state)) }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

pub(crate) struct State {
    config: Arc<Config>,
    pub(crate) trace: Arc<Trace>,
    runtime: Handle,
    pub(crate) journal: Journal,
    pub(crate) changes: watch::Sender<()>,
    pub(crate) rules: rules::Rules,
    pub(crate) directed: directed::Directed,
    framing: Framing,
    reach: Reach,
    pub(crate) accepted: usize,
    /// Numbers requests. A stream goes by the serial of the request that opened it.
    serial: u64,
    sockets: BTreeMap<usize, Arc<Socket>>,
    streams: BTreeMap<u64, streams::Stream>,
    /// For the 202s that the client may not have read yet.
    receipts: Vec<Receipt>,
    connections: BTreeMap<String, connections::Connection>,
    sessions: BTreeMap<String, sessions::Session>,
    /// Prompted sessions that are no longer loaded: what the real daemon has on disk.
    saved: BTreeMap<String, sessions::Saved>,
    /// The session that `POST /session` hands to everyone.
    shared_session: Option<String>,
    permissions: BTreeMap<String, permissions::Permission>,
    agents: agents::Agents,
    files: files::Files,
}

impl State {
    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub(crate) fn changed(&self) {
        self.changes.send_replace(());
    }

    /// Performs an operation that isn't plumbing, and replies.
    pub(crate) fn perform(&mut self, request: &Request, reply: Reply) {
        let outcome = match request.op {
            Op::Prompt => return self.prompt(request, reply),
            Op::Cancel => return self.cancel(request, reply),
            Op::Vote => return self.vote(request, reply),
            Op::CreateAgent | Op::DeleteAgent => return self.change_agents(request, reply),
            Op::UpdateMetadata => return self.update_metadata(request, reply),
            Op::SetModel => return self.set_model(request, reply),
            Op::Health => Ok(json!({"status": "ok"})),
            Op::Capabilities => Ok(status::capabilities(&self.config)),
            Op::NewSession => self.new_session(request),
            Op::LoadSession | Op::ResumeSession => self.load_session(request),
            Op::CloseSession => self.close_session(request),
            Op::RemovePendingPrompt => self.remove_prompt(request),
            Op::Heartbeat => self.heartbeat(request),
            Op::Recap => self.recap(request),
            Op::Btw => self.btw(request),
            Op::Shell => self.shell(request),
            Op::Context => self.context(request),
            Op::ContextUsage => self.context_usage(request),
            Op::ListSessions => self.list_sessions(request),
            Op::ListAgents => Ok(self.agents.list()),
            Op::GetAgent => self.agents.get(request),
            Op::ReadFile => self.files.read(request),
            Op::ReadFileBytes => self.files.read_bytes(request),
            Op::WriteFile => self.files.write(request),
            Op::Stat => self.files.stat(request),
            Op::ListDirectory => self.files.list(request),
            Op::Glob => self.files.glob(request),
            Op::McpTools => status::mcp_tools(request),
            // The wires deal with plumbing, so only an ACP method can end up here.
            Op::Initialize
            | Op::Upgrade
            | Op::ConnectionStream
            | Op::Events
            | Op::Disconnect
            | Op::Unknown => {
                let method = request.text("method").unwrap_or("initialize");
                Err(Refusal::new(404, format!("Unknown method: {method}")).rpc_code(-32601))
            }
        };
        self.reply(reply, outcome);
    }
}

fn uuid() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Copies the fields of one JSON object into another.
fn merged(mut base: serde_json::Value, more: serde_json::Value) -> serde_json::Value {
    if let (Some(base), serde_json::Value::Object(more)) = (base.as_object_mut(), more) {
        base.extend(more);
    }
    base
}
