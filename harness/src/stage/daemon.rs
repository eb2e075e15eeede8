//! The daemon that a case talks to: a fake of its own, or a real one that it shares.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use daemon_transport::TransportType;
use fake_daemon::{Config, Event, FakeDaemon, ScriptError};
use reqwest::Url;
use serde_json::Value;

use super::clock::Clock;
use super::notes;
use super::real::busy::Busy;
use super::real::footprint::{Effect, Footprint};
use super::real::memory::MemoryShare;
use super::real::owned::OwnedResources;
use super::real::prompt_guard::PromptGuard;
use super::real::{SessionMap, Workspace, encoded};
use crate::failure::{Actual, Checked, Failure, FailureKind};
use crate::scenario::template::Variables;
use crate::util::json;

/// The variables of a case with the harness's own clients. `agent` is bound when one of them connects.
pub(crate) const DAEMON_VARIABLES: [&str; 7] =
    ["url", "port", "workspace", "encodedWorkspace", "encodedToken", CAPABILITIES, AGENT];
pub(crate) const AGENT: &str = "agent";
pub(crate) const CAPABILITIES: &str = "capabilities";

const FAKE_WORKSPACE: &str = "/workspace";
/// A session that a real daemon makes late must still be removed, so the call for one is given at least this long.
const NEW_SESSION_DEADLINE: Duration = Duration::from_secs(45);

pub(crate) struct Daemon {
    url: String,
    token: Option<String>,
    /// What the case holds of a real daemon's messages.
    memory: Option<Arc<MemoryShare>>,
    kind: DaemonKind,
    elsewhere: Option<FakeDaemon>,
    /// The allowed origins, which also apply to the second daemon.
    origins: Option<Vec<String>>,
    /// Every session that a request named or a reply reported.
    sessions: HashMap<String, AssumedState>,
    pub(super) guard: PromptGuard,
}

enum DaemonKind {
    Fake(FakeDaemon),
    /// The fake of `serve`, whose clients make sessions that the harness doesn't see.
    Served(Arc<FakeDaemon>),
    Real(OwnedResources),
    /// A real daemon that the differential test has started for one case, with its workspace. No guard applies to it.
    #[cfg(test)]
    Disposable(String),
}

/// What the scenario may assume of a session. Where the daemon disagrees with that, the subject is the cause.
#[derive(Default)]
struct AssumedState {
    loaded: bool,
    prompted: bool,
}

/// A request that `Daemon::admit` has allowed.
#[derive(Clone)]
pub(crate) struct PermittedRequest {
    footprint: Footprint,
    /// A real daemon's sessions, before a call that makes another.
    before: Option<Arc<SessionMap>>,
}

impl PermittedRequest {
    pub(crate) fn makes_a_session(&self) -> bool {
        self.footprint == Footprint::NewSession
    }
}

impl Daemon {
    pub(crate) async fn start_fake(mut config: Config) -> Checked<Self> {
        let (token, origins) = (config.token.clone(), config.allowed_origins.clone());
        // Otherwise a transport that loses an early reply would fail any clause at random, and not only `correlation`.
        config.replies_follow_202 = true;
        let fake = start(config).await?;
        Ok(Self { origins, ..Self::new(fake.url().into(), token, DaemonKind::Fake(fake)) })
    }

    pub(crate) fn share(workspace: &Arc<Workspace>, unique: &str, wire: TransportType) -> Self {
        let address = workspace.daemon().address.clone();
        let kind = DaemonKind::Real(OwnedResources::new(workspace.clone(), unique, wire));
        let (memory, guard) = (Some(workspace.memory_share()), PromptGuard::new(unique));
        Self { memory, guard, ..Self::new(address.request_url, address.token, kind) }
    }

    pub(crate) fn served(fake: Arc<FakeDaemon>, token: Option<String>) -> Self {
        Self::new(fake.url().into(), token, DaemonKind::Served(fake))
    }

    #[cfg(test)]
    pub(crate) fn disposable(url: String, token: String, workspace: String) -> Self {
        Self::new(url, Some(token), DaemonKind::Disposable(workspace))
    }

    fn new(url: String, token: Option<String>, kind: DaemonKind) -> Self {
        let (memory, elsewhere, origins, sessions, guard) = Default::default();
        Self { url, token, memory, kind, elsewhere, origins, sessions, guard }
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }

    pub(crate) fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// The folder that it serves.
    pub(crate) fn workspace(&self) -> &str {
        match &self.kind {
            DaemonKind::Fake(_) | DaemonKind::Served(_) => FAKE_WORKSPACE,
            DaemonKind::Real(owned) => owned.workspace().folder(),
            #[cfg(test)]
            DaemonKind::Disposable(workspace) => workspace,
        }
    }

