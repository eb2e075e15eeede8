//! One client of the SDK, called by ACP's method names.

use std::collections::HashMap;
use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use agent_client_protocol::v1::{ConnectionTo, Responder, schema};
use agent_client_protocol::{self as acp, Agent, JsonRpcMessage, JsonRpcRequest, JsonRpcResponse};
use agent_client_protocol_http::HttpClient;
use http::header::{AUTHORIZATION, HeaderMap};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::task::JoinSet;

/// The result of a call to the client, or its error.
pub type Outcome<T = Value> = Result<T, Box<dyn Error + Send + Sync>>;
/// A call that the client has accepted, and not yet finished.
pub type Pending = acp::BoxFuture<'static, Result<Value, acp::Error>>;
pub type Handler = Responder<schema::RequestPermissionResponse>;
type Function = fn(&ConnectionTo<Agent>, &str, &Value) -> Outcome<Pending>;

/// The stable methods of the agent, each with the SDK's type for it.
const FUNCTIONS: &[(&str, Function)] = &[
    ("initialize", request::<schema::InitializeRequest>),
    ("authenticate", request::<schema::AuthenticateRequest>),
    ("logout", request::<schema::LogoutRequest>),
    ("session/new", request::<schema::NewSessionRequest>),
    ("session/load", request::<schema::LoadSessionRequest>),
    ("session/resume", request::<schema::ResumeSessionRequest>),
    ("session/list", request::<schema::ListSessionsRequest>),
    ("session/close", request::<schema::CloseSessionRequest>),
    ("session/delete", request::<schema::DeleteSessionRequest>),
    ("session/set_mode", request::<schema::SetSessionModeRequest>),
    ("session/set_config_option", request::<schema::SetSessionConfigOptionRequest>),
    ("session/prompt", request::<schema::PromptRequest>),
    ("session/cancel", cancel),
    ("_*", request::<acp::UntypedMessage>),
];

pub fn operations() -> Vec<&'static str> {
    let callbacks = ["session/update", "session/request_permission", "closed"];
    FUNCTIONS.iter().map(|(method, _)| *method).chain(callbacks).collect()
}

fn request<R: JsonRpcRequest>(
    agent: &ConnectionTo<Agent>,
    method: &str,
    params: &Value,
) -> Outcome<Pending> {
    let sent = agent.send_request(R::parse_message(method, params)?);
    let method = method.to_owned();
    Ok(Box::pin(async move { sent.block_task().await?.into_json(&method) }))
}

