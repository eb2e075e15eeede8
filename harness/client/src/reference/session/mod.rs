//! One session, as a transcript that outlives connections.

mod follower;
mod surrogates;
mod transcript;

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::task::AbortHandle;
use tokio::time::timeout;

use self::follower::FollowedSession;
pub use self::transcript::{Entry, SessionState, ToolCall, Transcript};
use super::limits::CLEANUP_TIMEOUT;
use super::wait::with_timeout_and_cancel;
use crate::{
    DaemonClient, Error, ErrorKind, EventStream, FetchOptions, NewSession, PromptRequest,
    PromptResult, SubscribeOptions, TransportType, Vote,
};

const DEFAULT_RECOVERY_TIMEOUT: Duration = Duration::from_mins(10);
/// How long a finished turn may take to reach the transcript. A silent stream is replaced sooner.
const CATCH_UP_TIMEOUT: Duration = Duration::from_mins(1);

/// A session and its [`Transcript`], which any number of [views](View) read.
///
/// When its events can't be resumed, it moves to REST, loads the session and replaces the
/// transcript with the daemon's history. Dropping it stops following the session, and doesn't close it.
pub struct Session {
    shared: Arc<FollowedSession>,
    follower: AbortHandle,
    /// On ACP a second prompt would cancel the first, so prompts take turns.
    turn: tokio::sync::Mutex<()>,
}

/// What became of a [`Session::prompt`].
#[derive(Debug, Clone)]
#[must_use = "the turn may have been lost"]
pub enum Turn {
    /// It ran to its end.
    Finished(PromptResult),
    /// The connection dropped, with this error, and the prompt was not sent again. The session is
    /// usable, and its transcript shows what the daemon kept of the turn.
    Lost(Error),
}

impl Session {
    /// Creates a session.
    pub async fn create(client: DaemonClient, session: NewSession) -> Result<Self, Error> {
        let info = client.create_session(session).await?;
        let id = info.session_id;
        // A cursor of 0 misses nothing, however late the stream opens. A transport without replay
        // starts listening when it is first polled.
        let mut from_start = SubscribeOptions::default().with_last_event_id(0);
        from_start.epoch = info.event_epoch;
        let mut events = client.resuming_events(&id, from_start).peekable();
        _ = futures::poll!(tokio::task::unconstrained(Pin::new(&mut events).peek()));
        Ok(Self::start(client, id, Transcript::default(), events.boxed()))
    }

    /// Loads a session, with its history. If that doesn't come over ACP, it moves to REST.
    pub async fn load(client: DaemonClient, session_id: &str) -> Result<Self, Error> {
        let (client, transcript, events) = follower::load(client, session_id).await?;
        Ok(Self::start(client, session_id.to_owned(), transcript, events))
    }

    fn start(client: DaemonClient, id: String, so_far: Transcript, events: EventStream) -> Self {
        let (client, transcript) = (Mutex::new(client), watch::Sender::new(so_far));
        let shared = Arc::new(FollowedSession {
            id,
            client,
            transcript,
            recovery_timeout: Mutex::new(DEFAULT_RECOVERY_TIMEOUT),
            can_reload: false.into(),
            reload_requested: Notify::new(),
        });
        let follower = tokio::spawn(follower::follow(Arc::clone(&shared), events)).abort_handle();
        Self { shared, follower, turn: <_>::default() }
    }

    /// Sets for how long the session is [`Recovering`](SessionState::Recovering) in an outage, before
    /// it fails. The default is 10 minutes.
    #[must_use]
    pub fn with_recovery_timeout(self, timeout: Duration) -> Self {
        *self.shared.recovery_timeout.lock() = timeout;
        self
    }

    /// The session's id.
    pub fn id(&self) -> &str {
        &self.shared.id
    }

    /// The client now in use, for other calls. After a drop it is one over REST.
    pub fn client(&self) -> DaemonClient {
        self.shared.client()
    }

    /// A new reader of the transcript.
    pub fn view(&self) -> View {
        View(self.shared.transcript.subscribe())
    }

