//! One ACP connection, and how it ends.

use std::collections::HashSet;
use std::sync::Arc;

use daemon_transport::{CancellationToken, Error};
use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::handshake::InitResult;
use super::state::{ConnState, PendingCall};
use crate::bugs::Bug::*;
use crate::choices::Choice::DisposesQuietly;
use crate::context::Context;
use crate::message::{closed, other};

pub(super) enum Wire {
    /// `id` is the `acp-connection-id`.
    Http {
        id: String,
    },
    Socket(mpsc::UnboundedSender<String>),
}

pub(crate) struct AcpConnection {
    pub(crate) cx: Arc<Context>,
    pub(super) wire: Wire,
    pub(super) init: InitResult,
    pub(super) state: Mutex<ConnState>,
    /// Cancelled to close every socket.
    pub(super) sockets: CancellationToken,
    /// For `CancelWaitsItsTurn`: held by a prompt until its 202.
    pub(super) posting: tokio::sync::Mutex<()>,
}

impl AcpConnection {
    pub(super) fn new(cx: &Arc<Context>, wire: Wire, init: InitResult) -> Arc<Self> {
        let (sockets, (state, posting)) = (cx.dropped.child_token(), Default::default());
        Arc::new(Self { cx: cx.clone(), wire, init, state, sockets, posting })
    }

    /// Runs `work` until the sockets are closed.
    pub(super) fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) {
        tokio::spawn(self.sockets.clone().run_until_cancelled_owned(work));
    }

    pub(crate) fn death(&self) -> Option<Error> {
        self.state.lock().death.clone()
    }

    pub(crate) fn die(&self, cause: Error) {
        let error = if self.cx.has(DeathIsOtherError) { other(cause) } else { cause };
        {
            let mut state = self.state.lock();
            if state.death.is_some() {
                return;
            }
            state.death = Some(error.clone());
            match self.cx.bug() {
                Some(CallsOutliveConnection) => state.strand_calls(0),
                Some(OnlyFirstCallFails) => state.strand_calls(1),
                Some(SubscriptionsOutliveConnection) => state.strand_subscribers(),
                Some(OneSubscriberIsTold) => {
                    let mut told = HashSet::new();
                    let rest: Vec<_> = state
                        .subscribers
                        .extract_if(.., |s| !told.insert(s.session.clone()))
                        .collect();
                    state.strand(rest);
                }
                _ => {}
            }
        }
        self.fail_calls(|_| true, &error);
        self.end_subscriptions(None, Some(error).filter(|_| !self.cx.has(DeathEndsCleanly)));
        self.sockets.cancel();
    }

    pub(crate) fn dispose(self: &Arc<Self>) {
        let (cx, error) = (&self.cx, closed("disposed"));
        {
            let mut state = self.state.lock();
            if std::mem::replace(&mut state.disposed, true) {
                return;
            }
            state.death.get_or_insert(error.clone());
            match cx.bug() {
                Some(DisposeStrandsCalls) => state.strand_calls(0),
                Some(DisposeStrandsSubscriptions) => state.strand_subscribers(),
                Some(DisposeCancelsTurns) => state.subscribers.iter().for_each(|subscriber| {
                    let url = cx.url(&format!("/session/{}/cancel", subscriber.session));
                    cx.spawn(cx.authorize(cx.client.post(url)).send());
                }),
                _ => {}
            }
        }
        self.fail_calls(
            |_| true,
            &if cx.has(DisposeAbortsCalls) { Error::aborted() } else { error.clone() },
        );
        self.end_subscriptions(None, Some(error).filter(|_| !cx.chose(DisposesQuietly)));
        if cx.has(DisposeLeaksSockets) {
            return;
        }
        self.sockets.cancel();
        if !cx.chose(DisposesQuietly) {
            cx.spawn(self.clone().disconnect());
        }
    }

    pub(super) fn fail_calls(&self, which: impl Fn(&PendingCall) -> bool, error: &Error) {
        for (_, call) in self.state.lock().pending.extract_if(.., |_, call| which(call)) {
            drop(call.caller.send(Err(error.clone())));
        }
    }
}
