//! The one SSE stream that a session may have over HTTP, shared by its subscribers and calls.
//!
//! Opening a second stream ends the first, and leaving none open soon costs the session. So one
//! task owns the stream and never closes it. To serve a cursor it *switches*: it opens a new
//! stream from that cursor, reads the old one to its end, and gives the replay to the newcomers
//! alone. Earlier subscribers get only what the old stream hadn't brought them.

use std::collections::VecDeque;
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use http::StatusCode;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};

use super::audience::Audience;
use super::http_wire::HttpWire;
use super::link::{self, Wire};
use crate::reference::limits::GRACE;
use crate::reference::queue::{Batch, Sink};
use crate::reference::sse::{Cursor, Frame, Frames};
use crate::{DaemonEvent, Error};

/// After a stream ends, the time for the rest of the news: that the whole connection died, or
/// that a reply took the other stream.
const SETTLE: Duration = Duration::from_millis(25);
/// When a cut stream is opened again unasked, well within the daemon's 10 s.
const RECLAIM: Duration = Duration::from_secs(2);

pub(super) enum Command {
    Join(Joiner),
    /// Asks for a stream to be open, with everybody who has joined so far on it.
    Listen(Caller),
    /// The next stream will start with the session's history.
    Loaded,
}

type Caller = oneshot::Sender<Result<(), Error>>;

pub(super) struct Joiner {
    pub(super) cursor: Option<Cursor>,
    pub(super) sink: Sink,
    /// Dropped when connecting is over.
    pub(super) _connecting: oneshot::Sender<()>,
}

/// How a stream ended: in good order, or not.
type Ending = Result<(), Error>;

pub(super) struct SessionStream {
    wire: Arc<HttpWire>,
    session: String,
    commands: mpsc::UnboundedReceiver<Command>,
    joiners: VecDeque<Joiner>,
    callers: Vec<Caller>,
    history_due: bool,
    reclaim_due: bool,

    frames: Option<Frames>,
    batch: Batch,
    followers: Audience,
    /// The last id that the followers were given.
    head: Option<u64>,
    replay: Option<Replay>,
}

