//! Plays one case's steps, in order.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fake_daemon::{Config, FakeDaemon};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use uuid::Uuid;

use super::calls::{Caller, PendingCall};
use super::daemon::Daemon;
use super::link::{Link, new_handle};
use super::notes::Sent;
use super::scripting::Count;
use super::stop::{Checked, Stop, expect_match};
use super::subscription::Subscription;
use super::trace::{Lane, TraceLine};
use crate::driver::{Fault, decode};
use crate::json;
use crate::protocol::{Create, Request, State};
use crate::scenario::step::{Bind, ExpectedState, NewTransport, Step};
use crate::scenario::template::{self, Variables};
use crate::scenario::{Case, PlannedStep};

/// How long to watch for something that must not happen, where no later message can prove that it didn't.
/// A longer window could only find more faults; a shorter one invents none.
pub(super) const WINDOW: Duration = Duration::from_millis(25);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub(super) struct Play<'a> {
    pub(super) case: &'a Case,
    pub(super) link: Link,
    pub(super) daemon: Daemon,
    pub(super) elsewhere: Option<FakeDaemon>,
    pub(super) calls: HashMap<String, PendingCall>,
    pub(super) subscriptions: HashMap<String, Subscription>,
    pub(super) notes: HashMap<String, Sent>,
    /// The sessions that the subject has loaded, and not subscribed to since.
    pub(super) loaded: HashSet<String>,
    /// Upper bounds that held when they were first checked, and the steps that set them.
    pub(super) counts: Vec<(&'a PlannedStep, Count)>,
    pub(super) variables: Variables,
    transports: Vec<Transport>,
    deadline: Duration,
    /// When the step in progress runs out of time.
    due: Instant,
}

#[derive(Clone)]
pub(super) struct Transport {
    pub(super) handle: String,
    pub(super) token: Option<String>,
}

impl<'a> Play<'a> {
    pub(super) fn new(
        case: &'a Case,
        link: Link,
        daemon: Daemon,
        deadline: Duration,
        timer_ms: Option<u64>,
    ) -> Self {
        let variables = Variables::from_iter([
            ("token".into(), daemon.token().unwrap_or_default().into()),
            ("unique".into(), Uuid::new_v4().to_string().into()),
            ("timer".into(), timer_ms.into()),
        ]);
        let (calls, subscriptions, notes, loaded, counts, transports) = Default::default();
        let (elsewhere, due) = (None, Instant::now());
        Self {
            case,
            link,
            daemon,
            elsewhere,
            calls,
            subscriptions,
            notes,
            loaded,
            counts,
            variables,
            transports,
            deadline,
            due,
        }
    }

    pub(super) async fn steps(
        &mut self,
        supports_replay: bool,
    ) -> Result<(), (Option<&'a PlannedStep>, Stop)> {
        let case = self.case;
        for planned in case
            .steps
            .iter()
            .filter(|step| step.only_if_replay.is_none_or(|replay| replay == supports_replay))
        {
            let at_this_step = |stop| (Some(planned), stop);
            let step = self.prepare(planned).await.map_err(at_this_step)?;
            if !only_observes(&step) {
                self.check_counts_again().await?;
            }
            self.link.record(Lane::Scenario, format!("line {}", planned.line), &planned.body);
            let usual = self.deadline;
            self.deadline = planned.deadline.unwrap_or(usual);
            self.due = Instant::now() + self.deadline;
            let played = self.step(planned, step).await;
            self.deadline = usual;
            played.map_err(at_this_step)?;
        }
        self.check_counts_again().await
    }

    async fn prepare(&mut self, planned: &PlannedStep) -> Checked<Step> {
        if self.elsewhere.is_none() && json::mentions(&planned.body, "$elsewhere") {
            let started = FakeDaemon::start(Config::default()).await;
            let elsewhere = started.map_err(|cause| {
                Stop::Unplayable(format!("the second daemon won't start: {cause}"))
            })?;
            self.variables.insert("elsewhere".into(), elsewhere.url().into());
            self.elsewhere = Some(elsewhere);
        }
        Step::parse(template::fill(&planned.body, &self.variables)).map_err(Stop::Unplayable)
    }

