//! The driver for Rust transports and typed clients: relays requests to a [`Subject`], and repairs nothing.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use daemon_transport::{
    Bytes, CancellationToken, DaemonEvent, Endpoint, Error, ErrorKind, EventStream, FetchOptions,
    SubscribeOptions,
};
use futures::{FutureExt, StreamExt, future};
use serde_json::{Value, json};

use super::protocol::{
    Create, Fetch, Request, Respond, Response, State, Subscribe, Thrown, ThrownKind, Via,
};
use super::subject::{PromptCall, SharedTransport, Subject};
use super::typed::Relay;
use super::{Driver, DriverReply, RequestError};
use crate::util::lock::lock;

pub(super) struct LocalDriver {
    subject: Subject,
    handles: Arc<Mutex<Handles>>,
}

#[derive(Default)]
struct Handles {
    transports: HashMap<String, Entry>,
    targets: HashMap<String, Target>,
}

struct Entry {
    endpoint: Endpoint,
    /// Empty while negotiation goes on, and for a typed client.
    transport: Option<SharedTransport>,
    typed: Option<Arc<Relay>>,
    released: CancellationToken,
}

/// A call or a subscription.
struct Target {
    owner: String,
    abort: CancellationToken,
    events: Option<Arc<tokio::sync::Mutex<EventStream>>>,
    /// What `onEpoch` was last told.
    epoch: Arc<Mutex<Option<String>>>,
}

impl Driver for LocalDriver {
    fn send(&self, request: Request) -> DriverReply {
        let dispatched = catch_unwind(AssertUnwindSafe(|| self.dispatch(request)));
        dispatched
            .unwrap_or_else(|panic| Err(panicked(&*panic)))
            .unwrap_or_else(|error| future::err(error).boxed())
    }
}

impl LocalDriver {
    pub(super) fn new(subject: Subject) -> Self {
        Self { subject, handles: Arc::default() }
    }

    fn dispatch(&self, request: Request) -> Result<DriverReply, RequestError> {
        let mut handles = lock(&self.handles);
        match request {
            Request::Hello { .. } => return Ok(future::ok(json!(self.subject.hello())).boxed()),
            Request::Echo { value } => {
                return Ok(future::ok(Value::from_iter([("value", value)])).boxed());
            }
            Request::Create(create) => return self.create(&mut handles, create),
            Request::State { transport } => {
                let transport = handles.transport(&transport)?;
                let state = State {
                    kind: transport.transport_type().as_str().into(),
                    supports_replay: transport.supports_replay().into(),
                    connected: transport.connected().into(),
                };
                return Ok(future::ok(json!(state)).boxed());
            }
            Request::Fetch(fetch) => {
                let (transport, owner) =
                    (handles.transport(&fetch.transport)?, fetch.transport.clone());
                let abort = handles.register(&owner, &fetch.call);
                if fetch.aborted {
                    abort.cancel();
                }
                return handles.spawn(&owner, relay_fetch(transport, fetch, abort));
            }
            Request::Prompt { transport: owner, call, session_id, request } => {
                let prompt = self.subject.prompt.as_ref().ok_or_else(|| undeclared("client"))?;
                let (endpoint, transport) =
                    (handles.entry(&owner)?.endpoint.clone(), handles.transport(&owner)?);
                let cancel = handles.register(&owner, &call);
                let turn = prompt(PromptCall { endpoint, transport, session_id, request, cancel });
                return handles.spawn(&owner, async { Ok(turn.await?) });
            }
            Request::Subscribe(subscribe) => handles.subscribe(&subscribe)?,
            Request::Next { subscription } => {
                let target = handles.target(&subscription)?;
                let (owner, events) = (
                    target.owner.clone(),
                    target.events.clone().ok_or_else(|| unknown(&subscription))?,
                );
                let epoch = target.epoch.clone();
                return handles.spawn(&owner, async move {
                    let event = events.lock().await.next().await.transpose()?;
                    relay_event(event.as_ref(), lock(&epoch).as_deref())
                });
            }
            Request::Abort { target } => handles.target(&target)?.abort.cancel(),
            Request::Leave { subscription } => handles.target(&subscription)?.events = None,
            Request::Dispose { transport } => match &handles.entry(&transport)?.typed {
                Some(relay) => relay.close(),
                None => handles.transport(&transport)?.dispose(),
            },
            Request::Release { transport } => handles.release(&transport),
            Request::Call { transport, method, params, .. } => {
                let relay = handles.typed(&transport)?;
                return handles
                    .spawn(&transport, async move { relay.call(&method, &params).await });
            }
            Request::Incoming { transport } => {
                let relay = handles.typed(&transport)?;
                return handles.spawn(&transport, async move { relay.incoming().await });
            }
            Request::Respond(respond) => handles.respond(&respond)?,
        }
        Ok(future::ok(json!({})).boxed())
    }

