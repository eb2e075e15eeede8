//! How waiting subscribers and calls get onto a session's stream.
//!
//! To serve a cursor, the task *switches*: it opens a new stream from that cursor, reads the old one
//! to its end, and gives the replay to the newcomers alone. Earlier subscribers get only what the old
//! stream hadn't brought them.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;

use http::StatusCode;
use tokio::time::{sleep, timeout};

use super::{Caller, PendingSubscriber, Replay, SessionStream, StreamEnd, events_lost_error};
use crate::Error;
use crate::reference::acp::link::AcpWire;
use crate::reference::acp::subscribers::Subscribers;
use crate::reference::limits::{CONNECT_ATTEMPT_TIMEOUT, STALL_TIMEOUT};
use crate::reference::silence::with_silence_timeout;
use crate::reference::sse::Frames;

impl PendingSubscriber {
    fn join(self, subscribers: &mut Subscribers, epoch: Option<&Arc<str>>) {
        subscribers.add(self.sink);
        if let Some(epoch) = epoch {
            _ = self.connecting.send(Arc::clone(epoch));
        }
    }
}

impl SessionStream {
    /// Serves the waiting subscribers and callers that can use the stream that is already open.
    pub(super) fn serve_without_switching(&mut self) {
        if self.pending_subscribers.is_empty() && self.callers.is_empty() {
            return;
        }
        self.pending_subscribers.retain(|subscriber| !subscriber.sink.is_cancelled());
        if self.frames.is_none() {
            return;
        }
        let epoch = self.epoch.clone();
        for subscriber in std::mem::take(&mut self.pending_subscribers) {
            match self.subscribers_to_join(&subscriber) {
                Some(subscribers) => subscriber.join(subscribers, epoch.as_ref()),
                None => self.pending_subscribers.push_back(subscriber),
            }
        }
        if self.pending_subscribers.is_empty() {
            self.callers.drain(..).for_each(|caller| _ = caller.send(Ok(())));
        }
    }

    fn subscribers_to_join(&mut self, subscriber: &PendingSubscriber) -> Option<&mut Subscribers> {
        if subscriber.cursor.is_some() || self.history_due {
            return None;
        }
        if let Some(replay) = &mut self.replay {
            return replay.newcomers.is_buffering().then_some(&mut replay.newcomers);
        }
        // A stream without subscribers may still have old events in flight, so open a new one
        // instead.
        (self.live_subscribers.is_buffering() || !self.live_subscribers.is_empty())
            .then_some(&mut self.live_subscribers)
    }

    /// Keeps reading while others wait for the replay to end. Abandons a stalled replay if the
    /// stream has no subscribers left, who would take the rest of it for new events.
    pub(super) async fn finish_replay(&mut self) -> Option<StreamEnd> {
        let stepped = timeout(STALL_TIMEOUT, self.step()).await;
        if stepped.is_err() && self.live_subscribers.is_empty() {
            self.replay.take_if(|replay| replay.newcomers.is_empty());
        }
        stepped.ok().flatten()
    }

