//! Plays one case's steps, in order, and decides who is to blame if one fails.

use std::time::{Duration, Instant};

use fake_daemon::FakeDaemon;
use serde_json::{Value, json};

use super::early_errors::EarlyErrors;
use super::privacy::Redactor;
use super::race::Race;
use crate::driver::Flaw;
use crate::failure::{Blame, Came, Checked, Failure, FailureKind};
use crate::scenario::{Case, PlannedStep};
use crate::stage::{AGENT, Actor, Lane, Taken, TraceLine, Tracer, Workspace, World, too_much};
use crate::step::{Mishap, Step};
use crate::{literal, machine, template};

/// Steps that wait for what a call or a subscription brings about.
const WAITS_FOR_EFFECTS: [&str; 4] = ["daemon.saw", "daemon.open", "receive", "next"];
/// Their deadline once an error has made that hopeless. What was sent before the error may still be on its way.
const LAST_CHANCE: Duration = Duration::from_millis(500);

/// A failure, and the position of its step in the case.
pub(super) type Stopped = (usize, Failure);

pub(super) struct Play<'a> {
    case: &'a Case,
    tracer: Tracer,
    actor: Actor,
    world: World,
    deadline: Duration,
    /// That of the step in progress.
    position: usize,
    race: Race,
    /// Upper bounds that held when they were first checked.
    bounds: Vec<(usize, Step)>,
    /// Each with the position of its step.
    mishaps: Vec<(usize, Mishap)>,
    errors: EarlyErrors<'a>,
    /// What the driver failed to relay.
    flaws: &'a [Flaw],
}

/// What is left of a play that is over.
pub(super) struct Remains {
    pub(super) variables: template::Variables,
    pub(super) taken: Vec<Taken>,
    pub(super) notices: Vec<String>,
}

impl<'a> Play<'a> {
    pub(super) fn new(
        case: &'a Case,
        actor: Actor,
        tracer: Tracer,
        world: World,
        deadline: Duration,
        flaws: &'a [Flaw],
    ) -> Self {
        let race = Race::new(world.variables.get("timer").and_then(|timer| timer.as_u64()));
        let (bounds, mishaps, errors) = (Vec::new(), Vec::new(), EarlyErrors::new(case));
        Self {
            case,
            tracer,
            actor,
            world,
            deadline,
            position: 0,
            race,
            bounds,
            mishaps,
            errors,
            flaws,
        }
    }

    pub(super) async fn all_steps(
        &mut self,
        supports_replay: bool,
        workspace: Option<&Workspace>,
    ) -> Result<(), Stopped> {
        let (Some(workspace), Some(memory)) = (workspace, self.world.daemon.memory().cloned())
        else {
            let played = self.steps(supports_replay).await;
            return played.map_err(|(position, failure)| (position, self.attribute(failure)));
        };
        let playing = async {
            let played = self.steps(supports_replay).await;
            self.unless_circumstances(played).await
        };
        let failure = tokio::select! {
            biased;
            why = workspace.halted() => why,
            () = memory.exceeded() => too_much(),
            played = playing => return played,
        };
        Err((self.position, failure))
    }

