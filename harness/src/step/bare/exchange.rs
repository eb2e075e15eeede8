//! One request of one of the harness's own clients: checking it, sending it, and judging its answer.

use std::time::{Duration, Instant};

use daemon_bare_client::{Answer, Headers, Request};
use daemon_transport::TransportType;
use serde_json::{Value, json};

use super::answer::{busy, outcome};
use super::{By, check_footprint, check_headers};
use crate::failure::Checked;
use crate::stage::{AskedCall, Clients, Footprint, PendingAnswer, TakenMessage, World, answered};
use crate::step::arguments::Status;
use crate::step::outcome::{ExpectedOutcome, should_retry, unexpected};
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
            Self::Http(it) => Footprint::of(&it.verb, &it.target, it.body.as_deref()),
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
        expected: Option<&ExpectedOutcome>,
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
        (expected, eventually): (&ExpectedOutcome, bool),
        clients: &mut Clients,
        world: &mut World,
    ) -> Checked {
        loop {
            let asked = self.send(by, clients, world).await?;
            if let (Self::Rpc { may_refuse: true, .. }, PendingAnswer::Reply(_, Some(answer))) =
                (self, &asked.due)
                && expected.rpc_error.is_some()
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
        let sent = Instant::now();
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
        Ok(AskedCall { by: by.0.clone(), permitted, label: self.label(), sent, due })
    }
}

pub(super) async fn settle(
    asked: &AskedCall,
    expected: &ExpectedOutcome,
    clients: &mut Clients,
    world: &mut World,
) -> Checked {
    let AskedCall { by, permitted, label, sent, due } = asked;
    let accepted = |answer: &Answer| Status::SUCCESS.covers(answer.status.into());
    let refusal = |answer: &Answer| {
        unexpected("the POST to be accepted", &outcome(answer.clone(), Duration::ZERO).result)
    };
    match due {
        PendingAnswer::Answered(answer) => {
            let value = answer.json.clone().unwrap_or_default();
            let label = format!("{label} {}", answer.status);
            clients.taken.push(TakenMessage { wire: TransportType::Rest, label, value });
            let outcome = outcome(answer.clone(), sent.elapsed());
            expected.of_http(Status::SUCCESS).judge(Some(permitted), false, outcome, world).await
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
            expected.judge_reply(permitted, &frame, world).await
        }
    }
}
