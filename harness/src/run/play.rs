//! Plays one case's steps, in order, and decides who is to blame if one fails.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fake_daemon::FakeDaemon;
use serde_json::{Value, json};

use super::early_errors::EarlyErrors;
use super::result::Traffic;
use super::timer_race::TimerRace;
use super::{delays, program};
use crate::driver::EchoFailure;
use crate::failure::{Actual, Blame, Checked, Failure, FailureKind};
use crate::safety::redact::Redactor;
use crate::scenario::{Case, PlannedStep, literal, template};
use crate::stage::{
    AGENT, Actors, Clients, Lane, Program, TakenMessage, TraceLine, Tracer, UnderTest, Workspace,
    World, over_limit,
};
use crate::step::{Actor, InjectedFault, Step};
use crate::util::machine;

/// Steps that wait for the effects of a call or a subscription.
const WAITS_FOR_EFFECTS: [&str; 4] = ["daemon.saw", "daemon.open", "receive", "next"];
/// Such a step's deadline after an error has doomed it. Not zero: earlier messages may still be in flight.
const DOOMED_STEP_DEADLINE: Duration = Duration::from_millis(500);

/// A failure, and the position of its step in the case.
pub(super) type Stopped = (usize, Failure);

pub(super) struct Play<'a> {
    case: &'a Case,
    tracer: Tracer,
    pub(super) actors: Actors,
    world: World,
    deadline: Duration,
    /// The position of the step in progress.
    position: usize,
    /// The position of the latest step that acts.
    acted: usize,
    traffic: Vec<Traffic>,
    race: TimerRace,
    /// Upper bounds that held when they were first checked.
    bounds: Vec<(usize, Step)>,
    /// The injected faults, each with the position of its step.
    faults: Vec<(usize, InjectedFault)>,
    errors: EarlyErrors<'a>,
    /// What the driver failed to relay.
    echo_failures: &'a [EchoFailure],
}

/// What a finished case passes on to its result.
pub(super) struct CaseOutput {
    pub(super) variables: template::Variables,
    pub(super) taken: Vec<TakenMessage>,
    pub(super) traffic: Vec<Traffic>,
    pub(super) notices: Vec<String>,
}

impl<'a> Play<'a> {
    pub(super) fn new(
        case: &'a Case,
        actors: Actors,
        tracer: Tracer,
        world: World,
        deadline: Duration,
        echo_failures: &'a [EchoFailure],
    ) -> Self {
        let race = TimerRace::new(world.variables.get("timer").and_then(|timer| timer.as_u64()));
        let (bounds, faults, errors) = (Vec::new(), Vec::new(), EarlyErrors::new(case));
        Self {
            case,
            tracer,
            actors,
            world,
            deadline,
            position: 0,
            acted: 0,
            traffic: Vec::new(),
            race,
            bounds,
            faults,
            errors,
            echo_failures,
        }
    }

    pub(super) async fn all_steps(
        &mut self,
        supports_replay: bool,
        workspace: Option<&Workspace>,
    ) -> Result<(), Stopped> {
        let (Some(workspace), Some(memory)) = (workspace, self.world.daemon.memory().cloned())
        else {
            let delayed_until = self.world.daemon.fake().ok().map(FakeDaemon::delayed_until);
            let pausing = delays::pause_clock(self.world.clock.clone(), delayed_until);
            let played = tokio::select! {
                biased;
                never = pausing => match never {},
                played = self.steps(supports_replay) => played,
            };
            self.note_traffic();
            return played.map_err(|(position, failure)| (position, self.attribute(failure)));
        };
        let playing = async {
            let played = self.steps(supports_replay).await;
            self.check_circumstances(played).await
        };
        let failure = tokio::select! {
            biased;
            why = workspace.halted() => why,
            () = memory.exceeded() => over_limit(),
            played = playing => return played,
        };
        Err((self.position, failure))
    }

    /// Blames the circumstances if the real daemon was busy or gone, or sent too much.
    async fn check_circumstances(&mut self, played: Result<(), Stopped>) -> Result<(), Stopped> {
        let is_flooded = self.actors.clients.as_ref().is_some_and(Clients::is_flooded);
        // An unread part of a message could make a check fail, or a check for absence pass.
        let seeks_absence =
            || ["$not", "heard"].iter().any(|it| self.case.source.text.contains(it));
        let is_unsure = self.world.daemon.memory().is_some_and(|memory| {
            memory.is_exceeded() || memory.has_abridged() && (played.is_err() || seeks_absence())
        });
        if is_flooded || is_unsure {
            return Err((self.position, over_limit()));
        }
        let Err((position, mut failure)) = played else { return Ok(()) };
        if let Actual::Cause(_, cause) = &*failure.actual
            && cause.kind == FailureKind::Unavailable
        {
            failure = cause.clone();
        }
        if failure.kind.blame() != Blame::Circumstances {
            let available = self.world.daemon.check_available(&failure).await;
            failure = available.err().unwrap_or(failure);
        }
        Err((position, self.attribute(failure)))
    }

