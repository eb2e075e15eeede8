//! The limit on what a run holds of a real daemon's messages.
//!
//! Parsed JSON takes up to a hundred times its length, so the limit is on an estimate of memory, and not on bytes.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::failure::{Failure, FailureKind};
use crate::util::json;

/// The limit for all open cases together. Steps copy what they judge, so it is well below the 1 GiB that a run
/// promises.
const LIMIT: usize = 192 << 20;
/// A list or a map that would take more is left unread, since a case seldom asks about one.
const MAX_COLLECTION: usize = 16 << 20;
/// The same limit for what a driver relays, where a scenario may send a lot on purpose.
const MAX_RELAYED_COLLECTION: usize = 96 << 20;
const UNREAD: &str = "(too large to read)";
/// What `serde_json` allocates for a map, for a list, and for each further item.
const MAP: usize = 704;
const LIST: usize = 160;
const ITEM: usize = 128;

/// The bytes in use, over a whole run.
pub(super) type MemoryInUse = Arc<AtomicUsize>;

/// One case's part of the limit. Dropping it gives that back.
#[derive(Debug, Default)]
pub(crate) struct MemoryShare {
    run: MemoryInUse,
    own: AtomicUsize,
    abridged: AtomicBool,
    exceeded: CancellationToken,
}

impl MemoryShare {
    pub(crate) fn of(run: &MemoryInUse) -> Arc<Self> {
        let (own, abridged, exceeded) = Default::default();
        Arc::new(Self { run: run.clone(), own, abridged, exceeded })
    }

    /// Counts a message, which is kept as text beside what is parsed of it.
    pub(crate) fn count_text(&self, text: &str) {
        self.take(2 * (text.len() + MAP));
    }

    /// Counts what a driver has relayed.
    pub(crate) fn count_value(&self, value: &Value) {
        let bytes = json::descendants(value).map(|node| match node {
            Value::Object(fields) => MAP + fields.keys().map(String::len).sum::<usize>(),
            Value::String(text) => {
                self.abridged.fetch_or(text == UNREAD, Relaxed);
                ITEM + text.len()
            }
            _ => ITEM,
        });
        self.take(bytes.sum());
    }

    /// `None` if it is no JSON, or past the limit.
    pub(crate) fn parse(&self, text: &str) -> Option<Value> {
        let (short, bytes) = abridged(text, MAX_COLLECTION);
        self.abridged.fetch_or(short.len() < text.len(), Relaxed);
        // A frame holds its message twice.
        self.take(2 * bytes).then(|| json::parse(&short).ok())?
    }

    /// Whether some part of a message was left unread.
    pub(crate) fn has_abridged(&self) -> bool {
        self.abridged.load(Relaxed)
    }

    pub(crate) fn is_exceeded(&self) -> bool {
        self.exceeded.is_cancelled()
    }

    pub(crate) async fn exceeded(&self) {
        self.exceeded.cancelled().await;
    }

    fn take(&self, bytes: usize) -> bool {
        let within = |used: usize| Some(used + bytes).filter(|sum| *sum <= LIMIT);
        match self.run.fetch_update(Relaxed, Relaxed, within) {
            Ok(_) => _ = self.own.fetch_add(bytes, Relaxed),
            Err(_) => self.exceeded.cancel(),
        }
        !self.is_exceeded()
    }
}

impl Drop for MemoryShare {
    fn drop(&mut self) {
        self.run.fetch_sub(*self.own.get_mut(), Relaxed);
    }
}

/// Reads JSON that has come through a client.
pub(crate) fn parse_relayed(text: &str) -> serde_json::Result<Value> {
    let at_most = [('{', MAP), ('[', LIST), (',', ITEM)]
        .map(|(sign, bytes)| text.matches(sign).count() * bytes);
    if at_most.iter().sum::<usize>() <= MAX_RELAYED_COLLECTION {
        return fake_daemon::json::parse(text);
    }
    fake_daemon::json::parse(&abridged(text, MAX_RELAYED_COLLECTION).0)
}

/// The failure for exceeding any of the limits on a daemon's messages.
pub(crate) fn over_limit() -> Failure {
    let limits = format!(
        "{} MiB in one message, {} on a client's streams, or {} MiB of memory",
        daemon_bare_client::MAX_BYTES >> 20,
        daemon_bare_client::MAX_FRAMES,
        LIMIT >> 20
    );
    let what = format!("the daemon sends more than a run can hold ({limits})");
    Failure::message(FailureKind::Unavailable, what)
}

/// `text` without its largest collections, and the memory that the structure of the rest will take.
fn abridged(text: &str, max_collection: usize) -> (Cow<'_, str>, usize) {
    let (mut unread, mut open, mut bytes) = (Vec::<(usize, usize)>::new(), Vec::new(), 0);
    let (mut in_string, mut escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            // Too deep: leave it to the parser to refuse.
            b'{' | b'[' if open.len() > fake_daemon::json::MAX_DEPTH => return (text.into(), 0),
            b'{' | b'[' => {
                open.push((at, bytes));
                bytes += if byte == b'{' { MAP } else { LIST };
            }
            b'}' | b']' => {
                let too_large = |(_, before): &(usize, usize)| bytes - before > max_collection;
                if let Some((start, before)) = open.pop().filter(too_large) {
                    unread.retain(|(inner, _)| *inner < start);
                    unread.push((start, at + 1));
                    bytes = before;
                }
            }
            b',' => bytes += ITEM,
            _ => {}
        }
    }
    if unread.is_empty() {
        return (text.into(), bytes);
    }
    let (mut short, mut copied) = (String::new(), 0);
    for (start, end) in unread {
        short.extend([&text[copied..start], "\"", UNREAD, "\""]);
        copied = end;
    }
    ((short + &text[copied..]).into(), bytes)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_collection_that_is_too_large_is_left_unread() {
        let (items, share) = ("{},".repeat(30_000), MemoryShare::default());
        let quoted = json!({"a": format!(r#""[{items}]"#)});
        assert_eq!(share.parse(&quoted.to_string()), Some(quoted));
        assert!(!share.has_abridged());
        let read = share.parse(&format!(r#"{{"a":{{"b":[{items}1],"c":[1]}}}}"#));
        assert_eq!(read, Some(json!({"a": {"b": "(too large to read)", "c": [1]}})));
        assert!(share.has_abridged());
    }

    #[test]
    fn cases_share_the_limit_and_give_their_part_back() {
        let run = MemoryInUse::default();
        let [first, second, third] = [(); 3].map(|()| MemoryShare::of(&run));
        assert!(first.take(LIMIT) && !second.take(1));
        drop(first);
        assert!(third.take(LIMIT) && second.is_exceeded());
    }
}