    async fn step(&mut self, planned: &'a PlannedStep, step: Step) -> Checked {
        match step {
            Step::Transport(new) => self.create(new).await.map(drop),
            Step::Session(name) => self.create_session(name).await,
            Step::Call(call) => self.call(&call, Caller::Subject).await,
            Step::Start(start) => self.start(start).await,
            Step::Prompt(prompt) => self.prompt(prompt).await,
            Step::Await(wait) => self.await_call(&wait.call, &wait.expected).await,
            Step::Pending(name) => self.still_pending(&name).await,
            Step::Abort(name) => {
                let call = self.calls.get(&name).map(|call| call.handle.clone());
                let target = call.or_else(|| {
                    self.subscriptions.get(&name).map(|subscription| subscription.handle.clone())
                });
                self.ask("abort", Request::Abort { target: target.unwrap_or_default() })
                    .await
                    .map(drop)
            }
            Step::Bystander(call) => self.call(&call, Caller::Bystander).await,
            Step::Subscribe(new) => self.subscribe(new).await,
            Step::Pause(name) => self.pause(&name).await,
            Step::Leave(name) => self.leave(&name).await,
            Step::Receive(receive) => self.receive(&receive).await,
            Step::Next(next) => self.next_event(&next).await,
            Step::Ends(ends) => self.ends(&ends).await,
            Step::Ids(name) => self.check_ids(&name),
            Step::State(expected) => self.expect_state(&expected).await,
            Step::Check(check) => expect_match(
                &check.that,
                &check.is,
                self.variables.get(&check.that).unwrap_or_default(),
            ),
            Step::Dispose => {
                let transport = self.transport().await?.handle;
                self.ask("dispose", Request::Dispose { transport }).await.map(drop)
            }
            Step::Outlast(ms) => {
                sleep(Duration::from_millis(ms + ms / 2)).await;
                Ok(())
            }
            scripting => self.script(planned, scripting).await,
        }
    }

    /// Waits for `work` until the step's deadline.
    pub(super) async fn within<T>(
        &self,
        expected: impl std::fmt::Display,
        work: impl Future<Output = T>,
    ) -> Checked<T> {
        timeout_at(self.due, work).await.map_err(|_| self.overdue(expected))
    }

    pub(super) fn due(&self) -> Instant {
        self.due
    }

    pub(super) fn is_half_spent(&self) -> bool {
        Instant::now() + self.deadline / 2 >= self.due
    }

    pub(super) fn overdue(&self, expected: impl std::fmt::Display) -> Stop {
        Stop::unmet(
            expected,
            format_args!("that didn't happen within {} ms", self.deadline.as_millis()),
        )
    }

    /// Sends a request that must succeed.
    pub(super) async fn ask(&self, action: &str, request: Request) -> Checked<Value> {
        let outcome = self.within(format!("`{action}` to return"), self.link.send(request)).await?;
        outcome.map_err(|fault| Stop::from_fault(action, fault))
    }

    /// The newest transport, made now if there is none.
    pub(super) async fn transport(&mut self) -> Checked<Transport> {
        match self.transports.last() {
            Some(transport) => Ok(transport.clone()),
            None => self.create(NewTransport::default()).await,
        }
    }

    async fn create(&mut self, new: NewTransport) -> Checked<Transport> {
        let token = new
            .token
            .or_else(|| self.daemon.token().map(str::to_owned))
            .filter(|token| !token.is_empty());
        let transport = Transport { handle: new_handle("t"), token };
        self.transports.push(transport.clone());
        let create = Create {
            transport: transport.handle.clone(),
            kind: new.kind.unwrap_or(self.case.transport),
            base_url: format!("{}{}", self.daemon.url(), new.url_suffix),
            token: transport.token.clone(),
            via: new.via,
            probe_timeout_ms: new.probe_timeout_ms,
        };
        self.ask("create", Request::Create(create)).await?;
        Ok(transport)
    }