    /// The values of [`DAEMON_VARIABLES`]. A fake's capabilities are left to the caller, since they take a request.
    pub(crate) fn variables(&self) -> Variables {
        let url = self.real().map_or(&self.url, |real| &real.daemon().address.url);
        let values: [Value; _] = [
            url.as_str().into(),
            Url::parse(url).ok().and_then(|url| url.port_or_known_default()).into(),
            self.workspace().into(),
            encoded(self.workspace()).into(),
            BASE64_URL_SAFE_NO_PAD.encode(self.token().unwrap_or_default()).into(),
            self.real().map(Workspace::capabilities).cloned().unwrap_or_default(),
            Value::Null,
        ];
        DAEMON_VARIABLES.map(String::from).into_iter().zip(values).collect()
    }

    /// Whether it has qwen's routes, and not ACP alone.
    pub(crate) fn is_qwen(&self) -> bool {
        !matches!(&self.kind, DaemonKind::Real(owned) if !owned.workspace().is_qwen())
    }

    pub(crate) fn real(&self) -> Option<&Workspace> {
        if let DaemonKind::Real(owned) = &self.kind { Some(owned.workspace()) } else { None }
    }

    /// The sessions that the case is proved to have made on a real daemon.
    pub(crate) fn own_sessions(&self) -> Vec<String> {
        let DaemonKind::Real(owned) = &self.kind else { return Vec::new() };
        owned.session_ids().cloned().collect()
    }

    pub(crate) fn memory(&self) -> Option<&Arc<MemoryShare>> {
        self.memory.as_ref()
    }

    /// Reads a body that came from this daemon.
    pub(crate) fn parse(&self, body: &str) -> Option<Value> {
        self.memory.as_ref().map_or_else(|| json::parse(body).ok(), |memory| memory.parse(body))
    }

    /// Fails if a real daemon's own trouble would explain this failure.
    pub(crate) async fn check_available(&mut self, failure: &Failure) -> Checked {
        let DaemonKind::Real(owned) = &mut self.kind else { return Ok(()) };
        if let Some(busy) = failure.thrown_status().and_then(Busy::of_status) {
            return Err(busy.into());
        }
        owned.workspace().check_alive().await?;
        if failure.kind == FailureKind::Timeout && owned.awaits_a_session() {
            owned.check_makes_sessions().await?;
        }
        Ok(())
    }

    pub(crate) fn fake(&self) -> Checked<&FakeDaemon> {
        match &self.kind {
            DaemonKind::Fake(fake) => Ok(fake),
            DaemonKind::Served(fake) => Ok(fake),
            _ => Err(Failure::scenario("a real daemon can't be scripted")),
        }
    }

    /// The URL of a second daemon, which is started on first use.
    pub(crate) async fn start_elsewhere(&mut self) -> Checked<&str> {
        if self.elsewhere.is_none() {
            let mut config = Config::default();
            config.allowed_origins.clone_from(&self.origins);
            self.elsewhere = Some(start(config).await?);
        }
        self.elsewhere().map(FakeDaemon::url)
    }

    pub(crate) fn elsewhere(&self) -> Checked<&FakeDaemon> {
        self.elsewhere
            .as_ref()
            .ok_or_else(|| Failure::scenario("no earlier step uses `$elsewhere`"))
    }

    /// What went wrong in the fakes themselves.
    pub(crate) fn troubles(&self) -> Vec<String> {
        self.fake().into_iter().chain(&self.elsewhere).flat_map(FakeDaemon::troubles).collect()
    }

    /// The mode in which the user says that a plain ACP agent asks for permission.
    pub(crate) fn asking_mode(&self) -> Option<&str> {
        self.real()?.daemon().acp.as_ref()?.mode.as_deref()
    }

    /// Every step passes here before it is played, so that no prompt or vote can harm a real daemon's workspace.
    pub(crate) async fn screen(&mut self, step: &Value) -> Checked {
        let DaemonKind::Real(owned) = &mut self.kind else { return Ok(()) };
        self.guard.screen(step, owned).await
    }

    /// Every request passes here before it is sent, whoever sends it.
    pub(crate) async fn admit(
        &mut self,
        footprint: Footprint,
        clock: &Clock,
    ) -> Checked<PermittedRequest> {
        if let Footprint::Session(id, effect) = &footprint {
            self.sessions.entry(id.clone()).or_default().prompted |=
                *effect == Effect::CallsTheModel;
        }
        let DaemonKind::Real(owned) = &mut self.kind else {
            return Ok(PermittedRequest { footprint, before: None });
        };
        let before = owned.permit(&footprint).await?;
        if before.is_some() {
            // Restart the deadline: listing the sessions doesn't count against the step.
            clock.begin_step(clock.deadline().max(NEW_SESSION_DEADLINE));
        }
        Ok(PermittedRequest { footprint, before })
    }