    /// Runs one turn, after any before it, and returns once the transcript has it.
    /// Aborts as [`DaemonClient::prompt`] does.
    pub async fn prompt(
        &self,
        request: PromptRequest,
        options: FetchOptions,
    ) -> Result<Turn, Error> {
        let turn = async {
            let _turn = self.turn.lock().await;
            self.shared.request_reload();
            let client = self.live_client().await?;
            let mut view = self.view();
            let (blocks, resyncs) = view.read(|it| (it.prompt_blocks, it.resyncs));
            let own_blocks = request.prompt.len() as u64;
            let outcome = client.prompt(self.id(), request, FetchOptions::default()).await;
            let interrupted =
                |it: &Transcript| it.resyncs > resyncs || !matches!(it.state, SessionState::Live);
            // The call and the events may learn of the turn's end, or of a drop, in either order.
            match outcome {
                Ok(result) => {
                    let has_turn = |it: &Transcript| {
                        it.prompt_blocks > blocks + if it.mid_turn { own_blocks } else { 0 }
                    };
                    // On REST the transcript has a stream of its own, which may lag or be cut.
                    let may_lag = client.transport().transport_type() == TransportType::Rest
                        && result.stop_reason != "cancelled";
                    let limit = if may_lag { CATCH_UP_TIMEOUT } else { CLEANUP_TIMEOUT };
                    _ = timeout(limit, view.0.wait_for(|it| has_turn(it) || interrupted(it))).await;
                    self.await_history(&mut view, resyncs).await.map(|()| Turn::Finished(result))
                }
                Err(error) if error.kind() == ErrorKind::Closed => {
                    _ = timeout(CLEANUP_TIMEOUT, view.0.wait_for(interrupted)).await;
                    self.live_client().await.map(|_| Turn::Lost(error))
                }
                Err(error) => Err(error),
            }
        };
        with_timeout_and_cancel(options.timeout, options.cancel.as_ref(), turn).await
    }

    /// If events were lost since there were this many resyncs, waits for the history that has them.
    async fn await_history(&self, view: &mut View, resyncs: u64) -> Result<(), Error> {
        _ = view.0.wait_for(|it| !matches!(it.state, SessionState::Recovering)).await;
        // A history from before the turn's end is followed by the rest of its events.
        let is_whole = |it: &Transcript| it.resyncs == resyncs || !it.mid_turn || it.is_over();
        _ = timeout(CLEANUP_TIMEOUT, view.0.wait_for(is_whole)).await;
        view.read(|it| match &it.state {
            SessionState::Failed(error) if it.mid_turn => Err(error.clone()),
            _ => Ok(()),
        })
    }

    /// Stops this handle's prompt, and returns once the daemon has been told, so that the program may
    /// exit. On REST, a prompt that is still queued is removed, and the turn ahead of it goes on.
    pub async fn abort_prompt(&self) -> Result<(), Error> {
        let client = self.client();
        client.abort_prompts(self.id()).await;
        // An ACP transport sends the cancel in the background. A second one could stop another client's turn.
        let flushed = client.transport().flush(self.id()).map(Ok);
        with_timeout_and_cancel(Some(CLEANUP_TIMEOUT), None, flushed).await
    }

    /// Stops the running turn, whoever began it.
    pub async fn cancel(&self) -> Result<(), Error> {
        self.live_client().await?.cancel(self.id()).await
    }

    /// Answers one of [`Transcript::permissions`]. Returns false if it is no longer pending.
    pub async fn vote(&self, request_id: &str, vote: Vote) -> Result<bool, Error> {
        self.live_client().await?.vote(self.id(), request_id, vote).await
    }

    /// Closes the session, for all its clients.
    pub async fn close(self) -> Result<(), Error> {
        self.live_client().await?.close_session(self.id()).await
    }

    /// The client, once any recovery is over.
    async fn live_client(&self) -> Result<DaemonClient, Error> {
        let mut view = self.view();
        _ = view.0.wait_for(|it| !matches!(it.state, SessionState::Recovering)).await;
        match view.read(|it| it.state.clone()) {
            SessionState::Closed => Err(Error::closed("the session is closed")),
            SessionState::Failed(error) => Err(error),
            SessionState::Live | SessionState::Recovering => Ok(self.client()),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.follower.abort();
        self.shared.end(SessionState::Closed);
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("id", &self.id()).finish_non_exhaustive()
    }
}

/// A reader of a [`Session`]'s transcript. A slow one skips states, and holds nobody up.
#[derive(Debug, Clone)]
pub struct View(watch::Receiver<Transcript>);

impl View {
    /// Looks at the transcript as it is now. Events wait meanwhile, so be brief.
    pub fn read<T>(&mut self, look: impl FnOnce(&Transcript) -> T) -> T {
        look(&self.0.borrow_and_update())
    }

    /// Waits for a change since the last [`read`](Self::read). Returns false if none will come.
    pub async fn changed(&mut self) -> bool {
        let settled = {
            let transcript = self.0.borrow();
            transcript.is_over() && !transcript.has_changed()
        };
        !settled && self.0.changed().await.is_ok()
    }

    /// Waits until `find` gives something. Returns `None` if the session ends first.
    pub async fn until<T>(&mut self, mut find: impl FnMut(&Transcript) -> Option<T>) -> Option<T> {
        loop {
            let found = self.read(&mut find);
            if found.is_some() || !self.changed().await {
                return found;
            }
        }
    }
}
