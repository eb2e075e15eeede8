//! The bugs that alter, drop or reorder correct events before the caller gets them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use daemon_transport::{DaemonEvent, Error, TransportType};
use serde_json::Value;

use crate::bugs::Bug::*;
use crate::choices::Choice::NumbersEvents;
use crate::core::Core;

const KNOWN_PREFIXES: [&str; 13] = [
    "session_",
    "permission_",
    "prompt_",
    "pending_",
    "turn_",
    "agent_",
    "memory_",
    "model_",
    "state_",
    "replay_",
    "client_",
    "slow_",
    "stream_",
];

type EventResult = Result<DaemonEvent, Error>;

/// Numbers the events of one subscription, and applies the bug to them.
pub(crate) struct EventBugs {
    core: Arc<Core>,
    cursor: Option<u64>,
    count: u64,
    workspace_count: u64,
    updates_in_a_row: usize,
    last_id: Option<u64>,
    held: Option<DaemonEvent>,
}

impl EventBugs {
    pub(crate) fn new(core: Arc<Core>, cursor: Option<u64>) -> Self {
        Self {
            core,
            cursor,
            count: 0,
            workspace_count: 0,
            updates_in_a_row: 0,
            last_id: None,
            held: None,
        }
    }

    /// What the consumer gets for `item`. `None` ends the stream.
    pub(crate) fn apply(&mut self, item: EventResult) -> Vec<Option<EventResult>> {
        let Ok(event) = item else { return vec![Some(item)] };
        let id = self.id_for(&event);
        let epoch = event.epoch().filter(|_| !self.core.cx.has(TellsNoEpoch)).map(Into::into);
        let event = self.reshape(event).with_id(id).with_epoch(epoch);
        let Some(bug) = self.core.cx.bug() else { return vec![Some(Ok(event))] };
        let events = match (bug, event.event_type()) {
            (DropsUnknownTypes, kind) if !KNOWN_PREFIXES.iter().any(|p| kind.starts_with(p)) => {
                vec![]
            }
            (DropsWorkspaceEvents, "agent_changed" | "memory_changed")
            | (SwallowsEviction, "client_evicted")
            | (SwallowsReplayComplete, "replay_complete")
            | (SwallowsSessionEnd, "session_closed" | "session_died")
            | (SwallowsResync, "state_resync_required") => vec![],
            (FiltersByCursor, _) if id.is_some() && id <= self.cursor => vec![],
            (EndsAfterTurn, "turn_complete")
            | (EndsAfterCancel, "prompt_cancelled")
            | (EndsAfterTurnError, "turn_error")
            | (EndsAfterWarning, "slow_client_warning") => return vec![Some(Ok(event)), None],
            (EndsOnAWord, _) if event.raw_data().contains("session_died") => {
                return vec![Some(Ok(event)), None];
            }
            (RemembersEndedSession, "session_closed" | "session_died") => {
                let session = event.data()["sessionId"].as_str().map(str::to_owned);
                self.core.ended_sessions.lock().extend(session);
                vec![event]
            }
            (DropsEqualEvents, _) => {
                let last = self.held.replace(event.clone());
                // The suite's markers repeat, and come without an id.
                let repeats = last.is_some_and(|last| last.raw_data() == event.raw_data());
                if repeats && !event.raw_data().contains("[marker") { vec![] } else { vec![event] }
            }
            (SkipsWhereBufferWraps, kind) if !event.raw_data().contains("[marker") => {
                let run = &mut self.updates_in_a_row;
                *run = if kind == "session_update" { *run + 1 } else { 0 };
                if *run == 8 { vec![] } else { vec![event] }
            }
            (RepeatsNotifications, "model_switched") => vec![event.clone(), event],
            (UpdatesOvertake, "model_switched") => self.held.replace(event).into_iter().collect(),
            (PermissionRequestLags, "permission_request") if event.raw_data().contains("[note") => {
                self.held.replace(event).into_iter().collect()
            }
            (UpdatesOvertake | PermissionRequestLags, _) => {
                [event].into_iter().chain(self.held.take()).collect()
            }
            _ => vec![event],
        };
        events.into_iter().map(|event| Some(Ok(event))).collect()
    }

    fn id_for(&mut self, event: &DaemonEvent) -> Option<u64> {
        let (cx, kind) = (&self.core.cx, event.event_type());
        let mut id = event.id();
        if cx.kind == TransportType::AcpWs && cx.chose(NumbersEvents)
            || cx.has(CountsIdsItself) && id.is_some()
        {
            let separate = cx.has(WorkspaceCountedApart) && kind == "agent_changed";
            let count = if separate { &mut self.workspace_count } else { &mut self.count };
            *count += 1;
            id = Some(*count);
        }
        if cx.has(CounterRestartsEachTurn) && kind == "turn_complete" {
            self.count = 0;
        }
        self.last_id = id.or(self.last_id);
        match (cx.bug(), kind) {
            (Some(DropsIds), _) | (Some(PermissionRequestLosesId), "permission_request") => None,
            (Some(InheritsId), _) | (Some(ReplayCompleteHasId), "replay_complete") => self.last_id,
            (Some(MissingIdIsZero), _) => id.or(Some(0)),
            (Some(IdsSharedBySessions), _) => {
                id.map(|id| id.max(self.core.highest_id.fetch_max(id, Relaxed)))
            }
            (Some(IdsAre32Bit), _) => id.map(|id| id & u64::from(u32::MAX)),
            _ => id,
        }
    }

    fn reshape(&self, event: DaemonEvent) -> DaemonEvent {
        let (mut kind, update) =
            (event.event_type().to_owned(), event.event_type() == "session_update");
        let bug = match self.core.cx.bug() {
            Some(WrongVersion) => return event.with_version(2),
            Some(bug @ (TypeIsUpdateKind | UnwrapsUpdate | StripsMeta)) if update => bug,
            Some(bug @ (StripsSessionId | DropsFalsyValues | InnerTypeWins)) => bug,
            _ => return event,
        };
        let mut data = event.data();
        let text = |value: &Value| value.as_str().map(str::to_owned);
        match (bug, data.as_object_mut()) {
            (StripsSessionId, Some(fields)) => drop(fields.remove("sessionId")),
            (DropsFalsyValues, Some(fields)) => {
                fields.retain(|_, value| !(value.is_null() || *value == false || *value == 0));
            }
            (StripsMeta, _) => drop(data["update"].as_object_mut().map(|u| u.remove("_meta"))),
            (UnwrapsUpdate, _) => data = data["update"].take(),
            (TypeIsUpdateKind, _) => kind = text(&data["update"]["sessionUpdate"]).unwrap_or(kind),
            _ => kind = text(&data["type"]).unwrap_or(kind),
        }
        DaemonEvent::new(kind, &data)
    }
}
