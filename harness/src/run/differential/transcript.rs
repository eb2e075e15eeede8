//! What a case's clients got, step by step.
//!
//! A frame is recorded when a step takes it or a later one of its stream. So the order within each stream is compared,
//! and the order between streams, which depends on timing, is not.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};

use daemon_bare_client::{Answer, Client};
use serde_json::Value;

use super::normalize;
use crate::scenario::{Case, PlannedStep};
use crate::stage::{Clients, Member};
use crate::util::json;
use crate::util::lock::lock;

const COMPARED_HEADERS: [&str; 8] = [
    "keep-alive",
    "x-accel-buffering",
    "content-type",
    "retry-after",
    "acp-connection-id",
    "x-qwen-event-epoch",
    "x-qwen-sse-stream-id",
    "sec-websocket-protocol",
];
const COMPARED_FRAME_KEYS: [&str; 9] =
    ["type", "event", "retry", "comment", "how", "code", "midFrame", "otherFields", "message"];
/// On a step's first line, this comment names a field of the answer, its whole `body`, or `frames`.
const NOT_COMPARED: &str = "# not compared: ";

#[derive(Default)]
pub(super) struct Transcript {
    pub(super) text: String,
    /// The HTTP answers of the step in progress.
    answers: Arc<Mutex<Vec<Answer>>>,
    /// The indices of each client's frames that are dealt with.
    recorded: BTreeMap<String, HashSet<usize>>,
}

impl Transcript {
    /// Starts with `$unique`, so that it gets the same number in every transcript.
    pub(super) fn new(unique: &str) -> Self {
        Self { text: format!("$unique is {unique}\n"), ..Self::default() }
    }

    pub(super) fn observe(&self, client: Client) -> Client {
        let answers = self.answers.clone();
        client.on_answer(move |answer| lock(&answers).push(answer.clone()))
    }

    /// Records a step that has just been played, and what it got.
    pub(super) fn add_step(&mut self, case: &Case, step: &PlannedStep, clients: &Clients) {
        self.text += &format!("line {}: {}\n", step.line, json::brief(&step.body, 200));
        let source = case.source.text.lines().nth(step.line - 1).unwrap_or_default();
        let (_, left_out) = source.split_once(NOT_COMPARED).unwrap_or_default();

        let mut answers = std::mem::take(&mut *lock(&self.answers));
        if step.body[step.name()]["eventually"] == true {
            answers = Vec::from_iter(answers.pop());
        }
        for answer in answers {
            self.text += &answer_line(answer, left_out);
        }

        for (name, member) in BTreeMap::from_iter(&clients.members) {
            let recorded = self.recorded.entry(name.clone()).or_default();
            let lines = frame_lines(name, member, recorded, step.name() == "hear");
            if left_out != "frames" {
                self.text += &lines;
            }
        }
    }
}

fn answer_line(answer: Answer, left_out: &str) -> String {
    let headers = COMPARED_HEADERS.iter().filter_map(|name| answer.headers.get_key_value(*name));
    let mut body = answer.json.unwrap_or(answer.text.into());
    match &mut body {
        _ if left_out == "body" => body = Value::Null,
        Value::Object(fields) => _ = fields.remove(left_out),
        _ => {}
    }
    format!("  {} {:?} {}\n", answer.status, Vec::from_iter(headers), normalize::json(&body))
}

/// The frames that were just taken. `hear` also gets those before them. A call gets only its reply, which may race
/// with events.
fn frame_lines(
    name: &str,
    member: &Member,
    recorded: &mut HashSet<usize>,
    is_hear: bool,
) -> String {
    let (frames, mut lines) = (member.peer.frames(), String::new());
    let frames = frames.borrow();
    let mut taken = Vec::from_iter(member.taken.difference(recorded).copied());
    taken.sort_unstable();
    for last in taken {
        let stream = &frames[last]["stream"];
        let mut previous_id = None;
        for (at, frame) in
            frames[..=last].iter().enumerate().filter(|(_, it)| it["stream"] == *stream)
        {
            let is_keep_alive = frame["type"] == "ping" || frame["type"] == "comment";
            let is_wanted = at == last || (is_hear && !is_keep_alive);
            if is_wanted && recorded.insert(at) && !normalize::is_noise(&frame["message"]) {
                let fields = COMPARED_FRAME_KEYS
                    .iter()
                    .filter_map(|key| Some((*key, frame.get(key)?.clone())));
                let (id, fields) =
                    (describe_id(frame, previous_id), normalize::json(&fields.collect()));
                lines += &format!("  {name} {stream} ({id}) {fields}\n");
            }
            previous_id = frame["id"].as_u64().or(previous_id);
        }
    }
    lines
}

/// An event's number depends on timing, but how it follows the one before does not.
fn describe_id(frame: &Value, previous: Option<u64>) -> &'static str {
    let message = &frame["message"];
    match frame["id"].as_u64() {
        None => "no id",
        Some(id) if message["v"] == 1 && message["id"] != id => "an id unlike the envelope's",
        Some(id) if previous.is_some_and(|previous| id <= previous) => "an earlier id",
        Some(_) => "a later id",
    }
}
