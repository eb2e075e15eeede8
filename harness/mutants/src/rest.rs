//! REST's event stream, and following a turn on it.

use std::sync::Arc;

use daemon_transport::{DaemonEvent, Error, ErrorKind, EventStream, SubscribeOptions};
use futures::{StreamExt, stream};

use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::{Context, hang};
use crate::cursor::Cursor;
use crate::message::{CallerRequest, FetchResult, closed, json_of, other, respond};
use crate::raw_http;
use crate::sse::Frames;

pub(crate) async fn fetch(cx: &Arc<Context>, call: &CallerRequest) -> FetchResult {
    if raw_http::is_needed(cx, call) {
        return raw_http::get(cx, call).await;
    }
    let response = cx.forward(call).await?;
    let awaits = cx.chose(AwaitsTurns) && !call.headers.contains_key("prefer");
    let Some(session) = call.session().filter(|_| awaits && response.status() == 202) else {
        return Ok(response);
    };
    let accepted = json_of(response.body());
    let mut options = SubscribeOptions::default();
    options.last_event_id = accepted["lastEventId"].as_u64();
    let mut events = subscribe(cx, session, &options).await?;
    while let Some(event) = events.next().await.transpose()? {
        let status = match event.event_type() {
            "turn_complete" => 200,
            "turn_error" => 500,
            _ => continue,
        };
        if event.data()["promptId"] == accepted["promptId"] {
            return Ok(respond(status, event.raw_data().to_owned()));
        }
    }
    Err(closed("the stream ended before the turn"))
}

pub(crate) async fn subscribe(
    cx: &Arc<Context>,
    session: &str,
    options: &SubscribeOptions,
) -> Result<EventStream, Error> {
    let cursor = Cursor::of(options);
    let mut url = cx.url(&format!("/session/{session}/events"));
    let forgets =
        cx.has(IgnoresMaxQueued) || cx.has(CursorDisplacesMaxQueued) && cursor.id.is_some();
    if let Some(limit) = options.max_queued.filter(|_| !forgets) {
        url += &format!("?maxQueued={limit}");
    }
    let frames = cx.open_events(cx.client.get(&url), cursor).await?;
    let reader = EventReader { cx: cx.clone(), url, frames: Some(frames) };
    let events = stream::try_unfold(reader, async |mut reader| {
        Ok(reader.next().await?.map(|event| (event, reader)))
    });
    Ok(events.boxed())
}

struct EventReader {
    cx: Arc<Context>,
    url: String,
    frames: Option<Frames>,
}

impl EventReader {
    async fn next(&mut self) -> Result<Option<DaemonEvent>, Error> {
        while let Some(frames) = &mut self.frames {
            let ending = match frames.next().await {
                Ok(Some(mut frame)) => {
                    let data = frame.message["data"].take();
                    let Some(kind) = frame.message["type"].as_str() else { continue };
                    let event = self.cx.event(kind, data)?.with_id(frame.id);
                    return Ok(Some(event.with_epoch(frames.cursor.epoch.clone())));
                }
                Err(error) if error.kind() != ErrorKind::Closed => {
                    return if self.cx.has(GarbageEndsCleanly) { Ok(None) } else { Err(error) };
                }
                ending => ending.err(),
            };
            let mut cursor = frames.cursor.clone();
            if self.cx.has(CursorMovesOnIdLine) {
                cursor.id = frames.id.or(cursor.id);
            }
            self.frames = None;
            if self.cx.resumes(&cursor) {
                if self.cx.has(ResumesWithoutMaxQueued) {
                    self.url.truncate(self.url.find('?').unwrap_or(self.url.len()));
                }
                self.frames = self.cx.resume(cursor, || self.cx.client.get(&self.url)).await;
            }
            match (ending, self.cx.bug()) {
                _ if self.frames.is_some() => {}
                (None, Some(EndedStreamHangs)) => hang().await,
                (None, _) | (_, Some(CutStreamEndsCleanly)) => {}
                (Some(error), Some(CutStreamIsOtherError)) => return Err(other(error)),
                (Some(error), _) => return Err(error),
            }
        }
        Ok(None)
    }
}

impl Drop for EventReader {
    fn drop(&mut self) {
        if self.cx.has(LeaksStreamSocket) {
            self.cx.leak(self.frames.take());
        }
    }
}
