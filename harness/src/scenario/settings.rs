//! The keys that a file sets for all its rows, and a row for itself.

use daemon_transport::TransportType;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::file::{PerTransport, ScenarioFile, Transports, Typed, TypedWord};
use super::many::Many;
use super::page_limit::PageLimit;
use super::template::{self, Variables};
use super::yaml::{Spanned, line_of, lower_case, with_suggestion};
use crate::contract::basis::Basis;
use crate::contract::clause::{Clause, Level, Origin, Rule};
use crate::contract::edition::Edition;

/// A line, and what is wrong there.
pub(super) type Mistake = (usize, String);

/// A value, with the line that states it.
type Located<T> = Option<(usize, T)>;

pub(super) struct Settings {
    transports: Located<Many<Transports>>,
    rules: Located<PerTransport<Value>>,
    typed: Located<Typed>,
    levels: Located<PerTransport<Level>>,
    edition: Located<Edition>,
    long: Located<bool>,
    page_limits: Located<PerTransport<PageLimit>>,
}

impl Settings {
    /// Takes the row's own settings out of it, which leaves its variables. A key that a step uses is a variable.
    pub(super) fn take(
        file: &ScenarioFile,
        row: &mut Variables,
        row_line: usize,
    ) -> Result<Self, Mistake> {
        let mut stated = |key: &str, shared: &Option<Spanned<Value>>| {
            let is_variable = row.contains_key(key) && mentions(file, key);
            let own = if is_variable { None } else { row.remove(key) };
            let shared = || shared.as_ref().map(|shared| (line_of(shared), shared.value.clone()));
            own.map(|value| (row_line, value)).or_else(shared)
        };
        Ok(Self {
            transports: parse("transports", stated("transports", &file.transports))?,
            rules: parse("rule", stated("rule", &file.rule))?,
            typed: parse("typed", stated("typed", &file.typed).map(unquoted))?,
            levels: parse("level", stated("level", &file.level))?,
            edition: parse("edition", stated("edition", &file.edition))?,
            long: parse("long", stated("long", &file.long))?,
            page_limits: parse("pageLimit", stated("pageLimit", &file.page_limit))?,
        })
    }

    pub(super) fn includes(&self, transport: TransportType) -> bool {
        self.transports.iter().all(|(_, names)| names.0.iter().any(|name| name.include(transport)))
    }

    pub(super) fn rule(
        &self,
        clause: &'static Clause,
        transport: TransportType,
    ) -> Result<Option<&'static Rule>, Mistake> {
        let Some((line, rules)) = &self.rules else { return Ok(None) };
        let name = match rules.on(transport) {
            None => return Err((*line, format!("`rule` names none for `{transport}`"))),
            Some(Value::String(name)) => name.trim().to_owned(),
            Some(number) => number.to_string(),
        };
        find_rule(clause, &name, *line).map(Some)
    }

    /// The rule that a typed client is held to in place of `rule`, if the scenario names one.
    pub(super) fn typed_rule(
        &self,
        clause: &'static Clause,
    ) -> Result<Option<&'static Rule>, Mistake> {
        let Some((line, Typed::Rule(number))) = &self.typed else { return Ok(None) };
        match find_rule(clause, &number.to_string(), *line)? {
            Rule { id, from: Origin::Qwen, .. } => {
                Err((*line, format!("`typed` names `{id}`, which is only for clients of qwen")))
            }
            rule => Ok(Some(rule)),
        }
    }

    pub(super) fn typed_is(&self, word: TypedWord) -> bool {
        matches!(self.typed, Some((_, Typed::Word(stated))) if stated == word)
    }

    pub(super) fn basis_and_level(
        &self,
        rule: Option<&Rule>,
        transport: TransportType,
        typed: bool,
    ) -> (Option<Basis>, Level) {
        let (basis, level) = match rule {
            Some(rule) if rule.cited_for.iter().all(|it| it.holds(transport, typed)) => {
                (rule.basis, rule.level)
            }
            Some(rule) => rule.as_advice(),
            None => (None, Level::Must),
        };
        let stated = self.levels.as_ref().and_then(|(_, levels)| levels.on(transport).copied());
        // At another level than its rule's, the demand is the scenario's own.
        stated.filter(|it| *it != level).map_or((basis, level), |stated| (None, stated))
    }

    pub(super) fn edition(&self, rule: Option<&Rule>) -> Result<Edition, Mistake> {
        match (self.edition, rule) {
            (Some((line, stated)), Some(Rule { id, edition, .. })) if stated < *edition => {
                Err((line, format!("rule `{id}` came in edition {edition}, not {stated}")))
            }
            (Some((_, stated)), _) => Ok(stated),
            (None, _) => Ok(rule.map(|rule| rule.edition).unwrap_or_default()),
        }
    }

    pub(super) fn page_limit(&self, transport: TransportType) -> Option<PageLimit> {
        self.page_limits.as_ref().and_then(|(_, limits)| limits.on(transport).copied())
    }

    pub(super) fn long(&self) -> bool {
        self.long.is_some_and(|(_, long)| long)
    }
}

fn find_rule(clause: &'static Clause, name: &str, line: usize) -> Result<&'static Rule, Mistake> {
    let Clause { id, rules, .. } = clause;
    let number = name.strip_prefix(&format!("{id}.")).unwrap_or(name).parse().ok();
    let last = rules.keys().next_back().map_or(0, |last| last.get());
    let unknown = || (line, format!("`{id}` has rules 1 to {last}, and no rule `{name}`"));
    number.and_then(|number| rules.get(&number)).ok_or_else(unknown)
}

fn unquoted((line, value): (usize, Value)) -> (usize, Value) {
    let number = value.as_str().and_then(|text| text.trim().parse::<u32>().ok());
    (line, number.map_or(value, Value::from))
}

fn mentions(file: &ScenarioFile, variable: &str) -> bool {
    let steps = file.setup.iter().chain(&file.steps).chain(&file.daemon);
    steps.flat_map(|step| template::names(&step.value)).any(|name| name == variable)
}

fn parse<T: DeserializeOwned>(key: &str, stated: Located<Value>) -> Result<Located<T>, Mistake> {
    let Some((line, words)) = stated else { return Ok(None) };
    match serde_json::from_value(lower_case(&words)) {
        Ok(value) => Ok(Some((line, value))),
        Err(cause) => Err((line, format!("`{key}`: {}", with_suggestion(&cause.to_string())))),
    }
}
