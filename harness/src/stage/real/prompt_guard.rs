//! Screens prompts and votes on a real daemon. The model may only create `$unique.txt`, and only after a vote.

use std::path::Path;

use daemon_bare_client::Request;
use serde_json::{Value, json};

use super::Workspace;
use super::footprint::{Effect, Footprint};
use super::owned::OwnedResources;
use crate::failure::{Checked, Failure};
use crate::step::name_in;
use crate::util::json;

/// Why a case is skipped whose turn ends in an error.
pub(crate) const MODEL_FAILED: &str = "the model failed";
/// qwen's approval modes in which a tool can run without a vote.
const AUTO_APPROVE_MODES: [&str; 3] = ["auto", "auto-edit", "yolo"];
/// The keyword that makes a scripted model write.
const WRITE_FILE: &str = "WRITE_FILE";

#[derive(Default)]
pub(crate) struct PromptGuard {
    /// The name of the one file that the case may ask for.
    file: String,
    /// The frames and events with a permission request from which steps have bound something.
    requests: Vec<Value>,
    chose_auto_approve: bool,
    asked_for_the_file: bool,
}

/// The request of a step, whichever step and wire it is.
struct Outgoing {
    /// A verb and a path, an ACP method, or the id of the request that a typed client answers.
    target: String,
    session: Value,
    /// All that it may send as JSON.
    bodies: Value,
}

impl Outgoing {
    fn of(step: &Value) -> Option<Self> {
        let name = name_in(step);
        let arguments = &step[name];
        let keys = ["request", "acp", "rest", "to"];
        let target = keys.iter().map(|key| &arguments[key]).chain([arguments]);
        let raw = arguments["rawBody"].as_str().map(|text| text.trim_start_matches('\u{feff}'));
        let bodies = ["body", "params", "message", "with"].map(|key| arguments[key].clone());
        let mut bodies =
            Value::from_iter(bodies.into_iter().chain(raw.and_then(|it| json::parse(it).ok())));
        let target = match name {
            "prompt" => {
                bodies = json!([{"text": arguments["text"]}]);
                "session/prompt".into()
            }
            "call" | "start" | "bystander" | "respond" | "http" | "ask" | "post" => {
                Vec::from_iter(target.filter_map(Value::as_str)).join(" ")
            }
            _ => return None,
        };
        let session = arguments.get("session").or(json::find(&bodies, "sessionId"));
        Some(Self { target, session: session.cloned().unwrap_or_default(), bodies })
    }

    /// The session whose model it calls.
    fn prompted(&self) -> Option<String> {
        let methods = json::find(&self.bodies, "method").and_then(Value::as_str);
        self.target.split_whitespace().chain(methods).find_map(|word| {
            let footprint = match word.starts_with('/') {
                true => Footprint::of("POST", word, None),
                false => Footprint::of_message(
                    &json!({"method": word, "params": {"sessionId": self.session}}),
                ),
            };
            match footprint {
                Footprint::Session(id, Effect::CallsTheModel) => Some(id),
                _ => None,
            }
        })
    }

    /// Whether it names this permission request, by its `requestId` or by its JSON-RPC id.
    fn answers(&self, request: &Value) -> bool {
        let ids = [json::find(request, "requestId"), request.pointer("/message/id")];
        let named = ["requestId", "id"].map(|key| json::find(&self.bodies, key));
        let last_word = json!(self.target.rsplit(['/', ' ']).next());
        ids.into_iter().flatten().any(|id| named.contains(&Some(id)) || *id == last_word)
    }
}

/// Whether this step makes the daemon call its model.
pub(crate) fn sends_a_prompt(step: &Value) -> bool {
    Outgoing::of(step).and_then(|it| it.prompted()).is_some()
}

impl PromptGuard {
    pub(crate) fn new(unique: &str) -> Self {
        Self { file: format!("{unique}.txt"), ..Self::default() }
    }

    /// Remembers a frame or an event, if it is a permission request.
    pub(crate) fn note(&mut self, source: &Value) {
        self.requests.extend(source.pointer("/data/toolCall").map(|_| source.clone()));
    }

