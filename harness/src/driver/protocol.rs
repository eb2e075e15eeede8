//! The messages of the driver protocol, version 1. `docs/guide/drivers.md` describes them.

use std::collections::BTreeMap;
use std::fmt;

use daemon_transport::TransportType;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) const VERSION: u32 = 1;
/// The JSON-RPC error code of what a transport threw. Any other code is the driver's own failure.
pub(crate) const THROWN: i64 = 1;
/// The longest line that either side reads.
pub(crate) const MAX_LINE_BYTES: usize = 256 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(
    tag = "method",
    content = "params",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
pub(crate) enum Request {
    Hello { version: u32 },
    Echo { value: Value },
    Create(Create),
    State { transport: String },
    Fetch(Fetch),
    Prompt { transport: String, call: String, session_id: String, request: Value },
    Subscribe(Subscribe),
    Next { subscription: String },
    Abort { target: String },
    Leave { subscription: String },
    Dispose { transport: String },
    Release { transport: String },
    Call { transport: String, call: String, method: String, params: Value },
    Incoming { transport: String },
    Respond(Respond),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Respond {
    pub(crate) request: String,
    /// What the permission handler returns. With `None`, it throws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) result: Option<Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Create {
    pub(crate) transport: String,
    #[serde(rename = "type")]
    pub(crate) kind: TransportType,
    pub(crate) base_url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) via: Option<Via>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) probe_timeout_ms: Option<u64>,
    /// Asks for a typed client.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) typed: bool,
}

impl Create {
    pub(crate) fn plain(transport: String, kind: TransportType, base_url: &str) -> Self {
        Self {
            transport,
            kind,
            base_url: base_url.into(),
            token: None,
            via: None,
            probe_timeout_ms: None,
            typed: false,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Fetch {
    pub(crate) transport: String,
    pub(crate) call: String,
    pub(crate) method: String,
    pub(crate) url: String,
    #[serde(default)]
    pub(crate) headers: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) timeout_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) aborted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) discard_body: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) read_headers: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Subscribe {
    pub(crate) transport: String,
    pub(crate) subscription: String,
    pub(crate) session_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_event_id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) epoch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_queued: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) connect_timeout_ms: Option<u64>,
}

/// How to get a transport, other than by constructing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Via {
    Negotiate,
    AutoReconnect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Feature {
    Negotiate,
    AutoReconnect,
    Client,
    Epoch,
    /// A feature from a later version of the protocol.
    #[serde(other)]
    Unknown,
}

impl Feature {
    pub(crate) const ALL: [Self; 4] =
        [Self::Negotiate, Self::AutoReconnect, Self::Client, Self::Epoch];
}

impl From<Via> for Feature {
    fn from(via: Via) -> Self {
        match via {
            Via::Negotiate => Self::Negotiate,
            Via::AutoReconnect => Self::AutoReconnect,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) version: u32,
    pub(crate) name: String,
    pub(crate) transports: Vec<TransportType>,
    #[serde(default)]
    pub(crate) features: Vec<Feature>,
    /// What a typed client has in place of `fetch`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) operations: Option<Vec<String>>,
    /// The origin of the web page in which the subject runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<String>,
    /// Whether the driver has the method `echo`.
    #[serde(default)]
    pub(crate) echo: bool,
}

impl Hello {
    /// A driver that lists no operations has `fetch` alone.
    pub(crate) fn has(&self, wanted: &str) -> bool {
        match &self.operations {
            Some(operations) => operations.iter().any(|operation| operation == wanted),
            None => wanted == operation::FETCH,
        }
    }
}

/// The operations that the harness knows by name.
pub(crate) mod operation {
    pub(crate) const FETCH: &str = "fetch";
    /// Every typed client has this one.
    pub(crate) const INITIALIZE: &str = "initialize";
    pub(crate) const UPDATE: &str = "session/update";
    pub(crate) const PERMISSION: &str = "session/request_permission";
    pub(crate) const EXTENSIONS: &str = "_*";
    pub(crate) const CLOSED: &str = "closed";

    /// All that a case can need, and the daemon's own methods outside ACP's schema.
    pub(crate) fn all() -> Vec<String> {
        let named = [FETCH, UPDATE, PERMISSION, EXTENSIONS, CLOSED];
        let mut all =
            Vec::from_iter(crate::contract::acp_schema::methods().chain(named).map(String::from));
        let table = fake_daemon::Op::table();
        let methods = table.iter().filter_map(|op| op["method"].as_str());
        all.extend(methods.filter(|name| !name.starts_with('_')).map(String::from));
        all.sort();
        all.dedup();
        all
    }
}

/// The result of `call`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Called {
    #[serde(flatten)]
    pub(crate) reply: RpcReply,
    /// How many callbacks came before it.
    pub(crate) heard: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RpcReply {
    Result(Value),
    Error(Value),
}

/// The result of `incoming`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected {\"method\", \"params\"} or {\"closed\": true}")]
pub(crate) enum Incoming {
    Callback {
        method: String,
        params: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        request: Option<String>,
    },
    Closed {
        closed: bool,
    },
}

/// The result of `state`. Values may have any type, so that a wrong one is blamed on the client and not the driver.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    #[serde(rename = "type")]
    pub(crate) kind: Value,
    pub(crate) supports_replay: Value,
    pub(crate) connected: Value,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Response {
    pub(crate) status: i64,
    pub(crate) ok: bool,
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) body: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) read: Option<BTreeMap<String, Option<String>>>,
}

/// What a transport threw.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Thrown {
    pub(crate) kind: ThrownKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<i64>,
    /// Travels as the JSON-RPC error's `message`, beside the rest in its `data`.
    #[serde(skip)]
    pub(crate) message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ThrownKind {
    Closed,
    Aborted,
    Timeout,
    Http,
    Other,
}

impl fmt::Display for Thrown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an error of kind `{}`", crate::util::json::name_of(&self.kind))?;
        if let Some(status) = self.status {
            write!(f, " with status {status}")?;
        }
        write!(f, " ({})", self.message)
    }
}
