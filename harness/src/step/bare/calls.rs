//! Steps that send the daemon a request or a message.

use daemon_bare_client::{Headers, Message};
use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::connecting::Listen;
use super::exchange::{BareCall, UNSEEN_SESSION, settle};
use super::{By, check_footprint, check_headers};
use crate::failure::{Checked, Failure};
use crate::scenario::pattern;
use crate::stage::{Clients, Footprint, World, answered};
use crate::step::arguments::Status;
use crate::step::outcome::ExpectedOutcome;
use crate::step::scope::Handle;
use crate::step::{BareStep, Role, StepScope, routes};
use crate::util::json;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Http {
    /// A verb and a path, such as `GET /health`.
    request: String,
    /// Sent as JSON.
    body: Option<Value>,
    /// Sent as it is.
    raw_body: Option<String>,
    /// They replace the usual ones. Null removes one.
    #[serde(default, deserialize_with = "super::headers")]
    #[schemars(with = "serde_json::Map<String, Value>")]
    headers: Headers,
    /// Makes the request again until its answer is as expected.
    #[serde(default)]
    eventually: bool,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

impl Http {
    fn call(&self) -> Result<BareCall, String> {
        let body = body_text(self.body.as_ref(), self.raw_body.as_ref())?;
        BareCall::http(&self.request, body, &self.headers)
    }
}

impl BareStep for Http {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let role = self.expected.check_http(scope)?;
        self.call()?.check(Some(&self.expected), scope)?;
        Ok(Role { acts: true, ..role })
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let call = self.call().map_err(Failure::scenario)?;
        call.play(&By::default(), (&self.expected, self.eventually), clients, world).await
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Ask {
    #[serde(default)]
    by: By,
    /// The call's name for a later `answer`. The step then doesn't wait.
    #[serde(rename = "as")]
    name: Option<String>,
    /// The route, for a client on `rest`.
    rest: Option<String>,
    /// The method, for a client on an ACP wire.
    acp: Option<String>,
    /// Joins the params as `sessionId`.
    session: Option<String>,
    /// The body, and the params.
    body: Option<Value>,
    /// In place of `body`, on ACP.
    params: Option<Value>,
    /// Adds neither `cwd` nor `mcpServers`.
    #[serde(default)]
    exactly: bool,
    /// The JSON-RPC id.
    id: Option<Value>,
    /// Sends a notification, on ACP.
    #[serde(default)]
    notify: bool,
    /// They replace the usual ones. Null removes one.
    #[serde(default, deserialize_with = "super::headers")]
    #[schemars(with = "serde_json::Map<String, Value>")]
    headers: Headers,
    /// Makes the call again until its answer is as expected.
    #[serde(default)]
    eventually: bool,
    /// On `acp-http`, a 4xx for the POST will do in place of `rpcError`.
    #[serde(default)]
    may_refuse_post: bool,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

impl Ask {
    fn call(&self, wire: TransportType, workspace: &str) -> Result<BareCall, String> {
        let with_session = |params: Option<&Value>| {
            let mut params = params.cloned().unwrap_or(json!({}));
            if let (Some(session), Some(params)) = (&self.session, params.as_object_mut()) {
                params.insert("sessionId".into(), session.as_str().into());
            }
            params
        };
        match (wire, &self.rest, &self.acp) {
            (TransportType::Rest, Some(line), _) => {
                BareCall::http(line, self.body.as_ref().map(json::write), &self.headers)
            }
            (TransportType::Rest, None, method) => {
                let route = method
                    .as_ref()
                    .and_then(|it| routes::as_route(it, &with_session(self.body.as_ref())));
                let (verb, path, body) =
                    route.ok_or("on `rest`, this call needs its route in `rest`")?;
                let body = (verb == "POST").then(|| json::write(&body));
                BareCall::http(&format!("{verb} {path}"), body, &self.headers)
            }
            (_, _, None) => Err(format!("on `{wire}`, this call needs its method in `acp`")),
            (_, _, Some(method)) => {
                let mut params = with_session(self.params.as_ref().or(self.body.as_ref()));
                if !self.exactly {
                    routes::complete(method, &mut params, workspace);
                }
                let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
                if let Some(id) = &self.id {
                    message["id"] = id.clone();
                }
                let (headers, notify) = (self.headers.clone(), self.notify);
                Ok(BareCall::Rpc { message, headers, notify, may_refuse: self.may_refuse_post })
            }
        }
    }
}

impl BareStep for Ask {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let (call, role) =
            (self.call(self.by.wire(scope)?, "/")?, self.expected.check_answer(scope)?);
        call.check(Some(&self.expected).filter(|_| self.name.is_none() && !self.notify), scope)?;
        if let Some(name) = &self.name {
            if role.asserts || !self.expected.bind.is_empty() || self.eventually {
                return Err("an `ask` with `as` leaves its expectations to `answer`".into());
            }
            scope.define(name, Handle::Call);
        }
        let unanswered = matches!(call, BareCall::Rpc { notify: true, .. });
        Ok(Role { acts: true, asserts: role.asserts && !unanswered, ..role })
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let wire = self.by.member(clients, world).await?.wire;
        let call = self.call(wire, world.daemon.workspace()).map_err(Failure::scenario)?;
        let Some(name) = &self.name else {
            return call.play(&self.by, (&self.expected, self.eventually), clients, world).await;
        };
        let asked = call.send(&self.by, clients, world).await?;
        clients.asked.insert(name.clone(), asked);
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpenSession {
    #[serde(default)]
    by: By,
    /// The variable for its id.
    #[serde(rename = "as")]
    variable: String,
    /// More fields of the request.
    #[serde(default)]
    body: serde_json::Map<String, Value>,
    /// `false` leaves its events off.
    listen: Option<bool>,
    /// On ACP, chooses the mode in which the agent asks for permission: the user's `--mode`, or else `default`.
    #[serde(default)]
    asking: bool,
}

impl OpenSession {
    fn ask(&self) -> Ask {
        let expected = ExpectedOutcome::binding(&self.variable, "/sessionId");
        let (acp, body) = (Some("session/new".into()), Some(self.body.clone().into()));
        Ask { by: self.by.clone(), acp, body, expected, ..Ask::default() }
    }

    /// The call that chooses the asking mode. Without one, the agent may well ask in the mode that it has.
    fn mode_change(&self, created: &Value, named: Option<&str>) -> Checked<Option<Ask>> {
        let mode = named.unwrap_or("default");
        let as_mode = json!({"modes": {"availableModes": {"$some": {"id": mode}}}});
        let option = json::find(created, "/configOptions/category=mode");
        let option = option.filter(|it| json::strings(&it["options"]).any(|value| value == mode));
        let (method, params) = match option {
            _ if pattern::matches(&as_mode, created) => {
                ("session/set_mode", json!({"modeId": mode}))
            }
            Some(option) => {
                ("session/set_config_option", json!({"configId": option["id"], "value": mode}))
            }
            None if named.is_none() => return Ok(None),
            None => {
                return Err(Failure::scenario(format_args!(
                    "--mode names `{mode}`, which the agent doesn't offer"
                )));
            }
        };
        let (by, session) = (self.by.clone(), created["sessionId"].as_str().map(Into::into));
        Ok(Some(Ask {
            by,
            acp: Some(method.into()),
            session,
            params: Some(params),
            ..Ask::default()
        }))
    }
}

impl BareStep for OpenSession {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        Ok(Role { prepares: true, ..self.ask().check(scope)? })
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        self.ask().play(clients, world).await?;
        let reply = clients.taken.last().filter(|it| self.asking && it.wire != TransportType::Rest);
        let change =
            reply.map(|it| self.mode_change(&it.value["result"], world.daemon.asking_mode()));
        if self.listen != Some(false) {
            let session = world.variables[&self.variable].as_str().map(Into::into);
            Listen::to(&self.by, session).listen(clients, world).await?;
        }
        let Some(change) = change.transpose()?.flatten() else { return Ok(()) };
        change.play(clients, world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AnswerTo {
    /// The `as` of an earlier `ask`.
    to: String,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

impl BareStep for AnswerTo {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.handle(&self.to, Some(Handle::Call))?;
        self.expected.check_answer(scope)
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let never = || Failure::scenario(format_args!("`{}` was never asked", self.to));
        let asked = clients.asked.get(&self.to).cloned().ok_or_else(never)?;
        settle(&asked, &self.expected, clients, world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Post {
    #[serde(default)]
    by: By,
    /// Sent as JSON, with nothing added.
    message: Option<Value>,
    /// Sent as it is.
    raw_body: Option<String>,
    /// The `Acp-Session-Id` on `acp-http`, if the params name no session.
    session: Option<String>,
    /// On `acp-http`, they replace the usual ones. Null removes one.
    #[serde(default, deserialize_with = "super::headers")]
    #[schemars(with = "serde_json::Map<String, Value>")]
    headers: Headers,
    /// On `acp-ws`, in place of a text frame.
    frame: Option<FrameKind>,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum FrameKind {
    Binary,
    Ping,
    /// One text, in two frames.
    Fragments,
}

impl Post {
    fn text(&self) -> Result<(String, Footprint), String> {
        let text = body_text(self.message.as_ref(), self.raw_body.as_ref())?;
        let text = text.ok_or("`post` needs `message` or `rawBody`")?;
        let footprint = Footprint::of("POST", "/acp", Some(&text));
        Ok((text, footprint))
    }
}

impl BareStep for Post {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let (wire, (_, footprint)) = (self.by.wire(scope)?, self.text()?);
        match wire {
            TransportType::Rest => return Err("`post` needs a client on an ACP wire".into()),
            TransportType::AcpHttp if self.frame.is_some() => {
                return Err("`frame` needs `acp-ws`".into());
            }
            _ if footprint == Footprint::NewSession => return Err(UNSEEN_SESSION.into()),
            _ => check_headers(&self.headers)?,
        }
        check_footprint(&footprint, "post", scope);
        let role = self.expected.check_http(scope)?;
        Ok(Role { acts: true, asserts: role.asserts && wire == TransportType::AcpHttp, ..role })
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let (text, footprint) = self.text().map_err(Failure::scenario)?;
        let peer = &mut self.by.member(clients, world).await?.peer;
        world.daemon.admit(footprint, &world.clock).await?;
        let sending = async {
            match self.frame {
                Some(FrameKind::Binary) => peer.send(Message::binary(text)).await.map(|()| None),
                Some(FrameKind::Ping) => peer.send(Message::Ping(text.into())).await.map(|()| None),
                Some(FrameKind::Fragments) => peer.send_in_two(&text).await.map(|()| None),
                None => peer.post(text, self.session.as_deref(), self.headers.clone()).await,
            }
        };
        let Some(answer) = answered(&world.clock, sending).await? else { return Ok(()) };
        clients.note(&answer);
        self.expected.judge_http(answer, Status::SUCCESS, world).await
    }
}

fn body_text(json: Option<&Value>, raw: Option<&String>) -> Result<Option<String>, String> {
    match (json, raw) {
        (Some(_), Some(_)) => Err("`rawBody` takes the place of the JSON, so give only one".into()),
        _ => Ok(json.map(json::write).or(raw.cloned())),
    }
}