/// The part of a stream before `replay_complete`.
struct Replay {
    newcomers: Audience,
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
            joiners: VecDeque::new(),
            callers: Vec::new(),
            history_due: false,
            reclaim_due: false,
            frames: None,
            batch: Batch::shared(),
            followers: Audience::default(),
            head: None,
            replay: None,
        }
    }

    pub(super) async fn run(mut self) {
        loop {
            self.serve_without_switching();
            let wanted = !self.joiners.is_empty() || !self.callers.is_empty();
            let ending = if wanted && self.replay.is_none() {
                self.switch().await
            } else if wanted {
                self.finish_replay().await
            } else if self.reclaim_due {
                match timeout(RECLAIM, self.step()).await {
                    Ok(ending) => ending,
                    Err(_) => self.switch().await,
                }
            } else if self.is_idle() && self.wire.retire(&self.session, &self.commands) {
                return;
            } else {
                self.step().await
            };
            if let Some(ending) = ending {
                self.lose(ending).await;
            }
        }
    }

    fn is_idle(&self) -> bool {
        self.frames.is_none() && !self.history_due
    }

    /// Takes one command or one frame. Returns the stream's ending, if that is what came.
    async fn step(&mut self) -> Option<Ending> {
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
                    Command::Join(joiner) => self.joiners.push_back(joiner),
                    Command::Listen(caller) => self.callers.push(caller),
                    Command::Loaded => self.history_due = true,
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

    fn receive(&mut self, frame: &Frame) {
        let Some(incoming) = link::receive(&*self.wire, &frame.data) else { return };
        let epoch = self.frames.as_ref().and_then(|frames| frames.epoch.clone());
        let event = incoming.event.with_id(frame.id).with_epoch(epoch);
        if self.replay.is_some() {
            self.receive_replayed(event);
        } else {
            self.head = frame.id.or(self.head);
            self.followers.deliver(event, &mut self.batch);
        }
    }

    fn receive_replayed(&mut self, event: DaemonEvent) {
        let Some(replay) = &mut self.replay else { return };
        replay.newcomers.deliver(event.clone(), &mut self.batch);
        if let Some(id) = event.id() {
            let first = replay.last_id.replace(id).is_none();
            // Followers that have seen no id joined after all that is replayed.
            if let Some(head) = self.head.filter(|head| id > *head) {
                if first && id - head > 1 {
                    self.followers.end(&Err(gap()));
                }
                self.head = Some(id);
                self.followers.deliver(event, &mut self.batch);
            }
        } else if event.event_type() == "replay_complete" {
            self.followers.merge(std::mem::take(&mut replay.newcomers));
            self.head = self.head.max(replay.last_id);
            self.replay = None;
        }
    }

    /// Serves those for whom the open stream will do.
    fn serve_without_switching(&mut self) {
        if self.joiners.is_empty() && self.callers.is_empty() {
            return;
        }
        self.joiners.retain(|joiner| !joiner.sink.has_left());
        if self.frames.is_none() {
            return;
        }
        for joiner in std::mem::take(&mut self.joiners) {
            match self.audience_for(&joiner) {
                Some(audience) => audience.admit(joiner.sink),
                None => self.joiners.push_back(joiner),
            }
        }
        if self.joiners.is_empty() {
            self.callers.drain(..).for_each(|caller| _ = caller.send(Ok(())));
        }
    }

    fn audience_for(&mut self, joiner: &Joiner) -> Option<&mut Audience> {
        if joiner.cursor.is_some() || self.history_due {
            return None;
        }
        if let Some(replay) = &mut self.replay {
            return replay.newcomers.is_keeping().then_some(&mut replay.newcomers);
        }
        // A stream that nobody follows may have old events on their way, so a new one is better.
        (self.followers.is_keeping() || !self.followers.is_empty()).then_some(&mut self.followers)
    }

    /// Reads on while others wait for the replay to end, and gives up on one that nobody wants.
    async fn finish_replay(&mut self) -> Option<Ending> {
        let stepped = timeout(GRACE, self.step()).await;
        if stepped.is_err() {
            self.replay.take_if(|replay| replay.newcomers.is_empty());
        }
        stepped.ok().flatten()
    }

    /// Opens a new stream for the first joiner and all with its cursor, or else for the callers.
    /// Returns the old stream's ending if it is a loss.
    async fn switch(&mut self) -> Option<Ending> {
        self.reclaim_due = false;
        let cursor = self.joiners.front().and_then(|joiner| joiner.cursor.clone());
        let (group, others) = self.joiners.drain(..).partition(|joiner| joiner.cursor == cursor);
        let group: VecDeque<Joiner> = group;
        self.joiners = others;
        let callers = if group.is_empty() { std::mem::take(&mut self.callers) } else { Vec::new() };
        let replays = cursor.is_some() || self.history_due;

        let mut opening = pin!(self.wire.clone().open_stream(self.session.clone(), cursor));
        let mut old_ending = None;
        let opened = loop {
            let others_wait = !self.joiners.is_empty() || !self.callers.is_empty();
            tokio::select! {
                biased;
                opened = &mut opening => break opened,
                ending = self.step() => match ending {
                    // Replies may have gone down with it, so what depended on it can't carry on.
                    Some(Err(error)) => self.lose(Err(error)).await,
                    ending => old_ending = ending.or(old_ending),
                },
                () = sleep(GRACE), if others_wait => {
                    let left = group.iter().all(|joiner| joiner.sink.has_left());
                    if left && callers.iter().all(Caller::is_closed) {
                        return old_ending.map(|_| Err(gap()));
                    }
                }
            }
        };

        // Without a stream of its own, a session that isn't ours is refused on the connection's.
        let outcome = match &opened {
            Err(error) if error.status() != Some(StatusCode::FORBIDDEN) => Err(error.clone()),
            _ => Ok(()),
        };
        let ending = match opened {
            Ok(frames) => {
                self.drain().await;
                self.start(frames, group, replays);
                None
            }
            Err(error) => {
                group.iter().for_each(|joiner| joiner.sink.end(Err(error.clone())));
                self.history_due &= outcome.is_err();
                old_ending
                    .map(|_| Err(Error::closed(format!("lost the session's stream: {error}"))))
            }
        };
        callers.into_iter().for_each(|caller| _ = caller.send(outcome.clone()));
        ending
    }

    /// Reads the old stream to its end.
    async fn drain(&mut self) {
        while self.frames.is_some() {
            match timeout(GRACE, self.step()).await {
                Ok(Some(Err(error))) => self.lose(Err(error)).await,
                Ok(_) => {}
                Err(_) => self.frames = None,
            }
        }
    }

    fn start(&mut self, frames: Frames, group: VecDeque<Joiner>, replays: bool) {
        let mut newcomers = Audience::default();
        if std::mem::take(&mut self.history_due) && group.is_empty() {
            newcomers.keep_for_first();
        }
        group.into_iter().for_each(|joiner| newcomers.admit(joiner.sink));
        if self.followers.is_empty() {
            (self.followers, self.head) = (Audience::default(), None);
        }
        if replays {
            self.replay = Some(Replay { newcomers, last_id: None });
        } else {
            self.followers.merge(newcomers);
        }
        (self.frames, self.reclaim_due) = (Some(frames), false);
    }

    /// Ends what depended on a stream that is gone.
    async fn lose(&mut self, ending: Ending) {
        sleep(SETTLE).await;
        let why = match &ending {
            Ok(()) => "the daemon ended the session's stream before it replied".to_owned(),
            Err(error) => error.to_string(),
        };
        self.wire.link().calls.fail_session(&self.session, &Error::closed(why));
        if let Some(mut replay) = self.replay.take() {
            replay.newcomers.end(&ending);
        }
        self.followers.end(&ending);
        (self.head, self.reclaim_due) = (None, ending.is_err());
    }
}

fn gap() -> Error {
    Error::closed("events were lost while the session's stream was replaced")
}
