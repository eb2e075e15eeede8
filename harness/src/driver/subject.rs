//! What is being judged: Rust transports, or a typed Rust client.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use daemon_transport::{
    AcpClient, AcpHttpTransport, AcpWsTransport, AgentMessage, AutoReconnectTransport, BoxFuture,
    CancellationToken, DaemonClient, DaemonTransport, Endpoint, Error, FetchOptions, JsonText,
    RestSseTransport, TransportType,
};
use futures::FutureExt;
use serde_json::Value;

use super::protocol::{self, Feature, Hello, operation};
use super::{Callbacks, TypedClient};

pub(crate) type SharedTransport = Arc<dyn DaemonTransport>;
type Make = dyn Fn(Endpoint) -> SharedTransport + Send + Sync;
type Negotiate = dyn Fn(Endpoint, Option<Duration>) -> BoxFuture<'static, Result<SharedTransport, Error>>
    + Send
    + Sync;
type Wrap = dyn Fn(Endpoint, TransportType) -> SharedTransport + Send + Sync;
type Prompt = dyn Fn(PromptCall) -> BoxFuture<'static, Result<Value, Error>> + Send + Sync;
type MakeTyped = dyn Fn(Endpoint, TransportType, Callbacks) -> Box<dyn TypedClient> + Send + Sync;

pub(crate) const ACP_WIRES: [TransportType; 2] = [TransportType::AcpHttp, TransportType::AcpWs];
/// The methods of an agent in version 1 of ACP.
const AGENT_METHODS: [&str; 14] = [
    "initialize",
    "authenticate",
    "logout",
    "session/new",
    "session/load",
    "session/resume",
    "session/fork",
    "session/list",
    "session/close",
    "session/delete",
    "session/prompt",
    "session/cancel",
    "session/set_mode",
    "session/set_config_option",
];

/// What is to be judged: Rust transports with their optional features, a typed client, or both.
#[derive(Clone)]
pub struct Subject {
    name: String,
    pub(crate) transports: BTreeMap<TransportType, Arc<Make>>,
    pub(crate) negotiate: Option<Arc<Negotiate>>,
    pub(crate) auto_reconnect: Option<Arc<Wrap>>,
    pub(crate) prompt: Option<Arc<Prompt>>,
    epochs: bool,
    pub(crate) typed: Option<TypedOffer>,
}

#[derive(Clone)]
pub(crate) struct TypedOffer {
    pub(crate) wires: Vec<TransportType>,
    pub(crate) make: Arc<MakeTyped>,
    operations: Vec<String>,
}

/// One use of a client's `prompt`, as [`Subject::client`] receives it.
#[non_exhaustive]
pub struct PromptCall {
    /// Where the daemon is.
    pub endpoint: Endpoint,
    /// The transport for the client to use.
    pub transport: Arc<dyn DaemonTransport>,
    /// The session to prompt.
    pub session_id: String,
    /// The body of `POST /session/:id/prompt`.
    pub request: Value,
    /// Cancelled when the prompt is aborted.
    pub cancel: CancellationToken,
}

