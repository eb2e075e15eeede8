//! Generated steps, each with the clause that answers for it, and the scenarios that they make.

use daemon_transport::TransportType;
use serde_json::{Value, json};

use super::plan::Verb;
use crate::scenario::{Level, Outline};

/// A sentence of a clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    pub(super) clause: &'static str,
    pub(super) sentence: &'static str,
    /// Says only that things go on as usual, so the latest [`Upset`] takes the blame if there was one.
    pub(super) routine: bool,
}

impl Claim {
    pub(super) const fn routine(clause: &'static str, sentence: &'static str) -> Self {
        Self { clause, sentence, routine: true }
    }

    pub(super) const fn of(clause: &'static str, sentence: &'static str) -> Self {
        Self { clause, sentence, routine: false }
    }
}

/// Something whose clause says that it harms nothing else. One that shrinking can't remove caused the failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Upset {
    pub(super) clause: &'static str,
    /// Completes "after …".
    pub(super) phrase: &'static str,
}

/// What a failure of a step means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct StepBlame {
    pub(super) claim: Claim,
    pub(super) upset: Option<Upset>,
    pub(super) level: Level,
}

impl StepBlame {
    pub(super) fn clause(&self) -> &'static str {
        self.upset.map_or(self.claim.clause, |upset| upset.clause)
    }

    fn title(&self) -> String {
        let after = self.upset.map(|upset| format!(", after {}", upset.phrase));
        format!("{}{}", self.claim.sentence, after.unwrap_or_default())
    }
}

#[derive(Debug, Clone)]
pub(super) struct ScriptStep {
    /// Such as `daemon.saw`.
    pub(super) name: &'static str,
    /// Null if it takes none.
    pub(super) arguments: Value,
    pub(super) blame: StepBlame,
    /// A conforming transport may make this step impossible, which ends the case without a finding.
    pub(super) excused: bool,
    /// The position in the plan of the action that wrote it.
    pub(super) action: usize,
}

impl ScriptStep {
    /// The step's name, with the two ways to get a call's outcome as one.
    pub(super) fn kind(&self) -> &'static str {
        if self.name == "call" { "await" } else { self.name }
    }

    fn body(&self) -> Value {
        if self.arguments.is_null() { json!(self.name) } else { json!({self.name: self.arguments}) }
    }

    fn asserts(&self) -> bool {
        ["await", "pending", "receive", "next", "ends", "ids", "state", "daemon.saw", "daemon.open"]
            .contains(&self.kind())
    }
}

/// A verb that was used, or one of its choices other than the simplest: which die, and which option.
pub(super) type Trait = (Verb, Option<(usize, usize)>);

#[derive(Debug, Clone)]
pub(super) struct GeneratedScript {
    pub(super) transport: TransportType,
    pub(super) steps: Vec<ScriptStep>,
    /// The position of the first step that sends a prompt.
    pub(super) first_prompt: Option<usize>,
    /// Each with the position of its action.
    pub(super) traits: Vec<(usize, Trait)>,
}

impl GeneratedScript {
    /// Two scripts with the same bodies run in the same way.
    pub(super) fn bodies(&self) -> Vec<Value> {
        self.steps.iter().map(ScriptStep::body).collect()
    }

    /// All steps, as a scenario that is run but never shown.
    pub(super) fn whole(&self) -> Outline {
        Outline {
            name: "Explored".into(),
            clause: "connected",
            transport: self.transport,
            level: Level::Must,
            daemon: self.daemon_up_to(self.steps.len()),
            setup: Vec::new(),
            steps: self.bodies(),
        }
    }

    /// A scenario that checks one step, with those before it as its set-up.
    pub(super) fn ending_at(&self, failed_at: usize) -> Outline {
        let step = &self.steps[failed_at];
        let steps = match (step.name, step.arguments.as_str()) {
            // That step always counts as set-up.
            ("session", Some(name)) => vec![json!({"call": {
                "request": "POST /session",
                "body": {"sessionScope": "thread"},
                "status": "2xx",
                "bind": {name: "sessionId"},
            }})],
            _ if step.asserts() => vec![step.body()],
            // A scenario needs an assertion, and this one always applies.
            _ => vec![step.body(), json!({"state": {"type": self.transport}})],
        };
        Outline {
            name: step.blame.title(),
            clause: step.blame.clause(),
            transport: self.transport,
            level: step.blame.level,
            daemon: self.daemon_up_to(failed_at),
            setup: self.steps[..failed_at].iter().map(ScriptStep::body).collect(),
            steps,
        }
    }

    pub(super) fn traits_up_to(&self, step: usize) -> impl Iterator<Item = Trait> {
        let action = self.steps[step].action;
        self.traits.iter().take_while(move |(at, _)| *at <= action).map(|(_, used)| *used)
    }

    fn daemon_up_to(&self, step: usize) -> Option<Value> {
        let prompts = self.first_prompt.is_some_and(|first| first <= step);
        (prompts && self.transport == TransportType::Rest).then(|| json!({"blockingPrompts": true}))
    }
}