    async fn steps(&mut self, supports_replay: bool) -> Result<(), Stopped> {
        let steps = self.case.steps.iter().enumerate();
        for (position, planned) in steps.filter(|(_, step)| step.runs_if(supports_replay)) {
            (self.position, self.world.in_set_up) = (position, planned.setup);
            if planned.role.acts {
                self.check_bounds_again().await?;
                self.note_traffic();
                self.acted = position;
            }
            if let Ok(fake) = self.world.daemon.fake() {
                delays::wait_before(planned, fake, &self.world.clock).await;
            }
            let step = self.step(position, planned).await.map_err(|failure| (position, failure))?;
            self.bounds.extend(planned.role.bounds.then_some((position, step)));
            if self.world.excused {
                break;
            }
        }
        self.check_bounds_again().await?;
        self.check_faults_fired().await
    }

    fn note_traffic(&mut self) {
        let flows = self.world.daemon.fake().map(FakeDaemon::take_traffic).unwrap_or_default();
        let position = self.acted;
        self.traffic.extend(flows.into_iter().map(|(flow, bytes)| Traffic {
            position,
            flow,
            bytes,
        }));
    }

    fn filled(&self, planned: &PlannedStep) -> Result<Value, String> {
        let mut body = template::fill(&planned.body, &self.world.variables);
        literal::expand(&mut body).map(|()| body)
    }

    pub(super) async fn step(&mut self, position: usize, planned: &PlannedStep) -> Checked<Step> {
        if template::names(&planned.body).any(|name| name == "elsewhere") {
            let url = self.world.daemon.start_elsewhere().await?;
            self.world.variables.insert("elsewhere".into(), url.into());
        }
        let body = self.filled(planned).map_err(Failure::scenario)?;
        self.world.daemon.screen(&body).await?;
        let step = Step::parse(body).map_err(Failure::scenario)?;
        self.tracer.record_json(Lane::Scenario, format!("line {}", planned.line), &planned.body);
        self.world.clock.begin_step(planned.deadline.unwrap_or(self.deadline));
        if let Ok(fake) = self.world.daemon.fake() {
            let fault = InjectedFault::of(&step, fake, &self.world.clock).await;
            self.faults.extend(fault.map(|fault| (position, fault)));
        }
        if let (true, Some(subject)) = (planned.role.ends_sockets, &mut self.actors.subject) {
            subject.catch_up().await?;
        }
        let began = Instant::now();
        let (changes, clock) =
            (self.world.daemon.fake().ok().map(FakeDaemon::changes), self.world.clock.clone());
        let program_ended = self.actors.program.as_ref().map(Program::ended);
        let shorten_deadline = async {
            match program_ended {
                Some(ended) => _ = ended.await,
                None => self.errors.until_doomed(position).await,
            }
            clock.begin_step(clock.deadline().min(DOOMED_STEP_DEADLINE));
            std::future::pending().await
        };
        let played = tokio::select! {
            biased;
            played = step.play(&mut self.actors, &mut self.world) => played,
            never = shorten_deadline, if WAITS_FOR_EFFECTS.contains(&planned.name()) => never,
        };
        if let Some(subject) = &mut self.actors.subject {
            for error in subject.take_error_futures() {
                self.errors.follow(position, error, changes.clone());
            }
        }
        self.race.note_step(planned, began, played.is_ok());
        match played {
            // A program may give up its turn or its session. How it then ends is for a later step to judge.
            Err(failure) if self.case.needs.program && failure.kind == FailureKind::LostSession => {
                Ok(step)
            }
            Err(failure) => Err(self.spare_the_subject(planned, failure)),
            Ok(()) => Ok(step),
        }
    }

    /// A step of the harness's own clients judges the client under test only by an expectation, once that has acted.
    fn spare_the_subject(&self, planned: &PlannedStep, failure: Failure) -> Failure {
        let is_by = |step: &PlannedStep, actor| Step::actor(step.name()) == Some(actor);
        if !self.case.needs.client || !is_by(planned, Actor::BareClient) {
            return failure;
        }
        let under_test = if self.case.needs.program { Actor::Program } else { Actor::Subject };
        let has_acted = self.case.steps[..self.position].iter().any(|it| is_by(it, under_test));
        let verifies = has_acted && planned.role.asserts && !planned.setup;
        if failure.kind == FailureKind::Unconnected || (failure.blames_the_rule() && !verifies) {
            let why =
                "this went wrong for the harness's own client, which says nothing of the transport";
            return failure.because(FailureKind::Bystander, why);
        }
        failure
    }