fn cancel(agent: &ConnectionTo<Agent>, method: &str, params: &Value) -> Outcome<Pending> {
    agent.send_notification(schema::CancelNotification::parse_message(method, params)?)?;
    Ok(Box::pin(async { Ok(Value::Null) }))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Endpoint {
    r#type: String,
    base_url: String,
    token: Option<String>,
}

impl Endpoint {
    fn transport(&self) -> Outcome<HttpClient> {
        let scheme = if self.r#type == "acp-ws" { "ws" } else { "http" };
        let mut headers = HeaderMap::new();
        if let Some(token) = &self.token {
            headers.insert(AUTHORIZATION, format!("Bearer {token}").parse()?);
        }
        let builder = HttpClient::builder(self.base_url.replacen("http", scheme, 1));
        Ok(builder.configure_http(|http| http.default_headers(headers)).build()?)
    }
}

/// The callbacks that a client has made.
struct Callbacks {
    heard: AtomicU64,
    queue: mpsc::UnboundedSender<Value>,
    unread: tokio::sync::Mutex<mpsc::UnboundedReceiver<Value>>,
    handlers: Mutex<HashMap<String, Handler>>,
}

impl Callbacks {
    fn hear(&self, message: &impl JsonRpcMessage, handler: Option<Handler>) -> acp::Result<()> {
        static HANDLERS_MADE: AtomicU64 = AtomicU64::new(0);
        let (method, params) = message.to_untyped_message()?.into_parts();
        let mut callback = json!({"method": method, "params": params});
        if let Some(handler) = handler {
            let request = format!("r{}", HANDLERS_MADE.fetch_add(1, Relaxed));
            callback["request"] = json!(request);
            self.handlers.lock().unwrap().insert(request, handler);
        }
        self.heard.fetch_add(1, Relaxed);
        self.queue.send(callback).map_err(acp::Error::into_internal_error)
    }
}

/// One SDK client. Dropping it aborts its tasks.
pub struct Subject {
    pub tasks: JoinSet<()>,
    endpoint: Endpoint,
    agent: Option<ConnectionTo<Agent>>,
    callbacks: Arc<Callbacks>,
    disposed: Arc<Notify>,
}

impl Subject {
    pub fn new(endpoint: Endpoint) -> Self {
        let (queue, unread) = mpsc::unbounded_channel();
        let callbacks = Arc::new(Callbacks {
            heard: 0.into(),
            queue,
            unread: unread.into(),
            handlers: Mutex::default(),
        });
        Self { tasks: JoinSet::new(), endpoint, agent: None, callbacks, disposed: Arc::default() }
    }

    /// Starts the call now, so that calls keep their order, and returns a future of its result.
    pub async fn call(
        &mut self,
        method: &str,
        params: &Value,
    ) -> Outcome<impl Future<Output = Outcome> + use<>> {
        let operation = if method.starts_with('_') { "_*" } else { method };
        let (_, function) =
            FUNCTIONS.iter().find(|(name, _)| *name == operation).ok_or("no such function")?;
        let agent = self.connect().await?;
        let pending = function(&agent, method, params)?;
        let callbacks = self.callbacks.clone();
        Ok(async move {
            let outcome = pending.await;
            let heard = callbacks.heard.load(Relaxed);
            match outcome {
                Ok(result) => Ok(json!({"result": result, "heard": heard})),
                // The SDK's own failures have the shape of a JSON-RPC error, but carry a mark.
                Err(error)
                    if acp::is_connection_terminated(&error)
                        || acp::is_incoming_transport_closed(&error) =>
                {
                    Err(format!("{}: {:?}", error.message, agent.termination()).into())
                }
                Err(error) => Ok(json!({"error": error, "heard": heard})),
            }
        })
    }

    pub fn incoming(&self) -> impl Future<Output = Outcome> + use<> {
        let callbacks = self.callbacks.clone();
        async move { Ok(callbacks.unread.lock().await.recv().await.ok_or("no more callbacks")?) }
    }

    pub fn take_handler(&self, request: &str) -> Option<Handler> {
        self.callbacks.handlers.lock().unwrap().remove(request)
    }

    /// The SDK closes a connection when the function given to `connect_with` returns.
    pub async fn dispose(&mut self) -> Outcome<impl Future<Output = Outcome> + use<>> {
        self.disposed.notify_one();
        let agent = self.connect().await?;
        Ok(async move {
            agent.terminated().await;
            Ok(json!({}))
        })
    }

    /// Doesn't wait for the network: the SDK queues what is sent until it has connected.
    async fn connect(&mut self) -> Outcome<ConnectionTo<Agent>> {
        if let Some(agent) = &self.agent {
            return Ok(agent.clone());
        }
        let (updates, requests) = (self.callbacks.clone(), self.callbacks.clone());
        let (disposed, queue) = (self.disposed.clone(), self.callbacks.queue.clone());
        let (give, agent) = oneshot::channel();
        let connection = acp::Client
            .v1()
            .on_receive_notification(
                async move |update: schema::SessionNotification, _| updates.hear(&update, None),
                acp::on_receive_notification!(),
            )
            .on_receive_request(
                async move |request: schema::RequestPermissionRequest, handler, _| {
                    requests.hear(&request, Some(handler))
                },
                acp::on_receive_request!(),
            )
            .connect_with(self.endpoint.transport()?, async move |agent: ConnectionTo<Agent>| {
                let _ = give.send(agent);
                disposed.notified().await;
                Ok(())
            });
        self.tasks.spawn(async move {
            if let Err(error) = connection.await {
                eprintln!("the connection ended: {error}");
            }
        });
        let agent = agent.await?;
        self.agent = Some(agent.clone());
        // A separate task, since a panic in the SDK ends the connection's task.
        let watched = agent.clone();
        self.tasks.spawn(async move {
            watched.terminated().await;
            let _ = queue.send(json!({"closed": true}));
        });
        Ok(agent)
    }
}

/// Makes a handler return `result`, or fail.
pub fn respond(handler: Handler, result: Option<Value>) -> Outcome {
    let sent = match result {
        Some(result) => {
            let response = JsonRpcResponse::from_json(handler.method(), result)?;
            handler.respond(response)
        }
        None => handler.respond_with_internal_error("the handler failed"),
    };
    // The handler has returned, even if the connection is gone.
    if let Err(error) = sent {
        eprintln!("the response was not sent: {error}");
    }
    Ok(json!({}))
}
