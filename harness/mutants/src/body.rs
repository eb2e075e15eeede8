//! The bytes of a response, without their compression.

use std::io::Write;

use daemon_transport::http::header::{CONTENT_ENCODING, CONTENT_LENGTH, TRANSFER_ENCODING};
use daemon_transport::{Bytes, Error};
use flate2::write::GzDecoder;

use crate::bugs::Bug::*;
use crate::choices::Choice::AcceptsGzip;
use crate::context::Context;
use crate::message::{closed, other};

pub(crate) struct Body {
    response: reqwest::Response,
    gzip: Option<GzDecoder<Vec<u8>>>,
    /// For `InflatesAtEnd`: yield nothing until the compressed body ends.
    buffers_all: bool,
}

impl Body {
    pub(crate) fn new(cx: &Context, response: reqwest::Response) -> Result<Self, Error> {
        let headers = response.headers();
        let delimited = [CONTENT_LENGTH, TRANSFER_ENCODING].iter().any(|h| headers.contains_key(h));
        if cx.has(NeedsLength) && !delimited && response.status() == 200 {
            return Err(other("the response has no length"));
        }
        let head: usize = headers.values().map(|value| value.len()).sum();
        if cx.has(CapsHeadAt8K) && head > 8 << 10 {
            return Err(other("the headers are too large"));
        }
        let gzip = match headers.get(CONTENT_ENCODING).map(|encoding| encoding.as_bytes()) {
            None => None,
            Some(b"identity") if !cx.has(RefusesIdentityEncoding) => None,
            Some(b"gzip") if cx.chose(AcceptsGzip) => Some(GzDecoder::new(Vec::new())),
            Some(_) if cx.has(IgnoresEncoding) => None,
            Some(_) => return Err(other("the response is compressed")),
        };
        Ok(Self { response, gzip, buffers_all: cx.has(InflatesAtEnd) })
    }

    pub(crate) async fn chunk(&mut self) -> Result<Option<Bytes>, Error> {
        let chunk = self.response.chunk().await.map_err(closed)?;
        let Some(gzip) = &mut self.gzip else { return Ok(chunk) };
        if let Some(chunk) = &chunk {
            gzip.write_all(chunk).and_then(|()| gzip.flush()).map_err(other)?;
            if self.buffers_all {
                return Ok(Some(Bytes::new()));
            }
        }
        let inflated = std::mem::take(gzip.get_mut());
        Ok((chunk.is_some() || !inflated.is_empty()).then(|| inflated.into()))
    }
}

impl Context {
    pub(crate) async fn whole_body(&self, response: reqwest::Response) -> Result<Bytes, Error> {
        let (mut body, mut whole) = (Body::new(self, response)?, Vec::new());
        loop {
            match body.chunk().await {
                Ok(Some(chunk)) if self.has(DecodesEachReplyChunk) => {
                    whole.extend(String::from_utf8_lossy(&chunk).bytes());
                }
                Ok(Some(chunk)) => whole.extend_from_slice(&chunk),
                Err(error) if !self.has(KeepsHalfAReply) || whole.is_empty() => return Err(error),
                _ => return Ok(whole.into()),
            }
            self.rescan(whole.len()).await;
            self.chunk_read.notify_waiters();
        }
    }
}
