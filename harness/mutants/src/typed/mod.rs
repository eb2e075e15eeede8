//! The transport as a typed client: calls by method and callbacks, on the same wires and with the same bugs.

mod listener;
mod type_bugs;

use std::time::Duration;

use daemon_conformance::{Callbacks, TypedClient};
use daemon_transport::http::Method;
use daemon_transport::{
    BoxFuture, DaemonTransport, Endpoint, Error, ErrorKind, FetchOptions, JsonText,
    SubscribeOptions, TransportType,
};
use fake_daemon::json;
use futures::{FutureExt, StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use self::type_bugs::TypedReply;
use crate::acp::{Acp, EVERY_SESSION, RPC_ERROR};
use crate::bugs::Bug::*;
use crate::context::{Switches, hang};
use crate::event_bugs::EventBugs;
use crate::message::{CallerRequest, json_of, other, text_of};
use crate::transport::Transport;

const BUG_DELAY: Duration = Duration::from_millis(100);
/// The methods that a chat needs. `RareMethodsAreStubs` implements only these.
const COMMON_METHODS: [&str; 4] =
    ["session/new", "session/list", "session/prompt", "session/cancel"];

pub(crate) struct TypedAdapter {
    transport: Transport,
    callbacks: Callbacks,
    /// Asks the listener to signal once it has passed every queued event to the callbacks.
    flush: parking_lot::Mutex<Option<mpsc::UnboundedSender<oneshot::Sender<()>>>>,
}

impl TypedAdapter {
    pub(crate) fn new(
        endpoint: Endpoint,
        kind: TransportType,
        callbacks: Callbacks,
        switches: Switches,
    ) -> Self {
        let transport = Transport::new(endpoint, kind, switches.typed());
        Self { transport, callbacks, flush: None.into() }
    }

    async fn initialize(&self, params: Value) -> TypedReply {
        let core = &self.transport.0;
        let acp = core.acp.as_ref().ok_or_else(|| other("REST has no typed client"))?;
        *core.cx.handshake.lock() = (Some(params), Value::Null);
        let conn = acp.conn().await;
        let mut reply = core.cx.handshake.lock().1.clone();
        if let Some(error) = reply.get_mut("error") {
            return Ok(Err(error.take()));
        }
        let conn = match (conn, core.cx.bug()) {
            (Err(error), Some(LostInitializeHangs)) if error.kind() == ErrorKind::Closed => {
                hang().await
            }
            (Err(error), Some(GatewayPageHangsInitialize))
                if reply.is_null() && is_gateway_page(&error) =>
            {
                hang().await
            }
            (conn, _) => conn?,
        };
        let events = conn.subscribe(EVERY_SESSION, &SubscribeOptions::default()).await?;
        let mut bugs = EventBugs::new(core.clone(), None);
        let events =
            core.cx.with_timer_bugs(events).flat_map(move |it| stream::iter(bugs.apply(it)));
        let mut events = events.scan((), |(), item| std::future::ready(item)).boxed();
        if core.cx.has(CallsBackLate) {
            let late = |batch| tokio::time::sleep(BUG_DELAY).map(|()| stream::iter(batch));
            events = events.ready_chunks(1 << 10).then(late).flatten().boxed();
        }
        let (flush, flushes) = mpsc::unbounded_channel();
        *self.flush.lock() = Some(flush);
        core.cx.spawn(listener::run_callbacks(conn, events, flushes, self.callbacks.clone()));
        Ok(Ok(reply["result"].take()))
    }

    async fn request(&self, method: &str, params: &Value) -> TypedReply {
        let core = &self.transport.0;
        match core.cx.bug() {
            Some(RareMethodsAreStubs) if !COMMON_METHODS.contains(&method) => {
                return Ok(Ok(json!({})));
            }
            Some(HandlerHoldsTheLoop) => self.flush().await,
            _ => {}
        }
        let call = CallerRequest {
            // Some bugs use the method and URL to tell reads from writes, or prompts from other calls.
            method: if method == "session/list" { Method::GET } else { Method::POST },
            url: format!("{}/{method}", core.cx.endpoint.base_url()).parse().map_err(other)?,
            headers: Default::default(),
            body: json::write(params).into(),
            rpc: Some(method.to_owned().leak()),
        };
        let (head, body) = core.run_call(call, FetchOptions::default()).await?.into_parts();
        if core.cx.has(DeathLosesLastReply) && method == "session/prompt" {
            tokio::time::sleep(BUG_DELAY).await;
            if !self.transport.connected() {
                return hang().await;
            }
        }
        match head.status.as_u16() {
            200..300 => Ok(Ok(json_of(&body))),
            RPC_ERROR => Ok(Err(json_of(&body))),
            _ => Err(Error::http(head.status, body)),
        }
    }

    async fn flush(&self) {
        let (done, flushed) = oneshot::channel();
        match &*self.flush.lock() {
            Some(flush) => drop(flush.send(done)),
            None => return,
        }
        drop(flushed.await);
    }
}

impl TypedClient for TypedAdapter {
    fn call<'a>(
        &'a self,
        method: &'a str,
        params: JsonText,
    ) -> BoxFuture<'a, Result<Result<JsonText, JsonText>, Error>> {
        let call = async move {
            let (bug, mut params) =
                (self.transport.0.cx.bug(), json_of(params.as_str().as_bytes()));
            if let Some(bug) = bug {
                type_bugs::params(bug, &mut params);
            }
            let reply = match method {
                "initialize" => self.initialize(params).await,
                _ => self.request(method, &params).await,
            };
            self.flush().await;
            if method == "session/prompt"
                && let Some(conn) = self.transport.0.acp.as_ref().and_then(Acp::current)
            {
                conn.end_turn();
            }
            let reply =
                if let Some(bug) = bug { type_bugs::reply(bug, method, reply?) } else { reply };
            Ok(reply?.map(|result| text_of(&result)).map_err(|error| text_of(&error)))
        };
        call.boxed()
    }

    fn close(&self) {
        self.transport.dispose();
    }
}

fn is_gateway_page(error: &Error) -> bool {
    match error.status() {
        Some(status) => matches!(status.as_u16(), 200 | 429 | 502..=504),
        None => error.kind() == ErrorKind::Other,
    }
}