    /// One operation too many may be on its way, so upper bounds are checked again after a window.
    async fn check_bounds_again(&mut self) -> Result<(), Stopped> {
        if self.bounds.is_empty() {
            return Ok(());
        }
        self.world.clock.window().await;
        let variables = self.world.variables.clone();
        for (position, step) in std::mem::take(&mut self.bounds) {
            let played = step.play(&mut self.actors, &mut self.world).await;
            played.map_err(|failure| (position, failure))?;
        }
        self.world.variables = variables;
        Ok(())
    }

    /// Fails if an injected fault never fired, since the case then passed for some other reason.
    async fn check_faults_fired(&mut self) -> Result<(), Stopped> {
        let (Ok(fake), clock) = (self.world.daemon.fake(), &self.world.clock) else {
            return Ok(());
        };
        let unfired = || InjectedFault::unfired(&self.faults, fake);
        // The request that triggers a fault may still be in flight.
        clock.begin_step(self.deadline);
        clock.watch(fake.changes(), || unfired().len()).await;
        let Some(&(position, ref fault)) = unfired().into_iter().next() else {
            return Ok(());
        };
        let complaint = fault.complaint(self.case.steps[position].name());
        Err((position, Failure::message(FailureKind::Unfired, complaint)))
    }

    /// Moves the blame if the failure has a cause other than the subject's breach of this rule.
    fn attribute(&mut self, failure: Failure) -> Failure {
        let failure = self.errors.explain(self.position, failure);
        if !matches!(failure.kind.blame(), Blame::Rule | Blame::Obstacle)
            && failure.kind != FailureKind::Bystander
        {
            return failure;
        }
        let trouble = self.world.daemon.troubles().pop().map(|it| format!("the fake daemon {it}"));
        let shortage = self.actors.subject.as_ref().and_then(UnderTest::shortage);
        if let Some(cause) = shortage.or(trouble).or_else(machine::descriptor_shortage) {
            return failure.because(FailureKind::Harness, cause);
        }
        let affects_case = |echo_failure: &&EchoFailure| {
            let mut played = self.case.steps[..=self.position].iter();
            played.any(|step| self.filled(step).is_ok_and(|step| echo_failure.affects(&step)))
        };
        if let Some(echo_failure) =
            self.echo_failures.iter().filter(|_| failure.blames_the_rule()).find(affects_case)
        {
            return failure.because(FailureKind::DriverBroke, echo_failure);
        }
        // A transport that loses its token fails whatever it tries next, which says nothing about any other clause.
        let sets_credentials = |step: &PlannedStep| {
            let text = step.body.to_string().to_lowercase();
            text.contains(r#""token":"#) || text.contains(r#""authorization":"#)
        };
        if !self.case.needs.client
            || self.case.clause.id == "auth"
            || self.case.steps.iter().any(sets_credentials)
        {
            return failure;
        }
        let operations =
            self.world.daemon.fake().map(FakeDaemon::shared_operations).unwrap_or_default();
        match operations.iter().find(|operation| !operation.authorized) {
            Some(refused) => failure.because(
                FailureKind::Unauthorized,
                format_args!(
                    "{} reached the daemon without the token, which breaks `auth`",
                    json!(refused.op)
                ),
            ),
            None => failure,
        }
    }

    pub(super) fn case_to_blame(&self, stopped: &mut Stopped) -> Option<Arc<Case>> {
        program::case_to_blame(self.case, stopped, self.world.daemon.fake().ok()?)
    }

    pub(super) fn lost_timer_race(&self, failure: &Failure) -> bool {
        self.race.explains(failure)
    }

    pub(super) async fn release(&mut self) -> Checked {
        self.world.clock.begin_step(self.deadline);
        let released = match &mut self.actors.subject {
            Some(subject) => subject.release().await,
            None => Ok(()),
        };
        if let (Some(clients), Some(_)) = (&mut self.actors.clients, self.world.daemon.real()) {
            clients.leave(self.world.variables.get(AGENT).unwrap_or_default()).await;
        }
        released
    }

    pub(super) fn redactor(&self) -> Redactor {
        Redactor::new(self.case, &self.world)
    }

    pub(super) fn trace(&self) -> Vec<TraceLine> {
        self.tracer.lines(self.world.daemon.fake().map(FakeDaemon::frames).unwrap_or_default())
    }

    pub(super) async fn clean_up(mut self) -> CaseOutput {
        self.world.clock.stop();
        let notices = self.world.daemon.clean_up().await;
        self.world.variables.remove("token");
        let taken = self.actors.clients.map(|clients| clients.taken).unwrap_or_default();
        CaseOutput { variables: self.world.variables, taken, traffic: self.traffic, notices }
    }
}
