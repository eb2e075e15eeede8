//! The log of traffic that `serve` writes on stderr.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use fake_daemon::{FakeDaemon, Target};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use uuid::Uuid;

use crate::safety::text::one_line;

const INTERVAL: Duration = Duration::from_millis(20);

/// Never returns: the daemon outlives whoever reads its log.
pub(crate) async fn log(daemon: &FakeDaemon) {
    let (started, mut stderr, mut hinted) = (Instant::now(), tokio::io::stderr(), HashSet::new());
    loop {
        tokio::time::sleep(INTERVAL).await;
        for frame in daemon.take_frames() {
            let at = frame.at.saturating_duration_since(started).as_secs_f64();
            let arrow = if frame.inbound { "->" } else { "<-" };
            let line = format!("{at:8.3}  {:8} {arrow} {}", frame.channel, frame.text);
            let mut lines = one_line(&line) + "\n";
            if !frame.inbound
                && let Some(target) = unknown_target(&frame.text)
                && hinted.insert(target.clone())
            {
                lines += &hint(&target);
            }
            let _ = stderr.write_all(lines.as_bytes()).await;
        }
    }
}

/// The route or method that an answer calls unknown. A UUID in a route becomes `{id}`.
fn unknown_target(answer: &str) -> Option<Target> {
    if let Some((_, rest)) = answer.split_once(r#""message":"Unknown method: "#) {
        return rest.split_once('"')?.0.parse().ok();
    }
    let (_, rest) = answer.strip_prefix("404 ")?.split_once("<pre>Cannot ")?;
    let segments = rest.split_once("</pre>")?.0.split('/');
    let segments = segments.map(|it| if Uuid::try_parse(it).is_ok() { "{id}" } else { it });
    Vec::from_iter(segments).join("/").parse().ok()
}

fn hint(target: &Target) -> String {
    let name = one_line(&Value::from(target.to_string()).to_string());
    format!(
        "hint: the fake lacks {name}. If the real daemon has it, put its answer in the `steps` of a --script:\n  \
         - daemon.answer: {{op: {name}, with: {{result: {{}}}}}}\n"
    )
}
