//! Reads the events of a REST turn, and reconnects if their stream is lost.

use std::time::Duration;

use daemon_transport::{DaemonEvent, DaemonTransport, Error, EventStream, SubscribeOptions};
use futures::StreamExt;

use crate::bugs::Bug::*;
use crate::choices::Choice::WaitsForTheDaemon;
use crate::context::Switches;
use crate::message::closed;
use crate::resume::RESUME_ATTEMPTS;
use crate::timers::seconds;
use crate::transport::Transport;

/// How many times to retry, a second apart, while a gateway refuses the stream.
const OUTAGE_ATTEMPTS: usize = 60;

pub(crate) struct TurnEvents {
    transport: Transport,
    session: String,
    switches: Switches,
    options: SubscribeOptions,
    events: Option<EventStream>,
    /// How many times the stream was lost since the last event with an id.
    losses: usize,
    /// Whether any event has come.
    pub(crate) has_started: bool,
}

impl TurnEvents {
    pub(crate) fn new(transport: Transport, session: &str, switches: Switches) -> Self {
        let (options, events, losses, has_started) = Default::default();
        Self { transport, session: session.into(), switches, options, events, losses, has_started }
    }

    pub(crate) fn start_at(&mut self, id: Option<u64>, epoch: Option<&str>) {
        (self.options.last_event_id, self.options.epoch) = (id, epoch.map(Into::into));
    }

    pub(crate) async fn next(&mut self) -> Result<DaemonEvent, Error> {
        loop {
            self.options.epoch.take_if(|_| self.switches.has(ResumesTurnWithoutEpoch));
            let events = self.events.get_or_insert_with(|| {
                self.transport.subscribe_events(&self.session, self.options.clone())
            });
            let error = match events.next().await {
                Some(Ok(event)) => {
                    if event.id().is_some() && !self.switches.has(ResumesTurnThreeTimes) {
                        self.losses = 0;
                    }
                    self.options = self.options.clone().after(&event);
                    self.has_started = true;
                    return Ok(event);
                }
                Some(Err(error)) => error,
                None => closed("the stream ended before the turn"),
            };
            (self.events, self.losses) = (None, self.losses + 1);
            tokio::time::sleep(self.pause_after(&error).ok_or(error)?).await;
        }
    }

    /// How long to wait before reconnecting, or `None` to give up.
    fn pause_after(&self, error: &Error) -> Option<Duration> {
        match (error.status().map(|status| status.as_u16()), self.switches.bug()) {
            (_, Some(NeverResumesTurn)) => None,
            (None, Some(HammersEmptyStream)) if error.to_string().contains("ended before") => {
                Some(Duration::from_millis(2))
            }
            (None, _) if self.losses <= RESUME_ATTEMPTS => Some(Duration::ZERO),
            (None, _) if self.switches.chose(WaitsForTheDaemon) => {
                (self.losses <= RESUME_ATTEMPTS + 20).then_some(seconds(1))
            }
            (Some(404), Some(WaitsForLostTurn)) => Some(seconds(1)),
            (Some(429 | 502 | 503), bug) if self.losses <= OUTAGE_ATTEMPTS => match bug {
                Some(TurnEndsInOutage) => None,
                Some(HammersForTurn) => Some(Duration::from_millis(100)),
                _ => error.retry_after().max(Some(seconds(1))),
            },
            _ => None,
        }
    }
}