    fn create(&self, handles: &mut Handles, create: Create) -> Result<DriverReply, RequestError> {
        let mut endpoint = Endpoint::new(&create.base_url)?;
        if let Some(token) = create.token {
            endpoint = endpoint.with_token(token);
        }
        let (name, released) = (create.transport, CancellationToken::new());
        if create.typed {
            let typed = self.subject.typed.as_ref().ok_or_else(|| undeclared("operations"))?;
            if !typed.wires.contains(&create.kind) {
                return Err(undeclared(create.kind.as_str()));
            }
            let make = |callbacks| (typed.make)(endpoint.clone(), create.kind, callbacks);
            let typed = Some(Arc::new(Relay::new(make)));
            handles.transports.insert(name, Entry { endpoint, transport: None, typed, released });
            return Ok(future::ok(json!({})).boxed());
        }
        let making = match create.via {
            None => {
                let make = self
                    .subject
                    .transports
                    .get(&create.kind)
                    .ok_or_else(|| undeclared(create.kind.as_str()))?;
                future::Either::Left(make(endpoint.clone()))
            }
            Some(Via::AutoReconnect) => {
                let wrap = self
                    .subject
                    .auto_reconnect
                    .as_ref()
                    .ok_or_else(|| undeclared("auto-reconnect"))?;
                future::Either::Left(wrap(endpoint.clone(), create.kind))
            }
            Some(Via::Negotiate) => {
                let negotiate =
                    self.subject.negotiate.as_ref().ok_or_else(|| undeclared("negotiate"))?;
                future::Either::Right(negotiate(
                    endpoint.clone(),
                    create.probe_timeout_ms.map(Duration::from_millis),
                ))
            }
        };
        let entry = Entry { endpoint, transport: None, typed: None, released };
        let entry = handles.transports.entry(name.clone()).insert_entry(entry).into_mut();
        let negotiation = match making {
            future::Either::Left(transport) => {
                entry.transport = Some(transport);
                return Ok(future::ok(json!({})).boxed());
            }
            future::Either::Right(negotiation) => negotiation,
        };
        let shared = self.handles.clone();
        handles.spawn(&name.clone(), async move {
            let transport = negotiation.await?;
            match lock(&shared).transports.get_mut(&name) {
                Some(entry) => entry.transport = Some(transport),
                None => transport.dispose(),
            }
            Ok(json!({}))
        })
    }
}

impl Handles {
    fn entry(&self, name: &str) -> Result<&Entry, RequestError> {
        self.transports.get(name).ok_or_else(|| unknown(name))
    }

    fn transport(&self, name: &str) -> Result<SharedTransport, RequestError> {
        self.entry(name)?.transport.clone().ok_or_else(|| unknown(name))
    }

    fn typed(&self, name: &str) -> Result<Arc<Relay>, RequestError> {
        self.entry(name)?.typed.clone().ok_or_else(|| undeclared("operations"))
    }

    fn respond(&self, Respond { request, result }: &Respond) -> Result<(), RequestError> {
        for relay in self.transports.values().flat_map(|entry| &entry.typed) {
            if relay.respond(request, result.as_ref())? {
                return Ok(());
            }
        }
        Err(unknown(request))
    }

    fn target(&mut self, name: &str) -> Result<&mut Target, RequestError> {
        self.targets.get_mut(name).ok_or_else(|| unknown(name))
    }

    fn register(&mut self, owner: &str, name: &str) -> CancellationToken {
        let abort = CancellationToken::new();
        self.targets.insert(
            name.into(),
            Target {
                owner: owner.into(),
                abort: abort.clone(),
                events: None,
                epoch: Arc::default(),
            },
        );
        abort
    }

    fn subscribe(&mut self, request: &Subscribe) -> Result<(), RequestError> {
        let transport = self.transport(&request.transport)?;
        let mut options = SubscribeOptions::default();
        options.last_event_id = request.last_event_id;
        options.max_queued = request.max_queued;
        options.connect_timeout = request.connect_timeout_ms.map(Duration::from_millis);
        options.cancel = Some(self.register(&request.transport, &request.subscription));
        options.epoch.clone_from(&request.epoch);
        let reported = self.target(&request.subscription)?.epoch.clone();
        let options = options.with_on_epoch(move |epoch| *lock(&reported) = Some(epoch.into()));
        let events = transport.subscribe_events(&request.session_id, options);
        self.target(&request.subscription)?.events = Some(Arc::new(events.into()));
        Ok(())
    }

