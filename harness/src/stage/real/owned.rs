//! What one case has made on a real daemon. It may change nothing else.
//!
//! The subject's word is no proof: a transport that loses its request body is handed the user's own session. So the
//! harness asks the daemon itself, before and after the call.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use daemon_bare_client::{Answer, Request};
use daemon_transport::TransportType;
use serde_json::json;

use super::busy::Busy;
use super::footprint::{Effect, Footprint};
use super::{SessionMap, TIMEOUT, Workspace, encoded};
use crate::failure::{Checked, Failure, FailureKind};
use crate::util::json;

const CLEAN_UP_INTERVAL: Duration = Duration::from_millis(200);
/// The timeout for making a probe session, which shows whether the daemon still makes any.
const PROBE_TIMEOUT: Duration = Duration::from_secs(8);

pub(crate) struct OwnedResources {
    workspace: Arc<Workspace>,
    /// The case's `$unique`. Nothing else has it in its name.
    unique: String,
    /// The case's sessions, each with the number of clients that the case may have added.
    sessions: BTreeMap<String, usize>,
    agents: BTreeSet<String>,
    /// The most clients that a new session may have. An ACP transport may make it over REST, and then join it.
    max_creator_clients: usize,
    /// Sessions that appeared during a call, but may be someone else's.
    unproven: BTreeSet<String>,
    /// The sessions from before a call for a new one, until that call has told its outcome.
    unanswered: Option<Arc<SessionMap>>,
}

impl OwnedResources {
    pub(crate) fn new(workspace: Arc<Workspace>, unique: &str, wire: TransportType) -> Self {
        let (sessions, agents, unproven, unanswered) = Default::default();
        let max_creator_clients = if wire == TransportType::Rest { 1 } else { 2 };
        let unique = unique.into();
        Self { workspace, unique, sessions, agents, max_creator_clients, unproven, unanswered }
    }

    pub(crate) fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub(crate) fn session_ids(&self) -> impl Iterator<Item = &String> {
        self.sessions.keys()
    }

    pub(crate) fn awaits_a_session(&self) -> bool {
        self.unanswered.is_some()
    }

    /// Refuses a request that could change what isn't the case's. For a new session, returns those there are so far.
    pub(crate) async fn permit(
        &mut self,
        footprint: &Footprint,
    ) -> Checked<Option<Arc<SessionMap>>> {
        match footprint {
            Footprint::Nothing | Footprint::Session(_, Effect::Reads) => {}
            Footprint::NewSession => return self.reserve_a_slot().await.map(Some),
            Footprint::Session(id, effect) => match self.sessions.get_mut(id) {
                Some(clients) => {
                    *clients += usize::from(matches!(effect, Effect::Loads | Effect::Resumes));
                }
                None if *id == self.unique => {}
                None => {
                    return Err(foreign(&format!(
                        "the session {}",
                        json::brief(&id.as_str().into(), 80)
                    )));
                }
            },
            // Noted before the call, since a broken transport may never tell that it made one.
            Footprint::Agent(name) if name.contains(&self.unique) => {
                self.workspace.resources().made.insert(agent(name));
                self.agents.insert(name.clone());
            }
            Footprint::Unknown(name) if *name == self.unique => {}
            Footprint::Agent(_) | Footprint::Unknown(_) | Footprint::Anything => {
                return Err(foreign("what this request names"));
            }
        }
        Ok(None)
    }

    /// The run never takes the daemon's last slot, which its user may need.
    async fn reserve_a_slot(&mut self) -> Checked<Arc<SessionMap>> {
        // Register before listing, so that a session that is made meanwhile is in the count or in the list.
        let wanted = {
            let creating = &mut self.workspace.resources().creating;
            creating.insert(self.unique.clone());
            creating.len()
        };
        let before = self.workspace.sessions().await.and_then(|before| {
            let is_full = self.workspace.free_slots(&before).is_some_and(|free| wanted >= free);
            let full = || Busy::because("is out of sessions, but for one that is left to its user");
            if is_full { Err(full().into()) } else { Ok(Arc::new(before)) }
        });
        match &before {
            Ok(before) => self.unanswered = Some(before.clone()),
            Err(_) => self.note_answered(),
        }
        before
    }

    /// The call for a new session is over, and the daemon won't make one late.
    pub(crate) fn note_answered(&mut self) {
        self.unanswered = None;
        self.workspace.resources().creating.remove(&self.unique);
    }

    /// Takes a session for the case's own, if it appeared during the call and nobody else has joined or named it.
    pub(crate) async fn claim(&mut self, id: &str, before: &SessionMap) -> Checked {
        if before.contains_key(id) || self.workspace.found.contains_key(id) {
            return Ok(());
        }
        self.workspace.resources().made.insert(session(id));
        self.workspace.resources().unclaimed.remove(id);
        // ACP has no shared session, and a server may list none.
        if !self.workspace.is_qwen() {
            self.sessions.insert(id.into(), 1);
            return Ok(());
        }
        match self.workspace.sessions().await?.get(id) {
            Some(new) if new.client_count <= self.max_creator_clients && new.title.is_none() => {
                self.sessions.entry(id.into()).or_insert(new.client_count.max(1));
            }
            Some(_) => _ = self.unproven.insert(id.into()),
            None => _ = self.workspace.resources().made.remove(&session(id)),
        }
        Ok(())
    }

