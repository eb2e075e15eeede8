//! `daemon-conformance diff --daemon`.

use std::path::PathBuf;

use super::subject::PaceOptions;
use super::{play, show};
use crate::contract::built_in::TOURS_FOLDER;
use crate::drift::{self, Comparison, Record};
use crate::error::Error;
use crate::report;
use crate::run::{Outcome, RealDaemon, Setup};
use crate::safety::output;
use crate::scenario::Sources;
use crate::stage::Identity;
use crate::suite::{Plan, Suite};

#[derive(clap::Args)]
pub(super) struct DriftOptions {
    /// Show the shapes that this real daemon gives on each wire
    #[arg(long, value_name = "URL", conflicts_with_all = ["driver", "allow_origin", "no_token", "contract"])]
    daemon: Option<String>,
    /// The real daemon's token
    #[arg(long, env = "DAEMON_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Also send prompts to its model, for the shapes of a turn
    #[arg(long, requires = "daemon")]
    allow_prompts: bool,
    /// Record its shapes in this file, keeping those that this run doesn't see
    #[arg(long, value_name = "FILE", requires = "daemon")]
    save: Option<PathBuf>,
    /// Show what has changed since this file was saved, and fail on a breaking change
    #[arg(long, value_name = "FILE", requires = "daemon")]
    against: Option<PathBuf>,
    /// A file or folder of audit scenarios, to play in place of the built-in tours
    #[arg(long, value_name = "PATH", requires = "daemon")]
    tours: Option<PathBuf>,
}

impl DriftOptions {
    pub(super) fn real_daemon(&self) -> Result<Option<RealDaemon>, Error> {
        let Some(url) = &self.daemon else { return Ok(None) };
        let daemon = RealDaemon::new(url, self.token.as_deref())?;
        Ok(Some(RealDaemon { keep_messages: true, ..daemon }))
    }
}

pub(super) async fn drift(
    daemon: RealDaemon,
    options: DriftOptions,
    pace: &PaceOptions,
) -> Result<bool, Error> {
    let token = daemon.address.token.clone();
    let old = options.against.as_deref().map(Record::read).transpose()?;
    let built_in_folder = Some(TOURS_FOLDER);
    let sources = Sources { scenarios: options.tours, built_in_folder, ..Sources::default() };
    output::check_outputs(options.save.as_deref(), &sources.files())?;
    // A file that isn't one of shapes is refused before any prompt is spent.
    options.save.as_deref().map(Record::stored_at).transpose()?;
    let suite = pace.suite(Setup::audit()).allow_prompts(options.allow_prompts).long(true);
    let mut plan = Plan::new(Suite { sources, real: Some(Ok(daemon)), ..suite })?;
    for line in plan.left_out_notes(&[]) {
        show(&format!("left out: {}\n", report::one_line(&line)));
    }
    let tours = plan.cases().len();
    if tours == 0 {
        return Err(Error::new("no tour is on the chosen transports"));
    }

    let started = play::start(&mut plan).await?;
    let (runner, bar) = (started.runner.clone(), report::bar(tours));
    let run = started.play(|_| bar.inc(1)).await;
    bar.finish_and_clear();
    let results = run.into_results()?;
    let identity = runner.identity();
    let release = identity.iter().map(Identity::release).collect();
    let record = Record::of(release, &results, token.as_deref())?;
    let comparison = old.as_ref().map(|old| Comparison::of(old, &record));

    match &comparison {
        Some(comparison) if comparison.shared == 0 => {
            return Err(Error::new(
                "the file has none of the tours that were played; give the --transport and --tours that it was saved with",
            ));
        }
        Some(comparison) => show(&report::drift_tables::changes(comparison)),
        None if options.save.is_none() => show(&report::drift_tables::record(&record)),
        None => {}
    }
    show(&(report::drift_tables::obstacles(&record) + &report::notices_and_skips(&results)));
    if let Some(identity) = &identity {
        show(&report::daemon(identity));
    }
    let mut breaks = false;
    if let Some((old, comparison)) = old.zip(comparison) {
        breaks = comparison.breaking() > 0;
        // A lost feature, or an agent that no longer asks for permission, looks like a model that went its own way.
        let now_skipped = results.iter().find(|result| {
            result.outcome == Outcome::Skip
                && runner.skip_reason(&result.case).is_none()
                && old.tour(result.case.transport, drift::tour_name(result)).is_some()
        });
        if let Some(tour) = now_skipped.filter(|_| !breaks) {
            return Err(Error::new(format!(
                "no verdict: the file has `{}`, but now {}; run it again, or if the daemon has changed for good, save a new file",
                tour.name(),
                tour.message()
            )));
        }
        show(&report::drift_tables::totals(&old, &comparison));
    }
    if let Some(path) = &options.save {
        let is_evidence =
            breaks && options.against.is_some_and(|it| output::is_same_file(&it, path));
        let note = if is_evidence {
            format!(
                "{} is left as it was; to accept the changes, save without --against",
                path.display()
            )
        } else {
            record.save(path)?;
            format!("saved {} tours in {}", record.tours().count(), path.display())
        };
        show(&(report::one_line(&note) + "\n"));
    }
    Ok(!breaks)
}
