//! Timeouts and cancellation for futures.

use std::future::pending;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::Error;

/// Runs `work` until `cancel` fires or a positive `timeout` passes. Work that was cancelled
/// beforehand never starts.
pub(crate) async fn with_timeout_and_cancel<T>(
    timeout: Option<Duration>,
    cancel: Option<&CancellationToken>,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let cancelled = async {
        match cancel {
            Some(cancel) => cancel.cancelled().await,
            None => pending().await,
        }
    };
    let expired = async {
        match timeout {
            Some(limit) if !limit.is_zero() => tokio::time::sleep(limit).await,
            _ => pending().await,
        }
    };
    tokio::select! {
        biased;
        () = cancelled => Err(Error::aborted()),
        result = work => result,
        () = expired => Err(Error::timeout()),
    }
}

/// Runs `work` until the transport is disposed.
pub(crate) async fn until_disposed<T>(
    disposal: &CancellationToken,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    tokio::select! {
        biased;
        () = disposal.cancelled() => Err(disposed()),
        result = work => result,
    }
}

pub(crate) fn disposed() -> Error {
    Error::closed("the transport is disposed")
}
