//! What waits on one ACP connection: calls, subscribers, streams and the daemon's requests.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use daemon_transport::{BoxFuture, CancellationToken, DaemonEvent, Error};
use futures::future::Shared;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::cursor::Cursor;

#[derive(Default)]
pub(super) struct ConnState {
    pub(super) death: Option<Error>,
    pub(super) disposed: bool,
    pub(super) never_opened: bool,
    pub(super) last_serial: u64,
    pub(super) pending: BTreeMap<u64, PendingCall>,
    pub(super) subscribers: Vec<Subscriber>,
    pub(super) streams: HashMap<String, SessionStream>,
    pub(super) permissions: Vec<OpenPermission>,
    /// Maps the id of a request from the daemon to the session on whose stream it came.
    pub(super) request_streams: HashMap<Value, String>,
    pub(super) cookies: BTreeMap<String, String>,
    // Only bugs use the fields below.
    pub(super) newest_session: Option<String>,
    pub(super) marked_sessions: HashSet<String>,
    pub(super) sessions: Vec<String>,
    pub(super) has_cancelled: bool,
    pub(super) is_between_turns: bool,
    pub(super) free_id: Option<u64>,
    pub(super) last_call: Option<tokio::time::Instant>,
    stranded: Vec<Box<dyn Send>>,
}

impl ConnState {
    /// Keeps `value` alive but unused, so that whoever waits on it hangs.
    pub(super) fn strand(&mut self, value: impl Send + 'static) {
        self.stranded.push(Box::new(value));
    }

    pub(super) fn strand_calls(&mut self, spared: usize) {
        while self.pending.len() > spared {
            let call = self.pending.pop_last();
            self.strand(call);
        }
    }

    pub(super) fn strand_subscribers(&mut self) {
        let subscribers = std::mem::take(&mut self.subscribers);
        self.strand(subscribers);
    }
}

/// An open permission request of the daemon's.
#[derive(Clone)]
pub(super) struct OpenPermission {
    pub(super) request: Value,
    /// Its JSON-RPC id.
    pub(super) id: Value,
    pub(super) session: Value,
}

pub(super) struct PendingCall {
    pub(super) method: &'static str,
    /// The session on whose stream the reply is due.
    pub(super) stream: Option<String>,
    pub(super) acknowledged: bool,
    pub(super) caller: oneshot::Sender<Result<Value, Error>>,
}

/// The last item of a subscription, which follows all that is queued.
pub(super) type FinalItem = Arc<OnceLock<Result<DaemonEvent, Error>>>;

pub(super) struct Subscriber {
    pub(super) serial: u64,
    pub(super) session: String,
    pub(super) queue: mpsc::Sender<DaemonEvent>,
    pub(super) last: FinalItem,
    /// During a replay that another subscriber asked for, events up to this id are skipped.
    pub(super) skip_up_to: Option<u64>,
    /// Whether to skip the next `replay_complete`, which ends another subscriber's replay.
    pub(super) skips_marker: bool,
}

impl Subscriber {
    pub(super) fn wants(&mut self, event: &DaemonEvent) -> bool {
        match event.event_type() {
            "replay_complete" => {
                self.skip_up_to = None;
                !std::mem::take(&mut self.skips_marker)
            }
            _ => event.id().is_none() || event.id() > self.skip_up_to,
        }
    }
}

pub(super) type Opened = Shared<BoxFuture<'static, Result<(), Error>>>;

pub(super) struct SessionStream {
    pub(super) serial: u64,
    pub(super) opened: Opened,
    pub(super) cursor: Cursor,
    pub(super) close: CancellationToken,
}
