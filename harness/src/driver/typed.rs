//! What a typed Rust client offers to the driver, and how its callbacks are kept for the runner.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use daemon_transport::{BoxFuture, Error, JsonText};
use fake_daemon::json;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::RequestError;
use super::protocol::{Called, Incoming, RpcReply, operation};
use crate::util::lock::lock;

/// A client that has ACP's methods in place of `fetch`, for [`Subject::typed`](crate::Subject::typed).
pub trait TypedClient: Send + Sync {
    /// Calls the client's own function for `method`, and returns the `result`, or the JSON-RPC `error`. A notification's
    /// result is null. The first call is `initialize`: connect then.
    fn call<'a>(
        &'a self,
        method: &'a str,
        params: JsonText,
    ) -> BoxFuture<'a, Result<Result<JsonText, JsonText>, Error>>;

    /// Closes the client. It may be called twice, and before any call.
    fn close(&self);
}

/// Where a [`TypedClient`] reports its callbacks, as it makes them.
#[derive(Clone)]
pub struct Callbacks(Arc<CallbackQueue>);

struct CallbackQueue {
    queue: mpsc::UnboundedSender<Callback>,
    heard: AtomicUsize,
    handlers: Mutex<HashMap<String, oneshot::Sender<JsonText>>>,
}

enum Callback {
    Update(JsonText),
    Permission(JsonText, String),
    Closed,
}

impl Callbacks {
    /// Reports the params of a `session/update`.
    pub fn update(&self, params: JsonText) {
        self.push(Callback::Update(params));
    }

    /// Reports the params of a `session/request_permission` at once. The future gives what the handler is to return, or
    /// nothing if it is to fail.
    pub fn permission(
        &self,
        params: JsonText,
    ) -> impl Future<Output = Option<JsonText>> + Send + use<> {
        static ASKED: AtomicUsize = AtomicUsize::new(0);
        let (name, (handler, answer)) =
            (format!("r{}", ASKED.fetch_add(1, SeqCst)), oneshot::channel());
        lock(&self.0.handlers).insert(name.clone(), handler);
        self.push(Callback::Permission(params, name));
        async { answer.await.ok() }
    }

    /// Reports that the client has told its user of the connection's end.
    pub fn closed(&self) {
        _ = self.0.queue.send(Callback::Closed);
    }

    fn push(&self, callback: Callback) {
        self.0.heard.fetch_add(1, SeqCst);
        _ = self.0.queue.send(callback);
    }
}

impl fmt::Debug for Callbacks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callbacks").field("heard", &self.0.heard).finish_non_exhaustive()
    }
}

/// One typed client, as the driver holds it.
pub(super) struct Relay {
    client: Box<dyn TypedClient>,
    callbacks: Callbacks,
    queue: tokio::sync::Mutex<mpsc::UnboundedReceiver<Callback>>,
}

impl Relay {
    pub(super) fn new(make: impl FnOnce(Callbacks) -> Box<dyn TypedClient>) -> Self {
        let (queue, receiver) = mpsc::unbounded_channel();
        let (heard, handlers) = Default::default();
        let callbacks = Callbacks(Arc::new(CallbackQueue { queue, heard, handlers }));
        Self { client: make(callbacks.clone()), callbacks, queue: receiver.into() }
    }

    pub(super) async fn call(&self, method: &str, params: &Value) -> Result<Value, RequestError> {
        let reply = self.client.call(method, to_text(params)?).await?;
        let heard = self.callbacks.0.heard.load(SeqCst);
        let reply = match reply {
            Ok(result) => RpcReply::Result(to_value(&result)?),
            Err(error) => RpcReply::Error(to_value(&error)?),
        };
        Ok(json!(Called { reply, heard }))
    }

    pub(super) async fn incoming(&self) -> Result<Value, RequestError> {
        let mut queue = self.queue.lock().await;
        let (method, params, request) = match queue.recv().await {
            Some(Callback::Update(params)) => (operation::UPDATE, params, None),
            Some(Callback::Permission(params, name)) => (operation::PERMISSION, params, Some(name)),
            Some(Callback::Closed) | None => {
                queue.close();
                return Ok(json!(Incoming::Closed { closed: true }));
            }
        };
        Ok(json!(Incoming::Callback { method: method.into(), params: to_value(&params)?, request }))
    }

    /// Returns whether `request` was this client's.
    pub(super) fn respond(
        &self,
        request: &str,
        result: Option<&Value>,
    ) -> Result<bool, RequestError> {
        let Some(handler) = lock(&self.callbacks.0.handlers).remove(request) else {
            return Ok(false);
        };
        if let Some(result) = result {
            _ = handler.send(to_text(result)?);
        }
        Ok(true)
    }

    pub(super) fn close(&self) {
        self.client.close();
    }

    pub(super) fn release(&self) {
        self.close();
        lock(&self.callbacks.0.handlers).clear();
    }
}

fn to_text(value: &Value) -> Result<JsonText, RequestError> {
    json::write(value)
        .parse()
        .map_err(|cause| RequestError::Broken(format!("can't write JSON: {cause}")))
}

fn to_value(text: &JsonText) -> Result<Value, RequestError> {
    json::parse(text.as_str())
        .map_err(|cause| RequestError::Broken(format!("can't relay JSON: {cause}")))
}
