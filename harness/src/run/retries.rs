//! Plays a case on a real daemon that may be busy or gone. It waits and repeats the case, or else ends the run.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::RwLock;
use tokio::time::{Instant, sleep, sleep_until};

use super::result::CaseResult;
use crate::failure::{Failure, FailureKind};
use crate::scenario::Case;
use crate::stage::{RETRY_PAUSES, Workspace, retry_pause};
use crate::util::lock::lock;

/// How often a running case checks that the daemon is still alive.
const PROBE_INTERVAL: Duration = Duration::from_secs(10);
/// The most that a run waits for a busy daemon, over all its cases.
const MAX_TOTAL_PAUSE: Duration = Duration::from_secs(120);
/// The time limit of a case, for an agent that never stops talking.
const MAX_CASE_TIME: Duration = Duration::from_secs(300);

#[derive(Default)]
pub(super) struct Retries {
    /// A retry takes the write lock to run alone, since other cases may be what keeps the daemon busy.
    exclusive: RwLock<()>,
    paused: Mutex<Duration>,
}

impl Retries {
    pub(super) async fn play<Playing: Future<Output = CaseResult>>(
        &self,
        workspace: &Workspace,
        case: &Arc<Case>,
        play: impl Fn() -> Playing,
    ) -> CaseResult {
        let shared = self.exclusive.read().await;
        let mut result = with_watchdog(workspace, case, play()).await;
        drop(shared);
        let (mut pauses, mut alone) = (RETRY_PAUSES.into_iter(), None);
        while let Some(busy) =
            result.failure.as_ref().filter(|it| it.kind == FailureKind::Unavailable)
            && workspace.halt_reason().is_none()
        {
            let Some(pause) = pauses.next().and_then(|least| retry_pause(busy, least)) else {
                workspace.halt(busy);
                break;
            };
            let due = Instant::now() + pause;
            if alone.is_none() {
                alone = Some(self.exclusive.write().await);
            }
            if !self.may_wait_until(due) {
                workspace.halt(busy);
            }
            if workspace.halt_reason().is_none() {
                sleep_until(due).await;
                let (mut notices, attempts) = (result.notices, result.attempts);
                notices.push(format!("it was repeated, because {}", result.message));
                result = with_watchdog(workspace, case, play()).await;
                result.notices.splice(..0, notices);
                result.attempts += attempts;
            }
        }
        result
    }

    fn may_wait_until(&self, due: Instant) -> bool {
        let mut paused = lock(&self.paused);
        *paused += due.saturating_duration_since(Instant::now());
        *paused <= MAX_TOTAL_PAUSE
    }
}

/// Gives up on the case soon after the run is halted, whatever it waits for.
async fn with_watchdog(
    workspace: &Workspace,
    case: &Arc<Case>,
    playing: impl Future<Output = CaseResult>,
) -> CaseResult {
    let probing = async {
        let began = Instant::now();
        while case.long || began.elapsed() < MAX_CASE_TIME {
            sleep(PROBE_INTERVAL).await;
            // A probe without an answer halts the run. The case itself notices any other trouble.
            let _ = workspace.check_alive().await;
        }
        let why = format!("`{}` was still going after {} s", case.name, MAX_CASE_TIME.as_secs());
        workspace.halt(&Failure::message(FailureKind::Unavailable, why));
        std::future::pending().await
    };
    let given_up = async {
        let was_playing = workspace.halt_reason().is_none();
        let why = workspace.halted().await;
        if was_playing {
            sleep(workspace.clean_up_time()).await;
        }
        CaseResult::unplayed(case, why)
    };
    tokio::select! {
        biased;
        result = given_up => result,
        result = playing => result,
        never = probing => never,
    }
}
