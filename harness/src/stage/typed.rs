//! One connection of a typed client. The harness plays the application: it initializes, and takes the callbacks.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures::FutureExt;
use futures::future::Shared;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::clock::Clock;
use super::link::{DriverLink, new_handle};
use super::{initialize_params, notes};
use crate::driver::protocol::{Incoming, Request, Thrown, ThrownKind, operation};
use crate::driver::{DriverReply, RequestError, decode};
use crate::failure::{Actual, Checked, Failure, FailureKind};

/// Bounds what a client that never stops calling back can cost.
const MAX_CALLBACKS: usize = 1 << 17;

pub(super) struct TypedHandle {
    link: DriverLink,
    transport: String,
    initialize: Option<Shared<DriverReply>>,
    callbacks: CallbackLog,
    _listening: AbortOnDropHandle<()>,
}

/// All that a client has called back with, as events.
#[derive(Clone)]
pub(crate) struct CallbackLog(watch::Receiver<Received>);

#[derive(Default)]
struct Received {
    events: Vec<Value>,
    end: Option<RequestError>,
}

impl TypedHandle {
    pub(super) fn new(link: DriverLink, transport: String) -> Self {
        let (heard, callbacks) = watch::channel(Received::default());
        let listening = tokio::spawn(listen(link.clone(), transport.clone(), heard));
        let (callbacks, _listening) = (CallbackLog(callbacks), AbortOnDropHandle::new(listening));
        Self { link, transport, initialize: None, callbacks, _listening }
    }

    pub(super) fn callbacks(&self) -> CallbackLog {
        self.callbacks.clone()
    }

    /// Makes the call once `initialize` has succeeded. If that fails, its failure is the call's.
    pub(super) fn call(&mut self, call: String, method: String, params: Value) -> DriverReply {
        let (link, transport) = (self.link.clone(), self.transport.clone());
        let send = move |call, method, params| {
            link.send(Request::Call { transport: transport.clone(), call, method, params })
        };
        if method == operation::INITIALIZE {
            return self.initialize.insert(send(call, method, params).shared()).clone().boxed();
        }
        let initialize = self.initialize.get_or_insert_with(|| {
            send(new_handle("c"), operation::INITIALIZE.into(), initialize_params()).shared()
        });
        let succeeded = |outcome: &Result<Value, RequestError>| {
            outcome.as_ref().is_ok_and(|called| called.get("result").is_some())
        };
        // Sent at once where it can be, so that it keeps its place among the steps.
        if initialize.peek().is_some_and(succeeded) {
            return send(call, method, params);
        }
        let initialize = initialize.clone();
        Box::pin(async move {
            let outcome = initialize.await;
            if succeeded(&outcome) { send(call, method, params).await } else { outcome }
        })
    }
}

impl CallbackLog {
    /// Yields one session's events from the first, as a driver's `next` would.
    pub(super) fn of_session(self, session: String) -> impl Fn() -> DriverReply + Send + Sync {
        let cursor = Arc::new(AtomicUsize::new(0));
        move || {
            let (mut heard, cursor, session) = (self.0.clone(), cursor.clone(), session.clone());
            Box::pin(async move {
                let next = |heard: &Received| {
                    (cursor.load(Ordering::SeqCst)..heard.events.len())
                        .find(|&at| heard.events[at]["data"]["sessionId"] == *session)
                };
                let heard = heard.wait_for(|heard| next(heard).is_some() || heard.end.is_some());
                let heard = heard.await.map_err(|_| closed())?;
                let at = next(&heard).ok_or_else(|| heard.end.clone().unwrap_or_else(closed))?;
                cursor.store(at + 1, Ordering::SeqCst);
                Ok(json!({"event": heard.events[at]}))
            })
        }
    }

    /// Asserts that one of the first `count` callbacks had this note.
    pub(crate) async fn expect_note(&self, note: &str, count: usize, clock: &Clock) -> Checked {
        let mut heard = self.0.clone();
        let has_note = async {
            let heard = heard.wait_for(|heard| heard.events.len() >= count).await.ok()?;
            Some(heard.events[..count].iter().flat_map(notes::names_in).any(|name| name == note))
        };
        match clock.until_deadline(has_note).await.flatten() {
            Some(true) => Ok(()),
            Some(false) => {
                let expected = format!("a callback with note `{note}` before the call returned");
                let actual = Actual::Message("the call returned first".into());
                Err(Failure::new(FailureKind::Early, expected, actual))
            }
            None => Err(Failure::broken(&format!("counted {count} callbacks, but relayed fewer"))),
        }
    }
}

async fn listen(link: DriverLink, transport: String, heard: watch::Sender<Received>) {
    for _ in 0..MAX_CALLBACKS {
        let incoming = link.send(Request::Incoming { transport: transport.clone() }).await;
        match incoming.and_then(|incoming| decode("incoming", incoming)).and_then(event) {
            Ok(event) => heard.send_modify(|heard| heard.events.push(event)),
            Err(end) => return heard.send_modify(|heard| heard.end = Some(end)),
        }
    }
}

/// Steps know a permission request by its `requestId`, which here is the driver's name for the waiting handler.
fn event(incoming: Incoming) -> Result<Value, RequestError> {
    let Incoming::Callback { method, mut params, request } = incoming else { return Err(closed()) };
    let kind = match (&*method, request, params.as_object_mut()) {
        (operation::UPDATE, ..) => notes::CHUNK,
        (operation::PERMISSION, Some(request), fields) => {
            if let Some(fields) = fields {
                fields.insert("requestId".into(), request.into());
            }
            notes::PERMISSION
        }
        _ => {
            return Err(RequestError::Broken(format!(
                "relayed `{method}`, where only an update or a permission request with its `request` is due"
            )));
        }
    };
    let mut event = json!({"type": kind});
    event["data"] = params;
    Ok(event)
}

fn closed() -> RequestError {
    let message = "the client says that its connection has ended".into();
    RequestError::Thrown(Thrown { kind: ThrownKind::Closed, status: None, message })
}
