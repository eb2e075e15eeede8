//! What a session remembers for those who load it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::Event;
use crate::event::{Origin, Published};
use crate::message::{merged, uuid};

const MAX_EVENTS: usize = 10_000;
const MAX_BYTES: usize = 32 << 20;
/// The updates that the real daemon writes to disk.
const SAVED_UPDATE_KINDS: [&str; 5] = [
    "user_message_chunk",
    "agent_message_chunk",
    "agent_thought_chunk",
    "tool_call",
    "tool_call_update",
];

/// What the real daemon keeps of a session on disk.
#[derive(Default, Clone)]
pub(crate) struct StoredSession {
    events: Vec<Event>,
    /// How many events come before each checkpoint, at which a fork may start.
    checkpoints: BTreeMap<String, usize>,
}

impl StoredSession {
    pub(crate) fn into_events(self) -> Vec<Event> {
        self.events
    }

    pub(crate) fn up_to(mut self, checkpoint: &str) -> Option<Self> {
        let length = *self.checkpoints.get(checkpoint)?;
        self.events.truncate(length);
        self.checkpoints.retain(|_, at| *at <= length);
        Some(self)
    }

    /// This transcript, with its events moved to the fork `session`.
    pub(crate) fn copied_to(self, session: &str) -> Self {
        let copy = |event: Event| {
            Event::new(event.kind(), merged(event.data(), json!({"sessionId": session})))
        };
        Self { events: self.events.into_iter().map(copy).collect(), ..self }
    }
}

#[derive(Default)]
pub(super) struct History {
    events: VecDeque<Arc<Published>>,
    bytes: usize,
    /// The id of the last event that belongs to a finished turn.
    last_finished_id: u64,
    /// The checkpoints of the transcript that the session was loaded from.
    checkpoints: BTreeMap<String, usize>,
}

impl History {
    /// The history of a session that was loaded from its transcript.
    pub(super) fn seeded(StoredSession { events, checkpoints }: StoredSession) -> Self {
        let mut history =
            Self { last_finished_id: events.len() as u64, checkpoints, ..Self::default() };
        for (id, event) in (1..).zip(events) {
            history.push(Published::new(Some(id), event, Origin::default()));
        }
        history
    }

    pub(super) fn last_finished_id(&self) -> u64 {
        self.last_finished_id
    }

    pub(super) fn push(&mut self, published: Arc<Published>) {
        if matches!(published.event.kind(), "turn_complete" | "turn_error") {
            self.last_finished_id = published.id.unwrap_or(self.last_finished_id);
        }
        self.bytes += published.event.data_json().len();
        self.events.push_back(published);
        while self.events.len() > MAX_EVENTS || self.bytes > MAX_BYTES {
            self.bytes -= self.events.pop_front().map_or(0, |old| old.event.data_json().len());
        }
    }

    /// The finished turns and the rest, each with its runs of text chunks merged.
    pub(super) fn snapshot(&self) -> [Vec<Arc<Published>>; 2] {
        let split = self.events.partition_point(|event| event.id <= Some(self.last_finished_id));
        [merge_chunks(self.events.range(..split)), merge_chunks(self.events.range(split..))]
    }

    /// The part of the history that is saved when the session is unloaded.
    pub(super) fn transcript(&self) -> StoredSession {
        let (mut events, mut checkpoints) = (Vec::new(), self.checkpoints.clone());
        for published in self.snapshot().iter().flatten() {
            events.extend(transcribe(published));
            if published.event.kind() == "turn_complete"
                && let Some(id) = published.event.data()["branchPoint"]["checkpointUuid"].as_str()
            {
                checkpoints.insert(id.to_owned(), events.len());
            }
        }
        StoredSession { events, checkpoints }
    }
}

/// An event as the real daemon reads it back from disk, or `None` if it isn't saved.
fn transcribe(published: &Published) -> Option<Event> {
    let (mut data, record) = (published.event.data(), uuid());
    let mut meta = json!({
        "timestamp": published.at_ms,
        "qwen.session.recordId": record,
        "qwenTranscript": {"sourceRecordIds": [record], "segmentId": format!("{record}:0")},
    });
    if published.event.kind() == "turn_complete" {
        let cancelled =
            merged(json!({"promptId": data["promptId"]}), data.get("promptCancelled")?.clone());
        let source = json!({"sourceRecordIds": [record]});
        meta = merged(
            meta,
            json!({"promptCancelled": cancelled, "qwenDiscreteMessage": true, "qwenTranscript": source}),
        );
        let update = json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": ""}});
        data = json!({"sessionId": data["sessionId"], "update": update});
    } else if published.event.kind() != "session_update" {
        return None;
    }
    let update = data.get_mut("update")?;
    let kind = update["sessionUpdate"].as_str().filter(|kind| SAVED_UPDATE_KINDS.contains(kind))?;
    if kind == "user_message_chunk" {
        meta["promptId"] = published.origin.prompt.as_deref().into();
    }
    update["_meta"] = meta;
    update["timestamp"] = published.at_ms.into();
    Some(Event::new("session_update", data))
}

/// Adjacent text chunks of one kind.
struct ChunkRun {
    last: Arc<Published>,
    data: Value,
    text: String,
}

impl ChunkRun {
    fn of(published: &Arc<Published>) -> Option<Self> {
        let data = (published.event.kind() == "session_update").then(|| published.event.data())?;
        let update = Some(&data["update"])
            .filter(|update| update["_meta"]["qwenDiscreteMessage"] != true)?;
        let text = update["content"]["text"].as_str()?.to_owned();
        matches!(update["sessionUpdate"].as_str()?, "agent_message_chunk" | "agent_thought_chunk")
            .then(|| Self { last: published.clone(), data, text })
    }

    fn kind(&self) -> &Value {
        &self.data["update"]["sessionUpdate"]
    }

    /// One chunk with all the text, under the last one's id.
    fn merged(mut self) -> Arc<Published> {
        self.data["update"]["content"] = json!({"type": "text", "text": self.text});
        let event = Event::new("session_update", self.data);
        Arc::new(Published { event, ..Published::clone(&self.last) })
    }
}

fn merge_chunks<'a>(events: impl Iterator<Item = &'a Arc<Published>>) -> Vec<Arc<Published>> {
    let (mut out, mut open) = (Vec::new(), None::<ChunkRun>);
    for published in events {
        match (&mut open, ChunkRun::of(published)) {
            (Some(run), Some(next)) if run.kind() == next.kind() => {
                run.text += &next.text;
                run.last = next.last;
            }
            (_, next) => {
                out.extend(std::mem::replace(&mut open, next).map(ChunkRun::merged));
                out.extend(open.is_none().then(|| published.clone()));
            }
        }
    }
    out.extend(open.map(ChunkRun::merged));
    out
}
