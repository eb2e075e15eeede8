//! A plain ACP client: calls by method, and a callback for what the agent says.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::timeout;

use super::calls::RpcReply;
use super::dialer::dial;
use super::handshake::INITIALIZE;
use super::link::{self, AcpLink, AcpWire, LinkPhase};
use super::listener::{AgentMessage, Handler, Listener};
use super::message::Outgoing;
use super::table::{CANCEL, CLOSE, FORK, LOAD, NEW, RESUME};
use crate::reference::http::Http;
use crate::reference::json_text::JsonText;
use crate::reference::limits::STALL_TIMEOUT;
use crate::reference::object::Object;
use crate::{Endpoint, Error, TransportType};

/// One ACP connection, used as the protocol has it. It knows nothing of REST, and calls nothing
/// by itself. Dropping it closes it.
pub struct AcpClient {
    wire_type: TransportType,
    http: Http,
    handler: Arc<Handler>,
    state: Mutex<ClientPhase>,
}

enum ClientPhase {
    New,
    Dialled(Arc<dyn AcpWire>),
    Closed,
}

impl AcpClient {
    /// A client for ACP over HTTP. `on_message` is called for one message at a time, by the task
    /// that reads the wire, so it must not block.
    pub fn http(endpoint: Endpoint, on_message: impl FnMut(AgentMessage) + Send + 'static) -> Self {
        Self::new(endpoint, TransportType::AcpHttp, Handler::new(on_message))
    }

    /// As [`http`](Self::http), over WebSocket.
    pub fn websocket(
        endpoint: Endpoint,
        on_message: impl FnMut(AgentMessage) + Send + 'static,
    ) -> Self {
        Self::new(endpoint, TransportType::AcpWs, Handler::new(on_message))
    }

    fn new(endpoint: Endpoint, wire_type: TransportType, handler: Handler) -> Self {
        let (http, state) = (Http::new(endpoint), Mutex::new(ClientPhase::New));
        Self { wire_type, http, handler: Arc::new(handler), state }
    }

    /// Calls a method of the agent, and returns its `result` or its JSON-RPC `error`, as sent.
    /// A refusal by HTTP status is the outer error, whatever its body.
    ///
    /// The first call must be `initialize`, which connects, and may be made again if it fails.
    /// `session/cancel` is no call; see [`notify`](Self::notify). Dropping the future of a
    /// `session/prompt` cancels its turn.
    pub async fn call(
        &self,
        method: &str,
        params: impl Into<JsonText>,
    ) -> Result<Result<JsonText, JsonText>, Error> {
        let params = params.into();
        let reply = match method {
            INITIALIZE => self.initialize(&params).await?,
            CANCEL => return Err(Error::other("session/cancel is a notification: use `notify`")),
            _ => self.request(method, &params).await?,
        };
        Ok(reply.map(JsonText).map_err(JsonText))
    }

    /// Sends a notification, and returns when it is on its way.
    ///
    /// After `session/cancel`, that session's open permission requests are answered as cancelled.
    pub async fn notify(&self, method: &str, params: impl Into<JsonText>) -> Result<(), Error> {
        let (wire, params) = (self.wire()?, params.into());
        let session = session_in(params.as_str());
        let mut message = Outgoing::new(method, session.as_deref());
        if let Some(session) = message.ordered_session() {
            // A prompt waits for the session's stream, and its cancel must not overtake it.
            _ = Arc::clone(&wire).listen(session).await;
        }
        message.write_notification(&params);
        link::send(&*wire, message);
        wire.link().close_reason().map_or(Ok(()), Err)
    }

    /// Ends the connection, and fails all calls, pending or to come. Safe to call twice.
    pub fn close(&self) {
        if let ClientPhase::Dialled(wire) =
            std::mem::replace(&mut *self.state.lock(), ClientPhase::Closed)
        {
            wire.link().disconnect(closed());
        }
    }

