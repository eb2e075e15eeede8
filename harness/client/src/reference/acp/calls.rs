//! The multiplexer: matches replies to pending calls by id.

use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures::FutureExt;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::message::Outgoing;
use crate::Error;

/// A `result` or an `error`, as JSON text.
pub(super) type RpcReply = Result<String, String>;

/// Where a pending call's reply will arrive, and whether the call is a prompt.
#[derive(Default)]
pub(super) struct ExpectedReply {
    /// The session on whose stream the reply comes. `None` stands for the connection's.
    pub(super) session: Option<String>,
    pub(super) is_prompt: bool,
}

/// A message that waits for its wire.
#[derive(Clone)]
pub(super) enum QueuedMessage {
    Call(u64),
    Other(Bytes),
}

impl QueuedMessage {
    pub(super) fn call(&self) -> Option<u64> {
        match self {
            Self::Call(id) => Some(*id),
            Self::Other(_) => None,
        }
    }

    /// The memory that it takes in a queue.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Call(_) => size_of::<Self>(),
            Self::Other(text) => size_of::<Self>() + text.len(),
        }
    }
}

#[derive(Default)]
pub(super) struct Calls(Mutex<CallTable>);

#[derive(Default)]
struct CallTable {
    last_id: u64,
    waiting: HashMap<u64, Waiter>,
    /// Dropped when a call completes, even if its caller has left.
    watchers: HashMap<u64, DropGuard>,
    closed: Option<Error>,
}

struct Waiter {
    caller: oneshot::Sender<Result<RpcReply, Error>>,
    expected: ExpectedReply,
    /// The request, until the wire takes it. It is kept here so that it goes when its caller does.
    unsent: Option<String>,
}

impl Calls {
    /// Registers a call. Do so before sending it, since its reply may come at once.
    pub(super) fn start(&self, expected: ExpectedReply) -> Result<PendingCall<'_>, Error> {
        let mut state = self.0.lock();
        if let Some(error) = &state.closed {
            return Err(error.clone());
        }
        state.last_id += 1;
        let (id, (caller, reply)) = (state.last_id, oneshot::channel());
        state.waiting.insert(id, Waiter { caller, expected, unsent: None });
        Ok(PendingCall { id, calls: self, reply })
    }

    /// Prepares a message for a wire's queue.
    pub(super) fn queue(&self, message: Outgoing<'_>) -> QueuedMessage {
        let Some(id) = message.call else { return QueuedMessage::Other(message.text.into()) };
        if let Some(waiter) = self.0.lock().waiting.get_mut(&id) {
            waiter.unsent = Some(message.text);
        }
        QueuedMessage::Call(id)
    }

    /// The text to send now. There is none for a call that ended while it was queued.
    pub(super) fn take(&self, message: QueuedMessage) -> Option<Bytes> {
        let id = match message {
            QueuedMessage::Call(id) => id,
            QueuedMessage::Other(text) => return Some(text),
        };
        let mut state = self.0.lock();
        let request = state.waiting.get_mut(&id).and_then(|waiter| waiter.unsent.take());
        if request.is_none() {
            state.watchers.remove(&id);
        }
        request.map(Bytes::from)
    }

    /// Completes a call. The first outcome wins, and an unknown id is ignored.
    pub(super) fn complete(&self, id: u64, outcome: Result<RpcReply, Error>) {
        let mut state = self.0.lock();
        state.watchers.remove(&id);
        let waiter = state.waiting.remove(&id);
        drop(state);
        if let Some(waiter) = waiter {
            _ = waiter.caller.send(outcome);
        }
    }

    /// A token that fires when call `id` is [completed](Self::complete), even if its caller has left.
    pub(super) fn watch(&self, id: u64) -> CancellationToken {
        let completed = CancellationToken::new();
        self.0.lock().watchers.insert(id, completed.clone().drop_guard());
        completed
    }

    /// The id of the latest call. Ids grow.
    pub(super) fn last_id(&self) -> u64 {
        self.0.lock().last_id
    }

    pub(super) fn is_pending(&self, id: u64) -> bool {
        self.0.lock().waiting.contains_key(&id)
    }

    /// Gives `error` to the calls up to id `last` that it may be meant for. A prompt is expected to
    /// wait long, so it is spared if there is another such call.
    pub(super) fn fail_suspects(&self, last: u64, error: String) {
        let is_other_call =
            |(id, waiter): (&u64, &Waiter)| *id <= last && !waiter.expected.is_prompt;
        let spare_prompts = self.0.lock().waiting.iter().any(is_other_call);
        let is_suspect =
            |id, expected: &ExpectedReply| id <= last && expected.is_prompt != spare_prompts;
        self.complete_matching(is_suspect, &Ok(Err(error)));
    }

    /// Completes every call for which `chosen` returns true.
    pub(super) fn complete_matching(
        &self,
        chosen: impl Fn(u64, &ExpectedReply) -> bool,
        outcome: &Result<RpcReply, Error>,
    ) {
        let mut state = self.0.lock();
        let waiters = state.waiting.extract_if(|id, waiter| chosen(*id, &waiter.expected));
        waiters.for_each(|(_, waiter)| _ = waiter.caller.send(outcome.clone()));
    }

    /// Whether a call's reply is due on `session`'s stream.
    pub(super) fn awaits_reply_on(&self, session: &str) -> bool {
        self.0.lock().waiting.values().any(|it| it.expected.session.as_deref() == Some(session))
    }

    /// Fails the calls whose replies are due on `session`'s stream.
    pub(super) fn fail_session(&self, session: &str, error: &Error) {
        self.complete_matching(
            |_, expected| expected.session.as_deref() == Some(session),
            &Err(error.clone()),
        );
    }

    /// Fails every call, pending or to come.
    pub(super) fn close(&self, error: Error) {
        let mut state = self.0.lock();
        state.waiting.drain().for_each(|(_, waiter)| _ = waiter.caller.send(Err(error.clone())));
        state.closed.get_or_insert(error);
    }
}