impl Subject {
    /// A subject with no transports yet. Cases for transports and features that it lacks are skipped.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            transports: BTreeMap::new(),
            negotiate: None,
            auto_reconnect: None,
            prompt: None,
            epochs: false,
            typed: None,
        }
    }

    /// The reference client, with all three transports, all features, and its typed client.
    pub fn reference() -> Self {
        Self::new("daemon-transport")
            .transport(TransportType::Rest, RestSseTransport::new)
            .transport(TransportType::AcpHttp, AcpHttpTransport::new)
            .transport(TransportType::AcpWs, AcpWsTransport::new)
            .negotiate(daemon_transport::negotiate)
            .auto_reconnect(AutoReconnectTransport::new)
            .client(reference_prompt)
            .epochs()
            .typed(ACP_WIRES, typed_reference)
    }

    /// The reference client's `AcpClient` alone, on both ACP wires.
    pub fn typed_reference() -> Self {
        Self::new("daemon-transport-typed").typed(ACP_WIRES, typed_reference)
    }

    /// Adds a typed client for these ACP wires, with every operation. `make` is called in a Tokio runtime.
    ///
    /// Beside transports, it plays only the cases that they can't, and needs each of their ACP wires.
    #[must_use]
    pub fn typed<T: TypedClient + 'static>(
        self,
        wires: impl IntoIterator<Item = TransportType>,
        make: impl Fn(Endpoint, TransportType, Callbacks) -> T + Send + Sync + 'static,
    ) -> Self {
        use operation::{CLOSED, EXTENSIONS, PERMISSION, UPDATE};
        let operations = AGENT_METHODS.into_iter().chain([EXTENSIONS, UPDATE, PERMISSION, CLOSED]);
        let typed = TypedOffer {
            wires: wires.into_iter().collect(),
            make: Arc::new(move |endpoint, wire, to| Box::new(make(endpoint, wire, to))),
            operations: operations.map(Into::into).collect(),
        };
        Self { typed: Some(typed), ..self }
    }

    /// After [`typed`](Self::typed), says which operations the client has, if not all. `docs/guide/drivers.md` names them. Cases that need others
    /// are skipped.
    #[must_use]
    pub fn operations(mut self, operations: impl IntoIterator<Item = impl Into<String>>) -> Self {
        if let Some(typed) = &mut self.typed {
            typed.operations = operations.into_iter().map(Into::into).collect();
        }
        self
    }

    /// Adds the transport for one wire. `make` is called in a Tokio runtime, at least once for each case.
    #[must_use]
    pub fn transport<T: DaemonTransport + 'static>(
        mut self,
        kind: TransportType,
        make: impl Fn(Endpoint) -> T + Send + Sync + 'static,
    ) -> Self {
        self.transports.insert(kind, Arc::new(move |endpoint| Arc::new(make(endpoint))));
        self
    }

    /// Declares `negotiate`. The function also gets the probe's timeout, if the scenario sets one.
    #[must_use]
    pub fn negotiate<F>(
        mut self,
        negotiate: impl Fn(Endpoint, Option<Duration>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Arc<dyn DaemonTransport>, Error>> + Send + 'static,
    {
        self.negotiate =
            Some(Arc::new(move |endpoint, timeout| negotiate(endpoint, timeout).boxed()));
        self
    }

    /// Declares `auto-reconnect`. The function also gets the type to start on and to prefer.
    #[must_use]
    pub fn auto_reconnect<T: DaemonTransport + 'static>(
        mut self,
        wrap: impl Fn(Endpoint, TransportType) -> T + Send + Sync + 'static,
    ) -> Self {
        self.auto_reconnect =
            Some(Arc::new(move |endpoint, preferred| Arc::new(wrap(endpoint, preferred))));
        self
    }

    /// Declares `client`. The function runs a whole turn, and returns at least `{"stopReason": …}`.
    #[must_use]
    pub fn client<F>(mut self, prompt: impl Fn(PromptCall) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Value, Error>> + Send + 'static,
    {
        self.prompt = Some(Arc::new(move |call| prompt(call).boxed()));
        self
    }

    /// Declares `epoch`: the transports send `SubscribeOptions::epoch` with a cursor, and tell a stream's own through
    /// `SubscribeOptions::report_epoch` or `DaemonEvent::epoch`.
    #[must_use]
    pub fn epochs(self) -> Self {
        Self { epochs: true, ..self }
    }

    pub(crate) fn hello(&self) -> Hello {
        let features = [
            self.negotiate.as_ref().map(|_| Feature::Negotiate),
            self.auto_reconnect.as_ref().map(|_| Feature::AutoReconnect),
            self.prompt.as_ref().map(|_| Feature::Client),
            self.epochs.then_some(Feature::Epoch),
        ];
        let typed_wires = self.typed.iter().flat_map(|typed| &typed.wires);
        let transports = BTreeSet::from_iter(self.transports.keys().chain(typed_wires).copied());
        let operations = self.typed.as_ref().map(|typed| {
            let fetch = (!self.transports.is_empty()).then(|| operation::FETCH.into());
            typed.operations.iter().cloned().chain(fetch).collect()
        });
        Hello {
            origin: None,
            echo: true,
            version: protocol::VERSION,
            name: self.name.clone(),
            transports: transports.into_iter().collect(),
            features: features.into_iter().flatten().collect(),
            operations,
        }
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subject").field(&self.hello()).finish()
    }
}

async fn reference_prompt(call: PromptCall) -> Result<Value, Error> {
    let unreadable = |cause: serde_json::Error| Error::other(cause.to_string());
    let mut options = FetchOptions::default();
    options.cancel = Some(call.cancel);
    let client = DaemonClient::with_transport(call.endpoint, call.transport);
    let result = client
        .prompt(
            &call.session_id,
            serde_json::from_value(call.request).map_err(unreadable)?,
            options,
        )
        .await?;
    serde_json::to_value(result).map_err(unreadable)
}

fn typed_reference(endpoint: Endpoint, wire: TransportType, callbacks: Callbacks) -> AcpClient {
    let on_message = move |message| match message {
        AgentMessage::Update(params) => callbacks.update(params),
        AgentMessage::Permission(params, responder) => {
            let answer = callbacks.permission(params);
            tokio::spawn(async { answer.await.map(|result| responder.respond(Ok(result))) });
        }
        AgentMessage::Closed(_) => callbacks.closed(),
        _ => {}
    };
    match wire {
        TransportType::AcpWs => AcpClient::websocket(endpoint, on_message),
        _ => AcpClient::http(endpoint, on_message),
    }
}

impl TypedClient for AcpClient {
    fn call<'a>(
        &'a self,
        method: &'a str,
        params: JsonText,
    ) -> BoxFuture<'a, Result<Result<JsonText, JsonText>, Error>> {
        Box::pin(async move {
            match method {
                "session/cancel" => self.notify(method, params).await?,
                _ => return self.call(method, params).await,
            }
            Ok(Ok(Value::Null.into()))
        })
    }

    fn close(&self) {
        self.close();
    }
}
