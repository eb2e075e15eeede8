//! Permission requests, and the votes on them.

use super::subscriptions::{Start, Subscription};
use super::{Claim, Model, many, positions, require};

const ARRIVES: Claim =
    Claim::routine("permission-vote", "A permission request arrives as an event with its id");
const COUNTS: Claim = Claim::routine("permission-vote", "A vote reaches the daemon and gives 200");
const TOO_LATE: Claim = Claim::of("permission-vote", "A late vote gives 404 or 409");

pub(super) struct Permission {
    id: String,
    pub(super) is_settled: bool,
}

impl Model<'_> {
    pub(super) fn ask_permission(&mut self) -> Option<()> {
        require(self.link.is_sound())?;
        let position = self.pick(positions(&self.subscriptions, Subscription::is_flowing))?;
        let (session, id) = (self.subscriptions[position].session?, self.name("ask"));
        require(id.len() == "ask1".len())?;
        let options = ["proceed_always", "proceed_once"].map(|id| format!("{{optionId: {id}}}"));
        let data = format!(
            "{{requestId: {id}, sessionId: {}, toolCall: {{title: \"[note {id}]\"}}, options: {}}}",
            self.sessions[session].id,
            many(options)
        );
        self.emit_event(session, &id, &format!("type: permission_request, data: {data}"));

        // Either way, the transport has seen the request before the caller votes.
        if self.choose(&[false, true]) {
            self.emit_fence(session);
            self.read_all(position, false)?;
        } else {
            let subscription = &mut self.subscriptions[position];
            subscription.due.clear();
            (subscription.start, subscription.paused) = (Start::Exact, false);
            subscription.has_yielded = true;
            let event = format!("{{type: permission_request, data: {{requestId: {id}}}}}");
            let text =
                format!("next: {{from: {}, containing: {id}, is: {event}}}", subscription.name);
            self.expect_at(self.level_of(Some(session)), ARRIVES, text);
        }
        self.sessions[session].permissions.push(Permission { id, is_settled: false });
        Some(())
    }

    pub(super) fn vote(&mut self) -> Option<()> {
        require(self.link.is_sound())?;
        let session = self.pick(positions(&self.sessions, |it| !it.permissions.is_empty()))?;
        let position = self.pick(positions(&self.sessions[session].permissions, |_| true))?;
        let outcome =
            self.choose(&["{outcome: cancelled}", "{outcome: selected, optionId: proceed_once}"]);
        let names_session = self.choose(&[true, true, false]);
        let session = &mut self.sessions[session];
        let Permission { id, is_settled } = &mut session.permissions[position];
        let prefix = if names_session { format!("/session/{}", session.id) } else { String::new() };
        let request =
            format!("request: POST {prefix}/permission/{id}, body: {{outcome: {outcome}}}");
        let seen = format!("op: vote, params: {{requestId: {id}, outcome: {outcome}}}");
        if !std::mem::replace(is_settled, true) {
            self.expect(COUNTS, format!("call: {{{request}, status: 200}}"));
            self.expect(COUNTS, format!("daemon.saw: {{{seen}, times: 1}}"));
        } else if !session.log.has_gaps {
            // A replay shows the request again, and a transport that votes by response can't know that it is over.
            self.expect(TOO_LATE, format!("call: {{{request}, status: [404, 409]}}"));
        }
        Some(())
    }
}
