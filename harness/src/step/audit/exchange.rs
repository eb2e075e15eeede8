//! One request of an audit's client: checking it, sending it, and judging its answer.

use daemon_bare_client::{Answer, Headers, Request};
use daemon_transport::TransportType;
use serde_json::{Value, json};

use super::expected::{ExpectedAnswer, busy, unexpected};
use super::{By, check_footprint, check_headers};
use crate::failure::Checked;
use crate::stage::{
    AskedCall, Clients, Footprint, PendingAnswer, PermittedRequest, TakenMessage, World, answered,
};
use crate::step::arguments::Status;
use crate::step::outcome::should_retry;
use crate::step::{StepScope, request};
use crate::util::json;

pub(super) const UNSEEN_SESSION: &str =
    "a session is made by `newSession`, or by an `ask` that waits, so that the run can remove it";

pub(super) enum BareCall {
    Http(Request),
    Rpc { message: Value, headers: Headers, notify: bool, may_refuse: bool },
}

impl BareCall {
    pub(super) fn http(
        line: &str,
        body: Option<String>,
        headers: &Headers,
    ) -> Result<Self, String> {
        let (verb, target) = request::verb_and_path(line)?;
        Ok(Self::Http(Request { verb, target, headers: headers.clone(), body }))
    }

    /// A request of the harness's own, on an ACP wire.
    pub(super) fn rpc(method: &str, params: Value) -> Self {
        let message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        Self::Rpc { message, headers: Headers::new(), notify: false, may_refuse: false }
    }

    fn footprint(&self) -> Footprint {
        match self {
            Self::Http(it) => Footprint::of_bare(&it.verb, &it.target, it.body.as_deref()),
            Self::Rpc { message, .. } => Footprint::of_message(message),
        }
    }

    fn label(&self) -> String {
        match self {
            Self::Http(request) => format!("{} {}", request.verb, request.target),
            Self::Rpc { message, .. } => message["method"].as_str().unwrap_or_default().into(),
        }
    }

    /// `expected` is there if the step itself reads the answer.
    pub(super) fn check(
        &self,
        expected: Option<&ExpectedAnswer>,
        scope: &mut StepScope,
    ) -> Result<(), String> {
        let (Self::Http(Request { headers, .. }) | Self::Rpc { headers, .. }) = self;
        check_headers(headers)?;
        let footprint = self.footprint();
        check_footprint(&footprint, &self.label(), scope);
        if footprint == Footprint::NewSession {
            let expected =
                expected.filter(|_| self.label() != "POST /acp").ok_or(UNSEEN_SESSION)?;
            let ids =
                expected.bind.iter().filter(|(_, at)| at.trim_start_matches('/') == "sessionId");
            ids.for_each(|(variable, _)| scope.own_session(variable));
        }
        Ok(())
    }

    pub(super) async fn play(
        &self,
        by: &By,
        (expected, eventually): (&ExpectedAnswer, bool),
        clients: &mut Clients,
        world: &mut World,
    ) -> Checked {
        loop {
            let asked = self.send(by, clients, world).await?;
            if let (Self::Rpc { may_refuse: true, .. }, PendingAnswer::Reply(_, Some(answer))) =
                (self, &asked.due)
                && expected.takes_error()
                && Status::Class(4).covers(answer.status.into())
            {
                return Ok(());
            }
            let judged = settle(&asked, expected, clients, world).await;
            if !(eventually && should_retry(&judged, world).await) {
                return judged;
            }
        }
    }

    pub(super) async fn send(
        &self,
        by: &By,
        clients: &mut Clients,
        world: &mut World,
    ) -> Checked<AskedCall> {
        let permitted = world.daemon.admit(self.footprint(), &world.clock).await?;
        let due = match self {
            Self::Http(request) => PendingAnswer::Answered(
                answered(&world.clock, clients.http.call(request.clone())).await?,
            ),
            Self::Rpc { message, headers, notify, .. } => {
                let (peer, mut message) = (&mut clients.member(&by.0)?.peer, message.clone());
                if !notify && message.get("id").is_none() {
                    message["id"] = peer.next_id().into();
                }
                let posting = peer.post(json::write(&message), None, headers.clone());
                let answer = answered(&world.clock, posting).await?;
                world.check_busy(answer.as_ref().and_then(busy), Ok(()))?;
                if *notify {
                    PendingAnswer::Receipt(answer)
                } else {
                    PendingAnswer::Reply(message["id"].take(), answer)
                }
            }
        };
        if let PendingAnswer::Answered(answer) | PendingAnswer::Reply(_, Some(answer)) = &due {
            clients.note(answer);
        }
        Ok(AskedCall { by: by.0.clone(), permitted, label: self.label(), due })
    }
}

pub(super) async fn settle(
    asked: &AskedCall,
    expected: &ExpectedAnswer,
    clients: &mut Clients,
    world: &mut World,
) -> Checked {
    let AskedCall { by, permitted, label, due } = asked;
    let accepted = |answer: &Answer| Status::SUCCESS.covers(answer.status.into());
    let refusal = |answer| unexpected("the POST to be accepted", answer);
    match due {
        PendingAnswer::Answered(answer) => {
            let value = answer.json.clone().unwrap_or_default();
            note_reply(permitted, accepted(answer), &value, world).await?;
            let label = format!("{label} {}", answer.status);
            clients.taken.push(TakenMessage { wire: TransportType::Rest, label, value });
            expected.judge_http(answer, Status::SUCCESS, world)
        }
        PendingAnswer::Receipt(answer) => {
            answer.iter().find(|it| !accepted(it)).map_or(Ok(()), |it| Err(refusal(it)))
        }
        PendingAnswer::Reply(id, answer) => {
            let member = clients.member(by)?;
            let find = |frames: &[Value]| {
                let fits =
                    |frame: &Value| frame["type"] == "reply" && frame["message"]["id"] == *id;
                let mut open =
                    frames.iter().enumerate().filter(|(at, _)| !member.taken.contains(at));
                open.find(|(_, frame)| fits(frame)).map(|(at, frame)| (at, frame.clone()))
            };
            let (at, frame) = match answer.as_ref().filter(|it| !accepted(it)) {
                Some(answer) => {
                    find(&member.peer.frames().borrow()).ok_or_else(|| refusal(answer))?
                }
                None => {
                    let expected = format!("the reply to `{label}`, with the id {id}");
                    member.wait((&expected, None), &world.clock, find).await?
                }
            };
            member.taken.insert(at);
            let result = &frame["message"]["result"];
            if permitted.makes_a_session() && !world.daemon.is_qwen() {
                member.leftovers.extend(result["sessionId"].as_str().map(Into::into));
            }
            let taken = TakenMessage {
                wire: member.wire,
                label: label.clone(),
                value: frame["message"].clone(),
            };
            clients.taken.push(taken);
            let told = frame["message"].get("error").unwrap_or(result);
            note_reply(permitted, !result.is_null(), told, world).await?;
            expected.judge_reply(&frame, world)
        }
    }
}

/// Records the reply. The time spent listing the daemon's sessions doesn't count against the step.
async fn note_reply(
    permitted: &PermittedRequest,
    ok: bool,
    reply: &Value,
    world: &mut World,
) -> Checked {
    world.daemon.note_reply(permitted, ok, reply).await?;
    if permitted.makes_a_session() {
        world.clock.progress();
    }
    Ok(())
}