    pub(super) async fn state(&mut self) -> Checked<State> {
        let transport = self.transport().await?.handle;
        let state = self.ask("state", Request::State { transport }).await?;
        decode("state", state).map_err(|fault| Stop::from_fault("state", fault))
    }

    async fn expect_state(&mut self, expected: &ExpectedState) -> Checked {
        let (due, pattern) = (self.due, json!(expected));
        loop {
            // Each question gets a whole deadline, so that the last answer is what a failure shows.
            self.due = Instant::now() + self.deadline;
            let matched = expect_match("state", &pattern, &json!(self.state().await?));
            if matched.is_ok() || !expected.eventually || Instant::now() >= due {
                return matched;
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    pub(super) fn bind(&mut self, bind: &Bind, source: &Value) -> Checked {
        for (name, place) in bind {
            let found = json::find(source, place).filter(|value| !value.is_null());
            let found = found.ok_or_else(|| {
                Stop::unmet(
                    format!("a value at `{place}`"),
                    format!("got {}", json::brief(source, 300)),
                )
            })?;
            self.variables.insert(name.clone(), found.clone());
        }
        Ok(())
    }

    /// A transport that loses its token fails whatever it tries next, which says nothing about any other clause.
    pub(super) fn attribute(&self, stop: Stop) -> Stop {
        let sets_credentials = |step: &PlannedStep| {
            let text = step.body.to_string().to_lowercase();
            text.contains(r#""token":"#) || text.contains(r#""authorization":"#)
        };
        let (Stop::Unmet(message, _), Ok(fake)) = (&stop, self.daemon.fake()) else { return stop };
        if self.case.clause.id == "auth" || self.case.steps.iter().any(sets_credentials) {
            return stop;
        }
        match fake.operations().into_iter().find(|operation| !operation.authorized) {
            Some(refused) => Stop::Obstructed(format!(
                "{} reached the daemon without the token, which breaks `auth`; then {message}",
                json!(refused.op)
            )),
            None => stop,
        }
    }

    /// Tells the driver that the case is over, which also shows whether it still answers.
    pub(super) async fn release(&mut self) -> Checked {
        self.subscriptions.clear();
        for Transport { handle, .. } in std::mem::take(&mut self.transports) {
            match timeout(self.deadline, self.link.send(Request::Release { transport: handle }))
                .await
            {
                Ok(Ok(_) | Err(Fault::Thrown(_))) => {}
                Ok(Err(Fault::Broken(how))) => return Err(Stop::broken(&how)),
                Err(_) => {
                    let waited = self.deadline.as_millis();
                    return Err(Stop::Hung(format!(
                        "the driver hangs: it didn't answer `release` within {waited} ms"
                    )));
                }
            }
        }
        Ok(())
    }

    pub(super) fn trace(&self) -> Vec<TraceLine> {
        let frames = self.daemon.fake().map(FakeDaemon::frames).unwrap_or_default();
        let lines = self.link.trace().merged_with(frames);
        lines.into_iter().map(|line| TraceLine { text: self.redact(&line.text), ..line }).collect()
    }

    pub(super) fn redact(&self, text: &str) -> String {
        self.link.redact(text)
    }

    /// Cleans up, and returns the variables.
    pub(super) async fn finish(mut self) -> Variables {
        self.daemon.clean_up().await;
        self.variables.remove("token");
        self.variables
    }
}

/// Whether a step leaves the transport and the daemon alone, so that counts made before it should still hold after it.
fn only_observes(step: &Step) -> bool {
    use Step::{
        Await, Check, ElsewhereSaw, Ends, Ids, Next, Open, Outlast, Pending, Receive, Saw, State,
    };
    matches!(
        step,
        Await(_)
            | Check(_)
            | Pending(_)
            | Receive(_)
            | Next(_)
            | Ends(_)
            | Ids(_)
            | State(_)
            | Outlast(_)
            | Saw(_)
            | Open(_)
            | ElsewhereSaw(_)
    )
}
