//! The program under test: what a first turn shows of it, and so which cases it can play.

mod blame;

use std::collections::BTreeMap;
use std::sync::Arc;

use daemon_transport::TransportType;
use fake_daemon::Op;
use futures::future::try_join_all;

pub(super) use self::blame::case_to_blame;
use super::{CaseResult, Lane, Outcome, Runner};
use crate::contract::built_in::PROGRAM_CLAUSES;
use crate::error::Error;
use crate::failure::FailureKind;
use crate::report::listed;
use crate::safety::text;
use crate::scenario::yaml::Source;
use crate::scenario::{Case, expand};
use crate::stage::{Program, Tracer};
use crate::util::process;

/// The end of the answer in `first-turn.yaml`, and its start.
const FIRST_ANSWER: [&str; 2] = ["first-answer.", "Hello,"];
const SHOWN_MESSAGES: usize = 30;
const SHOWN_LINE_BYTES: usize = 300;

#[derive(Debug, Clone)]
pub(crate) struct ProgramProfile {
    pub(super) command: String,
    /// The wires to ask for with `DAEMON_TRANSPORT`. If there are none, the program chooses.
    pub(crate) asked: Vec<TransportType>,
    /// The wires that it has used, each with its habits there.
    used: BTreeMap<TransportType, Habits>,
}

#[derive(Debug, Clone, Copy)]
struct Habits {
    prints_the_answer: bool,
    opens_a_stream: bool,
}

impl ProgramProfile {
    pub(crate) fn new(command: String) -> Self {
        Self { command, asked: Vec::new(), used: BTreeMap::new() }
    }

    pub(crate) fn wires(&self) -> impl Iterator<Item = TransportType> {
        self.used.keys().copied()
    }

    pub(crate) fn prints_the_answer(&self) -> bool {
        self.used.values().all(|habits| habits.prints_the_answer)
    }

    pub(super) fn actor(&self, case: &Case, tracer: Tracer) -> Program {
        let wire = (!self.asked.is_empty()).then_some(case.transport);
        let habits = self.used.get(&case.transport);
        let opens_a_stream = habits.is_none_or(|it| it.opens_a_stream);
        Program::new(&self.command, wire, habits.map(|_| case.transport), opens_a_stream, tracer)
    }

    /// Completes "skipped:".
    pub(super) fn skip_reason(&self, case: &Case) -> Option<String> {
        let Some(habits) = self.used.get(&case.transport) else {
            let wires = listed(self.wires().map(|wire| format!("`{wire}`")));
            return Some(format!("the program uses {wires}, and not `{}`", case.transport));
        };
        if case.needs.printed_answer && !habits.prints_the_answer {
            return Some("the program doesn't print the agent's answer on stdout".into());
        }
        (case.needs.event_stream && !habits.opens_a_stream)
            .then(|| "the program opens no event stream".into())
    }

    /// Plays a quiet turn on each wire that is asked for, or else on the one that the program chooses.
    pub(super) async fn after_first_turns(&self, runner: &Runner) -> Result<Self, Error> {
        process::let_children_be_interrupted();
        let text = include_str!("first-turn.yaml").into();
        let mut cases = expand(Source { path: "first-turn.yaml".into(), text }, &PROGRAM_CLAUSES)?;
        cases.retain(|case| self.asked.is_empty() || self.asked.contains(&case.transport));
        cases.truncate(self.asked.len().max(1));
        let turns = cases.into_iter().map(|case| self.first_turn(Arc::new(case), runner));
        Ok(Self { used: try_join_all(turns).await?.into_iter().collect(), ..self.clone() })
    }

    async fn first_turn(
        &self,
        case: Arc<Case>,
        runner: &Runner,
    ) -> Result<(TransportType, Habits), Error> {
        let result = runner.attempts(&case, &runner.scheduler.clone().acquire().await).await;
        let bound = |name| result.bound.get(name).and_then(|it| it.as_str()).unwrap_or_default();
        let (Outcome::Pass, Ok(wire)) = (result.outcome, bound("wire").parse()) else {
            return Err(self.first_turn_error(&result));
        };
        let is_stream = |op| matches!(op, Op::Events | Op::Upgrade);
        let habits = Habits {
            prints_the_answer: FIRST_ANSWER.iter().any(|part| bound("stdout").contains(part)),
            opens_a_stream: result.traffic.iter().any(|traffic| is_stream(traffic.flow.op)),
        };
        Ok((wire, habits))
    }

    fn first_turn_error(&self, result: &CaseResult) -> Error {
        let Self { command, asked, .. } = self;
        let wire = (!asked.is_empty()).then(|| format!(" on `{}`", result.case.transport));
        let mut message = format!(
            "the program `{command}` failed a first, quiet turn{}, so no case was run: {}\n  \
             It must send DAEMON_PROMPT to the daemon at DAEMON_URL, with DAEMON_TOKEN, and exit with 0 when the turn ends.",
            wire.unwrap_or_default(),
            result.message,
        );
        if result.failure_kind() == Some(FailureKind::Timeout) {
            message += "\n  If it is only slow, give it a longer --deadline-ms.";
        }
        let Some(evidence) = &result.evidence else { return Error::new(message) };
        let traffic = evidence.trace.iter().filter_map(|line| match line.lane {
            Lane::ToDaemon => Some(format!("-> {}", line.text)),
            Lane::FromDaemon => Some(format!("<- {}", line.text)),
            _ => None,
        });
        let traffic = Vec::from_iter(traffic);
        let latest = &traffic[traffic.len().saturating_sub(SHOWN_MESSAGES)..];
        message += &section("Its stderr", evidence.stderr.lines());
        Error::new(
            message + &section("Its traffic with the daemon", latest.iter().map(String::as_str)),
        )
    }
}

fn section<'a>(heading: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let lines = lines.map(|line| text::cut(&text::one_line(line), SHOWN_LINE_BYTES));
    let body = String::from_iter(lines.map(|line| format!("\n    {line}")));
    format!("\n  {heading}:{}", if body.is_empty() { " none" } else { &body })
}
