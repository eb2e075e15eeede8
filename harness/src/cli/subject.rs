//! The options of every command that runs a subject.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use daemon_transport::TransportType;

use super::origin;
use crate::driver::Launcher;
use crate::driver::subject::Subject;
use crate::error::Error;
use crate::report::shell_word;
use crate::run::{Access, DEFAULT_DEADLINE, RealDaemon, Runner, Setup};

#[derive(clap::Args)]
pub(super) struct SubjectOptions {
    /// The subject's driver, split into words as a shell would [default: the reference client]
    #[arg(long, value_name = "COMMAND")]
    pub(super) driver: Option<String>,
    #[command(flatten)]
    pub(super) pace: PaceOptions,
    /// The subject is a web page from this origin, which the fakes then let in. May be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin::exact)]
    allow_origin: Vec<String>,
    /// The fakes ask for no token, except in the cases that are about it
    #[arg(long)]
    no_token: bool,
    /// The subject is the real daemon.
    #[arg(skip)]
    audits: bool,
}

#[derive(clap::Args)]
pub(super) struct PaceOptions {
    /// Only this transport. May be repeated
    #[arg(long = "transport", value_name = "TYPE", value_delimiter = ',', value_parser = transport_names())]
    pub(super) transports: Vec<TransportType>,
    /// The most cases at once [default: as cores and memory allow]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// How long a step may wait without progress. Only a failing case waits that long
    #[arg(long, value_name = "N", default_value = DEFAULT_DEADLINE.as_millis().to_string())]
    deadline_ms: NonZeroU32,
}

impl SubjectOptions {
    pub(super) fn of_audit(pace: PaceOptions) -> Self {
        Self { driver: None, pace, allow_origin: Vec::new(), no_token: false, audits: true }
    }

    pub(super) fn wants(&self, transport: TransportType) -> bool {
        self.pace.transports.is_empty() || self.pace.transports.contains(&transport)
    }

    /// Every part of the driver's command that could name a file, also within `sh -c '…'` or after `--script=`.
    pub(super) fn driver_files(&self) -> Vec<PathBuf> {
        let words = self.driver.as_deref().and_then(shlex::split).unwrap_or_default();
        let parts = words.iter().flat_map(|word| word.split([' ', '=', ';']).chain([&**word]));
        parts.map(PathBuf::from).collect()
    }

    /// Fails if the subject lacks a chosen transport, for commands that can't report that as a skip.
    pub(super) fn check_transports(&self, runner: &Runner) -> Result<(), Error> {
        match self.pace.transports.iter().find(|wire| !runner.transports().contains(wire)) {
            Some(wire) => Err(Error::new(format!("the subject has no `{wire}` transport"))),
            None => Ok(()),
        }
    }

    pub(super) fn unusual_deadline_ms(&self) -> Option<u32> {
        Some(self.pace.deadline_ms.get())
            .filter(|ms| u128::from(*ms) != DEFAULT_DEADLINE.as_millis())
    }

    /// The options that say who may call, each after a space, for a command that runs a case again.
    pub(super) fn access_options(&self) -> String {
        let origins = self.allow_origin.iter();
        let origins = origins.map(|origin| format!(" --allow-origin {}", shell_word(origin)));
        origins.chain(self.no_token.then(|| " --no-token".into())).collect()
    }

    pub(super) async fn start(&self, real: Option<RealDaemon>) -> Result<Arc<Runner>, Error> {
        origin::check_wildcard_has_token(&self.allow_origin, !self.no_token)?;
        let access =
            Access { origins: self.allow_origin.clone(), no_token: self.no_token, is_open: false };
        let launcher = self
            .driver
            .clone()
            .map_or_else(|| Launcher::Local(Subject::reference()), Launcher::Command);
        let launcher = (!self.audits).then_some(launcher);
        let deadline = Duration::from_millis(self.pace.deadline_ms.get().into());
        Setup { launcher, real, access, deadline, jobs: self.pace.jobs.map(usize::from) }
            .start()
            .await
    }
}

/// Lists the names, so that help and completions have them.
fn transport_names() -> impl TypedValueParser<Value = TransportType> {
    PossibleValuesParser::new(TransportType::ALL.map(TransportType::as_str))
        .try_map(|name| name.parse::<TransportType>())
}
