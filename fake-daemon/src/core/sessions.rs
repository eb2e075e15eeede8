//! Creating, loading and closing sessions.

use std::collections::VecDeque;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::catalog::About;
use super::delivery::Subscriber;
use super::history::History;
use super::ring::Ring;
use super::turns::Prompt;
use super::{Outcome, Refusal, Request, State, WORKSPACE, merged, status, uuid};
use crate::event::{Origin, Published};
use crate::{Cut, Event, Op};

pub(super) struct Session {
    pub(super) about: About,
    pub(super) ring: Ring,
    pub(super) history: History,
    pub(super) clients: Vec<String>,
    pub(super) subscribers: Vec<Subscriber>,
    /// The running prompt, then the queued ones.
    pub(super) prompts: VecDeque<Prompt>,
    pub(super) closing: bool,
}

/// A session that was prompted or named, and so can be loaded again.
#[derive(Default)]
pub(super) struct Saved {
    pub(super) about: About,
    transcript: Vec<Event>,
}

impl State {
    /// The session that a request names, provided that it knows the request's client.
    pub(super) fn session_of(&mut self, request: &Request) -> Result<&mut Session, Refusal> {
        let id = request.session_id();
        let session = self.sessions.get_mut(id).ok_or_else(|| Refusal::no_session(id))?;
        match &request.client {
            Some(client) if !session.clients.contains(client) => {
                let message = format!("Client id \"{client}\" is not registered for session {id}");
                let fields = json!({"sessionId": id, "clientId": client});
                Err(Refusal::bad(message).code("invalid_client_id").with(fields))
            }
            _ => Ok(session),
        }
    }

    pub(crate) fn is_loaded(&self, id: &str) -> bool {
        self.sessions.contains_key(id)
    }

    pub(super) fn new_session(&mut self, request: &Request) -> Outcome {
        request.check_workspace("cwd")?;
        let shared = match request.params.get("sessionScope").map(Value::as_str) {
            None => request.is_rest(),
            Some(Some("single")) => true,
            Some(Some("thread")) => false,
            Some(_) => {
                let message = "`sessionScope` must be \"single\" or \"thread\" when provided";
                return Err(Refusal::bad(message).code("invalid_session_scope"));
            }
        };
        if let Some(id) = self.shared_session.clone().filter(|_| shared) {
            let busy = self.sessions.get(&id).is_some_and(|session| !session.prompts.is_empty());
            return Ok(merged(self.join(&id, request, true)?, json!({"hasActivePrompt": busy})));
        }
        let id = uuid();
        self.open_session(&id, Saved::default());
        self.announce_commands(&id);
        if shared {
            self.shared_session = Some(id.clone());
        }
        let joined = self.join(&id, request, false)?;
        Ok(if request.is_rest() { joined } else { merged(json!({"sessionId": id}), joined) })
    }

    pub(super) fn load_session(&mut self, request: &Request) -> Outcome {
        let id = request.session_id();
        if id.is_empty() {
            return Err(Refusal::bad("`sessionId` is required"));
        }
        request.check_workspace("cwd")?;
        let saved = self.saved.remove(id);
        let attached = saved.is_none();
        if let Some(saved) = saved {
            self.open_session(id, saved);
        }
        let mut answer = self.join(id, request, attached)?;
        let Some(session) = self.sessions.get(id) else { return Ok(answer) };
        let idle = json!({"_meta": {"hasRunningBackgroundTasks": false}});
        if request.is_rest() {
            let state = if attached { json!({}) } else { merged(status::session_state(), idle) };
            let more = json!({
                "state": state,
                "hasRunningBackgroundTasks": false,
                "hasActivePrompt": !session.prompts.is_empty(),
                "lastEventId": session.ring.last_id,
                "eventEpoch": session.ring.epoch,
            });
            answer = merged(answer, more);
            if request.op == Op::LoadSession {
                let [settled, live] = session.history.snapshot().map(|events| {
                    let parse = |event: &Published| event.envelope().parse::<Value>().ok();
                    events.iter().filter_map(|event| parse(event)).collect::<Vec<_>>()
                });
                answer = merged(answer, json!({"compactedReplay": settled, "liveJournal": live}));
            }
        } else if !attached {
            answer = merged(answer, idle);
        }
        if !attached {
            self.announce_commands(id);
        }
        Ok(answer)
    }