    fn wire(&self) -> Result<Arc<dyn AcpWire>, Error> {
        match &*self.state.lock() {
            ClientPhase::Dialled(wire) if wire.link().is_open() => Ok(Arc::clone(wire)),
            ClientPhase::Dialled(wire) if let Some(cause) = wire.link().close_reason() => {
                Err(cause)
            }
            ClientPhase::Closed => Err(closed()),
            _ => Err(Error::other("`initialize` must succeed first")),
        }
    }

    async fn initialize(&self, params: &JsonText) -> Result<RpcReply, Error> {
        let listener = Arc::new(Listener::new(params.to_string(), Arc::clone(&self.handler)));
        let link = self.dial(&listener)?;
        let mut phase = link.watch();
        _ = phase.wait_for(|phase| !matches!(phase, LinkPhase::Opening)).await;
        match (listener.initialize_reply.get().cloned(), link.close_reason()) {
            (Some(Err(refusal)), _) => Ok(Err(refusal)),
            (Some(result), _) if link.agent_capabilities.get().is_some() => Ok(result),
            (_, cause) => Err(cause.unwrap_or_else(closed)),
        }
    }

    fn dial(&self, listener: &Arc<Listener>) -> Result<Arc<AcpLink>, Error> {
        let mut state = self.state.lock();
        match &*state {
            ClientPhase::Closed => return Err(closed()),
            ClientPhase::Dialled(wire) if wire.link().is_orphaned() => wire.link().abandon(),
            ClientPhase::Dialled(wire)
                if wire.link().agent_capabilities.get().is_some() || !wire.link().is_closed() =>
            {
                return Err(Error::other("`initialize` was called already"));
            }
            _ => {}
        }
        let wire = dial(&self.http, self.wire_type, Some(listener));
        let (link, handler) = (Arc::clone(wire.link()), Arc::clone(&self.handler));
        *state = ClientPhase::Dialled(wire);
        let watched = Arc::clone(&link);
        tokio::spawn(async move {
            watched.closed.cancelled().await;
            // A failed handshake is reported to the caller of `initialize`, not to the callback.
            if let (Some(_), Some(cause)) =
                (watched.agent_capabilities.get(), watched.close_reason())
            {
                handler.finish(cause);
            }
        });
        Ok(link)
    }

    async fn request(&self, method: &str, params: &JsonText) -> Result<RpcReply, Error> {
        let (wire, fields) = (self.wire()?, Object::parse(params.as_str()).unwrap_or_default());
        if let Some(capability) = wire
            .link()
            .agent_capabilities
            .get()
            .and_then(|it| it.missing_capability(method, &fields))
        {
            return Err(Error::other(format!("the agent lacks the capability `{capability}`")));
        }
        let session = fields.read::<String>("sessionId");
        let reply = link::call(&wire, method, session.as_deref(), params).await?;
        match (method, &reply, session) {
            (NEW | FORK, Ok(result), _) if let Some(new) = session_in(result) => {
                if method == NEW && self.wire_type == TransportType::AcpHttp {
                    Arc::clone(&wire).on_call_succeeded(NEW, &new);
                }
                open_session_stream(wire, &new).await;
            }
            (LOAD | RESUME, Ok(_), Some(session)) => open_session_stream(wire, &session).await,
            (CLOSE, Ok(_), Some(session)) => wire.on_call_succeeded(CLOSE, &session),
            _ => {}
        }
        Ok(reply)
    }
}

/// Opens `session`'s stream so that its updates can arrive. Waits only briefly for it to open.
async fn open_session_stream(wire: Arc<dyn AcpWire>, session: &str) {
    let link = Arc::clone(wire.link());
    let listening = wire.listen(session);
    let opening = tokio::spawn(async move {
        if let Err(cause) = listening.await {
            link.on_events_lost(&cause);
        }
    });
    _ = timeout(STALL_TIMEOUT, opening).await;
}

fn session_in(json: &str) -> Option<String> {
    Object::parse(json).ok()?.read("sessionId")
}

fn closed() -> Error {
    Error::closed("the client is closed")
}

impl Drop for AcpClient {
    fn drop(&mut self) {
        self.close();
    }
}

impl fmt::Debug for AcpClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AcpClient").field(&self.wire_type).field(self.http.endpoint()).finish()
    }
}
