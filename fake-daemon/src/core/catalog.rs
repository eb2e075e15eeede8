//! Naming and listing sessions.

use serde_json::{Value, json};

use super::{Outcome, Refusal, Reply, Request, State, WORKSPACE, merged};
use crate::Event;
use crate::event::Origin;

/// What a list of sessions says about one, loaded or not.
#[derive(Default)]
pub(super) struct About {
    pub(super) created_at: String,
    pub(super) first_prompt: Option<String>,
    pub(super) display_name: Option<String>,
}

impl State {
    pub(super) fn update_metadata(&mut self, request: &Request, reply: Reply) {
        let id = request.session_id();
        let renamed = self.session_of(request).and_then(|session| {
            let name = display_name(request)?
                .filter(|name| Some(name) != session.about.display_name.as_ref());
            session.about.display_name = name.clone().or(session.about.display_name.take());
            Ok((name, session.about.display_name.clone()))
        });
        let (new, current) = match renamed {
            Ok(names) => names,
            Err(refusal) => return self.reply(reply, Err(refusal)),
        };
        let mut answer = if request.is_rest() { json!({"sessionId": id}) } else { json!({}) };
        if let Some(name) = current {
            answer["displayName"] = name.into();
        }
        self.reply(reply, Ok(answer));
        if let Some(name) = new {
            // The real daemon announces it twice: once itself, and once when its agent confirms.
            let data = json!({"sessionId": id, "displayName": name, "titleSource": "manual"});
            let event = Event::new("session_metadata_updated", data);
            let update = json!({"sessionUpdate": "session_info_update", "title": name});
            self.publish(
                id,
                event.clone(),
                &Origin { prompt: None, client: request.client.clone() },
            );
            self.publish_update(id, update, &Origin::default());
            self.publish(id, event, &Origin::default());
        }
    }

    pub(super) fn list_sessions(&self, request: &Request) -> Outcome {
        request.check_workspace("workspaceCwd")?;
        let archived = match request.text("archiveState") {
            None | Some("active") => false,
            Some("archived") => true,
            Some(_) => {
                let refusal = Refusal::bad("`archiveState` must be \"active\" or \"archived\"");
                return Err(refusal.code("invalid_archive_state"));
            }
        };
        let row = |id: &str, about: &About, clients: usize, busy: bool| {
            let About { created_at, display_name, first_prompt } = about;
            let name = display_name.as_ref().or(first_prompt.as_ref());
            let mut row = json!({
                "sessionId": id, "workspaceCwd": WORKSPACE, "createdAt": created_at,
                "updatedAt": created_at, "clientCount": clients, "hasActivePrompt": busy,
                "isArchived": false,
            });
            if let Some(name) = name {
                row["displayName"] = name.as_str().into();
            }
            if request.is_rest() && display_name.is_some() {
                row["titleSource"] = "manual".into();
            }
            if request.is_rest() {
                row
            } else {
                merged(row, json!({"cwd": WORKSPACE, "title": name}))
            }
        };
        let loaded = self
            .sessions
            .iter()
            .map(|(id, s)| row(id, &s.about, s.clients.len(), !s.prompts.is_empty()));
        let saved = self.saved.iter().map(|(id, saved)| row(id, &saved.about, 0, false));
        let mut rows: Vec<Value> = loaded.chain(saved).filter(|_| !archived).collect();
        rows.sort_by(|a, b| b["createdAt"].as_str().cmp(&a["createdAt"].as_str()));
        Ok(json!({"sessions": rows}))
    }
}

fn display_name(request: &Request) -> Result<Option<String>, Refusal> {
    match request.params.get("displayName") {
        None => Ok(None),
        Some(Value::String(name)) => Ok(Some(name.clone())),
        Some(_) => {
            let data =
                json!({"httpStatus": 400, "errorKind": "invalid_metadata", "field": "displayName"});
            let refusal = Refusal::bad("`displayName` must be a string").code("invalid_metadata");
            Err(refusal.with(json!({"field": "displayName"})).rpc_data(data).rpc_message(
                "Invalid session metadata: displayName must be a string of at most 256 characters",
            ))
        }
    }
}
