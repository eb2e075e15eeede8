//! `daemon-conformance diff`.

use super::subject::SubjectOptions;
use super::{interrupted, show};
use crate::error::Error;
use crate::report;
use crate::run::Target;
use crate::shapes;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: SubjectOptions,
}

pub(super) async fn diff(Arguments { subject }: Arguments) -> Result<bool, Error> {
    let collecting = async {
        let runner = subject.start(Target::Fake).await?;
        shapes::collect(&runner, subject.jobs.get(), |transport| subject.wants(transport)).await
    };
    let kinds = tokio::select! {
        kinds = collecting => kinds?,
        () = interrupted() => return Err(Error::new("interrupted")),
    };
    show(&report::shapes(&kinds));
    Ok(kinds
        .values()
        .all(|shapes| shapes.by_transport.values().all(|shape| shapes.agrees_with(shape))))
}
