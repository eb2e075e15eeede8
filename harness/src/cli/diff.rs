//! `daemon-conformance diff`.

use super::diff_daemon::{DriftOptions, drift};
use super::subject::SubjectOptions;
use super::{play, show};
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::report;
use crate::run::shapes;
use crate::suite::{Plan, Suite};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: SubjectOptions,
    /// Only the events that this edition of the contract has
    #[arg(long, value_name = "EDITION", default_value_t = Edition::LATEST)]
    contract: Edition,
    #[command(flatten)]
    real: DriftOptions,
}

pub(super) async fn diff(Arguments { subject, contract, real }: Arguments) -> Result<bool, Error> {
    if subject.program.is_some() {
        return Err(Error::new("a program shows no events, so `diff` needs a --driver"));
    }
    if let Some(daemon) = real.real_daemon()? {
        return drift(daemon, real, &subject.pace).await;
    }
    let mut suite = Suite { contract: Some(Ok(contract)), ..subject.suite()? };
    suite.sources.built_in_folder = Some(shapes::FOLDER);
    let mut plan = Plan::new(suite)?;
    plan.retain(|case| shapes::sample(case).is_some());
    let started = play::start(&mut plan).await?;
    subject.check_transports(&started.runner)?;
    if !started.runner.has_fetch() {
        return Err(Error::new("shapes are qwen's, so only a subject with `fetch` has them"));
    }
    let results = started.play(|_| {}).await.into_results()?;
    let kinds = shapes::among(&results);
    show(&(report::shapes(&kinds) + &report::notices_and_skips(&results)));
    Ok(kinds
        .values()
        .all(|shapes| shapes.by_transport.values().all(|shape| shapes.agrees_with(shape))))
}
