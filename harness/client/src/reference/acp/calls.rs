//! The multiplexer: matches replies to pending calls by id.

use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures::FutureExt;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::oneshot;

use crate::Error;

/// A `result`, as JSON text, or an `error` object.
pub(super) type Reply = Result<Bytes, Value>;

#[derive(Default)]
pub(super) struct Calls(Mutex<State>);

#[derive(Default)]
struct State {
    last_id: u64,
    waiting: HashMap<u64, Waiter>,
    closed: Option<Error>,
}

struct Waiter {
    caller: oneshot::Sender<Result<Reply, Error>>,
    /// The session on whose stream the reply is due.
    session: Option<String>,
}

impl Calls {
    /// Registers a call. Do so before sending it, since its reply may come at once.
    pub(super) fn start(&self, session: Option<&str>) -> Result<Pending<'_>, Error> {
        let mut state = self.0.lock();
        if let Some(error) = &state.closed {
            return Err(error.clone());
        }
        state.last_id += 1;
        let (id, (caller, reply)) = (state.last_id, oneshot::channel());
        state.waiting.insert(id, Waiter { caller, session: session.map(str::to_owned) });
        Ok(Pending { id, calls: self, reply })
    }

    /// Ends a call. The first outcome stands, and one for an unknown id is ignored.
    pub(super) fn settle(&self, id: u64, outcome: Result<Reply, Error>) {
        let waiter = self.0.lock().waiting.remove(&id);
        if let Some(waiter) = waiter {
            _ = waiter.caller.send(outcome);
        }
    }

    /// Fails the calls whose replies are due on `session`'s stream.
    pub(super) fn fail_session(&self, session: &str, error: &Error) {
        let mut state = self.0.lock();
        let due = state.waiting.extract_if(|_, waiter| waiter.session.as_deref() == Some(session));
        due.for_each(|(_, waiter)| _ = waiter.caller.send(Err(error.clone())));
    }

    /// Fails every call, pending or to come.
    pub(super) fn close(&self, error: Error) {
        let mut state = self.0.lock();
        state.waiting.drain().for_each(|(_, waiter)| _ = waiter.caller.send(Err(error.clone())));
        state.closed.get_or_insert(error);
    }
}

/// Resolves to a call's outcome. Dropping it forgets the call.
pub(super) struct Pending<'a> {
    id: u64,
    calls: &'a Calls,
    reply: oneshot::Receiver<Result<Reply, Error>>,
}

impl Pending<'_> {
    pub(super) fn id(&self) -> u64 {
        self.id
    }

    /// Forgets the call. Returns whether it was still unsettled.
    pub(super) fn withdraw(&self) -> bool {
        self.calls.0.lock().waiting.remove(&self.id).is_some()
    }
}

impl Future for Pending<'_> {
    type Output = Result<Reply, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.reply.poll_unpin(cx).map(|outcome| outcome.unwrap_or_else(|_| Err(Error::aborted())))
    }
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        self.withdraw();
    }
}