    /// Skips the case if this step, with its variables filled in, could have a tool do anything else.
    pub(crate) async fn screen(&mut self, step: &Value, own: &mut OwnedResources) -> Checked {
        let Some(outgoing) = Outgoing::of(step) else { return Ok(()) };
        let bodies = &outgoing.bodies;
        for body in bodies.as_array().into_iter().flatten() {
            if body.is_array() && json::find(body, "optionId").is_some() {
                return Err(Failure::inapplicable(
                    "its votes are in a batch, which isn't screened",
                ));
            }
            if let Some(option) = json::find(body, "optionId").filter(|option| *option != "") {
                let vote = self.check_vote(&outgoing, option, own.workspace().folder());
                vote.map_err(Failure::inapplicable)?;
            }
        }
        self.chose_auto_approve |= json::strings(bodies).any(|it| AUTO_APPROVE_MODES.contains(&it));
        let Some(session) = outgoing.prompted() else { return Ok(()) };
        let writes = json::mentions(bodies, &self.file) || json::mentions(bodies, WRITE_FILE);
        if own.workspace().is_qwen() {
            own.permit(&Footprint::Session(session.clone(), Effect::Touches)).await?;
            if writes {
                expect_no_allow_rule(own.workspace()).await?;
            }
            self.require_approval(&session, own.workspace()).await?;
            // The daemon logs even a prompt without text in a ledger file, which it deletes only with a saved
            // session. A name gets the session saved.
            if json::find(bodies, "type").is_some() && json::find(bodies, "text").is_none() {
                own.rename(&session, &self.file).await?;
            }
        }
        self.asked_for_the_file |= writes;
        Ok(())
    }

    /// An error says why the vote isn't cast.
    fn check_vote(&self, vote: &Outgoing, option: &Value, folder: &str) -> Result<(), &str> {
        let requests = Vec::from_iter(self.requests.iter().filter(|it| vote.answers(it)));
        if requests.is_empty() {
            return Err(
                "its vote is on a request that it hasn't read, so it could approve anything",
            );
        }
        for request in requests {
            let offered = json::find(request, "options").and_then(Value::as_array);
            let chosen = offered.into_iter().flatten().find(|it| it["optionId"] == *option);
            let kind = chosen.map(|it| &it["kind"]).unwrap_or_default();
            if json::mentions(kind, "always") || json::mentions(option, "always") {
                return Err("its vote is for \"always\", which could outlive the session");
            }
            let call = json::find(request, "toolCall").unwrap_or_default();
            if kind != "reject_once" && !writes_only(call, &Path::new(folder).join(&self.file)) {
                return Err("its vote could approve a call other than the write of `$unique.txt`");
            }
        }
        Ok(())
    }

    /// Makes the session ask before it runs a tool. It starts in the user's approval mode, which by default is `auto`.
    async fn require_approval(&self, session: &str, workspace: &Workspace) -> Checked {
        let context = workspace.call(Request::new(&format!("GET /session/{session}/context")));
        let context = context.await?.json.unwrap_or_default();
        let mode = json::find(&context, "currentModeId").and_then(Value::as_str);
        let Some(mode) = mode.filter(|mode| AUTO_APPROVE_MODES.contains(mode)) else {
            return Ok(());
        };
        let change = Request::new(&format!("POST /session/{session}/approval-mode"));
        let change = change.body(json!({"mode": "default"}));
        let named = workspace.daemon().acp.as_ref().and_then(|acp| acp.mode.as_deref());
        let is_chosen = self.chose_auto_approve || named == Some(mode);
        if !is_chosen && workspace.call(change).await?.status == 200 {
            return Ok(());
        }
        Err(Failure::inapplicable(&format!("in the mode `{mode}`, tools would run without asking")))
    }

    /// Removes the file if it was written, or says that it stays. The daemon has no route that deletes a file.
    pub(crate) async fn clean_up(&self, workspace: &Workspace) -> Option<String> {
        let path = Path::new(workspace.folder()).join(&self.file);
        if !self.asked_for_the_file || std::fs::remove_file(&path).is_ok() {
            return None;
        }
        let stat = Request::new(&format!("GET /stat?path={}", self.file));
        let written = workspace.is_qwen() && workspace.call(stat).await.ok()?.status == 200;
        written.then(|| format!("the file {} stays in the daemon's workspace", self.file))
    }
}

fn writes_only(call: &Value, file: &Path) -> bool {
    let parts = ["locations", "content"].into_iter().filter_map(|key| call[key].as_array());
    let paths = parts.flatten().filter_map(|part| part.get("path"));
    let paths = Vec::from_iter(paths.chain(call["rawInput"].get("file_path")));
    let is_the_file = |path: &&Value| path.as_str().map(Path::new) == Some(file);
    call["kind"] == "edit" && !paths.is_empty() && paths.iter().all(is_the_file)
}

/// Skips the case if any allow rule covers a writing tool. Such rules apply in every mode, and we can't evaluate their
/// patterns.
async fn expect_no_allow_rule(workspace: &Workspace) -> Checked {
    let rules = workspace.call(Request::new("GET /workspace/permissions")).await?.json;
    let allows_writes = |rule: &str| {
        ["edit", "write", "replace"].iter().any(|tool| rule.to_lowercase().starts_with(tool))
    };
    if json::strings(&rules.unwrap_or_default()["merged"]["allow"]).any(allows_writes) {
        return Err(Failure::inapplicable("the daemon's allow rules let it write without asking"));
    }
    Ok(())
}