/// Resolves to a call's outcome. Dropping it forgets the call.
pub(super) struct PendingCall<'a> {
    id: u64,
    calls: &'a Calls,
    reply: oneshot::Receiver<Result<RpcReply, Error>>,
}

impl PendingCall<'_> {
    pub(super) fn id(&self) -> u64 {
        self.id
    }

    /// Removes the call from the table. Returns whether it was sent and still pending.
    pub(super) fn remove(&self) -> bool {
        self.calls.0.lock().waiting.remove(&self.id).is_some_and(|waiter| waiter.unsent.is_none())
    }
}

impl Future for PendingCall<'_> {
    type Output = Result<RpcReply, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.reply.poll_unpin(cx).map(|outcome| outcome.unwrap_or_else(|_| Err(Error::aborted())))
    }
}

impl Drop for PendingCall<'_> {
    fn drop(&mut self) {
        self.remove();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::reference::testing::seeded;

    #[derive(Debug, Clone)]
    enum Step {
        Start(Option<&'static str>),
        Reply(u64),
        Abort(u64),
        LoseStream(&'static str),
        Close,
    }

    fn step() -> impl Strategy<Value = Step> {
        let session = || prop::sample::select(&["a", "b"][..]);
        prop_oneof![
            12 => prop::option::of(session()).prop_map(Step::Start),
            12 => (0..12u64).prop_map(Step::Reply),
            4 => (0..12u64).prop_map(Step::Abort),
            2 => session().prop_map(Step::LoseStream),
            1 => Just(Step::Close),
        ]
    }

    struct Caller<'a> {
        pending: PendingCall<'a>,
        session: Option<&'static str>,
        expects: Option<String>,
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn each_call_gets_the_first_outcome_meant_for_it_and_no_other(
            steps in prop::collection::vec(step(), 0..60),
        ) {
            let calls = Calls::default();
            let (mut callers, mut closed) = (Vec::<Caller>::new(), false);
            for (time, step) in steps.into_iter().enumerate() {
                let stamp = time.to_string();
                match step {
                    Step::Start(session) => {
                        let started = calls.start(ExpectedReply { session: session.map(str::to_owned), is_prompt: false });
                        prop_assert_eq!(started.is_err(), closed);
                        callers.extend(started.map(|pending| Caller { pending, session, expects: None }));
                    }
                    Step::Reply(id) => calls.complete(id, Ok(Ok(stamp.clone()))),
                    Step::Abort(id) => callers.retain(|caller| caller.pending.id() != id),
                    Step::LoseStream(session) => calls.fail_session(session, &Error::closed(&stamp)),
                    Step::Close => {
                        calls.close(Error::closed(&stamp));
                        closed = true;
                    }
                }
                for caller in &mut callers {
                    let meant = match step {
                        Step::Reply(id) => caller.pending.id() == id,
                        Step::LoseStream(session) => caller.session == Some(session),
                        Step::Close => true,
                        Step::Start(_) | Step::Abort(_) => false,
                    };
                    caller.expects = caller.expects.take().or(meant.then(|| stamp.clone()));
                }
            }
            for Caller { pending, expects, .. } in callers {
                let got = pending.now_or_never().map(|outcome| match outcome {
                    Ok(reply) => reply.unwrap(),
                    Err(error) => error.to_string(),
                });
                prop_assert_eq!(got, expects);
            }
            prop_assert!(calls.0.lock().waiting.is_empty());
        }
    }
}
