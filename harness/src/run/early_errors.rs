//! Errors that end a call or a subscription while a later step is waiting, and may explain its timeout.

use futures::future::{self, BoxFuture};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use tokio::sync::watch;

use crate::driver::RequestError;
use crate::driver::protocol::ThrownKind;
use crate::failure::{Actual, Failure, FailureKind};
use crate::scenario::Case;
use crate::stage::ErrorFuture;
use crate::step::Step;

pub(super) struct EarlyErrors<'a> {
    case: &'a Case,
    pending: FuturesUnordered<BoxFuture<'static, Option<EarlyError>>>,
    /// The first error that the scenario rules out, or else the latest.
    error: Option<EarlyError>,
    is_ruled_out: bool,
}

struct EarlyError {
    /// The position of the step that made the call or the subscription.
    position: usize,
    error: RequestError,
    /// Ticks if the fake has noticed anything since that step began.
    changes: Option<watch::Receiver<()>>,
}

impl<'a> EarlyErrors<'a> {
    pub(super) fn new(case: &'a Case) -> Self {
        Self { case, pending: FuturesUnordered::new(), error: None, is_ruled_out: false }
    }

    pub(super) fn follow(
        &mut self,
        position: usize,
        error: ErrorFuture,
        changes: Option<watch::Receiver<()>>,
    ) {
        let error = error.map(move |error| Some(EarlyError { position, error: error?, changes }));
        self.pending.push(error.boxed());
    }

    /// Returns once an error means that the step at this position can't succeed.
    pub(super) async fn until_doomed(&mut self, position: usize) {
        loop {
            self.drain_ready();
            if self.dooms_step(position) {
                return;
            }
            match self.pending.next().await {
                Some(error) => self.take(error),
                None => future::pending().await,
            }
        }
    }

    /// Adds the early error to the failure of a step that timed out.
    pub(super) fn explain(&mut self, position: usize, failure: Failure) -> Failure {
        use FailureKind::{Threw, Timeout, TooFew, Unfired};
        self.drain_ready();
        let (Some(early), Timeout | TooFew | Unfired) = (&self.error, failure.kind) else {
            return failure;
        };
        let start = &self.case.steps[early.position];
        let who = match start.body[start.name()]["as"].as_str() {
            Some(name) => format!("`{name}`"),
            None => format!("the `{}` of line {}", start.name(), start.line),
        };
        let what = match &early.error {
            RequestError::Broken(how) => return Failure::broken(how),
            RequestError::Thrown(thrown) => format!("{who} had already ended with {thrown}"),
            RequestError::Misbehaved(how) => format!("in {who}, the client had already {how}"),
        };
        let (kind, words) = match failure.kind {
            Timeout | TooFew if self.dooms_step(position) => (Threw, what),
            kind => (kind, format!("{}; {what}", failure.actual)),
        };
        Failure { kind, actual: Actual::Message(words).into(), ..failure }
    }

    fn drain_ready(&mut self) {
        // `unconstrained`, because Tokio's cooperative budget would hide some ready errors.
        while let Some(Some(error)) = tokio::task::unconstrained(self.pending.next()).now_or_never()
        {
            self.take(error);
        }
    }

    fn take(&mut self, early: Option<EarlyError>) {
        let Some(early) = early.filter(|_| !self.is_ruled_out) else { return };
        if let RequestError::Thrown(thrown) = &early.error {
            self.is_ruled_out = self.await_rules_out(early.position, thrown.kind);
            // The scenario has asked for an abort, so that explains nothing.
            if thrown.kind == ThrownKind::Aborted && !self.is_ruled_out {
                return;
            }
        } else {
            self.is_ruled_out = true;
        }
        self.error = Some(early);
    }

    /// Whether the `await` of the call that was started at this position will fail on such an error.
    fn await_rules_out(&self, position: usize, kind: ThrownKind) -> bool {
        let start = &self.case.steps[position];
        let name = &start.body[start.name()]["as"];
        let mut later = self.case.steps[position + 1..].iter().filter(|_| name.is_string());
        let next_use = later.find(|step| {
            let arguments = &step.body[step.name()];
            &arguments["as"] == name
                || (step.name() == "await" && (arguments == name || &arguments["call"] == name))
        });
        let step = next_use.filter(|step| step.only_if_replay.is_none());
        let step = step.and_then(|step| Step::parse(step.body.clone()).ok());
        matches!(step, Some(Step::Await(it)) if !it.takes_error(kind, self.case.needs.typed))
    }

    /// Whether the early error means that this step can't succeed. Not all do: a cancel may rightly follow one.
    fn dooms_step(&self, position: usize) -> bool {
        let Some(early) = &self.error else { return false };
        let steps = self.case.steps.get(early.position..position).unwrap_or_default();
        let is_latest_act = steps.split_first().is_some_and(|(start, since)| {
            start.role.leaves_running && since.iter().all(|step| !step.role.acts)
        });
        let sent_nothing =
            early.changes.as_ref().is_some_and(|it| it.has_changed().ok() == Some(false));
        self.is_ruled_out || (is_latest_act && sent_nothing)
    }
}
