//! Plays a trial, and decides whether its failure is a new finding.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::finding::{CONFIRMATIONS, Finding, Symptom, rerun};
use super::print::scenario_text;
use super::trial::Trial;
use crate::error::Error;
use crate::failure::{Blame, FailureKind};
use crate::run::{CaseResult, Outcome, Runner};
use crate::scenario::Case;
use crate::scenario::yaml::Source;
use crate::util::lock::lock;

pub(super) enum Judgement {
    Passed,
    Found(Box<Finding>),
    /// It failed as an earlier finding does.
    Repeat,
    /// It did not pass, but that blames nobody. Holds the reason.
    Inconclusive(String),
}

pub(super) struct Triage {
    runner: Arc<Runner>,
    delay: Duration,
    folder: PathBuf,
    /// Whether each symptom has a finding. Locked while one is being confirmed.
    reported: Mutex<HashMap<Symptom, Arc<tokio::sync::Mutex<bool>>>>,
    /// The paths of findings, which may not have been written yet.
    taken: Mutex<HashSet<PathBuf>>,
}

impl Triage {
    pub(super) fn new(runner: Arc<Runner>, delay: Duration, folder: PathBuf) -> Self {
        Self { runner, delay, folder, reported: Mutex::default(), taken: Mutex::default() }
    }

    pub(super) async fn judge(&self, trial: &Trial) -> Result<Judgement, Error> {
        let result = self.runner.run(&Arc::new(trial.disturbed(self.delay))).await;
        check_circumstances(&result)?;
        let inconclusive = |why: &str| {
            let (name, when) = (&trial.case.name, trial.describe());
            Ok(Judgement::Inconclusive(format!("{name}, when {when}: {why}: {}", result.message)))
        };
        if matches!(result.outcome, Outcome::Pass | Outcome::Skip) {
            return Ok(Judgement::Passed);
        }
        let Some(symptom) = Symptom::of(&result) else {
            return inconclusive("the rule went unchecked");
        };
        let reported = lock(&self.reported).entry(symptom.clone()).or_default().clone();
        let mut is_reported = reported.lock().await;
        if *is_reported {
            return Ok(Judgement::Repeat);
        }
        if rerun(&self.runner, &trial.case).await.iter().any(|it| it.outcome != Outcome::Pass) {
            return inconclusive("it can fail undisturbed too");
        }
        for simpler in trial.simplest_first() {
            let case = simpler.disturbed(self.delay);
            let path = self.take_path(&case)?;
            if let Some(finding) = Finding::confirm(&self.runner, &case, &path, &symptom).await? {
                *is_reported = true;
                return Ok(Judgement::Found(Box::new(finding)));
            }
            lock(&self.taken).remove(&path);
        }
        inconclusive(&format!("it failed once, and in none of {CONFIRMATIONS} reruns"))
    }

    /// A user may have edited an earlier finding, so a file that holds anything else is left alone.
    fn take_path(&self, case: &Case) -> Result<PathBuf, Error> {
        let (stem, text) = (case.name.replace('/', "-"), scenario_text(case)?);
        let is_free = |path: &Path| {
            path.symlink_metadata().is_err()
                || path.is_file() && Source::read(path).is_ok_and(|it| it.text == text)
        };
        let numbered = (2..u32::MAX).map(|number| format!("{stem}-{number}"));
        let mut paths =
            [stem.clone()].into_iter().chain(numbered).map(|it| self.folder.join(it + ".yaml"));
        let free = paths.find(|path| is_free(path) && lock(&self.taken).insert(path.clone()));
        Ok(free.unwrap_or_default())
    }
}

/// A failure of the machine says nothing of the subject, and would spoil the runs to come.
pub(super) fn check_circumstances(result: &CaseResult) -> Result<(), Error> {
    match result.failure_kind().map(FailureKind::blame) {
        Some(Blame::Circumstances) => Err(Error::new(&result.message)),
        _ => Ok(()),
    }
}
