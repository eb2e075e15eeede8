//! Expands one scenario file into its cases: a case for each row and transport.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use daemon_transport::TransportType;
use fake_daemon::Config;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::check::{Checker, NO_ASSERTION};
use super::file::{ScenarioFile, TypedWord};
use super::settings::{Mistake, Settings};
use super::template::{self, Variables};
use super::when::When;
use super::yaml::{Source, Spanned, line_of, with_suggestion};
use super::{Case, PlannedStep};
use crate::contract::clause::{Clause, Origin, Rule};
use crate::error::{Error, suggestion};
use crate::step::{Actor, Needs, RESERVED, Step, any_call_variables, check_expectations};

const FORMAT_VERSION: u32 = 1;
/// The most steps in all cases of a file, after rows, variables and repeats are expanded.
const MAX_STEPS: usize = 20_000;
const MAX_EXPANDED_BYTES: usize = 8 << 20;
const MAX_TIMER_MS: u64 = 60_000;
pub(crate) const MAX_WITHIN_MS: u64 = 180_000;

pub(crate) fn expand(source: Source, clauses: &[&'static Clause]) -> Result<Vec<Case>, Error> {
    let file: ScenarioFile = source.parse()?;
    source.check_version(file.version.as_ref(), FORMAT_VERSION)?;
    if file.timer_ms.is_some_and(|timer| !(1..=MAX_TIMER_MS).contains(&timer)) {
        return Err(Error::new(format!(
            "{}: `timerMs` must be from 1 to {MAX_TIMER_MS}",
            source.path
        )));
    }
    let id = &file.clause.value;
    let clause =
        *clauses.iter().find(|clause| clause.id == id.to_lowercase()).ok_or_else(|| {
            let known = clauses.iter().map(|clause| &clause.id);
            source.error_at(
                line_of(&file.clause),
                format!("unknown clause `{id}`{}", suggestion(id, known)),
            )
        })?;
    let mut expander =
        Expander { source: Arc::new(source), file: &file, clause, sizes: Default::default() };
    let rows = file.each.iter().map(Some).chain(file.each.is_empty().then_some(None));
    let rows: Result<Vec<_>, _> = rows.map(|row| expander.row(row)).collect();
    let cases = Vec::from_iter(rows?.into_iter().flatten());
    check_expectations(&cases).map_err(|(line, cause)| expander.source.error_at(line, cause))?;
    Ok(cases)
}

struct Expander<'a> {
    source: Arc<Source>,
    file: &'a ScenarioFile,
    clause: &'static Clause,
    /// The steps and the bytes so far: as a subject with `fetch` plays them, and as a typed client does.
    sizes: [(usize, usize); 2],
}

