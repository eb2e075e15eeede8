//! The scripted model: what a turn says and does.

use serde_json::{Value, json};

use crate::state::{DaemonState, ToolCall, TurnEnd};

const NOT_IN_PLAN_MODE: &str = "Plan mode is active. The tool \"write_file\" cannot be executed.";

impl DaemonState {
    /// Plays the running turn as far as it goes by itself.
    pub(super) fn play(&mut self, session: &str, prompt: &str) {
        if self.hand_over_turn(session, prompt) {
            return;
        }
        let keywords = ["SAY_HELLO", "HANG", "WRITE_FILE", "MODEL_FAIL"].into_iter();
        let found = keywords.filter_map(|word| Some((last_use(prompt, word)?, word)));
        match found.max().map(|(_, word)| word) {
            Some("HANG") => self.say(session, "Hello, "),
            Some("MODEL_FAIL") => self.fail_turn(session, "400 scripted model failure"),
            Some("WRITE_FILE") => self.call_tool(session, ToolCall::new(prompt)),
            _ => self.greet(session),
        }
    }

    fn say(&mut self, session: &str, text: &str) {
        let content = json!({"type": "text", "text": text});
        self.update_turn(
            session,
            json!({"sessionUpdate": "agent_message_chunk", "content": content}),
        );
    }

    fn greet(&mut self, session: &str) {
        self.say(session, "Hello, ");
        self.say(session, "world.");
        self.end_turn(session, TurnEnd::Answered);
    }

    fn call_tool(&mut self, id: &str, call: ToolCall) {
        self.update_turn(id, call.announcement());
        let Some(session) = self.sessions.get_mut(id) else { return };
        match session.mode().name() {
            "plan" => {
                self.update_turn(id, call.failure(NOT_IN_PLAN_MODE));
                self.greet(id);
            }
            "auto-edit" | "yolo" => {
                self.update_turn(id, call.progress());
                self.run_tool(id, &call);
            }
            _ => {
                let request = call.permission_request(id);
                session.prompts.await_vote(call);
                self.publish_in_turn(id, request);
            }
        }
    }

    fn run_tool(&mut self, session: &str, call: &ToolCall) {
        let (file, content) = call.output();
        self.files.put(file, content, None, None);
        self.update_turn(session, call.success());
        self.greet(session);
    }

    fn take_tool_call(&mut self, session: &str, request: Option<&str>) -> Option<ToolCall> {
        self.sessions.get_mut(session)?.prompts.take_tool_call(request)
    }

    /// Goes on with the turn that waited for this vote, if one did.
    pub(super) fn resume_tool_call(&mut self, session: &str, request: &str, outcome: &Value) {
        self.answer_ask(session, request, outcome);
        let Some(call) = self.take_tool_call(session, Some(request)) else { return };
        if outcome["optionId"].as_str().is_some_and(|option| option.starts_with("proceed")) {
            return self.run_tool(session, &call);
        }
        self.update_turn(session, call.failure("Tool \"write_file\" was canceled by the user."));
        self.end_turn(session, TurnEnd::Stopped("end_turn".into()));
    }

    /// Gives up the running turn's tool call, because the turn is being stopped.
    pub(super) fn cancel_tool_call(&mut self, session: &str) {
        self.withdraw_ask(session);
        let Some(call) = self.take_tool_call(session, None) else { return };
        self.cancel_permission(call.request_id(), None);
        self.update_turn(session, call.failure("Tool call was cancelled before execution."));
    }
}

/// Where `word` last stands in `text`, other than as the start of a longer word.
fn last_use(text: &str, word: &str) -> Option<usize> {
    // A forward search is far quicker than a backward one in a debug build.
    if !text.contains(word) {
        return None;
    }
    let ends_there = |&at: &usize| {
        !text[at + word.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    };
    text.rmatch_indices(word).map(|(at, _)| at).find(ends_there)
}
