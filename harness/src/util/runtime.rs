//! The runtime on which all cases run, whichever runtime their caller has.

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::task::AbortOnDropHandle;

use super::lock::lock;
use crate::error::Error;

/// Unoptimised code needs megabytes to walk JSON that nests as deep as the limit allows.
const STACK_BYTES: usize = 32 << 20;

static RUNTIME: Mutex<Option<Runtime>> = Mutex::new(None);
static HANDLE: LazyLock<Result<Handle, String>> = LazyLock::new(|| {
    let built = Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    let runtime = built.map_err(|cause| format!("can't start a runtime: {cause}"))?;
    Ok(lock(&RUNTIME).insert(runtime).handle().clone())
});

pub(crate) fn handle() -> Result<&'static Handle, Error> {
    HANDLE.as_ref().map_err(Error::new)
}

/// Starts `work` at once. Dropping the result stops it.
pub(crate) fn spawn<T: Send + 'static, W: Future<Output = T> + Send + 'static>(
    work: W,
) -> impl Future<Output = Result<T, Error>> + use<T, W> {
    let task = handle().map(|runtime| AbortOnDropHandle::new(runtime.spawn(work)));
    async { task?.await.map_err(|cause| Error::new(format!("the harness failed: {cause}"))) }
}

/// Drops all tasks, which ends the drivers. A read of stdin can't be cancelled, so it isn't waited for.
pub(crate) fn shut_down() {
    if let Some(runtime) = lock(&RUNTIME).take() {
        runtime.shutdown_timeout(Duration::from_secs(1));
    }
}
