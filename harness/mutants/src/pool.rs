//! Connection pool bugs. Without one, the pool has no limit.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::Error;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

use crate::bugs::Bug::{self, *};
use crate::message::{FetchResult, closed};

pub(crate) struct Pool {
    bug: Option<Bug>,
    client: reqwest::Client,
    slots: Arc<Semaphore>,
    last_request: Mutex<Option<Instant>>,
    failures: Mutex<usize>,
}

impl Pool {
    pub(crate) fn new(bug: Option<Bug>, client: reqwest::Client) -> Self {
        let size = match bug {
            Some(PoolOfSix | CallsShareSixSlots) => 6,
            Some(PoolOf20) => 20,
            _ => 100,
        };
        let (last_request, failures) = Default::default();
        Self { bug, client, slots: Arc::new(Semaphore::new(size)), last_request, failures }
    }

    async fn slot(&self) -> OwnedSemaphorePermit {
        self.slots.clone().acquire_owned().await.expect("the pool is never closed")
    }

    /// Sends an HTTP request on a socket of the pool, which its response then holds.
    pub(crate) async fn execute(
        &self,
        request: reqwest::Request,
    ) -> Result<reqwest::Response, Error> {
        let idle = self.last_request.lock().replace(Instant::now()).map(|last| last.elapsed());
        let slot = match self.bug {
            Some(ReusesClosedSocket) if idle > Some(Duration::from_secs(6)) => {
                return Err(closed("the daemon has closed the socket"));
            }
            Some(BreakerStaysOpen) if *self.failures.lock() >= 10 => {
                return Err(closed("the daemon has failed too often"));
            }
            Some(PoolOfSix | PoolOf20 | PoolOf100) => Some(Arc::new(self.slot().await)),
            _ => None,
        };
        let response = self.client.execute(request).await;
        let failed = !response.as_ref().is_ok_and(|response| response.status() != 502);
        *self.failures.lock() += usize::from(failed);
        let mut response = response.map_err(closed)?;
        response.extensions_mut().insert(slot);
        Ok(response)
    }

    pub(crate) async fn call(&self, call: impl Future<Output = FetchResult>) -> FetchResult {
        let keeps: fn(&FetchResult) -> bool = match self.bug {
            Some(AbandonedCallKeepsSlot) => {
                self.slot().await.forget();
                let answer = call.await;
                self.slots.add_permits(1);
                return answer;
            }
            Some(CallsShareSixSlots | CallsShare100Slots) => |_| false,
            Some(FailedCallKeepsSlot) => |it| !it.as_ref().is_ok_and(|it| it.status().is_success()),
            Some(LongBodyKeepsSlot) => |it| it.as_ref().is_ok_and(|it| it.body().len() > 16 << 10),
            _ => return call.await,
        };
        self.holding_a_slot(call, keeps).await
    }

    pub(crate) async fn opening<T>(
        &self,
        opening: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        match self.bug {
            Some(RefusedStreamKeepsSlot) => self.holding_a_slot(opening, Result::is_err).await,
            _ => opening.await,
        }
    }

    async fn holding_a_slot<T>(&self, work: impl Future<Output = T>, keeps: fn(&T) -> bool) -> T {
        let (slot, outcome) = (self.slot().await, work.await);
        if keeps(&outcome) {
            slot.forget();
        }
        outcome
    }
}
