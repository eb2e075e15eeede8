//! Hands the agent's own messages to the user of an [`AcpClient`](super::AcpClient), untranslated.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use serde_json::json;

use super::calls::RpcReply;
use super::link::AcpWire;
use super::message::Outgoing;
use super::table::{REQUEST_PERMISSION, UPDATE};
use crate::Error;
use crate::reference::json_text::JsonText;
use crate::reference::object::Object;

/// What an [`AcpClient`](super::AcpClient) calls back with.
#[derive(Debug)]
#[non_exhaustive]
pub enum AgentMessage {
    /// The params of a `session/update`.
    Update(JsonText),
    /// The params of a `session/request_permission`, and the way to answer it.
    Permission(JsonText, Responder),
    /// Any other notification: its method and params.
    Notification(String, JsonText),
    /// The connection has ended, and why. Nothing follows.
    Closed(Error),
}

/// Answers one request of the agent's, at any time. Dropping it answers with an internal error.
pub struct Responder {
    wire: Weak<dyn AcpWire>,
    session: Option<String>,
    /// The request's JSON-RPC id, as JSON text. `None` once it is answered.
    id: Option<String>,
}

impl Responder {
    /// Sends a `result` or a JSON-RPC `error`, unless a cancel has answered the request already.
    pub fn respond(mut self, answer: Result<JsonText, JsonText>) {
        self.send(&answer.map(|result| result.0).map_err(|error| error.0));
    }

    fn send(&mut self, answer: &RpcReply) {
        if let (Some(id), Some(wire)) = (self.id.take(), self.wire.upgrade())
            && wire.link().permissions.take(&id)
        {
            wire.send(Outgoing::response(self.session.as_deref(), &id, answer));
        }
    }
}

impl Drop for Responder {
    fn drop(&mut self) {
        self.send(&Err(json!({"code": -32603, "message": "Internal error"}).to_string()));
    }
}

impl fmt::Debug for Responder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Responder").field(&self.id).finish()
    }
}

type Callback = Box<dyn FnMut(AgentMessage) + Send>;

/// The user's callback. `None` once it has been given [`AgentMessage::Closed`].
pub(super) struct Handler(Mutex<Option<Callback>>);

impl Handler {
    pub(super) fn new(callback: impl FnMut(AgentMessage) + Send + 'static) -> Self {
        Self(Mutex::new(Some(Box::new(callback))))
    }

    fn call(&self, message: AgentMessage) {
        // A panic would end the reader, and leave every call waiting.
        if let Some(callback) = &mut *self.0.lock()
            && catch_unwind(AssertUnwindSafe(|| callback(message))).is_err()
        {
            tracing::warn!("the callback of an ACP client panicked");
        }
    }

    pub(super) fn finish(&self, cause: Error) {
        let callback = self.0.lock().take();
        if let Some(mut callback) = callback {
            callback(AgentMessage::Closed(cause));
        }
    }
}

/// The extra state of a link that belongs to an `AcpClient`. A transport's link has none.
pub(super) struct Listener {
    /// The params of `initialize`.
    pub(super) initialize_params: String,
    pub(super) initialize_reply: OnceLock<RpcReply>,
    pub(super) wire: OnceLock<Weak<dyn AcpWire>>,
    handler: Arc<Handler>,
}

impl Listener {
    pub(super) fn new(initialize_params: String, handler: Arc<Handler>) -> Self {
        Self {
            initialize_params,
            initialize_reply: OnceLock::new(),
            wire: OnceLock::new(),
            handler,
        }
    }

    /// Passes a notification or a permission request to the callback. The link handles all other
    /// messages.
    pub(super) fn forward_to_callback(&self, wire: &dyn AcpWire, text: &str) {
        let message = Object::parse(text).unwrap_or_default();
        let Some(method) = message.read::<String>("method") else { return };
        let params = JsonText(message.get("params").unwrap_or("null").to_owned());
        let is_object = params.as_str().starts_with('{');
        self.handler.call(match (&*method, message.get_non_null("id"), self.wire.get()) {
            (UPDATE, _, _) if is_object => AgentMessage::Update(params),
            (REQUEST_PERMISSION, Some(id), Some(weak)) if is_object => {
                let session = message.object("params").read::<String>("sessionId");
                wire.link().permissions.record_request(
                    session.as_deref().unwrap_or_default(),
                    id,
                    None,
                );
                let responder = Responder { wire: weak.clone(), session, id: Some(id.to_owned()) };
                AgentMessage::Permission(params, responder)
            }
            (UPDATE | REQUEST_PERMISSION, ..) | (_, Some(_), _) => return,
            (_, None, _) => AgentMessage::Notification(method, params),
        });
    }
}
