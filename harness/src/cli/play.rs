//! Starts and plays a plan, for a command that a signal may interrupt.

use std::sync::Arc;

use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt};
use tokio_util::sync::CancellationToken;

use super::signals::{interrupted, interrupted_again};
use crate::error::Error;
use crate::report;
use crate::run::{CaseResult, Runner};
use crate::suite::{FinishedRun, Plan};

/// A plan whose subject is ready.
pub(super) struct Started<'a> {
    pub(super) runner: Arc<Runner>,
    plan: &'a mut Plan,
    /// It has listened since before the start, so that no signal is missed.
    interruption: LocalBoxFuture<'static, ()>,
}

pub(super) async fn start(plan: &mut Plan) -> Result<Started<'_>, Error> {
    let mut interruption = interrupted().boxed_local();
    let runner = tokio::select! {
        biased;
        () = &mut interruption => return Err(Error::new("interrupted")),
        runner = plan.start() => runner?,
    };
    Ok(Started { runner, plan, interruption })
}

impl Started<'_> {
    /// Shows each result to `observe` as it comes. After a signal, the results are those that had finished.
    pub(super) async fn play(self, mut observe: impl FnMut(&mut CaseResult)) -> FinishedRun {
        let Self { runner, plan, interruption } = self;
        let stopping = CancellationToken::new();
        let stopped = async {
            interruption.await;
            stopping.cancel();
            if plan.has_real_daemon() {
                report::show_err(
                    "Letting the running cases remove their sessions. Interrupt again to stop now.\n",
                );
                interrupted_again().await;
            }
        };
        let observed = plan.play(&runner, &stopping).take_until(stopped).map(move |mut result| {
            observe(&mut result);
            result
        });
        let results = observed.collect().await;
        plan.finish(&runner, results)
    }
}
