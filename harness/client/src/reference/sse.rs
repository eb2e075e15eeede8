//! Server-sent events: opening a stream, and reading frames of bounded size.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use http::header::{ACCEPT, CONTENT_TYPE};
use reqwest::RequestBuilder;
use sse_stream::SseByteStream;

use super::http::{
    Http, error_from_response, header_value_is, network_error, require_uncompressed,
};
use super::limits::MAX_FRAME_BYTES;
use super::silence::SilenceTimeout;
use crate::{Error, SubscribeOptions};

const EVENT_STREAM: &str = "text/event-stream";
const EPOCH: &str = "x-qwen-event-epoch";

/// Where a stream should start.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cursor {
    pub(crate) id: u64,
    pub(crate) epoch: Option<String>,
}

impl Cursor {
    pub(crate) fn of(options: &SubscribeOptions) -> Option<Self> {
        options.last_event_id.map(|id| Self { id, epoch: options.epoch.clone() })
    }
}

/// A frame that has data. Its id is its own, never an earlier frame's.
#[derive(Debug, PartialEq)]
pub(crate) struct SseFrame {
    pub(crate) id: Option<u64>,
    pub(crate) data: String,
}

/// An open stream.
pub(crate) struct Frames {
    blocks: SseByteStream<BoxStream<'static, Result<Bytes, Error>>>,
    /// Bytes fed to the parser since it last finished a block.
    unfinished: Arc<AtomicUsize>,
    pub(crate) epoch: Option<Arc<str>>,
}

impl Frames {
    pub(crate) async fn open(
        http: &Http,
        mut request: RequestBuilder,
        cursor: Option<Cursor>,
    ) -> Result<Self, Error> {
        if let Some(Cursor { id, epoch }) = cursor {
            request = request.header("last-event-id", id);
            if let Some(epoch) = epoch {
                request = request.header(EPOCH, epoch);
            }
        }
        let response = http.send(request.header(ACCEPT, EVENT_STREAM)).await?;
        if !response.status().is_success() {
            return Err(error_from_response(response).await);
        }
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        if !response.headers().get(CONTENT_TYPE).is_some_and(|it| header_value_is(it, EVENT_STREAM))
        {
            let content_type = header(CONTENT_TYPE.as_str()).unwrap_or("no content type");
            let why = format!("expected an event stream, got {content_type}");
            return Err(Error::http(response.status(), why));
        }
        require_uncompressed(&response)?;
        let epoch = header(EPOCH).map(Arc::from);
        let chunks = response.bytes_stream().map_err(network_error);
        Ok(Self {
            epoch,
            ..Self::new(SilenceTimeout::new(chunks, http.endpoint().silence_limit()))
        })
    }

    fn new(chunks: impl Stream<Item = Result<Bytes, Error>> + Send + 'static) -> Self {
        let unfinished = Arc::new(AtomicUsize::new(0));
        let fed = Arc::clone(&unfinished);
        let mut cut_character = Vec::new();
        let capped = chunks.map(move |chunk| {
            let chunk = replace_invalid_utf8(&mut cut_character, chunk?);
            if fed.fetch_add(chunk.len(), Relaxed) > MAX_FRAME_BYTES {
                return Err(Error::other(format!(
                    "a frame is larger than {MAX_FRAME_BYTES} bytes"
                )));
            }
            // The parser yields nothing for a heartbeat comment, so reset the count here, or
            // heartbeats would add up to the frame limit.
            if chunk.ends_with(b"\n\n") {
                fed.store(0, Relaxed);
            }
            Ok(chunk)
        });
        Self { blocks: SseByteStream::new(capped.boxed()), unfinished, epoch: None }
    }
}

impl Stream for Frames {
    type Item = Result<SseFrame, Error>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        while let Some(block) = ready!(self.blocks.poll_next_unpin(cx)) {
            let block = block.map_err(stream_error)?;
            self.unfinished.store(0, Relaxed);
            if let Some(data) = block.data {
                let id = block.id.and_then(|id| id.parse().ok());
                return Poll::Ready(Some(Ok(SseFrame { id, data })));
            }
        }
        Poll::Ready(None)
    }
}

