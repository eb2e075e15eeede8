//! The driver's side of the protocol: serves a Rust subject on stdin and stdout.

use std::io;

use fake_daemon::json;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, future};
use serde::Deserialize;
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::local::LocalDriver;
use super::protocol::{MAX_LINE_BYTES, Request};
use super::subject::Subject;
use super::{Driver, RequestError, reply};

/// Returns at the end of stdin, whatever is still pending.
pub(crate) async fn serve_stdio(subject: Subject) -> io::Result<()> {
    let driver = LocalDriver::new(subject);
    let mut lines =
        FramedRead::new(tokio::io::stdin(), LinesCodec::new_with_max_length(MAX_LINE_BYTES));
    let mut stdout = tokio::io::stdout();
    let mut pending = FuturesUnordered::new();
    loop {
        tokio::select! {
            // Answers that are ready go out before the end of input can be seen.
            biased;
            Some(answer) = pending.next() => {
                stdout.write_all((json::write(&answer) + "\n").as_bytes()).await?;
                stdout.flush().await?;
            }
            line = lines.next() => match line.transpose().map_err(io::Error::other)? {
                None => return Ok(()),
                Some(line) if line.trim().is_empty() => {}
                Some(line) => pending.push(answer(&driver, &line)),
            },
        }
    }
}

fn answer(driver: &LocalDriver, line: &str) -> impl Future<Output = Value> + use<> {
    let message = json::parse(line);
    let id = message.as_ref().map_or(Value::Null, |message| message["id"].clone());
    let outcome = match message.and_then(Request::deserialize) {
        Ok(request) => driver.send(request),
        Err(cause) => {
            future::err(RequestError::Broken(format!("can't read the request: {cause}"))).boxed()
        }
    };
    outcome.map(move |outcome| reply::encode(&id, outcome))
}