    /// Learns from a reply, whether or not it is the expected one, which session the call made.
    pub(crate) async fn note_reply(
        &mut self,
        permitted: &PermittedRequest,
        ok: bool,
        reply: &Value,
    ) -> Checked {
        let id = json::find(reply, "sessionId").and_then(Value::as_str);
        if let Some(id) = id.filter(|_| ok) {
            self.sessions.entry(id.into()).or_default().loaded = true;
        }
        let (DaemonKind::Real(owned), Some(before)) = (&mut self.kind, &permitted.before) else {
            return Ok(());
        };
        // A proxy that gives up on the daemon answers without JSON, and the session may come all the same.
        if reply.is_object() {
            owned.note_answered();
        }
        match id.filter(|_| reply["attached"] != true) {
            Some(id) => owned.claim(id, before).await,
            None => Ok(()),
        }
    }

    /// The call succeeded, as the scenario expects.
    pub(crate) fn note_success(&mut self, permitted: &PermittedRequest) {
        if let Footprint::Session(id, effect @ (Effect::Loads | Effect::Resumes | Effect::Closes)) =
            &permitted.footprint
        {
            self.sessions.entry(id.clone()).or_default().loaded = *effect != Effect::Closes;
        }
    }

    /// A program has prompted this session.
    pub(crate) fn note_turn(&mut self, session: &str) {
        self.sessions.insert(session.into(), AssumedState { loaded: true, prompted: true });
    }

    /// The scenario has made the daemon drop its sessions.
    pub(crate) fn note_unloading(&mut self) {
        self.sessions.values_mut().for_each(|state| *state = AssumedState::default());
    }

    /// Refuses a session id that has no part in the case.
    pub(crate) fn expect_known(&self, session: &str) -> Checked {
        if self.sessions.contains_key(session) || matches!(self.kind, DaemonKind::Served(_)) {
            return Ok(());
        }
        Err(Failure::scenario(format_args!("no step has made or named a session {session:?}")))
    }

    /// Whether the request names a session that should be loaded, so that its absence is the subject's fault.
    pub(crate) fn names_a_loaded_session(&self, footprint: &Footprint) -> bool {
        matches!(footprint, Footprint::Session(id, _) if self.assumes(id, |it| it.loaded))
    }

    fn assumes(&self, session: &str, holds: fn(&AssumedState) -> bool) -> bool {
        self.sessions.get(session).is_some_and(holds)
    }

    /// Runs a control action on the fake. A refusal is the subject's fault if it lost the session, and otherwise the
    /// scenario's.
    pub(crate) fn script<T>(
        &self,
        action: impl FnOnce(&FakeDaemon) -> Result<T, ScriptError>,
    ) -> Checked<T> {
        action(self.fake()?).map_err(|refusal| {
            let lost = match &refusal {
                ScriptError::UnknownSession(id) => self.assumes(id, |it| it.loaded),
                ScriptError::NoTurn(id) => self.assumes(id, |it| it.prompted),
                _ => false,
            };
            let kind = if lost { FailureKind::LostSession } else { FailureKind::Scenario };
            let actual = Actual::Message(refusal.to_string());
            Failure::new(kind, "the daemon to be able to take this step", actual)
        })
    }

    /// Makes `session` emit an event that holds `text`, and returns how long it may take to arrive at the least.
    pub(crate) async fn mark(
        &mut self,
        session: &str,
        text: &str,
        round: u32,
    ) -> Checked<Duration> {
        if let DaemonKind::Real(owned) = &mut self.kind {
            owned.rename(session, &format!("{text} {round}")).await?;
            return Ok(Duration::from_millis(100));
        }
        // Two kinds in turn, so that a transport that drops one kind fails only the clause about that.
        let kind = if round % 4 == 3 { "session_metadata_updated" } else { notes::CHUNK };
        let marker = Event::new(kind, notes::data(kind, Some(session), text)).unnumbered();
        self.script(|fake| fake.emit(Some(session), marker))?;
        Ok(Duration::from_millis(1 << round.min(5)))
    }

    /// Removes what the case made on a real daemon, and says what is left.
    pub(crate) async fn clean_up(&mut self) -> Vec<String> {
        let DaemonKind::Real(owned) = &mut self.kind else { return Vec::new() };
        let mut left = owned.clean_up().await;
        left.extend(self.guard.clean_up(owned.workspace()).await);
        left
    }
}

async fn start(config: Config) -> Checked<FakeDaemon> {
    let started = FakeDaemon::start(config).await;
    started.map_err(|cause| Failure::harness(format_args!("the fake daemon won't start: {cause}")))
}
