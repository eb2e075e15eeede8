//! The frames of one stream. They enter the transcript when a conversation asks for them, so their
//! order against other streams doesn't depend on timing.

use std::collections::VecDeque;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use serde_json::{Value, json};

use crate::transcript::{Transcript, is_noise};

/// Only a failing conversation waits this long.
pub(crate) const DEADLINE: Duration = Duration::from_secs(120);

pub(crate) struct LabelledFrame {
    /// An event's type, an update's kind, `#7` for a reply, or a word such as `end`.
    pub(crate) label: String,
    pub(crate) id: Option<u64>,
    /// The frame's other SSE fields.
    fields: Value,
    pub(crate) json: Value,
    /// What REST calls the event's `data`.
    pub(crate) data: Value,
}

impl From<Value> for LabelledFrame {
    fn from(mut frame: Value) -> Self {
        let text = |key: &str| frame[key].as_str();
        let label = match text("update").or(text("type")).unwrap() {
            "reply" | "unknown" => format!("#{}", frame["message"]["id"]),
            "end" if frame["code"].is_number() => format!("close {}", frame["code"]),
            "end" if frame["how"] != "clean" => "cut".into(),
            "comment" => format!(": {}", text("comment").unwrap()),
            "pong" => format!("pong b{}", frame["text"]),
            "unreadable" => panic!("a message is no JSON: {frame}"),
            kind => kind.into(),
        };
        let fields = ["event", "retry", "comment", "midFrame", "otherFields"];
        let fields = json!(fields.map(|key| &frame[key]));
        let (json, data) = (frame["message"].take(), frame["data"].take());
        Self { label, id: frame["id"].as_u64(), fields, json, data }
    }
}

pub(crate) struct FrameReader {
    frames: BoxStream<'static, Value>,
    /// Frames that were read while looking for a reply.
    deferred: VecDeque<LabelledFrame>,
    transcript: Transcript,
    /// Whether to record SSE comments, which only a conversation that waits for one wants.
    pub(crate) shows_comments: bool,
    pub(crate) last_id: Option<u64>,
}

impl FrameReader {
    pub(crate) fn new(frames: BoxStream<'static, Value>, transcript: &Transcript) -> Self {
        Self {
            frames: frames.filter(|frame| std::future::ready(frame["type"] != "ping")).boxed(),
            deferred: VecDeque::new(),
            transcript: transcript.clone(),
            shows_comments: false,
            last_id: None,
        }
    }

    pub(crate) fn merge(self, other: Self) -> Self {
        Self::new(stream::select(self.frames, other.frames).boxed(), &self.transcript)
    }

    async fn read(&mut self, wanted: &str) -> LabelledFrame {
        let frame = tokio::time::timeout(DEADLINE, self.frames.next()).await;
        frame.ok().flatten().unwrap_or_else(|| panic!("{wanted} never came")).into()
    }

    /// The next frame, unrecorded.
    pub(crate) async fn next(&mut self, wanted: &str) -> LabelledFrame {
        let frame = match self.deferred.pop_front() {
            Some(frame) => frame,
            None => self.read(wanted).await,
        };
        self.last_id = frame.id.or(self.last_id);
        frame
    }

    /// Records every frame up to the one with this label, and returns it.
    pub(crate) async fn until(&mut self, label: &str) -> LabelledFrame {
        loop {
            let before = self.last_id;
            let frame = self.next(label).await;
            self.record(&frame, before);
            if frame.label == label {
                return frame;
            }
        }
    }

    /// Skips to the stream's last frame, where what comes before it is a race.
    pub(crate) async fn ending(&mut self) -> String {
        loop {
            let label = self.next("the end").await.label;
            if label == "end" || label == "cut" || label.starts_with("close") {
                return label;
            }
        }
    }

    /// Records a reply, and leaves the frames before it for later: their order may be a race.
    pub(crate) async fn reply(&mut self, label: &str) -> LabelledFrame {
        while self.deferred.iter().all(|frame| frame.label != label) {
            let frame = self.read(label).await;
            self.deferred.push_back(frame);
        }
        let index = self.deferred.iter().position(|frame| frame.label == label).unwrap();
        let frame = self.deferred.remove(index).unwrap();
        self.record(&frame, None);
        frame
    }

    fn record(&self, frame: &LabelledFrame, before: Option<u64>) {
        if is_noise(&frame.json) || (frame.label.starts_with(':') && !self.shows_comments) {
            return;
        }
        let id = match (frame.id, before) {
            (None, _) => "no id",
            (Some(id), _) if frame.json["v"] == 1 && frame.json["id"] != id => {
                "an id unlike the envelope's"
            }
            (Some(id), Some(before)) if id <= before => "an earlier id",
            (Some(_), _) => "a later id",
        };
        self.transcript
            .note_json(&format!("  {} ({id}) {}", frame.label, frame.fields), &frame.json);
    }
}