/// Replaces invalid bytes with U+FFFD, as the SSE standard asks; the parser would fail on them.
/// `cut_character` holds the start of a character from one chunk to the next.
fn replace_invalid_utf8(cut_character: &mut Vec<u8>, mut chunk: Bytes) -> Bytes {
    if !cut_character.is_empty() {
        chunk = [&std::mem::take(cut_character)[..], &chunk].concat().into();
    }
    let is_cut = |at: &usize| {
        str::from_utf8(&chunk[*at..])
            .is_err_and(|it| it.valid_up_to() == 0 && it.error_len().is_none())
    };
    if let Some(at) = (chunk.len().saturating_sub(3)..chunk.len()).find(is_cut) {
        *cut_character = chunk.split_off(at).into();
    }
    match simdutf8::basic::from_utf8(&chunk) {
        Ok(_) => chunk,
        Err(_) => String::from_utf8_lossy(&chunk).into_owned().into(),
    }
}

fn stream_error(error: sse_stream::Error) -> Error {
    match &error {
        sse_stream::Error::Body(cause) if let Some(own) = cause.downcast_ref::<Error>() => {
            own.clone()
        }
        _ => Error::other(format!("the event stream is malformed: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::reference::testing::seeded;

    /// The frames that can be had from `chunks` while the stream stays open.
    fn read(chunks: Vec<Bytes>) -> Vec<Result<SseFrame, Error>> {
        let mut frames =
            Frames::new(futures::stream::iter(chunks).map(Ok).chain(futures::stream::pending()));
        std::iter::from_fn(|| frames.next().now_or_never().flatten()).collect()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn frames_survive_any_chunking_and_come_as_soon_as_they_end(
            sent in prop::collection::vec(
                (any::<Option<u64>>(), prop::collection::vec("[a-z:{é😀][a-z :é😀]{0,6}", 1..4), any::<bool>()),
                1..6,
            ),
            eol in select(&["\n", "\r\n", "\r"][..]),
            space in select(&["", " "][..]),
            bom in select(&["", "\u{feff}"][..]),
            cuts in prop::collection::vec(any::<Index>(), 0..40),
        ) {
            let mut wire = bom.to_owned();
            for (id, lines, comment) in &sent {
                wire.extend(id.map(|id| format!("id:{space}{id}{eol}")));
                for line in lines {
                    wire += &format!("data:{space}{line}{eol}");
                    wire.extend(comment.then(|| format!(": data: no{eol}")));
                }
                wire += eol;
            }
            let wire = Bytes::from(wire);
            let mut cuts: Vec<_> = cuts.iter().map(|cut| cut.index(wire.len())).collect();
            cuts.extend([0, wire.len()]);
            cuts.sort_unstable();

            let chunks = cuts.windows(2).map(|cut| wire.slice(cut[0]..cut[1])).collect();
            let got: Vec<_> = read(chunks).into_iter().map(Result::unwrap).collect();
            let sent = sent.iter().map(|(id, lines, _)| SseFrame { id: *id, data: lines.join("\n") });
            prop_assert_eq!(got, sent.collect::<Vec<_>>());
        }
    }

    #[test]
    fn invalid_bytes_read_as_replacement_characters_wherever_they_are_cut() {
        let data = b"a\xff\xf0\x9f\x98\x80\xe2\x82\xe2\x82\xac\xed\xa0\x80\xf0\x9f";
        let wire = [b"event: \xff\ndata: ", &data[..], b"\n\n"].concat();
        for size in 1..=wire.len() {
            let frames = read(wire.chunks(size).map(Bytes::copy_from_slice).collect());
            assert_eq!(frames[0].as_ref().unwrap().data, String::from_utf8_lossy(data));
        }
    }

    #[test]
    fn heartbeats_never_reach_the_cap() {
        let comment = Bytes::from(format!(":{}\n\n", "a".repeat(MAX_FRAME_BYTES / 2)));
        assert!(read(vec![comment; 4]).is_empty());
    }

    #[test]
    fn the_cap_is_on_each_frame_and_not_on_the_stream() {
        let half = Bytes::from(vec![b'a'; MAX_FRAME_BYTES / 2]);
        let frame = [Bytes::from("data: "), half.clone(), Bytes::from("\n\n")];
        let mut chunks = [&frame[..], &frame, &frame, &frame[..2]].concat();
        chunks.extend([half.clone(), half]);
        let outcomes: Vec<_> = read(chunks).iter().map(Result::is_ok).collect();
        assert_eq!(outcomes, [true, true, true, false]);
    }
}
