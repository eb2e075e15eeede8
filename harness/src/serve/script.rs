//! The script of `serve`: steps of its own, and rules from a prompt's words to what its turn does.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::action::Action;
use crate::error::Error;
use crate::scenario::many::Many;
use crate::scenario::yaml::{Source, Spanned, line_of};
use crate::step::{Needs, Step, StepScope};

const FORMAT_VERSION: u32 = 1;
/// What a turn's steps on the daemon can name.
pub(super) const VARIABLES: [&str; 2] = ["session", "prompt"];

/// How the fake daemon answers prompts, and what befalls it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Script {
    /// The version of the format: 1.
    #[schemars(with = "Option<u32>")]
    version: Option<Spanned<Value>>,
    /// Milliseconds before each chunk of text.
    #[serde(default = "default_pace_ms")]
    pub(super) pace_ms: u32,
    /// Settings of the fake daemon.
    #[serde(default)]
    pub(crate) daemon: fake_daemon::Config,
    /// Played once, from the start: `wait`, and steps on the daemon.
    #[serde(default)]
    #[schemars(with = "Vec<Action>")]
    steps: Vec<Spanned<Action>>,
    /// The first rule that matches a prompt plays its turn. The built-in rules come after these.
    #[serde(default)]
    rules: Vec<Rule>,
    #[serde(skip)]
    path: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// A word or phrase of the prompt, in any letter case, or a list of them. Left out, the rule matches all prompts.
    when: Option<Many<String>>,
    /// What the turn does. After the last step it ends with `end_turn`.
    #[schemars(with = "Vec<Action>")]
    steps: Vec<Spanned<Action>>,
}

fn default_pace_ms() -> u32 {
    50
}

impl Script {
    pub(crate) fn load(path: Option<&Path>) -> Result<Self, Error> {
        let text = include_str!("default.yaml").into();
        let built_in: Self = Source { path: "the built-in script".into(), text }.parse()?;
        let Some(source) = path.map(Source::read).transpose()? else { return Ok(built_in) };
        let mut script: Self = source.parse()?;
        source.check_version(script.version.as_ref(), FORMAT_VERSION)?;
        check(&source, &script.steps, &[])?;
        script.rules.iter().try_for_each(|rule| check(&source, &rule.steps, &VARIABLES))?;
        script.rules.extend(built_in.rules);
        Ok(Self { path: source.path, ..script })
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn steps(&self) -> &[Spanned<Action>] {
        &self.steps
    }

    pub(super) fn steps_for(&self, prompt: &str) -> &[Spanned<Action>] {
        let prompt = prompt.to_lowercase();
        let matches = |rule: &&Rule| {
            rule.when.as_ref().is_none_or(|phrases| {
                phrases.0.iter().any(|phrase| has_phrase(&prompt, &phrase.to_lowercase()))
            })
        };
        self.rules.iter().find(matches).map_or(&[], |rule| &rule.steps)
    }
}

/// Checks steps as a scenario's are checked. Only those of a turn have `variables`.
fn check(source: &Source, steps: &[Spanned<Action>], variables: &[&str]) -> Result<(), Error> {
    let mut scope = StepScope::new(Needs::default(), None);
    variables.iter().try_for_each(|name| scope.bind(name)).map_err(Error::new)?;
    let mut check = |action: &Action| match action {
        Action::Daemon(body) => {
            Step::parse(scope.with_stand_ins(body)?)?.check(&mut scope).map(drop)
        }
        Action::Wait(_) => Ok(()),
        _ if variables.is_empty() => {
            Err("this step needs a turn, so it belongs in one of the `rules`".into())
        }
        _ => Ok(()),
    };
    steps
        .iter()
        .try_for_each(|step| check(&step.value).map_err(|why| source.error_at(line_of(step), why)))
}

/// Only ASCII letters and digits join a word, since other scripts may put no space between theirs.
fn has_phrase(text: &str, phrase: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric();
    text.match_indices(phrase).any(|(at, _)| {
        !text[..at].ends_with(joins) && !text[at + phrase.len()..].starts_with(joins)
    })
}
