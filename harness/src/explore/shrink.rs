//! Makes a failing plan as short and as plain as it can be.
//!
//! Actions are removed in batches of candidates that run side by side, since one that fails may wait out a deadline.
//! proptest then simplifies the choices of those that are left.

use std::collections::HashSet;

use futures::future::try_join_all;
use proptest::strategy::Just;
use serde_json::Value;

use super::model::{self, Setting};
use super::plan::{self, ActionTree, PlannedAction};
use super::script::GeneratedScript;
use super::trial::{DeadlineLength, FailedTrial, TrialRunner};
use crate::error::Error;
use crate::scenario::Level;

/// How often a candidate is run before it is trusted.
const RERUNS: usize = 3;
/// How many chances a candidate gets if the failure is a race.
const CHANCES: usize = 8;
/// A scenario with more steps is worth trading for a shorter one that fails less often.
const READABLE_STEPS: usize = 10;

struct Shrinker<'a> {
    trials: &'a TrialRunner,
    setting: &'a Setting,
    original: &'a FailedTrial,
    shrunk: Option<FailedTrial>,
    /// Whether the best plan so far fails every time. If so, a shorter but flaky plan doesn't replace it.
    is_steady: bool,
    /// Scripts that didn't fail in the same way.
    rejected: HashSet<Vec<Value>>,
}

/// Gives `None` if nothing simpler fails.
pub(super) async fn shrink(
    trials: &TrialRunner,
    setting: &Setting,
    mut plan: Vec<ActionTree>,
    original: &FailedTrial,
) -> Result<Option<FailedTrial>, Error> {
    plan.truncate(original.step().action + 1);
    let script = model::script(setting, &plan::actions(&plan));
    let mut shrinker = Shrinker {
        trials,
        setting,
        original,
        shrunk: None,
        is_steady: false,
        rejected: HashSet::new(),
    };
    shrinker.is_steady = shrinker.rerun(&script).await? == RERUNS;
    shrinker.remove_actions(&mut plan).await?;
    shrinker.replace_actions(&mut plan).await?;
    shrinker.simplify_actions(&mut plan).await?;
    shrinker.remove_actions(&mut plan).await?;
    if shrinker.is_steady && shrinker.best().failed_at >= READABLE_STEPS {
        shrinker.is_steady = false;
        shrinker.rejected.clear();
        shrinker.remove_actions(&mut plan).await?;
    }
    Ok(shrinker.shrunk)
}

