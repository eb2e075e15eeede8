//! Keeps a session's prompts and cancels in order over HTTP.
//!
//! POSTs travel on separate sockets, and one that overtook another would stop the wrong turn, or
//! none. So a prompt waits until all before it have arrived. A cancel can't wait that long, since
//! only a 202 may be late. It goes early, and is repeated if it may have overtaken its prompt.

use std::collections::HashMap;
use std::pin::pin;

use futures::FutureExt;
use parking_lot::Mutex;
use tokio::time::timeout;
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
    /// The session's latest prompt has its reply.
    prompt_replied: Option<CancellationToken>,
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
        let prompt_replied = match &kind {
            PostKind::Prompt(replied) => Some(replied.clone()),
            _ => latest.get(session).and_then(|ahead| ahead.prompt_replied.clone()),
        };
        let own = Progress { prompt_replied, ..Progress::default() };
        QueuedPost { kind, ahead: latest.insert(session.to_owned(), own.clone()), own }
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
            // If only the 202 was late, the cancel has ended the turn, and the reply is on its way.
            if let (PostKind::Cancel, Some(replied)) = (&kind, overtaken.prompt_replied)
                && timeout(STALL_TIMEOUT, replied.cancelled()).await.is_err()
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
