//! A session's newest events, and what a cursor replays from them.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::event::Published;
use crate::message::{merged, uuid};

/// The real daemon stops a replay after this many bytes.
const MAX_REPLAY_BYTES: usize = 8 << 20;

/// Where a stream wants to resume.
#[derive(Debug, Clone)]
pub(crate) struct ResumePoint {
    pub(crate) last_id: u64,
    pub(crate) epoch: Option<String>,
}

pub(super) struct Ring {
    epoch: String,
    last_id: u64,
    size: usize,
    events: VecDeque<Arc<Published>>,
}

impl Ring {
    /// An empty ring whose first event will be `last_id + 1`.
    pub(super) fn new(size: usize, last_id: u64) -> Self {
        Self { epoch: uuid(), last_id, size, events: VecDeque::new() }
    }

    pub(super) fn epoch(&self) -> &str {
        &self.epoch
    }

    pub(super) fn last_id(&self) -> u64 {
        self.last_id
    }

    /// Takes the event numbered `last_id + 1`.
    pub(super) fn push(&mut self, event: Arc<Published>) {
        self.last_id += 1;
        self.events.push_back(event);
        if self.events.len() > self.size {
            self.events.pop_front();
        }
    }

    /// What a resumed stream gets before live events, up to `replay_complete`.
    pub(super) fn replay(&self, cursor: &ResumePoint) -> Vec<Arc<Published>> {
        let earliest = self.last_id + 1 - self.events.len() as u64;
        let stale = cursor.epoch.as_ref().is_some_and(|epoch| *epoch != self.epoch);
        let reset = stale || cursor.last_id > self.last_id;
        let gap = if stale {
            Some(json!({"reason": "epoch_reset", "detail": "epoch_mismatch"}))
        } else if reset {
            Some(json!({"reason": "epoch_reset"}))
        } else if cursor.last_id + 1 >= earliest {
            None
        } else if self.events.is_empty() {
            Some(json!({"reason": "seeded_replay_not_in_ring"}))
        } else {
            Some(json!({"reason": "ring_evicted"}))
        };
        let mut frames = Vec::from_iter(gap.map(|why| resync(why, cursor.last_id, earliest)));

        let first = if reset { earliest } else { earliest.max(cursor.last_id + 1) };
        let (mut count, mut bytes) = (0, 0);
        for event in self.events.iter().skip((first - earliest) as usize) {
            bytes += event.event.data_json().len();
            if bytes > MAX_REPLAY_BYTES && count > 0 {
                let why = json!({"reason": "replay_budget_exceeded"});
                frames.push(resync(why, first + count - 1, first + count));
                break;
            }
            frames.push(event.clone());
            count += 1;
        }

        let mut summary = json!({"replayedCount": count});
        if count > 0 {
            let last = first + count - 1;
            summary = merged(summary, json!({"lastReplayedEventId": last, "lastEventId": last}));
        }
        frames.push(Published::notice("replay_complete", summary));
        frames
    }
}

fn resync(why: Value, delivered: u64, earliest: u64) -> Arc<Published> {
    let ids = json!({"lastDeliveredId": delivered, "earliestAvailableId": earliest});
    Published::notice("state_resync_required", merged(why, ids))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Event;
    use crate::event::Origin;

    fn ring(size: usize, seeded: u64, count: u64, data: &Value) -> Ring {
        let (mut ring, event) = (Ring::new(size, seeded), Event::new("tick", data.clone()));
        for id in seeded + 1..=seeded + count {
            ring.push(Published::new(Some(id), event.clone(), Origin::default()));
        }
        ring
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            cases: 2000,
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_replay_is_exactly_the_later_events_or_announces_the_gap(
            size in 0..12usize, seeded in 0..3u64, count in 0..24u64, last_id in 0..30u64,
            stale in prop::bool::weighted(0.2),
        ) {
            let ring = ring(size, seeded, count, &json!({}));
            let epoch = Some(if stale { "other".into() } else { ring.epoch.clone() });
            let frames = ring.replay(&ResumePoint { last_id, epoch });

            let newest = seeded + count;
            let kept: Vec<u64> = (seeded + 1..=newest).filter(|id| newest - id < size as u64).collect();
            let later: Vec<u64> = (last_id + 1..=newest).collect();
            let exact = !stale && last_id <= newest && later.iter().all(|id| kept.contains(id));
            let ids: Vec<u64> = frames.iter().filter_map(|frame| frame.id).collect();
            prop_assert_eq!(&ids, if exact { &later } else { &kept });
            prop_assert_eq!(frames[0].event.kind() == "state_resync_required", !exact);
            prop_assert_eq!(frames.len(), ids.len() + 1 + usize::from(!exact));

            let summary = &frames[frames.len() - 1].event;
            prop_assert_eq!(summary.kind(), "replay_complete");
            prop_assert_eq!(summary.data()["replayedCount"].as_u64(), Some(ids.len() as u64));
            prop_assert_eq!(summary.data()["lastEventId"].as_u64(), ids.last().copied());
        }
    }

    #[test]
    fn a_replay_past_its_budget_stops_and_says_where() {
        let ring = ring(100, 0, 20, &"a".repeat(1_000_000).into());
        let frames = ring.replay(&ResumePoint { last_id: 2, epoch: None });
        assert_eq!(
            frames.iter().filter_map(|frame| frame.id).collect::<Vec<_>>(),
            [3, 4, 5, 6, 7, 8, 9, 10]
        );
        let gap = json!({"reason": "replay_budget_exceeded", "lastDeliveredId": 10, "earliestAvailableId": 11});
        assert_eq!(frames[8].event.data(), gap);
    }
}
