//! The one SSE stream that a session may have over HTTP, shared by its subscribers and calls.
//!
//! Opening a second stream ends the first, and leaving none open soon costs the session. So one
//! task owns the stream and never closes it.
//!
//! A stream that is lost is *resumed*: opened again after the last event that it brought. If it
//! brought none, it is opened from the earliest point at which it can have started. An empty replay
//! then shows that nothing was lost.

mod joining;

use std::collections::VecDeque;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use http::StatusCode;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout, timeout_at};

use super::calls::ExpectedReply;
use super::http_wire::HttpWire;
use super::link::{self, AcpWire};
use super::subscribers::Subscribers;
use super::turn_tracker::TurnTracker;
use crate::reference::backoff::Backoff;
use crate::reference::object::Object;
use crate::reference::queue::{Batch, Sink};
use crate::reference::sse::{Cursor, Frames, SseFrame};
use crate::{DaemonEvent, Error};

/// How long to wait after a stream ends before failing its calls. Meanwhile the whole connection
/// may turn out to be lost, or a reply may arrive on the connection's stream.
const STREAM_END_DELAY: Duration = Duration::from_millis(25);
/// How long until a lost stream is reopened even though nobody needs it. The daemon takes the
/// session away after 10 s without a stream.
const IDLE_REOPEN_DELAY: Duration = Duration::from_secs(2);

pub(super) enum Command {
    Join(PendingSubscriber),
    /// Asks for the stream to be open, with all earlier subscribers attached to it.
    Listen(Caller),
    /// The session is new, and all its events are wanted.
    Created,
    /// The next stream will start with the session's history.
    Loaded,
    /// This call asks to close the session, which the daemon may refuse.
    Closing(u64),
    Closed,
}

type Caller = oneshot::Sender<Result<(), Error>>;

pub(super) struct PendingSubscriber {
    pub(super) cursor: Option<Cursor>,
    pub(super) sink: Sink,
    /// Whether the subscriber applies a connect timeout of its own.
    pub(super) has_connect_timeout: bool,
    /// Gets the epoch, or is dropped, when connecting is over.
    pub(super) connecting: oneshot::Sender<Arc<str>>,
}

/// `Ok` if a stream ended cleanly.
type StreamEnd = Result<(), Error>;

pub(super) struct SessionStream {
    wire: Arc<HttpWire>,
    session: String,
    commands: mpsc::UnboundedReceiver<Command>,
    pending_subscribers: VecDeque<PendingSubscriber>,
    callers: Vec<Caller>,
    history_due: bool,
    reopen_due: bool,

    frames: Option<Frames>,
    batch: Batch,
    live_subscribers: Subscribers,
    /// The last event id delivered to `live_subscribers`.
    last_delivered_id: Option<u64>,
    replay: Option<Replay>,

    /// The epoch of the latest stream.
    epoch: Option<Arc<str>>,
    /// The cursor from which the latest stream would be resumed.
    resume_after_id: Option<u64>,
    /// The highest event id seen in this epoch, or 0.
    highest_id: u64,
    is_new_session: bool,
    /// The stream was resumed from `highest_id`, so its replay may hold events older than the
    /// subscribers.
    probing: bool,
    /// The session has ended, so the end of its stream is expected. The same holds while
    /// `close_call` is pending.
    session_ended: bool,
    close_call: Option<u64>,
    /// The stream was resumed, and its `replay_complete` must be hidden from subscribers.
    resuming: bool,
    backoff: Backoff,
    turns: TurnTracker,
}

/// The part of a stream before `replay_complete`.
struct Replay {
    newcomers: Subscribers,
    last_id: Option<u64>,
}

impl SessionStream {
    pub(super) fn new(
        wire: Arc<HttpWire>,
        session: &str,
        commands: mpsc::UnboundedReceiver<Command>,
    ) -> Self {
        Self {
            wire,
            session: session.to_owned(),
            commands,
            pending_subscribers: VecDeque::new(),
            callers: Vec::new(),
            history_due: false,
            reopen_due: false,
            frames: None,
            batch: Batch::shared(),
            live_subscribers: Subscribers::default(),
            last_delivered_id: None,
            replay: None,
            epoch: None,
            resume_after_id: None,
            highest_id: 0,
            is_new_session: false,
            probing: false,
            session_ended: false,
            close_call: None,
            resuming: false,
            backoff: Backoff::default(),
            turns: TurnTracker::default(),
        }
    }