    fn release(&mut self, name: &str) {
        let Some(entry) = self.transports.remove(name) else { return };
        entry.released.cancel();
        if let Some(transport) = entry.transport {
            transport.dispose();
        }
        if let Some(relay) = entry.typed {
            relay.release();
        }
        for (_, target) in self.targets.extract_if(|_, target| target.owner == name) {
            target.abort.cancel();
        }
    }

    /// Runs `work` until it is done or its transport is released.
    fn spawn(
        &self,
        owner: &str,
        work: impl Future<Output = Result<Value, RequestError>> + Send + 'static,
    ) -> Result<DriverReply, RequestError> {
        let task =
            tokio::spawn(self.entry(owner)?.released.clone().run_until_cancelled_owned(work));
        let reply =
            task.map(|joined| match joined.map_err(tokio::task::JoinError::try_into_panic) {
                Ok(Some(result)) => result,
                Err(Ok(panic)) => Err(panicked(&*panic)),
                Ok(None) | Err(Err(_)) => Err(Error::aborted().into()),
            });
        Ok(reply.boxed())
    }
}

async fn relay_fetch(
    transport: SharedTransport,
    fetch: Fetch,
    abort: CancellationToken,
) -> Result<Value, RequestError> {
    let request = http::Request::builder().method(fetch.method.as_str()).uri(&fetch.url);
    let request =
        fetch.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    let request = request.body(Bytes::from(fetch.body.unwrap_or_default())).map_err(|cause| {
        RequestError::Broken(format!("can't make a request for {}: {cause}", fetch.url))
    })?;
    let mut options = FetchOptions::default();
    options.timeout = fetch.timeout_ms.map(Duration::from_millis);
    options.cancel = Some(abort);

    let (head, body) = transport.fetch(request, options).await?.into_parts();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let lookup = |name: &str| head.headers.get(name).map(|value| text(value.as_bytes()));
    let headers: BTreeMap<_, _> = head
        .headers
        .iter()
        .map(|(name, value)| (name.to_string(), text(value.as_bytes())))
        .collect();
    Ok(json!(Response {
        status: head.status.as_u16().into(),
        ok: head.status.is_success(),
        headers,
        body: if fetch.discard_body { String::new() } else { text(&body) },
        read: fetch
            .read_headers
            .map(|names| names.into_iter().map(|name| (name.clone(), lookup(&name))).collect()),
    }))
}

/// Relays the event's raw text, because `DaemonEvent::data` can't represent all JSON.
fn relay_event(event: Option<&DaemonEvent>, reported: Option<&str>) -> Result<Value, RequestError> {
    let mut result = json!({"done": true});
    if let Some(event) = event {
        result = json!({"event": {"v": event.version(), "type": event.event_type()}});
        result["event"]["data"] = crate::stage::parse_relayed(event.raw_data())
            .map_err(|cause| RequestError::Broken(format!("can't relay an event: {cause}")))?;
        if let Some(id) = event.id() {
            result["event"]["id"] = id.into();
        }
    }
    let epoch = reported.or(event.and_then(DaemonEvent::epoch));
    if let Some(epoch) = epoch {
        result["epoch"] = epoch.into();
    }
    Ok(result)
}

impl From<Error> for RequestError {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Closed => ThrownKind::Closed,
            ErrorKind::Aborted => ThrownKind::Aborted,
            ErrorKind::Timeout => ThrownKind::Timeout,
            ErrorKind::Http => ThrownKind::Http,
            _ => ThrownKind::Other,
        };
        Self::Thrown(Thrown {
            kind,
            status: error.status().map(|status| status.as_u16().into()),
            message: error.to_string(),
        })
    }
}

fn unknown(handle: &str) -> RequestError {
    RequestError::Broken(format!("has no usable handle `{handle}`"))
}

fn undeclared(what: &str) -> RequestError {
    RequestError::Broken(format!("does not declare `{what}`"))
}

fn panicked(panic: &(dyn Any + Send)) -> RequestError {
    let message = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    RequestError::Misbehaved(format!("panicked: {}", message.unwrap_or("no message")))
}
