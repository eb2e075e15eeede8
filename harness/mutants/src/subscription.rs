//! A subscription on any wire: its cursor, its connect timeout and its abort.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::{
    CancellationToken, Error, ErrorKind, EventStream, SubscribeOptions, TransportType,
};
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use tokio::sync::mpsc;

use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::{Context, sleep_for};
use crate::core::Core;
use crate::event_bugs::EventBugs;
use crate::message::{closed, other};
use crate::rest;
use crate::timers::seconds;

impl Context {
    pub(crate) fn replays(&self) -> bool {
        self.kind != TransportType::AcpWs && !self.chose(NoReplay)
    }
}

pub(crate) fn subscribe(
    core: Arc<Core>,
    session: String,
    options: SubscribeOptions,
) -> EventStream {
    let (cx, abort) = (core.cx.clone(), options.cancel.clone().unwrap_or_default());
    let mut bugs = EventBugs::new(core.clone(), options.last_event_id);
    let opened = Arc::new(tokio::sync::Notify::new());
    let (opening, notifier) = (open(core, session, options), opened.clone());
    let opening = opening.inspect(move |_| notifier.notify_one());
    let mut events = stream::once(opening).try_flatten().boxed();
    if cx.chose(SubscribesEagerly) {
        events = read_ahead(&cx, events, 1);
    }
    let events = cx.with_timer_bugs(events).flat_map(move |item| stream::iter(bugs.apply(item)));
    let events = events.take_while(|item| std::future::ready(item.is_some()));
    let events = events.filter_map(std::future::ready).boxed();

    let ending = match cx.bug() {
        Some(AbortIsClosedError) => Some(closed("aborted")),
        _ => cx.chose(AbortEndsWithError).then(Error::aborted),
    };
    let token = abort.clone();
    let aborted = {
        let cx = cx.clone();
        async move {
            match cx.bug() {
                Some(SubscriptionIgnoresAbort) => std::future::pending().await,
                Some(AbortNeedsOpenStream) => opened.notified().await,
                _ => {}
            }
            token.cancelled().await;
            if cx.has(AbortWaitsForResume) {
                drop(cx.resuming.write().await);
            }
        }
    };
    let reads = stream::unfold(Some((events, aborted.boxed())), move |state| {
        let (ending, missed) =
            (ending.clone(), cx.has(AbortNeedsPendingRead) && abort.is_cancelled());
        async move {
            let (mut events, mut aborted) = state?;
            tokio::select! {
                biased;
                () = &mut aborted, if !missed => Some((Err(ending?), None)),
                item = events.next() => {
                    let item = item?;
                    let state = item.is_ok().then_some((events, aborted));
                    Some((item, state))
                }
            }
        }
    });
    reads.boxed()
}

async fn open(
    core: Arc<Core>,
    session: String,
    mut options: SubscribeOptions,
) -> Result<EventStream, Error> {
    let cx = &core.cx;
    if cx.has(RemembersEndedSession) && core.ended_sessions.lock().contains(&session) {
        return Err(other("the session has ended"));
    }
    let cursor = options.last_event_id.filter(|_| cx.replays());
    options.last_event_id = match cx.bug() {
        Some(IgnoresCursor) => None,
        Some(ZeroIsNoCursor) => cursor.filter(|cursor| *cursor > 0),
        Some(CursorSkipsOne) => cursor.map(|cursor| cursor + 1),
        Some(CursorRepeatsOne) => cursor.map(|cursor| cursor.saturating_sub(1)),
        _ => cursor,
    };
    let limit = options.connect_timeout.filter(|limit| !limit.is_zero());
    let limit = match (cx.bug(), &core.acp) {
        (Some(IgnoresConnectTimeout), _) => None,
        (Some(ConnectTimeoutIsCapped), _) => {
            limit.map(|limit| limit.min(Duration::from_millis(50)))
        }
        (Some(ConnectingGets30s), _) => Some(limit.unwrap_or(Duration::MAX).min(seconds(30))),
        (Some(ConnectTimerSkipsHandshake), Some(acp)) => acp.conn().await.map(|_| limit)?,
        _ => limit,
    };
    let opening = async {
        cx.delay_if_slow().await;
        match &core.acp {
            Some(acp) => acp.subscribe(&session, &options).await,
            None => rest::subscribe(cx, &session, &options).await,
        }
    };
    let opened = tokio::select! {
        opened = cx.pool.opening(opening) => opened,
        () = sleep_for(limit) => Err(Error::timeout()),
    };
    match (opened, cx.bug()) {
        (Ok(events), Some(ConnectTimerEndsOpenStream)) => {
            let timer = stream::once(sleep_for(limit).map(|()| Some(Err(Error::timeout()))));
            let events = stream::select(events.map(Some).chain(stream::iter([None])), timer);
            Ok(events.scan((), |(), item| std::future::ready(item)).boxed())
        }
        (Ok(mut events), Some(ConnectTimerAwaitsEvent)) => tokio::select! {
            first = events.next() => Ok(stream::iter(first).chain(events).boxed()),
            () = sleep_for(limit) => Err(Error::timeout()),
        },
        (Ok(events), Some(RefusedStreamDisposes)) => {
            Ok(events.take_until(cx.disposed.clone().cancelled_owned()).boxed())
        }
        (Ok(events), _) if cx.chose(ReadsAhead) => Ok(read_ahead(cx, events, 1 << 20)),
        (Ok(events), _) => Ok(events),
        (Err(error), bug) => match (error.kind(), bug) {
            (ErrorKind::Http, Some(RefusalLosesStatus)) => Err(other(error)),
            (ErrorKind::Http, Some(RefusalEndsCleanly))
            | (ErrorKind::Closed, Some(UnreachableEndsCleanly))
            | (ErrorKind::Timeout, Some(ConnectTimeoutEndsCleanly)) => Ok(stream::empty().boxed()),
            _ => Err(error),
        },
    }
}

/// Reads `events` in a task, until the stream that is returned is dropped.
fn read_ahead(cx: &Context, mut events: EventStream, capacity: usize) -> EventStream {
    let (sender, mut queue) = mpsc::channel(capacity);
    let (drops, ended) = (cx.has(EndDropsQueue), CancellationToken::new());
    let over = ended.clone().cancelled_owned();
    cx.spawn(async move {
        let forward = async {
            let mut failed = false;
            while let Some(item) = events.next().await {
                failed |= item.is_err();
                drop(sender.send(item).await);
            }
            if drops && !failed {
                ended.cancel();
            }
        };
        tokio::select! {
            () = forward => {}
            () = sender.closed() => {}
        }
    });
    stream::poll_fn(move |task| queue.poll_recv(task)).take_until(over).boxed()
}
