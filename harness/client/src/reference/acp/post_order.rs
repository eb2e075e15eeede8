//! Keeps a session's prompts and cancels in order over HTTP.
//!
//! POSTs travel on separate sockets, and one that overtook another would stop the wrong turn, or
//! none. So a prompt waits until all before it have arrived. A cancel can't wait that long, since
//! only a 202 may be late. It goes early, and is repeated if its turn is then seen to go on.

use std::collections::HashMap;
use std::pin::pin;

use futures::FutureExt;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::reference::limits::STALL_TIMEOUT;

/// The progress of each session's latest message.
#[derive(Default)]
pub(super) struct PostOrder(Mutex<HashMap<String, Progress>>);

#[derive(Clone, Default)]
struct Progress {
    /// The message has arrived, or has had [`STALL_TIMEOUT`] to do so.
    had_head_start: CancellationToken,
    /// It and all before it have arrived or failed.
    settled: CancellationToken,
    /// The turn of the session's latest prompt.
    turn: Option<Turn>,
}

#[derive(Clone)]
struct Turn {
    /// Its prompt has a reply, or the next prompt is waiting, which will end it.
    needs_no_cancel: CancellationToken,
    /// Ticks with each of the session's updates.
    updates: watch::Sender<()>,
}

impl Turn {
    /// Waits until it is known whether a cancel has missed the turn. Silence doesn't tell: the reply
    /// may only be late, and a second cancel could then stop another client's turn.
    async fn goes_on(&self, mut updates_since_cancel: watch::Receiver<()>) -> bool {
        let is_running = async {
            _ = updates_since_cancel.changed().await;
            // An update may have been on its way, with the reply just behind it.
            sleep(STALL_TIMEOUT).await;
        };
        self.needs_no_cancel.run_until_cancelled(is_running).await.is_some()
    }
}

pub(super) enum PostKind {
    /// Holds a token that fires when the prompt has its reply.
    Prompt(CancellationToken),
    Cancel,
    Answer,
}

/// One message's place in its session's order.
pub(super) struct QueuedPost {
    kind: PostKind,
    ahead: Option<Progress>,
    own: Progress,
}

impl PostOrder {
    pub(super) fn enqueue(&self, session: &str, kind: PostKind) -> QueuedPost {
        let mut latest = self.0.lock();
        latest.retain(|_, progress| !progress.settled.is_cancelled());
        let mut turn = latest.get(session).and_then(|ahead| ahead.turn.clone());
        if let PostKind::Prompt(replied) = &kind {
            let next = Turn { needs_no_cancel: replied.child_token(), updates: <_>::default() };
            if let Some(earlier) = turn.replace(next) {
                earlier.needs_no_cancel.cancel();
            }
        }
        let own = Progress { turn, ..Progress::default() };
        QueuedPost { kind, ahead: latest.insert(session.to_owned(), own.clone()), own }
    }

    /// Waits until the session's latest message, and so each before it, has arrived.
    pub(super) async fn settled(&self, session: &str) {
        let latest = self.0.lock().get(session).map(|progress| progress.settled.clone());
        if let Some(settled) = latest {
            settled.cancelled().await;
        }
    }

    pub(super) fn note_update(&self, session: &str) {
        if let Some(Progress { turn: Some(turn), .. }) = self.0.lock().get(session) {
            _ = turn.updates.send(());
        }
    }
}

impl QueuedPost {
    /// Calls `post` when it is this message's turn, and again if the message must be repeated.
    pub(super) async fn run<F: Future<Output = ()>>(self, post: impl Fn() -> F) {
        let Self { kind, ahead, own } = self;
        match (&kind, &ahead) {
            (PostKind::Prompt(_), Some(ahead)) => ahead.settled.cancelled().await,
            (_, Some(ahead)) => ahead.had_head_start.cancelled().await,
            (_, None) => {}
        }
        let overtaken = ahead.filter(|ahead| !ahead.settled.is_cancelled());
        let cancelled_turn = own.turn.as_ref().filter(|_| matches!(kind, PostKind::Cancel));
        let cancelled_turn = cancelled_turn.map(|turn| (turn, turn.updates.subscribe()));
        let mut posted = pin!(post());
        let mut is_posted = timeout(STALL_TIMEOUT, &mut posted).await.is_ok();
        if !is_posted {
            own.had_head_start.cancel();
            is_posted = match &kind {
                // A reply shows as well as a 202 that the prompt has arrived.
                PostKind::Prompt(replied) => {
                    replied.run_until_cancelled(&mut posted).await.is_some()
                }
                _ => posted.as_mut().map(|()| true).await,
            };
        }
        if let Some(overtaken) = overtaken {
            own.had_head_start.cancel();
            overtaken.settled.cancelled().await;
            if let Some((turn, updates)) = cancelled_turn
                && turn.goes_on(updates).await
            {
                post().await;
            }
        }
        // In this order, or the next message could think that it overtakes this one.
        own.settled.cancel();
        own.had_head_start.cancel();
        if !is_posted {
            posted.await;
        }
    }
}