    /// Looks behind what a case saw of a real daemon, for a cause that is nobody's fault.
    async fn unless_circumstances(&mut self, played: Result<(), Stopped>) -> Result<(), Stopped> {
        let is_flooded = matches!(&self.actor, Actor::Clients(clients) if clients.is_flooded());
        // What was left unread could be why a check failed, or why one for an absence passed.
        let seeks_absence =
            || ["$not", "heard"].iter().any(|it| self.case.source.text.contains(it));
        let is_unsure = self.world.daemon.memory().is_some_and(|memory| {
            memory.is_exceeded() || memory.has_abridged() && (played.is_err() || seeks_absence())
        });
        if is_flooded || is_unsure {
            return Err((self.position, too_much()));
        }
        let Err((position, mut failure)) = played else { return Ok(()) };
        if let Came::Cause(_, cause) = &*failure.came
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
            }
            let step = self.step(position, planned).await.map_err(|failure| (position, failure))?;
            self.bounds.extend(planned.role.bounds.then_some((position, step)));
            if self.world.excused {
                break;
            }
        }
        self.check_bounds_again().await?;
        self.check_mishaps_struck().await
    }

    fn filled(&self, planned: &PlannedStep) -> Result<Value, String> {
        let mut body = template::fill(&planned.body, &self.world.variables);
        literal::expand(&mut body).map(|()| body)
    }

    async fn step(&mut self, position: usize, planned: &PlannedStep) -> Checked<Step> {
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
            let mishap = Mishap::of(&step, fake, &self.world.clock).await;
            self.mishaps.extend(mishap.map(|mishap| (position, mishap)));
        }
        if let (true, Actor::Subject(subject)) = (planned.role.ends_sockets, &mut self.actor) {
            subject.catch_up().await?;
        }
        let began = Instant::now();
        let (changes, clock) =
            (self.world.daemon.fake().ok().map(FakeDaemon::changes), self.world.clock.clone());
        let hurry = async {
            self.errors.until_hopeless(position).await;
            clock.begin_step(clock.deadline().min(LAST_CHANCE));
            std::future::pending().await
        };
        let played = tokio::select! {
            biased;
            played = step.play(&mut self.actor, &mut self.world) => played,
            never = hurry, if WAITS_FOR_EFFECTS.contains(&planned.name()) => never,
        };
        if let Actor::Subject(subject) = &mut self.actor {
            for error in subject.take_errors_to_come() {
                self.errors.follow(position, error, changes.clone());
            }
        }
        self.race.note_step(planned, began, played.is_ok());
        played.map(|()| step)
    }

    /// One operation too many may be on its way, so upper bounds are checked again after a window.
    async fn check_bounds_again(&mut self) -> Result<(), Stopped> {
        if self.bounds.is_empty() {
            return Ok(());
        }
        self.world.clock.window().await;
        let variables = self.world.variables.clone();
        for (position, step) in std::mem::take(&mut self.bounds) {
            let played = step.play(&mut self.actor, &mut self.world).await;
            played.map_err(|failure| (position, failure))?;
        }
        self.world.variables = variables;
        Ok(())
    }

    /// A case whose mishap never struck has passed for some other reason.
    async fn check_mishaps_struck(&mut self) -> Result<(), Stopped> {
        let (Ok(fake), clock) = (self.world.daemon.fake(), &self.world.clock) else {
            return Ok(());
        };
        let unstruck = || Mishap::unstruck(&self.mishaps, fake);
        // Its request may be on its way.
        clock.begin_step(self.deadline);
        clock.watch(fake.changes(), || unstruck().len()).await;
        let Some(&(position, ref mishap)) = unstruck().into_iter().next() else { return Ok(()) };
        let complaint = mishap.complaint(self.case.steps[position].name());
        Err((position, Failure::trouble(FailureKind::Unfired, complaint)))
    }

    /// Looks behind a failure for a cause that isn't the subject's breach of this rule.
    fn attribute(&mut self, failure: Failure) -> Failure {
        let failure = self.errors.explain(self.position, failure);
        if !matches!(failure.kind.blame(), Blame::Rule | Blame::Obstacle)
            && failure.kind != FailureKind::Bystander
        {
            return failure;
        }
        let trouble = self.world.daemon.troubles().pop().map(|it| format!("the fake daemon {it}"));
        let want = if let Actor::Subject(subject) = &self.actor { subject.want() } else { None };
        if let Some(cause) = want.or(trouble).or_else(machine::want_of_descriptors) {
            return failure.because(FailureKind::Harness, cause);
        }
        let is_at_stake = |flaw: &&Flaw| {
            let mut played = self.case.steps[..=self.position].iter();
            played.any(|step| self.filled(step).is_ok_and(|step| flaw.affects(&step)))
        };
        if let Some(flaw) =
            self.flaws.iter().filter(|_| failure.blames_the_rule()).find(is_at_stake)
        {
            return failure.because(FailureKind::DriverBroke, flaw);
        }
        // A transport that loses its token fails whatever it tries next, which says nothing about any other clause.
        let sets_credentials = |step: &PlannedStep| {
            let text = step.body.to_string().to_lowercase();
            text.contains(r#""token":"#) || text.contains(r#""authorization":"#)
        };
        if self.case.clause.id == "auth" || self.case.steps.iter().any(sets_credentials) {
            return failure;
        }
        let operations = self.world.daemon.fake().map(FakeDaemon::operations).unwrap_or_default();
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

    pub(super) fn lost_its_race(&self, failure: &Failure) -> bool {
        self.race.explains(failure)
    }

    pub(super) async fn release(&mut self) -> Checked {
        self.world.clock.begin_step(self.deadline);
        match &mut self.actor {
            Actor::Subject(subject) => return subject.release().await,
            Actor::Clients(clients) => clients.leave(&self.world.variables[AGENT]).await,
            Actor::Nobody => {}
        }
        Ok(())
    }

    pub(super) fn redactor(&self) -> Redactor {
        Redactor::new(self.case, &self.world)
    }

    pub(super) fn trace(&self) -> Vec<TraceLine> {
        self.tracer.lines(self.world.daemon.fake().map(FakeDaemon::frames).unwrap_or_default())
    }

    pub(super) async fn clean_up(mut self) -> Remains {
        self.world.clock.stop();
        let notices = self.world.daemon.clean_up().await;
        self.world.variables.remove("token");
        let taken =
            if let Actor::Clients(clients) = self.actor { clients.taken } else { Vec::new() };
        Remains { variables: self.world.variables, taken, notices }
    }
}