    /// After a call for a session has timed out, checks whether the daemon is stuck, and not the subject.
    pub(crate) async fn check_makes_sessions(&mut self) -> Checked {
        let (workspace, body) = (self.workspace.clone(), json!({"sessionScope": "thread"}));
        let making = workspace.call(Request::new("POST /session").body(body));
        let made = match self.unanswered.clone().filter(|_| workspace.is_qwen()) {
            Some(before) => {
                tokio::time::timeout(PROBE_TIMEOUT, making).await.ok().zip(Some(before))
            }
            None => None,
        };
        let Some((answer, before)) = made else {
            return Err(workspace.halt_as_hung("has stopped making sessions"));
        };
        match answer?.json.unwrap_or_default()["sessionId"].as_str() {
            Some(id) => self.claim(id, &before).await,
            None => Ok(()),
        }
    }

    /// Renaming is the one event that a real daemon gives on demand without harm.
    pub(crate) async fn rename(&mut self, session: &str, name: &str) -> Checked {
        self.permit(&Footprint::Session(session.into(), Effect::Touches)).await?;
        let request = Request::new(&format!("PATCH /session/{}/metadata", encoded(session)));
        self.workspace.call(request.body(json!({"displayName": name}))).await.map(drop)
    }

    /// Removes what the case made, and says what is left.
    pub(crate) async fn clean_up(&mut self) -> Vec<String> {
        const IN_USE: &str = "stays, since another client may be using it";
        const STUCK: &str = "could not be removed from the daemon";
        let mut outcomes =
            Vec::from_iter(self.unproven.iter().map(|id| (session(id), Some(IN_USE))));
        for name in &self.agents {
            let line = format!("DELETE /workspace/agents/{}?scope=workspace", encoded(name));
            let gone = |answer: &Answer| matches!(answer.status, 200..300 | 400 | 404);
            let is_left = self.workspace.is_qwen() && !self.remove(Request::new(&line), gone).await;
            outcomes.push((agent(name), is_left.then_some(STUCK)));
        }
        for (id, clients) in &self.sessions {
            // This closes the session and deletes its transcript.
            let request = Request::new("POST /sessions/delete").body(json!({"sessionIds": [id]}));
            let gone = |answer: &Answer| {
                let reply = answer.json.as_ref().unwrap_or_default();
                ["removed", "notFound"].iter().any(|list| json::mentions(&reply[list], id))
            };
            let problem = match self.workspace.sessions().await {
                // Its client has removed it over ACP, if the server offers that.
                _ if !self.workspace.is_qwen() => None,
                // A transport that loses its body makes the shared session, which the user may have joined by now.
                Ok(now) if now.get(id).is_some_and(|it| it.client_count > *clients) => Some(IN_USE),
                Ok(_) if self.remove(request, gone).await => None,
                _ => Some(STUCK),
            };
            outcomes.push((session(id), problem));
        }
        self.note_unclaimed().await;
        let made = &mut self.workspace.resources().made;
        made.retain(|thing| outcomes.iter().all(|(own, _)| own != thing));
        outcomes
            .into_iter()
            .filter_map(|(thing, problem)| Some(format!("{thing} {}", problem?)))
            .collect()
    }

    /// A call that told no id may have made a session all the same. Nothing proves which, so it can only be named.
    async fn note_unclaimed(&mut self) {
        let Some(before) = self.unanswered.clone() else { return };
        let Ok(now) = self.workspace.sessions().await else { return };
        // A halted daemon may yet carry the call out.
        if self.workspace.halt_reason().is_none() {
            self.note_answered();
        }
        let mut resources = self.workspace.resources();
        for (id, listed) in now {
            let is_new = !before.contains_key(&id) && !self.workspace.found.contains_key(&id);
            if is_new && listed.title.is_none() && !resources.made.contains(&session(&id)) {
                resources.unclaimed.insert(id);
            }
        }
    }

    /// Tries more than once, because the daemon refuses while it unloads a session whose connection has just ended.
    async fn remove(&self, request: Request, gone: impl Fn(&Answer) -> bool) -> bool {
        let attempts = async {
            while let Ok(answer) = self.workspace.call(request.clone()).await {
                if gone(&answer) {
                    return true;
                }
                tokio::time::sleep(CLEAN_UP_INTERVAL).await;
            }
            false
        };
        tokio::time::timeout(TIMEOUT, attempts).await == Ok(true)
    }
}

fn session(id: &str) -> String {
    format!("the session {}", crate::safety::text::cut(id, 80))
}

fn agent(name: &str) -> String {
    format!("the agent {name}")
}

fn foreign(what: &str) -> Failure {
    let refusal = format!(
        "there is no proof that the run made {what}, so it is left alone; does the transport send the request's body?"
    );
    Failure::message(FailureKind::ForeignSession, refusal)
}
