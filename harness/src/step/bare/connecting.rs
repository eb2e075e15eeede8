//! Steps that open and close a client's connection and its streams.

use daemon_bare_client::{Headers, Message, Request};
use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::exchange::BareCall;
use super::{By, check_headers};
use crate::driver::protocol::operation::INITIALIZE;
use crate::failure::{Checked, Failure, FailureKind};
use crate::stage::{AGENT, Clients, Member, World, answered, initialize_params};
use crate::step::arguments::Status;
use crate::step::outcome::ExpectedOutcome;
use crate::step::scope::MAIN;
use crate::step::{BareStep, Role, StepScope};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Connect {
    #[serde(default, rename = "as")]
    name: By,
    /// The case's own by default.
    #[schemars(with = "Option<fake_daemon::Wire>")]
    wire: Option<TransportType>,
    /// `false` stops before `initialize`.
    handshake: Option<bool>,
    /// Of the upgrade. They replace the usual ones, and null removes one.
    #[serde(default, deserialize_with = "super::headers")]
    #[schemars(with = "serde_json::Map<String, Value>")]
    headers: Headers,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

impl Connect {
    async fn connect(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let wire = self.wire.unwrap_or(clients.wire);
        let peer = &mut clients.add(&self.name.0, wire).peer;
        if wire == TransportType::AcpWs {
            let answer = answered(&world.clock, peer.upgrade(self.headers.clone())).await?;
            self.expected.judge_http(answer, Status::Exactly(101), world).await?;
            if !peer.has_socket() {
                return Ok(());
            }
        }
        if wire == TransportType::Rest || self.handshake == Some(false) {
            return Ok(());
        }
        let greeting = ExpectedOutcome::binding(AGENT, "");
        BareCall::rpc(INITIALIZE, initialize_params())
            .play(&self.name, (&greeting, false), clients, world)
            .await?;
        let version = world.variables[AGENT]["protocolVersion"].as_u64();
        if let Some(version) = version.filter(|version| *version > 1) {
            return Err(Failure::harness(format_args!(
                "the agent speaks version {version} of ACP, and the rules are those of version 1"
            )));
        }
        if wire == TransportType::AcpHttp {
            Listen::to(&self.name, None).listen(clients, world).await?;
        }
        Ok(())
    }
}

impl By {
    /// Connects `main` if this is its first use.
    pub(super) async fn member<'a>(
        &self,
        clients: &'a mut Clients,
        world: &mut World,
    ) -> Checked<&'a mut Member> {
        if self.0 == MAIN && !clients.has(MAIN) {
            Connect::default().connect(clients, world).await.map_err(|failure| {
                failure.because(FailureKind::Unconnected, "the case's client couldn't connect")
            })?;
            world.clock.progress();
        }
        clients.member(&self.0)
    }
}

impl BareStep for Connect {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        check_headers(&self.headers)?;
        let wire = scope.connect(&self.name.0, self.wire);
        let role = self.expected.check_http(scope)?;
        Ok(Role { acts: true, asserts: role.asserts && wire == TransportType::AcpWs, ..role })
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        self.connect(clients, world).await
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Listen {
    #[serde(default)]
    by: By,
    /// Without one, it is the connection's stream.
    session: Option<String>,
    /// The stream's name; `session` or `connection` by default.
    #[serde(rename = "as")]
    name: Option<String>,
    /// On `rest`, such as `maxQueued=16`.
    query: Option<String>,
    /// They replace the usual ones. Null removes one.
    #[serde(default, deserialize_with = "super::headers")]
    #[schemars(with = "serde_json::Map<String, Value>")]
    headers: Headers,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

impl Listen {
    pub(super) fn to(by: &By, session: Option<String>) -> Self {
        Self { by: by.clone(), session, ..Self::default() }
    }

    pub(super) async fn listen(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let (member, session) = (clients.member(&self.by.0)?, self.session.as_deref());
        let request = match (member.wire, session) {
            (TransportType::Rest, Some(session)) => {
                let query = self.query.as_ref().map(|it| format!("?{it}")).unwrap_or_default();
                let request = Request::new(&format!("GET /session/{session}/events{query}"));
                Request { headers: self.headers.clone(), ..request }
            }
            (TransportType::AcpHttp, _) => member.peer.to_acp("GET", session, self.headers.clone()),
            // qwen sends a session's events only after some request has named it.
            (_, Some(session)) if world.daemon.is_qwen() => {
                let heartbeat =
                    BareCall::rpc("_qwen/session/heartbeat", json!({"sessionId": session}));
                return heartbeat
                    .play(&self.by, (&Default::default(), false), clients, world)
                    .await;
            }
            _ => return Ok(()),
        };
        let name = self.name.as_deref().unwrap_or(session.map_or("connection", |_| "session"));
        let answer = answered(&world.clock, member.peer.listen(name, request)).await?;
        self.expected.judge_http(answer, Status::SUCCESS, world).await
    }
}

impl BareStep for Listen {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let wire = self.by.wire(scope)?;
        if wire == TransportType::Rest && self.session.is_none() {
            return Err("on `rest`, `listen` needs a `session`".into());
        }
        check_headers(&self.headers)?;
        let role = self.expected.check_http(scope)?;
        Ok(Role { acts: true, asserts: role.asserts && wire != TransportType::AcpWs, ..role })
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        self.by.member(clients, world).await?;
        self.listen(clients, world).await
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HangUp {
    #[serde(default)]
    by: By,
    /// All the client's by default.
    stream: Option<String>,
    /// Sends `DELETE /acp` or a close frame, and leaves it to the daemon to end the streams.
    #[serde(default)]
    politely: bool,
    #[serde(flatten)]
    expected: ExpectedOutcome,
}

impl BareStep for HangUp {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let is_answered = self.by.wire(scope)? == TransportType::AcpHttp && self.politely;
        let role = self.expected.check_http(scope)?;
        Ok(Role { acts: true, asserts: role.asserts && is_answered, ..role })
    }

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked {
        let http = clients.http.clone();
        let member = self.by.member(clients, world).await?;
        let peer = &mut member.peer;
        match (self.politely, member.wire) {
            (true, TransportType::AcpWs) => {
                answered(&world.clock, peer.send(Message::Close(None))).await?;
                // A server may count the connection as open until its socket has closed too.
                let ended = |frames: &[Value]| member.peer.has_ended(None, frames).then_some(());
                member.wait(("the daemon to close too", None), &world.clock, ended).await?;
                member.peer.drop_stream("socket");
                Ok(())
            }
            (true, TransportType::AcpHttp) => {
                let request = peer.to_acp("DELETE", None, Headers::new());
                let answer = answered(&world.clock, http.call(request)).await?;
                self.expected.judge_http(answer, Status::SUCCESS, world).await
            }
            _ => {
                let chosen = |name: &&str| self.stream.iter().all(|stream| stream == name);
                let names = Vec::from_iter(peer.streams().filter(chosen).map(str::to_owned));
                names.iter().for_each(|name| peer.drop_stream(name));
                match &self.stream {
                    Some(name) if names.is_empty() => {
                        Err(Failure::scenario(format_args!("no stream is named `{name}`")))
                    }
                    _ => Ok(()),
                }
            }
        }
    }
}