    /// Opens a new stream for the first pending subscriber and all with the same cursor, or else
    /// for the waiting callers. Returns the old stream's ending if events were lost with it.
    pub(super) async fn switch(&mut self) -> Option<StreamEnd> {
        self.reopen_due = false;
        let cursor =
            self.pending_subscribers.front().and_then(|subscriber| subscriber.cursor.clone());
        let (group, others) =
            self.pending_subscribers.drain(..).partition(|subscriber| subscriber.cursor == cursor);
        let group: VecDeque<PendingSubscriber> = group;
        self.pending_subscribers = others;
        let callers = if group.is_empty() { std::mem::take(&mut self.callers) } else { Vec::new() };
        let replays = cursor.is_some() || self.history_due;

        let (wire, session, from) = (self.wire.clone(), self.session.clone(), cursor.clone());
        let has_connect_timeout = group.iter().any(|subscriber| subscriber.has_connect_timeout);
        let mut opening = pin!(async move {
            let (http, opening) = (&wire.link().http, wire.open_stream(Some(&session), from));
            match has_connect_timeout {
                true => http.while_reachable(opening).await,
                false => with_silence_timeout(http.endpoint().silence_limit(), opening).await,
            }
        });
        let mut old_ending = None;
        let opened = loop {
            let others_wait = !self.pending_subscribers.is_empty() || !self.callers.is_empty();
            tokio::select! {
                biased;
                opened = &mut opening => break opened,
                ending = self.step() => match ending {
                    // Replies may have been lost with the old stream, so fail its calls and
                    // subscribers.
                    Some(Err(error)) => self.handle_lost_stream(Err(error)).await,
                    ending => old_ending = ending.or(old_ending),
                },
                () = sleep(STALL_TIMEOUT), if others_wait => {
                    let left = group.iter().all(|subscriber| subscriber.sink.is_cancelled());
                    if left && callers.iter().all(Caller::is_closed) {
                        return old_ending.map(|_| Err(events_lost_error()));
                    }
                }
            }
        };

        // A 403 doesn't fail the callers: the daemon refuses their calls itself, on the
        // connection's stream.
        let outcome = match &opened {
            Err(error) if error.status() != Some(StatusCode::FORBIDDEN) => Err(error.clone()),
            _ => Ok(()),
        };
        let ending = match opened {
            Ok(frames) => {
                self.drain().await;
                self.start(frames, group, replays);
                let start = std::mem::take(&mut self.is_new_session).then_some(0);
                self.resume_after_id = cursor.map(|cursor| cursor.id).or(start);
                None
            }
            Err(error) => {
                group.iter().for_each(|subscriber| subscriber.sink.end(Err(error.clone())));
                self.history_due &= outcome.is_err();
                old_ending
                    .map(|_| Err(Error::closed(format!("lost the session's stream: {error}"))))
            }
        };
        callers.into_iter().for_each(|caller| _ = caller.send(outcome.clone()));
        ending
    }

    /// Reads the old stream to its end. If it stalls, whatever was still on it counts as lost.
    async fn drain(&mut self) {
        let link = Arc::clone(self.wire.link());
        while self.frames.is_some() {
            let is_needed =
                !self.live_subscribers.is_empty() || link.calls.awaits_reply_on(&self.session);
            let limit = if is_needed { CONNECT_ATTEMPT_TIMEOUT } else { STALL_TIMEOUT };
            match timeout(limit, self.step()).await {
                Ok(Some(Err(error))) => self.handle_lost_stream(Err(error)).await,
                Ok(_) => {}
                Err(_) => {
                    self.frames = None;
                    if is_needed {
                        self.lose_events();
                        self.turns.resumed(link.calls.last_id());
                        link.expire_lost_replies(Some(self.session.clone()), link.calls.last_id());
                    }
                }
            }
        }
    }

    fn start(&mut self, frames: Frames, group: VecDeque<PendingSubscriber>, replays: bool) {
        let mut newcomers = Subscribers::default();
        if std::mem::take(&mut self.history_due) && group.is_empty() {
            newcomers.buffer_for_first_subscriber();
        }
        for subscriber in group {
            subscriber.join(&mut newcomers, frames.epoch.as_ref());
        }
        if std::mem::replace(&mut self.epoch, frames.epoch.clone()) != frames.epoch {
            self.highest_id = 0;
            self.live_subscribers.end(&Err(events_lost_error()));
        }
        (self.session_ended, self.resuming, self.probing) = (false, false, false);
        if self.live_subscribers.is_empty() {
            (self.live_subscribers, self.last_delivered_id) = (Subscribers::default(), None);
        }
        if replays {
            self.replay = Some(Replay { newcomers, last_id: None });
        } else {
            self.live_subscribers.merge(newcomers);
        }
        (self.frames, self.reopen_due) = (Some(frames), false);
    }
}