impl Shrinker<'_> {
    fn best(&self) -> &FailedTrial {
        self.shrunk.as_ref().unwrap_or(self.original)
    }

    async fn remove_actions(&mut self, plan: &mut Vec<ActionTree>) -> Result<(), Error> {
        loop {
            let actions = plan::actions(plan);
            let subsets = self.subsets(&actions);
            let candidates = subsets.iter().map(|kept| {
                model::script(self.setting, &Vec::from_iter(kept.iter().map(|&at| actions[at])))
            });
            let Some(winner) = self.first_to_fail(candidates.collect()).await? else {
                return Ok(());
            };
            let kept: Vec<usize> =
                subsets[winner].iter().copied().take(self.best().step().action + 1).collect();
            let mut positions = 0..;
            plan.retain(|_| positions.next().is_some_and(|at| kept.contains(&at)));
        }
    }

    /// The positions to keep in each candidate, the largest removal first. Actions that wrote no step are in none.
    fn subsets(&self, actions: &[PlannedAction]) -> Vec<Vec<usize>> {
        let steps = model::script(self.setting, actions).steps;
        let used: Vec<usize> =
            (0..actions.len()).filter(|&at| steps.iter().any(|step| step.action == at)).collect();
        let without =
            |gone: &[usize]| used.iter().copied().filter(|at| !gone.contains(at)).collect();
        let (_, earlier) = used.split_last().unwrap_or((&0, &[]));
        let sizes = std::iter::successors(Some(earlier.len()), |size| Some(size / 2));
        let runs = sizes.take_while(|size| *size > 0).flat_map(|size| earlier.chunks(size));
        let mut subsets: Vec<Vec<usize>> = runs.map(without).collect();
        // Also remove pairs: the actions that start and end a call may only be removable together.
        if earlier.len() <= 8 {
            for (count, first) in earlier.iter().enumerate() {
                subsets.extend(earlier[..count].iter().map(|second| without(&[*first, *second])));
            }
        }
        subsets
    }

    /// Tries plainer verbs, and each action at its simplest, which proptest's bisection could pass by.
    async fn replace_actions(&mut self, plan: &mut [ActionTree]) -> Result<(), Error> {
        let mut from = 0;
        loop {
            let actions = plan::actions(plan);
            let current = model::script(self.setting, &actions).bodies();
            let (mut replacements, mut candidates) = (Vec::new(), Vec::new());
            for (position, action) in actions.iter().enumerate().skip(from) {
                for &verb in action.verb.plainer().iter().chain([&action.verb]) {
                    let mut changed = actions.clone();
                    changed[position] = PlannedAction { verb, dice: [0; _] };
                    let script = model::script(self.setting, &changed);
                    if script.bodies() != current {
                        replacements.push((position, changed[position]));
                        candidates.push(script);
                    }
                }
            }
            let Some(winner) = self.first_to_fail(candidates).await? else { return Ok(()) };
            let (position, action) = replacements[winner];
            (plan[position], from) = (Box::new(Just(action)), position + 1);
        }
    }

    async fn simplify_actions(&mut self, plan: &mut [ActionTree]) -> Result<(), Error> {
        for position in 0..plan.len() {
            let mut accepted = plan::actions(plan);
            let mut moved = plan[position].simplify();
            while moved {
                let actions = plan::actions(plan);
                let script = model::script(self.setting, &actions);
                let unchanged = script.bodies() == model::script(self.setting, &accepted).bodies();
                moved = if unchanged || self.first_to_fail(vec![script]).await?.is_some() {
                    accepted = actions;
                    plan[position].simplify()
                } else {
                    plan[position].complicate()
                };
            }
            plan[position] = Box::new(Just(accepted[position]));
        }
        Ok(())
    }

    /// Makes the first candidate that fails in the same way the best, and returns its position.
    async fn first_to_fail(
        &mut self,
        candidates: Vec<GeneratedScript>,
    ) -> Result<Option<usize>, Error> {
        let mut distinct = HashSet::new();
        let untried: Vec<(usize, GeneratedScript)> = (0..)
            .zip(candidates)
            .filter(|(_, script)| self.is_promising(script) && distinct.insert(script.bodies()))
            .collect();
        let copies = if self.is_steady { 1 } else { CHANCES };
        for batch in untried.chunks(self.trials.jobs.div_ceil(copies)) {
            let attempts = batch.iter().map(|(_, script)| self.failures(script, copies));
            for ((position, script), mut failures) in
                batch.iter().zip(try_join_all(attempts).await?)
            {
                let count = failures.len();
                match failures.pop() {
                    Some(failure) if !self.is_steady || self.rerun(script).await? == RERUNS => {
                        self.is_steady |= count == CHANCES && self.rerun(script).await? == RERUNS;
                        self.shrunk = Some(failure);
                        return Ok(Some(*position));
                    }
                    _ => drop(self.rejected.insert(script.bodies())),
                }
            }
        }
        Ok(None)
    }

    fn is_promising(&self, script: &GeneratedScript) -> bool {
        script.steps.iter().any(|step| step.kind() == self.best().step().kind())
            && !self.rejected.contains(&script.bodies())
    }

    async fn rerun(&self, script: &GeneratedScript) -> Result<usize, Error> {
        Ok(self.failures(script, RERUNS).await?.len())
    }

    /// Runs a script several times, and returns the failures that could take the place of the best.
    async fn failures(
        &self,
        script: &GeneratedScript,
        copies: usize,
    ) -> Result<Vec<FailedTrial>, Error> {
        let waited = self.original.timed_out();
        let kind = self.original.step().kind();
        let length = move |script: &GeneratedScript, step: usize| {
            if waited && script.steps[step].kind() == kind {
                DeadlineLength::Short
            } else {
                DeadlineLength::Medium
            }
        };
        let attempts = (0..copies).map(|_| self.trials.attempt(script.clone(), length));
        let failures = try_join_all(attempts).await?.into_iter().flatten();
        Ok(failures.filter(|failure| self.is_acceptable(failure)).collect())
    }

    /// Whether `failure` can replace the best one. Its clause may differ, as when a disruption turns out to be
    /// irrelevant.
    fn is_acceptable(&self, failure: &FailedTrial) -> bool {
        let (step, best) = (failure.step(), self.best().step());
        failure.has_symptom_of(self.original)
            && failure.failed_at <= self.best().failed_at
            && !step.excused
            && (step.blame.level == Level::Must || best.blame.level == Level::Should)
    }
}
