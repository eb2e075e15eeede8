//! Permission requests and the votes on them. The first vote wins.

use serde_json::{Value, json};

use super::{Refusal, Reply, Request, State, merged};
use crate::Event;
use crate::event::Origin;

pub(super) struct Permission {
    pub(super) session: String,
    prompt: Option<String>,
    /// None if a scripted request offered no list, so that any option will do.
    options: Option<Vec<Value>>,
    outcome: Option<Value>,
}

impl State {
    pub(super) fn await_vote(&mut self, session: &str, data: &Value, origin: &Origin) {
        let Some(id) = data["requestId"].as_str() else { return };
        let ids = |options: &Vec<Value>| {
            options.iter().map(|option| option["optionId"].clone()).collect()
        };
        let options = data["options"].as_array().filter(|options| !options.is_empty()).map(ids);
        let permission = Permission {
            session: session.into(),
            prompt: origin.prompt.clone(),
            options,
            outcome: None,
        };
        self.permissions.insert(id.to_owned(), permission);
    }

    pub(super) fn vote(&mut self, request: &Request, reply: Reply) {
        let id = request.text("requestId").unwrap_or_default();
        match self.check_vote(request, id) {
            Ok((outcome, voter)) => {
                self.forget_asked(request.connection.as_deref(), id);
                self.reply(reply, Ok(json!({})));
                self.resolve_permission(id, outcome, voter);
            }
            Err(refusal) => self.reply(reply, Err(refusal)),
        }
    }

    /// Returns the outcome voted for, and the voter.
    fn check_vote(
        &mut self,
        request: &Request,
        id: &str,
    ) -> Result<(Value, Option<String>), Refusal> {
        let refuse = |status: u16, message: &str, fields: Value| {
            let fields = merged(json!({"requestId": id}), fields);
            let data = merged(json!({"httpStatus": status}), fields.clone());
            Refusal::new(status, message).with(fields).rpc_data(data)
        };
        let none_pending = || match &request.session {
            Some(session) if request.is_rest() => refuse(
                404,
                "No pending permission request for session",
                json!({"sessionId": session}),
            ),
            _ => refuse(404, "No pending permission request", json!({})),
        };
        if id.is_empty() {
            return Err(refuse(400, "`requestId` is required", json!({})));
        }
        let outcome = clean_outcome(request.params.get("outcome")).ok_or_else(|| {
            let message = "`outcome` must be `{ outcome: \"cancelled\" }` or `{ outcome: \"selected\", optionId: string }`";
            Refusal::bad(message).rpc_data(json!({"httpStatus": 400, "requestId": id}))
        })?;

        let mut voter = request.client.clone();
        if let Some(connection) = &request.connection {
            // ACP knows only the requests that it has sent to some connection.
            let mut asked = self.connections.values().flat_map(|connection| &connection.asked);
            let session =
                &asked.find(|asked| asked.request == id).ok_or_else(none_pending)?.session;
            if let Some(named) = request.session.as_ref().filter(|named| *named != session) {
                let message = "requestId does not belong to the specified session";
                return Err(refuse(409, message, json!({"sessionId": named})));
            }
            let foreign = |_| {
                refuse(403, "Session not owned by this connection", json!({"sessionId": session}))
            };
            voter = Some(self.client_in(connection, session).map_err(foreign)?);
        } else if request.session.is_some() {
            self.session_of(request)?;
        }

        let permission = self.permissions.get(id);
        let permission =
            permission.filter(|p| request.session.as_ref().is_none_or(|s| *s == p.session));
        let permission = permission.ok_or_else(none_pending)?;
        if permission.outcome.is_some() {
            let fields = json!({"sessionId": permission.session});
            self.announce_late_vote(id);
            let message = "Permission vote not accepted (request already resolved)";
            return Err(if request.is_rest() {
                none_pending()
            } else {
                refuse(409, message, fields)
            });
        }
        if let Some(option) = outcome.get("optionId")
            && permission.options.as_ref().is_some_and(|offered| !offered.contains(option))
        {
            let message = format!(
                "Permission {id}: optionId {option} is not in the set of options the agent offered."
            );
            return Err(refuse(
                400,
                &message,
                json!({"code": "invalid_option_id", "optionId": option}),
            ));
        }
        Ok((outcome, voter))
    }

    /// The session and the permission request that the daemon asked about under this JSON-RPC id.
    pub(crate) fn asked_under(&self, rpc_id: &Value) -> Option<(String, String)> {
        let mut asked = self.connections.values().flat_map(|connection| &connection.asked);
        asked.find(|asked| *rpc_id == asked.rpc_id).map(|a| (a.session.clone(), a.request.clone()))
    }

    /// Takes a JSON-RPC response as a vote. One that is malformed cancels the request.
    pub(crate) fn vote_by_response(&mut self, request: &Request) {
        let (Some(id), Some(connection)) = (request.text("requestId"), &request.connection) else {
            return;
        };
        let Ok(client) = self.client_in(connection, request.session_id()) else { return };
        let (outcome, voter) = self.check_vote(request, id).unwrap_or((cancelled(), Some(client)));
        self.forget_asked(Some(connection), id);
        self.resolve_permission(id, outcome, voter);
    }

    pub(super) fn withdraw_permission(&mut self, id: &str) {
        self.resolve_permission(id, cancelled(), None);
    }

    fn forget_asked(&mut self, connection: Option<&str>, id: &str) {
        if let Some(connection) = connection.and_then(|id| self.connections.get_mut(id)) {
            connection.asked.retain(|asked| asked.request != id);
        }
    }

    fn resolve_permission(&mut self, id: &str, outcome: Value, voter: Option<String>) {
        let Some(permission) = self.permissions.get_mut(id).filter(|p| p.outcome.is_none()) else {
            return;
        };
        permission.outcome = Some(outcome.clone());
        let mut data = json!({"requestId": id, "outcome": outcome});
        if let Some(voter) = &voter {
            data["voterClientId"] = voter.as_str().into();
        }
        let (session, origin) = (
            permission.session.clone(),
            Origin { prompt: permission.prompt.clone(), client: voter },
        );
        self.publish(&session, Event::new("permission_resolved", data), &origin);
        self.resume_tool_call(&session, id, &outcome);
    }

    fn announce_late_vote(&mut self, id: &str) {
        let Some(Permission { session, prompt, outcome, .. }) = self.permissions.get(id) else {
            return;
        };
        let data = json!({"requestId": id, "sessionId": session, "outcome": outcome});
        let (session, origin) = (session.clone(), Origin { prompt: prompt.clone(), client: None });
        self.publish(&session, Event::new("permission_already_resolved", data), &origin);
    }
}

fn cancelled() -> Value {
    json!({"outcome": "cancelled"})
}

fn clean_outcome(outcome: Option<&Value>) -> Option<Value> {
    match (outcome?["outcome"].as_str()?, outcome?["optionId"].as_str()) {
        ("cancelled", _) => Some(cancelled()),
        ("selected", Some(option)) if !option.is_empty() => {
            Some(json!({"outcome": "selected", "optionId": option}))
        }
        _ => None,
    }
}