    pub(super) async fn run(mut self) {
        loop {
            self.serve_without_switching();
            let wanted = !self.pending_subscribers.is_empty() || !self.callers.is_empty();
            let ending = if wanted && self.replay.is_none() {
                self.switch().await
            } else if wanted {
                self.finish_replay().await
            } else if self.reopen_due {
                match timeout(IDLE_REOPEN_DELAY, self.step()).await {
                    Ok(ending) => ending,
                    Err(_) => self.switch().await,
                }
            } else if self.is_idle() && self.wire.unregister_stream(&self.session, &self.commands) {
                return;
            } else if let Some(deadline) = self.turns.deadline() {
                timeout_at(deadline, self.step())
                    .await
                    .unwrap_or_else(|_| self.complete_lost_prompts())
            } else {
                self.step().await
            };
            if let Some(ending) = ending
                && let Err(ending) = self.resume(ending).await
            {
                self.handle_lost_stream(ending).await;
            }
        }
    }

    fn complete_lost_prompts(&mut self) -> Option<StreamEnd> {
        let (last, outcome) = self.turns.give_up()?;
        let may_be_lost = |id, expected: &ExpectedReply| {
            id <= last && expected.session.as_ref() == Some(&self.session)
        };
        self.wire.link().calls.complete_matching(may_be_lost, &outcome);
        None
    }

    /// Opens the stream again where it stopped. If it can't go on, returns how it has ended.
    ///
    /// A stream that a proxy ended looks like one whose session ended. Only reopening it tells them
    /// apart.
    async fn resume(&mut self, ending: StreamEnd) -> Result<(), StreamEnd> {
        let is_closing =
            self.close_call.is_some_and(|call| self.wire.link().calls.is_pending(call));
        if self.session_ended || is_closing || self.history_due {
            return Err(ending);
        }
        let cause = ending.clone().err().unwrap_or_else(|| Error::closed("the stream ended"));
        let last_call = self.wire.link().calls.last_id();
        let epoch = self.epoch.as_deref().map(str::to_owned);
        // A replay that has yet to start can't be told from the probe's.
        let can_probe = self.replay.is_none();
        let from = self.resume_after_id.or(can_probe.then_some(self.highest_id));
        let cursor = from.map(|id| Cursor { id, epoch });
        match self.wire.reopen(Some(&self.session), cursor, cause, &mut self.backoff).await {
            Ok(frames) if frames.epoch == self.epoch => self.frames = Some(frames),
            Ok(_) => return Err(Err(events_lost_error())),
            Err(error) if error.status() == Some(StatusCode::FORBIDDEN) => return Err(ending),
            Err(error) => return Err(Err(error)),
        }
        if from.is_none() {
            self.lose_events();
        }
        self.resuming = from.is_some() && self.replay.is_none();
        self.probing = self.resuming && (self.probing || self.resume_after_id.is_none());
        self.turns.resumed(last_call);
        self.wire.link().expire_lost_replies(Some(self.session.clone()), last_call);
        Ok(())
    }

    fn lose_events(&mut self) {
        self.turns.miss_events();
        self.end_subscriptions(&Err(events_lost_error()));
    }

    fn is_idle(&self) -> bool {
        self.frames.is_none() && !self.history_due && !self.is_new_session
    }