    fn open_session(&mut self, id: &str, saved: Saved) {
        let session = Session {
            about: About { created_at: timestamp(), ..saved.about },
            ring: Ring::new(self.config.ring_size, saved.transcript.len() as u64),
            history: History::seeded(&saved.transcript),
            clients: Vec::new(),
            subscribers: Vec::new(),
            prompts: VecDeque::new(),

            closing: false,
        };
        self.sessions.insert(id.to_owned(), session);
    }

    fn announce_commands(&mut self, id: &str) {
        let update = json!({
            "sessionUpdate": "available_commands_update",
            "availableCommands": [],
            "_meta": {"availableSkills": []},
        });
        self.publish_update(id, update, &Origin::default());
    }

    /// Registers the caller as a client of the session, and starts the answer.
    fn join(&mut self, id: &str, request: &Request, attached: bool) -> Outcome {
        let session = self.sessions.get_mut(id).ok_or_else(|| Refusal::no_session(id))?;
        let known = request.client.clone().filter(|_| request.is_rest());
        let known = known.filter(|client| session.clients.contains(client));
        let client = known.unwrap_or_else(|| format!("client_{}", uuid()));
        session.clients.push(client.clone());
        let Some(connection) = &request.connection else {
            return Ok(json!({
                "sessionId": id,
                "workspaceCwd": WORKSPACE,
                "attached": attached,
                "clientId": client,
                "createdAt": session.about.created_at,
            }));
        };
        self.bind(connection, id, client, request.op == Op::LoadSession);
        Ok(status::acp_session_state())
    }

    pub(super) fn close_session(&mut self, request: &Request) -> Outcome {
        let id = request.session_id();
        self.session_of(request)?.closing = true;
        self.interrupt_turn(id);
        let mut data = json!({"sessionId": id, "reason": "client_close"});
        if let Some(client) = &request.client {
            data["closedBy"] = client.as_str().into();
        }
        // On ACP over HTTP the real daemon closes the stream while it writes this last event.
        if let Some(session) = self.sessions.get(id) {
            let dangling = format!("id: {}", session.ring.last_id + 1);
            let acp =
                session.subscribers.iter().filter(|subscriber| subscriber.connection.is_some());
            for subscriber in acp.filter(|subscriber| !subscriber.outbox.is_websocket()) {
                subscriber.outbox.send_lines(&[&dangling]);
                subscriber.outbox.close(Cut::End);
            }
        }
        let origin = Origin { prompt: None, client: request.client.clone() };
        self.publish(id, Event::new("session_closed", data), &origin);
        self.unload(id);
        if let Some(connection) = &request.connection {
            self.unbind(connection, id);
        }
        Ok(json!({}))
    }

    /// Takes a client away. A session that nobody uses any more is unloaded.
    pub(super) fn leave(&mut self, id: &str, client: &str) {
        let Some(session) = self.sessions.get_mut(id) else { return };
        session.clients.retain(|other| other != client);
        if session.clients.is_empty() && session.subscribers.is_empty() {
            self.unload(id);
        }
    }

    /// Ends the session's streams in good order, and keeps its transcript.
    pub(super) fn unload(&mut self, id: &str) {
        let Some(session) = self.sessions.remove(id) else { return };
        self.shared_session.take_if(|shared| shared == id);
        self.permissions.retain(|_, permission| permission.session != id);
        for subscriber in session.subscribers {
            match subscriber.connection {
                Some(connection) => self.unbind(&connection, id),
                None => self.end_stream(subscriber.stream),
            }
        }
        let Session { about, history, .. } = session;
        if about.first_prompt.is_some() || about.display_name.is_some() {
            let saved = Saved { about, transcript: history.transcript() };
            self.saved.insert(id.to_owned(), saved);
        }
    }
}

fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}
