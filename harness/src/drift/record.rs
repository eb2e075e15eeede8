//! What the tours saw of one daemon, and the file that keeps it.

use std::collections::BTreeMap;
use std::path::Path;

use daemon_transport::TransportType;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::anonymize::public_messages;
use super::shape::{MessageShape, TourReader, is_in_empty_list};
use crate::driver::protocol::operation::INITIALIZE;
use crate::error::Error;
use crate::failure::FailureKind;
use crate::run::{CaseResult, Outcome};
use crate::safety::output::{lock_for_update, write_file};
use crate::scenario::yaml::{MAX_FILE_BYTES, Source};
use crate::stage::TakenMessage;

const FORMAT_VERSION: u32 = 1;
/// Statuses that mean that the daemon is at a limit, and not that its protocol changed.
const BUSY_STATUSES: [u16; 2] = [429, 503];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    /// The daemon's name and version. Its URL is left out, since it differs between runs.
    pub(crate) daemon: String,
    /// The tours by their names, but for those that were skipped.
    pub(crate) wires: BTreeMap<TransportType, BTreeMap<String, Tour>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Tour {
    /// The number of the step at which the tour stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stopped_at: Option<usize>,
    /// Why the tour stopped. Not saved, since it may hold ids.
    #[serde(skip)]
    pub(crate) obstacle: String,
    /// The shapes of the messages, by route, method or type of event.
    pub(crate) messages: BTreeMap<String, MessageShape>,
}

impl Record {
    pub(crate) fn of(
        daemon: String,
        results: &[CaseResult],
        token: Option<&str>,
    ) -> Result<Self, Error> {
        let mut record = Self { version: FORMAT_VERSION, daemon, wires: BTreeMap::new() };
        for result in results.iter().filter(|result| result.outcome != Outcome::Skip) {
            let tours = record.wires.entry(result.case.transport).or_default();
            tours.insert(tour_name(result).into(), Tour::of(result, token)?);
        }
        if record.tours().all(|(.., tour)| tour.messages.is_empty()) {
            let why = results.first().map(CaseResult::message).unwrap_or_default();
            return Err(Error::new(format!("no tour got a message from the daemon: {why}")));
        }
        Ok(record)
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(Source::read(path)?)
    }

    /// What [`save`](Self::save) would update.
    pub(crate) fn stored_at(path: &Path) -> Result<Option<Self>, Error> {
        Source::read_for_update(path)?.map(Self::parse).transpose()
    }

    fn parse(Source { path, text }: Source) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let refusal = |cause: serde_json::Error| {
            Error::new(format!("{path}: this is no file from `diff --save`: {cause}"))
        };
        let file: Value = serde_json::from_str(text).map_err(refusal)?;
        if let Some(stated) = file.get("version").filter(|stated| **stated != FORMAT_VERSION) {
            return Err(Error::new(format!(
                "{path}: this release reads format version {FORMAT_VERSION}, not {stated}"
            )));
        }
        let mut record: Self = serde_json::from_str(text).map_err(refusal)?;
        for tour in record.wires.values_mut().flat_map(BTreeMap::values_mut) {
            tour.messages = public_messages(std::mem::take(&mut tour.messages));
        }
        Ok(record)
    }

    /// Keeps whatever the file has that this run didn't look at.
    pub(crate) fn save(&self, path: &Path) -> Result<(), Error> {
        let _lock = lock_for_update(path)?;
        let mut merged = self.clone();
        for (wire, name, old) in Self::stored_at(path)?.iter().flat_map(Self::tours) {
            let tour = merged.wires.entry(wire).or_default().entry(name.into());
            tour.and_modify(|new| new.keep_unseen(old)).or_insert_with(|| old.clone());
        }
        let text = serde_json::to_string_pretty(&merged);
        let text = text.map_err(|it| Error::unwritable(path, it))?;
        if text.len() as u64 >= MAX_FILE_BYTES {
            return Err(Error::unwritable(path, "it would pass the limit of 1 MiB"));
        }
        write_file(path, &(text + "\n"))
    }

    pub(crate) fn tours(&self) -> impl Iterator<Item = (TransportType, &str, &Tour)> {
        self.wires.iter().flat_map(|(wire, tours)| {
            tours.iter().map(move |(name, tour)| (*wire, name.as_str(), tour))
        })
    }

    pub(crate) fn tour(&self, wire: TransportType, name: &str) -> Option<&Tour> {
        self.wires.get(&wire)?.get(name)
    }
}

/// The case's name without its wire.
pub(crate) fn tour_name(result: &CaseResult) -> &str {
    result.name().rsplit_once('/').unwrap_or_default().0
}

impl Tour {
    /// Adds the messages of `old` that this tour may not have reached, and the items of lists that it found empty.
    fn keep_unseen(&mut self, old: &Self) {
        for (label, old) in &old.messages {
            if let Some(new) = self.messages.get_mut(label) {
                let mut unseen = old.clone();
                unseen.retain(|path, _| is_in_empty_list(new, path));
                new.extend(unseen);
            } else if self.stopped_at.is_some() {
                self.messages.insert(label.clone(), old.clone());
            }
        }
    }

    fn of(result: &CaseResult, token: Option<&str>) -> Result<Self, Error> {
        let unplayed = |why: &str| Error::new(format!("{} can't be played: {why}", result.name()));
        // A daemon that is slow to make a session has not changed its wire.
        let is_slow = result.outcome == Outcome::Blocked
            && result.failure_kind() == Some(FailureKind::Timeout);
        if result.outcome == Outcome::Error || is_slow {
            return Err(unplayed(&result.message));
        }
        let (reader, mut messages) =
            (TourReader::new(&result.bound, token), BTreeMap::<_, MessageShape>::new());
        for TakenMessage { wire, label, value } in &result.taken {
            let answer = label
                .rsplit_once(' ')
                .and_then(|(route, status)| Some((route, status.parse::<u16>().ok()?)));
            let status =
                answer.map_or(value["error"]["data"]["httpStatus"].clone(), |it| it.1.into());
            if BUSY_STATUSES.iter().any(|busy| status == *busy) {
                return Err(unplayed(&format!("the daemon is too busy ({status})")));
            }
            // A tour may prepare over REST, whatever its wire.
            if *wire != result.case.transport {
                continue;
            }
            let shape = messages
                .entry(reader.mask_ids(answer.map_or(label.as_str(), |it| it.0)))
                .or_default();
            if answer.is_some() {
                shape.insert("status".into(), status.to_string().into());
                reader.read(&json!({"body": value}), shape);
            } else {
                reader.read(value, shape);
            }
        }
        // Every ACP tour starts with the long `initialize` reply. Keep it only in the tour that ends there.
        if messages.len() > 1 || result.outcome != Outcome::Pass {
            messages.remove(INITIALIZE);
        }
        let messages = public_messages(messages);
        Ok(Self { stopped_at: result.step_number(), obstacle: result.message.clone(), messages })
    }
}
