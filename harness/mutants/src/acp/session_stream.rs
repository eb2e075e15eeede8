//! The stream of one session on `acp-http`, which its subscribers and its turn share.

use std::sync::Arc;

use daemon_transport::http::Method;
use daemon_transport::{CancellationToken, Error, ErrorKind};
use futures::FutureExt;
use futures::future::OptionFuture;
use tokio::sync::oneshot;

use super::connection::AcpConnection;
use super::state::{Opened, PendingCall, SessionStream};
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::cursor::Cursor;
use crate::message::closed;
use crate::sse::Frames;

impl AcpConnection {
    /// Waits until the session's stream is open. A cursor makes a new one, which replaces the last.
    pub(super) async fn session_stream(
        self: &Arc<Self>,
        session: &str,
        mut from: Cursor,
    ) -> Result<(), Error> {
        let cursor = from.id;
        let opened = {
            let state = &mut *self.state.lock();
            state.death.clone().map_or(Ok(()), Err)?;
            match state.streams.get(session) {
                Some(stream) if cursor.is_none() || self.cx.has(OpenStreamIgnoresCursor) => {
                    stream.opened.clone()
                }
                earlier => {
                    let seen = earlier.and_then(|stream| stream.cursor.id);
                    let mut subscribers: Vec<_> =
                        state.subscribers.iter_mut().filter(|s| s.session == session).collect();
                    if let (Some(_), [others @ .., newest]) = (cursor, &mut subscribers[..])
                        && !others.is_empty()
                        && !self.cx.has(ReplaysToEveryone)
                    {
                        (from.id, newest.skip_up_to) = (cursor.min(seen.or(cursor)), cursor);
                        others.iter_mut().for_each(|other| {
                            (other.skip_up_to, other.skips_marker) = (seen, true)
                        });
                    }
                    let after = earlier.map(|stream| stream.opened.clone());
                    state.last_serial += 1;
                    let stream = self.start_stream(session, state.last_serial, from, after);
                    state.streams.entry(session.into()).insert_entry(stream).get().opened.clone()
                }
            }
        };
        opened.await
    }

    fn start_stream(
        self: &Arc<Self>,
        session: &str,
        serial: u64,
        cursor: Cursor,
        after: Option<Opened>,
    ) -> SessionStream {
        let (conn, session, close) = (self.clone(), session.to_owned(), CancellationToken::new());
        let ((sender, receiver), from) = (oneshot::channel(), cursor.clone());
        self.spawn(close.clone().run_until_cancelled_owned(async move {
            // The daemon keeps the stream that reaches it last, so this one must not overtake.
            OptionFuture::from(after).await;
            match conn.cx.open_events(conn.acp_request(Method::GET, Some(&session)), from).await {
                Ok(frames) => {
                    drop(sender.send(Ok(())));
                    conn.read_session(&session, serial, frames).await;
                }
                Err(error)
                    if error.status().is_some_and(|status| status == 404)
                        && !conn.cx.has(ForgottenStreamIsPlain404) =>
                {
                    conn.die(closed("the daemon forgot the connection"));
                }
                Err(error) => {
                    conn.lose_stream(&session, serial, Some(error.clone()));
                    drop(sender.send(Err(error)));
                }
            }
        }));
        let opened = receiver.map(|receiver| receiver.map_err(closed)?).boxed().shared();
        SessionStream { serial, opened, cursor, close }
    }

    async fn read_session(&self, session: &str, serial: u64, mut frames: Frames) {
        // Stores the cursor, and returns false if a newer stream has replaced this one.
        let advance = |frames: &Frames| {
            let mut state = self.state.lock();
            let stream = state.streams.get_mut(session).filter(|stream| stream.serial == serial);
            stream.map(|stream| stream.cursor = frames.cursor.clone()).is_some()
        };
        let mut losses = 0;
        loop {
            let error = match frames.next().await {
                Ok(Some(frame)) => {
                    // A stream that was replaced may still hold replies. Its events come again.
                    if advance(&frames) || frame.message.get("method").is_none() {
                        self.receive(frame.message, Some(session), frame.id).await;
                    }
                    continue;
                }
                ending => ending.err(),
            };
            losses += 1;
            let gives_up = losses > 5 && self.cx.has(ReopensFiveTimes);
            if !advance(&frames)
                || gives_up
                || !self.reopens(session, &frames.cursor, error.as_ref())
            {
                return self.lose_stream(session, serial, error);
            }
            let cursor = frames.cursor.clone();
            drop(frames);
            match self.cx.resume(cursor, || self.acp_request(Method::GET, Some(session))).await {
                Some(resumed) => frames = resumed,
                None => return self.lose_stream(session, serial, error),
            }
        }
    }

    /// Whether to reopen a stream. Even without `ResumesStreams`, a clean end reopens it if a reply is due.
    fn reopens(&self, session: &str, cursor: &Cursor, error: Option<&Error>) -> bool {
        let cx = &self.cx;
        let due = |call: &PendingCall| call.stream.as_deref() == Some(session);
        match (error.map(Error::kind), cx.bug()) {
            (None | Some(ErrorKind::Closed), _) if cx.resumes(cursor) => true,
            (Some(_), _) | (_, Some(RecycleEndsTurn | LostSessionStreamStrandsCalls)) => false,
            (None, _) => cursor.id.is_some() && self.state.lock().pending.values().any(due),
        }
    }

    fn lose_stream(&self, session: &str, serial: u64, error: Option<Error>) {
        let cx = &self.cx;
        let current =
            |id: &String, stream: &mut SessionStream| id == session && stream.serial == serial;
        if self.state.lock().streams.extract_if(current).count() == 0 {
            return;
        }
        if error.is_none() && cx.has(ClosedSessionEndsConnection) {
            return self.die(closed("a session's stream ended"));
        }
        let cut = error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Closed);
        // A typed client has no subscription to fail.
        let fatal = cut && cx.chose(StreamLossIsFatal)
            || cx.is_typed() && !cx.has(RefusedSessionStreamIsIgnored);
        if let Some(error) = error.clone().filter(|_| fatal) {
            return self.die(error);
        }
        if !cx.has(LostSessionStreamStrandsCalls) {
            let lost = error.clone().unwrap_or_else(|| closed("the session's stream ended"));
            self.fail_calls(|call| call.stream.as_deref() == Some(session), &lost);
        }
        match cx.bug() {
            Some(EndedStreamHangs) if error.is_none() => {}
            Some(DeathEndsCleanly) if cut => self.end_subscriptions(Some(session), None),
            _ => self.end_subscriptions(Some(session), error),
        }
    }
}
