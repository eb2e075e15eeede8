//! `daemon-conformance diff`.

use super::diff_daemon::{DriftOptions, drift};
use super::subject::SubjectOptions;
use super::{interrupted, show};
use crate::contract::edition::Edition;
use crate::error::Error;
use crate::report;
use crate::run::shapes;
use crate::scenario::Case;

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
    if let Some(daemon) = real.real_daemon()? {
        return drift(daemon, real, SubjectOptions::of_audit(subject.pace)).await;
    }
    let collecting = async {
        let runner = subject.start(None).await?;
        let wanted = |case: &Case| case.edition <= contract && subject.wants(case.transport);
        subject.check_transports(&runner)?;
        shapes::play_samples(&runner, wanted).await
    };
    let results = tokio::select! {
        results = collecting => results?,
        () = interrupted() => return Err(Error::new("interrupted")),
    };
    let kinds = shapes::among(&results);
    show(&(report::shapes(&kinds) + &report::notices_and_skips(&results)));
    Ok(kinds
        .values()
        .all(|shapes| shapes.by_transport.values().all(|shape| shapes.agrees_with(shape))))
}