impl Expander<'_> {
    fn row(&mut self, row: Option<(&String, &Spanned<Variables>)>) -> Result<Vec<Case>, Error> {
        let mut stem = Path::new(&self.source.path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let mut variables = row.map(|(_, row)| row.value.clone()).unwrap_or_default();
        let row_line = row.map_or(1, |(_, row)| line_of(row));
        let source = self.source.clone();
        let located = |(line, cause): Mistake| match row {
            Some((name, _)) => source.error_at(line, format!("in row `{name}`: {cause}")),
            None => source.error_at(line, cause),
        };
        let settings = Settings::take(self.file, &mut variables, row_line).map_err(located)?;
        if let Some((name, _)) = row {
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
                let cause =
                    format!("the row name `{name}` may only have letters, digits, `-` and `_`");
                return Err(self.source.error_at(row_line, cause));
            }
            if let Some(name) = variables
                .keys()
                .find(|name| RESERVED.contains(&name.as_str()) || !template::is_name(name))
            {
                return Err(self
                    .source
                    .error_at(row_line, format!("`{name}` can't be the name of a variable")));
            }
            stem = format!("{stem}.{name}");
        }
        let wanted = |transport: &TransportType| settings.includes(*transport);
        let cases = TransportType::ALL.into_iter().filter(wanted).map(|transport| {
            variables.insert("transport".into(), json!(transport));
            let daemon = self.file.daemon.as_ref().map(|settings| {
                self.measure(&settings.value, &variables, false)
                    .map_err(|cause| source.error_at(line_of(settings), cause))?;
                parse(template::fill(&settings.value, &variables))
                    .map_err(|cause| source.error_at(line_of(settings), cause))
            });
            let daemon = daemon.transpose()?.unwrap_or_default();
            let name = format!("{}/{stem}/{transport}", self.clause.id);
            self.case(name, transport, daemon, &settings, &variables).map_err(located)
        });
        cases.collect()
    }

    /// Plans the case for a subject with `fetch`. Its field `typed` holds the plan for a typed client.
    fn case(
        &mut self,
        name: String,
        transport: TransportType,
        daemon: Config,
        settings: &Settings,
        variables: &Variables,
    ) -> Result<Case, Mistake> {
        let (file, clause, source) = (self.file, self.clause, self.source.clone());
        let rule = settings.rule(clause, transport)?;
        let edition = settings.edition(rule)?;
        let bare_clients = file.uses(Actor::BareClient);
        let program = file.uses(Actor::Program);
        if program && file.uses(Actor::Subject) {
            let cause =
                "a scenario with a `program.*` step can't have the steps of a transport too";
            return Err((line_of(&file.clause), cause.into()));
        }
        let client = program || file.uses(Actor::Subject) || !bare_clients;
        let scripts_the_fake = file.uses(Actor::Fake) || file.daemon.is_some();
        let audits = !client && !scripts_the_fake && Clause::named(&clause.id).is_none();
        let unplanned = |rule, typed| {
            let (basis, level) = settings.basis_and_level(rule, transport, typed);
            Case {
                name: name.clone(),
                title: file.name.clone(),
                clause,
                rule,
                edition,
                long: settings.long(),
                transport,
                level,
                basis,
                source: source.clone(),
                daemon: daemon.clone(),
                timer_ms: file.timer_ms,
                slow: file.slow,
                page_limit: settings.page_limit(transport),
                needs: Needs { typed, client, program, bare_clients, audits, ..Needs::default() },
                steps: Vec::new(),
                typed: Err(String::new()),
            }
        };
        let mut case = unplanned(rule, false);
        let asserts = self.plan(&mut case, variables)?;
        case.typed = match settings.typed_rule(clause)?.or(rule) {
            _ if !client => Err("it judges the daemon".into()),
            _ if program => Err("it judges a program".into()),
            _ if transport == TransportType::Rest => Err("it needs `fetch`, for `rest`".into()),
            Some(Rule { from: Origin::Qwen, .. }) => {
                Err("its rule is only for clients of qwen".into())
            }
            _ if settings.typed_is(TypedWord::Never) => {
                Err("a typed client leaves this to its caller, or has no way to show it".into())
            }
            rule => {
                let mut typed = unplanned(rule, true);
                match (self.plan(&mut typed, variables)?, typed.needs.wrong_kind.take()) {
                    (false, _) => Err("it asserts nothing of a typed client".into()),
                    (true, Some(reason)) => Err(reason),
                    (true, None) => Ok(typed.into()),
                }
            }
        };
        if !asserts || settings.typed_is(TypedWord::Only) {
            case.needs.wrong_kind.get_or_insert_with(|| "it needs a typed client".into());
        }
        let last_line = file.steps.last().map_or(1, line_of);
        match (&case.needs.wrong_kind, &case.typed) {
            (Some(_), Err(_)) if !asserts => Err((last_line, NO_ASSERTION.into())),
            (Some(one), Err(other)) => {
                Err((last_line, format!("no subject can play `{name}`: {one}, but {other}")))
            }
            _ => Ok(case),
        }
    }

    /// Returns whether the steps assert anything.
    fn plan(&mut self, case: &mut Case, variables: &Variables) -> Result<bool, Mistake> {
        let file = self.file;
        let mut checker = Checker::new(case, file.needs_replay, file.daemon.is_some());
        for (steps, setup) in [(&file.setup, true), (&file.steps, false)] {
            for step in steps {
                let planned = PlannedStep::new(line_of(step), setup, step.value.clone());
                self.add(case, &mut checker, planned, variables)
                    .map_err(|cause| (line_of(step), cause))?;
            }
        }
        Ok(checker.finish().map(|needs| case.needs = needs).is_some())
    }

    fn add(
        &mut self,
        case: &mut Case,
        checker: &mut Checker,
        mut step: PlannedStep,
        variables: &Variables,
    ) -> Result<(), String> {
        let typed = case.needs.typed;
        self.measure(&step.body, variables, typed)?;
        step.body = template::fill_some(&step.body, variables);
        // Fill `$anyOp` and `$anyReply` after the row's variables, which may contain or override them.
        if template::names(&step.body).any(|name| name.starts_with("any")) {
            step.body = template::fill_some(&step.body, &any_call_variables(typed));
        }
        if let Some(when) = step.body.as_object_mut().and_then(|body| body.remove("when")) {
            let when = When::read(&when).map_err(|cause| format!("`when`: {cause}"))?;
            if !when.holds(case.transport, typed) {
                return Ok(());
            }
            step.only_if_replay = when.replay.or(step.only_if_replay);
        }
        if let Some(within) = step.body.as_object_mut().and_then(|body| body.remove("withinMs")) {
            let quoted = || within.as_str()?.trim().parse().ok();
            let ms = within.as_u64().or_else(quoted).filter(|ms| (1..=MAX_WITHIN_MS).contains(ms));
            let ms = ms.ok_or(format!("`withinMs` must be a number from 1 to {MAX_WITHIN_MS}"))?;
            step.deadline = Some(Duration::from_millis(ms));
        }
        if step.body.get("repeat").is_some()
            && let Step::Repeat(repeat) = Step::parse(step.body.clone())?
        {
            if repeat.steps.is_empty()
                || repeat.steps.iter().any(|inner| inner.get("repeat").is_some())
            {
                return Err("`repeat` takes one or more steps, other than `repeat`".into());
            }
            for round in 1..=repeat.times {
                let counter = Variables::from_iter([("i".into(), round.into())]);
                for body in &repeat.steps {
                    self.add(case, checker, PlannedStep { body: body.clone(), ..step }, &counter)?;
                }
            }
            return Ok(());
        }
        checker.check(&mut step)?;
        case.steps.push(step);
        Ok(())
    }

    /// Counts what a step will grow to before it does, so that a small file can't take much time or memory.
    fn measure(&mut self, body: &Value, variables: &Variables, typed: bool) -> Result<(), String> {
        let (steps, bytes) = &mut self.sizes[usize::from(typed)];
        *steps += 1;
        for part in template::names(body).filter_map(|name| variables.get(name)).chain([body]) {
            *bytes += part.to_string().len();
            if *steps > MAX_STEPS || *bytes > MAX_EXPANDED_BYTES {
                return Err(format!(
                    "the file expands past the limit of {MAX_STEPS} steps or 8 MiB"
                ));
            }
        }
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_json::from_value(value).map_err(|cause| with_suggestion(&cause.to_string()))
}
