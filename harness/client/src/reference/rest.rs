//! REST, with server-sent events.

use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use futures::future::BoxFuture;
use futures::{StreamExt, TryFutureExt};
use http::Method;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::http::{Http, encode_path_segment};
use super::object::Object;
use super::queue::{self, Batch, Sink};
use super::silence::with_silence_timeout;
use super::sse::{Cursor, Frames, SseFrame};
use super::wait::{until_disposed, with_timeout_and_cancel};
use crate::{
    DaemonEvent, DaemonTransport, Endpoint, Error, EventStream, FetchOptions, SubscribeOptions,
    TransportType,
};

/// Sends each call as the HTTP request that it is, and opens one event stream a subscription.
///
/// Dropping it disposes it.
pub struct RestSseTransport {
    http: Arc<Http>,
    disposal: CancellationToken,
}

impl RestSseTransport {
    /// Sends nothing until it is used.
    pub fn new(endpoint: Endpoint) -> Self {
        Self { http: Arc::new(Http::new(endpoint)), disposal: CancellationToken::new() }
    }
}

impl DaemonTransport for RestSseTransport {
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
        Box::pin(async move {
            let call = until_disposed(&self.disposal, self.http.forward(request));
            with_timeout_and_cancel(options.timeout, options.cancel.as_ref(), call).await
        })
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        let (http, disposal) = (Arc::clone(&self.http), self.disposal.clone());
        let session_id = session_id.to_owned();
        let subscribe = async move {
            let opening = until_disposed(&disposal, open(&http, &session_id, &options));
            let frames =
                with_timeout_and_cancel(options.connect_timeout, options.cancel.as_ref(), opening)
                    .await?;
            if let Some(epoch) = &frames.epoch {
                options.report_epoch(epoch);
            }
            let (sink, inbox) = queue::channel(options.cancel.as_ref());
            // A task, so that an abort frees the socket even while nobody polls the stream.
            tokio::spawn(async move {
                tokio::select! {
                    end = until_disposed(&disposal, pump(frames, &sink)) => sink.end(end),
                    () = sink.cancelled() => {}
                }
            });
            Ok(inbox)
        };
        subscribe.try_flatten_stream().boxed()
    }

    fn transport_type(&self) -> TransportType {
        TransportType::Rest
    }

    fn supports_replay(&self) -> bool {
        true
    }

    fn connected(&self) -> bool {
        !self.disposal.is_cancelled()
    }

    fn dispose(&self) {
        self.disposal.cancel();
        self.http.close();
    }
}

impl Drop for RestSseTransport {
    fn drop(&mut self) {
        self.dispose();
    }
}

impl fmt::Debug for RestSseTransport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RestSseTransport").field(self.http.endpoint()).finish()
    }
}

async fn open(http: &Http, session_id: &str, options: &SubscribeOptions) -> Result<Frames, Error> {
    let query = options.max_queued.map(|max| format!("?maxQueued={max}")).unwrap_or_default();
    let path = format!("/session/{}/events{query}", encode_path_segment(session_id)?);
    let opening = Frames::open(http, http.request(Method::GET, &path)?, Cursor::of(options));
    match options.connect_timeout {
        Some(_) => http.while_reachable(opening).await,
        None => with_silence_timeout(http.endpoint().silence_limit(), opening).await,
    }
}

async fn pump(mut frames: Frames, sink: &Sink) -> Result<(), Error> {
    let (mut batch, mut originator) = (Batch::default(), None);
    while let Some(frame) = batch.read(&mut frames).await {
        let frame = frame?;
        match parse_chunk(&frame.data, &mut originator).or_else(|| parse(&frame)) {
            Some(event) => _ = sink.push(event.with_epoch(frames.epoch.clone()), &mut batch),
            None => tracing::debug!("skipped a frame that is not an event"),
        }
    }
    Ok(())
}

/// A fast path for a chunk in the exact form that the daemon writes. [`parse`] handles all other
/// frames. A turn's chunks have one originator, so they share `last_originator`'s allocation.
fn parse_chunk(frame: &str, last_originator: &mut Option<Arc<str>>) -> Option<DaemonEvent> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct MoreFields<'a> {
        originator_client_id: Option<&'a str>,
    }

    let numbered = frame.strip_prefix(r#"{"id":"#).filter(|id| !id.starts_with('0'))?;
    let (id, rest) = numbered.split_at(numbered.bytes().position(|byte| !byte.is_ascii_digit())?);
    let data = rest.strip_prefix(r#","v":1,"type":"session_update","data":"#)?;
    let (mut event, rest) = DaemonEvent::read_chunk(data)?;
    if rest != "}" {
        let more = rest.strip_prefix(',').filter(|fields| fields.starts_with('"'))?;
        let more = ["{", more].concat();
        let originator = serde_json::from_str::<MoreFields>(&more).ok()?.originator_client_id;
        if last_originator.as_deref() != originator {
            *last_originator = originator.map(Arc::from);
        }
        event = event.with_originator_client_id(last_originator.clone());
    }
    Some(event.with_id(Some(id.parse().ok()?)))
}

fn parse(frame: &SseFrame) -> Option<DaemonEvent> {
    let event = Object::parse(&frame.data).ok()?.event()?;
    let id = event.id().or(frame.id);
    Some(event.with_id(id))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::reference::testing::{CHUNK, damaged, seeded};

    fn frame(more: &str) -> String {
        format!(r#"{{"id":31,"v":1,"type":"session_update","data":{CHUNK}{more}}}"#)
    }

    #[test]
    fn the_daemons_own_chunks_take_the_fast_path() {
        for more in ["", r#","promptId":"p","_meta":{"serverTimestamp":1}"#] {
            let event = parse_chunk(&frame(more), &mut None).unwrap();
            assert_eq!((event.id(), event.raw_data()), (Some(31), CHUNK));
            assert_eq!(event.text().unwrap(), "Hé, ");
        }
    }

    proptest! {
            #![proptest_config(ProptestConfig { cases: 5000, ..seeded() })]

            #[test]
            fn the_fast_path_agrees_with_the_parser(data in damaged(frame(r#","a":1,"originatorClientId":"c""#))) {
                if let Some(quick) = parse_chunk(&data, &mut None) {
                    let slow = parse(&SseFrame { id: None, data }).unwrap();
                    prop_assert_eq!((&quick, quick.text()), (&slow, slow.text()));
    prop_assert_eq!(quick.originator_client_id(), slow.originator_client_id());
                }
            }
        }
}
