//! Generated steps, each with the clause that answers for it, and their text as a scenario.

use daemon_transport::TransportType;

use super::plan::Verb;
use crate::json;
use crate::scenario::Level;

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
pub(super) struct Blame {
    pub(super) claim: Claim,
    pub(super) upset: Option<Upset>,
    pub(super) level: Level,
}

impl Blame {
    pub(super) fn clause(&self) -> &'static str {
        self.upset.map_or(self.claim.clause, |upset| upset.clause)
    }

    fn title(&self) -> String {
        let after = self.upset.map(|upset| format!(", after {}", upset.phrase));
        format!("{}{}", self.claim.sentence, after.unwrap_or_default())
    }
}

#[derive(Debug, Clone)]
pub(super) struct Step {
    /// One line of YAML.
    pub(super) text: String,
    pub(super) blame: Blame,
    /// A conforming transport may make this step impossible, which ends the case without a finding.
    pub(super) excused: bool,
    /// The position in the plan of the action that wrote it.
    pub(super) action: usize,
}

impl Step {
    /// The step's name, with the two ways to get a call's outcome as one.
    pub(super) fn kind(&self) -> &str {
        match self.text.split(':').next().unwrap_or_default() {
            "call" => "await",
            name => name,
        }
    }

    fn asserts(&self) -> bool {
        ["await", "pending", "receive", "next", "ends", "ids", "state", "daemon.saw", "daemon.open"]
            .contains(&self.kind())
    }
}

/// A verb that was used, or one of its choices other than the simplest: which die, and which option.
pub(super) type Trait = (Verb, Option<(usize, usize)>);

#[derive(Debug, Clone)]
pub(super) struct Script {
    pub(super) transport: TransportType,
    pub(super) steps: Vec<Step>,
    /// Each with the position of its action.
    pub(super) traits: Vec<(usize, Trait)>,
}

impl Script {
    /// All steps, as a scenario that is run but never shown. They are its last lines.
    pub(super) fn whole(&self) -> String {
        let head = format!("name: Explored\nclause: connected\ntransports: {}\n", self.transport);
        let steps = self.steps.iter().map(|step| step.text.as_str());
        format!("{head}{}{}", self.daemon(&self.steps), list("steps", steps))
    }

    /// A scenario that checks one step, with those before it as its set-up.
    pub(super) fn ending_at(&self, culprit: usize) -> String {
        let (before, step) = (&self.steps[..culprit], &self.steps[culprit]);
        let mut text = format!(
            "name: {}\nclause: {}\ntransports: {}\n",
            step.blame.title(),
            step.blame.clause(),
            self.transport
        );
        if step.blame.level != Level::Must {
            text += &format!("level: {}\n", json::name_of(&step.blame.level));
        }
        text += self.daemon(&self.steps[..=culprit]);
        if !before.is_empty() {
            text += &list("setup", before.iter().map(|step| step.text.as_str()));
        }
        let checked = match step.text.strip_prefix("session: ") {
            // That step always counts as set-up.
            Some(name) => vec![format!(
                "call: {{request: POST /session, body: {{sessionScope: thread}}, status: 2xx, bind: {{{name}: sessionId}}}}"
            )],
            None if step.asserts() => vec![step.text.clone()],
            None => vec![step.text.clone(), names_itself(self.transport)],
        };
        text + &list("steps", checked.iter().map(String::as_str))
    }

    pub(super) fn traits_up_to(&self, step: usize) -> impl Iterator<Item = Trait> {
        let action = self.steps[step].action;
        self.traits.iter().take_while(move |(at, _)| *at <= action).map(|(_, used)| *used)
    }

    fn daemon(&self, steps: &[Step]) -> &'static str {
        let prompts = steps.iter().any(|step| step.text.contains("/prompt"));
        if prompts && self.transport == TransportType::Rest {
            "daemon: {blockingPrompts: true}\n"
        } else {
            ""
        }
    }
}

/// An assertion that always applies, for a scenario that would otherwise have none.
pub(super) fn names_itself(transport: TransportType) -> String {
    format!("state: {{type: {transport}}}")
}

fn list<'a>(key: &str, steps: impl Iterator<Item = &'a str>) -> String {
    steps.fold(format!("{key}:\n"), |text, step| text + "  - " + step + "\n")
}