    /// Takes one command or one frame. Returns the stream's ending, if that is what came.
    async fn step(&mut self) -> Option<StreamEnd> {
        let frame = async {
            match &mut self.frames {
                Some(frames) => self.batch.read(frames).await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            Some(command) = self.commands.recv() => {
                self.batch.wake();
                match command {
                    Command::Join(subscriber) => self.pending_subscribers.push_back(subscriber),
                    Command::Listen(caller) => self.callers.push(caller),
                    Command::Created => self.is_new_session = true,
                    Command::Loaded => self.history_due = true,
                    Command::Closing(call) => self.close_call = Some(call),
                    Command::Closed => self.session_ended = true,
                }
            }
            frame = frame => match frame {
                Some(Ok(frame)) => self.receive(&frame),
                last => {
                    self.batch.wake();
                    self.frames = None;
                    return Some(last.transpose().map(drop));
                }
            },
        }
        None
    }

    fn receive(&mut self, frame: &SseFrame) {
        self.highest_id = self.highest_id.max(frame.id.unwrap_or_default());
        // There is no telling whether an event in a probe's replay is old or was missed.
        if self.probing && frame.id.is_some() && !is_command_list(&frame.data) {
            return self.lose_events();
        }
        let Some(incoming) = link::receive(&*self.wire, &frame.data) else { return };
        let event = incoming.event.with_id(frame.id).with_epoch(self.epoch.clone());
        if frame.id.is_some() {
            self.resume_after_id = frame.id;
            self.backoff.progressed();
        }
        self.session_ended |= event.ends_session();
        self.turns.observe(&event);
        if event.event_type() == "session_update" {
            self.wire.post_order.note_update(&self.session);
        }
        if self.replay.is_some() {
            self.receive_replayed(event);
        } else if self.resuming && event.event_type() == "replay_complete" {
            if std::mem::take(&mut self.probing) {
                self.resume_after_id = Some(self.highest_id);
            }
            self.resuming = false;
        } else {
            self.last_delivered_id = frame.id.or(self.last_delivered_id);
            self.live_subscribers.deliver(event, &mut self.batch);
        }
    }

    fn receive_replayed(&mut self, event: DaemonEvent) {
        let Some(replay) = &mut self.replay else { return };
        replay.newcomers.deliver(event.clone(), &mut self.batch);
        if let Some(id) = event.id() {
            let first = replay.last_id.replace(id).is_none();
            // Live subscribers that have seen no id subscribed after all replayed events, and get
            // none of them.
            if let Some(delivered) = self.last_delivered_id.filter(|delivered| id > *delivered) {
                if first && id - delivered > 1 {
                    self.live_subscribers.end(&Err(events_lost_error()));
                }
                self.last_delivered_id = Some(id);
                self.live_subscribers.deliver(event, &mut self.batch);
            }
        } else if event.event_type() == "replay_complete" {
            self.live_subscribers.merge(std::mem::take(&mut replay.newcomers));
            self.last_delivered_id = self.last_delivered_id.max(replay.last_id);
            self.replay = None;
        }
    }

    /// Fails the calls and ends the subscriptions of a stream that is lost for good.
    async fn handle_lost_stream(&mut self, ending: StreamEnd) {
        sleep(STREAM_END_DELAY).await;
        let why = match &ending {
            Ok(()) => "the daemon ended the session's stream before it replied".to_owned(),
            Err(error) => error.to_string(),
        };
        self.wire.link().calls.fail_session(&self.session, &Error::closed(why));
        self.end_subscriptions(&ending);
        (self.resume_after_id, self.turns) = (None, TurnTracker::default());
        self.reopen_due = ending.is_err_and(|error| error.retry_after().is_none());
    }

    fn end_subscriptions(&mut self, ending: &StreamEnd) {
        if let Err(cause) = ending {
            self.wire.link().on_events_lost(cause);
        }
        if let Some(mut replay) = self.replay.take() {
            replay.newcomers.end(ending);
        }
        self.live_subscribers.end(ending);
        self.last_delivered_id = None;
    }
}

/// Whether a message lists the agent's commands. Every session starts with that, and it does no harm
/// when it comes late.
fn is_command_list(message: &str) -> bool {
    let message = Object::parse(message).unwrap_or_default();
    let kind = message.object("params").object("update").read::<String>("sessionUpdate");
    kind.is_some_and(|kind| kind == "available_commands_update")
}

fn events_lost_error() -> Error {
    Error::closed("events were lost while the session's stream was replaced")
}
