//! The options of every command that runs a subject.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use daemon_transport::TransportType;

use super::origin;
use crate::driver::Launcher;
use crate::driver::subject::Subject;
use crate::error::Error;
use crate::report::shell_word;
use crate::run::{Access, DEFAULT_DEADLINE, Runner, Setup};
use crate::suite::Suite;

#[derive(clap::Args)]
pub(super) struct SubjectOptions {
    /// The subject's driver, split into words as a shell would [default: the reference client]
    #[arg(long, value_name = "COMMAND")]
    driver: Option<String>,
    /// A program to judge as it is. It gets DAEMON_URL, DAEMON_TOKEN and DAEMON_PROMPT, holds one turn, prints the
    /// answer, and exits with 0 if the turn ended well
    #[arg(long, value_name = "COMMAND", conflicts_with = "driver")]
    pub(super) program: Option<String>,
    #[command(flatten)]
    pub(super) pace: PaceOptions,
    /// The subject is a web page from this origin, which the fakes then let in. May be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin::exact)]
    allow_origin: Vec<String>,
    /// The fakes ask for no token, except in the cases that are about it
    #[arg(long)]
    no_token: bool,
}

#[derive(clap::Args)]
pub(super) struct PaceOptions {
    /// Only this transport, which a program gets as DAEMON_TRANSPORT. May be repeated
    #[arg(long = "transport", value_name = "TYPE", value_delimiter = ',', value_parser = transport_names())]
    pub(super) transports: Vec<TransportType>,
    /// The most cases at once [default: as cores and memory allow]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// How long a step may wait without progress. Only a failing case waits that long
    #[arg(long, value_name = "N", default_value = DEFAULT_DEADLINE.as_millis().to_string())]
    deadline_ms: NonZeroU32,
}

impl PaceOptions {
    /// A suite with this setup's subject, and these options.
    pub(super) fn suite(&self, setup: Setup) -> Suite {
        let deadline = Duration::from_millis(self.deadline_ms.get().into());
        let mut suite = Suite::of(Setup { deadline, jobs: self.jobs.map(usize::from), ..setup });
        suite.selection.transports.clone_from(&self.transports);
        suite
    }
}

impl SubjectOptions {
    pub(super) fn suite(&self) -> Result<Suite, Error> {
        origin::check_wildcard_has_token(&self.allow_origin, !self.no_token)?;
        let access =
            Access { origins: self.allow_origin.clone(), no_token: self.no_token, is_open: false };
        let setup = match (self.program.clone(), self.driver.clone()) {
            (Some(program), _) => Setup::for_program(program),
            (_, Some(driver)) => Setup::new(Launcher::Command(driver)),
            _ => Setup::new(Launcher::Local(Subject::reference())),
        };
        Ok(self.pace.suite(Setup { access, ..setup }))
    }

    /// Every part of the subject's command that could name a file, also within `sh -c '…'` or after `--script=`.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let command = self.driver.as_deref().or(self.program.as_deref());
        let words = command.and_then(shlex::split).unwrap_or_default();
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

    /// The options that say who is run and who may call, each after a space, for a command that runs a case again.
    pub(super) fn rerun_options(&self) -> String {
        let driver = self.driver.iter().map(|driver| format!(" --driver {}", shell_word(driver)));
        let program = self.program.iter().map(|program| {
            let wires = self.pace.transports.iter().map(|wire| format!(" --transport {wire}"));
            format!(" --program {}{}", shell_word(program), String::from_iter(wires))
        });
        let origins = self.allow_origin.iter();
        let origins = origins.map(|origin| format!(" --allow-origin {}", shell_word(origin)));
        driver
            .chain(program)
            .chain(origins)
            .chain(self.no_token.then(|| " --no-token".into()))
            .collect()
    }
}

/// Lists the names, so that help and completions have them.
fn transport_names() -> impl TypedValueParser<Value = TransportType> {
    PossibleValuesParser::new(TransportType::ALL.map(TransportType::as_str))
        .try_map(|name| name.parse::<TransportType>())
}
